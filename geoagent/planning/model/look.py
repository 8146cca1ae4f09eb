"""The model looks at a map. It can revise the request, name places and challenge pins; it cannot clear a finding."""

from dataclasses import replace
from functools import partial
from typing import Any, get_args

from geoagent.domain.attempts import Attempt, Draft, Sketch, Step
from geoagent.domain.errors import ServiceError
from geoagent.domain.maps import Map
from geoagent.domain.remarks import Remark, remark
from geoagent.planning.inspection.verdicts import verdicts_for
from geoagent.planning.model import brief
from geoagent.planning.model.revisions import REFUSALS, may_name_places, revised
from geoagent.planning.situation import Situation, refinement
from geoagent.ports.chat import Message, PicturesRefusedError
from geoagent.program.rewrites import continued
from geoagent.skills import tables
from geoagent.skills.descriptions import counted
from geoagent.skills.maps.challenges import Claim
from geoagent.text import notation
from geoagent.text.areas import describe_area
from geoagent.text.messages import say
from geoagent.text.replies import json_object_in, objects_under, plain_words, strict_object, text_under
from geoagent.text.templates import prompt

_MAX_CHALLENGES = 10
_TEXT = {"type": "string"}
_CHALLENGE = strict_object(
    pin={"type": "integer"},
    claim={"type": "string", "enum": list(get_args(Claim))},
    why=_TEXT,
    quote=_TEXT,
    rival={"type": ["integer", "null"]},
)
_SCHEMA = strict_object(
    seen=_TEXT,
    edits=notation.EDITS_SCHEMA,
    challenges={"type": "array", "items": _CHALLENGE},
    known={"type": "array", "items": strict_object(name=_TEXT, within=_TEXT, why=_TEXT, usually=_TEXT)},
)


def look(situation: Situation, attempt: Attempt) -> tuple[Attempt, Remark | None]:
    """The attempt with the look in its record, and a notice where the model could not be used."""
    situation, drawn = situation.about(attempt), situation.map_of(attempt)
    assert drawn and attempt.outcome
    sketch = Sketch(id=attempt.outcome, caption="What the model was shown")
    reply, notice = _ask(situation, attempt, drawn, sketch)
    seen = plain_words(text_under("seen", reply))
    challenges = [each for item in objects_under("challenges", reply) if (each := _challenge(item, drawn))]
    challenges = list({each["pin"]: each for each in challenges}.values())[:_MAX_CHALLENGES]
    thought = "; ".join(str(each["why"]) for each in challenges) or seen
    mendings, result = [], counted(len(challenges), "challenge")
    try:
        if revision := revised(situation, attempt, drawn, reply):
            mendings.append(replace(revision, thought=seen))
            result += ", and a revised request"
    except REFUSALS as error:
        result += f"; its revision was refused: {error}"
    if challenges:
        doubted = challenged(attempt, challenges, thought)
        both = (replace(each, program=_with_challenges(each.program, challenges)) for each in mendings[:1])
        mendings = [*both, *mendings, doubted]
    step = Step(
        observation=seen or "The numbered pins and their table.",
        thought=thought or "Does the picture show anything that code missed?",
        action="look at the sketch",
        result=say(notice) if notice else result,
        sketches=(sketch,),
        attempt=attempt.number,
    )
    return replace(attempt, steps=(*attempt.steps, step), mendings=tuple(mendings), looked_at=True), notice


def _ask(situation: Situation, attempt: Attempt, drawn: Map, sketch: Sketch) -> tuple[dict[str, Any], Remark | None]:
    request, area = situation.request, drawn.places.area
    rivals = "".join(f"; its name could also mean {rival.label}" for rival in (area.rivals[:3] if area else ()))
    text = prompt(
        brief.PACKAGE,
        "look",
        question=situation.question,
        wishes=tables.wish_table(request, tables.pin_labels(drawn), verdicts_for(situation, attempt, drawn)),
        area=f"{describe_area(area, 'en')} ({area.anchor.label}{rivals})" if area else "none was asked for",
        findings=brief.faults_text(attempt) or "nothing",
        table="\n".join(filter(None, (tables.pin_table(drawn), _the_way(drawn)))),
        notation=notation.described(trip=request.goal == "trip", plan=request.goal == "trip"),
        knowing=f"\n{prompt(brief.PACKAGE, 'know')}\n" if may_name_places(situation, drawn) else "",
    )
    is_shown = situation.services.shows_sketches and drawn.places.items
    ask = partial(situation.model.reply, schema=_SCHEMA, max_tokens=1500 if may_name_places(situation, drawn) else 600)
    try:
        try:
            written = ask([Message("user", text, (brief.picture_of(sketch, situation),) if is_shown else ())])
        except PicturesRefusedError:
            written = ask([Message("user", text)])
        reply = json_object_in(written.text)
    except ServiceError as error:
        return {}, remark("model_failed", cause=error.cause)
    return (
        (reply, None) if reply and reply.keys() & {"challenges", "edits", "known"} else ({}, remark("model_unusable"))
    )


def _the_way(drawn: Map) -> str:
    return tables.timetable_text(drawn) or " ".join(map(say, drawn.summary[:2]))[:400]


def _challenge(item: dict[str, Any], drawn: Map) -> dict[str, object] | None:
    number, rival, claim = item.get("pin"), item.get("rival"), text_under("claim", item)
    if type(number) is not int or not 1 <= number <= len(drawn.places.items):
        return None
    place = drawn.places.items[number - 1]
    return {
        "pin": place.id,
        "claim": claim if claim in get_args(Claim) else "other",
        "why": plain_words(text_under("why", item, 160)),
        "quote": text_under("quote", item),
        "rival": rival if type(rival) is int and 1 <= rival <= len(place.rivals) else None,
    }


def _with_challenges(program: str, challenges: list[dict[str, object]]) -> str:
    for challenge in challenges:
        program = continued(program, "challenge_pin", "map", **challenge)
    return program


def challenged(attempt: Attempt, challenges: list[dict[str, object]], thought: str) -> Draft:
    """The attempt's program with the challenges put to code, by pin id so that numbers may shift."""
    return refinement(attempt, _with_challenges(attempt.draft.program, challenges), "model", thought)
