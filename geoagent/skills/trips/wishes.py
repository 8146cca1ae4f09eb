"""Skills that each put one wish into the form that `plan_trip` takes."""

from dataclasses import replace
from datetime import date, time
from typing import Literal

from geoagent.domain.errors import SkillError
from geoagent.domain.itinerary import Meal, Mode
from geoagent.domain.locations import Area
from geoagent.domain.trip_limits import Pace
from geoagent.skills.context import Context
from geoagent.skills.trips.values import Lodging, Passage, Pause, TripDay, Visit

_LONGEST_STAY = 20 * 60


def trip_day(
    ctx: Context,
    number: int,
    around: Area | None = None,
    start: time | None = None,
    end: time | None = None,
    start_at: Area | str | None = None,
    pace: Pace | None = None,
    max_walk_km: float | None = None,
    interests: list[str] | None = None,
    must_see: list[str] | None = None,
    keep: list[str] | None = None,
    fill: bool = True,
    names: list[str] | None = None,
    end_at: Area | str | None = None,
    mode: Mode | None = None,
    without: list[str] | None = None,
    lunch_break: bool = True,
    day_trip: bool = False,
    free: bool = False,
    rain: bool = False,
    min_stops: int | None = None,
    max_stops: int | None = None,
    base: Area | None = None,
) -> TripDay:
    """Wishes for one day of a trip, for `special_days`. What is left out is as on the other days.

    Args:
        number: Which day, from 1.
        around: Where that day is spent.
        start: When it starts.
        end: When it must be over.
        start_at: Where it starts.
        pace: How full it is.
        max_walk_km: The most walking between its stops.
        interests: Topics for that day.
        must_see: Names or kinds of place that it must include.
        keep: The ids of an earlier plan's stops, in order. One that cannot stay is replaced.
        fill: Whether other stops may join those.
        names: Of those stops, to find them again where `places` lacks them.
        end_at: Where it ends.
        mode: How to get about.
        without: Topics to leave out of it.
        lunch_break: Leave time for lunch.
        day_trip: It starts and ends in another town.
        free: Plan nothing but its bookings.
        rain: Choose indoor stops.
        min_stops: How many to aim for at the least, meals aside.
        max_stops: The most, meals aside.
        base: The town that a day trip sets out from. By default, that of the day before.
    """
    return TripDay(
        number=number,
        around=around,
        day_trip=day_trip,
        base=base,
        start=start,
        end=end,
        start_at=start_at,
        end_at=end_at,
        pace=pace,
        mode=mode,
        max_walk_km=max_walk_km,
        interests=tuple(interests or ()),
        without=tuple(without or ()),
        must_see=tuple(must_see or ()),
        lunch_break=lunch_break,
        free=free,
        rain=rain,
        min_stops=min_stops,
        max_stops=max_stops,
        keep=tuple(keep or ()),
        names=tuple(names or ()),
        fill=fill,
    )


def appointment(
    ctx: Context,
    name: str,
    at: time,
    day: int | None = None,
    on: date | None = None,
    minutes: int | None = None,
    meal: Meal | None = None,
    pin: str = "",
    topic: str = "",
    place: Area | None = None,
    before: str = "",
    held: bool = False,
) -> Visit:
    """A booking, such as a timed ticket, for `appointments`. Its time is kept even if the place is not found.

    Args:
        name: The place.
        at: When the visit starts.
        day: Which day, from 1. By default, whichever suits.
        on: Its date, in place of `day`.
        minutes: How long it lasts.
        meal: The meal that it is.
        pin: The id that the place has in an earlier answer.
        topic: Its kind, where the traveller did not name the place.
        place: Its position, in place of looking the name up.
        before: The id of a stop that must come later that day.
        held: If it cannot be kept, ask the traveller and make no plan.
    """
    wish = visit(ctx, name, day, on, at, minutes=minutes, meal=meal, pin=pin, topic=topic, place=place, held=held)
    return replace(wish, before=before, booked=True)


def visit(
    ctx: Context,
    name: str,
    day: int | None = None,
    on: date | None = None,
    at: time | None = None,
    earliest: time | None = None,
    latest: time | None = None,
    minutes: int | None = None,
    meal: Meal | None = None,
    pin: str = "",
    topic: str = "",
    place: Area | None = None,
    before: str = "",
    held: bool = False,
) -> Visit:
    """A must-see with a day, a time of day or a length of stay, for `visits`. It keeps to opening hours.

    Args:
        name: The place.
        day: Which day, from 1.
        on: Its date, in place of `day`.
        at: When to arrive.
        earliest: The earliest time to arrive.
        latest: The latest time to arrive.
        minutes: How long to stay.
        meal: The meal that it is.
        pin: The id that the place has in an earlier answer.
        topic: Any place of this kind will do, and `name` is only what to call the wish.
        place: Its position, in place of looking the name up.
        before: The id of a stop that must come later that day.
        held: If it cannot be met, ask the traveller and make no plan.
    """
    return Visit(
        name=name,
        pin=pin,
        topic=topic,
        place=place,
        day=day,
        on=on,
        at=at,
        earliest=earliest,
        latest=latest,
        minutes=_checked(minutes),
        meal=meal,
        before=before,
        held=held,
    )


def lodging(
    ctx: Context, place: Area | str, town: Area | None = None, first_night: int | None = None, nights: int | None = None
) -> Lodging:
    """Where the traveller sleeps, for `lodgings`. Days there start and end at it.

    Args:
        place: A hotel, or what it is near. One that is not found stands at the middle of its town.
        town: By default, the one that it lies in.
        first_night: The day, from 1, on whose evening the stay begins.
        nights: By default, all those in its town.
    """
    return Lodging(place=place, town=town, first_night=first_night, nights=nights)


def passage(
    ctx: Context,
    role: Literal["arrival", "departure", "transfer"],
    at: time,
    day: int | None = None,
    place: Area | str | None = None,
    by: Literal["flight", "train"] | None = None,
    until: time | None = None,
) -> Passage:
    """The traveller's own flight or train, for `passages`. Time is left for the way, the bags and checking in.

    Args:
        role: In, out, or on to another of the trip's towns.
        at: When an arrival lands, or the others leave.
        day: From 1. By default the first day, the last, or the day on which the town changes.
        place: The airport or station; for a transfer, the town that it goes to.
        by: By default, what suits the place.
        until: When a transfer arrives.
    """
    return Passage(role=role, at=at, day=day, place=place, by=by, until=until)


def pause(
    ctx: Context, purpose: Literal["lunch", "dinner", "rest"], start: time, end: time, days: list[int] | None = None
) -> Pause:
    """A meal or a rest at a set time, for `pauses`.

    Args:
        purpose: What it is for.
        start: When it starts.
        end: When it ends.
        days: Which days, from 1. By default, all.
    """
    return Pause(purpose=purpose, start=start, end=end, days=tuple(days or ()))


def _checked(minutes: int | None) -> int | None:
    if minutes is not None and not 1 <= minutes <= _LONGEST_STAY:
        raise SkillError(f"a stay must last from 1 to {_LONGEST_STAY:,} minutes")
    return minutes
