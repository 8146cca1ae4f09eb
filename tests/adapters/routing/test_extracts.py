"""Real Valhalla, on a made-up town whose river has one bridge."""

import pytest

from geoagent import GeoAgent
from tests.answers import TODAY, names
from tests.conftest import INDEXES

pytestmark = pytest.mark.streets

SOUTH, WEST, NORTH_STEP, EAST_STEP, SIZE, WEST_BANK = 60.16, 24.93, 0.001, 0.002, 8, 3
PLACES = (
    ("Heron Art Museum", 7, 3, {"tourism": "museum", "museum": "art", "opening_hours": "Tu-Su 10:00-18:00"}),
    ("Otter Art Museum", 6, 1, {"tourism": "museum", "museum": "art", "opening_hours": "Mo-Su 11:00-17:00"}),
    ("Willow Church", 7, 4, {"amenity": "place_of_worship", "religion": "christian", "building": "church"}),
    ("Reed Cafe", 7, 5, {"amenity": "cafe"}),
    ("Alder Cafe", 5, 3, {"amenity": "cafe"}),
)


def town():
    def node(number, row, column, tags):
        written = "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items())
        lat, lon = SOUTH + row * NORTH_STEP, WEST + column * EAST_STEP
        return f'<node id="{number}" version="1" lat="{lat}" lon="{lon}">{written}</node>'

    def street(number, corners):
        nodes = "".join(f'<nd ref="{1 + row * SIZE + column}"/>' for row, column in corners)
        return f'<way id="{number}" version="1">{nodes}<tag k="highway" v="residential"/></way>'

    lines = [[(row, column) for row in range(SIZE)] for column in range(SIZE)]
    for banks in (range(WEST_BANK + 1), range(WEST_BANK + 1, SIZE)):
        lines += [[(row, column) for column in banks] for row in range(SIZE)]
    lines.append([(0, WEST_BANK), (0, WEST_BANK + 1)])
    parts = [node(1 + row * SIZE + column, row, column, {}) for row in range(SIZE) for column in range(SIZE)]
    parts += [node(100 + n, row, column, {"name": name, **tags}) for n, (name, row, column, tags) in enumerate(PLACES)]
    parts += [street(number, corners) for number, corners in enumerate(lines, 1)]
    return f'<?xml version="1.0"?><osm version="0.6">{"".join(parts)}</osm>'


@pytest.fixture(autouse=True)
def _in_the_library(geoagent, tmp_path, monkeypatch):
    monkeypatch.setenv("GEOAGENT_GUIDE", "0")  # the real Helsinki has sights of its own
    (tmp_path / "town.osm").write_text(town())
    assert geoagent("library", "add", "town.osm")[0] == 0


def test_a_monday_on_foot_avoids_the_shut_museum_and_takes_the_bridge(agent):
    answer = agent.ask("plan a Monday of art and churches on foot in Helsinki", today=TODAY)
    assert sorted(names(answer)) == ["Otter Art Museum", "Willow Church"]
    assert [each.reason for each in answer.excluded if each.name == "Heron Art Museum"] == [
        "Closed on Mon 15 Jun 2026."
    ]
    leg = answer.itinerary.days[0].stops[1].leg
    assert (leg.estimated, leg.km) == (False, pytest.approx(1.78, abs=0.1))
    assert b"24.936,60.16" in agent.export(answer, "places.kml").replace(b"000,", b",")


def test_a_cafe_across_the_river_is_not_within_five_minutes(agent):
    answer = agent.ask("cafes within 5 minutes' walk of Heron Art Museum", today=TODAY)
    assert names(answer) == ["Alder Cafe"]
    assert "along the streets" in answer.excluded[0].reason


def test_a_route_outside_the_extract_is_a_labelled_estimate(agent):
    assert "estimated" not in agent.ask("walk from Heron Art Museum to Willow Church").text
    assert "estimated" in agent.ask("walk from Heron Art Museum to Espoo").text


def test_a_long_way_round_near_the_edge_says_that_there_may_be_a_shorter_one(agent):
    assert "near the edge" in str(agent.ask("walk from Heron Art Museum to Willow Church").notices)
    assert "near the edge" not in str(agent.ask("walk from Heron Art Museum to Alder Cafe").notices)


def test_damaged_streets_are_built_again():
    def legs():
        with GeoAgent(cache=INDEXES) as agent:
            day = agent.ask("plan a Monday of art and churches on foot in Helsinki", today=TODAY).itinerary.days[0]
        return [(stop.leg.km, stop.leg.estimated) for stop in day.stops if stop.leg]

    sound = legs()
    for tile in (INDEXES / "streets").rglob("*.gph"):
        tile.write_bytes(bytes(tile.stat().st_size))
    assert legs() == sound
    assert not any(estimated for _, estimated in sound)
