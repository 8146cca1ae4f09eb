"""The stretches of a message that are the names of known places."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from geoagent.geoparse.geoparser import Geoparser
from geoagent.text.normalise import fold, has_cjk
from geoagent.text.phrases import script_of
from geoagent.text.spellings import other_spellings
from geoagent.text.topics import find_topics

WELL_KNOWN = 4.5  # as a prominence: a town of some 30,000 people
_LIKELY = 3.8
_FAMOUS = 5.5
_WELL_KNOWN_SIGHT = 0.5  # as a fame
_A_LITTLE_WORD = 6.5  # as a frequency: "to", "in", "the"
_MOST_WORDS = 7
_MOST_CHARACTERS = 14
_BY_SOUND = range(4, 8)  # characters
_INSIDE_A_NAME = re.compile(r"[ \-']?|\. ?| ?& ?")
_POSTCODE = re.compile(r"(?<![\w$€£¥])(?:\d{5}(?:-\d{4})?|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2})\b")
_BEFORE_A_POSTCODE = re.compile(",? (?:[A-Z]{2} )?")
_SIZES = {"country": "region", "province": "region", "county": "region", "ward": "district", "former": "district"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Name:
    start: int
    end: int
    size: str  # region, town, district, station, feature, landmark; or demonym, or code
    prominence: float

    @property
    def renown(self) -> int:
        return sum(self.prominence >= level for level in (_LIKELY, WELL_KNOWN, _FAMOUS))


def names_in(text: str, words: Sequence[tuple[int, int]], geoparser: Geoparser, shown: Iterable[str]) -> list[Name]:
    """Every known name, overlapping or not. `words` are the spans of those in spaced scripts."""
    spans = [*_runs_of_words(text, words), *(_runs_of_characters(text) if has_cjk(text) else ())]
    spellings = {span: _spelling(text[span[0] : span[1]]) for span in spans}
    asked = {spelling for spelling in spellings.values() if len(spelling) > 1}
    shelves = (each.named(asked) for each in geoparser.landmarks) if asked else ()
    landmarks = {name: found[0].fame >= _WELL_KNOWN_SIGHT for shelf in shelves for name, found in shelf.items()}
    on_the_map = set(map(str.casefold, shown))
    landmarks |= {spelling: True for spelling in asked if spelling.casefold() in on_the_map}
    prefixes = {start: geoparser.gazetteer.prefixes(text[start:]) for start, _ in spans if script_of(text[start])}
    found = []
    for (start, end), spelling in spellings.items():
        written = text[start:end]
        is_listed = start not in prefixes or written in prefixes[start] or _may_be_spelt_by_sound(text, start, end)
        name = _in_the_gazetteer(start, end, written, geoparser) if is_listed else None
        prominence = WELL_KNOWN if landmarks.get(spelling) else _LIKELY
        if spelling in landmarks and (name is None or name.prominence < prominence + landmarks[spelling]):
            name = Name(start=start, end=end, size="landmark", prominence=prominence)
        found += [name] if name else []
    return [*found, *_with_postcodes(text, found)]


def _with_postcodes(text: str, names: Sequence[Name]) -> Iterator[Name]:
    """A postcode tells a town from its namesakes, so the two are one name."""
    for code in _POSTCODE.finditer(text):
        for town in (each for each in names if each.size in ("town", "district")):
            is_last = _BEFORE_A_POSTCODE.fullmatch(text, town.end, code.start()) and not text[code.end() :].strip(
                " .?!"
            )
            if is_last or town.start == code.end() + 1:
                start, end = min(town.start, code.start()), max(town.end, code.end())
                yield Name(start=start, end=end, size="town", prominence=_FAMOUS)


def _may_be_spelt_by_sound(text: str, start: int, end: int) -> bool:
    """In hangul; or in hiragana, at the start of a phrase."""
    script = script_of(text[start])
    opens = not text[start - 1 : start].isalpha() if start else True
    return script == "hangul" or (script == "hiragana" and opens and end - start in _BY_SOUND)


def _spelling(written: str) -> str:
    """鎌倉の大仏 is listed as 鎌倉大仏; but 上海の博物館 are all of Shanghai's museums."""
    is_a_kind = "の" in written and bool(find_topics(written.rpartition("の")[2]))
    return re.sub("(?<=..)の(?=..)", "", written) if len(written) <= 6 and not is_a_kind else written


def _in_the_gazetteer(start: int, end: int, written: str, geoparser: Geoparser) -> Name | None:
    if written.endswith("'s") and written.islower() and _is_a_word(written[:-2], geoparser):
        return None  # the gazetteer ignores apostrophes, and so would take "how far's" for Fars
    senses = geoparser.gazetteer.senses(written)
    if not senses and has_cjk(written):
        others = (geoparser.gazetteer.senses(each) for each in other_spellings(written))
        senses = next((each for each in others if each and each[0].prominence >= WELL_KNOWN + 0.5), ())
    if (
        not senses
        and len(written) > 5
        and written.isalpha()
        and written.isascii()
        and not _is_a_word(written, geoparser)
    ):
        senses = tuple(each for each in geoparser.gazetteer.similar(written)[:1] if each.prominence >= _FAMOUS)
    if not senses:
        return None
    best = senses[0]
    is_spaced = " " in written and not has_cjk(written) and best.form in ("main", "short")
    if is_spaced and len(re.findall(r"\w+", fold(best.location.name))) == 1 and not written.istitle():
        return None  # the gazetteer ignores spaces, and so would take "go to" for Gotō
    opening = written.partition(" ")[0]
    if (
        opening.islower()
        and opening != written
        and geoparser.gazetteer.frequency(opening) > _A_LITTLE_WORD
        and opening not in fold(best.location.name).split()
    ):
        return None  # and "to kyoto" for Tōkyō-to
    size = best.form if best.form in ("demonym", "code") else _SIZES.get(best.kind, best.kind)
    return Name(start=start, end=end, size=size, prominence=best.prominence)


def _is_a_word(written: str, geoparser: Geoparser) -> bool:
    return bool(geoparser.gazetteer.word_classes(written.lower())) or geoparser.gazetteer.frequency(written.lower()) > 2


def _runs_of_words(text: str, words: Sequence[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    for index, (start, end) in enumerate(words):
        yield start, end
        for following, last in words[index + 1 : index + _MOST_WORDS]:
            if not _INSIDE_A_NAME.fullmatch(text, end, following):
                break
            yield start, (end := last)


def _runs_of_characters(text: str) -> Iterator[tuple[int, int]]:
    """A name neither starts nor ends inside a word in katakana, and in Korean it starts a word."""
    scripts = [*map(script_of, text), ""]
    for start, script in enumerate(scripts):
        if not script or (script == scripts[start - 1] and script in ("katakana", "hangul")):
            continue
        for end in range(start + 2, min(start + _MOST_CHARACTERS, len(text)) + 1):
            if not (scripts[end - 1] or text[end - 1] == "・"):
                break
            if text[end - 1] != "・" and not (script == "hiragana" and end - start < 3):
                yield start, end
