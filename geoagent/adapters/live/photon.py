"""Photon, komoot's geocoder over OpenStreetMap."""

import math

import geopy

from geoagent.adapters.http.client import DAY_S, Client, Service
from geoagent.adapters.http.hosts import ONE_A_SECOND
from geoagent.adapters.live.candidates import GeocoderHit, bearing_the_name, osm_precision, reach_km, tidy
from geoagent.adapters.live.over_geopy import ask_geopy
from geoagent.adapters.live.vocabulary import vocabulary
from geoagent.domain.geodesy import Box, Point
from geoagent.domain.locations import Area, Location
from geoagent.formats.osm_tags import OSM_CREDIT
from geoagent.text.normalise import has_cjk

_OSM_TYPES = {"N": "node", "W": "way", "R": "relation"}
_SURROUNDINGS = ("street", "locality", "district", "city", "county", "state", "postcode", "country")
_LOCAL_NAMES = "default"


class Photon:
    name = "Photon"

    def __init__(self, client: Client) -> None:
        self._client = client
        url = client.settings.photon_url.removesuffix("/api")
        self._service = Service(name=self.name, url=url, limit=ONE_A_SECOND, keep_s=30 * DAY_S)

    def geocode(self, query: str, near: Area | None = None, language: str = "en") -> tuple[Location, ...]:
        if not (text := tidy(query)):
            return ()
        known = language if language in vocabulary()["photon_languages"] else "en"
        # A reply names each place in one language only, so one that was found by its local name must be asked again.
        for lang in (_LOCAL_NAMES,) if has_cjk(text) else (known, _LOCAL_NAMES):
            options = {"limit": 10, "language": lang}
            candidates = ask_geopy(self._client, self._service, geopy.Photon, _candidate, text, options, _bias(near))
            if (found := bearing_the_name(text, candidates, near)) or not candidates:
                return found
        return ()

    def probe(self) -> None:
        self.geocode("Helsinki")


def _bias(near: Area | None) -> dict[str, object]:
    """geopy has no option for the zoom. Photon's bias reaches 0.1 km at zoom 18, and is off from 4 down."""
    if near is None:
        return {}
    centre = near.box.centre
    zoom = round(18 - math.log(max(reach_km(near.box), 1.0) / 0.1, 2.2))
    return {"lat": f"{centre.lat:.3f}", "lon": f"{centre.lon:.3f}", "zoom": max(zoom, 5)}


def _candidate(found: geopy.Location) -> GeocoderHit:
    place, lat, lon = found.raw["properties"], found.latitude, found.longitude
    house = f"{place['street']} {place['housenumber']}" if {"street", "housenumber"} <= place.keys() else ""
    name = place.get("name") or house
    extent_km = reach_km(_box(place.get("extent")))
    context = (place.get(key) for key in ("city", "state", "country"))
    location = Location(
        id=f"osm:{_OSM_TYPES[place['osm_type']]}/{place['osm_id']}" if "osm_id" in place else f"osm:{lat},{lon}",
        name=name,
        point=Point(lat=float(lat), lon=float(lon)),
        precision=osm_precision(place.get("osm_key", ""), place.get("osm_value", ""), place.get("type", ""), extent_km),
        geocoder=Photon.name,
        context=", ".join(dict.fromkeys(part for part in context if part and part != name)),
        country=place.get("countrycode", "").upper(),
        extent_km=extent_km,
        credit=OSM_CREDIT,
    )
    surroundings = tuple(str(place[key]) for key in _SURROUNDINGS if key in place)
    return GeocoderHit(location=location, names=(name, *name.split(" - "), house), surroundings=surroundings)


def _box(extent: list[float] | None) -> Box | None:
    if not extent:
        return None
    west, north, east, south = extent
    return Box(south=south, west=west, north=north, east=east)
