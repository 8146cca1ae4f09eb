"""One question put by one method: on the graph, or straight to the model without sketches."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from geoagent.agent.intake import store_file, store_image
from geoagent.domain import clock
from geoagent.domain.answer import Answer
from geoagent.domain.inputs import Inputs
from geoagent.domain.turns import Turn
from geoagent.evals.search import most_consistent
from geoagent.evals.tasks import Bench, NeedsModelError
from geoagent.skills.pictures import for_a_model
from geoagent.text.replies import labelled
from geoagent.text.templates import prompt

PROMPTING = {"plain": ("plain", 1), "chain": ("chain", 1), "consistent": ("chain", 5)}


def ask(
    bench: Bench,
    question: str,
    images: Sequence[str] = (),
    today: date | None = None,
    thread: str = "",
    files: Sequence[str] = (),
) -> Answer:
    """On the graph. A method other than `auto` measures the model alone, so the rules stay out of it."""
    inputs = Inputs(
        files=tuple(store_file(bench.workspace, bench.folder / file) for file in files),
        images=tuple(store_image(bench.workspace, bench.folder / image) for image in images),
    )
    turn = Turn(question=question, inputs=inputs, today=today or clock.today())
    if bench.method in ("program", "sketchpad", "tree") and bench.thinker:
        turn = replace(turn, strategy=bench.method, use_rules=False)
    return bench.workspace.answer_to(replace(turn, thread=thread or turn.thread))


def prompted(bench: Bench, question: str, images: Sequence[str] = (), limit: int = 600) -> str:
    name, samples = PROMPTING[bench.method]
    artifacts = bench.workspace.artifacts
    pictures = tuple(
        for_a_model(artifacts.blob(store_image(bench.workspace, bench.folder / each), "image").data) for each in images
    )
    replies = bench.thinker.sample(prompt("geoagent.evals", name, question=question), samples, pictures)
    return most_consistent([labelled("Answer", reply, limit) or reply[:limit] for reply in replies], str.lower)


def value_of(bench: Bench, question: str, images: Sequence[str] = ()) -> Any:
    if bench.method in PROMPTING:
        return prompted(bench, question, images)
    answer = ask(bench, question, images)
    if answer.value is None and not answer.attempts and bench.workspace.engine.model is None:
        raise NeedsModelError
    return answer.value
