"""How a turn ends: which map it shows, how that is judged, and what it does to the thread."""

from dataclasses import dataclass, replace

from geoagent.domain.attempts import Attempt, best_of
from geoagent.domain.maps import Map
from geoagent.domain.message import QuestionBack
from geoagent.domain.remarks import Remark, remark
from geoagent.domain.solutions import Outcome
from geoagent.domain.task import Effect, Task
from geoagent.domain.verdicts import Verdict
from geoagent.graphs.state import Work
from geoagent.graphs.threads import Memory, Thread, map_of, recall
from geoagent.planning import trips
from geoagent.planning.changes import changes_between
from geoagent.planning.inspection.verdicts import verdicts_for, with_added_wishes
from geoagent.planning.pins import pins_in
from geoagent.planning.situation import Situation
from geoagent.program.rewrites import as_a_map


@dataclass(frozen=True, slots=True, kw_only=True)
class Conclusion:
    task: Task  # that the outcome answers
    memory: Memory
    effect: Effect = "aside"
    best: Attempt | None = None  # None where a standing map is only shown again
    outcome: Outcome | None = None
    outcome_id: str | None = None
    program: str = ""
    verdicts: tuple[Verdict, ...] = ()
    changes: tuple[Remark, ...] = ()
    has_failed: bool = False
    is_glance: bool = False
    can_undo: bool = False
    can_redo: bool = False


def concluded(work: Work, situation: Situation, thread: Thread) -> Conclusion:
    end = _concluded(work, situation, thread)
    standing = end.memory if end.effect == "change" else thread.standing
    undo, redo = (
        any(thread.recalled(reversed(ids))) for ids in ((standing.past, standing.undone) if standing else ((), ()))
    )
    is_glance = end.effect == "glance" or (end.effect == "aside" and work.shown == getattr(thread.glance, "answer", 0))
    return replace(end, is_glance=is_glance, can_undo=undo, can_redo=redo)


def _concluded(work: Work, situation: Situation, thread: Thread) -> Conclusion:
    task, artifacts, best = work.task, situation.services.artifacts, best_of(work.attempts)
    if best and best.draft.author == "model" and (best.score or 0) < 0:
        best = None
    outcome = artifacts.outcome(best.outcome) if best and best.outcome else None
    shown, back = recall(work.shown, artifacts), None if outcome else _question_back(work, best)
    spoken_of = work.message.spoken_of or tuple(pins_in(work.task.request.asked))
    request = replace(task.request, asked=None, unread=())
    memory = Memory(answer=work.turn.id, request=request, today=task.today, question_back=back, spoken_of=spoken_of)
    memory = replace(memory, asked=task.request.asked)
    end = Conclusion(
        task=task,
        memory=memory,
        best=best,
        outcome=outcome,
        outcome_id=best.outcome if best else None,
        program=best.draft.program if best else "",
    )
    if best and isinstance(outcome, Map) and task.effect != "aside":
        return _with_a_new_map(end, work, best, outcome, situation, thread)
    if outcome:
        return replace(end, verdicts=shown.verdicts if shown and task.kind != "other" else ())
    if shown and (back or not work.needs_a_program) and (drawn := map_of(shown, artifacts)):
        of_this_turn = {"language": task.request.language, "unread": task.request.unread}
        drawn = replace(drawn, value=None)
        return Conclusion(
            task=replace(shown.task, request=replace(shown.request, **of_this_turn), effect="aside"),  # type: ignore[arg-type]
            memory=memory,
            outcome=drawn,
            outcome_id=artifacts.put_outcome(drawn, work.turn.id, 0),
            program=shown.program,
            verdicts=shown.verdicts,
        )
    return replace(end, has_failed=best is not None and back is None)


def _question_back(work: Work, best: Attempt | None) -> QuestionBack | None:
    request = work.task.request
    back = work.question_back
    if back is None and best and best.question_back:
        back = QuestionBack(remark=best.question_back, slot="place", pending=request)
    if back is None and request.goal == "other" and work.message.is_glance and work.shown and not work.attempts:
        back = QuestionBack(remark=remark("question_needs_a_model"))
    if back and back != work.message.question_back and (work.task.effect == "aside" or work.task.before):
        return QuestionBack(remark=back.remark) if back.remark.code != "where_are_you" else back
    return back


def _with_a_new_map(
    end: Conclusion, work: Work, best: Attempt, drawn: Map, situation: Situation, thread: Thread
) -> Conclusion:
    request, standing = best.draft.request or work.task.request, thread.standing
    if work.turn.program is not None:
        request = replace(request, language=drawn.language, title=drawn.title[:300])
    verdicts = verdicts_for(replace(situation, task=replace(work.task, request=request)), best, drawn)
    if request.goal == "trip" and drawn.itinerary:
        request = trips.settled(request, drawn)
        verdicts = with_added_wishes(verdicts, request, drawn)
    task, program = replace(work.task, request=request), as_a_map(best.draft.program, situation.skills)
    if work.turn.program == task.own_program:
        task = replace(task, own_program=program)
    changes: tuple[Remark, ...] = ()
    before = map_of(standing, thread.artifacts) if task.before and request.goal != "around" else None
    if standing and before and before.itinerary and drawn.itinerary:
        changes = trips.account_of(standing.request, before, request, drawn)
    elif before and not drawn.itinerary:
        changes = tuple(changes_between(before, drawn, request.language))
    memory = replace(
        end.memory,
        request=replace(request, asked=None, unread=()),
        inputs=task.inputs,
        program=program,
        own_program=task.own_program,
        outcome=best.outcome or "",
        verdicts=verdicts,
        past=work.past,
        undone=work.undone,
    )
    return replace(end, task=task, memory=memory, effect=task.effect, verdicts=verdicts, changes=changes)
