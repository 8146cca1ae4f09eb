"""From places and wishes to timed days, with a reason against every place that is not in them.

A day that has stops from an earlier plan is mended, and the solver fills the others.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from geoagent.domain.places import Place
from geoagent.domain.remarks import Remark, remark
from geoagent.trips.balance import evened
from geoagent.trips.candidates import Candidate, shortlist
from geoagent.trips.day_repair import Mender, standing
from geoagent.trips.day_times import TimedDay
from geoagent.trips.kinds import name_for
from geoagent.trips.network import Network, way_of_going
from geoagent.trips.request import DayRequest, TripRequest
from geoagent.trips.travel import Travel

_OFFERED_TO_A_DAY = 30
_MOST_STOPS = 30


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    request: TripRequest
    days: tuple[TimedDay, ...]
    against: Mapping[str, Remark]  # by the place's id
    cut_off: tuple[str, ...] = ()  # the names of starts and ends that no street reaches


def plan(places: Sequence[Place], request: TripRequest, travel: Travel) -> Plan:
    candidates, against = shortlist(places, request)
    draft = _Draft(candidates, request, travel)
    draft.keep_stops()
    draft.fill_open_days()
    draft.add_wishes()
    draft.make_time_for_lunch()
    draft.fill_vacancies()
    against |= {each.place.id: draft.why_not(each) for each in draft.waiting()}
    return Plan(request=request, days=tuple(draft.days.values()), against=against, cut_off=tuple(draft.cut_off))


class _Draft:
    def __init__(self, candidates: list[Candidate], request: TripRequest, travel: Travel) -> None:
        self._candidates, self._request, self._travel = candidates, request, travel
        self._unreachable: set[str] = set()
        self._wanted = {day.number: len(day.keep) for day in request.days}  # how many stops it is refilled to
        self.days = {day.number: TimedDay(request=day) for day in request.days}
        self.cut_off: dict[str, None] = {}

    def waiting(self) -> list[Candidate]:
        taken = {each.place.id for day in self.days.values() for each in day.order}
        return [each for each in self._candidates if each.place.id not in taken]

    def keep_stops(self) -> None:
        by_id = {each.place.id: each for each in self._candidates}
        for number, day in self.days.items():
            taken = by_id.keys() - {each.place.id for each in self.waiting()}
            kept = [by_id[each] for each in dict.fromkeys(day.request.keep) if each in by_id and each not in taken]
            self._wanted[number] -= sum(number not in each.slots for each in kept)  # those that moved to another day
            if order := [each for each in kept if number in each.slots]:
                mender = self._mender(number, order)
                timed = mender.mended(order)
                crowded_out = [each for each in order if each not in timed.order and mender.timed([each])]
                self._wanted[number] -= len(crowded_out)  # there is no time for others either
                self.days[number] = mender.trimmed(timed, self._candidates) if day.request.fill else timed

    def fill_open_days(self) -> None:
        groups: dict[object, list[int]] = {}
        for number, day in self.days.items():
            if not day.stops and day.request.fill:
                groups.setdefault((day.request.area, way_of_going(day.request)), []).append(number)
        for numbers in groups.values():
            if offered := [each for each in self.waiting() if each.slots.keys() & numbers]:
                self._solve(numbers, offered)

    def _solve(self, numbers: list[int], offered: list[Candidate]) -> None:
        from geoagent.trips.selection import choose  # loads the solver

        network = self._network(numbers, offered)
        unreachable = {each.place.id for each in offered if network.is_cut_off(each.place.point)}
        self._unreachable |= unreachable
        days = [self.days[number].request for number in numbers]
        orders = choose([each for each in offered if each.place.id not in unreachable], days, self._request, network)
        for day, order in zip(days, orders, strict=True):
            self.days[day.number] = Mender(day, self._request, network).mended(order)
            self._wanted[day.number] = len(order) or day.stops
        solved = [self.days[number] for number in numbers]
        for old, new in zip(solved, evened(solved, self._request, network), strict=True):
            self.days[new.request.number] = new
            self._wanted[new.request.number] += len(new.stops) - len(old.stops) if old.stops else 0

    def add_wishes(self) -> None:
        """Each wish that is still out joins the day that it harms least. One that it pushes out gets a turn too."""
        tried: set[str] = set()
        while waiting := [each for each in self.waiting() if each.demands and each.place.id not in tried]:
            wish = max(waiting, key=standing)
            tried.add(wish.place.id)
            if options := list(self._days_with(wish)):
                _, number, day = min(options, key=lambda option: option[:2])
                self._wanted[number] -= len(self.days[number].stops) + 1 - len(day.stops)  # those that made way
                self.days[number] = day

    def _days_with(self, wish: Candidate) -> Iterator[tuple[tuple[float, ...], int, TimedDay]]:
        for number in wish.slots:
            old = self.days[number]
            network = self._network([number], [*old.order, wish])
            if wish.place.id in self._unreachable or network.is_cut_off(wish.place.point):
                self._unreachable.add(wish.place.id)
                return
            mender = Mender(self.days[number].request, self._request, network)
            new = mender.mended(old.order, [wish])
            if wish in new.order:
                *harm, travel_minutes = mender.harm(new, old.order, [wish])
                yield (*harm, travel_minutes - old.travel_minutes), number, new

    def make_time_for_lunch(self) -> None:
        for number, day in self.days.items():
            if day.is_hungry:
                self.days[number] = self._mender(number, day.order).fed(day)
                self._wanted[number] -= len(day.stops) - len(self.days[number].stops)

    def fill_vacancies(self) -> None:
        """A stop that an earlier plan had, and this one cannot have, leaves room for another."""
        for number, day in self.days.items():
            is_opened = day.request.fill and bool(day.request.keep)
            room = _MOST_STOPS if is_opened else self._wanted[number] - len(day.stops)
            offered = [each for each in self.waiting() if each.is_free_choice and number in each.slots]
            offered = sorted(offered, key=lambda each: (not each.meal, -each.appeal))[:_OFFERED_TO_A_DAY]
            if room > 0 and offered:
                mender = self._mender(number, [*day.order, *offered])
                self.days[number] = mender.topped_up(day, offered, room)

    def why_not(self, candidate: Candidate) -> Remark:
        if candidate.place.id in self._unreachable:
            return remark("trip_unreachable")
        if candidate.is_free_choice:
            return remark("trip_no_room")
        possible = [self.days[number] for number in candidate.slots]
        limits = [day.request.max_stops for day in possible if day.request.max_stops == len(day.sights)]
        if len(limits) == len(possible) and not (candidate.meal or candidate.demands):
            return remark("trip_over_the_count", count=limits[0])
        if not any(self._fits_alone(candidate, day.request) for day in possible):
            is_the_cap = any(self._fits_alone(candidate, replace(day.request, max_walk_km=None)) for day in possible)
            return remark("trip_over_walking_cap" if is_the_cap else "trip_too_long_a_way")
        stops = [each for day in possible for each in day.order if standing(each) >= standing(candidate)]
        rivals = [name_for(each.place, self._request.language) for each in stops if each.demands]
        if not (rivals and candidate.demands):
            return remark("trip_no_time_left")
        return remark("trip_bookings_clash" if candidate.is_booked else "trip_clashes", others=", ".join(rivals[:4]))

    def _fits_alone(self, candidate: Candidate, day: DayRequest) -> bool:
        network = Network([candidate.place.point], [day], self._travel)
        return Mender(day, self._request, network).timed([candidate]) is not None

    def _mender(self, number: int, candidates: Sequence[Candidate]) -> Mender:
        network = self._network([number], candidates)
        return Mender(self.days[number].request, self._request, network)

    def _network(self, numbers: list[int], candidates: Sequence[Candidate]) -> Network:
        """The days lose any start or end that no street reaches."""
        points = [each.place.point for each in candidates]
        network = Network(points, [self.days[number].request for number in numbers], self._travel)
        for number in numbers:
            day = self.days[number].request
            start_at, end_at = (
                end if end and any(network.leg(end.point, point) for point in points) else None
                for end in (day.start_at, day.end_at)
            )
            if len(points) > 1 and not self.days[number].stops and (start_at, end_at) != (day.start_at, day.end_at):
                self.cut_off |= dict.fromkeys(
                    end.name for end in {day.start_at, day.end_at} - {start_at, end_at} if end
                )
                self.days[number] = TimedDay(request=replace(day, start_at=start_at, end_at=end_at))
        return network
