"""The places that the solver may choose from, each with its appeal and its times. The rest get a reason."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from geoagent.domain.geodesy import distance_km
from geoagent.domain.itinerary import Meal
from geoagent.domain.places import Place
from geoagent.domain.remarks import Remark, remark
from geoagent.text.topics import broader_topics, listing_topics, topic_label
from geoagent.trips.areas import covers, is_beyond
from geoagent.trips.kinds import (
    ICON,
    WELL_KNOWN,
    is_event,
    is_indoors,
    is_too_vague,
    kind_of,
    speaks_of,
    tastes_of,
    visit_minutes,
)
from geoagent.trips.request import DayRequest, Demand, TripRequest
from geoagent.trips.slots import Slot, booked_slot, hours_on, slots_for

_IN_MUSEUMS = frozenset(("art", "art museum", "history"))
_EXCURSION_KM = 80.0
_LEAST_APPEAL = 0.15
_MOST_CANDIDATES = 120
_RESTAURANTS_A_DAY = 5
_UNKNOWN_HOURS = 0.7
_A_SHORT_STAY, _ENOUGH_A_DAY, _ELSEWHERE = 2, 5, 0.2
_MERELY_GOOD_FOR = 0.5
_SAME_KIND_AGAIN = 0.88
_SAME_INTEREST_AGAIN = 0.97
_WHOLE_DAY_AGAIN = 0.2
_AN_HOUR, _A_WHOLE_DAY, _MOST_OF_A_DAY = 60, 4 * 60, 9 * 60
_FIRST_OF_AN_INTEREST = 0.5
_MADE_FOR_CHILDREN, _FOR_CHILDREN, _NOT_FOR_CHILDREN = 2.0, 1.4, 0.8


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidate:
    place: Place
    slots: Mapping[int, tuple[Slot, ...]]  # by the day's number; never empty
    appeal: float = 1.0  # the best sight has about 1
    interest: str = ""  # that it meets
    meal: Meal | None = None
    demands: tuple[Demand, ...] = ()
    kept: bool = False

    @property
    def is_booked(self) -> bool:
        return any(demand.at is not None for demand in self.demands)

    @property
    def has_fixed_length(self) -> bool:
        return self.is_booked or is_event(self.place) or any(demand.minutes for demand in self.demands)

    @property
    def is_free_choice(self) -> bool:
        return not (self.demands or self.kept)


def shortlist(places: Sequence[Place], request: TripRequest) -> tuple[list[Candidate], dict[str, Remark]]:
    """The candidates, and by id the reason against each other place."""
    candidates: list[Candidate] = []
    against: dict[str, Remark] = {}
    supply = Counter(topic for place in places for topic in tastes_of(place))
    for place in sorted(places, key=lambda place: place.id):
        verdict = _judged(place, request, supply)
        if isinstance(verdict, Remark):
            against[place.id] = verdict
        else:
            candidates.append(verdict)
    candidates = _likely_open(candidates, places, request, against)
    sights = _in_their_towns([each for each in candidates if not each.meal], request)
    sights = _varied(_fitting(sights, request, against), request)
    chosen = _best(sights, request)
    chosen += _restaurants([each for each in candidates if each.meal], chosen, request)
    ids = {each.place.id for each in chosen}
    outshone = {each.place.id: remark("trip_not_shortlisted") for each in candidates if each.place.id not in ids}
    return chosen, outshone | against


def _in_their_towns(sights: list[Candidate], request: TripRequest) -> list[Candidate]:
    """A short stay in a town that has enough to see is not spent in a better-known neighbour."""
    stays = Counter(day.area.anchor for day in request.days if day.area and day.area.anchor.precision == "town")
    own = {town: sum(town.id in each.place.location.parents for each in sights) for town in stays}
    short = {town for town, days in stays.items() if days <= _A_SHORT_STAY and own[town] >= _ENOUGH_A_DAY * days}

    def is_elsewhere(each: Candidate) -> bool:
        towns = [day.area.anchor for day in request.days if day.area and day.number in each.slots]
        return bool(towns) and all(town in short and is_beyond(town, each.place) for town in towns)

    return [replace(e, appeal=e.appeal * _ELSEWHERE) if e.is_free_choice and is_elsewhere(e) else e for e in sights]


def _likely_open(
    candidates: list[Candidate], places: Sequence[Place], request: TripRequest, against: dict[str, Remark]
) -> list[Candidate]:
    """On a day when the town's museums are mostly shut, one with no known hours is too much of a gamble."""
    museums = [place for place in places if "museum" in place.topics]
    shut_days = set()
    for day in (day for day in request.days if day.date):
        known = [
            hours for place in museums if covers(day.area, place.point) and (hours := hours_on(place, day, request))
        ]
        if known and sum(hours.on(day.date) == () for hours in known) >= len(known) / 2:
            shut_days.add(day.number)
    likely = []
    for each in candidates:
        is_a_gamble = each.is_free_choice and "museum" in each.place.topics and not each.place.listing.hours
        if slots := {number: own for number, own in each.slots.items() if not (is_a_gamble and number in shut_days)}:
            likely.append(replace(each, slots=slots))
        else:
            against[each.place.id] = remark("trip_likely_closed")
    return likely


def _judged(place: Place, request: TripRequest, supply: Counter[str]) -> Candidate | Remark:
    """A place that meets several interests counts for the rarest."""
    demands = tuple(demand for demand in request.demands if demand.place == place.id)
    kept_on = [day for day in request.days if place.id in day.keep]
    interest = min(
        (topic for topic in request.all_interests if topic in tastes_of(place)), key=supply.__getitem__, default=""
    )
    interest = next((words for words in request.words if speaks_of(place, words)), interest)
    meal = next((each.meal for each in demands if each.meal), None) if demands else _meal_at(place, request)
    if not demands and (reason := _unwanted(place, request, is_asked_for=bool(interest or meal or kept_on))):
        return reason
    kept_on = [day for day in kept_on if _is_in_reach(place, day)]
    days = _days_of_demands(place, demands, request) if demands else kept_on or _days_near(place, request)
    if not days:
        km = min(distance_km(day.area.anchor.point, place.point) for day in request.days if day.area)
        return remark("trip_too_far", km=f"{km:,.0f}")
    found = {day.number: _slots_on(day, place, request, meal, demands) for day in days}
    slots = {number: each for number, each in found.items() if not isinstance(each, Remark)}
    if demands:  # it stays on its day, and else takes a dry one
        dry = [day for day in days if not day.is_wet or is_indoors(place)]
        better = ({day.number: slots[day.number] for day in some if day.number in slots} for some in (kept_on, dry))
        slots = next(filter(None, better), slots)
    if not slots:
        return next(each for each in found.values() if isinstance(each, Remark))
    has_hours = is_event(place) or hours_on(place, days[0], request) is not None
    appeal = _appeal(place, interest, request) * (1 if has_hours else _unknown_hours(place))
    return Candidate(
        place=place, slots=slots, appeal=appeal, interest=interest, meal=meal, demands=demands, kept=bool(kept_on)
    )


def _unknown_hours(place: Place) -> float:
    """A palace that no source gives hours for is as likely a ministry as a sight."""
    return _UNKNOWN_HOURS ** (4 if kind_of(place).topic == "palace" and place.listing.fame < ICON else 1)


def _slots_on(
    day: DayRequest, place: Place, request: TripRequest, meal: Meal | None, demands: tuple[Demand, ...]
) -> tuple[Slot, ...] | Remark:
    if day.is_free and not any(demand.day == day.number for demand in demands):
        return remark("trip_day_is_free", day=day.number)
    if any(demand.at is not None for demand in demands):
        return booked_slot(place, day, request, demands)
    if not demands and day.is_wet and not is_indoors(place):
        return remark("trip_outdoors")
    if not demands and day.min_stops and visit_minutes(place) > _MOST_OF_A_DAY / day.min_stops + _AN_HOUR:
        return remark("trip_too_long_a_visit", count=day.min_stops)
    if topic := next((topic for topic in day.without if topic in place.topics and not demands), None):
        return remark("trip_unwanted", topic=topic_label(topic, request.language))
    return slots_for(place, day, request, meal, demands)


def _unwanted(place: Place, request: TripRequest, is_asked_for: bool) -> Remark | None:
    if place.id in request.visited:
        return remark("trip_visited")
    if request.only is not None and place.id not in request.only:
        return remark("trip_not_chosen")
    if place.id in request.skip:
        return remark("trip_skipped")
    if topic := next((topic for topic in request.without if topic in place.topics), None):
        return remark("trip_unwanted", topic=topic_label(topic, request.language))
    if request.has_children and "nightlife" in place.topics and "attractions" not in place.topics:
        return remark("trip_not_for_children")
    is_listed = request.own_list and "hotel" not in place.topics
    if not (is_asked_for or is_listed or ("attractions" in place.topics and not is_event(place))):
        return remark("trip_no_sight")
    if dict(place.listing.facts).get("access") in ("private", "no"):
        return remark("trip_private")
    return remark("trip_too_vague", place=place.location.name) if is_too_vague(place) else None


def _meal_at(place: Place, request: TripRequest) -> Meal | None:
    """A restaurant stands for one meal, the same one in every plan."""
    if "restaurant" not in place.topics or "attractions" in place.topics or not request.meals:
        return None
    return request.meals[sum(place.id.encode()) % len(request.meals)]


def _days_near(place: Place, request: TripRequest) -> list[DayRequest]:
    """Where the days' areas overlap, a place belongs to the nearest."""
    days = [day for day in request.days if covers(day.area, place.point)]
    km = [distance_km(day.area.anchor.point, place.point) if day.area else 0.0 for day in days]
    return [day for day, each in zip(days, km, strict=True) if each == min(km)]


def _is_in_reach(place: Place, day: DayRequest) -> bool:
    return covers(day.area and replace(day.area, radius_km=_EXCURSION_KM), place.point)


def _days_of_demands(place: Place, demands: tuple[Demand, ...], request: TripRequest) -> list[DayRequest]:
    """A booking's day outranks any other that was asked for."""
    in_reach = [day for day in request.days if _is_in_reach(place, day)]
    dated = sorted((demand for demand in demands if demand.day), key=lambda demand: demand.at is not None)
    if dated:
        return [day for day in in_reach if day.number == dated[-1].day]
    near = _days_near(place, request) or in_reach
    return [day for day in in_reach if day in near or place.id in day.keep] or near


def _appeal(place: Place, interest: str, request: TripRequest) -> float:
    kind = kind_of(place)
    # A famous statue is still seen in ten minutes, and an obscure museum still fills an hour.
    worth = kind.worth + (1 - kind.worth) * place.listing.fame
    if request.own_list:
        worth = max(worth, 0.8)
    if request.favour == "offbeat":
        worth = min(worth, max(0.5, 1.6 - worth))
    appeal = worth**4 * (visit_minutes(place) / 60) ** 0.5
    if request.children:
        appeal *= _FOR_CHILDREN if "family" in tastes_of(place) else _NOT_FOR_CHILDREN
        appeal *= _MADE_FOR_CHILDREN if "family" in _own_topics(place) else 1
    if interest and interest not in (*_own_topics(place), *request.words):
        appeal *= _MERELY_GOOD_FOR
    return float(appeal * (4 if interest and is_event(place) else 1))


def _own_topics(place: Place) -> tuple[str, ...]:
    """A zoo is for children in a way that a palace which they may like is not."""
    has_tastes = "good_for" in dict(place.listing.facts)
    return listing_topics(replace(place.listing, facts=())) if has_tastes else place.topics


def _fitting(sights: list[Candidate], request: TripRequest, against: dict[str, Remark]) -> list[Candidate]:
    """Off the traveller's interests only the very famous stay, and the well known where too little else is left."""
    tastes = {topic for topic in request.all_interests if "restaurant" not in (topic, *broader_topics(topic))}
    room = {day.number: day.stops for day in request.days}
    supply: Counter[int] = Counter()
    for each in sights:
        if each.interest and _fills_a_day(each):
            supply.update(dict.fromkeys(each.slots, 1 / len(each.slots)))
    fitting = []
    for each in sights:
        open_days = [day for day in request.days if day.number in each.slots]
        if each.demands or each.interest or (each.kept and (not request.only_interests or each.meal)):
            fitting.append(each)
            continue
        least = {
            day.number: _least_fame(day, request, tastes, supply[day.number] < 0.7 * room[day.number])
            for day in open_days
        }
        fame = each.place.listing.fame
        if fame >= WELL_KNOWN and tastes & _IN_MUSEUMS and _is_a_bare_museum(each.place):
            fame = max(fame, ICON)  # a source seldom says what a museum shows
        if slots := {number: each.slots[number] for number, needed in least.items() if fame >= needed}:
            fitting.append(replace(each, slots=slots, appeal=each.appeal * _off_interest(fame, tastes)))
        else:
            against[each.place.id] = remark("trip_off_interest")
    return fitting


def _is_a_bare_museum(place: Place) -> bool:
    return kind_of(place).topic == "museum" and "good_for" not in dict(place.listing.facts)


def _fills_a_day(candidate: Candidate) -> bool:
    """Cafés, bars and fireworks go with a day's sights, and do not replace them."""
    return not (is_event(candidate.place) or {"food", "nightlife"} & set(candidate.place.topics))


def _least_fame(day: DayRequest, request: TripRequest, tastes: set[str], is_short: bool) -> float:
    if not tastes & {*request.interests, *day.interests}:
        return 0.0
    if request.only_interests:
        return 2.0
    return (0.0 if request.own_list else WELL_KNOWN) if is_short else 2.0 if "family" in tastes else ICON


def _off_interest(fame: float, tastes: set[str]) -> float:
    return 1.0 if not tastes else 0.45 if fame >= ICON else 0.25


def _varied(sights: list[Candidate], request: TripRequest) -> list[Candidate]:
    """Each further place of a kind is worth less, and each interest's best place is worth about as much as any."""
    best_of: dict[str, float] = {}
    for each in sights:
        best_of[each.interest] = max(best_of.get(each.interest, 0.0), each.appeal)
    top = min(1.5, max(best_of.values(), default=1.0))
    seen: Counter[tuple[str, str]] = Counter()
    met = {each.interest for each in sights if not each.is_free_choice} | {""}
    whole_days = sum(visit_minutes(each.place) >= _A_WHOLE_DAY for each in sights if not each.is_free_choice)
    varied = []
    for each in sorted(sights, key=lambda each: -each.appeal):
        kind = (kind_of(each.place).topic, each.interest)
        again = _SAME_INTEREST_AGAIN if each.interest and _fills_a_day(each) else _SAME_KIND_AGAIN
        scale = min(top, best_of[each.interest]) if each.interest else top
        appeal = each.appeal / scale * again ** (seen[kind] * 2 / (1 + len(request.days)))
        seen[kind] += 1
        if (
            each.is_free_choice
            and kind[0] == "theme park" != each.interest
            and visit_minutes(each.place) >= _A_WHOLE_DAY
        ):
            appeal *= _WHOLE_DAY_AGAIN ** max(0, whole_days - len(request.days) // 8)
            whole_days += 1
        appeal += _FIRST_OF_AN_INTEREST * (
            each.interest not in met and (len(request.all_interests) > 1 or each.interest in request.words)
        )
        met.add(each.interest)
        varied.append(replace(each, appeal=_LEAST_APPEAL * min(1, visit_minutes(each.place) / 30) + min(appeal, 2.5)))
    return varied


def _best(sights: list[Candidate], request: TripRequest) -> list[Candidate]:
    """Each day has a share of the list, so that a small town is not crowded out by a large one."""
    share = min(_MOST_CANDIDATES, 30 + 10 * len(request.days)) / len(request.days)
    taken: Counter[int] = Counter()
    best = []
    for each in sorted(sights, key=lambda each: (each.is_free_choice, -each.appeal)):
        day = min(each.slots, key=taken.__getitem__)
        if not each.is_free_choice or taken[day] < share:
            taken[day] += 1
            best.append(each)
    return best


def _restaurants(options: list[Candidate], sights: list[Candidate], request: TripRequest) -> Iterator[Candidate]:
    """The ones beside the best sights, of the asked cuisine where there is any."""
    yield from (each for each in options if not each.is_free_choice)
    cuisines = {topic for topic in request.all_interests if "restaurant" in broader_topics(topic)}
    for meal in request.meals or ():
        waiting = [each for each in options if each.meal == meal and each.is_free_choice]
        waiting = [each for each in waiting if cuisines & set(each.place.topics)] or waiting
        for sight in sights[: min(15, _RESTAURANTS_A_DAY * len(request.days))]:
            if waiting:
                nearest = min(waiting, key=lambda each: _hassle(each, sight))
                waiting.remove(nearest)
                yield replace(nearest, appeal=0.5)


def _hassle(restaurant: Candidate, sight: Candidate) -> float:
    return (0.2 + distance_km(restaurant.place.point, sight.place.point)) / restaurant.appeal
