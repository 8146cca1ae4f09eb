"""KML, as Google My Maps, Google Earth and Organic Maps write it."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from geoagent.domain.documents import Document, Track
from geoagent.domain.remarks import remark
from geoagent.formats.columns import fields_in
from geoagent.formats.coordinates import Pair, middle, path_of, read_degrees, timed_track
from geoagent.formats.html_text import plain_text
from geoagent.formats.opened import OpenFile
from geoagent.formats.records import Record, filled, read_records
from geoagent.formats.shapes import Shape
from geoagent.formats.xml_stream import Element, child_text, elements, expect_a_row_for_each, name_of, root_of, text_in


def recognises(opened: OpenFile) -> bool:
    return root_of(opened) == "kml"


def read(opened: OpenFile) -> Iterator[Document]:
    expect_a_row_for_each("Placemark", opened)
    return read_records(_records(opened), opened)


def _records(opened: OpenFile) -> Iterator[Record]:
    for number, element in enumerate(elements(opened, ("Placemark", "NetworkLink")), 1):
        if name_of(element) == "NetworkLink":
            yield Record(
                f"link {number}", filled([("name", child_text(element, "name"))]), fault=remark("row_network_link")
            )
        else:
            yield _placemark(element, f"placemark {number}")


def _placemark(element: Element, locator: str) -> Record:
    name = child_text(element, "name")
    lines = [Track(path_of(_vertices(line)), name) for line in element.iter("{*}LineString")]
    tracks = (*lines, *(_recording(track, name) for track in element.iter("{*}Track")))
    shapes = [_vertices(shape) for kind in ("Point", "outerBoundaryIs") for shape in element.iter(f"{{*}}{kind}")]
    if tracks and not shapes:
        return Record(locator, {}, tracks)
    cells = _cells(element)
    points = [pair for point in element.iter("{*}Point") for pair in _vertices(point)[:1]]
    if position := next(filter(None, map(middle, shapes)), None):
        cells = {key: value for key, value in cells.items() if not fields_in([key]) & {"lat", "lon", "position"}}
        cells |= {"lat": str(position[0]), "lon": str(position[1])}
    return Record(locator, cells or {"id": locator}, tracks, shape=Shape(tuple(points)) if points[1:] else None)


def _recording(track: Element, name: str) -> Track:
    """A gx:Track lists its times, and then its positions in the same order."""
    positions, times = (map(text_in, track.iterfind(f"{{*}}{kind}")) for kind in ("coord", "when"))
    fixes = zip_longest(positions, times, fillvalue="")
    return timed_track(((pair, time) for position, time in fixes for pair in _pairs([position.split()])), name)


def _cells(element: Element) -> dict[str, str]:
    """A TimeStamp is when a bookmark was made, so only a TimeSpan dates a place."""
    span, folder = element.find("{*}TimeSpan"), element.getparent()
    own = {
        "name": child_text(element, "name"),
        "address": child_text(element, "address"),
        "description": plain_text(child_text(element, "description")),
        "start": child_text(span, "begin"),
        "end": child_text(span, "end"),
        "tags": child_text(folder, "name") if name_of(folder) == "Folder" else "",
        "type": "; ".join(
            text_in(value).replace("-", "=", 1) for types in element.iter("{*}featureTypes") for value in types
        ),
    }
    data = [(each.get("name", ""), child_text(each, "value")) for each in element.iter("{*}Data")]
    data += [(each.get("name", ""), text_in(each)) for each in element.iter("{*}SimpleData")]
    return filled(own.items()) | filled(pair for pair in data if not (pair[0] == "name" and own["name"]))


def _vertices(shape: Element) -> list[Pair]:
    text = re.sub(r", +", ",", " ".join(text_in(shape.find(".//{*}coordinates")).split())).replace(" ,", ",")
    return _pairs([_numbers(vertex) for vertex in text.split()])


def _numbers(vertex: str) -> list[str]:
    """A program set to a language with decimal commas writes "13,742,51,054,0"."""
    parts = vertex.split(",")
    return [".".join(parts[:2]), ".".join(parts[2:4])] if len(parts) > 3 and "." not in vertex else parts


def _pairs(vertices: list[list[str]]) -> list[Pair]:
    """KML writes the longitude first."""
    numbers = ((read_degrees(vertex[1]), read_degrees(vertex[0])) for vertex in vertices if len(vertex) >= 2)
    return [(lat, lon) for lat, lon in numbers if lat is not None and lon is not None]
