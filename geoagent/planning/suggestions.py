"""The places that a model has named for a request."""

from geoagent.domain.request import Request, Suggestions
from geoagent.domain.revision import without
from geoagent.program.syntax import Name
from geoagent.program.writer import ProgramWriter


def subject_of(request: Request) -> str:
    return ", ".join(request.wanted_topics)[:300]


def without_the_stale(request: Request) -> Request:
    """They answer one search. A trip keeps them, since they may be its stops."""
    stale = (each for each in request.having(Suggestions) if each.topic != subject_of(request))
    return request if request.goal == "trip" else without(request, *stale)


def write_suggestions(writer: ProgramWriter, request: Request, places: Name) -> Name:
    for wish in request.having(Suggestions):
        for each in wish.places:
            said = {"why": each.why, "topic": wish.topic or "attractions", "usually": each.usually}
            places = writer.call("known", "add_known_place", name=each.name, within=each.within, places=places, **said)
    return places
