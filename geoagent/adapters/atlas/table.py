"""The shipped atlas: compressed text with one entry a line, written by scripts/atlas."""

import lzma
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from geoagent.domain.errors import SettingsError
from geoagent.text.normalise import fold, name_key, search_terms

TABLE = Path(__file__).parent.parent.parent / "data" / "atlas" / "places.xz"
_WIKIPEDIA = "Wikipedia contributors, through DBpedia 2014 (CC BY-SA 3.0)"
_WIKIVOYAGE = "Wikivoyage contributors, 2016 (CC BY-SA 3.0)"
# Where a position comes from: the source's title and its credit.
SOURCES: Mapping[str, tuple[str, str]] = {
    "wikipedia-es": ("Spanish Wikipedia, 2014", _WIKIPEDIA),
    "wikipedia-fr": ("French Wikipedia, 2014", _WIKIPEDIA),
    "wikipedia-ja": ("Japanese Wikipedia, 2014", _WIKIPEDIA),
    "wikivoyage-de": ("German Wikivoyage, 2016", _WIKIVOYAGE),
    "wikivoyage-fr": ("French Wikivoyage, 2016", _WIKIVOYAGE),
    "wikivoyage-ru": ("Russian Wikivoyage, 2016", _WIKIVOYAGE),
    "castles": ("Wikidata", "Wikidata, through Castlemap (CC0)"),
    "naturalearth": ("Natural Earth", "Natural Earth"),
    "airports": ("OurAirports", "OurAirports; airportsdata (MIT)"),
    "stations": ("Deutsche Bahn", "DB InfraGO (CC BY 4.0); © OpenStreetMap contributors"),
    "gazetteer": ("GeoNames", "GeoNames (CC BY 4.0)"),
    "singapore": ("GeoNames, 2016", "GeoNames, 2016 (CC BY 3.0)"),
    "gazetteer-ja": ("Japan's addresses and stations", "Geolonia; Geoshape, CODH; 国土数値情報, MLIT (CC BY 4.0)"),
    "gsi": ("Japan's main summits", "国土地理院, Geospatial Information Authority of Japan (CC BY 4.0)"),
    "guide": ("Starter guide", "Starter guide: model-written"),
}
_LINKS = frozenset(("the", "of", "de", "del", "di", "du", "la", "le", "and", "s"))
_SAME_WORDS = {
    **{"st": "saint", "ste": "sainte", "mt": "mount", "mountain": "mount", "center": "centre"},
    **dict.fromkeys(("chateau", "schloss", "castillo", "castello", "castelo"), "castle"),
    **dict.fromkeys(("playa", "plage", "praia", "spiaggia"), "beach"),
    **dict.fromkeys(("museo", "musee", "museu"), "museum"),
    **dict.fromkeys(("catedral", "cathedrale", "cattedrale"), "cathedral"),
}


class Entry(NamedTuple):
    name: str
    other_names: str  # lists have "|" between their items; the local name is first
    spellings: str  # every name by which it is looked up; none where its name could be anywhere's
    code: str  # an airport's, by IATA
    kinds: str
    topics: str  # its kinds, and what else it is good for
    lat: str
    lon: str
    precision: str
    extent_km: str
    fame: str
    address: str
    context: str
    parents: str
    country: str
    timezone: str
    source: str
    record: str  # its title or id in the source
    stands_at: str  # the town or neighbour whose position it borrows, having no record of its own
    model_written: str
    details: str  # JSON: the fields of `Listing` that only described sights have


def read_entries() -> Iterator[Entry]:
    try:
        with lzma.open(TABLE, "rt", encoding="utf-8", newline="\n") as file:
            yield from (Entry(*line.removesuffix("\n").split("\t")) for line in file)
    except (OSError, EOFError, lzma.LZMAError) as error:
        raise SettingsError(f"The atlas's file {TABLE} cannot be read ({error}). Reinstall geoagent.") from error


def items(cell: str) -> tuple[str, ...]:
    return tuple(cell.split("|")) if cell else ()


def loose_key(name: str) -> str:
    """What "Cathedral of Seville" and "Seville Cathedral" share."""
    if not fold(name).isascii():
        return name_key(name)
    words = (_SAME_WORDS.get(word, word.removesuffix("s")) for word in search_terms(name) if word not in _LINKS)
    return " ".join(sorted(words))
