"""Reads the compiled index."""

import math
from collections.abc import Collection
from functools import lru_cache
from typing import Any

from geoagent.adapters.cached_index import CachedIndex
from geoagent.adapters.gazetteer.lexicon import Entry, Lexicon
from geoagent.adapters.gazetteer.places import Places
from geoagent.adapters.gazetteer.schema import BAND
from geoagent.adapters.gazetteer.tables import sound_key
from geoagent.domain.geodesy import Box, Point, distance_km
from geoagent.domain.locations import Location, Precision
from geoagent.ports.gazetteer import Sense, WordClass
from geoagent.text.normalise import has_cjk, name_key, name_keys

_LONGEST_NAME = 120
_LONGEST_PREFIX = 20
_LAYERS = {"town": 0, "station": 1, "district": 2}
# Roughly, on a flat map: seen from the open sea, a box holds thousands of places at once.
_ACROSS = "((lon - ? + 540000) % 360000 - 180000)"
_CLOSEST_FIRST = f"ORDER BY (lat - ?) * (lat - ?) + {_ACROSS} * {_ACROSS} * ? LIMIT ?"
_FARTHEST_KM = {"town": 20_000, "station": 500, "district": 500}
_SHORT_SEARCH_KM = 50
_LARGE_BOX_SQUARE_DEGREES = 30


class IndexedGazetteer:
    """Safe to share between threads. It keeps the places and names last asked for."""

    def __init__(self, index: CachedIndex) -> None:
        self.index = index
        self._rows = index.rows
        places = Places(index)
        self._place = places.at
        self._lexicon = Lexicon(index, places.end, places.at)
        self._entry = lru_cache(30_000)(self._lexicon.entry)
        self._senses_of_spelling = lru_cache(20_000)(self._read_spelling)
        self._word = lru_cache(20_000)(self._read_word)
        self._following = lru_cache(20_000)(self._read_following)
        self._members = lru_cache(1_000)(self._read_members)
        self._get = lru_cache(4_000)(self._read_by_id)

    def lookup(self, name: str, within: Location | None = None) -> tuple[Location, ...]:
        senses = [sense for sense in self.senses(name) if sense.form != "code"]
        if within is not None:
            parents = {sense.parent: self._place(sense.parent) for sense in senses if sense.parent}
            inside = {row for row, parent in parents.items() if within.id == parent.id or within.id in parent.parents}
            senses = [sense for sense in senses if sense.parent in inside]
        return tuple(self._place(sense.place) for sense in senses)

    def senses(self, name: str) -> tuple[Sense, ...]:
        return self._senses_of_spelling(name) if len(name) <= _LONGEST_NAME else ()

    def senses_of(self, names: Collection[str]) -> dict[str, tuple[Sense, ...]]:
        sifted, entry = self._lexicon.sifted(names, name_keys(names)), self._entry
        found = {name: senses for name, key in sifted if (senses := entry(key)[0])}
        if has_cjk("".join(names)):  # katakana are also known by their sound
            found |= {name: senses for name in names if (senses := self.senses(name))}
        return found

    def prefixes(self, text: str) -> tuple[str, ...]:
        found, key, following = [], "", ""
        for end, part in enumerate(map(_letter_key, text[:_LONGEST_PREFIX]), 1):
            key += part
            if following < key:
                following = self._following(key)
            if not following.startswith(key):
                break
            if part and following == key:
                found.append(text[:end])
        return tuple(reversed(found))

    def similar(self, name: str) -> tuple[Sense, ...]:
        from rapidfuzz.distance import OSA

        key = name_key(name[:_LONGEST_NAME])
        slips = 1 if len(key) < 10 else 2
        lengths = ", ".join(str(length) for length in range(len(key) - slips, len(key) + slips + 1))
        query = f"SELECT key FROM famous WHERE length IN ({lengths}) AND key BETWEEN ? AND ? || 'zz'"
        keys = [other for (other,) in self._rows(query, key[:1], key[:1]) if 0 < OSA.distance(key, other) <= slips]
        senses = [sense for other in keys for sense in self.senses(other)[:1]]
        return tuple(sorted(senses, key=lambda sense: -sense.prominence))

    def word_classes(self, word: str) -> frozenset[WordClass]:
        return self._word(word[:_LONGEST_NAME])[1]

    def frequency(self, name: str) -> float:
        return self._word(name[:_LONGEST_NAME])[2]

    def get(self, location_id: str) -> Location | None:
        return self._get(location_id) if location_id.isprintable() else None

    def members(self, location_id: str) -> tuple[Location, ...]:
        return self._members(location_id) if location_id.isprintable() else ()

    def nearest(
        self, point: Point, precision: Precision = "town", limit: int = 1, within_km: float = math.inf
    ) -> tuple[Location, ...]:
        if precision not in _LAYERS:
            return ()
        radius_km = (1.0 if precision == "district" else 4.0) * math.sqrt(limit)
        north, east = point.lat * 1e3, round(point.lon * 1e3)
        closest = (north, north, east, east, math.cos(math.radians(point.lat)) ** 2, 4 * limit + 8)
        while True:
            box = Box(south=point.lat, west=point.lon, north=point.lat, east=point.lon).grown(radius_km)
            spots = self._spots(_LAYERS[precision], box, "lat, lon, place", _CLOSEST_FIRST, closest)
            found = sorted((distance_km(point, Point(lat=lat / 1e3, lon=lon / 1e3)), row) for lat, lon, row in spots)
            found = [(km, row) for km, row in found[:limit] if km <= min(radius_km, within_km)]
            if len(found) >= limit or radius_km >= min(within_km, _FARTHEST_KM[precision]):
                return tuple(self._place(row) for _, row in found)
            radius_km = min(
                radius_km * (2.5 if spots or within_km > _SHORT_SEARCH_KM else 15), within_km, _FARTHEST_KM[precision]
            )

    def largest_towns(self, box: Box, limit: int) -> tuple[Location, ...]:
        if box.width_degrees * (box.north - box.south) < _LARGE_BOX_SQUARE_DEGREES:
            rows = sorted(self._spots(_LAYERS["town"], box, "-population, place"))[:limit]
        else:
            joiner = "AND" if box.west <= box.east else "OR"
            query = f"""SELECT population, row FROM large_towns
                        WHERE lat BETWEEN ? AND ? AND (lon >= ? {joiner} lon <= ?) ORDER BY population DESC LIMIT ?"""
            rows = self._rows(query, box.south * 1e3, box.north * 1e3, box.west * 1e3, box.east * 1e3, limit)
        return tuple(self._place(row) for _, row in rows)

    def _spots(self, layer: int, box: Box, columns: str, order: str = "", values: tuple[float, ...] = ()) -> list[Any]:
        query = f"""WITH RECURSIVE bands(band) AS (SELECT ? UNION ALL SELECT band + 1 FROM bands WHERE band < ?)
                    SELECT {columns} FROM bands CROSS JOIN spots USING (band)
                    WHERE layer = ? AND lon BETWEEN ? AND ? AND lat BETWEEN ? AND ? {order}"""
        bands = [int((lat + 90) * 1e3 // BAND) for lat in (box.south, box.north)]
        sides = [(box.west, box.east)] if box.west <= box.east else [(box.west, 180), (-180, box.east)]
        return [
            spot
            for west, east in sides
            for spot in self._rows(
                query, *bands, layer, west * 1e3, east * 1e3, box.south * 1e3, box.north * 1e3, *values
            )
        ]

    def _read_spelling(self, name: str) -> tuple[Sense, ...]:
        key = name_key(name)
        senses = self._entry(key.encode())[0]
        return senses if senses or key.isascii() else self._entry(sound_key(key).encode())[0]

    def _read_following(self, key: str) -> str:
        rows = self._rows("SELECT key FROM keys WHERE key >= ? LIMIT 1", key)
        return str(rows[0][0]) if rows else ""

    def _read_word(self, word: str) -> Entry:
        return self._entry(name_key(word).encode())

    def _read_members(self, location_id: str) -> tuple[Location, ...]:
        rows = self._rows("SELECT place FROM members WHERE region = ?", location_id)
        return tuple(self._place(row) for (row,) in rows)

    def _read_by_id(self, location_id: str) -> Location | None:
        if rows := self._rows("SELECT row FROM ids WHERE id = ?", location_id):
            return self._place(rows[0][0])
        local_name = location_id.partition("/")[2]
        return next((found for found in self.lookup(local_name) if found.id == location_id), None)


_letter_key = lru_cache(10_000)(name_key)
