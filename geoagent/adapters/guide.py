"""The starter guide: an ordinary library, in a file that can be rebuilt."""

from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import closing
from functools import lru_cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Literal

from geoagent.adapters.cached_index import CachedIndex
from geoagent.adapters.storage.library import SqlLibrary
from geoagent.adapters.storage.library.terms import INDEX_VERSION
from geoagent.adapters.storage.schema import LIBRARY
from geoagent.adapters.storage.sqlite_database import SqliteDatabase
from geoagent.domain.documents import Document
from geoagent.domain.errors import InputError
from geoagent.domain.geodesy import Box
from geoagent.domain.ids import content_id
from geoagent.domain.locations import Location
from geoagent.ports.source import Found, Query
from geoagent.ports.storage import Shelved
from geoagent.text.normalise import name_keys

_NAME = "guide"
_READ_ONLY = "The starter guide cannot be changed. Add files to your own library, or set GEOAGENT_GUIDE=0."


def open_guide(cache_dir: Path, load: Callable[[], Iterable[Document]], fingerprint: str) -> "Guide":
    """`load` is called only where no index of that fingerprint exists. Of several processes, one builds it."""
    index = content_id(
        _NAME, fingerprint, f"{version('geoagent-maps')} {INDEX_VERSION}.{len(LIBRARY.steps)}", *_vocabulary()
    )

    def build(path: Path) -> None:
        with closing(SqliteDatabase(path, LIBRARY)) as database:
            SqlLibrary(database, _NAME, name=_NAME).add(_NAME, fingerprint, load())

    cached = CachedIndex(cache_dir / f"{index}.sqlite", build)
    cached.check()  # it is small, and is read by the library's own connections
    return Guide(cached)


def _vocabulary() -> list[bytes]:
    """The index holds topics and dates as they were read, so it is built again when their vocabulary changes."""
    paths = sorted(Path(str(files("geoagent.text"))).rglob("*.toml"))
    return [path.read_bytes() for path in paths if path.parent.name != "messages"]


class Guide:
    name = _NAME

    def __init__(self, index: CachedIndex) -> None:
        self.index = index
        database = SqliteDatabase(index.path, LIBRARY)
        self._library = library = SqlLibrary(database, _NAME, name=_NAME)
        self._keys = frozenset(key.encode() for (key,) in database.rows("SELECT key FROM names"))
        self._search = lru_cache(maxsize=256)(library.search)
        self._namesakes = lru_cache(maxsize=None)(lambda key: library.named((key,)).get(key, ()))

    def search(self, query: Query) -> Found:
        return self._search(query)

    def named(self, names: Collection[str], within: Box | None = None) -> Mapping[str, tuple[Location, ...]]:
        if self._keys.isdisjoint(keys := name_keys(names)):
            return {}
        pairs = zip(names, keys, strict=True)
        known = [(name, self._namesakes(key.decode())) for name, key in pairs if key in self._keys]
        near = ((name, [one for one in found if not within or within.contains(one.point)]) for name, found in known)
        return {name: tuple(found) for name, found in near if found}

    def shelved(self) -> tuple[Shelved, ...]:
        return self._library.shelved()

    def kept_file(self, name: str, folder: Path) -> Path | None:
        return None

    def add(
        self, name: str, fingerprint: str, documents: Iterable[Document], keep: Path | None = None
    ) -> Literal["added", "replaced", "unchanged"]:
        raise InputError(_READ_ONLY)

    def remove(self, name: str) -> bool:
        raise InputError(_READ_ONLY)
