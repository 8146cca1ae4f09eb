"""Turns that change the thread's request, or step back and forth through its history."""

from collections.abc import Sequence
from dataclasses import replace

from geoagent.domain import edits as ed
from geoagent.domain import request as rq
from geoagent.domain.errors import NeedsInputError
from geoagent.domain.inputs import Inputs
from geoagent.domain.remarks import remark
from geoagent.domain.request import Request
from geoagent.domain.revision import History, apply, without
from geoagent.domain.task import Task
from geoagent.graphs.questions import asking
from geoagent.graphs.state import Work
from geoagent.graphs.threads import Memory, map_of
from geoagent.graphs.turn_start import Footing
from geoagent.planning.pins import grounded
from geoagent.planning.rules import plan_by_rules
from geoagent.planning.rules.filters import is_a_correction
from geoagent.planning.rules.questions import with_its_question
from geoagent.planning.rules.searches import corrected, with_rows_of
from geoagent.planning.rules.writer import Writer
from geoagent.text.wishes import title_of


def edited(on: Footing, edits: Sequence[ed.Edit]) -> Work:
    line, index = on.thread.line_for(edits)
    requests = [memory.request for memory in line]
    steps = [edit for edit in edits if isinstance(edit, ed.Undo | ed.Redo)]
    history = apply(History(request=requests[index], past=(*requests[:index],), undone=(*requests[:index:-1],)), steps)
    shift = sum(1 if isinstance(step, ed.Redo) else -1 for step in steps)
    standing, at = line[index], line[index + shift]
    drawn = map_of(at, on.thread.artifacts)
    assert drawn
    others = grounded([edit for edit in edits if edit not in steps], at.request, drawn, on.services.geoparser)
    request = apply(history, others).request or at.request
    answers = (*standing.past, standing.answer, *reversed(standing.undone))
    past, undone = answers[: answers.index(at.answer)], answers[: answers.index(at.answer) : -1]
    if not shift or replace(request, asked=None) != at.request:
        return changed(on, request, replace(at, past=past))
    task = replace(at.task, request=on.as_spoken(request), before=standing.outcome)
    task = replace(task, program=with_its_question(at.program, task, on.services))
    said = remark("undone" if shift < 0 else "redone")
    return replace(on.aside, task=task, past=past, undone=undone, said=(said,), needs_a_program=True)


def changed(on: Footing, request: Request, old: Memory) -> Work:
    standing, inputs = on.thread.standing, on.inputs_after(old.inputs)
    assert standing
    if on.aside.message.adds_files and request.goal == "search" and inputs.files and not old.inputs.files:
        return _with_rows_beside(on, old, inputs)
    is_the_same = (old.answer, replace(request, asked=None), inputs) == (standing.answer, old.request, old.inputs)
    if is_the_same and request.asked:
        return asking(on, request.asked)
    if is_the_same and request.goal != "around" and not any(each.key == "open" for each in request.having(rq.Demand)):
        return replace(on.aside, said=(remark("change_none"),))
    new = [wish for wish in request.wishes if wish not in old.request.wishes]
    gone = [wish for wish in old.request.wishes if wish not in request.wishes]
    own = old.own_program if request.goal == "search" and inputs.files == old.inputs.files else ""
    if own and (drawn := map_of(old, on.thread.artifacts)) and (drawn.itinerary or drawn.summary):
        raise NeedsInputError(remark("own_program_stays"))
    request = _refitted(request, old.request, [*new, *gone])
    task = Task(request=request, today=on.turn.today, inputs=inputs, own_program=own, before=standing.outcome)
    work = on.planning(task, old)
    is_only_pins = request.goal == old.request.goal == "search" and all(map(is_a_correction, (*new, *gone)))
    if work.question_back or is_the_same or not is_only_pins or inputs != old.inputs:
        return work
    return _with_the_same_search(on, work, old, () if gone else new)


def _with_rows_beside(on: Footing, old: Memory, inputs: Inputs) -> Work:
    """Files take the place of a search's sources, so the two become one program, which later edits narrow."""
    request = Request(language=old.request.language, title=old.request.title)
    task = Task(request=request, today=on.turn.today, inputs=replace(inputs, files=()), before=old.outcome)
    program = with_rows_of(Writer(task, on.services), old.program, inputs.files)
    return on.planning(replace(task, program=program, own_program=program), old)


def _refitted(request: Request, old: Request, differences: list[rq.Wish]) -> Request:
    """Its assumed radius goes with its area, and its title with its wishes."""
    if any(isinstance(wish, rq.Where) and wish.relation not in ("only", "outside") for wish in differences):
        request = without(request, *(each for each in request.having(rq.Reach) if each.source == "default"))
    is_outdated = any(span.text in request.title for wish in differences for span in wish.cited)
    is_ours = old.title == title_of(old) or any(span.text in old.title for each in old.wishes for span in each.cited)
    is_outdated |= is_ours and any(isinstance(wish, rq.Where | rq.Length | rq.Dates) for wish in differences)
    if (request.goal == "trip" and not is_outdated) or all(map(is_a_correction, differences)):
        return request
    return replace(request, title=title_of(request) or request.title)


def _with_the_same_search(on: Footing, work: Work, old: Memory, corrections: Sequence[rq.Wish]) -> Work:
    """A word on some pins leaves the others as they were, also where a model found them."""
    first, task = plan_by_rules(old.task, on.services), work.task
    if first and first.program == old.program:
        return on.by_the_rules(work)
    if not corrections:
        return work
    program = corrected(Writer(task, on.services), old.program, corrections)
    return replace(work, task=replace(task, program=with_its_question(program, task, on.services)))
