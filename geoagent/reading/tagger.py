"""Which stretches of a message matter, what the message does, and each stretch's role."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from geoagent.reading.features import circumstances, features_of
from geoagent.reading.lexicon import Lexicon
from geoagent.reading.network import Array, in_an_act, in_context, scores, softmax
from geoagent.reading.stretches import Stretch, roles_ruled_out, stretches_of, trimmed, types_allowed, with_whole_names
from geoagent.reading.units import Unit

WEIGHTS = Path(__file__).with_name("weights")
TYPES = ("place", "topic", "date", "clock", "amount", "flag")
# These mean nothing until there is an answer.
_FOLLOWING = frozenset(("change", "plan_these", "replan", "ask_day", "ask_count", "ask_which"))
_PASSED_OVER_AT = 0.8  # below it, being no mark is one of a stretch's roles
NO_MARK = ""

Odds = dict[str, float]  # labels with their probabilities


@dataclass(frozen=True, slots=True, kw_only=True)
class Tagged:
    stretches: tuple[Stretch, ...]
    acts: Odds  # the likeliest first
    roles_in: Callable[[str], list[Odds]]  # of the stretches that have a type, were the message that act


class Tagger:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        labels = json.loads((folder / "labels.json").read_text("utf-8"))
        self._acts, self._roles, self._features = (
            {label: index for index, label in enumerate(labels[name])} for name in ("acts", "roles", "features")
        )
        with np.load(folder / "network.npz") as stored:
            self._vectors = stored["vectors"]  # in bytes, which keeps them small
            self._weights = {name: stored[name].astype(np.float32) for name in stored if name != "vectors"}

    @cached_property
    def known_words(self) -> dict[str, frozenset[str]]:
        """For each language of the Latin script, the words that its sentences use."""
        listed = json.loads((self._folder / "words.json").read_text("utf-8"))
        return {language: frozenset(words.split()) for language, words in listed.items()}

    def knows(self, unit: Unit) -> bool:
        return f"word={unit.word}" in self._features

    def tag(self, units: Sequence[Unit], words: Lexicon, situation: str) -> Tagged:
        weights = self._weights
        vectors = np.stack([self._vector(each) for each in ((), *map(features_of, units))])
        read = in_context((vectors + self._vector(circumstances(words, situation)))[:, None], weights)[:, 0]
        types, rows = softmax(scores(read[1:], weights, "types")), {unit: at for at, unit in enumerate(units)}
        stretches = stretches_of(units, _types(units, types, situation))
        possible = {each: at for each, at in self._acts.items() if situation != "first" or each not in _FOLLOWING}

        @cache
        def roles_in(act: str) -> list[Odds]:
            found, values = [], scores(in_an_act(read[1:], self._acts[act], weights), weights, "roles")
            for each in (each for each in stretches if each.type):
                own = [rows[unit] for unit in each.units]
                idle = 0 if any(map(types_allowed, each.units)) else float(types[own, 0].min())
                odds = _odds(values[own].mean(axis=0), self._roles_of(each, situation))
                found.append({role: share * (1 - idle) for role, share in odds.items()} | {NO_MARK: idle})
            return found

        acts = _odds(scores(read.max(axis=0), weights, "acts"), possible)
        return Tagged(stretches=tuple(stretches), acts=acts, roles_in=roles_in)

    def _vector(self, features: Iterable[str]) -> Array:
        known = [self._features[each] for each in features if each in self._features]
        total: Array = self._vectors[known].sum(axis=0, dtype=np.float32)
        total *= self._weights["vectors_scale"] / max(1, len(known)) ** 0.5
        return total

    def _roles_of(self, stretch: Stretch, situation: str) -> dict[str, int]:
        ruled_out, own = roles_ruled_out(stretch, situation), f"{stretch.type}."
        roles = {role.removeprefix(own): at for role, at in self._roles.items() if role.startswith(own)}
        return {role: at for role, at in roles.items() if role not in ruled_out}


def _types(units: Sequence[Unit], odds: Array, situation: str) -> list[str]:
    """A row of odds is of no type, and then of each type's first unit and its later ones."""
    labels = []
    for unit, row in zip(units, odds.tolist(), strict=True):
        allowed = ("amount", "date") if unit.kind == "pin" and situation == "first" else types_allowed(unit)
        pairs = {kind: row[2 * at + 1 : 2 * at + 3] for at, kind in enumerate(TYPES) if kind in (allowed or TYPES)}
        kind, (opens, goes_on) = max(pairs.items(), key=lambda each: sum(each[1]))
        labels.append("O" if row[0] >= _PASSED_OVER_AT and not allowed else f"{'I' if goes_on > opens else 'B'}-{kind}")
    return trimmed(units, with_whole_names(units, labels))


def _odds(values: Array, labels: dict[str, int]) -> Odds:
    shares = softmax(values[list(labels.values())]).tolist()
    return dict(sorted(zip(labels, shares, strict=True), key=lambda each: -each[1]))


@cache
def tagger() -> Tagger:
    return Tagger(WEIGHTS)
