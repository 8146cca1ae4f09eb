"""Rows of cells from any kind of table: finding the header among the titles, and naming each cell."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, compress, islice, repeat, zip_longest

from geoagent.domain.documents import Document
from geoagent.domain.errors import TooLargeError
from geoagent.domain.remarks import remark
from geoagent.formats import limits
from geoagent.formats.columns import blanks, fields_in, has_word, meaning_of, words
from geoagent.formats.coordinates import looks_like_position
from geoagent.formats.layout import looks_like_address
from geoagent.formats.links import label_and_link
from geoagent.formats.opened import OpenFile
from geoagent.formats.projections import system_named
from geoagent.formats.records import Record, batches, filled, read_columns
from geoagent.formats.shapes import shape_in
from geoagent.formats.spots import spot_in
from geoagent.text.normalise import name_key

Row = tuple[int, Sequence[str]]  # its number in the file, and its cells

_SEARCHED_ROWS = 30
_WHERE_FIELDS = ("address", "position", "map_link", "venue", "place", "town")
_VALUE = re.compile(r"[-+−]?\d[\d.,/: -]*|https?://.*")
_MARKED_CELL = re.compile(r"\0(?:[\[=']|# )")  # a link, a formula or a comment
_GUARDED_FORMULA = re.compile(r"'+\s*[=+\-@＝＋－＠]")


def header_score(cells: Sequence[str]) -> int:
    """How many fields a row would fill as a header. One that holds numbers or links is hardly a header."""
    texts = [text for cell in cells[: limits.COLUMNS] if (text := cell.strip())]
    exact = {meaning.field for text in texts if (meaning := meaning_of(text)) and meaning.is_exact}
    values = sum(map(_is_value, texts))
    if len(exact) < 2 and (values or (len(texts) == 1 and not exact)):
        return 0
    return len(exact) + len(fields_in(texts))


def is_table_of_places(rows: Sequence[Sequence[str]]) -> bool:
    """Whether a table amid prose has a header that names places and says where they are."""
    fields = fields_in(rows[0]) if len(rows) > 1 else set()
    has_spots = len(rows) > 1 and any(spot_in(cell, is_about_where=False) for cell in rows[1])
    is_a_listing = "name" in fields or (
        len(rows) > 2 and len(rows[0]) > 2 and header_score(rows[0]) >= 4 and "town" in fields
    )
    return {"lat", "lon"} <= fields or has_spots or (is_a_listing and not fields.isdisjoint(_WHERE_FIELDS))


def read_table(rows: Iterable[Row], opened: OpenFile, label: str = "row") -> Iterator[Document]:
    remaining = iter(rows)
    opening = list(islice(filter(_is_filled, remaining), _SEARCHED_ROWS))
    if not opening:
        return
    if max(len(cells) for _, cells in opening) > limits.COLUMNS:
        raise TooLargeError(f"{opened.name} has over {limits.COLUMNS:,} columns. Keep only those about the places.")
    start, header_row = _find_header(opening, opened)
    width = max(len(cells) for _, cells in opening[max(start - 1, 0) :])
    headers = _distinct([*header_row, *[""] * (width - len(header_row))])
    titles = [" ".join(cells).strip("# ") for _, cells in opening[: max(start - 1, 0)]]
    records = chain.from_iterable(
        _records(batch, label, headers, header_row) for batch in batches(chain(opening[start:], remaining))
    )
    for document in read_columns(records, opened.in_system(system_named(" ; ".join(titles))), headers):
        yield replace(document, title=titles[0][:200]) if titles else document


def _find_header(rows: Sequence[Row], opened: OpenFile) -> tuple[int, Sequence[str]]:
    """The index of the first row of data, and the header, which a bare table lacks."""
    named = {name_key(header) for _, header in opened.options.columns if not header.isdecimal()}
    widths = [sum(1 for cell in cells if cell.strip()) for _, cells in rows]
    scores = [
        (header_score(cells) + 3 * len(named.intersection(map(name_key, cells)))) * (width > 1 or max(widths) < 3)
        for (_, cells), width in zip(rows, widths, strict=True)
    ]
    first = next(index for index, width in enumerate(widths) if width * 2 > max(widths) or width > 2)
    best = scores.index(max(scores))
    if scores[best] >= 3 or (scores[best] and best <= first):
        return _with_second_tier(rows, best, scores)
    values = [sum(_is_value(cell.strip()) for cell in cells) for _, cells in rows[first : first + 2]]
    if len(values) == 2 and values[0] == 0 < values[1]:
        return first + 1, rows[first][1]
    return first, ()


def _with_second_tier(rows: Sequence[Row], best: int, scores: Sequence[int]) -> tuple[int, Sequence[str]]:
    """A header may take two rows, as where "Position" stands over "Latitude" and "Longitude"."""
    if best + 1 < len(rows) and (joined := _over_units(rows[best][1], rows[best + 1][1])):
        return best + 2, joined
    for upper in (best, best - 1):
        if 0 <= upper < len(rows) - 1 and scores[upper] and scores[upper + 1] >= 3:
            tiers = list(zip_longest(rows[upper][1], rows[upper + 1][1], fillvalue=""))
            if any(not above.strip() for above, _ in tiers) and not any(_is_value(below) for _, below in tiers):
                return upper + 2, [below.strip() or above for above, below in tiers]
    return best + 1, rows[best][1]


def _over_units(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """ "Latitude" over "Deg", "Min" and "Sec"."""
    if sum(has_word(cell, "degrees") or has_word(cell, "minutes") for cell in lower if len(cell) < 9) < 4:
        return []
    headers, above = [], ""
    for cell, below in zip_longest(upper, lower, fillvalue=""):
        above = cell.strip() or above
        headers.append(f"{above} {below}".strip())
    return headers


def _is_value(text: str) -> bool:
    return bool(_VALUE.fullmatch(text)) or looks_like_position(text) or looks_like_address(text) or bool(shape_in(text))


def _is_total(cells: Sequence[str]) -> bool:
    """A label and nothing but numbers: a filling station called Total has an address or a category too."""
    if _as_a_label(cells[0]) not in words("totals"):
        return False
    return not any(character.isalpha() for cell in cells[1:] for character in cell)


def _is_comment(cells: Sequence[str], width: int) -> bool:
    return width > 1 and cells[0].startswith("# ") and not any(cells[1:])


def _distinct(header_row: Sequence[str]) -> list[str]:
    headers: dict[str, None] = {}
    for number, cell in enumerate(header_row, 1):
        header = " ".join(cell.split()).lstrip("# ") or f"column {number}"
        headers[f"{header} #{number}" if header in headers else header] = None
    return list(headers)


def _is_filled(row: Row) -> bool:
    return bool("".join(row[1]).strip())


def _records(rows: Sequence[Row], label: str, headers: Sequence[str], header_row: Sequence[str]) -> list[Record]:
    table = [cells for _, cells in rows]
    if header_row not in table and _are_plain(table, len(header_row) or len(headers)):
        filled_cells = map(compress, map(zip, repeat(headers), table), table)
        return list(map(Record, [f"{label} {number}" for number, _ in rows], map(dict, filled_cells)))
    return [
        _record(f"{label} {number}", headers, cells, len(header_row))
        for number, cells in filter(_is_filled, rows)
        if cells != header_row and not _is_comment(cells, len(headers))
    ]


def _are_plain(table: Sequence[Sequence[str]], width: int) -> bool:
    """Whether every row is data, and each of its cells is empty or stands as it is written."""
    cells = list(chain.from_iterable(table))
    return (
        all(map(any, table))
        and max(map(len, table)) <= width
        and list(map(str.strip, cells)) == cells
        and blanks().isdisjoint(map(str.lower, cells))
        and not _MARKED_CELL.search("\0".join(("", *cells)))
        and words("totals").isdisjoint([_as_a_label(row[0]) for row in table])
    )


def _as_a_label(cell: str) -> str:
    return cell.lower().strip(": ").replace(" ", "")


def _record(locator: str, headers: Sequence[str], row: Sequence[str], declared: int) -> Record:
    cells = filled(zip(headers, row, strict=False))
    for header, value in [pair for pair in cells.items() if pair[1][0] in "[='"]:
        label, link = label_and_link(value)
        if link:
            cells |= {header: label, f"{header} link": link} if label else {header: link}
        elif value[0] == "'" and _GUARDED_FORMULA.match(value):
            cells[header] = value[1:]
        elif value[0] == "=" and re.fullmatch(r'="[^"]*"', value):
            cells[header] = value[2:-1]
    if _is_total(row):
        return Record(locator, cells, fault=remark("row_of_totals"))
    if len(row) > declared > 1 and "".join(row[declared:]).strip() and fields_in(headers) & {"lat", "lon"}:
        return Record(locator, cells, fault=remark("row_too_long", locator=locator, cells=len(row), columns=declared))
    return Record(locator, cells, fault=None if cells else remark("row_without_place", text=" ".join(row).strip()[:80]))
