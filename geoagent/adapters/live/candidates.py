"""Geocoders offer something for almost any text. This keeps the candidates that really bear the name."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from rapidfuzz.fuzz import ratio

from geoagent.adapters.live.vocabulary import vocabulary
from geoagent.domain.geodesy import Box, Point, distance_km
from geoagent.domain.locations import PRECISIONS, Area, Location, Precision
from geoagent.text.normalise import fold, has_cjk, name_key
from geoagent.text.topics import split_query

MAX_QUERY_LENGTH = 200
_SAME, _PART, _OTHER = 2, 1, 0
_CLOSE_SPELLING = 83
_WORDS = re.compile(r"[^\W_]+")
_NUMBERS = re.compile(r"\d+")
_COMMAS = re.compile(r"[,、，(（]")
_LEADING_NUMBER = re.compile(r"^(\d+\w?)\s*,")
_PRECISION_BY_REACH: tuple[tuple[float, Precision], ...] = ((30, "region"), (6, "town"), (1.5, "district"))


@dataclass(frozen=True, slots=True, kw_only=True)
class GeocoderHit:
    location: Location
    names: tuple[str, ...]  # in every language, and its street address
    surroundings: tuple[str, ...]  # the names of what it lies in


def tidy(query: str) -> str:
    """The query on one line; empty where it is too long or too bare to be a name."""
    text = " ".join(query.split())
    return text if len(text) <= MAX_QUERY_LENGTH and name_key(text) else ""


def bearing_the_name(query: str, candidates: Iterable[GeocoderHit], near: Area | None) -> tuple[Location, ...]:
    """Best first: by the qualifiers after a comma, then by lying in the area, then by the name."""
    head, *qualifiers = _COMMAS.split(_LEADING_NUMBER.sub(r"\1 ", query))
    box = near.box if near else None
    ranked = []
    for candidate in candidates:
        likeness = max(
            (_likeness(text, name, candidate) for name in candidate.names for text in {head, query}), default=0
        )
        if likeness:
            around = name_key(" ".join(candidate.surroundings))
            agreed = sum(name_key(qualifier) in around for qualifier in qualifiers)
            inside = box is not None and box.contains(candidate.location.point)
            ranked.append(((agreed, inside, likeness), candidate.location))
    ranked.sort(key=lambda pair: pair[0], reverse=True)
    return tuple({location.id: location for _, location in ranked}.values())


def reach_km(box: Box | None) -> float:
    return round(distance_km(box.centre, Point(lat=box.north, lon=box.east)), 3) if box else 0.0


def osm_precision(key: str, value: str, level: str, extent_km: float) -> Precision:
    """`level` is the service's own word for the rank of a place, such as "city"."""
    if key in ("place", "boundary") and value not in ("national_park", "protected_area", "house"):
        for word in (value, level):
            for precision in PRECISIONS:
                if word in vocabulary()["osm_places"].get(precision, ()):
                    return precision
    for least_km, precision in _PRECISION_BY_REACH:
        if extent_km >= least_km:
            return precision
    if key == "railway" or value in ("station", "train_station", "bus_stop", "bus_station", "stop_position"):
        return "station"
    if key in ("waterway", "boundary"):  # a river comes in pieces, and the reply holds only one of them
        return "district"
    return "street" if key == "highway" else "venue"


def _likeness(asked: str, name: str, candidate: GeocoderHit) -> int:
    asked_key, key = name_key(asked), name_key(name)
    if not (asked_key and key):
        return _OTHER
    if has_cjk(asked_key):
        return _likeness_unspaced(asked_key, key, candidate)
    if asked_key == key:
        return _SAME
    asked_words, name_words = _words(asked), _words(name)
    extra = [word for word in asked_words if not _among(word, name_words)]
    if name_words and all(_among(word, asked_words) for word in name_words):
        around = _words(" ".join(candidate.surroundings))
        has_houses = candidate.location.precision in ("street", "district")
        if all(_among(word, around) or (has_houses and word[0].isdigit()) for word in extra):
            return _PART if any(word[0].isdigit() for word in extra) else _SAME
    is_part = asked_words and not extra and 4 * len(asked_words) >= len(name_words)
    return _PART if is_part and _is_telling(asked, candidate) else _OTHER


def _is_telling(part: str, candidate: GeocoderHit) -> bool:
    """Of "Helsinki Art Museum Kiasma", "Kiasma" tells which place is meant. "Museum" and "Helsinki" do not."""
    own_words = name_key(split_query(part)[1])
    return bool(own_words) and name_key(part) not in map(name_key, candidate.surroundings)


def _likeness_unspaced(asked: str, name: str, candidate: GeocoderHit) -> int:
    around = sorted(filter(None, map(name_key, candidate.surroundings)), key=len, reverse=True)
    if name in asked:
        rest = asked.replace(name, "", 1)
        for part in around:
            rest = rest.replace(part, "").replace(part[:-1] if len(part) > 2 else part, "")  # 東京 for 東京都
        if not rest or (rest == "駅" and candidate.location.precision == "station"):
            return _SAME
        return _PART if rest[0].isdigit() and candidate.location.precision in ("street", "district") else _OTHER
    return _PART if asked in name and 2 * len(asked) >= len(name) and _is_telling(asked, candidate) else _OTHER


def _words(text: str) -> list[str]:
    return [word for word in _WORDS.findall(fold(text).replace("'", "")) if word not in vocabulary()["small_words"]]


def _among(word: str, words: list[str]) -> bool:
    return any(_same_word(word, other) for other in words)


def _same_word(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if short == long or _NUMBERS.search(short + long):
        return short == long
    return long in vocabulary()["abbreviations"].get(short, ()) or (
        len(short) > 4 and ratio(short, long) >= _CLOSE_SPELLING
    )
