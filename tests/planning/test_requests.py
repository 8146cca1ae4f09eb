"""From a request, given as data, to its answer."""

import pytest

from geoagent import InputError
from tests.answers import TODAY, names, pins
from tests.planning.wishes import named, pin, topic, verdicts, waypoint, where, wish

AUGUST = {"start": "2026-08-01", "end": "2026-08-31"}


@pytest.mark.parametrize(
    ("wishes", "expected"),
    [
        ([where("Nara"), where("Kobe")], "Deer Harbour"),
        ([where("Nara", "near"), where("Kobe", "near"), wish("reach", km=8)], "Deer Harbour"),
        ([where("Kyoto", "near"), wish("reach", km=90), where("Nara", "only"), where("Kobe", "only")], "Deer Harbour"),
        ([where("Kyoto", "outside")], "Deer Harbour"),
        ([where("Kyoto", "day_trip")], "Deer Harbour"),
        ([where("Kyoto", "near"), wish("reach", km=50, at_least=True)], "Harbour"),
        ([topic("museum", "unwanted"), topic("park", "unwanted")], "Bell"),
        ([topic("museum"), wish("omission", place=named("墨博物館"), why="seen")], "Loom"),
        ([topic("museum"), wish("omission", place=named("the Loom"))], "Ink"),
        ([topic("museum"), wish("demand", key="open"), wish("dates", weekdays=[6])], "Loom"),
        ([topic("museum"), wish("demand", key="open", at="16:00", until="19:00")], "Ink"),
        ([topic("museum"), wish("demand", key="max_price", price={"amount": 500, "currency": "JPY"})], "Loom"),
    ],
)
def test_each_wish_narrows_the_map_and_is_met(want, sights, wishes, expected):
    answer = want(*wishes, files=sights)
    assert sorted(name.split()[0] for name in names(answer)) == expected.split()
    assert (answer.status, set(verdicts(answer).values())) == ("complete", {"met"})


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        ([AUGUST | {"excluded": True}], "July Autumn"),
        ([{"start": "2026-07-01", "end": "2026-07-31"}, {"start": "2026-09-01", "end": "2026-09-30"}], "July Autumn"),
        ([AUGUST, {"weekdays": [5]}], "August"),
        ([AUGUST, {"weekdays": [5], "excluded": True}], "Sunday"),
        ([AUGUST, {"start": "2026-08-01", "end": "2026-08-02", "excluded": True}], "Sunday"),
    ],
)
def test_periods_can_have_gaps(want, events, dates, expected):
    answer = want(*(wish("dates", **each) for each in dates), files=events)
    assert ([name.split()[0] for name in names(answer)], answer.status) == (expected.split(), "complete")


def test_an_unwanted_month_does_not_come_back_next_year(want):
    answer = want(topic("fireworks"), where("Tokyo", "near"), wish("dates", **AUGUST, excluded=True))
    assert any("Sumida" in name for name in names(answer))
    assert not any("Edogawa" in name for name in names(answer))


def test_the_first_few_come_in_their_order(want, sights, events):
    assert names(want(wish("rank", by="nearest", count=2), files=sights, here=(34.7, 135.8))) == [
        "Deer Park",
        "Loom Museum",
    ]
    assert names(want(wish("rank", by="latest", count=2), files=events)) == ["Autumn Sparks", "Sunday Sparks"]
    assert "Sens" in names(want(topic("temple"), where("Tokyo"), wish("rank", count=1)))[0]


@pytest.mark.parametrize(
    ("unsure", "label"),
    [
        (wish("demand", key="wheelchair"), "wheelchair access"),
        (wish("rank", by="size", count=1), "the 1 biggest"),
        (wish("omission", place=named("Qwxzy")), "without Qwxzy"),
        (wish("pace", pace="packed"), "a packed pace"),
    ],
)
def test_a_wish_that_cannot_be_checked_makes_the_answer_partial_and_is_told(want, sights, unsure, label):
    answer = want(topic("museum"), unsure, files=sights)
    assert (answer.status, verdicts(answer)) == ("partial", {"museums": "met", label: "unchecked"})
    assert answer.reading.wishes[1].reason in answer.notices
    assert answer.reading.wishes[1].reason in answer.text


@pytest.mark.parametrize(
    ("goal", "wishes", "unused"),
    [
        ("route", [waypoint("Kyoto", "from"), waypoint("Nara", "to")], wish("demand", key="wheelchair")),
        ("route", [waypoint("Kyoto", "from"), waypoint("Nara", "to")], where("Uji", "outside")),
        ("around", [where("Nara")], wish("rank", by="size", count=2)),
        ("locate", [waypoint("Nara"), topic("park")], wish("reach", km=3)),
    ],
)
def test_a_wish_that_a_goal_has_no_step_for_is_never_met(want, goal, wishes, unused):
    answer = want(*wishes, unused, goal=goal)
    assert [each.verdict for each in answer.reading.wishes] == ["met"] * len(wishes) + ["unchecked"]
    assert answer.status == "partial"


def test_a_move_that_was_not_made_has_failed(want, sights):
    moved = wish("relocation", pin=pin(want(files=sights), 1), rival=1, location="geonames:0")
    assert [each.verdict for each in want(moved, files=sights).reading.wishes] == ["failed"]


@pytest.mark.parametrize("goal", ["search", "trip"])
@pytest.mark.parametrize(
    ("amount", "currency", "cheap", "dear"),
    [
        (15, "EUR", "12,50 €", "15,50 €"),
        (1500, "JPY", "1,200円", "1 600 yen"),
        (1_200_000, "IDR", "IDR 950.000", "IDR 1.250.000,50"),
    ],
)
def test_a_price_is_read_as_its_country_writes_it(want, goal, amount, currency, cheap, dear):
    rows = [
        {"name": "Loom Museum", "price": cheap, "lat": 35.012, "lon": 135.768},
        {"name": "Ink Museum", "price": dear, "lat": 35.02, "lon": 135.76},
    ]
    limit = wish("demand", key="max_price", price={"amount": amount, "currency": currency})
    assert names(want(limit, goal=goal, places=rows)) == ["Loom Museum"]


def test_a_price_in_another_currency_meets_no_limit(want):
    limit = wish("demand", key="max_price", price={"amount": 5000, "currency": "KRW"})
    answer = want(limit, places=[{"name": "Loom Museum", "price": "40 €", "lat": 35.012, "lon": 135.768}])
    assert [each.verdict for each in answer.reading.wishes] == ["unchecked"]


def test_a_topic_with_no_pin_has_failed(want, sights):
    answer = want(topic("museum"), topic("zoo"), files=sights)
    assert (answer.status, verdicts(answer)) == ("partial", {"museums": "met", "zoos": "failed"})


def test_places_are_compared_and_their_midpoint_is_found(want):
    nearer = want(waypoint("Kyoto", "from"), waypoint("Kobe"), waypoint("Nara"), goal="compare")
    assert (nearer.status, nearer.text.startswith(nearer.value), nearer.value) == ("complete", True, "Nara")
    lon, lat = want(waypoint("Tokyo"), waypoint("Osaka"), goal="midpoint").places["features"][0]["geometry"][
        "coordinates"
    ]
    assert (lat, lon) == pytest.approx((35.2, 137.6), abs=0.5)


def test_a_position_is_named_by_its_town(want):
    assert (
        "Florence"
        in want(wish("waypoint", place={"kind": "position", "lat": 43.7696, "lon": 11.2558}), goal="locate").text
    )


@pytest.mark.parametrize(
    ("asked", "told"),
    [
        ({"about": "hours", "on": "2026-06-14"}, "Loom Museum is open on Sun 14 Jun 2026 (10:00–17:00)"),
        ({"about": "hours", "on": "2026-06-15"}, "Loom Museum is closed"),
        ({"about": "hours", "on": "2026-06-14", "at": "18:00"}, "Loom Museum is closed"),
        ({"about": "price"}, "Loom Museum is free"),
    ],
)
def test_whether_a_named_place_is_open_or_free(want, sights, asked, told):
    assert told in want(waypoint("Loom Museum"), goal="locate", asked=asked, files=sights).text


def test_a_namesake_that_was_turned_down_gives_way_to_the_next(want, gazetteer):
    turned_down = named("Portland", not_ids=[gazetteer.lookup("Portland")[0].id])
    assert "Maine" in want(wish("waypoint", place=turned_down), goal="locate").reading.anchor.context


@pytest.mark.parametrize(
    "wishes",
    [
        [],
        [topic("attractions")],
        [wish("dates", **AUGUST)],
        [where("Tokyo"), wish("dates", **AUGUST), wish("dates", start="2026-07-01", excluded=True)],
    ],
)
def test_a_request_that_leaves_nothing_to_find_is_asked_back(want, wishes):
    answer = want(*wishes)
    assert (answer.status, pins(answer)) == ("needs_input", [])


def test_the_request_of_an_answer_gives_that_answer_and_can_be_edited(agent, want):
    first = want(topic("fireworks"), where("Tokyo", "near"), wish("dates", **AUGUST))
    request = first.model_dump(mode="json")["reading"]["request"]
    assert agent.ask(request=request, today=TODAY).places == first.places
    assert (request["version"], request["wishes"][-1]["source"]) == (1, "default")
    request["wishes"][-1]["km"] = 20
    assert agent.ask(request=request, today=TODAY).reading.radius_km == 20


def test_labels_are_in_the_requests_language(agent, sights):
    answer = agent.ask(request={"language": "ja", "wishes": [topic("park"), wish("demand", key="free")]}, files=sights)
    assert verdicts(answer) == {"公園": "met", "無料": "met"}


@pytest.mark.parametrize(
    ("request_", "path"),
    [
        ({"version": 2}, "request.version"),
        ({"wishes": [wish("reach", km=-1)]}, "request.wishes.0.km"),
        ({"wishes": [wish("reach")]}, "request.wishes.0.km"),
        ({"wishes": [wish("where", place={"kind": "named", "nme": "Oslo"})]}, "request.wishes.0.place.name"),
        ({"wishes": [wish("dates", start="2026-08-02", end="2026-08-01")]}, "request.wishes.0.end"),
        ({"wishes": [wish("wine")]}, "request.wishes.0"),
        ({"goal": "problem", "problem": {"task": "graph_flow"}}, "request.problem"),
        ("museums", "request"),
    ],
)
def test_a_wrong_request_is_refused_with_the_path_of_its_field(agent, request_, path):
    with pytest.raises(InputError, match=f"{path}:"):
        agent.ask(request=request_)


def test_a_position_is_told_by_the_sight_that_stands_there(agent):
    assert "Christ the Redeemer" in agent.ask("what is at -22.9519, -43.2105").text


@pytest.mark.parametrize(
    ("question", "told"),
    [("the largest city in Nigeria", "It is Lagos."), ("nearest airports to Hallstatt", "The nearest is Salzburg")],
)
def test_the_one_place_that_was_asked_for_is_named(agent, question, told):
    assert told in agent.ask(question).text
