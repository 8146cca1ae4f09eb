"""Whether a map does what each wish of its request asked. One that nothing here speaks of is `unchecked`."""

from dataclasses import replace

from geoagent.domain import request as rq
from geoagent.domain.attempts import Attempt
from geoagent.domain.itinerary import Itinerary
from geoagent.domain.maps import Map
from geoagent.domain.places import Place
from geoagent.domain.references import Named, Pin
from geoagent.domain.remarks import Remark, remark
from geoagent.domain.verdicts import Verdict
from geoagent.geoparse.containment import area_contains
from geoagent.planning.rules.filters import Filter, filter_for
from geoagent.planning.situation import Situation
from geoagent.program.rewrites import calls
from geoagent.skills.context import Context
from geoagent.skills.corrections.identity import entries_for, recognised
from geoagent.skills.maps.names import bearers
from geoagent.text.topics import is_known_topic, topic_label
from geoagent.text.wishes import label_of


def verdicts_for(situation: Situation, attempt: Attempt, drawn: Map) -> tuple[Verdict, ...]:
    request, judge = situation.request, _Judge(situation, attempt, drawn)
    of_the_plan: dict[str, Verdict] = {}
    if request.goal == "trip":
        from geoagent.trips.verdicts import verdicts_on

        of_the_plan = {verdict.wish: verdict for verdict in verdicts_on(drawn, request)}
    return tuple(of_the_plan.get(wish.id) or judge.verdict(wish) for wish in request.wishes)


def with_added_wishes(verdicts: tuple[Verdict, ...], settled: rq.Request, drawn: Map) -> tuple[Verdict, ...]:
    """Settling a plan writes its length, its dates and each stay into the request. These are judged too."""
    from geoagent.trips.verdicts import verdicts_on

    judged = {verdict.wish for verdict in verdicts}
    return (*verdicts, *(verdict for verdict in verdicts_on(drawn, settled) if verdict.wish not in judged))


class _Judge:
    def __init__(self, situation: Situation, attempt: Attempt, drawn: Map) -> None:
        self._situation, self._attempt, self._drawn = situation, attempt, drawn
        self._task, self._request, self._pins = situation.task, situation.request, drawn.places.items

    def verdict(self, wish: rq.Wish) -> Verdict:
        goal, itinerary = self._request.goal, self._drawn.itinerary
        if isinstance(wish, rq.Suggestions):
            count = sum(place.evidence[0].kind == "model" for place in self._pins)
            return _doubted(wish, remark("model_named_some", count=count) if count else None)
        if goal == "trip" and itinerary and not itinerary.is_past:
            verdict = self._of_the_stops(wish, itinerary)
        elif goal == "search" or (goal in ("locate", "midpoint") and calls(self._attempt.draft.program, "geocode")):
            verdict = self._of_a_search(wish)
        else:
            verdict = self._as_planned(wish)
        if verdict is None and not (goal == "trip" and itinerary) and _sets_the_scene(wish, goal):
            return Verdict(wish.id, "met")
        return verdict or _doubted(wish, remark("wish_is_unused", wish=self._label(wish)))

    def _of_the_stops(self, wish: rq.Wish, itinerary: Itinerary) -> Verdict | None:
        """The wishes of a trip that need more than its plan to judge. Stops that were asked for by name are exempt."""
        geoparser = self._situation.services.geoparser
        chosen = tuple(self._pins[stop.number - 1] for day in itinerary.days for stop in day.stops if not stop.wishes)
        match wish:
            case rq.Where(place=Named(name=name)) if area := geoparser.locate(name):
                return self._held(wish, all(area_contains(area, each.location, geoparser.gazetteer) for each in chosen))
        step = filter_for(wish, self._task, self._situation.services)
        return step and self._filtered_again(wish, step, chosen)

    def _of_a_search(self, wish: rq.Wish) -> Verdict | None:
        if step := filter_for(wish, self._task, self._situation.services):
            return self._filtered_again(wish, step, self._pins)
        match wish:
            case rq.Where() | rq.Reach() | rq.Dates():
                finding = self._attempt.found("pins_on_other_dates" if isinstance(wish, rq.Dates) else "pins_outside")
                return Verdict(wish.id, "failed", finding.remark) if finding else self._unless_only_narrowed(wish)
            case rq.Interest():
                return self._on_a_topic(wish)
            case rq.Omission(place=Pin(id=pin_id)):
                return self._held(wish, all(place.id != pin_id for place in self._pins))
            case rq.Omission(place=Named(name=name)) if calls(self._attempt.draft.program, "filter_by_name"):
                unknown = remark("name_matches_no_pin", name=name)
                return _doubted(wish, unknown if unknown in self._attempt.notices else None)
            case rq.Omission(place=Named(name=name)):
                geoparser = self._situation.services.geoparser
                return self._held(wish, not bearers(name, self._pins, geoparser, self._drawn.places.area))
            case rq.Rank(count=int(count)) if len(self._pins) > count:
                return self._held(wish, False)
            case rq.Rank():
                doubts = (e for e in self._attempt.notices if e.code in ("rank_unknown", "rank_among_known"))
                return _doubted(wish, next(doubts, None))
            case rq.Selection():
                return self._held(wish, len(recognised(self._pins, **entries_for(wish.pins))) == len(self._pins))
            case rq.Relocation():
                return self._held(wish, self._is_moved(wish))
        return None

    def _as_planned(self, wish: rq.Wish) -> Verdict | None:
        """Those that the program for any other goal takes in. Its notices tell what no source could say."""
        request = self._request
        has_stops = request.goal == "around" or (request.goal == "route" and bool(request.wanted_topics))
        match request.goal, wish:
            case "route", rq.Demand(key="open" | "timing"):
                return None
            case _, rq.Demand() if has_stops:
                notices = (each for each in self._attempt.notices if ("words", self._label(wish)) in each.facts)
                return _doubted(wish, next(notices, None))
            case _, rq.Interest() | rq.Omission() if has_stops:
                return Verdict(wish.id, "met")
            case "around", rq.Relocation():
                return self._held(wish, self._is_moved(wish))
            case (
                ("around", rq.Reach(at_least=False) | rq.Underway())
                | ("recap", rq.Omission(why="unwanted"))
                | ("locate", rq.Interest(stance="wanted"))
                | ("compare", rq.Rank(by="nearest" | "farthest"))
            ):
                return Verdict(wish.id, "met")
            case _, rq.Demand() if request.asked:  # it is the question
                return Verdict(wish.id, "met")
        return None

    def _filtered_again(self, wish: rq.Wish, step: Filter, pins: tuple[Place, ...]) -> Verdict:
        """On the pins that are left, whoever wrote the program."""
        ctx, places = Context(services=self._situation.services), replace(self._drawn.places, items=pins)
        kept = self._situation.skills[step.skill].function(ctx, places=places, **step.arguments)
        return self._held(wish, False) if len(kept.items) < len(pins) else _doubted(wish, next(iter(ctx.notices), None))

    def _on_a_topic(self, wish: rq.Interest) -> Verdict:
        request, topic = self._request, wish.topic
        is_alone = len(request.wanted_topics) == 1 or not is_known_topic(topic)
        is_narrowed = request.having(rq.Selection) or any(each.count for each in request.having(rq.Rank))
        if any(is_alone or is_narrowed or topic in place.topics for place in self._pins):
            return self._unless_only_narrowed(wish)
        return Verdict(wish.id, "failed", remark("nothing_on_topic", topic=topic_label(topic, request.language)))

    def _unless_only_narrowed(self, wish: rq.Wish) -> Verdict:
        """The user's own program is not searched again for a wish that could have found more."""
        match wish:
            case (
                rq.Where(relation="in" | "near") | rq.Reach() | rq.Dates(excluded=False) | rq.Interest(stance="wanted")
            ):
                limits = (calls(self._task.own_program, s) for s in ("search", "filter_by_area", "filter_by_date"))
                if wish.source != "default" and any(limits):
                    return _doubted(wish, remark("only_narrowed", wish=self._label(wish)))
        return Verdict(wish.id, "met")

    def _is_moved(self, wish: rq.Relocation) -> bool:
        """A later word on the pin overrules it, and a pin may already lie in the place that is named."""
        *_, last = (each for each in self._request.having(rq.Relocation) if each.pin.id == wish.pin.id)
        meant = recognised(self._pins, **entries_for([wish.pin]))
        at = next((place.location for place in self._pins if place.id in meant), None)
        if at is None or wish is not last or isinstance(wish.to, Named):
            return True
        return at.is_the_users if wish.to else bool(wish.location) and (at.id == wish.location) == bool(wish.rival)

    def _held(self, wish: rq.Wish, holds: bool) -> Verdict:
        why = None if holds else remark("wish_is_unmet", wish=self._label(wish))
        return Verdict(wish.id, "met" if holds else "failed", why)

    def _label(self, wish: rq.Wish) -> str:
        return label_of(wish, self._request.language)


def _doubted(wish: rq.Wish, doubt: Remark | None) -> Verdict:
    return Verdict(wish.id, "unchecked" if doubt else "met", doubt)


def _sets_the_scene(wish: rq.Wish, goal: rq.Goal) -> bool:
    """It tells how to read the other wishes, and asks nothing of the pins."""
    match wish:
        case rq.Waypoint(role=role):
            return (goal, role) not in (("measure", "via"), ("search", "shown"))
        case rq.Where(relation=relation):
            return relation != "outside"
    return isinstance(wish, rq.Units | rq.Transport | rq.Length | rq.Dates)
