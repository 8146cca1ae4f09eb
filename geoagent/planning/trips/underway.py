"""The rest of today, planned from where the traveller is."""

from dataclasses import replace
from datetime import date

from geoagent.domain import request as rq
from geoagent.domain.errors import NeedsInputError
from geoagent.domain.geodesy import Point, distance_km
from geoagent.domain.inputs import Inputs
from geoagent.domain.references import Here, Position, identity
from geoagent.domain.remarks import remark
from geoagent.domain.request import PlannedDay, Request
from geoagent.domain.trip_days import first_day, number_of, with_wishes
from geoagent.planning.steps import now_at, point_of
from geoagent.skills.context import Services


def from_here(request: Request, today: date, inputs: Inputs, services: Services) -> Request:
    """`Underway` becomes wishes that will mean the same tomorrow: a start, and the stops that were made."""
    if (underway := request.last(rq.Underway)) is None:
        return request
    if (here := point_of(Here(), inputs, services)) is None:
        raise NeedsInputError(remark("where_are_you"))
    now = now_at(here, today)
    at = underway.at or now.time()
    number = number_of(request, now.date()) if first_day(request) else _nearest_day(request.plan, here)
    if not 1 <= number <= len(request.plan):
        raise NeedsInputError(remark("trip_not_under_way"))
    day = request.plan[number - 1]
    over = {each.id for each in day.times if each.leave <= at}
    made = [stop for stop in day.stops if stop.id in over]

    def is_past(wish: rq.Wish) -> bool:
        is_today = (on := getattr(wish, "on", None)) is not None and number_of(request, on) == number
        if isinstance(wish, rq.Visit):
            return identity(wish.place) in map(identity, made) or bool(is_today and wish.at and wish.at < at)
        return isinstance(wish, rq.Underway) or (isinstance(wish, rq.DayEdge) and wish.edge == "start" and is_today)

    start = rq.DayEdge(edge="start", at=at, place=Position(lat=here.lat, lon=here.lon), on=number, cited=underway.cited)
    wishes = [
        *(each for each in request.wishes if not is_past(each)),
        start,
        *(rq.Omission(place=s, why="seen") for s in made),
    ]
    left = replace(day, stops=tuple(stop for stop in day.stops if stop not in made))
    return with_wishes(replace(request, plan=(*request.plan[: number - 1], left, *request.plan[number:])), wishes)


def _nearest_day(plan: tuple[PlannedDay, ...], here: Point) -> int:
    def km(day: PlannedDay) -> float:
        points = (Point(lat=s.lat, lon=s.lon) for s in day.stops if s.lat is not None and s.lon is not None)
        return min((distance_km(here, point) for point in points), default=float("inf"))

    return plan.index(min(plan, key=km)) + 1
