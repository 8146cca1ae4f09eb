"""CSV, TSV and their kin."""

import csv
import re
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice

from geoagent.domain.documents import Document
from geoagent.formats import limits
from geoagent.formats.layout import is_fine_degrees
from geoagent.formats.opened import OpenFile
from geoagent.formats.row_counts import ROWS_ABOVE_THE_DATA
from geoagent.formats.tables import Row, header_score, read_table
from geoagent.text.list_items import BULLET

_SEPARATORS = ",\t;|"
_END = "\x1a"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*$', re.I | re.M)


def recognises(opened: OpenFile) -> bool:
    """A table under another name: rows of one width, with tabs, a header that we know or coordinates."""
    if opened.suffix in (".md", ".markdown"):
        return False
    separator = _separator(opened.opening)
    rows = _sample(opened.opening, separator)
    width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    regular = width > 1 and count > 1 and count * 3 >= len(rows) * 2 and not opened.opening.startswith("|")
    headed = any(len(row) == width and header_score(row) >= 3 for row in rows[:5])
    headed |= bool(rows) and header_score(rows[0]) >= 2 and f"{separator} " not in opened.opening[:2000]
    copied_from_a_sheet = (
        separator == "\t" and sum(bool(row[0].strip(" •-*.)0123456789")) or width > 2 for row in rows) > 1
    )
    is_a_list = all(len(row) == 2 for row in rows) or any(map(BULLET.match, (row[0] for row in rows)))
    regular = regular and (headed or separator != "," or not is_a_list or '","' in opened.opening[:2000])
    is_quoted = f'"{separator}"' in opened.opening[:2000]
    is_machine_made = is_quoted or (width > 2 and f"{separator} " not in opened.opening[:2000])
    return regular and (
        is_machine_made
        or headed
        or copied_from_a_sheet
        or all(sum(map(is_fine_degrees, row)) == 2 for row in rows[1:10])
    )


def read(opened: OpenFile) -> Iterator[Document]:
    if limit := opened.limit_in_reach_of("\n") or opened.limit_in_reach_of("\r"):
        with closing(_rows(opened)) as rows:
            limit.expect_each((row for row in rows if any(row[1])), besides=ROWS_ABOVE_THE_DATA)
    return read_table(_rows(opened), opened)


def _rows(opened: OpenFile) -> Generator[Row]:
    separator = _separator(opened.opening)
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    number, lines_read = 0, 0
    reader = csv.reader(_with_end_mark(opened.lines()), delimiter=separator, skipinitialspace=separator != "\t")
    try:
        for number, cells in enumerate(reader, 1):
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                raise opened.refusal(
                    f"has a quotation mark on line {lines_read + 1} that is never closed. Close or remove it"
                )
            lines_read = reader.line_num
            if number > 1 or not _EXCEL_HINT.match(opened.opening):
                yield number, cells
    except csv.Error as error:
        raise opened.refusal(
            f"cannot be read after row {number} ({error}). Look for an unclosed quotation mark"
        ) from error


def _with_end_mark(lines: Iterator[str]) -> Iterator[str]:
    """The csv module lets an open quotation swallow the rest of a file; a swallowed mark shows that it did."""
    yield from lines
    yield _END


def _separator(opening: str) -> str:
    if hint := _EXCEL_HINT.match(opening):
        return hint[1]
    return max(_SEPARATORS, key=lambda separator: _fit(_sample(opening, separator)))


def _sample(opening: str, separator: str) -> list[list[str]]:
    lines = re.split(r"\r\n?|\n", opening)
    return [
        row for row in islice(csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t"), 40) if row
    ]


def _fit(rows: list[list[str]]) -> tuple[int, int]:
    """First how well some row reads as a header, then how many rows share one width."""
    split = [row for row in rows if len(row) > 1]
    widths = Counter(map(len, split))
    return max(map(header_score, split[:15]), default=0), max(widths.values(), default=0)
