"""What a map draws besides its pins: the area, lines, rings, marks and rival positions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import shapely
from shapely import Geometry
from shapely.geometry import mapping

from geoagent.domain.geodesy import Point
from geoagent.domain.locations import Area, Location
from geoagent.domain.maps import Line, Map
from geoagent.ports.gazetteer import Gazetteer
from geoagent.render.areas import area_outline, circle, unbroken
from geoagent.render.captions import area_label, distance_label, location_name
from geoagent.render.frames import bounds_of, degrees_near, view_of
from geoagent.render.style import COLOURS, day_colour
from geoagent.text.messages import phrase


@dataclass(frozen=True, slots=True)
class Overlay:
    kind: str  # area, region, anchor, ring, mark, rival, rival_link, or the kind of a line
    shape: Geometry  # in degrees, with no jump at the date line
    colour: str
    label: str = ""
    day: int | None = None


def overlays_geojson(map: Map, gazetteer: Gazetteer | None = None) -> dict[str, Any]:
    """A FeatureCollection whose `view` is the [west, south, east, north] to show.

    Longitudes run past 180 where the map crosses the date line. The gazetteer gives provinces their outlines.
    """
    west, south, east, north = bounds_of(view_of(map))
    features = [overlay_feature(overlay) for overlay in overlays_of(map, (west + east) / 2, gazetteer)]
    return {"type": "FeatureCollection", "features": features, "view": [west, south, east, north]}


def overlay_feature(overlay: Overlay) -> dict[str, Any]:
    properties = {"kind": overlay.kind, "label": overlay.label, "day": overlay.day, "colour": overlay.colour}
    return {"type": "Feature", "geometry": rounded_geometry(overlay.shape), "properties": properties}


def rounded_geometry(shape: Geometry) -> dict[str, Any]:
    return dict(mapping(shapely.transform(shapely.orient_polygons(shape), lambda degrees: np.round(degrees, 5))))


def overlays_of(map: Map, lon: float, gazetteer: Gazetteer | None) -> list[Overlay]:
    """In drawing order, on the turn of the globe nearest to `lon`."""
    overlays = list(_area(map, lon, gazetteer))
    for ring in map.rings:
        label = ring.label or distance_label(ring.radius_km)
        overlays.append(Overlay("ring", circle(ring.centre, ring.radius_km, lon), COLOURS["ring"], label))
    for line in (*(Line(points=track.points, kind="track") for track in map.places.tracks), *map.lines):
        if len(line.points) > 1:
            colour = day_colour(line.day) if line.day else COLOURS["line"]
            overlays.append(Overlay(line.kind, _path(line.points, lon), colour, line.label, line.day))
    if map.show_rivals:
        overlays += _rivals(map, lon)
    overlays += [Overlay("mark", _spot(mark.point, lon), COLOURS["mark"], mark.label) for mark in map.marks]
    return [overlay for overlay in overlays if not overlay.shape.is_empty]


def _area(map: Map, lon: float, gazetteer: Gazetteer | None) -> Iterator[Overlay]:
    if (area := map.places.area) and not map.itinerary:
        for each in (replace(area, others=()), *area.others):
            yield from _one_area(each, map, lon, gazetteer)


def _one_area(area: Area, map: Map, lon: float, gazetteer: Gazetteer | None) -> Iterator[Overlay]:
    pieces = shapely.get_parts(area_outline(area, lon, gazetteer, [place.point for place in map.places.items]))
    outline = shapely.multipolygons(pieces[shapely.area(pieces) > 0])
    if outline is not None:
        kind = "region" if area.radius_km is None and not area.path else "area"
        yield Overlay(kind, outline, COLOURS["area"], area_label(area, map.language))
    if area.radius_km is not None and not area.path:
        yield Overlay(
            "anchor", _spot(area.anchor.point, lon), COLOURS["area"], location_name(area.anchor, map.language)
        )


def _rivals(map: Map, lon: float) -> Iterator[Overlay]:
    def rival_to(point: Point, rival: Location, label: str) -> Iterator[Overlay]:
        link = shapely.LineString(degrees_near([point, rival.point], lon))
        yield Overlay("rival_link", link, COLOURS["rival"])
        yield Overlay("rival", _spot(rival.point, lon), COLOURS["rival"], label)

    for number, place in enumerate(map.places.items, 1):
        for letter, rival in zip("abcdefghijklmnopqrstuvwxyz", place.rivals, strict=False):
            yield from rival_to(place.point, rival, f"{number}{letter} {rival.label}")
    if area := map.places.area:
        for rival in area.rivals:
            yield from rival_to(area.anchor.point, rival, phrase("drawn_or", map.language, name=rival.label))


def _spot(point: Point, lon: float) -> Geometry:
    return shapely.Point(degrees_near([point], lon)[0])


def _path(points: tuple[Point, ...], lon: float) -> Geometry:
    return shapely.LineString(unbroken(points, lon)).simplify(1e-5, preserve_topology=False)
