"""Pins that have only a position, close to the border of the area that is asked for."""

import pytest

from tests.answers import names, pins

BY_THE_DELAWARE = {"lat": 40.217, "lon": -74.769}  # between Trenton and Morrisville


def inside(area):
    return {"goal": "search", "wishes": [{"kind": "where", "relation": "in", "place": {"kind": "named", "name": area}}]}


@pytest.mark.parametrize(
    ("lat", "lon", "country", "of_the_nearest_town"),
    [(48.568, 7.795, "France", "Germany"), (47.592, 7.594, "Germany", "France")],
)
def test_a_position_lies_in_its_own_country_though_its_nearest_town_is_abroad(
    agent, lat, lon, country, of_the_nearest_town
):
    places = [{"name": "Garden", "lat": lat, "lon": lon}]
    assert [pin["doubts"] for pin in pins(agent.ask(request=inside(country), places=places))] == [[]]
    assert not pins(agent.ask(request=inside(of_the_nearest_town), places=places))
    here = agent.run("here = position()\nresult = pin_areas(areas=[here])", here=(lat, lon))
    assert pins(here)[0]["address"].endswith(country)


def test_on_either_side_of_a_state_line_an_unsure_pin_is_told_of(agent):
    places = [{"name": "Bridge", **BY_THE_DELAWARE}, {"name": "Barn", "lat": 40.3, "lon": -75.6}]
    east, west = (agent.ask(request=inside(state), places=places) for state in ("New Jersey", "Pennsylvania"))
    assert {pin["name"]: "border" in str(pin["doubts"]) for pin in pins(west)} == {"Bridge": True, "Barn": False}
    assert not pins(east)
    assert any("1 left out as just over the border" in notice and "Bridge" in notice for notice in east.notices)


def test_its_address_settles_the_side(agent):
    places = [{"name": "Bridge", "address": "Trenton, New Jersey", **BY_THE_DELAWARE}]
    east, west = (agent.ask(request=inside(state), places=places) for state in ("New Jersey", "Pennsylvania"))
    assert (names(west), names(east), pins(east)[0]["doubts"]) == ([], ["Bridge"], [])
    assert not any("border" in notice for notice in west.notices)


def test_a_row_that_names_the_town_lies_in_it_beyond_the_circle_that_stands_for_it(agent):
    outskirts = {"lat": 35.19, "lon": -106.50}
    places = [{"name": "Ranch", "address": "Albuquerque, New Mexico", **outskirts}, {"name": "Mesa", **outskirts}]
    assert names(agent.ask(request=inside("Albuquerque"), places=places)) == ["Ranch"]
