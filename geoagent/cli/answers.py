"""The commands that end in an answer."""

import gc
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from geoagent.cli import deferred_packages
from geoagent.cli import options as o

if TYPE_CHECKING:
    from geoagent import Answer, GeoAgent

_HERE = Path()
_OBJECTS_BETWEEN_COLLECTIONS = 5_000_000  # a list makes ten for each row, and they live until the command ends


def ask(
    question: Annotated[str, typer.Argument(help="In English or Japanese; common ones in five more languages.")],
    files: o.FileOption = None,
    images: o.ImageOption = None,
    today: o.Today = None,
    here: o.Here = None,
    thread: o.Thread = None,
    strategy: Annotated[str, typer.Option(metavar="program|sketchpad|tree", help="How to work.")] = "program",
    out: o.Out = _HERE,
    export: o.Export = None,
    open_map: o.Open = False,
    as_json: o.Json = False,
    encoding: o.Encoding = "",
    column: o.Column = None,
    date_order: o.DateOrder = None,
    sheet: o.Sheet = "",
    crs: o.Crs = "",
) -> None:
    """Answer a question, and write map.html, map.png and places.geojson."""
    from geoagent.settings.locales import environment_locale

    given = _given(files, images, today, here, thread, o.read_options(encoding, column, date_order, sheet, crs))
    given |= {"strategy": strategy, "locale": environment_locale()}
    _answer(lambda agent: agent.ask(question, **given), out, export, open_map, as_json, may_repeat=not thread)


def map_files(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Files, folders or URLs.")],
    near: Annotated[str | None, typer.Option(metavar="PLACE", help="Prefer the namesakes close to this.")] = None,
    out: o.Out = _HERE,
    export: o.Export = None,
    open_map: o.Open = False,
    as_json: o.Json = False,
    encoding: o.Encoding = "",
    column: o.Column = None,
    date_order: o.DateOrder = None,
    sheet: o.Sheet = "",
    crs: o.Crs = "",
) -> None:
    """Map every place in the files."""
    read_options = o.read_options(encoding, column, date_order, sheet, crs)
    _answer(lambda agent: agent.map(files, near, read_options=read_options), out, export, open_map, as_json)


def run(
    program_file: Annotated[Path, typer.Argument(help='A program, or "-" for standard input.')],
    files: o.FileOption = None,
    images: o.ImageOption = None,
    today: o.Today = None,
    here: o.Here = None,
    thread: o.Thread = None,
    out: o.Out = _HERE,
    export: o.Export = None,
    open_map: o.Open = False,
    as_json: o.Json = False,
    encoding: o.Encoding = "",
    column: o.Column = None,
    date_order: o.DateOrder = None,
    sheet: o.Sheet = "",
    crs: o.Crs = "",
) -> None:
    """Check and run a program."""
    program = o.text_of(program_file)
    given = _given(files, images, today, here, thread, o.read_options(encoding, column, date_order, sheet, crs))
    _answer(lambda agent: agent.run(program, **given), out, export, open_map, as_json)


def _given(
    files: list[str] | None,
    images: list[str] | None,
    today: str | None,
    here: str | None,
    thread: str | None,
    read_options: dict[str, Any],
) -> dict[str, Any]:
    inputs = {"files": files or (), "images": images or (), "here": o.position(here), "read_options": read_options}
    return {**inputs, "today": today, "thread": thread}


def _answer(
    work: "Callable[[GeoAgent], Answer]",
    out: Path,
    formats: list[str] | None,
    open_map: bool,
    as_json: bool,
    may_repeat: bool = False,
) -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    deferred_packages.defer_them()
    from geoagent.cli import online, output_folder, terminal
    from geoagent.skills.artifacts import keeping_in_hand

    names = output_folder.file_names(formats or [])
    with terminal.working_agent() as agent, keeping_in_hand():
        agent._gives_first_pages = True
        answer = output_folder.save(agent, work(agent), out, names)
        if as_json:
            terminal.print_whole_answer(agent, answer)
    if not as_json:
        terminal.show_answer(answer)
        if may_repeat and online.agrees_to_go_online(answer):
            _answer(work, out, formats, open_map, as_json)
            return
    if open_map and "map.html" in answer.links:
        import webbrowser

        webbrowser.open(Path(answer.links["map.html"]).resolve().as_uri())
