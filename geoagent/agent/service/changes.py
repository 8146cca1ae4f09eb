"""How the pins of one answer differ from those of an earlier one."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, starmap
from typing import Any, NamedTuple

from pydantic import BaseModel, Field
from pydantic_core import to_json

from geoagent.domain.geodesy import Point, distance_km
from geoagent.text.normalise import name_key

Feature = dict[str, Any]
Features = Callable[[], Iterable[Feature]]  # those of one answer, anew at each call
_MOVED_KM = 0.05
_CHANGES_A_PIECE = 200
_SCHEDULE = ("start", "end", "start_time", "end_time", "date_status", "date_label")


class PinChange(BaseModel):
    name: str
    before: Feature | None = Field(None, description="The earlier GeoJSON feature")
    after: Feature | None = Field(None, description="The later one")


class Changes(BaseModel):
    added: list[PinChange]
    removed: list[PinChange]
    moved: list[PinChange] = Field(description="By more than 50 m")
    rescheduled: list[PinChange] = Field(description="With another date, time or date status")


class _Pin(NamedTuple):
    name: str
    point: Point
    schedule: tuple[Any, ...]
    feature: bytes  # as JSON, which takes a quarter of the memory


_Pair = tuple[_Pin | None, _Pin | None]


def changes_in_pieces(earlier: Features, later: Features) -> Iterator[bytes]:
    """`Changes` as JSON. A pin's id follows its content, so one that has changed is recognised by its name."""
    before, after = _those_that_differ(earlier, later)
    found = [(before.pop(key, None), new) for key, new in after.items()]
    namesakes: dict[str, list[_Pin]] = defaultdict(list)
    for pin in before.values():
        namesakes[name_key(pin.name)].append(pin)
    pairs = [(old or _take_nearest(namesakes[name_key(new.name)], new), new) for old, new in found]
    kinds: dict[str, Iterable[_Pair]] = {
        "added": ((None, new) for old, new in pairs if old is None),
        "removed": ((old, None) for rest in namesakes.values() for old in rest),
        "moved": ((old, new) for old, new in pairs if old and distance_km(old.point, new.point) > _MOVED_KM),
        "rescheduled": ((old, new) for old, new in pairs if old and old.schedule != new.schedule),
    }
    for index, (kind, of_it) in enumerate(kinds.items()):
        yield (b"]," if index else b"{") + f'"{kind}":['.encode()
        changes, comma = starmap(_change, of_it), b""
        while some := list(islice(changes, _CHANGES_A_PIECE)):
            yield comma + b",".join(some)
            comma = b","
    yield b"]}"


def _those_that_differ(earlier: Features, later: Features) -> tuple[dict[str, _Pin], dict[str, _Pin]]:
    """By their ids. The earlier features are read twice, so that only these are ever held."""
    unmatched = {feature["id"]: _state(feature) for feature in earlier()}
    after = {}
    for feature in later():
        if unmatched.get(feature["id"]) == _state(feature):
            del unmatched[feature["id"]]
        else:
            after[feature["id"]] = _pin(feature)
    wanted = (feature for feature in earlier() if feature["id"] in unmatched)
    return {feature["id"]: _pin(feature) for feature in islice(wanted, len(unmatched))}, after


def _state(feature: Feature) -> tuple[Any, ...]:
    return *feature["geometry"]["coordinates"], *map(feature["properties"].get, _SCHEDULE)


def _pin(feature: Feature) -> _Pin:
    lon, lat, *schedule = _state(feature)
    return _Pin(feature["properties"]["name"], Point(lat=lat, lon=lon), tuple(schedule), to_json(feature))


def _take_nearest(candidates: list[_Pin], pin: _Pin) -> _Pin | None:
    if not candidates:
        return None
    return candidates.pop(
        min(range(len(candidates)), key=lambda index: distance_km(candidates[index].point, pin.point))
    )


def _change(before: _Pin | None, after: _Pin | None) -> bytes:
    name = next(pin.name for pin in (after, before) if pin)
    features = (pin.feature if pin else b"null" for pin in (before, after))
    return b'{"name":%b,"before":%b,"after":%b}' % (to_json(name), *features)
