"""A stored answer's pins as files, which are sent while they are being written."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from geoagent.agent.records import Record
from geoagent.agent.workspace import Workspace
from geoagent.domain.answer import Answer
from geoagent.domain.errors import NotFoundError
from geoagent.domain.maps import Map
from geoagent.formats.exports import CALENDAR, EXPORTS
from geoagent.formats.exports.editions import Edition
from geoagent.formats.exports.selection import only_pins
from geoagent.graphs.threads import recall
from geoagent.render.geojson import geojson_pieces

GEOJSON = "places.geojson"
_CHUNK_BYTES = 1 << 18
_TURNS_BACK = 1000


@dataclass(frozen=True, slots=True)
class Download:
    name: str
    media_type: str
    chunks: Iterator[bytes]  # reading them touches no storage


def download(
    workspace: Workspace,
    record: Record,
    name: str,
    pins: Collection[str] | None = None,
    view: Callable[[Map], Map] = lambda whole: whole,
) -> Download:
    """`view` gives what the reader may see of a map. Whatever is refused is refused before the first byte."""
    outcome = workspace.artifacts.outcome(record.outcome) if record.outcome else None
    if not isinstance(outcome, Map):
        raise NotFoundError(f"The answer {record.answer.id} has no map to export.")
    drawn = view(outcome)
    selected = drawn if pins is None else only_pins(drawn, pins)
    if name == GEOJSON:
        return Download(name, "application/geo+json", _chunks(geojson_pieces(selected)))
    if name not in EXPORTS:
        raise NotFoundError(f"There is no export {name[:60]!r}. There are: {', '.join((GEOJSON, *EXPORTS))}.")
    edition = _edition(workspace, record.answer, drawn, view) if name == CALENDAR else Edition()
    if name == CALENDAR and drawn.itinerary and selected is not drawn:  # its entries must be those of the whole plan
        selected, edition = drawn, replace(edition, pins=frozenset(pins or ()))
    pieces = EXPORTS[name].pieces(selected, edition)
    return Download(name, EXPORTS[name].media_type, _chunks(pieces))


def _edition(workspace: Workspace, answer: Answer, drawn: Map, view: Callable[[Map], Map]) -> Edition:
    turns = workspace.answers.page(_TURNS_BACK, thread=answer.thread).items
    index = next((n for n, turn in enumerate(turns) if turn.id == answer.id), None)
    if index is None:
        return Edition(series=answer.thread)
    before = ((turn.id, turn.created) for turn in turns[index + 1 :] if drawn.itinerary)
    return Edition(
        series=answer.thread,
        made=turns[index].created,
        earlier=tuple((view(plan), made) for plan, made in _versions(workspace, drawn, before))[::-1],
        has_gaps=bool(drawn.itinerary) and _has_gaps(workspace, [turn.id for turn in turns[index:]]),
        asked_from=answer.reading.start if answer.reading else None,
    )


def _has_gaps(workspace: Workspace, answer_ids: list[str]) -> bool:
    """Whether one of them remembers an answer that has been deleted."""
    kept = set(answer_ids)
    memories = filter(None, (recall(each, workspace.artifacts) for each in answer_ids))
    return any(not kept.issuperset((*each.past, *each.undone)) for each in memories)


def _versions(workspace: Workspace, plan: Map, turns: Iterable[tuple[str, datetime]]) -> Iterator[tuple[Map, datetime]]:
    """A plan that shares no place with the later versions is another trip, whose entries must be left alone."""
    known = {place.id for place in plan.places.items}
    for answer_id, made in turns:
        record = workspace.record(answer_id)
        earlier = workspace.artifacts.outcome(record.outcome) if record.outcome and record.answer.itinerary else None
        if isinstance(earlier, Map) and not known.isdisjoint(ids := {place.id for place in earlier.places.items}):
            known |= ids
            yield earlier, made


def _chunks(pieces: Iterable[bytes]) -> Iterator[bytes]:
    chunk, size = [], 0
    for piece in pieces:
        chunk.append(piece)
        if (size := size + len(piece)) >= _CHUNK_BYTES:
            yield b"".join(chunk)
            chunk, size = [], 0
    yield b"".join(chunk)
