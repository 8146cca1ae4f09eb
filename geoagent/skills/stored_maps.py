"""A long map as it is stored: an outline, and its rows in compressed pages that can be read one at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Literal
from zlib import crc32

import zstandard

from geoagent.domain.codec import adapter_for
from geoagent.domain.documents import SetAside
from geoagent.domain.ids import content_id
from geoagent.domain.maps import Map
from geoagent.domain.places import Place
from geoagent.domain.quick_json import without_defaults
from geoagent.ports.storage import Blob

Rows = Literal["items", "excluded", "unplaced"]

_KINDS: dict[Rows, Any] = {
    "items": tuple[Place, ...],
    "excluded": tuple[SetAside, ...],
    "unplaced": tuple[SetAside, ...],
}
_USUAL_PAGE, _LONGEST_PAGE = 500, 2000  # rows


@dataclass(frozen=True, slots=True, kw_only=True)
class LongMap:
    outline: Map  # without its rows
    pages: dict[Rows, tuple[tuple[str, int], ...]]  # the id and the length of each

    def rows(self, kind: Rows, read: Callable[[str], Blob], start: int = 0) -> Iterator[Any]:
        for page_id, length in self.pages[kind]:
            if start < length:
                page = zstandard.decompress(read(page_id).data)
                yield from adapter_for(_KINDS[kind]).validate_json(page)[start:]
            start = max(start - length, 0)

    def whole(self, read: Callable[[str], Blob]) -> Map:
        rows: dict[str, Any] = {kind: tuple(self.rows(kind, read)) for kind in _KINDS}
        return replace(self.outline, places=replace(self.outline.places, **rows))


def is_long(drawn: Map) -> bool:
    return sum(len(getattr(drawn.places, kind)) for kind in _KINDS) > _USUAL_PAGE


def in_pages(drawn: Map) -> tuple[LongMap, dict[str, Blob]]:
    """A page's id comes from its content, so maps that have it in common store it once."""
    blobs: dict[str, Blob] = {}
    compressor = zstandard.ZstdCompressor(1)

    def stored(kind: Rows, rows: Sequence[Place | SetAside]) -> tuple[str, int]:
        data = compressor.compress(_as_json(kind, rows))
        blobs[page_id := content_id("page", data)] = Blob(data=data, media_type="application/zstd")
        return page_id, len(rows)

    pages = {kind: tuple(stored(kind, page) for page in _pages(getattr(drawn.places, kind))) for kind in _KINDS}
    outline = replace(drawn, places=replace(drawn.places, items=(), excluded=(), unplaced=()))
    return LongMap(outline=outline, pages=pages), blobs


def _as_json(kind: Rows, rows: Sequence[Place | SetAside]) -> bytes:
    try:
        return without_defaults(rows)
    except TypeError:
        return adapter_for(_KINDS[kind]).dump_json(rows, exclude_defaults=True)


def _pages(rows: Sequence[Place | SetAside]) -> Iterator[Sequence[Place | SetAside]]:
    """A row's own id says whether a page ends with it, so that removing a pin changes one page and not all later."""
    ends = [end for end, row in enumerate(rows, 1) if crc32(row.id.encode()) % _USUAL_PAGE == 1]
    for start, end in pairwise([0, *ends, len(rows)]):
        yield from (rows[at : min(at + _LONGEST_PAGE, end)] for at in range(start, end, _LONGEST_PAGE))
