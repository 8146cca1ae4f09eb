"""Listings and documents as they are stored: JSON without the fields that are empty."""

import json
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from typing import Any, TypeVar

from pydantic_core import PydanticSerializationError

from geoagent.adapters.storage.database import Connection, marks
from geoagent.domain.codec import adapter_for
from geoagent.domain.documents import Document, Listing

Value = TypeVar("Value", Listing, Document)
_BATCH = 1000
_SHORT_BYTES = 4000


def encode(value: Listing | Document) -> bytes:
    adapter = adapter_for(type(value))
    try:
        return adapter.dump_json(value, exclude_defaults=True)
    except PydanticSerializationError:  # half of a surrogate pair
        plain = adapter.dump_python(value, exclude_defaults=True)
        return json.dumps(plain, ensure_ascii=False, default=str).encode("utf-8", "replace")


def decode(body: bytes) -> Listing | Document:
    value: Listing | Document = adapter_for(Document if "origin" in json.loads(body) else Listing).validate_json(body)
    return value


def fetch(connection: Connection, kind: type[Value], ids: Collection[int]) -> Iterator[tuple[int, Value]]:
    ordered = sorted(ids)
    for start in range(0, len(ordered), _BATCH):
        batch = ordered[start : start + _BATCH]
        for entry, body in connection.rows(f"SELECT id, body FROM bodies WHERE id IN ({marks(batch)})", *batch):
            yield entry, (_recent if len(body) <= _SHORT_BYTES else _parsed)(kind, body)


def _parsed(kind: type[Listing | Document], body: bytes) -> Any:
    return adapter_for(kind).validate_json(body)


# The rows that have no position are found by every search for their kind.
_recent: Callable[[Any, bytes], Any] = lru_cache(2048)(_parsed)
