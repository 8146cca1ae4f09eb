"""A file on its way to a reader."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import PurePosixPath
from typing import BinaryIO, TextIO

from geoagent.domain.documents import Document, Origin, UnsettledOption
from geoagent.domain.errors import InputError, TooLargeError
from geoagent.domain.remarks import remark
from geoagent.formats import limits
from geoagent.formats.encodings import codec_named, readings_of
from geoagent.formats.options import ReadOptions
from geoagent.formats.row_counts import RowLimit, count_marks

_HEAD_BYTES = _BLOCK_CHARACTERS = 64_000
_STRAY_MARKS = ("\ufeff", "\0", "\x1a", "```")
_CONTAINERS = (b"PK\x03\x04", b"PK\x05\x06", b"\x1f\x8b", b"\xfd7zXZ", b"BZh91AY", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class OpenFile:
    file: BinaryIO
    name: str
    options: ReadOptions
    origin: Origin
    media_type: str = ""
    limit: RowLimit | None = None

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    def exceeds(self, size: int) -> bool:
        """Asked this way, a compressed file need not be unpacked to its end."""
        self.file.seek(size)
        return bool(self.file.read(1))

    def limit_in_reach_of(self, *marks: str) -> RowLimit | None:
        """The limit on rows, if the file has so many of these marks that it could pass it with a row for each."""
        if self.limit is None or not self.exceeds(self.limit.left):
            return None
        written = [mark.encode(self.encoding.removesuffix("-sig")).lstrip(b"\xff\xfe\0") for mark in marks]
        return self.limit if count_marks(self.rewound(), written) > self.limit.left else None

    @cached_property
    def head(self) -> bytes:
        return self.rewound().read(_HEAD_BYTES)

    @cached_property
    def is_binary(self) -> bool:
        if self.head.startswith(_CONTAINERS):  # one that is not compressed holds plain text too
            return True
        if self.options.encoding or not _is_mostly_controls(self.head.decode("latin-1")):
            return False
        return self.head.startswith(b"SQLite") or not (
            self.encoding.startswith(("utf-16", "utf-32"))
            and not _is_mostly_controls(self.head.decode(self.encoding, "replace"))
        )

    @cached_property
    def opening(self) -> str:
        """The start of the text, without leading space; empty for a binary file."""
        text = "" if self.is_binary else self.head.decode(self.encoding, "replace")
        return self._unfenced(text.lstrip("\ufeff")).lstrip()

    @property
    def encoding(self) -> str:
        return next(iter(self._readings))

    @cached_property
    def _readings(self) -> dict[str, str]:
        if not self.options.encoding:
            served_as = re.search(r"charset=\"?([\w-]+)", self.media_type)
            readings = readings_of(self.file, served_as[1] if served_as else "")
            return {name: _first_line_that_differs(text, readings.values()) for name, text in readings.items()}
        if codec := codec_named(self.options.encoding):
            return {codec: ""}
        raise InputError(f"{self.options.encoding!r} is not an encoding. Try utf-8, utf-16, shift_jis or cp1252.")

    def with_encoding_told(self, document: Document) -> Document:
        """The document, saying how the bytes were read where that was not certain."""
        if "_readings" not in vars(self) or self.options.encoding or self.encoding.startswith("utf"):
            return document
        facts = {"file": self.name, "encoding": self.encoding.replace("cp932", "Shift_JIS")}
        if len(self._readings) == 1:
            return replace(document, notices=(*document.notices, remark("file_encoding", **facts)))
        rivals = "; ".join(f"{name}: {line}" for name, line in list(self._readings.items())[1:4])
        cause = remark("file_encoding_ambiguous", **facts, text=self._readings[self.encoding], rivals=rivals)
        choice = UnsettledOption(
            option="encoding", cause=cause, values=tuple(self._readings.items()), taken=self.encoding
        )
        return replace(document, notices=(*document.notices, cause), choices=(*document.choices, choice))

    def rewound(self) -> BinaryIO:
        self.file.seek(0)
        return self.file

    @contextmanager
    def reader(self) -> Iterator[TextIO]:
        """The text as a stream, with every kind of line ending as a newline."""
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        stream = io.TextIOWrapper(self.rewound(), encoding, errors="replace")
        try:
            yield stream
        except UnicodeError as error:
            raise self.refusal(f"is not {self.encoding} text. Name its encoding (option `encoding`)") from error
        finally:
            if not self.file.closed:
                stream.detach()

    def lines(self) -> Iterator[str]:
        with self.reader() as stream:
            while block := stream.read(_BLOCK_CHARACTERS):
                end = "" if block.endswith("\n") else stream.readline(limits.LINE_CHARACTERS)
                lines = io.StringIO(block := block + end, newline="\n").readlines()
                if len(lines[-1]) >= limits.LINE_CHARACTERS:
                    raise TooLargeError(
                        f"{self.name} has a line of over {limits.LINE_CHARACTERS:,} characters. Split it."
                    )
                yield from map(self._cleaned, lines) if any(mark in block for mark in _STRAY_MARKS) else lines

    def _cleaned(self, line: str) -> str:
        line = line.lstrip("\ufeff").replace("\0", "").replace("\x1a", "")
        return self._unfenced(line) if line.startswith("```") else line

    def text(self, limit: int = limits.PAGE_BYTES) -> str:
        self.require_at_most(limit)
        with self.reader() as stream:
            return self._unfenced(stream.read().lstrip("\ufeff").replace("\0", "").removesuffix("\x1a"))

    def require_at_most(self, limit: int) -> None:
        if self.exceeds(limit):
            raise TooLargeError(
                f"{self.name} is over the {limit // limits.MEGABYTE} MB limit for its format. "
                "Split it, or save it as CSV or JSON Lines, which may be of any size."
            )

    def refusal(self, cause: str) -> InputError:
        return InputError(f"{self.name} {cause}.")

    def credited(self, credit: str) -> "OpenFile":
        return self if self.origin.credit else replace(self, origin=replace(self.origin, credit=credit))

    def in_system(self, crs: str) -> "OpenFile":
        """With the coordinate system that the file names, unless the user has named one."""
        return self if self.options.crs or not crs else replace(self, options=replace(self.options, crs=crs))

    @staticmethod
    def _unfenced(text: str) -> str:
        """Data copied from a chat comes between Markdown fences."""
        return re.sub(r"^```\w*[ \r]*$", "", text, flags=re.M) if text.startswith("```") else text


def _is_mostly_controls(text: str) -> bool:
    return len(re.findall("[\x00-\x08\x0e-\x19]", text.rstrip("\0"))) > max(2, len(text) // 100)


def _first_line_that_differs(text: str, rivals: Iterable[str]) -> str:
    others = [rival for rival in rivals if rival is not text]
    lines = islice((line for line in text.splitlines() if not line.isascii()), 200 if others else 0)
    line = max(lines, key=lambda line: sum(line not in rival for rival in others), default="")
    start = next((index for index, letter in enumerate(line) if not letter.isascii()), 0)
    return line[max(0, start - 20) : start + 30]
