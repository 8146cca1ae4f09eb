"""The model writes a program, and mends it from the checker's and the inspection's findings."""

import re
from dataclasses import replace

from geoagent.domain.attempts import Attempt, Draft
from geoagent.domain.errors import UnusableReplyError
from geoagent.domain.references import Pin
from geoagent.planning.model import brief
from geoagent.planning.situation import Situation, refinement
from geoagent.ports.chat import Message
from geoagent.program.rewrites import continued, rewritten
from geoagent.program.syntax import ProgramError, Statement, parse
from geoagent.skills.offers import offered
from geoagent.text.replies import code_in, labelled
from geoagent.text.templates import prompt


def write_program(situation: Situation, mending: Attempt | None = None, temperature: float = 0.0) -> Draft | None:
    """None where the model has nothing to add to the programs that were tried."""
    skills = offered(situation.task, situation.skills, situation.services)
    language = brief.language_text(skills)
    system = prompt(brief.PACKAGE, "write", language=language, examples=brief.examples_text(situation, skills))
    seen = brief.question_text(situation) + _what_the_rules_did(situation)
    messages = [Message("system", system), Message("user", seen, brief.images_of(situation))]
    if mending:
        seen = brief.faults_text(mending)
        messages.append(Message("assistant", f"```python\n{mending.draft.program[:3000]}\n```"))
        messages.append(Message("user", prompt(brief.PACKAGE, "repair", faults=seen)))
    reply = situation.model.reply(messages, temperature=temperature).text
    if not (program := code_in(reply)):
        if re.search(r"\bKEEP\b", reply):
            return None
        raise UnusableReplyError
    program = _in_the_users_terms(program, situation)
    if any(program == attempt.draft.program for attempt in situation.attempts):
        return None
    parent = mending.number if mending else None
    return Draft(program=program, author="model", thought=labelled("Thought", reply), observation=seen, parent=parent)


def _what_the_rules_did(situation: Situation) -> str:
    if (attempt := situation.rules_attempt) is None:
        return "\nThe rules have no program for it."
    faults = brief.faults_text(attempt)
    program = brief.program_with_results(attempt, situation.attempts)
    return f"\nThe rules' program, with what each line gave:\n{program}" + (f"\nIts faults: {faults}" if faults else "")


def _in_the_users_terms(program: str, situation: Situation) -> str:
    """Name the user's inputs and language, so that the program gives the same map when it is run on its own."""
    task = situation.task
    defaults: dict[str, dict[str, object]] = {
        "read_files": {"ids": list(task.inputs.files)},
        "position": {"id": task.inputs.here},
        "read_photos": {"ids": list(task.inputs.images)},
        "read_posters": {"ids": list(task.inputs.images)},
    }

    def completed(statement: Statement) -> Statement:
        if statement.skill == "search" and task.inputs.files:
            statement = replace(statement, skill="read_files", positional=(), named=())
        statement = naming_its_image(statement, task.inputs.images)
        skill = situation.skills.get(statement.skill)
        missing = dict(defaults.get(statement.skill, {})) if not statement.positional else {}
        if skill and "language" in skill.parameters and task.request.language == "ja" and len(statement.positional) < 2:
            missing["language"] = "ja"
        named = {key: value for key, value in missing.items() if value and key not in dict(statement.named)}
        return replace(statement, named=(*statement.named, *named.items()))  # type: ignore[arg-type]

    try:
        return rewritten(program, completed) if not parse(program).mistakes else program
    except ProgramError:
        return program


def naming_its_image(statement: Statement, images: tuple[str, ...]) -> Statement:
    named = dict(statement.named)
    number = next(iter(statement.positional), named.get("number", 1))
    if statement.skill != "open_image" or "id" in named or type(number) is not int or not 1 <= number <= len(images):
        return statement
    return replace(statement, positional=(), named=(("id", images[number - 1]),))


def with_the_model_reading(draft: Draft) -> Draft:
    """The same program, with the model reading the prose as well."""

    def by_model(statement: Statement) -> Statement:
        return (
            replace(statement, skill="extract_places_with_model") if statement.skill == "extract_places" else statement
        )

    thought = "Some sources are prose, in which the model may find what the rules missed."
    program = rewritten(draft.program, by_model)
    return replace(draft, program=program, thought=thought, role="answer", inherited=0)


def with_its_answer(situation: Situation) -> Draft | None:
    """The best program, and after it the model's answer to an open question about its pins."""
    asked, best = situation.request.asked, situation.best
    if not (asked and asked.about == "details" and best and situation.services.model and situation.question):
        return None
    if situation.model_gave_up or not ((drawn := situation.map_of(best)) and drawn.places.items):
        return None
    pins = [each.id for each in asked.places if isinstance(each, Pin)]
    program = continued(best.draft.program, "tell_from_sources", "map", question=situation.question, pins=pins)
    return refinement(best, program, "rules", best.draft.thought)
