"""Whether a position lies in a place or an area.

The gazetteer holds no outlines. A bare position belongs where its nearest district (in Japan) or town belongs, of
those in its time zone. `skills.maps.borders` tells where that is in doubt.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import get_args

from geoagent.domain.geodesy import Point, bearing_degrees, distance_km, distance_to_path_km
from geoagent.domain.locations import Area, Direction, Location
from geoagent.ports.gazetteer import Gazetteer

_COMPASS: tuple[Direction, ...] = get_args(Direction)
_SIDE_DEGREES = 60  # how far a bearing may stray from "north" and still be north
_PATH_KM = 10.0
_DISTRICT_REACH_KM = 25.0
_TOWN_REACH_KM = 400.0
_SMALLEST_REACH_KM = 0.5
_MOST_TOWNS_ABROAD = 200

Enclosing = Callable[[], tuple[str, ...]] | None  # stands in for `enclosing_ids`, where a position needs them


def area_contains(area: Area, location: Location, gazetteer: Gazetteer, enclosing: Enclosing = None) -> bool:
    is_inside = any(
        _within_bounds(part, location, gazetteer, enclosing) and _on_the_side(part, location.point)
        for part in (area, *area.others)
    )
    return is_inside and not any(lies_in(location, other, gazetteer, enclosing) for other in area.without)


def lies_in(location: Location, container: Location, gazetteer: Gazetteer, enclosing: Enclosing = None) -> bool:
    if location.id == container.id or container.id in location.parents:
        return True
    if members := gazetteer.members(container.id):
        return any(lies_in(location, member, gazetteer, enclosing) for member in members)
    km = distance_km(location.point, container.point)
    if not _has_inhabitants(container, gazetteer):
        is_smaller = location.precision not in ("region", "country") or location.extent_km <= container.extent_km
        abroad = bool(location.country and container.country) and location.country != container.country
        return is_smaller and not abroad and km <= max(container.extent_km, _SMALLEST_REACH_KM)
    is_natural = location.precision == "region" and not location.population  # a lake's parents name only its country
    if location.geocoder == container.geocoder and (location.parents or location.population) and not is_natural:
        return False
    if container.precision != "country" and km > 20 * container.extent_km:
        return False
    return container.id in (enclosing() if enclosing else enclosing_ids(location.point, gazetteer))


def enclosing_ids(point: Point, gazetteer: Gazetteer) -> tuple[str, ...]:
    """The ids of the places around a position, the smallest first; none far out at sea."""
    town, *others = nearest_at_home(point, gazetteer)
    if distance_km(point, town.point) > _TOWN_REACH_KM:
        return ()
    if others and distance_km(point, others[0].point) < town.extent_km and set(town.parents) < set(others[0].parents):
        town = others[0]  # a city that spans several counties names none, but its quarters do
    if town.country == "JP":
        for district in gazetteer.nearest(point, "district"):
            if distance_km(point, district.point) <= _DISTRICT_REACH_KM:
                return district.parents
    return (town.id, *town.parents)


@lru_cache(256)
def nearest_at_home(point: Point, gazetteer: Gazetteer, limit: int = 2) -> tuple[Location, ...]:
    """The closest towns in a position's time zone, if any is near. Zones follow countries to about 100 m."""
    zone = zone_at(point)
    towns = gazetteer.nearest(point, limit=limit)
    if not zone.startswith("Etc/"):  # the open sea
        for wider in (0, 10 * limit, _MOST_TOWNS_ABROAD):
            near = gazetteer.nearest(point, limit=wider, within_km=_TOWN_REACH_KM) if wider > limit else towns
            if at_home := tuple(town for town in near if town.timezone == zone or zone_at(town.point) == zone):
                return at_home[:limit]
    return towns


def zone_at(point: Point) -> str:
    from tzfpy import get_tz

    return get_tz(point.lon, point.lat)


def _has_inhabitants(container: Location, gazetteer: Gazetteer) -> bool:
    """Whether other places name it as a parent. If none do, a circle stands for it."""
    if container.precision == "town":
        return container.id.startswith("jp:") and "/" not in container.id
    return (
        container.precision in ("region", "country") and container.population > 0 and bool(gazetteer.get(container.id))
    )


def _within_bounds(area: Area, location: Location, gazetteer: Gazetteer, enclosing: Enclosing) -> bool:
    if area.path:
        return distance_to_path_km(location.point, area.path) <= (
            _PATH_KM if area.radius_km is None else area.radius_km
        )
    if area.radius_km is not None:
        return distance_km(location.point, area.anchor.point) <= area.radius_km
    return any(lies_in(location, part, gazetteer, enclosing) for part in area.members or (area.anchor,))


def _on_the_side(area: Area, point: Point) -> bool:
    if area.direction is None:
        return True
    off = (bearing_degrees(area.anchor.point, point) - 45 * _COMPASS.index(area.direction)) % 360
    # The northern part of a place is its northern half; what lies north of it is a narrower wedge.
    return point != area.anchor.point and min(off, 360 - off) <= (90 if area.radius_km is None else _SIDE_DEGREES)
