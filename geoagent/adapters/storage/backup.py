"""Copies of everything that is stored, made while the service runs."""

import os
import shutil
import sqlite3
import subprocess
import tempfile
import zipfile
from contextlib import ExitStack, closing
from pathlib import Path

from geoagent.adapters.storage import open_storage
from geoagent.adapters.storage.homes import make_private
from geoagent.adapters.storage.sqlite_database import connect
from geoagent.domain.errors import InputError, SettingsError

# Not the workflow queue, which a service fills again from the unended runs in the records.
_FILES = ("checkpoints.sqlite", "records.sqlite", "library.sqlite")
_FORMAT, _VERSION = b"geoagent backup ", 2


def back_up(home: Path, database_url: str | None, target: Path) -> None:
    """A ZIP of the SQLite files, or an archive of pg_dump. `target` appears only once it is whole."""
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".backup-") as folder:
            (partial := Path(folder) / "backup").touch(mode=0o600)
            if database_url:
                _postgres_tool("pg_dump", database_url, "--format=custom", "--exclude-schema=dbos", f"--file={partial}")
            else:
                _zip_snapshots(home, partial)
            _move_durably(partial, target)
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}.") from error


def restore(home: Path, database_url: str | None, source: Path, keep_links: bool = False) -> None:
    """Only into an empty home or database, so that nothing is ever overwritten.

    A backup cannot know which links were ended after it was made, so all are ended unless they are to be kept.
    """
    if not source.is_file():
        raise InputError(f"There is no file {source}.")
    if database_url:
        options = ("--single-transaction", "--no-owner", "--no-privileges")
        _postgres_tool("pg_restore", database_url, *options, str(source.resolve()))
        if not keep_links:
            _end_links(home, database_url)
        return
    if any(home.glob("*.sqlite*")):
        raise InputError(f"{home} already holds data. Move it away, or point GEOAGENT_HOME at an empty folder.")
    make_private(home)
    try:
        with zipfile.ZipFile(source) as archive, tempfile.TemporaryDirectory(dir=home) as folder:
            version = archive.comment.removeprefix(_FORMAT)
            if not (archive.comment.startswith(_FORMAT) and version.isdigit()):
                raise zipfile.BadZipFile
            if int(version) > _VERSION:
                raise InputError(f"{source} was written by a newer geoagent. Upgrade to restore it.")
            paths = [Path(archive.extract(name, folder)) for name in _FILES if name in archive.namelist()]
            if not keep_links:
                _end_links(Path(folder), None)
            for path in paths:
                _move_durably(path, home / path.name)
    except zipfile.BadZipFile as error:
        raise InputError(
            f"{source} is not a whole backup of the embedded storage. One of PostgreSQL needs GEOAGENT_DATABASE_URL."
        ) from error


def _end_links(home: Path, database_url: str | None) -> None:
    with closing(open_storage(home, database_url)) as storage:
        storage.links().end_all()


def _move_durably(path: Path, target: Path) -> None:
    path.chmod(0o600)
    with path.open("r+b") as file:
        os.fsync(file.fileno())
    path.replace(target)
    if os.name == "posix":
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _zip_snapshots(home: Path, target: Path) -> None:
    names = [name for name in _FILES if (home / name).exists()]
    if not names:
        raise InputError(f"Nothing is stored in {home} yet. Is GEOAGENT_HOME set as it is for the service?")
    with ExitStack() as stack, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.comment = _FORMAT + b"%d" % _VERSION
        sources = [stack.enter_context(closing(connect(home / name))) for name in names]
        for source in sources:  # all are fixed first, so that a checkpoint names nothing that the records lack
            source.execute("BEGIN")
            source.execute("SELECT COUNT(*) FROM sqlite_master").fetchall()
        for name, source in zip(names, sources, strict=True):
            with closing(sqlite3.connect(path := target.with_name(name))) as copy:
                source.backup(copy)
            archive.write(path, name)
            path.unlink()


def _postgres_tool(name: str, database_url: str, *arguments: str) -> None:
    from psycopg.conninfo import conninfo_to_dict, make_conninfo

    program = shutil.which(name)
    if program is None:
        raise SettingsError(f"{name} is not on the PATH. Install PostgreSQL's client programs.")
    parts = {key: str(value) for key, value in conninfo_to_dict(database_url).items()}
    password = parts.pop("password", "")  # a command line can be read by every user of the machine
    command = [program, "--no-password", f"--dbname={make_conninfo(**parts)}", *arguments]
    done = subprocess.run(command, env={"PGPASSWORD": password} if password else None, capture_output=True, text=True)
    if done.returncode:
        advice = " The database to restore into must be empty." if "already exists" in done.stderr else ""
        raise SettingsError(f"{done.stderr.strip().splitlines()[0]}.{advice}")
