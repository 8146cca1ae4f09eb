"""Every place as a line of text, after the last page of the index's file. A read takes a fifth of a query's time."""

from array import array
from collections.abc import Iterable
from functools import lru_cache
from typing import IO

from geoagent.adapters.cached_index import CachedIndex
from geoagent.adapters.gazetteer.schema import PRECISION_OF_KIND, SOURCES
from geoagent.adapters.gazetteer.tables import CREDITS
from geoagent.domain.geodesy import Point
from geoagent.domain.locations import Location

LINES = """SELECT CAST(
    printf('%s\t%s\t%s\t%s\t%d\t%d\t%d\t%d\t%d\t%s\t%d\t%d', id, kind, name, local_name, lat, lon, parent, population,
    extent, timezone, source, row IN twins) AS BLOB) FROM places ORDER BY row"""


def append_places(file: IO[bytes], lines: Iterable[tuple[bytes]]) -> None:
    """Where each line ends, then the lines."""
    ends, text = array("I", [0]), bytearray()
    for (line,) in lines:
        text += line
        ends.append(len(text))
    file.write(ends)
    file.write(text)


class Places:
    """By their rows, which count from 1. It keeps those last asked for."""

    def __init__(self, index: CachedIndex) -> None:
        self._index = index
        query = "SELECT page_count * page_size, places FROM pragma_page_count, pragma_page_size, counts"
        ((start, count),) = index.rows(query)
        self._ends = array("I", index.read(start, 4 * (count + 1)))
        self._start = start + 4 * (count + 1)
        self.end: int = self._start + self._ends[-1]  # within the file
        self.at = lru_cache(20_000)(self._checked)

    def _checked(self, row: int) -> Location:
        try:
            return self._read(row)
        except (ValueError, LookupError):
            self._index.check()
            return self._read(row)

    def _read(self, row: int) -> Location:
        start, end = self._ends[row - 1], self._ends[row]
        cells = self._index.read(self._start + start, end - start).decode().split("\t")
        own_id, kind, name, local_name, lat, lon, parent_row, population, extent, timezone, source, twin = cells
        parent = self.at(int(parent_row)) if parent_row != "0" else None
        return Location(
            id=own_id or f"{parent.id if parent else ''}/{local_name}",
            name=name or local_name,
            local_name=local_name,
            point=Point(lat=int(lat) / 1000, lon=int(lon) / 1000),
            precision=PRECISION_OF_KIND[kind],
            geocoder="gazetteer",
            context=_context(name, parent, is_twin=twin == "1") if parent else "",
            country=parent.country if parent else own_id[-2:] * (kind == "country"),
            parents=(parent.id, *parent.parents) if parent else (),
            population=int(population),
            extent_km=int(extent) / 10,
            timezone=timezone or (parent.timezone if parent else ""),
            credit=CREDITS[SOURCES[int(source)]],
        )


def _context(name: str, parent: Location, is_twin: bool) -> str:
    """A county is named only to tell twins apart. A province that only repeats the name is not: "Osaka, Japan"."""
    is_county = parent.precision == "region" and len(parent.parents) > 1
    if is_county and is_twin:
        return parent.label
    outer = parent.context if is_county else parent.label
    province, _, country = outer.partition(", ")
    repeats = province in (name, country, f"{name} Prefecture", f"{name} Metropolis", f"{name} Province")
    return country if country and parent.precision == "region" and repeats else outer
