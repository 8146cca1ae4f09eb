"""Chooses the senses of a passage's names together.

Each name spreads one vote over its senses, and over being no place at all. A sense gains from the votes that other
names give to its country, its province and the cells around it. Two rounds settle it, in time linear in the senses.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from math import inf
from operator import attrgetter

from geoagent.domain.locations import Location
from geoagent.geoparse.names.candidates import Candidate
from geoagent.geoparse.names.senses import RIVAL_MARGIN, rivals_of
from geoagent.geoparse.names.vocabulary import weights
from geoagent.ports.gazetteer import Sense

Nearness = Callable[[Location], float]
_WEIGHT = weights("support")
_MOST_SUPPORT, _WIDEST_GAP, _SECOND_CHANCE = _WEIGHT["most_support"], _WEIGHT["widest_gap"], _WEIGHT["second_chance"]
_HOME, _HALF = _WEIGHT["home"], _WEIGHT["half_vote"]
_COUNTRY, _PROVINCE, _CELL = ((1 + _HALF) * _WEIGHT[zone] for zone in ("country", "province", "cell"))
_SHARES = {name.removeprefix("is_"): weight for name, weight in _WEIGHT.items() if name.startswith("is_")}
_zones = attrgetter("province", "country", "cell", "shifted_cell")
_MOST_SENSES = 30
_SMALLEST_VOTE = 0.04


@dataclass(slots=True)
class Choice:
    location: Location
    score: float
    rivals: tuple[Location, ...]
    confidence: float


@dataclass(slots=True)
class _Name:
    key: str
    senses: Sequence[Sense]
    priors: list[float]
    bar: float
    scores: list[float]
    top: float  # of the scores
    is_settled: bool  # it has one sense and is surely a place, so it votes and needs no votes


def resolve(candidates: Sequence[Candidate], homes: Set[int], nearness: Nearness | None) -> dict[str, Choice]:
    """The choice for each key that is a place. `homes` are the countries that the text's language favours."""
    groups: dict[str, list[Candidate]] = {}
    for candidate in candidates:
        if candidate.key in groups:
            groups[candidate.key].append(candidate)
        else:
            groups[candidate.key] = [candidate]
    names = []
    for key, group in groups.items():
        first = group[0]
        senses, bar = _agreed(group) if len(group) > 1 else (first.senses, first.bar + first.own_bar)
        if nearness:
            nearer = (sense._replace(prominence=sense.prominence + nearness(sense.location)) for sense in senses)
            senses = sorted(nearer, key=lambda sense: -sense.prominence)
        if senses[0].prominence >= bar - _MOST_SUPPORT:
            names.append(_name(key, senses, bar, homes))
    if len(names) > 1:
        _vote(names, _WEIGHT["first_sharpness"])
        names = [name for name in names if name.top > name.bar - _SECOND_CHANCE]
        _vote(names, _WEIGHT["sharpness"])
    return {name.key: _choice(name) for name in names if name.top >= name.bar}


def _agreed(group: list[Candidate]) -> tuple[Sequence[Sense], float]:
    """The senses and the bar of a name that comes several times. With a qualifier it has the fewest senses."""
    senses, lowest, total = group[0].senses, inf, 0.0
    for candidate in group:
        total += (bar := candidate.bar + candidate.own_bar)
        if bar < lowest:
            lowest = bar
        if len(candidate.senses) < len(senses):
            senses = candidate.senses
    return senses, (2 * lowest + total / len(group)) / 3 - _WEIGHT["repeated"] * (2 if len(group) > 2 else 1)


def _name(key: str, senses: Sequence[Sense], bar: float, homes: Set[int]) -> _Name:
    """With the senses that support could save."""
    least, priors = max(senses[0].prominence - _WIDEST_GAP, bar - _MOST_SUPPORT), []
    for sense in senses[:_MOST_SENSES]:
        if (prior := sense.prominence) < least:
            break
        if not sense.cell:  # a large place has no neighbourhood to vote for it, and is given its usual share instead
            prior += _SHARES.get(sense.kind, 0)
        priors.append(prior + _HOME if sense.country in homes else prior)
    is_settled = len(priors) == 1 and priors[0] >= bar + _WEIGHT["settled"]
    return _Name(key, senses[: len(priors)], priors, bar, priors, max(priors), is_settled)


def _vote(names: list[_Name], sharpness: float) -> None:
    totals: defaultdict[int, float] = defaultdict(float)
    open_names = []
    for name in names:
        if name.is_settled:
            for zone in _zones(name.senses[0]):
                totals[zone] += 1.0
        else:
            open_names.append((name, ballot := _ballot(name, 10**sharpness)))
            for zone in ballot:
                totals[zone] += ballot[zone]
    totals.pop(0, None)
    for name, ballot in open_names:
        _score(name, totals, ballot)


def _ballot(name: _Name, base: float) -> dict[int, float]:
    top = name.top
    odds = [base ** (score - top) for score in name.scores]
    total = sum(odds) + base ** (name.bar - top)
    ballot: dict[int, float] = {}
    for at, chance in enumerate(odds):
        if (vote := chance / total) > _SMALLEST_VOTE:
            for zone in _zones(name.senses[at]):
                ballot[zone] = ballot[zone] + vote if zone in ballot else vote
    return ballot


def _score(name: _Name, totals: Mapping[int, float], own: Mapping[int, float]) -> None:
    """By the votes of the others. The first count most: support levels off however many names agree."""
    name.scores = scores = name.priors.copy()
    for at, sense in enumerate(name.senses):
        province, country, cell, shifted_cell = sense.province, sense.country, sense.cell, sense.shifted_cell
        if country in totals:
            votes = totals[country] - own.get(country, 0.0)
            scores[at] += _COUNTRY * votes / (votes + _HALF)
        if province in totals:
            votes = totals[province] - own.get(province, 0.0)
            scores[at] += _PROVINCE * votes / (votes + _HALF)
        if cell in totals:
            votes = totals[cell] - own.get(cell, 0.0)
            scores[at] += _CELL * votes / (votes + _HALF)
        if shifted_cell in totals:
            votes = totals[shifted_cell] - own.get(shifted_cell, 0.0)
            scores[at] += _CELL * votes / (votes + _HALF)
    name.top = max(scores)


def _choice(name: _Name) -> Choice:
    top, senses = name.top, name.senses
    if name.is_settled:
        return Choice(senses[0].location, top, (), 1.0)
    close = [(score, senses[at]) for at, score in enumerate(name.scores) if score >= top - RIVAL_MARGIN]
    rivals: tuple[Location, ...] = ()
    against = 0.5 * 10 ** (name.bar - top)
    if len(close) > 1:
        close.sort(key=lambda pair: -pair[0])
        rivals = rivals_of(close)
        rival_ids = {rival.id for rival in rivals}
        against += sum(10 ** (score - top) for score, sense in close if sense.location.id in rival_ids)
    return Choice(close[0][1].location, top, rivals, round(1 / (1 + against), 2))
