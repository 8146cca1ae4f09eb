"""Records of any format, as documents of listings. Every record becomes a listing or is set aside with a reason."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, repeat
from typing import Any, TypeVar

from geoagent.domain.documents import Document, Listing, SetAside, Track, UnsettledOption
from geoagent.domain.remarks import Remark, remark
from geoagent.formats import limits
from geoagent.formats.columns import blanks, meaning_of
from geoagent.formats.layout import Cells, Layout
from geoagent.formats.like_records import PLACING_FIELDS, LikeRecords, alike_in
from geoagent.formats.listings import Particulars, Values, are_usual, listing_from, usual_listings
from geoagent.formats.moments import DATE_FIELDS, Habits, habits_of
from geoagent.formats.opened import OpenFile
from geoagent.formats.positions import RowPosition, plain_points, positions_of
from geoagent.formats.projections import WGS_84, likely_systems, path_in_degrees, system_named
from geoagent.formats.shapes import Shape, any_may_be_a_shape, shape_in
from geoagent.text.day_spellings import both_readings

Item = TypeVar("Item")


@dataclass(slots=True)
class Record:
    """Values by header, none of them empty. One with `tracks` and no cells is only a line on the map."""

    locator: str
    cells: Cells
    tracks: tuple[Track, ...] = ()
    doubts: tuple[Remark, ...] = ()
    fault: Remark | None = None  # why it cannot be read
    shape: Shape | None = None
    given: Mapping[str, Any] | None = None  # the cells with their own types, where they have any
    repeats: str = ""


def batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, limits.LISTINGS_PER_DOCUMENT)):
        yield batch


def filled(cells: Iterable[tuple[str, str]]) -> dict[str, str]:
    empty = blanks()
    return {header: value for header, raw in cells if (value := raw.strip()) and value.lower() not in empty}


def read_columns(records: Iterable[Record], opened: OpenFile, headers: Sequence[str] = ()) -> Iterator[Document]:
    """For records whose keys are the user's own: the first document says how they were read."""
    reader = _Reader(opened, headers, keeps_columns=not opened.origin.model_written)
    for number, batch in enumerate(batches(records)):
        document = reader.document(batch)
        if number == 0:
            rows = [record.cells for record in batch]
            notices = (*reader.layout.notices(rows), *document.notices)
            document = replace(document, notices=notices, columns=reader.layout.columns(rows))
        yield document


def read_records(records: Iterable[Record], opened: OpenFile) -> Iterator[Document]:
    """For records whose keys a format's specification fixes."""
    reader = _Reader(replace(opened, options=replace(opened.options, columns=())), ("name",), keeps_columns=False)
    return map(reader.document, batches(records))


class _Reader:
    def __init__(self, opened: OpenFile, headers: Sequence[str], keeps_columns: bool) -> None:
        self.layout = Layout(opened)
        self._opened = opened
        self._headers = headers
        self._keeps_columns = keeps_columns
        self._order = opened.options.date_order
        self._told: set[str] = set()

    def document(self, batch: Sequence[Record]) -> Document:
        self.layout.learn([record.cells for record in batch], self._headers)
        crs = self._opened.options.crs or self._system_in_headers()
        shaped = _with_their_shapes(batch)
        records = shaped
        if any(record.shape or not record.cells for record in shaped):
            records = [
                one
                for record in shaped
                for one in ((record,) if record.cells and not record.shape else _one_for_each_spot(record, crs))
            ]
        groups = alike_in(records, self.layout)
        habits = habits_of(self._dates(groups), self._order)
        self._order = habits.order
        positions = self._positions(records, groups, crs)
        outcomes = _in_order(groups, (self._outcomes(group, positions, habits) for group in groups))
        listings = tuple(outcome for outcome in outcomes if isinstance(outcome, Listing))
        positions = [position for position, record in zip(positions, records, strict=True) if not record.fault]
        choices = [each for each in self._choices(listings, positions) if each.cause.code not in self._told]
        notices = [each for each in self._notices(listings, positions, crs) if each.code not in self._told]
        notices += [choice.cause for choice in choices]
        self._told |= {notice.code for notice in notices}
        if credits := batch[0].cells.get("credits"):  # as our own CSV carries them
            self._opened = self._opened.credited(credits)
        lined = (record for record in shaped if record.tracks or record.shape)
        return Document(
            origin=self._opened.origin,
            title=self._opened.stem,
            listings=listings,
            tracks=tuple(track for record in lined for track in _tracks(record, crs) if len(track.points) > 1),
            unreadable=tuple(outcome for outcome in outcomes if isinstance(outcome, SetAside)),
            notices=tuple(notices),
            choices=tuple(choices),
        )

    def _system_in_headers(self) -> str:
        return system_named(" ; ".join(header for header, field in self.layout.plan if field in PLACING_FIELDS))

    def _dates(self, groups: Sequence[LikeRecords]) -> list[str]:
        dated = [field for field in (*DATE_FIELDS, "start_time") if field in self.layout.fields]
        rows = _in_order(groups, (group.rows for group in groups)) if dated else ()
        return [value for values in rows for field in dated for value in values.get(field, ())]

    def _positions(self, records: Sequence[Record], groups: Sequence[LikeRecords], crs: str) -> list[RowPosition]:
        """Plain degrees are read by the column. Where some other row needs its neighbours, all are judged together."""
        plain = {
            group: points
            for group in groups
            if not any(record.shape for record in group.records)
            and (points := plain_points(group.columns, self.layout, crs))
        }
        if plain:
            others = [group for group in groups if group not in plain]
            shapes = [record.shape for group in others for record in group.records]
            rest = positions_of([values for group in others for values in group.rows], shapes, self.layout, crs)
            if not any(position.doubts or position.swapped for position in rest):
                return _in_order([*others, *plain], [rest, *(map(RowPosition, points) for points in plain.values())])
        rows = _in_order(groups, (group.rows for group in groups))
        return positions_of(rows, [record.shape for record in records], self.layout, crs)

    def _outcomes(
        self, group: LikeRecords, positions: Sequence[RowPosition], habits: Habits
    ) -> list[Listing | SetAside]:
        records, placed = group.records, [positions[index] for index in group.indexes]
        ids, columns = group.own_cells() if self._keeps_columns else (repeat(None), repeat(""))
        points = [position.point for position in placed]
        doubts = [position.doubts + record.doubts for position, record in zip(placed, records, strict=True)]
        locators = [record.locator for record in records]
        rows = zip(points, doubts, group.texts(), locators, ids, columns, strict=False)
        if are_usual(group.columns) and all(points) and not any(record.fault or record.repeats for record in records):
            return list(usual_listings(group.columns, rows))
        return list(map(self._outcome, records, group.rows, placed, rows, repeat(habits)))

    def _outcome(
        self, record: Record, values: Values, position: RowPosition, particulars: Particulars, habits: Habits
    ) -> Listing | SetAside:
        listing = listing_from(values, particulars, habits)
        if listing and not record.fault:
            return replace(listing, repeats=record.repeats) if record.repeats else listing
        _, _, text, _, source_id, columns = particulars
        return SetAside(
            name=listing.name if listing else record.locator,
            reason=record.fault or next(iter(position.doubts), remark("row_without_place", text=text[:80])),
            source=self._opened.origin.title,
            source_id=source_id,
            columns=columns,
        )

    def _choices(self, listings: Sequence[Listing], positions: Sequence[RowPosition]) -> Iterator[UnsettledOption]:
        file = self._opened.name
        for listing, doubt in _first_with(listings, "date_ambiguous"):
            cause = remark("file_dates_ambiguous", file=file, locator=listing.locator, **dict(doubt.facts))
            yield UnsettledOption(option="date_order", cause=cause, values=both_readings(dict(doubt.facts)["value"]))
        if on_a_grid := [position for position in positions if position.on_a_grid]:
            values = tuple(likely_systems([position.on_a_grid for position in on_a_grid if position.on_a_grid]))
            cause = remark("file_on_a_grid", file=file, **dict(on_a_grid[0].doubts[0].facts))
            yield UnsettledOption(option="crs", cause=cause, values=values)

    def _notices(self, listings: Sequence[Listing], positions: Sequence[RowPosition], crs: str) -> Iterator[Remark]:
        file = self._opened.name
        if any(position.swapped for position in positions):
            yield remark("file_axes_swapped", file=file)
        for listing, doubt in _first_with(listings, "row_position_impossible"):
            yield remark("file_positions_impossible", file=file, locator=listing.locator, **dict(doubt.facts))
        if "\ufffd" in "".join([listing.text for listing in listings]):
            yield remark("file_undecodable", file=file)
        if crs not in ("", WGS_84) and len(crs) < 20 and any(position.point for position in positions):
            yield remark("file_converted", file=file, crs=crs)


def _in_order(groups: Iterable[LikeRecords], items: Iterable[Iterable[Item]]) -> list[Item]:
    """An item for each record of the groups, in the order of their batch."""
    indexes = list(chain.from_iterable(group.indexes for group in groups))
    grouped = list(chain.from_iterable(items))
    return [grouped[at] for at in sorted(range(len(indexes)), key=indexes.__getitem__)]


def _first_with(listings: Sequence[Listing], code: str) -> Iterator[tuple[Listing, Remark]]:
    return islice(((listing, doubt) for listing in listings for doubt in listing.doubts if doubt.code == code), 1)


def _with_their_shapes(batch: Sequence[Record]) -> Sequence[Record]:
    cells = chain.from_iterable([record.cells.values() for record in batch])
    return list(map(_with_its_shape, batch)) if any_may_be_a_shape(cells) else batch


def _with_its_shape(record: Record) -> Record:
    """A geometry counts in whatever column it stands."""
    shapes = filter(None, map(shape_in, record.cells.values())) if record.shape is None else iter(())
    return replace(record, shape=shape) if (shape := next(shapes, None)) else record


def _one_for_each_spot(record: Record, crs: str) -> Iterator[Record]:
    """A line is no pin, unless it cannot be drawn: then its row says why."""
    shape = record.shape
    if shape and shape.lines and not shape.spots:
        if shape.lines[0] and not any(track.points for track in _tracks(record, crs)):
            yield replace(record, shape=replace(shape, spots=shape.lines[0][:1]))
    elif shape and len(shape.spots) > 1:
        yield from (replace(record, shape=replace(shape, spots=(spot,))) for spot in shape.spots)
    elif record.cells or record.fault or (shape and shape.spots) or record.given is not None:
        yield record


def _tracks(record: Record, crs: str) -> Iterator[Track]:
    yield from record.tracks
    for line in record.shape.lines if record.shape else ():
        yield Track(path_in_degrees(line, (record.shape and record.shape.crs) or crs), _name_in(record.cells))


def _name_in(cells: Cells) -> str:
    named = [(meaning, value) for key, value in cells.items() if (meaning := meaning_of(key))]
    return min((pair for pair in named if pair[0].field == "name"), default=(None, ""))[1]
