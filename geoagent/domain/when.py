"""When something happens, and how far that can be trusted."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, time, timedelta
from typing import Literal

from geoagent.domain.remarks import Remark

DateStatus = Literal["confirmed", "usual", "past", "postponed", "cancelled", "unknown"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Season:
    """A stretch of every year, as (month, day) pairs. It runs over New Year where `first` is after `last`."""

    first: tuple[int, int]
    last: tuple[int, int]
    weekdays: tuple[int, ...] = ()  # Monday is 0


@dataclass(frozen=True, slots=True)
class Showing:
    day: date
    start_time: time | None = None
    end_time: time | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class When:
    """`start` and `end` are only ever dates that a source gave, with their year."""

    status: DateStatus = "unknown"
    start: date | None = None
    end: date | None = None
    days: tuple[date, ...] = ()  # where it happens on only some days from start to end
    start_time: time | None = None
    end_time: time | None = None
    showings: tuple[Showing, ...] = ()  # all of them, where their times differ; the two above are then one's
    is_unbroken: bool = False  # the times are those of its first and last days, not of each day
    seasons: tuple[Season, ...] = ()  # a usual timing, or a date that came without its year
    year: int | None = None  # of `seasons`, where the source gave a year but no day: "early August 2026"
    rain_rule: str = ""
    doubts: tuple[Remark, ...] = ()
    text: str = ""  # the source's own words

    def with_showings(self, showings: Iterable[Showing]) -> "When":
        """One without a time adds nothing to a day that has one."""
        given = set(showings)
        timed = {each.day for each in given if each.start_time}
        starts = {(each.day, each.start_time) for each in given if each.end_time}
        kept = sorted(
            (
                each
                for each in given
                if (each.start_time or each.day not in timed)
                and (each.end_time or (each.day, each.start_time) not in starts)
            ),
            key=lambda each: (each.day, each.start_time or time.min, each.end_time or time.min),
        )
        if not timed:
            return self
        differ = len({(each.start_time, each.end_time) for each in kept}) > 1
        first = kept[0]
        return replace(self, start_time=first.start_time, end_time=first.end_time, showings=tuple(kept) * differ)

    def on(self, day: date) -> "When":
        """With the times of that day's first showing."""
        showing = next((each for each in self.showings if each.day == day), None)
        return replace(self, start_time=showing.start_time, end_time=showing.end_time) if showing else self

    @property
    def is_overnight(self) -> bool:
        """It begins on one day, and is over by that hour on the next."""
        if self.days or self.showings or not (self.start and self.end and self.start_time and self.end_time):
            return False
        return (self.end - self.start).days == 1 and self.end_time <= self.start_time

    def each_showing(self, most: int) -> tuple[Showing, ...]:
        """No more than the first `most` days of a range."""
        if self.showings or self.start is None:
            return self.showings
        length = 1 if self.is_overnight else min(((self.end or self.start) - self.start).days + 1, most)
        days = self.days or (self.start + timedelta(offset) for offset in range(length))
        return tuple(Showing(day, self.start_time, self.end_time) for day in days)


UNDATED = When()  # most rows share this one, which is quicker to recognise than to compare


@dataclass(frozen=True, slots=True, kw_only=True)
class Period:
    """The days that a question asks about. Either end may be open."""

    start: date | None = None
    end: date | None = None
    weekdays: tuple[int, ...] = ()  # Monday is 0
