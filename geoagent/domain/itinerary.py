"""A trip as the traveller reads it: days, stops and the legs between them."""

import datetime as dt
from dataclasses import dataclass
from typing import Literal

from geoagent.domain.geodesy import Point
from geoagent.domain.remarks import Remark

Mode = Literal["walk", "bike", "drive", "transit"]
Meal = Literal["lunch", "dinner"]
FixtureKind = Literal["arrival", "departure", "transfer", "booking"]
MINUTES_IN_A_DAY = 24 * 60


@dataclass(frozen=True, slots=True, kw_only=True)
class Leg:
    mode: Mode
    km: float
    minutes: float
    estimated: bool
    transit_link: str = ""  # a planner that has the timetables
    over_water: bool = False  # by a ferry, or a bridge that we do not know
    may_cross_water: bool = False  # it counts on a bridge that may not be there


@dataclass(frozen=True, slots=True, kw_only=True)
class Stop:
    number: int  # of its pin
    arrive: dt.time
    leave: dt.time
    leg: Leg | None = None  # the way there
    reasons: tuple[Remark, ...] = ()
    wishes: tuple[str, ...] = ()  # the must-sees and appointments that it meets, in the traveller's words
    booked: bool = False  # the traveller fixed its time, whatever the sources say of its hours


@dataclass(frozen=True, slots=True, kw_only=True)
class Break:
    """A meal for which no place is named, or a rest."""

    meal: Meal | Literal["rest"]
    start: dt.time
    end: dt.time
    label: str = ""  # the traveller's word for it: "nap"


@dataclass(frozen=True, slots=True, kw_only=True)
class Fixture:
    """A part of a day that has no pin: a flight, a journey between towns, or a booking at no known place."""

    kind: FixtureKind
    title: str  # in the map's language
    start: dt.time
    end: dt.time
    at: dt.time | None = None  # the traveller's own time for it, between those two; without one it is our estimate
    path: tuple[Point, ...] = ()  # where it starts and ends, as far as is known
    notes: tuple[Remark, ...] = ()
    wish: str = ""  # a booking in the traveller's words


@dataclass(frozen=True, slots=True, kw_only=True)
class Terminus:
    """The hotel or station where a day begins or ends. It is no stop, and has no pin."""

    name: str
    point: Point
    time: dt.time
    leg: Leg | None = None  # the way there
    wish: str = ""  # in the traveller's words
    is_guess: bool = False  # it was not found, and stands at the middle of its town


@dataclass(frozen=True, slots=True, kw_only=True)
class Day:
    date: dt.date | None
    stops: tuple[Stop, ...]
    timezone: str = ""
    country: str = ""  # whose holidays count
    start: Terminus | None = None
    end: Terminus | None = None
    breaks: tuple[Break, ...] = ()
    directions: tuple[str, ...] = ()  # Google Maps links that cover the day, one after another
    fixtures: tuple[Fixture, ...] = ()
    lodging: str = ""  # of the night after it, in the traveller's words
    town: str = ""
    centre: Point | None = None  # of the town
    region: str = ""  # the ISO 3166-2 code, without its country, of the state whose holidays count
    is_free: bool = False  # the traveller wants nothing planned
    rolls_over: dt.time | None = None  # on a day that runs past midnight, earlier times are on the next date

    def minutes(self, time: dt.time) -> int:
        """From the midnight at which the day begins."""
        is_next_day = self.rolls_over is not None and time < self.rolls_over
        return time.hour * 60 + time.minute + MINUTES_IN_A_DAY * is_next_day

    def moment(self, time: dt.time) -> dt.datetime | None:
        """On the local clock. None where the day has no date."""
        if self.date is None:
            return None
        return dt.datetime.combine(self.date, dt.time()) + dt.timedelta(minutes=self.minutes(time))

    @property
    def parts(self) -> tuple[Stop | Break | Fixture | Terminus, ...]:
        """The whole day in order."""
        parts = (*self.fixtures, self.start, *self.stops, *self.breaks, self.end)
        return tuple(sorted(filter(None, parts), key=self._rank))

    def _rank(self, part: Stop | Break | Fixture | Terminus) -> tuple[int, int]:
        start, end = span_of(part)
        return self.minutes(start), self.minutes(end)

    @property
    def legs(self) -> tuple[Leg, ...]:
        return tuple(part.leg for part in (*self.stops, self.end) if part and part.leg)

    @property
    def walked_km(self) -> float:
        return sum(leg.km for leg in self.legs if leg.mode == "walk")

    @property
    def hours(self) -> str:
        """ "09:00–17:30", breaks aside. Empty where nothing is planned."""
        spans = [span_of(part) for part in self.parts if part not in self.breaks]
        return f"{spans[0][0]:%H:%M}–{max((end for _, end in spans), key=self.minutes):%H:%M}" if spans else ""


def span_of(part: Stop | Break | Fixture | Terminus) -> tuple[dt.time, dt.time]:
    match part:
        case Stop():
            return part.arrive, part.leave
        case Terminus():
            return part.time, part.time
    return part.start, part.end


@dataclass(frozen=True, slots=True)
class Itinerary:
    days: tuple[Day, ...]
    gave_way: tuple[str, ...] = ()  # the wishes that could not be met, in the traveller's words
    is_past: bool = False  # a record of what happened, and no plan
    excuses: tuple[Remark, ...] = ()  # for each wish that gave way, why
