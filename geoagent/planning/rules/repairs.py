"""Second attempts, where a finding shows that another reading could help."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from geoagent.domain.attempts import Attempt, Draft
from geoagent.domain.maps import Map
from geoagent.domain.reach import reach_of
from geoagent.domain.references import Named
from geoagent.domain.remarks import remark
from geoagent.domain.request import Rank, Waypoint, Where
from geoagent.domain.revision import added
from geoagent.planning.inspection.checks import crowd_centre
from geoagent.planning.rules import plan_by_rules
from geoagent.planning.rules.areas import searched_areas
from geoagent.planning.rules.namesakes import renamed
from geoagent.planning.rules.places import write_locating
from geoagent.planning.situation import Situation
from geoagent.text.areas import label_in

_RIVALS_TRIED = 2
_STILL_NEAR_KM, _THE_NEAREST_KM = 25.0, 150.0


def repairs(situation: Situation, attempt: Attempt) -> tuple[Draft, ...]:
    """The drafts that have not been tried yet."""
    drafts = [_near_the_crowd(situation, attempt), _further_out(situation, attempt)]
    if attempt.question_back and situation.request.goal == "locate":
        drafts.append(plan_by_rules(situation.task, situation.services, partial(write_locating, in_the_sources=True)))
    if attempt.found("no_pins"):
        drafts += namesake_drafts(situation, attempt)
    tried = {each.draft.program for each in situation.attempts}
    return tuple(replace(each, parent=attempt.number) for each in drafts if each and each.program not in tried)


def _near_the_crowd(situation: Situation, attempt: Attempt) -> Draft | None:
    """A pin far from all the others may be a namesake of a place among them."""
    task, drawn = situation.task, situation.map_of(attempt)
    if drawn is None or not attempt.found("pins_far_from_the_rest") or task.before or task.request.having(Waypoint):
        return None
    for town in situation.services.geoparser.gazetteer.nearest(crowd_centre(drawn.places.items).point):
        request = added(task.request, Waypoint(place=Named(name=town.label), role="from", source="default"))
        if draft := plan_by_rules(replace(task, request=request), situation.services):
            thought = f"Most pins are around {town.label}; read the other names near there."
            return replace(draft, thought=thought, request=request)
    return None


def _further_out(situation: Situation, attempt: Attempt) -> Draft | None:
    """The radius of "near" was a guess. A lake or a castle is seldom as near as a cafe."""
    request, drawn = situation.request, situation.map_of(attempt)
    reach, rank = reach_of(request), request.last(Rank)
    if not (drawn and reach and reach.km and reach.source == "default") or situation.task.inputs.files:
        return None
    is_for_the_nearest = rank is not None and rank.by == "nearest"
    km = _THE_NEAREST_KM if is_for_the_nearest else _STILL_NEAR_KM
    is_near = is_for_the_nearest or all(each.relation == "near" for each in searched_areas(situation.task))
    anchor = drawn.places.area.anchor.name if drawn.places.area else ""
    others = sum(place.name != anchor for place in drawn.places.items)
    if others >= ((rank and rank.count) or 1) or reach.km >= km or not is_near:
        return None
    request = added(request, replace(reach, km=km))
    draft = plan_by_rules(replace(situation.task, request=request), situation.services)
    return draft and replace(draft, thought=f"Too little lies within {reach.km:g} km; look further.", request=request)


def namesake_drafts(situation: Situation, attempt: Attempt) -> Iterator[Draft]:
    """The same request about each other place that its name could mean. A follow-up keeps to its place."""
    task, drawn, wheres = situation.task, situation.map_of(attempt), searched_areas(situation.task)
    area, language = drawn.places.area if drawn else None, task.request.language
    before = situation.services.artifacts.outcome(task.before) if task.before else None
    was = before.places.area if isinstance(before, Map) else None
    if area is None or len(wheres) != 1 or task.request.goal != "search" or (was and was.anchor == area.anchor):
        return
    where = next(each for each in task.request.wishes if each.id == wheres[0].id)
    assert isinstance(where, Where)
    for rival in area.rivals[:_RIVALS_TRIED]:
        request = renamed(task.request, where, Named(name=rival.label))
        if draft := plan_by_rules(replace(task, request=request), situation.services):
            notice = remark("took_namesake", chosen=label_in(rival, language), first=label_in(area.anchor, language))
            thought = f"The name could also mean {rival.label}."
            yield replace(draft, thought=thought, notices=(notice,), request=request)
