"""Whether there is a way by land between two points in one town or bay, from its shores and known bridges."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import shapely

from geoagent.domain.geodesy import KM_PER_DEGREE, Point, distance_km, wrap_lon
from geoagent.trips.crossings import road_bridges

Bounds = tuple[float, float, float, float]  # west, south, east, north
# The "land", "lakes" and "bridges" that may reach into the bounds, in degrees. Land that touches is joined.
Shores = Callable[[Bounds], Mapping[str, Any]]

CHANNEL_KM = 0.2  # in a town, water this narrow mostly has a bridge
FOOTBRIDGE_KM = 0.8  # a longer bridge seldom takes walkers
STEPPING_STONE_KM2 = 0.03  # nobody bridges a rock
ADRIFT_KM = 0.45  # a point so far from any shore is on an islet that the shores lack
WAY_ROUND_KM, DRIVE_ROUND_KM = 0.5, 4.0  # how far a way may stray from the straight line, besides 0.6 of its length

_TOUCHING_KM, _BRIDGEHEAD_KM, _ON_THE_SHORE_KM = 0.01, 0.06, 0.1
_MOST_CHANNELS = 2  # more of them are an archipelago
_SAME_ISLET_KM = 1.0
_SQUARES_IN_A_DEGREE = 64


@dataclass(frozen=True, slots=True)
class LandWay:
    extra_km: float = 0.0  # beyond the straight line
    may_cross_water: bool = False  # it counts on a bridge or a way round, or the shores are too rough to tell


def way_by_land(shores: Shores, start: Point, end: Point, is_driven: bool) -> LandWay | None:
    """None where it takes a boat, or a way round that is far longer."""
    first, second = sorted((start, end), key=lambda point: (point.lon, point.lat))
    east = first.lon + wrap_lon(second.lon - first.lon)
    lows, highs = zip(sorted((first.lon, east)), sorted((first.lat, second.lat)), strict=True)
    squares = (
        *(math.floor(each * _SQUARES_IN_A_DEGREE) for each in lows),
        *(math.floor(each * _SQUARES_IN_A_DEGREE) + 1 for each in highs),
    )
    return LandWay() if _is_dry(shores, squares) else _way(shores, first, second, is_driven)


@lru_cache(maxsize=4096)
def _is_dry(shores: Shores, squares: tuple[int, ...]) -> bool:
    west, south, east, north = (each / _SQUARES_IN_A_DEGREE for each in squares)
    layers = shores((west, south, east, north))
    land, lakes = (
        shapely.area(shapely.clip_by_rect(layers[name], west, south, east, north)).sum() for name in ("land", "lakes")
    )
    return math.isclose(land - lakes, (east - west) * (north - south))


class _Strip:
    """The shores on both sides of the line between two points, in km: it runs from (0, 0) to (`km`, 0)."""

    def __init__(self, shores: Shores, start: Point, end: Point) -> None:
        self._shores, self._origin = shores, np.array([start.lon, start.lat])
        scale = KM_PER_DEGREE * np.array([max(0.01, math.cos(math.radians(start.lat))), 1])
        east, north = scale * (wrap_lon(end.lon - start.lon), end.lat - start.lat)
        self.km, angle = math.hypot(east, north), math.atan2(north, east)
        turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
        self._to_km = scale[:, None] * turn
        self._to_degrees = turn.T / scale

    def within(self, km: float, layer: str) -> Any:
        corners = self._origin + [(x, y) for x in (-km, self.km + km) for y in (-km, km)] @ self._to_degrees
        bounds = (*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())
        shapes = self._shores(bounds)[layer]
        return self.cut(shapely.clip_by_rect(shapes, *bounds), km) if len(shapes) else shapes

    def cut(self, shapes: Any, km: float) -> Any:
        flat = shapely.transform(shapes, lambda degrees: (degrees - self._origin) @ self._to_km)
        return shapely.get_parts(shapely.clip_by_rect(flat, -km, -km, self.km + km, km))

    def km_in(self, shapes: Any) -> float:
        """Of the line."""
        return float(shapely.area(shapely.clip_by_rect(shapes, 0, -1e-4, self.km + 1e-9, 1e-4)).sum()) / 2e-4

    def point_at(self, spot: Any) -> Point:
        lon, lat = (self._origin + spot @ self._to_degrees).tolist()
        return Point(lat=lat, lon=wrap_lon(lon))


@lru_cache(maxsize=2048)
def _ashore(shores: Shores, point: Point) -> tuple[Point, bool] | None:
    """The nearest land, and whether the point may well be on an islet."""
    strip, spot = _Strip(shores, point, point), shapely.Point(0, 0)
    land = strip.within(ADRIFT_KM, "land")
    gaps = shapely.distance(land, spot)
    if gaps.min(initial=math.inf) > ADRIFT_KM:
        return None
    nearest = shapely.get_coordinates(shapely.shortest_line(land[gaps.argmin()], spot))[0]
    is_in_a_lake = shapely.intersects(strip.within(ADRIFT_KM, "lakes"), spot).any()
    return strip.point_at(nearest), bool(gaps.min() > _ON_THE_SHORE_KM or is_in_a_lake)


@lru_cache(maxsize=32_768)
def _way(shores: Shores, start: Point, end: Point, is_driven: bool) -> LandWay | None:
    """It is sought in ever wider strips, and the first that has one says how far round it goes."""
    here, there = _ashore(shores, start), _ashore(shores, end)
    if here is None or there is None:
        is_one_islet = here == there and _Strip(shores, start, end).km < _SAME_ISLET_KM
        return LandWay(may_cross_water=True) if is_one_islet else None
    strip = _Strip(shores, here[0], there[0])
    km, too_narrow = strip.km, 0.0
    is_offshore = (here[1] or there[1]) and distance_km(start, end) > _ON_THE_SHORE_KM
    is_unsure = is_offshore or strip.km_in(strip.within(0.1, "lakes")) > CHANNEL_KM
    for width in (0.1 + 0.1 * km, 0.3 + 0.3 * km, 0.6 * km + (DRIVE_ROUND_KM if is_driven else WAY_ROUND_KM)):
        land = strip.within(width, "land")
        if (at_sea := km - strip.km_in(land)) < _TOUCHING_KM:
            return LandWay(0.0, is_unsure)
        strays = (too_narrow + width) / 2 if too_narrow else min(width, at_sea)
        extra_km = 2 * math.hypot(km / 2, strays) - km
        first, last = (int(shapely.distance(land, shapely.Point(x, 0)).argmin()) for x in (0, km))
        if _joined(land, first, _TOUCHING_KM)[last]:
            return LandWay(extra_km, is_unsure or bool(too_narrow))
        steps = land[shapely.area(land) > STEPPING_STONE_KM2]
        ground = np.concatenate([land[[first, last]], steps, _bridges(strip, width, is_driven)])
        if _joined(ground, 0, _BRIDGEHEAD_KM, _MOST_CHANNELS)[1]:
            return LandWay(extra_km, True)
        too_narrow = width
    return None


def _bridges(strip: _Strip, width: float, is_driven: bool) -> Any:
    known = strip.within(width + FOOTBRIDGE_KM, "bridges")
    if is_driven:
        return np.concatenate([known, strip.cut(road_bridges(), width)])
    return known[shapely.length(known) <= FOOTBRIDGE_KM]


def _joined(shapes: Any, first: int, gap_km: float, channels: int = 0) -> Any:
    """For each shape, whether steps no longer than that lead to it, and that many over a channel."""
    is_reached, tree = np.arange(len(shapes)) == first, shapely.STRtree(shapes)

    def stepping(front: Any, km: float) -> Any:
        near = tree.query(shapely.box(*(shapely.bounds(front) + np.array([-1, -1, 1, 1]) * km).T))
        near = near[:, ~is_reached[near[1]]]
        shapely.prepare(front)
        found = np.unique(near[1, shapely.dwithin(front[near[0]], shapes[near[1]], km)])
        is_reached[found] = True
        return shapes[found]

    for crossed in range(channels + 1):
        front = stepping(shapes[is_reached], CHANNEL_KM) if crossed else shapes[is_reached]
        while len(front):
            front = stepping(front, gap_km)
    return is_reached
