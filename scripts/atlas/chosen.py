"""The places that a model chose and named, each joined to the open record that has its position.

A file in chosen/ has a heading for each destination, and under it a line for each place:

    # Lisbon, PT
    9 monastery,heritage Jerónimos Monastery|Mosteiro dos Jerónimos|ジェロニモス修道院|=Monasterio de Belém|@Belém

The heading is a town with its country, or a country alone. The line has fame from 1 to 10, kinds, and names. After "="
comes a name that only helps to find the record; a lone "=" says that no record is the place. After "@" comes the town,
district, record or entry that it lies by: records are looked for there, and without one it stands there, and says so.
"@Nehru Bridge=ネルー橋" gives a record's English name. A first name such as "Central Park, Cluj-Napoca" is one that
many towns have: it is shown without its town, and looked up only with it.

A place that may be at a namesake is a fault, and stops the compiling: see nearness.py.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import compress
from pathlib import Path
from typing import NamedTuple

from kinds import WIDE_KINDS, read_kinds
from nearness import far_from_its_town, namesake_of
from places import Place, place_at, sections
from records import Record, Records
from summits import PEAK_KINDS, read_summits
from wording import are_akin, is_generic, kind_of, likeness, words_of

from geoagent.domain.geodesy import Point, distance_km
from geoagent.domain.locations import Location
from geoagent.ports.gazetteer import Gazetteer
from geoagent.text.normalise import has_cjk, name_key

_HERE = Path(__file__).parent
_SETTLED_KINDS = ("town", "old town", "neighbourhood", "hot spring", "ski resort", "beach", "island", "ruins")
_LARGE_KINDS = (*WIDE_KINDS, "mountain", "volcano", "gorge", "hiking", "river")
_ALIKE = 0.8
_VILLAGE_KM = 5
_SUMMIT_KM = 1.5


@dataclass(frozen=True, kw_only=True)
class _Line:
    names: list[str]
    hints: list[str]
    by: str
    kinds: list[str]
    fame: float
    with_town: str = ""


class _Section(NamedTuple):
    town: Location | None
    country: str


class Chosen:
    def __init__(self, records: Records, gazetteer: Gazetteer) -> None:
        self.places: list[Place] = []
        self.used: set[Record] = set()
        self.faults: list[str] = []
        self._records, self._gazetteer = records, gazetteer
        self._by_name: dict[str, list[Place]] = defaultdict(list)
        self._by_start: dict[str, list[Record]] = defaultdict(list)
        for record in records.all:
            for start in {start for name in record.names for start in _starts(name)}:
                self._by_start[start].append(record)
        for path in sorted((_HERE / "described").glob("*.json")):
            for sight in json.loads(path.read_text(encoding="utf-8")):
                self._add_described(sight)
        for summit in read_summits():
            self._add_summit(summit)
        waiting = list(self._lines())
        while waiting:  # a line waits for the entry that it lies by
            names = Counter((at.country, name) for line, at in waiting for name in {*line.names, line.with_town} - {""})
            is_ready = [
                names[at.country, line.by] <= (line.by in line.names)
                or bool(self._settlement(line.by, at.country, at.town))
                for line, at in waiting
            ]
            is_ready[0] |= not any(is_ready)
            for line, at in compress(waiting, is_ready):
                self._add(line, *at)
            waiting = [pair for pair, was_added in zip(waiting, is_ready, strict=True) if not was_added]

    def _lines(self) -> Iterator[tuple[_Line, _Section]]:
        for path in sorted((_HERE / "chosen").glob("*.txt")):
            for name, country, lines in sections(path):
                town = self._settlement(name, country, None) if name else None
                if name and not town:
                    print(f"unknown\t{name}, {country}", file=sys.stderr)
                    continue
                yield from ((_read(line), _Section(town, country)) for line in lines)

    def _add_described(self, sight: dict) -> None:
        names = [sight["name"], *filter(None, [sight.get("local_name")]), *sight.get("aliases", ())]
        facts = {"visit_minutes": str(sight["visit_minutes"]), "indoor": "yes" if sight["indoor"] else "no"}
        facts |= {"good_for": "; ".join(sight["good_for"])} if "good_for" in sight else {}
        details = {key: sight[key] for key in ("description", "address", "hours", "price") if key in sight}
        details |= {"facts": facts} | ({"access": sight["station"]} if "station" in sight else {})
        line = _Line(names=names, hints=[], by="", kinds=sight["category"], fame=sight["fame"])
        if "lat" in sight:
            point = Point(lat=sight["lat"], lon=sight["lon"])
            self.used.update(self._matches(line, point, 1.5, None))
            place = Place(names=names, kinds=line.kinds, fame=line.fame, point=point, source="guide")
        else:
            place = self._standing_at(line, self._gazetteer.lookup(sight["station"])[0])
        place.details, place.model_written = details, True
        self._keep(place)

    def _add_summit(self, summit: Place) -> None:
        line = _Line(names=summit.names, hints=[], by="", kinds=summit.kinds, fame=summit.fame)
        self.used.update(self._matches(line, summit.point, 15, None))
        self.used.update(one for one in self._records.around(summit.point, _SUMMIT_KM) if one.kind in PEAK_KINDS)
        if twin := self._known(summit.names[0], summit.point, _SUMMIT_KM):
            twin.height_m = summit.height_m
        else:
            self._keep(summit)

    def _add(self, line: _Line, town: Location | None, country: str) -> None:
        neighbour, by = self._lies_by(line, town, country) if line.by else (None, None)
        anchor = neighbour or by or town
        km = 150 if line.kinds[0] in _LARGE_KINDS else 6 if neighbour else 60 if not town else 35
        if isinstance(anchor, Location):
            km = max(km, anchor.extent_km)
        twins = (self._known(name, anchor.point if anchor else None, km) for name in line.names)
        if twin := next((one for one in twins if one and one is not neighbour and one.country in (country, "")), None):
            if line.hints and not twin.stands_at:
                self.used.update(self._matches(line, twin.point, 1.5, town))
            twin.names += line.names
            twin.kinds += [kind for kind in line.kinds if kind not in twin.kinds and kind != "attractions"]
            return
        records = self._records_of(line, anchor and anchor.point, km, town or by, country)
        if itself := self._itself(line, anchor and anchor.point, km, country, records):
            place = self._standing_at(line, itself)
            place.stands_at, place.record = "", itself.id
            place.precision = itself.precision if itself.precision == "region" or line.kinds == ["town"] else "district"
            place.extent_km = itself.extent_km if itself.precision == "region" else 0
        elif records:
            place = place_at(records, line.names, line.kinds, line.fame)
            place.names += [
                one.names[0] for one in records if one.language == "ja" and not any(map(has_cjk, line.names))
            ]
        elif anchor:
            place = self._standing_at(line, anchor)
            if by and town and by.population < 50_000 and 0 < distance_km(by.point, town.point) < town.extent_km:
                place.precision, place.extent_km = "district", 0  # the gazetteer has quarters as towns
        else:
            print(f"nowhere\t{line.names[0]}", file=sys.stderr)
            return
        if town and line.kinds[0] not in _LARGE_KINDS:
            self.faults += far_from_its_town(place, town, (neighbour or by) if line.by else None)
        elif by and not (town or records):
            self.faults += namesake_of(by, line.by, place, self._gazetteer)
        if town and distance_km(town.point, place.point) <= town.extent_km and town.country != "JP":
            place.town = town
        if line.with_town:
            place.has_namesakes = True
            place.spellings = [line.with_town, " ".join(reversed(line.with_town.split(", ")))]
        place.model_written, place.country = True, country
        self.used.update(records)
        self._keep(place)

    def _records_of(
        self, line: _Line, near: Point | None, km: float, town: Location | None, country: str
    ) -> list[Record]:
        """None for a village that the gazetteer has elsewhere, or that is no more than a town."""
        records = [] if "" in line.hints else self._matches(line, near, km, town, country)
        village = line.kinds[0] in ("town", "old town") and self._itself(line, near, km, country, [])
        if records and village:
            is_elsewhere = distance_km(village.point, records[0].point) > _VILLAGE_KM
            return [] if is_elsewhere or line.kinds == ["town"] else records
        return records

    def _lies_by(self, line: _Line, town: Location | None, country: str) -> tuple[Place | None, Location | None]:
        neighbour = self._known(line.by, town.point if town else None, 60)
        if neighbour and neighbour.country in (country, ""):
            return neighbour, None
        by = self._settlement(line.by, country, town)
        if by and not (town and by.precision in ("region", "country")):
            return None, by
        if not (neighbour := self._recorded(line.by, town, country)):
            print(f"unknown\t@{line.by} for {line.names[0]}", file=sys.stderr)
        return neighbour, None

    def _keep(self, place: Place) -> None:
        self.places.append(place)
        for name in (*place.names, *place.spellings):
            self._by_name[name_key(name.partition(" (")[0])].append(place)

    def _known(self, name: str, near: Point | None, km: float) -> Place | None:
        is_plain = is_generic(name)
        known = reversed(self._by_name.get(name_key(name), []))
        return next((one for one in known if (distance_km(one.point, near) < km if near else not is_plain)), None)

    def _recorded(self, name: str, town: Location | None, country: str) -> Place | None:
        """A neighbour that is no entry, such as a metro station."""
        shown, _, name = name.rpartition("=")
        own = words_of(name).own
        found = {one for start in _starts(name) for one in self._by_start.get(start, ())}
        found = {one for one in found if one.names[0] == name or (own and words_of(one.names[0]).own == own)}
        if town:
            found = {one for one in found if distance_km(one.point, town.point) < town.extent_km + 10}
        ranked = sorted(found, key=lambda one: (one.names[0] != name, one.is_rounded, one.title))
        best = next((one for one in ranked if town or country in self._countries(one)), None)
        return place_at([best], [shown or name], ["attractions"], 0) if best else None

    def _settlement(self, name: str, country: str, near: Location | None) -> Location | None:
        name, _, province = name.partition(", ")
        found = [place for place in self._gazetteer.lookup(name) if place.country == country or not place.country]
        found = [place for place in found if name_key(province) in name_key(place.context)]
        found = [place for place in found if not near or distance_km(near.point, place.point) < 150]
        if near and found and distance_km(near.point, found[0].point) > 25:
            found.sort(key=lambda place: distance_km(near.point, place.point))
        is_local = (place for place in found[:3] if place.precision not in ("region", "country"))
        return next(is_local, found[0] if found else None)

    def _itself(
        self, line: _Line, near: Point | None, km: float, country: str, records: list[Record]
    ) -> Location | None:
        """A village, quarter or island that the gazetteer has under the same name."""
        if records or "" in line.hints or line.kinds[0] not in (*_SETTLED_KINDS, "station"):
            return None
        found = (place for name in line.names for place in self._gazetteer.lookup(name) if place.country == country)
        found = (place for place in found if (place.precision == "station") == (line.kinds[0] == "station"))
        found = (place for place in found if place.precision != "region" or line.kinds[0] == "island")
        return next((place for place in found if not near or distance_km(place.point, near) < km), None)

    def _standing_at(self, line: _Line, anchor: Location | Place) -> Place:
        place = Place(names=line.names, kinds=line.kinds, fame=line.fame, point=anchor.point, source="gazetteer")
        if isinstance(anchor, Place):
            place.source, place.record, place.stands_at = (
                anchor.source,
                anchor.record,
                anchor.stands_at or anchor.names[0],
            )
            place.precision = "district" if anchor.precision == "venue" else anchor.precision
        else:
            place.source = (
                "gazetteer"
                if "GeoNames" in anchor.credit
                else "gazetteer-ja"
                if anchor.country == "JP"
                else "naturalearth"
            )
            place.stands_at, place.extent_km = anchor.name, anchor.extent_km
            place.precision = "district" if anchor.precision == "station" else anchor.precision
        if line.kinds[0] in WIDE_KINDS and "attractions" not in line.kinds:
            place.precision, place.extent_km = "region", max(25.0, place.extent_km)
        return place

    def _matches(
        self, line: _Line, near: Point | None, km: float, town: Location | None, country: str = ""
    ) -> list[Record]:
        names = [*line.names, *line.hints]
        candidates = {record for name in names for start in _starts(name) for record in self._by_start.get(start, ())}
        if near:
            candidates = {record for record in candidates if distance_km(record.point, near) <= km}
            candidates.update(self._records.around(near, min(km, 5)))
        scores = {record: self._score(line, names, record, town) for record in candidates if record not in self.used}
        scores = {record: score for record, score in scores.items() if score >= _ALIKE}
        scores = {record: score for record, score in scores.items() if near or country in self._countries(record)}
        if not scores:
            return []

        def weight(record: Record) -> tuple[float, str]:
            agreeing = {other.source for other in scores if distance_km(other.point, record.point) < 1}
            apart = distance_km(record.point, near) / km if near else 0
            return scores[record] + 0.03 * len(agreeing) - 0.05 * apart, record.title

        best = max(scores, key=weight)
        reach = 80 if line.kinds[0] in _LARGE_KINDS else 3
        alike = [
            one for one in scores if scores[one] >= scores[best] - 0.05 and distance_km(one.point, best.point) < reach
        ]
        return list(dict.fromkeys([*sorted(alike, key=lambda one: (-scores[one], one.source, one.title)), *best.same]))

    def _score(self, line: _Line, names: list[str], record: Record, town: Location | None) -> float:
        if record.kind == "stop" or ((record.kind == "station") != (line.kinds[0] == "station") and record.kind):
            return 0.0
        if any(name_key(hint) == name_key(record.title) for hint in line.hints):
            return 1.2
        ignored = frozenset(
            word for name in (*names, *record.names) for word in words_of(name).own if self._is(word, town)
        )
        is_in_town = town is not None and distance_km(town.point, record.point) < town.extent_km
        score = max(likeness(name, other, ignored if is_in_town else ()) for name in names for other in record.names)
        if score < 1 and record.kind:
            kinds = {*line.kinds, *map(kind_of, names)}
            kinds = set(line.kinds) if line.kinds[0] in ("old town", "neighbourhood") else kinds
            score *= 1 if any(are_akin(kind, record.kind) for kind in kinds) else 0.7
        elif score < 1 and (line.kinds[0] == "station" or self._is_a_town(record)):
            score *= 1 if line.kinds[0] in _SETTLED_KINDS and record.names[0] != (town and town.name) else 0.7
        return score

    @cache  # noqa: B019
    def _is(self, word: str, town: Location | None) -> bool:
        if town is None or len(word) < 3:
            return False
        return word in words_of(town.name).own or any(place.id == town.id for place in self._gazetteer.lookup(word)[:3])

    def _is_a_town(self, record: Record) -> bool:
        return any(distance_km(place.point, record.point) < 8 for place in self._gazetteer.lookup(record.names[0])[:40])

    def _countries(self, record: Record) -> set[str]:
        return {town.country for town in self._gazetteer.nearest(record.point, limit=4)}


def _starts(name: str) -> Iterator[str]:
    key = name_key(name)
    yield key[:2] if has_cjk(name) else key
    if not has_cjk(name):
        yield from (word[:5] for word in words_of(name).own if not is_generic(word))
        yield " ".join(sorted(words_of(name).own))


def _read(text: str) -> _Line:
    if not (found := re.fullmatch(r"(\d+) (\S+) (.+)", text)):
        raise SystemExit(f"This line is not understood: {text}")
    parts = found[3].split("|")
    first, *others = (part for part in parts if part[0] not in "=@")
    return _Line(
        names=[first.partition(", ")[0], *others],
        with_town=first if ", " in first else "",
        hints=[part[1:] for part in parts if part[0] == "="],
        by=next((part[1:] for part in parts if part[0] == "@"), ""),
        kinds=read_kinds(found[2]),
        fame=min(0.98, int(found[1]) / 10),
    )
