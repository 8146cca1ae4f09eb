"""A message cut into units: what the parsers, the vocabulary and the gazetteer propose, and the words between."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cache

from geoagent.geoparse.geoparser import Geoparser
from geoagent.reading.amounts import POINT, amount_in
from geoagent.reading.lexicon import Lexicon
from geoagent.reading.names import Name, names_in
from geoagent.text.dates.clock import find_times
from geoagent.text.dates.periods import date_spans
from geoagent.text.normalise import fold_aligned, has_cjk
from geoagent.text.phrases import Found, script_of
from geoagent.text.topics.model import all_topics, with_plural
from geoagent.text.topics.words import topic_phrases

_HAN, _HIRAGANA, _KATAKANA, _HANGUL = "\u3005\u3400-\u9fff", "\u3041-\u309f", "\u30a1-\u30fa\u30fc", "\uac00-\ud7af"
_LETTER = rf"[^\W\d_{_HAN}{_HIRAGANA}{_KATAKANA}{_HANGUL}]"
_WORD = re.compile(rf"{_LETTER}+(?:'(?:t|m|re|ve|ll|d)\b)?|\d+(?:[.,]\d+)?")
_PIECE = re.compile(rf"{_WORD.pattern}|[{_HAN}]+|[{_HIRAGANA}]+|[{_KATAKANA}]+|[{_HANGUL}]+|(?<=\s)-|[^\s\w\-']")
_QUOTE = re.compile(r'"[^"]{2,120}"|“[^”]{2,120}”|「[^」]{2,120}」|『[^』]{2,120}』')
_STOPS = frozenset(",、;:。.?!()-…\n")
_ABBREVIATION = re.compile(r"\b(?:st|ste|sta|mt|ft|pt|no|dr|[a-z])$")
_PROPOSING_TAGS = {"topic": "topic", "date": "date", "part": "clock", "clock": "clock", "name": "name"}
GRAMMAR = frozenset(
    ("in", "to", "from", "near", "and", "not", "but_not", "for", "with", "subject", "object", "only", "self", "yes_no")
)
_SHORTEST_SLIP = 6


@dataclass(frozen=True, slots=True, kw_only=True)
class Unit:
    start: int
    end: int
    kind: str  # word, stop, number, name, topic, date, day, clock, amount, pin, point or quote
    word: str  # folded
    classes: tuple[str, ...] = ()
    traits: tuple[str, ...] = ()
    value: str = ""  # a topic's id, or a name's size


_Proposal = tuple[int, int, str, str]  # start, end, kind, value


def units_of(text: str, words: Lexicon, today: date, geoparser: Geoparser, shown: Iterable[str] = ()) -> list[Unit]:
    """`shown` are the names on the user's map, which no gazetteer need know."""
    folded = fold_aligned(text)
    names = names_in(text, [match.span() for match in _WORD.finditer(folded)], geoparser, shown)
    tagged = _outermost([f for f in words.tags.find_all(folded) if _is_a_word(folded, f.start, f.end, words)])
    proposals = [
        *_parsed(text, folded, words, today),
        *((f.start, f.end, *each) for f in tagged for each in map(_proposed_by, f.meaning) if each),
        *((found.start, found.end, "topic", found.meaning) for found in topic_phrases().find_all(folded)),
        *((found.start, found.end, "word", "") for found in tagged if has_cjk(folded[found.start : found.end])),
    ]
    covered = {at for start, end, _, _ in proposals for at in range(start, end)}
    covered |= {at for found in tagged for at in range(found.start, found.end)}
    grammar = {at for each in tagged if GRAMMAR.intersection(each.meaning) for at in (each.start, -each.end)}
    names = [each for each in names if not _is_ragged(each, text, grammar)]
    held = [each for each in names if _holds(each, text, covered, geoparser)]
    proposals += [(each.start, each.end, "name", each.size) for each in held]
    famous = {(each.start, each.end) for each in held if each.renown > 2}
    proposals.sort(key=lambda each: each[2] == "word" or (each[2] == "name" and each[:2] not in famous))
    chosen = _longest(proposals, len(text))
    by_span = {(each.start, each.end): each for each in names}
    units = []
    for start, end, kind, value in sorted([*chosen, *_pieces(folded, chosen, words)]):
        word, name = folded[start:end], by_span.get((start, end))
        if kind == "word" and not name and (topic := _misspelt_topic(word, geoparser, words)):
            kind, value = "topic", topic
        over = (found for found in tagged if found.start < end and start < found.end)
        whole = (found for found in over if kind == "word" or (found.start <= start and end <= found.end))
        classes = dict.fromkeys(tag.partition(":")[0] for found in whole for tag in found.meaning)
        others = {f"or_{each[2]}" for each in proposals if each[:2] == (start, end) and each[2] != kind}
        traits = (*sorted(others), *_traits(text[start:end], kind, value, name, words, geoparser))
        value = value or (name.size if name else "")
        units.append(Unit(start=start, end=end, kind=kind, word=word, classes=(*classes,), traits=traits, value=value))
    return units


def _parsed(text: str, folded: str, words: Lexicon, today: date) -> Iterator[_Proposal]:
    """Of two proposals for the same words, the earlier is taken."""
    for kind, pattern in (("point", POINT), ("quote", _QUOTE), ("day", words.patterns["day"])):
        yield from ((*match.span(), kind, "") for match in pattern.finditer(folded))
    yield from ((*span, "date", "") for span in date_spans(text, today))
    yield from ((times.start, times.end, "clock", "") for times in find_times(folded))
    for kind, key in (("date", "date"), ("clock", "clock"), ("pin", "pin"), ("amount", "stay"), ("amount", "amount")):
        matches = words.patterns[key].finditer(folded) if key in words.patterns else ()
        yield from ((*match.span(), kind, "") for match in matches)


def _outermost(tagged: list[Found[tuple[str, ...]]]) -> list[Found[tuple[str, ...]]]:
    """ "No more than" says neither "no" nor "more than". A value, or a word that points at a place, always counts."""
    outer = [each for each in tagged if any(":" not in tag for tag in each.meaning)]
    inner = {
        id(each)
        for each in tagged
        for phrase in outer
        if phrase is not each and phrase.start <= each.start and each.end <= phrase.end
    }
    return [
        each for each in tagged if id(each) not in inner or any(":" in tag or tag == "here" for tag in each.meaning)
    ]


def _proposed_by(tag: str) -> tuple[str, str] | None:
    table, colon, value = tag.partition(":")
    return (_PROPOSING_TAGS[table], value) if colon and table in _PROPOSING_TAGS else None


def _is_a_word(folded: str, start: int, end: int, words: Lexicon) -> bool:
    """One character of kana or hangul is a particle only at the edge of its run, and katakana words stand whole."""
    script = script_of(folded[start])
    before, after = script_of(folded[start - 1 : start]) if start else "", script_of(folded[end : end + 1])
    if script == "katakana":
        return end - start > 3 or "katakana" not in (before, after)
    if script == "hangul" and folded[start:end] in words.endings:
        return after != script
    if end - start > 1 or script in ("", "han"):
        return True
    return before != script or (after != script and script == "hiragana" and folded[start] in "のをはがもにで")


def _is_ragged(name: Name, text: str, grammar: set[int]) -> bool:
    """No name opens or closes with an "in". `grammar` has the starts of such words, and their ends negated."""
    first, *rest = text[name.start : name.end].split()
    return bool(rest) and ((name.start in grammar and first.islower()) or (-name.end in grammar and rest[-1].islower()))


def _holds(name: Name, text: str, covered: set[int], geoparser: Geoparser) -> bool:
    """Whether a name is sure enough to keep its words together. One word is left to the tagger."""
    written = text[name.start : name.end]
    is_explained = all(at in covered or not text[at].isalnum() for at in range(name.start, name.end))
    if not has_cjk(written):
        if written.isalpha() or name.size in ("code", "demonym"):
            return False
        return name.renown >= 2 or (not is_explained and (name.renown > 0 or not written.islower()))
    if (name.size == "landmark" and len(written) > 2) or name.renown >= 2:
        return "katakana" not in {script_of(text[name.end - 1])} & {script_of(text[name.end : name.end + 1])} or (
            name.end in covered
        )
    is_plain = "common" in geoparser.gazetteer.word_classes(written) or "hiragana" in set(map(script_of, written))
    touches = script_of(written[-1]) == script_of(text[name.end : name.end + 1]) and name.end not in covered
    return not (is_plain or touches) and (not is_explained or (name.size == "station" and len(written) > 2))


def _longest(proposals: list[_Proposal], length: int) -> list[_Proposal]:
    free, chosen = [True] * length, []
    for proposal in sorted(proposals, key=lambda each: each[0] - each[1]):
        start, end = proposal[:2]
        if start < end and all(free[start:end]):
            free[start:end] = [False] * (end - start)
            chosen.append(proposal)
    return chosen


def _pieces(folded: str, chosen: list[_Proposal], words: Lexicon) -> Iterator[_Proposal]:
    edges = [0, *(at for each in sorted(chosen) for at in each[:2]), len(folded)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        for match in _PIECE.finditer(folded, start, end):
            word = match[0]
            if word == "." and _ABBREVIATION.search(folded[max(0, match.start() - 5) : match.start()]):
                continue
            is_number = word[0].isdecimal() or (words.numbers.get(word, 0) > 1) or word in words.ordinals
            yield *match.span(), "stop" if word in _STOPS else "number" if is_number else "word", ""


def _traits(
    written: str, kind: str, value: str, name: Name | None, words: Lexicon, geoparser: Geoparser
) -> Iterator[str]:
    folded = fold_aligned(written)
    if name:
        yield from (f"is_{name.size}", f"renown_{name.renown}")
    if kind in ("word", "name", "topic"):
        yield "shape_" + (
            script_of(written[0]) or ("AA" if written.isupper() else "Aa" if written[0].isupper() else "a")
        )
    if kind in ("word", "name") and " " not in written:
        yield "in_dictionary_" + "_".join(sorted(geoparser.gazetteer.word_classes(folded)))
        yield f"frequency_{geoparser.gazetteer.frequency(folded):.0f}"
    elif kind == "topic":
        yield "vague" if value in ("attractions", "events", "family") else "plural" if folded[-1] == "s" else "one"
    elif kind == "amount" and (amount := amount_in(folded, words)):
        yield from (f"unit_{(amount.currency and 'money') or amount.unit}", f"one_{amount.number == 1}")
    elif kind in ("date", "clock", "number"):
        yield "form_" + re.sub(r"[^\W\d]{3,}", "a", re.sub(r"\d+", "0", folded))[:8]


@cache
def _topic_words() -> dict[str, str]:
    words = (
        (form, each.id) for each in all_topics().values() for word in each.words["en"] for form in with_plural(word)
    )
    return {word: topic for word, topic in words if word.isalpha() and len(word) >= _SHORTEST_SLIP}


def _misspelt_topic(word: str, geoparser: Geoparser, words: Lexicon) -> str | None:
    if len(word) < _SHORTEST_SLIP or not word.isascii() or words.language != "en" or words.tags.get(word):
        return None
    if geoparser.gazetteer.word_classes(word) or geoparser.gazetteer.word_classes(word.removesuffix("s")):
        return None
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    best = process.extractOne(word, list(_topic_words()), scorer=OSA.distance, score_cutoff=1 + (len(word) > 9))
    return _topic_words()[best[0]] if best and best[0][0] == word[0] else None
