"""Edits as a model reads and writes them: flat objects that cite the user's words, with pins by their numbers."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import Field, fields, is_dataclass
from typing import Any

from pydantic_core import to_jsonable_python

from geoagent.domain import edits as ed
from geoagent.domain import request as rq
from geoagent.domain.errors import InputError
from geoagent.domain.references import AnyOf, Here, Named, Pin, PlaceRef, Position, Span, by_tag, choices_of, identity
from geoagent.domain.validity import edits_from
from geoagent.text.normalise import fold_aligned
from geoagent.text.templates import prompt
from geoagent.text.topics import is_known_topic
from geoagent.text.topics.words import split_query

Labels = Mapping[str, PlaceRef]  # "#3" for a pin, "@1" for a position that the user gave
Item = dict[str, Any]

WISHES = {name: kind for name, kind in rq.KINDS.items() if kind not in (rq.Suggestions, rq.Underway)}
OPERATIONS = {name: kind for name, kind in by_tag(ed.Edit, "op").items() if kind not in (ed.Add, ed.Replace)}
EDITS_SCHEMA = {
    "type": "array",
    "items": {
        "type": "object",
        "properties": {"do": {"type": "string"}, "words": {"type": "string"}},
        "required": ["do", "words"],
        "additionalProperties": True,
    },
}
_OF_CODE = ("kind", "op", "source", "cited", "location", "held", "problem", "language", "title")
_UNTOLD = (*_OF_CODE, "id", "locked", "before")  # edits of the plan set the last two
_IN_SHORT = {"price": '{"amount", "currency"}', "direction": "north|northeast|…"}
_NOT_A_NAME = re.compile(r"\d[.,]\d{2}|\d°|://|^[/~\\]|\w\+\w\w")


def described(*, trip: bool, pins: bool = False, plan: bool = False) -> str:
    """The edits that a model may make: wishes, also those of a trip, and changes to the standing pins and plan."""
    kinds = {name: kind for name, kind in WISHES.items() if kind not in (rq.Selection, rq.Relocation)}
    general = [_line(name, kind) for name, kind in kinds.items() if not issubclass(kind, rq.TripWish)]
    of_a_trip = [_line(name, kind) for name, kind in kinds.items() if issubclass(kind, rq.TripWish)]
    sections = {
        prompt("geoagent.text", "wishes", wishes="\n".join(general)): True,
        "\n".join(("Of a trip:", *of_a_trip)): trip,
        prompt("geoagent.text", "map_edits"): pins,
        prompt("geoagent.text", "plan_edits"): plan,
    }
    return "\n".join(text for text, is_wanted in sections.items() if is_wanted)


def _line(name: str, kind: Any) -> str:
    told = (f"{each.name} {_values(each, kind)}".strip() for each in fields(kind) if each.name not in _UNTOLD)
    return f"- {name}: {', '.join(told)}. {kind.hint}".rstrip(". ")


def _values(field: Field[Any], kind: Any) -> str:
    """The default first. The parts of a day are listed once."""
    choices = () if field.name == "part" and kind is not rq.Demand else choices_of(field.type)
    return _IN_SHORT.get(field.name) or "|".join(sorted(choices, key=lambda each: each != field.default))


def is_a_name(words: str) -> bool:
    """And not coordinates, a link or a path, which a model may not give."""
    return bool(words) and words[0] not in "#@" and not _NOT_A_NAME.search(words)


def cited(words: object, text: str) -> Span | None:
    """Where those words stand in the text, whatever their case, accents and spacing."""
    if not isinstance(words, str) or not any(map(str.isalnum, words)):
        return None
    pattern, folded = r"\s*".join(map(re.escape, fold_aligned(words[:2000]).split())), fold_aligned(text)
    found = re.search(rf"\b{pattern}\b", folded) or re.search(pattern, folded)
    return Span(text=text[found.start() : found.end()], start=found.start(), end=found.end()) if found else None


def edit_from(item: Item, labels: Labels, span: Span | None, source: rq.Source) -> ed.Edit:
    """Raises InputError, in words that a model can mend the edit by."""
    name = item.get("do")
    if not isinstance(name, str) or name not in WISHES | OPERATIONS:
        raise InputError(f"There is no edit {str(name)[:40]!r}.")
    if name in WISHES:
        wish = _wish(item, labels) | {"source": source, "cited": [span] if span else []}
        edit: dict[str, Any] = {"op": "replace", "id": item["replaces"]} if item.get("replaces") else {"op": "add"}
        edit["wish"] = wish
    elif name == "ask":
        question = _fields(rq.Question, item, labels)
        inner = question.get("wishes", ())
        question["wishes"] = [_wish(each, labels) for each in inner] if isinstance(inner, list) else []
        edit = {"op": name, "question": question}
    else:
        edit = {"op": name, **_fields(OPERATIONS[name], item, labels)}
    try:
        return edits_from([edit])[0]
    except InputError as error:
        raise InputError(f"{name}: {re.sub(r'edits.0.(wish.|question.)?', '', str(error))}") from None


def _wish(item: Any, labels: Labels) -> Item:
    if not isinstance(item, dict) or str(item.get("do")) not in WISHES:
        raise InputError("ask: `wishes` holds wishes.")
    return {"kind": item["do"], **_fields(WISHES[item["do"]], item | {"id": None}, labels)}


def _fields(kind: Any, item: Item, labels: Labels) -> Item:
    known = {field.name: field for field in fields(kind)}
    given = {key: value for key, value in item.items() if value not in (None, "")}
    given = {key: value for key, value in given.items() if key not in ("do", "words", "replaces", *_OF_CODE)}
    for key, value in given.items():
        if key == "topic" and isinstance(value, str):
            given[key] = _topic(value)
        elif key in known and _holds_places(known[key]):
            given[key] = [_place(each, labels) for each in value] if isinstance(value, list) else _place(value, labels)
    return given


def _holds_places(field: Field[Any]) -> bool:
    return field.name != "wishes" and Pin.__name__ in str(field.type)


def _topic(words: str) -> str:
    topics, rest = ((words,), "") if is_known_topic(words) else split_query(words)
    return topics[0] if len(topics) == 1 and not rest and '"' not in words else words


def _place(value: object, labels: Labels) -> PlaceRef:
    name = f"#{value}" if type(value) is int else value.strip() if isinstance(value, str) else ""
    if name in labels:
        return labels[name]
    if name == "@here":
        return Here()
    if name.startswith("any:"):
        return AnyOf(topic=_topic(name[4:].strip()))
    if not is_a_name(name):
        raise InputError(f"{str(value)[:60]!r} is no name, and no pin that is listed.")
    return Named(name=name)


def item_for(value: ed.Edit | rq.Wish, labels: Labels) -> Item:
    """The other way round."""
    if isinstance(value, ed.Add | ed.Replace):
        return item_for(value.wish, labels) | ({"replaces": value.id} if isinstance(value, ed.Replace) else {})
    whole: Any = value.question if isinstance(value, ed.Ask) else value
    item = {"do": getattr(value, "op", None) or whole.kind}
    if spans := getattr(value, "cited", ()):
        item["words"] = spans[0].text
    for field in fields(whole):
        if field.name not in _OF_CODE and (
            (given := getattr(whole, field.name)) != field.default or field.name == "goal"
        ):
            item[field.name] = _written(given, labels)
    return item


def _written(value: Any, labels: Labels) -> Any:
    match value:
        case tuple():
            return [_written(each, labels) for each in value]
        case Pin() | Position():
            known = (label for label, place in labels.items() if identity(place) == identity(value))
            return next(known, getattr(value, "name", ""))
        case Named() | rq.Suggested():
            return value.name
        case Here():
            return "@here"
        case AnyOf():
            return f"any:{value.topic}"
    return item_for(value, labels) if hasattr(value, "cited") else to_jsonable_python(value)


def references_in(value: object) -> Iterator[PlaceRef]:
    if isinstance(value, Named | Pin | Position | Here | AnyOf):
        yield value
    elif isinstance(value, tuple) or is_dataclass(value):
        parts = value if isinstance(value, tuple) else (getattr(value, field.name) for field in fields(value))
        yield from (each for part in parts for each in references_in(part))
