"""For each wish of a trip, whether the finished plan meets it. It is judged from the plan alone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, time
from itertools import pairwise
from statistics import mean
from typing import Any

from geoagent.domain import request as rq
from geoagent.domain.geodesy import Point, distance_km
from geoagent.domain.itinerary import Day, Itinerary, Stop, span_of
from geoagent.domain.maps import Map
from geoagent.domain.places import Place
from geoagent.domain.reach import reach_km
from geoagent.domain.references import AnyOf, DayRef, Named, Pin, Position, identity
from geoagent.domain.remarks import Remark, remark
from geoagent.domain.request import Request
from geoagent.domain.trip_days import Daily, destinations, for_day, number_of
from geoagent.domain.trip_limits import FREE_PARTS, LITTLE_WALKING_KM, PARTS_OF_A_DAY, USUAL_START
from geoagent.domain.verdicts import Verdict
from geoagent.text.messages import phrase
from geoagent.text.normalise import name_key
from geoagent.text.topics import is_event_topic, is_known_topic, topic_label
from geoagent.text.wishes import day_label, label_of
from geoagent.trips.areas import NEXT_DOOR_KM
from geoagent.trips.hours import minutes_of
from geoagent.trips.kinds import ICON, WELL_KNOWN, is_event, is_indoors, name_for, speaks_of, tastes_of
from geoagent.trips.phrases import counted_stops, words_for
from geoagent.trips.request import TEMPOS, end_after

_SHORTEST_BREAK, _A_SHORT_STOP, _A_SHORT_HOP = 30, 55, 30  # minutes
_A_FULL_DAY = 7  # hours
_SAME_SPOT_KM = 0.05
_MEALS = ("trip_for_lunch", "trip_for_dinner")


@dataclass(frozen=True, slots=True)
class _Unchecked:
    why: Remark


Finding = Remark | _Unchecked | None  # what fails the wish, or keeps it from being checked


def verdicts_on(drawn: Map, request: Request) -> tuple[Verdict, ...]:
    """A wish that has no check is `unchecked`. Demands on each place, such as a price, are judged as in a search."""
    if drawn.itinerary is None or drawn.itinerary.is_past:
        return ()
    judge = _Judge(drawn, drawn.itinerary, request)
    checks: dict[str, Callable[[Any], Finding]] = {
        "where": judge.where,
        "length": judge.length,
        "dates": judge.dates,
        "interest": judge.interest,
        "demand": judge.demand,
        "omission": judge.omission,
        "day_edge": judge.day_edge,
        "passage": judge.passage,
        "lodging": judge.lodging,
        "visit": judge.visit,
        "pause": judge.pause,
        "free_day": judge.free_day,
        "stop_count": judge.stop_count,
        "walking": judge.walking,
        "transport": judge.transport,
        "selection": judge.selection,
        "pace": judge.pace,
        "favour": judge.favour,
        "reach": judge.reach,
        "rank": judge.rank,
        "waypoint": judge.waypoint,
        "relocation": judge.relocation,
        "units": judge.units,
    }
    own = (wish for wish in request.wishes if not _is_a_searchs(wish))
    return tuple(_verdict(wish, judge.outside(wish) or checks.get(wish.kind, judge.unused)(wish)) for wish in own)


def _is_a_searchs(wish: rq.Wish) -> bool:
    if isinstance(wish, rq.Demand):
        return wish.key not in ("family", "indoor", "open", "timing")
    return isinstance(wish, rq.Suggestions) or (isinstance(wish, rq.Where) and wish.relation == "only")


def _verdict(wish: rq.Wish, finding: Finding) -> Verdict:
    if isinstance(finding, _Unchecked):
        return Verdict(wish.id, "unchecked", finding.why)
    return Verdict(wish.id, "failed" if finding else "met", finding)


class _Judge:
    def __init__(self, drawn: Map, itinerary: Itinerary, request: Request) -> None:
        self._pins, self._days, self._request = drawn.places.items, itinerary.days, request
        self._language = drawn.language
        self._excuses = dict(zip(itinerary.gave_way, itinerary.excuses, strict=False))

    def outside(self, wish: rq.Wish) -> Finding:
        on = getattr(wish, "on", None)
        if on is None or isinstance(wish, rq.Visit | rq.Passage | rq.Lodging) or any(self._on(on)):
            return None
        if isinstance(on, date):
            return remark("trip_date_outside", day=day_label(on, self._language))
        return remark("trip_no_such_day", day=on)

    def unused(self, wish: rq.Wish) -> Finding:
        return _Unchecked(remark("wish_is_unused", wish=label_of(wish, self._language)))

    def where(self, wish: rq.Where) -> Finding:
        name = words_for(wish.place, self._language)
        if wish not in destinations(self._request):
            return self.omission(rq.Omission(place=wish.place))
        first = 1 if wish.on is None else number_of(self._request, wish.on)
        days = self._days[first - 1 :][: wish.days or (None if wish.on is None else 1)]
        is_lived = any(day.stops or day.is_free or any(each.at for each in day.fixtures) for day in days)
        if not is_lived:
            return remark("check_nothing_there", name=name)
        stops = [(day, stop) for day in days for stop in day.stops]
        is_missed = stops and all(self._is_next_door(day, stop) for day, stop in stops)
        return remark("check_only_next_door", name=name) if is_missed else None

    def _is_next_door(self, day: Day, stop: Stop) -> bool:
        place = self._pins[stop.number - 1]
        words = name_key(f"{place.location.label} {place.listing.address}")
        is_far = day.centre is not None and distance_km(day.centre, place.point) > NEXT_DOOR_KM
        return is_far and not stop.wishes and bool(place.location.parents) and name_key(day.town) not in words

    def length(self, wish: rq.Length) -> Finding:
        return remark("check_days_differ", days=wish.days) if wish.days not in (None, len(self._days)) else None

    def dates(self, wish: rq.Dates) -> Finding:
        inside = [d.date and (wish.start or d.date) <= d.date <= (wish.end or d.date) for d in self._days]
        return None if (not any(inside) if wish.excluded else all(inside)) else remark("check_dates_differ")

    def interest(self, wish: rq.Interest) -> Finding:
        stops = [(stop, place) for _, _, stop, place in self._stops(wish.on)]
        label = topic_label(wish.topic, self._language)
        if not wish.is_wanted:
            there = (place for stop, place in stops if wish.topic in place.topics and not stop.wishes)
            return next((remark("check_unwanted", name=place.name) for place in there), None)
        if wish.topic == "attractions" or any(_suits(place, wish.topic) for _, place in stops):
            return None
        if any(each.why == "seen" for each in self._request.having(rq.Omission)):  # a stop already made may have met it
            return None
        is_undated = is_event_topic(wish.topic) and self._days[0].date is None
        return remark("trip_events_undated" if is_undated else "trip_interest_unmet", topic=label)

    def demand(self, wish: rq.Demand) -> Finding:
        chosen = self._chosen(wish.on)
        if wish.key == "timing" or (wish.key == "open" and (wish.at or wish.until or wish.part)):
            return self.unused(wish)
        if wish.key == "open":  # the checker holds each visit to the hours that are known
            unknown = sum(not (place.listing.hours or is_event(place)) for place in chosen)
            return _Unchecked(remark("trip_some_hours_unknown", count=unknown)) if unknown else None
        if wish.key == "indoor":
            return next(self._outdoors(wish.on), None)
        adult = (each for each in chosen if "nightlife" in each.topics and "attractions" not in each.topics)
        return next((remark("check_unwanted", name=each.name) for each in adult), None)

    def _outdoors(self, on: DayRef | None) -> Iterator[Remark]:
        """A booking goes ahead in any weather. Any other stop that was asked for is the traveller's to move."""
        for number, day, stop, place in self._stops(on):
            if not (is_indoors(place) or stop.booked or (stop.wishes and stop not in _sights(day))):
                name = name_for(place, self._language)
                yield remark("check_wished_outdoors" if stop.wishes else "check_outdoors", name=name, day=number)

    def omission(self, wish: rq.Omission) -> Finding:
        there = (place for _, _, stop, place in self._stops(None) if _is(place, wish.place) and not stop.wishes)
        return next((remark("check_unwanted", name=place.name) for place in there), None)

    def day_edge(self, wish: rq.DayEdge) -> Finding:
        """A booking holds whatever hours the day keeps, and a day's own hours come before those of every day."""
        if wish.place and (excuse := self._excuses.get(words_for(wish.place, self._language))):
            return excuse
        edges = [each for each in self._request.having(rq.DayEdge) if each.at]
        for number, day in self._on(wish.on) if wish.at else ():
            own = {each.edge: each for each in edges if each.on is None}
            own |= {e.edge: e for e in edges if e.on is not None and number_of(self._request, e.on) == number}
            start = own["start"].at if "start" in own else USUAL_START
            if own[wish.edge] is wish and wish.at and not _keeps_to(day, wish.edge, wish.at, start):
                return remark("check_day_too_long", day=number)
        return None

    def passage(self, wish: rq.Passage) -> Finding:
        title = phrase(f"trip_{wish.role}", self._language)
        if wish.at is None:
            return _Unchecked(remark("check_passage_untimed", what=title))
        before = None if wish.on is None else number_of(self._request, wish.on) - 1
        days = [*(day for _, day in self._on(wish.on)), *(d for n, d in self._on(before or 0) if d.rolls_over)]
        if any(each.kind == wish.role and each.at == wish.at for day in days for each in day.fixtures):
            return None
        return self._lost(title)

    def lodging(self, wish: rq.Lodging) -> Finding:
        """One that is in no day and has no excuse made way for a later one, which the plan says."""
        words = words_for(wish.place, self._language)
        ends = (end for day in self._days for end in (day.start, day.end) if end and end.wish == words)
        if any(end.is_guess for end in ends):
            return _Unchecked(remark("trip_lodging_not_found", name=words))
        return self._excuses.get(words)

    def visit(self, wish: rq.Visit) -> Finding:
        words = words_for(wish.place, self._language)
        is_night = wish.at is not None and wish.at < time(4)
        days = [day for _, day in self._on(None if is_night else wish.on)]
        for day, stop in ((each, one) for each in days for one in each.stops if words in one.wishes):
            if _is_as_wished(wish, day, stop) and self._is_in_order(wish, day, stop):
                return None
        if any(each.wish == words and each.at == wish.at for day in days for each in day.fixtures):
            return _Unchecked(remark("trip_booking_not_found", name=words))
        return self._lost(words)

    def _is_in_order(self, wish: rq.Visit, day: Day, stop: Stop) -> bool:
        earlier = day.stops[: day.stops.index(stop)]
        return not (wish.before and any(self._pins[each.number - 1].id == wish.before.id for each in earlier))

    def pause(self, wish: rq.Pause) -> Finding:
        """A journey or a booking may take a break's place."""
        special = [e.on for e in self._request.having(rq.Pause) if e.purpose == wish.purpose and e.on is not None]
        others = {number_of(self._request, on) for on in special} if wish.on is None else set()
        days = [(number, day) for number, day in self._on(wish.on) if day.stops and number not in others]
        if fault := next(filter(None, (self._pause_on(wish, number, day) for number, day in days)), None):
            return fault
        if wish.topic and not any(_suits(place, wish.topic) for *_, place in self._stops(wish.on)):
            return remark("trip_interest_unmet", topic=topic_label(wish.topic, self._language))
        return None

    def _pause_on(self, wish: rq.Pause, number: int, day: Day) -> Remark | None:
        own = [each for each in day.breaks if each.meal == wish.purpose]
        if wish.skipped or wish.at is None:
            return remark("check_break_differs", day=number) if wish.skipped and own else None
        if any(each.start == wish.at and wish.until in (None, each.end) for each in own):
            return None
        at, language = f"{wish.at:%H:%M}", self._language
        for stop in (each for each in day.stops if each.booked and f"trip_for_{wish.purpose}" in _codes(each)):
            facts = {"name": name_for(self._pins[stop.number - 1], language), "time": f"{stop.arrive:%H:%M}"}
            return None if stop.arrive == wish.at else remark("check_meal_is_booked", day=number, other=at, **facts)
        ends = day.minutes(wish.until) if wish.until else day.minutes(wish.at) + _SHORTEST_BREAK
        for each in (each for each in day.breaks if each not in own):
            if day.minutes(each.start) < ends and wish.at < each.end:
                other = label_of(rq.Pause(purpose=each.meal, at=each.start, until=each.end), language)
                return remark("check_breaks_clash", day=number, wish=label_of(wish, language), other=other)
        is_busy = day.fixtures or any(stop.booked for stop in day.stops)
        return None if is_busy else remark("check_break_differs", day=number)

    def free_day(self, wish: rq.FreeDay) -> Finding:
        since, until = map(minutes_of, FREE_PARTS[wish.part]) if wish.part else (0, 48 * 60)
        for number, day, stop, _ in self._stops(wish.on):
            if not stop.wishes and day.minutes(stop.arrive) < until and day.minutes(stop.leave) > since:
                return remark("check_not_free", day=number)
        return None

    def stop_count(self, wish: rq.StopCount) -> Finding:
        """A day that a journey or free time takes part of may have fewer."""
        least = {"at_most": 0, "about": wish.count - 1, "at_least": wish.count}[wish.bound]
        free = {number_of(self._request, each.on) for each in self._request.having(rq.FreeDay)}
        for number, day in self._held_by(wish):
            count = len(_sights(day))
            facts = {"day": number, "stops": counted_stops(count, self._language), "count": wish.count}
            if count > wish.count and wish.bound != "at_least":
                return remark("check_too_many_stops", **facts)
            if count < least and (wish.on is not None or not (day.fixtures or number in free)):
                return remark("check_too_few_stops", **facts)
        return None

    def walking(self, wish: rq.Walking) -> Finding:
        for number, day in self._held_by(wish):
            if day.walked_km > (wish.km or LITTLE_WALKING_KM) + 1e-6:
                return remark("check_walks_too_far", day=number, km=f"{day.walked_km:.1f}")
        return None

    def transport(self, wish: rq.Transport) -> Finding:
        for number, day in self._held_by(wish):
            modes = {stop.leg.mode for stop in day.stops[1:] if stop.leg and not stop.leg.over_water}
            if modes - {wish.mode, "walk"}:
                return remark("check_mode_differs", day=number)
        return None

    def selection(self, wish: rq.Selection) -> Finding:
        others = (each for each in self._chosen(None) if not any(_is(each, pin) for pin in wish.pins))
        lost = (self._excuses[pin.name] for pin in wish.pins if pin.name in self._excuses)
        return next(lost, None) or next((remark("check_unwanted", name=each.name) for each in others), None)

    def pace(self, wish: rq.Pace) -> Finding:
        """Stops that were asked for are no fault of the pace, nor is a day that other wishes keep short."""
        for number, day in self._held_by(wish):
            long = sum(not stop.wishes and _stay(day, stop) > _A_SHORT_STOP for stop in _sights(day))
            facts = {"day": number, "stops": counted_stops(len(_sights(day)), self._language)}
            count = for_day(self._request, rq.StopCount, number)
            if long > max(TEMPOS[wish.pace].stops, count.count if count else 0):
                return remark("check_pace_too_fast", **facts)
            is_full = len(_sights(day)) >= TEMPOS["normal"].stops or _hours_out(day) >= _A_FULL_DAY
            if wish.pace == "packed" and not (is_full or count or self._is_cut_short(number, day)):
                return remark("check_pace_too_slow", **facts)
        return None

    def _is_cut_short(self, number: int, day: Day) -> bool:
        def limits(wish: rq.Wish) -> bool:
            match wish:
                case rq.DayEdge(at=time()) | rq.FreeDay() | rq.Walking():
                    return wish.on is None or number_of(self._request, wish.on) == number
                case rq.Omission(place=Pin()) | rq.Visit(source="default") | rq.Selection():  # arranged by hand
                    return True
            return isinstance(wish, rq.Length) and wish.minutes is not None

        return bool(day.fixtures) or any(map(limits, self._request.wishes))

    def favour(self, wish: rq.Favour) -> Finding:
        if wish.favour == "compact":
            for number, day in self._on(None):
                hops = [b.leg.minutes for a, b in pairwise(day.stops) if b.leg and not (a.wishes or b.wishes)]
                if hops and mean(hops) > _A_SHORT_HOP:
                    return remark("check_not_compact", day=number, minutes=round(mean(hops)))
            return None
        fames = [place.listing.fame for place in self._chosen(None)]
        if wish.favour == "famous":
            return _Unchecked(remark("check_none_famous")) if fames and max(fames) < WELL_KNOWN else None
        icons = sum(fame >= ICON for fame in fames)
        return remark("check_not_offbeat", count=icons, stops=len(fames)) if 2 * icons > len(fames) else None

    def reach(self, wish: rq.Reach) -> Finding:
        limit = reach_km(self._request, wish)
        for _, day, stop, place in self._stops(None):
            if day.centre is None:
                return self.unused(wish)
            km = distance_km(day.centre, place.point)
            if not stop.wishes and (km < limit if wish.at_least else km > limit):
                return remark("check_out_of_reach", name=name_for(place, self._language), km=f"{km:.1f}", town=day.town)
        return None

    def rank(self, wish: rq.Rank) -> Finding:
        """Its count is shared out among the days, and each may have one stop more or fewer."""
        if wish.by != "fame":
            return self.unused(wish)
        count = sum(len(_sights(day)) for day in self._days)
        dropped = sum(isinstance(each.place, Pin) for each in self._request.having(rq.Omission))
        added = sum(bool(stop.wishes) for day in self._days for stop in _sights(day))
        if wish.count and not -len(self._days) - dropped <= count - wish.count < len(self._days) + added:
            return remark("check_count_differs", stops=counted_stops(count, self._language), count=wish.count)
        return self.favour(rq.Favour(favour="famous"))

    def waypoint(self, wish: rq.Waypoint) -> Finding:
        """Home is where the trip is not, unless it is a destination too. Any other place must be on the way."""
        name = name_key(words_for(wish.place, self._language))
        is_a_town = any(name_key(day.town) == name for day in self._days)
        if wish.role == "home":
            is_asked_for = identity(wish.place) in (identity(each.place) for each in destinations(self._request))
            return remark("check_at_home") if is_a_town and not is_asked_for else None
        return None if is_a_town or any(_is(place, wish.place) for place in self._pins) else self.unused(wish)

    def relocation(self, wish: rq.Relocation) -> Finding:
        for place in (each for each in self._pins if _is(each, wish.pin)):
            if isinstance(wish.to, Position):
                is_moved = distance_km(place.point, Point(lat=wish.to.lat, lon=wish.to.lon)) < _SAME_SPOT_KM
            elif wish.to:
                is_moved = (place.point.lat, place.point.lon) != (wish.pin.lat, wish.pin.lon)
            else:
                is_moved = (place.location.id == wish.location) == bool(wish.rival)
            if not is_moved:
                return remark("wish_is_unmet", wish=label_of(wish, self._language))
        return None

    def units(self, wish: rq.Units) -> Finding:
        return None if wish.unit == "km" else self.unused(wish)

    def _chosen(self, on: DayRef | None) -> list[Place]:
        """By the planner."""
        return [place for _, _, stop, place in self._stops(on) if not stop.wishes]

    def _lost(self, words: str) -> Remark:
        return self._excuses.get(words) or remark("check_wish_lost", wish=words)

    def _on(self, on: DayRef | None) -> Iterator[tuple[int, Day]]:
        wanted = None if on is None else number_of(self._request, on)
        return ((number, day) for number, day in enumerate(self._days, 1) if wanted in (None, number))

    def _held_by(self, wish: Daily) -> Iterator[tuple[int, Day]]:
        return ((n, day) for n, day in enumerate(self._days, 1) if for_day(self._request, type(wish), n) is wish)

    def _stops(self, on: DayRef | None) -> Iterator[tuple[int, Day, Stop, Place]]:
        return ((n, day, stop, self._pins[stop.number - 1]) for n, day in self._on(on) for stop in day.stops)


def _codes(stop: Stop) -> set[str]:
    return {said.code for said in stop.reasons}


def _sights(day: Day) -> list[Stop]:
    return [stop for stop in day.stops if _codes(stop).isdisjoint(_MEALS)]


def _stay(day: Day, stop: Stop) -> int:
    return day.minutes(stop.leave) - day.minutes(stop.arrive)


def _hours_out(day: Day) -> float:
    spans = [span_of(part) for part in day.parts]
    return (max(day.minutes(end) for _, end in spans) - day.minutes(spans[0][0])) / 60 if spans else 0


def _suits(place: Place, topic: str) -> bool:
    return topic in tastes_of(place) if is_known_topic(topic) else speaks_of(place, topic)


def _is(place: Place, meant: object) -> bool:
    match meant:
        case Pin():
            return meant.id in (place.id, *place.merged)
        case Named():
            return name_key(meant.name) in map(name_key, (place.name, *place.listing.other_names))
    return isinstance(meant, AnyOf) and meant.topic in place.topics


def _is_as_wished(wish: rq.Visit, day: Day, stop: Stop) -> bool:
    earliest, latest = PARTS_OF_A_DAY[wish.part] if wish.part and not wish.at else (stop.arrive, stop.arrive)
    is_long_enough = wish.minutes is None or abs(_stay(day, stop) - wish.minutes) < 1
    return wish.at in (None, stop.arrive) and earliest <= stop.arrive <= latest and is_long_enough


def _keeps_to(day: Day, edge: str, at: time, start: time | None) -> bool:
    chosen = [stop for stop in day.stops if not stop.booked]
    if not chosen:
        return True
    if edge == "start":
        first = day.start.time if day.start and not day.stops[0].booked else chosen[0].arrive
        return day.minutes(first) >= minutes_of(at)
    last = day.end.time if day.end and not day.stops[-1].booked else chosen[-1].leave
    return day.minutes(last) <= end_after(start, at)
