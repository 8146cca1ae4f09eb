"""Where a search looks, and how far when the request does not say."""

from dataclasses import dataclass, replace

from geoagent.domain.locations import NEAR_A_CITY_KM, Area
from geoagent.domain.reach import reach_km, reach_of
from geoagent.domain.references import Here, Named, Pin
from geoagent.domain.request import Rank, Reach, Request, Transport, Waypoint, Where
from geoagent.domain.revision import added
from geoagent.domain.task import Task
from geoagent.geoparse.geoparser import Geoparser
from geoagent.planning.rules.writer import Writer
from geoagent.program.syntax import Name
from geoagent.text.topics import is_event_topic, name_topics

_AT_A_VENUE_KM, _NEAR_A_SPOT_KM, _NEAR_A_DISTRICT_KM, _NEAR_AN_AIRPORT_KM = 0.5, 1.0, 2.0, 5.0
_EVENTS_NEAR_A_SPOT_KM, _NEAR_A_LANDSCAPE_KM, _DAY_TRIP_KM, _HALF_THE_EARTH_KM = 10.0, 20.0, 100.0, 20_040.0
_SMALLEST_TOWN_KM, _LARGEST_TOWN_KM = 10.0, 25.0
_BEYOND = 3  # "more than 50 km away" is looked for up to this many times as far
_WIDE_TOPICS = frozenset(
    ("mountain", "volcano", "lake", "river", "national park", "island", "forest", "gorge", "ski resort")
)


@dataclass(frozen=True, slots=True)
class Scope:
    """The program's name for an area, and the distance around it, if it is not the inside."""

    area: Name
    radius_km: float | None = None


def searched_areas(task: Task) -> list[Where]:
    """Where nothing else says where, `only` does; and "outside Tokyo" is then around it."""
    wheres = task.request.having(Where)
    if areas := [each for each in wheres if each.relation not in ("only", "outside")]:
        return areas
    if only := [replace(each, relation="in") for each in wheres if each.relation == "only"]:
        return only
    return [] if task.inputs.files or task.own_program else [replace(each, relation="near") for each in wheres]


def with_default_area(task: Task, geoparser: Geoparser) -> Request:
    """A distance from nowhere is from the user, and a bare "near" gets its radius."""
    request, rank = task.request, task.request.last(Rank)
    needs_a_centre = request.having(Reach) or (rank and rank.by in ("nearest", "farthest"))
    if needs_a_centre and not (searched_areas(task) or task.own_program):
        start = next(
            (each.place for each in request.having(Waypoint) if each.role == "from" and each.source != "default"), None
        )
        if request.having(Reach) or not task.inputs.files:
            request = added(request, Where(place=start or Here(), relation="near", source="default"))
    areas = searched_areas(replace(task, request=request))
    if reach_of(request) or not areas or is_a_corridor(areas):
        return request
    km = max(_default_km(where, request, geoparser) for where in areas)
    if least := reach_of(request, at_least=True):
        km = min(_HALF_THE_EARTH_KM, max(km, reach_km(request, least) * _BEYOND))
    return added(request, Reach(km=km, source="default")) if km else request


def is_a_corridor(areas: list[Where]) -> bool:
    return len(areas) > 1 and any(each.relation == "between" for each in areas)


def write_scopes(writer: Writer) -> list[Scope]:
    """One for each part that is searched on its own."""
    request, areas = writer.request, searched_areas(writer.task)
    places, reach = writer.places([each.place for each in areas]), reach_of(request)
    km = reach_km(request, reach) if reach else None
    if is_a_corridor(areas):
        return [Scope(writer.call("area", "corridor", through=places, radius_km=km))]
    is_stated = reach and (reach.source != "default" or len(areas) == 1)
    radii = [km if is_stated or _default_km(each, request, writer.services.geoparser) else None for each in areas]
    if len(areas) > 1 and not any(radii) and not any(each.direction for each in areas):
        return [Scope(writer.call("area", "combine_areas", areas=places))]
    return list(map(Scope, places, radii))


def write_area_filter(writer: Writer, places: Name, scopes: list[Scope]) -> Name:
    request, areas = writer.request, searched_areas(writer.task)
    near = scopes[0].area if scopes else None
    left_out = [writer.place(w.place, near) for w in request.having(Where) if w.relation == "outside"]
    if len(scopes) == 1:
        shape = {"radius_km": scopes[0].radius_km, "direction": areas[0].direction if len(areas) == 1 else None}
        places = writer.call("inside", "filter_by_area", places=places, around=near, **shape, without=left_out)
    elif scopes:
        parts = [
            writer.call("part", "surroundings", around=scope.area, radius_km=scope.radius_km, direction=area.direction)
            for scope, area in zip(scopes, areas, strict=True)
        ]
        around = writer.call("area", "combine_areas", areas=parts)
        places = writer.call("inside", "filter_by_area", places=places, around=around, without=left_out)
    if not writer.task.inputs.files and any(_is_a_prefecture_too(each, writer) for each in areas):
        towns = writer.places([each.place for each in areas])
        places = writer.call("in_town", "keep_to_towns", places=places, towns=towns)
    for part in () if scopes else left_out:
        places = writer.call("outside", "filter_by_place", places=places, outside=part)
    only = [each for each in request.having(Where) if each.relation == "only" and each.id not in {a.id for a in areas}]
    if parts := [_write_side(writer, each, near) for each in only]:
        inside = writer.call("only", "combine_areas", areas=parts) if parts[1:] else parts[0]
        places = writer.call("narrowed", "filter_by_place", places=places, inside=inside)
    for where in (each for each in areas if each.relation == "day_trip"):
        km = _out_of_town_km(where, writer.services.geoparser)
        places = writer.call(
            "away", "filter_by_distance", places=places, start=writer.place(where.place), at_least_km=km
        )
    return _write_distances(writer, places, near) if len(scopes) == 1 and near else places


def _is_a_prefecture_too(where: Where, writer: Writer) -> bool:
    """Sights "in Kyoto" are the city's. Events are looked for all over the prefecture."""
    request = writer.request
    for_events = any(map(is_event_topic, request.wanted_topics))
    area = writer.services.geoparser.locate(where.place.name) if isinstance(where.place, Named) else None
    is_both = area is not None and area.anchor.precision == "town" and bool(area.members)
    return is_both and where.relation == "in" and not (for_events or reach_of(request) or where.direction)


def _out_of_town_km(where: Where, geoparser: Geoparser) -> float:
    """By distance, since a city's name may also mean the province that its day trips lie in."""
    area = geoparser.locate(where.place.name) if isinstance(where.place, Named) else None
    return min(_LARGEST_TOWN_KM, max(_SMALLEST_TOWN_KM, round(area.anchor.extent_km if area else 0)))


def _write_side(writer: Writer, where: Where, near: Name | None) -> Name:
    place = writer.place(where.place, near)
    km = _default_km(replace(where, relation="in"), writer.request, writer.services.geoparser) or None
    shape = {"radius_km": km, "direction": where.direction}
    return writer.call("part", "surroundings", around=place, **shape) if km or where.direction else place


def _write_distances(writer: Writer, places: Name, start: Name) -> Name:
    request = writer.request
    reach, transport = reach_of(request), request.last(Transport)
    if reach and reach.minutes and transport and transport.mode != "transit":
        way = {"minutes": reach.minutes, "mode": transport.mode}
        places = writer.call("reached", "filter_by_travel_time", places=places, start=start, **way)
    if least := reach_of(request, at_least=True):
        places = writer.call(
            "far", "filter_by_distance", places=places, start=start, at_least_km=reach_km(request, least)
        )
    return places


def _default_km(where: Where, request: Request, geoparser: Geoparser) -> float:
    """0 for the inside of the place."""
    if where.relation == "day_trip":
        return _DAY_TRIP_KM
    for_events = any(map(is_event_topic, request.wanted_topics))
    place, is_near = where.place, where.relation != "in"
    if isinstance(place, Named):
        return _around_a_name(place.name, geoparser.locate(place.name), is_near, for_events, geoparser)
    if for_events:
        return _EVENTS_NEAR_A_SPOT_KM if isinstance(place, Pin) else NEAR_A_CITY_KM
    return _NEAR_A_DISTRICT_KM


def _around_a_name(name: str, area: Area | None, is_near: bool, for_events: bool, geoparser: Geoparser) -> float:
    topics = set(name_topics(name.partition(",")[0]))
    precision = area.anchor.precision if area else "venue" if topics else "town"
    extent_km, is_settled = area.anchor.extent_km if area else 0.0, precision in ("town", "district")
    if precision in ("region", "country"):
        return max(NEAR_A_CITY_KM, round(extent_km, -1)) if is_near else 0.0
    if not is_near:  # a point has no inside: "at the Louvre" is close around it
        is_wide = precision == "station" or topics & _WIDE_TOPICS
        spot_km = max(_NEAR_A_DISTRICT_KM, round(extent_km)) if is_wide else max(_AT_A_VENUE_KM, round(extent_km, 1))
        return 0.0 if is_settled else spot_km
    is_a_ward = any(sense.kind in ("ward", "district") for sense in geoparser.gazetteer.senses(name)[:1])
    if precision == "town" and (for_events or not is_a_ward):
        return NEAR_A_CITY_KM
    if topics & _WIDE_TOPICS and not is_settled:
        return _NEAR_A_LANDSCAPE_KM
    if for_events or "airport" in topics:
        return _EVENTS_NEAR_A_SPOT_KM if for_events else _NEAR_AN_AIRPORT_KM
    return _NEAR_A_DISTRICT_KM if is_settled else max(_NEAR_A_SPOT_KM, round(extent_km))
