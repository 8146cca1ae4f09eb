"""XML as a stream of elements, in any encoding, with no entities and no fetching."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from geoagent.formats.opened import OpenFile

Element = Any  # lxml's, which is imported only once a file needs it

_CHUNK_CHARACTERS = 200_000
_ROOT = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*+<(?:[\w.-]+:)?([\w.-]+)[\s/>]", re.S | re.I
)


def root_of(opened: OpenFile) -> str:
    """The root element's name in lower case; empty where the file does not open as markup."""
    match = _ROOT.match(opened.opening)
    return match[1].lower() if match else ""


def without_declaration(text: str) -> str:
    """The declaration names an encoding that decoded text no longer has."""
    return re.sub(r"\A[\s\ufeff]*<\?xml\s[^>]*\?>", "", text)


def refuse_entities(opened: OpenFile) -> None:
    if re.search(r"<!DOCTYPE[^\[>]*\[.*<!ENTITY", opened.opening, re.S):
        raise opened.refusal("declares XML entities, which are not read. Remove its DOCTYPE, or export it again")


def events(opened: OpenFile) -> Iterator[tuple[str, Element]]:
    """Each element's "start" and "end". The parser refuses nesting beyond 256 levels."""
    from lxml import etree

    refuse_entities(opened)
    parser = etree.XMLPullParser(
        ("start", "end"), resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True, remove_pis=True
    )
    try:
        with opened.reader() as stream:
            chunk = without_declaration(stream.read(_CHUNK_CHARACTERS))
            while chunk:
                parser.feed(chunk.replace("\x1a", "").encode())
                yield from parser.read_events()
                chunk = stream.read(_CHUNK_CHARACTERS)
        parser.close()
    except etree.XMLSyntaxError as error:
        raise opened.refusal(f"is not well-formed XML: {error.msg}. Mend it there, or export it again") from error


def elements(opened: OpenFile, names: Collection[str]) -> Iterator[Element]:
    """Each complete element with one of these names. It is dropped from the tree afterwards, to save memory."""
    for event, element in events(opened):
        if event == "end" and name_of(element) in names:
            yield element
            drop(element)


def expect_a_row_for_each(name: str, opened: OpenFile) -> None:
    """Of the elements of that name."""
    if limit := opened.limit_in_reach_of(f"<{name}", f":{name}"):
        limit.expect_each(_start_tags(name, opened))


def _start_tags(name: str, opened: OpenFile) -> Iterator[str]:
    """Found without parsing, which takes twenty times as long. One that lies across two chunks is missed."""
    pattern = re.compile(rf"<(?:\w+:)?{re.escape(name)}[\s/>]")
    with opened.reader() as stream:
        while chunk := stream.read(_CHUNK_CHARACTERS):
            yield from pattern.findall(chunk)


def drop(element: Element) -> None:
    element.clear()
    if (previous := element.getprevious()) is not None and not len(previous) and not previous.text:
        element.getparent().remove(previous)


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]


def text_in(element: Element | None) -> str:
    return "" if element is None else "".join(element.itertext()).strip()


def child_text(element: Element | None, name: str) -> str:
    return "" if element is None else text_in(element.find(f"{{*}}{name}"))
