"""The names within one run of capitalised words, weighed by their spelling and by each other.

Nothing outside the run counts here, so a reading holds wherever the run stands.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from geoagent.geoparse.names.vocabulary import weights, words
from geoagent.ports.gazetteer import Gazetteer, Sense

_UPPER = "A-ZÀ-ÖØ-ÞĀĆČĐĒĞĪİŁŌŘŚŞŠŪŻŽΑ-ΩЀ-Я"
_LETTER = "A-Za-zÀ-ÖØ-öø-ɏΆ-ӿḀ-ỿ"
_WORDS = words("english")
_WEIGHT = weights("english")
_NEVER, _NEVER_FIRST = _WORDS["never"], _WORDS["never_first"]
_NO_NAMES = _NEVER | _WORDS["sides"]
# What follows a word's capital: letters, or the rest of "St.", "O'Fallon", "U.S.", "W.Va." or an initial.
_REST = (
    rf"(?:[{_LETTER}]++(?:\.(?:(?<=St.|ST.|Mt.|Ft.)|(?<=Ste.))|['’](?:s(?= [A-Z])|(?!s\b)[{_LETTER}]++))?"
    rf"|['’][{_UPPER}][{_LETTER}]++|(?:\.[A-Z](?![a-z]))++\.?|\. ?(?:Va|Dak|Mex)\.|\.(?= [A-Z]))"
)
_WORD = f"[{_UPPER}]{_REST}"
_WORDS_AND_GAPS = re.compile(f"({_WORD})").split
_JOINERS = "|".join(sorted(_WORDS["joiners"]))
GAPS_AND_RUNS = re.compile(
    rf"([{_UPPER}](?<![{_LETTER}0-9_@#].){_REST}(?![0-9])"
    rf"(?:[ \xa0-](?:(?:{_JOINERS})[ -](?:the |la )?|d['’])?{_WORD}){{0,11}})"
).split
_MOST_WORDS = 6
_LONGEST_CODE = 7
_CITY = 5.5
_WELL_KNOWN = 4.3  # the prominence that a large city keeps under a foreign or former name


@dataclass(slots=True)
class Name:
    start: int  # within the run
    end: int
    key: str
    senses: Sequence[Sense]
    bar: float
    plain_word: str = ""  # the same word in lower case, between spaces, where the dictionary has it
    is_code: bool = False  # its bar owes nothing to its context
    own_bar: float = 0.0
    is_exact: bool = True
    people: tuple[str, ...] = ()  # the keys that the run uses for people


@cache
def _stretches(count: int) -> list[tuple[int, int]]:
    """The first and last of several words among so many words and gaps: from the left, the longest first."""
    firsts = range(1, count, 2)
    return [(first, last) for first in firsts for last in reversed(firsts[first // 2 :][1:_MOST_WORDS])]


def _without_possessives(phrases: list[str]) -> list[str]:
    return [phrase.removesuffix("'s").removesuffix("’s") for phrase in phrases]


class RunReader:
    """Adds a passage's new runs to `readings`. Their phrases are looked up all at once, since few of them are names.

    Each word of a run is first read as a run of its own, so it is looked up only once.
    """

    def __init__(self, gazetteer: Gazetteer, runs: Collection[str], readings: dict[str, Sequence[Name]]) -> None:
        self._gazetteer, self._classes, self._readings = gazetteer, gazetteer.word_classes, readings
        self._longer: list[tuple[str, list[str], list[int], list[str], list[str]]] = []
        all_words, all_phrases = set(), set()
        for run in runs:
            if run.isalpha():
                all_words.add(run)
                continue
            pieces = _WORDS_AND_GAPS(run)
            ends, its_words = [*accumulate(map(len, pieces))], pieces[1::2]
            if len(its_words) == 2:
                phrases = [run]
            else:
                phrases = [run[ends[first - 1] : ends[last]] for first, last in _stretches(len(pieces))]
            if "'s" in run or "’s" in run:
                its_words, phrases = _without_possessives(its_words), _without_possessives(phrases)
            self._longer.append((run, pieces, ends, its_words, phrases))
            all_words.update(its_words)
            all_phrases.update(phrases)
        self._words = all_words.difference(readings)
        self.phrases = all_phrases | self._words

    def read(self, landmarks: Mapping[str, Sequence[Sense]]) -> None:
        """The names of each run: the longest, from the left."""
        known: dict[str, Sequence[Sense]] = {**self._gazetteer.senses_of(self.phrases)}
        for phrase, senses in landmarks.items():
            if len(phrase) > 3 and phrase.lower() not in _NEVER:
                known[phrase] = sorted([*known.get(phrase, ()), *senses], key=lambda sense: -sense.prominence)
        readings = self._readings
        for word in self._words:
            name = self._word(word, known[word]) if word in known else None
            readings[word] = (name,) if name else ()
        lacks, reading_of = known.keys().isdisjoint, readings.__getitem__
        for run, pieces, ends, its_words, phrases in self._longer:
            longest = {} if lacks(phrases) else self._longest(pieces, phrases, known)
            alone = [*map(reading_of, its_words)]
            readings[run] = self._names(pieces, ends, alone, longest) if longest or any(alone) else ()

    def _word(self, word: str, senses: Sequence[Sense]) -> Name | None:
        return self._name(word, (), senses) if word.lower() not in _NEVER or word.isupper() else None

    def _longest(
        self, pieces: list[str], phrases: list[str], known: Mapping[str, Sequence[Sense]]
    ) -> dict[int, tuple[int, Name]]:
        """The names of several words, by their first word and with their last."""
        longest, taken = {}, 0
        for (first, last), text in zip(_stretches(len(pieces)), phrases, strict=True):
            if text not in known or first <= taken:
                continue
            opening, closing = pieces[first].lower(), pieces[last].lower()
            if (closing in _NEVER and not text.isupper()) or (opening in _NEVER_FIRST and not pieces[first].isupper()):
                continue
            if closing == "state" and last < len(pieces) - 2:
                continue  # Ohio State University, Kentucky State Police
            if name := self._name(text, (opening, closing), known[text]):
                longest[first], taken = (last, name), last
        return longest

    def _names(
        self, pieces: list[str], ends: list[int], alone: list[Sequence[Name]], longest: dict[int, tuple[int, Name]]
    ) -> list[Name]:
        names, last, final = [], 0, len(pieces) - 2
        for first in range(1, final + 1, 2):
            if first in longest:
                last, name = longest[first]
            elif first > last and alone[first // 2]:
                last, name = first, alone[first // 2][0]
            else:
                continue
            start = ends[first - 1]
            name = Name(start, start + name.end, name.key, name.senses, name.bar, name.plain_word, name.is_code)
            before = pieces[first - 2].lower() if first > 1 and len(pieces[first - 1]) == 1 else ""
            after = pieces[last + 2].lower() if last < final and ends[last + 1] == name.end + 1 else ""
            if (before or after) and not name.is_code:
                self._weigh_among(name, pieces[last].lower(), before, after)
            names.append(name)
        return names

    def _name(self, text: str, outer: tuple[str, ...], senses: Sequence[Sense]) -> Name | None:
        """`outer` holds the first and the last of several words."""
        if len(text) <= _LONGEST_CODE and senses[0].form == "code":
            if code := self._code(text, [sense for sense in senses if sense.form == "code"]):
                return code
            senses = [sense for sense in senses if sense.form != "code"]
        key = text.lower()
        if not senses or len(text) < 3 or key in _NO_NAMES:
            return None
        best = senses[0]
        if outer:
            if best.form == "other" and (outer[0] in _WORDS["units"] or outer[1] == "city"):
                return None  # the name proper is within "State of Illinois"
            return Name(0, len(text), key, senses, _WEIGHT["base"] + self._several_words(outer, best))
        if best.kind == "country" and best.form != "other":
            return Name(0, len(text), key, senses, _WEIGHT["base"])
        classes, frequency = self._classes(key), self._gazetteer.frequency(key)
        bar = _WEIGHT["base"] + _WEIGHT["short"] if len(text) < 4 else _WEIGHT["base"]
        if frequency > _WEIGHT["frequent_from"]:
            bar += _WEIGHT["frequent"] * (frequency - _WEIGHT["frequent_from"])
        for word_class in classes:
            bar += _WEIGHT[word_class]
        if best.form == "other" and (classes or best.prominence < _WELL_KNOWN):
            bar += _WEIGHT["other_form"]
        if best.prominence >= _CITY and "common" not in classes and "given" not in classes:
            bar = min(bar, best.prominence + _WEIGHT["city_ceiling"])  # the city itself is why its name is frequent
        plain_word = f" {key} " if "common" in classes else ""
        return Name(0, len(text), key, senses, bar, plain_word)

    def _several_words(self, parts: tuple[str, ...], best: Sense) -> float:
        if best.kind == "landmark":
            return _WEIGHT["landmark"]
        bar = _WEIGHT["other_form"] * (best.form == "other" and best.prominence < _WELL_KNOWN)
        if parts[-1] in _WORDS["units"] or best.kind == "country":
            return bar + _WEIGHT["unit"]
        opening, closing = self._classes(parts[0]), self._classes(parts[-1])
        is_plain, is_personal = "common" in opening and "common" in closing, "given" in opening and "family" in closing
        return bar + _WEIGHT["several_words"] + _WEIGHT["plain_words"] * is_plain + _WEIGHT["full_name"] * is_personal

    def _code(self, text: str, codes: list[Sense]) -> Name | None:
        """Codes of countries and cities stand alone, as do "N.J." and "Calif."; "OR" and "Ill." need a town."""
        end, has_stops = len(text), "." in text
        provinces = [sense for sense in codes if sense.kind == "province"]
        is_word = not has_stops and bool(self._classes(text))
        if not text.isupper() and not has_stops:
            bar = _WEIGHT["word_code" if is_word else "code"]
            return Name(0, end + 1, f"{text}.", provinces, bar, is_code=True) if provinces else None
        key = text.replace(".", "").replace(" ", "").upper()
        if len(provinces) < len(codes):
            codes = [sense for sense in codes if sense not in provinces]
            codes += [sense._replace(prominence=4.0) for sense in provinces]
            return Name(0, end, key, codes, _WEIGHT["code"], is_code=True)
        kind = "code" if has_stops else "word_code" if is_word else "short_code" if len(text) == 2 else "long_code"
        return Name(0, end, key, codes, _WEIGHT[kind], is_code=True)

    def _weigh_among(self, name: Name, last_word: str, before: str, after: str) -> None:
        """By the capitalised words on either side."""
        best = name.senses[0]
        if before:
            name.own_bar += self._before(before, name, best)
        if after in _WORDS["at_town"] and best.kind == "town":
            name.end, name.is_exact = name.end + 1 + len(after), False
        elif after:
            name.own_bar += self._after(after.rstrip("."), last_word, name, best)

    def _before(self, word: str, name: Name, best: Sense) -> float:
        if word in _WORDS["sides"] or word.endswith(("'s", "’s")):
            return 0.0
        is_title = word in _WORDS["titles"] or (len(word) == 2 and word[1] == ".")
        if not is_title and (word in _NEVER or word in _WORDS["strong_before"] or word in _WORDS["weak_before"]):
            return 0.0
        classes = self._classes(word)
        if best.form != "demonym" and (is_title or "given" in classes):
            name.people += (name.key,)
            return _WEIGHT["after_title"]
        if word in _WORDS["other_before"]:
            return _WEIGHT["before_other"]
        return _WEIGHT["after_capital" if "common" in classes else "after_name"]

    def _after(self, word: str, last_word: str, name: Name, best: Sense) -> float:
        if word in _WORDS["other_after"]:
            return _WEIGHT["before_other"]
        if word in _WORDS["place_after"] or word in _WORDS["titles"] or word in _NEVER:
            return 0.0
        if best.form == "demonym":
            return _WEIGHT["demonym_in_name"]
        classes = self._classes(word)
        if best.kind != "country" and "given" in self._classes(last_word) and (len(word) == 1 or classes != {"common"}):
            name.people += (word,)
            return _WEIGHT["before_family_name"]
        return _WEIGHT["before_capital" if "common" in classes else "before_name"]
