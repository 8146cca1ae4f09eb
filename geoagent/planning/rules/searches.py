"""Programs that find places, or narrow those of a program that the rules did not write."""

from collections.abc import Sequence

from geoagent.domain.errors import NeedsInputError
from geoagent.domain.reach import reach_of
from geoagent.domain.remarks import remark
from geoagent.domain.request import Rank, Suggestions, Waypoint, Wish
from geoagent.domain.when import Period
from geoagent.planning.rules.areas import Scope, write_area_filter, write_scopes
from geoagent.planning.rules.filters import ranking, write_corrections, write_filters
from geoagent.planning.rules.periods import envelope, periods_asked, periods_searched, topics_of
from geoagent.planning.rules.writer import Writer
from geoagent.planning.suggestions import write_suggestions
from geoagent.program.syntax import Name
from geoagent.skills.maps.filters import WEEKDAYS


def write_search(writer: Writer) -> str:
    if writer.task.own_program:
        return _write_narrowing(writer)
    scopes = write_scopes(writer)
    if not (scopes or writer.request.wanted_topics or writer.task.inputs.files):
        raise NeedsInputError(remark("what_to_find"))
    is_anything = list(writer.request.wanted_topics) == ["attractions"] and not writer.request.having(Rank)
    if is_anything and not (scopes or writer.task.inputs.files):
        raise NeedsInputError(remark("around_where"))
    write_map(writer, write_finding(writer, scopes))
    return "Gather what the sources say, place it, and keep what fits the question."


def write_map(writer: Writer, places: Name) -> None:
    rank = writer.request.last(Rank)
    drawn = writer.call("drawn" if rank else "result", "draw_map", places=places, **writer.heading)
    if rank:
        writer.call("result", "order_pins", map=drawn, **ranking(writer, rank))


def write_finding(writer: Writer, scopes: list[Scope]) -> Name:
    """The steps from sources to the pins that fit the request."""
    task, places = writer.task, None
    topic, periods = ", ".join(topics_of(task)), periods_searched(task)
    whole = envelope(periods) or Period()
    searched: list[Scope | None] = [*scopes] or [None]
    for scope in searched[:1] if task.inputs.files else searched:
        if task.inputs.files:
            pages = writer.call("pages", "read_files", ids=task.inputs.files)
        else:
            area = scope and scope.area
            near = {"near": area, "radius_km": scope.radius_km} if scope and scope.radius_km else {"within": area}
            language = None if task.request.language == "en" else task.request.language
            pages = writer.call(
                "pages", "search", text=topic, **near, start=whole.start, end=whole.end, language=language
            )
        found = writer.call("found", "extract_places", documents=pages, topic=topic)
        if periods[1:]:
            found = writer.call("dated", "filter_by_periods", mentions=found, periods=_write_periods(writer, periods))
        elif periods:
            found = writer.call("dated", "filter_by_date", mentions=found, **_days(whole))
        placed = writer.call("placed", "geocode", mentions=found, near=scope.area if scope else _reference(writer))
        places = writer.call("merged", "merge_duplicates", places=placed, others=places)
    assert places is not None
    if task.request.having(Suggestions):
        places = write_suggestions(writer, task.request, places)
        if periods:
            places = writer.call(
                "dated", "filter_pins_by_periods", places=places, periods=_write_periods(writer, periods)
            )
    places = write_corrections(writer, places, task.request.wishes)
    return write_filters(writer, write_area_filter(writer, places, scopes))


def write_narrowed(writer: Writer, places: Name) -> Name:
    """Pins that are at hand, held to the whole request."""
    request = writer.request
    places = write_corrections(writer, places, request.wishes)
    if topics := request.wanted_topics:
        places = writer.call("on_topic", "filter_by_topic", places=places, only=", ".join(topics))
    if periods := periods_asked(writer.task):
        places = writer.call("dated", "filter_pins_by_periods", places=places, periods=_write_periods(writer, periods))
    scopes = write_scopes(writer)
    if not scopes and reach_of(request):
        raise NeedsInputError(remark("around_where"))
    return write_filters(writer, write_area_filter(writer, places, scopes))


def corrected(writer: Writer, program: str, corrections: Sequence[Wish]) -> str:
    """That program, with the user's word on its pins."""
    drawn = writer.after(program)
    places = write_corrections(writer, writer.call("pins", "pins_of", map=drawn), corrections)
    writer.call("result", "redraw", map=drawn, places=places)
    return writer.text


def with_rows_of(writer: Writer, program: str, files: Sequence[str]) -> str:
    drawn = writer.after(program)
    found = writer.call("found", "extract_places", documents=writer.call("pages", "read_files", ids=files))
    pins, rows = writer.call("pins", "pins_of", map=drawn), writer.call("placed", "geocode", mentions=found)
    writer.call("result", "redraw", map=drawn, places=writer.call("all", "merge_duplicates", places=pins, others=rows))
    return writer.text


def _write_narrowing(writer: Writer) -> str:
    drawn, rank = writer.after(writer.task.own_program), writer.request.last(Rank)
    places = write_narrowed(writer, writer.call("pins", "pins_of", map=drawn))
    drawn = writer.call("narrowed" if rank else "result", "redraw", map=drawn, places=places)
    if rank:
        writer.call("result", "order_pins", map=drawn, **ranking(writer, rank))
    return "Run the user's program, and keep those of its pins that fit."


def _reference(writer: Writer) -> Name | None:
    """A place that settles namesakes, and excludes nothing."""
    return next((writer.place(each.place) for each in writer.request.having(Waypoint) if each.role == "from"), None)


def _write_periods(writer: Writer, periods: list[Period]) -> list[Name]:
    return [writer.call("days", "period", **_days(each)) for each in periods]


def _days(period: Period) -> dict[str, object]:
    return {"start": period.start, "end": period.end, "weekdays": [WEEKDAYS[day] for day in period.weekdays]}
