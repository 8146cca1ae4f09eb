"""Answers to questions about a plan, which leave it as it is."""

from datetime import date

from geoagent.domain.itinerary import Break, Day, Fixture, Stop, Terminus, span_of
from geoagent.domain.maps import Map
from geoagent.domain.references import LAST_DAY, DayRef, Named, Pin
from geoagent.domain.remarks import Remark, remark
from geoagent.domain.request import Question
from geoagent.text.messages import phrase
from geoagent.text.normalise import name_key
from geoagent.trips.kinds import name_for


def answer_about(question: Question, drawn: Map) -> tuple[Remark, ...]:
    """Nothing where the question is not about the plan's days or times."""
    if drawn.itinerary is None or question.about not in ("day", "when"):
        return ()
    days = list(enumerate(drawn.itinerary.days, 1))
    if question.places:
        parts = [(n, day, part) for n, day in days for part in day.parts if isinstance(part, Stop | Fixture)]
        return tuple(
            _when(n, day, part, drawn) for n, day, part in parts if any(_is(part, p, drawn) for p in question.places)
        )
    if not (meant := [(number, day) for number, day in days if _is_day(question.on, number, day, len(days))]):
        return (remark("trip_no_such_day", day=question.on),)
    if question.at is not None:
        ahead = ((n, d, p) for n, d in meant for p in d.parts if d.minutes(span_of(p)[1]) > d.minutes(question.at))
        if found := next(((n, day, part) for n, day, part in ahead if isinstance(part, Stop | Fixture)), None):
            return (_when(*found, drawn),)
    return tuple(_whole_day(number, day, drawn) for number, day in meant)


def _is_day(on: DayRef | None, number: int, day: Day, count: int) -> bool:
    return on == day.date if isinstance(on, date) else on in (None, number) or (on == LAST_DAY and number == count)


def _is(part: Stop | Fixture, place: object, drawn: Map) -> bool:
    pin = drawn.places.items[part.number - 1] if isinstance(part, Stop) else None
    if isinstance(place, Pin):
        return pin is not None and pin.id == place.id
    names = (pin.name, *pin.listing.other_names) if pin else (part.title,) if isinstance(part, Fixture) else ()
    return isinstance(place, Named) and any(name_key(place.name) in name_key(name) for name in names)


def _name(part: Stop | Break | Fixture | Terminus, drawn: Map) -> str:
    from geoagent.render.timetable import part_title

    return (
        name_for(drawn.places.items[part.number - 1], drawn.language)
        if isinstance(part, Stop)
        else part_title(part, drawn)
    )


def _day_name(number: int, day: Day, language: str) -> str:
    from geoagent.render.timetable import day_heading

    return day_heading(number, day, language)


def _when(number: int, day: Day, part: Stop | Fixture, drawn: Map) -> Remark:
    start, end = (f"{each:%H:%M}" for each in span_of(part))
    return remark(
        "trip_stop_is", name=_name(part, drawn), day=_day_name(number, day, drawn.language), start=start, end=end
    )


def _whole_day(number: int, day: Day, drawn: Map) -> Remark:
    name = _day_name(number, day, drawn.language)
    if not day.parts:
        return remark("trip_day_is_empty", day=name)
    parts = phrase("semicolon", drawn.language).join(f"{span_of(p)[0]:%H:%M} {_name(p, drawn)}" for p in day.parts)
    start, end = span_of(day.parts[0])[0], max((span_of(part)[1] for part in day.parts), key=day.minutes)
    minutes = sum(leg.minutes for leg in day.legs)
    ways = (
        phrase("trip_day_ways", drawn.language, km=f"{day.walked_km:.1f}", minutes=round(minutes)) if day.legs else ""
    )
    return remark("trip_day_is", day=name, start=f"{start:%H:%M}", end=f"{end:%H:%M}", parts=parts, ways=ways)
