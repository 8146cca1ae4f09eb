"""What sources say, before anything has been checked."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal

from geoagent.domain.geodesy import Point
from geoagent.domain.locations import Precision
from geoagent.domain.quick_init import quick_init
from geoagent.domain.remarks import Remark
from geoagent.domain.when import When


@dataclass(frozen=True, slots=True, kw_only=True)
class Origin:
    """The file, page or service that a document came from."""

    title: str
    url: str = ""
    credit: str = ""
    model_written: bool = False
    is_public: bool = False  # anyone can read it at its source, so a shared map may quote it


@quick_init
@dataclass(frozen=True, slots=True, kw_only=True)
class Listing:
    """What a source says about one place or event, in the source's own words."""

    name: str
    other_names: tuple[str, ...] = ()  # the local name first
    categories: tuple[str, ...] = ()  # words, or OSM tags as "tourism=museum"
    description: str = ""
    venue: str = ""
    address: str = ""  # with whatever town, prefecture and country the source names
    postcode: str = ""  # where the source gives it apart from the address
    short_code: str = ""  # a plus code that is a position once its town is known
    access: str = ""  # the nearest station, or directions from it
    point: Point | None = None
    precision: Precision = "exact"  # of `point`
    hint: Point | None = None  # a position that may only be near, such as the centre of a linked map
    when: str = ""  # dates, times, status and rain rules; machine dates as "2026-08-01T19:00/2026-08-02T21:00"
    zone: str = ""  # that the times of `when` are in, where it may not be the place's own
    repeats: str = ""  # a series as iCalendar, for days beyond those that `when` lists
    hours: str = ""
    price: str = ""
    url: str = ""
    fame: float = 0.0  # from 0, unknown or obscure, to 1, world-famous
    facts: tuple[tuple[str, str], ...] = ()  # further keys, in OSM's spelling where it has one: wheelchair, fee
    doubts: tuple[Remark, ...] = ()
    text: str = ""  # the record or quote as it stands in the source
    locator: str = ""  # "row 12", "way/123"
    source_id: str | int | None = None  # the row's own `id`
    merged_ids: tuple[str | int, ...] = ()  # those of the rows that were merged into it
    columns: str = ""  # its other cells as a JSON object, which keeps their types. Private to their owner


@dataclass(frozen=True, slots=True, kw_only=True)
class SetAside:
    """Something that is not on the map, and why."""

    name: str
    reason: Remark
    source: str = ""
    local_name: str = ""
    source_id: str | int | None = None
    columns: str = ""
    id: str = field(default="", compare=False)  # that its pin would have
    listing: Listing | None = field(default=None, compare=False)  # these two are kept while the user may yet place it
    when: When | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Track:
    """One unbroken line that a file holds. The parts of a recording that was paused share its name."""

    points: tuple[Point, ...]
    name: str = ""
    times: tuple[datetime | None, ...] = ()  # one for each point, with its offset; or none at all

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        """Format version 1 stored a track as the list of its points."""
        from pydantic_core import core_schema

        stored = handler(source)
        points = handler.generate_schema(tuple[Point, ...])
        version_1 = core_schema.no_info_after_validator_function(cls, points)
        return core_schema.union_schema([stored, version_1], mode="left_to_right")


@dataclass(frozen=True, slots=True, kw_only=True)
class Column:
    """How one column of a file was read."""

    header: str
    field: str = ""  # none where it is only carried along
    guessed: bool = False  # from its values, and not from its header
    sample: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class UnsettledOption:
    """Something about a file that only its owner can settle, by reading it again with one of these values."""

    option: Literal["encoding", "date_order", "sheet", "crs"]
    cause: Remark
    values: tuple[tuple[str, str], ...] = ()  # each with what the file then says
    taken: str = ""  # the value that was used meanwhile, if any


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """Prose, records or both. A long file is read as many documents with one origin."""

    origin: Origin
    title: str = ""
    text: str = ""  # Markdown-like: headings, list items and table rows each keep a line
    is_list: bool = False  # each line of the text is an entry, and none may be passed over
    listings: tuple[Listing, ...] = ()
    tracks: tuple[Track, ...] = ()
    published: date | None = None
    unreadable: tuple[SetAside, ...] = ()  # rows that could not become listings
    notices: tuple[Remark, ...] = ()  # how the columns were read, and what was mended
    columns: tuple[Column, ...] = ()
    choices: tuple[UnsettledOption, ...] = ()

    @property
    def rows(self) -> int:
        return len(self.listings) + len(self.unreadable) + (self.text.count("\n") if self.is_list else 0)


@dataclass(frozen=True, slots=True)
class Documents:
    items: tuple[Document, ...] = ()
