"""Programs for maths and for pictures."""

from collections.abc import Callable
from typing import Any

from geoagent.domain.attempts import Draft
from geoagent.domain.errors import InputError
from geoagent.domain.problems import MAPPED
from geoagent.planning.rules.writer import Writer
from geoagent.program.syntax import Name
from geoagent.program.writer import ProgramWriter

# For each task that one skill does: the skill, whether it speaks the user's language, and the thought.
_IN_ONE_STEP = {
    "parity": ("decide_parity", True, "Compare the function with its mirror images."),
    "convexity": ("decide_convexity", True, "See on which side of the graph its chords lie."),
    "plot": ("plot_function", False, "Draw the function."),
    "solve": ("solve_equations", True, "Solve it exactly."),
    "calculate": ("calculate", False, "Work it out exactly."),
}
_ON_A_GRAPH = {
    "graph_connectivity": ("decide_connectivity", ("start", "end")),
    "graph_shortest": ("find_shortest_path", ("start", "end")),
    "graph_flow": ("find_maximum_flow", ("source", "sink")),
}
_LAST_STEPS = {"detect": "found", "search": "found", "segment": "outlined", "depth": "depth"}


def plan_problem(writer: Writer) -> Draft | None:
    if (problem := writer.request.problem) is None:
        return None
    if problem.is_about_images and writer.task.inputs.images[1:] and problem.task not in MAPPED:
        return None  # the rules work on one picture
    try:
        if problem.task in _IN_ONE_STEP:
            skill, speaks, thought = _IN_ONE_STEP[problem.task]
            writer.call("result", skill, **problem.given, language=writer.language if speaks else None)
        elif write := _WRITERS.get(problem.task.partition("_")[0]):
            thought = write(writer, problem.task, problem.given)
        else:
            return None
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"request.problem: This is not all that {problem.task[:40]!r} needs ({error!r}).") from error
    return Draft(program=writer.text, author="rules", thought=thought)


def asking_outright(images: tuple[str, ...], question: str) -> Draft:
    """The last resort for a question about images."""
    writer = ProgramWriter()
    opened = [writer.call("image", "open_image", id=each) for each in images]
    writer.call("result", "ask_about_image", images=opened, question=question)
    return Draft(program=writer.text, author="rules", thought="No program answers it, so ask the model outright.")


def _graphs(writer: Writer, task: str, given: dict[str, Any]) -> str:
    def drawn(name: str, graph: dict[str, Any]) -> Name:
        stated = {key: value for key, value in graph.items() if (key, value) != ("first", 0)}
        return writer.call(name, "graph_from_matrix" if "matrix" in graph else "graph_from_edges", **stated)

    graph, *other = (drawn("result" if task == "graph_draw" else "graph", each) for each in given["graphs"])
    if other:
        writer.call("result", "decide_isomorphism", graph=graph, other=other[0], language=writer.language)
    elif task in _ON_A_GRAPH:
        skill, roles = _ON_A_GRAPH[task]
        ends = dict(zip(roles, given["ends"], strict=False))
        writer.call("result", skill, graph=graph, **ends, language=writer.language)
    return "Draw the graph, and mark what decides the question."


def _chess(writer: Writer, task: str, given: dict[str, Any]) -> str:
    board = writer.call("result" if task == "chess_board" else "board", "draw_board", **given, language=writer.language)
    if task == "chess_outcome":
        writer.call("result", "decide_chess_outcome", board=board, language=writer.language)
    return "Set up the position, and see what the rules say."


def _images_as_places(writer: Writer, task: str, _: dict[str, Any]) -> str:
    if task == "photos" and writer.services.model and not _any_has_a_position(writer):
        task = "posters"
    pages = writer.call("pages", f"read_{task}", ids=writer.task.inputs.images)
    placed = writer.call("placed", "geocode", mentions=writer.call("found", "extract_places", documents=pages))
    writer.call("result", "draw_map", places=placed, **writer.heading)
    return "Read what the images say about their places, and pin those."


def _any_has_a_position(writer: Writer) -> bool:
    from geoagent.formats.photos import photo_facts

    return any(
        photo_facts(writer.services.artifacts.blob(each, "image").data).point for each in writer.task.inputs.images
    )


def _objects(writer: Writer, task: str, given: dict[str, Any]) -> str:
    def step(name: str, skill: str, **arguments: object) -> Name:
        target = "result" if _LAST_STEPS.get(task) == name else name
        return writer.call(target, skill, **arguments, language=writer.language)

    found = image = writer.call("image", "open_image", id=writer.task.inputs.images[0])
    if labels := given.get("labels"):
        found = step("found", "search_windows" if task == "search" else "detect_objects", image=image, labels=labels)
    if task in ("segment", "blur", "pop", "replace"):
        found = step("outlined", "segment_image", image=found)
    depth = step("depth", "estimate_depth", image=image) if task in ("depth", "nearer") else None
    endings: dict[str, tuple[str, dict[str, object]]] = {
        "count": ("count", {"items": found}),
        "blur": ("blur_background", {"objects": found}),
        "pop": ("pop_colour", {"objects": found}),
        "replace": ("replace_objects", {"objects": found, "instruction": given.get("instruction")}),
        "nearer": ("measure_depth", {"depth": depth, "at": found}),
    }
    if task in endings:
        step("result", endings[task][0], **endings[task][1])
    return "Mark it in the image, so that the answer can be checked by eye."


_WRITERS: dict[str, Callable[[Writer, str, dict[str, Any]], str]] = {
    "graph": _graphs,
    "chess": _chess,
    **dict.fromkeys(MAPPED, _images_as_places),
    **dict.fromkeys(("count", "detect", "search", "segment", "blur", "pop", "replace", "depth", "nearer"), _objects),
}
