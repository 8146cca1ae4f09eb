"""Places that a program hands over as data. Each is one row, whatever else it holds."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date, time
from typing import Any

from geoagent.domain.documents import Document
from geoagent.domain.errors import InputError
from geoagent.formats.json_files import parse_file
from geoagent.formats.nested import flatten, records_in
from geoagent.formats.opened import OpenFile
from geoagent.formats.records import Record, filled, read_columns
from geoagent.text.json_text import as_json

MEDIA_TYPE = "application/vnd.geoagent.places+json"
_FRAME_METHODS = ("to_dicts", "to_pylist")  # Polars and Arrow


def as_file(places: Any) -> bytes:
    try:
        rows = [_row(row, index) for index, row in enumerate(_rows(places))]
        text = as_json(rows)
    except RecursionError:
        raise InputError("`places` is nested too deeply, or holds itself.") from None
    if not rows:
        raise InputError("`places` is empty. Give at least one place.")
    return text.encode(errors="replace")


def _rows(places: Any) -> Iterable[Any]:
    if getattr(places, "crs", None) is not None and hasattr(places, "to_crs"):
        places = places.to_crs(4326)
    places = getattr(places, "__geo_interface__", places)
    if isinstance(places, Mapping):
        rows: Iterable[Any] = places["features"] if places.get("type") == "FeatureCollection" else [places]
    elif method := next((name for name in _FRAME_METHODS if hasattr(places, name)), None):
        rows = getattr(places, method)()
    elif hasattr(places, "to_dict") and hasattr(places, "columns"):  # pandas, where a named index is a column too
        rows = (places.reset_index() if any(places.index.names) else places).to_dict("records")
    elif isinstance(places, Iterable) and not isinstance(places, str | bytes):
        rows = places
    else:
        raise InputError('`places` is a list such as [{"name": "Louvre", "address": "Paris"}], or a data frame.')
    return rows


def _row(row: Any, index: int) -> Any:
    row = {"name": row} if isinstance(row, str) else getattr(row, "__geo_interface__", row)
    if not isinstance(row, Mapping):
        raise InputError(f'places.{index} is a {type(row).__name__}. Give an object such as {{"name": "Louvre"}}.')
    return _plain(row)


def _plain(value: Any) -> Any:
    value = getattr(value, "__geo_interface__", value)
    if isinstance(value, Mapping):
        return {str(key): _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | set):
        return [_plain(inner) for inner in value]
    if type(value).__name__ in ("NAType", "NaTType"):  # how pandas writes "nothing"
        return None
    if isinstance(value, date | time):
        return value.isoformat()
    return _plain(value.tolist()) if hasattr(value, "tolist") else value


def recognises(opened: OpenFile) -> bool:
    return opened.media_type == MEDIA_TYPE


def read(opened: OpenFile) -> Iterator[Document]:
    rows = parse_file(opened)
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise opened.refusal("is not a list of places")
    if opened.limit:
        opened.limit.expect(len(rows))
    return read_columns((_record(row, f"places.{index}") for index, row in enumerate(rows)), opened)


def _record(row: dict[str, Any], locator: str) -> Record:
    is_geojson = row.get("type") == "Feature" or ("type" in row and row.keys() <= {"type", "coordinates", "geometries"})
    feature = next(records_in(row, locator), None) if is_geojson else None
    return feature or Record(locator, filled(flatten(row)), given=row)
