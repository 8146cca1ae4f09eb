"""Every skill there is."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import import_module
from typing import Any

from geoagent.program.registry import Registry

USERS_KIT = "corrections"  # these act on the user's word alone, so a model may not call them


class _Listed:
    """The skills in some lists of this package, whose modules are imported when they are first gone through."""

    def __init__(self, *paths: str) -> None:
        self._paths = paths

    def __iter__(self) -> Iterator[Callable[..., Any]]:
        for module, _, name in (path.rpartition(".") for path in self._paths):
            yield from getattr(import_module(f"geoagent.skills.{module}"), name)


KITS: dict[str, Iterable[Callable[..., Any]]] = {
    "maps": _Listed("maps.SKILLS"),
    "refinements": _Listed("maps.REFINING_SKILLS"),
    "sketches": _Listed("maps.SKETCHING_SKILLS"),
    "trips": _Listed("trips.SKILLS"),
    "maths": _Listed("maths.SKILLS"),
    "geometry": _Listed("maths.GEOMETRY_SKILLS"),
    "calculating": _Listed("maths.CALCULATING_SKILLS"),
    "images": _Listed("vision.SKILLS"),
    "vision": _Listed("vision.MODEL_SKILLS"),
    "photos": _Listed("vision.PLACING_SKILLS"),
    "comparisons": _Listed("comparisons.SKILLS", "facts.SKILLS"),
    USERS_KIT: _Listed("corrections.SKILLS"),
    "conclusions": _Listed("maps.CONCLUDING_SKILLS"),
}


@cache
def all_skills() -> Registry:
    return Registry.of(KITS)
