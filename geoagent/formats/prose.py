"""Plain text and Markdown."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date

from geoagent.domain.documents import Document
from geoagent.formats.line_lists import is_a_list, split_off_records
from geoagent.formats.links import label_and_link
from geoagent.formats.opened import OpenFile
from geoagent.formats.records import read_records
from geoagent.formats.tables import is_table_of_places, read_table
from geoagent.text.list_items import SENDER

_TABLE = re.compile(r"(?:^\|.*\n?)+", re.M)
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_FRONT_MATTER = re.compile(r"---\n((?:.*\n){1,60}?)---\n")


def recognises(opened: OpenFile) -> bool:
    return not opened.is_binary


def read(opened: OpenFile) -> Iterator[Document]:
    text = opened.text().strip()
    about: dict[str, str] = {}
    if (front := _FRONT_MATTER.match(text)) and (
        about := dict(re.findall(r"^(\w+): *[\"']?(.*?)[\"']?$", front[1], re.M))
    ):
        text = text[front.end() :].strip()
    document = document_of(text, opened)
    yield replace(document, title=about.get("title") or document.title, published=iso_date(about.get("date", "")))


def document_of(text: str, opened: OpenFile) -> Document:
    """Tables of places, and lines that carry a position, become records. The rest stays text."""
    heading = re.match(r"# +(.+)", text)
    parts, text = _split_off_tables(SENDER.sub("- ", text), opened)
    is_list = not parts and is_a_list(text)
    if is_list and opened.limit and text.count("\n") > opened.limit.left:
        opened.limit.expect_each(line for line in io.StringIO(text) if line.strip())
    records, text = split_off_records(text)
    parts += read_records(records, opened)
    return Document(
        origin=opened.origin,
        title=heading[1] if heading else opened.stem,
        text=text.rstrip(),
        is_list=is_list,
        listings=tuple(listing for part in parts for listing in part.listings),
        unreadable=tuple(row for part in parts for row in part.unreadable),
        notices=tuple(notice for part in parts for notice in part.notices),
        columns=tuple(column for part in parts for column in part.columns),
        choices=tuple(choice for part in parts for choice in part.choices),
    )


def _split_off_tables(text: str, opened: OpenFile) -> tuple[list[Document], str]:
    tables: list[Document] = []

    def taken(table: re.Match[str]) -> str:
        lines = [line.strip().removeprefix("|").removesuffix("|") for line in table[0].splitlines()]
        rows = [[_cell(cell) for cell in line.split("|")] for line in lines if line.strip("|-: ")]
        if not (is_table_of_places(rows) or (len(rows) > 1 and table[0].strip() == text.strip())):
            return table[0]
        tables.extend(read_table(enumerate(rows, 1), opened, f"table {len(tables) + 1} row"))
        return ""

    return tables, _TABLE.sub(taken, text)


def _cell(written: str) -> str:
    text = written.strip(" *")
    return text if label_and_link(text)[1] else _LINK.sub(r"\1", text)


def iso_date(text: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(text[:10])
    return None
