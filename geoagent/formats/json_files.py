"""JSON, JSON Lines and GeoJSON."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from geoagent.domain.documents import Document
from geoagent.domain.remarks import remark
from geoagent.formats import limits
from geoagent.formats.nested import LONG_LIST, are_rows, records_in, require_shallow, too_deep
from geoagent.formats.opened import OpenFile
from geoagent.formats.projections import system_named
from geoagent.formats.records import Record, read_columns
from geoagent.formats.row_counts import RowLimit

_STREAMED_FROM_BYTES = 20 * limits.MEGABYTE
_OPENING = re.compile(r'\{\s*["}]|\[\s*(?:[\[{\]]|"[^\n]*?"\s*[,\]])')
_STRING = r'"(?:[^"\\]++|\\.)*+(?:"|\\?\Z)'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)", re.S)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])", re.S)
_SURROGATE = re.compile("[\ud800-\udfff]")


def recognises(opened: OpenFile) -> bool:
    return opened.suffix not in (".md", ".markdown") and _OPENING.match(opened.opening) is not None


def read(opened: OpenFile) -> Iterator[Document]:
    try:
        records, crs = _records(opened)
        yield from read_columns(records, opened.in_system(crs))
    except RecursionError as error:
        raise too_deep(opened) from error


def parse_file(opened: OpenFile) -> Any:
    try:
        return require_shallow(parse_leniently(opened.text(limits.WHOLE_FILE_BYTES)), opened)
    except ValueError as error:
        raise opened.refusal(f"is not valid JSON: {error}. Mend it there, or export it again") from error
    except RecursionError as error:
        raise too_deep(opened) from error


def parse_leniently(text: str) -> Any:
    """Also takes what hand-edited files have: comments, trailing commas and line breaks in strings."""
    try:
        value = json.loads(text, strict=False)
    except json.JSONDecodeError:
        for extra in (_COMMENT, _TRAILING_COMMA):
            text = extra.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
        value = json.loads(text, strict=False)
    if "\\ud" in text or "\\uD" in text:  # half of a pair, from a program that cut a string short, cannot be stored
        value = json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    return value


def _records(opened: OpenFile) -> tuple[Iterator[Record], str]:
    """With the coordinate system that the file names, as GeoJSON once did and ArcGIS does."""
    if _has_a_value_per_line(opened):
        if limit := opened.limit_in_reach_of("\n"):
            limit.expect_each(line for line in opened.lines() if line.lstrip().startswith("{"))
        return _line_records(opened), ""
    if limit := opened.limit_in_reach_of("{", "["):
        _count_its_long_list(opened, limit)
    if opened.exceeds(_STREAMED_FROM_BYTES) and (prefix := _first_list_of_objects(opened)):
        named = re.search(r'"(?:crs|spatialReference)"[^\[]{0,200}', opened.opening)
        return _streamed_records(opened, prefix), system_named(named[0]) if named else ""
    value = parse_file(opened)
    about = value if isinstance(value, dict) else {}
    return records_in(value), system_named(str(about.get("crs") or about.get("spatialReference") or ""))


def _has_a_value_per_line(opened: OpenFile) -> bool:
    first, _, rest = opened.opening.replace("\r", "\n").partition("\n")
    if opened.suffix in (".jsonl", ".ndjson") and first.strip() not in ("[", "{"):
        return True
    with suppress(ValueError):
        return bool(rest.strip() and json.loads(first))
    return False


def _line_records(opened: OpenFile) -> Iterator[Record]:
    for number, line in enumerate(opened.lines(), 1):
        if line.strip() and not line.startswith(("#", "//")):
            try:
                value = parse_leniently(line.strip().removesuffix(","))
            except ValueError:
                yield Record(f"line {number}", {}, fault=remark("row_not_json", text=line.strip()[:80]))
            else:
                yield from records_in(require_shallow(value, opened), f"line {number}")


class _Utf8:
    """What ijson reads: the text as UTF-8, whatever the file's encoding."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def read(self, size: int) -> bytes:
        return str(self._stream.read(size)).encode()


def _first_list_of_objects(opened: OpenFile) -> str | None:
    """ijson's prefix for the first long list, which in a big file is the list of records."""
    import ijson

    counts: dict[str, int] = {}
    with opened.reader() as stream:
        try:
            for prefix, event, _ in islice(ijson.parse(_Utf8(stream)), 2_000_000):
                if event == "start_map" and prefix.split(".")[-1] == "item":
                    counts[prefix] = counts.get(prefix, 0) + 1
                    if counts[prefix] == LONG_LIST:
                        break
        except ijson.JSONError:
            return None
    longest = max(counts, key=counts.__getitem__, default="")
    return next((prefix for prefix in counts if longest.startswith(prefix)), None)


def _count_its_long_list(opened: OpenFile, limit: RowLimit) -> None:
    import ijson

    prefix = _first_list_of_objects(opened) or "item"
    with opened.reader() as stream, suppress(ijson.JSONError):  # the reader proper mends or names what is wrong
        items = ijson.items(_Utf8(stream), prefix, use_float=True)
        if are_rows(require_shallow(first := list(islice(items, LONG_LIST)), opened)):
            limit.expect_each(chain(first, items), besides=1)


def _streamed_records(opened: OpenFile, prefix: str) -> Iterator[Record]:
    import ijson

    index = 0
    with opened.reader() as stream:
        try:
            for index, item in enumerate(ijson.items(_Utf8(stream), prefix, use_float=True)):
                yield from records_in(
                    require_shallow(item, opened), f"{prefix.removesuffix('item').rstrip('.')}[{index}]"
                )
        except ijson.JSONError as error:
            raise opened.refusal(f"is not valid JSON after record {index + 1:,}. Export it again") from error
