"""GPX: waypoints are places; tracks and routes are lines."""

import re
from collections.abc import Iterator
from dataclasses import replace

from geoagent.domain.documents import Document
from geoagent.domain.geodesy import Point
from geoagent.formats.coordinates import Pair, on_earth, read_degrees, timed_track
from geoagent.formats.html_text import plain_text
from geoagent.formats.opened import OpenFile
from geoagent.formats.records import Record, filled, read_records
from geoagent.formats.wikivoyage import CREDIT as WIKIVOYAGE_CREDIT
from geoagent.formats.xml_stream import (
    Element,
    child_text,
    drop,
    events,
    expect_a_row_for_each,
    name_of,
    root_of,
    text_in,
)


def recognises(opened: OpenFile) -> bool:
    return root_of(opened) == "gpx"


def read(opened: OpenFile) -> Iterator[Document]:
    expect_a_row_for_each("wpt", opened)
    if 'creator="wikivoyage' in opened.opening[:2000]:
        return read_records(map(_wikivoyage_listing, _records(opened)), opened.credited(WIKIVOYAGE_CREDIT))
    return read_records(_records(opened), opened)


def _records(opened: OpenFile) -> Iterator[Record]:
    fixes: list[tuple[Pair, str]] = []
    name = ""
    waypoints = stops = 0
    for event, element in events(opened):
        kind = name_of(element) if event == "end" else ""
        if kind == "name" and name_of(element.getparent()) in ("trk", "rte"):
            name = text_in(element)
        elif kind == "wpt":
            waypoints += 1
            yield Record(f"waypoint {waypoints}", _cells(element))
        elif kind in ("trkseg", "rte"):
            yield Record(kind, {}, (timed_track(fixes, name),))
            fixes.clear()
        elif kind in ("trkpt", "rtept") and (point := _point(element)):
            fixes.append(((point.lat, point.lon), child_text(element, "time") if kind == "trkpt" else ""))
        if kind == "rtept" and not waypoints and child_text(element, "name"):
            stops += 1
            yield Record(f"route point {stops}", _cells(element))
        name = "" if kind in ("trk", "rte") else name
        if kind in ("wpt", "trkpt", "rtept", "trkseg", "rte"):
            drop(element)


def _wikivoyage_listing(record: Record) -> Record:
    """Wikivoyage's exports end each name with its article and type: "Louvre (Paris, see)"."""
    parts = re.fullmatch(r"(.+?) \(((?:[^()]|\([^()]*\))+), (\w+)\)", record.cells.get("name", "")[:300])
    return (
        replace(record, cells={**record.cells, "name": parts[1], "note": parts[2], "type": parts[3]})
        if parts
        else record
    )


def _point(element: Element) -> Point | None:
    lat, lon = read_degrees(element.get("lat", "")), read_degrees(element.get("lon", ""))
    return None if lat is None or lon is None else on_earth(lat, lon)


def _cells(element: Element) -> dict[str, str]:
    """A waypoint's `time` is when it was recorded, not a date of the place."""
    link = element.find("{*}link")
    own = {
        "name": child_text(element, "name"),
        "lat": element.get("lat", ""),
        "lon": element.get("lon", ""),
        "desc": plain_text(child_text(element, "desc")),
        "comment": child_text(element, "cmt"),
        "type": child_text(element, "type"),
        "url": child_text(element, "url") if link is None else link.get("href", ""),
    }
    extensions = [(name_of(each), text_in(each)) for each in element.iterfind("{*}extensions//{*}*") if not len(each)]
    return filled(own.items()) | filled(pair for pair in extensions if pair[0] not in ("name", "lat", "lon")) or {
        "id": "wpt"
    }
