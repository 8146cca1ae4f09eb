"""The program for a day plan."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from math import ceil
from typing import TypeVar

from geoagent.domain import request as rq
from geoagent.domain.errors import NeedsInputError
from geoagent.domain.reach import reach_km, reach_of
from geoagent.domain.references import AnyOf, Here, Named, Pin, PlaceRef, Position, identity
from geoagent.domain.remarks import remark
from geoagent.domain.trip_days import STOPS_IN_A_DAY, DaySpent, first_day, for_day, layout, number_of
from geoagent.domain.trip_limits import FREE_PARTS, LITTLE_WALKING_KM, PARTS_OF_A_DAY, USUAL_START
from geoagent.planning.suggestions import write_suggestions
from geoagent.planning.trips.writer import TripWriter
from geoagent.program.syntax import Name
from geoagent.text.topics import is_event_topic, is_known_topic

W = TypeVar(
    "W", rq.DayEdge, rq.Pause, rq.Pace, rq.Walking, rq.Transport, rq.FreeDay, rq.Interest, rq.Demand, rq.Passage
)

_A_BREAK = {"lunch": 60, "dinner": 90, "rest": 60}  # minutes
_USUAL_REST, _NIGHT_ENDS = time(14), time(6)
_LONGEST_HEADING = 70  # a longer question is no heading, and the towns and dates are
_STRENUOUS = ("hiking",)


def write_plan(writer: TripWriter) -> str:
    _Plan(writer).write()
    if any(day.stops for day in writer.request.plan):
        return "Keep the plan, and change only what the new wishes need."
    return "Gather the sights, and let the solver fit them into the days."


class _Plan:
    def __init__(self, writer: TripWriter) -> None:
        self._writer, self._request = writer, writer.request
        self._days = layout(self._request)
        self._areas: dict[object, Name] = {}
        self._near: Name | None = None
        self._first = first_day(self._request)
        self._last = next((each.end for each in self._request.having(rq.Dates) if not each.excluded), None)

    def write(self) -> None:
        writer, request, count = self._writer, self._request, len(self._days)
        self._write_areas()
        places = self._write_places()
        start, end = self._hours(None)
        favour = request.last(rq.Favour)
        meals = self._meals()
        latest = self._last and self._last - timedelta(count - 1)
        visits = [(each, self._write_visit(each)) for each in (*request.having(rq.Visit), *self._chosen_visits())]
        chosen = request.last(rq.Selection)
        trip = writer.call(
            "trip",
            "plan_trip",
            places=places,
            around=next(iter(self._areas.values()), None),
            days=count,
            first_day=self._first,
            latest_first_day=latest if latest != self._first else None,
            start=start,
            end=end,
            **self._ways(None),
            interests=[*writer.topics("wanted", "only", every_day=True), *self._cuisines()],
            only_interests=any(each.stance == "only" for each in self._wishes(rq.Interest, None)) or None,
            without=[*writer.topics("unwanted", every_day=True), *(_STRENUOUS if self._walks_little(None) else ())],
            skip=[*writer.omitted("unwanted"), *self._outside()],
            visited=writer.omitted("seen"),
            appointments=[name for wish, name in visits if wish.booked and wish.at],
            visits=[name for wish, name in visits if not (wish.booked and wish.at)],
            only=[pin.id for pin in chosen.pins] if chosen else None,
            lodgings=[self._write_lodging(each) for each in request.having(rq.Lodging)],
            passages=[self._write_passage(each) for each in request.having(rq.Passage) if each.at],
            pauses=list(self._write_pauses()),
            meals=meals,
            children=any(each.key == "family" for each in request.having(rq.Demand)) or None,
            favour=favour and favour.favour,
            special_days=list(filter(None, (self._write_day(n, day) for n, day in enumerate(self._days, 1)))),
            language=writer.language,
        )
        title = writer.heading["title"] or ""
        writer.call("result", "draw_trip", trip=trip, title=title if len(title) <= _LONGEST_HEADING else None)

    def _wishes(self, kind: type[W], number: int | None) -> list[W]:
        """Those for that one day, or with no number those for every day."""
        return [
            w
            for w in self._request.having(kind)
            if (None if w.on is None else number_of(self._request, w.on)) == number
        ]

    def _chosen_visits(self) -> list[rq.Visit]:
        """Pins that are few enough must all be in the plan. From more than that, the solver chooses."""
        chosen = self._request.last(rq.Selection)
        if chosen is None or len(chosen.pins) > (STOPS_IN_A_DAY + 1) * len(self._days):
            return []
        settled = {identity(each.place) for each in self._request.wishes if isinstance(each, rq.Visit | rq.Omission)}
        return [rq.Visit(place=pin) for pin in chosen.pins if identity(pin) not in settled]

    def _write_areas(self) -> None:
        writer = self._writer
        region = next((each.place for each in self._request.having(rq.Where) if each.relation == "only"), None)
        self._near = writer.place(region) if region else None
        reach = reach_of(self._request)
        radius_km = reach and reach_km(self._request, reach)
        for place in (place for day in self._days for place in (day.town, day.outing) if place):
            if identity(place) not in self._areas:
                located = writer.place(place, None if self._is_also_a_ward(place) else self._near)
                self._near = located
                self._areas[identity(place)] = writer.call("area", "trip_area", around=located, radius_km=radius_km)
        if not self._areas and not writer.inputs.files:
            raise NeedsInputError(remark("trip_where"))

    def _is_also_a_ward(self, place: PlaceRef) -> bool:
        """After Tokyo, Kanazawa is still the city, and not the nearer ward of Yokohama."""
        senses = self._writer.services.geoparser.gazetteer.senses(place.name) if isinstance(place, Named) else ()
        kinds = [sense.kind for sense in senses[:3]]
        return kinds[:1] == ["town"] and "ward" in kinds

    def _write_places(self) -> Name:
        writer, request = self._writer, self._request
        is_family = any(each.key == "family" for each in request.having(rq.Demand))
        meals = ("restaurant", *self._cuisines()) if self._meals() else ()
        topics = (*writer.topics("wanted", "only"), "attractions", *(["family"] * is_family), *meals)
        dates = {"start": self._first, "end": self._last} if any(map(is_event_topic, topics)) else {}
        # Words that are no topic must stand in every match, so they would empty a search for the sights.
        searches = [[each for each in topics if is_known_topic(each)]]
        searches += [[each] for each in dict.fromkeys(topics) if not is_known_topic(each)]
        places = None
        areas: list[Name | None] = [*self._areas.values()]
        for area in [next(iter(areas), None)] if writer.inputs.files else areas:
            for sought in searches[: 1 if writer.inputs.files else None]:
                places = writer.gather(sought, area, places, within=area, **dates)
        assert places is not None
        return writer.fitting(write_suggestions(writer, request, places), but=("family", "indoor"))

    def _outside(self) -> list[str]:
        places = (
            self._writer.name_or_place(e.place) for e in self._request.having(rq.Where) if e.relation == "outside"
        )
        return [place for place in places if isinstance(place, str)]

    def _hours(self, number: int | None) -> tuple[time | None, time | None]:
        edges = {each.edge: each.at for each in self._wishes(rq.DayEdge, number) if each.at}
        start, end = edges.get("start"), edges.get("end")
        length = self._request.last(rq.Length)
        if number is None and length and length.minutes and not (start and end):
            minutes = min(length.minutes, 18 * 60)
            start, end = (_later(end, -minutes), end) if end else (start, _later(start or USUAL_START, minutes))
        for since, until in (FREE_PARTS[each.part] for each in self._wishes(rq.FreeDay, number) if each.part):
            general = self._hours(None)
            if since < USUAL_START:
                start = max(until, start or general[0] or until)
            else:
                end = min(since, end or general[1] or since, key=lambda at: (at <= _NIGHT_ENDS, at))
        return start, end

    def _ways(self, number: int | None) -> dict[str, object]:
        """What a day and the whole trip can each be asked for."""
        places = {each.edge: each.place for each in self._wishes(rq.DayEdge, number) if each.place}
        for each in (each for each in self._request.having(rq.Passage) if each.at is None and each.place):
            edge, usual = ("start", 1) if each.role == "arrival" else ("end", len(self._days))
            if each.role != "transfer" and number == (usual if each.on is None else number_of(self._request, each.on)):
                places.setdefault(edge, each.place)  # type: ignore[arg-type]
        walking, paces, modes = (
            self._wishes(rq.Walking, number),
            self._wishes(rq.Pace, number),
            self._wishes(rq.Transport, number),
        )
        little = self._walks_little(number)
        return {
            "start_at": self._writer.name_or_place(places.get("start")),
            "end_at": self._writer.name_or_place(places.get("end")),
            "pace": paces[-1].pace if paces else "relaxed" if little else None,
            "mode": modes[-1].mode if modes else None,
            "max_walk_km": min(1000, walking[-1].km or LITTLE_WALKING_KM)
            if walking
            else LITTLE_WALKING_KM
            if little
            else None,
            "lunch_break": False
            if any(e.skipped and e.purpose == "lunch" for e in self._wishes(rq.Pause, number))
            else None,
        }

    def _stop_counts(self, number: int) -> dict[str, object]:
        """ "The top ten" are shared out among the days. More stops than usual make a packed day."""
        rank = self._request.last(rq.Rank)
        top = rq.StopCount(count=min(100, ceil(rank.count / len(self._days)))) if rank and rank.count else None
        if (wish := for_day(self._request, rq.StopCount, number) or top) is None:
            return {}
        least = None if wish.bound == "at_most" else wish.count
        has_a_pace = any(self._wishes(rq.Pace, n) or self._walks_little(n) for n in (number, None))
        pace = {"pace": "packed"} if least and least > STOPS_IN_A_DAY and not has_a_pace else {}
        return {"min_stops": least, "max_stops": None if wish.bound == "at_least" else wish.count, **pace}

    def _walks_little(self, number: int | None) -> bool:
        has_wheels = any(each.key == "wheelchair" for each in self._wishes(rq.Demand, number))
        return has_wheels or any(each.km is None for each in self._wishes(rq.Walking, number))

    def _write_day(self, number: int, day: DaySpent) -> Name | None:
        planned = self._request.plan[number - 1] if number <= len(self._request.plan) else rq.PlannedDay(fill=True)
        start, end = self._hours(number)
        area = self._areas.get(identity(day.place))
        interests = self._wishes(rq.Interest, number)
        is_free = any(each.part is None for each in self._wishes(rq.FreeDay, number))
        wishes = {
            "around": area if area != next(iter(self._areas.values()), None) else None,
            "day_trip": bool(day.outing) or None,
            "base": self._areas.get(identity(day.town)) if day.outing else None,
            "start": start,
            "end": end,
            **self._ways(number),
            **self._stop_counts(number),
            "interests": [each.topic for each in interests if each.is_wanted],
            "without": [each.topic for each in interests if not each.is_wanted],
            "free": is_free or None,
            "rain": any(each.key == "indoor" for n in (number, None) for each in self._wishes(rq.Demand, n)) or None,
            "keep": [stop.id for stop in planned.stops],
            "names": [stop.name for stop in planned.stops],
            "fill": None if planned.fill else False,
        }
        if all(value in (None, []) for value in wishes.values()):
            return None
        return self._writer.call(f"day{number}", "trip_day", number=number, **wishes)

    def _write_visit(self, wish: rq.Visit) -> Name:
        from geoagent.trips.phrases import words_for

        writer, place = self._writer, wish.place
        earliest, latest = PARTS_OF_A_DAY[wish.part] if wish.part and not wish.at else (None, None)
        is_dated = isinstance(wish.on, date) and self._first is not None
        common = {
            "name": words_for(place, writer.language or "en"),
            "at": wish.at,
            "day": None if is_dated or wish.on is None else number_of(self._request, wish.on),
            "on": wish.on if is_dated else None,
            "minutes": wish.minutes and min(20 * 60, max(1, round(wish.minutes))),
            "meal": wish.meal,
            "pin": place.id if isinstance(place, Pin) else None,
            "topic": place.topic if isinstance(place, AnyOf) else None,
            "place": writer.place(place) if isinstance(place, Position | Here) else None,
            "before": wish.before and wish.before.id,
            "held": wish.held or None,
        }
        if wish.booked and wish.at:
            return writer.call("booking", "appointment", **common)
        return writer.call("wish", "visit", **common, earliest=earliest, latest=latest)

    def _write_lodging(self, wish: rq.Lodging) -> Name:
        return self._writer.call(
            "hotel",
            "lodging",
            place=self._writer.name_or_place(wish.place),
            town=wish.town and self._writer.place(wish.town, self._near),
            first_night=None if wish.on is None else number_of(self._request, wish.on),
            nights=wish.nights,
        )

    def _write_passage(self, wish: rq.Passage) -> Name:
        place: PlaceRef | None = wish.place
        is_a_town = wish.role == "transfer" and identity(place) in self._areas
        return self._writer.call(
            wish.role,
            "passage",
            role=wish.role,
            at=wish.at,
            day=None if wish.on is None else number_of(self._request, wish.on),
            place=self._areas[identity(place)] if is_a_town else self._writer.name_or_place(place),
            by=wish.by,
            until=wish.until,
        )

    def _write_pauses(self) -> Iterator[Name]:
        pauses = self._request.having(rq.Pause)
        for wish in (each for each in pauses if not each.skipped and (each.at or each.purpose == "rest")):
            special = {number_of(self._request, e.on) for e in pauses if e.purpose == wish.purpose and e.on is not None}
            days = [n for n in range(1, len(self._days) + 1) if n not in special] if special else []
            days = days if wish.on is None else [number_of(self._request, wish.on)]
            if days or not special:
                start = wish.at or _USUAL_REST
                end = wish.until or _later(start, _A_BREAK[wish.purpose])
                yield self._writer.call(wish.purpose, "pause", purpose=wish.purpose, start=start, end=end, days=days)

    def _meals(self) -> list[str]:
        """Those that want a restaurant on every day. Asking for dinner leaves lunch alone."""
        pauses = [each for each in self._wishes(rq.Pause, None) if each.purpose != "rest"]
        return [each.purpose for each in pauses if not each.skipped and each.at is None]

    def _cuisines(self) -> list[str]:
        return [each.topic for each in self._wishes(rq.Pause, None) if each.topic and each.at is None]


def _later(moment: time, minutes: float) -> time:
    return (datetime.combine(date(2000, 1, 2), moment) + timedelta(minutes=minutes)).time()
