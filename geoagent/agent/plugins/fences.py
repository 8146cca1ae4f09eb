"""Each part of a plugin, checked and given the shape of our ports. What goes wrong inside it becomes a ServiceError."""

import inspect
import io
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Any, get_origin

from geoagent.domain.documents import Origin
from geoagent.domain.errors import GeoAgentError, InputError, ServiceError
from geoagent.domain.geodesy import Point
from geoagent.domain.ids import content_id
from geoagent.domain.locations import PRECISIONS, USER, Area, Location
from geoagent.ports.plugin import Geocoder, Row, Source
from geoagent.ports.source import Found, Query
from geoagent.program.registry import Skill, skill_of
from geoagent.program.types import alternatives, type_name

_UNWRITABLE = (dict, list, tuple, set, frozenset, bytes)
logger = logging.getLogger("geoagent.plugins")


@contextmanager
def _fence(name: str) -> Iterator[None]:
    """An exception's own words may hold the plugin's secrets, so they go only to the log."""
    try:
        yield
    except GeoAgentError:
        raise
    except Exception as error:
        logger.exception("%s failed", name)
        raise ServiceError(name, f"failed with {type(error).__name__}") from error


_own_skill = cache(skill_of)


def fenced_skill(function: Callable[..., Any], kit: str) -> Skill:
    if not getattr(function, "__name__", "").isidentifier() or inspect.iscoroutinefunction(function):
        raise TypeError(f"a skill is a function with a name, and is not async: {function!r} is none")
    if function.__module__.startswith("geoagent."):  # a bug of our own must surface
        return _own_skill(function, kit)
    skill = skill_of(function, kit)
    for parameter in skill.parameters.values():
        if any(
            each in _UNWRITABLE or get_origin(each) in (dict, tuple, set) for each in alternatives(parameter.annotation)
        ):
            raise TypeError(f"no program can write the argument `{parameter.name}` of the skill `{skill.name}`")
    _ = skill.signature, skill.schema
    kinds = [(int, float) if each is float else get_origin(each) or each for each in alternatives(skill.returns)]

    def call(ctx: object, **arguments: Any) -> Any:
        name = f"The skill {skill.name}"
        with _fence(name):
            value = skill.function(ctx, **arguments)
        if all(isinstance(kind, type | tuple) and kind is not Any for kind in kinds) and not isinstance(
            value, tuple(kinds)
        ):
            raise ServiceError(name, f"gave {type(value).__name__} in place of {type_name(skill.returns)}")
        return value

    return replace(skill, function=call)


class _Fenced:
    def __init__(self, part: Any, method: str) -> None:
        self.name: str = getattr(part, "name", "")
        if isinstance(part, type) or not (self.name and isinstance(self.name, str) and hasattr(part, method)):
            raise TypeError(f"{part!r} must be an object with a `name` and the method `{method}`")
        if self.name == USER:
            raise TypeError(f"the name `{USER}` marks the user's own positions")
        self.credit = str(getattr(part, "credit", "") or self.name)
        self.is_online = bool(getattr(part, "is_online", False))


class FencedSource(_Fenced):
    def __init__(self, source: Source) -> None:
        super().__init__(source, "search")
        self._source = source

    def search(self, query: Query) -> Found:
        with _fence(self.name):
            found = self._source.search(query)
            return found if isinstance(found, Found) else self._read(found)

    def _read(self, rows: Any) -> Found:
        from geoagent.formats.given_places import MEDIA_TYPE, as_file
        from geoagent.formats.options import ReadOptions
        from geoagent.formats.readers import read_documents

        url, is_public = getattr(self._source, "url", ""), getattr(self._source, "is_public", False)
        origin = Origin(title=self.name, credit=self.credit, url=str(url), is_public=bool(is_public))
        if len(rows := rows if hasattr(rows, "__len__") else list(rows)) == 0:
            return Found()
        try:
            file = io.BytesIO(as_file(rows))
            return Found(tuple(read_documents(file, self.name, ReadOptions(encoding="utf-8"), origin, MEDIA_TYPE)))
        except InputError as error:
            raise ServiceError(self.name, f"gave rows that cannot be read ({str(error).rstrip('.')})") from error


class FencedGeocoder(_Fenced):
    def __init__(self, geocoder: Geocoder) -> None:
        super().__init__(geocoder, "geocode")
        self._geocoder = geocoder

    def geocode(self, query: str, near: Area | None = None, language: str = "en") -> tuple[Location, ...]:
        with _fence(self.name):
            found = self._geocoder.geocode(query, near, language)
            return tuple(each if isinstance(each, Location) else self._location(each) for each in found)

    def _location(self, row: Row) -> Location:
        name, point = str(row["name"]), Point(lat=float(row["lat"]), lon=float(row["lon"]))
        if (precision := row.get("precision", "venue")) not in PRECISIONS:
            raise ServiceError(self.name, f"gave a precision that is none of {', '.join(PRECISIONS)}")
        return Location(
            id=content_id("location", self.name, name, repr(point)),
            name=name,
            point=point,
            precision=precision,
            geocoder=self.name,
            context=str(row.get("context", "")),
            credit=self.credit,
        )
