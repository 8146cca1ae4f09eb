"""Bringing lists in, putting their reading right, and taking the map along."""

import csv
import io

import httpx
import openpyxl
import pytest
from playwright.sync_api import expect

from tests.web.driver import middle, table

pytestmark = pytest.mark.browser


def paste_list(app, text):
    app.paste(app("dialog textarea"), text)
    app.after(lambda: app.touch(app("dialog .primary")))


def test_a_pasted_list_is_mapped_its_unplaced_row_is_put_down_and_other_lists_join_it(open_each):
    app = open_each()
    app.touch(app(".example.own").last)
    app.check()
    paste_list(app, "name\taddress\tdate\nHome\tLisbon\t\nFair\tXqzv\t2026-08-05\nWork\tPorto\t")
    assert (app.names(), app(".said").get_attribute("lang")) == (["Home", "Work"], app.language)
    app.press("seeWhy")
    app.touch(app(".unplaced .button"))
    x, y = middle(app("#map"))
    app.after(lambda: (app.page.touchscreen.tap if app.is_phone else app.page.mouse.click)(x + 30, y + 20))
    assert sorted(app.names()) == ["Fair", "Home", "Work"]
    assert app.word("status.confirmed") in app.card("Fair").text_content()

    app.attach(table(("Shop", "Madrid", "")))
    app.after(lambda: app.press("send"))
    app.touch(app("#tabs-lists"))
    expect(app(".lists section h3 .clipped")).to_have_text([app.word("pastedList"), "places.csv"])
    app.check()
    app.press("pasteList")
    paste_list(app, "Seville\nBilbao")
    assert app(".pin").count() == 6


def test_columns_the_order_of_dates_and_the_sheet_are_put_right_where_they_are_shown(open_crossed):
    app = open_crossed()
    rows = [("Ana", "Show", "Lisbon", "01/02/2027"), ("Rui", "Fair", "Porto", "03/04/2027")]
    app.map_file(table(*rows, header=("name", "extra", "town", "date")))
    assert "--" not in app("#conversation").text_content()
    app.after(lambda: app.touch(app(".query .option").filter(has_text=app.word("dateOrders.dmy"))))
    assert app.either("1 Feb", "2月1日") in app.card("Ana").text_content()
    app.touch(app("#tabs-lists"))
    app.page.get_by_label(app.word("readAs", "extra")).select_option("name")
    app.after(lambda: app.press("apply"))
    app.touch(app("#tabs-places"))
    assert app.either("1 Feb", "2月1日") in app.card("Show").text_content()

    book = openpyxl.Workbook()
    for sheet, town in ((book.active, "Lyon"), (book.create_sheet("Later"), "Turin")):
        sheet.append(["name", "town"])
        sheet.append([f"Office {town}", town])
    book.save(saved := io.BytesIO())
    app.press("newThread")
    app.map_file({"name": "offices.xlsx", "mimeType": "application/octet-stream", "buffer": saved.getvalue()})
    app.touch(app("#tabs-lists"))
    app.press("readOptions")
    sheet = app("dialog [name=sheet]")
    app.submit(sheet="Later" if sheet.evaluate("(node) => node.tagName") == "INPUT" else 2)
    app.touch(app("#tabs-places"))
    assert app.names() == ["Office Turin"]


def test_each_broken_file_has_its_message_and_uploads_and_the_library_can_be_deleted(open_each):
    app = open_each()
    broken = [{"name": f"{at}.xlsx", "mimeType": "", "buffer": b"PK\x03\x04cut short"} for at in range(3)]
    app("#composer [type=file]").set_input_files(broken)
    expect(app(".complaint")).to_contain_text([each["name"] for each in broken])
    app.forgive("422")
    file = table(("Shop", "Madrid", ""), name=f"shops-{app.language}.csv")
    app.attach(file)
    app.press("filesAndSources")
    app("dialog [type=file]").set_input_files(file)
    for part in (".library", ".uploads"):
        row = app(f"{part} li").filter(has_text=file["name"])
        app.touch(row.locator(".icon-button"))
        app.press("confirmDelete")
        expect(row).to_have_count(0)
    app.check()


def test_an_export_holds_what_is_on_screen_and_the_link_says_what_it_shows_and_can_be_ended(open_each):
    app = open_each()
    rows = [(f"{'Elm' if at < 2 else 'Oak'} {at}", 35 + at / 50, 139.3, f"secret {at}") for at in range(22)]
    app.map_file(table(*rows, header=("name", "lat", "lon", "owner")))
    app.type(app(".search input"), "elm")
    app.press("share")
    whole = app("#link").input_value()
    assert app.word("linkIsWhole", 22) in app("dialog").text_content()
    assert app.word("nothingIsDated") in app(".export:disabled").text_content()
    app.check()
    with app.page.expect_download() as download:
        app.touch(app("[data-file='places.csv']"))
    saved = list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    assert [row["name"] for row in saved] == ["Elm 0", "Elm 1"]

    app.after(lambda: app.press("keepOnly", 2))
    expect(app("#link")).not_to_have_value(whole)
    narrowed = app("#link").input_value()
    page = httpx.get(narrowed, trust_env=False, timeout=120).text
    assert ("Elm 1" in page, "Oak" in page, "secret" in page) == (True, False, False)
    with app.page.expect_download() as download:
        app.press("saveToSend")
    assert download.value.path().read_text("utf-8") == page
    app.page.wait_for_function("() => document.querySelector('.preview img').naturalWidth > 0")

    app.press("stopSharing")
    app.press("endLinks")
    app.press("newLink")
    links = (whole, narrowed, app("#link").input_value())
    assert [httpx.get(each, trust_env=False, timeout=120).status_code for each in links] == [404, 404, 200]
    app.forgive("404")
