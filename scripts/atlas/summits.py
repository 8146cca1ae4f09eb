"""The heights of mountains, and Japan's summits, of which the other records have few.

A line of summits.txt has fame from 1 to 10, kinds, latitude, longitude, metres and names. The three figures are from
日本の主な山岳標高 of the Geospatial Information Authority of Japan, as in kagura2718/JapanMountain at 43d2f97b45 on
GitHub. A model chose the rows, which are Japan's twenty highest and its best known, and wrote the rest.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

from kinds import read_kinds
from places import Place
from records import Records
from wording import likeness

from geoagent.domain.geodesy import Point, distance_km

PEAK_KINDS = ("mountain", "volcano")
_ROUGH_KM = 25  # Natural Earth's peaks may be this far from another record's
_ON_THE_SPOT_KM = 0.5
_ALIKE = 0.8


def read_summits() -> Iterator[Place]:
    for line in Path(__file__).with_name("summits.txt").read_text(encoding="utf-8").splitlines():
        fame, kinds, lat, lon, metres, written = line.split(" ", 5)
        names = written.split("|")
        yield Place(
            names=names,
            kinds=read_kinds(kinds),
            fame=int(fame) / 10,
            point=Point(lat=float(lat), lon=float(lon)),
            source="gsi",
            record=names[1],
            precision="district",
            country="JP",
            height_m=int(metres),
            model_written=True,
        )


def add_heights(places: Iterable[Place], records: Records) -> None:
    for place in (one for one in places if one.kinds[0] in PEAK_KINDS and not one.height_m):
        for record in (one for one in records.around(place.point, _ROUGH_KM) if one.height_m):
            is_there = not place.stands_at and distance_km(record.point, place.point) < _ON_THE_SPOT_KM
            if is_there or any(likeness(name, record.names[0]) >= _ALIKE for name in place.names):
                place.height_m = record.height_m
