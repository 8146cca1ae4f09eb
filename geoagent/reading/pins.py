"""Which of the map's pins some words point at: "3", "2-4", "the last two", 最後のやつ, "it", or a name."""

import re
from collections.abc import Sequence

from rapidfuzz.fuzz import ratio

from geoagent.domain.geodesy import distance_km
from geoagent.domain.locations import Area
from geoagent.domain.places import Place
from geoagent.domain.references import Pin
from geoagent.domain.request import Rank, Visit
from geoagent.reading.amounts import numbers_in
from geoagent.reading.days import day_of, number_of_day
from geoagent.reading.utterance import Mark, Utterance, unclear
from geoagent.text.normalise import fold, has_cjk, name_key

_ALIKE, _MOST_COMPARED = 85, 2_000
_NAMED_IN_A_QUESTION = 6
_RANGE = re.compile(r"\d[番号]? ?(?:-|~|to|through|thru|から|bis|a|到) ?#?\d")
_LEAST_TOWN_KM = 10
_SAME_PLACE_DEGREES = 0.002


def pin_of(place: Place) -> Pin:
    return Pin(id=place.id, name=place.name, merged=place.merged, lat=place.point.lat, lon=place.point.lon)


def shown(said: Utterance) -> tuple[Place, ...]:
    return said.setting.map.places.items if said.setting.map else ()


def is_numbered(mark: Mark, said: Utterance) -> bool:
    if mark.has("pin"):
        return True
    is_bare = all(
        unit.kind != "name" and (unit.kind != "word" or unit.classes or len(unit.word) < 5) for unit in mark.units
    )
    counts = any(unit.kind in ("number", "amount", "date", "clock") for unit in mark.units) or mark.folded == "one"
    return is_bare and counts and not re.search(r"\d{4}", mark.text) and said.setting.request is not None


def pins_meant(mark: Mark, said: Utterance) -> list[Pin]:
    """Nothing where the words name no pin. Asks back about a number that no pin has, or a name that several bear."""
    places = shown(said)
    if is_numbered(mark, said):
        glance = said.setting.glance
        return _numbered(mark, said, glance.places.items if glance and mark.role in ("show", "seen") else places)
    if is_pronoun(mark):
        earlier = [each for each in said.marks if each.type == "place" and each.span.end <= mark.span.start]
        named = pins_meant(earlier[-1], said) if earlier else said.setting.spoken_of
        is_ranked = any(each.by == "nearest" for each in said.standing.having(Rank))
        return list(named) or [pin_of(place) for place in places[:1] if is_ranked or len(places) == 1]
    return [pin_of(place) for place in _called(mark, said, places)]


def holds_a_pin(area: Area, said: Utterance) -> bool:
    """A town that has none is not what its name means on this map: the Orsay does not stand in Orsay."""
    anchor, reach = area.anchor, max(_LEAST_TOWN_KM, area.anchor.extent_km)
    return anchor.precision != "town" or any(distance_km(anchor.point, each.point) < reach for each in shown(said))


def is_pronoun(mark: Mark) -> bool:
    return mark.text in ("その", "この", "あの") or (
        mark.has("it") and all(unit.kind == "word" and unit.classes for unit in mark.units)
    )


def bears(name: str, words: str) -> bool:
    """Whether the words are the name, or a part of it that does not cut a word in two."""
    if has_cjk(words):
        return len(key := name_key(words)) > 1 and key in name_key(name)
    terms, own = (re.findall(r"\w+", fold(each)) for each in (words, name))
    key, runs = "".join(terms), (own[first:last] for last in range(len(own) + 1) for first in range(last))
    return bool(terms) and (set(terms) <= set(own) or any("".join(run) == key for run in runs))


def telling_words(mark: Mark) -> str:
    """Without "the", "one" and のやつ."""
    units = [
        unit for unit in mark.units if unit.word not in ("one", "ones") and not {"the", "filler"} & {*unit.classes}
    ]
    units = units[:-1] if len(units) > 1 and "of" in units[-1].classes else units
    start, end = (units[0].start, units[-1].end) if units else (mark.span.start, mark.span.end)
    return mark.text[start - mark.span.start : end - mark.span.start].strip("\"'「」『』“” ")


def _numbered(mark: Mark, said: Utterance, places: Sequence[Place]) -> list[Pin]:
    found = list(numbers_in(re.sub(r"(?<=. )ones?\b|,(?=\d)|一[个個]$", " ", mark.folded), said.words))
    numbers, last = [int(number) for number, _ in found], len(places)
    if len(found) == 2 and found[0][1] and not found[1][1]:
        numbers = list(range(1, last + 1))[slice(numbers[1]) if numbers[0] > 0 else slice(-numbers[1], None)]
    elif len(found) == 2 and _RANGE.search(mark.folded) and max(numbers) <= last:
        numbers = list(range(min(numbers), max(numbers) + 1))
    elif numbers == [-1] and (day := _stops_of_the_day_named(mark, said)):
        numbers = day[-1:]
    elif len(found) == 1 and found[0][1] and len(day := _stops_of_the_day_named(mark, said)) >= numbers[0] > 0:
        numbers = [day[numbers[0] - 1]]
    if not places:
        raise unclear("read_no_pins")
    if missing := [number for number in numbers if number != -1 and not 1 <= number <= last]:
        raise unclear("read_no_such_pin", number=missing[-1], count=last)
    return [pin_of(places[number - (number > 0)]) for number in dict.fromkeys(numbers)]


def _stops_of_the_day_named(mark: Mark, said: Utterance) -> list[int]:
    """In "the last stop on day 2", the count is within that day."""
    plan = said.setting.map.itinerary if said.setting.map else None
    roles = ("old",) if mark.role == "move" else ("on", "old")
    day = said.beside(mark, "date", *roles) if plan else None
    number = number_of_day(day_of(day, said), said)
    return [stop.number for stop in plan.days[number - 1].stops] if plan and number else []


def _called(mark: Mark, said: Utterance, places: Sequence[Place]) -> list[Place]:
    words = telling_words(mark)
    keys = {name_key(words), name_key(mark.text)}
    names = [(place, (place.name, *place.listing.other_names)) for place in places]
    found = [place for place, own in names if not keys.isdisjoint(map(name_key, own))]
    area = None if found or not places else said.locate(words)
    if area and area.anchor.precision == "venue":
        at = area.anchor.point
        near = (p for p in places if abs(p.point.lat - at.lat) + abs(p.point.lon - at.lon) < _SAME_PLACE_DEGREES)
        found = [place for place in near if place.name == area.anchor.name]
    found = found or [place for place, own in names if any(bears(name, words) for name in own)]
    if not found and area is None and len(places) < _MOST_COMPARED:  # another language's spelling: Kolosseum
        found = [place for place, own in names if any(ratio(name_key(words), name_key(name)) >= _ALIKE for name in own)]
    is_area = area is not None and area.anchor.precision in ("town", "region", "country") and words == mark.text
    is_area = is_area and f"the {words}".lower() not in said.text.lower()
    is_area = is_area and area is not None and holds_a_pin(area, said)
    asked = {each.place.id for each in said.standing.having(Visit) if isinstance(each.place, Pin)}
    found = [place for place in found if place.id in asked] or found
    if len(found) > 1 and not is_area:
        listed = "; ".join(f"{places.index(place) + 1}. {place.name}" for place in found[:_NAMED_IN_A_QUESTION])
        raise unclear("read_which_of_these", pins=listed + "…" * (len(found) > _NAMED_IN_A_QUESTION))
    is_whole = len(found) == 1 and not keys.isdisjoint(map(name_key, (found[0].name, *found[0].listing.other_names)))
    return found if is_whole or not is_area or mark.role not in ("not", "only", "in", "also", "near", "want") else []
