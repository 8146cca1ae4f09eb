"""The product's own words. Each TOML file here maps remark codes to a template for each language.

A table within a table has a code with a dot: `wish.pace.name`. A message's `traits` say what follows from it.
"""

import tomllib
from collections.abc import Iterable, Iterator
from enum import StrEnum, auto
from functools import cache
from importlib.resources import files
from typing import Any

from geoagent.domain.remarks import Remark, remark


class Trait(StrEnum):
    LEAVES_A_GAP = auto()  # the answer is partial
    UNSETTLES_A_QUESTION = auto()  # likewise, where a question was asked of the map
    CUTS_THE_MATCHES = auto()  # likewise for a search, unless it wants only the best known
    ASKS_ABOUT_A_FILE = auto()  # with no pin at all, the answer needs input
    IN_THE_REPLY = auto()  # and not only among the notices
    CAUTION = auto()  # it only says what a plan estimates
    UNKNOWN_NAME = auto()  # another source might know the place
    AWAITS_A_POSITION = auto()  # a question back that a new `here` answers
    A_MODEL_COULD_READ = auto()
    A_MODEL_COULD_JUDGE = auto()
    DOUBTS_THE_POSITION = auto()  # it ends when the user moves the pin
    DOUBTS_THE_STOP = auto()  # a stop's reason that is also a doubt of its pin


@cache
def _tables() -> dict[str, dict[str, Any]]:
    tables: dict[str, dict[str, Any]] = {}
    for path in files(__name__).iterdir():
        if path.name.endswith(".toml"):
            tables |= _flat(tomllib.loads(path.read_text("utf-8")))
    return tables


def _flat(tables: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    for key, table in tables.items():
        yield from [(prefix + key, table)] if "en" in table else _flat(table, f"{prefix}{key}.")


@cache
def catalogue() -> dict[str, dict[str, str]]:
    return {code: {key: text for key, text in table.items() if key != "traits"} for code, table in _tables().items()}


@cache
def _codes_with(trait: Trait) -> frozenset[str]:
    return frozenset(code for code, table in _tables().items() if trait in map(Trait, table.get("traits", ())))


def has_trait(said: Remark, trait: Trait) -> bool:
    return said.code in _codes_with(trait)


def with_trait(remarks: Iterable[Remark], trait: Trait) -> list[Remark]:
    return [each for each in remarks if has_trait(each, trait)]


@cache
def keys_under(code: str) -> tuple[str, ...]:
    """In the order of their file."""
    return tuple(each.removeprefix(f"{code}.") for each in catalogue() if each.startswith(f"{code}."))


def say(said: Remark, language: str = "en") -> str:
    templates = catalogue()[said.code]
    return templates.get(language, templates["en"]).format_map(dict(said.facts))


def phrase(code: str, language: str = "en", /, **facts: object) -> str:
    return say(remark(code, **facts), language)
