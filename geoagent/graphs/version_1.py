"""Threads that format version 1 stored, with a reading in each turn, migrated when they are next spoken to."""

import json
import re
from collections.abc import Callable, Iterator
from datetime import date, time
from functools import reduce
from itertools import takewhile
from typing import Any

from geoagent.domain import request as rq
from geoagent.domain.codec import adapter_for, encode, version_of
from geoagent.domain.errors import NotFoundError
from geoagent.domain.inputs import Inputs
from geoagent.domain.maps import Map
from geoagent.domain.problems import Problem
from geoagent.domain.references import AnyOf, Here, Named, Pin, PlaceRef, Position
from geoagent.domain.revision import added
from geoagent.domain.verdicts import Verdict
from geoagent.graphs.state import Earlier, State
from geoagent.graphs.threads import Memory, remember
from geoagent.planning import trips
from geoagent.skills.context import Services
from geoagent.skills.corrections.identity import parted
from geoagent.skills.maps.filters import WEEKDAYS
from geoagent.skills.tables import pin_for
from geoagent.text.topics import split_query

Json = dict[str, Any]
_PLAIN_DEMANDS = (
    "free", "cheap", "wheelchair", "family", "indoor", "outdoor", "vegetarian", "vegan", "halal", "gluten_free", "dogs",
    "wifi", "open_late", "open_always",
)  # fmt: skip


def migrated(state: State, services: Services) -> State:
    """The change to the state, if it needs one. Only the turns whose maps undo can reach get a memory."""
    stored = state.get("earlier", [])
    if not (old := [json.loads(each)["value"] for each in stored if version_of(each) == 1]):
        return {}
    standing: list[Json] = []
    for turn in old:
        intent = turn["intent"]
        effect = (intent.get("feedback") or {}).get("effect", "change")
        if turn.get("is_map") and effect != "aside" and intent.get("kind") != "other":
            standing[len(standing) - min(len(standing), 2 * (effect == "undo")) :] = [turn]
    earlier: list[Earlier] = []
    for turn in standing:
        try:
            memory = _memory(turn, tuple(each.answer for each in earlier if each.effect == "change"), services)
        except NotFoundError:
            continue
        remember(memory, services.artifacts)
        is_a_glance = memory.request.goal == "around" and bool(earlier)
        earlier.append(
            Earlier(answer=memory.answer, effect="glance" if is_a_glance else "change", inputs=memory.inputs)
        )
    since = takewhile(lambda turn: turn not in standing, reversed(old))
    earlier += reversed([Earlier(answer=turn["answer"]) for turn in since])
    return {"earlier": [*map(encode, earlier), *(each for each in stored if version_of(each) != 1)]}


def _memory(turn: Json, past: tuple[str, ...], services: Services) -> Memory:
    intent, drawn = turn["intent"], services.artifacts.outcome(turn["outcome"])
    assert isinstance(drawn, Map)
    is_own = turn.get("is_program") or (intent.get("feedback") or {}).get("is_own_program")
    request = (
        rq.Request(language=drawn.language, title=drawn.title[:300]) if is_own else _request(intent, drawn, services)
    )
    return Memory(
        answer=turn["answer"],
        request=request,
        today=date.fromisoformat(intent["today"]),
        inputs=adapter_for(Inputs).validate_python(intent.get("inputs", {})),
        program=turn["program"],
        own_program=turn["program"] if is_own else "",
        outcome=turn["outcome"],
        verdicts=tuple(Verdict(wish.id, "met") for wish in request.wishes),
        past=past,
    )


def _request(intent: Json, drawn: Map, services: Services) -> rq.Request:
    kind, trip, problem = intent.get("kind", "find"), intent.get("trip"), intent.get("problem")
    occasion = (trip or {}).get("occasion", "trip" if kind == "trip" else None)
    goal = "problem" if problem else occasion or ("search" if kind == "find" else kind)
    request = rq.Request(
        goal=goal,  # type: ignore[arg-type]
        language=intent.get("language", "en"),
        title=drawn.title[:300],
        problem=Problem(**problem) if problem else None,
    )
    wishes = (
        *_places(intent, goal, drawn),
        *_subjects(intent),
        *(wish for condition in intent.get("conditions", ()) for wish in _conditions(condition)),
        *(w for each in (intent.get("feedback") or {}).get("corrections", ()) for w in _corrections(each, services)),
        *(_trip(trip or {}, drawn) if goal == "trip" else ()),
    )
    request = reduce(added, wishes, request)
    return trips.settled(request, drawn) if goal == "trip" and drawn.itinerary else request


def _places(intent: Json, goal: str, drawn: Map) -> Iterator[rq.Wish]:
    where, area = intent.get("where", {}), drawn.places.area
    names = where.get("names", [])
    if goal == "search" and len(names) == 1 and area and area.asked_as:
        names = [area.asked_as]  # the best attempt may have taken a namesake
    places: list[PlaceRef] = [Here()] * bool(where.get("here") and goal != "around")
    places += [Position(**point)] if (point := where.get("point")) else []
    places += [Named(name=name) for name in names]
    for index, place in enumerate(places):
        if goal in ("route", "measure"):
            is_last = index == len(places) - 1
            yield rq.Waypoint(place=place, role="to" if is_last else "via" if index else "from")
        elif goal == "locate" and not intent.get("name"):
            yield rq.Waypoint(place=place)
        else:
            relation: Any = "in" if goal == "trip" else where.get("relation", "in")
            yield rq.Where(place=place, relation=relation, direction=where.get("direction"))
    yield from (rq.Where(place=Named(name=name), relation="outside") for name in where.get("without", ()))
    if km := where.get("radius_km"):
        yield rq.Reach(
            km=km, minutes=where.get("minutes"), source="default" if where.get("radius_assumed") else "words"
        )


def _subjects(intent: Json) -> Iterator[rq.Wish]:
    only = (intent.get("trip") or {}).get("only_interests")
    topics = [f'"{intent["name"]}"'] if intent.get("name") else intent.get("topics", ())
    yield from (rq.Interest(topic=topic[:300], stance="only" if only else "wanted") for topic in topics)
    yield from (rq.Interest(topic=topic[:300], stance="unwanted") for topic in intent.get("without_topics", ()))
    has_gaps = any(each["key"] == "days" for each in intent.get("conditions", ()))
    if (period := intent.get("period")) and not has_gaps:
        days = {key: date.fromisoformat(period[key]) for key in ("start", "end") if period.get(key)}
        days = {key: day for key, day in days.items() if 1800 <= day.year <= 2200}
        yield rq.Dates(start=days.get("start"), end=days.get("end"), weekdays=tuple(period.get("weekdays", ())))
    if mode := intent.get("mode"):
        yield rq.Transport(mode=mode)
    if unit := intent.get("unit"):
        yield rq.Units(unit=unit)


def _conditions(condition: Json) -> Iterator[rq.Wish]:
    """Those that version 1 could not read or check were never applied, and are let go."""
    key, value = condition["key"], condition.get("value", "")
    if key in _PLAIN_DEMANDS or key == "has":
        yield rq.Demand(key=key, topic=value if key == "has" else "")
    elif key == "max_price":
        amount, _, currency = value.partition(" ")
        yield rq.Demand(key=key, price=rq.Money(amount=float(amount), currency=currency.upper()[:3]))
    elif key in ("morning", "afternoon", "evening"):
        yield rq.Demand(key="timing", part=key)
    elif key in ("at", "open_at"):
        yield rq.Demand(key="timing" if key == "at" else "open", at=time.fromisoformat(value.zfill(5)))
    elif key in ("open_now", "open_on"):
        yield rq.Demand(key="open")
        if weekdays := tuple(number for number, day in enumerate(WEEKDAYS) if day in value):
            yield rq.Dates(weekdays=weekdays)
    elif key == "limit":
        yield rq.Rank(count=min(10_000, max(1, int(value))))
    elif key in ("inside", "outside"):
        yield rq.Where(place=Named(name=value), relation="only" if key == "inside" else "outside")
    elif key == "days":
        spans = ([date.fromisoformat(day) for day in span.split("/")] for span in value.split(","))
        yield from (rq.Dates(start=days[0], end=days[-1]) for days in spans)


def _corrections(correction: Json, services: Services) -> Iterator[rq.Wish]:
    skill, arguments = correction["skill"], dict(correction.get("arguments", ()))
    pins = list(map(_pin, correction["pins"], correction.get("names") or [""] * len(correction["pins"])))
    if skill == "drop_pins":
        yield from (rq.Omission(place=pin) for pin in pins)
    elif skill == "keep_pins":
        yield rq.Selection(pins=tuple(pins))
    elif skill != "keep_pin_ids":
        point = services.artifacts.position(arguments["position"]) if "position" in arguments else None
        to = (
            Position(lat=point.lat, lon=point.lon)
            if point
            else Named(name=name)
            if (name := arguments.get("name"))
            else None
        )
        rival, location = 1 if "rival" in arguments else None, arguments.get("rival") or arguments.get("at", "")
        yield from (rq.Relocation(pin=pin, to=to, rival=rival, location=location) for pin in pins)


def _pin(ids: str, mark: str) -> Pin:
    (first, *merged), (name, _, position) = parted(ids), mark.rpartition(" @")
    lat, lon = map(float, position.split(",")) if position else (None, None)
    return Pin(id=first, name=name, merged=tuple(merged), lat=lat, lon=lon)


def _trip(trip: Json, drawn: Map) -> Iterator[rq.Wish]:
    pins = {key: pin_for(place) for place in drawn.places.items for key in (place.id, place.name)}

    def place(words: str) -> PlaceRef:
        topics, rest = split_query(words)
        if words in pins or (topics and not rest):
            return pins.get(words) or AnyOf(topic=topics[0])
        return (
            Here()
            if words == "@here"
            else Pin(id=words)
            if re.fullmatch(r"[a-z]+_\w{8,}", words)
            else Named(name=words)
        )

    yield rq.Length(days=len(drawn.itinerary.days) if drawn.itinerary else trip.get("days", 1))
    for wishes in (trip, *trip.get("by_day", ())):
        yield from _day(wishes, place)
    for key, why in (("skip", "unwanted"), ("visited", "seen")):
        yield from (rq.Omission(place=place(words), why=why) for words in trip.get(key, ()))  # type: ignore[arg-type]
    for each in trip.get("appointments", ()):
        yield rq.Visit(place=place(each["name"]), at=time.fromisoformat(each["at"]), on=each.get("day"), booked=True)
    if (meals := trip.get("meals")) is not None:
        yield from [rq.Pause(purpose=meal) for meal in meals] or [rq.Pause(purpose="lunch", skipped=True)]
    if favour := trip.get("favour"):
        yield rq.Favour(favour=favour)


def _day(wishes: Json, place: Callable[[str], PlaceRef]) -> Iterator[rq.Wish]:
    """Of one day, or of the whole trip."""
    on = wishes.get("number")
    for edge in ("start", "end"):
        at, spot = wishes.get(edge), wishes.get(f"{edge}_at")
        if at or spot:
            yield rq.DayEdge(
                edge=edge, at=time.fromisoformat(at) if at else None, place=place(spot) if spot else None, on=on
            )
    if area := wishes.get("area"):
        yield rq.Where(place=Named(name=area), on=on)
    if pace := wishes.get("pace"):
        yield rq.Pace(pace=pace, on=on)
    if km := wishes.get("max_walk_km"):
        yield rq.Walking(km=km, on=on)
    yield from (rq.Interest(topic=topic, on=on) for topic in wishes.get("interests", ()))
    yield from (rq.Visit(place=place(words), on=on) for words in wishes.get("must_see", ()))
