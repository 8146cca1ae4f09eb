"""Whether a map does what each wish of its request asked."""

from collections.abc import Sequence
from dataclasses import replace

from geoagent.domain import request as rq
from geoagent.domain.attempts import Attempt
from geoagent.domain.itinerary import Itinerary
from geoagent.domain.maps import Map
from geoagent.domain.references import AnyOf, Named, Pin
from geoagent.domain.remarks import Remark, remark
from geoagent.domain.task import Task
from geoagent.domain.verdicts import Verdict
from geoagent.geoparse.containment import area_contains
from geoagent.planning.rules.filters import step_for
from geoagent.planning.rules.periods import wanted_topics
from geoagent.planning.situation import Situation
from geoagent.program.rewrites import calls
from geoagent.skills.context import Context
from geoagent.skills.maps.names import bearers
from geoagent.text.topics import is_known_topic, topic_label
from geoagent.text.wishes import label_of

_OF_A_SEARCH = (
    rq.Where, rq.Reach, rq.Interest, rq.Dates, rq.Demand, rq.Rank, rq.Omission, rq.Selection, rq.Relocation,
)  # fmt: skip
_HARMLESS = (rq.Waypoint, rq.Units, rq.Transport, rq.Length, rq.Dates, rq.Where)  # they set the scene, at the least
_FINDINGS = {rq.Where: "pins_outside", rq.Reach: "pins_outside", rq.Dates: "pins_on_other_dates"}


def verdicts_for(situation: Situation, attempt: Attempt, drawn: Map) -> tuple[Verdict, ...]:
    request = situation.request
    judged: dict[str, Verdict] = {}
    if request.goal == "trip":
        from geoagent.trips.verdicts import verdicts_on

        judged = {verdict.wish: verdict for verdict in verdicts_on(drawn, request)}
    verdicts = (judged.get(wish.id) or _verdict(wish, situation, attempt, drawn) for wish in request.wishes)
    return tuple(
        verdict
        if verdict.state == "met" or verdict.why
        else replace(verdict, why=remark("wish_is_unmet", wish=label_of(wish, request.language)))
        for wish, verdict in zip(request.wishes, verdicts, strict=True)
    )


def _verdict(wish: rq.Wish, situation: Situation, attempt: Attempt, drawn: Map) -> Verdict:
    task, label = situation.task, label_of(wish, situation.request.language)
    if isinstance(wish, rq.Suggestions):
        count = sum(place.evidence[0].kind == "model" for place in drawn.places.items)
        return (
            Verdict(wish.id, "unchecked", remark("model_named_some", count=count)) if count else Verdict(wish.id, "met")
        )
    if task.request.goal == "trip" and drawn.itinerary and not drawn.itinerary.is_past:
        return _on_the_stops(wish, situation, drawn, drawn.itinerary)
    if task.kind in ("trip", "route") or task.request.goal == "around":
        is_of_hours = task.kind == "route" and isinstance(wish, rq.Demand) and wish.key in ("open", "timing")
        if is_of_hours or (isinstance(wish, rq.Relocation) and task.request.goal not in ("trip", "around")):
            return Verdict(wish.id, "unchecked", remark("wish_is_unused", wish=label))
        words = (each for each in attempt.notices if each.code.startswith("condition_"))
        doubt = next((each for each in words if dict(each.facts).get("words") == label), None)
        return Verdict(wish.id, "unchecked", doubt) if doubt else Verdict(wish.id, "met")
    if not _is_applied(wish, task):
        return Verdict(wish.id, "unchecked", remark("wish_is_unused", wish=label))
    if not calls(attempt.draft.program, "geocode") and not task.own_program:
        return Verdict(wish.id, "met")
    if isinstance(wish, rq.Demand):
        return _on_a_demand(wish, situation, drawn)
    if why := _why_failed(wish, situation, attempt, drawn):
        return Verdict(wish.id, "failed", why)
    if why := _why_unchecked(wish, task, attempt.notices):
        return Verdict(wish.id, "unchecked", why)
    return Verdict(wish.id, "met")


def _on_the_stops(wish: rq.Wish, situation: Situation, drawn: Map, itinerary: Itinerary) -> Verdict:
    """The wishes of a trip that need more than its plan to judge. Stops that were asked for by name are exempt."""
    pins, geoparser = drawn.places.items, situation.services.geoparser
    chosen = tuple(pins[stop.number - 1] for day in itinerary.days for stop in day.stops if not stop.wishes)
    match wish:
        case rq.Demand():
            return _on_a_demand(wish, situation, replace(drawn, places=replace(drawn.places, items=chosen)))
        case rq.Where(place=Named(name=name)) if area := geoparser.locate(name):
            is_inside = all(area_contains(area, place.location, geoparser.gazetteer) for place in chosen)
            return Verdict(wish.id, "met" if is_inside else "failed")
    return Verdict(wish.id, "unchecked", remark("wish_is_unused", wish=label_of(wish, situation.request.language)))


def _is_applied(wish: rq.Wish, task: Task) -> bool:
    request = task.request
    if isinstance(wish, rq.Waypoint):
        is_idle = wish.role == "via" if request.goal == "measure" else request.goal == "search" and wish.role == "shown"
        return not is_idle
    if isinstance(wish, _HARMLESS):
        return True
    if request.goal == "search" or (request.goal in ("locate", "midpoint") and wanted_topics(request)):
        return isinstance(wish, _OF_A_SEARCH)
    if request.goal == "compare":
        return isinstance(wish, rq.Rank) and wish.by in ("nearest", "farthest")
    return isinstance(wish, rq.Demand) and request.asked is not None


def _on_a_demand(demand: rq.Demand, situation: Situation, drawn: Map) -> Verdict:
    """Its filter runs again on the pins that are left, whoever wrote the program."""
    ctx = Context(services=situation.services)
    skill, arguments = step_for(demand, situation.task, situation.services)
    kept = situation.skills[skill].function(ctx, places=drawn.places, **arguments)
    if len(kept.items) < len(drawn.places.items):
        return Verdict(demand.id, "failed", remark("wish_is_unmet", wish=arguments["words"]))
    return Verdict(demand.id, "unchecked", ctx.notices[0]) if ctx.notices else Verdict(demand.id, "met")


def _why_failed(wish: rq.Wish, situation: Situation, attempt: Attempt, drawn: Map) -> Remark | None:
    places, language = drawn.places.items, situation.request.language
    is_broken = False
    match wish:
        case rq.Where() | rq.Reach() | rq.Dates():
            return finding.remark if (finding := attempt.found(_FINDINGS[type(wish)])) else None
        case rq.Interest(stance="unwanted", topic=topic) | rq.Omission(place=AnyOf(topic=topic)):
            is_broken = any(topic in place.topics for place in places)
        case rq.Interest(topic=topic):
            is_alone = len(wanted_topics(situation.request)) == 1 or not is_known_topic(topic)
            is_narrowed = situation.request.having(rq.Selection) or any(
                e.count for e in situation.request.having(rq.Rank)
            )
            if not any(is_alone or is_narrowed or topic in place.topics for place in places):
                return remark("nothing_on_topic", topic=topic_label(topic, language))
        case rq.Omission(place=Pin(id=pin_id)):
            is_broken = any(place.id == pin_id for place in places)
        case rq.Omission(place=Named(name=name)) if not calls(attempt.draft.program, "filter_by_name"):
            is_broken = bool(bearers(name, places, situation.services.geoparser, drawn.places.area))
        case rq.Rank(count=int(count)):
            is_broken = len(places) > count
    return remark("wish_is_unmet", wish=label_of(wish, language)) if is_broken else None


def _why_unchecked(wish: rq.Wish, task: Task, notices: Sequence[Remark]) -> Remark | None:
    label = label_of(wish, task.request.language)
    match wish:
        case rq.Rank():
            return next((each for each in notices if each.code == "rank_unknown"), None)
        case rq.Omission(place=Named(name=name)):
            return unknown if (unknown := remark("name_matches_no_pin", name=name)) in notices else None
        case rq.Omission(place=place) if not isinstance(place, Pin | AnyOf):
            return remark("wish_is_unused", wish=label)
        case rq.Where(relation="in" | "near") | rq.Reach() | rq.Dates(excluded=False) | rq.Interest(stance="wanted"):
            could_widen = any(
                calls(task.own_program, skill) for skill in ("search", "filter_by_area", "filter_by_date")
            )
            return remark("only_narrowed", wish=label) if could_widen and wish.source != "default" else None
    return None
