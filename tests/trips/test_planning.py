"""The planner, through its skills, on made-up towns."""

from dataclasses import replace
from datetime import date, time, timedelta
from urllib.parse import parse_qs, urlsplit

import pytest

from geoagent.domain.errors import NeedsInputError, ServiceError
from geoagent.domain.geodesy import distance_km
from geoagent.domain.when import Season, When
from geoagent.ports.router import Gap, Way
from geoagent.skills.trips.wishes import appointment
from geoagent.text.messages import say
from tests.specimens import on, place
from tests.trips.towns import HOTEL, MONDAY, TOWN, context, planned, sight, stops_of

TEMPLES = [sight(f"Temple {n}", 0.3 * n, 40 * n, minutes=60) for n in range(1, 9)]


@pytest.fixture
def ctx(gazetteer):
    return context(gazetteer)


def told(drawn):
    return " ".join(map(say, drawn.summary))


def why_not(drawn):
    return {each.name: say(each.reason) for each in drawn.places.excluded}


class Streets:
    """Every way is twice the straight line, at the given speed."""

    name = "Streets"

    def __init__(self, kmh=5, cut_off=None):
        self.kmh, self.cut_off = kmh, cut_off

    def way(self, start, end):
        km = 2 * distance_km(start, end)
        return (
            Gap.NO_WAY if self.cut_off in (start, end) else Way(km=km, minutes=km / self.kmh * 60, points=(start, end))
        )

    def matrix(self, sources, targets, mode):
        return [[self.way(source, target) for target in targets] for source in sources]

    def route(self, points, mode):
        return list(map(self.way, points, points[1:]))


def test_a_museum_that_is_shut_on_monday_is_seen_on_tuesday(ctx):
    museum = sight("Museum", 1, kind="museum", hours="Tu-Su 10:00-17:00", fame=1)
    monday = planned(ctx, [museum, *TEMPLES[:2]], first_day=MONDAY)
    both = planned(ctx, [museum, *TEMPLES[:2]], first_day=MONDAY, days=2)
    assert why_not(monday) == {"Museum": "Closed on Mon 15 Jun 2026."}
    assert stops_of(both)["Museum"] in both.itinerary.days[1].stops


def test_an_undated_trip_warns_of_closing_days_and_unknown_hours(ctx):
    places = [sight("Museum", hours="Tu-Su 10:00-17:00"), sight("Hall", 1, hours="ask"), sight("Gate", 2, hours="")]
    reasons = {name: " ".join(map(say, stop.reasons)) for name, stop in stops_of(planned(ctx, places)).items()}
    assert "Closed on Mondays" in reasons["Museum"]
    assert "“ask” could not be read" in reasons["Hall"]
    assert "Opening hours unknown" in reasons["Gate"]


def test_fireworks_fall_on_their_evening(ctx):
    show = sight("Show", 2, kind="fireworks", hours="", when=on(MONDAY + timedelta(1), start_time=time(19, 30)))
    vague = When(status="usual", seasons=(Season(first=(6, 1), last=(6, 30)),))
    places = [show, sight("Sometime", 1, kind="fireworks", hours="", when=vague), *TEMPLES[:4]]
    drawn = planned(ctx, places, days=2, first_day=MONDAY, interests=["fireworks"])
    assert drawn.itinerary.days[1].stops[-1] == stops_of(drawn)["Show"]
    assert stops_of(drawn)["Show"].arrive == time(19, 30)
    assert "Sometime" in why_not(drawn)


def test_an_appointment_keeps_its_time_and_a_clashing_one_gives_way(ctx):
    fixed = [appointment(ctx, name="Temple 1", at=time(14)), appointment(ctx, name="Temple 8", at=time(14, 10))]
    drawn = planned(ctx, TEMPLES[::7], appointments=fixed)
    (lost,) = drawn.itinerary.gave_way
    (kept,) = (each for each in fixed if each.name != lost)
    assert stops_of(drawn)[kept.name].arrive == kept.at
    assert f"“{lost}” had to give way. It clashes with {kept.name}. Which should move, or go?" in told(drawn)


def test_a_must_see_beats_fame_interests_and_exclusions(ctx):
    shed = sight("Tool Shed", 6, kind="museum", fame=0)
    assert "Tool Shed" in stops_of(planned(ctx, [shed, *TEMPLES], must_see=["tool shed"], without=["museum"]))


def test_a_must_see_beyond_the_walking_cap_gives_way(ctx):
    drawn = planned(ctx, [sight("Far", 5), *TEMPLES[:2]], must_see=["Far"], mode="walk", max_walk_km=3, start_at=HOTEL)
    assert "limit on walking" in told(drawn)
    assert sum(leg.km for leg in drawn.itinerary.days[0].legs) <= 3


def test_better_known_stops_are_preferred_and_kinds_are_mixed(ctx):
    museums = [sight(f"Museum {n}", 0.2 * n, kind="museum", fame=0.8, minutes=60) for n in range(6)]
    others = [sight("Icon", 2, fame=1, minutes=60), sight("Obscure", 2, 5, fame=0, minutes=60)]
    chosen = stops_of(planned(ctx, [*museums, *others, *TEMPLES[:3]], pace="relaxed"))
    assert "Icon" in chosen
    assert "Obscure" not in chosen
    assert sum(name.startswith("Museum") for name in chosen) == 2


def test_lunch_is_a_break_or_a_restaurant_that_is_open(ctx):
    diners = [sight("Shut", kind="restaurant", hours="18:00-23:00"), sight("Open", 1, kind="restaurant")]
    assert [pause.meal for pause in planned(ctx, TEMPLES[:5]).itinerary.days[0].breaks] == ["lunch"]
    drawn = planned(ctx, [*diners, *TEMPLES[:5]], meals=["lunch"])
    assert time(11, 30) <= stops_of(drawn)["Open"].arrive <= time(14)
    assert drawn.itinerary.days[0].breaks == ()


def test_few_sights_are_spread_over_the_days_and_never_padded(ctx):
    drawn = planned(ctx, [*TEMPLES[:2], sight("Bank", 1, kind="bank")], days=3)
    assert sorted(len(day.stops) for day in drawn.itinerary.days) == [0, 1, 1]
    assert "Nothing is planned for day" in told(drawn)


@pytest.mark.parametrize("wishes", [{"days": 0}, {"days": 400}, {"start": time(17), "end": time(9)}])
def test_impossible_days_are_asked_back(ctx, wishes):
    with pytest.raises(NeedsInputError):
        planned(ctx, TEMPLES, **wishes)


def test_a_stop_that_no_street_reaches_is_named(gazetteer):
    ctx = context(gazetteer, (Streets(cut_off=TEMPLES[0].point),))
    drawn = planned(ctx, TEMPLES[:4], must_see=["Temple 1"], mode="walk")
    assert "“Temple 1” had to give way. No street" in told(drawn)
    assert {line.kind for line in drawn.lines} == {"route"}
    assert not any(leg.estimated for leg in drawn.itinerary.days[0].legs)


def test_a_router_that_walks_at_the_speed_of_a_car_is_rejected(gazetteer):
    ctx = context(gazetteer, (Streets(kmh=36),))
    drawn = planned(ctx, TEMPLES[:4], mode="walk")
    assert all(leg.estimated for leg in drawn.itinerary.days[0].legs)
    assert "check which profile" in say(ctx.notices[0])


def test_a_failing_router_is_told_and_the_next_one_is_asked(gazetteer):
    class Broken(Streets):
        def way(self, start, end):
            raise ServiceError("Broken", "timed out")

    ctx = context(gazetteer, (Broken(), Streets()))
    assert not any(leg.estimated for leg in planned(ctx, TEMPLES[:3], mode="walk").itinerary.days[0].legs)
    assert [notice.code for notice in ctx.notices].count("service_failed") == 1


def test_direction_links_cover_the_day_within_the_waypoint_limit(ctx):
    day = planned(ctx, TEMPLES[:6], mode="walk", pace="packed", start_at=HOTEL, end_at=HOTEL).itinerary.days[0]
    links = [parse_qs(urlsplit(link).query) for link in day.directions]
    waypoints = [len(link.get("waypoints", [""])[0].split("|")) for link in links]
    assert (waypoints, links[0]["destination"], links[0]["origin"]) == (
        [3, 2],
        links[1]["origin"],
        links[1]["destination"],
    )
    assert all(leg.transit_link.endswith("travelmode=transit") for leg in day.legs)


def test_a_museum_with_no_hours_is_passed_over_on_the_day_that_the_others_shut(ctx):
    museums = [sight("Known", 0.2, kind="museum", hours="Tu-Su 10:00-18:00"), sight("Unknown", kind="museum", hours="")]
    monday, tuesday = (planned(ctx, [*museums, TEMPLES[0]], first_day=MONDAY + timedelta(n)) for n in (0, 1))
    assert "most museums there are closed" in why_not(monday)["Unknown"]
    assert "Unknown" in stops_of(tuesday)


@pytest.mark.parametrize(
    ("town", "day", "is_shut"),
    [
        ("London", date(2027, 3, 29), True),
        ("Edinburgh", date(2027, 3, 29), False),
        ("Edinburgh", date(2027, 11, 30), True),
        ("Munich", date(2027, 1, 6), True),
        ("Berlin", date(2027, 1, 6), False),
        ("Barcelona", date(2027, 6, 24), True),
        ("Melbourne", date(2027, 11, 2), True),
    ],
)
def test_holidays_are_those_of_the_places_own_region(ctx, town, day, is_shut):
    area = ctx.services.geoparser.locate(town)
    point = area.anchor.point
    museum = place("Clock Museum", point.lat, point.lon, topics=("attractions",), hours="Mo-Su 10:00-17:00; PH off")
    assert ("Clock Museum" in why_not(planned(ctx, [museum], around=area, first_day=day))) == is_shut


def test_an_island_is_reached_by_ferry_whatever_the_mode(ctx):
    places = [
        place(n, lat, lon, topics=("attractions",))
        for n, lat, lon in (("Quay", 40.626, 14.376), ("Villa", 40.553, 14.243))
    ]
    drawn = planned(ctx, places, around=None, mode="drive", must_see=["Quay", "Villa"])
    (leg,) = drawn.itinerary.days[0].legs
    assert (leg.mode, leg.over_water) == ("transit", True)
    assert "cross the sea" in told(drawn)


def test_a_town_with_little_to_see_has_no_day_that_is_nearly_empty(ctx):
    places = [sight("Zoo", 9, kind="zoo", minutes=60), *(sight(f"Hall {n}", n / 5, minutes=60) for n in range(5))]
    assert sorted(len(day.stops) for day in planned(ctx, places, days=2).itinerary.days) == [3, 3]


def test_no_galleries_means_no_art_museums(ctx):
    assert set(stops_of(planned(ctx, [TEMPLES[0], sight("Tate", kind="art museum")], without=["galleries"]))) == {
        "Temple 1"
    }


def test_a_wide_town_is_planned_around_its_own_middle(ctx):
    wide = replace(TOWN, anchor=replace(TOWN.anchor, extent_km=52.0))
    assert planned(ctx, TEMPLES, around=wide).itinerary.days[0].town == "Testville"
