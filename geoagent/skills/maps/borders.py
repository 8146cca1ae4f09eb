"""On which side of an area's border a pin lies, and whether that is sure.

A bare position belongs to its nearest town, unless a border of the base map runs between them. Those are off by a
kilometre or more, so beside one the towns on both sides are possible, and the pin's address decides if it can.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

from geoagent.domain.geodesy import KM_PER_DEGREE, Point, destination, distance_km, wrap_lon
from geoagent.domain.locations import Area, Location
from geoagent.domain.places import Place
from geoagent.geoparse.containment import area_contains, enclosing_ids, nearest_at_home, zone_at
from geoagent.geoparse.position_checks import holds, named_places
from geoagent.ports.gazetteer import Gazetteer

_LINE_ERROR_KM, _ZONE_ERROR_KM = 3.0, 0.2
_FEW, _MANY = 8, 60
# How many times farther than the nearest another town may be, and still be the one that a position belongs to.
_REACH, _REACH_BY_A_LINE = 2.0, 5.0

Surroundings = tuple[str, ...]  # ids, as from `enclosing_ids`


class Side(NamedTuple):
    is_inside: bool
    is_sure: bool = True


def side_of(place: Place, area: Area, gazetteer: Gazetteer) -> Side:
    possible: list[Surroundings] = []

    def likeliest() -> Surroundings:
        if not possible:
            possible.extend(_surroundings(place.point, _depth(area), gazetteer))
        return possible[0]

    def is_inside_with(ids: Surroundings) -> bool:
        return area_contains(area, place.location, gazetteer, partial(tuple, ids))

    is_inside = area_contains(area, place.location, gazetteer, likeliest)
    if not is_inside and not possible and place.location.is_the_sources:
        return Side(_is_on_the_outskirts(place, area, gazetteer))
    if all(is_inside_with(ids) == is_inside for ids in possible[1:]):
        return Side(is_inside)
    stated = {each.id for each in named_places(place, gazetteer) if holds(each, place.point, gazetteer)}
    agreeing = [ids for ids in possible if not stated.isdisjoint(ids)]
    verdicts = set(map(is_inside_with, agreeing))
    return Side(verdicts.pop()) if len(verdicts) == 1 else Side(is_inside, is_sure=False)


def _is_on_the_outskirts(place: Place, area: Area, gazetteer: Gazetteer) -> bool:
    """Outside Japan a circle stands for a town, which may reach farther: the address knows."""
    towns = [
        each.anchor
        for each in (area, *area.others)
        if each.radius_km is None and distance_km(each.anchor.point, place.point) < _REACH * each.anchor.extent_km + 3
    ]
    stated = tuple(town.id for town in towns if town.precision == "town" and town in named_places(place, gazetteer))
    return bool(stated) and area_contains(area, replace(place.location, parents=stated), gazetteer)


def _depth(area: Area) -> int:
    """0 where only countries matter, 1 where provinces do, and more for what lies within one."""
    parts = (part for each in (area, *area.others) for part in each.members or (each.anchor,))
    return max(len(part.parents) or int(part.precision != "country") for part in (*parts, *area.without))


def _surroundings(point: Point, depth: int, gazetteer: Gazetteer) -> list[Surroundings]:
    """The likeliest first."""
    own = enclosing_ids(point, gazetteer)
    if not own:
        return [own]
    beside = {zone_at(spot): spot for spot in (destination(point, to, _ZONE_ERROR_KM) for to in (0, 90, 180, 270))}
    abroad = [enclosing_ids(spot, gazetteer) for zone, spot in beside.items() if zone != zone_at(point)]
    if depth == 0:
        return [own, *abroad]
    if own[-1] == "country:JP":
        districts = gazetteer.nearest(point, "district", _FEW, within_km=25)
        return [own, *abroad, *(each.parents for each in _within(_REACH, 0.1, point, districts))]
    nearest = nearest_at_home(point, gazetteer)[0]
    if not _is_by_a_line(point, nearest.point):
        towns = nearest_at_home(point, gazetteer, _FEW) if depth > 1 else ()
        alike = (town for town in _within(_REACH, 1.0, point, towns) if town.parents[-2:] == own[-2:])
        return [own, *abroad, *map(_around, alike)]
    towns = nearest_at_home(point, gazetteer, _MANY)
    clear = None if _is_by_a_line(point, point) else next((t for t in towns if not _is_by_a_line(point, t.point)), None)
    if clear is None:
        return [own, *abroad, *map(_around, _within(_REACH_BY_A_LINE, 2.0, point, towns))]
    if clear.parents[-2:] == own[-2:]:
        return [own, *(_around(town) for town in _within(_REACH, 1.0, point, towns) if depth > 1)]
    return [_around(clear), own] if distance_km(point, nearest.point) < 2 * _LINE_ERROR_KM else [_around(clear)]


def _around(town: Location) -> Surroundings:
    return (town.id, *town.parents)


def _within(times: float, slack_km: float, point: Point, closest_first: Sequence[Location]) -> list[Location]:
    distances = [distance_km(point, each.point) for each in closest_first]
    return [each for each, km in zip(closest_first, distances, strict=True) if km < times * distances[0] + slack_km]


def _is_by_a_line(start: Point, end: Point) -> bool:
    """Whether the way between them crosses or nears a border between provinces."""
    import shapely

    from geoagent.render.atlas import LOCAL, cells

    margin = _LINE_ERROR_KM / KM_PER_DEGREE / max(math.cos(math.radians(start.lat)), 0.2)
    end_lon = start.lon + wrap_lon(end.lon - start.lon)
    way = shapely.linestrings([(start.lon, start.lat), (end_lon + 1e-9, end.lat)])
    (west, east), (south, north) = sorted((start.lon, end_lon)), sorted((start.lat, end.lat))
    around = cells(LOCAL, (west - margin, south - margin, east + margin, north + margin))
    return any(len(_lines(name).query(way, "dwithin", margin)) for name, _ in around)


@cache
def _lines(cell: str) -> Any:
    import shapely

    from geoagent.render.atlas import LOCAL, read_cell

    layers = read_cell(LOCAL, cell)
    return shapely.STRtree([line for layer in ("provinces", "countries") for line in layers.get(layer, ())])
