"""The wishes of a trip, whether they come with the first question or later."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import time
from math import ceil
from typing import Literal, cast

from geoagent.domain import request as rq
from geoagent.domain.geodesy import distance_km
from geoagent.domain.itinerary import Meal
from geoagent.domain.references import AnyOf, Named, PlaceRef
from geoagent.domain.trip_limits import MAX_DAYS
from geoagent.reading import timetable, wishes
from geoagent.reading.amounts import numbers_in
from geoagent.reading.days import day_of, days_of, periods_of
from geoagent.reading.hours import hours_of, part_in
from geoagent.reading.places import area_of, is_a_city, is_wide, narrowest, qualified, reference, references
from geoagent.reading.utterance import Mark, Utterance, cite, unclear
from geoagent.reading.wishes import amount_of, bounded, day_beside
from geoagent.text.dates.periods import date_basis

_A_DAY = 1_440  # minutes
_KM_A_MINUTE = 0.08
_A_SUBURB_KM = 25
_BEYOND_A_DAY_KM = 400
_LONGEST_TRIP = 366


def trip_wishes(said: Utterance) -> list[rq.Wish]:
    found = [*_destinations(said), *_extent(said), *shared_wishes(said), *timetable.hours_loosely(said)]
    found += wishes.interests(said.take("topic", "want", "also"), said, dated=True)
    found += [
        rq.Omission(place=place, why=why(mark), **cite(mark))
        for mark in said.take("place", "not", "seen")
        for place in references(mark, said)
    ]
    found += [
        each for mark in said.take("place", "want", "booked", "show", "lock", "move") for each in visits(mark, said)
    ]
    found += [*meals(said), *timetable.part_of_a_day(found, said)]
    said.take("place", "town", "old")
    said.take("date", "old")
    found = _without_a_mere_country(found, said)
    return found + list(implied_destination(found, said))


def _without_a_mere_country(found: list[rq.Wish], said: Utterance) -> list[rq.Wish]:
    """With one hotel, "first time in Japan" asks for no tour of it."""
    wheres, hotels = ([each for each in found if isinstance(each, kind)] for kind in (rq.Where, rq.Lodging))
    areas = [area_of(each.place, said) for each in (*wheres, *hotels) if isinstance(each, rq.Where | rq.Lodging)]
    is_one_stay = len(wheres) == len(hotels) == 1 and all(areas)
    is_a_country = is_one_stay and areas[0] is not None and areas[0].anchor.precision == "country"
    return [each for each in found if each not in wheres] if is_a_country else found


def shared_wishes(said: Utterance) -> Iterator[rq.Wish]:
    """Those that read alike in a first question and in a change."""
    yield from timetable.passages(said)
    yield from timetable.lodgings(said)
    yield from timetable.edges(said)
    yield from timetable.pauses(said)
    yield from wishes.interests(said.take("topic", "not"), said, "unwanted", dated=True)
    yield from wishes.interests(said.take("topic", "only"), said, "only", dated=True)
    yield from wishes.reach(said)
    yield from wishes.transport(said, dated=True)
    for mark in said.take("date", "free"):
        part = hours_of(said.beside(mark, "clock", "at", "pause"), said).part or (
            mark.has("part") and hours_of(mark, said).part
        )
        said.use(*(each for each in said.find("flag", "free", "relaxed") if each.sentence == mark.sentence))
        yield from (rq.FreeDay(on=day, part=part or None, **cite(mark)) for day in days_of(mark, said))
    for mark, place in qualified(said.take("place", "home"), said):
        yield rq.Waypoint(place=place, role="home", **cite(mark))
    yield from _manner(said)
    yield from wishes.demands(said, dated=True)
    said.take("flag", "best", "flight", "day_trips", "open", "nearest")


def why(mark: Mark) -> Literal["seen", "unwanted"]:
    return "seen" if mark.role == "seen" else "unwanted"


def whole_days(mark: Mark | None, said: Utterance, *, of_the_trip: bool = False) -> int | None:
    """Three nights are four days of a trip, and three of its days in one town."""
    amount = amount_of(mark, said)
    if mark is None or amount is None or amount.days is None:
        return None
    if not 0 < amount.days <= _LONGEST_TRIP:
        raise unclear("read_trip_length", words=mark.text, most=MAX_DAYS)
    return max(1, round(amount.days)) + (of_the_trip and amount.unit == "night")


def length(said: Utterance) -> Iterator[rq.Wish]:
    marks = said.take("amount", "length") or [mark for mark in said.find("amount", "days") if not _is_bare(mark)]
    said.use(*marks)
    amounts = [(mark, amount) for mark in marks if (amount := amount_of(mark, said))]
    for mark, amount in sorted(amounts, key=lambda each: (each[1].unit != "day", -(each[1].days or 0)))[:1]:
        if amount.minutes and amount.minutes >= _A_DAY:
            yield rq.Length(days=ceil(bounded(amount.minutes, 30 * _A_DAY, mark) / _A_DAY), **cite(mark))
        elif amount.minutes or amount.days == 0.5:
            yield rq.Length(days=1, minutes=bounded(amount.minutes or 240, 1_440, mark), **cite(mark))
        elif days := whole_days(mark, said, of_the_trip=True):
            yield rq.Length(days=days, **cite(mark))


def _extent(said: Utterance) -> list[rq.Wish]:
    """ "A long weekend" gives way to the dates that say how long it is."""
    is_loose = all(
        any(tag.startswith("span:") for tag in wishes.tags_of(m, said)) for m in said.find("amount", "length")
    )
    lengths, days = [*length(said)], [*dates(said)]
    spans = ((each.end - each.start).days for each in days if isinstance(each, rq.Dates) and each.start and each.end)
    is_settled = is_loose and not said.says_a("amount", "days") and any(0 < each < 7 for each in spans)
    return days if is_settled and any(map(str.isdecimal, said.text)) else [*lengths, *days]


def _is_bare(mark: Mark) -> bool:
    return all(unit.kind == "number" or unit.word == "one" for unit in mark.units)


def dates(said: Utterance) -> Iterator[rq.Wish]:
    """Weekdays beside their dates only repeat them: "Fri to Sun, 10-12 July"."""
    marks = said.take("date", "when", "also")
    exact = [mark for mark in marks if date_basis(mark.text) == "calendar" and any(map(str.isdecimal, mark.text))]
    for wish in periods_of(exact or marks, said):
        yield replace(wish, end=wish.end or wish.start)


def visits(mark: Mark, said: Utterance) -> Iterator[rq.Visit]:
    day, clock = said.beside(mark, "date", "on"), said.beside(mark, "clock", "at", "lunch", "dinner")
    stay, hours = said.beside(mark, "amount", "stay"), hours_of(clock, said, role="at")
    meal = meal_beside(mark, said) or (clock.role if clock and clock.role in ("lunch", "dinner") else None)
    for place in references(mark, said, pins=True):
        yield rq.Visit(
            place=place,
            on=_day_within(clock, said) or day_of(day, said),
            at=hours.at,
            part=hours.part or (part_in(day.folded, said) if day and not hours.at else None),
            minutes=minutes_of(stay, said) or _minutes_between(hours.at, hours.until),
            meal=cast(Meal | None, meal),
            booked=mark.role == "booked",
            **cite(mark, day, clock, stay),
        )


def _day_within(clock: Mark | None, said: Utterance) -> int | None:
    """As in "the evening of the second"."""
    ordinals = (number for number, is_ordinal in numbers_in(clock.folded, said.words) if is_ordinal) if clock else ()
    return next((int(each) for each in ordinals if each), None)


def minutes_of(mark: Mark | None, said: Utterance) -> float | None:
    amount = amount_of(mark, said)
    if mark is None or amount is None:
        return None
    hours = amount.number * (8 if amount.unit == "day" else 1)
    return bounded(amount.minutes or hours * 60, 1_440, mark)


def meal_beside(mark: Mark, said: Utterance) -> Meal | None:
    flags = [each for each in said.marks if each.type == "flag" and each.role in ("lunch", "dinner")]
    own = min(
        (each for each in flags if abs(each.clause - mark.clause) <= (mark.type == "topic")),
        key=mark.gap_to,
        default=None,
    )
    said.use(own)
    return (
        cast(Meal, own.role)
        if own
        else next((meal for meal in ("dinner", "lunch") if said.says(f"+{meal}", mark)), None)
    )


def meals(said: Utterance) -> Iterator[rq.Wish]:
    """What is left of meals once the bookings have taken theirs."""
    for mark in said.take("topic", "meal"):
        for topic in wishes.topics_of(mark, said)[-1:]:
            purpose = meal_beside(mark, said) or "lunch"
            at = hours_of(said.beside(mark, "clock", "at"), said, role=purpose).at
            yield rq.Pause(purpose=purpose, topic=topic, at=at, on=day_beside(mark, said), **cite(mark))
    for mark in said.take("flag", "lunch", "dinner"):
        at = hours_of(said.beside(mark, "clock", "at"), said, role=mark.role).at
        yield rq.Pause(purpose=cast(Meal, mark.role), at=at, on=day_beside(mark, said), **cite(mark))


def _destinations(said: Utterance) -> Iterator[rq.Wish]:
    """The towns, with their shares of the days. A sight that is named like one is a stop."""
    marks = said.find("place", "in", "also", "only", "near", "to", "via", "between", "daytrip", "want", "show")
    if not (said.says_a("place", "lodging", "booked") or said.says_a("clock")):
        marks = sorted((*marks, *said.find("place", "town")), key=lambda mark: mark.span.start)
    cities = [reference(mark, said) for mark in marks if is_a_city(reference(mark, said), said)]
    wide = [mark for mark in marks if is_a_destination(mark, cities, said)]
    sights = [
        mark
        for mark in marks
        if mark not in wide
        and (
            mark.role in ("want", "show")
            or said.says("must", mark)
            or _is_a_namesake(mark, said)
            or (wide and _is_a_sight(mark, said))
        )
    ]
    yield from (each for mark in sights for each in visits(mark, said))
    said.use(*marks)
    places = narrowest(qualified([mark for mark in marks if mark not in sights], said), said)
    towns = [mark for mark, _ in places if mark.role != "daytrip"]
    shares = _shares(towns, marks, said)
    said.use(*shares.values())
    for mark, place in places:
        is_excursion = mark.role == "daytrip" and bool(towns or said.find("place", "lodging"))
        on = day_beside(mark, said) if len(places) > 1 else None
        days = whole_days(shares.get(mark), said)
        yield rq.Where(place=place, relation="day_trip" if is_excursion else "in", days=days, on=on, **cite(mark))
    for mark, place in qualified(said.take("place", "from"), said):
        is_home = is_wide(place, said)
        yield (
            rq.Waypoint(place=place, role="home", **cite(mark))
            if is_home
            else rq.DayEdge(edge="start", place=place, **cite(mark))
        )


def is_a_destination(mark: Mark, cities: Sequence[PlaceRef], said: Utterance) -> bool:
    """A small town on the edge of one of the trip's cities means its sight: Orsay, Versailles.

    So does one that is wanted far from them all: Copenhagen's Tivoli is no outing to Italy.
    """
    place, is_wanted = reference(mark, said, pins=False), mark.role == "want" or said.says("must", mark)
    towns = [reference(each, said) for each in said.marks if is_wanted and each.role == "in" and each is not mark]
    area, others = area_of(place, said), filter(None, (area_of(each, said) for each in cities or towns))
    if area is None or is_a_city(place, said) or not is_wide(place, said):
        return is_wide(place, said)
    km = min((distance_km(area.anchor.point, each.anchor.point) for each in others), default=_BEYOND_A_DAY_KM)
    is_listed = mark.role == "in" and not (said.says_a("amount", "days") or said.setting.request)
    if km > _BEYOND_A_DAY_KM:
        return not ((is_wanted or mark.role == "daytrip") and area.anchor.precision == "town")
    is_a_stop = mark.role == "want" or (mark.role == "daytrip" and km <= _A_SUBURB_KM)
    if is_a_stop and {"renown_0", "renown_1"} & {*mark.units[0].traits} and not said.says_a("amount", "days"):
        return False  # Rome's "Trevi" is the fountain
    return km > _A_SUBURB_KM or not (is_wanted or is_listed)


def _shares(towns: list[Mark], places: list[Mark], said: Utterance) -> dict[Mark, Mark]:
    """Each town's days. A span that stands by no town, or by their country, is the whole trip's."""
    spans = said.find("amount", "days", "length") if len(towns) > 1 else []
    if spans and said.says("each", spans[-1]):
        return dict.fromkeys(towns, spans[-1])
    nearest = {span: min(places, key=lambda place: (place.clause != span.clause, place.gap_to(span))) for span in spans}
    own = [
        span
        for span in spans
        if nearest[span] in towns and (nearest[span].clause == span.clause or span.role == "days")
    ]
    days = [each.days or 0 for span in own if (each := amount_of(span, said))]
    own = own[:-1] if len(days) == len(own) > len(towns) and days[-1] == sum(days[:-1]) else own  # "3 days in all"
    is_listed = len(own) >= len(towns) > 0 and (own[-1].role == "days" or not said.says("among"))
    return (
        dict(zip(towns, own[-len(towns) :], strict=True))
        if is_listed
        else {nearest[span]: span for span in own if span.role == "days" and (len(spans) > 1 or said.says("those"))}
    )


def _is_a_namesake(mark: Mark, said: Utterance) -> bool:
    return mark.role == "daytrip" and is_wide(reference(mark, said), said)


def _is_a_sight(mark: Mark, said: Utterance) -> bool:
    area = area_of(reference(mark, said), said)
    is_timed = any(each.type == "clock" and each.role == "at" and each.clause == mark.clause for each in said.marks)
    return mark.role != "daytrip" and (area.anchor.precision in ("venue", "exact", "town") if area else is_timed)


def implied_destination(found: list[rq.Wish], said: Utterance) -> Iterator[rq.Wish]:
    """A trip that names no town is where its hotel, its start, its airport or its sights are."""
    if any(isinstance(each, rq.Where) for each in found):
        return
    places = [mark for mark in said.marks if mark.type == "place"]
    homes = [mark for mark in places if mark.role == "home"]
    for mark in ([mark for mark in places if mark.role == "town"] or homes[1:])[-1:]:
        yield rq.Where(place=reference(mark, said), **cite(mark))
        return
    for kind in ("lodging", "day_edge", "visit", "passage", *["omission"] * (not said.setting.request)):
        for wish in (each for each in found if each.kind == kind):
            if (place := getattr(wish, "place", None)) and not isinstance(place, AnyOf):
                area = area_of(place, said)
                if kind == "omission" and (area is None or is_wide(place, said)):
                    continue
                town = said.geoparser.gazetteer.largest_towns(area.box.grown(20), 1) if area else ()
                place = Named(name=town[0].label) if town and not is_wide(place, said) else place
                yield rq.Where(place=place, source="words", cited=wish.cited)
                return


def _manner(said: Utterance) -> Iterator[rq.Wish]:
    for mark in said.take("flag", "relaxed", "packed")[-1:]:
        yield rq.Pace(pace=cast(Literal["relaxed"], mark.role), on=day_beside(mark, said), **cite(mark))
    for mark in (each for each in said.marks if each.role == "length"):  # "3 packed days"
        paces = (tag[1:] for tag in wishes.tags_of(mark, said) if tag in ("+relaxed", "+packed"))
        yield from (rq.Pace(pace=cast(Literal["relaxed"], pace), **cite(mark)) for pace in paces)
    for mark in said.take("flag", "compact", "offbeat"):
        yield rq.Favour(favour=cast(Literal["compact"], mark.role), **cite(mark))
    for mark in said.take("amount", "stops", "count"):
        if amount := amount_of(mark, said):
            is_most = said.says("at_most", mark) or said.says("only", mark) or said.says("to", mark)
            bound = "at_most" if is_most else "at_least" if said.says("at_least", mark) else "about"
            count = round(bounded(_count_in(mark, said) or amount.number, 100, mark))
            on = day_beside(mark, said)
            is_daily = mark.role == "stops"
            yield (
                rq.StopCount(count=count or 1, bound=cast(Literal["about"], bound), on=on, **cite(mark))
                if is_daily
                else rq.Rank(count=count or 1, **cite(mark))
            )
    cap, little = said.first("amount", "walk"), said.flag("little_walking")
    for mark in [each for each in (cap, little) if each][:1]:
        amount = amount_of(cap, said)
        km = (amount.km or (amount.minutes or 0) * _KM_A_MINUTE or amount.number) if amount else None
        said.take("flag", "walk", "-walk")
        yield rq.Walking(
            km=bounded(km, 100, mark) if km is not None else None, on=day_beside(mark, said), **cite(cap, little)
        )


def _count_in(mark: Mark, said: Utterance) -> float:
    """The higher of "3-4 things", and not the "a" of "a day"."""
    return max((number for number, _ in numbers_in(mark.folded, said.words)), default=0)


def _minutes_between(start: time | None, end: time | None) -> float | None:
    return (end.hour - start.hour) * 60 + end.minute - start.minute if start and end and end > start else None
