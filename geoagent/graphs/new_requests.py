"""Turns that start afresh, in the place of the thread's map or beside it."""

from dataclasses import replace
from functools import reduce

from geoagent.domain import request as rq
from geoagent.domain.inputs import Inputs
from geoagent.domain.references import Pin
from geoagent.domain.request import Request
from geoagent.domain.revision import added
from geoagent.domain.task import Task
from geoagent.graphs.state import Work
from geoagent.graphs.threads import MOST_UNDONE, Thread, map_of, meaning_of
from geoagent.graphs.turn_start import Footing
from geoagent.planning.rules.recognition import task_behind
from geoagent.text.topics import is_event_topic, is_known_topic
from geoagent.text.wishes import title_of


def new_work(on: Footing, request: Request, *, is_glance: bool = False) -> Work:
    turn, thread, standing = on.turn, on.thread, on.thread.standing
    is_a_look_around = request.goal == "around" and turn.request is None
    if is_a_look_around:
        request = _with_the_threads_tastes(request, thread)
    request = replace(request, title=request.title or title_of(request))
    task = Task(request=request, today=turn.today, inputs=_inputs_for(request, on))
    if task.kind == "other":
        return on.planning(replace(task, effect="aside"))
    if (last := thread.glance or standing) and last.request.goal == request.goal == "around":
        task = replace(task, before=last.outcome)
    is_a_detour = is_a_look_around and standing is not None and standing.request.goal != "around"
    if standing and (is_glance or on.aside.message.is_glance or is_a_detour):
        return on.planning(replace(task, effect="glance"))
    if turn.request and standing and standing.request.goal == request.goal:
        task = replace(task, before=standing.outcome)
    work = on.planning(task, standing)
    asks_nothing = turn.request and request.goal == "search" and request.wishes == (*request.having(rq.Waypoint),)
    return on.by_the_rules(work) if asks_nothing and task.inputs.files else work


def replayed(on: Footing, program: str) -> Work:
    """A program that geoagent wrote brings its request, also with other values in it. Any other is the user's own."""
    turn, standing = on.turn, on.thread.standing
    is_standing = standing is not None and standing.program.strip() == program.strip()
    known = standing if is_standing else meaning_of(program, on.services.artifacts)
    task = known.task if known else standing and task_behind(program, standing.task, on.services)
    task = task or Task(request=Request(), today=turn.today, own_program=program)
    past = (*standing.past, *[standing.answer] * (not is_standing))[-MOST_UNDONE:] if standing else ()
    return replace(on.aside, task=replace(task, inputs=turn.inputs.after(task.inputs)), past=past, needs_a_program=True)


def _inputs_for(request: Request, on: Footing) -> Inputs:
    """The thread's, but "parking near the second one" is not looked for in a list of fireworks."""
    inputs = on.inputs_after(on.thread.inputs)
    if request.problem and not request.problem.is_about_images:
        return replace(inputs, images=on.turn.inputs.images)
    topics, is_by_a_pin = set(request.wanted_topics), any(isinstance(w.place, Pin) for w in request.having(rq.Where))
    if (
        topics
        and is_by_a_pin
        and not on.turn.inputs.files
        and (drawn := map_of(on.thread.standing, on.thread.artifacts))
    ):
        return inputs if any(topics & set(place.topics) for place in drawn.places.items) else replace(inputs, files=())
    return inputs


def _with_the_threads_tastes(request: Request, thread: Thread) -> Request:
    """A look around leaves out what the thread does, and without topics of its own takes the thread's."""
    has_own = bool(request.wanted_topics)
    for memory in filter(None, (thread.glance, thread.standing)):
        named = {each.topic for each in request.having(rq.Interest)}
        topics = (each for each in memory.request.having(rq.Interest) if not (each.is_wanted and has_own))
        tastes = (replace(each, on=None) for each in topics if each.topic not in named and _is_a_taste(each.topic))
        wishes: list[rq.Wish] = [*tastes, *memory.request.having(rq.Omission)]
        request = reduce(added, wishes, request)
    return request


def _is_a_taste(topic: str) -> bool:
    return is_known_topic(topic) and not is_event_topic(topic) and topic not in ("hotel", "station", "toilet", "atm")
