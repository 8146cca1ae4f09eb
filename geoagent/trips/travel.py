"""How long it takes to get somewhere: by the routers where they know the streets, and else by a labelled estimate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

from geoagent.domain.errors import ServiceError
from geoagent.domain.geodesy import Point, distance_km
from geoagent.domain.itinerary import Leg, Mode
from geoagent.domain.remarks import Remark, remark
from geoagent.ports.router import Gap, Matrix, Router, StreetMode, Way

if TYPE_CHECKING:
    from geoagent.trips.sea import Sea

_STREETS_CREDIT = "Routes: © OpenStreetMap contributors (openstreetmap.org/fixthemap)"
_SHORES_CREDIT = "Shores: © OpenStreetMap contributors, GSHHG"
TOP_SPEED_KMH: dict[Mode, float] = {"walk": 8, "bike": 35, "drive": 140, "transit": 320}
EASY_WALK_KM = 1.5
SHORES_KM = 20.0  # a longer way is judged by the outlines of the base map
_TOO_SHORT_TO_JUDGE_KM = 0.5
_TOWN_KM, _SUBURBS_KM = 12.0, 60.0
_FERRY_KMH, _BOARDING_A_FERRY = 30, 30
_DETOUR_IN_TOWN, _DETOUR_BETWEEN_TOWNS = 1.3, 1.18  # of roads over the straight line

Legs = list[list[Leg | None]]  # None where there is no way


@dataclass(frozen=True, slots=True)
class _Going:
    town_kmh: float
    suburbs_kmh: float
    open_kmh: float
    extra_minutes: float = 0.0  # parking, or walking to a stop and waiting


_GOING: dict[Mode, _Going] = {
    "walk": _Going(4.6, 4.6, 4.6),
    "bike": _Going(14, 16, 16, 2),
    "drive": _Going(26, 90, 90, 5),
    "transit": _Going(22, 55, 120, 13),
}


def estimate(start: Point, end: Point, mode: Mode, extra_km: float = 0.0) -> Leg:
    going = _GOING[mode]
    straight_km = distance_km(start, end) + extra_km
    km = min(straight_km, _TOWN_KM) * _DETOUR_IN_TOWN + max(0.0, straight_km - _TOWN_KM) * _DETOUR_BETWEEN_TOWNS
    hours = min(km, _TOWN_KM) / going.town_kmh + max(0.0, min(km, _SUBURBS_KM) - _TOWN_KM) / going.suburbs_kmh
    hours += max(0.0, km - _SUBURBS_KM) / going.open_kmh
    return Leg(mode=mode, km=km, minutes=hours * 60 + (going.extra_minutes if km else 0), estimated=True)


class Travel:
    """A router that fails is reported once and not asked again."""

    def __init__(self, routers: Sequence[Router], notify: Callable[[Remark], None], sea: "Sea | None" = None) -> None:
        self.sea = sea
        self._routers = list(routers)
        self._notify = notify

    def matrix(self, sources: Sequence[Point], targets: Sequence[Point], mode: Mode) -> Legs:
        return [
            [self._leg(way, source, target, mode) for way, target in zip(row, targets, strict=True)]
            for source, row in zip(sources, self._ways(sources, targets, mode), strict=True)
        ]

    def _ways(self, sources: Sequence[Point], targets: Sequence[Point], mode: Mode) -> Matrix:
        ways: Matrix = [[Gap.NO_STREETS] * len(targets) for _ in sources]
        for router in tuple(self._routers):
            if mode == "transit" or not any(Gap.NO_STREETS in row for row in ways):
                break
            found = self._asking(router, mode, lambda: router.matrix(sources, targets, mode))  # noqa: B023
            ways = [_filled(old, new) for old, new in zip(ways, found or ways, strict=True)]
        return ways

    def between_stops(self, points: Sequence[Point], mode: Mode | None, easy_walk_km: float = EASY_WALK_KM) -> Legs:
        """Short hops are walked, unless by bicycle. With no mode, the rest go by public transport."""
        if mode in ("walk", "bike"):
            return self.matrix(points, points, mode)
        limit_km = min(easy_walk_km, 0.7) if mode == "drive" else easy_walk_km
        walks, rides = self._ways(points, points, "walk"), self.matrix(points, points, mode or "transit")

        def chosen(start: Point, end: Point, way: Way | Gap, ride: Leg | None) -> Leg | None:
            walk = self._leg(way, start, end, "walk") if distance_km(start, end) <= limit_km else None
            return walk if walk and walk.km <= limit_km else ride

        return [
            [chosen(start, *cell) for cell in zip(points, ways, row, strict=True)]
            for start, ways, row in zip(points, walks, rides, strict=True)
        ]

    def route(self, points: Sequence[Point], mode: Mode) -> list[tuple[Leg | None, tuple[Point, ...]]]:
        """Each leg with its shape, which is straight where the leg is an estimate."""
        ways: list[Way | Gap] = [Gap.NO_STREETS] * (len(points) - 1)
        for router in tuple(self._routers):
            if mode == "transit" or Gap.NO_STREETS not in ways:
                break
            found = self._asking(router, mode, lambda: [router.route(points, mode)])  # noqa: B023
            ways = _filled(ways, found[0] if found else ways)
        if any(isinstance(way, Way) and way.may_be_cut_off for way in ways):
            self._notify(remark("trip_near_the_edge"))
        return [
            (self._leg(way, start, end, mode), (start, *(way.points if isinstance(way, Way) else ()), end))
            for way, (start, end) in zip(ways, pairwise(points), strict=True)
        ]

    def shapes(self, points: Sequence[Point], legs: Sequence[Leg]) -> list[tuple[Point, ...]]:
        """The shapes of legs that are already timed, with one request for each run of routed legs."""
        shapes: list[tuple[Point, ...]] = []
        for (mode, estimated), run in groupby(legs, key=lambda leg: (leg.mode, leg.estimated)):
            stretch = points[len(shapes) : len(shapes) + len(list(run)) + 1]
            shapes += pairwise(stretch) if estimated else (shape for _, shape in self.route(stretch, mode))
        return shapes

    def marked(self, leg: Leg, start: Point, end: Point) -> Leg:
        """Whether a ride crosses a harbour does not change its time, so only those that are made are told."""
        if self.sea is None or leg.mode != "transit":
            return leg
        return replace(leg, over_water=self.sea.way_by_land(start, end, is_driven=False) is None or leg.over_water)

    def _leg(self, way: Way | Gap, start: Point, end: Point, mode: Mode) -> Leg | None:
        if way is Gap.NO_WAY:
            return None
        if isinstance(way, Gap):
            return self._estimate(start, end, mode)
        # A router times the way between two streets. No way between the places themselves is shorter than straight.
        off_street_km = max(0.0, distance_km(start, end) - way.km)
        minutes = way.minutes + off_street_km / _GOING["walk"].town_kmh * 60
        return Leg(mode=mode, km=way.km + off_street_km, minutes=minutes, estimated=False)

    def _estimate(self, start: Point, end: Point, mode: Mode) -> Leg:
        """Only public transport is taken to cross the sea, whatever mode was asked for; or a car, by a known bridge."""
        if self.sea is None:
            return estimate(start, end, mode)
        if mode == "transit":
            return _ride(self.sea, start, end)
        if way := self.sea.way_by_land(start, end, mode == "drive"):
            return replace(estimate(start, end, mode, way.extra_km), may_cross_water=way.may_cross_water)
        return replace(_ride(self.sea, start, end), over_water=True)

    def _asking(self, router: Router, mode: StreetMode, ask: Callable[[], Matrix]) -> Matrix | None:
        try:
            found = ask()
            _check_speeds(router, mode, found)
        except ServiceError as error:
            self._notify(remark("service_failed", service=error.service, cause=error.cause))
            self._routers.remove(router)
            return None
        return found


def _ride(sea: "Sea", start: Point, end: Point) -> Leg:
    strait = sea.strait(start, end) if distance_km(start, end) >= _TOO_SHORT_TO_JUDGE_KM else None
    if strait is None:
        return estimate(start, end, "transit")
    if (detour := sea.detour_by_bridge(start, end)) is not None:
        return estimate(start, end, "transit", detour)
    ride = estimate(start, end, "transit")
    by_ferry = _BOARDING_A_FERRY + ride.km / _FERRY_KMH * 60 if strait == "wide" else 0
    return replace(ride, minutes=max(ride.minutes, by_ferry), over_water=True)


def credits_for(legs: Sequence[Leg]) -> tuple[str, ...]:
    is_routed = any(not leg.estimated for leg in legs)
    is_by_water = any(leg.over_water or leg.may_cross_water for leg in legs)
    return (_STREETS_CREDIT,) * is_routed + (_SHORES_CREDIT,) * is_by_water


def rounded(leg: Leg) -> Leg:
    return replace(leg, km=round(leg.km, 2), minutes=whole_minutes(leg))


def whole_minutes(leg: Leg) -> int:
    return -int(-leg.minutes // 1)


def _check_speeds(router: Router, mode: StreetMode, found: Matrix) -> None:
    """A ferry can make one walk fast. Where most are, the server has the wrong profile."""
    ways = [way for row in found for way in row if isinstance(way, Way) and way.km > _TOO_SHORT_TO_JUDGE_KM]
    too_fast = [way for way in ways if way.km > TOP_SPEED_KMH[mode] * way.minutes / 60]
    if 2 * len(too_fast) > len(ways):
        example = f"{too_fast[0].km:.1f} km in {too_fast[0].minutes:.0f} min"
        raise ServiceError(router.name, f"gave times too short to {mode} ({example}): check which profile it serves")


def _filled(old: Sequence[Way | Gap], new: Sequence[Way | Gap]) -> list[Way | Gap]:
    return [later if earlier is Gap.NO_STREETS else earlier for earlier, later in zip(old, new, strict=True)]
