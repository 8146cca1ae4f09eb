"""What the terminal shows. Results go to standard output, and progress to standard error."""

import json
import re
import shlex
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from geoagent.text.options import as_flags

if TYPE_CHECKING:
    from rich.console import Console

    from geoagent import Answer, GeoAgent
    from geoagent.domain.timetable import TimetableLeg

_ROWS_SHOWN = 50
_LEFT_OFF_SHOWN = 5
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Options are flags here. Text from files and pages must not be able to drive the terminal."""
    return _CONTROL.sub("\ufffd", as_flags(text))


def print_json(value: Any) -> None:
    sys.stdout.buffer.write(json.dumps(value, ensure_ascii=False).encode(errors="replace") + b"\n")
    sys.stdout.buffer.flush()


def print_whole_answer(agent: "GeoAgent", answer: "Answer") -> None:
    from geoagent.agent.long_answers import answer_pieces

    record = replace(agent._workspace.record(answer.id), answer=answer)
    sys.stdout.buffer.writelines(answer_pieces(agent._workspace.artifacts, record))
    sys.stdout.buffer.write(b"\n")
    sys.stdout.buffer.flush()


def _console() -> "Console":
    from rich.console import Console

    width = None if sys.stdout.isatty() else 140
    return Console(markup=False, emoji=False, highlight=False, width=width)


@contextmanager
def working_agent() -> "Iterator[GeoAgent]":
    """An agent that shows its progress."""
    from geoagent import GeoAgent

    with GeoAgent() as agent, _progress() as (report, show_step):
        agent._workspace.engine.progress = report
        agent._on_step = show_step
        yield agent


@contextmanager
def _progress() -> Iterator[tuple[Any, Any]]:
    if not sys.stderr.isatty():
        yield _plain_progress(), None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn

    columns = (SpinnerColumn(), TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Working", total=None)

        def report(name: str, done: int, total: int) -> None:
            bar.update(task, description=printable(name), completed=done, total=total or None)

        def show_step(step: Any) -> None:
            bar.reset(task, description=printable(f"{step.action.partition('(')[0]}: {step.result}")[:70], total=None)

        yield report, show_step


def _plain_progress() -> Any:
    """For logs: a line for each quarter of long work."""
    shown: dict[str, int] = {}

    def report(name: str, done: int, total: int) -> None:
        quarter = 4 * done // total if total else 0
        if shown.get(name, 4 if quarter == 4 else -1) != quarter:
            print(f"{printable(name)}: {25 * quarter}%", file=sys.stderr)
        shown[name] = quarter

    return report


def show_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Columns with nothing in them are left out."""
    from rich import box
    from rich.table import Table
    from rich.text import Text

    rows = list(rows)
    filled = [index for index in range(len(headers)) if any(row[index] for row in rows)]
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for index in filled:
        table.add_column(headers[index], overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(row[index])) for index in filled))
    if rows:
        _console().print(table)


def show_answer(answer: "Answer") -> None:
    from geoagent.text.next_steps import advice

    pins = [feature["properties"] for feature in answer.places["features"]]
    print(printable(answer.text))
    if answer.itinerary:
        _show_timetable(answer, pins)
    else:
        show_table(("#", "Name", "When", "Position", "Source", "Doubts"), map(_pin_row, pins[:_ROWS_SHOWN]))
        if pins[_ROWS_SHOWN:]:
            print(f"… and {answer.counts.places - _ROWS_SHOWN:,} more on the map.")
    lines = [f"Not located: {item.name}. {item.reason}" for item in answer.unplaced[:_LEFT_OFF_SHOWN]]
    lines += [f"Note: {notice}" for notice in answer.notices if notice not in answer.text]
    for file in answer.files:
        if any(column.guessed for column in file.columns):
            lines.append(f"To choose the columns of {file.name}, add --column FIELD=HEADER.")
        for choice in file.choices:
            values = " or ".join(f"{shlex.quote(each.value)} ({each.label})" for each in choice.values[:4]) or "CODE"
            lines.append(f"To settle {file.name}, add --{choice.option.replace('_', '-')} {values}.")
    if answer.unplaced[_LEFT_OFF_SHOWN:] or answer.excluded:
        lines.append("The page and --json list everything that was left off, with the reason.")
    if step := advice(answer, "terminal", shlex.quote):
        lines.append(step)
    if answer.links:
        lines.append("Wrote " + ", ".join(answer.links.values()))
    print(printable("\n".join([*lines, f"Follow up with --thread {answer.thread}"])))


def _pin_row(pin: dict[str, Any]) -> tuple[str, ...]:
    sources = ", ".join(dict.fromkeys(evidence["source"] for evidence in pin["evidence"]))
    when = pin["date_label"] or ""
    return str(pin["number"]), pin["name"], when, pin["precision"], sources, " ".join(pin["doubts"])


def _leg(leg: "TimetableLeg | None") -> str:
    from geoagent.text.legs import with_water

    return with_water(f"{'~' * leg.estimated}{leg.minutes:.0f} min {leg.mode}", leg, "en") if leg else ""


def _show_timetable(answer: "Answer", pins: list[dict[str, Any]]) -> None:
    rows = []
    for number, day in enumerate(answer.itinerary.days if answer.itinerary else (), 1):
        own = [
            (line.times, str(line.number or ""), line.title, _leg(line.leg), " ".join(line.notes))
            for line in day.lines([pin["name"] for pin in pins])
        ]
        heading = f"{number} {day.date or ''}".strip()
        rows += [("" if index else heading, *row) for index, row in enumerate(own)]
    show_table(("Day", "Time", "#", "Stop", "Getting there", "Why"), rows)
