"""From one name, as a user types it, to an area."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from geoagent.domain.geodesy import distance_km
from geoagent.domain.locations import Area, Location
from geoagent.geoparse.addresses.postcodes import bare_postcode, bears_it_out, rules_out
from geoagent.geoparse.containment import lies_in
from geoagent.geoparse.names.senses import as_senses, inside, landmark_senses, nearness, rivals_of, with_landmarks
from geoagent.geoparse.names.vocabulary import words
from geoagent.ports.gazetteer import Gazetteer, Landmarks, Sense, Spellings
from geoagent.text.normalise import has_cjk, name_key
from geoagent.text.topics import broader_topics, topic_spans

_LONGEST_NAME = 120
_MOST_PARTS = 4
_BREAK = re.compile(r" ?[,、(] ?| in | ")
_TRIMMED = " .,;:!?、。「」\"'“”()"
_POSTCODE = re.compile(
    r"〒? ?(?<![\w-])(?:(?:[A-Z]{1,2}-)?\d{4,6}(?:-\d{3,4})?(?: ?[A-Z]{2}(?= \w))?|\d{2,3}-\d{3,4}|\d{3} \d\d"
    r"|[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d)(?![0-9A-Za-z])"
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_RIGHT_POSTCODE, _WRONG_POSTCODE = 2.0, -2.5
_MOST_NAMESAKES = 100
_ABBREVIATION = re.compile(r"\b(st|ste|sta|sto|pt|mt|ft)\b\.? ?(?=\w)", re.IGNORECASE)
_IN_FULL = {"st": "Saint", "ste": "Sainte", "sta": "Santa", "sto": "Santo", "pt": "Point", "mt": "Mount", "ft": "Fort"}
_DAY_TRIP_KM = 60.0  # people say "Versailles, Paris"
_MOST_OFFERED = 3
# How prominent a place must be before these are taken for its name.
_FOR_LOWER_CASE_WORD = 4.8
_FOR_DICTIONARY_WORDS = 4.0
_FOR_SLIP = 5.0
_FOR_CAPITALS = 5.3  # "BOS" is an airport's code or nothing, but "RIO" is Rio
_FOR_PADDED_WORD = 6.0  # "Mission District" is not Mission, Texas
_FOR_SHORT_MISSPELLING = 6.0


@dataclass(frozen=True, slots=True)
class Locator:
    gazetteer: Gazetteer
    landmarks: Sequence[Landmarks]
    near: Area | None
    spellings: Spellings | None = None

    def locate(self, asked: str) -> Area | None:
        if not (name := _tidied(asked)):
            return None
        senses, code = self._unqualified(name) or self._qualified(name), ""
        if not senses and (senses := self._with_postcode(name)):
            code = bare_postcode(_POSTCODE.findall(name)[-1])
        if not (senses := senses or self._corrected(name)):
            return None
        ranked = sorted(((self._score(sense), sense) for sense in senses), key=lambda pair: -pair[0])
        ranked = self._by_postcode(code, ranked) if code else ranked
        best = ranked[0][1]
        members = self._members(best, senses)
        return Area(anchor=best.location, asked_as=asked.strip(), members=members, rivals=rivals_of(ranked))

    def near_spellings(self, asked: str) -> tuple[Location, ...]:
        name = _tidied(asked)
        first = name.partition(",")[0]
        if len(name_key(first)) < 3 or name_key(first).isdigit():
            return ()
        towns = [sense.location for sense in (self._unqualified(first)[:1] or self.gazetteer.similar(first)[:2])]
        sights = self.spellings.resembling(first) if self.spellings else ()
        return tuple({place.label: place for place in (*towns, *sights)}.values())[:_MOST_OFFERED]

    def _score(self, sense: Sense) -> float:
        return sense.prominence + (nearness(sense.location, self.near, self.gazetteer) if self.near else 0)

    def _members(self, best: Sense, senses: Sequence[Sense]) -> tuple[Location, ...]:
        """In Japan, "in Osaka" is the prefecture, while "near Osaka" starts from the city."""
        if best.kind != "town":
            return self._smallest_members(best.location)
        prefectures = (sense for sense in senses if sense.place == best.province and best.location.country == "JP")
        return tuple(sense.location for sense in prefectures if sense.prominence < best.prominence)

    def _smallest_members(self, region: Location) -> tuple[Location, ...]:
        members = self.gazetteer.members(region.id)
        return tuple(part for member in members for part in self._smallest_members(member) or (member,))

    def _named(self, name: str) -> list[Sense]:
        senses = self._exactly(name) or self._exactly(_in_full(name)) or self._reworded(name) or self._padded(name)
        return sorted(senses, key=lambda sense: -sense.prominence)

    def _exactly(self, name: str) -> list[Sense]:
        return with_landmarks(self.gazetteer.senses(name), self._landmarks(name))

    def _landmarks(self, name: str) -> list[Sense]:
        return landmark_senses(self.landmarks, [name], self.near.box if self.near else None).get(name, [])

    def _reworded(self, name: str) -> list[Sense]:
        """A landmark's words in another order, or with a word for its kind added: "Uffizi museum"."""
        if self.spellings and " " in name and (found := self.spellings.reworded(name)):
            return as_senses(found)
        kinds = (span for span in topic_spans(name) if span.start and span.end == len(name))
        # The Taj Mahal Restaurant is not the Taj Mahal.
        bare = next((name[: span.start].strip() for span in kinds if _is_a_sight(span.meaning)), "")
        is_a_word = not bare or (" " not in bare and bool(self.gazetteer.word_classes(bare)))
        senses = [] if is_a_word else sorted(self._exactly(bare), key=lambda sense: -sense.prominence)
        return [sense for sense in senses[:1] if sense.kind == "landmark" and sense.prominence >= _FOR_SLIP]

    def _padded(self, name: str) -> list[Sense]:
        for bare in _without_padding(name):
            senses = [sense for sense in self._exactly(bare) if sense.form != "demonym"]
            senses = [sense for sense in senses if sense.form != "code" or sense.kind != "province"]
            if not has_cjk(bare) and all("common" in self.gazetteer.word_classes(word) for word in bare.split()):
                senses = [sense for sense in senses if self._score(sense) >= _FOR_PADDED_WORD or sense.form == "code"]
            if name.lower().endswith(" island"):
                senses = [sense for sense in senses if sense.kind != "town" or self._score(sense) >= _FOR_SLIP]
            if senses:
                return senses
        return []

    def _with_postcode(self, name: str) -> list[Sense]:
        """A postcode beside a town. A number beside a province is a house's: "1600 Pennsylvania"."""
        bare = _tidied(_POSTCODE.sub(" ", name).replace(" ,", ","))
        senses = self._unqualified(bare) or self._qualified(bare) if bare and bare != name else []
        return (
            senses
            if any(sense.kind not in ("country", "province", "region") for sense in senses[:3])
            and (senses[0].kind != "country")
            else []
        )

    def _by_postcode(self, code: str, ranked: list[tuple[float, Sense]]) -> list[tuple[float, Sense]]:
        """Whoever gives a postcode may well mean a small namesake, so each that it does not rule out stays a rival."""

        def weight(sense: Sense) -> float:
            if _YEAR.fullmatch(code):
                return 0.0
            if bears_it_out(code, sense.location, self.gazetteer):
                return _RIGHT_POSTCODE
            return _WRONG_POSTCODE if rules_out(code, sense.location, self.gazetteer) else 0.0

        weighed = [(score, weight(sense), sense) for score, sense in ranked[:_MOST_NAMESAKES]]
        weighed.sort(key=lambda each: -each[0] - each[1])
        top, least = weighed[0][0] + weighed[0][1], weighed[0][1]
        return [
            (top if added >= least and sense.form != "other" else score + added, sense)
            for score, added, sense in weighed
        ]

    def _by_code(self, name: str, senses: list[Sense]) -> list[Sense]:
        """Three letters are an airport's code, unless they are a word in lower case or a well-known name."""
        known = [
            sense
            for sense in senses
            if sense.form == "code" or sense.kind == "landmark" or sense.prominence >= _FOR_CAPITALS
        ]
        if name.isupper():
            return known
        is_word = bool(known or self.gazetteer.word_classes(name)) or not name.islower()
        return (
            senses
            if is_word
            else [one for one in self._landmarks(name.upper()) if one.prominence >= _FOR_SLIP] or senses
        )

    def _unqualified(self, name: str) -> list[Sense]:
        """Without a qualifier, an ordinary word is no obscure town: "August", "nice weather", "Central Park"."""
        senses = self._named(name)
        if len(name) == 3 and name.isascii() and name.isalpha():
            senses = self._by_code(name, senses)
        if not senses:
            return []
        if has_cjk(name):
            is_word = len(name) == 1 or "common" in self.gazetteer.word_classes(name)
            return [sense for sense in senses if not is_word or self._score(sense) >= _FOR_LOWER_CASE_WORD]
        parts = name.split()
        if name.lower() in words("english")["never"] and not name.isupper():
            return []
        if any(sense.form == "code" and sense.kind != "province" for sense in senses):
            return [sense for sense in senses if sense.form == "code" and sense.kind != "province"]
        if not all("common" in self.gazetteer.word_classes(part) for part in parts):
            return senses
        least = _FOR_LOWER_CASE_WORD if len(parts) == 1 and name.islower() else _FOR_DICTIONARY_WORDS
        senses = [sense for sense in senses if sense.form != "code" or name.isupper()]
        return [sense for sense in senses if sense.kind in ("landmark", "feature") or self._score(sense) >= least]

    def _qualified(self, name: str, depth: int = 1) -> list[Sense]:
        """The senses of one part of the name that lie in a sense of the other: "Paris, Texas", 広島の府中."""
        for inner, outer in self._splits(name) if depth < _MOST_PARTS else ():
            containers = [*self._named(outer), *(self._country(outer) if name.endswith(outer) else ())]
            if not containers:
                continue
            senses = [sense for sense in self._named(inner) if sense.form != "code" or len(inner) > 2 or depth == 1]
            if not senses and len(inner) > 2:
                senses = self._qualified(inner, depth + 1) or self._corrected(inner)
            if found := self._inside(senses, containers):
                return found
        return []

    def _country(self, code: str) -> list[Sense]:
        country = self.gazetteer.get(f"country:{code.upper()}") if len(code) == 2 else None
        return [sense for sense in self.gazetteer.senses(country.name) if sense.kind == "country"] if country else []

    def _splits(self, name: str) -> Iterator[tuple[str, str]]:
        for outer in self.gazetteer.prefixes(name) if has_cjk(name) else ():
            inner = name[len(outer) :].lstrip(" ,、・")
            if len(outer) > 1 and inner:
                yield inner.removeprefix("の") or inner, outer
        breaks = list(_BREAK.finditer(name))
        for found in breaks[-3:]:
            yield name[: found.start()], name[found.end() :]
        for found in breaks[:1]:
            inner = name[found.end() :]
            # "Ohio University" is not the village of University, Ohio.
            if found[0] != " " or self._landmarks(inner) or "common" not in self.gazetteer.word_classes(inner):
                yield inner, name[: found.start()]

    def _inside(self, senses: Sequence[Sense], containers: Sequence[Sense]) -> list[Sense]:
        senses = [sense for sense in senses if sense.form != "demonym"]
        outers = [sense.location for sense in containers[:4] if sense.form != "demonym"]
        sights = [one for one in senses if one.kind == "landmark" and any(self._is_at(one.location, o) for o in outers)]
        return inside(senses, containers) + sights or [
            sense
            for sense in senses[:40]
            for outer in outers
            if sense.location.extent_km < outer.extent_km
            and distance_km(sense.location.point, outer.point) < 1.5 * outer.extent_km
            and lies_in(sense.location, outer, self.gazetteer)
        ]

    def _is_at(self, landmark: Location, outer: Location) -> bool:
        """A famous sight belongs to the city that it is visited from, and one on a border to both sides."""
        if outer.id in landmark.parents:
            return True
        if not landmark.fame:
            return False
        if outer.precision == "town":
            reach_km = _DAY_TRIP_KM if landmark.fame >= 0.6 else outer.extent_km
            return distance_km(landmark.point, outer.point) < reach_km
        towns = self.gazetteer.nearest(landmark.point, limit=12) if landmark.fame >= 0.6 else ()
        return any(outer.id in town.parents for town in towns)

    def _corrected(self, name: str) -> list[Sense]:
        """A well-known place one slip away. Real words, people's names and known places are never corrected."""
        key = name_key(name)
        if len(key) < 4 or has_cjk(name) or self.gazetteer.senses(name):
            return []
        if all(self.gazetteer.word_classes(part) or len(part) < 3 for part in name.split()):
            return []
        sights = as_senses(self.spellings.misspelt(name)) if self.spellings and len(key) > 5 else []
        similar = with_landmarks(self.gazetteer.similar(name), sights)
        return [sense for sense in similar if self._score(sense) >= _needed(key, sense)]


def _tidied(asked: str) -> str:
    """Empty where it can be no name."""
    name = " ".join(unicodedata.normalize("NFKC", asked[: 4 * _LONGEST_NAME]).split()).strip(_TRIMMED)
    return name if len(name) <= _LONGEST_NAME and name_key(name) else ""


def _is_a_sight(topic: str) -> bool:
    return not {"attractions", "nature"}.isdisjoint(broader_topics(topic))


def _in_full(name: str) -> str:
    return _ABBREVIATION.sub(lambda short: f"{_IN_FULL[short[1].lower()]} ", name)


def _needed(typed: str, sense: Sense) -> float:
    """Swapped, doubled and dropped letters are slips; a short name with another letter is likely another name."""
    meant = name_key(sense.location.name)
    is_slip = set(typed) <= set(meant) and (len(typed) != len(meant) or sorted(typed) == sorted(meant))
    is_slip = is_slip and len(typed) > 4
    return _FOR_SLIP if is_slip or len(typed) > 7 else _FOR_SHORT_MISSPELLING


def _without_padding(name: str) -> Iterator[str]:
    """The name without "the", "greater", "area" or 市内."""
    lower, padding = name.lower(), words("asking")
    if len(lower) != len(name):
        return
    starts = [len(word) for word in padding["before"] if lower.startswith(word if has_cjk(word) else f"{word} ")]
    ends = [len(word) for word in padding["after"] if lower.endswith(word if has_cjk(word) else f" {word}")]
    for start, end in sorted(((start, end) for start in [0, *starts] for end in [0, *ends]), key=sum)[1:]:
        if len(bare := name[start : len(name) - end].strip()) > 1 and bare.lower() not in words("english")["never"]:
            yield bare
