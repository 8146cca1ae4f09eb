"""What a name says in any of the records' languages: its kind, its own words, and its English form."""

import re
import tomllib
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz
from wordfreq import zipf_frequency

from geoagent.adapters.gazetteer.tables import sound_key
from geoagent.text.normalise import fold, has_cjk, name_key
from geoagent.text.phrases import listed

_TABLES = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
_LINKS = frozenset(_TABLES["links"].split())
_ENDINGS = _TABLES["endings"].split()
_NO_PLACE = frozenset(_TABLES["no_place"].split())
_KIND_OF_HEAD = {head: words.partition(":")[0] for head, words in _TABLES["heads"].items()}
_SENSES = {
    word: english
    for table in ("others", "words", "heads")
    for english, words in _TABLES[table].items()
    for word in (english.lower(), *listed(words.rpartition(":")[2]))
}
_JAPANESE = sorted(
    ((ending, kind) for kind, endings in _TABLES["japanese"].items() for ending in listed(endings)),
    key=lambda pair: -len(pair[0]),
)
_LATIN = "a b v g d e e zh z i y k l m n o p r s t u f kh ts ch sh shch - y - e yu ya".replace("-", "").split(" ")
_ROMANISED = str.maketrans(dict(zip("абвгдеёжзийклмнопрстуфхцчшщъыьэюя", _LATIN, strict=True)))
_WORD = re.compile(r"[^\W_]+")
_FAMILIES = (
    "museum, art museum, science museum, history museum, gallery, palace, castle",
    "cathedral, church, monastery, shrine, temple, mosque, synagogue, place of worship",
    "castle, palace, ruins, old town, history, architecture",
    "park, garden, zoo, theme park",
    "monument, tower, cemetery, ruins",
    "mountain, volcano, viewpoint",
    "temple, ruins",
    "market, square",
)
_DESCRIBED = ("museum", "art museum", "palace", "market", "theatre")
_HEAD_FIRST = {"Lake": "Lake {}", "Mount": "Mount {}", "Fort": "Fort {}"}


class Words(NamedTuple):
    own: tuple[str, ...]  # in English where the table has them
    heads: tuple[str, ...]

    @property
    def kind(self) -> str:
        return _KIND_OF_HEAD[self.heads[0]] if self.heads else ""


def _parts(name: str) -> list[tuple[str, str]]:
    """Each word or known phrase as written, with its English sense if it has one."""
    written = _WORD.findall(name)
    plain = [fold(word.lower().translate(_ROMANISED)) for word in written]
    parts, at = [], 0
    while at < len(plain):
        length = next((n for n in (4, 3, 2) if at + n <= len(plain) and " ".join(plain[at : at + n]) in _SENSES), 1)
        parts.append((" ".join(written[at : at + length]), _SENSES.get(" ".join(plain[at : at + length]), "")))
        at += length
    return parts


@cache
def words_of(name: str) -> Words:
    own, heads = [], []
    for written, sense in _parts(name):
        word = fold(written.lower().translate(_ROMANISED))
        ending = next((each for each in _ENDINGS if word.endswith(each) and len(word) > len(each) + 3), "")
        if sense in _KIND_OF_HEAD:
            heads.append(sense)
        elif ending and not sense:
            heads.append(_SENSES[ending])
            own.append(_SENSES.get(stem := word.removesuffix(ending), stem).lower())
        elif word not in _LINKS:
            own.append(sense.lower() or word)
    return Words(tuple(own), tuple(heads))


def kind_of(name: str) -> str:
    """The topic that a title opens with, or in English and German ends with."""
    if has_cjk(name):
        return next((kind for ending, kind in _JAPANESE if name.endswith(ending) and name != ending), "")
    senses = [sense for _, sense in _parts(name) if sense not in _TABLES["words"]]
    if senses and senses[0] in _KIND_OF_HEAD:
        return _KIND_OF_HEAD[senses[0]]
    is_last = not _LINKS.intersection(fold(name).split()) and bool(words_of(name.split()[-1]).heads)
    return _KIND_OF_HEAD[words_of(name).heads[-1]] if is_last and words_of(name).heads else ""


def is_no_place(name: str) -> bool:
    words = _WORD.findall(fold(name))
    is_dated = re.search(r"\b(19|20)\d\d\b", name) is not None
    return not words or is_dated or (words[0] in _NO_PLACE and not fold(name).startswith("hotel de ville"))


@cache
def are_akin(kind: str, other: str) -> bool:
    return kind == other or any({kind, other} <= set(listed(family)) for family in _FAMILIES)


def likeness(name: str, other: str, ignored: Collection[str] = ()) -> float:
    """From 0 to 1, by their own words. `ignored` are the words for the town that both are in."""
    if name_key(name) == name_key(other):
        return 1.0
    if has_cjk(name) or has_cjk(other):
        sounds = [re.sub("[ァ-ー]+", lambda run: sound_key(run[0]) or run[0], name_key(each)) for each in (name, other)]
        return 0.95 if fuzz.ratio(*sounds) >= 88 and sounds[0][-1] == sounds[1][-1] else 0.0
    one, two = words_of(name), words_of(other)
    ours, theirs = ([word for word in each.own if word not in ignored] for each in (one, two))
    same_heads = set(one.heads) == set(two.heads)
    if not (ours and theirs):
        return 0.85 if same_heads and one.heads and ours == theirs else 0.0
    shared = 1.0 if "".join(ours) == "".join(theirs) else (_share(ours, theirs) + _share(theirs, ours)) / 2
    if all(word in _SENSES for word in ours) and not same_heads:
        shared *= 0.7  # "National" alone tells nothing
    return shared * (0.98 if same_heads else 0.92 if set(one.heads) & set(two.heads) else 0.86)


def _share(words: list[str], others: list[str]) -> float:
    weights = [0.5 if word == "saint" else 1.0 for word in words]
    found = (max(_word_likeness(word, other) for other in others) for word in words)
    return sum(weight * each for weight, each in zip(weights, found, strict=True)) / sum(weights)


def _word_likeness(word: str, other: str) -> float:
    if word == other:
        return 1.0
    if min(len(word), len(other)) < 5 or (word in _SENSES and other in _SENSES):
        return 0.0
    return 0.92 if fuzz.ratio(word, other) >= 80 or word[:6] == other[:6] else 0.0


def is_generic(name: str) -> bool:
    """Whether any town could have a place so called: "Musée historique", "Old Market"."""
    return not has_cjk(name) and all(word in _SENSES for word in words_of(name).own)


def is_in_language(name: str, language: str, than: str = "en") -> bool:
    """Whether it holds a word that is much more usual in that language than in the other."""
    return any(
        (often := zipf_frequency(word, language)) > 2.6 and often > zipf_frequency(word, than) + 0.9
        for word in _WORD.findall(name.lower())
    )


def in_english(name: str, language: str, town: str, place_called: Callable[[str], str]) -> str:
    """ "Catedral de Colonia" is "Cologne Cathedral". Empty where the words do not all translate."""
    parts = _parts(name)
    heads, described, taken = [], [], 0
    for written, sense in parts:
        if sense in _KIND_OF_HEAD and not heads:
            heads.append(sense)
        elif sense in _TABLES["words"]:
            described.append(sense)
        elif fold(written) not in _LINKS:
            break
        taken += 1
    if not heads:
        return ""
    rest = ""
    if taken < len(parts):
        before = sum(len(written.split()) for written, _ in parts[:taken])
        rest = name[list(_WORD.finditer(name))[before].start() :]
        # A word before the name proper may be part of it: "Isla Gran Malvina", "Lago de la Nueva Zelanda".
        is_cut = parts[taken - 1][1] in _TABLES["words"] and parts[taken - 1][1] not in ("National", "Royal", "Central")
        rest = "" if is_cut else place_called(rest) or ("" if is_in_language(rest, language) else rest)
        if not rest or not rest[0].isupper() or words_of(rest).heads:
            return ""
    elif described and (_KIND_OF_HEAD[heads[0]] not in _DESCRIBED or {"Ancient", "New", "Old"} & {*described}):
        return ""
    if described:
        return " ".join([rest or town, *_in_english_order(described), heads[0]])
    if heads == ["University"] and place_called(rest):
        return f"University of {rest}"
    return _HEAD_FIRST.get(heads[0], f"{{}} {heads[0]}").format(rest or town)


def _in_english_order(described: list[str]) -> list[str]:
    order = [*_TABLES["words"]]
    nouns = ("Art", "History", "Science")
    return sorted(dict.fromkeys(described), key=lambda word: (word in nouns, order.index(word)))
