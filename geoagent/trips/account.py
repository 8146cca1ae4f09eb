"""What changed between two plans, worked out from the plans themselves. What nobody asked for comes first."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from geoagent.domain import request as rq
from geoagent.domain.itinerary import Day, Fixture, span_of
from geoagent.domain.maps import Map
from geoagent.domain.references import Pin
from geoagent.domain.remarks import Remark, remark
from geoagent.domain.request import Request
from geoagent.text.messages import phrase, say
from geoagent.text.wishes import label_of
from geoagent.trips.comparison import Call, Comparison, Plan
from geoagent.trips.kinds import name_for

_SIDE_EFFECT, _ASKED, _DETAIL = range(3)
Change = tuple[int, Remark]


def account_of(before: Request, before_map: Map, after: Request, after_map: Map) -> tuple[Remark, ...]:
    """Every day that differs is named. Nothing, unless both maps are plans."""
    if before_map.itinerary is None or after_map.itinerary is None:
        return ()
    plans = Comparison(before, before_map, after, after_map)
    parts = (_towns, _days, _dates_and_hotels, _losses, _gains, _stops_that_stay, _fixtures, _breaks, _orders, _hours)
    changes = sorted((change for part in parts for change in part(plans)), key=lambda change: change[0])
    return tuple(said for _, said in changes) or (remark("plan_unchanged"),)


def _towns(plans: Comparison) -> Iterator[Change]:
    then, now = ([town for town, _ in groupby(d.town for d in plan.days.values())] for plan in (plans.old, plans.new))
    if then != now and set(then) == set(now):
        yield _ASKED, remark("plan_towns_reordered", towns=" → ".join(now))


def _days(plans: Comparison) -> Iterator[Change]:
    for then in (number for number in plans.old.days if number not in plans.now):
        yield _ASKED, remark("plan_day_dropped", was=then)
    for now, day in plans.new.days.items():
        if now not in plans.was:
            yield _ASKED, remark("plan_day_added_in" if day.town else "plan_day_added", day=now, town=day.town)
        elif day.is_free != plans.old.days[plans.was[now]].is_free:
            yield _ASKED, remark("plan_day_freed" if day.is_free else "plan_day_filled", day=now)
    for step, run in groupby(plans.was.items(), key=lambda pair: pair[0] - pair[1]):
        first, *others = (now for now, _ in run)
        if step and others and others[-1] - first == len(others):
            was = f"{first - step}–{others[-1] - step}"
            yield _ASKED, remark("plan_days_moved", was=was, days=f"{first}–{others[-1]}")
        elif step:
            yield from ((_ASKED, remark("plan_day_moved", was=now - step, day=now)) for now in (first, *others))


def _dates_and_hotels(plans: Comparison) -> Iterator[Change]:
    then, now = ([plan.days[1].date, plan.days[len(plan.days)].date] for plan in (plans.old, plans.new))
    if then != now and now[0]:
        ends = (plans.new.days[1], plans.new.days[len(plans.new.days)])
        yield _ASKED, remark("plan_dates", dates=" – ".join(dict.fromkeys(_date(day, plans) for day in ends)))
    nights = defaultdict(list)
    for number, earlier in plans.was.items():
        if (name := plans.new.days[number].lodging) != plans.old.days[earlier].lodging:
            nights[name].append(str(number))
    for name, days in nights.items():
        yield _ASKED, remark("plan_lodging" if name else "plan_no_lodging", name=name, days=", ".join(days))


def _losses(plans: Comparison) -> Iterator[Change]:
    """A day that is gone or free takes its stops with it, and only those that were wished for are named."""
    drawn = plans.new.drawn
    reasons = {name: each.reason for each in drawn.places.excluded for name in (each.local_name, each.name) if name}
    lost = defaultdict(list)
    for call in (call for pin, call in plans.old.calls.items() if pin not in plans.new.calls):
        day = plans.now.get(call.day)
        why = next(filter(None, map(reasons.get, (call.place.name, *call.place.listing.other_names))), None)
        if plans.is_asked(call) or (why and why.code in ("trip_skipped", "trip_visited")):
            lost["plan_removed", day or call.day, ""].append(call)
        elif day is None or plans.new.days[day].is_free:
            lost["plan_wish_lost", 0, ""] += [call] if call.stop.wishes else []
        else:
            is_telling = why and why.code not in ("trip_no_room", "trip_not_shortlisted")
            lost["plan_lost", day, say(why, drawn.language) if why and is_telling else ""].append(call)
    for (code, day, words), calls in lost.items():
        facts = {"names": _names(calls, plans), **({"day": day, "why": words} if day else {})}
        yield from [(_ASKED if code == "plan_removed" else _SIDE_EFFECT, remark(code, **facts))] if calls else ()


def _gains(plans: Comparison) -> Iterator[Change]:
    """A stop that stands in for one that was taken out is as good as asked for."""
    gone = (call for pin, call in plans.old.calls.items() if pin not in plans.new.calls)
    emptied = {plans.now.get(call.day) for call in gone if plans.is_asked(call)}
    added = defaultdict(list)
    for call in (call for pin, call in plans.new.calls.items() if pin not in plans.old.calls and call.day in plans.was):
        rank = _ASKED if call.stop.wishes or call.day in emptied else _SIDE_EFFECT
        added[rank, call.day].append(f"{_names([call], plans)} ({call.stop.arrive:%H:%M})")
    comma = phrase("comma", plans.new.drawn.language)
    yield from ((rank, remark("plan_added", names=comma.join(names), day=day)) for (rank, day), names in added.items())


def _stops_that_stay(plans: Comparison) -> Iterator[Change]:
    visits = (each for each in plans.wishes if isinstance(each, rq.Visit) and each.locked)
    locked = {each.place.id for each in visits if isinstance(each.place, Pin)}
    for pin, call in plans.new.calls.items():
        if (earlier := plans.old.calls.get(pin)) is None:
            continue
        start, end = (f"{each:%H:%M}" for each in span_of(call.stop))
        facts = {"name": _names([call], plans), "day": call.day, "start": start, "end": end}
        is_asked, is_retimed = plans.is_asked(call), span_of(call.stop) != span_of(earlier.stop)
        if earlier.day != plans.was.get(call.day):
            if call.stop.booked and not is_asked:
                yield _SIDE_EFFECT, remark("plan_booking_stays", **facts)
            else:
                was = plans.now.get(earlier.day, earlier.day)
                yield _ASKED if is_asked else _SIDE_EFFECT, remark("plan_moved", was=was, **facts)
        elif is_retimed and (is_asked or call.stop.booked):
            yield _ASKED if is_asked else _SIDE_EFFECT, remark("plan_retimed", **facts)
        elif pin in locked:
            yield _ASKED, remark("plan_locked", **facts)


def _fixtures(plans: Comparison) -> Iterator[Change]:
    def fixed(plan: Plan) -> dict[object, tuple[int, Fixture]]:
        """A journey is known by its towns, whatever the hotels and the language."""
        found: dict[object, tuple[int, Fixture]] = {}
        for number, day in plan.days.items():
            for each in day.fixtures:
                towns = tuple((round(point.lat * 4), round(point.lon * 4)) for point in each.path)
                found[each.kind, each.wish, towns if each.kind == "transfer" else ()] = number, each
        return found

    before, after = fixed(plans.old), fixed(plans.new)
    asked = {each.role if isinstance(each, rq.Passage) else each.kind for each in plans.wishes}
    titles = {fixture.title for _, fixture in before.values()} & {fixture.title for _, fixture in after.values()}
    for key, (number, fixture) in after.items():
        day = plans.new.days[number]
        then, old = before.get(key) or next((e for e in before.values() if e[1].title == fixture.title), (0, None))
        if old and (plans.old.days[then].date or then, old.at) == (day.date or number, fixture.at):
            continue
        is_asked = ("visit" if fixture.wish else fixture.kind) in asked and not (old and old.at == fixture.at)
        rank = _ASKED if is_asked else _DETAIL if old and not fixture.at else _SIDE_EFFECT
        when = f"{_date(day, plans)} {fixture.at or fixture.start:%H:%M}".strip()
        yield rank, remark("plan_fixture", name=fixture.title, day=number, when=when)
    gone = (fixture for key, (_, fixture) in before.items() if key not in after and fixture.title not in titles)
    yield from ((_SIDE_EFFECT, remark("plan_fixture_gone", name=fixture.title)) for fixture in gone)


def _orders(plans: Comparison) -> Iterator[Change]:
    for now, then in plans.was.items():
        ids, earlier = plans.new.ids(now), plans.old.ids(then)
        shared = [pin for pin in ids if pin in earlier]
        others = [pin for pin in shared if not plans.is_asked(plans.new.calls[pin])]
        if shared != sorted(shared, key=earlier.index):
            names = " → ".join(_names([plans.new.calls[pin]], plans) for pin in ids)
            rank = _ASKED if others == sorted(others, key=earlier.index) else _SIDE_EFFECT
            yield rank, remark("plan_reordered", day=now, names=names)


def _hours(plans: Comparison) -> Iterator[Change]:
    if plans.new.is_past:
        return
    skips_lunch = any(isinstance(each, rq.Pause) and each.skipped for each in plans.wishes)
    retimed = []
    for now, then in plans.was.items():
        day, earlier = plans.new.days[now], plans.old.days[then]
        if _has_lunch(earlier) and day.stops and not (_has_lunch(day) or day.is_free or skips_lunch):
            yield _SIDE_EFFECT, remark("plan_lunch_gone", day=now)
        if plans.new.timed(now) == plans.old.timed(then):
            continue
        hours, before = day.hours, earlier.hours
        if hours and before in ("", hours):
            retimed.append(str(now))
        elif hours or not day.is_free or earlier.is_free:
            yield _DETAIL, remark("plan_hours" if hours else "plan_day_emptied", day=now, hours=hours, before=before)
    if retimed:
        yield _DETAIL, remark("plan_times_of_days" if retimed[1:] else "plan_times", day=", ".join(retimed))


def _breaks(plans: Comparison) -> Iterator[Change]:
    for wish in (each for each in plans.wishes if isinstance(each, rq.Pause) and not each.skipped):
        if wish.at or wish.purpose == "rest":
            yield _ASKED, remark("plan_break", wish=label_of(wish, plans.new.drawn.language))


def _has_lunch(day: Day) -> bool:
    remarks = [*(said for stop in day.stops for said in stop.reasons), *(s for e in day.fixtures for s in e.notes)]
    is_at_a_stop = any(said.code in ("trip_for_lunch", "trip_lunch_inside") for said in remarks)
    return is_at_a_stop or any(each.meal == "lunch" for each in day.breaks)


def _names(calls: list[Call], plans: Comparison) -> str:
    language = plans.new.drawn.language
    return phrase("comma", language).join(name_for(call.place, language) for call in calls)


def _date(day: Day, plans: Comparison) -> str:
    from geoagent.trips.slots import day_in_words  # loads the opening hours

    return day_in_words(day.date, plans.new.drawn.language) if day.date else ""
