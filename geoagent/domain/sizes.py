"""How large a map may be, and about how much memory values take."""

from collections.abc import Sequence
from typing import TypeVar

from geoagent.domain.documents import Document, Documents, Listing, Track
from geoagent.domain.errors import TooManyRowsError
from geoagent.domain.maps import Line, Map
from geoagent.domain.places import Mentions, Places

MOST_ROWS = 500_000
T = TypeVar("T")

_LISTING_BYTES, _PIN_BYTES, _SET_ASIDE_BYTES, _POINT_BYTES = 700, 900, 500, 150
_BYTES_A_CHARACTER = 3  # of a row's text, which its fields repeat
_SAMPLED = 20


def too_many_rows(name: str) -> TooManyRowsError:
    return TooManyRowsError(
        f"There are over {MOST_ROWS:,} rows in {name}, the most that one map takes. The library takes more: add "
        "them to it (geoagent library add), and then ask about an area or a topic."
    )


def bytes_held(value: object) -> int:
    """An estimate from a sample of its rows. Values without rows count as nothing."""
    match value:
        case Map():
            return bytes_held(value.places) + _of_paths(value.lines)
        case Places() | Mentions():
            sample = [each.listing for each in _sample(value.items)]
            rows = len(value.items) * (_PIN_BYTES + _of_a_listing(sample))
            left_off = _SET_ASIDE_BYTES * len(value.excluded) + 3 * _SET_ASIDE_BYTES * len(value.unplaced)
            return rows + left_off + _of_paths(value.tracks)
        case Documents():
            sample_bytes = [_of_a_document(each) for each in _sample(value.items)]
            return len(value.items) * sum(sample_bytes) // max(len(sample_bytes), 1)
    return 0


def _sample(items: Sequence[T]) -> Sequence[T]:
    return items[:: len(items) // _SAMPLED + 1]


def _of_a_listing(sample: Sequence[Listing]) -> int:
    characters = sum(len(each.text) + len(each.description) + len(each.columns) for each in sample)
    return _LISTING_BYTES + _BYTES_A_CHARACTER * characters // max(len(sample), 1)


def _of_a_document(document: Document) -> int:
    rows = len(document.listings) * _of_a_listing(_sample(document.listings))
    return rows + 2 * len(document.text) + _SET_ASIDE_BYTES * len(document.unreadable) + _of_paths(document.tracks)


def _of_paths(paths: Sequence[Track | Line]) -> int:
    return _POINT_BYTES * sum(len(each.points) for each in paths)
