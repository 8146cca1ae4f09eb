"""Land, water and borders within given bounds, in as much detail as their size calls for."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from shapely import GeometryType

from geoagent.domain.geodesy import KM_PER_DEGREE, Point
from geoagent.render.atlas import CONTINENT, LAYERS, LOCAL, WORLD, Bounds, Level, Shapes, cells, parts_of, read_cell
from geoagent.render.shores import shore_within

Terrain = dict[str, Shapes]  # by layer, in drawing order

STREET_SCALE_DEGREES = 0.3  # in a narrower view the errors of the outlines show
RAILWAY_SCALE_DEGREES = 2.4  # in a wider view the railways are a tangle
FARTHEST_KM = 500.0
_SHORE_ERROR_DEGREES = {"land": 0.005, "lakes": 0.015}
_CORNER_DEGREES = 0.003
_MOST_ASHORE = 200
_MOST_ASKED_SINGLY = 30


def terrain_within(bounds: Bounds, pixels: float, ashore: Sequence[Point] = ()) -> Terrain:
    """For a drawing `pixels` wide. At street scale the shore gives way to those of `ashore` within its own error."""
    width = bounds[2] - bounds[0]
    level = LOCAL if width <= 9 else CONTINENT if width <= 100 else WORLD
    if width > 4 * STREET_SCALE_DEGREES:
        return {name: _layer(name, level, bounds, 0.5 * width / pixels) for name in LAYERS}
    west, south, east, north = np.add(bounds, np.array([-1, -1, 1, 1]) * _CORNER_DEGREES).tolist()
    bounds = (west, south, east, north)  # whose own corners get rounded too, out of sight
    terrain = {name: _layer(name, level, bounds, 0) for name in LAYERS}
    if width <= STREET_SCALE_DEGREES:
        terrain |= _fine_shore(bounds, terrain["lakes"])
    if width / pixels < _CORNER_DEGREES / 20:
        terrain |= {name: _rounded(terrain[name]) for name in ("land", "lakes")}
    return terrain | _shore_moved(terrain, bounds, ashore) if ashore else terrain


def land_within(bounds: Bounds) -> Shapes:
    """One polygon for each land mass, as far as the bounds show it."""
    width = bounds[2] - bounds[0]
    return _layer("land", LOCAL if width <= 10 else CONTINENT if width <= 100 else WORLD, bounds, 0)


def km_from_land(point: Point, farthest_km: float = FARTHEST_KM) -> float:
    """0 on land or in a lake, and at most `farthest_km`.

    The coast is right to about 0.5 km near towns and 2 km elsewhere, and lacks islets of about that size.
    """
    squeeze = max(math.cos(math.radians(point.lat)), 0.02)
    spot = shapely.Point(point.lon, point.lat)
    if point.lat < -84 or shapely.intersects(_land_near(point, 1e-6, 1e-6), spot).any():
        return 0.0
    for km in sorted({min(25.0, farthest_km), farthest_km}):
        reach = km / KM_PER_DEGREE
        land = _land_near(point, min(reach / squeeze, 180), reach)
        flat = shapely.transform(land, lambda degrees: (degrees - (point.lon, point.lat)) * (squeeze, 1))
        nearest = float(shapely.distance(flat, shapely.Point(0, 0)).min(initial=math.inf)) * KM_PER_DEGREE
        if nearest <= km:
            return nearest
    return farthest_km


def out_at_sea(points: Sequence[Point], km: float) -> list[int]:
    """The indexes of those that are farther from land than that, for any number of points."""
    unsure = _perhaps_at_sea(points, km) if len(points) > _MOST_ASKED_SINGLY else range(len(points))
    return [index for index in unsure if km_from_land(points[index], 2 * km) > km]


def _perhaps_at_sea(points: Sequence[Point], km: float) -> Sequence[int]:
    degrees = np.array([[point.lon for point in points], [point.lat for point in points]], float).T
    squares = (degrees // LOCAL.cell_degrees) @ (100, 1)
    unsure = []
    for square in set(squares.tolist()):
        indexes = np.flatnonzero(squares == square)
        bounds = (*degrees[indexes].min(axis=0) - 0.1, *degrees[indexes].max(axis=0) + 0.1)
        for shapes, _ in _pieces("land", LOCAL, bounds):
            shapely.prepare(land := shapely.multipolygons(shapes))  # a copy, since threads cannot share a prepared one
            indexes = indexes[~shapely.intersects_xy(land, *degrees[indexes].T)]
            indexes = indexes[~shapely.dwithin(land, shapely.points(degrees[indexes]), km / KM_PER_DEGREE)]
        unsure += indexes.tolist()
    return sorted(unsure)


def _land_near(point: Point, across: float, down: float) -> Shapes:
    bounds = (point.lon - across, point.lat - down, point.lon + across, point.lat + down)
    return _joined([shapes for shapes, _ in _pieces("land", LOCAL, bounds)])


def _fine_shore(bounds: Bounds, lakes: Shapes) -> Terrain:
    """The land with its harbours and lagoons. The shores' own lakes are too angular to draw, but trim the others."""

    def whole(shapes: Shapes) -> shapely.Geometry:
        return shapely.union_all(shapely.make_valid(shapely.clip_by_rect(shapes, *bounds), method="structure"))

    west, south, east, north = np.add(bounds, np.array([-1, -1, 1, 1]) * 2 * _SHORE_ERROR_DEGREES["lakes"]).tolist()
    shore = shore_within((west, south, east, north))
    if len(lakes) and len(shore["lakes"]):
        lakes = parts_of(whole(lakes) & whole(shore["lakes"]), GeometryType.POLYGON)
    return {"land": parts_of(whole(_joined([shore["land"], shore["lakes"]])), GeometryType.POLYGON), "lakes": lakes}


def _pieces(name: str, level: Level, bounds: Bounds) -> list[tuple[Shapes, Bounds]]:
    """The shapes that may reach into the bounds, with the cell that they come from."""
    pieces = []
    for member, cell in cells(level, bounds):
        shapes = read_cell(level, member, math.floor((cell[0] + 180) / 360)).get(name)
        if shapes is not None:
            west, south, east, north = shapely.bounds(shapes).T
            near = (west <= bounds[2]) & (east >= bounds[0]) & (south <= bounds[3]) & (north >= bounds[1])
            pieces.append((shapes[near], cell))
    return pieces


def _layer(name: str, level: Level, bounds: Bounds, tolerance: float) -> Shapes:
    pieces = _pieces(name, level, bounds)
    if LAYERS[name] == GeometryType.POLYGON:
        shapes = _without_seams(pieces)
        shapes = shapes[shapely.area(shapes) > 4 * tolerance**2]
    else:
        shapes = _joined([shapes for shapes, _ in pieces])
    shapes = parts_of(shapely.clip_by_rect(shapes, *bounds), LAYERS[name])
    if tolerance > level.tolerance:
        shapes = parts_of(shapely.simplify(shapes, tolerance, preserve_topology=False), LAYERS[name])
    return shapes


def _without_seams(pieces: list[tuple[Shapes, Bounds]]) -> Shapes:
    if len(pieces) < 2:
        return _joined([shapes for shapes, _ in pieces])
    whole, severed = [], []
    for shapes, cell in pieces:
        at_edge = (np.abs(shapely.bounds(shapes) - cell) < 1e-9).any(axis=1)
        whole.append(shapes[~at_edge])
        severed.append(shapes[at_edge])
    return _joined([*whole, parts_of(shapely.union_all(_joined(severed)), GeometryType.POLYGON)])


def _rounded(polygons: Shapes) -> Shapes:
    """Chaikin's corner cutting, since sharp corners claim an exactness that the outlines lack."""

    def cut(ring: shapely.Geometry) -> shapely.Geometry:
        for _ in range(2):
            points = shapely.get_coordinates(ring)
            starts, steps = points[:-1], np.diff(points, axis=0)
            share = np.minimum(0.25, _CORNER_DEGREES / 3 / np.hypot(*steps.T).clip(1e-9))[:, None]
            ring = shapely.linearrings(np.hstack([starts + share * steps, starts + (1 - share) * steps]).reshape(-1, 2))
        return ring

    cut_rings = ([cut(ring) for ring in shapely.get_rings(polygon)] for polygon in polygons)
    return np.array([shapely.Polygon(shell, holes) for shell, *holes in cut_rings], object)


def _shore_moved(terrain: Terrain, bounds: Bounds, ashore: Sequence[Point]) -> Terrain:
    middle = (bounds[0] + bounds[2]) / 2
    spots = shapely.points([(point.lon + 360 * round((middle - point.lon) / 360), point.lat) for point in ashore])
    land, lakes = (shapely.union_all(shapely.buffer(terrain[name], 0)) for name in ("land", "lakes"))
    shapely.prepare([land, lakes])
    inside = shapely.box(*bounds)
    spots = spots[shapely.contains(inside, spots)]
    at_sea = _causeways(spots[~shapely.intersects(land, spots)], land, _SHORE_ERROR_DEGREES["land"])
    in_lake = _causeways(spots[shapely.intersects(lakes, spots)], inside - lakes, _SHORE_ERROR_DEGREES["lakes"])
    return {
        "land": parts_of(land | at_sea, GeometryType.POLYGON),
        "lakes": parts_of(lakes - in_lake, GeometryType.POLYGON),
    }


def _causeways(spots: Shapes, dry: shapely.Geometry, error: float) -> shapely.Geometry:
    """For each spot within `error` of dry land, a headland that reaches it."""
    spots = spots[:_MOST_ASHORE]
    gaps = shapely.distance(spots, dry)
    spots, gaps = spots[gaps < error], gaps[gaps < error]
    beaches = shapely.intersection(shapely.buffer(spots, 1.3 * gaps + 0.001, quad_segs=4), dry)
    return shapely.union_all(shapely.convex_hull(shapely.union(beaches, shapely.buffer(spots, 0.0007, quad_segs=2))))


def _joined(arrays: list[Shapes]) -> Shapes:
    return np.concatenate([np.empty(0, object), *arrays])
