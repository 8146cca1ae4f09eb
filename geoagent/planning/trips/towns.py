"""A trip's request with nothing left to interpret: its towns, which the gazetteer knows, and its calendar."""

from dataclasses import replace
from datetime import date

from geoagent.domain import request as rq
from geoagent.domain.day_edits import with_outing_from
from geoagent.domain.geodesy import box_of, distance_km
from geoagent.domain.inputs import Inputs
from geoagent.domain.references import Here, Named, identity
from geoagent.domain.request import Request
from geoagent.domain.trip_days import (
    DaySpent,
    destinations,
    layout,
    with_wishes,
)
from geoagent.planning.steps import point_of
from geoagent.planning.trips.underway import from_here
from geoagent.skills.context import Services
from geoagent.trips.calendar import dated


def definite(request: Request, today: date, inputs: Inputs, services: Services) -> Request:
    """Raises NeedsInputError. Doing it twice changes nothing more."""
    if request.goal != "trip":
        return request
    request = _with_new_outings_placed(_with_towns(request, inputs, services), inputs, services)
    request = dated(request, today, lambda each: _from_the_nearer_town(layout(each), inputs, services))
    return from_here(request, today, inputs, services)


def _with_towns(request: Request, inputs: Inputs, services: Services) -> Request:
    """A country that holds the trip's towns is no stop on it, and a day trip sets out from the nearest of them."""
    places = destinations(request)
    named = {identity(each.place) for each in places}
    goals = [each.place for each in request.having(rq.Passage) if each.role == "transfer" and each.place]
    new = [
        rq.Where(place=place, source="default") for place in goals if identity(place) not in named and not request.plan
    ]
    if not places and not request.having(rq.Visit) and not inputs.files and inputs.here:
        new.append(rq.Where(place=Here(), source="default"))
    new += _implied_town(request, services) if not (places or new or inputs.files) else []
    if len(places) < 2 or request.plan:
        return with_wishes(request, [*request.wishes, *new])
    areas = {each.id: services.geoparser.locate(each.place.name) for each in places if isinstance(each.place, Named)}
    inside = {parent for area in areas.values() if area for parent in area.anchor.parents}
    wide = {
        key
        for key, a in areas.items()
        if a and a.anchor.id in inside and a.anchor.precision in ("region", "country") and a.anchor.extent_km > 45
    }
    wishes = [
        replace(w, relation="only", days=None) if isinstance(w, rq.Where) and w.id in wide else w
        for w in request.wishes
    ]
    if not request.having(rq.Length) and (days := next((e.days for e in places if e.id in wide and e.days), None)):
        wishes.append(rq.Length(days=days, source="default"))
    towns = [each for each in places if each.relation != "day_trip" and each.id not in wide]
    for outing in (each for each in places if each.relation == "day_trip" and len(towns) > 1):
        there = point_of(outing.place, inputs, services)
        points = {town.id: point_of(town.place, inputs, services) for town in towns}
        base = min(towns, key=lambda town: distance_km(there, point) if there and (point := points[town.id]) else 1e9)
        wishes.remove(outing)
        wishes.insert(wishes.index(base) + 1, outing)
    return with_wishes(request, [*wishes, *new])


def _with_new_outings_placed(request: Request, inputs: Inputs, services: Services) -> Request:
    """A day trip that was added with no day joins the stay that is nearest to it."""
    for number, planned in enumerate(request.plan, 1):
        days = layout(request)
        if planned.town is None and number <= len(days) and (outing := days[number - 1].outing):
            there = point_of(outing, inputs, services)
            points = {day.town: point_of(day.town, inputs, services) for day in days if day.town}
            if km := {town: distance_km(point, there) for town, point in points.items() if point and there}:
                request = with_outing_from(request, number, min(km, key=km.__getitem__))
    return request


def _from_the_nearer_town(days: list[DaySpent], inputs: Inputs, services: Services) -> list[DaySpent]:
    """A day trip between two stays is made before moving on, if that is the shorter way."""
    days = list(days)
    for index in range(1, len(days)):
        before, day = days[index - 1].town, days[index]
        if day.outing and day.town and before and identity(before) != identity(day.town):
            there, old, new = (point_of(place, inputs, services) for place in (day.outing, before, day.town))
            if there and old and new and distance_km(old, there) < distance_km(new, there):
                days[index] = replace(day, town=before)
    return days


def _implied_town(request: Request, services: Services) -> list[rq.Where]:
    """With no destination, the trip is in the town of its hotel or its first must-see."""
    gazetteer = services.geoparser.gazetteer
    hints = [each for each in request.wishes if isinstance(each, rq.Lodging | rq.Visit | rq.Passage | rq.DayEdge)]
    for point in filter(None, (point_of(each.place, Inputs(), services) for each in hints if each.place)):
        for town in gazetteer.largest_towns(box_of([point]).grown(20), 1):
            return [rq.Where(place=Named(name=town.label), source="default")]
    return []
