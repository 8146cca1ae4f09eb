"""One entry of a calendar, and what its note says about a place."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date

from geoagent.domain.geodesy import Point
from geoagent.domain.maps import google_maps_link
from geoagent.domain.places import Place
from geoagent.domain.when import DateStatus
from geoagent.formats.exports.pins import link_of, sources_of, whereabouts
from geoagent.text.messages import phrase, say

_DESCRIPTION_CHARACTERS = 400


@dataclass(frozen=True, slots=True, kw_only=True)
class CalendarEntry:
    """Two are equal where nothing that a person would see has changed."""

    key: tuple[str, ...]  # what it is, in terms that outlast a change
    title: str
    start: date  # a datetime where the hour is known
    end: date | None
    status: DateStatus = "confirmed"
    is_estimate: bool = False
    where: str = ""
    point: Point | None = None
    note: tuple[str, ...] = ()
    url: str = ""
    precision: str = field(default="", compare=False)
    timing: str = ""  # for a reminder: all that the source says of when


def at_place(place: Place, language: str, entry: CalendarEntry) -> CalendarEntry:
    return replace(
        entry,
        where=whereabouts(place) or place.location.label,
        point=place.point,
        note=(*entry.note, *_about(place, language)),
        url=link_of(place),
        precision=place.location.precision,
    )


def told_apart(entries: Iterable[CalendarEntry]) -> Iterator[CalendarEntry]:
    """A second visit, or a second showing on one day, is another entry."""
    seen: Counter[tuple[str, ...]] = Counter()
    for entry in entries:
        seen[entry.key] += 1
        yield replace(entry, key=(*entry.key, str(seen[entry.key])))


def _about(place: Place, language: str) -> Iterator[str]:
    listing, precision = place.listing, place.location.precision
    is_long = len(listing.description) > _DESCRIPTION_CHARACTERS
    yield listing.description[:_DESCRIPTION_CHARACTERS] + "…" * is_long
    yield place.when.rain_rule
    yield listing.price and phrase("export_price", language, price=listing.price)
    if precision not in ("exact", "venue", "street"):
        yield phrase("export_position", language, precision=phrase(f"precision_{precision}", language))
    yield from (phrase("export_doubt", language, doubt=say(doubt, language)) for doubt in place.doubts)
    yield phrase("export_map_link", language, link=google_maps_link(place.point))
    yield phrase("export_source", language, source=sources_of(place, language))
