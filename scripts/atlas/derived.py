"""The places whose kind, names and fame follow from the records alone. Agreement between sources stands for fame."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from babel.languages import get_official_languages
from kinds import WIDE_KINDS, is_a_sight
from places import Place, place_at, town_around
from records import Record, Records
from wording import are_akin, in_english, is_generic, is_in_language, likeness

from geoagent.domain.geodesy import Point, distance_km
from geoagent.domain.locations import Location
from geoagent.ports.gazetteer import Gazetteer
from geoagent.text.normalise import has_cjk, name_key
from geoagent.text.topics import name_topics

# The fame of a place of each kind that one source has. Those not listed here need a second source.
_FAME = {
    **dict.fromkeys(("national park", "cathedral", "volcano", "waterfall"), 0.3),
    **dict.fromkeys(("museum", "art museum", "science museum", "ruins", "zoo", "aquarium", "theme park"), 0.24),
    **dict.fromkeys(("temple", "shrine", "mosque", "cave", "gorge", "hot spring", "market", "beach"), 0.22),
    **dict.fromkeys(("castle", "palace", "monastery", "old town"), 0.2),
    **dict.fromkeys(("lake", "mountain", "island"), 0.16),
    **dict.fromkeys(("garden", "university", "park", "square"), 0.18),
}
_WILD = (*WIDE_KINDS, "mountain", "volcano", "waterfall", "cave", "gorge", "beach", "ruins")
_URBAN = ("university", "park", "square", "market")
_OTHER_FAME = 0.12
_LEAST_FAME, _MOST_FAME = 0.18, 0.45
_ENOUGH_IN_A_TOWN, _MOST_IN_A_TOWN = 12, 50
_CITY = 100_000
_LEFT_OUT = frozenset(Path(__file__).with_name("left_out.txt").read_text(encoding="utf-8").splitlines())
_LODGING = re.compile(r"\b(?:H[oô]s?tel|Guest ?house|Pension|Restaurant)\b(?! d)")
_IN_NAME_ONLY = re.compile(  # halls, courts, offices and sports grounds that are called palace, park or square
    r"(?i)^pala[ci]\w+ .*(?:congr[eè]s|deportes|sports|justic|ferias|velódromo)|^parque (?:científico|comercial)"
    r"|^plaza de toros|centro comercial|^edificio|\w (?:place|plaza)$|ballpark|\bclub$|convention cent"
    r"|police station|post office|hospital$|besucherzentrum|運動公園|スポーツ"
)
_CHRISTIAN = re.compile(r"Templo .*(?:Expiatorio|Votivo|convento|Señora|\bSan(?:t[ao])?\b)")
_MUSEUM = re.compile(r"(?i)mus[eé](?:um|o|e|u|et)\b")
_CLUMSY = re.compile(r"^Temple (?=.+(?:-ji|-dera|-in)$)| Ward(?= Park| Zoo)")
_LATTER_DAY_COUNTRIES = ("US", "CA", "AU", "NZ", "GB", "DE", "SE", "AR")
_ONE_TO_A_QUARTER = ("cathedral", "castle", "palace", "zoo", "aquarium", "old town", "monastery")
_MAIN_STATION = re.compile(r"Hbf|HB$|SBB$|Central|Centraal|hl\.n\.|Glown|Termini| C$")


def derive(records: Records, used: set[Record], chosen: list[Place], gazetteer: Gazetteer) -> list[Place]:
    spots = Records(
        Record(
            source="" if one.stands_at else one.source,
            title="",
            names=(*one.names,),
            point=one.point,
            kind=one.kinds[0],
        )
        for one in chosen
    )
    by_town: dict[str, list[Place]] = defaultdict(list)
    for record in records.all:
        if record is record.same[0] and used.isdisjoint(record.same) and (place := _place(record.same, gazetteer)):
            by_town[place.town.id if place.town else place.record].append(place)
    named = defaultdict(list)
    for place in chosen:
        for name in place.names:
            named[name_key(name)].append(place)
    kept = []
    for places in by_town.values():
        for rank, place in enumerate(sorted(places, key=lambda one: (-one.fame, one.names))[:_MOST_IN_A_TOWN]):
            if place.fame < _LEAST_FAME and rank >= _ENOUGH_IN_A_TOWN:
                break  # minor sights only fill up a city that has few
            km = 150 if place.kinds[0] in WIDE_KINDS else 20
            namesakes = (other for name in place.names for other in named[name_key(name)])
            is_known = any(distance_km(other.point, place.point) < km for other in namesakes)
            if not is_known and not any(_is_the_same(place, one) for one in spots.around(place.point, 1.5)):
                kept.append(place)
                for name in place.names:
                    named[name_key(name)].append(place)
    return kept


def _is_the_same(place: Place, chosen: Record) -> bool:
    km, kind = distance_km(place.point, chosen.point), place.kinds[0]
    if km < (0.15 if kind == chosen.kind in _ONE_TO_A_QUARTER else 0.08) and chosen.source:
        return are_akin(kind, chosen.kind)
    return are_akin(kind, chosen.kind) and any(likeness(a, b) >= 0.85 for a in place.names for b in chosen.names)


def _place(records: list[Record], gazetteer: Gazetteer) -> Place | None:
    kinds = Counter(record.kind for record in records if record.kind)
    sources = {record.source for record in records}
    is_recommended = any(record.is_recommended for record in records)
    kind = kinds.most_common(1)[0][0] if kinds else "attractions" if is_recommended else ""
    if kind in ("", "stop", "airport"):
        return None
    fame = _FAME.get(kind, _OTHER_FAME) + 0.07 * (len(sources) - 1) + 0.02 * is_recommended
    if all(source.startswith("wikivoyage") for source in sources):
        fame -= 0.05  # a guide lists what an encyclopaedia would not
    fame = max(min(fame, _MOST_FAME), *(record.fame for record in records))
    if fame < _LEAST_FAME and kind in (*_WILD, "stadium", "station") and "stations" not in sources:
        return None
    point = records[0].point
    town = town_around(point, gazetteer)
    if fame < _LEAST_FAME and kind != "station" and not (town and town.population > _CITY):
        return None
    if not _is_credible(records, kind, town, gazetteer):
        return None
    if kind == "station":
        return _station(records, town)
    names = list(dict.fromkeys(_names(records, town, gazetteer)))
    if not names or _is_no_sight(names[0], kind, records, town):
        return None
    place = place_at(records, [_CLUMSY.sub("", names[0]), *names[1:]], [_kind_by(names[0], kind)], fame)
    place.town = town
    return place


def _is_no_sight(name: str, kind: str, records: list[Record], town: Location | None) -> bool:
    sources = {record.source for record in records}
    if kind == "tower" and len(sources) == 1 and not any(record.is_recommended for record in records):
        return True  # mostly offices
    is_in_one_article = kind == "temple" and sources == {"wikipedia-es"} and name.endswith(" Temple")
    if is_in_one_article and town and (name == f"{town.name} Temple" or town.country in _LATTER_DAY_COUNTRIES):
        return True  # of the Latter-day Saints, and closed to visitors
    return name in _LEFT_OUT or bool(_LODGING.search(name) or _IN_NAME_ONLY.search(name))


def _kind_by(name: str, kind: str) -> str:
    if kind == "attractions":
        return next(filter(is_a_sight, name_topics(name)), "museum" if _MUSEUM.search(name) else kind)
    return "church" if kind == "temple" and _CHRISTIAN.match(name) else kind


def _is_credible(records: list[Record], kind: str, town: Location | None, gazetteer: Gazetteer) -> bool:
    """Towns are called Kettle Falls and Temple, and a lone record may have lost a minus sign."""
    first, point = records[0], records[0].point
    if first.language == "en":
        return True
    namesakes = (one for record in records for one in gazetteer.lookup(record.names[0])[:60])
    if any(one.precision == "town" and distance_km(one.point, point) < 30 for one in namesakes):
        return False
    if len({record.source for record in records}) > 1:
        return True
    is_listed, is_wild = first.source.startswith("wikivoyage"), kind in _WILD
    if not is_wild and not (town and town.population >= _CITY * (is_listed or kind in _URBAN) / 2):
        return False
    aside = first.title.partition(":")[0].partition("/")[0] if is_listed else first.title.partition(" (")[2].rstrip(")")
    if (
        aside
        and not is_listed
        and is_wild + (kind == "park")
        and is_in_language(first.names[0].split()[-1], "en", "es")
    ):
        return False  # a township
    said = aside or re.split(r" d[eu] ", first.names[0])[-1] * (not is_wild)
    places = [one for one in gazetteer.lookup(said)[:60] if aside or one.population > _CITY / 5]
    if places and not any(distance_km(one.point, point) < 60 + one.extent_km for one in places):
        return False
    mirrored = (Point(lat=-point.lat, lon=point.lon), Point(lat=point.lat, lon=-point.lon))
    is_remote = not gazetteer.nearest(point, within_km=80)
    return not (is_remote and any(gazetteer.nearest(other, within_km=60) for other in mirrored))


def _names(records: list[Record], town: Location | None, gazetteer: Gazetteer) -> Iterator[str]:
    """English, then local, then Japanese. Nothing where it would be shown in a language that is neither."""
    point = records[0].point
    country = next((each.country for each in gazetteer.nearest(point)), "")
    languages = get_official_languages(country, de_facto=True) if country else ()

    def place_called(name: str) -> str:
        found = (one for one in gazetteer.lookup(name)[:20] if distance_km(one.point, point) < 20 + one.extent_km)
        return next((one.name for one in found if one.precision != "station"), "")

    english, local, as_written = [], [], []
    for record in records:
        name, language = record.names[0], record.language
        if language == "en":
            english += record.names
        elif language in ("es", "fr", "de") and re.fullmatch(r"[A-ZÀ-ž][ -ɏ’]{3,60}", name):
            if town or not is_generic(name):
                english += filter(None, [in_english(name, language, town.name if town else "", place_called)])
            if language in languages and not is_generic(name):
                local.append(name)
            elif not is_in_language(name, language) and not is_generic(name):
                as_written.append(name)
    japanese = [record.names[0] for record in records if record.language == "ja" and has_cjk(record.names[0])][:1]
    is_in_japan = country == "JP"
    if english or local or as_written or is_in_japan:
        first = [name for name in english if not is_generic(name)][:2] if records[0].language == "en" else []
        shown = first[:1] or as_written[:1] or english[:1] or local[:1]
        yield from (*shown, *japanese * is_in_japan, *local[:1], *first, *english[:1], *japanese)


def _station(records: list[Record], town: Location | None) -> Place | None:
    timetabled = next((record for record in records if record.source == "stations"), None)
    if not (town and timetabled) or town.population < _CITY / 2:
        return None
    name = re.sub(r"\s*\([^)]*\)\s*", " ", timetabled.title).strip()
    is_main = bool(_MAIN_STATION.search(name))
    is_bare = distance_km(town.point, timetabled.point) < town.extent_km and " " not in name
    if re.search(r",|\(Gr\)|Bus|ZOB|Flughafen|Airport", timetabled.title) or name.isupper():
        return None
    names = [f"{name} Station" if is_bare else name, *(one.names[0] for one in records if one.language == "ja")]
    place = place_at([timetabled], names, ["station"], 0.4 if is_main else 0.25)
    place.town = town
    place.spellings = [f"{name} Station"]
    if is_main:
        place.spellings += [f"{town.name} {words}" for words in ("Central Station", "Main Station", name.split()[-1])]
    return place
