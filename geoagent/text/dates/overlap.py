"""Whether something happens in the days that were asked about."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from functools import lru_cache

from geoagent.domain.remarks import remark
from geoagent.domain.when import Period, Season, When
from geoagent.text.dates.named import Days, clamped, yearly_days

_ANY_YEAR = 2001


def when_in(when: When, period: Period, annual: bool) -> When | None:
    """`when` as it stands for that period, or None where it falls outside.

    With no date at all it comes back unchanged. An `annual` event that is known only from an earlier
    edition at that time of year comes back as `past`, with that edition's dates.
    """
    if when.start or when.end:
        return _dated_in(when, period, annual)
    if not when.seasons:
        return when
    years = list(_years(period))
    own_years = years if when.year is None else [when.year]
    if fitting := [season for season in when.seasons if any(_season_in(season, year, period) for year in own_years)]:
        is_unchecked = annual and period.weekdays and not any(one.weekdays or one.first == one.last for one in fitting)
        return replace(when, doubts=(*when.doubts, remark("weekday_unknown"))) if is_unchecked else when
    if not annual or when.status != "unknown":
        return None
    # Its year is over, or its weekday shows that it is another year's.
    later = [year for year in years if when.year is None or year > when.year]
    shifted = (replace(season, weekdays=()) for season in when.seasons)
    fits = any(_season_in(season, year, period) for season in shifted for year in later)
    return replace(when, status="past") if fits else None


def _dated_in(when: When, period: Period, annual: bool) -> When | None:
    ranges = [(day, day) for day in when.days] or [(when.start or date.min, when.end or when.start or date.max)]
    if any(_overlaps(days, period) for days in ranges):
        asked = (each.day for each in when.showings if _overlaps((each.day, each.day), period))
        return when.on(next(asked, date.min))
    if when.start is None or when.status == "cancelled":
        return None
    later = [year for year in _years(period) if year > when.start.year and period.start]
    if any(_season_in(season, year, period) for season in when.seasons for year in later):
        return replace(when, status="usual", start=None, end=None, days=(), showings=(), doubts=())
    if annual and any(_overlaps(days, period) for year in later for days in _editions(ranges, year)):
        return replace(when, status="past")
    return None


def _editions(ranges: list[Days], year: int) -> Iterator[Days]:
    """Where an edition would fall in a later year, if it keeps its date or if it keeps its weekday."""
    start = ranges[0][0]
    same_date = (clamped(year, start.month, start.day) - start).days
    for shift in (same_date, round(same_date / 7) * 7):
        for first, last in ranges:
            if (date.max - last).days > shift:
                yield first + timedelta(shift), last + timedelta(shift)


def _years(period: Period) -> range:
    first = period.start.year if period.start else period.end.year if period.end else _ANY_YEAR
    last = period.end.year if period.end else first + 1
    return range(max(first - 1, 1), min(last, first + 7, date.max.year - 1) + 1)


@lru_cache(4096)  # many events share a season
def _season_in(season: Season, year: int, period: Period) -> bool:
    return _overlaps(yearly_days(season.first, season.last, year), period, season.weekdays)


def _overlaps(days: Days, period: Period, weekdays: tuple[int, ...] = ()) -> bool:
    first, last = (
        max(days[0], period.start or date.min),
        min(days[1], period.end or date.max),
    )
    shared = {(first.weekday() + step) % 7 for step in range(min((last - first).days + 1, 7))}
    return bool(shared.intersection(weekdays or shared, period.weekdays or shared))
