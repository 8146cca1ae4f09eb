"""Mentions and the pins that they become. Collections carry what was set aside, so nothing vanishes."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

from geoagent.domain.documents import Listing, Origin, SetAside, Track
from geoagent.domain.geodesy import Point
from geoagent.domain.locations import Area, Location
from geoagent.domain.quick_init import quick_init
from geoagent.domain.remarks import Remark, remark
from geoagent.domain.when import UNDATED, When


@quick_init
@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    kind: Literal["quote", "record", "user", "model"]
    origin: Origin
    text: str
    locator: str = ""


@quick_init
@dataclass(frozen=True, slots=True, kw_only=True)
class Mention:
    """A place or event that a source names, not yet on the map."""

    id: str  # from its content, so the same in every turn and every run
    listing: Listing
    evidence: tuple[Evidence, ...]
    when: When = UNDATED
    topics: tuple[str, ...] = ()
    doubts: tuple[Remark, ...] = ()
    heading: str = ""  # the title that it stood under, which may tell it from its namesakes
    rows: int = 1  # how many rows or passages say it

    @property
    def name(self) -> str:
        return self.listing.name

    @property
    def source_id(self) -> str | int | None:
        return self.listing.source_id

    @property
    def columns(self) -> dict[str, Any]:
        return dict(json.loads(self.listing.columns or "{}"))

    def set_aside(self, reason: Remark) -> SetAside:
        return SetAside(
            name=self.name,
            reason=reason,
            source=self.evidence[0].origin.title,
            local_name=next(iter(self.listing.other_names), ""),
            source_id=self.listing.source_id,
            columns=self.listing.columns,
            id=self.id,
        )


@quick_init
@dataclass(frozen=True, slots=True, kw_only=True)
class Place(Mention):
    """A pin: a mention with a position."""

    location: Location
    rivals: tuple[Location, ...] = ()
    confidence: float = 1.0
    merged: tuple[str, ...] = ()  # the ids of its mentions, where it has several

    @property
    def point(self) -> Point:
        return self.location.point


@dataclass(frozen=True, slots=True)
class Mentions:
    items: tuple[Mention, ...] = ()
    excluded: tuple[SetAside, ...] = ()
    unplaced: tuple[SetAside, ...] = ()
    tracks: tuple[Track, ...] = ()


@dataclass(frozen=True, slots=True)
class Places:
    items: tuple[Place, ...] = ()
    excluded: tuple[SetAside, ...] = ()
    unplaced: tuple[SetAside, ...] = ()
    tracks: tuple[Track, ...] = ()
    area: Area | None = None  # what they were filtered by

    def keep(self, wanted: Callable[[Place], object], reason: str) -> "Places":
        """The others are excluded, with that reason."""
        verdicts = [(place, wanted(place)) for place in self.items]
        others = tuple(place.set_aside(remark("as_written", text=reason)) for place, kept in verdicts if not kept)
        return replace(self, items=tuple(place for place, kept in verdicts if kept), excluded=self.excluded + others)
