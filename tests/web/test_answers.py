"""Reading, filtering and correcting an answer."""

import io
import re

import httpx
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser import PHONE
from tests.specimens import HOSTILE_NAMES
from tests.web.driver import FIREWORKS, table

pytestmark = pytest.mark.browser

EVENTS = table(
    ("Lanterns", "Fuchu", "2026-08-01"),
    ("Concert", "Yokohama Station", "2026-08-05"),
    ("Market", "Ueno Station", "2026-08-05"),
    ("Fair", "Xqzv", ""),
)
POSITIONS = ("name", "lat", "lon")


def test_a_pin_can_be_given_a_rival_or_dragged_and_both_can_be_undone(app):
    app.map_file(EVENTS)
    lanterns = app.card("Lanterns")
    app.pin("Concert").click()
    box = app.pin("Concert").bounding_box()
    app.pin("Concert").hover()
    app.page.mouse.down()
    app.page.mouse.move(box["x"] - 120, box["y"] - 60, steps=5)
    app.after(app.page.mouse.up)
    assert app.card("Concert").locator("cite").first.text_content() == "You"
    moved = app.pin("Concert").bounding_box()
    assert (moved["x"] + 14, moved["y"] + 14) == pytest.approx((box["x"] - 120, box["y"] - 60), abs=4)

    lanterns.locator(".title").click()
    app.button("Show them on the map").click()
    app.check()
    app.after(app(".rival-pin").first.click)
    assert "Hiroshima" in lanterns.locator("dl").text_content()
    app.after(app.button("Undo", ".turn").click)
    assert "Tokyo" in lanterns.locator("dl").text_content()
    app.after(app.button("Undo", ".turn").click)
    assert app.card("Concert").locator("cite").text_content() == "places.csv, row 3"


def test_a_pin_can_be_moved_by_keyboard_alone(open_app):
    app = open_app()
    app.map_file(EVENTS)
    app.pin("Market").press("Enter")
    expect(app.button("Move", ".bar")).to_be_focused()
    app.page.keyboard.press("Enter")
    expect(app("#map")).to_be_focused()
    app.check()
    app.after(lambda: app.page.keyboard.press("Enter"))
    assert app.card("Market").locator("cite").first.text_content() == "You"
    app("#tabs-places").press("ArrowRight")
    expect(app("#tabs-left-off")).to_be_focused()
    assert app(".unplaced .name").all_text_contents() == ["Fair"]
    assert "Xqzv" in app(".unplaced p").text_content()


def test_a_date_hides_the_other_pins_and_a_card_lights_its_pin(app):
    app.map_file(EVENTS)
    app.page.get_by_role("button", name="5 Aug").click()
    assert sorted(app.names()) == ["Concert", "Market"]
    assert app(".pin").count() == 2
    app.card("Market").hover()
    expect(app(".pin.lit")).to_have_attribute("title", "Market")
    app.pin("Concert").hover()
    expect(app(".card.lit .name")).to_have_text("Concert")


def test_a_thread_is_opened_again_from_the_history(app):
    app.map_file(EVENTS)
    address, names = app.page.url, app.names()
    app.button("New question").click()
    app.button("Earlier threads").click()
    app(".thread").first.wait_for()
    app.check()
    app.after(app(".thread").first.click)
    assert (app.page.url, app.names()) == (address, names)


def test_hostile_names_stay_text_everywhere(app):
    rows = [(name, 35.6 + at / 50, 139.7, name, "javascript:alert(1)") for at, name in enumerate(HOSTILE_NAMES)]
    file = table(*rows, header=(*POSITIONS, "description", "url")) | {"name": "{{7*7}} ${1+1}.csv"}
    app("#composer [type=file]").set_input_files(file)
    expect(app(".attachment small")).to_be_visible()
    app.ask("")
    assert sorted(app.names()) == sorted(HOSTILE_NAMES)
    name = "<img src=x onerror=alert(1)>"
    app.pin(name).click()
    assert app(".bar b").text_content() == app(".card.open blockquote > p").text_content() == name
    assert app("a:not([href^='https://www.google.com/'], [href^='https://www.openstreetmap.org/'])").count() == 0
    app.after(app.button("Remove", ".bar").click)
    assert name in app(".said").text_content()
    app.open_tab("Left off")
    assert app(".removed .name, .excluded .name").all_text_contents() == [name]
    app.open_tab("How it got there")
    app.open_tab("Program")
    assert name in app(".editor .copy").text_content()
    app.button("New question").click()
    app.paste(app("#question"), question := " ".join(HOSTILE_NAMES))
    app.after(app.button("Send").click)
    app.button("Earlier threads").click()
    assert app(".asked").text_content() == app(".thread b").first.text_content() == question
    assert app.page.title() == f"{question} · geoagent"
    assert app("img[src=x], body script").count() == 0


def test_ten_thousand_pins_make_few_elements_and_those_on_one_spot_can_be_reached(open_app):
    app = open_app()
    scattered = [(f"Place {at}", 36 + at % 100 / 100, 138.5 + at // 100 / 100) for at in range(10_000)]
    stacked = [(name, 35.7, 139.8) for name in ("Opera", "Circus", "Bazaar")]
    app.map_file(table(*scattered, *stacked, header=POSITIONS))
    assert "10,003" in app("#tabs-places").text_content()
    expect(app("#arriving")).to_be_empty()
    assert app(".pin, .cluster, .card").count() < 400
    app.type(app(".search input"), "place 9876")
    assert app.names() == ["Place 9876"]
    app.type(app(".search input"), "opera")
    app(".card .title").click()
    app.type(app(".search input"), "")
    expect(app(".pin.selected")).to_have_attribute("title", "Opera")
    for name in ("Circus", "Bazaar"):
        app.pin(name).click()
        expect(app(".card.open .name")).to_have_text(name)
    page = app.names()
    app("[data-keep=previous]:enabled, [data-keep=next]:enabled").first.click()
    assert set(app.names()).isdisjoint(page)


def test_the_shared_link_and_every_export_open_and_paper_has_every_place(app):
    app.ask(FIREWORKS)
    app.button("Share").click()
    assert httpx.get(app("#link").input_value(), trust_env=False, timeout=120).is_success
    saved = {}
    for export in app("[data-file]").all():
        with app.page.expect_download() as download:
            export.click()
        saved[download.value.suggested_filename.rpartition(".")[2]] = download.value.path().stat().st_size
    assert saved.keys() == {"html", "png", "geojson", "kml", "gpx", "ics", "csv"} and min(saved.values()) > 500
    app.button("Close", "dialog").click()
    names = app.names()
    app.open_tab("How it got there")
    app(".sketch").click()
    app.check()
    printed = "".join(page.extract_text() for page in PdfReader(io.BytesIO(app.page.pdf())).pages)
    letters = re.sub(r"\s", "", printed)
    assert [name for name in names if name.split()[0] not in letters] == []
    assert "Newquestion" not in letters


def test_the_sheet_rests_at_three_heights_and_the_map_keeps_its_credit_in_sight(open_app):
    app = open_app(PHONE)
    app.ask("where is Nairobi")
    heights = []
    for _ in range(3):
        app.button("Resize the panel").tap()
        heights.append(app("#panel").bounding_box()["height"])
    assert heights[1] < heights[2] < heights[0]
    credit = app(".leaflet-control-attribution").bounding_box()
    assert credit["y"] + credit["height"] <= app("#panel").bounding_box()["y"] + 1
    app.button("Resize the panel").hover()
    app.page.mouse.down()
    app.page.mouse.move(200, 80, steps=4)
    app.page.mouse.up()
    assert app("#panel").bounding_box()["height"] == heights[0]


def test_a_maths_answer_shows_its_value_and_its_sketch_in_place_of_the_map(app):
    app.ask("Is x^4 - 3x^2 even?")
    assert app(".value b").text_content() not in ("", "true", "false")
    app.page.wait_for_function("() => document.querySelector('#easel img')?.naturalWidth > 0")
    app.check()
    app.ask("where is Nairobi")
    expect(app("#easel")).to_be_hidden()
    assert app.names() == ["Nairobi"]
