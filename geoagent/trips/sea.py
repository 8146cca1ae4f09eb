"""Whether the sea lies between two points, from the outlines of the land and a list of the great bridges."""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Any, Literal

import shapely

from geoagent.domain.geodesy import KM_PER_DEGREE, Point, distance_km, wrap_lon
from geoagent.trips.crossings import spans
from geoagent.trips.shores import LandWay, Shores, way_by_land
from geoagent.trips.travel import SHORES_KM

# The polygons within west, south, east and north, in degrees. Longitudes may run past 180.
Land = Callable[[tuple[float, float, float, float]], Any]
# A narrow strait often has a bridge, of which the outlines know nothing.
Strait = Literal["narrow", "wide"]

_SMALLEST_CHART = 0.5  # degrees
_OFFSHORE_KM = 1.0  # the outlines may be this far out
_NARROW_KM = 1.5
_ROUND_A_BAY = 0.6  # more than straight across it
_ROUND_BY_A_BRIDGE, _ONTO_A_BRIDGE_KM = 1.75, 3.0  # any longer a way is left to the ferry


class _Chart:
    """Land that is joined only beyond the chart's edge is too far round to count as joined."""

    def __init__(self, land: Land, centre: Point, size: float) -> None:
        reach = 1.25 * size
        across = min(180.0, reach)
        self._centre = centre
        self._masses = land((centre.lon - across, centre.lat - reach, centre.lon + across, centre.lat + reach))
        self._error = max(_OFFSHORE_KM / KM_PER_DEGREE, size / 100)
        self._narrow = max(_NARROW_KM / KM_PER_DEGREE, size / 250)  # a wide chart has coarse outlines
        self._found: dict[Point, int | None] = {}
        shapely.prepare(self._masses)

    def strait(self, start: Point, end: Point) -> Strait | None:
        here, there = self._mass_of(start), self._mass_of(end)
        if here is None or there is None:  # an islet that the outlines lack
            return "wide" if distance_km(start, end) > 2 * _OFFSHORE_KM else None
        if here == there:
            return None
        return "narrow" if self._chains[here] == self._chains[there] else "wide"

    def km_by_bridge(self, start: Point, end: Point) -> float:
        """Infinite where no bridges join the two."""
        ways = self._bridged.get((self._mass_of(start), self._mass_of(end)), ())
        return min((distance_km(start, on) + km + distance_km(off, end) for on, km, off in ways), default=math.inf)

    def share_at_sea(self, start: Point, end: Point) -> float:
        mass = self._mass_of(start)
        line = shapely.LineString([self._spot(start), self._spot(end)])
        if mass is None or not line.length or self._masses[mass].covers(line):
            return 0.0
        spots = shapely.line_interpolate_point(line, [step / 20 for step in range(1, 20)], normalized=True)
        return 1 - float(shapely.intersects(self._masses[mass], spots).mean())

    def _spot(self, point: Point) -> shapely.Point:
        return shapely.Point(self._centre.lon + wrap_lon(point.lon - self._centre.lon), point.lat)

    def _mass_of(self, point: Point) -> int | None:
        if point not in self._found:
            nearest = self._tree.query_nearest(self._spot(point), max_distance=self._error)
            self._found[point] = int(nearest[0]) if len(nearest) else None
        return self._found[point]

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree(self._masses)

    @cached_property
    def _bridged(self) -> dict[tuple[int | None, int | None], list[tuple[Point, float, Point]]]:
        """From one land mass to another: onto the first bridge, the km from there, and off the last."""
        import networkx

        known = [span for span in spans() if None not in map(self._mass_of, span)]
        roads = [(a, b) for a, b in combinations({*sum(known, ())}, 2) if self._mass_of(a) == self._mass_of(b)]
        graph = networkx.Graph((*ends, {"weight": distance_km(*ends)}) for ends in (*known, *roads))
        found: dict[tuple[int | None, int | None], list[tuple[Point, float, Point]]] = {}
        for on, reached in networkx.all_pairs_dijkstra_path_length(graph):
            for off, km in reached.items():
                found.setdefault((self._mass_of(on), self._mass_of(off)), []).append((on, km, off))
        return found

    @cached_property
    def _chains(self) -> dict[int, int]:
        """For each land mass, a number that it shares with all that narrow straits lead to."""
        import networkx

        near = self._tree.query(self._masses, "dwithin", self._narrow)
        chains = networkx.connected_components(networkx.Graph(near.T.tolist()))
        return {mass: number for number, chain in enumerate(chains) for mass in chain}


class Sea:
    """The answer for two points depends on those two alone."""

    def __init__(self, land: Land, shores: Shores) -> None:
        self._land, self._shores = land, shores

    def way_by_land(self, start: Point, end: Point, is_driven: bool) -> LandWay | None:
        """None where it takes a boat. Only a car takes the great bridges."""
        km = distance_km(start, end)
        if km <= SHORES_KM:
            return way_by_land(self._shores, start, end, is_driven)
        if self.strait(start, end) is None:
            return LandWay(_ROUND_A_BAY * self._chart(start, end).share_at_sea(start, end) * km)
        detour = self.detour_by_bridge(start, end) if is_driven else None
        return None if detour is None else LandWay(detour)

    def strait(self, start: Point, end: Point) -> Strait | None:
        """By the outlines of the base map. None where they show both on the same land."""
        return self._chart(start, end).strait(start, end)

    def detour_by_bridge(self, start: Point, end: Point) -> float | None:
        """The km beyond the straight line, over bridges that are listed and not far out of the way."""
        km, straight = self._chart(start, end).km_by_bridge(start, end), distance_km(start, end)
        return km - straight if km <= _ROUND_BY_A_BRIDGE * straight + _ONTO_A_BRIDGE_KM else None

    def _chart(self, start: Point, end: Point) -> _Chart:
        across = wrap_lon(end.lon - start.lon)
        span = max(abs(across), abs(end.lat - start.lat), _SMALLEST_CHART)
        size = _SMALLEST_CHART * 2 ** math.ceil(math.log2(span / _SMALLEST_CHART))
        lat, lon = (start.lat + end.lat) / 2, start.lon + across / 2
        return _chart(self._land, round(2 * lat / size), round(2 * lon / size), size)


@lru_cache(maxsize=24)
def _chart(land: Land, row: int, column: int, size: float) -> _Chart:
    return _Chart(land, Point(lat=max(-90.0, min(90.0, row * size / 2)), lon=wrap_lon(column * size / 2)), size)
