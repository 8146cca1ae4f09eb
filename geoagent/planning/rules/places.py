"""Programs about the places that a request names: where they are, how far apart, and what lies halfway."""

from geoagent.domain.errors import NeedsInputError
from geoagent.domain.reach import reach_km, reach_of
from geoagent.domain.references import Here, Named, PlaceRef
from geoagent.domain.remarks import remark
from geoagent.domain.request import Rank, Request, Units, Waypoint, Where
from geoagent.planning.rules.areas import Scope
from geoagent.planning.rules.searches import write_finding, write_map, write_search
from geoagent.planning.rules.writer import Writer

_AROUND_A_MIDPOINT_KM = 15.0


def places_as(request: Request, *roles: str) -> list[PlaceRef]:
    return [each.place for role in roles for each in request.having(Waypoint) if each.role == role]


def unit_of(request: Request) -> str | None:
    return "mi" if (units := request.last(Units)) and units.unit == "mi" else None


def write_locating(writer: Writer, in_the_sources: bool = False) -> str:
    request = writer.request
    shown, areas = places_as(request, "shown", "from", "via", "to"), [each.place for each in request.having(Where)]
    if not shown and request.wanted_topics:
        return write_search(writer)
    if not (shown or areas):
        raise NeedsInputError(remark("which_place"))
    near = writer.place(areas[0]) if shown and areas else None
    if not (in_the_sources or (request.asked and request.asked.about in ("when", "hours", "price", "details"))):
        pins = writer.call("pins", "pin_areas", areas=writer.places(shown or areas, near))
        writer.call("result", "draw_map", places=pins, **writer.heading)
        return "Look the name up and pin it."
    found = None
    for place in shown or areas:
        if isinstance(place, Named):
            pins = writer.call("found", "find_named", name=place.name, near=near)
        else:
            pins = writer.call("pins", "pin_areas", areas=[writer.place(place)])
        found = writer.call("merged", "merge_duplicates", places=found, others=pins) if found else pins
    writer.call("result", "draw_map", places=found, **writer.heading)
    return "Look for the name in the sources, which know more of it than a gazetteer."


def write_measuring(writer: Writer) -> str:
    ends = places_as(writer.request, "from", "shown", "to")
    if len(ends) == 1 and writer.task.inputs.here:
        ends.insert(0, Here())
    if len(ends) < 2:
        raise NeedsInputError(remark("between_which_places"))
    start, end = writer.places([ends[0], ends[-1]])
    distance = writer.call("distance", "measure_distance", start=start, end=end, unit=unit_of(writer.request))
    writer.call("result", "draw_distance", distance=distance, **writer.heading)
    return "Find both places and measure the line between them."


def write_comparing(writer: Writer) -> str:
    request, rank = writer.request, writer.request.last(Rank)
    options, references = places_as(request, "shown"), places_as(request, "from", "to")
    if len(options) < 2:
        raise NeedsInputError(remark("between_which_places"))
    if not (references or writer.task.inputs.here):
        raise NeedsInputError(remark("measured_from_where"))
    start, *others = writer.places([next(iter(references), Here()), *options])
    how = {"which": "farthest" if rank and rank.by == "farthest" else None, "unit": unit_of(request)}
    writer.call("result", "compare_distances", start=start, options=others, **how, **writer.heading)
    return "Measure the way to each, and compare."


def write_midpoint(writer: Writer) -> str:
    request = writer.request
    ends = places_as(request, "from", "shown", "via", "to")
    if len(ends) == 1:
        ends += places_as(request, "home") or [Here()] * bool(writer.task.inputs.here)
    if len(ends) < 2:
        raise NeedsInputError(remark("between_which_places"))
    if not request.wanted_topics:
        writer.call("result", "draw_midpoint", between=writer.places(ends), **writer.heading)
        return "Find the middle, and the town that lies there."
    middle, reach = writer.call("middle", "midpoint", between=writer.places(ends)), reach_of(request)
    km = reach_km(request, reach) if reach else _AROUND_A_MIDPOINT_KM
    write_map(writer, write_finding(writer, [Scope(middle, km)]))
    return "Find the middle, and search around it."
