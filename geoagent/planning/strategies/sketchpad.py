"""Thought, action and observation, on a program that grows until the model ends the turn."""

import re
from dataclasses import replace

from geoagent.domain.attempts import Attempt, Draft
from geoagent.domain.errors import UnusableReplyError
from geoagent.domain.maps import Map
from geoagent.domain.remarks import remark
from geoagent.planning.model import brief
from geoagent.planning.model.look import challenged
from geoagent.planning.model.programs import naming_its_image
from geoagent.planning.situation import Finish, Move, Propose, Situation
from geoagent.planning.strategies.first_moves import closing_move, look_move, model_move, rules_move
from geoagent.ports.chat import Message
from geoagent.program.rewrites import continued, reopened, rewritten, statements_of
from geoagent.program.syntax import ProgramError, Statement, parse
from geoagent.program.writer import literal
from geoagent.skills.descriptions import counted
from geoagent.skills.offers import offered
from geoagent.skills.tables import pin_table
from geoagent.text.messages import Trait, with_trait
from geoagent.text.replies import code_in, labelled
from geoagent.text.templates import prompt

MAX_STEPS = 10
_PICTURES_SHOWN = 3
_FAILURES_IN_A_ROW = 3
_MAP_ANSWER = (
    "one or two sentences in the question's language\nPins: the numbers of the pins that your answer means, if any"
)
_MAP_TASK = "The map is drawn. Check it, and challenge a pin only if it is wrong. End as soon as you are sure."
_MAP_QUESTION = (
    "Answer the question from this map. Its base shows coasts, borders and large rivers, but no streets or small "
    "rivers. Where it lacks what you must judge by, draw that between places you can `locate`, "
    "or say that you cannot see it."
)


def is_about_the_last_map(situation: Situation) -> bool:
    """Such as "which of these is north of the river?", for which the rules have no program."""
    return situation.rules_attempt is None and situation.last_map is not None and not situation.request.problem


def next_move(situation: Situation) -> Move:
    if move := rules_move(situation):
        return move
    if situation.services.model is None:
        return Finish((remark("model_missing"),))
    if not situation.attempts and is_about_the_last_map(situation) and situation.last_map:
        return Propose(
            (Draft(program=situation.last_map, author="rules", role="scratch", thought="Take up the last map."),)
        )
    if situation.task.kind != "other" and not is_about_the_last_map(situation) and (move := model_move(situation)):
        return move
    steps = [each for each in situation.attempts if each.draft.role == "scratch" and each.draft.author == "model"]
    if situation.task.kind != "other" and not steps and not isinstance(move := look_move(situation), Finish):
        return move
    base = _base(situation)
    drawn = situation.map_of(base) if base else None
    is_over = bool(steps or base) and situation.attempts[-1].draft.role == "refinement"
    has_nothing_to_see = situation.task.kind != "other" and not (drawn and drawn.places.items)
    if is_over or has_nothing_to_see or (base and not drawn) or situation.model_gave_up:
        return closing_move(situation)
    if len(steps) >= _FAILURES_IN_A_ROW and not any(step.outcome for step in steps[-_FAILURES_IN_A_ROW:]):
        raise UnusableReplyError
    return _Pad(situation, base, steps).move()


def _base(situation: Situation) -> Attempt | None:
    """The map or solution that the sketching starts from."""
    taken_up = (each for each in situation.attempts if each.draft.role == "scratch" and each.draft.author == "rules")
    base = next(taken_up, None) or situation.best
    return base if base and base.outcome else None


class _Pad:
    def __init__(self, situation: Situation, base: Attempt | None, steps: list[Attempt]) -> None:
        self._situation, self._base, self._steps = situation, base, steps
        self._latest = next((step for step in reversed(steps) if step.outcome), base)
        self._program = reopened(self._latest.draft.program)[0] if self._latest else ""
        maps = (situation.map_of(each) for each in reversed([*filter(None, [base]), *steps]))
        self._shown: Map | None = next(filter(None, maps), None) if base else None

    def move(self) -> Move:
        messages = [Message("system", self._instructions()), self._observation()]
        reply = self._situation.model.reply(messages).text
        thought, code = labelled("Thought", reply), code_in(reply)
        if code and len(self._steps) < MAX_STEPS - 1:
            return Propose((self._draft(f"{self._program}\n{self._with_pin_ids(code)}".strip(), thought),))
        if answer := labelled("Answer", reply):
            return self._ending(answer, thought, [int(n) for n in re.findall(r"\b\d{1,6}\b", labelled("Pins", reply))])
        raise UnusableReplyError

    def _instructions(self) -> str:
        situation = self._situation
        skills = offered(situation.task, situation.skills, situation.services, on_a_map=self._base is not None)
        answer = _MAP_ANSWER if self._base else "the answer alone: a number, a choice's letter, or a few words"
        return prompt(brief.PACKAGE, "sketchpad", language=brief.language_text(skills), answer=answer)

    def _observation(self) -> Message:
        situation, latest = self._situation, self._latest
        parts = [brief.question_text(situation)]
        if latest:
            reopened_attempt = replace(latest, draft=replace(latest.draft, program=self._program))
            parts.append("The program so far:\n" + brief.program_with_results(reopened_attempt, situation.attempts))
        if self._shown:
            parts += [pin_table(self._shown), _MAP_QUESTION if self._wants_words else _MAP_TASK]
        parts += [f"Your thought in step {n}: {step.draft.thought[:200]}" for n, step in enumerate(self._steps, 1)]
        if self._steps and not self._steps[-1].outcome:
            parts.append(f"Your last action failed, and was undone:\n{brief.faults_text(self._steps[-1])}")
        if situation.request.problem and (count := len(situation.task.inputs.images)):
            parts.append(
                f"The pictures are the user's {counted(count, 'image')}, and then any sketches of your last action."
            )
        left = MAX_STEPS - 1 - len(self._steps)
        parts.append(f"You may act {left} more times." if left else "No action is left: give your answer now.")
        return Message("user", "\n\n".join(parts), self._pictures())

    def _pictures(self) -> tuple[bytes, ...]:
        """The user's own images, and after them only the latest sketches."""
        originals = brief.images_of(self._situation)
        for attempt in reversed([*filter(None, [self._base]), *self._steps]):
            if sketches := list({s.id: s for step in attempt.steps for s in step.sketches}.values()):
                latest = sketches[-_PICTURES_SHOWN:]
                return (*originals, *(brief.picture_of(sketch, self._situation) for sketch in latest))
        return originals

    @property
    def _wants_words(self) -> bool:
        unchecked = self._base and with_trait(self._base.notices, Trait.A_MODEL_COULD_JUDGE)
        return bool(unchecked) or is_about_the_last_map(self._situation)

    def _with_pin_ids(self, code: str) -> str:
        """A challenge outlives the sketch that it was made on, so it must name its pin by id."""
        places = self._shown.places.items if self._shown else ()
        names = list(self._situation.skills["challenge_pin"].parameters)

        def by_id(statement: Statement) -> Statement:
            if statement.skill != "challenge_pin":
                return naming_its_image(statement, self._situation.task.inputs.images)
            named = dict(zip(names, statement.positional, strict=False)) | dict(statement.named)
            if type(pin := named.get("pin")) is int and 1 <= pin <= len(places):
                named["pin"] = places[pin - 1].id
            return replace(statement, positional=(), named=tuple(named.items()))

        try:
            return code if parse(code).mistakes else rewritten(code, by_id)
        except ProgramError:
            return code

    def _draft(self, program: str, thought: str) -> Draft:
        latest = self._latest
        return Draft(
            program=program,
            author="model",
            role="scratch",
            thought=thought,
            observation=latest.steps[-1].result if latest else "",
            parent=latest.number if latest else None,
            inherited=len(statements_of(self._program)),
        )

    def _ending(self, answer: str, thought: str, pins: list[int]) -> Move:
        if self._base is None:
            program = f"{self._program}\nresult = conclude(answer={literal(answer)})".strip()
            return Propose((replace(self._draft(program, thought), role="refinement"),))
        added = statements_of(self._program)[len(statements_of(self._base.draft.program)) :]
        made = (dict(statement.named) for statement in added if statement.skill == "challenge_pin")
        challenges = {str(each["pin"]): {key: value for key, value in each.items() if key != "map"} for each in made}
        draft = challenged(self._base, [dict(each) for each in challenges.values()], thought)
        if self._wants_words:
            pins = [pin for pin in pins if self._shown and 1 <= pin <= len(self._shown.places.items)]
            draft = replace(
                draft, program=continued(draft.program, "conclude_from_map", "map", answer=answer, pins=pins)
            )
        return Propose((replace(draft, observation=answer),))
