from dataclasses import replace
from datetime import date, time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from geoagent.domain import request as rq
from geoagent.domain.codec import adapter_for
from geoagent.domain.documents import Listing
from geoagent.domain.edits import Edit
from geoagent.domain.errors import InputError
from geoagent.domain.geodesy import Point
from geoagent.domain.itinerary import Day, Itinerary, Stop
from geoagent.domain.locations import Area, Location
from geoagent.domain.maps import Map
from geoagent.domain.message import Setting
from geoagent.domain.places import Place, Places
from geoagent.domain.references import Named
from geoagent.reading import read_message
from geoagent.reading.lexicon import languages

NAMES = ("Kinkaku-ji", "Ryoan-ji", "Nijo Castle", "Nishiki Market")


def pin(name, at):
    location = Location(
        id=name, name=name, point=Point(lat=35 + at / 100, lon=135.7), precision="venue", geocoder="test"
    )
    return Place(id=name, listing=Listing(name=name), evidence=(), location=location)


def day(number, *stops):
    return Day(
        date=date(2027, 4, number), stops=tuple(Stop(number=n, arrive=time(9 + n), leave=time(10 + n)) for n in stops)
    )


PINS = tuple(pin(name, at) for at, name in enumerate(NAMES))
KYOTO = rq.Where(id="w1", place=Named(name="Kyoto"))
AUGUST = rq.Dates(id="w3", start=date(2026, 8, 1), end=date(2026, 8, 31))
SEARCH = {
    "request": rq.Request(wishes=(replace(KYOTO, relation="near"), rq.Interest(id="w2", topic="festival"), AUGUST)),
    "map": Map(places=Places(PINS, area=Area(anchor=PINS[0].location, radius_km=50))),
}
PLAN = {
    "request": rq.Request(goal="trip", wishes=(KYOTO, rq.Length(id="w2", days=2))),
    "map": Map(places=Places(PINS), itinerary=Itinerary((day(5, 1, 2), day(6, 3, 4)))),
}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("only Kanagawa and Chiba", ["where Kanagawa only", "where Chiba only"]),
        ("Nara too", ["where Nara near"]),
        ("what about Osaka?", ["remove w1", "where Osaka near"]),
        ("closer", ["reach 25.0"]),
        ("only Saturdays", ["dates 5"]),
        ("下旬だけ", ["remove w3", "dates 2026-08-21 2026-08-31"]),
        ("we land on the 20th", ["remove w3", "dates 2026-08-20 2026-08-31"]),
        ("not Ryoan-ji, everyone goes there", ["drop Ryoan-ji"]),
        ("October too", ["dates 2026-10-01 2026-10-31"]),
        ("markets too", ["interest market"]),
        ("sans les musées", ["interest museum unwanted"]),
        ("remove 2-3", ["drop Ryoan-ji", "drop Nijo Castle"]),
        ("最後のやつを消して", ["drop Nishiki Market"]),
        ("keep only 1 and 4", ["selection Kinkaku-ji Nishiki Market"]),
        ("3 is in Kawasaki", ["relocation Nijo Castle Kawasaki"]),
        (
            "only Shiga, drop the second one, make it July",
            ["where Shiga only", "drop Ryoan-ji", "remove w3", "dates 2026-07-01 2026-07-31"],
        ),
        ("when is number 3?", ["ask when Nijo Castle"]),
        ("tell me more about the second one", ["ask details Ryoan-ji"]),
        ("redo", ["redo"]),
        ("thanks, that's lovely", []),
    ],
)
def test_a_change_to_a_search_says_only_what_was_asked(read, brief, words, expected):
    message = read(words, **SEARCH)
    assert (brief(message), message.unread, message.question_back) == (set(expected), (), None)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("swap 2 and 3", ["swap_stops Ryoan-ji Nijo Castle"]),
        ("swap day 1 and day 2", ["swap_days 1 2"]),
        ("put 4 before 3", ["move_stop Nishiki Market Nijo Castle"]),
        ("move Ryoan-ji from day 1 to day 2", ["move_stop Ryoan-ji 2"]),
        ("move Kinkaku-ji to Tuesday morning", ["move_stop Kinkaku-ji 2027-04-06", "retime_stop Kinkaku-ji morning"]),
        ("spend 2 hours at Nijo Castle", ["retime_stop Nijo Castle 120.0"]),
        ("replace Ryoan-ji with Ginkaku-ji", ["replace_stop Ryoan-ji Ginkaku-ji"]),
        ("drop the last stop", ["drop Nishiki Market"]),
        ("start a day later", ["shift_dates 1"]),
        ("start an hour later", ["shift_hours start 60"]),
        ("move the trip to 12 April", ["shift_dates 7"]),
        ("もう1日増やして", ["add_day"]),
        ("keep the last day free", ["free_day -1"]),
        ("keep the afternoon of day 2 free", ["free_day 2 afternoon"]),
        ("add a day trip to Nara", ["where Nara day_trip"]),
        ("Ryoan-ji is too far, let's do Ginkaku-ji instead", ["replace_stop Ryoan-ji Ginkaku-ji"]),
        ("add a 3rd day", ["add_day"]),
        ("flip the first and last days", ["swap_days 1 -1"]),
        ("lunch at 1pm", ["pause lunch 13:00:00"]),
        ("it's going to rain on Monday", ["demand indoor 2027-04-05"]),
        ("in Kyoto we're staying near Kyoto Station", ["lodging Kyoto Station Kyoto"]),
        ("we have dinner booked in Gion at 7pm on the 6th", ["visit Gion 2027-04-06 19:00:00 dinner True"]),
        ("lock Nijo Castle at 2pm", ["retime_stop Nijo Castle 14:00:00", "lock_stop Nijo Castle"]),
        ("max 3 stops a day", ["stop_count 3 at_most"]),
        ("sorry, it's June, not April", ["shift_dates 61"]),
        ("what are we doing on Tuesday?", ["ask day 2027-04-06"]),
    ],
)
def test_a_change_to_a_plan_says_only_what_was_asked(read, brief, words, expected):
    message = read(words, **PLAN)
    assert (brief(message), message.unread) == (set(expected), ())


@pytest.mark.parametrize(
    ("words", "setting", "code"),
    [
        ("start at 25:00", PLAN, "read_impossible"),
        ("drop 44", SEARCH, "read_no_such_pin"),
        ("move 2", SEARCH, "read_move_where"),
        ("move Nijo Castle", PLAN, "read_move_when"),
    ],
)
def test_an_impossible_or_unfinished_change_asks_and_changes_nothing(read, words, setting, code):
    message = read(words, **setting)
    assert (message.edits, message.question_back.remark.code) == ((), code)


def standing(setting, *wishes):
    return setting | {"request": replace(setting["request"], wishes=(*setting["request"].wishes, *wishes))}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("do Osaka first", "order_towns Osaka first"),
        ("swap Kyoto and Osaka", "order_towns Kyoto Osaka reversed"),
        ("do it the other way round", "order_towns reversed"),
    ],
)
def test_a_trips_towns_are_reordered(read, brief, words, expected):
    assert brief(read(words, **standing(PLAN, rq.Where(id="w9", place=Named(name="Osaka"))))) == {expected}


def test_a_time_alone_is_that_of_the_only_booking(read, brief):
    booking = rq.Visit(id="w9", place=Named(name="Nijo Castle"), at=time(11), booked=True)
    assert brief(read("our ticket is for 3pm now", **standing(PLAN, booking))) == {"visit Nijo Castle 15:00:00"}


def test_the_dinner_is_the_one_that_is_booked(read, brief):
    booking = rq.Visit(id="w9", place=Named(name="Gion"), at=time(19), meal="dinner", booked=True)
    assert brief(read("move the dinner to 8pm", **standing(PLAN, booking))) == {"visit Gion 20:00:00"}


def test_too_after_a_refusal_is_one_more_refusal(read, brief):
    seen = rq.Omission(id="w9", place=Named(name="Kinkaku-ji"), why="seen")
    assert brief(read("and Ryoan-ji too", **standing(SEARCH, seen))) == {"omission Ryoan-ji seen"}


def test_dates_that_are_put_off_by_a_month_are_the_next_month(read):
    (edit,) = read("it got pushed back a month", **SEARCH).edits
    assert (edit.id, edit.wish.start, edit.wish.end) == ("w3", date(2026, 9, 1), date(2026, 9, 30))


@pytest.mark.parametrize("name", ["narnia", "gondor"])
def test_a_place_that_cannot_be_found_is_never_passed_over_in_silence(read, brief, name):
    message = read(f"museums in {name}", **SEARCH)
    assert f"where {name}" in brief(message) or [span.text for span in message.unread] == [name]


def test_home_is_where_the_user_said_they_live(read, brief):
    home = rq.Waypoint(id="w9", place=Named(name="Kobe"), role="home")
    found = brief(read("how far is Nara from home?", **standing(SEARCH, home)))
    assert found >= {"new measure", "waypoint Kobe from", "waypoint Nara to"}


def test_a_bare_reply_finishes_the_change_that_was_asked_about(read, brief):
    asked = read("move 2", **SEARCH).question_back
    assert brief(read("Otsu", question_back=asked, **SEARCH)) == {"relocation Ryoan-ji Otsu"}


def test_a_look_around_leaves_a_plan_standing(read):
    assert read("what's around me?", has_here=True, **PLAN).is_glance


FRAGMENTS = (
    "in |near |from |to |and |not |the |between |north of |where is |how far |, |. |tokyo |Paris |nice |park |zzyx |"
    '5 km |0 min |2 days |-3 |999999 |open |"|may |tonight |9pm |25:00 |$5 |me |it |free |1.5, 2.5 |trip |-|drop |'
    "swap |move |day 2 |day 0 |the last one |2-4 |later |3/8 |31/2 |coming up |before |after |9999年|Ryoan-ji |"
    "booked |hotel |land |lunch |more |back |undo |top |fireworks |東京|の|駅|から|まで|以外|と|お盆|公園|十|分|泊|"
    "日目|番|時|どこ|서울|에서|的|祭|nächste Woche |½|٣|\ud800|\0"
)
PIECES = FRAGMENTS.split("|")


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join) | st.text(), st.sampled_from([{}, SEARCH, PLAN]))
def test_any_text_gives_valid_edits_or_a_question_or_is_refused(geoparser, text, setting):
    try:
        message = read_message(text, Setting(today=date(2026, 6, 10), **setting), geoparser)
    except InputError:
        return
    edits = adapter_for(tuple[Edit, ...])
    assert edits.validate_json(edits.dump_json(message.edits)) == message.edits
    assert message.edits or message.question_back or message.said
    assert message.language in languages()
