"""Shaping a plan by hand."""

import io
import re

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.trips.test_questions import track
from tests.web.driver import middle, table
from tests.web.wishes import KYOTO, where

pytestmark = pytest.mark.browser


def menu_of(app, name):
    app.press("optionsFor", name)


def day_menu(app, number):
    menu_of(app, app.word("day", number))


def times_of(app, name):
    return app.card(name).locator(".times").text_content()


def scroll_to(app, locator):
    locator.evaluate("(node) => node.scrollIntoView({block: 'start'})")


def test_stops_and_days_are_dragged_and_the_rest_stays_where_it_was(open_each):
    app = open_each(asking=KYOTO)
    app.raise_sheet()
    first, second, third = app.days()
    started = times_of(app, first[0])
    scroll_to(app, app(".day").first)
    top = app(".day").first.bounding_box()["y"]
    with app.turn():
        app.drag(app.card(first[0]).locator(".handle"), lambda: middle(app.card(first[1]), 0.9))
    assert app.days() == [[first[1], first[0], *first[2:]], second, third]
    assert times_of(app, first[0]) != started
    assert app.card(first[0]).locator(".tag.change").text_content() == app.word("wasAt", started[:5])
    assert app(".day").first.bounding_box()["y"] == pytest.approx(top, abs=2)
    app.check()

    app.after(lambda: app.press("undo", within="#note"))
    assert app.days() == [first, second, third]
    app.after(lambda: app.page.keyboard.press("Control+Shift+z"))
    assert app.days()[0][:2] == [first[1], first[0]]

    with app.turn():
        app.drag(app.card(first[0]).locator(".handle"), lambda: middle(app("#pills-2")))
    days = app.days()
    assert (first[0] in days[0], first[0] in days[1], days[2]) == (False, True, third)
    assert app.card(first[0]).locator(".tag.change").text_content() == app.word("wasOn", 1)

    with app.turn():
        app.drag(app(".day-head .handle").first, lambda: middle(app(".day-head").nth(2)))
    assert app.days() == [days[1], days[2], days[0]]


def test_a_stop_is_moved_timed_fixed_replaced_removed_and_added_from_its_menu_or_by_key(open_crossed):
    app = open_crossed(asking=KYOTO)
    app.raise_sheet()
    others = app.days()[0]
    app.touch(app("#pills-2"))
    [stops] = app.days()
    handle = app.card(stops[0]).locator(".handle")
    app.after(lambda: handle.press("ArrowDown"))
    assert app.days() == [[stops[1], stops[0], *stops[2:]]]
    expect(handle).to_be_focused()
    menu_of(app, stops[0])
    app.check()
    app.after(lambda: app.choose("earlier"))
    assert app.days() == [stops]

    app.touch(app.card(stops[0]).locator(".times"))
    app.check()
    app.submit(at="10:00", minutes="45")
    assert times_of(app, stops[0]) == "10:00–10:45"
    assert app.word("locked") in app.card(stops[0]).text_content()
    menu_of(app, stops[0])
    app.after(lambda: app.choose("unlockStop"))
    assert app.word("locked") not in app.card(stops[0]).text_content()

    menu_of(app, stops[1])
    app.choose("replace")
    suggested = app(".suggestions[aria-busy=false] b").first.text_content()
    app.check()
    app.after(lambda: app.touch(app(".suggestions button").first))
    assert (suggested in app.names(), stops[1] in app.names()) == (True, False)
    assert app.word("isNew") in app.card(suggested).text_content()

    menu_of(app, suggested)
    app.after(lambda: app.choose("remove"))
    assert suggested not in app.names()
    app.press("addStop")
    app.type(app("dialog input"), stops[1][:-1])
    app.after(lambda: app.touch(app(".suggestions[aria-busy=false] button").filter(has_text=stops[1]).first))
    assert stops[1] in app.names()

    app.touch(app("#tabs-left-off"))
    assert app(".left-off .name").all_text_contents().count(suggested) == 1
    app.after(lambda: app.touch(app(".removed .button")))
    expect(app(".removed")).to_have_count(0)
    app.touch(app("#tabs-places"))
    assert app("#pills-2").get_attribute("aria-selected") == "true"
    app.touch(app("#pills-0"))
    assert suggested in app.names()
    assert set(others) & set(app.days()[0])


def test_forms_give_a_plan_its_dates_hours_hotel_arrival_and_booking_and_paper_has_them(open_each):
    app = open_each(asking=KYOTO)
    app.raise_sheet()
    app.touch(app.chip("dates"))
    app.fill_in(end="2027-04-01")
    app.press("apply")
    expect(app("dialog .wrong")).to_have_text(app.word("endsBeforeItStarts"))
    app.submit(end="2027-04-10")
    assert [re.search(r"\d+(?= Apr|日\()", day)[0] for day in app(".day-name small").all_text_contents()] == [
        *("7", "8", "9", "10")
    ]

    station = app.either("Kyoto Station", "京都駅")
    app.touch(app.chip("lodging"))
    app.submit(place=station)
    assert station in app(".pause.end").first.text_content()
    assert app(".spot-mark").count() == 1

    day_menu(app, 1)
    app.choose("wishes.passage.choices.role.arrival")
    app.submit(place=station, at="11:00", by=2)
    assert app(".day").first.locator(".fixture.arrival").count() == 1

    day_menu(app, 2)
    app.choose("dayHours")
    app.submit(start="10:30")
    assert app(".day").nth(1).locator(".times").first.text_content() >= "10:30"

    castle = app.either("Nijo Castle", "二条城")
    day_menu(app, 3)
    app.choose("addBooking")
    app.submit(place=castle, at="14:00")
    booked = app(".day").nth(2).locator(".card", has=app(".tag.confirmed"))
    assert booked.locator(".times").text_content().startswith("14:00")
    app.check()

    if app.language == "en":  # a machine may have no Japanese font to print with
        pages = PdfReader(io.BytesIO(app.page.pdf())).pages
        printed = re.sub(r"\s", "", "".join(page.extract_text() for page in pages))
        assert printed.startswith("SpringinKyoto")
        assert all(words in printed for words in ("Sat10Apr·Kyoto", "Booked", "KyotoStation", "35.01"))
        assert (printed.count("Basemap"), "Addastop" in printed) == (5, False)
        cover = re.sub(r"\s", "", pages[0].extract_text())
        assert ("NijoCastle·Fri9Apr202714:00" in cover, "Added" in cover) == (True, False)


def test_a_list_becomes_a_trip_that_takes_a_left_off_place_and_a_moved_pin(open_each):
    app = open_each()
    spots = [(f"Garden {letter}", 35 + at / 300, 135.76) for at, letter in enumerate("ABCDEF")]
    app.map_file(table(*spots, header=("name", "lat", "lon")))
    app.press("planThese")
    app.submit(days="2", start="2026-07-01")
    days = app.days()
    assert (len(days), sorted(app.names())) == (2, [name for name, *_ in spots])

    app.open_card("Garden A")
    app.press("move", within=".card.open")
    x, y = middle(app("#map"))
    with app.turn():
        (app.page.touchscreen.tap if app.is_phone else app.page.mouse.click)(x + 40, y)
    assert app.card("Garden A").locator("cite").first.text_content() == app.word("you")
    assert app.days() == days

    app.raise_sheet()
    app.after(lambda: app.press("addDay"))
    day_menu(app, 3)
    app.after(lambda: app.choose("dropDay"))
    assert len(app.days()) == 2


def test_a_change_that_cannot_be_made_says_why_and_loses_nothing_that_was_typed(open_app):
    app = open_app(asking=KYOTO)
    days = app.days()
    shut_at_night = next(name for name in days[0] if name.endswith("-ji"))  # a shrine may never shut
    app.card(shut_at_night).locator(".times").click()
    app.fill_in(at="23:30")
    app.after(lambda: app.page.keyboard.press("Enter"))
    expect(app("dialog .wrong")).to_contain_text(shut_at_night)
    assert app("dialog [name=at]").input_value() == "23:30"
    app.page.keyboard.press("Escape")
    assert app.days() == days

    app.open_tab("Left off")
    wanted = app(".excluded .name").first.text_content()
    app(".excluded .button").first.click()
    app.after(lambda: app.choose("whereItFits"))
    app.open_tab("Timetable")
    assert wanted in app.names()


def test_a_week_has_its_days_pins_and_changed_stop_in_sight_and_a_town_without_a_hotel_asks_for_one(open_each):
    hotel = {"kind": "lodging", "place": {"kind": "named", "name": "Shinjuku"}}
    wishes = [where("Tokyo", days=4), where("Kyoto", days=3), hotel, {"kind": "demand", "key": "family"}]
    app = open_each(asking={"goal": "trip", "wishes": wishes})
    assert app(".pills").evaluate("(node) => node.scrollWidth - node.clientWidth") == 0
    for pin in app("#map .pin").all():
        expect(pin).to_be_in_viewport(ratio=1)
    assert (app(".cautions li").count() > 1, app(".turn .callout").count()) == (True, 0)

    app.raise_sheet()
    app.touch(app("#pills-5"))
    expect(app(".day .pause.end")).to_be_in_viewport()
    app.touch(app(".pause.end button"))
    expect(app("dialog h2")).to_have_text(app.word("wishes.lodging.name"))
    assert app("dialog [name=place]").input_value() == ""
    app.press("cancel")

    app.touch(app("#tabs-left-off"))
    expect(app(".set-aside li").nth(2)).to_be_in_viewport()
    assert not re.search("Festival|Matsuri|祭|花火", "".join(app(".left-off .name").all_text_contents()[:20]))
    app.check()


def test_a_stop_that_is_changed_with_the_reply_in_sight_stays_where_it_was(open_app):
    app = open_app(asking=KYOTO)
    card = app.card(app.days()[0][0])
    top = card.bounding_box()["y"]
    card.locator(".times").click()
    app.submit(minutes="25")
    assert card.bounding_box()["y"] == pytest.approx(top, abs=2)


def test_a_recaps_stop_is_removed_and_restored_and_cannot_be_moved_off_its_track(open_crossed):
    app = open_crossed()
    gpx = track((34.9949, 135.7850, 45), (35.0142, 135.7482, 30), (35.0394, 135.7292, 20))
    app.attach({"name": "day.gpx", "mimeType": "application/gpx+xml", "buffer": gpx.encode()})
    app.ask(app.either("recap my trip", "旅を振り返って"))
    app.raise_sheet()
    first, second, third = app.names()
    app.after(lambda: app.touch(app.button(f"{app.word('remove')}: {second}")))
    assert app.names() == [first, third]
    assert not re.search("Times|時刻", app(".said").text_content())
    app.open_card(first)
    expect(app.button(app.word("move"))).to_have_count(0)
    app.check()
    app.touch(app("#tabs-left-off"))
    app.after(lambda: app.touch(app(".removed .button")))
    assert app.names() == [first, second, third]


def test_a_form_that_is_made_from_a_wishs_fields_adds_it(open_app):
    app = open_app(asking=KYOTO)
    app.press("addWish")
    app.choose("wishes.stop_count.name")
    app("dialog [name=bound]").select_option(label="At most")
    app("dialog [name=on]").select_option(index=2)
    app.submit(count="2")
    assert app.chip("stop_count").text_content() == "stops a day: at most 2 day 2"
    assert len(app.days()[1]) <= 2
