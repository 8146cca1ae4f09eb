"""Turns the shipped tables into the index."""

import math
import sqlite3
import tomllib
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path

from geoagent.adapters.gazetteer import lookup_tables
from geoagent.adapters.gazetteer.lexicon import Record as LexiconRecord
from geoagent.adapters.gazetteer.lexicon import append_lexicon
from geoagent.adapters.gazetteer.places import LINES, append_places
from geoagent.adapters.gazetteer.regions import add_regions, find_row
from geoagent.adapters.gazetteer.schema import SCHEMA, SOURCES
from geoagent.adapters.gazetteer.tables import (
    DATA,
    FORM_MARKS,
    Record,
    read_lines,
    read_table,
    sound_key,
    usual_extent_km,
)
from geoagent.ports.gazetteer import cell_at
from geoagent.text.normalise import name_key

_BATCH = 10_000
_STEPS = 59  # one a batch, and one a statement
# A country is spoken of more than its people alone would explain, and a province or county less.
_FAME_OF_KIND = {"country": 1.0, "province": -0.3, "county": -0.9}
_SMALL_EXTENT_KM = {"district": 1.2, "station": 0.5}


def compile_index(path: Path, progress: Callable[[str, int, int], None]) -> None:
    with closing(sqlite3.connect(path)) as database:
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -10000;")
        database.execute("PRAGMA temp.cache_size = -60000")
        database.executescript(SCHEMA)
        for done, _ in enumerate(_steps(database)):
            progress("Compiling the gazetteer", min(done, _STEPS - 1), _STEPS)
        database.commit()
        with path.open("ab") as file:
            append_places(file, database.execute(LINES))
            append_lexicon(file, _lexicon_records(database))
    progress("Compiling the gazetteer", _STEPS, _STEPS)


def _steps(database: sqlite3.Connection) -> Iterator[None]:
    yield
    containers: dict[str, int] = {}
    count = 0
    for source, table in enumerate(SOURCES):
        records = read_table(table)
        while batch := list(islice(records, _BATCH)):
            numbered = list(enumerate(batch, count + 1))
            count += len(batch)
            if table in ("divisions.xz", "japan.xz"):
                containers |= {record.id: row for row, record in numbered}
            _add_places(database, numbered, containers, source)
            yield
    yield from _run(database, lookup_tables.PLACES)
    add_regions(database)
    _add_aliases(database)
    database.create_function("cell_at", 3, cell_at, deterministic=True)
    yield from _run(database, lookup_tables.SENSES)


def _add_places(
    database: sqlite3.Connection, records: list[tuple[int, Record]], containers: dict[str, int], source: int
) -> None:
    places, names = [], []
    for row, record in records:
        population = int(record.population or 0)
        fame = float(record.prominence or math.log10(max(population, 300)) + _FAME_OF_KIND.get(record.kind, 0))
        extent_km = float(record.extent_km or _SMALL_EXTENT_KM.get(record.kind) or usual_extent_km(population))
        places.append(
            (
                *(row, record.id or None, record.kind, record.name, record.local_name),
                *(int(record.lat), int(record.lon), containers.get(record.parent, 0), population),
                *(round(fame * 100), round(extent_km * 10), record.timezone, source),
            )
        )
        names += [(name_key(name), row, "main") for name in (record.name, record.local_name) if name]
        for alias in record.aliases.split("|") if record.aliases else ():
            form = FORM_MARKS.get(alias[0])
            key = alias[1:] if form else alias
            names.append((key, row, form or "other"))
            if fame >= lookup_tables.FAMOUS and (sound := sound_key(key)):
                names.append((sound, row, "other"))
    database.executemany(f"INSERT INTO places VALUES ({', '.join('?' * 13)})", places)
    database.executemany("INSERT INTO new_names VALUES (?, ?, ?)", names)


def _run(database: sqlite3.Connection, statements: tuple[str, ...]) -> Iterator[None]:
    for statement in statements:
        database.execute(statement)
        yield


def _lexicon_records(database: sqlite3.Connection) -> Iterator[LexiconRecord]:
    lines = (line.rstrip("\n").split("\t") for line in read_lines("words.xz")[1:])
    words = {key.encode(): (marks, int(frequency or 0)) for key, marks, frequency in lines}
    for key, rows in groupby(database.execute(lookup_tables.SENSES_BY_KEY), itemgetter(0)):
        marks, frequency = words.pop(key, ("", 0))
        yield key, marks, frequency, sorted([row[1:] for row in rows], key=itemgetter(0), reverse=True)
    for key, (marks, frequency) in words.items():
        yield key, marks, frequency, ()


def _add_aliases(database: sqlite3.Connection) -> None:
    tables = tomllib.loads((DATA / "aliases.toml").read_text(encoding="utf-8"))
    for place, prominence in tables.pop("prominence").items():
        database.execute("UPDATE places SET fame = ? WHERE row = ?", (100 * prominence, find_row(database, place)))
    for form, places in tables.items():
        for place, names in places.items():
            row = find_row(database, place)
            rows = [(name_key(name), row, form) for name in names]
            database.executemany("INSERT OR REPLACE INTO names VALUES (?, ?, ?, NULL)", rows)
