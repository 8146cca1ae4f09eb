"""A change does what was asked, alters the least that it can, and says all that it did."""

from dataclasses import replace
from datetime import date, time

import pytest

from geoagent.domain import edits as ed
from geoagent.domain import request as rq
from geoagent.domain.errors import NeedsInputError
from geoagent.domain.geodesy import Point
from geoagent.domain.inputs import Inputs
from geoagent.domain.references import AnyOf
from geoagent.formats.exports.plan_entries import plan_entries
from geoagent.text.messages import say
from tests.trips.changes import faults_of_a_run
from tests.trips.traveller import Traveller, named

MONDAY, WEDNESDAY = date(2027, 4, 5), date(2027, 4, 7)
DINNER = rq.Visit(place=named("Gion"), meal="dinner", at=time(19), on=WEDNESDAY, booked=True)


@pytest.fixture(scope="module")
def planned(sources):
    services, searches = sources
    wishes = rq.Where(place=named("Kyoto"), days=3), rq.Dates(start=MONDAY), DINNER
    return Traveller(services, searches=searches).ask(*wishes)


@pytest.fixture
def kyoto(traveller, planned):
    traveller.history, traveller.map = planned.history, planned.map
    return traveller


def refusal(traveller, *edits):
    with pytest.raises(NeedsInputError) as asked:
        traveller.change(*edits)
    return say(asked.value.question)


def test_swapped_stops_both_stay_and_other_days_keep_their_times(kyoto, planned):
    first, second, *rest = planned.names(1)
    kyoto.change(ed.SwapStops(pin=kyoto.pin(1, 0), other=kyoto.pin(1, 1)))
    assert kyoto.names(1) == [second, first, *rest]
    assert kyoto.timetable()[1:] == planned.timetable()[1:]


def test_a_dropped_stop_leaves_a_gap_and_can_be_restored(kyoto, planned):
    pin = kyoto.pin(2, 1)
    assert kyoto.change(ed.Drop(pin=pin)).names(2) == [name for name in planned.names(2) if name != pin.name]
    assert say(kyoto.account[0]) == f"Removed {pin.name} from day 2."
    assert pin.name in kyoto.change(ed.Restore(pin=pin)).told.partition("Added")[2]


@pytest.mark.parametrize("by", [None, named("Shimogamo Shrine"), AnyOf(topic="garden")])
def test_a_replaced_stop_makes_way_for_one_other(kyoto, planned, by):
    pin = kyoto.pin(2, 1)
    kyoto.change(ed.ReplaceStop(pin=pin, by=by))
    assert pin.name not in kyoto.names(2)
    assert len(set(kyoto.names(2)) - set(planned.names(2))) == 1
    assert (kyoto.timetable()[0], kyoto.unmet) == (planned.timetable()[0], [])


def test_a_stop_is_moved_retimed_and_locked(kyoto):
    pin = kyoto.pin(1, 0)
    assert pin.name in kyoto.change(ed.MoveStop(pin=pin, on=2)).names(2)
    kyoto.change(ed.RetimeStop(pin=pin, at=time(10), minutes=45))
    kyoto.change(ed.LockStop(pin=pin), rq.DayEdge(edge="start", at=time(12)))
    assert kyoto.timetable()[1][0] == (pin.name, "10:00", "10:45")
    assert kyoto.faults == []


def test_a_stop_is_moved_and_retimed_in_one_message(kyoto):
    pin = kyoto.pin(1, 0)
    kyoto.change(ed.MoveStop(pin=pin, on=2), ed.LockStop(pin=pin), ed.RetimeStop(pin=pin, at=time(14)))
    assert (pin.name, "14:00") in [stop[:2] for stop in kyoto.change(rq.Pace(pace="relaxed")).timetable()[1]]


def test_a_move_that_cannot_be_made_is_put_to_the_user(kyoto):
    kyoto.change(rq.Visit(place=named("Kyoto National Museum"), on=2))
    (museum,) = (stop for stop in kyoto.request.plan[1].stops if stop.name == "Kyoto National Museum")
    assert "Closed on Mon 5 Apr 2027" in refusal(kyoto, ed.MoveStop(pin=museum, on=1))


def test_swapped_days_leave_a_booking_on_its_date(kyoto, planned):
    kyoto.change(ed.SwapDays(day=2, other=3))
    assert kyoto.names(2) == planned.names(3)[:-1]
    assert set(kyoto.names(3)[:-1]) <= set(planned.names(2))
    assert kyoto.timetable()[2][-1][:2] == ("Gion", "19:00")
    assert kyoto.told.index("Gion keeps its booking") < kyoto.told.index("is now day")


def test_without_its_first_day_a_trip_keeps_its_other_dates(kyoto, planned):
    kyoto.change(ed.DropDay(day=1))
    assert (kyoto.timetable(), kyoto.days[-1].date) == (planned.timetable()[1:], WEDNESDAY)


@pytest.mark.parametrize(
    "change",
    [ed.ShiftDates(days=7), ed.DropDay(), rq.Length(days=2), rq.Passage(role="departure", at=time(18), by="flight")],
)
def test_a_change_that_would_lose_a_booking_is_not_made(kyoto, change):
    assert "would lose “Gion”" in refusal(kyoto, change)


def test_a_new_booking_that_clashes_gives_way_to_the_old(kyoto, planned):
    kyoto.change(rq.Visit(place=named("Fushimi Inari"), at=time(19, 10), on=WEDNESDAY, booked=True))
    assert "It clashes with Gion. Which should move, or go?" in kyoto.told
    assert kyoto.timetable()[2][-1] == planned.timetable()[2][-1]


@pytest.mark.parametrize(
    ("change", "town"),
    [
        (ed.AddDay(), "Kyoto"),
        (ed.AddDay(town=named("Nara")), "Nara"),
        (rq.Length(days=4), "Kyoto"),
        (rq.Dates(start=MONDAY, end=date(2027, 4, 8)), "Kyoto"),
        (rq.Passage(role="departure", on=date(2027, 4, 8), at=time(20)), "Kyoto"),
    ],
)
def test_another_day_leaves_the_first_three_as_they_are(kyoto, planned, change, town):
    kyoto.change(change)
    assert (kyoto.timetable()[:3], kyoto.days[3].town) == (planned.timetable(), town)
    assert kyoto.names(4)


def test_a_flight_home_holds_its_date(kyoto):
    kyoto.change(rq.Passage(role="departure", on=date(2027, 4, 8), at=time(20)))
    assert "You leave on Thu 8 Apr 2027" in refusal(kyoto, ed.AddDay())


def test_shifted_dates_keep_the_stops(traveller):
    before = traveller.ask(rq.Where(place=named("Kyoto")), rq.Dates(start=WEDNESDAY)).timetable()
    traveller.change(ed.ShiftDates(days=7))
    assert (traveller.timetable(), traveller.days[0].date) == (before, date(2027, 4, 14))


def test_a_limit_on_stops_takes_only_the_surplus_and_counts_no_meal(kyoto, planned):
    kyoto.change(rq.StopCount(count=3, bound="at_most"))
    assert [len(kyoto.names(day)) for day in (1, 2, 3)] == [3, 3, 4]
    assert all(set(kyoto.names(day)) < set(planned.names(day)) for day in (1, 2, 3))
    assert "You asked for 3 a day at most." in kyoto.told
    before = kyoto.timetable()
    kyoto.change(rq.StopCount(count=5, on=2))
    assert (len(kyoto.names(2)), kyoto.timetable()[::2], kyoto.unmet) == (5, before[::2], [])


def test_a_limit_that_the_plan_keeps_already_changes_nothing(kyoto):
    before = kyoto.change(ed.Drop(pin=kyoto.pin(1, 1))).timetable()
    assert kyoto.change(rq.StopCount(count=12, bound="at_most")).timetable() == before


@pytest.mark.parametrize(("count", "bound"), [(2, "about"), (8, "about"), (7, "at_least")])
def test_a_new_plan_has_the_stops_that_were_asked_for(traveller, count, bound):
    traveller.ask(rq.Where(place=named("Kyoto")), rq.StopCount(count=count, bound=bound))
    assert len(traveller.names(1)) == count or (bound == "at_least" and len(traveller.names(1)) > count)
    assert traveller.unmet == []


def test_reordered_towns_take_their_days_and_hotels_with_them(traveller):
    towns = rq.Where(place=named("Kyoto"), days=2), rq.Where(place=named("Osaka"), days=1)
    traveller.ask(*towns, rq.Lodging(place=named("Kyoto Station"), on=1))
    second = traveller.names(2)
    for change, order in (
        (ed.OrderTowns(towns=(named("osaka"),), how="first"), "OKK"),
        (ed.OrderTowns(how="reversed"), "KKO"),
        (ed.OrderTowns(towns=(named("Osaka"), named("Kyoto"))), "OKK"),
    ):
        traveller.change(change)
        assert "".join(day.town[0] for day in traveller.days) == order
    assert (traveller.names(3), traveller.unmet) == (second, [])
    assert [day.lodging for day in traveller.days] == ["", "Kyoto Station", "Kyoto Station"]
    assert "The trip now goes Osaka → Kyoto." in traveller.told
    assert "no stay in Kobe" in refusal(traveller, ed.OrderTowns(towns=(named("Kobe"),), how="last"))


def test_a_free_day_is_empty_until_it_is_given_back(kyoto, planned):
    assert (kyoto.change(rq.FreeDay(on=2)).names(2), kyoto.unmet) == ([], [])
    assert kyoto.change(ed.Drop(pin=kyoto.pin(1, 1))).names(2) == []
    assert kyoto.change(ed.Remove(id=kyoto.request.last(rq.FreeDay).id)).names(2)


def test_a_later_start_keeps_the_lunches(kyoto):
    kyoto.change(ed.ShiftHours(edge="start", minutes=60))
    assert all(day[0][1] >= "10:00" for day in kyoto.timetable())
    assert all(day.breaks for day in kyoto.days)


def test_what_nobody_asked_for_is_told_first(kyoto):
    kyoto.change(rq.DayEdge(edge="end", at=time(13), on=2))
    assert [say(each).split()[2] for each in kyoto.account[:1]] == ["loses"]
    assert kyoto.account[-1].code == "plan_hours"


def test_a_request_that_a_client_edited_keeps_the_days_that_it_can(kyoto, planned):
    wishes = (replace(w, days=4) if isinstance(w, rq.Length | rq.Where) else w for w in kyoto.request.wishes)
    kyoto.history = replace(kyoto.history, request=replace(kyoto.request, wishes=tuple(wishes)))
    assert kyoto.change().timetable()[:3] == planned.timetable()
    assert kyoto.names(4)


def test_pins_become_a_plan_of_just_those(kyoto):
    pins = (*kyoto.request.plan[0].stops[:2], *kyoto.request.plan[1].stops[:2])
    kyoto.change(ed.New(goal="search"), rq.Where(place=named("Kyoto")), ed.PlanPins(pins=pins))
    assert sorted(kyoto.names(1)) == sorted(pin.name for pin in pins)


def test_the_rest_of_today_is_planned_from_here_but_only_during_the_trip(kyoto, planned):
    kyoto.inputs = Inputs(here=kyoto.services.artifacts.put_position(Point(lat=35.0037, lon=135.7785)))
    assert "not one of the trip's days" in refusal(kyoto, ed.Replan(at=time(13)))
    kyoto.today = date(2027, 4, 6)
    kyoto.change(ed.Replan(at=time(13)))
    assert kyoto.days[1].start.time >= time(13)
    assert planned.names(2)[0] not in kyoto.names(2)
    assert kyoto.timetable()[::2] == planned.timetable()[::2]


@pytest.mark.parametrize("seeds", [(0, 1, 500), pytest.param(range(2, 49), marks=pytest.mark.server)], ids=["3", "47"])
def test_random_runs_of_changes_keep_every_promise(seeds, sources):
    """benchmarks/trip_changes.py makes a thousand."""
    assert [(seed, fault) for seed in seeds for fault in faults_of_a_run(seed, *sources)] == []


def test_a_new_dinner_time_says_that_the_booked_one_stays(kyoto):
    kyoto.change(rq.Pause(purpose="dinner", at=time(20)))
    assert [(state, why.partition(".")[0]) for state, why in kyoto.unmet] == [
        ("failed", "On day 3, Gion stays at 19:00, as booked")
    ]


def test_the_calendar_has_every_night_the_naps_and_only_true_bookings(kyoto):
    nap = rq.Pause(purpose="rest", at=time(13), until=time(14), on=1)
    pin = kyoto.pin(1, 0)
    kyoto.change(rq.Lodging(place=named("Kyoto Station")), rq.FreeDay(on=2), nap, ed.RetimeStop(pin=pin, at=time(10)))
    entries = {entry.title: entry for entry in plan_entries(kyoto.map)}
    assert (entries["Stay: Kyoto Station"].start, entries["Stay: Kyoto Station"].end) == (MONDAY, WEDNESDAY)
    assert entries["Rest"].start.time() == time(13)
    assert [title for title, entry in entries.items() if "You have booked this." in entry.note] == ["Dinner: Gion"]
    assert kyoto.map.title == "Kyoto, 5–7 Apr 2027"


@pytest.mark.parametrize("step", [1, -1])
def test_a_lunch_in_a_nap_is_put_to_the_user(kyoto, step):
    nap, lunch = rq.Pause(purpose="rest", at=time(13), until=time(15)), rq.Pause(purpose="lunch", at=time(13, 30))
    kyoto.change(*(nap, lunch)[::step])
    assert [each.why.code for each in kyoto.verdicts if each.why] == ["check_breaks_clash"]
    assert kyoto.faults == []


@pytest.mark.parametrize("leaves", [time(9), time(15)])
def test_a_change_that_makes_two_journeys_clash_is_put_to_the_user(traveller, leaves):
    ends = (rq.Passage(role=role, at=at, by="flight") for role, at in (("arrival", time(13)), ("departure", leaves)))
    traveller.ask(rq.Where(place=named("Kyoto"), days=2), *ends)
    assert "On day 1, “Arrival” would take until 15:00" in refusal(traveller, ed.DropDay())


def test_a_day_trip_that_is_added_sets_out_from_the_nearest_stay_unless_a_ticket_would_shift(traveller):
    towns = rq.Where(place=named("Kyoto"), days=1), rq.Where(place=named("Tokyo"), days=1), rq.Dates(start=MONDAY)
    nara = rq.Where(place=named("Nara"), relation="day_trip")
    before = traveller.ask(*towns).timetable()
    traveller.change(nara)
    assert [(day.town, day.start and day.start.name) for day in traveller.days][:2] == [
        ("Kyoto", None),
        ("Nara", "Kyoto"),
    ]
    assert traveller.timetable()[::2] == before
    traveller.change(ed.Undo(), rq.Passage(role="transfer", on=date(2027, 4, 6), at=time(9))).change(nara)
    assert [day.town for day in traveller.days] == ["Kyoto", "Tokyo", "Nara"]
