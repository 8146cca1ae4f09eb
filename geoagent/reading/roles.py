"""The roles that a mark may have. The tagger sees only words, so code corrects its odds by the thread and the world."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from geoagent.domain import request as rq
from geoagent.domain.itinerary import Mode
from geoagent.domain.references import Named
from geoagent.reading.map_changes import same_place
from geoagent.reading.pins import bears, holds_a_pin, is_numbered, shown, telling_words
from geoagent.reading.places import area_of, is_a_city, is_wide
from geoagent.reading.tagger import NO_MARK, Odds
from geoagent.reading.utterance import Mark, Utterance, mark_as
from geoagent.reading.wishes import COMPASS, holds_a_count, tags_of, topics_of
from geoagent.text.dates.periods import find_period
from geoagent.text.topics import is_known_topic

_A_MISS = 0.7  # a wish that is missed costs more than one too many
_LEFT_TO_IT, _NEGLIGIBLE = 0.05, 0.005
_A_GUESS, _SURE = 0.4, 0.7
_WANTING = ("add", "find", "want", "like", "restore", "only")
_RANKING = (*COMPASS, "nearest", "farthest", "biggest", "best")

_Correction = tuple[tuple[str, ...], str]  # roles that are all but ruled out, and the one that is then meant


def weighted_roles(mark: Mark, odds: Odds, said: Utterance) -> list[tuple[float, Mark]]:
    """The mark in each role, the heaviest first. None is heavier than 1."""
    weights = odds | {NO_MARK: odds[NO_MARK] * _A_MISS}
    idle = max(("aside", NO_MARK), key=weights.__getitem__)
    weights[idle] = weights.pop("aside") + weights.pop(NO_MARK)
    is_a_first_date = mark.type == "date" and not said.setting.request
    if is_a_first_date and (said.act == "trip" or (said.act == "search" and _is_the_only(mark, said))):
        weights[idle] *= _A_MISS**3
    if mark.type == "topic" and mark.has("topic"):
        weights["want"] += weights.pop("any")
    most = max(_SURE, *weights.values())  # an act in which the mark has no clear role is less likely
    for unlikely, meant in (*_by_its_words(mark, said), *(_by_the_thread(mark, said) if said.act == "change" else ())):
        heir = idle if meant == "aside" else meant
        for role in {*unlikely} & weights.keys() - {heir}:
            weights[heir] = weights.get(heir, 0) + weights[role]
            weights[role] *= _LEFT_TO_IT
    for role in [role for role in weights if role not in (idle, "unread") and _is_a_guess(mark, role, weights, said)]:
        weights["unread"] = weights.get("unread", 0) + weights.pop(role)
    ranked = sorted(weights.items(), key=lambda each: -each[1])
    most, least = max(most, ranked[0][1]), _NEGLIGIBLE * ranked[0][1]
    return [(weight / most, _as(role, mark, said)) for role, weight in ranked if weight >= least]


def _as(role: str, mark: Mark, said: Utterance) -> Mark:
    if role == "any":
        sights = replace(mark.units[0], end=mark.span.end, kind="topic", value="attractions")
        return replace(mark, role="want", units=(sights,))
    if role == "not" and all(unit.kind == "topic" for unit in mark.units) and said.standing.goal != "trip":
        is_a_pin = said.standing.goal == "locate" or (mark.type == "place" and said.setting.request)
        return replace(mark, type="place" if is_a_pin else "topic", role=role)  # "not the zoo"
    if role in ("earliest", "latest") and said.text[: mark.span.start].endswith(" on the "):
        return replace(mark, type="date", role="on")
    if role in ("relaxed", "packed") and holds_a_count(mark, said):
        return replace(mark, type="amount", role="stops")  # "no more than 3 things a day"
    if mark.type == "flag" and role in ("biggest", "nearest", "best") and any(e.kind == "topic" for e in mark.units):
        return replace(mark, type="topic", role="want")  # "the biggest cities" is both, and a topic can hold its rank
    return mark_as(mark, role)


def _is_a_guess(mark: Mark, role: str, weights: Odds, said: Utterance) -> bool:
    """Words that no list bears out are acted on only where the tagger is sure."""
    if mark.type == "topic" and role != "any":
        is_doubted = weights.get("aside", 0) + weights.get(NO_MARK, 0) > 1 - _SURE
        return is_doubted and not any(map(is_known_topic, topics_of(mark, said)))
    if mark.type != "flag" or mark.has(f"+{role.lstrip('-')}"):
        return False
    return role in COMPASS or weights[role] < (_A_GUESS if any(unit.classes for unit in mark.units) else _SURE)


def _by_its_words(mark: Mark, said: Utterance) -> Iterator[_Correction]:
    if mark.type == "flag":
        yield from ((_RANKING, role) for role in (*COMPASS, "biggest") if mark.has(f"+{role}"))
        if said.act == "measure" and said.says("straight"):
            yield get_args(Mode), "aside"
    elif mark.type == "date" and said.act == "trip" and _is_the_only_date_ahead(mark, said):
        yield ("aside", NO_MARK), "when"
    elif mark.type == "date" and said.says("empty", mark) and not said.says("drop", mark):
        yield ("drop",), "free"
    elif mark.type == "clock" and _has_one_town(said):
        yield ("transfer",), "depart"
    elif mark.type == "place":
        if not any(map(said.says, ("between", "from", "to", "via", "middle", "way"))):
            yield ("between",), "in"
        if said.says("never", mark) and not said.says("only", mark):
            yield ("seen",), "aside"
        if _is_a_nationality(mark, said) or (said.act == "midpoint" and mark.has("middle")):
            yield ("in", "want", "also", "near", "daytrip", "to", "show"), "aside"


def _by_the_thread(mark: Mark, said: Utterance) -> Iterator[_Correction]:
    passages = [each.role for each in said.standing.having(rq.Passage)]
    if role := _refusal_continued(mark, said):
        yield ("want", "also", "only", "keep", "restore", "in", "show"), role
    if mark.type == "place":
        yield from _of_a_place(mark, said)
    elif mark.type == "amount" and said.standing.goal != "trip":
        yield ("walk",), "radius"
    elif mark.type == "amount" and ("+day_trips" in tags_of(mark, said) or _only_reverses(said)):
        yield ("more", "days", "length"), "aside"
    elif mark.type == "clock" and len(passages) == 1 and _is_of_no_stop(said):
        yield ("at", "transfer"), {"arrival": "arrive", "departure": "depart"}.get(passages[0], "transfer")


def _of_a_place(mark: Mark, said: Utterance) -> Iterator[_Correction]:
    place, request, areas = Named(name=mark.text[:200]), said.standing, said.standing.having(rq.Where)
    if request.goal in ("measure", "route") and said.says("from", mark) != said.says("to", mark):
        yield ("in", "near", "show", "want", "start"), "from" if said.says("from", mark) else "to"
    if request.goal == "trip" and said.says("instead") and not said.says("instead", mark) and _is_shown(mark, said):
        yield ("want", "not", "aside", NO_MARK), "old"
    if said.says("lock", mark) and not said.says("unlock", mark):
        yield ("unlock",), "lock"
    has_left_out = any(isinstance(each, rq.Omission | rq.Selection) for each in request.wishes)
    if not (has_left_out or any(each.relation == "outside" for each in areas)):
        yield ("restore",), "in" if is_a_city(place, said) and request.goal != "trip" else "want"
    if any(same_place(each.place, place, said) for each in areas):
        if not _is_the_only(mark, said):
            yield ("lodging",), "town"
            yield from [(("only", "keep"), "aside")] * (len(areas) == 1)
    elif len(said.marks) == 1 and is_a_city(place, said) and (area := area_of(place, said)) and shown(said):
        yield from [(("only", "keep"), "in")] * (not holds_a_pin(area, said))


def _is_the_only(mark: Mark, said: Utterance) -> bool:
    return sum(each.type == mark.type for each in said.marks) == 1


def _is_the_only_date_ahead(mark: Mark, said: Utterance) -> bool:
    if not _is_the_only(mark, said) or not any(map(str.isdecimal, mark.text)):
        return False
    reading = find_period(mark.text, said.setting.today)
    return bool(reading and reading.period.start and reading.period.start >= said.setting.today)


def _is_a_nationality(mark: Mark, said: Utterance) -> bool:
    """In "French, Italian and Mediterranean food", none is somewhere to go."""
    units = [unit for each in said.tagged.stretches if each.sentence == mark.sentence for unit in each.units]
    listed = [at for at, unit in enumerate(units) if "is_demonym" in unit.traits]
    return len(listed) > 1 and any(abs(units.index(mark.units[0]) - other) <= 3 for other in listed)


def _refusal_continued(mark: Mark, said: Utterance) -> str | None:
    """After "been to the Prado", a bare "and the Thyssen" is one more to leave out."""
    last = next(reversed(said.standing.wishes), None)
    if not (said.says("and") or said.says("also")) or (any(map(said.says, _WANTING)) and not said.says("not")):
        return None
    if mark.type == "topic" and isinstance(last, rq.Interest) and last.stance == "unwanted":
        return None if last.topic in topics_of(mark, said) else "not"
    if mark.type == "place" and isinstance(last, rq.Omission) and (is_numbered(mark, said) or _is_shown(mark, said)):
        return "seen" if last.why == "seen" else "not"
    return None


def _has_one_town(said: Utterance) -> bool:
    towns = {each.folded for each in said.marks if each.type == "place" and is_wide(Named(name=each.text[:200]), said)}
    return len(towns) + len(said.standing.having(rq.Where)) <= 1


def _is_of_no_stop(said: Utterance) -> bool:
    is_any_timed = said.setting.spoken_of or any(each.at for each in said.standing.having(rq.Visit))
    return not any(each.type == "place" for each in said.marks) and (said.says("+flight") or not is_any_timed)


def _only_reverses(said: Utterance) -> bool:
    return said.says("+reversed") and not (said.says("more") or said.says("add"))


def _is_shown(mark: Mark, said: Utterance) -> bool:
    names = (name for each in shown(said) for name in (each.name, *each.listing.other_names))
    return not is_a_city(Named(name=mark.text[:200]), said) and any(bears(name, telling_words(mark)) for name in names)
