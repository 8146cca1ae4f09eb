"""A read-only SQLite file in the cache, which is built when it is missing and again when it is damaged."""

import os
import sqlite3
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from geoagent.domain.errors import SettingsError


def _seek_and_read(file: int, size: int, start: int) -> bytes:
    os.lseek(file, start, os.SEEK_SET)
    return os.read(file, size)


_read_at: Callable[[int, int, int], bytes] = getattr(os, "pread", _seek_and_read)


class CachedIndex:
    """Safe to share between threads, and of several processes one builds it.

    A seal beside the file holds its checksum. That is compared when the file has been written to since, when SQLite
    finds fault with a page, and on `check`.
    """

    def __init__(self, path: Path, build: Callable[[Path], None]) -> None:
        self.path = path
        self.was_damaged = False
        self._build = build
        self._seal = path.with_suffix(".seal")
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None
        self._file: int | None = None
        if self._sealed()[1:] != self._stamp():
            self.check()

    def __del__(self) -> None:
        self._disconnect()

    def check(self) -> None:
        """Read the whole file, and build it again unless it is as it was built."""
        name = self.path.stem.replace("_", "-").partition("-")[0]
        try:
            with self._lock:
                self._disconnect()
                if not self._is_as_sealed():
                    self._build_once(name)
        except (OSError, sqlite3.OperationalError) as error:
            raise SettingsError(
                f"The {name} cannot be compiled in {self.path.parent} ({error}). "
                "Set GEOAGENT_CACHE to a folder that you can write to, with 200 MB free."
            ) from error

    def rows(self, query: str, *values: object) -> list[Any]:
        try:
            return self._rows(query, values)
        except sqlite3.DatabaseError:
            self.check()
            return self._rows(query, values)

    def read(self, start: int, size: int) -> bytes:
        """For what a build has put after the last page, where SQLite does not look."""
        with self._lock:
            if self._file is None:
                self._file = os.open(self.path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
            return _read_at(self._file, size, start)

    def _rows(self, query: str, values: tuple[object, ...]) -> list[Any]:
        with self._lock:
            if self._database is None:
                uri = f"{self.path.resolve().as_uri()}?immutable=1"
                self._database = sqlite3.connect(uri, uri=True, check_same_thread=False)
                self._database.execute("PRAGMA cache_size = -16000")
            return self._database.execute(query, values).fetchall()

    def _disconnect(self) -> None:
        if self._database is not None:
            self._database.close()
            self._database = None
        if self._file is not None:
            os.close(self._file)
            self._file = None

    def _is_as_sealed(self) -> bool:
        sealed = self._sealed()
        if sealed[:1] != [self._checksum()]:
            return False
        if sealed[1:] != self._stamp():
            with suppress(OSError):  # a cache may be read-only
                self._write_seal(sealed[0])
        return True

    def _build_once(self, name: str) -> None:
        """The system frees the lock of a killed process, and the index gets its name only when it is whole."""
        from filelock import FileLock

        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path.with_name(f"{name}.lock")):
            if self._is_as_sealed():
                return
            self.was_damaged |= self.path.exists() and self._seal.exists()
            unfinished = self.path.with_name(f"{name}.part")
            for left_over in self.path.parent.glob(f"{name}.part*"):
                left_over.unlink()
            self._build(unfinished)
            with unfinished.open("rb+") as file:
                os.fsync(file.fileno())
            self._seal.unlink(missing_ok=True)
            unfinished.replace(self.path)
            self._write_seal(self._checksum())

    def _write_seal(self, checksum: str) -> None:
        self._seal.write_text(" ".join([checksum, *self._stamp()]))

    def _sealed(self) -> list[str]:
        with suppress(OSError, UnicodeError):
            return self._seal.read_text().split()
        return []

    def _stamp(self) -> list[str]:
        with suppress(OSError):
            status = self.path.stat()
            return [str(status.st_size), str(status.st_mtime_ns)]
        return ["missing"]

    def _checksum(self) -> str:
        checksum = 0
        with suppress(FileNotFoundError), self.path.open("rb") as file:
            while block := file.read(2**20):
                checksum = zlib.crc32(block, checksum)
            return f"{checksum:08x}"
        return ""
