"""Seas, lakes, rivers, islands, ranges and deserts, and the middles of provinces, from Natural Earth."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import shapefile
import shapely
from rows import Grid, Row, reach_km
from shapely.geometry import shape

from geoagent.adapters.gazetteer.tables import DATA
from geoagent.domain.geodesy import Point, distance_km
from geoagent.text.normalise import name_key

_LAYERS = (
    "geography_marine_polys",
    "geography_regions_polys",
    "geography_regions_points",
    "lakes",
    "rivers_lake_centerlines",
)
_NAME_WORDS = re.compile(r"^(?:Lake|River) | (?:Lake|River|Ocean|Mountains|Desert|Islands?|Sea|Peninsula)$")
_MISNAMED = frozenset({1159116693})  # "Lake Como" on the outline of Lake Maggiore
_LOCAL_KM = 300  # a feature smaller than this is given a country


def _records(path: Path) -> Iterator[tuple[dict[str, Any], Any]]:
    for record in shapefile.Reader(path).iterShapeRecords():
        if record.shape.points:
            yield {key.lower(): value for key, value in record.record.as_dict().items()}, shape(record.shape)


def _largest(parts: list[Any]) -> Any:
    return max(shapely.get_parts(parts), key=lambda part: (part.area, part.length))


def centre_provinces(natural_earth: Path, divisions: list[Row]) -> None:
    """Towns crowd along coasts and borders, so the middle of the outline is the better point."""
    provinces = {row.id: row for row in divisions if row.kind == "province"}
    for record, outline in _records(natural_earth / "cultural/ne_10m_admin_1_states_provinces_lakes"):
        if row := provinces.get(f"geonames:{record['gn_id']}"):
            centroid = _largest([outline]).centroid
            point = Point(lat=centroid.y, lon=centroid.x)
            if 10 < (km := distance_km(point, row.point)) < row.extent_km:
                row.point, row.extent_km = point, row.extent_km + km


def read_features(natural_earth: Path, divisions: list[Row], towns: list[Row]) -> list[Row]:
    regions = tomllib.loads((DATA / "regions.toml").read_text(encoding="utf-8"))
    taken = {
        name_key(name) for name in (*regions, *(row.name for row in divisions if row.kind in ("country", "province")))
    }
    groups = defaultdict(list)
    for layer in _LAYERS:
        for record, geometry in _records(natural_earth / f"physical/ne_10m_{layer}"):
            name = "" if record["ne_id"] in _MISNAMED else _english_name(layer, record)
            if name and name_key(name) not in taken and record["featurecla"] != "Continent":
                groups[name, record["wikidataid"] or record["ne_id"]].append((layer, record, geometry))
    grid, parents = Grid(towns), {row.id: row.parent for row in divisions}
    return [_feature(name, parts, grid, parents) for (name, _), parts in groups.items()]


def _english_name(layer: str, record: dict[str, Any]) -> str:
    name = str(record["name_en"] or "").split("/")[0]
    if name and layer == "lakes" and " " not in name:
        return f"Lake {name}"
    return f"{name} River" if name and layer.startswith("rivers") and not re.search("River|Canal", name) else name


def _feature(name: str, parts: list[tuple[str, dict[str, Any], Any]], towns: Grid, parents: dict[str, str]) -> Row:
    layer, record, _ = parts[0]
    largest = _largest([geometry for _, _, geometry in parts])
    inside = largest.centroid if largest.is_valid and largest.contains(largest.centroid) else largest.point_on_surface()
    row = Row(id=f"naturalearth:{record['ne_id']}", kind="feature", name=name, point=Point(lat=inside.y, lon=inside.x))
    corners = shapely.get_coordinates([geometry for _, _, geometry in parts])
    edge = [Point(lat=max(-90, min(90, lat)), lon=max(-180, min(180, lon))) for lon, lat in corners]
    row.extent_km = max(reach_km(row.point, edge, 0.9), 5)
    row.prominence = max(4.2, 6.8 - 0.3 * min(part[1]["scalerank"] for part in parts))
    town = towns.nearest(row.point) if row.extent_km < _LOCAL_KM and "marine" not in layer else None
    if town:
        row.parent = town.parent
        while parents.get(row.parent):
            row.parent = parents[row.parent]
    row.local_name = record["name_ja"] if row.parent == "country:JP" else ""
    bare = _NAME_WORDS.sub("", name)
    row.also("main", *(record[f"name_{language}"] or "" for language in ("ja", "ko", "zh")))
    row.also("main", *([f"River {bare}"] if name.endswith(" River") else []))
    if row.prominence >= 6:
        row.also("other" if name.endswith((" River", " Sea")) else "short", bare)
    return row
