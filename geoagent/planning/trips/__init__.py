"""From a request to the program for a trip, a look around, a recap or a route; and back from a plan to its request."""

from dataclasses import replace
from datetime import date

from geoagent.domain.attempts import Draft
from geoagent.domain.inputs import Inputs
from geoagent.domain.maps import Map
from geoagent.domain.request import Favour, Request
from geoagent.domain.trip_days import with_wishes
from geoagent.planning.trips.outings import write_around, write_recap, write_route
from geoagent.planning.trips.plans import write_plan
from geoagent.planning.trips.replies import answer_about
from geoagent.planning.trips.towns import definite
from geoagent.planning.trips.writer import TripWriter
from geoagent.skills.context import Services
from geoagent.trips.account import account_of
from geoagent.trips.pinned_request import settled

__all__ = ["account_of", "alternatives", "answer_about", "definite", "settled", "write_program"]

_ALTERNATIVES = (
    (Favour(favour="famous"), "Favour the best-known stops."),
    (Favour(favour="compact"), "An alternative with less travel between the stops."),
    (Favour(favour="offbeat"), "An alternative that passes over the most visited sights."),
)


def write_program(
    request: Request, today: date, inputs: Inputs, services: Services, before: Map | None = None
) -> Draft:
    """For a `definite` request. `before` is the thread's last look around. Raises NeedsInputError."""
    writer = TripWriter(request, inputs, services)
    match request.goal:
        case "around":
            thought = write_around(writer, today, before)
        case "recap":
            thought = write_recap(writer)
        case "route":
            thought = write_route(writer)
        case _:
            thought = write_plan(writer)
    return Draft(program=writer.text, author="rules", thought=thought)


def alternatives(request: Request, today: date, inputs: Inputs, services: Services) -> tuple[Draft, ...]:
    """Other plans that meet the same wishes. A plan that is being changed has none."""
    if request.goal != "trip" or any(day.stops for day in request.plan):
        return ()
    asked = (request.last(Favour) or _ALTERNATIVES[0][0]).favour
    return tuple(
        replace(write_program(with_wishes(request, [*request.wishes, wish]), today, inputs, services), thought=thought)
        for wish, thought in _ALTERNATIVES
        if wish.favour != asked
    )
