"""The arguments of `plan_trip` as a request that the planner can work with."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from geoagent.domain.errors import NeedsInputError, SkillError
from geoagent.domain.geodesy import Point, box_of
from geoagent.domain.locations import Area, Location
from geoagent.domain.places import Place, Places
from geoagent.domain.remarks import Remark
from geoagent.domain.trip_limits import USUAL_START
from geoagent.geoparse.containment import area_contains
from geoagent.skills.context import Context
from geoagent.skills.maps.sources import topics_and_words
from geoagent.skills.trips.bases import Bases
from geoagent.skills.trips.demands import Demands, visits_of
from geoagent.skills.trips.names import ids_named, place_known_as
from geoagent.skills.trips.values import Order, Pause, Unmet
from geoagent.text.normalise import name_key
from geoagent.trips.areas import covers, towns_for, with_reach
from geoagent.trips.blocks import with_booking, with_break
from geoagent.trips.hours import DAY_END, minutes_of
from geoagent.trips.hours.regions import region_of
from geoagent.trips.kinds import is_event, tastes_of
from geoagent.trips.request import (
    Block,
    DayRequest,
    Demand,
    TripRequest,
    end_after,
    objection_to_length,
    objection_to_times,
)
from geoagent.trips.slots import happens_on
from geoagent.trips.travel import Travel

_LONGEST_OWN_LIST = 100
_MOST_WISHES = 200
_LATEST_DATE = date(2200, 1, 1)
_FLEXIBLE_DAYS = 366


@dataclass(frozen=True, slots=True, kw_only=True)
class Resolved:
    request: TripRequest
    places: Places  # with those that only a wish named
    unmet: tuple[Unmet, ...]
    notes: tuple[Remark, ...]


def resolve(ctx: Context, order: Order, places: Places, travel: Travel) -> Resolved:
    _check(order)
    pool = {place.id: place for place in places.items}
    interests = _topics(order.interests)
    _find_kept_stops(ctx, order, places, pool)
    days = _days(ctx, order, pool, _first_day(order, places.items, interests))
    first = next((day.area.anchor for day in days if day.area), None) or _town_of(ctx, list(pool.values()))
    request = TripRequest(
        days=days,
        interests=interests,
        words=tuple(
            each for each in order.interests if name_key(each) and not _topics([each]) and each != "attractions"
        ),
        only_interests=order.only_interests,
        only=order.only,
        without=_topics(order.without),
        skip=ids_named(order.skip, pool.values()),
        visited=ids_named(order.visited, pool.values()),
        meals=order.meals,
        has_lunch_break=order.lunch_break,
        favour=order.favour,
        children=order.children,
        own_list=0 < len(order.only or (pool if ctx.inputs.files else ())) <= _LONGEST_OWN_LIST,
        country=first.country if first else "",
        timezone=first.timezone if first else "",
        language=order.language,
    )
    if first and days[0].date and not days[0].area:
        region = region_of(first, ctx.services.geoparser.gazetteer)
        request = replace(request, days=tuple(replace(day, region=day.region or region) for day in days))
    demands = Demands(ctx, request, pool)
    for wish in visits_of(order):
        demands.add(wish)
    bases = Bases(ctx, order, request.days, list(pool.values()))
    framed = bases.framed(travel, [*demands.placed, *demands.unplaced])
    demands.add_sights_at_ends(framed)
    request = _with_blocks(replace(request, days=tuple(framed)), demands, order.pauses)
    area = order.around or days[0].area
    return Resolved(
        request=request,
        places=replace(places, items=tuple(pool.values()), area=area and with_reach(area)),
        unmet=(*bases.unmet, *demands.unmet),
        notes=tuple(bases.notes),
    )


def _check(order: Order) -> None:
    objections = [objection_to_length(order.days), objection_to_times(order.start, order.end)]
    objections += [objection_to_times(day.start or order.start, day.end or order.end) for day in order.special_days]
    if objection := next(filter(None, objections), None):
        raise NeedsInputError(objection)
    if outside := [day.number for day in order.special_days if not 1 <= day.number <= order.days]:
        raise SkillError(f"a trip of {order.days} days has no day {outside[0]}")
    if order.first_day and not date(1901, 1, 1) <= order.first_day < _LATEST_DATE:
        raise SkillError(f"a trip must start between 1901 and {_LATEST_DATE.year}")
    caps = (order.max_walk_km, *(day.max_walk_km for day in order.special_days))
    if not all(0 <= (cap or 0) <= 1000 for cap in caps):
        raise SkillError("`max_walk_km` must be from 0 to 1,000")
    counts = (count for day in order.special_days for count in (day.min_stops, day.max_stops) if count is not None)
    if not all(1 <= count <= 100 for count in counts):
        raise SkillError("`min_stops` and `max_stops` must be from 1 to 100")
    if sum(map(len, (list(visits_of(order)), order.lodgings, order.passages, order.pauses))) > _MOST_WISHES:
        raise SkillError(f"a trip takes at most {_MOST_WISHES} must-sees, appointments, lodgings, passages and pauses")


def _topics(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(
        dict.fromkeys(topic for text in texts for topic in topics_and_words(text)[0] if topic != "attractions")
    )


def _find_kept_stops(ctx: Context, order: Order, places: Places, pool: dict[str, Place]) -> None:
    """Another search may not bring up an earlier plan's stop. One that a filter took out stays out."""
    filtered = {each.name for each in places.excluded}
    for day in order.special_days:
        for kept, name in zip(day.keep, day.names, strict=False):
            around = day.around or order.around
            if kept not in pool and name not in filtered and (place := place_known_as(ctx, kept, name, pool, around)):
                pool.pop(place.id, None)
                pool[kept] = replace(place, id=kept)


def _first_day(order: Order, places: Sequence[Place], interests: tuple[str, ...]) -> date | None:
    """Where the dates are open, the trip is put around the best event that the traveller cares for."""
    first, latest = order.first_day, order.latest_first_day
    if first is None or latest is None:
        return first
    dates = [first + timedelta(step) for step in range(min((latest - first).days, _FLEXIBLE_DAYS) + order.days)]
    events = [each for each in places if is_event(each) and tastes_of(each) & set(interests)]
    for event in sorted(events, key=lambda each: (-each.listing.fame, each.id))[:40]:
        is_there = covers(order.around and with_reach(order.around), event.point)
        if is_there and (day := next((day for day in dates if happens_on(event.when, day)), None)):
            return max(first, min(latest, day - timedelta(order.days // 2)))
    return first


def _days(ctx: Context, order: Order, pool: dict[str, Place], first_day: date | None) -> tuple[DayRequest, ...]:
    own = [order.day(number) for number in range(1, order.days + 1)]
    kept = [next((pool[each].point for each in day.keep if each in pool), None) for day in own]
    areas = _areas(ctx, [day.around or order.around for day in own], list(pool.values()), kept)
    gazetteer = ctx.services.geoparser.gazetteer
    regions = {area: region_of(area.anchor, gazetteer) for area in set(areas) if area and first_day}
    return tuple(
        DayRequest(
            number=day.number,
            date=first_day + timedelta(day.number - 1) if first_day else None,
            area=area,
            region=regions.get(area, "") if area else "",
            start=minutes_of(day.start or order.start or USUAL_START),
            stated_end=end_after(day.start or order.start, end) if (end := day.end or order.end) else None,
            pace=day.pace or order.pace,
            mode=day.mode or order.mode,
            max_walk_km=order.max_walk_km if day.max_walk_km is None else day.max_walk_km,
            min_stops=day.min_stops,
            max_stops=day.max_stops,
            interests=_topics(day.interests),
            without=_topics(day.without),
            has_lunch_break=day.lunch_break,
            has_children=order.children,
            is_free=day.free,
            is_wet=day.rain,
            is_day_trip=day.day_trip,
            base=base if day.base and (base := with_reach(day.base)).radius_km else None,
            keep=day.keep,
            fill=day.fill,
        )
        for day, area in zip(own, areas, strict=True)
    )


def _areas(ctx: Context, asked: list[Area | None], pool: list[Place], kept: list[Point | None]) -> list[Area | None]:
    gazetteer = ctx.services.geoparser.gazetteer
    areas = [area and with_reach(area) for area in asked]
    for region in dict.fromkeys(area for area in areas if area and area.radius_km is None):
        sights = [p for p in pool if not is_event(p) and area_contains(region, p.location, gazetteer)]
        settled = [point for point, area in zip(kept, areas, strict=True) if area == region]
        towns = iter(towns_for(settled, sights, lambda point: _main_town(ctx, point)))
        areas = [next(towns, replace(region, radius_km=1.0)) if area == region else area for area in areas]
    return areas


def _main_town(ctx: Context, point: Point) -> Location | None:
    """The largest nearby, or the city that it is a ward of."""
    gazetteer = ctx.services.geoparser.gazetteer
    town = next(iter(gazetteer.largest_towns(box_of([point]).grown(10), 1) or gazetteer.nearest(point)), None)
    parents = filter(None, map(gazetteer.get, town.parents if town else ()))
    return next((parent for parent in parents if parent.precision == "town"), town)


def _town_of(ctx: Context, places: Sequence[Place]) -> Location | None:
    return _main_town(ctx, places[0].point) if places else None


def _with_blocks(request: TripRequest, demands: Demands, pauses: Sequence[Pause]) -> TripRequest:
    """Bookings come before breaks, so one that may fall in a break is given its day first."""
    days = list(request.days)
    bookings: list[Demand] = []
    for booking in sorted(demands.unplaced, key=lambda each: not each.held):
        options = [(day, with_booking(day, booking)) for day in days if booking.day in (None, day.number)]
        day, booked = min(options, key=lambda option: (isinstance(option[1], Remark), option[0].is_free))
        if isinstance(booked, Remark):
            demands.give_way(booking, booked)
        else:
            days[day.number - 1] = booked
            bookings.append(replace(booking, day=day.number))
    placed = [demands.with_a_day(each, days) if each.at is not None and pauses else each for each in demands.placed]
    bookings += [each for each in placed if each.at is not None]
    for pause in pauses:
        start, end = minutes_of(pause.start), minutes_of(pause.end)
        meal = None if pause.purpose == "rest" else pause.purpose
        block = Block(kind=pause.purpose, start=start, end=end + DAY_END * (end < start), meal=meal)
        days = [with_break(day, block, bookings) if day.number in (pause.days or [day.number]) else day for day in days]
    return replace(request, days=tuple(days), demands=tuple(placed))
