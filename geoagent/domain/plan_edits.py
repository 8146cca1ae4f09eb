"""What an edit does to a plan that stands. It changes the least that it can, and opens only the days that need it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date, timedelta

from geoagent.domain import day_edits, stop_edits
from geoagent.domain import edits as ed
from geoagent.domain import request as rq
from geoagent.domain.errors import NeedsInputError
from geoagent.domain.references import LAST_DAY, AnyOf, Named, Pin, identity
from geoagent.domain.remarks import remark
from geoagent.domain.request import PlannedDay, Request, Wish
from geoagent.domain.trip_days import (
    DaySpent,
    destinations,
    first_day,
    for_day,
    laid_out,
    layout,
    number_of,
    with_wishes,
)
from geoagent.domain.trip_limits import MAX_DAYS

Plainly = Callable[[Request, ed.Edit], Request]

_MOST_PINS = 2_000
_PLAIN_CHANGES: dict[type, Callable[..., Request]] = {
    ed.MoveStop: stop_edits.move_stop,
    ed.RetimeStop: stop_edits.retime_stop,
    ed.SwapStops: stop_edits.swap_stops,
    ed.ReplaceStop: stop_edits.replace_stop,
    ed.LockStop: stop_edits.lock_stop,
    ed.SwapDays: day_edits.swap_days,
    ed.MoveDay: day_edits.move_day,
    ed.AddDay: day_edits.add_day,
    ed.DropDay: day_edits.drop_day,
    ed.OrderTowns: day_edits.order_towns,
}


def plan_edited(request: Request, edit: ed.Edit, plainly: Plainly) -> Request:
    """`plainly` makes the edit as on any other request."""
    if isinstance(edit, ed.PlanPins):
        return _from_pins(request, edit.pins)
    if request.goal != "trip" or not request.plan:
        return plainly(request, edit)
    if change := _PLAIN_CHANGES.get(type(edit)):
        return change(request, edit)
    match edit:
        case ed.ShiftDates():
            return day_edits.shift_dates(request, edit.days)
        case ed.ShiftHours():
            is_longer = edit.minutes > 0 and edit.edge == "end"
            return _opened(day_edits.shift_hours(request, edit), _days_meant(request, edit) if is_longer else ())
        case ed.Replan():
            return plainly(request, ed.Add(wish=rq.Underway(at=edit.at)))
        case ed.Drop():
            return plainly(stop_edits.taken_out(request, edit.pin), edit)
        case ed.Restore():
            return _restored(request, plainly(request, edit))
    return _with_other_wishes(request, edit, plainly)


def _with_other_wishes(request: Request, edit: ed.Edit, plainly: Plainly) -> Request:
    old = next((each for each in request.wishes if each.id == getattr(edit, "id", None)), None)
    match edit:
        case ed.Add() | ed.Replace() if isinstance(edit.wish, rq.Dates) and not edit.wish.excluded:
            return _with_dates(request, edit.wish, plainly)
        case ed.Add() | ed.Replace() if isinstance(edit.wish, rq.Length) and edit.wish.days:
            return day_edits.resized(request, edit.wish.days)
        case ed.Add(wish=rq.Where(relation="in" | "near" | "day_trip") as where) if destinations(request):
            return _with_destination(request, where)
        case ed.Remove() if isinstance(old, rq.Where) and old in destinations(request):
            return _without_destination(request, old)
        case ed.Remove() if isinstance(old, rq.Length):
            return with_wishes(
                request, [replace(old, minutes=None) if each is old else each for each in request.wishes]
            )
        case ed.Add() | ed.Replace():
            return _after_adding(request, plainly(request, edit), edit.wish)
        case ed.Remove() if isinstance(old, rq.FreeDay | rq.Passage | rq.Pace | rq.StopCount | rq.DayEdge | rq.Rank):
            return _opened(plainly(request, edit), _days_meant(request, old))
        case ed.Remove() if isinstance(old, rq.Visit) and isinstance(old.place, Pin):
            return plainly(stop_edits.taken_out(request, old.place), edit)
    return plainly(request, edit)


def _after_adding(before: Request, request: Request, wish: Wish) -> Request:
    days = _days_meant(request, wish)
    match wish:
        case rq.Favour() | rq.Reach() | rq.Demand() if wish.bare in (each.bare for each in before.wishes):
            return request
        case rq.Favour() | rq.Reach():
            return _opened(request, days, afresh=True)
        case rq.Interest(stance="wanted" | "only") if wish.on is not None:
            return _opened(request, days, afresh=True)
        case rq.Interest(stance="wanted"):
            return with_wishes(request, [*request.wishes, rq.Visit(place=AnyOf(topic=wish.topic), source="default")])
        case rq.Demand(key="family"):
            treat = rq.Visit(place=AnyOf(topic="family"), on=wish.on, source="default")
            return with_wishes(request, [*request.wishes, treat])
        case rq.FreeDay(part=None):  # only what has a time stays
            visits = (each for each in request.having(rq.Visit) if each.on and not (each.at or each.booked))
            meant = [each for each in visits if _days_meant(request, each) == days]
            return replace(request, wishes=tuple(each for each in request.wishes if each not in meant))
        case rq.StopCount(bound="at_most"):  # only a limit that is eased leaves room for more
            counts = ((n, for_day(before, rq.StopCount, n)) for n in days)
            return _opened(request, [n for n, old in counts if old and old.count < wish.count])
        case rq.Pace() | rq.StopCount() | rq.Rank() | rq.Walking(km=None):
            return _opened(request, days)
        case rq.DayEdge(edge="end") if wish.at:
            ends = {n: day.ends for n, day in enumerate(request.plan, 1) if n in days}
            return _opened(
                request, [n for n, end in ends.items() if end is None or not 5 < wish.at.hour <= end.hour + 1]
            )
        case rq.Omission(place=Named(name=name)):  # also a wish that gave way, which has no pin to drop
            visits = (each for each in request.having(rq.Visit) if isinstance(each.place, Named | Pin))
            meant = [each for each in visits if name.casefold() in getattr(each.place, "name", "").casefold()]
            return replace(request, wishes=tuple(each for each in request.wishes if each not in meant))
        case rq.Passage():
            return _with_passage(before, request, wish)
    return request


def _days_meant(request: Request, wish: Wish | ed.ShiftHours) -> list[int]:
    on = getattr(wish, "on", None)
    if isinstance(wish, rq.Passage) and on is None:
        on = {"arrival": 1, "departure": LAST_DAY}.get(wish.role)
    return list(range(1, len(request.plan) + 1)) if on is None else [number_of(request, on)]


def _opened(request: Request, numbers: Iterable[int], afresh: bool = False) -> Request:
    """Those days may gain stops, or lose some to their pace. Afresh, they keep only what was asked for."""
    wished = {identity(each.place) for each in request.having(rq.Visit)}

    def opened(day: PlannedDay) -> PlannedDay:
        return replace(day, fill=True, stops=tuple(s for s in day.stops if not afresh or identity(s) in wished))

    meant = set(numbers)
    return replace(request, plan=tuple(opened(d) if n in meant else d for n, d in enumerate(request.plan, 1)))


def _with_passage(before: Request, request: Request, wish: rq.Passage) -> Request:
    """A flight on another date makes the trip longer or shorter, and one at a better hour leaves room for more."""
    first, count = first_day(request), len(request.plan)
    if isinstance(wish.on, date) and first and wish.role != "transfer":
        number = number_of(request, wish.on)
        if wish.role == "departure" and 1 <= number <= MAX_DAYS:
            request = day_edits.resized(request, number)
        elif wish.role == "arrival" and not count - MAX_DAYS < number <= count:
            request = day_edits.shift_dates(request, number - 1)
            request = with_wishes(
                request,
                [
                    replace(w, on=wish.on) if isinstance(w, rq.Passage) and w.role == "arrival" else w
                    for w in request.wishes
                ],
            )
        elif wish.role == "arrival":
            for _ in range(1 - number):
                request = day_edits.add_day(request, ed.AddDay(on=0))
            if number > 1:
                request = day_edits.without_days(request, range(1, number))
                request = laid_out(request, layout(request), wish.on)
    old = next((each for each in before.having(rq.Passage) if each.role == wish.role != "transfer"), None)
    has_more_time = old and old.at and wish.at and (wish.at < old.at if wish.role == "arrival" else wish.at > old.at)
    freed = [n for n in _days_meant(before, old) if len(request.plan) > count] if old else []
    moved_by = (len(request.plan) - count) * (wish.role == "arrival")
    return _opened(request, [*(_days_meant(request, wish) if has_more_time else ()), *(n + moved_by for n in freed)])


def _with_dates(request: Request, dates: rq.Dates, plainly: Plainly) -> Request:
    """Both ends give a length too. A longer period that shares neither end with the trip is only when it starts."""
    old_first, old_last = request.plan[0].date, request.plan[-1].date
    undated = replace(request, wishes=tuple(each for each in request.wishes if not isinstance(each, rq.Dates)))
    if dates.start is None or dates.weekdays:
        return plainly(undated, ed.Add(wish=dates))
    span = (dates.end - dates.start).days + 1 if dates.end else 1
    shares_an_end = old_first == dates.start or old_last == dates.end
    is_exact = span > 1 and (shares_an_end or dates.source == "control" or span <= len(request.plan) + 3)
    if span > len(request.plan) and not (is_exact and span <= MAX_DAYS):
        return plainly(undated, ed.Add(wish=dates))
    request = laid_out(plainly(undated, ed.Add(wish=dates)), layout(request), old_first or dates.start)
    request = day_edits.shift_dates(request, (dates.start - (old_first or dates.start)).days)
    if not is_exact:
        return request
    last = dates.start + timedelta(span - 1)
    wishes = (
        replace(w, on=last) if isinstance(w, rq.Passage) and w.role == "departure" and isinstance(w.on, date) else w
        for w in request.wishes
    )
    return day_edits.resized(replace(request, wishes=tuple(wishes)), span)


def _with_destination(request: Request, where: rq.Where) -> Request:
    days, is_outing = layout(request), where.relation == "day_trip"
    is_there = any(identity(day.place) == identity(where.place) for day in days)
    request = with_wishes(request, [*request.wishes, replace(where, id="", on=MAX_DAYS + 1)])  # to keep its words
    if where.on is not None and (first := number_of(request, where.on)) <= len(days):
        day_edits.day_named(request, where.on)
        for index in range(first - 1, min(len(days), first - 1 + (where.days or 1))):
            days[index] = DaySpent(days[index].town, where.place) if is_outing else DaySpent(where.place)
        return laid_out(request, days, first_day(request))
    request = laid_out(request, days, first_day(request)) if is_there else request
    if is_there:
        return day_edits.resized(request, where.days, where.place) if where.days and not is_outing else request
    for _ in range(min(where.days or 1, MAX_DAYS)):
        request = day_edits.add_day(request, ed.AddDay(town=where.place), is_outing)
    if is_outing and where.on is None:  # only the planner can tell which town is nearest
        plan = (day if n < len(days) else replace(day, town=None) for n, day in enumerate(request.plan))
        return replace(request, plan=tuple(plan))
    return request


def _without_destination(request: Request, where: rq.Where) -> Request:
    """The days of a day trip go back to their town, and those of the only town wait for another."""
    days = layout(request)
    first = number_of(request, where.on or 1)
    own = range(first, first + (where.days or 1))
    if where.relation == "day_trip":
        return laid_out(
            request, [DaySpent(d.town) if n in own else d for n, d in enumerate(days, 1)], first_day(request)
        )
    if len(own) >= len(days):
        stale = (rq.Where, rq.Visit, rq.Lodging, rq.Omission)
        return replace(request, plan=(), wishes=tuple(each for each in request.wishes if not isinstance(each, stale)))
    stops = {identity(stop) for number in own for stop in request.plan[number - 1].stops}
    staying = (
        w for w in request.wishes if not (isinstance(w, rq.Visit) and not w.booked and identity(w.place) in stops)
    )
    return day_edits.without_days(replace(request, wishes=tuple(staying)), own)


def _restored(before: Request, request: Request) -> Request:
    back = (each.place for each in before.having(rq.Omission) if each not in request.wishes)
    return with_wishes(request, [*request.wishes, *(rq.Visit(place=place) for place in back if isinstance(place, Pin))])


def _from_pins(request: Request, pins: tuple[Pin, ...]) -> Request:
    if len(pins) > _MOST_PINS:
        raise NeedsInputError(remark("trip_too_many_pins", count=f"{len(pins):,}", most=_MOST_PINS))
    of_a_search = (rq.Rank, rq.Reach, rq.Selection, rq.Waypoint, rq.Visit)
    wishes: list[Wish] = [each for each in request.wishes if not isinstance(each, of_a_search)]
    wishes += [rq.Selection(pins=pins)] if pins else []
    return with_wishes(replace(request, goal="trip", plan=()), wishes)
