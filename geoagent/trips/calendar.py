"""A trip's calendar: its dates, its length, and the day of each wish."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date, time, timedelta
from itertools import pairwise

from geoagent.domain import request as rq
from geoagent.domain.errors import NeedsInputError
from geoagent.domain.references import AnyOf, identity
from geoagent.domain.remarks import remark
from geoagent.domain.request import PlannedDay, Request, Wish
from geoagent.domain.trip_days import (
    DaySpent,
    day_count,
    destinations,
    is_ticket,
    laid_out,
    layout,
    number_of,
    on_day,
    with_wishes,
)
from geoagent.domain.trip_limits import MAX_DAYS
from geoagent.text.topics import is_event_topic
from geoagent.text.wishes import day_label

_LATE = time(19)
_LONGEST_UNSTATED = 14  # days: a longer period is when the trip is, and not how long


def dated(request: Request, today: date, spent: Callable[[Request], list[DaySpent]]) -> Request:
    """With a planned day for each day of the trip. `spent` says where they are. Raises NeedsInputError."""
    request, first, last_start = _with_dates(request, today)
    request = _with_transfer_days(_without_echoes(request), first)
    if not 1 <= (count := day_count(request)) <= MAX_DAYS:
        raise NeedsInputError(remark("trip_length", days=f"{count:,}", most=MAX_DAYS))
    days = spent(request)
    request = laid_out(_with_every_town(request, days), days, first)
    if first and last_start and last_start > first:  # an event will settle it
        window = (
            replace(w, end=last_start + timedelta(count - 1)) if isinstance(w, rq.Dates) else w for w in request.wishes
        )
        request = replace(request, wishes=tuple(window))
    _check_passages(request)
    planned = dict(enumerate(request.plan))
    plan = (
        old
        if (old := planned.get(index)) and identity(old.town) == identity(day.place)
        else PlannedDay(fill=True, town=day.place)
        for index, day in enumerate(days)
    )
    return replace(
        request, plan=tuple(plan), wishes=tuple(_as_a_stop(_numbered(request, wish)) for wish in request.wishes)
    )


def _numbered(request: Request, wish: Wish) -> Wish:
    """A wish for a date goes with its day from now on."""
    on = getattr(wish, "on", None)
    if isinstance(on, date) and not is_ticket(wish) and 1 <= number_of(request, on) <= len(layout(request)):
        return on_day(wish, number_of(request, on))
    return wish


def _as_a_stop(wish: Wish) -> Wish:
    """A meal on one day, unless it only sets a time, asks for a place to eat."""
    if not isinstance(wish, rq.Pause) or wish.purpose == "rest" or wish.on is None or wish.skipped:
        return wish
    place = AnyOf(topic=wish.topic or "restaurant")
    visit = rq.Visit(
        id=wish.id, source=wish.source, cited=wish.cited, place=place, on=wish.on, at=wish.at, meal=wish.purpose
    )
    return visit if wish.topic or not wish.at else wish


def _without_echoes(request: Request) -> Request:
    """A town that is named again, with no days left over for it, is no second stay there."""
    towns = [each for each in destinations(request) if each.relation != "day_trip"]
    sized = {identity(each.place) for each in towns if each.days}
    echoes = [each for each in towns if not (each.days or each.on) and identity(each.place) in sized]
    stated = next((each.days for each in reversed(request.having(rq.Length)) if each.days), None)
    if stated is None or sum(each.days or 1 for each in towns) <= stated:
        return request
    return replace(request, wishes=tuple(each for each in request.wishes if each not in echoes))


def _with_every_town(request: Request, days: list[DaySpent]) -> Request:
    """One that gets no day of its own is a must-see, and so is either visited or said to have given way."""
    if request.plan:
        return request
    stated = [each.days for each in destinations(request) if each.days and each.relation != "day_trip"]
    if len(stated) > 1 and sum(stated) - (len(stated) - 1) > len(days):  # a day of travel may count twice
        raise NeedsInputError(remark("trip_towns_take_longer", sum=sum(stated), days=len(days)))
    spent = {identity(place) for day in days for place in (day.town, day.outing)}
    return replace(
        request,
        wishes=tuple(
            rq.Visit(id=each.id, source=each.source, cited=each.cited, place=each.place)
            if isinstance(each, rq.Where) and each in destinations(request) and identity(each.place) not in spent
            else each
            for each in request.wishes
        ),
    )


def _with_dates(request: Request, today: date) -> tuple[Request, date | None, date | None]:
    """The request with any length that its dates give, its first day, and the latest that an event may make that."""
    passages = {each.role: each.on for each in request.having(rq.Passage) if isinstance(each.on, date)}
    lands, leaves = passages.get("arrival"), passages.get("departure")
    wanted = [each for each in request.having(rq.Dates) if not each.excluded]
    start = min((each.start for each in wanted if each.start), default=None)
    end = max((each.end for each in wanted if each.end), default=None)
    weekdays = sorted({day for each in wanted for day in each.weekdays})
    if request.plan and start and end and (end - start).days + 1 == day_count(request):
        return request, start, None
    has_length = any(each.days for each in request.having(rq.Length)) or (
        bool(destinations(request)) and all(e.days for e in destinations(request) if e.relation != "day_trip")
    )
    is_window = bool(
        start
        and end
        and (weekdays or (end - start).days >= (day_count(request) + 1 if has_length else _LONGEST_UNSTATED))
    )
    first, last = (
        (lands, leaves) if is_window else (lands or start, leaves or (end if end != start or not lands else None))
    )
    if not has_length and not any(each.minutes for each in request.having(rq.Length)):
        count = (last - first).days + 1 if first and last and last != first else len(weekdays)
        if count < 0 or (count == 0 and first and last and last < first):
            raise NeedsInputError(remark("trip_length", days=count, most=MAX_DAYS))
        if count:
            request = with_wishes(request, [*request.wishes, rq.Length(days=min(count, 10_000), source="default")])
    request = request if has_length or last else _past_a_late_arrival(request)
    count = day_count(request)
    if lands and start and end and not is_window and start != end and not start <= lands <= end - timedelta(count - 1):
        if has_length and (lands - start).days != 1:
            raise NeedsInputError(
                remark("trip_arrival_differs", day=_said(lands, request), days=count, first=_said(start, request))
            )
        first = start if has_length else first  # after a night in the air
    if first or last:
        return request, first or (last and last - timedelta(count - 1)), None
    dated = sorted(on for wish in request.wishes if isinstance(on := getattr(wish, "on", None), date))
    if dated:
        return request, min(dated[0], max(start or dated[0], end - timedelta(count - 1))) if end else dated[0], None
    starts = list(_starts(request, start, end, weekdays, today)) if wanted else []
    has_events = any(map(is_event_topic, request.wanted_topics))
    return request, next(iter(starts), start), starts[-1] if starts and has_events and not weekdays else None


def _past_a_late_arrival(request: Request) -> Request:
    """With no length given, someone who gets in for the night wants the next day planned."""
    is_late = any(each.role == "arrival" and each.at and each.at >= _LATE for each in request.having(rq.Passage))
    if not is_late or request.having(rq.Length) or day_count(request) > 1:
        return request
    return with_wishes(request, [*request.wishes, rq.Length(days=2, source="default")])


def _said(day: date, request: Request) -> str:
    return day_label(day, request.language)


def _starts(request: Request, start: date | None, end: date | None, weekdays: list[int], today: date) -> Iterator[date]:
    """The days of a period on which the trip could start, the past aside."""
    count = day_count(request)
    first = start if start and (start > today or (end and end < today)) else today
    barred = [each for each in request.having(rq.Dates) if each.excluded]

    def is_barred(day: date) -> bool:
        return any(
            (e.start or day) <= day <= (e.end or day) and day.weekday() in (e.weekdays or range(7)) for e in barred
        )

    for step in range(min(366, (end - first).days + 2 - count) if end else 7):
        days = [first + timedelta(step + offset) for offset in range(min(count, MAX_DAYS))]
        if not any(map(is_barred, days)) and all(day.weekday() in weekdays for day in days[: len(weekdays)]):
            yield days[0]


def _with_transfer_days(request: Request, first: date | None) -> Request:
    """The day of a train says how long the town before it is stayed in."""
    if first:
        dates = next((each for each in request.having(rq.Dates) if not each.excluded), rq.Dates(source="default"))
        others = [each for each in request.wishes if not isinstance(each, rq.Dates)]
        request = with_wishes(request, [*others, replace(dates, start=first, end=None, weekdays=())])
    trains = [each for each in request.having(rq.Passage) if each.role == "transfer" and each.on is not None]
    towns = [each for each in destinations(request) if each.relation != "day_trip"]
    spent = 0
    for town, following in pairwise(towns):
        train = next(
            (
                e
                for e in trains
                if identity(e.place) == identity(following.place) or (e.place is None and len(towns) == 2)
            ),
            None,
        )
        days = town.days
        if train and train.on and days is None and town.on is None:
            days = number_of(request, train.on) - spent - (train.at is None or train.at.hour < 15)
            sized = replace(town, days=max(1, days))
            request = replace(request, wishes=tuple(sized if each is town else each for each in request.wishes))
        if days is None:
            break
        spent += days
    return request


def _check_passages(request: Request) -> None:
    """A change of days must not leave a flight behind."""
    count = day_count(request)
    for each in request.having(rq.Passage) if any(day.times for day in request.plan) else ():
        number = number_of(request, each.on) if each.on is not None else None
        end = {"arrival": 1, "departure": count}.get(each.role)
        is_red_eye = each.role == "departure" and each.at is not None and each.at.hour < 6 and number == count + 1
        if isinstance(each.on, date) and end and number != end and not is_red_eye and _was_an_end(request, each.on):
            raise NeedsInputError(remark(f"trip_{each.role}_stands", day=_said(each.on, request)))


def _was_an_end(request: Request, day: date) -> bool:
    dates = [each.date for each in request.plan if each.date]
    return bool(dates) and not min(dates) < day < max(dates)
