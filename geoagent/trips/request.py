"""A traveller's wishes with every name resolved: the planner's input.

Times are minutes from the midnight at which their day begins, so those of a late night are over 1,440.
"""

import datetime as dt
from dataclasses import dataclass
from typing import Literal

from geoagent.domain.geodesy import Point
from geoagent.domain.itinerary import FixtureKind, Meal, Mode
from geoagent.domain.locations import Area
from geoagent.domain.remarks import Remark, remark
from geoagent.domain.trip_limits import MAX_DAYS, USUAL_START, Favour, Pace
from geoagent.trips.hours import DAY_END, Window, minutes_of

LUNCH_MINUTES = 50
MEAL_STARTS: dict[Meal, Window] = {"lunch": Window(11 * 60 + 30, 14 * 60), "dinner": Window(18 * 60, 20 * 60 + 30)}
NIGHT_END = DAY_END + 6 * 60
_SHORTEST_OUTING = 4 * 60


@dataclass(frozen=True, slots=True, kw_only=True)
class Tempo:
    hours: int
    latest_end: int
    stops: int
    lingering: float


TEMPOS: dict[Pace, Tempo] = {
    "relaxed": Tempo(hours=8, latest_end=18 * 60, stops=4, lingering=1.2),
    "normal": Tempo(hours=9, latest_end=19 * 60, stops=6, lingering=1.0),
    "packed": Tempo(hours=11, latest_end=21 * 60, stops=11, lingering=0.8),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Spot:
    """Where a day starts or ends."""

    name: str
    point: Point
    wish: str = ""
    is_guess: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Block:
    """Time that is set aside wherever the traveller happens to be."""

    kind: Meal | Literal["rest", "booking"]
    start: int
    end: int
    label: str = ""
    meal: Meal | None = None
    margin: int = 0  # on each side, for the way to a place that is not known

    @property
    def span(self) -> Window:
        return Window(self.start - self.margin, self.end + self.margin)


@dataclass(frozen=True, slots=True, kw_only=True)
class TimedPassage:
    """A way into a town or out of it, from door to door."""

    kind: FixtureKind
    title: str
    start: int
    end: int
    at: int | None = None  # the traveller's own time
    path: tuple[Point, ...] = ()
    notes: tuple[Remark, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class DayRequest:
    number: int
    date: dt.date | None = None
    area: Area | None = None
    region: str = ""
    start: int = minutes_of(USUAL_START)
    stated_end: int | None = None
    bounds: Window = Window(0, NIGHT_END)  # what the passages leave. Only a booking may use it beyond start and end
    start_at: Spot | None = None
    end_at: Spot | None = None
    lodging: Spot | None = None
    passages: tuple[TimedPassage, ...] = ()
    blocks: tuple[Block, ...] = ()  # in order
    pace: Pace = "normal"
    mode: Mode | None = None
    max_walk_km: float | None = None
    min_stops: int | None = None  # an aim, where the most is a limit
    max_stops: int | None = None
    interests: tuple[str, ...] = ()  # besides the trip's
    without: tuple[str, ...] = ()  # likewise
    has_lunch_break: bool = True
    has_children: bool = False
    is_free: bool = False
    is_wet: bool = False
    is_day_trip: bool = False
    base: Area | None = None  # of a day trip
    keep: tuple[str, ...] = ()
    fill: bool = True

    @property
    def end(self) -> int:
        """Of the whole day. Unless the traveller set one, an evening event or a dinner may run late."""
        return min(self.bounds.closes, DAY_END - 1 if self.stated_end is None else self.stated_end)

    @property
    def sightseeing_end(self) -> int:
        if self.stated_end is not None:
            return self.end
        tempo = TEMPOS[self.pace]
        usual = max(self.start + _SHORTEST_OUTING, min(self.start + tempo.hours * 60, tempo.latest_end))
        after_a_journey = tempo.latest_end + (0 if self.has_children else 120)
        return min(self.end, usual, after_a_journey if self.passages else usual)

    @property
    def stops(self) -> int:
        """How many full stops suit it."""
        wanted = max(TEMPOS[self.pace].stops, self.min_stops or 0)
        return min(wanted, self.max_stops or wanted)

    def spans(self, meal: Meal) -> bool:
        starts = MEAL_STARTS[meal]
        return self.start <= starts.opens + 30 and self.end >= min(starts.closes, starts.opens + 120)

    def outside_blocks(self, window: Window) -> list[Window]:
        pieces, opens = [], window.opens
        for block in self.blocks:
            pieces.append(Window(opens, min(window.closes, block.span.opens)))
            opens = max(opens, block.span.closes)
        return [piece for piece in (*pieces, Window(opens, window.closes)) if piece.opens < piece.closes]

    def first_gap(self, now: int, minutes: int) -> int:
        """The first moment from `now` at which that long is clear of blocks."""
        for block in self.blocks:
            if now + minutes > block.span.opens and now < block.span.closes:
                now = block.span.closes
        return now


@dataclass(frozen=True, slots=True, kw_only=True)
class Demand:
    """A must-see, or with a time a booking."""

    words: str
    place: str = ""  # its id
    day: int | None = None
    at: int | None = None
    between: Window | None = None  # the first and the last minute at which to arrive
    minutes: int | None = None
    meal: Meal | None = None
    before: str = ""  # the id of a stop that comes later on the same day
    is_paid_for: bool = True  # so its time holds whatever the sources say of the hours
    held: bool = False  # no plan is made without it

    def is_met(self, day: int, arrive: int, leave: int) -> bool:
        is_in_time = self.between is None or self.between.opens <= arrive <= self.between.closes
        return (
            self.day in (None, day)
            and self.at in (None, arrive)
            and self.minutes in (None, leave - arrive)
            and is_in_time
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class TripRequest:
    days: tuple[DayRequest, ...]
    interests: tuple[str, ...] = ()
    words: tuple[str, ...] = ()  # interests that are no topic
    only_interests: bool = False
    only: frozenset[str] | None = None  # ids
    without: tuple[str, ...] = ()
    skip: frozenset[str] = frozenset()  # ids
    visited: frozenset[str] = frozenset()
    demands: tuple[Demand, ...] = ()
    meals: tuple[Meal, ...] = ()  # to name a restaurant for
    has_lunch_break: bool = True
    favour: Favour = "famous"
    children: bool = False
    own_list: bool = False  # the traveller chose the places, so none is too obscure
    country: str = ""
    timezone: str = ""
    language: str = "en"

    @property
    def all_interests(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.interests, *(topic for day in self.days for topic in day.interests))))

    @property
    def has_children(self) -> bool:
        return self.children or "family" in self.interests

    def wants(self, meal: Meal, day: DayRequest) -> bool:
        """Whether time must still be found for the meal."""
        if not (meal in self.meals or (meal == "lunch" and self.has_lunch_break)) or not day.spans(meal):
            return False
        if day.is_free or (meal == "lunch" and not day.has_lunch_break):
            return False
        starts = MEAL_STARTS[meal]
        gaps = day.outside_blocks(Window(starts.opens, starts.closes + LUNCH_MINUTES))
        has_room = any(gap.closes - gap.opens >= LUNCH_MINUTES for gap in gaps)
        return has_room and not any(block.meal == meal for block in day.blocks)

    def country_of(self, day: DayRequest) -> str:
        return (day.area and day.area.anchor.country) or self.country

    def timezone_of(self, day: DayRequest) -> str:
        return (day.area and day.area.anchor.timezone) or self.timezone


def end_after(start: dt.time | None, end: dt.time) -> int:
    """An end in the small hours is that of the night after."""
    minutes = minutes_of(end)
    is_next_day = end <= (start or USUAL_START) and minutes + DAY_END <= NIGHT_END and end != start
    return minutes + DAY_END * is_next_day


def objection_to_length(days: int) -> Remark | None:
    return None if 1 <= days <= MAX_DAYS else remark("trip_length", days=f"{days:,}", most=MAX_DAYS)


def objection_to_times(start: dt.time | None, end: dt.time | None) -> Remark | None:
    start = USUAL_START if start is None else start
    if end is not None and end_after(start, end) <= minutes_of(start):
        return remark("trip_ends_before_start", start=f"{start:%H:%M}", end=f"{end:%H:%M}")
    return None
