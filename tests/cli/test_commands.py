import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from geoagent import GeoAgent
from tests.answers import FIREWORKS, saved


def test_ask_writes_three_drawings_and_with_json_prints_the_answer_alone(geoagent, tmp_path):
    status, output, _ = geoagent(
        "ask", FIREWORKS, "--today", "2026-06-10", "--json", "--out", "maps", "--export", "kml"
    )
    answer = json.loads(output)
    assert status == 0
    assert json.loads((tmp_path / "maps/places.geojson").read_text()) == answer["places"]
    assert {path.name for path in (tmp_path / "maps").iterdir()} == {
        "map.html",
        "map.png",
        "places.geojson",
        "places.kml",
    }


def test_map_shows_a_table_in_which_names_stay_text(geoagent, tmp_path):
    rows = [{"name": "[red]Café[/red] :smile: \x1b[2J", "lat": 48.85, "lon": 2.35}]
    status, output, _ = geoagent("map", saved(tmp_path, "a.json", rows))
    assert status == 0
    assert "[red]Café[/red] :smile:" in output
    assert "\x1b" not in output


def test_an_output_replaces_an_earlier_one_and_never_a_file_of_the_users(geoagent, tmp_path):
    own = "name,lat,lon,secret\nGate,35.5,139.5,mine\n"
    saved(tmp_path, "places.csv", own)
    assert "places-kept-1.csv" in geoagent("map", "places.csv", "--export", "csv")[2]
    assert "kept" not in geoagent("map", "places-kept-1.csv", "--export", "csv")[2]
    assert [path.read_text() for path in tmp_path.glob("*kept*")] == [own]


def test_run_reads_a_program_however_it_was_saved(geoagent, tmp_path):
    (tmp_path / "p.txt").write_text('東京 = locate(name="東京")\r\n', "utf-16")
    assert json.loads(geoagent("run", "p.txt", "--json")[1])["places"]["features"][0]["properties"]["name"] == "Tokyo"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ask", ""], "empty"),
        (["ask", "cafes", "--here", "north"], "LAT,LON"),
        (["ask", "cafes", "--export", "shp"], "kml"),
        (["map", "empty.csv"], "empty.csv"),
        (["run", "wrong.txt"], "line 1: there is no skill `locat`"),
        (["run", "missing.txt"], "missing.txt"),
        (["geoparse", "wrong.jsonl"], "line 2"),
        (["library", "remove", "nothing"], "not in the library"),
    ],
)
def test_bad_input_exits_with_2_and_its_cause(geoagent, tmp_path, arguments, cause):
    for name, content in {"empty.csv": "", "wrong.txt": "a = locat()", "wrong.jsonl": '{"text": ""}\n[]'}.items():
        saved(tmp_path, name, content)
    status, output, error = geoagent(*arguments)
    assert (status, output) == (2, "")
    assert cause in error


def test_geoparse_takes_text_or_json_lines(geoagent, tmp_path):
    sentence = "From Paris, Texas to Osaka"
    for name, content in {"a.txt": sentence, "b.jsonl": json.dumps({"id": "b.jsonl", "text": sentence})}.items():
        parsed = json.loads(geoagent("geoparse", saved(tmp_path, name, content))[1])
        assert parsed["id"] == name
        assert [(p["start"], p["name"], round(p["lon"])) for p in parsed["places"]][::2] == [
            (5, "Paris", -96),
            (21, "Osaka", 136),
        ]


def test_a_search_that_reads_only_part_of_the_librarys_matches_is_partial(geoagent, tmp_path):
    rows = (f"Cafe {n},cafe,{45.75 + n // 50 / 2000},{4.83 + n % 50 / 2000}\n" for n in range(2001))
    (tmp_path / "cafes.csv").write_text("name,category,lat,lon\n" + "".join(rows))
    geoagent("library", "add", "cafes.csv")
    with GeoAgent() as agent:
        answer = agent.ask("cafes in Lyon")
    assert (answer.status, "more matches than the 2000" in answer.text) == ("partial", True)


def test_what_is_added_to_the_library_is_searched_until_it_is_removed(geoagent, tmp_path):
    saved(tmp_path, "lanes.csv", "name,category,lat,lon\nStrike Hall,bowling,-12.05,-77.03\n")

    def found():
        return len(json.loads(geoagent("ask", "bowling in Lima", "--json")[1])["places"]["features"])

    assert geoagent("library", "add", "lanes.csv")[1].startswith("Added")
    assert geoagent("library", "add", "lanes.csv")[1].startswith("Unchanged")
    assert [row["places"] for row in json.loads(geoagent("library", "list", "--json")[1])] == [1]
    assert found() == 1
    assert geoagent("library", "remove", "lanes.csv")[0] == 0
    assert found() == 0


def test_skills_and_doctor_say_what_there_is(geoagent):
    assert "filter_by_area(places: Places, around: Area" in geoagent("skills")[1]
    parts = {part["name"]: part for part in json.loads(geoagent("doctor", "--json")[1])}
    assert (parts["Starter guide"]["state"], parts["Chat model"]["state"]) == ("ok", "off")


def test_importing_and_help_load_nothing_heavy():
    code = "import sys, geoagent, geoagent.cli; print(sorted({'langgraph', 'pydantic', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"


def test_mapping_a_list_loads_only_what_it_needs_and_the_rest_on_demand(tmp_path):
    (tmp_path / "mills.csv").write_text("name,lat,lon\nMill,60.17,24.94\n")
    unneeded = {"geoagent.reading", "geoagent.skills.trips", "geoagent.skills.maths", "folium", "langgraph_sdk.client"}
    code = (
        "import sys; from geoagent.cli import app; app(['map', 'mills.csv'], standalone_mode=False);"
        f"print(sorted({unneeded} & set(sys.modules)), str(list(sys.modules)).count('langsmith.types.') < 9);"
        "from langgraph_sdk import get_client; from langsmith.types import Run"
    )
    variables = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    ran = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert (ran.stdout.splitlines()[-1], ran.returncode) == ("[] True", 0), ran.stderr
