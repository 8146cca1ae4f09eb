"""What version 1 stored without an owner gets one."""

import stat
import zipfile
from contextlib import closing

import pytest

from geoagent.adapters.storage import open_storage
from geoagent.adapters.storage.backup import back_up, restore
from geoagent.adapters.storage.schema import RECORDS, Schema
from geoagent.adapters.storage.sqlite_database import SqliteDatabase, connect
from geoagent.domain.errors import InputError

USED, FROM_THE_COMMAND_LINE, ORPHAN = (f"position_{digit * 20}" for digit in "123")
FILE = b'{"version":1,"value":{"content":"content_a"}}'


def version_1(home, database_url):
    schema = Schema(RECORDS.part, RECORDS.steps[:2])
    if not database_url:
        return SqliteDatabase(home / "records.sqlite", schema)
    from geoagent.adapters.storage.postgres_database import PostgresDatabase

    return PostgresDatabase(database_url, (schema,))


def test_positions_go_to_their_answers_and_bytes_to_their_files(tmp_path, database_url):
    blobs = {USED: 1, FROM_THE_COMMAND_LINE: 10**10, ORPHAN: 10**12, "file_a": 1, "file_b": 1, "content_a": 1}
    with closing(version_1(tmp_path, database_url)) as old:
        for blob_id, created in blobs.items():
            old.change("INSERT INTO blobs VALUES ('ann', ?, '', 'a.csv', ?)", blob_id, FILE)
            old.change("INSERT INTO blob_owners VALUES ('ann', '', ?, ?)", blob_id, created)
        for answer, created in (("served", 2), ("typed", 10**10 + 5)):
            old.change("INSERT INTO answers VALUES ('ann', ?, ?, '', 'complete', ?, '')", answer, answer, created)
        old.change("INSERT INTO runs VALUES ('ann', 'served', 'served', '', 'ended', 1, 2, ?)", f'"here":"{USED}"')
    with closing(open_storage(tmp_path, database_url)) as storage:
        kept = storage.blobs("ann")
        assert storage.runs().under_key("ann", "served").id == "served"
        assert set(filter(kept.has, blobs)) == set(blobs) - {ORPHAN}
        assert {(each.id, each.name) for each in kept.uploads(9).items} == {("file_a", "a.csv"), ("file_b", "a.csv")}
        storage.answers("ann").delete("served")
        kept.delete("file_a")
        assert set(filter(kept.has, blobs)) == {FROM_THE_COMMAND_LINE, "file_b", "content_a"}
        storage.answers("ann").delete("typed")
        kept.delete("file_b")
        assert not any(map(kept.has, blobs))


def test_an_open_home_is_closed_to_others_and_commits_wait_for_the_disk(tmp_path, durable_writes):
    version_1(tmp_path, None).close()
    paths = (tmp_path, tmp_path / "records.sqlite")
    for path in paths:
        path.chmod(0o755)
    open_storage(tmp_path).close()
    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o700, 0o700]
    with closing(connect(paths[1])) as connection:
        assert connection.execute("PRAGMA synchronous").fetchone() == (2,)


def test_a_backup_and_what_it_restores_are_private_and_a_newer_one_is_refused(tmp_path):
    open_storage(tmp_path / "old").close()
    back_up(tmp_path / "old", None, archive := tmp_path / "backup")
    restore(tmp_path / "new", None, archive)
    assert {path.stat().st_mode & 0o077 for path in (archive, tmp_path / "new", *tmp_path.glob("new/*"))} == {0}
    with zipfile.ZipFile(archive, "a") as opened:
        assert opened.comment == b"geoagent backup 2"
        opened.comment = b"geoagent backup 3"
    with pytest.raises(InputError, match="newer"):
        restore(tmp_path / "newer", None, archive)
