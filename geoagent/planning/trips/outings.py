"""Programs for the guide to what is around, the recap, and the way from one place to another."""

from datetime import date

from geoagent.domain import request as rq
from geoagent.domain.errors import NeedsInputError
from geoagent.domain.geodesy import Point
from geoagent.domain.maps import Map
from geoagent.domain.references import Here, PlaceRef
from geoagent.domain.remarks import remark
from geoagent.planning.steps import now_at, point_of
from geoagent.planning.trips.writer import TripWriter
from geoagent.program.syntax import Name

_AROUND_KM, _WALKED_KM_A_MINUTE = 2.0, 0.06
_AROUND_BY_DEFAULT = ("attractions", "history", "food", "film location")


def write_around(writer: TripWriter, today: date, before: Map | None) -> str:
    request = writer.request
    named = [each.place for each in request.having(rq.Where) if each.relation in ("in", "near")]
    where: PlaceRef = named[-1] if named else Here()
    here, point = writer.place(where), point_of(where, writer.inputs, writer.services)
    reach = request.last(rq.Reach)
    radius_km = (reach and (reach.km or round((reach.minutes or 0) * _WALKED_KM_A_MINUTE, 1))) or _AROUND_KM
    interests = writer.topics("wanted", "only")
    topics = (*interests, "attractions") if interests else _AROUND_BY_DEFAULT
    places = writer.gather(topics, here, near=here, radius_km=radius_km)
    places = writer.call("close", "filter_by_area", places=places, around=here, radius_km=radius_km)
    now = now_at(point, today)
    stated = [each.at for each in request.wishes if isinstance(each, rq.Demand | rq.Underway) and each.at]
    writer.call(
        "result",
        "draw_surroundings",
        places=_wanted(writer, places),
        here=here,
        day=now.date(),
        at=stated[-1] if stated else now.time(),
        interests=interests,
        skip=writer.omitted("unwanted", "seen"),
        told=_told(before, point),
        **writer.heading,
    )
    return "Pick the best few places nearby, and say what is open."


def _wanted(writer: TripWriter, places: Name) -> Name:
    if unwanted := writer.topics("unwanted"):
        places = writer.call("wanted", "filter_by_topic", places=places, without=", ".join(unwanted))
    return writer.fitting(places)


def _told(before: Map | None, point: Point | None) -> list[str]:
    """What the last look around showed, or knew to have been shown. Asked again on the same spot, it tells all."""
    if before is None or not before.marks or before.marks[0].point == point:
        return []
    earlier = [each.name for each in before.places.excluded if each.reason.code == "around_told"]
    return [*(place.name for place in before.places.items), *earlier]


def write_recap(writer: TripWriter) -> str:
    inputs = writer.inputs
    if not (inputs.files or inputs.images):
        raise NeedsInputError(remark("recap_needs_a_track"))
    journey = writer.call("journey", "find_stays", tracks=inputs.files, photos=inputs.images)
    writer.call("result", "draw_recap", journey=journey, skip=writer.omitted("unwanted"), **writer.heading)
    return "Find where the track pauses, and name each stop."


def write_route(writer: TripWriter) -> str:
    request = writer.request
    waypoints = [each for each in request.having(rq.Waypoint) if each.role != "home"]
    waypoints.sort(key=lambda each: {"from": 0, "to": 2}.get(each.role, 1))
    ends = [each.place for each in waypoints]
    roles = {each.role for each in waypoints}
    if (
        writer.inputs.here
        and Here() not in ends
        and (len(ends) == 1 or ("to" in roles and not roles & {"from", "shown"}))
    ):
        ends.insert(len(ends) if "from" in roles else 0, Here())
    if len(ends) < 2:
        raise NeedsInputError(remark("between_which_places"))
    first = writer.place(ends[0])
    transport, units = request.last(rq.Transport), request.last(rq.Units)
    through = [writer.place(end, first) for end in ends]
    route = writer.call("route", "find_route", through=through, mode=transport and transport.mode)
    if topics := request.wanted_topics:
        beside = writer.call("beside", "along_route", route=route)
        places = writer.call(
            "inside", "filter_by_area", places=writer.gather(topics, beside, within=beside), around=beside
        )
        stops = {
            "places": _wanted(writer, places),
            "topic": ", ".join(topics),
            "skip": writer.omitted("unwanted", "seen"),
        }
        route = writer.call("stopping", "add_stops", route=route, **stops)
    unit = units.unit if units and units.unit != "km" else None
    writer.call("result", "draw_route", route=route, unit=unit, **writer.heading)
    return "Find both ends, and the way between them."
