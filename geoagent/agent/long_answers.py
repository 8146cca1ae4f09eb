"""An answer is stored with its first page. The rest of it is read from its map, as far as it is asked for."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, Literal, get_args

from pydantic_core import to_json

from geoagent.agent.records import Record
from geoagent.domain.answer import Answer
from geoagent.graphs.answers import left_off
from geoagent.render.geojson import features_of
from geoagent.skills.artifacts import Artifacts

Part = Literal["places", "excluded", "unplaced"]
_ITEMS_A_PIECE = 200


def items_of(artifacts: Artifacts, record: Record, part: Part, start: int = 0) -> Iterator[Any]:
    """The features of `places`, or what was left off, from that index on."""
    answer = record.answer
    if not (answer.totals and record.outcome and answer.reading):
        return islice(answer.places["features"] if part == "places" else getattr(answer, part), start, None)
    if part == "places":
        return features_of(artifacts.outline(record.outcome), artifacts.rows(record.outcome, "items", start), start)
    return left_off(artifacts.rows(record.outcome, part, start), answer.reading.language, part)


def whole_answer(artifacts: Artifacts, record: Record) -> Answer:
    if not record.answer.totals:
        return record.answer
    parts: dict[str, Any] = {part: list(items_of(artifacts, record, part)) for part in get_args(Part)}
    parts["places"] = record.answer.places | {"features": parts["places"]}
    return record.answer.model_copy(update={**parts, "totals": None})


def answer_pieces(artifacts: Artifacts, record: Record, **more: Iterable[bytes]) -> Iterator[bytes]:
    """The whole answer as one line of JSON, of which little is in memory at a time. `more` adds members to it."""
    if record.answer.totals:
        yield from _unclosed(artifacts, record)
    else:
        yield record.answer.model_dump_json().encode()[:-1]
    for name, pieces in more.items():
        yield f',"{name}":'.encode()
        yield from pieces
    yield b"}"


def _unclosed(artifacts: Artifacts, record: Record) -> Iterator[bytes]:
    answer = record.answer
    yield answer.model_dump_json(exclude={*get_args(Part), "totals"}).encode()[:-1] + b',"totals":null'
    for part in get_args(Part):
        is_pins = part == "places"
        collection = to_json({key: value for key, value in answer.places.items() if key != "features"})
        yield b',"places":' + collection[:-1] + b',"features":[' if is_pins else f',"{part}":['.encode()
        items, comma = items_of(artifacts, record, part), b""
        while some := list(islice(items, _ITEMS_A_PIECE)):
            yield comma + to_json(some)[1:-1]
            comma = b","
        yield b"]}" if is_pins else b"]"
