"""Finding the records in nested data of any shape, as JSON and XML give it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from geoagent.domain.errors import TooLargeError
from geoagent.formats import limits, schema_org
from geoagent.formats.columns import PATH_SEPARATOR, fields_in, is_foreign, meaning_of, words
from geoagent.formats.coordinates import looks_like_position
from geoagent.formats.layout import NAMING_FIELDS
from geoagent.formats.opened import OpenFile
from geoagent.formats.records import Record, filled
from geoagent.formats.shapes import Shape, shape_of
from geoagent.formats.tables import header_score
from geoagent.text.normalise import name_key

LONG_LIST = 200  # items, from which the rest of a list can be told
_POSITION_FIELDS = frozenset({"lat", "lon", "position", "lon_lat"})
_WHERE_FIELDS = _POSITION_FIELDS | {"address", "place", "venue", "town", "map_link"}


def records_in(value: Any, path: str = "", label: str = "") -> Iterator[Record]:
    """`label` is the key above a value, which names it where nothing inside does."""
    if isinstance(value, list):
        yield from _records_in_list(value, path)
    elif isinstance(value, dict):
        yield from _records_in_object(value, path, label)
    elif isinstance(value, str) and value.strip():
        yield Record(path or "record 1", {"position" if looks_like_position(value) else "name": value.strip()})


def are_rows(items: list[Any]) -> bool:
    """Whether each of them names a place or says where one is, as a sensor's readings under one place do not."""
    places = (each for each in records_in(items) if each.shape or fields_in(each.cells) & {"name", *_WHERE_FIELDS})
    return all(isinstance(item, dict | list) for item in items) and sum(1 for _ in places) >= len(items) - 1 > 0


def text_of(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def flatten(node: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in node.items():
        header = prefix + key
        if isinstance(value, dict) and "coordinates" in value and "type" in value:
            yield from _geometry_cell(shape_of(value)).items()
        elif isinstance(value, dict):
            yield from flatten(value, header + PATH_SEPARATOR)
        elif isinstance(value, list):
            yield from _flatten_list(header, value)
        elif key.endswith("E7") and isinstance(value, int):  # Google's way to write degrees
            yield header.removesuffix("E7"), f"{value}e-7"
        else:
            yield header, text_of(value)


def _flatten_list(header: str, items: list[Any]) -> Iterator[tuple[str, str]]:
    if _is_pair(items):
        as_in_geojson = name_key(header.rpartition(PATH_SEPARATOR)[2]) == "coordinates"
        yield header + " (lon, lat)" * as_in_geojson, ", ".join(map(str, items[:2]))
    elif items and isinstance(items[0], dict):
        meaning = meaning_of(header)
        if meaning and meaning.field == "category":
            yield (
                header,
                "; ".join(text_of(item.get("name") or item.get("title")) for item in items if isinstance(item, dict)),
            )
        elif meaning:
            yield from flatten(items[0], header + PATH_SEPARATOR)
    else:
        yield header, "; ".join(text_of(item) for item in items if not isinstance(item, list | dict))


def _is_pair(value: Any) -> bool:
    return (
        isinstance(value, list)
        and len(value) in (2, 3)
        and all(isinstance(number, int | float) for number in value)
        and any(isinstance(number, float) for number in value[:2])
    )


def _records_in_list(items: list[Any], path: str) -> Iterator[Record]:
    if items and all(isinstance(item, list) and not any(isinstance(cell, dict) for cell in item) for item in items):
        yield from _records_in_rows(items, path)
        return
    for index, item in enumerate(items):
        yield from records_in(item, f"{path}[{index}]")


def _records_in_rows(rows: list[list[Any]], path: str, headers: list[Any] | None = None) -> Iterator[Record]:
    if headers is None and header_score([text_of(cell) for cell in rows[0]]):
        headers, rows = rows[0], rows[1:]
    names = [text_of(header) for header in headers or ()] or [f"column {n + 1}" for n in range(max(map(len, rows)))]
    for index, row in enumerate(rows):
        yield Record(f"{path}[{index}]", filled(flatten(dict(zip(names, row, strict=False)))))


def _records_in_object(node: dict[str, Any], path: str, label: str) -> Iterator[Record]:
    if _is_feature(node) or (
        isinstance(node.get("type"), str)
        and ("coordinates" in node or "geometries" in node)
        and len(node) <= 3
        and "name" not in node
    ):
        yield _feature(node, path)
    elif schema_org.is_marked_up(node) and (things := list(schema_org.things_in(node))):
        yield from (Record(path or "record 1", cells) for cells in things)
    elif table := _as_table(node):
        yield from _records_in_rows(table[1], path, table[0])
    elif not schema_org.is_marked_up(node):
        yield from _records_in_plain_object(node, path, label)


def _records_in_plain_object(node: dict[str, Any], path: str, label: str) -> Iterator[Record]:
    cells = filled(flatten(node))
    fields = fields_in(cells) - {"id"}
    if children := _collections(node, fields):
        cells = filled(flatten({key: value for key, value in node.items() if key not in children}))
        fields = fields_in(cells)
    if fields & _POSITION_FIELDS or (cells and not children and (fields or not label)):
        unnamed = label and not fields & {"name", "venue"}
        yield Record(
            path or "record 1", {"name": label, **cells} if unnamed else cells, given=None if children else node
        )
    for key, child in children.items():
        where = f"{path}{PATH_SEPARATOR}{key}".lstrip(PATH_SEPARATOR)
        if _is_pair(child) or isinstance(child, str):
            yield Record(where, filled(flatten({"name": key, "position": child})))
        elif "name" in fields and fields & {"date", "start"} and name_key(key).removesuffix("s") in words("venues"):
            for venue in records_in(child, where):  # one event in several places
                yield replace(venue, cells=cells | filled(flatten({"location": dict(venue.cells)})))
        else:
            yield from records_in(child, where, key)


def _collections(node: dict[str, Any], fields: set[str]) -> dict[str, Any]:
    """The members that hold records of their own, rather than describe this one."""
    nested = {key: child for key, child in node.items() if isinstance(child, list | dict) and child}
    if node.get("type") == "FeatureCollection":
        return {"features": node.get("features")}
    layers = {
        key: child
        for key, child in nested.items()
        if isinstance(child, dict) and child.get("type") == "FeatureCollection"
    }
    if layers:
        return layers
    is_place = bool(fields & _WHERE_FIELDS)
    places = {
        key: child
        for key, child in nested.items()
        if _holds_places(key, child, _POSITION_FIELDS if is_place and not _is_list_of_places(key) else _WHERE_FIELDS)
    }
    if places or is_place:
        return places
    if fields.intersection(NAMING_FIELDS):
        return {key: child for key, child in nested.items() if name_key(key) in words("collections")}
    return nested or {key: text for key, text in node.items() if isinstance(text, str) and looks_like_position(text)}


def _is_list_of_places(key: str) -> bool:
    return name_key(key) in words("collections") or name_key(key).removesuffix("s") in words("venues")


def _holds_places(key: str, child: Any, signs: frozenset[str]) -> bool:
    """Whether a member's items have one of the fields in `signs`, or hold lists of items that do."""
    describes_parent = name_key(key) in words("wrappers") or name_key(key) in words("venues")
    if isinstance(child, dict):
        if not describes_parent and not is_foreign(key) and _POSITION_FIELDS & fields_in(dict(flatten(child))):
            return True
        return any(isinstance(inner, list) and _holds_places(name, inner, signs) for name, inner in child.items())
    if is_foreign(key) or (describes_parent and len(child) == 1 and meaning_of(key)):
        return False
    return any(
        signs & fields_in(dict(flatten(item)))
        or any(isinstance(inner, list) and _holds_places(name, inner, signs) for name, inner in item.items())
        for item in child[:20]
        if isinstance(item, dict)
    )


def _as_table(node: dict[str, Any]) -> tuple[list[Any], list[list[Any]]] | None:
    """Columns of equal length, or a list of headers beside a list of rows."""
    headers = node.get("columns") or node.get("headers") or node.get("fields")
    rows = node.get("data") or node.get("rows") or node.get("values")
    if isinstance(headers, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        return headers, rows
    if len(node) < 2 or not all(isinstance(column, list | dict) for column in node.values()):
        return None
    columns = [list(c.values()) if isinstance(c, dict) and all(map(str.isdigit, c)) else c for c in node.values()]
    flat = all(
        isinstance(c, list) and len(c) == len(columns[0]) and not any(isinstance(v, dict) for v in c) for c in columns
    )
    if flat and header_score(list(node)) >= 3:
        return list(node), [list(row) for row in zip(*columns, strict=True)]
    return None


def _is_feature(node: dict[str, Any]) -> bool:
    return node.get("type") == "Feature" or ("geometry" in node and "properties" in node)


def _feature(node: dict[str, Any], path: str) -> Record:
    shape = shape_of(node.get("geometry") if _is_feature(node) else node)
    properties = node.get("properties")
    given = dict(properties) if isinstance(properties, dict) else {}
    if "id" in node and "id" not in fields_in(given):
        given["id"] = node["id"]
    cells = filled(flatten(given))
    if shape.spots:
        cells = {key: value for key, value in cells.items() if not fields_in([key]) & _POSITION_FIELDS}
        cells |= _geometry_cell(shape)
    is_drawn = shape.spots or shape.lines
    return Record(path or "record 1", cells or {"type": "Feature"}, shape=shape if is_drawn else None, given=given)


def _geometry_cell(shape: Shape) -> dict[str, str]:
    spots = ", ".join(f"{x} {y}" for y, x in shape.spots)
    return {"geometry": f"{'MULTI' * (len(shape.spots) > 1)}POINT ({spots})"} if spots else {}


def require_shallow(value: Any, opened: OpenFile) -> Any:
    level = [value]
    for _ in range(limits.JSON_DEPTH):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return value
    raise too_deep(opened)


def too_deep(opened: OpenFile) -> TooLargeError:
    return TooLargeError(
        f"{opened.name} is nested over {limits.JSON_DEPTH} levels deep. Save its places as a flat list."
    )
