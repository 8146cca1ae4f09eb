"""Finds candidates in English, and in other text that has spaces and capitals."""

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate, compress

from geoagent.geoparse.names.candidates import CERTAIN, VETO, Candidate
from geoagent.geoparse.names.phrases import Name
from geoagent.geoparse.names.senses import inside
from geoagent.geoparse.names.vocabulary import weights, words
from geoagent.ports.gazetteer import Sense

_WEIGHT = weights("english")
_LIST_GAPS = frozenset((", ", " and ", ", and ", " or "))
_QUALIFYING_GAPS = frozenset((", ", ",", " (", " in "))
_LONGEST_GAP = 6
_PLACING = words("english")["strong_before"]
_CITY = 5.0
_NEXT_WORD = re.compile(r"[ -]\w+|, (?:who|\d\d,)")
_DATELINE = re.compile(r" ?[—–(,:|-]")
_WORD_REACH = 14
_LOWER_CASE_REACH = 1500


def spaced_candidates(text: str, pieces: Sequence[str], readings: Mapping[str, Sequence[Name]]) -> list[Candidate]:
    """`pieces` are the text's gaps and runs, by turns."""
    found: list[Candidate] = []
    people: set[str] = set()
    last_end = -_LONGEST_GAP - 1
    starts, names_of_runs = [*accumulate(map(len, pieces))][::2], [*map(readings.__getitem__, pieces[1::2])]
    for start, names in compress(zip(starts, names_of_runs, strict=False), names_of_runs):
        for name in names:
            if name.people:
                people.update(name.people)
            if candidate := (_code_in_context if name.is_code else _in_context)(text, start, name, people):
                if candidate.start - last_end <= _LONGEST_GAP:
                    _relate(text, found[-1], candidate)
                found.append(candidate)
                last_end = candidate.end
    for candidate in found if people else ():
        if candidate.key in people and candidate.bar > CERTAIN:  # one "Mr Nelson" speaks against every "Nelson"
            candidate.bar += _WEIGHT["person"]
    return found


def _cues() -> tuple[Mapping[str, float], Mapping[str, float]]:
    """The weights of the words before a name, and of what follows it."""
    lists = words("english")
    kinds = ("speech_before", "articles", "weak_before", "sides", "strong_before")
    before = {form: _WEIGHT[kind] for kind in kinds for word in lists[kind] for form in (word, word.title())}
    before |= {f"{word.title()}.": _WEIGHT["after_title"] for word in lists["short_titles"]}
    after = {f" {word}": _WEIGHT["before_plain_other"] for word in lists["other_after"]}
    for word in lists["place_after"]:
        after |= dict.fromkeys((f" {word}", f"-{word}", f" {word.title()}"), _WEIGHT["place_after"])
    speech = (*(f" {word}" for word in lists["speech"]), ", who", *(f", {age}," for age in range(10, 100)))
    return before, after | dict.fromkeys(speech, _WEIGHT["speaks"])


_BEFORE, _AFTER = _cues()


def _code_in_context(text: str, offset: int, name: Name, _: set[str]) -> Candidate | None:
    start, end, key, bar = name.start + offset, name.end + offset, name.key, name.bar
    lacks_stop = key[-1] == "." and text[end - 1 : end] != "."
    is_shouted_word = key == "US" and text[max(0, start - 4) : end + 4].isupper() and len(text) > 8
    if key[-1] == "." and text.endswith(", ", 0, start):
        bar = min(bar, _WEIGHT["code"])
    return None if lacks_stop or is_shouted_word else Candidate(start, end, key, name.senses, bar)


def _in_context(text: str, offset: int, name: Name, people: set[str]) -> Candidate:
    start, end, key, senses, bar = name.start + offset, name.end + offset, name.key, name.senses, name.bar
    own_bar, plain_word = name.own_bar, name.plain_word
    previous = text[start - _WORD_REACH if start > _WORD_REACH else 0 : start].removesuffix(" ").rpartition(" ")[2]
    if previous in _BEFORE:
        bar += _BEFORE[previous]
        if previous[-1] == ".":
            people.add(key)
        elif plain_word and previous in _PLACING and senses[0].prominence >= _CITY and senses[0].form == "main":
            bar = min(bar, senses[0].prominence + _WEIGHT["city_ceiling"])  # "in Nice", however common the word
    elif plain_word and (not previous or previous[-1] in '.!?:"“\n'):
        bar += _WEIGHT["opens_sentence"]
    if following := _NEXT_WORD.match(text, end):
        bar += _AFTER.get(following[0], 0.0)
    if text[end - 1] <= "Z" and text[start:end].isupper():
        bar += _WEIGHT["dateline" if end - start > 3 and not own_bar and _DATELINE.match(text, end) else "shouted"]
    if plain_word and text.find(plain_word, max(0, start - _LOWER_CASE_REACH), end + _LOWER_CASE_REACH) > 0:
        bar += _WEIGHT["seen_in_lower_case"]
    return Candidate(start, end, key, senses, bar, own_bar, name.is_exact)


def _relate(text: str, first: Candidate, second: Candidate) -> None:
    """A name and the place it lies in settle each other; names in a list make each other likelier."""
    gap = text[first.end : second.start]
    is_qualified = gap in _QUALIFYING_GAPS or (gap == " " and second.key.isupper())
    if is_qualified and first.own_bar < VETO and second.own_bar < VETO:
        inner = inside(first.senses, second.senses)
        if inner and not _are_peers(text, first, second, inner[0]):
            containers = set().union(*(sense.containers for sense in inner))
            second.senses = [sense for sense in second.senses if sense.place in containers]
            first.senses = inner
            if gap != " in ":
                first.bar = second.bar = CERTAIN
                first.own_bar = 0
            return
    if gap in _LIST_GAPS and not first.own_bar and not second.own_bar:
        _prefer_peer(first, second)
        _prefer_peer(second, first)
        first.bar += _WEIGHT["listed"] * (second.bar < second.senses[0].prominence)
        second.bar += _WEIGHT["listed"] * (first.bar < first.senses[0].prominence)


def _prefer_peer(candidate: Candidate, beside: Candidate) -> None:
    """Beside Oregon, Washington is the state; beside Florida, so is Georgia."""
    other = beside.senses[0]
    if other.kind == "province" and candidate.senses[0].kind != "province":
        peers = [sense for sense in candidate.senses[:3] if sense.kind == "province" and sense.country == other.country]
        candidate.senses = peers or candidate.senses


def _are_peers(text: str, first: Candidate, second: Candidate, inner: Sense) -> bool:
    """In "Oregon, Illinois and Ohio" the first is no village in the second."""
    best = first.senses[0]
    are_alike = best.kind == second.senses[0].kind and best.kind in ("province", "country")
    return are_alike and inner is not best and text.startswith((", ", " and ", " or "), second.end)
