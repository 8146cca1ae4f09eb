"""A map of more places than its answer comes with."""

import csv
import io

import pytest
from playwright.sync_api import expect

from tests.web.driver import table

pytestmark = pytest.mark.browser
PINS, LOST = 1200, 510
ROWS = [
    *((f"Mill {at}", 36 + at % 40 / 50, 138.5 + at // 40 / 50) for at in range(1, PINS + 1)),
    *((f"Qzxv {at}", "", "") for at in range(LOST)),
]


def held_pages(app):
    """Gives the request for the next page, which waits until the test lets it go."""
    held = []
    app.page.route("**/pages/**", lambda route: held.append(route))

    def next_page():
        while not held:
            app.page.wait_for_timeout(20)
        return held.pop(0)

    return next_page


def test_the_first_page_is_shown_at_once_and_nothing_passes_for_whole_until_it_is(open_each):
    app = open_each()
    next_page = held_pages(app)
    app.map_file(table(*ROWS, header=("name", "lat", "lon")))
    expect(app("#arriving")).to_contain_text(app.word("placesSoFar", "500", "1,200"))
    assert ("1,200" in app("#tabs-places").text_content(), app.names()[0]) == (True, "Mill 1")
    assert "510" in app("#tabs-left-off").text_content() and app(".cluster").count() > 0
    app.check()
    app.press("share")
    assert app.word("readerSees", PINS) in app("dialog").text_content()
    with app.page.expect_download() as download:
        app.touch(app("[data-file='places.csv']"))
    assert len(list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))) >= PINS
    app.page.keyboard.press("Escape")

    app.type(app(".search input"), "mill 1111")
    expect(app("#results .nothing")).to_contain_text(app.word("noMatchYet"))
    app.press("share")
    expect(app("[data-file='places.csv']")).to_be_disabled()
    app.page.keyboard.press("Escape")
    next_page().fulfill(status=500, json={"detail": "It broke."})
    app.press("retry", within="#arriving")
    next_page().continue_()
    expect(app(".card .name")).to_have_text(["Mill 1111"])
    expect(app.pin("Mill 1111")).to_be_attached()
    app.touch(app("#tabs-left-off"))
    next_page().continue_()
    expect(app("#arriving")).to_be_empty()
    expect(app(".pager")).to_contain_text(app.word("range", "1", "50", "510"))
    app.forgive("500")


def test_a_change_by_hand_keeps_a_pin_chosen_that_lies_beyond_the_first_page(app):
    app.map_file(table(*ROWS[:PINS], header=("name", "lat", "lon")))
    app.ask("drop 3")
    app.type(app(".search input"), "mill 1111")
    app.open_card("Mill 1111")
    app.after(lambda: app.page.keyboard.press("Control+z"))
    expect(app(".card.open .name")).to_have_text("Mill 1111")
    assert "1,200" in app("#tabs-places").text_content()
