"""One pin for one thing, however many sources, spellings and scripts it comes in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache
from itertools import chain, compress, count
from operator import not_

from geoagent.domain.documents import Listing
from geoagent.domain.geodesy import distance_km
from geoagent.domain.ids import content_id
from geoagent.domain.locations import PRECISIONS
from geoagent.domain.places import Place, Places
from geoagent.domain.recent import Recent
from geoagent.domain.remarks import Remark, remark
from geoagent.domain.sizes import MOST_ROWS
from geoagent.domain.when import When
from geoagent.geoparse.addresses.clues import bears_out, is_wide, reach_km
from geoagent.geoparse.addresses.words import plain, words
from geoagent.geoparse.identities import are_one_place, item_of
from geoagent.geoparse.pins import are_rows_of_one_list
from geoagent.geoparse.position_checks import is_event, is_festival
from geoagent.text.normalise import has_cjk, name_key
from geoagent.text.topics import is_annual_topic

_ASIDE = re.compile(r"\([^()]*\)")
_DECORATION = re.compile("市民|区民|町民|市|区|町|村|大$|^大(?=..)|ward|city")
_DIGITS_OF_NO_YEAR = bytes.maketrans(b"23456789", b"11111110")  # only 9 and 0 tell a year, so numbered names are alike
_CELLS_PER_DEGREE = 250
_MAX_COMPARISONS = 24  # for each name, which keeps a chain of ten thousand shops linear
_MAX_EVIDENCE = 50
_MOST_DAYS = 732
_SAME_DOOR_KM, _SAME_SIGHT_KM, _SAME_GROUNDS_KM = 0.06, 0.4, 4.0
_SAME_POINT_KM, _SAME_STAGE_KM = 0.005, 0.15
_STATUS_ORDER = ("cancelled", "postponed", "confirmed", "usual", "past", "unknown")
_NAMESAKES: Recent[tuple[int, ...]] = Recent(MOST_ROWS, lambda indexes: len(indexes) + 10_000)


def merge_places(places: Places) -> Places:
    groups: dict[int, list[Place]] = {}  # by the index of their first
    index: defaultdict[object, list[int]] = defaultdict(list)
    merged: list[Place | None] = list(places.items)
    for own_number in _could_be_joined(places.items):
        place = places.items[own_number]
        its_names = _names(place.listing)
        shelves = (*its_names, *_festival_shelves(place), *([("item", item)] if (item := item_of(place)) else []))
        candidates = dict.fromkeys(n for shelf in _search(place, shelves, index) for n in shelf[-_MAX_COMPARISONS:])
        number = next((n for n in candidates if _belongs(place, groups[n])), own_number)
        merged[own_number] = None
        groups.setdefault(number, []).append(place)
        for shelf in (*shelves, *((key, *_cell(place)) for key in its_names)):
            if index[shelf][-1:] != [number]:
                index[shelf].append(number)
    for number, group in groups.items():
        merged[number] = group[0] if len(group) == 1 else _merged(group)
    return replace(places, items=tuple(filter(None, merged)))


def _could_be_joined(places: Sequence[Place]) -> list[int]:
    """Their indexes. Inspection asks again after merging, so the namesakes are kept under a digest of all the names."""
    listings = [place.listing for place in places]
    names = [repr((each.name, *each.other_names)) if each.other_names else f" {each.name}" for each in listings]
    joinable = set(_NAMESAKES.get(content_id(f"{len(names)} names", *names), lambda: _namesakes_in(listings)))
    if any(map(is_festival, {place.topics: place for place in places}.values())):
        joinable.update(compress(count(), map(is_festival, places)))
    joinable.update(number for number, listing in enumerate(listings) if listing.facts and item_of(places[number]))
    return sorted(joinable)


def _namesakes_in(listings: Sequence[Listing]) -> tuple[int, ...]:
    names = list(map(_names, listings))
    shared = {name for name, times in Counter(chain.from_iterable(names)).items() if times > 1}
    return tuple(compress(count(), map(not_, map(shared.isdisjoint, names))))


def _festival_shelves(place: Place) -> tuple[object, ...]:
    if not is_festival(place):
        return ()
    day = (place.when.start, round(place.point.lat), round(place.point.lon))
    return (*_cores(place), *([day] if place.when.start else []))


def _search(place: Place, shelves: Sequence[object], index: dict[object, list[int]]) -> Iterator[list[int]]:
    for shelf in shelves:
        found = index.get(shelf, [])
        if len(found) > _MAX_COMPARISONS and isinstance(shelf, str):
            row, column = _cell(place)
            cells = ((shelf, row + down, column + across) for down in (0, -1, 1) for across in (0, -1, 1))
            yield from (index.get(cell, []) for cell in cells)
            found = found[-2:] if _is_fine(place) else found
        yield found


def _cell(place: Place) -> tuple[int, int]:
    return round(place.point.lat * _CELLS_PER_DEGREE), round(place.point.lon * _CELLS_PER_DEGREE)


def _names(listing: Listing) -> tuple[str, ...]:
    """Without editions and readings."""
    if not listing.other_names:
        return (key,) if (key := _whole_key(listing.name)) else ()
    return _whole_keys((listing.name, *listing.other_names[:6]))


@lru_cache(maxsize=8192)
def _whole_keys(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(_whole_key, names))))


def _whole_key(name: str) -> str:
    is_bare = name.isascii() and _is_plainly_bare(name.encode().translate(_DIGITS_OF_NO_YEAR))
    return name_key(name if is_bare else _bare(name)).removeprefix("the") or name_key(name)


@lru_cache(maxsize=4096)
def _is_plainly_bare(name: bytes) -> bool:
    return len(name) < 300 and not words("sign_of_an_edition").search(name.decode())


def _bare(name: str) -> str:
    name = plain(name)
    if words("sign_of_an_edition").search(name):
        name = words("edition").sub(" ", _ASIDE.sub(" ", name))
    return name.replace("祭り", "まつり")


@lru_cache(maxsize=8192)
def _core_keys(names: tuple[str, ...]) -> tuple[str, ...]:
    """Without "festival" and its like, too."""
    cores = [_DECORATION.sub("", key) if len(key) > 2 else key for key in map(_core, map(_bare, names))]
    return tuple(dict.fromkeys(core for core in cores if len(core) > 1))


def _core(name: str) -> str:
    return name_key(words("event").sub(" ", name))


def _cores(place: Place) -> tuple[str, ...]:
    """With the town's name in the other script, where the event is named after the town that it was placed in."""
    cores = _core_keys((place.name, *place.listing.other_names[:6]))
    town = _core_keys((place.location.name, place.location.local_name))
    return cores + town if place.location.precision == "town" and set(town) & set(cores) else cores


def _belongs(place: Place, group: Sequence[Place]) -> bool:
    # It must fit the finest members too, or a pin for a whole town would join two branches in it.
    others = (*group[:3], *group[3:][-2:])
    if any(are_one_place(place, one, _same_name(place, one)) for one in others):
        return True
    return all(_could_be_together(place, one) for one in others) and any(_same_name(place, one) for one in others)


def _same_name(one: Place, other: Place) -> bool:
    if not set(_names(one.listing)).isdisjoint(_names(other.listing)):
        return True
    if not (is_festival(one) and is_festival(other) and _same_kind(one, other)) or _clash(one.when, other.when):
        return False
    ours, theirs = _cores(one), _cores(other)
    if set(ours) & set(theirs):
        return True
    if one.when.start is None or one.when.start != other.when.start or _one_source(one, other):
        return False
    if _is_fine(one) and _is_fine(other) and has_cjk(one.name) != has_cjk(other.name) and _on_one_stage(one, other):
        return True
    return _same_grounds_and_hour(one, other) or any(_alike(a, b) for a in ours for b in theirs)


def _on_one_stage(one: Place, other: Place) -> bool:
    hours = {one.when.start_time, other.when.start_time} - {None}
    return len(hours) < 2 and distance_km(one.point, other.point) < _SAME_STAGE_KM


def _same_grounds_and_hour(one: Place, other: Place) -> bool:
    """What a translated title keeps. A river is no such sign: it has two banks."""
    venue, hour = one.listing.venue, one.when.start_time
    if not venue or hour is None or hour != other.when.start_time or words("river").search(venue):
        return False
    return name_key(venue) == name_key(other.listing.venue) and distance_km(one.point, other.point) < _SAME_GROUNDS_KM


def _same_kind(one: Place, other: Place) -> bool:
    ours, theirs = ({topic for topic in place.topics if is_annual_topic(topic)} for place in (one, other))
    return ours == theirs or ((ours <= theirs or theirs <= ours) and one.when.start == other.when.start is not None)


def _alike(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if short in long:
        return len(short) >= (3 if has_cjk(short) else 6)
    pairs = [{key[start : start + 2] for start in range(len(key) - 1)} for key in (short, long)]
    return len(pairs[0] & pairs[1]) >= 0.7 * len(pairs[1])


def _clash(one: When, other: When) -> bool:
    if not (one.start and other.start) or one.start.year != other.start.year:
        return False
    return one.start > (other.end or other.start) or other.start > (one.end or one.start)


def _one_source(one: Place, other: Place) -> bool:
    return one.evidence[0].origin == other.evidence[0].origin


def _is_fine(place: Place) -> bool:
    return place.location.precision in ("exact", "venue", "street")


def _could_be_together(one: Place, other: Place) -> bool:
    apart = distance_km(one.point, other.point)
    if are_rows_of_one_list(one, other) and _are_two_things(one, other, apart):
        return False
    if apart > _SAME_GROUNDS_KM + max(reach_km(one.location), reach_km(other.location)) * 3:
        return False
    annual = is_festival(one) and is_festival(other)
    if _is_fine(one) and _is_fine(other):
        if annual and (one.listing.when or not _one_source(one, other)):
            return apart <= (_SAME_SIGHT_KM if _one_source(one, other) else _SAME_GROUNDS_KM)
        if apart > _SAME_SIGHT_KM:
            return False
        signs_of_branches = _one_source(one, other) + _differ(one.listing.address, other.listing.address)
        return apart <= (_SAME_SIGHT_KM, _SAME_DOOR_KM, _SAME_DOOR_KM / 4)[signs_of_branches]
    if (_one_source(one, other) or not annual) and _states_elsewhere(one.listing, other.listing):
        return False
    coarse, fine = sorted((one.location, other.location), key=lambda at: -PRECISIONS.index(at.precision))
    if is_wide(coarse):
        return bears_out(coarse, fine) or (not fine.parents and apart <= reach_km(coarse))
    return apart <= reach_km(coarse) + (_SAME_GROUNDS_KM if annual else 0)


def _are_two_things(one: Place, other: Place, apart: float) -> bool:
    """Rows of one list are one thing only at one spot or one door, or as the dates of one event."""
    ours, theirs = one.listing, other.listing
    are_festivals = is_festival(one) and is_festival(other)
    if ours.source_id != theirs.source_id:
        return not (are_festivals and one.when.start and one.when.start == other.when.start)
    if (ours.when and theirs.when) or are_festivals:
        return False
    if name_key(ours.name) != name_key(theirs.name):
        return True
    if ours.point and theirs.point:
        return apart > _SAME_POINT_KM
    is_a_door = re.search(r"\d", ours.address) and name_key(ours.address) == name_key(theirs.address)
    is_that_place = apart == 0 and (_is_fine(one) or ours.name == ours.address)
    return not (is_a_door or is_that_place or name_key(ours.text) == name_key(theirs.text))


def _states_elsewhere(one: Listing, other: Listing) -> bool:
    return _differ(one.address, other.address) or _differ(one.venue, other.venue)


def _differ(one: str, other: str) -> bool:
    numbers = [set(re.findall(r"\d+", plain(text))) for text in (one, other)]
    if not (numbers[0] <= numbers[1] or numbers[1] <= numbers[0]):
        return True
    ours, theirs = name_key(one), name_key(other)
    return has_cjk(one) == has_cjk(other) and ours not in theirs and theirs not in ours


def _merged(group: Sequence[Place]) -> Place:
    dated = min(group, key=_date_rank)
    placed = min(group, key=lambda place: (place.confidence < 0.5, PRECISIONS.index(place.location.precision)))
    named = min(group, key=lambda place: (place.evidence[0].origin.model_written, place is not dated))
    when, disagreements = _merged_when(dated, group)
    own = [doubt for place in group for doubt in place.listing.doubts] + list(when.doubts)
    evidence = dict.fromkeys(piece for place in (named, *group) for piece in place.evidence)
    return replace(
        placed,
        id=group[0].id,
        merged=tuple(dict.fromkeys(key for place in group for key in place.merged or (place.id,)))[:_MAX_EVIDENCE],
        listing=_merged_listing(named.listing, placed.listing, [place.listing for place in group]),
        evidence=tuple(evidence)[:_MAX_EVIDENCE],
        rows=sum(place.rows for place in group),
        when=when,
        topics=tuple(dict.fromkeys(topic for place in group for topic in place.topics)),
        doubts=tuple(dict.fromkeys((*placed.doubts, *own, *disagreements, *_position_disagreements(placed, group)))),
    )


def _date_rank(place: Place) -> tuple[bool, int, int]:
    """This edition's own dates first, and among them bad news first; then the usual timing; then earlier editions."""
    when = place.when
    current = when.status in _STATUS_ORDER[:3]
    year = when.start.year if when.start else date.max.year if current else 0
    return not current, -year if current else 0, _STATUS_ORDER.index(when.status)


def _merged_when(dated: Place, group: Sequence[Place]) -> tuple[When, list[Remark]]:
    when = dated.when
    rain_rule = when.rain_rule or next((place.when.rain_rule for place in group if place.when.rain_rule), "")
    confirmed = [place for place in group if place.when.status == "confirmed" and place.when.start]
    when = replace(when, rain_rule=rain_rule)
    if when.status in ("cancelled", "postponed"):
        stale = [place for place in confirmed if not _one_source(place, dated)]
        return when, [remark("status_disagrees", source=place.evidence[0].origin.title) for place in stale[:1]]
    if when.start is None or when.status != "confirmed":
        return when, []
    if not is_festival(dated):
        return _on_all_days(when, confirmed), []
    edition = [place for place in confirmed if place.when.start and place.when.start.year == when.start.year]
    when = _on_all_days(when, [place for place in edition if _one_source(place, dated)])
    return when, [
        remark("date_disagrees", source=place.evidence[0].origin.title, date=place.when.start)
        for place in edition
        if _clash(when, place.when)
    ][:3]


def _on_all_days(when: When, places: Sequence[Place]) -> When:
    """One source that lists a thing on several dates means that it happens on all of them."""
    occurrences = [place.when for place in places]
    showings = [showing for one in occurrences for showing in one.each_showing(_MOST_DAYS)]
    spans = {(one.start, one.end or one.start, one.days) for one in occurrences if one.start}
    if len(spans) < 2:
        return when.with_showings(showings) if all(_one_source(place, places[0]) for place in places) else when
    days = {showing.day for showing in showings}
    first = min(days)
    last = max(one.start if one.is_overnight else one.end or one.start for one in occurrences if one.start)
    is_range = len(days) > min((last - first).days, _MOST_DAYS - 1) and not any(one.is_overnight for one in occurrences)
    return replace(when, start=first, end=last, days=() if is_range else tuple(sorted(days))).with_showings(showings)


def _position_disagreements(placed: Place, group: Sequence[Place]) -> list[Remark]:
    gaps = ((distance_km(placed.point, place.point), place) for place in group if _is_fine(place))
    return [
        remark("position_disagrees", source=place.evidence[0].origin.title, km=f"{km:.1f}")
        for km, place in gaps
        if km > 1 and is_event(place)
    ][:1]


def _merged_listing(named: Listing, placed: Listing, listings: Sequence[Listing]) -> Listing:
    def first(field: str) -> str:
        return next((value for listing in (named, *listings) if (value := getattr(listing, field))), "")

    names = dict.fromkeys(name for listing in (named, *listings) for name in (listing.name, *listing.other_names))
    ids = dict.fromkeys(
        key for one in (named, *listings) for key in (one.source_id, *one.merged_ids) if key is not None
    )
    return replace(
        named,
        other_names=tuple(names)[1:12],
        categories=tuple(dict.fromkeys(category for listing in listings for category in listing.categories)),
        description=first("description"),
        venue=first("venue"),
        address=placed.address or first("address"),
        access=first("access"),
        point=placed.point,
        precision=placed.precision,
        hours=first("hours"),
        price=first("price"),
        url=first("url"),
        source_id=next(iter(ids), None),
        merged_ids=tuple(ids)[1:],
        columns=first("columns"),
        fame=max(listing.fame for listing in listings),
        facts=tuple({key: value for listing in (*listings, named) for key, value in listing.facts}.items()),
    )
