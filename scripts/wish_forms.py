"""Each kind of wish for the web app: its name and its form, from its JSON Schema and the message catalogue."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic import TypeAdapter

from geoagent.domain.request import KINDS
from geoagent.text.messages import catalogue, keys_under, phrase

_SYMBOLS = ("km", "mi")  # which take no capital
_SMALLEST = 0.1  # of a number that must be over 0


def wish_forms() -> str:
    """An ES module, with a line for each kind."""
    schemas = {name: TypeAdapter(kind).json_schema() for name, kind in KINDS.items()}
    lines = ["// Written by `make generate`, from domain/request.py and text/messages/wishes.toml."]
    for language in ("en", "ja"):
        entries = {name: _entry(name, schema, language) for name, schema in schemas.items()}
        rows = (f"  {name}: {json.dumps(entry, ensure_ascii=False)}," for name, entry in entries.items())
        lines += ["", f"export const {language} = {{", *rows, "};"]
    return "\n".join(lines) + "\n"


def _entry(kind: str, schema: dict[str, Any], language: str) -> dict[str, Any]:
    choices = {name: words for name in schema["properties"] if (words := _choices(f"wish.{kind}.{name}", language))}
    return {
        "name": phrase(f"wish.{kind}.name", language),
        "offeredFor": KINDS[kind].offered_for,
        "choices": choices,
        "fields": list(_fields(kind, schema, language)),
    }


def _choices(code: str, language: str) -> dict[str, str]:
    words = {value: phrase(f"{code}.{value}", language) for value in keys_under(code) if value != "name"}
    return {value: each if each in _SYMBOLS else each[0].upper() + each[1:] for value, each in words.items()}


def _fields(kind: str, schema: dict[str, Any], language: str) -> Iterator[dict[str, Any]]:
    for name, given in schema["properties"].items():
        field = {"name": name, "required": name in schema.get("required", ())}
        if name == "on":
            yield field | {"type": "day"}
        elif (code := f"wish.{kind}.{name}.name") in catalogue():
            yield field | {"label": phrase(code, language)} | _control(name, given.get("anyOf", [given])[0])


def _control(name: str, schema: dict[str, Any]) -> dict[str, Any]:
    """One of `CONTROLS` in web/dialogs/form.js."""
    match schema:
        case {"enum": _}:
            return {"type": "choice"}
        case {"discriminator": _}:
            return {"type": "place"}
        case {"format": "date" | "time" as control}:
            return {"type": control}
        case {"type": "boolean"}:
            return {"type": "check"}
        case {"type": "integer" | "number" as sort}:
            least = schema.get("minimum", schema.get("exclusiveMinimum", 0) + _SMALLEST)
            return {
                "type": "number",
                "min": least,
                "max": schema.get("maximum"),
                "step": "any" if sort == "number" else 1,
            }
    return {"type": "topic" if name == "topic" else "text"}
