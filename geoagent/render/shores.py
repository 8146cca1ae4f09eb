"""The embedded shores: land, lakes and bridges around the world's towns and sights, finer than the base map's."""

import math
import zipfile
from functools import cache, lru_cache

import numpy as np
import shapely
from shapely import GeometryType

from geoagent.render import atlas
from geoagent.render.atlas import LOCAL, Bounds, Level, Shapes, cells, parts_of, read_cell, unpack

ARCHIVE = atlas.ARCHIVE.with_name("shores-v1.zip")
SHORE = Level("shore", 1, 4800, 0.0003)
LAYERS = {
    "land": GeometryType.POLYGON,  # in tiles that touch
    "lakes": GeometryType.POLYGON,  # too rough to be cut out of the land
    "bridges": GeometryType.LINESTRING,  # from shore to shore
}


def shore_within(bounds: Bounds) -> dict[str, Shapes]:
    """By layer, the shapes that may reach into the bounds. Far from any town they are the base map's."""
    west, south, east, north = bounds
    found: dict[str, list[Shapes]] = {name: [np.empty(0, object)] for name in LAYERS}
    for member, cell in cells(SHORE, bounds):
        for name, (shapes, (left, bottom, right, top)) in _read(member, cell).items():
            found[name].append(shapes[(left <= east) & (right >= west) & (bottom <= north) & (top >= south)])
    return {name: np.concatenate(shapes) for name, shapes in found.items()}


@lru_cache(maxsize=32)
def _read(member: str, cell: Bounds) -> dict[str, tuple[Shapes, Shapes]]:
    """Each layer's shapes, and their bounds."""
    turns = math.floor((cell[0] + 180) / 360)
    try:
        unpacked = unpack(_archive().read(member), tuple(LAYERS.values()), SHORE.steps_per_degree, 360 * turns)
        layers = dict(zip(LAYERS, unpacked, strict=True))
    except KeyError:
        rough = read_cell(LOCAL, next(cells(LOCAL, cell))[0], turns)
        layers = {
            name: parts_of(shapely.clip_by_rect(rough[name], *cell), LAYERS[name]) for name in LAYERS if name in rough
        }
    return {name: (shapes, shapely.bounds(shapes).T) for name, shapes in layers.items()}


@cache
def _archive() -> zipfile.ZipFile:
    return zipfile.ZipFile(ARCHIVE)
