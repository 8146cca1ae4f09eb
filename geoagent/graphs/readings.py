"""A request, as the reading that users see."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import timedelta

from geoagent.domain import answer as out
from geoagent.domain.edits import New, Undo
from geoagent.domain.errors import NeedsInputError
from geoagent.domain.locations import Area, Location
from geoagent.domain.maps import Map
from geoagent.domain.message import Choice
from geoagent.domain.reach import reach_km, reach_of
from geoagent.domain.references import Named, Pin
from geoagent.domain.request import Dates, Demand, Length, Omission, Waypoint, Where
from geoagent.domain.task import Task
from geoagent.domain.verdicts import Verdict
from geoagent.domain.when import Period
from geoagent.geoparse.geoparser import Geoparser
from geoagent.planning.rules.areas import searched_areas
from geoagent.planning.rules.periods import envelope, periods_asked, topics_of
from geoagent.text.messages import say
from geoagent.text.wishes import label_of


def reading_of(task: Task, drawn: Map | None, verdicts: Sequence[Verdict], geoparser: Geoparser) -> out.Reading:
    request, language = task.request, task.request.language
    area, period, reach = _area(task, drawn, geoparser), _period(task, drawn), reach_of(request)
    judged = {verdict.wish: verdict for verdict in verdicts}
    topics = topics_of(task) or ["attractions"] * (request.goal in ("trip", "around") and not task.inputs.files)
    return out.Reading(
        kind=task.kind,
        topic=", ".join(topic.strip('"') for topic in topics) or None,
        anchor=_anchor(area.anchor) if area else None,
        radius_km=(area and area.radius_km) or (reach_km(request, reach) if reach and not drawn else None),
        start=period.start,
        end=period.end,
        weekdays=list(period.weekdays),
        conditions=[label_of(demand, language) for demand in request.having(Demand)],
        rivals=[_anchor(rival) for rival in area.rivals] if area else [],
        language=language,
        unread=[span.text for span in request.unread],
        request=request,
        wishes=[
            out.JudgedWish(
                id=wish.id,
                kind=wish.kind,
                label=label_of(wish, language),
                source=wish.source,
                verdict=verdict.state,
                reason=say(verdict.why, language) if verdict.why else None,
            )
            for wish in request.wishes
            for verdict in [judged.get(wish.id) or Verdict(wish.id, "unchecked")]
        ],
    )


def options_for(choices: Iterable[Choice], language: str, *, undoing: bool = False) -> list[out.Option]:
    """With `undoing`, each takes the place of the change that was just made."""
    return [
        out.Option(
            label=say(choice.label, language),
            edits=[Undo(), *choice.edits]
            if undoing and not any(isinstance(e, New) for e in choice.edits)
            else [*choice.edits],
        )
        for choice in choices
    ]


def dropped_pins(task: Task) -> list[out.DroppedPin]:
    places = (each.place for each in task.request.having(Omission))
    return [out.DroppedPin(id=place.id, name=place.name) for place in places if isinstance(place, Pin)]


def _period(task: Task, drawn: Map | None) -> Period:
    days = [day.date for day in drawn.itinerary.days if day.date] if drawn and drawn.itinerary else []
    if days:
        return Period(start=days[0], end=days[-1])
    period = None
    with suppress(NeedsInputError):
        period = envelope(periods_asked(task)) if task.kind == "find" or task.request.having(Dates) else None
    length = task.request.last(Length)
    if period and period.start and period.end in (None, period.start) and length and length.days:
        return Period(start=period.start, end=period.start + timedelta(length.days - 1))
    return period or Period()


def _area(task: Task, drawn: Map | None, geoparser: Geoparser) -> Area | None:
    places = drawn.places if drawn else None
    if places and places.area:
        return places.area
    if places and places.items and task.kind in ("locate", "measure", "route"):
        return Area(anchor=places.items[0].location, rivals=places.items[0].rivals)
    named: list[Where | Waypoint] = [*searched_areas(task)]
    named += [] if task.kind in ("find", "trip") else task.request.having(Waypoint)
    return next((geoparser.locate(each.place.name) for each in named if isinstance(each.place, Named)), None)


def _anchor(location: Location) -> out.Anchor:
    return out.Anchor(name=location.name, lat=location.point.lat, lon=location.point.lon, context=location.context)
