"""Choosing among the readings of a listing, with the question's area and the rest of its list as witnesses."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, repeat

from geoagent.domain.geodesy import distance_km
from geoagent.domain.locations import Area, Location
from geoagent.domain.places import Mention
from geoagent.domain.remarks import Remark, remark
from geoagent.geoparse.addresses.clues import ALONE, LEADING, is_former, is_wide, prominence, reach_km
from geoagent.geoparse.addresses.memo import memoised
from geoagent.geoparse.addresses.postcodes import rules_out
from geoagent.geoparse.addresses.readings import Reading, read_listing
from geoagent.geoparse.addresses.western import postcode_of
from geoagent.geoparse.containment import area_contains
from geoagent.geoparse.geoparser import without_landmarks
from geoagent.geoparse.neighbours import Option, Row, support_among
from geoagent.geoparse.position_checks import is_event, is_festival
from geoagent.ports.gazetteer import Gazetteer
from geoagent.text.normalise import name_key

HINT_KM = 30.0
_CLOSE_CALL = 0.5
_IN_AREA, _NEAR_HINT, _LIKE_ITS_LIST = 1.0, 2.5, 1.1
_UNDER_ITS_HEADING, _WRONG_POSTCODE = 2.2, 2.5
_RIVALS, _OUT_OF_REACH = 8, 2.1  # how many readings the neighbours weigh, and how far behind the best
_AGREED = 0.7
_MOST = 0.6
_WELL_KNOWN = 4.0  # the prominence of a town of 10,000


@dataclass(frozen=True, slots=True, kw_only=True)
class ListTraits:
    """What the rows of one source have in common."""

    home: frozenset[str] = frozenset()  # ids of the places that enclose most of its rows
    of_towns: bool = False
    country: str = ""  # that nearly all of its rows lie in


@dataclass(frozen=True, slots=True, kw_only=True)
class Choice:
    reading: Reading
    rivals: tuple[Location, ...] = ()
    doubts: tuple[Remark, ...] = ()
    confidence: float = 1.0


def choose(
    mentions: Sequence[Mention], among: Sequence[Mention], near: Area | None, gazetteer: Gazetteer
) -> list[Choice | None]:
    """One choice for each of `mentions`. `among` are all the rows that they came with, in their order."""
    readings = {mention.id: _readings(mention, gazetteer) for mention in mentions}
    lists: defaultdict[str, list[Mention]] = defaultdict(list)
    for mention in among:
        lists[mention.evidence[0].origin.title].append(mention)
    choices: dict[str, Choice | None] = {}
    for rows in (rows for rows in lists.values() if any(row.id in readings for row in rows)):
        traits = _traits([(row, readings[row.id]) for row in rows if row.id in readings])
        traits = replace(traits, of_towns=False) if any(row.listing.point for row in rows) else traits
        support: Iterable[Sequence[float]] = repeat(())
        in_doubt = (row for row in rows if len(readings.get(row.id, ())) > 1)
        if any(len(_as_a_neighbour(row, readings[row.id], traits).options) > 1 for row in in_doubt):
            support = support_among([_as_a_neighbour(row, readings.get(row.id), traits) for row in rows])
        for row, added in zip(rows, support, strict=False):
            if row.id in readings:
                choices[row.id] = _choose(row, readings[row.id], added, traits, near, gazetteer)
    return [choices[mention.id] for mention in mentions]


def _readings(mention: Mention, gazetteer: Gazetteer) -> tuple[Reading, ...]:
    """Those that its postcode allows, and first those in the place that its heading names."""
    readings = read_listing(mention.listing, gazetteer)
    if len(readings) < 2:
        return readings
    code, regions = postcode_of(mention.listing), _regions_in(mention.heading, gazetteer)
    if not (code or regions):
        return tuple(sorted(readings, key=lambda reading: -reading.score))

    def rescored(reading: Reading) -> Reading:
        place = reading.location
        is_under_its_heading = reading.is_stated and not regions.isdisjoint((place.id, *place.parents))
        change = _UNDER_ITS_HEADING * is_under_its_heading - _WRONG_POSTCODE * bool(
            code and rules_out(code, place, gazetteer)
        )
        return replace(reading, score=reading.score + change) if change else reading

    return tuple(sorted(map(rescored, readings), key=lambda reading: -reading.score))


@memoised
def _regions_in(heading: str, gazetteer: Gazetteer) -> frozenset[str]:
    words = re.sub(r"[_.-]", " ", heading)
    named = without_landmarks(gazetteer).parse(words.title() if words.islower() else words)
    return frozenset(toponym.location.id for toponym in named if is_wide(toponym.location))


def _as_a_neighbour(mention: Mention, readings: Sequence[Reading] | None, traits: ListTraits) -> Row:
    if readings is None:
        return Row([Option.at(point)] if (point := mention.listing.point) else [], mention.listing.postcode)
    if mention.evidence[0].kind == "quote":  # an article ranges more widely than a list
        return Row([])
    if not readings or not (readings[0].is_stated or (traits.of_towns and _is_the_name(mention, readings[0]))):
        return Row([])
    likely = [one for one in readings[:_RIVALS] if one.score > readings[0].score - _OUT_OF_REACH]
    options = [
        Option.at(one.location.point, one.location.country, one.score, one.location.population) for one in likely
    ]
    return Row(options, postcode_of(mention.listing))


def _traits(rows: Sequence[tuple[Mention, tuple[Reading, ...]]]) -> ListTraits:
    stated = [readings[0].frame for _, readings in rows if readings and readings[0].is_stated]
    # The last parent is the country, which says too little.
    counts = Counter(key for frame in stated for key in (frame.id, *frame.parents)[:-1])
    home = frozenset(key for key, count in counts.items() if count >= max(3, _MOST * len(stated)))
    bare = [
        (mention, readings)
        for mention, readings in rows
        if not (readings and readings[0].is_stated) or mention.name == mention.listing.address
    ]
    towns = sum(bool(found) and not mention.topics and _is_the_name(mention, found[0]) for mention, found in bare)
    country = next(
        (key for key, count in Counter(f.country for f in stated).items() if count >= max(3, 0.75 * len(stated))), ""
    )
    return ListTraits(home=home, country=country, of_towns=towns >= _MOST * len(bare))


def _is_the_name(mention: Mention, reading: Reading) -> bool:
    key = name_key(mention.name)
    return any(clue.field in ("title", "address") and name_key(clue.words) == key for clue in reading.clues)


def _choose(
    mention: Mention,
    readings: Sequence[Reading],
    by_neighbours: Sequence[float],
    traits: ListTraits,
    near: Area | None,
    gazetteer: Gazetteer,
) -> Choice | None:
    ranked: list[tuple[float, float, Reading]] = []
    for reading, added in zip(readings, chain(by_neighbours, repeat(0.0)), strict=False):
        if reading.score < readings[0].score - _NEAR_HINT - _IN_AREA:
            break
        support = _support(mention, reading, traits)
        in_area = near is not None and (len(readings) > 1 or not reading.is_stated)
        in_area = in_area and near is not None and area_contains(near, reading.location, gazetteer)
        if _is_credible(
            mention,
            reading,
            traits,
            gazetteer,
            supported=in_area or support > 0 or (traits.of_towns and added > _AGREED),
        ):
            score = reading.score + support + added
            ranked.append((score + _IN_AREA * in_area, score, reading))
    if not ranked:
        return None
    ranked.sort(key=lambda entry: -entry[0])
    (total, own, best), others = ranked[0], ranked[1:]
    close = [other.location for its_total, its_own, other in others if its_total > total - _CLOSE_CALL or its_own > own]
    # Namesakes that only the neighbours outvoted stay at hand, and are a doubt unless those mostly agree.
    outvoted = [other.location for _, _, other in others if other.score > best.score - _CLOSE_CALL and own > best.score]
    doubted = close or (outvoted if own - best.score < _AGREED else [])
    close = list(dict.fromkeys((*close, *outvoted)))
    doubts = [remark("close_call", chosen=best.location.label, rival=doubted[0].label)] if doubted else []
    is_abroad = traits.country not in ("", best.location.country) and _is_the_name(mention, best)
    if is_abroad and not doubts and prominence(best.location, gazetteer) < _WELL_KNOWN:
        doubts.append(remark("far_from_its_list", place=best.location.label))
    if not best.is_stated and not _is_the_name(mention, best) and not (_is_corroborated(best) and is_event(mention)):
        doubts.append(
            remark(
                "placed_by_name", words=max(best.clues, key=lambda one: (one.field != "description", one.weight)).words
            )
        )
    return Choice(reading=best, rivals=tuple(close[:3]), doubts=tuple(doubts), confidence=0.9 - 0.25 * len(doubts))


def _support(mention: Mention, reading: Reading, traits: ListTraits) -> float:
    place = reading.location
    at_home = not traits.home.isdisjoint((place.id, *place.parents))
    return _LIKE_ITS_LIST * at_home + _NEAR_HINT * is_near_hint(mention, place)


def is_near_hint(mention: Mention, place: Location) -> bool:
    hint = mention.listing.hint
    return hint is not None and distance_km(hint, place.point) <= HINT_KM + reach_km(place)


def _is_corroborated(reading: Reading) -> bool:
    """Whether one word names a present-day town, and another a place inside it. Two districts may meet by chance."""
    clues = [clue for clue in reading.clues if clue.weight >= LEADING]
    kinds = {place.precision for clue in clues for place in clue.candidates[:1] if not is_former(place)}
    return "town" in kinds and len(kinds) > 1 and len({clue.words[:2] for clue in clues}) > 1


def _is_credible(
    mention: Mention, reading: Reading, traits: ListTraits, gazetteer: Gazetteer, *, supported: bool
) -> bool:
    """A word that merely spells a town's name places an event that is named after it, and little else."""
    if reading.is_stated:
        return True
    if mention.listing.hint and not is_near_hint(mention, reading.location):
        return False
    is_a_town = traits.of_towns and (supported or not mention.topics)  # Lake Como is also a town in New Jersey
    if (is_a_town or mention.name == mention.listing.address) and _is_the_name(mention, reading):
        return True
    town, weight = reading.frame, max(clue.weight for clue in reading.clues)
    if is_wide(reading.location) or weight < LEADING:
        return False
    is_known = prominence(town, gazetteer) >= _WELL_KNOWN or _is_corroborated(reading)
    if supported:
        return is_event(mention) or is_known or weight >= ALONE
    if (
        mention.listing.venue
        and mention.listing.when
        and not is_festival(mention)
        and all(clue.field == "title" for clue in reading.clues)
    ):
        return False  # a concert or an exhibition may be named after anywhere
    is_municipality = town.country == "JP" and town.precision == "town" and not is_former(town)
    is_unique = any(
        len(clue.candidates) == 1 and len(clue.words) > 2 and clue.field == "venue" for clue in reading.clues
    )
    is_held_somewhere = is_event(mention) or bool(mention.listing.venue)
    return is_held_somewhere and (
        is_known or (weight >= ALONE and (is_municipality or (is_unique and town.country == "JP")))
    )
