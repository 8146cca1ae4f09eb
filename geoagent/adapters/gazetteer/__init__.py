"""The embedded gazetteer: shipped tables, compiled on first use into one SQLite file."""

import zlib
from collections.abc import Callable
from pathlib import Path

from geoagent.adapters.cached_index import CachedIndex
from geoagent.adapters.gazetteer.index import IndexedGazetteer
from geoagent.adapters.gazetteer.tables import DATA

__all__ = ["IndexedGazetteer", "open_gazetteer"]

_INDEX_FORMAT = 7


def open_gazetteer(cache_dir: Path, progress: Callable[[str, int, int], None] | None = None) -> IndexedGazetteer:
    """Open the index, compiling it first if need be. `progress` hears of the step, the steps done and their total."""

    def build(path: Path) -> None:
        from geoagent.adapters.gazetteer.compiler import compile_index

        compile_index(path, progress or (lambda step, done, total: None))

    return IndexedGazetteer(
        CachedIndex(Path(cache_dir) / f"gazetteer-{_INDEX_FORMAT}-{_fingerprint():08x}.sqlite", build)
    )


def _fingerprint() -> int:
    """An xz file ends with a checksum of its content, so its last bytes stand for all of it."""
    checksum = 0
    for path in sorted([*DATA.glob("*.xz"), *DATA.glob("*.toml")]):
        with path.open("rb") as file:
            if path.suffix == ".xz":
                file.seek(max(0, path.stat().st_size - 64))
            checksum = zlib.crc32(file.read(), checksum)
    return checksum
