"""Valhalla in this process, on the OpenStreetMap extracts in the library. Tiles are built on first use."""

import json
import shutil
import subprocess
import tempfile
import threading
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock

from geoagent.adapters.routing.valhalla import Valhalla
from geoagent.domain.errors import ServiceError
from geoagent.domain.geodesy import Box, Point, distance_km
from geoagent.domain.ids import content_id
from geoagent.domain.recent import Recent
from geoagent.ports.router import Gap, Matrix, StreetMode, Way
from geoagent.ports.storage import Library, Shelved

T = TypeVar("T")
_NAME = "Valhalla"
_MARGIN_KM = 0.3
_USUAL_DETOUR = 1.4  # of streets over the straight line
_SEAL = "checksum"


class ExtractRouter:
    name = _NAME

    def __init__(self, library: Library, cache_dir: Path) -> None:
        self._library = library
        self._cache_dir = cache_dir
        self._opened: Recent[Valhalla] = Recent(4)

    def matrix(self, sources: Sequence[Point], targets: Sequence[Point], mode: StreetMode) -> Matrix:
        if extract := self._covering((*sources, *targets)):
            return self._valhalla(extract).matrix(sources, targets, mode)
        return [[Gap.NO_STREETS] * len(targets) for _ in sources]

    def route(self, points: Sequence[Point], mode: StreetMode) -> list[Way | Gap]:
        if (extract := self._covering(points)) and extract.box:
            ways = zip(self._valhalla(extract).route(points, mode), pairwise(points), strict=True)
            return [_doubted(way, *ends, extract.box) for way, ends in ways]
        return [Gap.NO_STREETS] * (len(points) - 1)

    def _covering(self, points: Sequence[Point]) -> Shelved | None:
        def covered(extract: Shelved) -> int:
            return sum(map(extract.box.grown(_MARGIN_KM).contains, points)) if extract.box else 0

        best = max((each for each in self._library.shelved() if each.is_extract), key=covered, default=None)
        return best if best and covered(best) >= 2 else None

    def _valhalla(self, extract: Shelved) -> Valhalla:
        return self._opened.get(extract.fingerprint, lambda: Valhalla(_NAME, _Actor(self._tiles(extract))))

    def _tiles(self, extract: Shelved) -> Path:
        import valhalla

        folder = self._cache_dir / "streets"
        folder.mkdir(parents=True, exist_ok=True)
        tiles = folder / content_id("tiles", extract.fingerprint, valhalla.__version__)
        with FileLock(tiles.with_suffix(".lock")):
            if not _is_whole(tiles):
                shutil.rmtree(tiles, ignore_errors=True)
                with tempfile.TemporaryDirectory(dir=folder) as scratch:
                    source = self._library.kept_file(extract.name, Path(scratch))
                    if source is None:
                        raise ServiceError(_NAME, f"has no copy of {extract.name}: add it to the library again")
                    _build(source, extract.name, tiles)
        return tiles


def _doubted(way: Way | Gap, start: Point, end: Point, box: Box) -> Way | Gap:
    """Where it goes far round, and a way that left the extract could be shorter."""
    if isinstance(way, Gap):
        return way
    lat, lon = (start.lat + end.lat) / 2, (start.lon + end.lon) / 2
    edges = [Point(lat=side, lon=lon) for side in (box.south, box.north)]
    edges += [Point(lat=lat, lon=side) for side in (box.west, box.east)]
    outside_km = min(distance_km(start, edge) + distance_km(edge, end) for edge in edges)
    return replace(way, may_be_cut_off=way.km > _USUAL_DETOUR * outside_km + _MARGIN_KM)


class _Actor:
    """One Valhalla actor serves one request at a time."""

    def __init__(self, tiles: Path) -> None:
        import valhalla

        self._actor = valhalla.Actor(_configuration(tiles))
        self._refusal = valhalla.ValhallaError
        self._lock = threading.Lock()

    def __call__(self, action: str, request: dict[str, Any], read: Callable[[Any], T], /) -> T:
        with self._lock:
            try:
                reply = getattr(self._actor, "matrix" if action == "sources_to_targets" else action)(request)
            except self._refusal as error:
                reply = {"error_code": error.code}
        return read(reply)


def _configuration(tiles: Path) -> dict[str, Any]:
    import valhalla

    configuration: dict[str, Any] = json.loads(json.dumps(valhalla.get_config(tile_extract="", tile_dir=tiles)))
    for unused in ("admin", "timezone", "landmarks", "traffic_extract", "transit_dir", "transit_feeds_dir"):
        configuration["mjolnir"].pop(unused, None)
    return configuration


def _build(source: Path, name: str, tiles: Path) -> None:
    """The folder appears whole or not at all."""
    import valhalla

    with tempfile.TemporaryDirectory(dir=tiles.parent) as scratch:
        building, settings = Path(scratch, "tiles"), Path(scratch, "valhalla.json")
        building.mkdir()
        settings.write_text(json.dumps(_configuration(building)))
        program = valhalla.PYVALHALLA_DIR / "bin" / "valhalla_build_tiles"
        try:
            pbf = _as_pbf(source, Path(scratch, "sorted.osm.pbf"))
            subprocess.run([program, "-c", settings, pbf], capture_output=True, check=True)
        except (OSError, RuntimeError, subprocess.CalledProcessError) as error:
            raise ServiceError(_NAME, f"could not build streets from {name}") from error
        (building / _SEAL).write_bytes(_checksum(building))
        building.rename(tiles)


def _is_whole(tiles: Path) -> bool:
    return (tiles / _SEAL).is_file() and (tiles / _SEAL).read_bytes() == _checksum(tiles)


def _checksum(tiles: Path) -> bytes:
    checksum = 0
    for path in sorted(tiles.rglob("*.gph")):
        checksum = zlib.crc32(path.read_bytes(), checksum)
    return b"%08x" % checksum


def _as_pbf(source: Path, target: Path) -> Path:
    """Valhalla reads only PBF, in the order of ids."""
    with source.open("rb") as file:
        opening = file.read(32)
    if b"OSMHeader" in opening:
        return source
    import osmium

    packing = {b"\x1f\x8b": "osm.gz", b"BZ": "osm.bz2"}.get(opening[:2], "osm")
    merger = osmium.MergeInputReader()
    merger.add_buffer(source.read_bytes(), packing)
    with osmium.SimpleWriter(str(target)) as writer:
        merger.apply(writer)
    return target
