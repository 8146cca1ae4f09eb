"""The wishes of a new search, and of a question about where places are or how far."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Literal

from geoagent.domain import request as rq
from geoagent.domain.references import Here, Named, PlaceRef, Span
from geoagent.reading import wishes
from geoagent.reading.days import exclusions_of, periods_of
from geoagent.reading.pins import is_pronoun
from geoagent.reading.places import (
    area_of,
    direction_of,
    has_an_inside,
    is_a_city,
    is_wide,
    narrowest,
    qualified,
    reference,
    references,
)
from geoagent.reading.utterance import Mark, Utterance, cite, unclear
from geoagent.text.dates.periods import date_spans
from geoagent.text.topics import broader_topics, is_event_topic

_A_SEASON = 60  # days, at the least
_INSIDE = ("in", "also", "only", "show", "want", "town", "meant", "at", "booked", "keep", "move")
_AROUND = ("near", "daytrip", "start")
_LAST_RESORTS = ("lodging", "arrive", "depart", "end", "to", "from", "home", "aside")
_ALONG = ("between", "from", "via", "to")


def search_wishes(said: Utterance) -> list[rq.Wish]:
    wanted = wishes.interests(said.take("topic", "want", "also", "only", "meal"), said)
    if said.setting.request and all(mark.role == "aside" for mark in said.marks):  # "anything like those gardens?"
        wanted = wishes.interests(said.take("topic", "aside"), said)
    meal = said.flag("lunch", "dinner")
    wanted = wanted or ([rq.Interest(topic="restaurant", **cite(meal))] if meal else [])
    topics = [each.topic for each in wanted if isinstance(each, rq.Interest)]
    unwanted = wishes.interests(said.take("topic", "not", "old"), said, "unwanted")
    dates = dates_wanted(said) or _seasons_in(wanted, said)
    for_events = any(map(is_event_topic, topics)) or not (topics or said.find("flag", "open"))
    homes = [mark for mark in said.find("place", "home") if not mark.has("home")]
    found = [
        *areas(said),
        *wanted,
        *(each for each in unwanted if not any(getattr(each, "topic", "") in broader_topics(own) for own in topics)),
        *left_out(said),
        *dates,
        *exclusions_of(said.take("date", "not"), said, bounded=bool(dates)),
        *wishes.demands(said),
        *wishes.timing(said, for_events=for_events),
        *wishes.ranks(said),
        *wishes.reach(said),
        *wishes.transport(said),
        *(rq.Waypoint(place=place, role="home", **cite(mark)) for mark, place in qualified(homes, said)),
    ]
    is_one_day = len(dates) == 1 and (bool(dates[0].weekdays) or dates[0].start == dates[0].end)
    is_a_sight = any("attractions" in broader_topics(topic) for topic in topics) and not for_events
    if is_one_day and is_a_sight and not any(isinstance(each, rq.Demand) and each.key == "open" for each in found):
        found.append(rq.Demand(key="open", source="default"))
    said.take(
        "flag", "flight", "miles", "closer", "further", "any_date", "any_area", "any_topic", "relaxed", "add_files"
    )
    said.take("place", "lodging", "arrive", "depart", "old", "home")
    said.take("amount", "length", "days")
    is_dietary = any(
        isinstance(each, rq.Demand) and each.key in ("vegetarian", "vegan", "halal", "gluten_free") for each in found
    )
    return found + [rq.Interest(topic="restaurant", source="default")] * (is_dietary and not topics)


def dates_wanted(said: Utterance) -> list[rq.Dates]:
    dates = periods_of(said.take("date", "when", "also", "on", "arrive", "depart"), said)
    stay = wishes.amount_of(next(iter(said.find("amount", "length")), None), said)
    if (
        len(dates) == 1
        and (start := dates[0].start)
        and dates[0].end in (None, start)
        and stay
        and 1 < (stay.days or 0) < 366
    ):
        return [replace(dates[0], end=start + timedelta(round(stay.days or 1) - (stay.unit != "night")))]
    return dates


def _seasons_in(wanted: Sequence[rq.Wish], said: Utterance) -> list[rq.Dates]:
    """夏祭り is a festival, and in summer."""
    spans = {span for wish in wanted for span in wish.cited}
    dated = [
        replace(mark, span=Span(text=said.text[unit.start : unit.end], start=unit.start, end=unit.end), units=(unit,))
        for mark in said.marks
        if mark.span in spans
        for unit in mark.units
        if date_spans(unit.word, said.setting.today)
    ]
    found = periods_of(dated, said)
    return [each for each in found if each.start and each.end and (each.end - each.start).days > _A_SEASON]


def areas(said: Utterance) -> list[rq.Wish]:
    """Where to look. A hotel, an airport or home counts only where no other place is named."""
    inside = (area_of(reference(mark, said), said) for mark in said.find("place", "in") if not is_pronoun(mark))
    if len(ends := said.find("place", *_ALONG)) > 1 and not any(
        area and area.anchor.precision == "town" for area in inside
    ):
        said.use(*ends)
        return [rq.Where(place=place, relation="between", **cite(mark)) for mark, place in _in_travel_order(ends, said)]
    marks = said.take("place", *_INSIDE, *_AROUND, *["between"] * (len(ends) < 2))
    is_measured = bool(said.find("amount", "radius", "beyond") or said.find("flag", "nearest", "walk", "day_trips"))
    marks += said.take("place", "from", "lodging") if is_measured else []
    resorts = _LAST_RESORTS[: -1 if said.standing.having(rq.Where) else None]
    marks = marks or next(filter(None, (said.take("place", role)[:1] for role in resorts)), [])
    places = qualified(sorted(marks, key=lambda mark: mark.span.start), said)
    if not places and (pronouns := [mark for mark in marks if is_pronoun(mark) and mark.role in ("in", "near")]):
        raise unclear("read_which_place", words=pronouns[0].text)
    spots = [(mark, place) for mark, place in places if mark.role not in _INSIDE and not is_wide(place, said)]
    towns = [place for mark, place in places if mark.role in _INSIDE and is_wide(place, said)]
    if spots and towns:  # "in Paris, near the Louvre"
        located = [(mark, within(place, towns, said)) for mark, place in spots]
        places = [each for each in located if each[1] != Here()] or [each for each in places if each[1] != Here()]
    excursion = said.flag("day_trips")
    found = [where(mark, place, said, day_trip=bool(excursion)) for mark, place in places]
    return [*found] if found or said.setting.request or said.setting.brings_files else [*_implied_area(said)]


def _implied_area(said: Utterance) -> Iterator[rq.Where]:
    """ "Nearby" is near the user, and "other castles" are in the country of those that were seen."""
    seen = filter(None, (area_of(reference(mark, said), said) for mark in said.find("place", "seen")))
    if len(countries := {area.anchor.label.rpartition(", ")[2] for area in seen}) == 1:
        yield rq.Where(place=Named(name=countries.pop()), source="default")
    elif said.says("near") and not said.says_a("place"):
        yield rq.Where(place=Here(), relation="near", source="words")


def where(mark: Mark, place: PlaceRef, said: Utterance, *, day_trip: bool = False) -> rq.Where:
    direction = direction_of(mark, said) if isinstance(place, Named) else None
    is_near = mark.role in (*_AROUND, "from", "lodging", "arrive") or not isinstance(place, Named)
    area = area_of(place, said)
    if area and area.anchor.precision == "country" and not (direction or said.says_a("amount", "radius", "beyond")):
        is_near = False  # "round Slovenia" does not reach Graz
    relation: Literal["in", "near", "day_trip"] = "day_trip" if day_trip else "near" if is_near else "in"
    if direction and is_wide(place, said) and not mark.has("side") and said.says("of", mark):
        relation = "near" if relation == "in" and mark.units[0].value == "town" else relation
    return rq.Where(place=place, relation=relation, direction=direction, **cite(mark))


def within(place: PlaceRef, towns: Sequence[PlaceRef], said: Utterance) -> PlaceRef:
    """The namesake in that town. A name that is not known keeps the town too, for a geocoder that knows more."""
    town = next(iter(towns), None)
    if not (isinstance(place, Named) and isinstance(town, Named)) or town.name in place.name:
        return place
    holder = said.locate(town.name) or said.locate(town.name.title())
    is_a_country = holder and holder.anchor.precision == "country"  # which may be given as "the Argentinian one"
    name = f"{place.name}, {holder.anchor.name if holder and is_a_country else town.name}"
    return Named(name=name) if said.locate(name) or not said.locate(place.name) else place


def left_out(said: Utterance) -> Iterator[rq.Wish]:
    for mark in said.take("place", "not", "seen"):
        for place in references(mark, said):
            if is_a_city(place, said) or (
                mark.role == "not" and has_an_inside(place, said) and not _names_a_sight(place, said)
            ):
                yield rq.Where(place=place, relation="outside", **cite(mark))
            else:
                yield rq.Omission(place=place, why="seen" if mark.role == "seen" else "unwanted", **cite(mark))


def _names_a_sight(place: PlaceRef, said: Utterance) -> bool:
    """With an article, "the Orsay" is the museum and not the town."""
    return isinstance(place, Named) and f"the {place.name}".lower() in said.text.lower()


def shown_wishes(said: Utterance) -> list[rq.Waypoint]:
    """The places of "where is…" and of a midpoint."""
    holders = said.take("place", "in", "meant", "town") if said.find("place", "show") else []
    marks = [mark for mark in said.find("place") if mark.role not in ("not", "seen", "old")]
    marks = [mark for mark in marks if mark.role != "home"] or marks or said.find("place", "aside")
    said.use(*marks, *said.find("place", "home", "not", "old"))
    places = _without_idle_heres(qualified(marks, said), 1, said)
    places = places if said.says("and") or said.act != "locate" else narrowest(places, said)
    for holder in holders[:1]:
        places = [(mark, within(place, references(holder, said, pins=False)[-1:], said)) for mark, place in places]
    return [rq.Waypoint(place=place, **cite(mark)) for mark, place in places]


def _without_idle_heres(
    places: list[tuple[Mark, PlaceRef]], needed: int, said: Utterance
) -> list[tuple[Mark, PlaceRef]]:
    """Where the user's position is not known, "here" and "we" stand for the places that are named."""
    named = [each for each in places if each[1] != Here()]
    return named if len(named) >= needed and not said.setting.has_here else places


def ends_of_a_way(said: Utterance) -> list[rq.Waypoint]:
    """The places of a route or a distance. One alone is where the way leads."""
    marks = [mark for mark in said.find("place") if mark.role not in ("not", "seen", "old")]
    said.use(*marks, *said.find("flag", "flight", "nearest"), *said.find("date", "when", "on"))
    marks = [mark for mark in marks if not all("those" in unit.classes for unit in mark.units)]
    ends = [mark for mark in marks if mark.role not in ("home", "lodging")]
    places = _without_idle_heres(_in_travel_order(ends if len(ends) > 1 else marks, said), 2, said)
    found = [rq.Waypoint(place=place, role="via", **cite(mark)) for mark, place in places]
    if found:
        found[-1] = replace(found[-1], role="to")
    if len(found) > 1 or (found and places[0][0].role == "from" and said.setting.request):
        found[0] = replace(found[0], role="from")
    return found


def comparison_wishes(said: Utterance) -> list[rq.Wish]:
    origins = said.take("place", "near", "from", "home", "lodging", "to")
    options = said.take("place")
    options = named if len(named := [mark for mark in options if not is_pronoun(mark)]) > 1 else options
    if len(origins) > 1 and len(options) < 2:  # "is Paris nearer to Rome or to Berlin?"
        origins, options = options or origins[:1], origins if options else origins[1:]
    rank = said.flag("nearest", "farthest", "closer", "further")
    is_far = rank is not None and rank.role in ("farthest", "further")
    said.flag("nearest", "farthest")
    return [
        *(rq.Waypoint(place=place, role="from", **cite(mark)) for mark, place in qualified(origins[-1:], said)),
        *(rq.Waypoint(place=place, **cite(mark)) for mark in options for place in references(mark, said)),
        rq.Rank(by="farthest" if is_far else "nearest", **cite(rank)),
        *units(said),
    ]


def units(said: Utterance) -> Iterator[rq.Wish]:
    if (miles := said.flag("miles")) or said.says("+miles"):
        yield rq.Units(unit="mi", **cite(miles))


def _in_travel_order(marks: Sequence[Mark], said: Utterance) -> list[tuple[Mark, PlaceRef]]:
    places = qualified(marks, said)
    return sorted(
        places, key=lambda each: (each[0].role in ("to", "end")) - (each[0].role in ("from", "start", "home"))
    )
