"""The tagger proposes acts and roles. Each likely reading is turned into edits and weighed, and the best is taken."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from itertools import count
from math import prod

from geoagent.domain import edits as ed
from geoagent.domain import request as rq
from geoagent.domain.message import Choice, Message, QuestionBack
from geoagent.domain.remarks import Remark, remark
from geoagent.reading.acts import message_for
from geoagent.reading.days import DateOrderError
from geoagent.reading.replies import completion
from geoagent.reading.roles import weighted_roles
from geoagent.reading.sense import sense_of
from geoagent.reading.strangers import strangers_in
from geoagent.reading.tagger import NO_MARK
from geoagent.reading.utterance import Mark, UnclearError, Utterance
from geoagent.text.messages import catalogue

_MOST_TRIED = 10
_CLOSE = 0.3  # of the best reading's weight: a rival that is worth offering
_SURE_ENOUGH_TO_CHANGE = 0.35  # of the weight of all readings
_SURE = 0.55
_IDLE = ("aside", NO_MARK)
_ALIKE: dict[object, object] = {"near": "in", "seen": "unwanted"}

_Options = list[list[tuple[float, Mark]]]  # for each stretch, its roles with their weights, the heaviest first


@dataclass(frozen=True, slots=True)
class Reading:
    act: str
    marks: tuple[Mark, ...]  # one for each stretch, so that two readings line up
    message: Message
    weight: float


def likeliest_message(said: Utterance) -> Message:
    """One that came close is offered beside it, and a change in real doubt is not made."""
    best, *others = readings = _distinct(readings_of(said))
    message = best.message
    if not message.edits or message.completes:
        return message
    close = (each for each in others if each.weight > _CLOSE * best.weight)
    offered = (each for each in close if each.message.edits or (each.message.said and said.setting.request))
    rivals = [Choice(label=_difference(each, best), edits=each.message.edits) for each in offered]
    rivals = [each for at, each in enumerate(rivals) if all(each.label != other.label for other in rivals[:at])][:2]
    is_sure = best.weight > _SURE_ENOUGH_TO_CHANGE * sum(each.weight for each in readings)
    if said.setting.request and not (is_sure or message.is_glance):
        choices = Choice(label=_label(f"read_as_{best.act}"), edits=message.edits), *(e for e in rivals if e.edits)
        return Message(question_back=QuestionBack(remark=remark("read_unsure"), slot="choice", choices=choices))
    odds = zip(best.marks, said.tagged.roles_in(best.act), strict=True)
    unsure = tuple(
        mark.span for mark, own in odds if mark.role and max(own.get(mark.role, 0), own.get("any", 0)) < _SURE
    )
    return replace(message, rivals=tuple(rivals), unsure=unsure)


def readings_of(said: Utterance) -> Iterator[Reading]:
    """In the tagger's order, for as long as one could still come close to the best."""
    order, best, acts = count(), 0.0, list(said.tagged.acts.items())
    waiting: list[tuple[float, int, str, _Options, tuple[int, ...]]] = []
    for _ in range(_MOST_TRIED):
        while acts and acts[0][1] > max(_CLOSE * best, -waiting[0][0] if waiting else 0):
            act, odds = acts.pop(0)
            roles, as_that = zip(said.marks, said.tagged.roles_in(act), strict=True), replace(said, act=act)
            options = [weighted_roles(mark, own, as_that) for mark, own in roles]
            heappush(
                waiting, (-odds * prod(own[0][0] for own in options), next(order), act, options, (0,) * len(options))
            )
        if not waiting or -waiting[0][0] <= _CLOSE * best:
            return
        weight, _, act, options, picks = heappop(waiting)
        marks = tuple(own[pick][1] for own, pick in zip(options, picks, strict=True))
        message, sense = _read(said.read_as(act, [mark for mark in marks if mark.role != NO_MARK]))
        overruled = (mark for mark, own in zip(marks, options, strict=True) if own[0][1].role not in _IDLE)
        if message.edits and (dropped := [mark.span for mark in overruled if mark.role in _IDLE]):
            message = replace(message, unread=(*message.unread, *dropped))  # it cannot win unseen by asking for less
        yield Reading(act, marks, message, -weight * sense)
        best = max(best, -weight * sense)
        last_changed = max((at for at, pick in enumerate(picks) if pick), default=0)
        for at in (at for at in range(last_changed, len(picks)) if picks[at] + 1 < len(options[at])):
            lighter = weight * options[at][picks[at] + 1][0] / options[at][picks[at]][0]
            heappush(waiting, (lighter, next(order), act, options, (*picks[:at], picks[at] + 1, *picks[at + 1 :])))


def _read(said: Utterance) -> tuple[Message, float]:
    asked = said.setting.question_back
    try:
        if message := asked and completion(asked, said):
            return replace(message, unread=said.unread()), 1.0
        message = message_for(said.act, said)
    except UnclearError as error:
        message = Message(question_back=error.question)
    except DateOrderError as error:
        return _asking_the_order(str(error), said), 1.0
    sense = sense_of(message, said)
    return replace(message, unread=(*said.unread(), *strangers_in(said))) if message.edits else message, sense


def _asking_the_order(written: str, said: Utterance) -> Message:
    choices = []
    for code, locale in {"read_month_first": "en-US", "read_day_first": "en-GB"}.items():
        there = replace(said.read_as(said.act, said.marks), setting=replace(said.setting, locale=locale))
        choices.append(Choice(label=remark(code, words=written), edits=_read(there)[0].edits))
    asked = remark("read_which_order", words=written)
    return Message(question_back=QuestionBack(remark=asked, slot="choice", choices=tuple(choices)))


def _distinct(readings: Iterator[Reading]) -> Sequence[Reading]:
    """Readings that come to the same add up. The heaviest is first."""
    found: dict[Hashable, Reading] = {}
    for each in sorted(readings, key=lambda each: -each.weight):
        alike = _ALIKE | ({"from": "to"} if each.act == "measure" else {})  # a distance is the same both ways
        gist = frozenset(_gist(edit, alike) for edit in each.message.edits) - {None}, bool(each.message.said)
        first = found.get(gist)
        found[gist] = replace(first, weight=first.weight + each.weight) if first else each
    return sorted(found.values(), key=lambda each: -each.weight)


def _gist(edit: ed.Edit, alike: dict[object, object]) -> Hashable:
    """A doubt between "this" and "not this" is worth showing; one between "in" and "near" is not."""
    if isinstance(edit, ed.Ask) and edit.question.about == "distance":
        return frozenset(edit.question.places)
    wish = rq.Omission(place=edit.pin) if isinstance(edit, ed.Drop) else getattr(edit, "wish", None)
    if wish is None or getattr(wish, "role", "") == "home":
        return None if wish else edit
    values = (getattr(wish, name) for name in wish.__dataclass_fields__ if name not in ("id", "source", "cited"))
    return tuple(alike.get(each, each) for each in values)


def _difference(rival: Reading, best: Reading) -> Remark:
    others = (mark for mark, taken in zip(rival.marks, best.marks, strict=True) if mark.role != taken.role)
    mark = next(others, None) if rival.act == best.act else None
    return _label(f"read_role_{mark.role or 'aside'}", words=mark.text) if mark else _label(f"read_as_{rival.act}")


def _label(code: str, **facts: str) -> Remark:
    return remark(code if code in catalogue() else "read_role_other" if facts else "read_as_other", **facts)
