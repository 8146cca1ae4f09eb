"""Adds the regions of regions.toml to the index. Each takes its position and size from its members."""

import math
import sqlite3
import tomllib
from typing import Any, NamedTuple

from geoagent.adapters.gazetteer.tables import DATA
from geoagent.domain.geodesy import Point, distance_km
from geoagent.text.normalise import name_key

_CHAIN = """WITH RECURSIVE chain(row) AS (SELECT ? UNION ALL SELECT parent FROM places JOIN chain USING (row))
            SELECT row FROM chain WHERE row"""


class _Member(NamedTuple):
    row: int
    point: Point
    extent_km: float
    population: int
    timezone: str


def find_row(database: sqlite3.Connection, path: str) -> int:
    """The place written as "FR" or "US/Texas/Paris": each part is the largest of that name in the last."""
    code, *names = path.split("/")
    query = "SELECT row FROM places WHERE kind = 'country' AND id = ?"
    (row,) = database.execute(query, (f"country:{code}",)).fetchone() or (0,)
    for name in names:
        name, _, kind = name.partition(":")
        query = """SELECT row FROM names JOIN places ON place = row WHERE key = ? AND ? IN (kind, '')
                   ORDER BY form = 'other', kind != 'province', places.fame DESC"""
        found = [other for (other,) in database.execute(query, (name_key(name), kind)) if other != row]
        row = next((other for other in found if row in _chain(database, other)), 0)
    if not row:
        raise LookupError(f"the gazetteer holds no {path}")
    return int(row)


def add_regions(database: sqlite3.Connection) -> None:
    for name, region in tomllib.loads((DATA / "regions.toml").read_text(encoding="utf-8")).items():
        prefix = f"{region['in']}/" if "in" in region else ""
        paths = region["members"].split(", " if prefix or "/" in region["members"] else None)
        members = [_member(database, find_row(database, prefix + path)) for path in paths]
        if "is" in region:
            query = "SELECT id FROM places WHERE row = ?"
            (region_id,) = database.execute(query, (find_row(database, region["is"]),)).fetchone()
        else:
            region_id = _add_region(database, name, region, members)
        numbered = [(region_id, position, member.row) for position, member in enumerate(members)]
        database.executemany("INSERT INTO members VALUES (?, ?, ?)", numbered)


def _add_region(database: sqlite3.Connection, name: str, region: dict[str, Any], members: list[_Member]) -> str:
    if "centre" in region:
        point = _member(database, find_row(database, region["centre"])).point
    else:
        point = Point(lat=region["point"][0], lon=region["point"][1]) if "point" in region else _middle(members)
    extent_km = max(distance_km(point, member.point) + member.extent_km for member in members)
    population = sum(member.population for member in members)
    chains = [_chain(database, member.row) for member in members]
    parent = next((row for row in chains[0][1:] if all(row in chain for chain in chains)), 0)
    fame = region.get("prominence", math.log10(max(population, 10_000)))
    region_id = f"region:{name_key(name)}"
    row = database.execute(
        "INSERT INTO places VALUES (NULL, ?, 'region', ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
        (
            *(region_id, name, region.get("local", ""), round(point.lat * 1000), round(point.lon * 1000), parent),
            *(population, round(fame * 100), round(extent_km * 10)),
            max(members, key=lambda member: member.population).timezone,
        ),
    ).lastrowid
    names = dict.fromkeys([name, region.get("local", name), *region.get("names", ())], "main")
    names |= dict.fromkeys(region.get("demonyms", ()), "demonym")
    rows = [(name_key(other), row, form) for other, form in names.items()]
    database.executemany("INSERT OR IGNORE INTO names VALUES (?, ?, ?, NULL)", rows)
    return region_id


def _member(database: sqlite3.Connection, row: int) -> _Member:
    query = "SELECT lat, lon, extent, population, timezone FROM places WHERE row = ?"
    lat, lon, extent, population, timezone = database.execute(query, (row,)).fetchone()
    return _Member(row, Point(lat=lat / 1000, lon=lon / 1000), extent / 10, population, timezone)


def _chain(database: sqlite3.Connection, row: int) -> list[int]:
    return [found for (found,) in database.execute(_CHAIN, (row,))]


def _middle(members: list[_Member]) -> Point:
    weighted = [(member.point, member.extent_km**2) for member in members]
    east = sum(weight * math.sin(math.radians(point.lon)) for point, weight in weighted)
    north = sum(weight * math.cos(math.radians(point.lon)) for point, weight in weighted)
    lat = sum(weight * point.lat for point, weight in weighted) / sum(weight for _, weight in weighted)
    return Point(lat=lat, lon=math.degrees(math.atan2(east, north)))
