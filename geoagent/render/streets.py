"""An extract's streets, water and parks, as layers that cover the coarser outlines of the embedded base map."""

from collections import defaultdict

import numpy as np
import shapely
from shapely import GeometryType

from geoagent.ports.streets import StreetMap, StreetSheet
from geoagent.render.atlas import Bounds, Shapes, parts_of
from geoagent.render.frames import bounds_of, box_within
from geoagent.render.terrain import Terrain

STREET_LAYERS = {  # in drawing order
    **dict.fromkeys(("ground", "parks", "water"), GeometryType.POLYGON),
    **dict.fromkeys(("streams", "paths", "rails", "streets", "roads"), GeometryType.LINESTRING),
}
_HULL_POINTS = 3000
_LOOSE_END = 0.15  # of the sheet's size: a coastline that stops farther from the edge is broken, not cut


def streets_within(streets: StreetMap | None, bounds: Bounds, pixels: float, most_shapes: int = 40_000) -> Terrain:
    """Empty where no extract has anything there."""
    found: dict[str, list[Shapes]] = defaultdict(list)
    for sheet in streets.within(box_within(bounds), most_shapes) if streets else ():
        for name, shapes in _layers(sheet, bounds).items():
            found[name].append(shapes)
    if not any(len(shapes) for pieces in found.values() for shapes in pieces):
        return {}
    tolerance = 0.3 * (bounds[2] - bounds[0]) / pixels
    return {
        name: parts_of(shapely.simplify(np.concatenate(found[name]), tolerance, preserve_topology=False), kind)
        for name, kind in STREET_LAYERS.items()
    }


def _layers(sheet: StreetSheet, bounds: Bounds) -> Terrain:
    def clipped(name: str, kind: GeometryType) -> Shapes:
        shapes = shapely.from_wkb(np.array(sheet.shapes.get(name, ()), object))
        return parts_of(shapely.clip_by_rect(shapes, *bounds), kind)

    layers = {name: clipped(name, kind) for name, kind in STREET_LAYERS.items()}
    corners = shapely.get_coordinates(np.concatenate([layers["streets"], layers["roads"]]))
    sample = shapely.points(corners[:: len(corners) // _HULL_POINTS + 1])
    built_up = shapely.concave_hull(shapely.multipoints(sample), 0.1, allow_holes=True) if len(sample) else None
    known = shapely.box(*bounds) & shapely.box(*bounds_of(sheet.reach))
    land, sea = _either_side(clipped("coastline", GeometryType.LINESTRING), known, sample)
    layers["ground"] = parts_of(np.array([built_up, *land], object), GeometryType.POLYGON)
    layers["water"] = np.concatenate([layers["water"], sea])
    return layers


def _either_side(coastline: Shapes, known: shapely.Geometry, streets: Shapes) -> tuple[Shapes, Shapes]:
    """The land and the sea within a rectangle; neither, where the coastline does not settle them."""
    nothing = np.empty(0, object)
    lines = shapely.line_merge(shapely.multilinestrings(coastline), directed=True) if len(coastline) else None
    if lines is None or not known.area:
        return nothing, nothing
    lines = parts_of(shapely.clip_by_rect(lines, *known.bounds), GeometryType.LINESTRING)
    loose = lines[~shapely.is_closed(lines)]
    links = shapely.shortest_line(shapely.get_point(np.tile(loose, 2), np.repeat([0, -1], len(loose))), known.exterior)
    if not len(lines) or (shapely.length(links) > _LOOSE_END * known.length / 4).any():
        return nothing, nothing
    faces = shapely.get_parts(shapely.polygonize([shapely.union_all([*lines, *links, known.exterior], grid_size=1e-7)]))

    corners, owners = shapely.get_coordinates(lines, return_index=True)
    is_edge = np.diff(owners) == 0
    middles, steps = ((corners[1:] + corners[:-1]) / 2)[is_edge], np.diff(corners, axis=0)[is_edge]
    left = 1e-6 * steps[:, ::-1] * (-1, 1) / np.hypot(*steps.T).clip(1e-12)[:, None]

    def counts(points: Shapes) -> Shapes:
        return np.bincount(shapely.STRtree(points).query(faces, "contains")[0], minlength=len(faces))

    is_sea = counts(shapely.points(middles - left)) > counts(shapely.points(middles + left))
    if counts(streets)[is_sea].sum() > 0.2 * len(streets):
        return nothing, nothing
    return faces[~is_sea], faces[is_sea]
