"""The situation in words, short enough for a model with a context of 4,000 tokens."""

import re
from collections.abc import Iterable
from functools import cache

from geoagent.domain.attempts import Attempt, Sketch
from geoagent.domain.maps import Map
from geoagent.planning.situation import Situation
from geoagent.program.registry import Skill
from geoagent.program.rewrites import statements_of
from geoagent.skills.pictures import for_a_model, sketch_of
from geoagent.text.messages import say
from geoagent.text.normalise import search_terms
from geoagent.text.templates import prompt
from geoagent.text.wishes import label_of

PACKAGE = "geoagent.planning"
_EXAMPLES_SHOWN = 2
_WISHES_SHOWN = 40


def language_text(skills: Iterable[Skill]) -> str:
    lines = (f"{skill.signature}  # {skill.summary}{_hints(skill)}" for skill in skills)
    return prompt(PACKAGE, "language", skills="\n".join(lines))


def _hints(skill: Skill) -> str:
    """A text argument's type does not say what to write in it."""
    texts = (p for p in skill.parameters.values() if p.annotation is str and p.name not in ("title", "language"))
    return "".join(f" `{parameter.name}`: {parameter.description}" for parameter in texts)


@cache
def _examples() -> tuple[tuple[str, str, str], ...]:
    return tuple(re.findall(r"^## (\w+): (.+)\n(```(?s:.+?)```)", prompt(PACKAGE, "examples"), re.MULTILINE))


def examples_text(situation: Situation, skills: Iterable[Skill]) -> str:
    """Those that share the most with the question and with the programs tried so far."""
    tried = " ".join(attempt.draft.program for attempt in situation.attempts[:1])
    terms = set(search_terms(f"{situation.question} {tried}"))
    kits = {skill.kit for skill in skills}
    fitting = [(question, program) for kit, question, program in _examples() if kit in kits]
    fitting.sort(key=lambda example: -len(terms & set(search_terms(" ".join(example)))))
    return "\n".join(f"Question: {question}\n{program}" for question, program in fitting[:_EXAMPLES_SHOWN])


def question_text(situation: Situation) -> str:
    task, inputs = situation.task, situation.task.inputs
    given = {
        "Files": inputs.files,
        "Images": inputs.images,
        "The user's position": [inputs.here] if inputs.here else (),
    }
    wishes = "; ".join(label_of(wish, "en") for wish in task.request.wishes[:_WISHES_SHOWN])
    return prompt(
        PACKAGE,
        "question",
        question=situation.question,
        today=f"{task.today:%A} {task.today}",
        inputs="".join(f"{name}, by id: {', '.join(ids)}\n" for name, ids in given.items() if ids),
        reading="" if task.kind == "other" else f"The rules read it as: {task.kind}; {wishes}",
    )


def program_with_results(attempt: Attempt, attempts: tuple[Attempt, ...]) -> str:
    """Each line with what it gave. Inherited lines have their results in the attempts before."""
    results = {
        step.action.partition("=")[0].strip(): step.result for each in (*attempts, attempt) for step in each.steps
    }
    lines = (
        f"{s.text[:400]}  # {' '.join(results.get(s.target, 'the map that you are shown').split())[:400]}"
        for s in statements_of(attempt.draft.program)
    )
    return "```python\n" + "\n".join(lines) + "\n```"


def faults_text(attempt: Attempt) -> str:
    remarks = [finding.remark for finding in attempt.findings if finding.severity != "note"]
    return "\n".join(say(each) for each in (*remarks, *filter(None, [attempt.question_back])))[:1500]


def picture_of(sketch: Sketch, situation: Situation) -> bytes:
    artifacts = situation.services.artifacts
    if sketch.id.startswith("outcome_") and isinstance(drawn := artifacts.outcome(sketch.id), Map):
        return sketch_of(drawn, situation.services)
    return for_a_model(artifacts.blob(sketch.id, "image").data)


def images_of(situation: Situation) -> tuple[bytes, ...]:
    """The user's own, where the question is about them."""
    task, artifacts = situation.task, situation.services.artifacts
    return tuple(for_a_model(artifacts.blob(each, "image").data) for each in task.inputs.images if task.request.problem)
