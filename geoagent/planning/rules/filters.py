"""The steps that hold pins to a request: the user's corrections, what is unwanted, the demands and the rank."""

from collections.abc import Sequence
from datetime import date, time, timedelta
from typing import Any, NamedTuple

from geoagent.domain.references import AnyOf, Here, Named, Pin
from geoagent.domain.request import Demand, Interest, Omission, Rank, Relocation, Selection, Waypoint, Where, Wish
from geoagent.domain.task import Task
from geoagent.planning.rules.areas import searched_areas
from geoagent.planning.rules.periods import periods_asked
from geoagent.planning.rules.writer import Writer
from geoagent.planning.steps import condition_for, now_at, point_of
from geoagent.program.syntax import Name
from geoagent.skills.context import Services
from geoagent.skills.corrections.identity import entries_for
from geoagent.skills.maps.filters import WEEKDAYS
from geoagent.text.wishes import label_of

_LISTED_DAYS = 7  # in a longer period, any usual week will do
_DAY_TRIPS = 25
_MIDDLES = {"morning": time(10), "afternoon": time(14), "evening": time(19)}


class Filter(NamedTuple):
    skill: str
    arguments: dict[str, Any]  # besides the pins


def filter_for(wish: Wish, task: Task, services: Services) -> Filter | None:
    """The step that leaves out the pins that fail a wish. It is the wish's check too.

    Inspection runs it again on the finished map: the wish has failed if it takes a pin off, and is unchecked if it
    gives a notice.
    """
    language = task.request.language
    match wish:
        case Interest(stance="unwanted", topic=topic) | Omission(place=AnyOf(topic=topic)):
            return Filter("filter_by_topic", {"without": topic})
        case Demand(key="open"):
            return Filter("filter_by_hours", _opening(wish, task, services) | {"words": label_of(wish, language)})
        case Demand():
            return Filter("filter_by_condition", condition_for(wish, language))
    return None


def is_a_correction(wish: Wish) -> bool:
    """The user's word on particular pins, which a model may not give."""
    return isinstance(wish, Selection | Relocation) or is_a_drop(wish)


def is_a_drop(wish: Wish) -> bool:
    return isinstance(wish, Omission) and isinstance(wish.place, Pin)


def write_corrections(writer: Writer, places: Name, wishes: Sequence[Wish]) -> Name:
    """They come before the filters, which then see moved pins."""
    dropped = [each.place for each in wishes if isinstance(each, Omission) and isinstance(each.place, Pin)]
    for wish in wishes:
        if isinstance(wish, Relocation):
            places = writer.moved(places, wish)
        elif isinstance(wish, Selection):
            places = writer.call("chosen", "keep_pins", places=places, **entries_for(wish.pins))
    return writer.call("kept", "drop_pins", places=places, **entries_for(dropped)) if dropped else places


def write_filters(writer: Writer, places: Name) -> Name:
    request = writer.request
    if names := [each.place.name for each in request.having(Omission) if isinstance(each.place, Named)]:
        places = writer.call("new", "filter_by_name", places=places, without=names)
    for step in filter(None, (filter_for(wish, writer.task, writer.services) for wish in request.wishes)):
        places = writer.call("fitting", step.skill, places=places, **step.arguments)
    rank = request.last(Rank)
    if rank and rank.count:
        dropped_since = sum(map(is_a_drop, request.wishes[request.wishes.index(rank) :]))  # and not to be made up for
        count = max(1, rank.count - dropped_since)
        return writer.call("best", "filter_by_rank", places=places, count=count, **ranking(writer, rank))
    if any(each.relation == "day_trip" for each in request.having(Where)):
        return writer.call("best", "filter_by_fame", places=places, count=_DAY_TRIPS)
    return places


def ranking(writer: Writer, rank: Rank) -> dict[str, object]:
    """Nearest is to the place that the request measures from, else to its area, else to the user."""
    task = writer.task
    if rank.by in ("earliest", "latest"):
        return {"by": rank.by, "since": next((each.start for each in periods_asked(task)), None) or task.today}
    start = next(
        (each.place for each in task.request.having(Waypoint) if each.role == "from" and each.source != "default"), None
    )
    start = start or (None if searched_areas(task) else Here())
    return {"by": rank.by, "start": writer.place(start) if start and rank.by in ("nearest", "farthest") else None}


def _opening(demand: Demand, task: Task, services: Services) -> dict[str, Any]:
    periods = periods_asked(task)
    at = demand.at or (_MIDDLES[demand.part] if demand.part else None)
    days = [demand.on] if isinstance(demand.on, date) else []
    if not (periods or days or at or demand.until):
        centre = next((each.place for each in searched_areas(task)), Here())
        now = now_at(point_of(centre, task.inputs, services), task.today)
        return {"days": [now.date()], "at": now.time()}
    spans = [(each.start, (each.end - each.start).days + 1) for each in periods if each.start and each.end]
    if not days and len(spans) == len(periods) and sum(length for _, length in spans) <= _LISTED_DAYS:
        every = (start + timedelta(offset) for start, length in spans for offset in range(length))
        days = [day for day in every if day.weekday() in (periods[0].weekdays or range(7))]
    weekdays = [WEEKDAYS[day] for each in periods[:1] for day in each.weekdays]
    return {"days": days, "weekdays": [] if days else weekdays, "at": at, "until": demand.until}
