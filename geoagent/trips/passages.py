"""The frame of each day: where it starts and ends, and the flights and journeys that take part of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from geoagent.domain.errors import NeedsInputError
from geoagent.domain.geodesy import distance_km
from geoagent.domain.locations import Area
from geoagent.domain.remarks import Remark, remark
from geoagent.text.areas import called
from geoagent.text.messages import phrase
from geoagent.trips.hours import DAY_END, Window
from geoagent.trips.journeys import Journey, journey
from geoagent.trips.phrases import at, duration
from geoagent.trips.request import NIGHT_END, DayRequest, Demand, Spot, TimedPassage
from geoagent.trips.travel import Travel

Role = Literal["arrival", "departure", "transfer"]
By = Literal["flight", "train"]

_GETTING_OUT: dict[By, int] = {"flight": 60, "train": 10}  # minutes, as are the rest
_CHECKING_IN: dict[By, int] = {"flight": 150, "train": 20}
_UNKNOWN_WAY: dict[By, int] = {"flight": 60, "train": 25}  # between the town and an airport or station
_BAGS = 15
CENTRAL_KM, _SAME_TOWN_KM = 6.0, 12.0
_AN_EVENING_TRAIN = 15 * 60
_FIRST_TRAIN, _THE_EVENING_BEFORE, _BEFORE_A_BOOKING = 6 * 60, 18 * 60, 60


@dataclass(frozen=True, slots=True, kw_only=True)
class Ticket:
    """The traveller's own flight or train."""

    role: Role
    at: int
    by: By
    day: int | None = None
    until: int | None = None
    name: str = ""  # of the airport or station
    terminal: Spot | None = None
    town: Area | None = None  # that a transfer goes to


def bases_of(days: Sequence[DayRequest]) -> list[Area | None]:
    """The town in which each day starts and ends: for a day trip its base, or that of the day before, or after."""
    stays = [day for day in days if not day.is_day_trip] or list(days)
    return [day.base or next((s for s in reversed(stays) if s.number <= day.number), stays[0]).area for day in days]


class Frame:
    """`days` come with the hotels and the starts and ends that the traveller named."""

    def __init__(self, days: Sequence[DayRequest], travel: Travel, language: str) -> None:
        self.days = list(days)
        self._bases = bases_of(days)
        self._travel, self._language = travel, language
        self._moves = [index for index in range(1, len(days)) if _are_apart(*self._bases[index - 1 : index + 1])]

    def add(self, ticket: Ticket) -> Remark | None:
        """What speaks against it, if it cannot be in the plan."""
        if ticket.day is not None and not 1 <= ticket.day <= len(self.days):
            return remark("trip_outside_the_dates")
        if ticket.role == "arrival":
            self._arrive(ticket, (ticket.day or 1) - 1)
        elif ticket.role == "departure":
            self._depart(ticket, (ticket.day or len(self.days)) - 1)
        else:
            return self._transfer(ticket)
        return None

    def finish(self, bookings: Sequence[Demand], under_way: Sequence[int]) -> list[DayRequest]:
        """Our own estimates fill the moves that no ticket covers, but for days that start in their town already."""
        for index in (index for index in self._moves if index + 1 not in under_way):
            origin, goal = self._door(index - 1, "end_at"), self._door(index, "start_at")
            way = self._journey(origin, goal, index, None)
            day, notes = self.days[index], way.notes(self._language)
            due = [each.at - _BEFORE_A_BOOKING for each in bookings if each.at and each.day == day.number]
            start = min([day.start + way.minutes, day.bounds.closes, *due]) - way.minutes
            if start >= min(day.start, _FIRST_TRAIN):
                self._open_with(index, self._move(index - 1, index, start, start + way.minutes, None, notes), goal)
            else:
                start = max(_THE_EVENING_BEFORE, self.days[index - 1].bounds.opens)
                self._close_with(
                    index - 1, self._move(index - 1, index, start, start + way.minutes, None, notes), origin
                )
        for index, day in enumerate(self.days):
            if day.is_day_trip and (home := self._centre(self._bases[index])) and self._bases[index] != day.area:
                self.days[index] = replace(day, start_at=day.start_at or home, end_at=day.end_at or home)
        _check_order(self.days)
        return self.days

    def _arrive(self, ticket: Ticket, index: int) -> None:
        door = self.days[index].start_at or self._in_town(ticket.terminal, index)
        notes, minutes = self._way_notes(ticket, door, index, "trip_way_in")
        title = self._title("trip_arrival", ticket)
        end = ticket.at + _GETTING_OUT[ticket.by] + minutes
        path = tuple(each.point for each in (ticket.terminal, door) if each)
        out = remark(f"trip_out_of_{ticket.by}", time=duration(_GETTING_OUT[ticket.by], self._language))
        passage = TimedPassage(
            kind="arrival", title=title, start=ticket.at, end=end, at=ticket.at, path=path, notes=(out, *notes)
        )
        self._open_with(index, passage, door)
        self._close(range(index))

    def _depart(self, ticket: Ticket, index: int) -> None:
        """One in the small hours ends the evening before."""
        door = self.days[index].end_at or self._in_town(ticket.terminal, index)
        notes, minutes = self._way_notes(ticket, door, index, "trip_way_out")
        leaves, lead = ticket.at, minutes + _CHECKING_IN[ticket.by]
        if leaves < lead:
            leaves, index = leaves + DAY_END, max(0, index - bool(ticket.day))
        early = remark(f"trip_in_time_for_{ticket.by}", time=at(leaves - _CHECKING_IN[ticket.by]), leaves=at(ticket.at))
        passage = TimedPassage(
            kind="departure",
            title=self._title("trip_departure", ticket),
            start=leaves - lead,
            end=leaves,
            at=leaves,
            path=tuple(each.point for each in (door, ticket.terminal) if each),
            notes=(*notes, early),
        )
        self._close_with(index, passage, door)
        self._close(range(index + 1, len(self.days)))

    def _in_town(self, terminal: Spot | None, index: int) -> Spot | None:
        """Where a day without a hotel starts or ends: at the station itself, but not out at an airport."""
        centre = self._centre(self._bases[index])
        is_central = terminal and (centre is None or distance_km(terminal.point, centre.point) <= CENTRAL_KM)
        return terminal if is_central else centre

    def _way_notes(self, ticket: Ticket, door: Spot | None, index: int, code: str) -> tuple[tuple[Remark, ...], int]:
        """Between the terminal and the hotel, or the middle of town."""
        bags = _BAGS if door and door.wish else 0
        if ticket.terminal is None:
            minutes = _UNKNOWN_WAY[ticket.by] + bags
            return (remark(f"trip_way_unknown_{ticket.by}", time=duration(minutes, self._language)),), minutes
        if door is None or door.point == ticket.terminal.point:
            return (), 0
        minutes = self._journey(ticket.terminal, door, index, None).minutes + bags
        return (
            remark(code if bags else f"{code}_of_town", name=door.name, time=duration(minutes, self._language)),
        ), minutes

    def _transfer(self, ticket: Ticket) -> Remark | None:
        def goes_there(area: Area | None) -> bool:
            return ticket.town is None or not _are_apart(ticket.town, area)

        moves = [index for index in self._moves if goes_there(self._bases[index])]
        index = next((index for day in (1, 0) for index in moves if ticket.day in (None, index + day)), None)
        if index is None:
            trips = (day for day in self.days if day.is_day_trip and not day.passages and goes_there(day.area))
            trip = next((day for day in trips if ticket.day in (None, day.number)), None)
            if trip:
                self._set_out(ticket, trip.number - 1)
            return None if trip else remark("trip_no_such_move")
        self._moves.remove(index)
        origin, goal = self._door(index - 1, "end_at"), self._door(index, "start_at")
        passage = self._move(index - 1, index, *self._times(ticket, self._journey(origin, goal, index, ticket.by)))
        if ticket.day == index or (ticket.day is None and ticket.at >= _AN_EVENING_TRAIN):
            self._close_with(index - 1, passage, origin)
        else:
            self._open_with(index, passage, goal)
        return None

    def _set_out(self, ticket: Ticket, index: int) -> None:
        origin, goal = self._door(index, "start_at"), self._centre(self.days[index].area)
        start, end, leaves, notes = self._times(ticket, self._journey(origin, goal, index, ticket.by))
        title = f"{self._town(self._bases[index])} → {self._town(self.days[index].area)}"
        path = tuple(each.point for each in (origin, goal) if each)
        passage = TimedPassage(kind="transfer", title=title, start=start, end=end, at=leaves, path=path, notes=notes)
        self._open_with(index, passage, goal)

    def _times(self, ticket: Ticket, way: Journey) -> tuple[int, int, int, tuple[Remark, ...]]:
        arrives = (
            ticket.at + way.aboard if ticket.until is None else ticket.until + DAY_END * (ticket.until < ticket.at)
        )
        code = f"trip_own_{ticket.by}" + ("_estimated" if ticket.until is None else "")
        start = max(0, ticket.at - _CHECKING_IN[ticket.by] - _UNKNOWN_WAY[ticket.by])
        end = arrives + _GETTING_OUT[ticket.by] // 2 + _UNKNOWN_WAY[ticket.by]
        return start, end, ticket.at, (remark(code, leaves=at(ticket.at), arrives=at(arrives)),)

    def _move(
        self, old: int, new: int, start: int, end: int, leaves: int | None, notes: tuple[Remark, ...]
    ) -> TimedPassage:
        title = f"{self._town(self._bases[old])} → {self._town(self._bases[new])}"
        path = tuple(each.point for each in (self._door(old, "end_at"), self._door(new, "start_at")) if each)
        return TimedPassage(kind="transfer", title=title, start=start, end=end, at=leaves, path=path, notes=notes)

    def _open_with(self, index: int, passage: TimedPassage, door: Spot | None) -> None:
        day = self.days[index]
        self.days[index] = replace(
            day,
            start=max(day.start, passage.end),
            bounds=day.bounds._replace(opens=max(day.bounds.opens, passage.end)),
            start_at=door,
            passages=(*day.passages, passage),
        )

    def _close_with(self, index: int, passage: TimedPassage, door: Spot | None) -> None:
        day = self.days[index]
        bounds = day.bounds._replace(closes=min(day.bounds.closes, passage.start))
        self.days[index] = replace(day, bounds=bounds, end_at=door, passages=(*day.passages, passage))

    def _close(self, indexes: range) -> None:
        """The traveller is not there on those days."""
        for index in indexes:
            self.days[index] = replace(self.days[index], bounds=Window(NIGHT_END, 0), is_day_trip=False)
        self._moves = [move for move in self._moves if move not in indexes and move - 1 not in indexes]

    def _journey(self, origin: Spot | None, goal: Spot | None, index: int, by: By | None) -> Journey:
        assert origin and goal, "a day with a town has a centre"
        day = self.days[index]
        country = day.area.anchor.country if day.area else ""
        return journey(origin.point, goal.point, by or ("car" if day.mode == "drive" else None), country, self._travel)

    def _door(self, index: int, side: str) -> Spot | None:
        door: Spot | None = getattr(self.days[index], side)
        return door or self._centre(self._bases[index])

    def _centre(self, area: Area | None) -> Spot | None:
        return Spot(name=self._town(area), point=area.anchor.point) if area else None

    def _town(self, area: Area | None) -> str:
        return called(area, self._language) if area else ""

    def _title(self, code: str, ticket: Ticket) -> str:
        name = ticket.terminal.name if ticket.terminal else ticket.name
        return phrase(f"{code}_at", self._language, name=name) if name else phrase(code, self._language)


def _check_order(days: Sequence[DayRequest]) -> None:
    """Neither of two journeys can give way to the other, so the traveller is asked."""
    for day in days:
        in_turn = sorted(day.passages, key=lambda each: (each.kind != "arrival", each.kind == "departure", each.start))
        for first, second in pairwise(in_turn):
            if second.start < first.end:
                facts = {
                    "first": first.title,
                    "until": at(first.end),
                    "second": second.title,
                    "since": at(second.start),
                }
                raise NeedsInputError(remark("trip_passages_clash", day=day.number, **facts))


def _are_apart(first: Area | None, second: Area | None) -> bool:
    return bool(first and second and distance_km(first.anchor.point, second.anchor.point) > _SAME_TOWN_KM)
