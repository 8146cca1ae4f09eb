"""Skills that plan the days of a trip."""

from dataclasses import replace
from datetime import date, time

from geoagent.domain.itinerary import Meal, Mode
from geoagent.domain.locations import Area
from geoagent.domain.maps import Map
from geoagent.domain.places import Places
from geoagent.domain.trip_limits import Favour, Pace
from geoagent.skills.context import Context
from geoagent.skills.maps.areas import checked_radius
from geoagent.skills.trips.values import Lodging, Order, Passage, Pause, Trip, TripDay, Visit
from geoagent.trips.areas import with_reach
from geoagent.trips.travel import Travel


def trip_area(ctx: Context, around: Area, radius_km: float | None = None) -> Area:
    """The area that a day out in a place covers. Search within it, and plan around it.

    Args:
        around: A town, a district, a region or a position.
        radius_km: By default, what suits the place.
    """
    return with_reach(around if radius_km is None else replace(around, radius_km=checked_radius(radius_km), members=()))


def plan_trip(
    ctx: Context,
    places: Places,
    around: Area | None = None,
    days: int = 1,
    first_day: date | None = None,
    latest_first_day: date | None = None,
    start: time | None = None,
    end: time | None = None,
    start_at: Area | str | None = None,
    end_at: Area | str | None = None,
    interests: list[str] | None = None,
    only_interests: bool = False,
    without: list[str] | None = None,
    must_see: list[str] | None = None,
    skip: list[str] | None = None,
    visited: list[str] | None = None,
    appointments: list[Visit] | None = None,
    meals: list[Meal] | None = None,
    lunch_break: bool = True,
    pace: Pace = "normal",
    mode: Mode | None = None,
    max_walk_km: float | None = None,
    favour: Favour = "famous",
    special_days: list[TripDay] | None = None,
    language: str = "en",
    visits: list[Visit] | None = None,
    only: list[str] | None = None,
    lodgings: list[Lodging] | None = None,
    passages: list[Passage] | None = None,
    pauses: list[Pause] | None = None,
    children: bool = False,
) -> Trip:
    """Choose and time the stops of each day, within opening hours. It says which wishes gave way, and why.

    Args:
        places: What to choose from. Give it many: all the attractions, and the interests.
        around: Where the trip is.
        days: How many, from 1 to 21.
        first_day: The date of day 1. Without it, closing days are only warned of and events are left out.
        latest_first_day: Where the trip may start later, to catch an event.
        start: When each day starts; 09:00 by default.
        end: When each day must be over; up to 06:00 the next morning.
        start_at: Where each day starts, such as the hotel or a station.
        end_at: Where each day ends.
        interests: Topics to prefer.
        only_interests: Allow nothing else, however famous.
        without: Topics to leave out.
        must_see: Names or kinds of place that must be included.
        skip: Names or ids of places to leave out.
        visited: Names or ids of places that were seen already.
        appointments: Stops at fixed times.
        meals: The meals to name a restaurant for.
        lunch_break: Leave time for lunch where no restaurant is asked for.
        pace: How full each day is.
        mode: By default, short legs are walked and the rest go by public transport.
        max_walk_km: The most walking between stops in a day.
        favour: The best-known stops, the least travel, or the less visited.
        special_days: Days that differ from the rest.
        language: "en" or "ja", for the plan's own words.
        visits: Must-sees with a day, a time of day or a length of stay.
        only: The ids of the places to choose from, besides those that are asked for by name.
        lodgings: Where the nights are spent.
        passages: The traveller's own flights and trains. Other moves between towns are estimated.
        pauses: Meals and rests at set times.
        children: Favour what suits them, and keep museum visits short.
    """
    from geoagent.skills.trips.arguments import resolve
    from geoagent.skills.trips.demands import refusal
    from geoagent.trips.planner import plan
    from geoagent.trips.reasons import unmet_demands

    order = Order(
        days=days,
        around=around or places.area,
        first_day=first_day,
        latest_first_day=latest_first_day,
        start=start,
        end=end,
        start_at=start_at,
        end_at=end_at,
        interests=tuple(interests or ()),
        only_interests=only_interests,
        without=tuple(without or ()),
        must_see=tuple(must_see or ()),
        skip=tuple(skip or ()),
        visited=tuple(visited or ()),
        visits=(*(appointments or ()), *(visits or ())),
        only=None if only is None else frozenset(only),
        lodgings=tuple(lodgings or ()),
        passages=tuple(passages or ()),
        pauses=tuple(pauses or ()),
        children=children,
        meals=tuple(meals or ()),
        lunch_break=lunch_break,
        pace=pace,
        mode=mode,
        max_walk_km=max_walk_km,
        favour=favour,
        special_days=tuple(special_days or ()),
        language=language,
    )
    travel = travel_for(ctx)
    resolved = resolve(ctx, order, places, travel)
    made = plan(resolved.places.items, resolved.request, travel)
    unmet = list(unmet_demands(made))
    if held := next(((demand, why) for demand, why in unmet if demand.held), None):
        raise refusal(*held, language)
    gave_way = tuple(dict.fromkeys((*resolved.unmet, *((demand.words, why) for demand, why in unmet))))
    return Trip(plan=made, places=resolved.places, unmet=gave_way, notes=resolved.notes)


def draw_trip(ctx: Context, trip: Trip, title: str = "") -> Map:
    """Draw a trip: numbered stops, a line for each day, and the timetable with its reasons.

    Args:
        trip: The plan.
        title: The map's heading. By default, its towns and dates.
    """
    from geoagent.trips.plan_map import draw_plan

    drawn = draw_plan(trip.plan, trip.places, travel_for(ctx), trip.unmet, trip.notes)
    for said in drawn.summary:
        if said.code not in ("trip_one_day", "trip_days", "trip_day", "trip_bare_day"):
            ctx.notify(said)
    return replace(drawn, title=title or drawn.title)


def travel_for(ctx: Context) -> Travel:
    from geoagent.render.shores import shore_within
    from geoagent.render.terrain import land_within  # loads the base map
    from geoagent.trips.sea import Sea

    return Travel(ctx.services.routers, ctx.notify, Sea(land_within, shore_within))
