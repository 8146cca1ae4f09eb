"""Searches the compiled atlas, and looks its places up by name."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import cast

from geoagent.adapters.atlas.table import SOURCES, Entry, items, loose_key
from geoagent.adapters.cached_index import CachedIndex
from geoagent.adapters.sieve import sifted
from geoagent.domain.documents import Document, Listing, Origin
from geoagent.domain.geodesy import KM_PER_DEGREE, Box, Point
from geoagent.domain.ids import content_id
from geoagent.domain.locations import Area, Location, Precision
from geoagent.domain.remarks import remark
from geoagent.ports.source import Found, Query
from geoagent.text.areas import japanese_among
from geoagent.text.normalise import has_cjk, name_key, name_keys, search_terms
from geoagent.text.topics import is_known_topic, narrower_topics

_MOST_FOUND = 300
_MOST_NAMESAKES = 20
_MOST_TERMS = 64
_LONGEST_NAME = 120
_NEAR_SPELLING = 80  # of 100

_Condition = tuple[str, tuple[object, ...]]


class Atlas:
    """A source, and a shelf of landmarks. Safe to share between threads."""

    name = "atlas"

    def __init__(self, index: CachedIndex) -> None:
        self.index = index
        self._rows_named = lru_cache(10_000)(self._read_rows_named)
        self._location = lru_cache(10_000)(lambda row: _location(self._entry(row)))

    @property
    def size(self) -> int:
        return int(self.index.rows("SELECT count(*) FROM facets")[0][0])

    def search(self, query: Query) -> Found:
        about = [*_about(query)]
        if not about:
            return Found()
        most = min(query.limit, _MOST_FOUND)
        where, values = _joined(" AND ", [*([_inside(query.area)] if query.area else []), *about])
        named = "row IN (SELECT entry FROM names WHERE key = ?)"
        by_fame = "+row" if "lat BETWEEN" in where else "row"  # or SQLite would rather read all rows than sort a few
        order, key = (f"{named} DESC, row", [name_key(query.words)]) if query.words else (by_fame, [])
        rows = self.index.rows(
            f"SELECT row FROM facets WHERE {where} ORDER BY {order} LIMIT ?", *values, *key, most + 1
        )
        listings = defaultdict(list)
        for entry in (self._entry(row) for (row,) in rows[:most]):
            listings[_origin(entry)].append(_listing(entry))
        documents = tuple(Document(origin=origin, listings=tuple(found)) for origin, found in listings.items())
        return Found(documents, (remark("atlas_cut", count=most),) if len(rows) > most else ())

    def named(self, names: Collection[str], within: Box | None = None) -> Mapping[str, tuple[Location, ...]]:
        found = {}
        for name, key in sifted(self._sieve, names, name_keys(names)):
            code = name if name.isupper() and name.isascii() else ""
            places = map(self._location, self._rows_named(key.decode(), code))
            if inside := [place for place in places if within is None or within.contains(place.point)]:
                found[name] = tuple(inside[:_MOST_NAMESAKES])
        return found

    def reworded(self, name: str) -> tuple[Location, ...]:
        rows = self.index.rows("SELECT entry FROM loose_names WHERE key = ?", loose_key(name[:_LONGEST_NAME]))
        return tuple(self._location(row) for (row,) in rows[:_MOST_NAMESAKES])

    def misspelt(self, name: str) -> tuple[Location, ...]:
        from rapidfuzz.distance import OSA

        key = name_key(name[:_LONGEST_NAME])
        slips = 1 if len(key) < 9 else 2
        select = "SELECT key, entry FROM names WHERE key BETWEEN ?1 AND ?1 || 'zz' AND abs(length(key) - ?2) <= ?3"
        rows = self.index.rows(select, key[:2], len(key), slips)
        return tuple(map(self._location, sorted({row for other, row in rows if OSA.distance(key, other) <= slips})))

    def resembling(self, name: str) -> tuple[Location, ...]:
        from rapidfuzz import fuzz, process

        key = name_key(name[:_LONGEST_NAME])
        keys = process.extract(key, self._keys, scorer=fuzz.ratio, score_cutoff=_NEAR_SPELLING, limit=5)
        return tuple(dict.fromkeys(places[0] for places in self.named([other for other, _, _ in keys]).values()))

    @cached_property
    def _sieve(self) -> bytes:
        return bytes(self.index.rows("SELECT bits FROM sieve")[0][0])

    @cached_property
    def _keys(self) -> list[str]:
        return [key for (key,) in self.index.rows("SELECT DISTINCT key FROM names WHERE key >= 'a'")]

    def _read_rows_named(self, key: str, code: str) -> list[int]:
        select = "SELECT entry FROM names WHERE key = ?"
        return sorted({row for each in filter(None, (key, code)) for (row,) in self.index.rows(select, each)})

    def _entry(self, row: int) -> Entry:
        return Entry(*self.index.rows("SELECT * FROM entries WHERE row = ?", row)[0][1:])


def _about(query: Query) -> Iterator[_Condition]:
    if query.topics:
        known = [each for topic in query.topics if is_known_topic(topic) for each in (topic, *narrower_topics(topic))]
        others = [_holding(topic) for topic in query.topics if not is_known_topic(topic)]
        yield _joined(" OR ", [*(("instr(topics, ?)", (f"|{topic}|",)) for topic in dict.fromkeys(known)), *others])
    if query.words.strip():
        yield _holding(query.words)


def _holding(words: str) -> _Condition:
    terms = [term.removesuffix("s") if len(term) > 3 else term for term in search_terms(words)[:_MOST_TERMS]]
    return _joined(" AND ", [("instr(words, ?)", (term,)) for term in terms] or [("FALSE", ())])


def _inside(area: Area) -> _Condition:
    """Countries and provinces are told by what an entry lies in, since their boxes hold much of their neighbours."""
    parts = area.members or (area.anchor,)
    if area.radius_km is None and all(part.precision == "country" for part in parts):
        return f"country IN ({', '.join('?' * len(parts))})", tuple(part.country for part in parts)
    if area.radius_km is None and all(_is_a_division(part) for part in parts):
        return _joined(" OR ", [("instr(parents, ?)", (f"|{part.id}|",)) for part in parts])
    box = area.box.grown(max(1.0, 0.1 * (area.box.north - area.box.south) * KM_PER_DEGREE))
    either = "AND" if box.west <= box.east else "OR"
    return f"(lat BETWEEN ? AND ? AND (lon >= ? {either} lon <= ?))", (box.south, box.north, box.west, box.east)


def _is_a_division(place: Location) -> bool:
    is_wide = place.precision == "country" or (place.precision == "region" and place.extent_km > 60)
    return is_wide and place.population > 0 and place.geocoder == "gazetteer" and not place.id.startswith("region:")


def _joined(operator: str, conditions: list[_Condition]) -> _Condition:
    values = tuple(value for _, its_values in conditions for value in its_values)
    return f"({operator.join(sql for sql, _ in conditions)})", values


def _origin(entry: Entry) -> Origin:
    title, credit = SOURCES[entry.source]
    if entry.source == "guide":
        return Origin(title=f"{title} (model-written)", credit=credit, model_written=True)
    if entry.model_written:
        return Origin(title=f"Atlas (model-written; position from {title})", credit=credit, model_written=True)
    return Origin(title=f"Atlas (from {title})", credit=credit, is_public=True)


def _point(entry: Entry) -> Point:
    return Point(lat=float(entry.lat), lon=float(entry.lon))


def _listing(entry: Entry) -> Listing:
    details = json.loads(entry.details or "{}")
    facts = details.pop("facts", {}) | {"iata": entry.code}
    record = {
        "name": entry.name,
        "other names": "; ".join(items(entry.other_names)),
        "kind": "; ".join(items(entry.kinds)),
        **details,
        "address": entry.address,
        "position": f"{entry.lat}, {entry.lon}",
        "position of": entry.stands_at or entry.record,
    }
    return Listing(
        name=entry.name,
        other_names=items(entry.other_names),
        categories=items(entry.kinds),
        address=entry.address,
        point=_point(entry),
        precision=cast(Precision, entry.precision),
        fame=float(entry.fame),
        facts=tuple((key, value) for key, value in facts.items() if value),
        doubts=(remark("stands_at", place=entry.stands_at),) if entry.stands_at else (),
        text=" | ".join(f"{key}: {value}" for key, value in record.items() if value),
        locator=entry.record,
        **details,
    )


def _location(entry: Entry) -> Location:
    others = items(entry.other_names)
    return Location(
        id=content_id("atlas", entry.name, f"{entry.lat},{entry.lon}"),
        name=entry.name,
        point=_point(entry),
        precision=cast(Precision, entry.precision),
        geocoder="guide" if entry.source == "guide" else "atlas",
        local_name=japanese_among(others, entry.country) or max(others, key=has_cjk, default=""),
        context=entry.context,
        country=entry.country,
        parents=items(entry.parents),
        extent_km=float(entry.extent_km or 0),
        timezone=entry.timezone,
        credit=SOURCES[entry.source][1],
        fame=float(entry.fame),
        stands_at=entry.stands_at,
    )
