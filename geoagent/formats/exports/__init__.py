"""A map as files for other programs, each written a piece at a time. `formats.reading` reads them back."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module
from types import MappingProxyType
from typing import Any

from geoagent.domain.maps import Map
from geoagent.formats.exports.editions import Edition


@dataclass(frozen=True, slots=True)
class Export:
    media_type: str
    pieces: Callable[[Map, Edition], Iterator[bytes]]

    def write(self, map: Map, edition: Edition | None = None) -> bytes:
        return b"".join(self.pieces(map, edition or Edition()))


def _writer(module: str, name: str) -> Any:
    """Imported when it is used: most answers are never exported."""
    return getattr(import_module(f"{__name__}.{module}"), name)


def _of_the_map(module: str, name: str) -> Callable[[Map, Edition], Iterator[bytes]]:
    return lambda map, _: _writer(module, name)(map)


CALENDAR, KML_IN_PARTS = "places.ics", "places.kml.zip"
EXPORTS: Mapping[str, Export] = MappingProxyType(
    {
        "places.kml": Export("application/vnd.google-earth.kml+xml", _of_the_map("as_kml", "to_kml")),
        KML_IN_PARTS: Export("application/zip", _of_the_map("as_kml", "to_kml_parts")),
        "places.gpx": Export("application/gpx+xml", _of_the_map("as_gpx", "to_gpx")),
        CALENDAR: Export("text/calendar; charset=utf-8", lambda *given: _writer("as_ics", "to_ics")(*given)),
        "places.csv": Export("text/csv; charset=utf-8", _of_the_map("as_csv", "to_csv")),
    }
)
