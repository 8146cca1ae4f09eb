"""The calendar entries of a trip: its stops, flights, transfers, bookings, rests and nights."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from itertools import groupby
from zoneinfo import ZoneInfo

from geoagent.domain.geodesy import Point
from geoagent.domain.itinerary import Break, Day, Fixture, Leg, Stop, Terminus, span_of
from geoagent.domain.maps import Map, google_maps_link
from geoagent.formats.exports.calendar_entries import CalendarEntry, at_place, told_apart
from geoagent.formats.exports.pins import day_title
from geoagent.formats.moments import timezone_at
from geoagent.text.legs import with_water
from geoagent.text.messages import phrase, say

STOP = "stop"
_DAY = timedelta(days=1)
_SAID_ALREADY = ("trip_booked", "trip_for_lunch", "trip_for_dinner")


def plan_entries(map: Map) -> list[CalendarEntry]:
    days = [day for day in (map.itinerary.days if map.itinerary else ()) if day.date]
    entries = [entry for day in days for entry in _parts(map, day)]
    return list(told_apart([*entries, *_nights(days, map.language)]))


def timetable_of(map: Map) -> Iterator[str]:
    for number, day in enumerate(map.itinerary.days if map.itinerary else (), 1):
        yield day_title(map, number)
        for part in day.parts:
            if title := _title(map, part):
                yield "–".join(dict.fromkeys(f"{each:%H:%M}" for each in span_of(part))) + f" {title}"


def _title(map: Map, part: Stop | Break | Fixture | Terminus) -> str:
    match part:
        case Stop():
            return map.places.items[part.number - 1].name
        case Break():
            return part.label
        case Fixture():
            return part.title
    return part.name


def _parts(map: Map, day: Day) -> Iterator[CalendarEntry]:
    language, before = map.language, day.start.name if day.start else ""
    for stop in day.stops:
        place = map.places.items[stop.number - 1]
        start, end = _span(day, stop.arrive, stop.leave, place.point)
        if start.time() < day.stops[0].arrive and not day.rolls_over:  # a recap's stops are simply in order
            start, end = start + _DAY, end and end + _DAY
        codes = {reason.code for reason in stop.reasons}
        meal = next((each for each in ("lunch", "dinner") if f"trip_for_{each}" in codes), None)
        title = phrase(f"export_{meal}_at", language, name=place.name) if meal else place.name
        note = (
            phrase("export_booked", language) if stop.booked and "trip_timed" not in codes else "",
            _way(stop.leg, "export_way_there", before, language),
            _way(day.end.leg, "export_way_back", day.end.name, language) if day.end and stop is day.stops[-1] else "",
            *(say(reason, language) for reason in stop.reasons if reason.code not in _SAID_ALREADY),
        )
        yield at_place(
            place, language, CalendarEntry(key=(STOP, place.id), title=title, start=start, end=end, note=note)
        )
        before = place.name
    yield from (_fixture(map, day, fixture) for fixture in day.fixtures)
    for rest in day.breaks:
        if rest.label:
            start, end = _span(day, rest.start, rest.end, _somewhere(map, day))
            yield CalendarEntry(key=("rest", day.town, rest.label), title=rest.label, start=start, end=end)


def _fixture(map: Map, day: Day, fixture: Fixture) -> CalendarEntry:
    language = map.language
    start, end = _span(day, fixture.start, fixture.end, _somewhere(map, day))
    timing = phrase("export_time_estimated", language)
    if fixture.at is not None:
        timing = phrase("export_time_given", language, time=f"{fixture.at:%H:%M}")
    return CalendarEntry(
        key=(fixture.kind, fixture.title if fixture.kind == "booking" else day.town),
        title=fixture.title,
        start=start,
        end=end,
        is_estimate=fixture.at is None,
        note=(timing, *(say(note, language) for note in fixture.notes)),
    )


def _nights(days: list[Day], language: str) -> Iterator[CalendarEntry]:
    """One entry for each run of nights in one place. The last day ends the trip, and has no night."""
    ends = {end.wish: end for day in days for end in (day.start, day.end) if end and end.wish}

    def bed(day: Day) -> Terminus | None:
        """A day with no stops has no end, and one with no hotel may end at the middle of its town."""
        return ends.get(day.lodging) or (day.end if day.end and (day.end.wish or not day.centre) else None)

    for _, run in groupby(days[:-1], key=lambda day: (each := bed(day)) and each.name):
        first, *rest = run
        last = rest[-1] if rest else first
        if (lodging := bed(first)) and first.date and last.date:
            point = None if lodging.is_guess else lodging.point
            found = phrase("export_map_link", language, link=google_maps_link(point)) if point else ""
            yield CalendarEntry(
                key=("nights", first.town),
                title=phrase("export_lodging", language, name=lodging.name),
                start=first.date,
                end=last.date + _DAY,
                where=lodging.name,
                point=point,
                note=(
                    phrase("export_nights", language, count=len(rest) + 1, last=last.date + _DAY),
                    found or phrase("export_lodging_not_found", language),
                ),
            )


def _way(leg: Leg | None, code: str, name: str, language: str) -> str:
    if leg is None or not name or round(leg.minutes) == 0:
        return ""
    way = phrase(f"export_by_{leg.mode}", language, minutes=round(leg.minutes), km=f"{leg.km:.1f}")
    way = with_water(phrase("export_about", language, way=way) if leg.estimated else way, leg, language)
    return " ".join(filter(None, (phrase(code, language, name=name, way=way), leg.transit_link * (leg.mode != "walk"))))


def _span(day: Day, start: time, end: time, near: Point | None) -> tuple[datetime, datetime | None]:
    zone = ZoneInfo(day.timezone) if day.timezone else timezone_at(near) if near else None
    first, last = day.moment(start), day.moment(end)
    assert first is not None
    assert last is not None
    last += _DAY * (last < first)
    return first.replace(tzinfo=zone), last.replace(tzinfo=zone) if last > first else None


def _somewhere(map: Map, day: Day) -> Point | None:
    return day.centre or next((map.places.items[stop.number - 1].point for stop in day.stops), None)
