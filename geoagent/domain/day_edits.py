"""Changes to the days of a plan that stands. Each day takes its stops and its own wishes with it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import groupby

from geoagent.domain import edits as ed
from geoagent.domain import request as rq
from geoagent.domain.errors import NeedsInputError
from geoagent.domain.references import LAST_DAY, DayRef, PlaceRef, identity
from geoagent.domain.remarks import remark
from geoagent.domain.request import PlannedDay, Request, Wish
from geoagent.domain.trip_days import (
    DaySpent,
    first_day,
    is_ticket,
    laid_out,
    layout,
    number_of,
    on_day,
    renumbered,
    with_wishes,
)
from geoagent.domain.trip_limits import MAX_DAYS, USUAL_END, USUAL_START

# A day of the changed trip: its number before the change, or where a new one is spent.
Source = int | DaySpent


def day_named(request: Request, day: DayRef) -> int:
    number = number_of(request, day)
    if not 1 <= number <= len(layout(request)) or (isinstance(day, date) and first_day(request) is None):
        raise NeedsInputError(remark("trip_no_such_day", day=day))
    return number


def swap_days(request: Request, edit: ed.SwapDays) -> Request:
    first, second = day_named(request, edit.day), day_named(request, edit.other)
    return _reordered(request, [{first: second, second: first}.get(n, n) for n in _numbers(request)])


def move_day(request: Request, edit: ed.MoveDay) -> Request:
    moved, order = day_named(request, edit.day), _numbers(request)
    order.remove(moved)
    order.insert(day_named(request, edit.to) - 1, moved)
    return _reordered(request, order)


def order_towns(request: Request, edit: ed.OrderTowns) -> Request:
    days = layout(request)
    stays = [list(run) for _, run in groupby(_numbers(request), key=lambda n: identity(days[n - 1].town))]
    named = [] if edit.towns else list(stays)
    for town in edit.towns:
        there = [stay for stay in stays if identity(days[stay[0] - 1].town) == identity(town)]
        if not there:
            raise NeedsInputError(remark("trip_no_stay_there", name=getattr(town, "name", "")))
        named += [stay for stay in there if stay not in named][: None if edit.towns.count(town) == 1 else 1]
    others = [stay for stay in stays if stay not in named]
    if edit.how in ("first", "last"):
        ordered = [*named, *others] if edit.how == "first" else [*others, *named]
    else:
        queue = iter(named if edit.how == "as_listed" else sorted(named, reverse=True))
        ordered = [stay if stay in others else next(queue) for stay in stays]
    order = [number for stay in ordered for number in stay]
    # A day that a flight cut short has more time once it is no longer at that end of the trip.
    ends = {"arrival": (1, order[0]), "departure": (len(days), order[-1])}
    freed = {then for each in request.having(rq.Passage) for then, now in [ends.get(each.role, (0, 0))] if then != now}
    plan = tuple(replace(day, fill=day.fill or n in freed) for n, day in enumerate(request.plan, 1))
    nights = (
        on_day(w, number_of(request, w.on)) if isinstance(w, rq.Lodging) and w.on is not None else w
        for w in request.wishes
    )
    return _reordered(replace(request, plan=plan, wishes=tuple(nights)), order, with_hotels=True)


def add_day(request: Request, edit: ed.AddDay, is_outing: bool = False) -> Request:
    days = layout(request)
    there = [
        n for n, day in enumerate(days, 1) if edit.town and identity(edit.town) in map(identity, (day.town, day.outing))
    ]
    index = (there[-1] if there else len(days)) if edit.on in (None, LAST_DAY) else number_of(request, edit.on or 0) - 1
    first = first_day(request)
    if index < 0 and first:
        index, first = 0, first - timedelta(1)
    index = max(0, min(index, len(days)))
    beside = days[max(0, index - 1)]
    is_outing = is_outing or (bool(there) and identity(days[there[-1] - 1].town) != identity(edit.town))
    new = DaySpent(beside.town, edit.town) if is_outing else DaySpent(edit.town or beside.town)
    order: list[Source] = [*_numbers(request)]
    order.insert(index, new)
    return _rebuilt(request, order, first)


def with_outing_from(request: Request, number: int, base: PlaceRef) -> Request:
    """The day trip ends the stay in that town, unless that would shift the days under a ticket or a booking."""
    days = layout(request)
    last = max(n for n, day in enumerate(days, 1) if identity(day.town) == identity(base))
    dated = (getattr(each, "on", None) for each in request.wishes if is_ticket(each))
    if last >= number or any(isinstance(on, date) and number_of(request, on) > last for on in dated):
        return request
    order: list[Source] = [n for n in _numbers(request) if n != number]
    order.insert(last, DaySpent(base, days[number - 1].outing))
    return _rebuilt(request, order, first_day(request))


def drop_day(request: Request, edit: ed.DropDay) -> Request:
    """Without its first day a trip starts a day later, so the others keep their dates."""
    days = layout(request)
    there = [n for n, day in enumerate(days, 1) if edit.town is None or identity(day.place) == identity(edit.town)]
    if edit.day is None and not there:
        raise NeedsInputError(remark("trip_no_day_there"))
    number = there[-1] if edit.day is None else day_named(request, edit.day)
    first = first_day(request)
    has_landed = any(each.role == "arrival" and isinstance(each.on, date) for each in request.having(rq.Passage))
    first = first and first + timedelta(number == 1 and not has_landed)
    return _rebuilt(request, [n for n in _numbers(request) if n != number], first)


def resized(request: Request, count: int, town: PlaceRef | None = None) -> Request:
    """To that many days in all, or in the town."""
    _check_length(count)

    def has() -> int:
        return sum(town is None or identity(town) == identity(day.town) for day in layout(request))

    for _ in range(count - has()):
        request = add_day(request, ed.AddDay(town=town))
    for _ in range(has() - count):
        own = [n for n, day in enumerate(layout(request), 1) if town is None or identity(town) == identity(day.town)]
        request = _rebuilt(request, [n for n in _numbers(request) if n != own[-1]], first_day(request))
    return request


def without_days(request: Request, numbers: Sequence[int]) -> Request:
    return _rebuilt(request, [n for n in _numbers(request) if n not in numbers], first_day(request))


def shift_dates(request: Request, days: int) -> Request:
    """Flights and trains go with the trip. Bookings stay."""
    if (first := first_day(request)) is None:
        raise NeedsInputError(remark("trip_has_no_dates"))
    step = timedelta(days)
    if not 1900 < (first + step).year < 2200:
        raise NeedsInputError(remark("trip_outside_the_calendar"))
    wishes = [
        replace(w, on=w.on + step) if isinstance(w, rq.Passage) and isinstance(w.on, date) else w
        for w in request.wishes
    ]
    return laid_out(replace(request, wishes=tuple(wishes)), layout(request), first + step)


def shift_hours(request: Request, edit: ed.ShiftHours) -> Request:
    """From the hour that was asked for, or else from the one that the plan gave."""
    edges = [each for each in request.having(rq.DayEdge) if each.edge == edit.edge]
    general = next((each.at for each in edges if each.on is None and each.at), None)
    own: dict[int | None, time] = {
        number_of(request, each.on): each.at for each in edges if each.on is not None and each.at
    }
    numbers = [*_numbers(request)] if edit.on is None else [day_named(request, edit.on)]
    times: dict[int | None, time] = {}
    if edit.on is None and (general or edit.edge == "start"):
        times = {None: general or USUAL_START, **own}
    for number in () if times else numbers:
        day = request.plan[number - 1] if number <= len(request.plan) else PlannedDay()
        planned = day.starts if edit.edge == "start" else day.ends
        if planned or edit.on is not None:
            times[number] = (
                own.get(number) or planned or general or (USUAL_START if edit.edge == "start" else USUAL_END)
            )
    wishes = list(request.wishes)
    for on, at in times.items():
        old = next((each for each in edges if (each.on and number_of(request, each.on)) == on), None)
        later = (datetime.combine(date(2000, 1, 2), at) + timedelta(minutes=edit.minutes)).time()
        wishes = [each for each in wishes if each is not old]
        wishes.append(replace(old or rq.DayEdge(edge=edit.edge, on=on), at=later))
    return with_wishes(request, wishes)


def _numbers(request: Request) -> list[int]:
    return list(range(1, len(layout(request)) + 1))


def _check_length(count: int) -> None:
    if not 1 <= count <= MAX_DAYS:
        raise NeedsInputError(remark("trip_length", days=f"{count:,}", most=MAX_DAYS))


def _reordered(request: Request, order: Sequence[int], with_hotels: bool = False) -> Request:
    """Tickets, the weather, hotels and a day's hours belong to the calendar, and stay."""

    def stays(wish: Wish) -> bool:
        is_rain = isinstance(wish, rq.Demand) and wish.key == "indoor"
        is_hour = isinstance(wish, rq.DayEdge) and wish.place is None
        return is_ticket(wish) or is_rain or is_hour or (isinstance(wish, rq.Lodging) and not with_hotels)

    numbered = [
        on_day(w, len(order)) if getattr(w, "on", None) == LAST_DAY and not stays(w) else w for w in request.wishes
    ]
    staying = {wish.id: wish for wish in request.wishes if stays(wish)}
    moved = _rebuilt(replace(request, wishes=tuple(numbered)), order, first_day(request))
    return replace(moved, wishes=tuple(staying.get(wish.id, wish) for wish in moved.wishes))


def _rebuilt(request: Request, order: Sequence[Source], first: date | None) -> Request:
    _check_length(len(order))
    days = layout(request)
    numbers = {n: order.index(n) + 1 if n in order else None for n in _numbers(request)}
    lodgings = {each.id: _on_other_nights(each, numbers) for each in request.having(rq.Lodging)}
    wishes = [lodgings.get(wish.id, wish) for wish in request.wishes]
    wishes = [each for wish in wishes for each in ([wish] if _is_an_end(wish) else renumbered([wish], numbers))]
    planned = dict(enumerate(request.plan, 1))
    spent = [days[each - 1] if isinstance(each, int) else each for each in order]
    plan = [
        planned.get(n if isinstance(n, int) else 0, PlannedDay(fill=True, town=day.place))
        for n, day in zip(order, spent, strict=True)
    ]
    return laid_out(replace(request, wishes=tuple(wishes), plan=tuple(plan)), spent, first)


def _is_an_end(wish: Wish) -> bool:
    return isinstance(wish, rq.Passage) and wish.role == "arrival" and wish.on == 1


def _on_other_nights(lodging: rq.Lodging, numbers: dict[int, int | None]) -> rq.Lodging:
    """A stay whose first night is gone starts on the next."""
    if not isinstance(lodging.on, int) or lodging.on not in numbers:
        return lodging
    nights = [n for n in numbers if n >= lodging.on][: lodging.nights]
    left = [n for n in nights if numbers[n]]
    return replace(lodging, on=left[0], nights=lodging.nights and len(left)) if left else lodging
