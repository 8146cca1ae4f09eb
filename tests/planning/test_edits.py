"""A thread, driven by edits."""

import pytest

from geoagent import InputError
from geoagent.agent import erasure
from geoagent.domain.errors import ConflictError
from geoagent.graphs import state
from tests.answers import TODAY, names, pins
from tests.planning.wishes import REDO, UNDO, add, asking, drop, named, pin, topic, verdicts, waypoint, where, wish

FREE = wish("demand", key="free")


def test_a_dropped_pin_is_listed_and_can_be_restored(want, edit, sights):
    first = want(files=sights)
    second = edit(first, drop(first, 2))
    assert second.text.startswith(f"Removed {names(first)[1]}.")
    assert [(each.id, each.name) for each in second.dropped] == [(pin(first, 2)["id"], names(first)[1])]
    assert edit(first, {"op": "restore", "pin": {"id": second.dropped[0].id}}).places == first.places


def test_undo_and_redo_walk_the_history_and_say_whether_they_can(want, edit, sights):
    first = want(files=sights)
    second, third = edit(first, add(FREE)), edit(first, add(topic("park")))
    walked = [edit(first, *steps) for steps in ([UNDO, UNDO], [REDO], [REDO], [REDO])]
    assert [each.places for each in walked] == [first.places, second.places, third.places, third.places]
    assert [(each.can_undo, each.can_redo) for each in (first, *walked)] == [
        (False, False), (False, True), (True, True), (True, False), (True, False),
    ]  # fmt: skip
    assert walked[-1].status == "needs_input"
    instead = edit(first, UNDO, add(topic("museum")))
    assert (names(instead), instead.can_redo, edit(first, UNDO).places) == (["Loom Museum"], False, second.places)


def test_a_default_radius_follows_the_area(want, edit):
    first = want(topic("museum"), where("Kyoto", "near"))
    second = edit(first, {"op": "replace", "id": "w2", "wish": where("Ueno Station", "near")})
    assert (first.reading.radius_km, second.reading.radius_km) == (50, 1)


def test_questions_are_answered_and_change_nothing(want, edit, sights):
    first = want(topic("museum"), topic("park"), where("Kyoto", "near"), files=sights)
    loom, ink = (pin(first, names(first).index(name) + 1) for name in ("Loom Museum", "Ink Museum"))
    told = {
        "is free": asking("price", loom),
        "800 yen": asking("price", named("Ink Museum")),
        "is closed on Sun": asking("hours", ink, on="2026-06-14"),
        "1.1 km": asking("distance", loom, ink),
        "All 3": asking("count"),
        "2 of 3": asking("which", wishes=[FREE]),
        "Deer Park (3) is the closest to Nara": asking("which", named("Nara"), wishes=[wish("rank", by="nearest")]),
        "“dogs allowed” could not be checked": asking("which", wishes=[wish("demand", key="dogs")]),
        "35.0120": asking("where", loom),
        "No source gives a date": asking("when", named("Kobe")),
    }
    for words, question in told.items():
        answer = edit(first, question)
        assert words in answer.text
        assert not answer.can_undo
    assert edit(first, asking("count")).places == first.places


def test_a_question_about_a_dropped_pin_is_asked_back(want, edit, sights):
    first = want(files=sights)
    second, asked = edit(first, drop(first, 1)), edit(first, asking("price", pin(first, 1)))
    assert (asked.status, asked.places) == ("needs_input", second.places)


def test_no_number_of_asides_makes_a_thread_forget(want, edit, sights, monkeypatch):
    monkeypatch.setattr(state, "REMEMBERED_TURNS", 2)
    first = want(files=sights)
    for number in (1, 2, 3):
        edit(first, drop(first, number))
    asides = [edit(first, asking("count")) for _ in range(4)]
    assert asides[-1].value == 2
    assert edit(first, UNDO, UNDO, UNDO).places == first.places


def test_a_question_back_shows_the_map_that_stands(agent, want, edit, sights):
    first = want(topic("park"), files=sights)
    asked = edit(first, add(where("Qwxzyville")))
    assert (asked.status, asked.places, asked.reading.request) == ("needs_input", first.places, first.reading.request)
    assert b"Deer Park" in agent.export(asked, "places.kml")
    assert len(pins(edit(first, drop(first, 1)))) == 1


def test_a_deleted_answer_gives_way_to_the_one_before_and_leaves_no_words(agent, want, edit, sights):
    first = want(files=sights)
    second = edit(first, add(wish("omission", place=named("Harbour"))), add(topic("park")))
    assert "Harbour" not in str(agent._workspace.state_of(first.thread)["earlier"])
    erasure.delete_answer(agent._workspace, second.id)
    assert names(edit(first, drop(first, 1), base=first.id)) == names(first)[1:]


def test_a_stale_base_or_a_wrong_edit_changes_nothing(agent, want, edit, sights):
    first = want(files=sights)
    edit(first, asking("count"))
    second = edit(first, drop(first, 1), base=first.id)
    with pytest.raises(ConflictError):
        edit(first, drop(first, 2), base=first.id)
    wrong = {
        "edits.1.pin.id": [add(FREE), {"op": "drop", "pin": {"id": "pin_none"}}],
        "edits.0.id": [{"op": "remove", "id": "w9"}],
        "edits.0.wish.count": [add(wish("rank", count=0))],
    }
    for path, edits in wrong.items():
        with pytest.raises(InputError, match=f"{path}:"):
            edit(first, *edits)
    assert edit(first, asking("count"), base=second.id).places == second.places
    assert len(agent._workspace.answers.page(10, thread=first.thread).items) == 4


def test_a_new_position_alone_is_a_turn(agent, want, sights):
    first = want(topic("park"), wish("where", place={"kind": "here"}, relation="near"), files=sights)
    assert first.status == "needs_input"
    assert names(agent.ask(thread=first.thread, here=(34.685, 135.84))) == ["Deer Park"]
    assert names(agent.ask(thread=first.thread, here=(34.68, 135.19))) == ["Harbour Park"]


def test_a_look_around_leaves_the_map_standing(agent, want, edit, sights):
    first = want(topic("museum"), files=sights)
    assert "Deer Park" in names(agent.ask(thread=first.thread, here=(34.685, 135.84)))
    assert names(edit(first, drop(first, 1))) == names(first)[1:]


def test_moving_a_located_place_reads_its_name_otherwise(want, edit):
    first = want(waypoint("Portland"), goal="locate")
    second = edit(first, add(wish("relocation", pin=pin(first, 1))))
    assert second.text.startswith("Now reading it as Portland, Maine")


def test_a_moved_pin_loses_the_doubts_of_its_old_position(want, edit):
    first = want(places=[{"name": "Loom Museum", "address": "Kyoto, Japan", "lat": 235.0, "lon": 135.7}])
    assert "not a position on Earth" in " ".join(pins(first)[0]["doubts"])
    there = {"kind": "position", "lat": 35.012, "lon": 135.768}
    assert pins(edit(first, add(wish("relocation", pin=pin(first, 1), to=there))))[0]["doubts"] == []


def test_a_replayed_program_brings_its_request(agent, want, edit, events):
    first = want(wish("dates", start="2026-08-01", end="2026-08-31"), files=events)
    replayed = agent.run(first.program, today=TODAY)
    wider = edit(replayed, add(wish("dates", start="2026-07-01", end="2026-07-31")))
    assert (names(wider)[0], wider.status) == ("July Sparks", "complete")


def test_the_users_own_program_is_narrowed_and_owns_up_where_it_cannot_widen(agent, edit, sights):
    own = agent.run("a = read_files()\nb = extract_places(a)\nresult = geocode(b)", files=sights)
    assert sorted(names(edit(own, add(FREE), add(topic("park"))))) == ["Deer Park", "Harbour Park"]
    searched = agent.run(
        'a = search("temple", near=k)\n'.join(('k = locate("Kyoto")\n', "b = extract_places(a)\nresult = geocode(b)"))
    )
    assert verdicts(edit(searched, add(topic("temple")))) == {"temples": "unchecked"}


def test_a_mapped_file_is_a_request(agent, edit, events):
    first = agent.map(events, near="London")
    assert [each.kind for each in first.reading.wishes] == ["waypoint"]
    assert names(edit(first, add(wish("dates", weekdays=[6])))) == ["Sunday Sparks"]


def test_added_rows_join_the_pins_of_a_search(agent, want):
    first = want(topic("temple"), where("Nara"))
    second = agent.ask("add these to the map:\nLille\nLyon", thread=first.thread, today=TODAY)
    assert names(first) and names(second) == [*names(first), "Lille", "Lyon"]
