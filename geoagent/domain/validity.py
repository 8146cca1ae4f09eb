"""Requests and edits from outside, checked. Each mistake is named by its field's path."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pydantic import ValidationError
from pydantic_core import PydanticSerializationError, to_json

from geoagent.domain import edits as ed
from geoagent.domain import request as rq
from geoagent.domain.codec import adapter_for
from geoagent.domain.errors import InputError

MOST_EDITS = 2_000
_TAGS = ("kind", "op")


def request_from(given: object) -> rq.Request:
    """A Request, or its JSON value. Wishes without an id get one."""
    request: rq.Request = _validated(rq.Request, given, "request")
    taken: set[str] = set()
    for index, wish in enumerate(request.wishes):
        _check(wish, f"request.wishes.{index}")
        if wish.id in taken:
            raise InputError(f"request.wishes.{index}.id: Another wish has the id {wish.id[:60]!r}.")
        taken.update(filter(None, [wish.id]))
    free = (f"w{number}" for number in range(1, 2 * len(request.wishes) + 1) if f"w{number}" not in taken)
    return replace(request, wishes=tuple(w if w.id else replace(w, id=next(free)) for w in request.wishes), unread=())


def edits_from(given: object) -> tuple[ed.Edit, ...]:
    edits: tuple[ed.Edit, ...] = _validated(tuple[ed.Edit, ...], given, "edits")
    if not 0 < len(edits) <= MOST_EDITS:
        raise InputError(f"edits: Give from 1 to {MOST_EDITS:,} edits.")
    for index, edit in enumerate(edits):
        if isinstance(edit, ed.Add | ed.Replace):
            _check(edit.wish, f"edits.{index}.wish")
    return edits


def can_be_stored(value: object) -> bool:
    adapter = adapter_for(type(value))
    try:
        adapter.validate_json(adapter.dump_json(value))
    except (ValidationError, PydanticSerializationError):
        return False
    return True


def _check(wish: rq.Wish, path: str) -> None:
    if wish.mistake:
        raise InputError(f"{path}.{wish.mistake}")


def _validated(kind: Any, given: object, name: str) -> Any:
    try:
        return adapter_for(kind).validate_json(to_json(given))
    except PydanticSerializationError as error:
        raise InputError(f"{name}: It is not JSON ({error}).") from None
    except ValidationError as error:
        plain = adapter_for(Any).validate_json(to_json(given)) if error.errors()[0]["type"] != "json_invalid" else None
        mistakes = (
            f"{'.'.join((name, *_path(e['loc'], plain)))}: {e['msg'].rstrip('.')}." for e in error.errors()[:10]
        )
        raise InputError(" ".join(mistakes)) from None


def _path(location: Sequence[int | str], value: Any) -> Iterator[str]:
    """Pydantic's location also names the member of each union that it tried."""
    is_tagged = False
    for part in location:
        if isinstance(value, dict) and not is_tagged and part in [value.get(tag) for tag in _TAGS]:
            is_tagged = True
        elif isinstance(value, dict | list):
            yield str(part)[:60]
            is_within = part in value if isinstance(value, dict) else isinstance(part, int) and part < len(value)
            value, is_tagged = value[part] if is_within else None, False  # type: ignore[index]
