"""A place on its way into the atlas, and the row that it becomes."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kinds import WIDE_KINDS, in_full
from provinces import Provinces
from records import Record
from wording import is_generic

from geoagent.adapters.atlas.table import Entry
from geoagent.domain.documents import Listing
from geoagent.domain.geodesy import Point, box_of, distance_km
from geoagent.domain.locations import Location
from geoagent.domain.places import Mention
from geoagent.geoparse.containment import enclosing_ids
from geoagent.geoparse.position_checks import holds, named_places
from geoagent.ports.gazetteer import Gazetteer
from geoagent.text.normalise import has_cjk, name_key
from geoagent.text.topics import listing_topics

SPREAD_KINDS = (
    *("park", "beach", "neighbourhood", "old town", "university", "hiking", "gorge", "river", "forest"),
    *("town", "ski resort", "hot spring", "theme park", "ruins", "mountain", "volcano"),
)
_SETTLED_KINDS = ("town", "old town", "neighbourhood", "ski resort", "island")
_INDOORS = ("museum", "church", "aquarium", "theatre", "library", "mall", "station", "airport", "synagogue")
_OUTDOORS = ("nature", "ruins", "square", "bridge", "zoo", "old town", "neighbourhood", "fountain", "cemetery")
_EXTENT_KM = {"region": 25.0, "town": 4.0, "district": 1.2}
_WELL_KNOWN = 0.6
_CITY = 100_000
_DISAGREEMENT_KM = 0.7
_KIND_WORDS = re.compile(
    r"^(?:Mount|Lake|Cape|Temple of|Isle of) | (?:National Park|National Reserve|Islands?|Museum|Gallery|Castle|Palace"
    r"|Temple|Shrine|Beach|Falls|Glacier|Desert|Caves?|Monastery|Volcano|Market|Crater|Gorge|Ruins|Fortress)$"
)
_OTHER_SPELLINGS = (
    (r"\bSt\.? ", "Saint "),
    (r"\bSaint[ -]", "St "),
    (r"^Mount ", "Mt "),
    (r" & ", " and "),
    (r"\bCentre\b", "Center"),
    (r"\bCenter\b", "Centre"),
    (r"\bHarbour\b", "Harbor"),
    (r"\bHbf\b", "Hauptbahnhof"),
    (r"\bHauptbahnhof\b", "Hbf"),
    (r"(?<=\w{4}) Garden$", " Gardens"),
    (r"(?<=\w{4}) Gardens$", " Garden"),
    (r"(?<=[ァ-ー・])国立公園$", ""),
    (r"^The ", ""),
)


@dataclass(kw_only=True, eq=False)
class Place:
    names: list[str]  # the English one first, then the local one
    kinds: list[str]
    fame: float
    point: Point
    source: str
    record: str = ""
    source_count: int = 1  # of those that agree on the position
    precision: str = "venue"
    extent_km: float = 0.0
    height_m: int = 0
    town: Location | None = None  # where it is not simply the nearest
    country: str = ""  # where it is stated
    stands_at: str = ""
    code: str = ""
    wikidata: str = ""
    timezone: str = ""
    model_written: bool = False
    is_reviewed: bool = False  # derived, and then corrected by a model
    spellings: list[str] = field(default_factory=list)  # looked up by, but never shown
    translations: list[str] = field(default_factory=list)  # the same, however little known it is
    has_namesakes: bool = False  # its first name finds it only together with its town
    details: dict[str, Any] = field(default_factory=dict)

    def is_in(self, country: str, gazetteer: Gazetteer) -> bool:
        """Or close to it, where no country is stated."""
        if self.country:
            return self.country == country
        return any(town.country == country for town in gazetteer.nearest(self.point, limit=8))


def sections(path: Path) -> Iterator[tuple[str, str, list[str]]]:
    """The town, if any, and the country of each heading in a model-written file, with the lines under it."""
    for section in path.read_text(encoding="utf-8").split("# ")[1:]:
        heading, *lines = filter(None, section.splitlines())
        town, _, country = heading.rpartition(", ")
        yield town, country, lines


def place_at(records: list[Record], names: list[str], kinds: list[str], fame: float) -> Place:
    """At the first record that most of the others bear out. Where they disagree, the position is called coarse."""

    def support(record: Record) -> int:
        return len({each.source for each in records if distance_km(each.point, record.point) < _DISAGREEMENT_KM})

    best = max(records, key=lambda record: (not record.is_rounded, support(record)))
    best = next(
        one for one in records if distance_km(one.point, best.point) < 0.3 and one.is_rounded <= best.is_rounded
    )
    is_unsure = (
        best.is_rounded or best.source == "naturalearth" or 2 * support(best) <= len({r.source for r in records})
    )
    is_wide = kinds[0] in WIDE_KINDS and "attractions" not in kinds
    return Place(
        names=names,
        kinds=kinds,
        fame=fame,
        point=best.point,
        source=best.source,
        record=best.title,
        source_count=support(best),
        precision="region"
        if is_wide
        else "district"
        if is_unsure or kinds[0] in (*SPREAD_KINDS, *WIDE_KINDS)
        else "venue",
        extent_km=max(record.extent_km for record in records) if is_wide else 0.0,
        wikidata=next((record.title for record in records if record.source == "castles"), ""),
    )


def town_around(point: Point, gazetteer: Gazetteer) -> Location | None:
    """The largest town that reaches the point, else one close by."""
    towns = [(distance_km(town.point, point), town) for town in gazetteer.nearest(point, limit=3, within_km=15)]
    if not towns:
        return None
    if towns[0][1].country == "JP":
        inside = (gazetteer.get(each) for each in reversed(enclosing_ids(point, gazetteer)))
        return next((each for each in inside if each and each.precision == "town"), towns[0][1])
    for city in gazetteer.largest_towns(box_of([point]).grown(25), 8):
        if distance_km(city.point, point) <= 0.8 * city.extent_km and city.country == towns[0][1].country:
            return city
    return towns[0][1]


def entry_of(place: Place, gazetteer: Gazetteer, provinces: Provinces) -> Entry:
    local = None if place.stands_at else provinces.town_of(place.point)
    parents = (local.id, *local.parents) if local else enclosing_ids(place.point, gazetteer)
    around = [each for each in map(gazetteer.get, parents) if each]
    town = (
        None
        if place.precision == "region" and not place.stands_at
        else place.town or town_around(place.point, gazetteer)
    )
    if local and town and town.population < _CITY and town.parents[-2:] != local.parents[-2:]:
        town = None
    country = place.country or (town.country if town else "")
    if around and country and country != around[0].country:  # the nearest town is across a border
        near = (one for one in gazetteer.nearest(place.point, limit=60, within_km=150) if one.country == country)
        if compatriot := next(near, None):
            parents = (compatriot.id, *compatriot.parents)
            around = [each for each in map(gazetteer.get, parents) if each]
            town = town if town and town.country == country else None
    wide = [each for each in around if each.precision in ("region", "country")]
    context = (
        f"{town.name}, {town.context}".removesuffix(f", {town.name}")
        if town
        else wide[max(-2, -len(wide))].label
        if wide
        else ""
    )
    details = dict(place.details)
    address = details.pop("address", "") or _address(place.point, town, context, wide, gazetteer)
    timezone = place.timezone or (around[0].timezone if around else "")
    kinds = in_full(place.kinds, place.names, timezone)
    listing = Listing(name="", categories=tuple(kinds), facts=tuple(details.get("facts", {}).items()))
    topics = listing_topics(listing)
    if "facts" not in details and (roof := _roof(place.kinds[0])):
        details["facts"] = {"indoor": roof}
    if place.height_m:
        details["facts"] = details.get("facts", {}) | {"ele": str(place.height_m)}
    if place.wikidata:
        details["facts"] = details.get("facts", {}) | {"wikidata": place.wikidata}
    names = list({name_key(name): name for name in reversed(place.names)}.values())
    names.sort(key=place.names.index)
    return Entry(
        name=names[0],
        other_names="|".join(names[1:]),
        spellings="|".join({name_key(name): name for name in _spellings(place, town, gazetteer)}.values()),
        code=place.code,
        kinds="|".join(kinds),
        topics="|".join(topics),
        lat=str(round(place.point.lat, 5)),
        lon=str(round(place.point.lon, 5)),
        precision=place.precision,
        extent_km=f"{place.extent_km or _usual_extent_km(place):g}",
        fame=f"{place.fame:.2f}",
        address=address,
        context=context,
        parents="|".join(parents),
        country=around[0].country if around else "",
        timezone=timezone,
        source=place.source,
        record=" ".join(place.record.split()),
        stands_at=place.stands_at,
        model_written="yes" if place.model_written or place.is_reviewed else "",
        details=json.dumps(details, ensure_ascii=False) if details else "",
    )


def _usual_extent_km(place: Place) -> float:
    is_settled = place.precision == "district" and place.kinds[0] in _SETTLED_KINDS
    return 2.0 if is_settled else _EXTENT_KM.get(place.precision, 0)


def _address(point: Point, town: Location | None, context: str, wide: list[Location], gazetteer: Gazetteer) -> str:
    """The fullest that reads back rightly: a lake in "Puno, Peru" would be moved to the town."""
    if town and town.id.startswith("jp:") and len(wide) > 1:
        context = wide[-2].local_name + town.local_name
    for address in (context, *(each.name for each in wide[-1:])):
        mention = Mention(id="", listing=Listing(name="", address=address), evidence=())
        named = named_places(mention, gazetteer)
        if not named or any(holds(place, point, gazetteer) for place in named):
            return address
    return ""


def _roof(kind: str) -> str:
    topics = set(listing_topics(Listing(name="", categories=(kind,))))
    return "yes" if topics.intersection(_INDOORS) else "no" if topics.intersection(_OUTDOORS) else ""


def _spellings(place: Place, town: Location | None, gazetteer: Gazetteer) -> Iterator[str]:
    """A little-known place is not looked up by a name that any town, thing or person could have."""
    is_known = place.model_written or place.code
    for name in (*place.names[place.has_namesakes :], *place.spellings):
        if is_known or _is_distinct(name, gazetteer):
            yield name
            yield from (re.sub(old, new, name) for old, new in _OTHER_SPELLINGS)
        if town and is_known and not has_cjk(name) and is_generic(name):
            yield f"{town.name} {name}"
    yield from place.translations
    bare = _KIND_WORDS.sub("", place.names[0])
    is_own = len(bare) > 4 and not all(gazetteer.word_classes(word) for word in bare.split())
    is_free = all(sense.prominence < 4.3 for sense in gazetteer.senses(bare)[:1]) and not any(
        one.population > 2000 and distance_km(one.point, place.point) < 100 for one in gazetteer.lookup(bare)
    )
    is_own &= not place.has_namesakes
    if is_own and is_free and (place.fame >= _WELL_KNOWN or (place.kinds[0] == "national park" and place.fame > 0.35)):
        yield bare


def _is_distinct(name: str, gazetteer: Gazetteer) -> bool:
    if has_cjk(name):
        return len(name) > 2 and not gazetteer.word_classes(name) and not gazetteer.senses(name)
    is_one_word = len(name.split()) == 1
    return not is_generic(name) and not (is_one_word and (gazetteer.word_classes(name) or len(name) < 7))
