"""Checks of a position against what its own listing says: the town, the prefecture and the title."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from geoagent.domain.documents import Listing
from geoagent.domain.geodesy import KM_PER_DEGREE, Point, bearing_degrees, destination, distance_km
from geoagent.domain.locations import Location
from geoagent.domain.places import Mention, Place, Places
from geoagent.domain.remarks import Remark, remark
from geoagent.geoparse.addresses.clues import ALONE, LEADING, bears_out, is_former, is_wide, reach_km
from geoagent.geoparse.addresses.memo import memoised
from geoagent.geoparse.addresses.readings import clues_in, title_clues, unnumbered, weigh
from geoagent.ports.gazetteer import Gazetteer
from geoagent.text.normalise import fold, has_cjk, name_key, with_digits_alike
from geoagent.text.topics import is_annual_topic, is_event_topic

Coast = Callable[[Point], float]  # how many km a position is from land

MARGIN_KM = 12.0  # beyond a town's reach, before a position counts as outside it
_REMOTE_KM = 250.0
_WIDEST_TOWN_KM = 100.0  # beyond it only islands, which have no border to lie across
_FLAT_UP_TO_DEGREES = 75
_CROWD = 3
_CITY = 50_000


class Verdict(NamedTuple):
    doubt: Remark | None = None
    inside: Location | None = None  # the place that the listing names, where the position agrees with it
    swapped: Point | None = None  # the position with its axes exchanged, where that agrees instead
    better: Location | None = None  # where the listing says it is, where that is good enough to go by


_Heart = tuple[float, float, float, float, Verdict]  # a centre, km in a degree east, a radius squared, and its verdict


def check_positions(
    places: Places, gazetteer: Gazetteer, km_from_land: Coast | None = None
) -> tuple[tuple[Place, Verdict], ...]:
    """The pins that lie far from the town they name, have their axes swapped, or are at sea."""
    pins = [place for place in places.items if not is_wide(place.location)]
    verdicts = check_each(pins, [place.location.point for place in pins], gazetteer, km_from_land)
    return tuple((place, verdict) for place, verdict in zip(pins, verdicts, strict=True) if verdict.doubt)


def check_each(
    mentions: Sequence[Mention], points: Sequence[Point], gazetteer: Gazetteer, km_from_land: Coast | None = None
) -> list[Verdict]:
    """Most rows of a list lie well inside the town that they name, which is worked out once for each street."""
    hearts: dict[tuple[bytes, str], _Heart] = {}
    verdicts = []
    for mention, point in zip(mentions, points, strict=True):
        listing = mention.listing
        street = with_digits_alike(listing.address), listing.venue
        heart = hearts.get(street) or hearts.setdefault(street, _heart_of(named_places(mention, gazetteer)))
        lat, lon, km_east, km_squared, inside = heart
        north, east = (point.lat - lat) * KM_PER_DEGREE, (point.lon - lon) * km_east
        is_inside = north * north + east * east < km_squared
        verdicts.append(inside if is_inside else check_position(mention, point, gazetteer, km_from_land))
    return verdicts


def _heart_of(named: Sequence[Location]) -> _Heart:
    """A circle that `holds` takes for the first of them. On a flat map it is drawn a tenth too small, to be sure."""
    if not named or is_wide(town := named[0]) or abs(town.point.lat) > _FLAT_UP_TO_DEGREES:
        return 0.0, 0.0, 0.0, 0.0, Verdict()
    km = 0.9 * min(MARGIN_KM + (reach_km(town) if _is_a_circle(town) else 0), _WIDEST_TOWN_KM)
    km_east = KM_PER_DEGREE * math.cos(math.radians(town.point.lat))
    return town.point.lat, town.point.lon, km_east, km * km, Verdict(inside=town)


def _is_a_circle(place: Location) -> bool:
    return place.country != "JP" or place.precision != "town" or is_former(place)


def check_position(mention: Mention, point: Point, gazetteer: Gazetteer, km_from_land: Coast | None = None) -> Verdict:
    verdict = _check_names(mention, point, gazetteer)
    if verdict.doubt or (verdict.inside and not is_wide(verdict.inside)):
        return verdict
    if mention.listing.precision == "region":
        return verdict  # the middle of a reef or an archipelago is at sea
    doubt = _check_surroundings(point, gazetteer, km_from_land)
    return verdict._replace(doubt=doubt) if doubt else verdict


def _check_names(mention: Mention, point: Point, gazetteer: Gazetteer) -> Verdict:
    named = named_places(mention, gazetteer)
    if not named:
        return _check_namesake(mention, point, gazetteer) or Verdict()
    for place in named:
        if holds(place, point, gazetteer):
            return _check_title(mention, point, place, gazetteer) if is_wide(place) else Verdict(None, place)
    if (swapped := _swapped(point)) and (inside := next((p for p in named if holds(p, swapped, gazetteer)), None)):
        return Verdict(doubt=remark("axes_swapped", place=_name(named[0])), swapped=swapped, inside=inside)
    if _is_by_a_namesake(mention.listing, named[0], point, gazetteer):
        return Verdict()
    towns = _title_towns(mention, named[0], gazetteer) if is_wide(named[0]) else named
    # Where the name bears the coordinates out, it may be the address that is wrong.
    mend = (
        bool(towns)
        and _is_unmistakable(mention.listing, named, point, gazetteer)
        and not title_agrees(mention, point, gazetteer, MARGIN_KM / 4)
    )
    return _far_from(towns[0] if towns else named[0], point, mend=mend)


def _is_by_a_namesake(listing: Listing, named: Location, point: Point, gazetteer: Gazetteer) -> bool:
    """As Titisee-Neustadt is for a row that says Neustadt."""
    if has_cjk(listing.address) or not (around := gazetteer.nearest(point, "town", 8, within_km=MARGIN_KM)):
        return False
    regions = [
        clue.candidates
        for clue in clues_in(listing.address, "address", gazetteer, False)
        if is_wide(clue.candidates[0])
    ]
    return any(
        fold(named.name) in re.split(r"[ /-]", fold(town.name))
        and town.country == named.country
        and all(any(bears_out(region, town) for region in namesakes) for namesakes in regions)
        for town in around
    )


def _is_unmistakable(listing: Listing, named: Sequence[Location], point: Point, gazetteer: Gazetteer) -> bool:
    """One name among other words is too little to move a pin by, and outside Japan many a namesake is not on record."""
    if named[0].country == "JP" and has_cjk(listing.address + listing.venue):
        return True
    if any(town.country == named[0].country for town in gazetteer.nearest(point, "town", 3, within_km=4 * MARGIN_KM)):
        return False
    stated = [clue.words for clue in clues_in(listing.address, "address", gazetteer, False) if clue.frames]
    return len(stated) > 1 or (
        len(stated) == 1 and listing.address.endswith(stated[0]) and named[0].population >= _CITY
    )


def named_places(mention: Mention, gazetteer: Gazetteer) -> tuple[Location, ...]:
    """The smallest place that the address states, with its namesakes where nothing tells them apart."""
    listing = mention.listing
    named = _stated(unnumbered(listing.address), "", gazetteer) if listing.address else ()
    if listing.venue and (not named or is_wide(named[0])):
        return _stated(unnumbered(listing.address), listing.venue, gazetteer)
    return named


@memoised
def _stated(address: str, venue: str, gazetteer: Gazetteer) -> tuple[Location, ...]:
    clues = [*clues_in(address, "address", gazetteer, False), *clues_in(venue, "venue", gazetteer, False)]
    clues = [clue for clue in clues if clue.frames and clue.candidates[0].precision != "district"]
    readings = weigh(clues, gazetteer)
    most = max((len(reading.clues) for reading in readings), default=0)
    frames = [reading.frame for reading in readings if len(reading.clues) == most]
    if len(clues) == 1:  # "New York" is a town and the region around it
        return (*frames, *(place for place in clues[0].candidates if is_wide(place)))
    # Outside Japan a suburb's reach is a guess, so the city that is named with it counts too.
    cities = (place for clue in clues for place in clue.candidates if not is_wide(place) and place.country != "JP")
    return (
        *frames,
        *(city for city in cities if distance_km(city.point, frames[0].point) < reach_km(city) + MARGIN_KM),
    )


def holds(place: Location, point: Point, gazetteer: Gazetteer, margin_km: float = MARGIN_KM) -> bool:
    """Whether a position could lie in a place. Near a border it could lie on either side."""
    apart = distance_km(place.point, point)
    if is_wide(place):
        return _in_region(place, point, gazetteer)
    if _is_a_circle(place):
        return apart <= reach_km(place) + margin_km
    if apart <= margin_km:
        return True
    # A Japanese town may have far-off islands, so it is not taken for a circle: its districts show where it is.
    inwards = (
        [destination(point, bearing_degrees(point, place.point), margin_km / 2)] if apart < _WIDEST_TOWN_KM else []
    )
    return any(place.id in _enclosing(round(at.lat, 2), round(at.lon, 2), gazetteer) for at in (point, *inwards))


def _in_region(region: Location, point: Point, gazetteer: Gazetteer) -> bool:
    cell = round(point.lat * 20) / 20, round(point.lon * 20) / 20
    towns = [(distance_km(town.point, point), town) for town in _towns_around(*cell, 8, gazetteer)]
    closest = min((km for km, _ in towns), default=0.0)
    if any(bears_out(region, town) for km, town in towns if km <= closest + MARGIN_KM):
        return closest < _REMOTE_KM or distance_km(region.point, point) < reach_km(region)
    if region.country == "JP":
        return region.id in _enclosing(round(point.lat, 2), round(point.lon, 2), gazetteer)
    # Where towns are few, the nearest says little about the region.
    return closest > 2 * MARGIN_KM and distance_km(region.point, point) < region.extent_km


@memoised
def _enclosing(lat: float, lon: float, gazetteer: Gazetteer) -> frozenset[str]:
    districts = gazetteer.nearest(Point(lat=lat, lon=lon), "district", 3, within_km=2 * MARGIN_KM)
    return frozenset(key for one in districts for key in one.parents)


@memoised
def _towns_around(lat: float, lon: float, limit: int, gazetteer: Gazetteer) -> tuple[Location, ...]:
    return gazetteer.nearest(Point(lat=lat, lon=lon), "town", limit)


def is_event(mention: Mention) -> bool:
    return bool(mention.when.start or mention.when.seasons) or _any_is(is_event_topic, mention.topics)


def is_festival(mention: Mention) -> bool:
    return _any_is(is_annual_topic, mention.topics)


@lru_cache(maxsize=1024)
def _any_is(of_a_kind: Callable[[str], bool], topics: tuple[str, ...]) -> bool:
    return any(map(of_a_kind, topics))


def _title_towns(mention: Mention, region: Location | None, gazetteer: Gazetteer) -> tuple[Location, ...]:
    """The towns that an event is named after. A shop or a temple may be named after anywhere."""
    if not is_event(mention):
        return ()
    clues = sorted(
        title_clues(mention.listing, gazetteer), key=lambda clue: (is_former(clue.candidates[0]), -clue.weight)
    )
    return tuple(
        place
        for clue in clues
        if clue.beside and clue.weight >= (LEADING if region else ALONE)
        for place in clue.candidates
        if place.precision == "town"
        and (clue.weight >= ALONE or not is_former(place))
        and (region is None or bears_out(region, place))
    )


def title_agrees(mention: Mention, point: Point, gazetteer: Gazetteer, margin_km: float = MARGIN_KM) -> bool:
    places = (place for clue in title_clues(mention.listing, gazetteer) for place in clue.candidates)
    return any(
        holds(place, point, gazetteer, margin_km)
        for place in places
        if not is_wide(place) and not (is_former(place) and margin_km < MARGIN_KM)
    )


def _check_title(mention: Mention, point: Point, region: Location, gazetteer: Gazetteer) -> Verdict:
    towns = _title_towns(mention, region, gazetteer) if region.precision == "region" else ()
    # An event that bears the name of a prefecture and of its capital may be held anywhere in the prefecture.
    towns = tuple(town for town in towns if not region.name.startswith(town.name))
    if not towns or title_agrees(mention, point, gazetteer):
        return _check_namesake(mention, point, gazetteer) or Verdict(inside=region)
    return _far_from(towns[0], point, mend=not mention.listing.venue)


def _check_namesake(mention: Mention, point: Point, gazetteer: Gazetteer) -> Verdict | None:
    """A festival that bears a city's name and no address, but lies elsewhere. One word is too little to move it by."""
    if mention.listing.venue or not is_festival(mention):
        return None
    towns, title = _title_towns(mention, None, gazetteer), name_key(mention.name)
    # Spelt in kana, a name has too many readings.
    cities = [one for one in towns if one.population >= _CITY and (one.local_name[:-1] or name_key(one.name)) in title]
    if not cities or title_agrees(mention, point, gazetteer, 3 * MARGIN_KM):
        return None
    return _far_from(cities[0], point, mend=False)


def _check_surroundings(point: Point, gazetteer: Gazetteer, km_from_land: Coast | None) -> Remark | None:
    """The coast is consulted only away from towns. Without it, the open sea cannot be told from a desert."""
    if (from_town := _km_from_any_town(point, gazetteer)) < (2 * MARGIN_KM if km_from_land else _REMOTE_KM):
        return None
    offshore = km_from_land(point) if km_from_land else from_town
    if offshore < MARGIN_KM:
        return None
    if (
        (swapped := _swapped(point))
        and from_town > _REMOTE_KM
        and _km_from_any_town(swapped, gazetteer) < 2 * MARGIN_KM
    ):
        return remark("axes_may_be_swapped", town=gazetteer.nearest(swapped)[0].label)
    return remark("at_sea") if km_from_land else remark("far_from_any_town", km=int(round(from_town, -1)))


def _km_from_any_town(point: Point, gazetteer: Gazetteer) -> float:
    towns = _towns_around(round(point.lat * 5) / 5, round(point.lon * 5) / 5, 1, gazetteer)
    return distance_km(towns[0].point, point) if towns else _REMOTE_KM


def _far_from(place: Location, point: Point, *, mend: bool) -> Verdict:
    code = "position_outside" if is_wide(place) else "position_far"
    doubt = remark(code, km=round(distance_km(place.point, point)), place=_name(place))
    return Verdict(doubt=doubt, better=place if mend else None)


def _swapped(point: Point) -> Point | None:
    return Point(lat=point.lon, lon=point.lat) if abs(point.lon) <= 90 else None


def _name(place: Location) -> str:
    return place.local_name or place.name


def crowded_points(mentions: Iterable[Mention], verdicts: dict[str, Verdict]) -> dict[str, int]:
    """For each event on a point that looks like a stand-in for unknown positions, how many events are there."""
    spots: defaultdict[tuple[str, float, float], list[Mention]] = defaultdict(list)
    for mention in mentions:
        if (point := mention.listing.point) and mention.listing.precision == "exact" and is_event(mention):
            spots[mention.evidence[0].origin.title, round(point.lat, 4), round(point.lon, 4)].append(mention)
    crowds = (group for group in spots.values() if len(group) > 1 and _is_a_stand_in(group, verdicts))
    return {mention.id: len(group) for group in crowds for mention in group}


def _is_a_stand_in(group: Sequence[Mention], verdicts: dict[str, Verdict]) -> bool:
    """Many events at one named venue are a busy venue, not a fault."""
    if len({name_key(mention.name)[:4] for mention in group}) < 2:
        return False
    if any(verdicts[mention.id].doubt for mention in group):
        return sum(not verdicts[mention.id].doubt for mention in group) > 1  # a single one is the point's owner
    if any(re.search(r"\d", mention.listing.address) for mention in group):
        return False
    venues = {name_key(mention.listing.venue)[:4] for mention in group}
    distinct = len(venues) if venues != {""} else len({name_key(mention.name)[:4] for mention in group})
    return distinct > _CROWD and distinct > len(group) / 2
