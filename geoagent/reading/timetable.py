"""The wishes that frame a trip's days: flights and trains, hotels, starts, ends and breaks."""

import re
from collections.abc import Iterator
from datetime import time, timedelta
from itertools import product
from typing import Literal, cast

from geoagent.domain import request as rq
from geoagent.domain.itinerary import Meal
from geoagent.domain.references import DayRef
from geoagent.reading.days import day_of, periods_of, span_of
from geoagent.reading.hours import hours_of
from geoagent.reading.places import reference
from geoagent.reading.utterance import Mark, Utterance, cite
from geoagent.reading.wishes import day_beside

Edge = Literal["start", "end"]
_EDGES: tuple[Edge, Edge] = ("start", "end")
_PARTS = {"morning": (time(9), time(13)), "afternoon": (time(13), time(18)), "evening": (time(17), time(22))}
_LOOSE_HOURS = {"start_later": time(11), "start_earlier": time(8), "end_later": time(21), "end_earlier": time(16)}
_PASSAGES = {"arrive": "arrival", "depart": "departure"}


def passages(said: Utterance) -> Iterator[rq.Wish]:
    for role, name in _PASSAGES.items():
        marks = [said.first(kind, role) for kind in ("place", "date", "clock")]
        if own := next(filter(None, reversed(marks)), None):
            spot, day, clock = marks[0], marks[1] or said.beside(own, "date", "on"), marks[2]
            hours = hours_of(clock, said)
            yield rq.Passage(
                role=cast(Literal["arrival", "departure"], name),
                place=reference(spot, said) if spot else None,
                on=_day_after_the_first(said) if day and day.has("next_day") else day_of(day, said),
                at=hours.at or (_PARTS[hours.part][0] if hours.part else None),
                by=_vehicle(own, spot, said),
                **cite(spot, day, clock),
            )
            said.use(*(each for each in said.find("flag", "transit") if each.sentence == own.sentence))
    for clock in said.take("clock", "transfer"):
        towns = [each for each in said.marks if each.type == "place" and each.role in ("to", "in", "town")]
        town = min(
            (each for each in towns if each.clause == clock.clause),
            key=lambda each: (each.role != "to", -each.span.start),
            default=None,
        )
        said.use(
            town,
            *(
                each
                for each in (*said.find("flag", "transit"), *said.find("place", "from"))
                if each.clause == clock.clause
            ),
        )
        place, at = reference(town, said) if town else None, hours_of(clock, said).at
        yield rq.Passage(
            role="transfer",
            place=place,
            on=day_beside(clock, said),
            at=at,
            by=_vehicle(clock, None, said),
            **cite(clock, town),
        )


def _day_after_the_first(said: Utterance) -> DayRef:
    return days[0] + timedelta(1) if (days := span_of(said)) else 2


def _vehicle(mark: Mark, spot: Mark | None, said: Utterance) -> Literal["flight", "train"] | None:
    heads = {unit.value for unit in spot.units} if spot else set()
    if said.says("train", mark) or "station" in heads:
        return "train"
    is_flown = said.says("+flight", mark) or "airport" in heads or re.search("fl[iy]", said.text.lower())
    return "flight" if is_flown else None


def lodgings(said: Utterance) -> Iterator[rq.Wish]:
    for mark in said.take("place", "lodging"):
        if all({"stay", "the"}.intersection(unit.classes) for unit in mark.units):
            continue  # "the hotel" names none
        towns = [each for each in said.find("place", "town") if abs(each.clause - mark.clause) <= 1]
        town = min(towns, key=lambda each: (each.clause != mark.clause, each.gap_to(mark)), default=None)
        said.use(town)
        day = said.beside(mark, "date", "on")
        yield rq.Lodging(
            place=reference(mark, said),
            town=reference(town, said) if town else None,
            on=day_of(day, said),
            **cite(mark, town, day),
        )


def edges(said: Utterance) -> Iterator[rq.Wish]:
    for mark in said.take("clock", "start", "end"):
        hours, on = hours_of(mark, said), day_beside(mark, said)
        edge: Edge = "start" if hours.until or mark.role == "start" else "end"
        if at := hours.at or (_PARTS[hours.part][edge == "end"] if hours.part else None):
            yield rq.DayEdge(edge=edge, at=at, on=on, **cite(mark))
            said.take("flag", f"{edge}_later", f"{edge}_earlier")
        if hours.until:
            yield rq.DayEdge(edge="end", at=hours.until, on=on, **cite(mark))
    marks = said.take("place", "start", "end")
    for mark, edge in product(marks, _EDGES):
        if mark.role == edge or (
            len(marks) == 1 and said.says("start", mark) and said.says("end", mark) and not said.says_a("clock")
        ):
            yield rq.DayEdge(edge=edge, place=reference(mark, said), on=day_beside(mark, said), **cite(mark))


def hours_loosely(said: Utterance) -> Iterator[rq.Wish]:
    for mark in said.take("flag", *_LOOSE_HOURS):
        edge = cast(Literal["start", "end"], mark.role.partition("_")[0])
        yield rq.DayEdge(edge=edge, at=_LOOSE_HOURS[mark.role], on=day_beside(mark, said), **cite(mark))


def part_of_a_day(found: list[rq.Wish], said: Utterance) -> Iterator[rq.Wish]:
    """The hours of "an afternoon in Nara", and a date that nothing else claimed."""
    is_framed = any(isinstance(each, rq.DayEdge) and each.edge == "start" and each.at for each in found)
    if not is_framed and (mark := said.first("clock", "at", "now")):
        hours = hours_of(mark, said)
        times = _PARTS[hours.part] if hours.part else (hours.at, hours.until)
        yield from (rq.DayEdge(edge=edge, at=at, **cite(mark)) for edge, at in zip(_EDGES, times, strict=True) if at)
    if not said.says_a("date", "when", "arrive"):
        is_one_day = all(each.days in (None, 1) for each in found if isinstance(each, rq.Length | rq.Where))
        loose = (
            [each for each in said.marks if each.type == "date" and each.role in ("on", "aside")]
            if is_one_day
            else said.find("date", "on")
        )
        marks = [each for each in loose if not each.has("day")][:1]
        said.use(*marks)
        yield from (each for each in periods_of(marks, said) if each.start and each.start >= said.setting.today)


def pauses(said: Utterance) -> Iterator[rq.Wish]:
    stops = said.find("place", "booked", "want")
    for mark in said.find("clock", "pause", "lunch", "dinner"):
        if mark.role == "pause" or not any(each.clause == mark.clause for each in stops):
            hours, purpose = hours_of(mark, said), cast(Literal["rest"], mark.role.replace("pause", "rest"))
            said.use(mark, *(each for each in said.find("flag", mark.role) if not said.find("topic", "meal")))
            at, until = (time(14), time(15, 30)) if hours.part == "afternoon" else (hours.at, hours.until)
            yield rq.Pause(purpose=purpose, at=at, until=until, on=day_beside(mark, said), **cite(mark))
    for mark in said.take("flag", "-lunch", "-dinner"):
        yield rq.Pause(purpose=cast(Meal, mark.role[1:]), skipped=True, on=day_beside(mark, said), **cite(mark))
