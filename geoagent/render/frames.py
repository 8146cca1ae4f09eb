"""Which part of the world a drawing shows, and where on it a position falls (Web Mercator)."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from geoagent.domain.geodesy import KM_PER_DEGREE, Box, Point, box_of, wrap_lon
from geoagent.domain.locations import Area
from geoagent.domain.maps import Map
from geoagent.render.atlas import Bounds
from geoagent.render.style import reach_km

Coordinates = NDArray[np.float64]  # rows of x, y

MAX_LATITUDE = 85.0
WHOLE_WORLD = Box(south=-58, west=-170, north=78, east=180)
SMALLEST_SPAN_KM = 2.0
LONE_PIN_MARGIN_KM = 4.0
LONE_TOWN_MARGIN_KM = 150.0


def view_of(map: Map) -> Box:
    """What the map asks to show, or else a box round everything on it."""
    if map.view:
        return at_least(map.view, 0.1)
    points = _content(map)
    area = map.places.area
    if area and not _dwarfs(area, points):
        points += _corners(area.box)
    elif area and area.radius_km is None:
        points += _corners(box_of(points).grown(span_km(box_of(points)) / 30))
    if not points:
        return WHOLE_WORLD
    box = box_of(points)
    if len(map.places.items) == 1 and not (area or map.lines or map.rings or map.marks):
        return _with_surroundings(box, map)
    return at_least(box, SMALLEST_SPAN_KM)


def _content(map: Map) -> list[Point]:
    pins = map.places.items
    points = [place.location.point for place in pins] + [mark.point for mark in map.marks]
    for path in (line.points for lines in (map.places.tracks, map.lines) for line in lines):
        points += path
    for ring in map.rings:
        points += _corners(box_of([ring.centre]).grown(ring.radius_km))
    if map.show_rivals:
        points += [rival.point for place in pins for rival in place.rivals]
        points += [rival.point for rival in map.places.area.rivals] if map.places.area else []
    return points


def _dwarfs(area: Area, points: Sequence[Point]) -> bool:
    """Whether showing all of the area would crowd everything into one part of it. A region's box is a loose fit."""
    box, share = area.box, 1 if area.radius_km is None else 1 / 3
    inside = bool(points) and not area.path and all(map(box.contains, points))
    return inside and 0 < span_km(box_of(points)) < share * span_km(box)


def _with_surroundings(box: Box, map: Map) -> Box:
    (place,) = map.places.items
    is_settlement = place.location.precision in ("town", "region", "country") and place.when.status == "unknown"
    return box.grown(max(1.5 * reach_km(place), LONE_TOWN_MARGIN_KM if is_settlement else LONE_PIN_MARGIN_KM))


def _corners(box: Box) -> list[Point]:
    """With points between them, so that a wide box is not taken the other way round."""
    lons = (wrap_lon(box.west + box.width_degrees * step / 8) for step in range(9))
    return [Point(lat=lat, lon=lon) for lon in lons for lat in (box.south, box.north)]


def at_least(box: Box, km: float) -> Box:
    return box.grown(max(0.0, km - span_km(box)) / 2) if span_km(box) < km else box


def span_km(box: Box) -> float:
    across = box.width_degrees * math.cos(math.radians(box.centre.lat))
    return KM_PER_DEGREE * max(across, box.north - box.south)


def bounds_of(box: Box) -> Bounds:
    """Without a jump at the date line: east is past 180 where the box crosses it."""
    return box.west, box.south, box.west + box.width_degrees, box.north


def box_within(bounds: Bounds) -> Box:
    west, south, east, north = bounds
    west, east = (-180, 180) if east - west >= 360 else (wrap_lon(west), wrap_lon(east))
    return Box(south=max(south, -90), west=west, north=min(north, 90), east=east)


def degrees_near(points: Iterable[Point], lon: float) -> Coordinates:
    """Longitude and latitude of each point, on the turn of the globe nearest to `lon`."""
    points = list(points)
    degrees: Coordinates = np.array([[point.lon for point in points], [point.lat for point in points]], float).T
    degrees[:, 0] += 360 * np.round((lon - degrees[:, 0]) / 360)
    return degrees


def mercator(lat: ArrayLike) -> NDArray[np.float64]:
    """In the units of longitude."""
    stretched: NDArray[np.float64] = np.arcsinh(np.tan(np.radians(np.clip(lat, -MAX_LATITUDE, MAX_LATITUDE))))
    return np.degrees(stretched)


def latitude(mercator_y: float) -> float:
    return math.degrees(math.atan(math.sinh(math.radians(mercator_y))))


@dataclass(frozen=True, slots=True)
class Frame:
    """A window on the world, in pixels from its top left corner."""

    lon: float  # of its centre
    mercator_y: float
    pixels_per_degree: float
    width: float
    height: float

    @classmethod
    def fit(cls, box: Box, width: float, height: float, margin: float = 0) -> "Frame":
        south, north = mercator([box.south, box.north]).tolist()
        across = (width - 2 * margin) / max(box.width_degrees, 1e-4)
        down = (height - 2 * margin) / max(north - south, 1e-4)
        return cls(box.west + box.width_degrees / 2, (south + north) / 2, min(across, down), width, height)

    @property
    def bounds(self) -> Bounds:
        across, down = self.width / 2 / self.pixels_per_degree, self.height / 2 / self.pixels_per_degree
        return self.lon - across, latitude(self.mercator_y - down), self.lon + across, latitude(self.mercator_y + down)

    def zoomed_out(self, times: float) -> "Frame":
        return Frame(self.lon, self.mercator_y, self.pixels_per_degree / times, self.width, self.height)

    def project(self, degrees: Coordinates) -> Coordinates:
        x = (degrees[:, 0] - self.lon) * self.pixels_per_degree + self.width / 2
        y = (self.mercator_y - mercator(degrees[:, 1])) * self.pixels_per_degree + self.height / 2
        return np.column_stack([x, y])

    def locate(self, points: Iterable[Point]) -> Coordinates:
        return self.project(degrees_near(points, self.lon))

    def shows(self, x: float, y: float) -> bool:
        return 0 <= x <= self.width and 0 <= y <= self.height

    def pixels_per_km(self, lat: float | None = None) -> float:
        lat = latitude(self.mercator_y) if lat is None else min(abs(lat), MAX_LATITUDE)
        return self.pixels_per_degree / KM_PER_DEGREE / math.cos(math.radians(lat))
