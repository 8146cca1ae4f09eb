"""Nominatim, OpenStreetMap's own geocoder. It is never on by default: its public server has a strict policy."""

import geopy

from geoagent.adapters.http.client import DAY_S, Client, Service
from geoagent.adapters.http.hosts import ONE_A_SECOND
from geoagent.adapters.live.candidates import GeocoderHit, bearing_the_name, osm_precision, reach_km, tidy
from geoagent.adapters.live.over_geopy import ask_geopy
from geoagent.domain.geodesy import Box, Point
from geoagent.domain.locations import Area, Location
from geoagent.formats.osm_tags import OSM_CREDIT

_TOWN_KEYS = ("city", "town", "village", "municipality")


class Nominatim:
    name = "Nominatim"

    def __init__(self, client: Client) -> None:
        self._client = client
        url = client.settings.nominatim_url.removesuffix("/search")
        advice = {403: "the server has blocked this client; read its usage policy"}
        self._service = Service(name=self.name, url=url, limit=ONE_A_SECOND, keep_s=30 * DAY_S, advice=advice)

    def geocode(self, query: str, near: Area | None = None, language: str = "en") -> tuple[Location, ...]:
        if not (text := tidy(query)):
            return ()
        options: dict[str, object] = {"language": language, "addressdetails": True, "namedetails": True}
        if near and (box := near.box.grown(1)).west < box.east:  # a box across the date line would be turned inside out
            options["viewbox"] = [(round(box.south, 3), round(box.west, 3)), (round(box.north, 3), round(box.east, 3))]
        candidates = ask_geopy(self._client, self._service, geopy.Nominatim, _candidate, text, options)
        return bearing_the_name(text, candidates, near)

    def probe(self) -> None:
        self.geocode("Helsinki")


def _candidate(found: geopy.Location) -> GeocoderHit:
    place = found.raw
    address, details = place.get("address") or {}, place.get("namedetails") or {}
    parts = [part.strip() for part in place["display_name"].split(",")]
    house = f"{address['road']} {address['house_number']}" if {"road", "house_number"} <= address.keys() else ""
    name = place.get("name") or (house if parts[0] == address.get("house_number") else "") or parts[0]
    point = Point(lat=float(place["lat"]), lon=float(place["lon"]))
    extent_km = reach_km(_box(place.get("boundingbox")))
    key = place.get("class", "")
    town = next((address[key] for key in _TOWN_KEYS if key in address), "")
    context = (town, address.get("state") or address.get("province"), address.get("country")) if address else parts[-2:]
    location = Location(
        id=f"osm:{place['osm_type']}/{place['osm_id']}" if "osm_id" in place else f"osm:{point.lat},{point.lon}",
        name=name,
        local_name=details.get("name", "") if details.get("name") != name else "",
        point=point,
        precision=osm_precision(key, place.get("type", ""), place.get("addresstype", ""), extent_km),
        geocoder=Nominatim.name,
        context=", ".join(dict.fromkeys(part for part in context if part and part != name)),
        country=address.get("country_code", "").upper(),
        extent_km=extent_km,
        credit=OSM_CREDIT,
    )
    other_names = (part for key, value in details.items() if "name" in key for part in value.split(";"))
    names = (name, *name.split(" - "), house, *other_names)
    if place.get("type") == "postcode":
        names += (address.get("postcode", ""),)
    return GeocoderHit(location=location, names=names, surroundings=tuple(parts[1:]))


def _box(edges: list[str] | None) -> Box | None:
    if not edges:
        return None
    south, north, west, east = map(float, edges)
    return Box(south=south, west=west, north=north, east=east)
