"""A calendar of a trip, or of the dates that sources gave. Imported again after a change, it updates the one before."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING

from geoagent.domain.ids import content_id
from geoagent.domain.maps import Map
from geoagent.formats.exports.calendar_entries import CalendarEntry, told_apart
from geoagent.formats.exports.editions import Edition
from geoagent.formats.exports.event_entries import event_entries, is_in_calendar
from geoagent.formats.exports.pins import credit_line, writable
from geoagent.formats.exports.plan_entries import STOP, plan_entries, timetable_of
from geoagent.text.messages import phrase

if TYPE_CHECKING:
    from icalendar import Component

_END = b"END:VCALENDAR\r\n"
_EPOCH = datetime(2026, 1, 1, tzinfo=UTC)
_STATUSES = {"confirmed": "CONFIRMED", "cancelled": "CANCELLED"}
_BAD_NEWS = {"postponed": 1, "cancelled": 2}
_NAMES_LISTED = 100


@dataclass(frozen=True, slots=True)
class _Version:
    entry: CalendarEntry
    sequence: int
    changed: datetime


def to_ics(map: Map, edition: Edition) -> Iterator[bytes]:
    today, credits = edition.asked_from or edition.made.date(), credit_line(map)
    if map.itinerary:
        versions, series, left_out = iter(_of_plan(map, edition)), edition.series, 0
    else:
        versions, series = _of_events(map, edition, today), ""
        left_out = sum(not is_in_calendar(place, today) for place in map.places.items)
    yield _opening(map, [phrase("export_undated", map.language, count=left_out) if left_out else "", credits])
    is_empty = True
    for version in versions:
        is_empty = is_empty and bool(map.itinerary) and version.entry.status == "cancelled"
        yield _event(version, series, credits).to_ical()
    if is_empty:
        yield _task(map, edition, credits).to_ical()
    yield _END


def _of_events(map: Map, edition: Edition, today: date) -> Iterator[_Version]:
    """Any map may hold an event that another held before, so the later map gives the higher number."""
    sequence = _by_the_clock(edition)
    for entry in told_apart(each for place in map.places.items for each in event_entries(place, map.language, today)):
        yield _Version(entry, sequence + _BAD_NEWS.get(entry.status, 0), edition.made)


def _by_the_clock(edition: Edition) -> int:
    return max(0, int((edition.made - _EPOCH).total_seconds()))


def _of_plan(map: Map, edition: Edition) -> list[_Version]:
    """An entry's number counts its changes. What an earlier version had, and this one lacks, is cancelled."""
    versions: dict[tuple[str, ...], _Version] = {}
    for plan, made in (*edition.earlier, (map, edition.made)):
        entries = {each.key: each for each in plan_entries(plan)}
        dropped = {key: _cancelled(old.entry, map.language) for key, old in versions.items() if key not in entries}
        for key, entry in (entries | dropped).items():
            if (old := versions.get(key)) is None or old.entry != entry:
                versions[key] = _Version(entry, old.sequence + 1 if old else 0, made)
    if edition.has_gaps:
        versions = {key: _Version(each.entry, _by_the_clock(edition), edition.made) for key, each in versions.items()}
    if edition.pins is not None:
        return [versions[key] for key in entries if key[0] == STOP and key[1] in edition.pins]
    return [versions[key] for key in (*entries, *dropped)]


def _cancelled(entry: CalendarEntry, language: str) -> CalendarEntry:
    """It says nothing of what it was: whoever is given this plan was not given the earlier ones."""
    title = phrase("export_dropped", language)
    return CalendarEntry(key=entry.key, title=title, start=entry.start, end=entry.end, status="cancelled")


def _opening(map: Map, about: list[str]) -> bytes:
    from icalendar import Calendar, vText

    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//geoagent//places 1//EN")
    calendar.add("x-wr-calname", vText(_text(map.title or "geoagent")))
    calendar.add("x-wr-caldesc", vText(_text(*about)))
    return bytes(calendar.to_ical()).removesuffix(_END)


def _event(version: _Version, series: str, credits: str) -> "Component":
    from icalendar import Event

    entry, event = version.entry, Event()
    is_dropped = entry.status == "cancelled" and not entry.note
    properties = {
        "uid": f"{content_id('event', series, *entry.key)}@geoagent",
        "dtstamp": version.changed,
        "last-modified": version.changed,
        "dtstart": _in_utc(entry.start),
        "dtend": entry.end and _in_utc(entry.end),
        "summary": _text(entry.title),
        "location": _text(entry.where),
        "geo": entry.point and (round(entry.point.lat, 7), round(entry.point.lon, 7)),
        "description": _text(*entry.note, credits if entry.precision else ""),
        "url": entry.url,
        "status": "TENTATIVE" if entry.is_estimate else _STATUSES.get(entry.status, "TENTATIVE"),
        "transp": None if isinstance(entry.start, datetime) else "TRANSPARENT",
        "x-geoagent-status": "dropped" if is_dropped else entry.status,
        "x-geoagent-precision": entry.precision,
        "x-geoagent-timing": entry.timing,
    }
    event.add("sequence", version.sequence)
    for name, value in properties.items():
        if value:
            event.add(name, value)
    return event


def _task(map: Map, edition: Edition, credits: str) -> "Component":
    """A calendar must hold something, and a task needs no date."""
    from icalendar import Todo

    code = "export_plan_undated" if map.itinerary else "export_nothing_dated"
    lines = list(timetable_of(map)) or [place.name for place in map.places.items[:_NAMES_LISTED]]
    task = Todo()
    task.add("uid", f"{content_id('task', edition.series, map.title)}@geoagent")
    task.add("dtstamp", edition.made)
    task.add("summary", _text(phrase(code, map.language, title=map.title or "geoagent")))
    task.add("description", _text(phrase(f"{code}_note", map.language), *lines, credits))
    return task


def _in_utc(moment: date) -> date:
    return moment.astimezone(UTC) if isinstance(moment, datetime) and moment.tzinfo else moment


def _text(*lines: str) -> str:
    return writable("\n".join(filter(None, lines))).replace("\r", "")
