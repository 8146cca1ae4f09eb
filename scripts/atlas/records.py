"""The open records that give the atlas its positions, and which of them speak of one place."""

import csv
import gzip
import json
import math
import re
import xml.etree.ElementTree as ElementTree
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from kinds import WIDE_KINDS
from wording import are_akin, is_no_place, kind_of, likeness

from geoagent.adapters.gazetteer.tables import read_table
from geoagent.domain.geodesy import KM_PER_DEGREE, Point, distance_km
from geoagent.text.normalise import has_cjk

_LISTING = re.compile(r"(.+?) \((.+), (see|do|buy|go|listing|vicinity|other)\)")
_STOP = re.compile(r"metro|l[ií]nea|subte|tren|tranv|m[ée]tro|stanc|RER|cercan", re.IGNORECASE)
_NOT_A_SIGHT = re.compile("事故|事件|の戦い|地震|警察|病院|学校|[郡県州線]$|[海地]峡$")
_ALIKE = 0.8


@dataclass(kw_only=True, eq=False)
class Record:
    source: str  # a key of `SOURCES` in geoagent/adapters/atlas/table.py
    title: str
    names: tuple[str, ...]
    point: Point
    kind: str = ""
    is_recommended: bool = False  # a travel guide lists it as something to see
    fame: float = 0.0  # where the source ranks its rows
    extent_km: float = 0.0
    height_m: int = 0
    same: list["Record"] = field(default_factory=list, repr=False)  # all records of its place, itself included

    @property
    def language(self) -> str:
        return self.source.partition("-")[2] or "en"

    @property
    def is_rounded(self) -> bool:
        """Given to whole minutes or to two decimals, which may be a kilometre off."""
        degrees = (self.point.lat, self.point.lon)
        return any(all(abs(each * parts - round(each * parts)) < 0.002 for each in degrees) for parts in (60, 100))


class Records:
    """Finds the records around a point."""

    _STEP = 0.02

    def __init__(self, records: Iterable[Record]) -> None:
        self.all = list(records)
        self._cells: dict[tuple[int, int], list[Record]] = defaultdict(list)
        for record in self.all:
            self._cells[int(record.point.lat // self._STEP), int(record.point.lon // self._STEP)].append(record)

    def around(self, point: Point, km: float) -> Iterator[Record]:
        tall = km / KM_PER_DEGREE
        wide = tall / max(0.1, math.cos(math.radians(point.lat)))
        rows = range(int((point.lat - tall) // self._STEP), int((point.lat + tall) // self._STEP) + 1)
        columns = range(int((point.lon - wide) // self._STEP), int((point.lon + wide) // self._STEP) + 1)
        cells = (self._cells.get((row, column), ()) for row in rows for column in columns)
        return (record for cell in cells for record in cell if distance_km(point, record.point) <= km)


def read_records(sights: Path, french_listings: Path, stations: Path) -> Records:
    every = [
        *_castles(sights / "castles.csv"),
        *_peaks(sights / "ne_10m_elevation_points.geojson"),
        *_features(),
        *_geonames(sights / "geonames_SG.zip"),
        *_stations(stations),
        *(one for code in ("es", "fr", "ja") for one in _articles(sights / f"dbpedia-2014-{code}.json.gz", code)),
        *_listings(french_listings, "fr"),
        *(
            one
            for code in ("de", "ru")
            for one in _listings(sights / f"wikivoyage-listings-{code}.osmand.gpx.gz", code)
        ),
    ]
    wrong = set(Path(__file__).with_name("wrong_records.txt").read_text(encoding="utf-8").splitlines())
    records = Records(one for one in every if f"{one.source}: {one.title}" not in wrong)
    _group(records)
    return records


def _point(lat: object, lon: object) -> Point | None:
    try:
        north, east = float(str(lat)), float(str(lon))
    except ValueError:
        return None
    return (
        Point(lat=north, lon=east)
        if abs(north) <= 90 and abs(east) <= 180 and north and east and north != east
        else None
    )


def _articles(path: Path, language: str) -> Iterator[Record]:
    with gzip.open(path) as file:
        rows = [row for layer in json.load(file)["layers"] for row in layer]
    for lat, lon, title in rows:
        title = unquote(title).replace("_", " ")
        name, _, aside = title.partition(" (")
        if (point := _point(lat, lon)) and not is_no_place(name) and not _NOT_A_SIGHT.search(name):
            kind = "stop" if _STOP.search(aside) or "estación" in aside else kind_of(name)
            yield Record(source=f"wikipedia-{language}", title=title, names=(name,), point=point, kind=kind)


def _listings(path: Path, language: str) -> Iterator[Record]:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        waypoints = ElementTree.parse(file).getroot()
    for waypoint in waypoints:
        point = _point(waypoint.get("lat"), waypoint.get("lon"))
        listing = _LISTING.fullmatch((waypoint.findtext("{*}name") or "").strip())
        if point and listing:
            parts = re.split(r"[,()/]| - | – ", re.sub(r"\[\[(?:[^|\]]*\|)?|\]\]|''|[«»„“”\"]", "", listing[1]))
            names = tuple(name for part in parts if len(name := " ".join(part.split())) > 2)
            if names and not is_no_place(names[0]):
                yield Record(
                    source=f"wikivoyage-{language}",
                    title=f"{listing[2]}: {names[0]}",
                    names=names[:3],
                    point=point,
                    kind=kind_of(names[0]),
                    is_recommended=listing[3] == "see",
                )


def _castles(path: Path) -> Iterator[Record]:
    with path.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            article = unquote(row["wikipedia"].rpartition("/")[2]).replace("_", " ").partition(" (")[0]
            if point := _point(row["lat"], row["lon"]):
                yield Record(
                    source="castles",
                    title=row["qid"],
                    names=tuple(dict.fromkeys(filter(None, (row["name"], article.partition(",")[0])))),
                    point=point,
                    kind="palace" if row["category"] == "palace" else "castle",
                    fame=min(0.6, 0.15 + int(row["sitelinks"] or 0) / 130),
                )


def _peaks(path: Path) -> Iterator[Record]:
    for feature in json.loads(path.read_text(encoding="utf-8"))["features"]:
        facts, (lon, lat) = feature["properties"], feature["geometry"]["coordinates"]
        if facts["name"] and facts["featurecla"] == "mountain" and (point := _point(lat, lon)):
            name = " ".join(facts["name"].replace("Mt.", "Mount ").replace("Pk.", "Peak").split())
            fame = 0.55 - 0.04 * facts["scalerank"]
            yield Record(
                source="naturalearth",
                title=name,
                names=(name,),
                point=point,
                kind="mountain",
                fame=fame,
                height_m=round(facts["elevation"]),
            )


def _features() -> Iterator[Record]:
    for row in read_table("features.xz"):
        kind = kind_of(row.name)
        yield Record(
            source="naturalearth",
            title=row.name,
            names=(row.name,),
            point=Point(lat=int(row.lat) / 1000, lon=int(row.lon) / 1000),
            kind=kind if kind in WIDE_KINDS else "",
            fame=min(0.55, (float(row.prominence) - 3.4) / 5),
            extent_km=float(row.extent_km),
        )


def _geonames(path: Path) -> Iterator[Record]:
    with zipfile.ZipFile(path) as archive:
        lines = archive.read(f"{path.stem[-2:]}.txt").decode().splitlines()
    for number, name, _, _, lat, lon, group, code, *_ in (line.split("\t") for line in lines):
        if group != "P" and code != "HTL" and (point := _point(lat, lon)):
            kind = "stop" if code in ("MTRO", "RSTN", "BUSTN") else ""
            yield Record(source="singapore", title=f"geonames:{number}", names=(name,), point=point, kind=kind)


def _stations(path: Path) -> Iterator[Record]:
    """Where long-distance trains stop."""
    with path.open(encoding="utf-8") as file:
        for line in file:
            if '"national":true' in line or '"nationalExpress":true' in line:
                row = json.loads(line)
                is_served = row["products"]["national"] or row["products"]["nationalExpress"]
                point = _point(row["location"].get("latitude"), row["location"].get("longitude"))
                if is_served and point:
                    yield Record(
                        source="stations", title=row["name"], names=(row["name"],), point=point, kind="station"
                    )


def _group(records: Records) -> None:
    """Each record joins the closest earlier place that has its name, or its kind on the very same spot."""
    for record in records.all:
        km = 12 if record.kind in WIDE_KINDS else 2 if record.kind in ("mountain", "volcano") else 0.4
        known = (other for other in records.around(record.point, km) if other.same)
        ranked = sorted(((distance_km(record.point, other.point), other) for other in known), key=lambda pair: pair[0])
        first = next((other for apart, other in ranked[:40] if _are_one(record, other, apart)), None)
        record.same = first.same if first else []
        record.same.append(record)


def _are_one(record: Record, other: Record, km: float) -> bool:
    if record.kind and other.kind and not are_akin(record.kind, other.kind):
        return False
    if record.source.startswith("wikipedia") and any(each.source == record.source for each in other.same):
        return False  # two articles are two things
    if any(likeness(name, its_name) >= _ALIKE for name in record.names for its_name in other.names):
        is_bare = any(not one.kind and " " not in one.names[0] for one in (record, other))  # "Cologne", "Shibuya"
        return record.kind == other.kind or not (is_bare or "station" in (record.kind, other.kind))
    in_other_scripts = has_cjk(record.names[0]) != has_cjk(other.names[0]) or "ru" in (record.language, other.language)
    reach = 2 if record.kind in WIDE_KINDS else 0.3 if record.kind in ("mountain", "volcano") else 0.1
    is_close = km < (reach if in_other_scripts else reach / 3)
    return bool(record.kind) and record.kind == other.kind and record.source != other.source and is_close
