"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import Any

from geoagent.domain.documents import Document, UnsettledOption
from geoagent.domain.errors import TooLargeError
from geoagent.domain.remarks import remark
from geoagent.formats import limits
from geoagent.formats.archives import is_zip, zip_entries
from geoagent.formats.nested import text_of
from geoagent.formats.opened import OpenFile
from geoagent.formats.row_counts import ROWS_ABOVE_THE_DATA
from geoagent.formats.sheet_layouts import SheetLayout, column_number, sheet_layouts
from geoagent.formats.tables import Row, header_score, read_table

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError, KeyError)
_CELL_REFERENCE = re.compile(rb"""\sr=["']([A-Z]{1,3})(\d{1,9})["'][^<>/]*>""")  # of a cell that holds something


def recognises(opened: OpenFile) -> bool:
    if opened.head.startswith(_OLD_OFFICE) or b"opendocument.spreadsheet" in opened.head[:100]:
        return True
    return is_zip(opened) and any(entry.filename.startswith("xl/workbook.") for entry in zip_entries(opened))


def read(opened: OpenFile) -> Iterator[Document]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        _require_modest(opened)
        workbook = CalamineWorkbook.from_filelike(opened.rewound())
        names, layouts = _wanted_sheets(workbook, opened), sheet_layouts(opened)
        read_names = []
        for sheet in map(workbook.get_sheet_by_name, names):
            if len(names) == 1 or _has_places(sheet, layouts[sheet.name]):
                read_names.append(sheet.name)
                yield from _read_sheet(sheet, layouts[sheet.name], opened, alone=len(names) == 1)
        if not read_names and names:
            sheet = max(map(workbook.get_sheet_by_name, names), key=lambda each: each.height * each.width)
            read_names.append(sheet.name)
            yield from _read_sheet(sheet, layouts[sheet.name], opened, alone=False)
    except (CalamineError, *_DAMAGE) as error:
        raise opened.refusal(
            f"cannot be read as a workbook ({error}). Save it again as XLSX, with no password"
        ) from error
    if passed := [name for name in workbook.sheet_names if name not in read_names and not opened.options.sheet]:
        cause = remark("file_sheets_passed", file=opened.name, sheets=", ".join(passed))
        values = tuple((name, name) for name in workbook.sheet_names)
        choice = UnsettledOption(option="sheet", cause=cause, values=values, taken=read_names[0] if read_names else "")
        yield Document(origin=opened.origin, notices=(cause,), choices=(choice,))


def _wanted_sheets(workbook: Any, opened: OpenFile) -> list[str]:
    names: list[str] = workbook.sheet_names
    wanted = opened.options.sheet
    if not wanted:
        return [sheet.name for sheet in workbook.sheets_metadata if str(sheet.visible).endswith(".Visible")]
    chosen = [name for name in names if name.casefold() == wanted.casefold()]
    chosen = chosen or [name for number, name in enumerate(names, 1) if str(number) == wanted]
    if not chosen:
        raise opened.refusal(f"has no sheet {wanted!r}. Its sheets are: {', '.join(names)}")
    return chosen


def _has_places(sheet: Any, layout: SheetLayout) -> bool:
    return any(header_score(cells) >= 3 for _, cells in islice(_rows(sheet, layout), 30))


def _read_sheet(sheet: Any, layout: SheetLayout, opened: OpenFile, alone: bool) -> Iterator[Document]:
    opened = opened if alone else replace(opened, name=f"{opened.name} [{sheet.name}]")
    if opened.limit and sheet.height > opened.limit.left:
        besides = ROWS_ABOVE_THE_DATA + len(layout.hidden_rows)
        opened.limit.expect_each((row for row in sheet.iter_rows() if any(row)), besides)
    yield from read_table(_rows(sheet, layout), opened, "row" if alone else f"{sheet.name} row")
    if sheet.start is not None:
        rows = sum(sheet.start[0] <= row <= sheet.end[0] for row in layout.hidden_rows)
        columns = sum(sheet.start[1] <= column <= sheet.end[1] for column in layout.hidden_columns)
        if rows or columns:
            notice = remark("file_cells_hidden", file=opened.name, rows=rows, columns=columns)
            yield Document(origin=opened.origin, notices=(notice,))


def _rows(sheet: Any, layout: SheetLayout) -> Iterator[Row]:
    """Only what a reader of the sheet sees. A cell merged over several rows belongs to each of them."""
    if sheet.start is None:
        return
    left = sheet.start[1]
    shown = [column for column in range(left, sheet.end[1] + 1) if column not in layout.hidden_columns]
    merged: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        merged.setdefault(top, []).append((column, bottom))
    carried: dict[int, tuple[str, int]] = {}
    for index, row in enumerate(sheet.iter_rows()):
        cells = {column: _cell_text(row[column - left]) for column in shown if column - left < len(row)}
        if layout.links:
            cells = {column: _linked(text, layout.links.get((index, column))) for column, text in cells.items()}
        if any(cells.values()):
            carried |= {column: (cells[column], last) for column, last in merged.get(index, ()) if column in cells}
            cells |= {column: text for column, (text, last) in carried.items() if index <= last}
            if index not in layout.hidden_rows:
                yield index + 1, list(cells.values())


def _linked(text: str, url: str | None) -> str:
    return f"[{text}]({url})" if url and url != text and url.startswith(("http", "geo:")) else text


def _cell_text(cell: object) -> str:
    if isinstance(cell, datetime | time):
        return cell.isoformat(timespec="minutes").removesuffix("T00:00")
    if isinstance(cell, timedelta):
        return "{:02}:{:02}".format(*divmod(round(cell.total_seconds() / 60), 60))
    return cell.isoformat() if isinstance(cell, date) else text_of(cell)


def _require_modest(opened: OpenFile) -> None:
    """A sheet is loaded as a full grid, so one stray cell far from the rest could take all the memory."""
    opened.require_at_most(limits.WHOLE_FILE_BYTES)
    if not is_zip(opened):
        return
    with zipfile.ZipFile(opened.rewound()) as archive:
        entries = archive.infolist()
        if sum(entry.file_size for entry in entries) > limits.WORKBOOK_BYTES or any(
            _grid_cells(archive, entry) > limits.WORKBOOK_CELLS for entry in entries if "worksheets/" in entry.filename
        ):
            raise TooLargeError(
                f"{opened.name} is over the limit for a workbook ({limits.WORKBOOK_CELLS:,} cells a sheet, "
                f"{limits.WORKBOOK_BYTES // limits.MEGABYTE} MB unpacked). "
                "Save the sheet as CSV, which may be of any size."
            )


def _grid_cells(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> int:
    columns, rows, tail = {b"A"}, 0, b""
    with archive.open(entry) as stream:
        while chunk := stream.read(limits.MEGABYTE):
            references = _CELL_REFERENCE.findall(tail + chunk)
            columns.update(column for column, _ in references)
            rows, tail = max((rows, *(int(row) for _, row in references))), chunk[-200:]
    return rows * max(map(column_number, columns))
