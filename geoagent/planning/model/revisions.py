"""The request as the model would have it after a look. The rules plan it again, and inspection says if it stands."""

import unicodedata
from dataclasses import replace
from typing import Any

from geoagent.domain import edits as ed
from geoagent.domain import request as rq
from geoagent.domain.attempts import Attempt, Draft
from geoagent.domain.errors import InputError, NeedsInputError
from geoagent.domain.maps import Map
from geoagent.domain.references import Named, Span
from geoagent.domain.remarks import remark
from geoagent.domain.revision import History, added, apply
from geoagent.geoparse.geoparser import Geoparser
from geoagent.planning import trips
from geoagent.planning.model.programs import with_the_model_reading
from geoagent.planning.rules import definite, plan_by_rules
from geoagent.planning.situation import Situation
from geoagent.planning.suggestions import subject_of
from geoagent.program.rewrites import calls
from geoagent.skills.maps.names import is_that_name
from geoagent.skills.tables import pin_labels
from geoagent.text import notation
from geoagent.text.normalise import name_key
from geoagent.text.replies import objects_under, plain_words, text_under
from geoagent.text.topics import is_known_topic

REFUSALS = (InputError, NeedsInputError)
_FEW_PINS, _FEW_STOPS_A_DAY, _MOST_NAMED, _MOST_EDITS, _A_WORD_BYTES = 5, 3, 12, 20, 5
_THE_USERS_ALONE = ("new", "set_goal", "ask", "undo", "redo", "restore", "selection", "relocation", "plan_pins")


def may_name_places(situation: Situation, drawn: Map) -> bool:
    """Where the sources give too little. The user's files are all that is searched, and a change adds nothing."""
    task, request, count = situation.task, situation.request, len(drawn.places.items)
    if request.goal not in ("search", "trip") or task.inputs.files or task.own_program or (task.before and count):
        return False
    rank, topics = request.last(rq.Rank), subject_of(request).split(", ")
    enough = _FEW_STOPS_A_DAY * len(drawn.itinerary.days) if drawn.itinerary else (rank and rank.count) or _FEW_PINS
    return count < enough or not all(is_known_topic(topic) for topic in topics if topic)


def revised(situation: Situation, attempt: Attempt, drawn: Map, reply: dict[str, Any]) -> Draft | None:
    """None where it revises nothing. Raises one of REFUSALS."""
    request, words = situation.request, unicodedata.normalize("NFKC", situation.question)
    edits, spans = [], []
    for item in objects_under("edits", reply)[:_MOST_EDITS]:
        if item.get("do") in _THE_USERS_ALONE:
            raise InputError(f"only the user may `{item['do']}`")
        spans.append(span := notation.cited(item.get("words"), words))
        edits.append(notation.edit_from(item, pin_labels(drawn), span, "model"))
    known = _known(reply, drawn) if may_name_places(situation, drawn) else ()
    if not (edits or known):
        return None
    is_of_the_plan = any(isinstance(edit, ed.PlanEdit | ed.Drop) for edit in edits)
    start = trips.settled(request, drawn) if is_of_the_plan else request
    after = apply(History(request=start), edits).request or request
    for old in (wish for wish in start.wishes if wish.source in ("words", "control") and wish not in after.wishes):
        if not any(_keeps(old, new, situation.services.geoparser) for new in after.wishes):
            raise InputError(f"it loses the user's wish {old.id}")
    if known:
        after = added(after, rq.Suggestions(places=known, topic=subject_of(after), source="model"))
    task = replace(situation.task, request=replace(after, asked=request.asked, unread=request.unread))
    task = replace(task, request=definite(task, situation.services))
    if (draft := plan_by_rules(task, situation.services)) is None:
        return None
    if calls(attempt.draft.program, "extract_places_with_model"):
        draft = with_the_model_reading(draft)
    told = [remark("model_mended", why=plain_words(text_under("seen", reply)).rstrip(".。"))] * bool(edits)
    shows_why = any(span and _spare(span, request) >= _A_WORD_BYTES for span in spans)
    return replace(
        draft,
        author="model",
        role="refinement",
        parent=attempt.number,
        notices=(*attempt.draft.notices, *told),
        request=task.request,
        cites_words=shows_why,
    )


def _known(reply: dict[str, Any], drawn: Map) -> tuple[rq.Suggested, ...]:
    """The town that was searched is no find."""
    searched = name_key(drawn.places.area.anchor.name) if drawn.places.area else ""
    given = (
        {key: plain_words(text_under(key, item, 200)) for key in ("name", "within", "why", "usually")}
        for item in objects_under("known", reply)[:_MOST_NAMED]
    )
    named = (each for each in given if notation.is_a_name(each["name"]) and notation.is_a_name(each["within"]))
    return tuple(rq.Suggested(**each) for each in named if name_key(each["name"]) != searched)


def _keeps(old: rq.Wish, new: rq.Wish, geoparser: Geoparser) -> bool:
    """A name may gain a qualifier, and a town of a trip may be given other days."""
    place, other = getattr(old, "place", None), getattr(new, "place", None)
    if isinstance(place, Named) and isinstance(other, Named) and type(old) is type(new):
        facts = ("role", "relation", "at", "booked", *(() if isinstance(old, rq.Where) else ("on",)))
        is_as_it_was = all(getattr(old, fact, None) == getattr(new, fact, None) for fact in facts)
        return is_as_it_was and is_that_name(place.name, other.name, geoparser)
    return new.bare == old.bare


def _spare(span: Span, request: rq.Request) -> int:
    """How much it cites beyond the words of the standing wishes."""
    words = name_key(span.text)
    names = (each.name for each in notation.references_in(request.wishes) if isinstance(each, Named))
    for used in (*(each.text for wish in request.wishes for each in wish.cited), *names):
        words = words.replace(name_key(used), "")
    return len(words.encode())
