"""Checks that a finished plan can be made as it is timed. It shares no scheduling code with the planner."""

import datetime as dt
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import shapely

from geoagent.domain.geodesy import KM_PER_DEGREE, Point, distance_km, wrap_lon
from geoagent.domain.itinerary import MINUTES_IN_A_DAY, Break, Day, Fixture, Leg, Stop, Terminus, span_of
from geoagent.domain.maps import Map
from geoagent.domain.places import Place
from geoagent.domain.remarks import Remark, remark
from geoagent.domain.when import Period
from geoagent.text.dates import when_in
from geoagent.trips.crossings import road_bridges
from geoagent.trips.hours import hours_of
from geoagent.trips.kinds import is_event
from geoagent.trips.sea import Land
from geoagent.trips.shores import (
    ADRIFT_KM,
    CHANNEL_KM,
    DRIVE_ROUND_KM,
    FOOTBRIDGE_KM,
    STEPPING_STONE_KM2,
    WAY_ROUND_KM,
    Shores,
)
from geoagent.trips.travel import SHORES_KM, TOP_SPEED_KMH

_ROUNDING_KM = 0.02
_FERRY = 4  # times the top speed of a walker or cyclist, on a routed leg
_AIRLINER_KMH = 1000
_ANOTHER_TOWN_KM = 150.0


@dataclass(frozen=True, slots=True)
class Violation:
    remark: Remark
    pin: str = ""  # its id


def check_plan(drawn: Map, land: Land, shores: Shores) -> list[Violation]:
    if (itinerary := drawn.itinerary) is None or itinerary.is_past:
        return []
    pins = drawn.places.items
    visits = Counter(stop.number for day in itinerary.days for stop in day.stops)
    if sorted(visits) != list(range(1, len(pins) + 1)):
        return [Violation(remark("check_pins_differ"))]
    found = [_at(pins[number - 1], "check_twice") for number, times in visits.items() if times > 1]
    for day in itinerary.days:
        found += _sequence(day, pins)
        found += _overlaps(day, pins)
        found += _crossings(day, pins, land, shores)
        found += (fault for stop in day.stops for fault in _opening(stop, pins[stop.number - 1], day))
    return [*found, *_presence(itinerary.days, pins), *_moves(itinerary.days, pins)]


def _at(place: Place, code: str) -> Violation:
    return Violation(remark(code, name=place.name), place.id)


def _span(day: Day, part: Stop | Break | Fixture | Terminus) -> tuple[int, int]:
    start, end = span_of(part)
    return day.minutes(start), day.minutes(end)


def _sequence(day: Day, pins: Sequence[Place]) -> Iterator[Violation]:
    """There is time to get from each place to the next, and for any break between them."""
    before = (day.start.point, day.minutes(day.start.time)) if day.start else None
    for stop in day.stops:
        place, (arrive, leave) = pins[stop.number - 1], _span(day, stop)
        if leave < arrive or (before and not _can_be_made(*before, stop.leg, place.point, arrive, day)):
            yield _at(place, "check_no_time")
        before = (place.point, leave)
    if day.end and before and not _can_be_made(*before, day.end.leg, day.end.point, day.minutes(day.end.time), day):
        yield Violation(remark("check_no_time", name=day.end.name))


def _can_be_made(start: Point, leaves: int, leg: Leg | None, end: Point, arrives: int, day: Day) -> bool:
    if leg is None or leg.km < distance_km(start, end) - _ROUNDING_KM or (leg.over_water and leg.mode != "transit"):
        return False
    top_kmh = TOP_SPEED_KMH[leg.mode] * (1 if leg.estimated else _FERRY)
    spans = (_span(day, each) for each in day.parts if isinstance(each, Break | Fixture))
    paused = sum(until - since for since, until in spans if leaves <= since < arrives)
    return leaves + paused + leg.minutes <= arrives and leg.km - _ROUNDING_KM <= top_kmh * leg.minutes / 60


def _crossings(day: Day, pins: Sequence[Place], land: Land, shores: Shores) -> Iterator[Violation]:
    """No estimate walks, cycles or drives over the sea, and one that counts on a bridge says so."""
    before = day.start.point if day.start else None
    for part in filter(None, (*day.stops, day.end)):
        goal, leg = pins[part.number - 1] if isinstance(part, Stop) else part, part.leg
        if before and leg and leg.estimated and leg.mode != "transit":
            is_near = distance_km(before, goal.point) <= SHORES_KM
            if not (
                _is_by_land(before, goal.point, leg, shores) if is_near else _is_overland(before, goal.point, leg, land)
            ):
                yield Violation(remark("check_over_water", name=goal.name), goal.id if isinstance(goal, Place) else "")
        before = goal.point


def _is_overland(start: Point, end: Point, leg: Leg, land: Land) -> bool:
    """Whether both ends are on one land mass, or for a car on two that have a great bridge."""
    ends = shapely.points([(start.lon, start.lat), (start.lon + wrap_lon(end.lon - start.lon), end.lat)])
    reach = 1 + 2 * ends[0].distance(ends[1])
    masses, error = land(shapely.multipoints(ends).buffer(reach).bounds), reach / 50  # degrees
    here, there = shapely.dwithin(masses, ends[:, None], error)
    is_bridged = shapely.dwithin(masses, shapely.multilinestrings(road_bridges()), error)
    return bool((here & there).any() or (leg.mode == "drive" and is_bridged[here].any() and is_bridged[there].any()))


def _is_by_land(start: Point, end: Point, leg: Leg, shores: Shores) -> bool:
    """Whether both ends are on one piece of the land around them, which for a doubtful leg covers its channels."""
    km = distance_km(start, end)
    scale = KM_PER_DEGREE * np.array([max(0.01, math.cos(math.radians(start.lat))), 1])
    origin = np.array([start.lon, start.lat])
    spots = np.array([(0, 0), (wrap_lon(end.lon - start.lon), end.lat - start.lat)]) * scale
    is_driven = leg.mode == "drive"
    for reach in (1.0, 1.5 * (0.6 * km + (DRIVE_ROUND_KM if is_driven else WAY_ROUND_KM)) + 2 * ADRIFT_KM):
        bounds = (*(origin + (spots.min(axis=0) - reach) / scale), *(origin + (spots.max(axis=0) + reach) / scale))
        layers = shores(bounds)
        ground = [layers["land"], layers["bridges"], road_bridges()][: 1 + leg.may_cross_water * (1 + is_driven)]
        land, *bridges = (
            shapely.transform(shapely.clip_by_rect(each, *bounds), lambda degrees: (degrees - origin) * scale)
            for each in ground
        )
        gaps = shapely.distance(land[:, None], shapely.points(spots))
        if (is_adrift := ~(gaps <= ADRIFT_KM + _ROUNDING_KM).any(axis=0)).any():
            return bool(is_adrift.all()) and leg.may_cross_water
        nearest = land[np.nanargmin(gaps, axis=0)]
        spans = (each[is_driven | (shapely.length(each) <= FOOTBRIDGE_KM)] for each in bridges)
        banks = np.concatenate([nearest, land[shapely.area(land) > STEPPING_STONE_KM2], *spans])
        swollen = shapely.buffer(banks, CHANNEL_KM / 2 + _ROUNDING_KM, quad_segs=3) if leg.may_cross_water else ()
        whole = shapely.union_all([*shapely.buffer(land, _ROUNDING_KM, quad_segs=1), *swollen])
        ashore = shapely.get_point(shapely.shortest_line(nearest, shapely.points(spots)), 0)
        if shapely.intersects(shapely.get_parts(whole)[:, None], ashore).all(axis=1).any():
            return True
    return False


def _overlaps(day: Day, pins: Sequence[Place]) -> Iterator[Violation]:
    def meet(first: Stop | Break | Fixture, second: Break | Fixture) -> bool:
        return _span(day, first)[0] < _span(day, second)[1] and _span(day, second)[0] < _span(day, first)[1]

    for stop in day.stops:
        if any(meet(stop, each) for each in day.breaks):
            yield _at(pins[stop.number - 1], "check_break_overlaps")
        if any(meet(stop, each) for each in day.fixtures):
            yield _at(pins[stop.number - 1], "check_while_travelling")
    for first, second in combinations(day.fixtures, 2):
        if meet(first, second):
            yield Violation(remark("check_fixtures_overlap", name=first.title, other=second.title))


def _presence(days: Sequence[Day], pins: Sequence[Place]) -> Iterator[Violation]:
    """Nothing is visited before the arrival or after the departure."""
    fixed = {each.kind: (number, _span(day, each)) for number, day in enumerate(days) for each in day.fixtures}
    for number, day in enumerate(days):
        for stop in day.stops:
            when = (number, _span(day, stop))
            if when < fixed.get("arrival", when) or when > fixed.get("departure", when):
                yield _at(pins[stop.number - 1], "check_while_travelling")


def _moves(days: Sequence[Day], pins: Sequence[Place]) -> Iterator[Violation]:
    """Nobody wakes up in another town, and no journey is faster than an airliner."""
    last: Point | None = None
    for number, day in enumerate(days, 1):
        for part in day.parts:
            if isinstance(part, Fixture) and part.kind == "transfer":
                start, end = _span(day, part)
                if part.path and distance_km(part.path[0], part.path[-1]) > _AIRLINER_KMH * (end - start) / 60:
                    yield Violation(remark("check_no_time", name=part.title))
                last = None
            elif isinstance(part, Stop | Terminus) and day.centre:
                point = part.point if isinstance(part, Terminus) else pins[part.number - 1].point
                is_asked_for = isinstance(part, Terminus) and part.wish
                if last and part.leg is None and not is_asked_for and distance_km(last, point) > _ANOTHER_TOWN_KM:
                    yield Violation(remark("check_no_journey", day=number))
                last = point


def _opening(stop: Stop, place: Place, day: Day) -> Iterator[Violation]:
    if stop.booked:
        return
    if is_event(place):
        if not _is_on(stop, place, day.date):
            yield _at(place, "check_event_not_on")
        return
    if (hours := hours_of(place, day.country, day.timezone, day.region)) is None:
        return
    arrive, leave = _span(day, stop)
    # The part of the visit before midnight, and the part after.
    for offset in range(arrive // MINUTES_IN_A_DAY, (leave - 1) // MINUTES_IN_A_DAY + 1):
        since, until = (min(max(each - offset * MINUTES_IN_A_DAY, 0), MINUTES_IN_A_DAY) for each in (arrive, leave))
        windows = hours.on(day.date and day.date + dt.timedelta(offset))
        if windows is not None and not any(
            w.opens <= since <= hours.last_entry(w) and until <= w.closes for w in windows
        ):
            yield _at(place, "check_closed")
            return


def _is_on(stop: Stop, place: Place, date: dt.date | None) -> bool:
    when = place.when.on(date) if date else place.when
    that_day = when_in(when, Period(start=date, end=date), annual=False) if date else None
    if that_day is None or that_day.status in ("cancelled", "postponed", "past"):
        return False
    starts = when.start_time or dt.time.min
    ends = when.end_time if when.start_time and when.end_time and when.end_time > starts else dt.time.max
    return starts <= stop.arrive and stop.leave <= ends
