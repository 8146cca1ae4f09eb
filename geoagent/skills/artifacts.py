"""One tenant's stored inputs and outcomes. Programs and graph state hold only their ids."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar, cast

from geoagent.domain import sizes
from geoagent.domain.codec import decode, encode
from geoagent.domain.documents import Document, Documents, Origin
from geoagent.domain.errors import InputError, NotFoundError
from geoagent.domain.geodesy import Point
from geoagent.domain.ids import content_id
from geoagent.domain.maps import Map
from geoagent.domain.recent import Recent
from geoagent.domain.solutions import Outcome, Solution
from geoagent.formats.options import ReadOptions
from geoagent.ports.storage import OWNER, Blob, Blobs
from geoagent.skills.stored_maps import LongMap, Rows, in_pages, is_long

_JSON = "application/json"
_OUTCOME_TYPES: dict[type[Outcome | LongMap], str] = {
    Map: "application/vnd.geoagent.map+json",
    LongMap: "application/vnd.geoagent.long-map+json",
    Solution: "application/vnd.geoagent.solution+json",
}
_IN_HAND: ContextVar[dict[object, Any] | None] = ContextVar("in_hand", default=None)
T = TypeVar("T")


@contextmanager
def keeping_in_hand() -> Iterator[None]:
    """The files and maps that are read meanwhile are read once, even those that are too large for the cache."""
    outer = _IN_HAND.get()
    token = _IN_HAND.set({} if outer is None else outer)
    try:
        yield
    finally:
        _IN_HAND.reset(token)


@dataclass(frozen=True, slots=True, kw_only=True)
class _StoredFile:
    content: str  # the id of its bytes
    url: str = ""
    options: ReadOptions = ReadOptions()


@dataclass(frozen=True, slots=True, kw_only=True)
class _StoredPosition:
    lat: float
    lon: float
    name: str = ""  # of the pin that it was taken from


class Artifacts:
    """An input belongs to whoever is in OWNER as it is stored."""

    def __init__(self, blobs: Blobs, cache: Recent[Any]) -> None:
        self.blobs = blobs
        self._cache = cache  # of all tenants, so its keys begin with this object

    def put_file(self, file: Blob, options: ReadOptions = ReadOptions(), url: str = "") -> str:
        """The file is read first, so that one that cannot be read is refused at the door."""
        stored = _StoredFile(content=content_id("content", file.name, file.data), url=url, options=options)
        file_id = content_id("file", encode(stored))
        self._remembered(file_id, lambda: _read(file, stored))
        self.blobs.put(file_id, _as_blob(stored), OWNER.get(), parts={stored.content: file})
        return file_id

    def file(self, file_id: str) -> Blob:
        return self.blob(self._stored_file(file_id).content, "content")

    def options_of(self, file_id: str) -> ReadOptions:
        return self._stored_file(file_id).options

    def documents(self, file_id: str) -> tuple[Document, ...]:
        stored = self._stored_file(file_id)
        return self._remembered(file_id, lambda: _read(self.blob(stored.content, "content"), stored)).items

    def forget(self) -> None:
        """Drop what is held in memory."""
        self._cache.drop(lambda key: key[0] is self)

    def put_position(self, point: Point, name: str = "") -> str:
        stored = _StoredPosition(lat=point.lat, lon=point.lon, name=name)
        position_id = content_id("position", encode(stored))
        self.blobs.put(position_id, _as_blob(stored), OWNER.get())
        return position_id

    def position_name(self, position_id: str) -> str:
        return decode(_StoredPosition, self.blob(position_id, "position").data.decode()).name

    def position(self, position_id: str) -> Point:
        return decode(Point, self.blob(position_id, "position").data.decode())

    def put_picture(self, picture: Blob, owner: str = "", *, apart_by: str = "") -> str:
        """Pictures of the same bytes are one, unless `owner` or `apart_by` differs."""
        picture_id = content_id("image", owner + apart_by, picture.data)
        self.blobs.put(picture_id, picture, owner or OWNER.get())
        return picture_id

    def put_outcome(self, outcome: Outcome, owner: str, attempt: int) -> str:
        outcome_id = content_id("outcome", owner, str(attempt))
        stored, pages = in_pages(outcome) if isinstance(outcome, Map) and is_long(outcome) else (outcome, None)
        blob = Blob(data=encode(stored).encode(), media_type=_OUTCOME_TYPES[type(stored)])
        self.blobs.put(outcome_id, blob, owner, pages)
        self._cache.put((self, outcome_id), outcome)
        self._hold(outcome_id, outcome)
        return outcome_id

    def outcome(self, outcome_id: str) -> Outcome:
        self.require(outcome_id, "outcome")  # another worker may have deleted it

        def read() -> Outcome:
            stored = self._stored_outcome(outcome_id)
            return stored.whole(self._page) if isinstance(stored, LongMap) else stored

        return self._remembered(outcome_id, read)

    def outline(self, map_id: str) -> Map:
        """The map, which may lack its rows."""
        stored = self._at_hand(map_id) or self._stored_outcome(map_id)
        return stored.outline if isinstance(stored, LongMap) else cast(Map, stored)

    def rows(self, map_id: str, kind: Rows, start: int = 0) -> Iterator[Any]:
        """Those of a map's `places` from that index on, without reading more of it than they need."""
        stored = self._at_hand(map_id) or self._stored_outcome(map_id)
        if isinstance(stored, LongMap):
            return stored.rows(kind, self._page, start)
        return islice(getattr(cast(Map, stored).places, kind), start, None)

    def blob(self, blob_id: str, kind: str) -> Blob:
        blob = self.blobs.get(blob_id) if blob_id.startswith(f"{kind}_") else None
        if blob is None:
            raise _missing(blob_id, kind)
        return blob

    def require(self, blob_id: str, kind: str) -> str:
        if not (blob_id.startswith(f"{kind}_") and self.blobs.has(blob_id)):
            raise _missing(blob_id, kind)
        return blob_id

    def _at_hand(self, blob_id: str) -> Any:
        return (_IN_HAND.get() or {}).get((self, blob_id)) or self._cache.find((self, blob_id))

    def _remembered(self, blob_id: str, read: Callable[[], T]) -> T:
        value: T = self._at_hand(blob_id) or self._cache.get((self, blob_id), read)
        self._hold(blob_id, value)
        return value

    def _hold(self, blob_id: str, value: object) -> None:
        if (in_hand := _IN_HAND.get()) is not None:
            in_hand[self, blob_id] = value

    def _stored_outcome(self, outcome_id: str) -> Outcome | LongMap:
        blob = self.blob(outcome_id, "outcome")
        kind = next(kind for kind, media_type in _OUTCOME_TYPES.items() if media_type == blob.media_type)
        return decode(kind, blob.data.decode())

    def _page(self, page_id: str) -> Blob:
        return self.blob(page_id, "page")

    def _stored_file(self, file_id: str) -> _StoredFile:
        return decode(_StoredFile, self.blob(file_id, "file").data.decode())


def _missing(blob_id: str, kind: str) -> NotFoundError:
    return NotFoundError(f"No stored {kind} has the id {blob_id[:60]!r}. Hand it over again to get a new id.")


def _as_blob(value: object) -> Blob:
    return Blob(data=encode(value).encode(), media_type=_JSON)


def _read(file: Blob, stored: _StoredFile) -> Documents:
    from geoagent.formats.readers import read_documents

    data, origin = io.BytesIO(file.data), Origin(title=file.name, url=stored.url)
    documents = tuple(read_documents(data, file.name, stored.options, origin, file.media_type, sizes.MOST_ROWS))
    if not any(each.text.strip() or each.listings or each.tracks or each.unreadable for each in documents):
        raise InputError(f"{file.name} holds no text and no places.")
    return Documents(documents)
