"""The request with the plan that it gave written into it, so that it gives that plan again."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from geoagent.domain import request as rq
from geoagent.domain.itinerary import Day, Itinerary, span_of
from geoagent.domain.maps import Map
from geoagent.domain.places import Place
from geoagent.domain.references import AnyOf, Named, Pin, identity
from geoagent.domain.request import PlannedDay, PlannedTime, Request, Wish
from geoagent.domain.trip_days import DaySpent, laid_out, layout, number_of
from geoagent.trips.kinds import name_for


def settled(request: Request, drawn: Map) -> Request:
    itinerary, spent = drawn.itinerary, layout(request)
    if request.goal != "trip" or itinerary is None or itinerary.is_past or len(itinerary.days) != len(spent):
        return request
    pins = [_pin(place, drawn.language) for place in drawn.places.items]
    plan = tuple(_planned(day, where, pins) for day, where in zip(itinerary.days, spent, strict=True))
    request = laid_out(request, spent, itinerary.days[0].date)
    wishes = list(_wishes(request, drawn, itinerary, pins, spent))
    stops = {identity(each.place) for each in wishes if isinstance(each, rq.Visit)}
    wishes = [each for each in wishes if not (isinstance(each, rq.Omission) and identity(each.place) in stops)]
    return replace(request, plan=plan, wishes=tuple(wishes))


def _pin(place: Place, language: str) -> Pin:
    return Pin(id=place.id, name=name_for(place, language), lat=place.point.lat, lon=place.point.lon)


def _planned(day: Day, where: DaySpent, pins: list[Pin]) -> PlannedDay:
    spans = [span_of(part) for part in (day.start, *day.stops, day.end) if part]
    return PlannedDay(
        stops=tuple(pins[stop.number - 1] for stop in day.stops),
        town=where.place,
        date=day.date,
        starts=spans[0][0] if spans else None,
        ends=spans[-1][1] if spans else None,
        times=tuple(PlannedTime(id=pins[s.number - 1].id, arrive=s.arrive, leave=s.leave) for s in day.stops),
    )


def _wishes(
    request: Request, drawn: Map, itinerary: Itinerary, pins: list[Pin], spent: list[DaySpent]
) -> Iterator[Wish]:
    from geoagent.trips.phrases import words_for

    days = list(enumerate(itinerary.days, 1))
    met = [(words, number, day, stop) for number, day in days for stop in day.stops for words in stop.wishes]
    for wish in request.wishes:
        words = words_for(wish.place, drawn.language) if isinstance(wish, rq.Visit | rq.Lodging) else ""
        if isinstance(wish, rq.Visit):
            wanted = None if wish.on is None or wish.at else number_of(request, wish.on)
            found = next(
                (e for e in met if e[0] == words and wanted in (None, e[1]) and wish.at in (None, e[3].arrive)), None
            )
            unplaced = next(((n, d) for n, d in days for e in d.fixtures if (e.wish, e.at) == (words, wish.at)), None)
            if found:
                met.remove(found)
                is_vague = isinstance(wish.place, Named | AnyOf | Pin)
                yield _fixed(replace(wish, place=pins[found[3].number - 1] if is_vague else wish.place), *found[1:3])
            elif unplaced:
                yield _fixed(wish, *unplaced)
            elif wish.source != "default":
                yield replace(wish, held=False, before=None)
        elif isinstance(wish, rq.Lodging):
            nights = [number for number, day in days if day.lodging == words]
            if nights or words in itinerary.gave_way or not isinstance(wish.place, Named | Pin):
                yield replace(wish, town=spent[nights[0] - 1].town) if nights else wish
        else:
            yield wish


def _fixed(wish: rq.Visit, number: int, day: Day) -> rq.Visit:
    """One with a time now has its day too, and a booking its date."""
    has_lunch = any(each.meal == "lunch" for each in day.breaks)  # else the next plan may undo the order to fit it in
    held = wish.at is not None or wish.booked or wish.locked
    wish = replace(wish, held=held, before=None if has_lunch else wish.before)
    if isinstance(wish.on, date) or not wish.held:
        return wish
    moment = day.moment(wish.at or day.stops[0].arrive) if wish.booked else None
    return replace(wish, on=moment.date() if moment else number)
