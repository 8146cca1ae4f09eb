"""XML of no known kind, such as a feed or a database's export: read like JSON of the same shape."""

from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice
from typing import Any

from geoagent.domain.documents import Document
from geoagent.formats import limits
from geoagent.formats.nested import LONG_LIST, are_rows, records_in, require_shallow
from geoagent.formats.opened import OpenFile
from geoagent.formats.records import read_columns
from geoagent.formats.xml_stream import Element, drop, events, expect_a_row_for_each, name_of, root_of


def recognises(opened: OpenFile) -> bool:
    return bool(root_of(opened)) and (opened.opening.startswith("<?xml") or opened.suffix in (".xml", ".rss", ".atom"))


def read(opened: OpenFile) -> Iterator[Document]:
    opened.require_at_most(limits.WHOLE_FILE_BYTES)
    if opened.limit_in_reach_of("<") and (name := _name_of_its_rows(opened)):
        expect_a_row_for_each(name, opened)
    ((_, [root]),) = deque(_siblings(opened), maxlen=1)
    return read_columns(records_in(require_shallow(root, opened)), opened)


def _siblings(opened: OpenFile) -> Generator[tuple[str, list[Any]]]:
    """As each element ends, its name, and the values so far of that name under its parent. The root comes last."""
    open_elements: list[dict[str, list[Any]]] = [{}]
    for event, element in events(opened):
        if event == "start":
            open_elements.append({})
        else:
            name, value = name_of(element), _value(element, open_elements.pop())
            (values := open_elements[-1].setdefault(name, [])).append(value)
            drop(element)
            yield name, values


def _name_of_its_rows(opened: OpenFile) -> str:
    with closing(_siblings(opened)) as ended:
        long_lists = (each for each in islice(ended, 200 * LONG_LIST) if len(each[1]) == LONG_LIST)
        return next((name for name, values in long_lists if are_rows(values)), "")


def _value(element: Element, children: dict[str, list[Any]]) -> Any:
    attributes = {key: value for key, value in element.attrib.items() if not key.startswith("{")}
    text = (element.text or "").strip()
    if not children and (text or not attributes):
        return {attributes["name"]: text} if name_of(element) in ("field", "column") and "name" in attributes else text
    for key in ("field", "column"):  # <field name="title">…</field>, as databases export rows
        if all(isinstance(field, dict) and len(field) == 1 for field in children.get(key, [None])):
            attributes |= {name: value for field in children.pop(key) for name, value in field.items()}
    return attributes | {name: values if len(values) > 1 else values[0] for name, values in children.items()}
