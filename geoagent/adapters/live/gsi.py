"""The address search of the Geospatial Information Authority of Japan."""

import re
from typing import Any

from geoagent.adapters.http.client import DAY_S, Client, Service
from geoagent.adapters.http.hosts import ONE_A_SECOND
from geoagent.adapters.live.candidates import GeocoderHit, bearing_the_name, tidy
from geoagent.domain.geodesy import Point
from geoagent.domain.locations import Area, Location, Precision
from geoagent.text.normalise import fold, has_cjk

CREDIT = "国土地理院 (GSI) address search, with address matching by CSIS, the University of Tokyo"
_DIGITS = "〇一二三四五六七八九"
_NUMERAL = re.compile(f"([{_DIGITS}十]+)(?=丁目|番|号|条)")
_SEPARATOR = re.compile(r"(?<=\d)(?:丁目|番地?|号|[-‐‑–−ーの])+")
_NOISE = re.compile(r"^日本[、,]?|〒?\d{3}-\d{4}(?=\D)|大?字|\s")
_PREFECTURE = re.compile("^(?:東京都|北海道|京都府|大阪府|.{2,3}県)")
_COUNTY = re.compile("^[^市区]{1,4}郡(?=.+[町村])")
_PRECISIONS: tuple[tuple[re.Pattern[str], Precision], ...] = (
    (re.compile(r"\d(?:号|番地)$"), "venue"),
    (re.compile(r"\d番?$"), "street"),
    (re.compile(f"{_PREFECTURE.pattern}$"), "region"),
    (re.compile(f"{_PREFECTURE.pattern}(?:.+郡.+?[町村]|.+[市区]|[^市区]+[町村])$"), "town"),
)
_MOST_RESULTS = 10


class Gsi:
    name = "GSI"

    def __init__(self, client: Client) -> None:
        self._client = client
        url = client.settings.gsi_url
        self._service = Service(name=self.name, url=url, limit=ONE_A_SECOND, keep_s=30 * DAY_S)

    def geocode(self, query: str, near: Area | None = None, language: str = "en") -> tuple[Location, ...]:
        text = tidy(query)
        if not has_cjk(text) or (near and near.anchor.country not in ("", "JP")):
            return ()
        found = self._client.ask(self._service, _locations, params={"q": text})
        addresses = [place for place in found if _is_address_of(text, place.name)]
        addresses.sort(key=lambda place: (near is not None and not near.box.contains(place.point), -len(place.name)))
        named = (GeocoderHit(location=place, names=(place.name,), surroundings=()) for place in found)
        return tuple(dict.fromkeys((*addresses, *bearing_the_name(text, named, near))))[:_MOST_RESULTS]

    def probe(self) -> None:
        self.geocode("東京都千代田区")


def _locations(reply: Any) -> list[Location]:
    if not isinstance(reply, list):
        raise TypeError("not a list of places")
    return [_location(feature) for feature in reply]


def _location(feature: dict[str, Any]) -> Location:
    lon, lat = feature["geometry"]["coordinates"][:2]
    title = feature["properties"]["title"]
    return Location(
        id=f"gsi:{lat},{lon}",
        name=title,
        point=Point(lat=float(lat), lon=float(lon)),
        precision=_precision(fold(title), named="dataSource" in feature["properties"]),
        geocoder=Gsi.name,
        country="JP",
        credit=CREDIT,
    )


def _precision(title: str, named: bool) -> Precision:
    if not named:
        return next((precision for pattern, precision in _PRECISIONS if pattern.search(title)), "district")
    if title.endswith("駅"):
        return "station"
    return "town" if title.endswith(tuple("川市区町村島湖湾")) else "venue"


def _is_address_of(query: str, title: str) -> bool:
    """Whether the title is the asked address, or that address short of its last numbers."""
    asked, full = _plain(query), _plain(title)
    prefecture = match.group() if (match := _PREFECTURE.match(full)) else ""
    town = full.removeprefix(prefecture)
    for form in filter(None, (full, town, _COUNTY.sub("", town), prefecture + _COUNTY.sub("", town))):
        if asked.startswith(form):
            rest = asked.removeprefix(form)
            if not rest or form.endswith("-") or rest[0].isdigit():
                return True
    return False


def _plain(address: str) -> str:
    """向島一丁目3番 and 向島1-3 both become 向島1-3-."""
    text = _NUMERAL.sub(lambda match: _arabic(match.group()), _NOISE.sub("", fold(address)))
    return re.sub(r"(?<=\d)(?![\d-])", "-", _SEPARATOR.sub("-", text))


def _arabic(numeral: str) -> str:
    tens, ten, ones = numeral.rpartition("十")
    digits = (tens or "一") + (ones or "〇") if ten else ones
    return digits.translate(str.maketrans(_DIGITS, "0123456789"))
