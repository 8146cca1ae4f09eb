"""That each control does what it shows: chips, corrections, the question box, and the location."""

import pytest
from playwright.sync_api import expect

from tests.browser import PHONE
from tests.web.driver import middle, table
from tests.web.wishes import FIREWORKS, interest, where

pytestmark = pytest.mark.browser


def test_every_wish_is_a_chip_that_takes_typing_and_can_be_removed(open_each):
    app = open_each(asking=FIREWORKS)
    assert app(".chip.met").count() == 4
    festivals, kyoto = app.either(("festivals", "Kyoto"), ("祭り", "京都"))
    for kind, fields in (("interest", {"topic": festivals}), ("where", {"place": kyoto}), ("reach", {"km": "30"})):
        app.touch(app.chip(kind))
        app.submit(**fields)
    app.touch(app.chip("dates"))
    app.check()
    app.submit(start="2026-07-01", end="2026-07-31")
    labels = " ".join(app(".chip.met").all_text_contents())
    assert all(words in labels for words in (festivals, kyoto, "30 km", app.either("July", "7月")))
    in_july = app.names()
    assert any(app.either("Gion", "祇園") in name for name in in_july)

    app.touch(app.chip("dates"))
    app.after(lambda: app.press("remove", within="dialog"))
    assert set(in_july) < set(app.names())
    app.press("addWish")
    app.choose("wishes.rank.name")
    app.submit(count="2")
    assert len(app.names()) == 2
    assert app(".said").get_attribute("lang") == app.language


def test_unread_words_and_a_rival_reading_are_shown_and_settled_in_a_tap(open_app):
    app = open_app(asking=FIREWORKS)
    narrower = {"label": "within 20 km", "edits": [{"op": "add", "wish": {"kind": "reach", "km": 20}}]}

    def with_doubts(route):
        answer = route.fetch(timeout=0).json()
        answer["reading"] |= {"unread": ["Yokohama"], "others": [narrower]}
        answer["reading"]["wishes"][0] |= {"verdict": "failed", "reason": "No source says."}
        route.fulfill(json=answer)

    app.page.route("**/v1/maps/map_*", with_doubts)
    app.reload()
    assert app(".chip.failed").get_attribute("aria-label") == "fireworks, not met"
    app.check()
    app.button("Reword it").click()
    assert app("#question").input_value() == "Yokohama"
    app.after(app.button("within 20 km", ".others").click)
    assert app.chip("reach").text_content() == "within 20 km"
    app.reload()
    app.after(app.button("It is a place").click)
    assert "Yokohama" in app.chip("where").last.text_content()


def test_a_tab_that_is_behind_changes_nothing_says_so_and_catches_up(open_crossed, server):
    app = open_crossed(asking=FIREWORKS)
    names, thread = app.names(), app.page.url.partition("#")[2]

    def drop_the_first_elsewhere():
        edits = [{"op": "drop", "pin": {"id": app(".card").first.get_attribute("data-pin")}}]
        assert server.client().post("/v1/maps", json={"edits": edits, "thread": thread}).is_success

    app.open_card(names[2])
    drop_the_first_elsewhere()
    app.after(lambda: app.press("remove", within=".card.open"))
    expect(app("#note")).to_have_text(app.word("wasBehind"))
    assert app.names() == names[1:]
    app.after(lambda: app.press("remove", within=".card.open"))
    assert app.names() == [names[1], *names[3:]]

    drop_the_first_elsewhere()
    app.after(lambda: app.page.evaluate("dispatchEvent(new Event('focus'))"))
    expect(app("#note")).to_have_text(app.word("caughtUp"))

    app.touch(app(".earlier summary"))
    app.after(lambda: app.touch(app(".earlier button").first))
    assert (app.names(), app(".chip:enabled").count()) == (names, 0)
    app.send("drop 2")
    expect(app(".complaint")).to_have_text(app.word("wasEarlier"))
    assert (app.names(), app("#question").input_value()) == (names[3:], "drop 2")
    app.forgive("409")


def test_a_pin_dragged_past_the_circle_stays_and_small_talk_leaves_the_controls(open_each):
    app = open_each(asking=FIREWORKS)
    name = app.names()[0]
    app.touch(app.pin(name))
    corner = app("#map").bounding_box()
    with app.turn():
        app.drag(app.pin(name), (corner["x"] + 45, corner["y"] + 75))
    assert app.card(name).locator("cite").first.text_content() == app.word("you")
    assert app.card(name).locator(".doubt").count() == 1
    app.ask(app.either("thanks", "ありがとう"))
    assert app(".chip.met:enabled").count() == 5
    expect(app.button(app.word("share"))).to_be_visible()


def test_a_removal_keeps_the_filter_and_one_of_two_namesakes_is_restored(open_crossed):
    app = open_crossed()
    rows = [("Tree", 35.1, 139), ("Tree", 35.5, 139), *((f"Oak {at}", 35 + at / 50, 139.3) for at in range(20))]
    app.map_file(table(*rows, header=("name", "lat", "lon")))
    app.type(app(".search input"), "tree")
    for _ in range(2):
        app.touch(app(".card .title").first)
        app.after(lambda: app.press("remove", within=".card.open"))
        assert app(".search input").input_value() == "tree"
    app.touch(app("#tabs-left-off"))
    assert app(".left-off .name").all_text_contents() == ["Tree", "Tree"]
    app.after(lambda: app.touch(app(".removed .button").first))
    app.touch(app("#tabs-places"))
    assert app.names() == ["Tree"]


def test_what_was_typed_outlasts_a_refusal_and_a_double_click_sends_it_once(open_each):
    app = open_each()
    too_long = "where is it and what is on " * 80
    app.paste(app("#question"), too_long)
    app("#question").press("Enter")
    expect(app(".complaint")).to_have_text(app.word("tooLong", len(too_long.strip()), 2000))
    expect(app(".complaint")).to_be_in_viewport(ratio=1)
    assert app("#question").input_value() == too_long
    app.forgive("422")

    app.type(app("#question"), "Nairobi")
    app.after(app.button(app.word("send")).dblclick)
    assert (len(app.names()), app(".earlier, .callout.failed").count()) == (1, 0)
    assert app("#question").input_value() == ""


def test_deleting_a_thread_takes_a_second_and_separate_act(open_each, server):
    app = open_each(asking=FIREWORKS)
    thread = "/v1/threads/" + app.page.url.partition("#")[2]
    app.press("history")
    app(".shelf li:has([aria-current=true]) .icon-button").dblclick()
    expect(app.button(app.word("cancel"))).to_be_focused()
    assert server.client().get(thread).is_success
    app.check()
    app.press("confirmDelete")
    expect(app(".welcome")).to_be_attached()
    app.page.go_back()
    expect(app(".callout.failed")).to_contain_text(app.word("threadGone"))
    app.forgive("404")


def test_the_position_stays_fresh_and_is_followed_only_when_asked(open_crossed):
    app = open_crossed(geolocation={"latitude": 35.68, "longitude": 139.76}, permissions=["geolocation"])
    asked = []
    app.page.on("request", lambda each: each.url.endswith("/v1/maps") and asked.append(each.post_data_json))

    def walk_to(lat, lon):
        app.page.context.set_geolocation({"latitude": lat, "longitude": lon})
        moved = "async (lat) => (await import('./app/core/store.js')).state.here?.lat === lat"
        while not app.page.evaluate(moved, lat):
            app.page.evaluate("new Promise(requestAnimationFrame)")

    app.press("useLocation", within="#composer")
    app(".me").wait_for(state="attached")
    walk_to(35.71, 139.79)
    assert asked == []
    app.after(lambda: app.touch(app(".on-the-way input")))
    in_asakusa = app.names()
    app.check()
    app.after(lambda: walk_to(35.66, 139.70))
    assert [each["here"]["lat"] for each in asked] == [35.71, 35.66]
    assert app.names()[0] not in in_asakusa
    app.touch(app(".on-the-way input"))
    walk_to(35.63, 139.77)
    app.ask(app.either("cafes near me", "近くのカフェ"))
    assert [each["here"]["lat"] for each in asked[2:]] == [35.63]


def test_on_a_phone_a_pin_is_put_down_on_another_and_send_stays_in_view(open_app):
    app = open_app(PHONE)
    app.map_file(
        table(("Near", 35.0, 139.0), ("Next", 35.0, 139.01), ("Far", 35, 139.1), header=("name", "lat", "lon"))
    )
    app.open_card("Near")
    app.press("move", within=".card.open")
    app.after(lambda: app.page.touchscreen.tap(*middle(app.pin("Next"))))
    assert app.card("Near").locator("cite").first.text_content() == "You"
    for _ in range(2):
        app.press("resizeSheet")
    assert app("body").get_attribute("data-sheet") == "low"
    app.type(app("#question"), "only those that are open on Sunday afternoon and within 10 km of the station")
    expect(app.button("Send")).to_be_in_viewport(ratio=1)


def test_pins_that_throng_are_clustered_and_an_empty_search_offers_what_can_help(open_app):
    app = open_app(asking={"goal": "search", "wishes": [interest("ski"), where("Nairobi")]})
    assert app(".callout.empty .button").all_text_contents() == ["Add a file"]
    rows = [(f"Fair {at}", 35 + at / 100, 139) for at in range(40)]
    app.map_file(table(*rows, ("Sydney", -33.9, 151.2), ("London", 51.5, -0.1), header=("name", "lat", "lon")))
    assert (app(".cluster").all_text_contents(), app(".pin").count()) == (["×40"], 2)
