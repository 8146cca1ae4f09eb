"""All that the user wants, as data. Planners, skills and inspection see this, and never the words."""

from dataclasses import dataclass, replace
from datetime import date, time
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import Discriminator, Field

from geoagent.domain.itinerary import Meal, Mode
from geoagent.domain.locations import Direction
from geoagent.domain.problems import Problem
from geoagent.domain.references import DayRef, Named, Pin, PlaceRef, Span, Strict, Words, by_tag, identity, tagged_by

Goal = Literal[
    "search", "locate", "route", "measure", "compare", "midpoint", "trip", "around", "recap", "problem", "other"
]
Source = Literal["words", "control", "default", "model"]
DayPart = Literal["morning", "afternoon", "evening"]
DemandKey = Literal[
    "free", "cheap", "max_price", "wheelchair", "family", "indoor", "outdoor", "vegetarian", "vegan", "halal",
    "gluten_free", "dogs", "wifi", "has", "open", "open_late", "open_always", "timing",
]  # fmt: skip
Compass = Literal["northernmost", "southernmost", "easternmost", "westernmost"]
Measure = Literal["fame", "size", "nearest", "farthest", "earliest", "latest", Compass]
Count = Annotated[int, Field(ge=1, le=10_000)]
Km = Annotated[float, Field(gt=0, le=20_040)]
Minutes = Annotated[float, Field(gt=0, le=14_400)]
Weekday = Annotated[int, Field(ge=0, le=6, description="Monday is 0")]
Day = Annotated[date, Field(ge=date(1800, 1, 1), le=date(2200, 12, 31))]


class _Kind(Strict):
    """What a kind of wish says of itself. Its words are under `wish.KIND` in the message catalogue."""

    __slots__ = ()
    offered_for: ClassVar[tuple[Goal, ...]] = ()  # by the web app's menu
    hint: ClassVar[str] = ""  # what a model is told of it, after its fields

    @property
    def slot(self) -> object:
        """Two wishes of one slot cannot both hold. Unless a kind says otherwise, there is one for each day."""
        return type(self), getattr(self, "on", None)

    @property
    def mistake(self) -> str:
        """A field, and what is wrong with it beside the others."""
        return ""


@dataclass(frozen=True, slots=True, kw_only=True)
class _Wish(_Kind):
    id: str = ""  # `apply` gives it one, which lasts
    source: Source = "control"
    cited: tuple[Span, ...] = ()

    @property
    def bare(self) -> Self:
        """Equal for two that ask the same, whoever made them and from whichever words."""
        return replace(self, id="", source="words", cited=())


class TripWish(_Wish):
    """One that only a trip has use for."""

    __slots__ = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Where(_Wish):
    """Where to look, or a trip's destination.

    Several `in` or `near` areas add up, as do several `only`, which narrow them. `between` is an end of a corridor.
    """

    kind: Literal["where"] = "where"
    place: PlaceRef
    relation: Literal["in", "near", "only", "outside", "between", "day_trip"] = "in"
    direction: Direction | None = None
    days: Count | None = None  # of a trip, spent there
    on: DayRef | None = None

    offered_for = ("search",)
    hint = "The area searched, or a trip's towns in order. Several add up; `only` narrows; `between` ends a corridor"

    @property
    def slot(self) -> object:
        return Where, identity(self.place), self.on, self.relation == "only", self.days and self.cited


@dataclass(frozen=True, slots=True, kw_only=True)
class Reach(_Wish):
    """How far from the area to look, by distance or by travel time."""

    kind: Literal["reach"] = "reach"
    km: Km | None = None
    minutes: Minutes | None = None
    at_least: bool = False

    offered_for = ("search", "around")
    hint = "The radius, only if stated"

    @property
    def slot(self) -> object:
        return Reach, self.at_least

    @property
    def mistake(self) -> str:
        return "" if self.km or self.minutes else "km: Give km or minutes."


@dataclass(frozen=True, slots=True, kw_only=True)
class Waypoint(_Wish):
    """A place to pin or compare (`shown`), a part of a way, or where the user lives, which is never searched.

    A comparison measures from `from`.
    """

    kind: Literal["waypoint"] = "waypoint"
    place: PlaceRef
    role: Literal["shown", "from", "via", "to", "home"] = "shown"

    hint = (
        "What to pin, compare (measured from `from`) or travel through; `home` is where the user lives. "
        "In a search, `from` settles namesakes and is what `nearest` measures from"
    )

    @property
    def slot(self) -> object:
        return Waypoint, self.role, None if self.role in ("from", "to") else identity(self.place)


@dataclass(frozen=True, slots=True, kw_only=True)
class Interest(_Wish):
    """A topic of the vocabulary, or the user's own words for one. `only` allows a trip nothing else."""

    kind: Literal["interest"] = "interest"
    topic: Words
    stance: Literal["wanted", "only", "unwanted"] = "wanted"
    on: DayRef | None = None

    offered_for = ("search", "around", "trip")

    @property
    def slot(self) -> object:
        return Interest, self.topic, self.on

    @property
    def is_wanted(self) -> bool:
        return self.stance != "unwanted"


@dataclass(frozen=True, slots=True, kw_only=True)
class Dates(_Wish):
    """Days that are wanted, or not. Several add up, so a period can have gaps. Either end may be open."""

    kind: Literal["dates"] = "dates"
    start: Day | None = None
    end: Day | None = None
    weekdays: tuple[Weekday, ...] = ()
    excluded: bool = False

    offered_for = ("search", "trip")
    hint = "0 is Monday"

    @property
    def slot(self) -> object:
        return Dates, self.start, self.end, self.weekdays

    @property
    def mistake(self) -> str:
        if self.start and self.end and self.end < self.start:
            return "end: It is before the start."
        return "" if self.start or self.end or self.weekdays else "start: Give a start, an end or weekdays."


@dataclass(frozen=True, slots=True, kw_only=True)
class Money(Strict):
    amount: Annotated[float, Field(ge=0)]
    currency: Annotated[str, Field(pattern="^([A-Z]{3})?$")] = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Demand(_Wish):
    """What each place must be or have.

    `open` is from `at` to `until` on the request's dates; with none of them, now. `timing` is when an event is on.
    """

    kind: Literal["demand"] = "demand"
    key: DemandKey
    price: Money | None = None  # of max_price
    topic: str = ""  # of has
    at: time | None = None
    until: time | None = None
    part: DayPart | None = None
    on: DayRef | None = None

    offered_for = ("search", "around", "trip")
    hint = "Topic: of has"

    @property
    def slot(self) -> object:
        return Demand, self.key, self.topic, self.on

    @property
    def mistake(self) -> str:
        if self.key == "max_price" and self.price is None:
            return "price: max_price needs one."
        return "topic: `has` needs one." if self.key == "has" and not self.topic else ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Rank(_Wish):
    """The order of the pins, and how many to keep."""

    kind: Literal["rank"] = "rank"
    by: Measure = "fame"
    count: Count | None = None

    offered_for = ("search",)


@dataclass(frozen=True, slots=True, kw_only=True)
class Transport(_Wish):
    kind: Literal["transport"] = "transport"
    mode: Mode
    on: DayRef | None = None

    offered_for = ("trip",)


@dataclass(frozen=True, slots=True, kw_only=True)
class Units(_Wish):
    kind: Literal["units"] = "units"
    unit: Literal["km", "mi"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Omission(_Wish):
    """One place that stays off the map or the plan."""

    kind: Literal["omission"] = "omission"
    place: PlaceRef
    why: Literal["unwanted", "seen"] = "unwanted"

    offered_for = ("search",)

    @property
    def slot(self) -> object:
        return identity(self.place)


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection(_Wish):
    """Only these pins stay."""

    kind: Literal["selection"] = "selection"
    pins: tuple[Pin, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Relocation(_Wish):
    """A misplaced pin belongs at or in `to`, or at its rival of that rank; with neither, wherever is next best."""

    kind: Literal["relocation"] = "relocation"
    pin: Pin
    to: PlaceRef | None = None
    rival: Count | None = None
    location: str = ""  # filled in: the id of that rival, or else of the position that was turned down

    @property
    def slot(self) -> object:
        return Relocation, self.pin.id, self.to, self.rival, self.pin.lat, self.pin.lon


@dataclass(frozen=True, slots=True, kw_only=True)
class Length(TripWish):
    """A whole trip's, in days or, for part of one day, in minutes."""

    kind: Literal["length"] = "length"
    days: Count | None = None
    minutes: Minutes | None = None

    hint = "Minutes: part of a day"

    @property
    def mistake(self) -> str:
        return "" if self.days or self.minutes else "days: Give days or minutes."


@dataclass(frozen=True, slots=True, kw_only=True)
class DayEdge(TripWish):
    """When or where a day starts or ends; without `on`, every day. An end before the start is after midnight."""

    kind: Literal["day_edge"] = "day_edge"
    edge: Literal["start", "end"]
    at: time | None = None
    place: PlaceRef | None = None
    on: DayRef | None = None

    @property
    def slot(self) -> object:
        return DayEdge, self.edge, self.on


@dataclass(frozen=True, slots=True, kw_only=True)
class Passage(TripWish):
    """The traveller's own flight or train: in, out, or on to another town. `at` is when it lands, or else leaves."""

    kind: Literal["passage"] = "passage"
    role: Literal["arrival", "departure", "transfer"]
    place: PlaceRef | None = None  # the airport or station; for a transfer, the town that it goes to
    on: DayRef | None = None
    at: time | None = None
    by: Literal["flight", "train"] | None = None
    until: time | None = None  # when a transfer arrives

    @property
    def slot(self) -> object:
        return Passage, self.role, self.role == "transfer" and (self.on, identity(self.place))


@dataclass(frozen=True, slots=True, kw_only=True)
class Lodging(TripWish):
    """A hotel, or what it is near. It serves the town that it lies in, unless `town` or `on` say otherwise."""

    kind: Literal["lodging"] = "lodging"
    place: PlaceRef
    town: PlaceRef | None = None
    on: DayRef | None = None  # its first night
    nights: Count | None = None

    offered_for = ("trip",)

    @property
    def slot(self) -> object:
        return Lodging, self.on, identity(self.town or self.place)


@dataclass(frozen=True, slots=True, kw_only=True)
class Visit(TripWish):
    """A place that must be in the plan. A booking holds its day and time through every later change."""

    kind: Literal["visit"] = "visit"
    place: PlaceRef
    on: DayRef | None = None
    at: time | None = None
    part: DayPart | None = None
    minutes: Minutes | None = None
    meal: Meal | None = None
    booked: bool = False
    locked: bool = False
    before: Pin | None = None  # a stop that comes later on its day
    held: bool = False  # a change that would lose it is not made, but put to the user

    hint = "A must-see or a booking"

    @property
    def slot(self) -> object:
        """That of an omission of the same place."""
        return identity(self.place) if isinstance(self.place, Named | Pin) else (Visit, self.place, self.on)


@dataclass(frozen=True, slots=True, kw_only=True)
class Pause(TripWish):
    """A meal or a rest with no named place; without `on`, every day."""

    kind: Literal["pause"] = "pause"
    purpose: Literal["lunch", "dinner", "rest"]
    at: time | None = None
    until: time | None = None
    topic: str = ""  # what to eat
    skipped: bool = False
    on: DayRef | None = None

    offered_for = ("trip",)

    @property
    def slot(self) -> object:
        return Pause, self.purpose, self.on


@dataclass(frozen=True, slots=True, kw_only=True)
class FreeDay(TripWish):
    kind: Literal["free_day"] = "free_day"
    on: DayRef
    part: DayPart | None = None

    @property
    def slot(self) -> object:
        return FreeDay, self.on, self.part


@dataclass(frozen=True, slots=True, kw_only=True)
class Pace(TripWish):
    kind: Literal["pace"] = "pace"
    pace: Literal["relaxed", "normal", "packed"]
    on: DayRef | None = None

    offered_for = ("trip",)


@dataclass(frozen=True, slots=True, kw_only=True)
class StopCount(TripWish):
    """How many stops a day has, meals aside. `about` is that many, or one fewer; a short day may have fewer still."""

    kind: Literal["stop_count"] = "stop_count"
    count: Annotated[int, Field(ge=1, le=100)]
    bound: Literal["at_most", "about", "at_least"] = "about"
    on: DayRef | None = None

    offered_for = ("trip",)
    hint = "Stops a day"


@dataclass(frozen=True, slots=True, kw_only=True)
class Favour(TripWish):
    kind: Literal["favour"] = "favour"
    favour: Literal["famous", "compact", "offbeat"]

    offered_for = ("trip",)


@dataclass(frozen=True, slots=True, kw_only=True)
class Walking(TripWish):
    """The most walking between stops in a day. With no figure, it is "little"."""

    kind: Literal["walking"] = "walking"
    km: Km | None = None
    on: DayRef | None = None

    offered_for = ("trip",)
    hint = 'A day at most; no km for "little"'


@dataclass(frozen=True, slots=True, kw_only=True)
class Underway(TripWish):
    """The rest of today starts where the traveller is, now or at that time."""

    kind: Literal["underway"] = "underway"
    at: time | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Suggested(Strict):
    name: Words
    within: Words  # its town or region
    why: Annotated[str, Field(max_length=300)] = ""
    usually: Annotated[str, Field(max_length=300)] = ""  # the time of year of an event there


@dataclass(frozen=True, slots=True, kw_only=True)
class Suggestions(_Wish):
    """Places that a model named, where the sources gave too little. They last as long as the search has that topic."""

    kind: Literal["suggestions"] = "suggestions"
    places: Annotated[tuple[Suggested, ...], Field(max_length=50)]
    topic: Annotated[str, Field(max_length=300)] = ""


Wish = Annotated[
    Where | Reach | Waypoint | Interest | Dates | Demand | Rank | Transport | Units | Omission | Selection | Relocation
    | Length | DayEdge | Passage | Lodging | Visit | Pause | FreeDay | Pace | StopCount | Favour | Walking
    | Underway | Suggestions,
    Discriminator("kind"),
    tagged_by("kind"),
]  # fmt: skip
KINDS: dict[str, Any] = by_tag(Wish, "kind")
W = TypeVar("W", bound=_Wish)


@dataclass(frozen=True, slots=True, kw_only=True)
class Question(Strict):
    """Something to be told, about the `places`, or else about all the pins or the plan.

    `distance` is between its two places. `which` picks the pins that fit `wishes`, such as a demand or a rank.
    """

    about: Literal["when", "where", "hours", "price", "details", "distance", "day", "count", "which"]
    places: tuple[PlaceRef, ...] = ()
    on: DayRef | None = None
    at: time | None = None
    wishes: tuple[Wish, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class PlannedTime(Strict):
    id: str  # of the stop
    arrive: time
    leave: time


@dataclass(frozen=True, slots=True, kw_only=True)
class PlannedDay(Strict):
    """One day of the plan that stands, which later changes leave alone unless they name it."""

    stops: tuple[Pin, ...] = ()  # in order
    fill: bool = False  # whether other stops may join them
    town: PlaceRef | None = None  # that it was planned for; None on a new day trip, which any stay may take
    date: Day | None = None  # the rest is what the last plan gave, and asks for nothing
    starts: time | None = None
    ends: time | None = None
    times: tuple[PlannedTime, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Request(Strict):
    version: Literal[1] = 1
    goal: Goal = "search"
    language: Annotated[str, Field(max_length=16)] = "en"
    title: Annotated[str, Field(max_length=300)] = ""  # to head the map with, and never to read
    wishes: Annotated[tuple[Wish, ...], Field(max_length=2_000)] = ()
    plan: tuple[PlannedDay, ...] = ()
    asked: Question | None = None  # this turn's
    unread: tuple[Span, ...] = ()  # this turn's
    problem: Problem | None = None

    def having(self, kind: type[W]) -> list[W]:
        return [wish for wish in self.wishes if isinstance(wish, kind)]

    def last(self, kind: type[W]) -> W | None:
        return next(reversed(self.having(kind)), None)

    @property
    def wanted_topics(self) -> list[str]:
        return [each.topic for each in self.having(Interest) if each.is_wanted]
