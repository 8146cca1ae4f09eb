"""A map as someone without a key sees it. It is built from the fields listed here, so any other is private."""

from collections.abc import Collection
from dataclasses import dataclass, is_dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from geoagent.domain.documents import Listing, Origin, Track
from geoagent.domain.geodesy import Box, Point
from geoagent.domain.itinerary import Break, Day, Fixture, Itinerary, Leg, Stop, Terminus
from geoagent.domain.locations import Area, Location
from geoagent.domain.maps import Line, Map, Mark, Ring
from geoagent.domain.places import Evidence, Place, Places
from geoagent.domain.remarks import Remark
from geoagent.domain.when import Season, Showing, When

SHOWN: dict[type, str] = {
    Map: "places title language lines rings marks view show_rivals itinerary credits",
    Places: "items tracks area",
    Place: "id listing evidence when topics doubts rows location rivals confidence",
    Listing: "name other_names description venue address hours price url",
    Evidence: "kind origin text locator",
    Origin: "title url credit model_written",
    When: "status start end days start_time end_time seasons year rain_rule showings is_unbroken",
    Showing: "day start_time end_time",
    Season: "first last weekdays",
    Location: """id name point precision geocoder local_name context country parents population extent_km timezone
        credit""",
    Area: "anchor asked_as radius_km members path direction without rivals",
    Line: "points kind label day",
    Track: "points name",
    Ring: "centre radius_km label",
    Mark: "point label",
    Itinerary: "days is_past",
    Day: "date stops timezone country start end breaks directions fixtures town centre region is_free rolls_over",
    Stop: "number arrive leave leg reasons booked",
    Leg: "mode km minutes estimated transit_link over_water may_cross_water",
    Break: "meal start end label",
    Fixture: "kind title start end at path notes",
    Terminus: "name point time leg is_guess",
    Remark: "code facts",
    Point: "lat lon",
    Box: "south west north east",
}
# Version 1 did not mark public sources.
_OPEN_SITES = (".wikipedia.org", ".wikivoyage.org", ".wikidata.org", ".openstreetmap.org")


@dataclass(frozen=True, slots=True, kw_only=True)
class SharedMap(Map):
    """Only `shared_view` makes one."""


def shared_view(drawn: Map, in_place_of_a_quote: str) -> SharedMap:
    """The owner's own files and words are named and credited, but not quoted.

    A description is a quote too: it is whatever stood in a column of notes.
    """

    def narrowed(place: Place) -> Place:
        evidence = (
            each if _is_public(each, place) else _unquoted(each, in_place_of_a_quote) for each in place.evidence
        )
        local_name = tuple(name for name in place.listing.other_names if name != place.name)[:1]
        has_notes = any(each.kind != "user" and not _is_public(each, place) for each in place.evidence)
        description = "" if has_notes else place.listing.description
        listing = replace(place.listing, other_names=local_name, description=description)
        return replace(place, listing=listing, evidence=tuple(dict.fromkeys(evidence)))

    places = replace(drawn.places, items=tuple(map(narrowed, drawn.places.items)))
    return SharedMap(**_shown_fields(replace(drawn, places=places)))


def draft_within(draft: Map, pin_ids: Collection[str]) -> Map:
    """An attempt that lost may have pins of the owner's own that the answer does not show."""
    places = draft.places.items
    kept = tuple(pin for pin in places if pin.id in pin_ids or all(_is_public(each, pin) for each in pin.evidence))
    if len(kept) == len(places):
        return draft
    return Map(places=Places(items=kept, area=draft.places.area), title=draft.title, language=draft.language)


def _is_public(evidence: Evidence, place: Place) -> bool:
    origin, location = evidence.origin, place.location
    is_the_geocoders = evidence.kind == "record" and (origin.title, evidence.locator) == (
        location.geocoder,
        location.id,
    )
    return origin.is_public or origin.model_written or is_the_geocoders or bool(origin.credit and _is_open(origin.url))


def _is_open(url: str) -> bool:
    try:
        return f".{urlsplit(url).hostname}".endswith(_OPEN_SITES)
    except ValueError:
        return False


def _unquoted(evidence: Evidence, text: str) -> Evidence:
    origin = Origin(title=evidence.origin.title, credit=evidence.origin.credit)
    return Evidence(kind=evidence.kind, origin=origin, text=text)


def _shown_fields(value: Any) -> dict[str, Any]:
    return {name: _shown(getattr(value, name)) for name in SHOWN[type(value)].split()}


def _shown(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_shown, value))
    return type(value)(**_shown_fields(value)) if is_dataclass(value) else value  # type: ignore[misc]
