"""The edits that a message makes to a day plan."""

from calendar import monthrange
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Literal, cast

from geoagent.domain import edits as ed
from geoagent.domain import request as rq
from geoagent.domain.references import AnyOf, DayRef, Pin, PlaceRef
from geoagent.reading import town_changes, trips, wishes
from geoagent.reading.days import day_of, days_of, number_of_day
from geoagent.reading.hours import hours_of
from geoagent.reading.map_changes import (
    adding,
    corrected_namesake,
    left_out,
    lifted,
    removing,
    restored,
    same_place,
)
from geoagent.reading.pins import pins_meant, shown
from geoagent.reading.places import is_wide, reference
from geoagent.reading.utterance import Mark, Utterance, cite, unclear
from geoagent.reading.wishes import amount_of, bounded, day_beside

_A_LITTLE = 60  # minutes


def plan_edits(said: Utterance) -> list[ed.Edit]:
    edits = list(corrected_namesake(said)) if said.find("place", "meant") else []
    edits += [
        *_booked_meals(said),
        *town_changes.town_order(said),
        *_replacements(said),
        *_swaps(said),
        *_days(said),
        *dict.fromkeys(_shifts(said)),
        *town_changes.town_edits(said),
    ]
    if said.find("clock", "pause"):
        said.take("flag", "family")
    edits += [*lifted(said), *restored(said), *adding(trips.shared_wishes(said)), *_stops(said), *left_out(said)]
    edits += [*_topics(said), *adding(trips.meals(said)), *adding(trips.length(said)), *_dates(said)]
    edits += _time_alone(said) if not edits else ()
    said.take("place", "town", "old")
    said.take("date", "old")
    if any(isinstance(edit, ed.Drop | ed.ReplaceStop) for edit in edits):
        said.take("date", "on")
    return edits


def _booked_meals(said: Utterance) -> Iterator[ed.Edit]:
    """With one dinner booked, "the dinner" is that one and not every day's."""
    for clock in said.find("clock", "lunch", "dinner", "at") if not said.says_a("place") else ():
        meal = clock.role if clock.role != "at" else next((m for m in ("lunch", "dinner") if said.says(f"+{m}")), "")
        booked = [each for each in said.standing.having(rq.Visit) if each.meal == meal]
        if len(booked) == 1 and any(said.says(each, clock) for each in ("the", "move", "booked", "change")):
            said.use(clock, *said.find("flag", meal))
            at, on = hours_of(clock, said, role=meal).at, day_of(said.first("date", "on"), said)
            yield ed.Add(wish=rq.Visit(place=booked[0].place, on=on, at=at, **cite(clock)))


def _time_alone(said: Utterance) -> Iterator[ed.Edit]:
    """A new time or day for no named stop is for the one just spoken of, or else for the only one that has one."""
    timed = [each.place for each in said.standing.having(rq.Visit) if each.at or each.on]
    places = said.setting.spoken_of or timed
    is_moved = said.find("clock", "at") or (said.find("date", "on") and said.says("move"))
    if is_moved and len(places) == 1:
        clock, day = next(reversed(said.take("clock", "at")), None), said.first("date", "on")
        hours, on = hours_of(clock, said), day_of(day, said)
        yield ed.Add(wish=rq.Visit(place=places[0], on=on, at=hours.at, part=hours.part, **cite(clock, day)))


def _stop(mark: Mark, said: Utterance) -> Pin:
    if pins := pins_meant(mark, said):
        return pins[0]
    raise unclear("read_not_in_the_plan", words=mark.text)


def _replacements(said: Utterance) -> Iterator[ed.Edit]:
    """ "B instead of A", and "swap A for B" where B is no stop yet."""
    swapped = said.find("place", "swap")
    outsiders = [mark for mark in swapped if not pins_meant(mark, said)]
    olds = said.find("place", "old") or [
        mark for mark in swapped if mark not in outsiders and (outsiders or len(swapped) == 1)
    ]
    if not olds and (meant := _replaced_unnamed(said)):
        yield meant
    for mark in olds:
        if not (pins := pins_meant(mark, said)) or said.find("place", "lodging", "arrive", "depart"):
            continue
        new = min(
            [*outsiders, *said.find("place", "want", "in", "move", "also"), *said.find("topic", "want", "also")],
            key=mark.gap_to,
            default=None,
        )
        said.use(mark, new)
        by: PlaceRef | None = None
        if new:
            topics = wishes.topics_of(new, said) if new.type == "topic" else []
            by = reference(new, said, pins=True) if new.type == "place" else AnyOf(topic=topics[-1]) if topics else None
        if isinstance(by, Pin):
            yield (
                ed.SwapStops(pin=pins[0], other=by)
                if said.says("change") and not said.says("instead") and not said.says("not") and mark.role == "swap"
                else ed.Drop(pin=pins[0])
            )
        else:
            yield ed.ReplaceStop(pin=pins[0], by=by)
        yield from (ed.ReplaceStop(pin=pin) for pin in pins[1:])


def _replaced_unnamed(said: Utterance) -> ed.Edit | None:
    """ "B instead" alone takes the place of the stop just spoken of, or of the only one that was asked for."""
    asked = [each.place for each in said.standing.having(rq.Visit) if isinstance(each.place, Pin)]
    olds, news = said.setting.spoken_of or asked, said.find("place")
    is_bare = said.says("instead") and len(news) == len(said.marks) == 1 and news[0].role == "want"
    if not is_bare or len(olds) != 1 or pins_meant(news[0], said) or is_wide(reference(news[0], said), said):
        return None
    said.use(*news)
    return ed.ReplaceStop(pin=olds[0], by=reference(news[0], said))


def _swaps(said: Utterance) -> Iterator[ed.Edit]:
    pins = [pin for mark in said.take("place", "swap") for pin in pins_meant(mark, said) or [_stop(mark, said)]]
    yield from (ed.SwapStops(pin=one, other=other) for one, other in zip(pins[::2], pins[1::2], strict=False))
    marks = said.find("date", "swap")
    is_moved = not any(each.type in ("place", "topic", "clock") for each in said.marks) and said.find("date", "old")
    marks = marks + said.find("date", "old", "on") if len(marks) == 1 or is_moved else marks
    days = [day for mark in marks for day in days_of(mark, said)]
    if len(days) >= 2 and (marks[0].role == "swap" or all(mark.has("day") for mark in marks)):
        said.use(*marks)
        yield (
            ed.SwapDays(day=days[0], other=days[1])
            if said.says("change") or not is_moved
            else ed.MoveDay(day=days[0], to=days[1])
        )
    elif not marks and town_changes.day_count(said) == 2 and not said.find("place") and _is_turned_round(said):
        yield ed.SwapDays(day=1, other=2)


def _is_turned_round(said: Utterance) -> bool:
    is_bare = all(mark.role == "aside" for mark in said.marks) and not said.says("not") and not said.says("lock")
    return bool(said.flag("reversed")) or (is_bare and (said.says("change") or said.says("+reversed")))


def _days(said: Utterance) -> Iterator[ed.Edit]:
    dropped = [day for mark in said.take("date", "drop", "not") for day in days_of(mark, said)]
    yield from (
        ed.DropDay(day=day) for day in sorted(dropped, key=lambda day: (day == -1, str(day).zfill(10)), reverse=True)
    )
    for mark in said.find("date", "also", "on") if said.says("add") and len(said.marks) == 1 else ():
        if day_of(mark, said) == town_changes.day_count(said) + 1:
            said.use(mark)
            yield ed.AddDay()
    for mark in said.take("amount", "more", "fewer"):
        count, towns = (
            trips.whole_days(mark, said),
            said.find("place", "in", "also", "town", "want", "daytrip", "not", "to"),
        )
        town = min(
            (each for each in towns if is_wide(reference(each, said, pins=False), said) and _may_hold(each, mark)),
            key=mark.gap_to,
            default=None,
        )
        if count is None:
            said.give_back(mark)
        elif not (dropped and mark.role == "fewer"):
            said.use(town, town and said.beside(town, "date", "on"))
            place = reference(town, said, pins=False) if town else None
            yield from [
                ed.AddDay(town=place, on=_added_day(mark, said)) if mark.role == "more" else ed.DropDay(town=place)
            ] * count


def _may_hold(town: Mark, days: Mark) -> bool:
    """ "One more night. Let's see Salzburg" is one new day, not two."""
    return town.clause == days.clause or (days.role == "more" and town.role in ("daytrip", "also"))


def _added_day(mark: Mark, said: Utterance) -> Literal[1] | None:
    day = day_beside(mark, said)
    return 1 if said.flag("earliest") or day == 1 or said.says("before", mark) else None


def _shifts(said: Utterance) -> Iterator[ed.Edit]:
    stops = said.find("place", "move")
    for mark in said.take("amount", "later", "earlier"):
        amount, sign = amount_of(mark, said), 1 if mark.role == "later" else -1
        flag = said.flag("start_later", "start_earlier", "end_later", "end_earlier")
        if amount and amount.minutes and stops and not flag:
            said.use(stops[0])
            yield _retimed(_stop(stops[0], said), sign * bounded(amount.minutes, 1_440, mark), said)
        elif amount and amount.minutes:
            is_end = flag.role.startswith("end") if flag else said.says("end", mark) and not said.says("start", mark)
            minutes = sign * round(bounded(amount.minutes, 1_440, mark))
            yield ed.ShiftHours(edge="end" if is_end else "start", minutes=minutes, on=day_beside(mark, said))
        elif days := trips.whole_days(mark, said):
            yield ed.ShiftDates(days=sign * days)
    for mark in said.find("flag", "start_later", "start_earlier", "end_later", "end_earlier"):
        edge, _, way = mark.role.partition("_")
        if not said.find("clock", edge, "arrive", "depart"):
            said.use(mark)
            minutes = _A_LITTLE if way == "later" else -_A_LITTLE
            yield ed.ShiftHours(edge=cast(Literal["start", "end"], edge), minutes=minutes, on=day_beside(mark, said))


def _retimed(pin: Pin, minutes: float, said: Utterance) -> ed.Edit:
    number = next(number for number, place in enumerate(shown(said), 1) if place.id == pin.id)
    days = said.setting.map.itinerary.days if said.setting.map and said.setting.map.itinerary else ()
    for stop in (stop for day in days for stop in day.stops if stop.number == number):
        return ed.RetimeStop(
            pin=pin, at=(datetime.combine(date(2000, 1, 2), stop.arrive) + timedelta(minutes=minutes)).time()
        )
    raise unclear("read_not_in_the_plan", words=pin.name)


def _stops(said: Utterance) -> Iterator[ed.Edit]:
    for mark in said.take("place", "lock", "unlock", "keep"):
        day, clock = day_beside(mark, said), said.beside(mark, "clock", "at")
        hours = hours_of(clock, said)
        for pin in pins_meant(mark, said) or [_stop(mark, said)]:
            yield from [ed.MoveStop(pin=pin, on=day)] if day else ()
            yield from [ed.RetimeStop(pin=pin, at=hours.at, part=hours.part)] if hours.at or hours.part else ()
            yield ed.LockStop(pin=pin, locked=mark.role != "unlock")
    for mark in said.take("place", "move", "want", "booked", "in", "also", "show", "at"):
        before, after = (said.beside(mark, "place", role) for role in ("before", "after"))
        neighbours = {name: _stop(each, said) for name, each in (("before", before), ("after", after)) if each}
        for visit in trips.visits(mark, said):
            if any(same_place(each.place, visit.place, said) for each in said.standing.having(rq.Where)):
                continue
            if visit.booked or visit.meal or not isinstance(visit.place, Pin):
                yield ed.Add(wish=visit)
            else:
                yield from _moved(visit, visit.place, neighbours, mark, said)


def _moved(visit: rq.Visit, pin: Pin, neighbours: dict[str, Pin], mark: Mark, said: Utterance) -> Iterator[ed.Edit]:
    on = visit.on or day_of(said.first("date", "when"), said)
    is_timed = bool(visit.at or visit.part or visit.minutes)
    if end := said.beside(mark, "flag", "earliest", "latest"):
        neighbours = _at_the_end_of_the_day(pin, end.role == "earliest", on, said)
    if on or neighbours:
        yield ed.MoveStop(pin=pin, on=on, before=neighbours.get("before"), after=neighbours.get("after"))
    if is_timed:
        yield ed.RetimeStop(pin=pin, at=visit.at, part=visit.part, minutes=visit.minutes)
    if not (on or neighbours or is_timed):
        if mark.role == "move":
            raise unclear("read_move_when", words=pin.name)
        yield ed.Add(wish=visit)


def _at_the_end_of_the_day(pin: Pin, first: bool, on: DayRef | None, said: Utterance) -> dict[str, Pin]:
    number, plan = number_of_day(on, said), said.standing.plan
    days = plan[number - 1 : number] if number else [day for day in plan if pin.id in (each.id for each in day.stops)]
    others = [each for day in days for each in day.stops if each.id != pin.id]
    return ({"before": others[0]} if first else {"after": others[-1]}) if others else {}


def _topics(said: Utterance) -> Iterator[ed.Edit]:
    """ "Add a garden" is one more stop, and "more gardens" a taste."""
    yield from adding(wishes.interests(said.take("topic", "old"), said, "unwanted", dated=True))
    for mark in said.take("topic", "want", "also"):
        for wish in wishes.interests([mark], said, dated=True):
            is_one = isinstance(wish, rq.Interest) and not mark.folded.endswith("s") and said.says("add", mark)
            if is_one and isinstance(wish, rq.Interest):
                clock = said.beside(mark, "clock", "at")
                hours = hours_of(clock, said)
                yield ed.Add(
                    wish=rq.Visit(
                        place=AnyOf(topic=wish.topic), on=wish.on, at=hours.at, part=hours.part, **cite(mark, clock)
                    )
                )
            elif getattr(wish, "topic", "") not in wishes.VAGUE:
                yield ed.Add(wish=wish)


def _dates(said: Utterance) -> Iterator[ed.Edit]:
    found = [each for each in trips.dates(said) if isinstance(each, rq.Dates)]
    plan = said.setting.map.itinerary if said.setting.map else None
    first = plan.days[0].date if plan and plan.days else None
    if found and first and (start := found[0].start) and start.day == 1 and found[0].end == _end_of_month(start):
        months = [start.replace(year=start.year + step) for step in range(1 if str(start.year) in said.text else 2)]
        month = min(months, key=lambda each: abs(each - first))  # "October, not September"
        same_day = month.replace(day=min(first.day, _end_of_month(month).day))
        found = [replace(found[0], start=same_day, end=same_day)]
    if (
        found
        and first
        and found[0].start
        and found[0].start == found[0].end
        and abs((found[0].start - first).days) < 3_660
    ):
        yield ed.ShiftDates(days=(found[0].start - first).days)
    elif found:
        is_exact = found[0].start and found[0].end and 0 < (found[0].end - found[0].start).days < 9
        yield from removing([*said.standing.having(rq.Dates), *(said.standing.having(rq.Length) if is_exact else ())])
        yield from adding(found)


def _end_of_month(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])
