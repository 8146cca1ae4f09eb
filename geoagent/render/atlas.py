"""The embedded outlines of the world, and the form in which they are stored.

The archive holds the world at three levels of detail, cut into square cells so that a drawing unpacks only what
it shows. Each member is a list of layers; a layer is counts followed by steps between quantised coordinates.
"""

import math
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import GeometryType

Shapes = NDArray[Any]  # of shapely geometries, in degrees
Bounds = tuple[float, float, float, float]  # west, south, east, north; longitudes may run past 180

ARCHIVE = Path(__file__).parent.parent / "data" / "basemap" / "atlas-v1.zip"
CREDIT = "Base map: © OpenStreetMap contributors, Natural Earth, GSHHG, GeoNames, MLIT, CODH"
LAYERS = {
    "land": GeometryType.POLYGON,
    "lakes": GeometryType.POLYGON,
    "rivers": GeometryType.LINESTRING,
    "provinces": GeometryType.LINESTRING,
    "countries": GeometryType.LINESTRING,
    "railways": GeometryType.LINESTRING,
}
PROVINCE_LAYERS = (GeometryType.POLYGON, GeometryType.LINESTRING)  # outlines; one line through a town of each
PROVINCE_STEPS = 400


@dataclass(frozen=True, slots=True)
class Level:
    name: str
    cell_degrees: int
    steps_per_degree: int
    tolerance: float  # degrees


WORLD = Level("world", 360, 20, 0.15)
CONTINENT = Level("continent", 30, 100, 0.03)
LOCAL = Level("local", 5, 1600, 0.0005)


def cells(level: Level, bounds: Bounds) -> Iterator[tuple[str, Bounds]]:
    """The member name and extent of each cell under `bounds`."""
    west, south, east, north = bounds
    size = level.cell_degrees
    for column in range(math.floor((west + 180) / size), math.ceil((east + 180) / size)):
        for row in range(math.floor((max(south, -90) + 90) / size), math.ceil((min(north, 90) + 90) / size)):
            left, bottom = column * size - 180, row * size - 90
            yield f"{level.name}/{column % (360 // size)}-{row}", (left, bottom, left + size, bottom + size)


@lru_cache(maxsize=96)
def read_cell(level: Level, name: str, turns: int = 0) -> dict[str, Shapes]:
    """A cell's layers, moved `turns` times round the globe. A cell of open sea has none."""
    layers = _read(name, tuple(LAYERS.values()), level.steps_per_degree, 360 * turns)
    return dict(zip(LAYERS, layers, strict=False))


@lru_cache(maxsize=16)
def read_provinces(country: str) -> tuple[Shapes, NDArray[np.float64]]:
    """Rough outlines of a country's provinces, and the position of a town in each."""
    layers = _read(f"provinces/{country}", PROVINCE_LAYERS, PROVINCE_STEPS, 0)
    if not layers:
        return np.empty(0, object), np.empty((0, 2))
    return layers[0], shapely.get_coordinates(layers[1])[: len(layers[0])]


def pack(layers: Sequence[Shapes], steps_per_degree: int) -> bytes:
    numbers: list[Any] = []
    for shapes in layers:
        numbers.append([len(shapes)])
        if len(shapes):
            _, coordinates, offsets = shapely.to_ragged_array(shapes)
            steps = np.diff(np.rint(coordinates * steps_per_degree), axis=0, prepend=0)
            numbers += [*(np.diff(offset) for offset in reversed(offsets)), steps.T.ravel()]
    signed = np.concatenate(numbers).astype("<i4")
    unsigned = (signed << 1) ^ (signed >> 31)
    return bytes(unsigned.view(np.uint8).reshape(-1, 4).T.tobytes())  # like bytes together compress far better


def unpack(packed: bytes, kinds: Sequence[GeometryType], steps_per_degree: int, shift: float = 0) -> list[Shapes]:
    unsigned = np.frombuffer(packed, np.uint8).reshape(4, -1).T.copy().view("<i4").ravel()
    numbers = (unsigned >> 1) ^ -(unsigned & 1)
    layers = []
    for kind in kinds:
        count, numbers = numbers[0], numbers[1:]
        if not count:
            layers.append(np.empty(0, object))
            continue
        offsets: list[Any] = []
        for _ in range(2 if kind == GeometryType.POLYGON else 1):
            offsets.insert(0, np.concatenate([[0], np.cumsum(numbers[:count])]))
            count, numbers = offsets[0][-1], numbers[count:]
        steps, numbers = numbers[: 2 * count].reshape(2, -1).T, numbers[2 * count :]
        coordinates = np.ascontiguousarray(np.cumsum(steps, axis=0) / steps_per_degree + (shift, 0))
        layers.append(shapely.from_ragged_array(kind, coordinates, offsets))
    return layers


def parts_of(shapes: object, kind: GeometryType) -> Shapes:
    parts = shapely.get_parts(shapes)
    wanted: Shapes = parts[(shapely.get_type_id(parts) == kind) & ~shapely.is_empty(parts)]
    return wanted


def _read(name: str, kinds: Sequence[GeometryType], steps_per_degree: int, shift: float) -> list[Shapes]:
    try:
        packed = _archive().read(name)
    except KeyError:
        return []
    return unpack(packed, kinds, steps_per_degree, shift)


@cache
def _archive() -> zipfile.ZipFile:
    return zipfile.ZipFile(ARCHIVE)
