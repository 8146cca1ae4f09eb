"""Positions, boxes and distances on a spherical Earth (within 0.5% of the ellipsoid)."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

EARTH_RADIUS_KM = 6371.0088
KM_PER_DEGREE = math.pi * EARTH_RADIUS_KM / 180
_RADIANS = math.pi / 180  # in a degree


@dataclass(frozen=True, slots=True, kw_only=True)
class Point:
    lat: float
    lon: float

    def __post_init__(self) -> None:
        if not (-90 <= self.lat <= 90 and -180 <= self.lon <= 180):
            raise ValueError(f"latitude {self.lat}, longitude {self.lon} is not on Earth")


@dataclass(frozen=True, slots=True, kw_only=True)
class Box:
    """A box that crosses the date line has `west` greater than `east`."""

    south: float
    west: float
    north: float
    east: float

    @property
    def width_degrees(self) -> float:
        return self.east - self.west if self.west <= self.east else self.east - self.west + 360

    @property
    def centre(self) -> Point:
        return Point(lat=(self.south + self.north) / 2, lon=wrap_lon(self.west + self.width_degrees / 2))

    def contains(self, point: Point) -> bool:
        return self.south <= point.lat <= self.north and (point.lon - self.west) % 360 <= self.width_degrees

    def grown(self, km: float) -> "Box":
        south = max(-90.0, self.south - km / KM_PER_DEGREE)
        north = min(90.0, self.north + km / KM_PER_DEGREE)
        margin = km / (KM_PER_DEGREE * max(math.cos(math.radians(max(-south, north))), 1e-9))
        if self.width_degrees + 2 * margin >= 360:
            return Box(south=south, west=-180, north=north, east=180)
        return Box(south=south, west=wrap_lon(self.west - margin), north=north, east=wrap_lon(self.east + margin))


def wrap_lon(lon: float) -> float:
    return lon if -180 <= lon <= 180 else (lon + 180) % 360 - 180


def box_of(points: Iterable[Point]) -> Box:
    """The smallest box around one or more points, the short way round the globe."""
    points = list(points)
    lats = [point.lat for point in points]
    lons = [point.lon for point in points]
    if (east := max(lons)) - (west := min(lons)) <= 180:
        return Box(south=min(lats), west=west, north=max(lats), east=east)
    lons.sort()
    gaps = [(lons[0] + 360 - lons[-1], lons[0], lons[-1])]
    gaps += [(after - before, after, before) for before, after in pairwise(lons)]
    _, west, east = max(gaps, key=lambda gap: gap[0])
    return Box(south=min(lats), west=west, north=max(lats), east=east)


def distance_km(start: Point, end: Point) -> float:
    lat1, lat2 = start.lat * _RADIANS, end.lat * _RADIANS
    down, across = math.sin((lat2 - lat1) / 2), math.sin((end.lon - start.lon) * _RADIANS / 2)
    chord = down * down + math.cos(lat1) * math.cos(lat2) * (across * across)
    return 2 * EARTH_RADIUS_KM * math.asin(math.sqrt(chord) if chord < 1.0 else 1.0)


def bearing_degrees(start: Point, end: Point) -> float:
    """The initial bearing, clockwise from north."""
    lat1, lat2, lon = math.radians(start.lat), math.radians(end.lat), math.radians(end.lon - start.lon)
    east = math.sin(lon) * math.cos(lat2)
    north = math.cos(lat1) * math.sin(lat2) - math.sin(lat1) * math.cos(lat2) * math.cos(lon)
    return math.degrees(math.atan2(east, north)) % 360


def destination(start: Point, bearing: float, km: float) -> Point:
    lat1, heading, arc = math.radians(start.lat), math.radians(bearing), km / EARTH_RADIUS_KM
    sine = math.sin(lat1) * math.cos(arc) + math.cos(lat1) * math.sin(arc) * math.cos(heading)
    lon = math.atan2(math.sin(heading) * math.sin(arc) * math.cos(lat1), math.cos(arc) - math.sin(lat1) * sine)
    return Point(lat=math.degrees(math.asin(max(-1.0, min(1.0, sine)))), lon=wrap_lon(start.lon + math.degrees(lon)))


def great_circle(start: Point, end: Point, segments: int = 48) -> tuple[Point, ...]:
    bearing, km = bearing_degrees(start, end), distance_km(start, end)
    return (start, *(destination(start, bearing, km * step / segments) for step in range(1, segments)), end)


def distance_to_path_km(point: Point, path: Sequence[Point]) -> float:
    if len(path) == 1:
        return distance_km(point, path[0])
    return min(_distance_to_segment_km(point, start, end) for start, end in pairwise(path))


def _distance_to_segment_km(point: Point, start: Point, end: Point) -> float:
    arc = distance_km(start, point) / EARTH_RADIUS_KM
    heading = bearing_degrees(start, end)
    angle = math.radians(bearing_degrees(start, point) - heading)
    along_km = math.atan2(math.sin(arc) * math.cos(angle), math.cos(arc)) * EARTH_RADIUS_KM
    return distance_km(point, destination(start, heading, min(max(along_km, 0.0), distance_km(start, end))))
