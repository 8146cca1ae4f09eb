"""ZIP (and so KMZ), gzip, bzip2 and xz. Members are unpacked as they are read."""

import bz2
import gzip
import io
import lzma
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from typing import Any, BinaryIO, cast

from geoagent.domain.errors import TooLargeError
from geoagent.formats import limits
from geoagent.formats.opened import OpenFile

_DECOMPRESSORS: Mapping[bytes, Callable[[BinaryIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ": lzma.open,
}
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, NotImplementedError, ValueError)
_BUFFER_BYTES = 256_000
_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")
_ATTACHMENTS = frozenset(
    {".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".heic", ".ico", ".mp4", ".mov", ".css", ".js"}
)


@dataclass(slots=True)
class Allowance:
    """What one file may still unpack to, shared with the archives inside it."""

    bytes: int
    members: int = limits.ARCHIVE_MEMBERS

    @classmethod
    def of(cls, opened: OpenFile) -> "Allowance":
        return cls(
            min(
                max(opened.file.seek(0, io.SEEK_END) * limits.ARCHIVE_RATIO, limits.ARCHIVE_ALLOWANCE_BYTES),
                limits.ARCHIVE_BYTES,
            )
        )

    def check(self, opened: OpenFile, size: int) -> None:
        if size > self.bytes or self.members < 0:
            raise TooLargeError(
                f"{opened.name} unpacks to more than is allowed ({limits.ARCHIVE_RATIO} times its size, "
                f"{limits.ARCHIVE_BYTES // 10**9} GB or {limits.ARCHIVE_MEMBERS:,} files). "
                "Unpack it, and give the files you need."
            )


def is_zip(opened: OpenFile) -> bool:
    return opened.head.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_archive(opened: OpenFile) -> bool:
    return is_zip(opened) or opened.head.startswith(tuple(_DECOMPRESSORS))


def is_office_file(opened: OpenFile) -> bool:
    """Slides and the like are ZIPs too, but their members are no files of the user's."""
    return is_zip(opened) and any(
        entry.filename in ("[Content_Types].xml", "mimetype") for entry in zip_entries(opened)
    )


def is_clutter(path: PurePosixPath) -> bool:
    """Hidden files, Office's lock files and pictures: what lies beside people's data."""
    hidden = any((part.startswith((".", "~$")) and part != "..") or part.lower() in _CLUTTER for part in path.parts)
    return hidden or path.suffix.lower() in _ATTACHMENTS


def zip_entries(opened: OpenFile) -> list[zipfile.ZipInfo]:
    with suppress(*_DAMAGE), zipfile.ZipFile(opened.rewound()) as archive:
        return archive.infolist()
    return []


def members(opened: OpenFile, allowance: Allowance, wanted: Callable[[str], bool] = bool) -> Iterator[OpenFile]:
    for name, start in (stream for stream in _streams(opened, allowance) if wanted(stream[0])):
        alone = not is_zip(opened) or opened.suffix == ".kmz"
        origin = opened.origin if alone else replace(opened.origin, title=f"{opened.origin.title}/{name}")
        with io.BufferedReader(_Unpacking(start, opened, allowance), _BUFFER_BYTES) as stream:
            member = OpenFile(stream, name, opened.options, origin, limit=opened.limit)
            if member.head.startswith((b"PK", b"%PDF")):  # read out of order, which a compressed stream does slowly
                with TemporaryFile() as copy:
                    shutil.copyfileobj(member.rewound(), copy)
                    yield replace(member, file=cast(BinaryIO, copy))
            else:
                yield member


def _streams(opened: OpenFile, allowance: Allowance) -> Iterator[tuple[str, Callable[[], Any]]]:
    for magic, decompress in _DECOMPRESSORS.items():
        if opened.head.startswith(magic):
            yield opened.stem, partial(decompress, opened.rewound())
            return
    try:
        archive = zipfile.ZipFile(opened.rewound())
    except _DAMAGE as error:
        raise opened.refusal("is a damaged or incomplete ZIP. Download or save it again") from error
    entries = {_entry_name(entry): entry for entry in archive.infolist() if not entry.filename.endswith("/")}
    entries = {name: entry for name, entry in entries.items() if not is_clutter(PurePosixPath(name))}
    if len(entries) > 1:
        entries = {
            name: entry
            for name, entry in entries.items()
            if PurePosixPath(name).stem.lower() not in ("readme", "license")
        }
    allowance.members -= len(entries)
    allowance.check(opened, sum(entry.file_size for entry in entries.values()))
    for name, entry in sorted(entries.items()):
        if entry.flag_bits & 1:
            raise opened.refusal("is protected by a password. Unpack it, and give the files inside")
        yield name, partial(archive.open, entry)


def _entry_name(entry: zipfile.ZipInfo) -> str:
    """Without the UTF-8 flag, macOS writes UTF-8 and Japanese Windows writes Shift_JIS."""
    if not entry.flag_bits & 0x800:
        for encoding in ("utf-8", "cp932"):
            with suppress(UnicodeError):
                return entry.filename.encode("cp437").decode(encoding)
    return entry.filename


class _Unpacking(io.RawIOBase):
    """A compressed stream that keeps within the allowance, and whose damage is an InputError."""

    def __init__(self, start: Callable[[], Any], archive: OpenFile, allowance: Allowance) -> None:
        self._archive, self._allowance, self._furthest = archive, allowance, 0
        with self._explaining_damage():
            self._stream = start()

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return int(self._stream.tell())

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        with self._explaining_damage():
            self._stream.seek(offset, whence)
        return self._account()

    def readinto(self, buffer: Any) -> int:
        with self._explaining_damage():
            count = int(self._stream.readinto(buffer))
        self._account()
        return count

    def _account(self) -> int:
        position = self.tell()
        new = max(0, position - self._furthest)
        self._allowance.check(self._archive, new)
        self._allowance.bytes -= new
        self._furthest += new
        return position

    @contextmanager
    def _explaining_damage(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            raise self._archive.refusal(f"cannot be unpacked ({error}). Download or save it again") from error
