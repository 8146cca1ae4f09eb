"""A map of more rows than an answer is stored with."""

import json

import pytest

from geoagent.domain import sizes

PINS, UNPLACED = 1300, 520
ROWS = "\n".join(
    [
        "name,lat,lon,note",
        *(f"Mill {n},{60 + n / 1e4:.4f},24.9,zq{n}" for n in range(PINS)),
        *(f"Qzxv {n},,," for n in range(UNPLACED)),
    ]
)
NAMES = [f"Mill {n}" for n in range(PINS)]


def names(features):
    return [each["properties"]["name"] for each in features]


def mapped(client, rows):
    file = client.post("/v1/files?name=mills.csv&attached=true", content=rows).json()["id"]
    return client.post("/v1/maps", json={"files": [file]}).json()


@pytest.fixture(scope="module")
def answer(service_client):
    return mapped(service_client, ROWS)


@pytest.fixture
def workspace(service_client):
    """With nothing in memory, as after a restart."""
    workspace = service_client.app.state.service.workspace("ann")
    workspace.forget()
    return workspace


def stored_pages(workspace):
    return dict(workspace.artifacts.blobs._database.rows("SELECT id, data FROM blobs WHERE id LIKE ?", "page%"))


def test_it_is_whole_for_programs(service_client, answer, workspace):
    assert (names(answer["places"]["features"]), len(answer["unplaced"]), answer["totals"]) == (NAMES, UNPLACED, None)
    assert service_client.get(answer["links"]["self"]).json() == answer
    assert json.loads(service_client.get(answer["links"]["events"]).text.rpartition("\ndata: ")[2]) == answer
    assert service_client.get(f"{answer['links']['self']}/places.geojson").json() == answer["places"]


def test_its_pages_add_up_to_it(service_client, answer, workspace):
    own = answer["links"]["self"]
    first = service_client.get(own, params={"first_page": True}).json()
    assert first["totals"] == {"places": PINS, "excluded": 0, "unplaced": UNPLACED}
    assert json.loads(service_client.get(f"{own}/events?first_page=true").text.rpartition("\ndata: ")[2]) == first
    for part, items in (("places", first["places"]["features"]), ("unplaced", first["unplaced"])):
        start = len(items)
        while start is not None:
            page = service_client.get(f"{own}/pages/{part}", params={"start": start, "limit": 333}).json()
            items, start = items + page["items"], page["next"]
        assert items == (answer["places"]["features"] if part == "places" else answer[part])
    assert service_client.get(f"{own}/pages/places", headers={"Authorization": "Bearer bob-key"}).status_code == 404


def test_a_correction_stores_little_and_deleting_leaves_nothing(service_client, answer, workspace, is_stored):
    others = stored_pages(workspace)
    first = mapped(service_client, ROWS.replace("zq", "zqsecret"))
    before = stored_pages(workspace)
    workspace.forget()
    later = service_client.post("/v1/maps", json={"question": "drop 3", "thread": first["thread"]}).json()
    assert names(later["places"]["features"]) == NAMES[:2] + NAMES[3:]
    assert len(stored_pages(workspace).keys() - before.keys()) <= 3
    assert service_client.delete(first["links"]["self"]).status_code == 204
    assert service_client.get(later["links"]["self"]).json() == later
    assert service_client.delete(first["links"]["thread"]).status_code == 204
    assert stored_pages(workspace) == others
    assert not is_stored("zqsecret")


def test_python_and_the_command_line_give_it_whole(agent, geoagent, tmp_path):
    (file := tmp_path / "mills.csv").write_text(ROWS)
    in_python, printed = agent.map(file), json.loads(geoagent("map", file, "--json")[1])
    assert names(in_python.places["features"]) == NAMES
    assert (printed["places"], len(printed["unplaced"])) == (in_python.places, len(in_python.unplaced))


@pytest.mark.parametrize("files", [["many.csv"], ["many.json"], ["half.csv", "other half.csv"]])
def test_more_rows_than_a_map_takes_are_refused(geoagent, tmp_path, monkeypatch, files):
    monkeypatch.setattr(sizes, "MOST_ROWS", 50)
    rows = [{"name": f"Mill {n}", "lat": 60.1, "lon": 24.9} for n in range(30 if files[1:] else 100)]
    table = "\n".join(["name,lat,lon", *(",".join(map(str, row.values())) for row in rows)])
    for name in files:
        (tmp_path / name).write_text(table if name.endswith(".csv") else json.dumps(rows))
    status, _, error = geoagent("map", *files)
    assert (status, "over 50 rows" in error, "geoagent library add" in error) == (2, True, True)


def test_line_ends_inside_cells_are_no_rows(agent, tmp_path, monkeypatch):
    monkeypatch.setattr(sizes, "MOST_ROWS", 5)
    (file := tmp_path / "notes.csv").write_text('name;lat;lon;note\nMill;60.1;24.9;"' + "line\n" * 99 + '"\n')
    assert names(agent.map(file).places["features"]) == ["Mill"]


def test_its_changes_reach_past_the_first_page(service_client, answer, workspace):
    rows = ROWS.replace("Mill 1200,60.1200", "Mill 1200,60.1290").replace("Mill 900,", "Barn 900,")
    later = mapped(service_client, rows)
    workspace.forget()
    changes = service_client.get(f"{later['links']['self']}/changes", params={"since": answer["id"]}).json()
    before, after = (each["places"]["features"] for each in (answer, later))
    assert changes == {
        "added": [{"name": "Barn 900", "before": None, "after": after[900]}],
        "removed": [{"name": "Mill 900", "before": before[900], "after": None}],
        "moved": [{"name": "Mill 1200", "before": before[1200], "after": after[1200]}],
        "rescheduled": [],
    }
    refreshed = service_client.post(f"{answer['links']['self']}/refresh").json()
    assert (refreshed["places"], any(refreshed["changes"].values())) == (answer["places"], False)
