"""The pins of a map as GeoJSON, for programs."""

import json
from collections.abc import Iterable, Iterator
from datetime import date, time
from functools import lru_cache
from typing import Any

from pydantic_core import from_json

from geoagent.domain.features import PinProperties
from geoagent.domain.geodesy import Point
from geoagent.domain.locations import Location
from geoagent.domain.maps import Map, google_maps_link
from geoagent.domain.places import Evidence, Place
from geoagent.domain.when import Showing, When
from geoagent.render.captions import date_label, local_name, web_link
from geoagent.text.json_text import json_bytes
from geoagent.text.messages import say

Json = dict[str, Any]
_PINS_A_PIECE = 100


def to_geojson(map: Map, most: int | None = None) -> Json:
    """A FeatureCollection of the pins, in order. Every property is always present, and null where it does not apply."""
    features = list(features_of(map, map.places.items[:most]))
    return {"type": "FeatureCollection", "features": features, "credits": list(map.all_credits())}


def geojson_pieces(map: Map) -> Iterator[bytes]:
    """The same as a file, some pins at a time."""
    yield b'{"type":"FeatureCollection","features":['
    for start in range(0, len(map.places.items), _PINS_A_PIECE):
        features = list(features_of(map, map.places.items[start : start + _PINS_A_PIECE], start))
        yield b"," * bool(start)
        yield json_bytes(features)[1:-1]
    yield b'],"credits":' + json_bytes(map.all_credits()) + b"}"


def features_of(map: Map, pins: Iterable[Place], start: int = 0) -> Iterator[Json]:
    """Of the map's pins from the index `start` on."""
    days, language = map.days_by_number(), map.language
    when: When | None = None
    for number, place in enumerate(pins, start + 1):
        if place.when is not when:
            dated = _dated(when := place.when, language)
        properties = dated.copy()
        properties["number"], properties["day"] = number, days.get(number)
        yield _feature(place, properties, language)


def _feature(place: Place, properties: Json, language: str) -> Json:
    """`properties` has every key in its order, and null for what a pin may lack."""
    listing, location = place.listing, place.location
    properties["name"] = listing.name
    if listing.other_names:
        properties["local_name"] = local_name(place) or None
    properties["venue"] = listing.venue or None
    properties["address"] = listing.address or None
    properties["description"] = listing.description or None
    if listing.url:
        properties["url"] = web_link(listing.url) or None
    properties["topics"] = [*place.topics]
    properties["showings"] = list(map(_showing, place.when.showings)) if place.when.showings else []
    properties["hours"] = listing.hours or None
    properties["price"] = listing.price or None
    properties["precision"] = location.precision
    properties["geocoder"] = location.geocoder
    properties["matched"] = location.label
    properties["confidence"] = 1.0 if place.confidence == 1 else round(place.confidence, 2)
    properties["rivals"] = list(map(_rival, place.rivals)) if place.rivals else []
    properties["doubts"] = [say(doubt, language) for doubt in place.doubts] if place.doubts else []
    properties["evidence"] = [*map(_evidence, place.evidence)]
    properties["rows"] = place.rows
    properties["source_id"] = listing.source_id
    properties["merged_ids"] = [*listing.merged_ids]
    properties["columns"] = _columns(listing.columns) if listing.columns else {}
    properties["google_maps"] = google_maps_link(location.point)
    return {"type": "Feature", "id": place.id, "geometry": point_geometry(location.point), "properties": properties}


@lru_cache(maxsize=1024)
def _dated(when: When, language: str) -> Json:
    """Every property in its order, with those filled that only the dates decide. A copy is quicker than a new one."""
    return dict.fromkeys(PinProperties.__annotations__) | {
        "start": _iso_date(when.start),
        "end": _iso_date(when.end),
        "start_time": _iso_time(when.start_time),
        "end_time": _iso_time(when.end_time),
        "date_status": when.status,
        "date_label": date_label(when, language) or None,
        "rain_rule": when.rain_rule or None,
    }


def _columns(text: str) -> Any:
    try:
        return from_json(text)
    except (TypeError, ValueError):  # half of a surrogate pair
        return json.loads(text)


def point_geometry(point: Point) -> Json:
    return {"type": "Point", "coordinates": [point.lon, point.lat]}


def _showing(showing: Showing) -> Json:
    times = {"start_time": _iso_time(showing.start_time), "end_time": _iso_time(showing.end_time)}
    return {"date": showing.day.isoformat(), **times}


def _rival(rival: Location) -> Json:
    return {"name": rival.label, "lat": rival.point.lat, "lon": rival.point.lon}


def _evidence(evidence: Evidence) -> Json:
    return {
        "kind": evidence.kind,
        "source": evidence.origin.title,
        "text": evidence.text,
        "url": (evidence.origin.url and web_link(evidence.origin.url)) or None,
        "locator": evidence.locator or None,
        "model_written": evidence.origin.model_written,
    }


def _iso_date(day: date | None) -> str | None:
    return day.isoformat() if day else None


def _iso_time(moment: time | None) -> str | None:
    return moment.isoformat("minutes") if moment else None
