"""The steps that answer a question about a map. Its pins and their numbers stay as they are."""

from dataclasses import replace
from datetime import date
from typing import get_args

from geoagent.domain.errors import NeedsInputError
from geoagent.domain.references import Here, Pin, PlaceRef
from geoagent.domain.remarks import remark
from geoagent.domain.request import Compass, Dates, Demand, Question, Rank, Reach, Request, Units, Waypoint, Where
from geoagent.domain.task import Task
from geoagent.planning.rules.areas import searched_areas
from geoagent.planning.rules.periods import periods_asked
from geoagent.planning.rules.places import unit_of
from geoagent.planning.rules.searches import write_narrowed
from geoagent.planning.rules.writer import Writer
from geoagent.program.syntax import Name
from geoagent.skills.context import Services
from geoagent.text.messages import phrase
from geoagent.text.wishes import label_of

_PICKS = {"nearest": "closest", "farthest": "furthest", "earliest": "first", "latest": "last", "size": "biggest"}
_PICKS |= {side: side for side in get_args(Compass)}


def with_its_question(program: str, task: Task, services: Services) -> str:
    """The program, and after it the answer to what the request asks of its map."""
    question = task.request.asked
    if question is None or question.about == "day":
        return program
    wishes = tuple(replace(wish, id=f"q{number}") for number, wish in enumerate(question.wishes))
    own = Request(language=task.request.language, wishes=wishes)
    writer = Writer(replace(task, request=own, own_program=program), services)
    drawn = writer.after(program)
    if question.about == "distance":
        _write_distance(writer, drawn, question, task)
    elif question.about in ("which", "count"):
        _write_choice(writer, drawn, question, task)
    else:
        pins = [each.id for each in question.places if isinstance(each, Pin)]
        writer.call("result", "tell_about", map=drawn, about=question.about, pins=pins, **_moment(question, task))
    return writer.text


def _write_distance(writer: Writer, drawn: Name, question: Question, task: Task) -> None:
    ends = list(question.places[:2])
    if not ends:
        raise NeedsInputError(remark("between_which_places"))
    start, end = (_spot(writer, each, task) for each in (ends if ends[1:] else (_centre(task), ends[0])))
    unit = unit_of(writer.request if writer.request.having(Units) else task.request)
    writer.call("result", "measure_on_map", map=drawn, start=start, end=end, unit=unit)


def _write_choice(writer: Writer, drawn: Name, question: Question, task: Task) -> None:
    own = writer.request
    rank, starts = own.last(Rank), [*question.places, *(each.place for each in own.having(Waypoint))]
    is_plain = all(isinstance(wish, Rank | Units | Waypoint) for wish in own.wishes)
    is_by_distance = rank is not None and rank.by in ("nearest", "farthest")
    if rank and rank.by in _PICKS and (rank.count or 1) == 1 and is_plain:
        to = _spot(writer, starts[0] if starts else _centre(task), task) if is_by_distance else None
        writer.call("result", "pick_pin", map=drawn, which=_PICKS[rank.by], to=to)
        return
    wishes = [replace(wish, count=wish.count or 1) if isinstance(wish, Rank) else wish for wish in own.wishes]
    if is_by_distance:
        wishes.insert(0, Waypoint(place=starts[0] if starts else _centre(task), role="from"))
    if own.having(Reach):
        wishes.insert(0, Where(place=starts[0] if starts else _centre(task), relation="near"))
    demands = (label_of(each, own.language) for each in own.having(Demand))
    words = phrase("comma", own.language).join(demands)
    writer.task = replace(writer.task, request=replace(own, wishes=tuple(wishes)))
    writer.request = writer.task.request
    places = write_narrowed(writer, writer.call("pins", "pins_of", map=drawn))
    writer.call("result", "name_pins", map=drawn, places=places, words=words or None)


def _spot(writer: Writer, place: PlaceRef, task: Task) -> str | Name:
    """A pin's id, or the step that finds a place, near the map's own area."""
    if isinstance(place, Pin):
        return place.id
    return writer.place(place, next((writer.place(each.place) for each in searched_areas(task)[:1]), None))


def _centre(task: Task) -> PlaceRef:
    if task.inputs.here:
        return Here()
    if areas := searched_areas(task):
        return areas[0].place
    raise NeedsInputError(remark("measured_from_where"))


def _moment(question: Question, task: Task) -> dict[str, object]:
    """The day that hours are asked about: the question's own, or the first that its dates allow."""
    if question.about != "hours":
        return {}
    wishes = question.wishes or (task.request.wishes if task.request.goal == "locate" else ())
    at = question.at or next((each.at for each in wishes if isinstance(each, Demand) and each.at), None)
    day = question.on if isinstance(question.on, date) else None
    dated = replace(task, request=Request(goal="locate", wishes=tuple(w for w in wishes if isinstance(w, Dates))))
    for period in () if day else periods_asked(dated)[:1]:
        first = (period.start or task.today).toordinal()
        days = map(date.fromordinal, range(first, first + 7))
        day = next(each for each in days if each.weekday() in (period.weekdays or range(7)))
    return {"day": day or (task.today if at else None), "at": at}
