"""A backup cannot know which shared links were ended after it was made."""

from contextlib import ExitStack, closing

import pytest

from geoagent import GeoAgent
from geoagent.adapters.storage import open_storage
from geoagent.agent.service.links import Tokens
from geoagent.domain.errors import NotFoundError
from tests.postgres import database_url, empty_database, postgres_server_url  # noqa: F401


def tokens_in(storage):
    return Tokens(storage.links(), storage.runs().secret(), ["default"])


@pytest.mark.parametrize("flags", [(), ("--keep-links",)])
def test_restoring_ends_links_unless_they_are_to_be_kept(geoagent, tmp_path, monkeypatch, database_url, flags):  # noqa: F811
    monkeypatch.setenv("GEOAGENT_DATABASE_URL", database_url or "")
    with GeoAgent() as agent:
        ids = [agent.map(places=[{"name": "Home", "lat": 60.1, "lon": lon}]).id for lon in (24.8, 24.9)]
    with closing(open_storage(tmp_path / "home", database_url)) as old:
        tokens_in(old).end("default", ids[1])  # so that one has a salt, and one has none
        shared = {each: tokens_in(old).of("default", each) for each in ids}
    assert geoagent("backup", "backup")[0] == 0
    with ExitStack() as stack:
        new_url = database_url and stack.enter_context(empty_database(database_url))
        monkeypatch.setenv("GEOAGENT_DATABASE_URL", new_url or "")
        monkeypatch.setenv("GEOAGENT_HOME", str(tmp_path / "new"))
        status, printed, _ = geoagent("restore", "backup", *flags)
        assert (status, "links are ended" in printed) == (0, not flags)
        tokens = tokens_in(stack.enter_context(closing(open_storage(tmp_path / "new", new_url))))
        for answer_id, token in shared.items():
            assert tokens.opened_by(token if flags else tokens.of("default", answer_id)) == ("default", answer_id)
            if not flags:
                with pytest.raises(NotFoundError):
                    tokens.opened_by(token)
