"""A quicker writer for the many rows of a long map. pydantic reads what it writes."""

from collections.abc import Callable
from dataclasses import MISSING, fields, is_dataclass
from typing import Any

import orjson

_Members = Callable[[Any], dict[str, Any]]


class _ByClass(dict[type, _Members]):
    def __missing__(self, kind: type) -> _Members:
        return self.setdefault(kind, _compiled(kind))


_MEMBERS = _ByClass()


def without_defaults(value: object) -> bytes:
    """Dataclasses as JSON. Raises TypeError for half of a surrogate pair, and for an integer of over 64 bits."""
    return orjson.dumps(value, lambda each: _MEMBERS[type(each)](each), orjson.OPT_PASSTHROUGH_DATACLASS)


def _compiled(kind: type) -> _Members:
    """A function with a line for each field, as `dataclass` itself writes them."""
    scope: dict[str, Any] = {"MEMBERS": _MEMBERS}
    always, lines = [], []
    for field in fields(kind):
        name, default = field.name, field.default
        if default is MISSING and is_dataclass(field.type):
            always.append(f"{name!r}: MEMBERS[type(value.{name})](value.{name})")
        elif default is MISSING:
            always.append(f"{name!r}: value.{name}")
        else:
            scope[f"usual_{name}"] = default
            is_slow_to_compare = default is None or is_dataclass(default)
            differs = f"is not usual_{name}" if is_slow_to_compare else f"!= usual_{name}" if default else ""
            lines.append(f"if value.{name} {differs}: members[{name!r}] = value.{name}")
    body = [f"members = {{{', '.join(always)}}}", *lines, "return members"]
    exec("\n    ".join(["def members_of(value):", *body]), scope)
    made: _Members = scope["members_of"]
    return made
