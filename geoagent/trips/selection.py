"""A trip as an orienteering problem: a tour for each day, and prizes that rank the traveller's wishes."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from geoagent.trips.candidates import Candidate
from geoagent.trips.day_times import EATS_INSIDE
from geoagent.trips.loads import Load, allowance, load_of
from geoagent.trips.network import Network
from geoagent.trips.orienteering import Problem, Tour, VisitOption, after_iterations, solve
from geoagent.trips.request import LUNCH_MINUTES, MEAL_STARTS, DayRequest, TripRequest
from geoagent.trips.slots import Slot

# Prizes, as multiples of the best sight's. Each outranks any sight of the rank below.
_BEST_SIGHT = 10_000
_ONE_MORE, _KEPT, _MEAL, _MUST_SEE, _BOOKED = 1, 3, 6, 16, 45
_MINUTE_OF_TRAVEL, _MINUTE_OF_WAITING = 100, 10
_COMPACT = 3  # times the cost of travel
_AFTER_A_BLOCK = 15  # minutes: the solver would travel during it


def choose(
    candidates: Sequence[Candidate], days: Sequence[DayRequest], request: TripRequest, network: Network
) -> list[list[Candidate]]:
    """Each day's stops, in order."""
    offered = [each for each in candidates if any(_may_take(day, each) for day in days)]
    # Two candidates may share a point, so each has a node of its own, after the network's.
    minutes = network.minutes()
    nodes = [*range(len(minutes)), *(network.node(each.place.point) for each in offered)]
    times = minutes[nodes][:, nodes]
    is_capped = any(day.max_walk_km is not None for day in days)
    travel_cost = _MINUTE_OF_TRAVEL * (_COMPACT if request.favour == "compact" else 1)
    problem = Problem(
        times=times,
        efforts=network.walks()[nodes][:, nodes]
        if is_capped
        else _beyond_the_least(network.bother()[nodes][:, nodes], len(minutes)),
        visits=[v for node, each in enumerate(offered, len(minutes)) for v in _visits(node, each, days, request)],
        tours=[_tour(day, days, offered, request, network) for day in days],
        effort_cost=1 if is_capped else travel_cost,
        idle_cost=travel_cost if is_capped else _MINUTE_OF_WAITING,
    )
    share = max(0.4, len(days) / len(request.days))  # each town of a trip is solved by itself
    iterations = round(share * min(1200, 20 * len(problem.visits))) + 50 * len(days)
    tours = solve(problem, after_iterations(iterations))
    return [[offered[visit.node - len(minutes)] for visit in tour] for tour in tours]


def _beyond_the_least(efforts: NDArray[np.int64], first: int) -> NDArray[np.int64]:
    """Without the part of the way out and back that any day must make, or a day trip would never be worth it."""
    for end in range(first if first < len(efforts) else 0):
        efforts[end, first:] -= efforts[end, first:].min()
        efforts[first:, end] -= efforts[first:, end].min()
    return efforts


def _may_take(day: DayRequest, candidate: Candidate) -> bool:
    return day.number in candidate.slots and (day.fill or not candidate.is_free_choice)


def _tour(
    day: DayRequest, days: Sequence[DayRequest], offered: Sequence[Candidate], request: TripRequest, network: Network
) -> Tour:
    own = [each for each in offered if _may_take(day, each) and not each.meal]

    def share(candidates: Sequence[Candidate]) -> int:
        """Where there is little to see, it is spread over the days."""
        return math.ceil(
            sum(load_of(each, day).thirds / sum(_may_take(d, each) for d in days) for each in candidates) / 3
        )

    stops = max(min(day.stops, share(own)), share([each for each in own if not each.is_free_choice]))
    booked = [slot for each in offered if each.is_booked for slot in each.slots.get(day.number, ())]
    earliest = min(
        [day.start, *(max(day.bounds.opens, slot.earliest - 120) for slot in booked if slot.earliest < day.start + 60)]
    )
    latest = max([day.end, *(day.bounds.closes for slot in booked if slot.latest + slot.minutes > day.end - 60)])
    return Tour(
        start=network.node(day.start_at.point) if day.start_at else None,
        end=network.node(day.end_at.point) if day.end_at else None,
        earliest=earliest,
        latest=max(earliest, latest),
        allowances=allowance(day, own, request)._replace(thirds=3 * stops),
        max_effort=None if day.max_walk_km is None else int(100 * day.max_walk_km),
    )


def _prize(candidate: Candidate, day: DayRequest) -> int:
    rank = _BOOKED if candidate.is_booked else _MUST_SEE if candidate.demands else _KEPT if candidate.kept else 0
    is_the_days_theme = candidate.interest in day.interests
    rank += _MEAL if candidate.meal else _ONE_MORE if day.min_stops else 0
    return int(_BEST_SIGHT * (rank + candidate.appeal * (1.5 if is_the_days_theme else 1)))


def _visits(node: int, candidate: Candidate, days: Sequence[DayRequest], request: TripRequest) -> Iterator[VisitOption]:
    """Days on which a visit is alike share it, which keeps the problem small."""
    tours: defaultdict[tuple[Slot, int, Load], set[int]] = defaultdict(set)
    for tour, day in enumerate(days):
        prize, load = _prize(candidate, day), load_of(candidate, day)
        for slot in candidate.slots[day.number] if _may_take(day, candidate) else ():
            if any(slot.earliest == block.span.closes for block in day.blocks):
                slot = replace(slot, earliest=min(slot.latest, slot.earliest + _AFTER_A_BLOCK))
            tours[slot, prize, load].add(tour)
            if not candidate.meal and request.wants("lunch", day) and (longer := _with_lunch(slot, day)):
                tours[longer, prize + _MEAL * _BEST_SIGHT, load._replace(lunches=1)].add(tour)
    for (slot, prize, uses), able in tours.items():
        yield VisitOption(
            node=node,
            prize=prize,
            duration=slot.minutes,
            earliest=slot.earliest,
            latest=slot.latest,
            tours=frozenset(able),
            uses=uses,
        )


def _with_lunch(slot: Slot, day: DayRequest) -> Slot | None:
    """The visit with a lunch break after it, or within it if it is long."""
    starts = MEAL_STARTS["lunch"]
    if slot.minutes >= EATS_INSIDE and slot.earliest + slot.minutes > starts.closes:
        return Slot(slot.earliest, min(slot.latest, 12 * 60), slot.minutes) if slot.earliest <= 12 * 60 else None
    earliest = max(slot.earliest, min(slot.latest, starts.opens - slot.minutes))
    blocks = (block.span.opens - LUNCH_MINUTES for block in day.blocks if block.span.opens > earliest)
    latest = min(slot.latest, min([starts.closes, *blocks]) - slot.minutes)
    minutes = max(slot.minutes, starts.opens - earliest) + LUNCH_MINUTES
    return Slot(earliest, latest, minutes) if earliest <= latest else None
