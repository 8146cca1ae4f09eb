"""The calendar entries of events: each showing at its own time, and a reminder where only the season is known."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from geoagent.domain.places import Place
from geoagent.domain.when import Season, Showing, When
from geoagent.formats.exports.calendar_entries import CalendarEntry, at_place
from geoagent.formats.moments import timezone_at
from geoagent.text.dates import describe_when
from geoagent.text.dates.named import yearly_days
from geoagent.text.messages import phrase
from geoagent.text.normalise import name_key

_DAY = timedelta(days=1)
_FIRST_DAY, _LAST_DAY = date.min + _DAY * 2, date.max - _DAY * 3  # with room for a time zone and a night
_LONGEST_DAILY_RUN = 31  # days; a longer one is a single entry, and does not fill the calendar
_NEWS = re.compile(r"[【(\[（][^】)\]）]*[】)\]）]|\b(?:cancell?ed|postponed)\b|中止|延期", re.I)


def is_in_calendar(place: Place, today: date) -> bool:
    return _is_dated(place.when) or _next_due(place.when, today) is not None


def event_entries(place: Place, language: str, today: date) -> Iterator[CalendarEntry]:
    when = place.when
    # Not its id, which changes with what its source says: news of a cancellation must reach the same entry.
    thing = (name_key(_NEWS.sub(" ", place.name)) or place.name, f"{place.point.lat:.2f},{place.point.lon:.2f}")
    label = describe_when(when, language)
    if _is_dated(when):
        for start, end in _spans(place):
            key = (*thing, f"{start:%Y-%m-%d}")
            note = (
                label if when.status != "confirmed" or when.start != when.end else "",
                _daily(when, start, language) or place.listing.hours,
            )
            entry = CalendarEntry(key=key, title=place.name, start=start, end=end, status=when.status, note=note)
            yield at_place(place, language, entry)
    elif due := _next_due(when, today):
        entry = CalendarEntry(
            key=(*thing, f"reminder {due.year}"),
            title=phrase("export_reminder", language, name=place.name, timing=label),
            start=due,
            end=due + _DAY,
            status=when.status,
            note=(phrase("export_reminder_note", language),),
            timing=describe_when(when),
        )
        yield at_place(place, language, entry)


def _is_dated(when: When) -> bool:
    if not (when.start and when.status in ("confirmed", "postponed", "cancelled")):
        return False
    return _FIRST_DAY <= when.start <= _LAST_DAY


def _spans(place: Place) -> Iterator[tuple[date, date | None]]:
    when = place.when
    assert when.start
    last = min(when.end or when.start, _LAST_DAY)
    if last > when.start and not (when.days or when.showings or when.is_overnight):
        if when.start_time and when.end_time and when.is_unbroken:
            yield _at(place, when.start, when.start_time), _at(place, last, when.end_time)
            return
        if not when.start_time or (last - when.start).days >= _LONGEST_DAILY_RUN:
            yield when.start, last + _DAY
            return
    yield from (_span(place, each) for each in when.each_showing(_LONGEST_DAILY_RUN) if each.day <= _LAST_DAY)


def _span(place: Place, showing: Showing) -> tuple[date, date | None]:
    day, start, end = showing.day, showing.start_time, showing.end_time
    if start is None:
        return day, day + _DAY
    if end is None or (end == start and not place.when.is_overnight):
        return _at(place, day, start), None
    return _at(place, day, start), _at(place, day + _DAY * (end <= start), end)


def _at(place: Place, day: date, clock: time) -> datetime:
    return datetime.combine(day, clock, timezone_at(place.point))


def _daily(when: When, start: date, language: str) -> str:
    """The hours of a run that is entered as whole days."""
    if isinstance(start, datetime) or when.showings or not when.start_time:
        return ""
    hours = "–".join(f"{each:%H:%M}" for each in (when.start_time, when.end_time) if each)
    return phrase("export_hours", language, hours=hours)


def _next_due(when: When, today: date) -> date | None:
    """The first day from today on which it could be, going by its season or its last edition."""
    if when.status in ("cancelled", "postponed") or not _FIRST_DAY.year < today.year < _LAST_DAY.year - 2:
        return None
    seasons = [each for each in when.seasons if each.weekdays or (each.first, each.last) != ((1, 1), (12, 31))]
    if not seasons and when.status == "past" and when.start:
        last = when.end or when.start
        seasons = [Season(first=(when.start.month, when.start.day), last=(last.month, last.day))]
    is_for_one_year = when.year and when.status != "past"
    years = [year for year in range(today.year - 1, today.year + 3) if not is_for_one_year or year == when.year]
    return min((day for season in seasons for year in years for day in _opening(season, year, today)), default=None)


def _opening(season: Season, year: int, today: date) -> Iterator[date]:
    first, last = yearly_days(season.first, season.last, year)
    week = (max(first, today) + _DAY * offset for offset in range(7))
    return (day for day in week if day <= last and (not season.weekdays or day.weekday() in season.weekdays))
