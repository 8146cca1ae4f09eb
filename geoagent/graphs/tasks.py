"""From a turn, and the edits that it was read as, to the work that answers it."""

from collections.abc import Sequence
from dataclasses import replace

from geoagent.domain import edits as ed
from geoagent.domain import request as rq
from geoagent.domain.errors import NeedsInputError
from geoagent.domain.message import Message, QuestionBack
from geoagent.domain.references import Here
from geoagent.domain.remarks import remark
from geoagent.domain.request import Request
from geoagent.domain.revision import History, apply
from geoagent.domain.task import Task
from geoagent.domain.turns import Turn
from geoagent.domain.validity import can_be_stored
from geoagent.graphs.follow_ups import changed, edited
from geoagent.graphs.new_requests import new_work, replayed
from geoagent.graphs.questions import asking
from geoagent.graphs.state import Work
from geoagent.graphs.threads import Thread
from geoagent.graphs.turn_start import Footing
from geoagent.skills.context import Services
from geoagent.text.messages import Trait, has_trait


def work_for(turn: Turn, message: Message, thread: Thread, services: Services) -> Work:
    """A reader that revises the request calls this again, with its own message."""
    standing = thread.standing
    request = replace(standing.request if standing else Request(), language=message.language, unread=message.unread)
    inputs = turn.inputs.after(replace(standing.inputs, here=thread.inputs.here) if standing else thread.inputs)
    own = standing.own_program if standing else ""
    aside = Work(
        turn=turn,
        task=Task(request=request, today=turn.today, inputs=inputs, effect="aside", own_program=own),
        message=replace(message, edits=()),
        shown=standing.answer if standing else "",
        said=message.said,
        question_back=message.question_back,
        needs_a_program=False,
    )
    try:
        work = aside if message.question_back else _work(Footing(aside, thread, services), message.edits)
    except NeedsInputError as error:
        work = replace(aside, said=(), question_back=QuestionBack(remark=error.question))
    if can_be_stored(work):
        return work
    refusal = QuestionBack(remark=remark("cannot_take_change"))
    task = replace(aside.task, request=replace(request, unread=()))
    return replace(aside, task=task, message=Message(language=message.language), question_back=refusal)


def _work(on: Footing, edits: Sequence[ed.Edit]) -> Work:
    turn, standing = on.turn, on.thread.standing
    if turn.program is not None:
        return replayed(on, turn.program)
    if turn.request is not None:
        return new_work(on, turn.request)
    if not (edits or turn.question):
        return _moved(on)
    if not edits:
        return changed(on, standing.request, standing) if standing and turn.inputs.files else on.aside
    if all(isinstance(edit, ed.Ask) for edit in edits) and isinstance(last := edits[-1], ed.Ask):
        return asking(on, last.question)
    starts = [index for index, edit in enumerate(edits) if isinstance(edit, ed.New)]
    other = None if starts else _other_request(on)
    if standing and not (starts or other):
        return edited(on, edits)
    return new_work(on, apply(History(request=other), edits[max(starts, default=0) :]).request or Request())


def _other_request(on: Footing) -> Request | None:
    """What the edits apply to, where that is not the standing request."""
    message, back, glance = on.aside.message, on.thread.question_back, on.thread.glance
    if message.completes and back and back.pending:
        return back.pending
    return glance.request if message.is_glance and glance else None


def _moved(on: Footing) -> Work:
    """A new position, and no words: what waited for it or hangs on it, or else what is around."""
    standing, back = on.thread.standing, on.thread.question_back
    if back and back.pending and has_trait(back.remark, Trait.AWAITS_A_POSITION):
        return new_work(on, back.pending)
    wheres = standing.request.having(rq.Where) if standing and standing.request.goal == "search" else ()
    if standing and any(isinstance(each.place, Here) for each in wheres):
        return changed(on, standing.request, standing)
    return new_work(on, Request(goal="around"))
