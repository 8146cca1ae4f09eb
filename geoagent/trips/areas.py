"""Where each day of a trip is spent."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate

from geoagent.domain.geodesy import Point, distance_km
from geoagent.domain.locations import Area, Location
from geoagent.domain.places import Place
from geoagent.text.normalise import name_key

_AROUND_A_SPOT_KM = 3.0
_TOWN_KM = (6.0, 20.0)
_WIDEST_DAY_KM = 45.0
NEXT_DOOR_KM = 7.0
_BEST_SIGHTS = 200
_SIGHTS_IN_A_DAY = 5


def with_reach(area: Area) -> Area:
    """The circle that a day out covers. A large region stays as it is, to be shared out by `towns_for`."""
    anchor = area.anchor
    if area.radius_km is not None or (anchor.extent_km > _WIDEST_DAY_KM and anchor.precision != "town"):
        return area
    if anchor.precision in ("region", "country"):
        km = max(_TOWN_KM[0], anchor.extent_km)
    elif anchor.precision == "town":
        km = min(_TOWN_KM[1], max(_TOWN_KM[0], 1.4 * anchor.extent_km))
    else:
        km = max(_AROUND_A_SPOT_KM, anchor.extent_km)
    return replace(area, radius_km=round(km, 1), members=())


def covers(area: Area | None, point: Point) -> bool:
    return area is None or area.radius_km is None or distance_km(area.anchor.point, point) <= area.radius_km


def is_beyond(town: Location, place: Place) -> bool:
    """In another town, and far enough from this one's middle that nobody would count it in, as they do the Vatican."""
    parents = place.location.parents
    is_anothers = bool(parents) and town.id not in parents and name_key(town.name) not in name_key(place.location.label)
    return is_anothers and distance_km(town.point, place.point) > max(NEXT_DOOR_KM, town.extent_km / 2)


def towns_for(
    settled: Sequence[Point | None], sights: Sequence[Place], town_near: Callable[[Point], Location | None]
) -> list[Area]:
    """An area for each day in a large region: where the best sights cluster, in an order that does not zigzag.

    `settled` has, for each day, a stop of an earlier plan or None. Such a day stays, and new days stay with it.
    """
    clusters: list[list[Place]] = []
    for place in sorted(sights, key=lambda place: (-place.listing.fame, place.id))[:_BEST_SIGHTS]:
        near = (cluster for cluster in clusters if distance_km(cluster[0].point, place.point) <= _TOWN_KM[1])
        if cluster := next(near, None):
            cluster.append(place)
        else:
            clusters.append([place])

    def around(best: Place) -> Area:
        return Area(anchor=replace(town_near(best.point) or best.location, point=best.point), radius_km=_TOWN_KM[1])

    if clusters and (point := next(filter(None, settled), None)):
        stays = accumulate(settled, lambda before, own: own or before, initial=point)
        return [around(min(clusters, key=lambda c: distance_km(c[0].point, each))[0]) for each in list(stays)[1:]]
    shares = [0] * len(clusters)

    def next_days_worth(index: int) -> float:
        seen = shares[index] * _SIGHTS_IN_A_DAY
        return sum((0.2 + place.listing.fame) ** 3 for place in clusters[index][seen : seen + _SIGHTS_IN_A_DAY])

    for _ in range(len(settled) if clusters else 0):
        shares[max(range(len(clusters)), key=next_days_worth)] += 1
    waiting = [(cluster[0], share) for cluster, share in zip(clusters, shares, strict=True) if share]
    areas: list[Area] = []
    while waiting:
        # Start at one end: the farthest from the first, and then always the nearest.
        origin, pick = (areas[-1].anchor.point, min) if areas else (waiting[0][0].point, max)
        best, share = pick(waiting, key=lambda each: distance_km(origin, each[0].point))
        waiting.remove((best, share))
        areas += [around(best)] * share
    return areas
