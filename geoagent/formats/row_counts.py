"""Refusing a file of too many rows as soon as that shows, which is mostly before any has been read as a place."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import IO

from geoagent.domain.sizes import too_many_rows
from geoagent.formats.limits import MEGABYTE

ROWS_ABOVE_THE_DATA = 30  # at most, in a table


@dataclass(slots=True)
class RowLimit:
    """How many more rows a file may have. The files inside an archive share it."""

    file: str
    left: int

    def expect(self, rows: int) -> None:
        if rows > self.left:
            raise too_many_rows(self.file)

    def expect_each(self, rows: Iterable[object], besides: int = 0) -> None:
        """Counts no further than it must. `besides` of them may turn out to be no rows."""
        for _ in islice(rows, self.left + besides, None):
            raise too_many_rows(self.file)

    def take(self, rows: int) -> None:
        self.expect(rows)
        self.left -= rows


def count_marks(file: IO[bytes], marks: Sequence[bytes]) -> int:
    count, before = 0, b""
    while chunk := file.read(MEGABYTE):
        count += sum((before[len(before) - len(mark) + 1 :] + chunk).count(mark) for mark in marks)
        before = chunk
    return count
