"""Many clients, and odd ones, against a real server on loopback."""

import json
import random
import re
import statistics
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.serving import Served

pytestmark = pytest.mark.server
CLIENTS, SECONDS = 50, 60
ASKING = ("August fireworks near {}", "museums in {}", "Where is {}", "how far is {} from Sapporo", "festivals near {}")
TOWNS = ("Tokyo", "Osaka", "Kyoto", "Paris", "London", "Rome", "Nagoya", "Sendai", "Berlin", "Xqzzyx")


def visit(client, draw):
    """One user's question, and some of what users do with an answer."""
    question = draw.choice(ASKING).format(draw.choice(TOWNS))
    prefer = {"Prefer": "respond-async"} if draw.random() < 0.3 else {}
    yield (asked := client.post("/v1/maps", json={"question": question}, headers=prefer))
    run = asked.json()
    own = f"/v1/maps/{run['id']}"
    yield client.get(f"{own}/events")
    yield client.get(draw.choice((own, f"{own}/places.geojson", f"{own}/places.csv", "/v1/maps", "/v1/threads")))
    chance = draw.random()
    if chance < 0.08:
        yield client.get(f"{own}/map.png" if chance < 0.02 else f"{own}/map.html")
    elif chance < 0.2:
        yield client.post("/v1/maps", json={"question": "only Saturdays", "thread": run["thread"]})
    elif chance < 0.3:
        yield client.post(f"{own}/refresh")
    elif chance < 0.5:
        yield client.delete(f"/v1/threads/{run['thread']}")


def resident_mb(client):
    return float(re.search(r"^process_resident_memory_bytes (\S+)", client.get("/metrics").text, re.M)[1]) / 2**20


def test_fifty_clients_meet_no_server_error_and_memory_levels_off(tmp_path):
    def user(number):
        draw, statuses = random.Random(number), Counter()
        with server.client() as client:
            while time.monotonic() < deadline:
                statuses.update(response.status_code for response in visit(client, draw))
        return statuses

    with Served(tmp_path) as server, server.client() as watcher, ThreadPoolExecutor(CLIENTS) as pool:
        first = watcher.post("/v1/maps", json={"question": ASKING[0].format(TOWNS[0])}).json()
        for drawing in ("map.png", "map.html"):  # their libraries are loaded at the first use
            watcher.get(f"/v1/maps/{first['id']}/{drawing}").raise_for_status()
        deadline = time.monotonic() + SECONDS
        users, memory = pool.map(user, range(CLIENTS)), []
        while time.monotonic() < deadline:
            memory.append(resident_mb(watcher))
            time.sleep(1)
        statuses = sum(users, Counter())
    quarters = [statistics.median(memory[len(memory) * n // 4 : len(memory) * (n + 1) // 4]) for n in range(4)]
    print(f"statuses {dict(statuses)}; median MB in each quarter {[round(each) for each in quarters]}")
    assert max(statuses) < 500, server.logged("run failed")[:1] + server.logged("request failed")[:1]
    assert statuses[200] > CLIENTS
    assert quarters[3] < quarters[2] * 1.08


def with_each_wish_once(openapi):
    """A body can hold wishes in five places, and thousands of wrong ones would be tried in each."""
    schemas, any_wish = openapi["components"]["schemas"], {"type": "object"}
    schemas["Add"]["properties"]["wish"] = schemas["Replace"]["properties"]["wish"] = any_wish
    schemas["Question"]["properties"]["wishes"]["items"] = any_wish
    return openapi


def test_schemathesis_finds_no_server_error_and_no_breach_of_the_schema(tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()", "run"]
    options = ["--checks", checks, "--max-examples", "6", "--seed", "1", "--request-timeout", "60", "--no-color"]
    options += ["--header", "Authorization: Bearer key", "--suppress-health-check", "all"]
    with Served(tmp_path, api_keys="key") as server, server.client("key") as client:
        shorter = tmp_path / "openapi.json"
        shorter.write_text(json.dumps(with_each_wish_once(client.get("/openapi.json").json())))
        for schema, phases in ((f"{server.url}/openapi.json", "examples,fuzzing,stateful"), (shorter, "coverage")):
            given = [schema, "--url", server.url, "--phases", phases]
            done = subprocess.run(
                [*command, *given, *options], cwd=tmp_path, capture_output=True, text=True, timeout=600
            )
            print(done.stdout[-6000:], done.stderr[-2000:])
            assert done.returncode == 0, server.logged("run failed")[:2] + server.logged("request failed")[:2]
