"""Skills for the way from one place to another."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Literal

from geoagent.domain.errors import NeedsInputError, SkillError
from geoagent.domain.geodesy import distance_km, great_circle
from geoagent.domain.itinerary import Leg, Mode
from geoagent.domain.locations import Area
from geoagent.domain.maps import Line, Map
from geoagent.domain.places import Places
from geoagent.domain.remarks import Remark, remark
from geoagent.ports.router import StreetMode
from geoagent.skills.context import Context
from geoagent.skills.maps.pins import pin_of
from geoagent.skills.maps.sources import topics_and_words
from geoagent.skills.trips.names import without_named
from geoagent.skills.trips.plans import travel_for
from geoagent.text.messages import phrase
from geoagent.text.topics import topic_label
from geoagent.trips.kinds import name_for
from geoagent.trips.links import direction_links
from geoagent.trips.phrases import duration, going, in_unit, length
from geoagent.trips.routes import Detour, Route, route_through, with_stops
from geoagent.trips.travel import SHORES_KM, Travel, credits_for, estimate

_Crossing = Literal["harbour", "narrow", "wide"]

_MOST_PLACES = 25
_WALKED_KM = 3.0  # in a straight line, where no mode is asked for
_WALKABLE_KM = 8.0
_EASY_WALK, _LONG_WALK = 35, 120  # minutes
_CORRIDOR_KM = {"walk": (0.5, 1.0), "bike": (0.8, 3.0), "drive": (1.0, 70.0)}


def find_route(ctx: Context, through: list[Area], mode: Mode | None = None) -> Route:
    """The way through places: along streets where a router knows them, and else an estimate. It has no timetables.

    Args:
        through: The start, any places on the way, and the end.
        mode: By default on foot if it is near, and else by car.
    """
    if not 2 <= len(through) <= _MOST_PLACES:
        raise SkillError(f"`find_route` needs from 2 to {_MOST_PLACES} places")
    km = distance_km(through[0].anchor.point, through[-1].anchor.point)
    for end in (area.anchor for area in through):
        if end.stands_at and end.precision in ("town", "region") and km < end.extent_km:
            raise NeedsInputError(remark("route_end_too_vague", name=end.name, place=end.stands_at))
    by: StreetMode = mode if mode and mode != "transit" else "walk" if km <= _WALKED_KM else "drive"
    return route_through([pin_of(area) for area in through], by, by == mode, travel_for(ctx))


def along_route(ctx: Context, route: Route) -> Area:
    """The strip beside a route that is worth a detour. Search within it.

    Args:
        route: The way.
    """
    least, most = _CORRIDOR_KM[route.mode]
    ends = tuple(place.location for place in route.through)
    radius_km = round(min(most, max(least, route.straight_km / 6)), 1)
    return Area(anchor=ends[0], members=ends, path=route.path, radius_km=radius_km)


def add_stops(ctx: Context, route: Route, places: Places, topic: str = "", skip: list[str] | None = None) -> Route:
    """Stop on the way: once for each errand such as coffee, by the least detour, and at the best sights.

    Args:
        route: The way.
        places: What to choose from.
        topic: What to stop for, written as for `search`.
        skip: Names or ids of places to leave out.
    """
    return with_stops(
        route, without_named(places, skip or ()), topics_and_words(topic)[0], topic or "attractions", travel_for(ctx)
    )


def draw_route(
    ctx: Context, route: Route, unit: Literal["km", "mi"] = "km", title: str = "", language: str = "en"
) -> Map:
    """Draw a route with its time, its stops and a link to directions. Its length is the answer's value.

    Args:
        route: The way.
        unit: Kilometres or miles.
        title: The map's heading.
        language: "en" or "ja", for the map's own words.
    """
    strait = _widest_strait(route, travel_for(ctx))
    total = route.total if strait in (None, "narrow") else None
    if total and strait:
        ways = (estimate(a.point, b.point, route.mode) for a, b in pairwise(route.through))
        legs = tuple(way if leg and leg.over_water else leg for leg, way in zip(route.legs, ways, strict=True))
        total = replace(route, legs=legs).total
    pins = {place.id: place for place in (*route.through, *(each.place for each in route.runners_up))}
    if total:
        kinds: list[Literal["route", "estimate"]] = [
            "route" if leg and not leg.estimated else "estimate" for leg in route.legs
        ]
        lines = [Line(points=shape, kind=kind) for shape, kind in zip(route.shapes, kinds, strict=True)]
    else:
        lines = [Line(points=great_circle(route.through[0].point, route.through[-1].point), kind="straight")]
    summary = (
        *([remark("route_needs_a_bridge")] if strait == "narrow" else []),
        *_the_way(ctx, route, total, strait, unit, language),
        *_the_stops(route, list(pins), language),
        *_the_links(route, total),
    )
    for said in summary:
        if said.code in ("trip_estimated", "route_transit", "route_needs_a_bridge"):
            ctx.notify(said)
    return Map(
        places=Places(tuple(pins.values()), route.left_off.excluded, route.left_off.unplaced),
        title=title,
        language=language,
        lines=tuple(lines),
        value=in_unit(total.km if total else route.straight_km, unit),
        summary=summary,
        credits=credits_for([leg for leg in route.legs if leg]),
    )


def _widest_strait(route: Route, travel: Travel) -> _Crossing | None:
    """Of the legs that no router vouches for. Between nearby places the shores and their bridges are well known."""
    hops = [
        (a.point, b.point)
        for leg, (a, b) in zip(route.legs, pairwise(route.through), strict=True)
        if leg and leg.over_water
    ]
    if not hops or travel.sea is None:
        return None
    straits = {travel.sea.strait(*hop) for hop in hops if distance_km(*hop) > SHORES_KM}
    return "wide" if "wide" in straits else "narrow" if straits else "harbour"


def _the_way(
    ctx: Context, route: Route, total: Leg | None, strait: _Crossing | None, unit: str, language: str
) -> Iterator[Remark]:
    first, last = route.through[0], route.through[-1]
    facts = {
        "start": name_for(first, language),
        "end": name_for(last, language),
        "straight": length(route.straight_km, unit),
    }
    if strait == "harbour" and route.total:
        yield remark("route_over_a_harbour", going=going(route.total, language, unit), **facts)
        return
    if total is None:
        yield remark("route_over_water" if route.total else "route_none", **facts)
        return
    yield remark("route_takes", going=going(total, language, unit), **facts)
    if route.mode == "walk" and route.mode_was_asked and not total.may_cross_water:
        yield remark(
            "route_easy_walk"
            if total.minutes <= _EASY_WALK
            else "route_long_walk"
            if total.minutes <= _LONG_WALK
            else "route_no_walk"
        )
    if route.mode == "drive" and not route.mode_was_asked and route.straight_km <= _WALKABLE_KM:
        walk = route_through(route.through, "walk", False, travel_for(ctx)).total
        if walk and walk.mode == "walk":
            yield remark("route_also", going=going(walk, language, unit))
    if total.estimated:
        yield remark("trip_estimated")


def _the_stops(route: Route, ids: list[str], language: str) -> Iterator[Remark]:
    def listed(detours: tuple[Detour, ...]) -> str:
        return phrase("semicolon", language).join(
            phrase(
                "route_stop" if each.minutes >= 0.5 else "route_stop_on_the_way",
                language,
                number=ids.index(each.place.id) + 1,
                name=name_for(each.place, language),
                time=duration(each.minutes, language),
            )
            for each in detours
        )

    if route.stops:
        yield remark("route_stops", stops=listed(route.stops))
    elif route.sought:
        labels = [topic_label(topic, language) for topic in topics_and_words(route.sought)[0]] or [route.sought]
        yield remark("route_no_stops", topic=phrase("comma", language).join(labels))
    if route.runners_up:
        yield remark("route_runners_up", stops=listed(route.runners_up))


def _the_links(route: Route, total: Leg | None) -> Iterator[Remark]:
    points = [place.point for place in route.through]
    is_a_stroll = route.mode == "walk" and total and total.minutes <= _EASY_WALK
    if total and (route.mode_was_asked or route.stops or total.may_cross_water):
        yield remark("route_directions", links=" ".join(direction_links(points, route.mode)))
    if not (route.mode_was_asked and total) or (route.mode == "walk" and not is_a_stroll):
        yield remark("route_transit", link=direction_links([points[0], points[-1]], "transit")[0])
