"""Where there is too little to fill every day, no day is left nearly empty beside a full one.

The solver would put all the stops that lie together into one day, since that takes the least travel.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations

from geoagent.trips.day_repair import Mender
from geoagent.trips.day_times import TimedDay
from geoagent.trips.network import Network
from geoagent.trips.request import TripRequest

_THIN = 0.4  # of a day's hours, spent at its stops
_LOPSIDED = 0.6  # of the fuller day's share
_WORTH_THE_WAY = 60  # more minutes of travel, at most


def evened(days: Sequence[TimedDay], request: TripRequest, network: Network) -> list[TimedDay]:
    """One stop at a time moves to a thin day: the one that adds least travel."""
    by_number = {day.request.number: day for day in days}
    while moves := [move for pair in permutations(by_number.values(), 2) for move in _moves(*pair, request, network)]:
        _, *changed = min(moves, key=lambda move: move[0])
        by_number |= {day.request.number: day for day in changed}
    return list(by_number.values())


def _moves(
    full: TimedDay, thin: TimedDay, request: TripRequest, network: Network
) -> Iterator[tuple[float, TimedDay, TimedDay]]:
    """Each with its minutes of travel. Both days end up fuller than the thin one was."""
    if _share(thin) >= min(_THIN, _LOPSIDED * _share(full)) or len(full.sights) <= (full.request.min_stops or 1):
        return
    for each in full.sights:
        if each.is_free_choice and thin.request.number in each.slots and each.interest not in full.request.interests:
            less = Mender(full.request, request, network).timed([other for other in full.order if other is not each])
            more = Mender(thin.request, request, network).topped_up(thin, [each], 1)
            if less and less.is_hungry <= full.is_hungry and min(_share(less), _share(more)) > _share(thin):
                minutes = less.travel_minutes + more.travel_minutes - full.travel_minutes - thin.travel_minutes
                yield from [(minutes, less, more)] if minutes <= _WORTH_THE_WAY else ()


def _share(day: TimedDay) -> float:
    hours = day.request.sightseeing_end - day.request.start
    return sum(stop.leave - stop.arrive for stop in day.stops) / hours if hours > 0 else 0.0
