"""Skills as the checker, the prompt, the REST schema and the reference page see them."""

import inspect
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from threading import Lock
from typing import Any, get_type_hints

from geoagent.program.types import json_schema, type_name
from geoagent.program.writer import literal

REQUIRED = inspect.Parameter.empty


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    annotation: Any
    default: Any
    description: str

    def __str__(self) -> str:
        default = "" if self.default is REQUIRED else f" = {literal(self.default)}"
        return f"{self.name}: {type_name(self.annotation)}{default}"


@dataclass(frozen=True, slots=True)
class Skill:
    name: str
    kit: str
    function: Callable[..., Any]
    description: str
    parameters: Mapping[str, Parameter]
    returns: Any

    @property
    def summary(self) -> str:
        return self.description.partition("\n\n")[0].replace("\n", " ")

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(map(str, self.parameters.values()))}) -> {type_name(self.returns)}"

    @property
    def schema(self) -> dict[str, Any]:
        parameters = self.parameters.values()
        return {
            "type": "object",
            "properties": {p.name: json_schema(p.annotation) | {"description": p.description} for p in parameters},
            "required": [p.name for p in parameters if p.default is REQUIRED],
            "additionalProperties": False,
        }


def skill_of(function: Callable[..., Any], kit: str) -> Skill:
    """Read a function whose first parameter is `ctx`, and whose docstring describes the others under `Args:`."""
    name = function.__name__
    description, _, arguments = (inspect.getdoc(function) or "").partition("\nArgs:\n")
    if not description:
        raise TypeError(f"the skill `{name}` has no docstring")
    described = dict(re.findall(r"^ {4}(\w+)(?: \(.*?\))?: (.+(?:\n {8}.+)*)", arguments, re.MULTILINE))
    hints = get_type_hints(function)
    if "return" not in hints:
        raise TypeError(f"the skill `{name}` must annotate what it returns")
    context, *others = (*inspect.signature(function).parameters.values(),) or (None,)
    if context is None or context.name.strip("_") not in ("ctx", ""):
        raise TypeError(f"the first parameter of the skill `{name}` must be `ctx`")
    parameters = {}
    for parameter in filter(None, others):
        if parameter.name not in described or parameter.name not in hints:
            raise TypeError(f"the skill `{name}` must annotate and describe its argument `{parameter.name}`")
        words = " ".join(described[parameter.name].split())
        parameters[parameter.name] = Parameter(parameter.name, hints[parameter.name], parameter.default, words)
    return Skill(name, kit, function, description.strip(), parameters, hints["return"])


class Registry(Mapping[str, Skill]):
    """`later` gives further skills, one lot after another, and only as far as they are looked for."""

    def __init__(self, skills: Iterable[Skill] = (), later: Iterable[Callable[[], Iterable[Skill]]] = ()) -> None:
        self._skills: dict[str, Skill] = {}
        self._later = deque(later)
        self._lock = Lock()
        self._add(skills)

    @classmethod
    def of(cls, kits: Mapping[str, Iterable[Callable[..., Any]]]) -> "Registry":
        return cls(skill_of(function, kit) for kit, functions in kits.items() for function in functions)

    def __getitem__(self, name: str) -> Skill:
        return self._loaded(up_to=name)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._loaded())

    def __len__(self) -> int:
        return len(self._loaded())

    def _loaded(self, up_to: str | None = None) -> dict[str, Skill]:
        with self._lock:
            while self._later and up_to not in self._skills:
                self._add(list(self._later[0]()))
                self._later.popleft()
        return self._skills

    def _add(self, skills: Iterable[Skill]) -> None:
        for skill in skills:
            if self._skills.setdefault(skill.name, skill) is not skill:
                raise TypeError(f"two skills are named `{skill.name}`")
