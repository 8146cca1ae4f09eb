"""Words that the tagger passed over and that nobody knows. Beside a wish, one may be a part of it."""

from collections.abc import Iterator
from itertools import takewhile

from rapidfuzz import process
from rapidfuzz.distance import OSA

from geoagent.domain.references import Span
from geoagent.reading.tagger import tagger
from geoagent.reading.units import GRAMMAR, Unit
from geoagent.reading.utterance import Utterance

_SHORTEST = 4
_RARE = 2.5  # as a frequency


def strangers_in(said: Utterance) -> Iterator[Span]:
    marks = {unit: mark for mark in said.marks for unit in mark.units}
    units = [unit for each in said.tagged.stretches for unit in each.units]
    for at, unit in enumerate(units):
        if unit not in marks and _is_unknown(unit, said):
            sides = (_first_of_weight(side) for side in (units[at + 1 :], units[:at][::-1]))
            if any(each in marks and marks[each].role != "aside" for each in sides) and not _is_a_slip(unit, said):
                yield Span(text=said.text[unit.start : unit.end], start=unit.start, end=unit.end)


def _first_of_weight(units: list[Unit]) -> Unit | None:
    passed = list(takewhile(lambda unit: unit.kind == "word" and GRAMMAR.intersection(unit.classes), units))
    return next(iter(units[len(passed) :]), None)


def _is_unknown(unit: Unit, said: Utterance) -> bool:
    """In kanji, kana or hangul, an ending that no sentence had is too common to tell of."""
    is_spelt_out = unit.word.isascii() or "shape_katakana" in unit.traits
    if unit.kind != "word" or unit.classes or len(unit.word) < _SHORTEST or not is_spelt_out or tagger().knows(unit):
        return False
    return "in_dictionary_" in unit.traits and said.geoparser.gazetteer.frequency(unit.word) < _RARE


def _is_a_slip(unit: Unit, said: Utterance) -> bool:
    known = tagger().known_words.get(said.words.language, ())
    return process.extractOne(unit.word, known, scorer=OSA.distance, score_cutoff=1 + (len(unit.word) > 7)) is not None
