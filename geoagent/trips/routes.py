"""One way from place to place, and what is worth a stop along it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from geoagent.domain.geodesy import Point, distance_km, distance_to_path_km
from geoagent.domain.itinerary import Leg
from geoagent.domain.places import Place, Places
from geoagent.domain.remarks import remark
from geoagent.ports.router import StreetMode
from geoagent.trips.kinds import is_too_vague, kind_of
from geoagent.trips.travel import Travel

_PATH_POINTS = 24
_TIMED_OPTIONS = 40
_MOST_SIGHTS = 6
_RUNNERS_UP = 3
_DETOUR_SHARE = 0.25  # of the direct way
_ALWAYS_WORTH_MINUTES, _ALWAYS_WORTH_KM = 10.0, 0.6


@dataclass(frozen=True, slots=True)
class Detour:
    place: Place
    minutes: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Route:
    """`legs` has None where the streets do not connect."""

    through: tuple[Place, ...]
    mode: StreetMode
    mode_was_asked: bool
    legs: tuple[Leg | None, ...]
    shapes: tuple[tuple[Point, ...], ...]
    stops: tuple[Detour, ...] = ()
    runners_up: tuple[Detour, ...] = ()
    sought: str = ""
    left_off: Places = Places()

    @property
    def total(self) -> Leg | None:
        legs = [leg for leg in self.legs if leg]
        if len(legs) < len(self.legs):
            return None
        km, minutes = sum(leg.km for leg in legs), sum(leg.minutes for leg in legs)
        return Leg(
            mode="transit" if any(leg.over_water for leg in legs) else self.mode,
            km=km,
            minutes=minutes,
            estimated=any(leg.estimated for leg in legs),
            may_cross_water=any(leg.may_cross_water for leg in legs),
        )

    @property
    def straight_km(self) -> float:
        return distance_km(self.through[0].point, self.through[-1].point)

    @property
    def path(self) -> tuple[Point, ...]:
        """The shape in few points."""
        points = [point for shape in self.shapes for point in shape]
        return (*points[: -1 : max(1, len(points) // _PATH_POINTS)], points[-1])

    def __str__(self) -> str:
        if (total := self.total) is None:
            return f"no way to {self.mode}"
        return f"{total.km:.1f} km, {total.minutes:.0f} min ({total.mode}{', estimated' if total.estimated else ''})"


def route_through(places: Sequence[Place], mode: StreetMode, mode_was_asked: bool, travel: Travel) -> Route:
    legs, shapes = zip(*travel.route([place.point for place in places], mode), strict=True)
    return Route(through=tuple(places), mode=mode, mode_was_asked=mode_was_asked, legs=legs, shapes=shapes)


def with_stops(route: Route, places: Places, topics: Sequence[str], sought: str, travel: Travel) -> Route:
    """One stop of each errand, such as coffee, with the least detour; and the sights that are best for theirs."""
    ends = [end.point for end in route.through]
    options = [each for each in places.items if not is_too_vague(each) and each.point not in ends]
    path = route.path
    options.sort(key=lambda each: (0.1 + distance_to_path_km(each.point, path)) / _worth(each))
    detours = _detours(route, options[:_TIMED_OPTIONS], travel)
    stops = _sights([each for each in detours if _is_sight(each.place)], route)
    runners_up: list[Detour] = []
    for topic in topics or ("",):
        errands = [e for e in detours if not _is_sight(e.place) and (not topic or topic in e.place.topics)]
        errands = [each for each in errands if each not in stops + runners_up]
        errands.sort(key=lambda each: (round(each.minutes), not each.place.listing.hours, -each.place.listing.fame))
        stops += errands[:1]
        runners_up += errands[1 : 1 + _RUNNERS_UP]
    shown = {each.place.id for each in (*stops, *runners_up)}
    minutes = {each.place.id: each.minutes for each in detours}
    excluded = tuple(
        each.set_aside(
            remark("route_detour", minutes=f"{minutes[each.id]:.0f}") if each.id in minutes else remark("route_off_way")
        )
        for each in places.items
        if each.id not in shown
    )
    through = list(route.through)
    for stop in stops:
        through = _with_stop(through, stop.place)
    return replace(
        route_through(through, route.mode, route.mode_was_asked, travel) if stops else route,
        stops=tuple(sorted(stops, key=lambda stop: through.index(stop.place))),
        runners_up=tuple(runners_up),
        sought=sought,
        left_off=Places(excluded=excluded + places.excluded, unplaced=places.unplaced),
    )


def _is_sight(place: Place) -> bool:
    return "attractions" in place.topics


def _worth(place: Place) -> float:
    return (kind_of(place).worth + place.listing.fame) ** 2 if _is_sight(place) else 1.0


def _sights(detours: list[Detour], route: Route) -> list[Detour]:
    """The best for their detour, but not all in one spot."""
    allowed = max(_ALWAYS_WORTH_MINUTES, _DETOUR_SHARE * (route.total.minutes if route.total else 0))
    through, chosen = list(route.through), list[Detour]()
    longest_km = _straight_km(through) + max(_ALWAYS_WORTH_KM, _DETOUR_SHARE * _straight_km(through))
    for each in sorted(detours, key=lambda each: (allowed + each.minutes) / _worth(each.place)):
        is_apart = all(distance_km(each.place.point, other.point) > route.straight_km / 20 for other in through)
        longer = _with_stop(through, each.place)
        if is_apart and len(chosen) < _MOST_SIGHTS and each.minutes <= allowed and _straight_km(longer) <= longest_km:
            through = longer
            chosen.append(each)
    return chosen


def _detours(route: Route, options: list[Place], travel: Travel) -> list[Detour]:
    """What each option adds to the leg that it suits best."""
    if not options:
        return []
    ends, points = [end.point for end in route.through], [option.point for option in options]
    out = travel.matrix(ends[:-1], [*points, *ends[1:]], route.mode)
    back = travel.matrix(points, ends[1:], route.mode)
    detours = []
    for index, option in enumerate(options):
        ways = ((row[index], back[index][leg], row[len(points) + leg]) for leg, row in enumerate(out))
        added = [there.minutes + on.minutes - direct.minutes for there, on, direct in ways if there and on and direct]
        if added:
            detours.append(Detour(option, max(0.0, min(added))))
    return detours


def _with_stop(through: list[Place], place: Place) -> list[Place]:
    return min(([*through[:index], place, *through[index:]] for index in range(1, len(through))), key=_straight_km)


def _straight_km(through: list[Place]) -> float:
    return sum(distance_km(before.point, after.point) for before, after in pairwise(through))
