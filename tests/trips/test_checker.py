"""The checker finds what is wrong with a plan, and finds nothing in the planner's."""

import random
from dataclasses import replace
from datetime import date, time, timedelta

import pytest
from opening_hours import OpeningHours

from geoagent.domain import request as rq
from geoagent.domain.itinerary import Break, Day, Fixture, Itinerary, Leg, Stop
from geoagent.domain.maps import Map
from geoagent.domain.places import Places
from geoagent.domain.references import Named, Pin, Position
from geoagent.render.shores import shore_within
from geoagent.render.terrain import land_within
from geoagent.skills.trips.wishes import appointment, passage, pause, trip_day
from geoagent.text.messages import say
from geoagent.trips.checker import check_plan
from geoagent.trips.verdicts import verdicts_on
from tests.specimens import on
from tests.trips.towns import HOTEL, KINDS, MONDAY, context, planned, random_town, sight

WALK = Leg(mode="walk", km=1.3, minutes=17, estimated=True)
FIRST = Stop(number=1, arrive=time(9), leave=time(10))
SECOND = Stop(number=2, arrive=time(10, 20), leave=time(11), leg=WALK)
GATE, HALL = sight("Gate"), sight("Hall", 1, kind="museum", hours="Mo-Su 10:00-17:00")
FAR = sight("Far", 400)
IN_KYOTO = {"town": "Kyoto", "centre": GATE.point}


def plan_of(second=SECOND, hall=HALL, **day):
    return Map(places=Places((GATE, hall)), itinerary=Itinerary((Day(date=MONDAY, stops=(FIRST, second), **day),)))


def test_a_sound_plan_passes():
    assert check_plan(plan_of(), land_within, shore_within) == []


def fixture(kind, start, end, **fields):
    return (Fixture(kind=kind, title=kind, start=start, end=end, **fields),)


@pytest.mark.parametrize(
    ("drawn", "code"),
    [
        (plan_of(replace(SECOND, arrive=time(10, 10))), "check_no_time"),
        (plan_of(replace(SECOND, leg=None)), "check_no_time"),
        (plan_of(replace(SECOND, leg=replace(WALK, minutes=2))), "check_no_time"),
        (plan_of(replace(SECOND, leg=replace(WALK, km=0.2))), "check_no_time"),
        (plan_of(replace(SECOND, leg=replace(WALK, over_water=True))), "check_no_time"),
        (plan_of(breaks=(Break(meal="lunch", start=time(10), end=time(10, 15)),)), "check_no_time"),
        (plan_of(breaks=(Break(meal="rest", start=time(10, 30), end=time(11)),)), "check_break_overlaps"),
        (plan_of(replace(SECOND, leave=time(17, 5))), "check_closed"),
        (plan_of(replace(SECOND, leave=time(0, 30)), rolls_over=time(9)), "check_closed"),
        (plan_of(hall=sight("Hall", 1, hours="Tu-Su 10:00-17:00")), "check_closed"),
        (plan_of(hall=sight("Show", 1, kind="fireworks", when=on(MONDAY + timedelta(1)))), "check_event_not_on"),
        (plan_of(hall=sight("Show", 1, kind="fireworks", when=on(MONDAY, start_time=time(19)))), "check_event_not_on"),
        (plan_of(replace(SECOND, number=1)), "check_pins_differ"),
        (plan_of(fixtures=fixture("arrival", time(12), time(13))), "check_while_travelling"),
        (plan_of(fixtures=fixture("departure", time(6), time(8))), "check_while_travelling"),
        (plan_of(fixtures=fixture("booking", time(10, 30), time(12))), "check_while_travelling"),
        (plan_of(fixtures=fixture("transfer", time(8), time(8, 5), path=(FAR.point, GATE.point))), "check_no_time"),
        (plan_of(fixtures=fixture("booking", time(13), time(15)) * 2), "check_fixtures_overlap"),
    ],
)
def test_each_kind_of_fault_is_found(drawn, code):
    assert {each.remark.code for each in check_plan(drawn, land_within, shore_within)} == {code}


def test_a_change_of_town_needs_a_journey():
    days = (Day(date=None, stops=(replace(FIRST, number=n),), centre=GATE.point) for n in (1, 2))
    drawn = Map(places=Places((GATE, FAR)), itinerary=Itinerary(tuple(days)))
    assert [each.remark.code for each in check_plan(drawn, land_within, shore_within)] == ["check_no_journey"]


@pytest.mark.parametrize(
    ("met", "failed"),
    [
        (rq.Length(days=1), rq.Length(days=2)),
        (rq.Dates(start=MONDAY, end=MONDAY), rq.Dates(start=MONDAY, end=MONDAY, excluded=True)),
        (rq.DayEdge(edge="start", at=time(9)), rq.DayEdge(edge="start", at=time(9, 30))),
        (rq.DayEdge(edge="end", at=time(11)), rq.DayEdge(edge="end", at=time(10, 45))),
        (rq.StopCount(count=2, bound="at_most"), rq.StopCount(count=1, bound="at_most")),
        (rq.StopCount(count=3), rq.StopCount(count=3, bound="at_least")),
        (rq.Walking(km=1.3), rq.Walking(km=1)),
        (rq.Omission(place=Named(name="Tower")), rq.Omission(place=Pin(id=HALL.id))),
        (rq.Interest(topic="museum"), rq.Interest(topic="zoo")),
        (rq.Interest(topic="zoo", stance="unwanted"), rq.Interest(topic="temple", stance="unwanted")),
        (rq.Visit(place=Named(name="Hall")), rq.Visit(place=Named(name="Tower"))),
        (rq.Visit(place=Named(name="Hall"), part="morning"), rq.Visit(place=Named(name="Hall"), at=time(14))),
        (rq.Visit(place=Named(name="Hall"), minutes=40), rq.Visit(place=Named(name="Hall"), minutes=90)),
        (rq.Visit(place=Named(name="Hall"), on=1), rq.Visit(place=Named(name="Hall"), before=Pin(id=GATE.id))),
        (rq.FreeDay(on=1, part="afternoon"), rq.FreeDay(on=1)),
        (rq.Pause(purpose="lunch", skipped=True), rq.Pause(purpose="rest", at=time(13))),
        (rq.Demand(key="family"), rq.Demand(key="indoor", on=1)),
        (rq.Transport(mode="walk"), rq.Passage(role="arrival", at=time(7))),
        (rq.Pace(pace="relaxed"), rq.Pace(pace="packed")),
        (rq.Rank(count=2), rq.Rank(count=9)),
        (rq.Reach(km=1.5), rq.Reach(minutes=5)),
        (rq.Reach(minutes=20), rq.Reach(km=0.5, at_least=True)),
        (rq.Waypoint(place=Named(name="Boston"), role="home"), rq.Waypoint(place=Named(name="Kyoto"), role="home")),
        (rq.Selection(pins=(Pin(id=GATE.id), Pin(id=HALL.id))), rq.Selection(pins=(Pin(id=GATE.id),))),
        (
            rq.Relocation(pin=Pin(id=GATE.id), to=Position(lat=GATE.point.lat, lon=GATE.point.lon)),
            rq.Relocation(pin=Pin(id=GATE.id), location=GATE.location.id),
        ),
    ],
)
def test_each_wish_is_judged_from_the_plan(met, failed):
    drawn = plan_of(replace(SECOND, wishes=("Hall",))) if met.kind == "visit" else plan_of(**IN_KYOTO)
    verdicts = [verdicts_on(drawn, rq.Request(goal="trip", wishes=(replace(w, id="w1"),))) for w in (met, failed)]
    assert [(each.wish, each.state) for (each,) in verdicts] == [("w1", "met"), ("w1", "failed")]
    assert say(verdicts[1][0].why, "ja")


def state_of(wish, drawn):
    (verdict,) = verdicts_on(drawn, rq.Request(goal="trip", wishes=(replace(wish, id="w1"),)))
    assert verdict.state == "met" or say(verdict.why, "ja")
    return verdict.state


def test_a_pace_and_a_favour_are_judged_from_the_stops():
    icons = tuple(sight(f"Icon {n}", n, fame=0.95) for n in range(5))
    ride = Leg(mode="transit", km=9, minutes=45, estimated=True)
    stops = tuple(Stop(number=n + 1, arrive=time(8 + 2 * n), leave=time(9 + 2 * n), leg=ride) for n in range(5))
    rushed = Map(places=Places(icons), itinerary=Itinerary((Day(date=None, stops=stops),)))
    wishes = (rq.Pace(pace="relaxed"), rq.Pace(pace="packed"), rq.Favour(favour="compact"), rq.Favour(favour="offbeat"))
    assert [state_of(wish, rushed) for wish in wishes] == ["failed", "met", "failed", "failed"]
    assert [state_of(wish, plan_of()) for wish in wishes] == ["met", "failed", "met", "met"]


def test_a_wet_day_is_not_called_dry_while_a_must_see_on_it_is_outdoors():
    museum = sight("Museum", kind="museum")
    stops = FIRST, replace(SECOND, wishes=("Park",))
    for booked, state in ((False, "failed"), (True, "met")):
        day = Day(date=None, stops=(stops[0], replace(stops[1], booked=booked)))
        drawn = Map(places=Places((museum, sight("Park", 1, kind="park"))), itinerary=Itinerary((day,)))
        assert state_of(rq.Demand(key="indoor", on=1), drawn) == state


@pytest.mark.parametrize(
    "wish",
    [
        rq.Underway(),
        rq.Units(unit="mi"),
        rq.Rank(by="size"),
        rq.Demand(key="timing", part="evening"),
        rq.Waypoint(place=Named(name="Tower"), role="via"),
    ],
)
def test_a_wish_that_nothing_checks_is_not_called_met(wish):
    assert state_of(wish, plan_of()) == "unchecked"


def random_order(ctx, seed):
    """The places, and the arguments of `plan_trip`."""
    chance = random.Random(seed)

    def maybe(value, odds=0.4):
        return value if chance.random() < odds else None

    days, first_day = chance.randint(1, 4), date(2026, 1, 1) + timedelta(chance.randrange(365))
    places = random_town(chance, first_day, chance.choice((1, 4, 10, 25)))
    names = [each.name for each in places] + ["Nowhere At All"]
    start = maybe(time(chance.randint(6, 15), chance.choice((0, 30))))
    booked = chance.sample(names, chance.choice((0, 0, 1, 2)))
    ends = (("arrival", chance.randint(0, 23), 1), ("departure", chance.randint(0, 23), days))
    can_leave = 24 * (days - 1) + ends[1][1] - ends[0][1] >= 6  # else the two flights clash, whatever is planned
    return places, {
        "days": days,
        "start": start,
        "end": maybe(time(chance.randint((start or time(9)).hour + 1, 26) % 24)),
        "must_see": chance.sample(names, chance.choice((0, 0, 1, 3))),
        "skip": [each.id for each in chance.sample(places, chance.choice((0, 1)))],
        "appointments": [
            appointment(ctx, e, time(chance.randint(8, 23)), maybe(chance.randint(1, days))) for e in booked
        ],
        "meals": maybe(chance.choice((("lunch",), ("dinner",), ("lunch", "dinner")))),
        "pace": chance.choice(("relaxed", "normal", "packed")),
        "max_walk_km": maybe(chance.choice((0.0, 1.0, 3.0, 8.0))),
        "first_day": maybe(first_day, 0.75),
        "start_at": maybe(HOTEL),
        "end_at": maybe(HOTEL),
        "interests": chance.sample((*KINDS, "fireworks"), chance.randint(0, 2)),
        "without": chance.sample(KINDS, chance.randint(0, 1)),
        "mode": chance.choice((None, "walk", "bike", "drive", "transit")),
        "pauses": maybe([pause(ctx, "rest", time(hour := chance.randint(10, 17)), time(hour + 1, 30))], 0.25),
        "passages": [
            passage(ctx, role, time(hour), day, by="flight")
            for role, hour, day in ends
            if maybe(1, 0.2) and (can_leave or role == "arrival")
        ],
    }


def faults_of(seed, gazetteer):
    ctx = context(gazetteer)
    places, order = random_order(ctx, seed)
    drawn = planned(ctx, places, **order)
    yield from (say(each.remark) for each in check_plan(drawn, land_within, shore_within))
    if len(drawn.places.items) + len(drawn.places.excluded) < len(places):
        yield "a place vanished"
    if not all(say(said, language) for said in drawn.summary for language in ("en", "ja")):
        yield "a remark has no words"
    days = drawn.itinerary.days
    if any(sum(leg.km for leg in day.legs if leg.mode == "walk") > (order["max_walk_km"] or 99) + 0.01 for day in days):
        yield "too much walking"
    yield from shut_by_the_library(drawn)
    if not drawn.itinerary.gave_way:
        ids = [[drawn.places.items[stop.number - 1].id for stop in day.stops] for day in days]
        kept = [trip_day(ctx, number, keep=keep, fill=False) for number, keep in enumerate(ids, 1)]
        if planned(ctx, places, special_days=kept, **order).itinerary.days != days:
            yield "a kept day changed"


def shut_by_the_library(drawn):
    """Plain OSM hours, asked of the hours library itself."""
    for day, stop in ((each, one) for each in drawn.itinerary.days if each.date for one in each.stops):
        written = drawn.places.items[stop.number - 1].listing.hours
        if written[:2] in ("Mo", "Tu", "We", "Sa", "Ap") and not stop.booked:
            moments = (day.moment(stop.arrive), day.moment(stop.leave) - timedelta(minutes=1))
            if not all(map(OpeningHours(written, country="JP").is_open, moments)):
                yield f"shut at stop {stop.number}"


@pytest.mark.parametrize("seeds", [range(12), pytest.param(range(300), marks=pytest.mark.server)], ids=["12", "300"])
def test_random_requests_give_plans_with_no_violation(seeds, gazetteer):
    assert [(seed, fault) for seed in seeds for fault in faults_of(seed, gazetteer)] == []
