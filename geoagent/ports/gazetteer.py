"""Names and positions that are known without asking anyone."""

import math
from collections.abc import Callable, Collection, Hashable, Mapping
from typing import Literal, NamedTuple, Protocol

from geoagent.domain.geodesy import Box, Point
from geoagent.domain.locations import Location, Precision

# "former" is a municipality that was merged away; a "region" is made of other places; a "feature" is a river or sea.
Kind = Literal[
    "country", "region", "province", "county", "town", "ward", "former", "district", "station", "feature", "landmark"
]
# How a name belongs to a place: 横浜市 is "main", 横浜 "short", Bombay "other", French a "demonym" and TX a "code".
Form = Literal["main", "short", "other", "demonym", "code"]
WordClass = Literal["common", "given", "family"]
_CELL_DEGREES = 1.5


class Sense(NamedTuple):
    """One place that a name can mean. Most senses are weighed and dropped, so the location is made only on demand.

    The numbers stand for places and cells within one gazetteer, and mean nothing else. 0 is none.
    """

    prominence: float  # about log10 of the number of people who would mean this place by this name
    kind: Kind
    form: Form
    place: int
    parent: int
    grandparent: int
    province: int  # a province's is itself
    country: int  # likewise
    cell: int  # see `cell_at`; none for a large place
    shifted_cell: int
    fetch: Callable[[int], Location]

    @property
    def location(self) -> Location:
        return self.fetch(self.place)

    @property
    def containers(self) -> set[int]:
        return {self.parent, self.grandparent, self.province, self.country} - {0, self.place}


def cell_at(lat: float, lon: float, shifted: bool) -> int:
    """A square of one of two overlapping grids. Neighbouring towns share at least one, nearly always."""
    shift = shifted / 2
    row, column = int((lat + 90) / _CELL_DEGREES + shift), int((lon + 180) / _CELL_DEGREES + shift)
    return -1 - shifted - 2 * (256 * row + column)


class Gazetteer(Hashable, Protocol):
    def lookup(self, name: str, within: Location | None = None) -> tuple[Location, ...]:
        """Every place of that name in any script, the most prominent first; `within` keeps those it is a parent of."""

    def senses(self, name: str) -> tuple[Sense, ...]:
        """The same places, with how the name belongs to each. Codes such as TX are found only here."""

    def senses_of(self, names: Collection[str]) -> dict[str, tuple[Sense, ...]]:
        """Those of each name that has any. Far quicker than asking for each, where most are no place."""

    def prefixes(self, text: str) -> tuple[str, ...]:
        """The known names that the text begins with, the longest first."""

    def similar(self, name: str) -> tuple[Sense, ...]:
        """Well-known places whose name is a slip of the hand away, the most prominent first."""

    def word_classes(self, word: str) -> frozenset[WordClass]:
        """What else the word is: a word of the dictionary, a given name, a family name."""

    def frequency(self, name: str) -> float:
        """How often a one-word name is written in any sense: 3 is once in a million words, 6 once in a thousand."""

    def get(self, location_id: str) -> Location | None: ...

    def members(self, location_id: str) -> tuple[Location, ...]:
        """The places that a region such as Kanto or Scandinavia is made of; none for any other place."""

    def nearest(
        self, point: Point, precision: Precision = "town", limit: int = 1, within_km: float = math.inf
    ) -> tuple[Location, ...]:
        """The closest towns (or stations, or districts), the closest first."""

    def largest_towns(self, box: Box, limit: int) -> tuple[Location, ...]: ...


class Landmarks(Protocol):
    """Located places in the library, the guide or the atlas."""

    def named(self, names: Collection[str], within: Box | None = None) -> Mapping[str, tuple[Location, ...]]:
        """For each name that is known, its places, the most famous first."""


class Spellings(Protocol):
    """Landmarks by a name that is not quite theirs, the most famous first."""

    def reworded(self, name: str) -> tuple[Location, ...]:
        """The same words in another order: "Cathedral of Seville"."""

    def misspelt(self, name: str) -> tuple[Location, ...]:
        """A slip of the hand away."""

    def resembling(self, name: str) -> tuple[Location, ...]:
        """Close enough to offer, but not to assume. The closest comes first."""
