"""The great road bridges and tunnels of crossings.toml."""

import tomllib
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

import shapely

from geoagent.domain.geodesy import Point


@cache
def spans() -> list[tuple[Point, Point]]:
    listed = tomllib.loads(files("geoagent.trips").joinpath("crossings.toml").read_text("utf-8"))
    return [span for way in listed.values() for span in pairwise(Point(lat=lat, lon=lon) for lat, lon in way)]


@cache
def road_bridges() -> Any:
    """The spans as lines, in degrees."""
    return shapely.linestrings([[(end.lon, end.lat) for end in span] for span in spans()])
