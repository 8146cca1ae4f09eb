"""Real processes, killed without warning."""

import os
import signal
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import httpx
import pytest

from geoagent.adapters.storage import open_storage
from geoagent.agent.service.worker import MOST_STARTS
from tests.postgres import empty_database, own_postgres
from tests.serving import Served, events_in, until

pytestmark = pytest.mark.server
DOOMED = (str(Path(__file__).with_name("doomed.py")),)
TOWNS = ("Osaka", "Sapporo", "Timbuktu", "Helsinki", "Nairobi")
RUNS = 200


def worker(home, database_url=None, **settings):
    return Served(home, DOOMED, database_url=database_url, worker_timeout_s=2, **settings)


def submit(client, number, seconds=0.2, **more):
    """Asked again until it is accepted, as a client with an idempotency key may."""
    lines = (f'town = locate(name="{TOWNS[number % 5]}")', f"result = linger(area=town, seconds={seconds})")
    headers = {"Prefer": "respond-async", "Idempotency-Key": str(number)}

    def accepted():
        with suppress(httpx.TransportError):
            response = client.post("/v1/programs", json={"program": "\n".join(lines), **more}, headers=headers)
            assert response.status_code in (202, 503), response.text
            return response.is_success and response.json()

    return until(accepted, 120)


def final(client, run):
    return events_in(client.get(f"/v1/maps/{run['id']}/events").text)[-1][2]


def kill_at_work(victim):
    started = len(victim.logged("run started"))
    until(lambda: len(victim.logged("run started")) >= started + 6)
    victim.stop(signal.SIGKILL)
    assert victim.start().process.poll() is None, victim.log_text()


def check_each_was_answered_once(runs, workers, home, database_url):
    with workers[-1].client() as client:
        answers = [final(client, run) for run in runs]
        listed = client.get("/v1/maps", params={"limit": 200}).json()
    assert [answer["status"] for answer in answers] == ["complete"] * RUNS
    assert [a["places"]["features"][0]["properties"]["name"] for a in answers] == [*TOWNS] * (RUNS // 5)
    assert (len(listed["items"]), listed["next_cursor"]) == (RUNS, None)
    assert max(Counter(line["run"] for each in workers for line in each.logged("run ended")).values()) == 1
    assert any(line["start"] > 1 for each in workers for line in each.logged("run started")), "no kill hit a run"
    with closing(open_storage(home, database_url)) as storage:
        for run in runs:
            state = storage.checkpointer().get({"configurable": {"thread_id": f"default/{run['thread']}"}})
            assert len(state["channel_values"]["earlier"]) == 1


def test_one_process_on_sqlite_answers_each_run_once_through_kills(tmp_path):
    with worker(tmp_path) as only, only.client() as client, ThreadPoolExecutor(4) as pool:
        submitting = pool.map(lambda number: submit(client, number), range(RUNS))
        for _ in range(3):
            kill_at_work(only)
        check_each_was_answered_once(list(submitting), [only], tmp_path, None)


@pytest.mark.postgres
def test_two_workers_answer_each_run_once_through_kills_and_a_database_restart(tmp_path):
    with ExitStack() as stack:
        database = stack.enter_context(own_postgres())
        victim, other = workers = [stack.enter_context(worker(tmp_path / name, database.url)) for name in "ab"]
        clients = [stack.enter_context(each.client()) for each in workers]
        runs = []
        with ThreadPoolExecutor(4) as pool:
            for batch in range(4):
                numbers = range(batch * RUNS // 4, (batch + 1) * RUNS // 4)
                submitting = pool.map(lambda number: submit(clients[number % 2], number), numbers)
                if batch == 1:
                    started = len(other.logged("run started"))
                    until(lambda: len(other.logged("run started")) >= started + 4)  # noqa: B023
                    database.control("restart")
                else:
                    kill_at_work(victim)
                runs += submitting
        victim.stop(signal.SIGKILL)
        check_each_was_answered_once(runs, workers, tmp_path, database.url)


def test_a_run_that_keeps_killing_workers_fails_and_takes_no_other_with_it(tmp_path):
    with worker(tmp_path) as only, only.client() as client:
        bystander = submit(client, 0, seconds=2)
        killer = client.post("/v1/programs", json={"program": "a = die()"}, headers={"Prefer": "respond-async"}).json()
        for _ in range(MOST_STARTS):
            assert only.process.wait(60) == -signal.SIGKILL
            only.start()
        assert (final(client, killer)["status"], final(client, bystander)["status"]) == ("failed", "complete")
        assert "Workers died" in final(client, killer)["text"]


def test_a_stopped_worker_finishes_what_it_can_and_an_upgraded_one_resumes_the_rest(tmp_path):
    with worker(tmp_path, shutdown_grace_s=2, api_keys="s3cret-key") as old, old.client("s3cret-key") as client:
        submit(client, 9, seconds=0)
        until(lambda: old.logged("run ended"))
        long, short = submit(client, 1, seconds=8), submit(client, 0, seconds=1)
        until(lambda: len(old.logged("run started")) == 3)
        assert old.stop() == 0
        assert [line["run"] for line in old.logged("run ended")][1:] == [short["id"]]
        assert "s3cret-key" not in old.log_text()
    newer = f"import geoagent, runpy; geoagent.__version__ = '99'; runpy.run_path({DOOMED[0]!r}, run_name='__main__')"
    with Served(tmp_path, ("-c", newer), api_keys="s3cret-key") as new, new.client("s3cret-key") as client:
        events = events_in(client.get(f"/v1/maps/{long['id']}/events").text)
        assert [kind for _, kind, _ in events if kind != "start"] == ["step", "step", "step", "sketch", "answer"]
        assert (events[-1][2]["status"], client.get("/healthz").json()["version"]) == ("complete", "99")


def command(*arguments, home, database_url):
    variables = {"GEOAGENT_HOME": str(home), "GEOAGENT_DATABASE_URL": database_url or ""}
    return subprocess.run([sys.executable, "-m", "geoagent", *arguments], env=os.environ | variables).returncode


def test_a_backup_of_a_running_service_restores_its_answers_links_library_and_runs(tmp_path, database_url):
    archive = str(tmp_path / "backup")
    with worker(tmp_path / "old", database_url) as old, old.client() as client:
        client.post("/v1/library?name=mills.csv", content="name,lat,lon\nOld Mill,60.17,24.94\n")
        done = final(client, submit(client, 0))
        unfinished = submit(client, 1, seconds=5, thread=done["thread"])
        time.sleep(0.5)
        assert command("backup", archive, home=tmp_path / "old", database_url=database_url) == 0
    assert command("restore", archive, home=tmp_path / "old", database_url=database_url) == 2
    with ExitStack() as stack:
        new_url = database_url and stack.enter_context(empty_database(database_url))
        assert command("restore", archive, "--keep-links", home=tmp_path / "new", database_url=new_url) == 0
        client = stack.enter_context(stack.enter_context(worker(tmp_path / "new", new_url)).client())
        assert client.get(done["links"]["places.geojson"].removeprefix(old.url)).json() == done["places"]
        assert [entry["name"] for entry in client.get("/v1/library").json()["items"]] == ["mills.csv"]
        assert final(client, unfinished)["status"] == "complete"
