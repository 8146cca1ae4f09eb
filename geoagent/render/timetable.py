"""A trip's days as a timetable: the lines of a drawing, and the answer's `itinerary`."""

import json
from dataclasses import dataclass
from datetime import time

from geoagent.domain import timetable as out
from geoagent.domain.itinerary import Break, Day, Fixture, Leg, Stop, Terminus, span_of
from geoagent.domain.maps import Map
from geoagent.domain.when import When
from geoagent.render.captions import SEPARATOR, date_label, distance_label, web_link
from geoagent.text.legs import with_water
from geoagent.text.messages import phrase, say


@dataclass(frozen=True, slots=True, kw_only=True)
class TimetableEntry:
    title: str
    times: str
    number: int = 0  # of its pin; a meal, a journey or a hotel has none
    leg: str = ""  # the way there
    leg_link: str = ""
    reasons: tuple[str, ...] = ()


def day_heading(number: int, day: Day, language: str) -> str:
    date = date_label(When(status="confirmed", start=day.date, end=day.date), language) if day.date else ""
    free = phrase("trip_free_day", language) if day.is_free else ""
    return SEPARATOR.join(filter(None, (phrase("drawn_day", language, number=number), date, day.town, free)))


def entries_of(day: Day, map: Map) -> list[TimetableEntry]:
    return [_entry(part, map) for part in day.parts]


def _entry(part: Stop | Break | Fixture | Terminus, map: Map) -> TimetableEntry:
    start, end = (_clock(each) for each in span_of(part))
    leg = part.leg if isinstance(part, Stop | Terminus) else None
    return TimetableEntry(
        title=part_title(part, map),
        times=start if start == end else f"{start}–{end}",
        number=part.number if isinstance(part, Stop) else 0,
        leg=_leg_label(leg, map.language) if leg else "",
        leg_link=web_link(leg.transit_link) if leg else "",
        reasons=tuple(_notes(part, map.language)),
    )


def part_title(part: Stop | Break | Fixture | Terminus, map: Map) -> str:
    match part:
        case Stop():
            return map.places.items[part.number - 1].name
        case Break():
            return part.label or phrase("trip_rest" if part.meal == "rest" else f"drawn_{part.meal}", map.language)
        case Fixture():
            return part.title
    return part.name


def _notes(part: Stop | Break | Fixture | Terminus, language: str) -> list[str]:
    if isinstance(part, Terminus) and part.is_guess:
        return [phrase("trip_end_guessed", language)]
    remarks = part.reasons if isinstance(part, Stop) else part.notes if isinstance(part, Fixture) else ()
    return [say(each, language) for each in remarks]


def _clock(moment: time) -> str:
    return f"{moment:%H:%M}"


def _leg_label(leg: Leg, language: str) -> str:
    label = phrase(f"drawn_{leg.mode}", language, minutes=max(1, round(leg.minutes)), distance=distance_label(leg.km))
    if leg.over_water or leg.may_cross_water:  # a legend has no room for both
        return with_water(f"~{label}", leg, language)
    return phrase("drawn_estimated", language, leg=label) if leg.estimated else label


def timetable_of(map: Map, language: str) -> out.Timetable | None:
    if map.itinerary is None:
        return None
    days = [_day(day, map, language) for day in map.itinerary.days]
    return out.Timetable(days=days, gave_way=list(map.itinerary.gave_way))


def _day(day: Day, map: Map, language: str) -> out.TimetableDay:
    return out.TimetableDay(
        date=day.date,
        town=day.town,
        free=day.is_free,
        stops=[_stop(stop, map, language) for stop in day.stops],
        start=day.start and _end(day.start, language),
        end=day.end and _end(day.end, language),
        breaks=[
            out.TimetableBreak(
                meal=each.meal, start=_clock(each.start), end=_clock(each.end), title=part_title(each, map)
            )
            for each in day.breaks
        ],
        fixtures=[_fixture(each, language) for each in day.fixtures],
        rolls_over=day.rolls_over and _clock(day.rolls_over),
        directions=list(day.directions),
    )


def _stop(stop: Stop, map: Map, language: str) -> out.TimetableStop:
    place = map.places.items[stop.number - 1]
    return out.TimetableStop(
        number=stop.number,
        id=place.id,
        source_id=place.listing.source_id,
        columns=json.loads(place.listing.columns or "{}"),
        arrive=_clock(stop.arrive),
        leave=_clock(stop.leave),
        leg=_leg(stop.leg),
        reasons=_notes(stop, language),
        booked=stop.booked,
    )


def _end(end: Terminus, language: str) -> out.TimetableEnd:
    lat, lon = (None, None) if end.is_guess else (end.point.lat, end.point.lon)
    clock, leg, notes = _clock(end.time), _leg(end.leg), _notes(end, language)
    return out.TimetableEnd(name=end.name, asked_as=end.wish, time=clock, leg=leg, lat=lat, lon=lon, notes=notes)


def _fixture(fixture: Fixture, language: str) -> out.TimetableFixture:
    return out.TimetableFixture(
        kind=fixture.kind,
        title=fixture.title,
        start=_clock(fixture.start),
        end=_clock(fixture.end),
        at=fixture.at and _clock(fixture.at),
        notes=_notes(fixture, language),
    )


def _leg(leg: Leg | None) -> out.TimetableLeg | None:
    return out.TimetableLeg.model_validate(leg, from_attributes=True) if leg else None
