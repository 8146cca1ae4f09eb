"""The moves that every strategy starts with: the rules' attempts, and then the model's program."""

from dataclasses import replace

from geoagent.domain.attempts import Attempt
from geoagent.domain.remarks import Remark, remark
from geoagent.planning.model.programs import with_the_model_reading, write_program
from geoagent.planning.model.revisions import may_name_places
from geoagent.planning.rules import plan_by_rules
from geoagent.planning.rules.problems import asking_outright
from geoagent.planning.rules.repairs import repairs
from geoagent.planning.situation import Finish, Look, Move, Propose, Situation
from geoagent.program.rewrites import calls
from geoagent.text.messages import Trait, with_trait

MAX_PROGRAMS = 3


def rules_move(situation: Situation) -> Move | None:
    """None once the rules have nothing more to try."""
    if not situation.use_rules or any(attempt.draft.author == "model" for attempt in situation.attempts):
        return None
    if not situation.attempts:
        plan = plan_by_rules(situation.task, situation.services)
        return Propose((plan,)) if plan else None
    first = situation.attempts[0]
    drafts = repairs(situation, first) if first.draft.role == "answer" else ()
    if not drafts and situation.services.model and not situation.model_gave_up and (best := situation.rules_attempt):
        prose = with_trait(best.notices, Trait.A_MODEL_COULD_READ)
        if prose and not any(calls(a.draft.program, "extract_places_with_model") for a in situation.attempts):
            drafts = (replace(with_the_model_reading(best.draft), parent=best.number),)
    return Propose(drafts) if drafts else None


def model_move(situation: Situation) -> Move | None:
    """None once the model has written a sound program, given up, or had its turns."""
    written = _programs_by_the_model(situation)
    if not model_could_help(situation) or len(written) >= MAX_PROGRAMS or (written and not needs_mending(written[-1])):
        return None
    draft = write_program(situation, written[-1] if written else None)
    return Propose((draft,)) if draft else None


def look_move(situation: Situation) -> Move:
    """The model sees the best map once, and its mendings are tried until one stands. A plan is changed as asked."""
    best = situation.best
    drawn = situation.map_of(best) if best else None
    if best and drawn and best.draft.role == "answer" and not (drawn.itinerary and situation.task.before):
        is_worth_a_look = drawn.places.items or may_name_places(situation, drawn)
        if is_worth_a_look and not (best.looked_at or situation.model_gave_up):
            return Look(best.number)
        if untried := [each for each in best.mendings if all(each != attempt.draft for attempt in situation.attempts)]:
            return Propose((untried[0],))
    return closing_move(situation)


def closing_move(situation: Situation) -> Move:
    task, best = situation.task, situation.best
    is_unanswered = task.request.problem and task.kind == "other" and task.inputs.images and not (best and best.outcome)
    if is_unanswered and situation.use_rules:
        draft = asking_outright(task.inputs.images, situation.question)
        if not any(attempt.draft == draft for attempt in situation.attempts):
            return Propose((draft,))
    return Finish(_closing_notices(situation))


def _closing_notices(situation: Situation) -> tuple[Remark, ...]:
    written = _programs_by_the_model(situation)
    if situation.best in written:
        return (remark("model_wrote_program"),)
    return (remark("model_unusable"),) if written and all(map(needs_mending, written)) else ()


def _programs_by_the_model(situation: Situation) -> list[Attempt]:
    return [each for each in situation.attempts if each.draft.author == "model" and each.draft.role == "answer"]


def needs_mending(attempt: Attempt) -> bool:
    return attempt.question_back is not None or (attempt.score or 0) < 0


def model_could_help(situation: Situation) -> bool:
    """With a program of its own: only where the rules have none that runs."""
    attempts, best = situation.attempts, situation.rules_attempt
    if situation.model_gave_up or any(each.looked_at or each.draft.role != "answer" for each in attempts):
        return False
    return best is None or (situation.task.kind == "other" and not best.outcome)
