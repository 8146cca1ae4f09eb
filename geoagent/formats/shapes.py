"""Geometries, as GeoJSON, WKT or WKB give them: spots that become pins, and lines that become tracks."""

import json
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from geoagent.formats.coordinates import Pair, middle

_WKT = re.compile(
    r"(?:SRID=(\d+);)?\s*(?=(?:(?:MULTI)?(?:POINT|LINESTRING|POLYGON)|GEOMETRYCOLLECTION)\s*Z?M?\s*\([-+\d\s(.PLM])",
    re.I,
)
_WKB = re.compile(r"(?:\\x|0x)?(0[01](?:[0-9A-F]{2}){20,})", re.I)
_FIRST_CHARACTERS = frozenset("{0\\SPLMGsplmg")
_MAY_BE_JSON_OR_WKB = re.compile(r"\0(?:\{|(?:\\x|0x)?0[01][0-9A-F]{40})", re.I)
_MAY_BE_WKT = re.compile(r"\0[SPLMG][^\0(]*\(", re.I)
_DEEPEST = 32


@dataclass(frozen=True, slots=True)
class Shape:
    """Pairs are (y, x), in degrees unless a coordinate system says otherwise."""

    spots: tuple[Pair, ...] = ()
    lines: tuple[tuple[Pair, ...], ...] = ()
    crs: str = ""


def shape_of(geometry: Any, crs: str = "") -> Shape:
    """From a GeoJSON geometry. Each of several points is a spot; an area is one spot, however many parts it has."""
    spots: list[Pair] = []
    lines: list[tuple[Pair, ...]] = []
    for kind, coordinates in _parts(geometry):
        if kind == "MultiLineString" and isinstance(coordinates, list | tuple):
            lines += [tuple(_vertices(part)) for part in coordinates]
        elif kind == "LineString":
            lines.append(tuple(_vertices(coordinates)))
        elif kind == "MultiPoint":
            spots += _vertices(coordinates)
        elif spot := middle(_vertices(coordinates)):
            spots.append(spot)
    return Shape(tuple(spot for spot in dict.fromkeys(spots) if spot != (0, 0)), tuple(lines), crs)


def _parts(geometry: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(geometry, dict):
        members = geometry.get("geometries") or [geometry.get("geometry")]
        yield from (part for member in members for part in _parts(member)) if isinstance(members, list) else ()
        if "coordinates" in geometry:
            yield geometry.get("type"), geometry["coordinates"]


def _vertices(shape: Any) -> list[Pair]:
    if not isinstance(shape, list | tuple):
        return []
    if len(shape) >= 2 and not isinstance(shape[0], list | tuple | dict):
        with suppress(TypeError, ValueError, OverflowError):
            return [(float(shape[1]), float(shape[0]))]
        return []
    return [vertex for part in shape for vertex in _vertices(part)]


def any_may_be_a_shape(cells: Iterable[str]) -> bool:
    text = "\0".join(("", *cells))
    return bool(_MAY_BE_JSON_OR_WKB.search(text) or ("(" in text and _MAY_BE_WKT.search(text)))


def shape_in(cell: str) -> Shape | None:
    """The geometry that a cell holds, if it holds one."""
    if len(cell) < 10 or cell[0] not in _FIRST_CHARACTERS:
        return None
    if cell[0] == "{":
        with suppress(ValueError, RecursionError):
            shape = shape_of(json.loads(cell if '"' in cell else cell.replace("'", '"')))
            return shape if shape.spots or shape.lines else None
    elif wkt := _WKT.match(cell):
        return _parsed(cell[wkt.end() :], wkt[1] or "") if cell.upper().count("COLLECTION") < _DEEPEST else None
    elif wkb := _WKB.fullmatch(cell):
        return shape_of_wkb(bytes.fromhex(wkb[1]))
    return None


def shape_of_wkb(data: bytes) -> Shape | None:
    return _parsed(data, "")


def _parsed(written: str | bytes, srid: str) -> Shape | None:
    import shapely

    with suppress(shapely.errors.ShapelyError, NotImplementedError, RecursionError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        read = shapely.from_wkt if isinstance(written, str) else shapely.from_wkb
        if (geometry := read(written, on_invalid="fix")) is not None:
            code = int(srid or shapely.get_srid(geometry))
            return shape_of(geometry.__geo_interface__, f"EPSG:{code}" if code > 0 else "")
    return None
