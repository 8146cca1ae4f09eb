"""The atlas: the world's well-known places, shipped as one table and compiled on first use."""

import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

from geoagent.adapters.atlas.index import Atlas
from geoagent.adapters.atlas.table import TABLE, Entry, items, loose_key, read_entries
from geoagent.adapters.cached_index import CachedIndex
from geoagent.adapters.sieve import sieve_of
from geoagent.text.normalise import name_key

__all__ = ["Atlas", "open_atlas"]

_INDEX_FORMAT = 4
_SIEVE_BYTES = 2**18
_SCHEMA = f"""
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE entries (row INTEGER PRIMARY KEY, {", ".join(Entry._fields)});  -- the most famous first
CREATE TABLE facets (row INTEGER PRIMARY KEY, lat REAL, lon REAL, topics TEXT, country TEXT, parents TEXT, words TEXT);
CREATE INDEX facets_by_position ON facets (lat, lon);
CREATE TABLE names (key TEXT, entry INTEGER, PRIMARY KEY (key, entry)) WITHOUT ROWID;
CREATE TABLE loose_names (key TEXT, entry INTEGER, PRIMARY KEY (key, entry)) WITHOUT ROWID;
CREATE TABLE sieve (bits BLOB);  -- of the names
"""


def open_atlas(cache_dir: Path) -> Atlas:
    fingerprint = zlib.crc32(TABLE.read_bytes()) if TABLE.exists() else 0
    return Atlas(CachedIndex(cache_dir / f"atlas-{_INDEX_FORMAT}-{fingerprint:08x}.sqlite", _compile))


def _compile(path: Path) -> None:
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(_SCHEMA)
        for row, entry in enumerate(sorted(read_entries(), key=lambda entry: -float(entry.fame))):
            database.execute(f"INSERT INTO entries VALUES (?{', ?' * len(entry)})", (row, *entry))
            said = (entry.name, entry.other_names, entry.code, entry.kinds, entry.address, entry.details)
            words = " ".join(map(name_key, said))
            facets = (row, entry.lat, entry.lon, f"|{entry.topics}|", entry.country, f"|{entry.parents}|", words)
            database.execute("INSERT INTO facets VALUES (?, ?, ?, ?, ?, ?, ?)", facets)
            spellings = items(entry.spellings)
            # Keys are in lower case, so a code is met only by its capitals: SEA, but not "sea".
            keys = {*map(name_key, spellings), entry.code} - {""}
            database.executemany("INSERT INTO names VALUES (?, ?)", [(key, row) for key in keys])
            loose_keys = {*map(loose_key, spellings)} - {""}
            database.executemany("INSERT INTO loose_names VALUES (?, ?)", [(key, row) for key in loose_keys])
        checksums = [zlib.crc32(key) for (key,) in database.execute("SELECT CAST(lower(key) AS BLOB) FROM names")]
        database.execute("INSERT INTO sieve VALUES (?)", (sieve_of(checksums, _SIEVE_BYTES),))
