"""What the trip skills hand to one another."""

import datetime as dt
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from geoagent.domain.itinerary import Meal, Mode
from geoagent.domain.locations import Area
from geoagent.domain.places import Places
from geoagent.domain.remarks import Remark
from geoagent.domain.trip_limits import Favour, Pace

if TYPE_CHECKING:
    from geoagent.trips.planner import Plan

Unmet = tuple[str, Remark]  # a wish in the traveller's words, and why it gave way


@dataclass(frozen=True, slots=True, kw_only=True)
class TripDay:
    """What sets one day apart from the rest."""

    number: int
    around: Area | None = None
    day_trip: bool = False
    base: Area | None = None
    start: dt.time | None = None
    end: dt.time | None = None
    start_at: Area | str | None = None
    end_at: Area | str | None = None
    pace: Pace | None = None
    mode: Mode | None = None
    max_walk_km: float | None = None
    min_stops: int | None = None
    max_stops: int | None = None
    interests: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    must_see: tuple[str, ...] = ()
    lunch_break: bool = True
    free: bool = False
    rain: bool = False
    keep: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    fill: bool = True

    def __str__(self) -> str:
        where = f" in {self.around.anchor.name}" if self.around else ""
        return f"day {self.number}{where}" + (f", keeping {len(self.keep)} stops" if self.keep else "")


@dataclass(frozen=True, slots=True, kw_only=True)
class Visit:
    name: str
    place: Area | None = None
    pin: str = ""
    topic: str = ""
    day: int | None = None
    on: dt.date | None = None
    at: dt.time | None = None
    earliest: dt.time | None = None
    latest: dt.time | None = None
    minutes: int | None = None
    meal: Meal | None = None
    before: str = ""
    booked: bool = False
    held: bool = False

    def __str__(self) -> str:
        when = (self.on or (self.day and f"day {self.day}"), self.at and f"{self.at:%H:%M}")
        return ", ".join(map(str, filter(None, (self.name, *when))))


@dataclass(frozen=True, slots=True, kw_only=True)
class Lodging:
    place: Area | str
    town: Area | None = None
    first_night: int | None = None
    nights: int | None = None

    def __str__(self) -> str:
        return f"nights at {self.place if isinstance(self.place, str) else self.place.anchor.name}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Passage:
    role: Literal["arrival", "departure", "transfer"]
    at: dt.time
    day: int | None = None
    place: Area | str | None = None
    by: Literal["flight", "train"] | None = None
    until: dt.time | None = None

    def __str__(self) -> str:
        return f"{self.role} at {self.at:%H:%M}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Pause:
    purpose: Meal | Literal["rest"]
    start: dt.time
    end: dt.time
    days: tuple[int, ...] = ()

    def __str__(self) -> str:
        return f"{self.purpose}, {self.start:%H:%M}–{self.end:%H:%M}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Order:
    """The arguments of `plan_trip`, whose names are not yet resolved."""

    days: int
    around: Area | None
    first_day: dt.date | None
    latest_first_day: dt.date | None
    start: dt.time | None
    end: dt.time | None
    start_at: Area | str | None
    end_at: Area | str | None
    interests: tuple[str, ...]
    only_interests: bool
    only: frozenset[str] | None
    without: tuple[str, ...]
    must_see: tuple[str, ...]
    skip: tuple[str, ...]
    visited: tuple[str, ...]
    visits: tuple[Visit, ...]
    lodgings: tuple[Lodging, ...]
    passages: tuple[Passage, ...]
    pauses: tuple[Pause, ...]
    meals: tuple[Meal, ...]
    lunch_break: bool
    pace: Pace
    mode: Mode | None
    max_walk_km: float | None
    children: bool
    favour: Favour
    special_days: tuple[TripDay, ...]
    language: str

    def day(self, number: int) -> TripDay:
        return next((day for day in reversed(self.special_days) if day.number == number), TripDay(number=number))


@dataclass(frozen=True, slots=True, kw_only=True)
class Trip:
    plan: "Plan"
    places: Places
    unmet: tuple[Unmet, ...]
    notes: tuple[Remark, ...] = ()

    def __str__(self) -> str:
        stops = " + ".join(str(len(day.stops)) for day in self.plan.days)
        return f"{stops} stops, chosen from {len(self.places.items):,} places"
