import gc
import os
import sys
import time
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

import pytest
from hypothesis import settings

from geoagent.domain import clock

os.environ["TZ"] = "UTC"
time.tzset()
settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

# The indexes take a while to compile and hold nothing of the user's, so every test shares them.
INDEXES = Path(os.environ.get("GEOAGENT_TEST_CACHE") or Path(__file__).parent.parent / ".index_cache")

gc.set_threshold(50_000)  # a full collection walks every library that any test has imported


@pytest.fixture(scope="session", autouse=True)
def _quick_agents():
    """Agents in this process share the open indexes and the list of installed plugins, and do not wait for the disk."""
    from geoagent.adapters.storage import sqlite_database
    from geoagent.agent import engine, plugins

    def shared(open_index):
        opened = {}

        def open_once(folder, *arguments):
            if folder != INDEXES:
                return open_index(folder, *arguments)
            return opened.get(folder) or opened.setdefault(folder, open_index(folder, *arguments))

        return open_once

    installed = cache(lambda group, path: entry_points(group=group))
    with pytest.MonkeyPatch.context() as patch:
        for name in ("open_gazetteer", "open_atlas", "open_guide"):
            patch.setattr(engine, name, shared(getattr(engine, name)))
        patch.setattr(plugins, "entry_points", lambda group: installed(group, tuple(sys.path)))
        patch.setattr(sqlite_database, "_SETTINGS", f"{sqlite_database._SETTINGS}; PRAGMA synchronous=OFF")
        yield


@pytest.fixture
def durable_writes(monkeypatch):
    """SQLite as users have it."""
    from geoagent.adapters.storage import sqlite_database

    monkeypatch.setattr(sqlite_database, "_SETTINGS", sqlite_database._SETTINGS.rpartition(";")[0])


@pytest.fixture(autouse=True)
def _own_home_and_no_network(tmp_path, monkeypatch):
    for name in list(os.environ):
        is_ours = name.startswith(("GEOAGENT_", "OPENAI_")) and not name.startswith("GEOAGENT_TEST_")
        if is_ours or name.upper() in ("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GEOAGENT_OFFLINE", "1")
    monkeypatch.setenv("GEOAGENT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GEOAGENT_CACHE", str(INDEXES))


@pytest.fixture(autouse=True)
def set_clock(monkeypatch):
    """Every question is asked at noon on Wednesday 10 June 2026, unless its test sets another time."""

    def set_to(*moment):
        monkeypatch.setattr(clock, "instant", lambda: datetime(*moment, tzinfo=UTC))

    set_to(2026, 6, 10, 12)
    return set_to


@pytest.fixture
def agent(_own_home_and_no_network):
    from geoagent import GeoAgent

    with GeoAgent() as agent:
        yield agent


@pytest.fixture
def geoagent(monkeypatch, capsys, tmp_path):
    """Runs a command, and gives its exit status, standard output and standard error."""
    from geoagent.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["geoagent", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def gazetteer(_quick_agents):
    from geoagent.agent import engine

    return engine.open_gazetteer(INDEXES)
