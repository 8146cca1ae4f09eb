"""The product's own words. Each TOML file here maps remark codes to a template for each language.

A table within a table has a code with a dot: `wish.pace.name`.
"""

import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from geoagent.domain.remarks import Remark, remark


@cache
def catalogue() -> dict[str, dict[str, str]]:
    templates: dict[str, dict[str, str]] = {}
    for path in files(__name__).iterdir():
        if path.name.endswith(".toml"):
            templates |= _flat(tomllib.loads(path.read_text("utf-8")))
    return templates


def _flat(tables: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, dict[str, str]]]:
    for key, table in tables.items():
        yield from [(prefix + key, table)] if "en" in table else _flat(table, f"{prefix}{key}.")


@cache
def keys_under(code: str) -> tuple[str, ...]:
    """In the order of their file."""
    return tuple(each.removeprefix(f"{code}.") for each in catalogue() if each.startswith(f"{code}."))


def say(said: Remark, language: str = "en") -> str:
    templates = catalogue()[said.code]
    return templates.get(language, templates["en"]).format_map(dict(said.facts))


def phrase(code: str, language: str = "en", /, **facts: object) -> str:
    return say(remark(code, **facts), language)
