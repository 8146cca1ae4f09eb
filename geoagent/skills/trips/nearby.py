"""Skills for what is within reach."""

from dataclasses import replace
from datetime import date, datetime, time
from typing import Literal

from geoagent.domain.errors import SkillError
from geoagent.domain.geodesy import distance_km
from geoagent.domain.locations import Area
from geoagent.domain.maps import Map
from geoagent.domain.places import Place, Places
from geoagent.domain.remarks import Remark, remark
from geoagent.skills.context import Context
from geoagent.skills.maps.filters import excluding
from geoagent.skills.maps.sources import topics_and_words
from geoagent.skills.trips.names import without_named
from geoagent.skills.trips.plans import travel_for

_MOST_ROUTED = 500


def filter_by_travel_time(
    ctx: Context, places: Places, start: Area, minutes: float, mode: Literal["walk", "bike", "drive"] = "walk"
) -> Places:
    """Leave out the pins that take too long to reach along the streets. With no router, only those over water go.

    Args:
        places: What to filter. Filter it by area first.
        start: Where from.
        minutes: The longest way.
        mode: How to travel.
    """
    if minutes <= 0:
        raise SkillError("`minutes` must be more than 0")
    origin = start.anchor.point
    timed = sorted(places.items, key=lambda place: -distance_km(origin, place.point))[:_MOST_ROUTED]
    row = travel_for(ctx).matrix([origin], [place.point for place in timed], mode)[0] if timed else []
    legs = {place.id: leg for place, leg in zip(timed, row, strict=True) if leg is None or not leg.estimated}
    overseas = {place.id for place, leg in zip(timed, row, strict=True) if leg and leg.over_water and mode != "drive"}

    def reason(place: Place) -> Remark | None:
        if place.id not in legs:
            return remark("reach_over_water") if place.id in overseas else None
        leg = legs[place.id]
        if leg is None:
            return remark("trip_unreachable")
        return remark("reach_too_long", minutes=f"{leg.minutes:.0f}") if round(leg.minutes) > minutes else None

    if any(legs.values()):
        ctx.notify(remark("reach_by_streets", minutes=f"{minutes:g}"))
        if unrouted := len(places.items) - len(legs):
            ctx.notify(remark("reach_partly_estimated", count=unrouted))
    elif timed:
        ctx.notify(remark("trip_estimated"))
    return excluding(places, reason)


def draw_surroundings(
    ctx: Context,
    places: Places,
    here: Area,
    day: date,
    at: time,
    interests: list[str] | None = None,
    title: str = "",
    language: str = "en",
    skip: list[str] | None = None,
    told: list[str] | None = None,
) -> Map:
    """A short guide to the best few places around someone, with the walk to each and what is open.

    Args:
        places: What to choose from.
        here: Where they are.
        day: The date there.
        at: The time there.
        interests: Topics to prefer.
        title: The map's heading.
        language: "en" or "ja", for the map's own words.
        skip: Names or ids of places that they have seen, or do not want.
        told: Names of places that an earlier guide gave them, so that this one says what is new.
    """
    from geoagent.trips.nearby import guide_around

    topics = [topic for text in interests or () for topic in topics_and_words(text)[0]]
    now = datetime.combine(day, at.replace(tzinfo=None))
    return replace(
        guide_around(
            without_named(places, skip or ()), here.anchor, now, topics, travel_for(ctx), language, told or ()
        ),
        title=title,
    )
