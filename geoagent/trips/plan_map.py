"""A plan as a map with its timetable."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, groupby, pairwise

from geoagent.domain.geodesy import Point
from geoagent.domain.itinerary import Break, Day, Fixture, Itinerary, Leg, Mode, Stop, Terminus
from geoagent.domain.maps import Line, Map, Mark
from geoagent.domain.places import Place, Places
from geoagent.domain.remarks import Remark, remark
from geoagent.domain.when import Period
from geoagent.text.areas import called
from geoagent.text.dates import describe_period
from geoagent.text.messages import Trait, phrase, say, with_trait
from geoagent.text.wishes import listed
from geoagent.trips.day_times import TimedDay
from geoagent.trips.hours import DAY_END, clock
from geoagent.trips.links import direction_links
from geoagent.trips.phrases import counted_stops, day_summary, duration
from geoagent.trips.planner import Plan
from geoagent.trips.reasons import reasons_for, shortfalls
from geoagent.trips.request import Block, Spot, TimedPassage, TripRequest
from geoagent.trips.travel import Travel, credits_for

_A_LONG_WAY = 120  # minutes
_UNLIKELY_TO_BE_ADDED = ("trip_no_sight", "trip_too_far")


def draw_plan(
    plan: Plan, places: Places, travel: Travel, unmet: Sequence[tuple[str, Remark]] = (), notes: Sequence[Remark] = ()
) -> Map:
    """`unmet` has the wishes that gave way, in the traveller's words, each with why."""
    request, language, numbers = plan.request, plan.request.language, count(1)
    days = tuple(_day(day, request, numbers, travel) for day in plan.days)
    stops = [stop for day in days for stop in day.stops]
    chosen = [stop.candidate.place for day in plan.days for stop in day.stops]
    left = [place for place in places.items if place.id in plan.against]
    left.sort(key=lambda place: (plan.against[place.id].code in _UNLIKELY_TO_BE_ADDED, -place.listing.fame))
    excluded = (place.set_aside(plan.against[place.id]) for place in left)
    called = _one_name_for_each_lost_place(plan)
    excuses = tuple(
        remark("trip_gave_way", wish=called.get(words, words)[:80], why=say(why, language)) for words, why in unmet
    )
    spots = (spot for day in request.days for spot in (day.start_at, day.end_at) if spot)
    marks = {spot.point: spot.name for spot in spots if spot.wish and not spot.is_guess}
    legs = [leg for day in days for leg in day.legs]
    pins = tuple(_doubted(place, stop) for place, stop in zip(chosen, stops, strict=True))
    return Map(
        places=Places(items=pins, excluded=(*excluded, *places.excluded), unplaced=places.unplaced, area=places.area),
        title=_heading(plan),
        language=language,
        lines=tuple(line for pair in zip(plan.days, days, strict=True) for line in _lines(*pair, travel)),
        marks=tuple(Mark(point=point, label=name) for point, name in marks.items()),
        itinerary=Itinerary(days, tuple(words for words, _ in unmet), excuses=excuses),
        summary=(
            *_overview(plan, days, pins),
            *dict.fromkeys(excuses),
            *notes,
            *shortfalls(plan),
            *_cautions(plan, days, legs),
        ),
        credits=credits_for(legs),
    )


def _one_name_for_each_lost_place(plan: Plan) -> dict[str, str]:
    """A place that is both booked and a must-see gives way once."""
    lost = [demand for demand in plan.request.demands if demand.place in plan.against]
    return {demand.words: next(each.words for each in lost if each.place == demand.place) for demand in lost}


def _points(day: TimedDay) -> list[Point]:
    start, end = ([each.point] if each and day.stops else [] for each in (day.request.start_at, day.request.end_at))
    return [*start, *(stop.candidate.place.point for stop in day.stops), *end]


def _day(day: TimedDay, request: TripRequest, numbers: Iterator[int], travel: Travel) -> Day:
    asked, points = day.request, _points(day)
    hops = iter(pairwise(points))

    def linked(leg: Leg | None) -> Leg | None:
        if leg is None:
            return None
        hop = next(hops)
        return replace(travel.marked(leg, *hop), transit_link=direction_links(hop, "transit")[0])

    stops = tuple(
        Stop(
            number=next(numbers),
            arrive=clock(stop.arrive),
            leave=clock(stop.leave),
            leg=linked(stop.leg),
            reasons=tuple(reasons_for(stop, day, request)),
            wishes=tuple(e.words for e in stop.candidate.demands if e.is_met(asked.number, stop.arrive, stop.leave)),
            booked=stop.candidate.is_booked,
        )
        for stop in day.stops
    )
    lunches = [Block(kind="lunch", start=each.opens, end=each.closes) for each in day.lunches]
    blocks = sorted((*lunches, *(b for b in asked.blocks if stops or b.kind == "booking")), key=lambda b: b.start)
    passages = [*asked.passages, *(_unplaced(block) for block in blocks if block.kind == "booking")]
    spans = (
        [(b.start, b.end) for b in blocks]
        + [(p.start, p.end) for p in passages]
        + [(day.starts, day.ends)] * bool(stops)
    )
    rest = phrase("trip_rest", request.language)
    drawn = Day(
        date=asked.date,
        stops=stops,
        timezone=request.timezone_of(asked),
        country=request.country_of(asked),
        region=asked.region,
        start=_terminus(asked.start_at, day.starts, None) if stops else None,
        end=_terminus(asked.end_at, day.ends, linked(day.leg_back)) if stops else None,
        breaks=tuple(
            Break(meal=b.kind, start=clock(b.start), end=clock(b.end), label=rest if b.kind == "rest" else "")
            for b in blocks
            if b.kind != "booking"
        ),
        fixtures=tuple(map(_fixture, sorted(passages, key=lambda each: each.start))),
        lodging=asked.lodging.wish if asked.lodging else "",
        town=called(asked.area, request.language) if asked.area and not asked.area.anchor.is_the_users else "",
        centre=asked.area.anchor.point if asked.area else None,
        is_free=asked.is_free,
        rolls_over=clock(min(spans)[0]) if any(end >= DAY_END for _, end in spans) else None,
    )
    return replace(drawn, directions=tuple(_directions(points, drawn.legs, asked.mode)))


def _terminus(spot: Spot | None, minutes: int, leg: Leg | None) -> Terminus | None:
    if spot is None:
        return None
    return Terminus(
        name=spot.name, point=spot.point, time=clock(minutes), leg=leg, wish=spot.wish, is_guess=spot.is_guess
    )


def _unplaced(block: Block) -> TimedPassage:
    meal = (remark(f"trip_for_{block.meal}"),) if block.meal else ()
    notes = (*meal, remark("trip_booking_unplaced", minutes=block.margin))
    return TimedPassage(
        kind="booking", title=block.label, start=block.start, end=block.end, at=block.start, notes=notes
    )


def _fixture(passage: TimedPassage) -> Fixture:
    return Fixture(
        kind=passage.kind,
        title=passage.title,
        start=clock(passage.start),
        end=clock(passage.end),
        at=None if passage.at is None else clock(passage.at),
        path=passage.path,
        notes=passage.notes,
        wish=passage.title if passage.kind == "booking" else "",
    )


def _directions(points: list[Point], legs: Sequence[Leg], mode: Mode | None) -> Iterator[str]:
    first = 0
    for way, run in groupby(legs, key=lambda leg: mode if mode == "drive" and not leg.over_water else leg.mode):
        last = first + len(list(run))
        yield from direction_links(points[first : last + 1], way)
        first = last


def _lines(timed: TimedDay, day: Day, travel: Travel) -> Iterator[Line]:
    for fixture in (each for each in day.fixtures if each.kind == "transfer" and len(set(each.path)) > 1):
        yield Line(points=fixture.path, kind="estimate", day=timed.request.number)
    for shape in travel.shapes(_points(timed), day.legs):
        if shape[0] != shape[-1]:
            yield Line(points=shape, kind="route" if len(shape) > 2 else "estimate", day=timed.request.number)


def _doubted(place: Place, stop: Stop) -> Place:
    return replace(place, doubts=place.doubts + tuple(with_trait(stop.reasons, Trait.DOUBTS_THE_STOP)))


def _towns(request: TripRequest) -> list[str]:
    return list(dict.fromkeys(called(day.area, request.language) for day in request.days if day.area))


def _where(request: TripRequest) -> str:
    return listed(_towns(request) or [phrase("trip_your_places", request.language)], request.language)


def _heading(plan: Plan) -> str:
    request = plan.request
    first, last = request.days[0].date, request.days[-1].date
    dates = describe_period(Period(start=first, end=last), request.language) if first else ""
    words = phrase("comma", request.language).join(filter(None, (_where(request), dates)))
    return words[:1].upper() + words[1:]


def _overview(plan: Plan, days: Sequence[Day], pins: Sequence[Place]) -> Iterator[Remark]:
    language, where = plan.request.language, _where(plan.request)
    if not (stops := len(pins)) and not any(day.is_free for day in days):
        is_covered = any(reason.code != "trip_too_far" for reason in plan.against.values())
        yield remark("trip_nothing_fits" if is_covered else "trip_no_sources", where=where)
        return
    code = "trip_one_day" if len(plan.days) == 1 else "trip_days"
    yield remark(code, days=len(plan.days), where=where, stops=counted_stops(stops, language))
    for number, day in enumerate(days, 1):
        if day.parts or day.is_free:
            yield day_summary(number, day, pins, language, with_town=len(_towns(plan.request)) > 1)


def _cautions(plan: Plan, days: Sequence[Day], legs: Sequence[Leg]) -> Iterator[Remark]:
    for asked, day in zip(plan.request.days, days, strict=True):
        if asked.is_day_trip and day.end and day.end.leg and day.end.leg.minutes > _A_LONG_WAY:
            time = duration(day.end.leg.minutes, plan.request.language)
            yield remark("trip_long_day_trip", day=asked.number, time=time, base=day.end.name, town=day.town)
    guessed = {day.lodging.name: None for day in plan.request.days if day.lodging and day.lodging.is_guess}
    yield from (remark("trip_lodging_not_found", name=name) for name in guessed)
    fixtures = [fixture for day in days for fixture in day.fixtures]
    yield from (remark("trip_booking_not_found", name=each.wish) for each in fixtures if each.wish)
    undated = {each.words for each in plan.request.demands if each.at is not None and each.is_paid_for and not each.day}
    for number, day in enumerate(days if len(days) > 1 else (), 1):
        names = (words for stop in day.stops for words in stop.wishes if words in undated)
        yield from (remark("trip_booking_day_guessed", name=name, day=number) for name in names)
    if any(each.kind == "transfer" and each.at is None for each in fixtures):
        yield remark("trip_between_towns")
    if any(
        leg.over_water and day.mode not in (None, "transit")
        for day, drawn in zip(plan.request.days, days, strict=True)
        for leg in drawn.legs
    ):
        yield remark("trip_crosses_water")
    if unsure := [str(number) for number, day in enumerate(days, 1) if any(leg.may_cross_water for leg in day.legs)]:
        yield remark("trip_may_cross_water", days=", ".join(unsure))
    codes = [said.code for day in days for stop in day.stops for said in stop.reasons]
    if codes and days[0].date is None:
        yield remark("trip_undated_closings" if "trip_closed_on" in codes else "trip_undated")
    if unknown := sum(code in ("trip_hours_unknown", "trip_hours_unreadable") for code in codes):
        yield remark("trip_some_hours_unknown", count=unknown)
    if any(leg.mode == "transit" for leg in legs):
        yield remark("trip_no_timetables")
    if any(leg.estimated and leg.mode != "transit" for leg in legs):
        yield remark("trip_estimated")
