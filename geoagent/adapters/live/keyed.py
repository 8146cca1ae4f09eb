"""The geocoder that GEOAGENT_GEOCODER names, with the operator's key."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import urlencode

from geopy import Location as Found
from geopy import geocoders
from geopy.geocoders.base import Geocoder

from geoagent.adapters.http.client import DAY_S, Client, Service
from geoagent.adapters.http.hosts import ONE_A_SECOND, Limit
from geoagent.adapters.live.candidates import GeocoderHit, bearing_the_name, tidy
from geoagent.adapters.live.over_geopy import ask_geopy
from geoagent.adapters.live.vocabulary import vocabulary
from geoagent.domain.geodesy import Box, Point
from geoagent.domain.locations import PRECISIONS, Area, Location
from geoagent.formats.osm_tags import OSM_CREDIT
from geoagent.text.normalise import has_cjk


class _Details(NamedTuple):
    kinds: list[str]  # the provider's own words for what the place is
    names: list[str]
    country: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Provider:
    name: str
    geocoder: Callable[..., Any]
    bias: Callable[[Box], dict[str, object]]
    details: Callable[[Any], _Details]
    keep_days: int  # as its terms allow
    credit: str
    limit: Limit = Limit(interval_s=0.25, at_once=2)


class _Geoapify(Geocoder):  # type: ignore[misc]
    """geopy has none."""

    def __init__(self, api_key: str, *, domain: str, **options: Any) -> None:
        super().__init__(**options)
        self._api, self._key = f"{self.scheme}://{domain}/v1/geocode/search", api_key

    def geocode(self, query: str, *, exactly_one: bool, language: str, **bias: str) -> Any:
        def parse(reply: Any) -> list[Found]:
            places = (feature["properties"] for feature in reply["features"])
            return [Found(place["formatted"], (place["lat"], place["lon"]), place) for place in places]

        params = {"text": query, "lang": language, "apiKey": self._key, **bias}
        return self._call_geocoder(f"{self._api}?{urlencode(params)}", parse)


class _PermanentMapbox(geocoders.MapBox):  # type: ignore[misc]
    """What geopy's own endpoint returns may not be stored under any plan."""

    api_path = "/geocoding/v5/mapbox.places-permanent/%(query)s.json/"


def _here_at(key: str, *, scheme: str, domain: str, **options: Any) -> Any:
    """geopy would put "geocode." before the domain."""
    here = geocoders.HereV7(key, scheme=scheme, **options)
    here.api = f"{scheme}://{domain}{here.geocode_path}"
    return here


def _corners(box: Box) -> dict[str, object]:
    """geopy sorts them, which would turn a box across the date line inside out."""
    return {"bounds": [(box.south, box.west), (box.north, box.east)]} if box.west < box.east else {}


def _centre(option: str) -> Callable[[Box], dict[str, object]]:
    return lambda box: {option: (round(box.centre.lat, 3), round(box.centre.lon, 3))}


def _google(place: Any) -> _Details:
    parts = place.get("address_components", ())
    own = [part["long_name"] for part in parts if part["types"] == place["types"]]
    return _Details(place["types"], own, next((part["short_name"] for part in parts if "country" in part["types"]), ""))


def _feature(place: Any) -> _Details:
    return _Details(place["place_type"], [place["text"], place.get("matching_text", "")])


def _here(place: Any) -> _Details:
    keys = ("localityType", "administrativeAreaType")
    kind = next((place[key] for key in keys if key in place), place["resultType"])
    return _Details([] if kind == "place" else [kind], [])  # its "place" is a venue, where others mean a town


def _opencage(place: Any) -> _Details:
    parts = place["components"]
    return _Details([parts["_type"]], [str(parts.get(parts["_type"], ""))], parts.get("country_code", ""))


def _geoapify(place: Any) -> _Details:
    return _Details([place["result_type"]], [place.get("name", "")], place.get("country_code", ""))


PROVIDERS = {
    "google": Provider(
        name="Google",
        geocoder=geocoders.GoogleV3,
        bias=_corners,
        details=_google,
        keep_days=29,
        credit="Geocoding: Google",
    ),
    "mapbox": Provider(
        name="Mapbox",
        geocoder=_PermanentMapbox,
        bias=_centre("proximity"),
        details=_feature,
        keep_days=0,
        credit=f"© Mapbox, {OSM_CREDIT}",
    ),
    "maptiler": Provider(
        name="MapTiler",
        geocoder=geocoders.MapTiler,
        bias=_centre("proximity"),
        details=_feature,
        keep_days=0,
        credit=f"© MapTiler, {OSM_CREDIT}",
    ),
    "here": Provider(
        name="HERE",
        geocoder=_here_at,
        bias=_centre("at"),
        details=_here,
        keep_days=29,
        credit="© HERE",
    ),
    "opencage": Provider(
        name="OpenCage",
        geocoder=geocoders.OpenCage,
        bias=lambda _: {},  # its `bounds` is a filter, and geopy has no `proximity`
        details=_opencage,
        keep_days=30,
        credit=f"OpenCage, {OSM_CREDIT}",
        limit=ONE_A_SECOND,
    ),
    "geoapify": Provider(
        name="Geoapify",
        geocoder=_Geoapify,
        bias=lambda box: {"bias": f"proximity:{box.centre.lon:.3f},{box.centre.lat:.3f}"},
        details=_geoapify,
        keep_days=30,
        credit=f"Powered by Geoapify, {OSM_CREDIT}",
    ),
}


class KeyedGeocoder:
    def __init__(self, client: Client) -> None:
        settings = client.settings
        self._client = client
        self._provider = provider = PROVIDERS[settings.geocoder]
        self._key = settings.geocoder_api_key.get_secret_value() if settings.geocoder_api_key else ""
        self.name = provider.name
        self._service = Service(
            name=self.name,
            url=settings.geocoder_url,
            limit=provider.limit,
            keep_s=provider.keep_days * DAY_S,
            advice={**dict.fromkeys((401, 403), "check GEOAGENT_GEOCODER_API_KEY"), 402: "the plan's limit is reached"},
        )

    def geocode(self, query: str, near: Area | None = None, language: str = "en") -> tuple[Location, ...]:
        if not (text := tidy(query)):
            return ()
        # A reply names each place in one language only, and that name must match.
        options = {"language": "ja" if has_cjk(text) else language, **(self._provider.bias(near.box) if near else {})}
        build = partial(self._provider.geocoder, self._key)
        sent = " ".join(text.replace("/", " ").replace(";", " ").split())  # some take it as a part of the path
        return bearing_the_name(
            text, ask_geopy(self._client, self._service, build, self._candidate, sent, options), near
        )

    def probe(self) -> None:
        self.geocode("Helsinki")

    def _candidate(self, found: Found) -> GeocoderHit:
        details, point = self._provider.details(found.raw), Point(lat=found.latitude, lon=found.longitude)
        first, *surroundings = (part.strip() for part in found.address.split(","))
        name, words = next(filter(None, details.names), first), vocabulary()["keyed_places"]
        coarsest_first = (each for each in reversed(PRECISIONS) if set(details.kinds) & set(words.get(each, ())))
        location = Location(
            id=f"{self.name.lower()}:{point.lat:.6f},{point.lon:.6f}",
            name=name,
            point=point,
            precision=next(coarsest_first, "venue"),
            geocoder=self.name,
            context=", ".join(part for part in surroundings[-3:] if part != name),
            country=details.country.upper(),
            credit=self._provider.credit,
        )
        return GeocoderHit(location=location, names=(first, *details.names), surroundings=tuple(surroundings))
