"""A plan as users' programs see it in the answer. Times are "HH:MM" on the local clock."""

import datetime as dt
from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from geoagent.domain.itinerary import FixtureKind


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class TimetableLeg(_Part):
    mode: str
    km: float
    minutes: float
    estimated: bool
    transit_link: str = ""
    over_water: bool = False
    may_cross_water: bool = Field(default=False, description="It counts on a bridge that may not be there")


class TimetableStop(_Part):
    number: int
    id: str = Field(default="", description="Of its pin; edits name a stop by it")
    source_id: str | int | None = Field(default=None, description="The `id` of its row")
    columns: dict[str, Any] = Field(default={}, description="The other cells of its row")
    arrive: str
    leave: str
    leg: TimetableLeg | None = None
    reasons: list[str] = []
    booked: bool = Field(default=False, description="The traveller fixed its time")


class TimetableEnd(_Part):
    """The hotel or station where a day starts or ends."""

    name: str
    asked_as: str = Field(default="", description="The traveller's name for it; empty where they named none")
    time: str
    leg: TimetableLeg | None = None
    lat: float | None = Field(default=None, description="None where the place was not found")
    lon: float | None = None
    notes: list[str] = []


class TimetableBreak(_Part):
    meal: str = Field(description="lunch, dinner or rest")
    start: str
    end: str
    title: str = ""


class TimetableFixture(_Part):
    """A flight, a journey between towns, or a booking at no known place."""

    kind: FixtureKind
    title: str
    start: str
    end: str
    at: str | None = Field(default=None, description="The traveller's own time for it; None for an estimate")
    notes: list[str] = []


class TimetableLine(NamedTuple):
    start: str
    end: str
    title: str
    number: int = 0  # of its pin
    leg: TimetableLeg | None = None
    notes: Sequence[str] = ()

    @property
    def times(self) -> str:
        return self.start if self.start == self.end else f"{self.start}–{self.end}"


class TimetableDay(_Part):
    date: dt.date | None
    stops: list[TimetableStop]
    town: str = ""
    free: bool = False
    start: TimetableEnd | None = None
    end: TimetableEnd | None = None
    breaks: list[TimetableBreak] = []
    fixtures: list[TimetableFixture] = []
    rolls_over: str | None = Field(
        default=None, description="On a day that runs past midnight, earlier times are on the next date"
    )
    directions: list[str] = Field(default=[], description="Google Maps links that cover the day, in order")

    def lines(self, names: Sequence[str]) -> list[TimetableLine]:
        """The whole day in order. `names` are those of the answer's pins."""
        lines = [TimetableLine(each.start, each.end, each.title, notes=each.notes) for each in self.fixtures]
        lines += [TimetableLine(e.time, e.time, e.name, 0, e.leg, e.notes) for e in (self.start, self.end) if e]
        lines += [TimetableLine(s.arrive, s.leave, names[s.number - 1], s.number, s.leg, s.reasons) for s in self.stops]
        lines += [TimetableLine(each.start, each.end, each.title or each.meal.capitalize()) for each in self.breaks]
        return sorted(
            lines, key=lambda line: [(time < (self.rolls_over or ""), time) for time in (line.start, line.end)]
        )


class Timetable(_Part):
    days: list[TimetableDay]
    gave_way: list[str] = Field(default=[], description="The wishes that could not be met")
