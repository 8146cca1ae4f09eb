"""What is kept between runs. Each store is bound to one tenant, except the pacer."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Protocol

from geoagent.domain.documents import Document
from geoagent.domain.errors import GeoAgentError
from geoagent.domain.geodesy import Box
from geoagent.ports.gazetteer import Gazetteer, Landmarks
from geoagent.ports.runs import Runs
from geoagent.ports.source import Source

# Every blob and cached reply has an owner, and goes with it: an answer or another blob, by its id, or one of these.
TENANT = ""
UNCLAIMED = "unclaimed"  # an attachment that waits for the answer that will own it
OWNER: ContextVar[str] = ContextVar("owner", default=TENANT)  # of what is stored from here on
INPUT_ID = re.compile(r"(?:file|image|position)_[0-9a-f]{20}")


@contextmanager
def owned_by(owner: str) -> Iterator[None]:
    token = OWNER.set(owner)
    try:
        yield
    finally:
        OWNER.reset(token)


class OutageError(GeoAgentError):
    """The database is out of reach for now. The same call can be made again."""

    def __init__(self, cause: str = "The database is not answering. Try again in a moment.") -> None:
        super().__init__(cause)


class DiskFullError(OutageError):
    def __init__(self) -> None:
        super().__init__("The disk that holds geoagent's data is full, or cannot be written to. Free some space.")


@dataclass(frozen=True, slots=True, kw_only=True)
class Blob:
    data: bytes
    media_type: str
    name: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredUpload:
    id: str
    name: str
    size: int
    created: datetime
    is_attached: bool  # it goes with the last answer that uses it


@dataclass(frozen=True, slots=True, kw_only=True)
class UploadPage:
    items: tuple[StoredUpload, ...]  # newest first
    next_cursor: str | None


class Blobs(Protocol):
    """Files, images, positions, map descriptions and drawings. Each lives for as long as one of its owners does."""

    def put(self, blob_id: str, blob: Blob, owner: str = TENANT, parts: Mapping[str, Blob] | None = None) -> None:
        """It owns its `parts`. Nothing is stored for an answer that has been deleted."""

    def get(self, blob_id: str) -> Blob | None: ...

    def has(self, blob_id: str) -> bool: ...

    def claim(self, answer_id: str, blob_ids: Iterable[str]) -> None:
        """Make the answer an owner of those that exist."""

    def disown(self, owner: str) -> None: ...

    def uploads(self, limit: int, cursor: str | None = None) -> UploadPage: ...

    def delete(self, blob_id: str) -> bool:
        """Whoever owns it. It leaves an erasure."""


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredAnswer:
    id: str
    thread: str
    question: str
    status: str
    created: datetime
    body: str  # JSON
    used: datetime | None = None  # in a list of threads: when its thread last took a turn


@dataclass(frozen=True, slots=True, kw_only=True)
class AnswerPage:
    items: tuple[StoredAnswer, ...]  # newest first, with empty bodies
    next_cursor: str | None


class Answers(Protocol):
    def put(self, answer: StoredAnswer) -> None:
        """Insert it, or replace the running one with its id. One that has ended stays as it is."""

    def get(self, answer_id: str) -> StoredAnswer | None: ...

    def page(self, limit: int, cursor: str | None = None, thread: str | None = None) -> AnswerPage: ...

    def threads(self, limit: int, cursor: str | None = None) -> AnswerPage:
        """The first answer of each thread, the most recently used thread first."""

    def has(self, answer_id: str) -> bool: ...

    def delete(self, answer_id: str) -> bool:
        """With all that it owns. It leaves an erasure."""


@dataclass(frozen=True, slots=True)
class Erasure:
    tenant: str
    id: str  # of the answer or upload
    thread: str  # empty for an upload


class Erasures(Protocol):
    """Deletions, for all tenants. Each is unfinished until it has also left its thread's memory and the files."""

    def unfinished(self, tenant: str | None = None) -> tuple[Erasure, ...]: ...

    def finish(self, erasures: Iterable[Erasure]) -> None: ...

    def has(self, tenant: str, erased_id: str) -> bool: ...

    def latest(self, tenant: str | None = None) -> int:
        """A number that changes with each deletion, and is 0 where there has been none of late."""

    def forget_before(self, moment: datetime) -> None: ...


class Links(Protocol):
    """For all tenants. An answer's links are signed with its salt, which is empty until they are first ended."""

    def salts(self, answer_id: str) -> Mapping[str, str]:
        """By tenant, for the one that has such an answer."""

    def end(self, tenant: str, answer_id: str) -> bool: ...

    def end_all(self) -> None: ...


@dataclass(frozen=True, slots=True, kw_only=True)
class Holdings:
    tenant: str
    threads: int = 0
    answers: int = 0
    uploads: int = 0
    library_files: int = 0
    last_used: datetime | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Shelved:
    """One file or URL in the library."""

    name: str
    fingerprint: str
    documents: int
    listings: int
    box: Box | None
    added: datetime
    is_extract: bool = False  # a piece of OpenStreetMap, which claims to hold everything in its box


class Library(Source, Landmarks, Protocol):
    def add(
        self, name: str, fingerprint: str, documents: Iterable[Document], keep: Path | None = None
    ) -> Literal["added", "replaced", "unchanged"]:
        """All or nothing. `documents` is streamed, and not read at all where the fingerprint is unchanged.

        The file `keep`, an extract of any size, is stored whole beside its listings.
        """

    def kept_file(self, name: str, folder: Path) -> Path | None:
        """A copy in `folder` of the file that was kept under that name, made once."""

    def shelved(self) -> tuple[Shelved, ...]: ...

    def remove(self, name: str) -> bool: ...


class Cache(Protocol):
    def get(self, key: str) -> bytes | None: ...

    def put(self, key: str, value: bytes, ttl_s: float) -> None:
        """It goes with the answer in OWNER; without one, with the next thing that the tenant deletes."""


class Pacer(Protocol):
    """One queue of turns for each outside host, shared by every worker."""

    def reserve(self, host: str, interval_s: float, max_wait_s: float) -> float | None:
        """Take the next turn and return the seconds until it; None, taking nothing, if it is too far off."""

    def hold(self, host: str, seconds: float) -> None:
        """Give no turn before then, as Retry-After asks."""


class Storage(Protocol):
    def blobs(self, tenant: str) -> Blobs: ...

    def answers(self, tenant: str) -> Answers: ...

    def library(self, tenant: str, gazetteer: Gazetteer | None = None) -> Library:
        """With a gazetteer, a long list without positions is also searched for the towns of the asked area."""

    def cache(self, tenant: str) -> Cache: ...

    def pacer(self) -> Pacer: ...

    def runs(self) -> Runs: ...

    def erasures(self) -> Erasures: ...

    def links(self) -> Links: ...

    def holdings(self) -> tuple[Holdings, ...]: ...

    def hand_over(self, old: str, new: str) -> None:
        """Make all of one tenant's data another's. After a crash, calling it again finishes it."""

    def check_room(self) -> None:
        """Raise OutageError unless there is room to write."""

    def scrub(self) -> None:
        """Take what has been deleted out of the files."""

    def compact(self) -> None:
        """Write the files anew, which takes time in proportion to their size."""

    def checkpointer(self) -> Any:
        """LangGraph's saver, for all tenants. It keeps plain values, dates and sets, and never pickles."""

    def prune_checkpoints(self, graph_thread: str) -> None:
        """Keep only the latest, which is all that the next turn needs."""

    def delete_checkpoints(self, graph_thread: str) -> None: ...

    def thread_lock(self, tenant: str, thread: str) -> AbstractContextManager[Any]:
        """Held by one turn at a time across all workers, and released if its holder dies. Do not nest two."""

    def close(self) -> None: ...
