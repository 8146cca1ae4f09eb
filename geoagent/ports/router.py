"""Travel along real streets."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Literal, Protocol

from geoagent.domain.geodesy import Point

StreetMode = Literal["walk", "bike", "drive"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Way:
    km: float
    minutes: float
    points: tuple[Point, ...] = ()  # a matrix has none
    may_be_cut_off: bool = False  # a shorter way may run beyond the streets that the router has


class Gap(Enum):
    NO_STREETS = "the router knows no street near one of the ends"
    NO_WAY = "the streets near the two ends are not connected"


Matrix = list[list[Way | Gap]]


class Router(Protocol):
    """A failure raises ServiceError; it never looks like a gap."""

    @property
    def name(self) -> str: ...

    def matrix(self, sources: Sequence[Point], targets: Sequence[Point], mode: StreetMode) -> Matrix:
        """A row for each source, of any size."""

    def route(self, points: Sequence[Point], mode: StreetMode) -> list[Way | Gap]:
        """The way from each point to the next, with its shape."""
