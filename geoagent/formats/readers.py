"""Any file of places, as documents. A file's content decides its format; its name only where the content cannot."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from geoagent.domain.documents import Document, Origin
from geoagent.domain.errors import FilesError, InputError, TooLargeError, TooManyRowsError
from geoagent.domain.remarks import Remark, remark
from geoagent.formats import (
    archives,
    calendars,
    delimited,
    geonames,
    gis_layers,
    given_places,
    gpx,
    json_files,
    kml,
    limits,
    osm,
    overpass,
    pdf,
    prose,
    spreadsheets,
    timelines,
    web_pages,
    wikivoyage,
    word,
    xml_records,
)
from geoagent.formats.columns import field_names
from geoagent.formats.layout import summarised
from geoagent.formats.opened import OpenFile
from geoagent.formats.options import NO_FIELD, ReadOptions
from geoagent.formats.projections import system_named
from geoagent.formats.row_counts import RowLimit

__all__ = ["FORMATS", "Format", "Progress", "ReadOptions", "files_in", "read_documents", "read_path"]

Progress = Callable[[str, int, int], None]  # a name, bytes done and bytes in all


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    recognises: Callable[[OpenFile], bool]
    read: Callable[[OpenFile], Iterator[Document]]
    labels: tuple[str, ...] = ()  # suffixes and media types


# The first that recognises a file's content reads it.
FORMATS = (
    Format("places", given_places.recognises, given_places.read),
    Format("GeoPackage", gis_layers.recognises, gis_layers.read),
    Format("XLSX", spreadsheets.recognises, spreadsheets.read),
    Format("DOCX", word.recognises, word.read),
    Format("PDF", pdf.recognises, pdf.read),
    Format("OpenStreetMap", osm.recognises, osm.read),
    Format("KML", kml.recognises, kml.read, (".kml",)),
    Format("GPX", gpx.recognises, gpx.read, (".gpx",)),
    Format("Wikivoyage dump", wikivoyage.recognises_dump, wikivoyage.read_dump),
    Format("HTML", web_pages.recognises, web_pages.read, (".html", ".htm", ".xhtml", "text/html")),
    Format("XML", xml_records.recognises, xml_records.read, (".xml", "application/xml", "text/xml")),
    Format("ICS", calendars.recognises, calendars.read, (".ics", "text/calendar")),
    Format("Overpass JSON", overpass.recognises, overpass.read),
    Format("Google Timeline", timelines.recognises, timelines.read),
    Format("JSON", json_files.recognises, json_files.read, (".json", ".jsonl", ".geojson", "application/json")),
    Format("GeoNames", geonames.recognises, geonames.read),
    Format("wikitext", wikivoyage.recognises_article, wikivoyage.read_article, (".wikitext", ".wiki")),
    Format("CSV", delimited.recognises, delimited.read, (".csv", ".tsv", "text/csv", "text/tab-separated-values")),
)
PROSE = Format("text", prose.recognises, prose.read)


def read_documents(
    file: BinaryIO,
    name: str,
    options: ReadOptions = ReadOptions(),
    origin: Origin | None = None,
    media_type: str = "",
    most_rows: int | None = None,
) -> Iterator[Document]:
    """Reads a seekable file lazily, and leaves it open. Raises InputError, perhaps after some documents."""
    limit = None if most_rows is None else RowLimit(name, most_rows)
    opened = OpenFile(file, name, _checked(options), origin or Origin(title=name), media_type, limit)
    return _read(opened, archives.Allowance.of(opened), depth=0)


def read_path(
    path: Path | str, options: ReadOptions = ReadOptions(), progress: Progress | None = None
) -> Iterator[Document]:
    """Reads a file, or every file under a folder."""
    path = Path(path)
    _checked(options)
    paths = files_in(path)
    shapefiles = {each.with_suffix("") for each in paths if each.suffix.lower() == ".shp"}
    paths = [
        each
        for each in paths
        if each.suffix.lower() not in gis_layers.SHAPEFILE_PARTS[1:] or each.with_suffix("") not in shapefiles
    ]
    total, done = sum(each.stat().st_size for each in paths), 0

    def read_one(each: Path, name: str) -> Iterator[Document]:
        nonlocal done
        with _with_its_parts(each) if each.suffix.lower() == ".shp" else _open(each) as file:
            for document in read_documents(file, name, options):
                if progress:
                    progress(path.name, done + file.tell(), total)
                yield document
            done += file.seek(0, io.SEEK_END)

    if path.is_dir():
        yield from _each_of(path.resolve().name, (read_one(each, each.relative_to(path).as_posix()) for each in paths))
    else:
        yield from read_one(path, path.name)
    if progress:
        progress(path.name, total, total)


def files_in(path: Path) -> list[Path]:
    """The files that `read_path` reads, in its order."""
    if path.is_dir():
        found = (each for each in path.rglob("*") if each.is_file())
        return sorted(
            each for each in found if not archives.is_clutter(PurePosixPath(each.relative_to(path).as_posix()))
        )
    if not path.exists():
        raise InputError(f"There is no file or folder {path}. Check the spelling, and quote a name that has spaces.")
    return [path]


def _with_its_parts(shapefile: Path) -> BinaryIO:
    return io.BytesIO(zipped(parts_of(shapefile), shapefile.parent))


def parts_of(shapefile: Path) -> list[Path]:
    beside = (each for each in shapefile.parent.iterdir() if each.stem == shapefile.stem)
    return sorted(each for each in beside if gis_layers.is_part_of_a_shapefile(each.name))


def zipped(paths: Iterable[Path], folder: Path) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for path in paths:
            writer.writestr(zipfile.ZipInfo(path.relative_to(folder).as_posix()), path.read_bytes())
    return archive.getvalue()


def _open(path: Path) -> BinaryIO:
    try:
        file = path.open("rb")
        if file.seekable():
            return file
        with file:
            return io.BytesIO(file.read())
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}. Check its permissions.") from error


def _checked(options: ReadOptions) -> ReadOptions:
    for field, _ in options.columns:
        if field not in (*field_names(), NO_FIELD):
            raise InputError(f"No column can fill {field!r} (option `columns`), only: {', '.join(field_names())}.")
    if options.date_order not in (None, "dmy", "mdy"):
        raise InputError(f"The order of dates (option `date_order`) is dmy or mdy, not {options.date_order!r}.")
    if options.crs and not system_named(options.crs):
        raise InputError(
            f"{options.crs[:60]!r} is no coordinate system that is known. Give its code, such as EPSG:27700."
        )
    return replace(options, crs=system_named(options.crs)) if options.crs else options


def _read(opened: OpenFile, allowance: archives.Allowance, depth: int) -> Iterator[Document]:
    if not opened.head.strip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n") and not opened.exceeds(len(opened.head)):
        raise opened.refusal("is empty. Save or download it again")
    if found := _format_of(opened):
        empty = True
        for document in found.read(opened):
            if opened.limit:
                opened.limit.take(document.rows)
            yield opened.with_encoding_told(document) if empty else document
            empty = False
        if empty:
            yield Document(
                origin=opened.origin, notices=(remark("file_without_places", file=opened.name, format=found.name),)
            )
    elif archives.is_archive(opened) and not archives.is_office_file(opened):
        if depth == limits.ARCHIVE_DEPTH:
            raise TooLargeError(f"{opened.name} lies inside {depth} archives, which is the limit. Unpack them first.")
        yield from _each_of(opened.name, _inside(opened, allowance, depth + 1))
    else:
        names = ", ".join(each.name for each in (*FORMATS[1:], PROSE))
        raise opened.refusal(f"is in no format that can be read. Save it as one of: {names}")


def _inside(archive: OpenFile, allowance: archives.Allowance, depth: int) -> Iterator[Iterator[Document]]:
    if has_shapefiles := gis_layers.has_shapefiles(archive):
        yield gis_layers.read_shapefiles(archive, allowance)
    rest = archives.members(
        archive, allowance, lambda name: not (has_shapefiles and gis_layers.is_part_of_a_shapefile(name))
    )
    yield from (_read(member, allowance, depth) for member in rest)


def _format_of(opened: OpenFile) -> Format | None:
    if recognised := next((each for each in FORMATS if each.recognises(opened)), None):
        return recognised
    if archives.is_archive(opened) or not PROSE.recognises(opened):
        return None
    labels = {opened.suffix, opened.media_type.partition(";")[0].strip().lower()}
    return next((each for each in FORMATS if labels.intersection(each.labels)), PROSE)


def _each_of(container: str, files: Iterable[Iterator[Document]]) -> Iterator[Document]:
    """One unreadable file among others is a notice. With nothing readable it is an error."""
    failures: list[InputError] = []
    layouts: list[Remark] = []
    any_read = False
    for documents in files:
        try:
            if (first := next(documents, None)) is None:
                continue
        except TooManyRowsError:
            raise
        except InputError as error:
            failures.append(error)
            continue
        any_read = True
        layouts += [notice for notice in first.notices if notice.code == "columns_read"]
        yield replace(first, notices=tuple(notice for notice in first.notices if notice.code != "columns_read"))
        yield from documents
    if not any_read:
        raise (
            FilesError.of(failures)
            if failures
            else InputError(f"{container} holds no files of places. Give one that does.")
        )
    notices = (*summarised(layouts, container), *(remark("file_skipped", cause=failure) for failure in failures))
    if failures:
        notices += (remark("files_skipped", file=container, count=len(failures)),)
    if notices:
        yield Document(origin=Origin(title=container), notices=notices)
