"""How much sense a reading makes, once it is turned into edits.

Each figure multiplies the tagger's odds, so a reading that makes little sense still wins where no other is likely.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import prod

from geoagent.domain import edits as ed
from geoagent.domain import request as rq
from geoagent.domain.errors import NeedsInputError
from geoagent.domain.message import Message
from geoagent.domain.references import Named, identity
from geoagent.domain.revision import History, apply
from geoagent.reading.utterance import Utterance
from geoagent.text.topics import is_known_topic

_ODD, _UNLIKELY, _ABSURD = 0.5, 0.2, 0.05
# These tell of a misreading. Any other question back is a sound reading of an unfinished or impossible wish.
_ASKING_BACK = {"read_unclear_change": _ABSURD} | dict.fromkeys(
    ("read_not_on_the_map", "read_not_in_the_plan", "read_which_place", "read_what_to_map", "read_no_such_pin"),
    _UNLIKELY,
)
_AN_EVERYDAY_WORD = 2.5  # as a frequency
_STANCES = {"not": "against", "seen": "against", "only": "only", "keep": "only"}  # "A and B" share theirs


def sense_of(message: Message, said: Utterance) -> float:
    if message.question_back:
        return _ASKING_BACK.get(message.question_back.remark.code, 1.0)
    is_only_thanks = said.says("thanks") and not any(each.type in ("date", "clock") for each in said.marks)
    if said.act in ("chat", "other") and said.act != next(iter(said.tagged.acts)) and not is_only_thanks:
        return _ABSURD  # doing nothing never fails, so it must not gain where the others do
    return prod((*_of_the_marks(said), *_of_the_edits(message, said)))


def _of_the_marks(said: Utterance) -> Iterator[float]:
    unread = said.unread()
    yield from (_ODD for mark in said.marks if mark.span in unread and mark.role != "unread")
    for mark in (each for each in said.marks if each.type == "place" and each.role != "aside"):
        if (
            mark.text.islower()
            and mark.has("thanks")
            and not any(said.says(each, mark) for each in ("in", "near", "to"))
        ):
            yield _UNLIKELY  # "ooh nice"
    shown = [each for each in said.marks if each.role == "show" and said.act == "locate"]
    for mark in (each for each in said.marks if each.type == "topic" and each.role == "aside" and each.has("topic")):
        yield from (_ABSURD for each in shown if mark.gap_to(each) <= 1)  # it is part of what is asked for
    if (
        said.says_a("amount", "more")
        and said.says_a("amount", "fewer")
        and not (said.says("less") or said.says("drop"))
    ):
        yield _ABSURD
    if said.says_a("amount", "later", "earlier") and said.says_a("date", "drop", "free") and not said.says("drop"):
        yield _ABSURD  # the day is why the trip is put off
    if said.says_a("date", "drop") and any(len(m.units) == 1 and m.role in ("stops", "count") for m in said.marks):
        yield _ABSURD  # it is the days that are left
    for one, other in pairwise(said.marks):
        gap = said.between(one, other)
        is_listed = one.type == other.type != "flag" and len(gap) == 1 and "and" in gap[0].classes
        if is_listed and _STANCES.get(one.role) != _STANCES.get(other.role):
            yield _UNLIKELY


def _of_the_edits(message: Message, said: Utterance) -> Iterator[float]:
    wishes = [edit.wish for edit in message.edits if isinstance(edit, ed.Add | ed.Replace)]
    for wish in wishes:
        if isinstance(wish, rq.Interest) and not is_known_topic(wish.topic) and wish.topic[0] != '"':
            yield _ODD if len(wishes) < 3 else _UNLIKELY
        place = wish.place if isinstance(wish, rq.Where | rq.Waypoint) else None
        if isinstance(place, Named) and not said.locate(place.name):
            is_a_word = place.name.islower() and said.geoparser.gazetteer.frequency(place.name) > _AN_EVERYDAY_WORD
            yield _ABSURD / 2 if is_a_word else _UNLIKELY
    if {*_subjects(wishes, refused=True)} & {*_subjects(wishes, refused=False)}:
        yield _ABSURD
    is_only_a_taste = len(wishes) == len(message.edits) > 0 and all(isinstance(each, rq.Interest) for each in wishes)
    if said.standing.plan and is_only_a_taste and said.says("change") and not said.says_a("topic", "old", "not"):
        yield _ABSURD  # "swap the two museums" asks for no more of them
    asked = [edit.question for edit in message.edits if isinstance(edit, ed.Ask)]
    if len(message.edits) == len(asked) == 1 and asked[0].about == "details" and not asked[0].places:
        yield _UNLIKELY
    if not message.edits or any(isinstance(edit, ed.Undo | ed.Redo | ed.Ask | ed.PlanEdit) for edit in message.edits):
        return
    try:
        request = apply(History(request=said.setting.request), message.edits).request or rq.Request()
    except NeedsInputError:
        yield _ABSURD
        return
    standing = said.setting.request
    is_idle = standing and {each.bare for each in request.wishes} == {each.bare for each in standing.wishes}
    if _lacks_a_place(request, said) or (is_idle and said.act == "change"):
        yield _UNLIKELY
    if request.having(rq.Transport) and any(each.relation == "between" for each in request.having(rq.Where)):
        yield _ODD  # a route can stop on the way, and says how to go


def _subjects(wishes: list[rq.Wish], *, refused: bool) -> Iterator[object]:
    for wish in wishes:
        if isinstance(wish, rq.Interest) and not wish.on and (wish.stance == "unwanted") == refused:
            yield wish.topic
        elif isinstance(wish, rq.Where) and (wish.relation == "outside") == refused:
            yield identity(wish.place)


def _lacks_a_place(request: rq.Request, said: Utterance) -> bool:
    places = [each for each in request.wishes if isinstance(each, rq.Where | rq.Waypoint) and _is_to_the_point(each)]
    if request.goal in ("measure", "route", "compare", "midpoint"):
        return len(places) + said.setting.has_here < 2
    is_needless = said.setting.has_here or said.setting.brings_files or said.setting.request
    return request.goal in ("search", "trip", "locate") and not (places or is_needless)


def _is_to_the_point(wish: rq.Where | rq.Waypoint) -> bool:
    return wish.relation != "outside" if isinstance(wish, rq.Where) else wish.role != "home"
