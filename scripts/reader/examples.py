"""Sentences as arrays, and endless variations of them."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from geoagent.reading.features import circumstances, features_of, nature_of
from geoagent.reading.lexicon import lexicon
from geoagent.reading.stretches import Stretch, stretches_of, trimmed, types_allowed
from geoagent.reading.tagger import TYPES
from geoagent.reading.units import Unit
from scripts.reader.sentences import Sentence

SITUATIONS = ("first", "map", "plan")
STANDING_ALONE = (
    "search",
    "locate",
    "measure",
    "route",
    "compare",
    "midpoint",
    "trip",
    "other",
    "recap",
    "files",
    "around",
)
IN_ANY_SITUATION = ("chat", "undo", "redo", "reset", "wrong", "ask_when", "ask_hours", "ask_price", "ask_about")
TYPE_LABELS = ("O", *(f"{edge}-{kind}" for kind in TYPES for edge in "BI"))
NAMING = ("place.in", "place.near", "place.show", "place.to")
A_REMARK = 16  # units

Row = tuple[int, int, int, int]  # a unit's features, those of it as an unknown word, its type, and its role or -1
Piece = tuple[str, tuple[Row, ...]]  # a role, or "", and its units


@dataclass(frozen=True, slots=True, kw_only=True)
class Example:
    language: str
    situation: str
    act: str
    pieces: tuple[Piece, ...]

    @property
    def rows(self) -> list[Row]:
        return [row for _, rows in self.pieces for row in rows]


def labelled(sentence: Sentence, units: Sequence[Unit]) -> tuple[list[str], list[Stretch], list[str]]:
    """Each unit's type, the stretches that they make, and the roles of those with a type."""
    marks, types, roles, last = list(sentence.marks()), [], {}, None
    for unit in units:
        shared = {mark: min(unit.end, mark[1]) - max(unit.start, mark[0]) for mark in marks}
        mark = max(shared, key=lambda each: shared[each], default=None)
        if mark is None or 2 * shared[mark] < min(unit.end - unit.start, mark[1] - mark[0]):
            allowed = types_allowed(unit)
            mark = (unit.start, unit.end, f"{allowed[0]}.aside") if allowed else None
        types.append(f"{'I' if mark == last else 'B'}-{mark[2].partition('.')[0]}" if mark else "O")
        roles[unit], last = mark and mark[2], mark
    stretches = stretches_of(units, types := trimmed(units, types))
    return types, stretches, [roles[each.units[0]] for each in stretches if each.type]


class Examples:
    def __init__(self, read: Sequence[tuple[Sentence, Sequence[Unit]]]) -> None:
        self.acts = sorted({each.act for each, _ in read})
        self.roles = sorted({*(mark[2] for each, _ in read for mark in each.marks()), *(f"{t}.aside" for t in TYPES)})
        self._bags: dict[tuple[str, ...], int] = {(): 0}
        self._sentences: defaultdict[int, set[int]] = defaultdict(set)
        self.written = [self._example(*each) for each in read]
        self._alike: defaultdict[tuple[str, ...], list[Example]] = defaultdict(list)
        self._spoken: defaultdict[tuple[str, str], list[Piece]] = defaultdict(list)
        for each in self.written:
            if each.act == "change" or len(each.rows) < A_REMARK:
                self._alike[each.language, each.act, each.situation * (each.act == "change")].append(each)
            for piece in each.pieces:
                self._spoken[each.language, piece[0]].append(piece)
        self.features = self._shared_features()

    def bag(self, features: tuple[str, ...]) -> int:
        return self._bags.setdefault(features, len(self._bags))

    def circumstances(self, example: Example) -> int:
        return self.bag(circumstances(lexicon(example.language), example.situation))

    def table(self) -> np.ndarray:
        """The features of each bag, by their numbers, filled up with -1."""
        numbers = {feature: at for at, feature in enumerate(self.features)}
        known = [[numbers[each] for each in bag if each in numbers] for bag in self._bags]
        width = max(map(len, known))
        return np.array([each + [-1] * (width - len(each)) for each in known])

    def varied(self, each: Example, chance: random.Random) -> Example:
        """As it might also come: with other values, in another situation, with small talk or a second change."""
        pieces, language = each.pieces, each.language
        comma = self._spoken[language, ","][:1] * chance.randint(0, 1)
        if each.act == "change" and chance.random() < 0.2:
            pieces = (*pieces, *comma, *chance.choice(self._alike[language, "change", each.situation]).pieces)
        elif chance.random() < 0.25:
            remark = chance.choice(self._alike[language, "chat", ""]).pieces
            pieces = (*remark, *comma, *pieces) if chance.random() < 0.5 else (*pieces, *comma, *remark)
        roles = [role for role, _ in each.pieces if "." in role]
        stands_alone = each.act in STANDING_ALONE and len(roles) > 1 and any(role in NAMING for role in roles)
        if (stands_alone and each.situation == "first" and chance.random() < 0.25) or each.act in IN_ANY_SITUATION:
            each = replace(each, situation=chance.choice((*SITUATIONS, each.situation)))
        return replace(each, pieces=tuple(self._swapped(piece, language, chance) for piece in pieces))

    def _swapped(self, piece: Piece, language: str, chance: random.Random) -> Piece:
        is_a_value = "." in piece[0] and "aside" not in piece[0] and not piece[0].startswith("flag")
        return chance.choice(self._spoken[language, piece[0]]) if is_a_value and chance.random() < 0.3 else piece

    def _example(self, sentence: Sentence, units: Sequence[Unit]) -> Example:
        types, stretches, roles = labelled(sentence, units)
        type_of, remaining, pieces = dict(zip(units, types, strict=True)), iter(roles), []
        for stretch in stretches:
            role = next(remaining) if stretch.type else "," * (stretch.units[0].word in (",", "、"))
            number = self.roles.index(role) if stretch.type else -1
            rows = [
                (self.bag(features_of(unit)), self.bag(nature_of(unit)), TYPE_LABELS.index(type_of[unit]), number)
                for unit in stretch.units
            ]
            for row in rows:
                self._sentences[row[0]].add(sentence.number)
            pieces.append((role, tuple(rows)))
        example = Example(language=sentence.language, situation=sentence.situation, act=sentence.act, pieces=(*pieces,))
        self._sentences[self.circumstances(example)].add(sentence.number)
        return example

    def _shared_features(self) -> list[str]:
        """What only one sentence shows is left out. The weights stay small, and new words look like rare ones."""
        counts: Counter[str] = Counter()
        for bag, number in self._bags.items():
            counts.update(dict.fromkeys(bag, len(self._sentences[number])))
        return sorted(feature for feature, count in counts.items() if count > 1)


def batches(examples: Iterable[Example], size: int, chance: random.Random) -> Iterator[list[Example]]:
    """The messages of a batch are equally long, so nothing has to be padded."""
    keyed = sorted((len(each.rows), chance.random(), each) for each in examples)
    alike = ([each for _, _, each in group] for _, group in groupby(keyed, key=lambda each: each[0]))
    found = [group[at : at + size] for group in alike for at in range(0, len(group), size)]
    yield from chance.sample(found, len(found))
