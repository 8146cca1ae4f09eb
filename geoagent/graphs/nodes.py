"""The six things that the graph does. Each takes the work so far and returns it advanced."""

from dataclasses import replace

from geoagent.domain.attempts import Attempt, Draft, Sketch, Step
from geoagent.domain.codec import decode, encode
from geoagent.domain.edits import New
from geoagent.domain.errors import NeedsInputError, ServiceError, UnusableReplyError
from geoagent.domain.message import QuestionBack
from geoagent.domain.remarks import remark
from geoagent.domain.revision import History, apply
from geoagent.domain.turns import Turn
from geoagent.graphs import executor, version_1
from geoagent.graphs.answers import answer_for
from geoagent.graphs.client_edits import edits_on, message_without_words
from geoagent.graphs.conclusions import concluded
from geoagent.graphs.model_readings import as_first_read, in_the_users_language, notice_of, work_as_read
from geoagent.graphs.run import Run
from geoagent.graphs.state import Earlier, State, Work, earlier_in, remembering, work_in
from geoagent.graphs.tasks import work_for
from geoagent.graphs.threads import Thread, recall, remember
from geoagent.planning import inspection
from geoagent.planning.changes import with_old_ids
from geoagent.planning.model.look import look
from geoagent.planning.model.programs import with_its_answer
from geoagent.planning.situation import Finish, Look, Move, Propose, Situation
from geoagent.planning.strategies import STRATEGIES
from geoagent.program.rewrites import calls
from geoagent.skills.descriptions import describe
from geoagent.text.messages import say


def read(state: State, run: Run) -> State:
    """Nothing after this node sees the words, but a model that is shown them."""
    turn, services = decode(Turn, state["turn"]), run.services
    migrated = version_1.migrated(state, services)
    thread = Thread(earlier_in(state | migrated), services.artifacts)
    edits = edits_on(thread, turn)
    if turn.has_words:
        from geoagent.reading import read_message

        message = read_message(turn.question, thread.setting_for(turn), services.geoparser)
        return migrated | _saved(work_as_read(turn, message, thread, run), run)
    return migrated | _saved(work_for(turn, message_without_words(turn, edits, thread), thread, services), run)


def plan(state: State, run: Run) -> State:
    work = _planned(_resumed(state, run), run)
    is_over = not (work.drafts or work.look_at)
    if is_over and (other := as_first_read(work, Thread(earlier_in(state), run.services.artifacts), run)):
        work = _planned(other, run)
    return _saved(work, run)


def _planned(work: Work, run: Run) -> Work:
    try:
        try:
            move = _next_move(work, run)
        except (ServiceError, UnusableReplyError) as error:
            # The strategy is asked again, and now goes on without the model's programs.
            work = replace(work, notices=(*work.notices, notice_of(error)), model_gave_up=True)
            move = _next_move(work, run)
    except NeedsInputError as error:
        back = QuestionBack(remark=error.question, slot="place", pending=work.task.request)
        return replace(work, question_back=back)
    match move:
        case Propose(drafts) if allowed := run.meter.left("attempts") or not work.attempts:
            work = replace(work, drafts=drafts[:allowed])
        case Propose():
            work = replace(work, notices=(*work.notices, remark("budget_spent")))
        case Look(attempt):
            work = replace(work, look_at=attempt)
        case Finish(notices):
            work = replace(work, notices=work.notices + notices)
    return work


def _next_move(work: Work, run: Run) -> Move:
    turn, task, attempts = work.turn, work.task, work.attempts
    if not work.needs_a_program:
        return Finish()
    if turn.program is not None:
        return Finish() if attempts else Propose((Draft(program=turn.program, author="user"),))
    if task.program and not attempts:
        return Propose((Draft(program=task.program, author="rules", thought="Nothing in this needs planning anew."),))
    last = [each.draft.program for each in attempts[-1:] if each.draft.role == "refinement"]
    if any(calls(program, skill) for program in last for skill in ("keep_pin_ids", "tell_from_sources")):
        return Finish()
    situation = _situation(work, run)
    move = Finish() if task.program else STRATEGIES[turn.strategy](situation)
    if isinstance(move, Finish) and (
        draft := (not task.program and with_old_ids(situation)) or (turn.has_words and with_its_answer(situation))
    ):
        return Propose((replace(draft, notices=draft.notices + move.notices),))
    return move


def execute(state: State, run: Run) -> State:
    work = _resumed(state, run)
    numbered = enumerate(work.drafts, len(work.attempts) + 1)
    attempts = tuple(executor.execute(draft, number, work, run) for number, draft in numbered)
    run.meter.count(attempts=len(attempts))
    return _saved(replace(work, drafts=(), attempts=work.attempts + attempts), run)


def sketch(state: State, run: Run) -> State:
    """Each new map becomes its last step's sketch. It is drawn only when someone asks to see it."""
    work = _resumed(state, run)
    situation = _situation(work, run)

    def sketched(attempt: Attempt) -> Attempt:
        if attempt.score is not None or attempt.outcome is None or (drawn := situation.map_of(attempt)) is None:
            return attempt
        *steps, last = attempt.steps
        last = replace(last, sketches=(*last.sketches, Sketch(id=attempt.outcome, caption=describe(drawn))))
        return replace(attempt, steps=(*steps, last))

    return _saved(replace(work, attempts=tuple(map(sketched, work.attempts))), run)


def inspect(state: State, run: Run) -> State:
    work = _resumed(state, run)
    if work.look_at:
        return _saved(_after_the_look(work, work.attempts[work.look_at - 1], run), run)
    situation = _situation(work, run)

    def inspected(attempt: Attempt) -> Attempt:
        if attempt.score is not None:
            return attempt
        judged = inspection.inspect(situation, attempt)
        if situation.map_of(attempt) is None or attempt.draft.role == "scratch":
            return judged
        step = _inspection_step(judged)
        run.on_step(step)
        return replace(judged, steps=(*judged.steps, step))

    return _saved(replace(work, attempts=tuple(map(inspected, work.attempts))), run)


def _after_the_look(work: Work, attempt: Attempt, run: Run) -> Work:
    seen, notice = look(_situation(work, run), attempt)
    run.on_step(seen.steps[-1])
    attempts = tuple(seen if each is attempt else each for each in work.attempts)
    work = replace(work, attempts=attempts, look_at=None)
    return replace(work, notices=(*work.notices, notice), model_gave_up=True) if notice else work


def _inspection_step(attempt: Attempt) -> Step:
    return Step(
        observation=attempt.steps[-1].result,
        thought="Check the pins against the question and against each other.",
        action="inspect",
        result=" ".join(say(finding.remark) for finding in attempt.findings[:8]) or "Nothing is amiss.",
        sketches=attempt.steps[-1].sketches[-1:],
        attempt=attempt.number,
    )


def answer(state: State, run: Run) -> State:
    work = replace(_resumed(state, run), usage=run.meter.usage)
    conclusion = concluded(work, _situation(work, run), Thread(earlier_in(state), run.services.artifacts))
    remember(conclusion.memory, run.services.artifacts)
    given = answer_for(work, conclusion, run.services)
    text = in_the_users_language(given.text, work, run) if work.turn.has_words else given.text
    whole = {"text": text, "steps": [*work.opening, *given.steps], "usage": run.meter.usage}
    run.keep_answer(given.model_copy(update=whole), conclusion.outcome_id)
    turn = Earlier(answer=work.turn.id, effect=conclusion.effect, inputs=work.task.inputs)
    return {"answer": turn.answer, "earlier": remembering(state, turn), "work": ""}


def _resumed(state: State, run: Run) -> Work:
    work = work_in(state)
    run.meter.resume(work.usage)
    return work


def _saved(work: Work, run: Run) -> State:
    return {"work": encode(replace(work, usage=run.meter.usage))}


def _situation(work: Work, run: Run) -> Situation:
    task, turn = work.task, work.turn
    shown = recall(work.shown, run.services.artifacts) if task.request.goal == "other" else None
    anew = (
        each.edits
        for each in work.message.rivals
        if any(isinstance(e, New) for e in each.edits) and turn.strategy == "tree"
    )
    return Situation(
        task=task,
        attempts=work.attempts,
        services=run.services,
        skills=run.skills,
        question=task.request.title if task.before or not turn.has_words else turn.question,
        rivals=tuple(filter(None, (apply(History(), edits).request for edits in anew))),
        last_map=shown.program if shown else None,
        use_rules=turn.use_rules,
        model_gave_up=work.model_gave_up,
    )
