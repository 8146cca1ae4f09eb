"""Two plans side by side: which day is which, and which stops the change spoke of."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

from geoagent.domain import request as rq
from geoagent.domain.itinerary import Day, Stop, span_of
from geoagent.domain.maps import Map
from geoagent.domain.places import Place
from geoagent.domain.references import Named, Pin
from geoagent.domain.request import Request
from geoagent.text.normalise import name_key


@dataclass(frozen=True, slots=True)
class Call:
    """A stop, with its place and the number of its day."""

    place: Place
    day: int
    stop: Stop


class Plan:
    def __init__(self, drawn: Map) -> None:
        pins = drawn.places.items
        self.drawn = drawn
        self.is_past = bool(drawn.itinerary and drawn.itinerary.is_past)
        self.days: dict[int, Day] = dict(enumerate(drawn.itinerary.days if drawn.itinerary else (), 1))
        calls = (Call(pins[stop.number - 1], number, stop) for number, day in self.days.items() for stop in day.stops)
        self.calls = {call.place.id: call for call in calls}

    def ids(self, number: int) -> list[str]:
        return [pin for pin, call in self.calls.items() if call.day == number]

    def timed(self, number: int) -> list[object]:
        day = self.days[number]
        return [self.ids(number), *map(span_of, day.parts), *((leg.mode, leg.minutes) for leg in day.legs)]


class Comparison:
    def __init__(self, before: Request, before_map: Map, after: Request, after_map: Map) -> None:
        self.old, self.new = Plan(before_map), Plan(after_map)
        earlier = list(map(_bare, before.wishes))
        self.wishes = [wish for wish in after.wishes if _bare(wish) not in earlier]  # that are new
        places = [each.place for each in self.wishes if isinstance(each, rq.Visit | rq.Omission)]
        self._asked = {e.id if isinstance(e, Pin) else name_key(e.name) for e in places if isinstance(e, Pin | Named)}

    def is_asked(self, call: Call) -> bool:
        names = (call.place.name, *call.place.listing.other_names, *call.stop.wishes)
        return bool({call.place.id, *map(name_key, names)} & self._asked)

    @cached_property
    def was(self) -> dict[int, int]:
        """For each day that is not new, its number before."""
        found: dict[int, int] = {}
        for now, then in sorted(product(self.new.days, self.old.days), key=self._likeness, reverse=True):
            if any(self._likeness((now, then))[:-1]) and now not in found and then not in found.values():
                found[now] = then
        return dict(sorted(found.items()))

    @cached_property
    def now(self) -> dict[int, int]:
        return {then: now for now, then in self.was.items()}

    def _likeness(self, pair: tuple[int, int]) -> tuple[float, ...]:
        """By the stops that they share, and else, within one town, by date or place in the trip."""
        now, then = pair
        day, earlier = self.new.days[now], self.old.days[then]
        ids, old_ids = set(self.new.ids(now)), set(self.old.ids(then))
        shared = len(ids & old_ids) / max(1, len(ids | old_ids))
        is_there = day.centre == earlier.centre or earlier.centre is None
        are_empty = is_there and not (ids or old_ids) and day.is_free == earlier.is_free
        is_same_date = is_there and day.date is not None and day.date == earlier.date
        return shared * (shared > 0.25), are_empty, is_same_date, is_there and now == then, -abs(now - then)


def _bare(wish: rq.Wish) -> rq.Wish:
    """Without what settling a plan, or a turn in another language, changes."""
    if not isinstance(wish, rq.Visit):
        return wish
    return replace(wish, held=False, place=Pin(id=wish.place.id) if isinstance(wish.place, Pin) else wish.place)
