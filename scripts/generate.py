"""Write the files that are made from the code. A test fails when one of them is stale."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import typer
from pydantic import TypeAdapter
from pydantic.fields import FieldInfo

from geoagent.api.app import openapi_text
from geoagent.cli import app
from geoagent.domain.edits import Edit
from geoagent.domain.request import Request
from geoagent.graphs.graph import build_graph
from geoagent.program.registry import Skill
from geoagent.settings import Settings
from geoagent.settings.service import ServiceSettings
from geoagent.skills.kits import all_skills
from scripts.wish_forms import wish_forms

ROOT = Path(__file__).parent.parent
_NOTE = "<!-- Written by `make generate`. -->"


def _page(title: str, *parts: str) -> str:
    return "\n\n".join((f"# {title}", _NOTE, *parts)) + "\n"


def _table(header: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    lines = (" | ".join(cell.replace("|", "\\|") for cell in row) for row in (header, ("---",) * len(header), *rows))
    return "\n".join(f"| {line} |" for line in lines)


def skill_reference() -> str:
    parts = ["Every skill that a [program](../docs/building.md#programs) can call."]
    for kit, skills in groupby(all_skills().values(), key=lambda skill: skill.kit):
        parts += [f"## {kit.capitalize()}", *map(_skill_entry, skills)]
    return _page("Skills", *parts)


def _skill_entry(skill: Skill) -> str:
    arguments = "\n".join(f"- `{each.name}`: {each.description}" for each in skill.parameters.values())
    return "\n\n".join(filter(None, (f"### {skill.name}", f"`{skill.signature}`", skill.description, arguments)))


def graph_diagram() -> str:
    drawn = build_graph(None, default_run=lambda: None).get_graph()
    edges = (f"    {edge.source} {'-.->' if edge.conditional else '-->'} {edge.target}" for edge in drawn.edges)
    return _page(
        "The graph",
        "\n".join(("```mermaid", "flowchart LR", *edges, "```")),
        "[langgraph.json](langgraph.json) loads it in LangGraph's own tools. "
        "[The architecture](../docs/architecture.md) says what each node does.",
    )


def settings_reference() -> str:
    def rows(fields: dict[str, FieldInfo]) -> str:
        return _table(("Variable", "Default", "Meaning"), [_setting(name, field) for name, field in fields.items()])

    of_the_service = {name: f for name, f in ServiceSettings.model_fields.items() if name not in Settings.model_fields}
    return _page(
        "Settings",
        "Settings are environment variables. In Python, `GeoAgent(offline=True)` overrides `GEOAGENT_OFFLINE`. "
        "`geoagent doctor` shows what is set and whether it works. An empty URL turns its service off.",
        rows(Settings.model_fields),
        "## For `geoagent serve`",
        rows(of_the_service),
    )


def _setting(name: str, field: FieldInfo) -> tuple[str, str, str]:
    variable = field.validation_alias or f"GEOAGENT_{name.upper()}"
    default = int(field.default) if isinstance(field.default, bool) else field.default
    shown = ",".join(default) if isinstance(default, tuple) else "" if default is None else str(default)
    shown = "the platform's folder" if field.default_factory else f"`{shown}`" if shown else ""
    return f"`{variable}`", shown, field.description or ""


def command_reference() -> str:
    commands: list[tuple[str, ...]] = []
    takers: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for name, command in _commands(typer.main.get_command(app)):
        arguments = (each.metavar or each.name.upper() for each in command.params if each.param_type_name == "argument")
        commands.append((f"`{' '.join(('geoagent', name, *arguments))}`", " ".join(command.help.split())))
        for option in (each for each in command.params if each.param_type_name == "option"):
            takers[_usage(option), option.help or ""].append(f"`{name}`")
    return _page(
        "Commands",
        "With `--json`, standard output holds the answer alone; progress goes to standard error. "
        "The exit status is 0 for any answer, 2 for bad input or settings, and 1 otherwise.",
        _table(("Command", "Does"), commands),
        _table(("Option", "Meaning", "For"), [(*option, ", ".join(names)) for option, names in takers.items()]),
    )


def _commands(group: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from _commands(command, f"{path}{name} ")
        else:
            yield path + name, command


def _usage(option: Any) -> str:
    return f"`{' '.join(filter(None, (option.opts[0], option.metavar)))}`"


def json_schema(kind: object, title: str) -> str:
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **TypeAdapter(kind).json_schema(),
        "title": title,
    }
    return json.dumps(schema, indent=1, ensure_ascii=False) + "\n"


GENERATED: dict[str, Callable[[], str]] = {
    "api/openapi.json": openapi_text,
    "api/request.schema.json": lambda: json_schema(Request, "Request"),
    "api/edits.schema.json": lambda: json_schema(list[Edit], "Edits"),
    "skills/reference.md": skill_reference,
    "graphs/README.md": graph_diagram,
    "docs/settings.md": settings_reference,
    "docs/commands.md": command_reference,
    "web/words/wishes.js": wish_forms,
}

if __name__ == "__main__":
    for name, make in GENERATED.items():
        (ROOT / name).write_text(make(), "utf-8")
