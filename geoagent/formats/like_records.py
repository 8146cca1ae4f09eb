"""Records that fill the same headers, read a column at a time. Most of a long list is a few such groups."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING, Any

from geoagent.formats.layout import UNREAD, Layout
from geoagent.formats.listings import Columns, SourceId, Values
from geoagent.text.json_text import as_json

if TYPE_CHECKING:
    from geoagent.formats.records import Record

PLACING_FIELDS = ("lat", "lon", "position", "lon_lat")
_QUOTED_CHARACTERS = 400


class LikeRecords:
    def __init__(self, indexes: list[int], batch: Sequence["Record"], layout: Layout) -> None:
        self.indexes = indexes  # in the batch
        self.records = [batch[index] for index in indexes]
        self._layout = layout
        rows = [record.cells.values() for record in self.records]
        self._by_header = dict(zip(self.records[0].cells, zip(*rows, strict=True), strict=True))

    @cached_property
    def columns(self) -> Columns:
        columns: dict[str, list[Sequence[str]]] = {}
        for header, field in (*self._layout.plan, *zip(self._layout.unread, repeat(UNREAD))):
            if header in self._by_header:
                columns.setdefault(field, []).append(self._by_header[header])
        return columns

    @cached_property
    def rows(self) -> list[Values]:
        """The same as `columns`, for each record."""
        cells = [zip(*columns, strict=True) for columns in self.columns.values()]
        return list(self._as_dicts(self.columns, cells))

    def texts(self) -> Iterable[str]:
        """Each record as its evidence quotes it."""
        pattern = " | ".join(f"{header.replace('%', '%%')}: %.{_QUOTED_CHARACTERS}s" for header in self._by_header)
        return map(pattern.__mod__, zip(*self._by_header.values(), strict=True)) if pattern else repeat("")

    def own_cells(self) -> tuple[Iterable[SourceId], Iterable[str]]:
        """Each one's id, and as JSON its cells but for those that give the pin its name, address and position."""
        given = self.records[0].given
        if given is None:
            columns: Mapping[str, Sequence[Any]] = self._by_header
        else:
            rows = [record.given.values() for record in self.records if record.given is not None]
            columns = dict(zip(given, zip(*rows, strict=True), strict=True))
        firsts = {field: header for header, field in reversed(self._layout.plan) if header in columns}
        used = {firsts.get(field, "") for field in ("id", "name", "address", *PLACING_FIELDS)}
        others = {header: column for header, column in columns.items() if header not in used}
        ids = map(_as_an_id, columns[firsts["id"]]) if "id" in firsts else repeat(None)
        if not others or given is not None:
            return ids, map(as_json, self._as_dicts(others, others.values())) if others else repeat("")
        cells = list(zip(*others.values(), strict=True))
        written = {row: as_json(dict(zip(others, row, strict=True))) for row in set(cells)}
        return ids, map(written.__getitem__, cells)

    def _as_dicts(self, keys: Iterable[str], columns: Iterable[Iterable[Any]]) -> Iterator[dict[str, Any]]:
        rows = zip(*columns, strict=True) if keys else repeat((), len(self.records))
        return map(dict, map(zip, repeat(tuple(keys)), rows))


def alike_in(batch: Sequence["Record"], layout: Layout) -> list[LikeRecords]:
    groups: defaultdict[object, list[int]] = defaultdict(list)
    for index, record in enumerate(batch):
        headers = tuple(record.cells)
        groups[headers if record.given is None else (headers, tuple(record.given))].append(index)
    return [LikeRecords(indexes, batch, layout) for indexes in groups.values()]


def _as_an_id(cell: Any) -> SourceId:
    if cell is None or isinstance(cell, str | int):
        return cell
    return int(cell) if isinstance(cell, float) and cell.is_integer() else str(cell)
