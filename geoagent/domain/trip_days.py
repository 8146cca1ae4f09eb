"""The days of a trip as its wishes lay them out: how many, on which dates, and in which town."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import groupby
from math import ceil
from typing import Any, TypeVar, cast

from geoagent.domain.references import LAST_DAY, DayRef, PlaceRef, identity
from geoagent.domain.request import (
    Dates,
    Length,
    Pace,
    Passage,
    Request,
    Selection,
    StopCount,
    Transport,
    Visit,
    Walking,
    Where,
    Wish,
)

STOPS_IN_A_DAY, _MOST_DAYS_UNASKED = 5, 4
Daily = TypeVar("Daily", Pace, StopCount, Transport, Walking)


@dataclass(frozen=True, slots=True)
class DaySpent:
    town: PlaceRef | None = None
    outing: PlaceRef | None = None  # a day trip from it

    @property
    def place(self) -> PlaceRef | None:
        return self.outing or self.town


def destinations(request: Request) -> list[Where]:
    return [each for each in request.having(Where) if each.relation in ("in", "near", "between", "day_trip")]


def first_day(request: Request) -> date | None:
    return min((each.start for each in request.having(Dates) if each.start and not each.excluded), default=None)


def day_count(request: Request) -> int:
    """As stated, or else as many as the destinations take."""
    if stated := next((each.days for each in reversed(request.having(Length)) if each.days), None):
        return stated
    towns, outings = _towns_and_outings(request)
    if (chosen := request.last(Selection)) and not any(each.days for each in towns):
        return max(1, min(ceil(len(chosen.pins) / STOPS_IN_A_DAY), _MOST_DAYS_UNASKED))
    placed = [(each, _number(request, each.on, 0)) for each in (*towns, *outings) if each.on is not None]
    shared = sum(each.days or 1 for each in towns if each.on is None)
    if not any(each.days for each in towns) or shared <= len(outings):
        shared += sum(each.days or 1 for each in (*outings, *(town for town in towns if town.on is not None)))
    return max(1, shared, *(number + (each.days or 1) - 1 for each, number in placed))


def number_of(request: Request, day: DayRef) -> int:
    """From 1. It may lie outside the trip."""
    return _number(request, day, day_count(request))


def _number(request: Request, day: DayRef | None, count: int) -> int:
    if isinstance(day, date):
        return (day - (first_day(request) or day)).days + 1
    return count if day == LAST_DAY else day or 0


def for_day(request: Request, kind: type[Daily], number: int) -> Daily | None:
    """The wish of that kind that holds on the day: its own, or else the one for every day."""
    own = [each for each in request.having(kind) if each.on is not None and number_of(request, each.on) == number]
    return next(reversed(own or [each for each in request.having(kind) if each.on is None]), None)


def date_of(request: Request, number: int) -> date | None:
    first = first_day(request)
    return first and first + timedelta(number - 1)


def layout(request: Request) -> list[DaySpent]:
    """Towns with a day take it. The others share the rest in order, and a day trip takes a day of the town before."""
    count = day_count(request)
    towns, outings = _towns_and_outings(request)
    owners: list[Where | None] = [None] * count
    for town in (each for each in towns if each.on is not None):
        first = _number(request, town.on, count) - 1
        for index in range(max(0, first), min(count, first + (town.days or 1))):
            owners[index] = town
    order = destinations(request)
    bases = {id(o): next((t for t in reversed(order[: order.index(o)]) if t in towns), towns[0]) for o in outings}
    waiting = [each for each in towns if each.on is None]
    queue = (
        town
        for town, days in zip(waiting, _shares(waiting, owners.count(None), bases.values()), strict=True)
        for _ in range(days)
    )
    for index in range(count):
        owners[index] = owners[index] or next(queue, None) or next(filter(None, owners[index::-1] + owners), None)
    days = [DaySpent(owner.place if owner else None) for owner in owners]
    for outing in sorted(outings, key=lambda each: each.on is None):
        for index in _days_of(outing, _number(request, outing.on, count), bases[id(outing)], owners, days):
            days[index] = replace(days[index], outing=outing.place)
    return days


def _towns_and_outings(request: Request) -> tuple[list[Where], list[Where]]:
    """A day trip from nowhere is a trip to there."""
    places = destinations(request)
    towns = [each for each in places if each.relation != "day_trip"]
    return (towns, [each for each in places if each not in towns]) if towns else (places, [])


def _shares(towns: Sequence[Where], days: int, bases: Iterable[Where]) -> list[int]:
    shares = [town.days or 1 for town in towns]
    while towns and sum(shares) > days:
        shares[max(reversed(range(len(towns))), key=shares.__getitem__)] -= 1
    for base in bases:
        if base in towns and sum(shares) < days:
            shares[towns.index(base)] += 1
    open_ended = [index for index, town in enumerate(towns) if town.days is None] or [len(towns) - 1]
    for turn in range(days - sum(shares) if towns else 0):
        shares[open_ended[turn % len(open_ended)]] += 1
    return shares


def _days_of(
    outing: Where, number: int, base: Where, owners: Sequence[Where | None], days: list[DaySpent]
) -> list[int]:
    """Unless the traveller chose, not their first day in the town, nor if possible their last."""
    if outing.on is not None:
        return [index for index in range(number - 1, number - 1 + (outing.days or 1)) if 0 <= index < len(days)]
    own = [index for index, owner in enumerate(owners) if owner is base and not days[index].outing]
    return sorted(own[1:], key=lambda index: (index == len(days) - 1, -index))[: outing.days or 1]


def laid_out(request: Request, days: Sequence[DaySpent], first: date | None) -> Request:
    """The request whose destinations, length and dates say just that. Wishes keep their ids where they can."""
    old = destinations(request)

    def like(place: PlaceRef, is_outing: bool) -> Where:
        alike = (each for each in old if identity(each.place) == identity(place))
        found = min(alike, key=lambda each: (each.relation == "day_trip") != is_outing, default=Where(place=place))
        old[:] = [each for each in old if each is not found]
        return replace(found, relation="day_trip" if is_outing else "near" if found.relation == "near" else "in")

    new: list[Wish] = []
    for _, run in groupby(enumerate(days, 1), key=lambda pair: identity(pair[1].town)):
        (number, day), *rest = run
        if day.town:
            new.append(replace(like(day.town, False), on=number, days=1 + len(rest)))
    new += [replace(like(day.outing, True), on=n, days=None) for n, day in enumerate(days, 1) if day.outing]
    new.append(replace(request.last(Length) or Length(source="default"), days=len(days)))
    if first:
        dates = next((each for each in request.having(Dates) if not each.excluded), Dates(source="default"))
        new.append(replace(dates, start=first, end=first + timedelta(len(days) - 1), weekdays=()))
    gone = (*destinations(request), *request.having(Length), *(request.having(Dates) if first else ()))
    return with_wishes(request, [*new, *(each for each in request.wishes if each not in gone)])


def with_wishes(request: Request, wishes: Sequence[Wish]) -> Request:
    """Those without an id get one that the request never had."""
    last = max((int(each.id[1:]) for each in (*request.wishes, *wishes) if each.id[1:].isdecimal()), default=0)
    fresh = iter(range(last + 1, last + 1 + len(wishes)))
    return replace(request, wishes=tuple(each if each.id else replace(each, id=f"w{next(fresh)}") for each in wishes))


def is_ticket(wish: Wish) -> bool:
    """Its date is its own, where that of any other wish is just a way to name a day of the trip."""
    return isinstance(wish, Passage) or (isinstance(wish, Visit) and wish.booked)


def on_day(wish: Wish, number: int) -> Wish:
    changed: Any = wish  # of the kinds that have `on`
    return cast(Wish, replace(changed, on=number))


def renumbered(wishes: Iterable[Wish], numbers: Mapping[int, int | None]) -> list[Wish]:
    """A wish for a day that is gone goes with it. A ticket never does: it is left with no day."""
    moved: list[Wish] = []
    for wish in wishes:
        on = getattr(wish, "on", None)
        if isinstance(on, int) and on in numbers and not isinstance(wish, Where):
            number = numbers[on]
            if number is not None or is_ticket(wish):
                moved.append(on_day(wish, number or 0))
        else:
            moved.append(wish)
    return moved
