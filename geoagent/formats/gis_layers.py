"""Shapefiles, GeoPackages and FlatGeobuf, through GDAL."""

import math
import shutil
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from geoagent.domain.documents import Document
from geoagent.formats.archives import Allowance, is_zip, members, zip_entries
from geoagent.formats.nested import text_of
from geoagent.formats.opened import OpenFile
from geoagent.formats.records import Record, filled, read_columns
from geoagent.formats.shapes import Shape, shape_of_wkb

SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg", ".sbn", ".sbx", ".qix", ".qmd", ".qpj")
_SHAPES = b"\0\0\x27\x0a"
_SUFFIXES = {b"SQLite format 3": ".gpkg", b"fgb\x03": ".fgb", _SHAPES: ".shp"}


def recognises(opened: OpenFile) -> bool:
    if opened.head.startswith(b"SQLite"):
        return opened.head[68:70] == b"GP"
    return opened.head.startswith(tuple(_SUFFIXES))


def has_shapefiles(opened: OpenFile) -> bool:
    return is_zip(opened) and any(entry.filename.lower().endswith(".shp") for entry in zip_entries(opened))


def is_part_of_a_shapefile(name: str) -> bool:
    return name.lower().endswith((*SHAPEFILE_PARTS, ".shp.xml"))


def read(opened: OpenFile) -> Iterator[Document]:
    suffix = next(suffix for magic, suffix in _SUFFIXES.items() if opened.head.startswith(magic))
    if suffix == ".shp":
        raise opened.refusal("is one part of a shapefile. Give a ZIP or a folder that has its .dbf, .shx and .prj too")
    with TemporaryDirectory() as folder:
        yield from _layers(_copied(opened, Path(folder, f"layers{suffix}")), opened)


def read_shapefiles(archive: OpenFile, allowance: Allowance) -> Iterator[Document]:
    """The parts are copied out under names of ours, so that GDAL opens nothing else."""
    with TemporaryDirectory() as folder:
        numbers: dict[str, int] = {}
        shapefiles: dict[Path, OpenFile] = {}
        for member in members(archive, allowance, lambda name: name.lower().endswith(SHAPEFILE_PARTS[:5])):
            number = numbers.setdefault(str(PurePosixPath(member.name).with_suffix("")).lower(), len(numbers))
            path = _copied(member, Path(folder, f"{number}{member.suffix}"))
            if member.suffix == ".shp":
                if not member.head.startswith(_SHAPES):
                    raise member.refusal("is a damaged shapefile. Export it again")
                shapefiles[path] = member
        for path, member in shapefiles.items():
            yield from _layers(path, member)


def _copied(opened: OpenFile, path: Path) -> Path:
    with path.open("wb") as copy:
        shutil.copyfileobj(opened.rewound(), copy)
    return path


def _layers(path: Path, opened: OpenFile) -> Iterator[Document]:
    try:
        import pyogrio
    except ImportError:
        raise opened.refusal("needs the gis extra: pip install 'geoagent-maps[gis]'. Or save it as GeoJSON") from None
    try:
        with warnings.catch_warnings(action="ignore"):
            layers = [str(name) for name, geometry in pyogrio.list_layers(path) if geometry]
            wanted = [name for name in layers if name == opened.options.sheet] or layers
            if opened.limit:
                opened.limit.expect(sum(pyogrio.read_info(path, name)["features"] for name in wanted))
            encoding = opened.options.encoding or None if path.suffix == ".shp" else None
            tables = [pyogrio.raw.read(path, name, encoding, force_2d=True, datetime_as_string=True) for name in wanted]
    except (RuntimeError, ValueError, LookupError) as error:
        cause = str(error).replace(str(path.parent), "")[:200]
        raise opened.refusal(f"cannot be read ({cause}). Export it again, with all of its parts") from error
    for name, (about, _, geometries, columns) in zip(wanted, tables, strict=True):
        label = f"{name} feature" if len(layers) > 1 else "feature"
        records = _records(label, list(about["fields"]), geometries, columns)
        documents = read_columns(records, opened.in_system(about["crs"] or ""))
        yield from (replace(document, title=name if len(layers) > 1 else opened.stem) for document in documents)


def _records(label: str, headers: list[str], geometries: Any, columns: Sequence[Any]) -> Iterator[Record]:
    for number, (wkb, *values) in enumerate(zip(geometries, *(each.tolist() for each in columns), strict=True), 1):
        given = {header: value for header, value in zip(headers, values, strict=True) if _is_a_value(value)}
        cells = filled((header, text_of(value)) for header, value in given.items())
        yield Record(f"{label} {number}", cells, shape=(wkb and shape_of_wkb(wkb)) or Shape(), given=given)


def _is_a_value(value: object) -> bool:
    return value is not None and not isinstance(value, bytes) and not (isinstance(value, float) and math.isnan(value))
