"""Everything that a page says, as data for its scripts."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from geoagent.domain.documents import SetAside
from geoagent.domain.itinerary import Day
from geoagent.domain.maps import Map
from geoagent.domain.places import Evidence, Place
from geoagent.ports.gazetteer import Gazetteer
from geoagent.ports.streets import StreetMap
from geoagent.render.atlas import CREDIT
from geoagent.render.captions import (
    date_label,
    local_name,
    position_label,
    subtitle,
    web_link,
)
from geoagent.render.frames import Frame, bounds_of, view_of
from geoagent.render.overlays import overlay_feature, overlays_of
from geoagent.render.page.sheets import names_for, sheets_for
from geoagent.render.style import COLOURS, NAME_STYLES, STROKES, VEIL_OPACITY, day_colour, pin_colour, reach_km
from geoagent.render.timetable import day_heading, entries_of
from geoagent.text.messages import phrase, say

MOST_SET_ASIDE = 1000  # of each kind; the rest are counted
_MOST_ASHORE = 300
_USUAL_WINDOW = (900, 800)
_WORDS = (
    *("approximate", "credits", "doubt", "evidence", "excluded", "filter", "fit", "google", "hours", "hours_unknown"),
    *("model_written", "position", "price", "rain", "rivals", "unplaced", "website", "directions", "free_day"),
)
# Pins are rows, not objects: with thousands of them the keys would be most of the page.
_COLUMNS = (
    *("lat", "lon", "name", "localName", "colour", "reachKm", "status", "date", "day", "position", "geocoder"),
    *("venue", "address", "description", "hours", "price", "rain", "url", "doubts", "rivals", "evidence"),
    *("id", "sourceId"),
)


def page_content(map: Map, gazetteer: Gazetteer, streets: StreetMap | None = None) -> dict[str, Any]:
    """All but its pins."""
    language, places, view = map.language, map.places, view_of(map)
    frame = Frame.fit(view, *_USUAL_WINDOW, margin=50)
    points = [place.point for place in places.items[:_MOST_ASHORE]]
    return {
        "title": map.title or phrase("drawn_map", language),
        "subtitle": subtitle(map),
        "words": {word: phrase(f"drawn_{word}", language) for word in _WORDS},
        "colours": COLOURS,
        "strokes": STROKES,
        "veilOpacity": VEIL_OPACITY,
        "nameStyles": {kind: style._asdict() for kind, style in NAME_STYLES.items()},
        "view": bounds_of(view),
        "columns": _COLUMNS,
        "days": [_day(number, day, map) for number, day in enumerate(map.itinerary.days if map.itinerary else (), 1)],
        "overlays": [overlay_feature(overlay) for overlay in overlays_of(map, frame.lon, gazetteer)],
        "excluded": _set_aside(places.excluded, language),
        "unplaced": _set_aside(places.unplaced, language),
        "credits": map.all_credits(),
        "baseCredit": CREDIT,
        "sheets": sheets_for(frame, points, streets),
        "names": names_for(frame, points, gazetteer, language),
    }


def pin_rows(map: Map) -> Iterator[tuple[Any, ...]]:
    days = map.days_by_number()
    return (_pin(place, days.get(number), map.language) for number, place in enumerate(map.places.items, 1))


def _pin(place: Place, day: int | None, language: str) -> tuple[Any, ...]:
    listing, location, when = place.listing, place.location, place.when
    return (
        location.point.lat,
        location.point.lon,
        listing.name,
        local_name(place) if listing.other_names else "",
        pin_colour(place, day),
        reach_km(place),
        when.status,
        date_label(when, language),
        day or 0,
        position_label(place, language),
        location.geocoder,
        listing.venue,
        listing.address,
        listing.description,
        listing.hours,
        listing.price,
        when.rain_rule,
        listing.url and web_link(listing.url),
        place.doubts and [say(doubt, language) for doubt in place.doubts],
        place.rivals and [rival.label for rival in place.rivals],
        [*map(_quote, place.evidence)],
        place.id,
        listing.source_id,
    )


def _quote(item: Evidence) -> tuple[Any, ...]:
    origin = item.origin
    return item.text, origin.title, item.locator, origin.url and web_link(origin.url), origin.model_written


def _day(number: int, day: Day, map: Map) -> dict[str, Any]:
    return {
        "label": day_heading(number, day, map.language),
        "colour": day_colour(number),
        "entries": [asdict(entry) for entry in entries_of(day, map)],
        "directions": list(filter(web_link, day.directions)),
    }


def _set_aside(items: Sequence[SetAside], language: str) -> dict[str, Any]:
    rest = len(items) - MOST_SET_ASIDE
    return {
        "count": len(items),
        "rows": [(item.name, say(item.reason, language), item.source) for item in items[:MOST_SET_ASIDE]],
        "more": phrase("drawn_more", language, count=f"{rest:,}") if rest > 0 else "",
    }
