"""One SQLite file, shared safely by threads and processes."""

import errno
import sqlite3
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from geoagent.adapters.storage.database import Connection, Database, Dialect, Row, marks, storable_parameters
from geoagent.adapters.storage.schema import Schema, migrate
from geoagent.domain.errors import SettingsError
from geoagent.ports.storage import DiskFullError

SQLITE = Dialect(
    key="TEXT",
    binary="BLOB",
    serial="INTEGER PRIMARY KEY AUTOINCREMENT",
    row_key="INTEGER PRIMARY KEY",
    clustered="WITHOUT ROWID",
    greatest="MAX",
    now="((julianday('now') - 2440587.5) * 86400)",
    create_terms=(
        """CREATE VIRTUAL TABLE terms USING fts5(words, tokenize="ascii tokenchars '_'", detail=none, columnsize=0)""",
    ),
    words="TEXT",
    terms_id="rowid",
    terms_match="terms MATCH ?",
    terms_order="terms.rowid",
    terms_join="CROSS JOIN",
    all_of=" AND ",
    any_of=" OR ",
    but_not=" NOT ",
    quote='"',
)
_BUSY_WAIT_S = 5.0  # Ctrl-C is heard only between two such waits
_SETTINGS = "PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; PRAGMA secure_delete=ON; PRAGMA journal_size_limit=33554432"
_QUICKLY_REWRITTEN_BYTES = 32 * 2**20
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def connect(path: Path) -> sqlite3.Connection:
    """A connection in write-ahead mode, where a commit outlives a power cut and what is deleted is overwritten."""
    try:
        with reporting_a_full_disk():
            path.parent.mkdir(parents=True, exist_ok=True)
            connection = sqlite3.connect(path, timeout=_BUSY_WAIT_S, isolation_level=None, check_same_thread=False)
            _when_free(connection, "PRAGMA journal_mode=WAL")
            connection.executescript(_SETTINGS)
    except (OSError, sqlite3.DatabaseError) as error:
        raise SettingsError(
            f"Cannot open {path}: {error}. Point GEOAGENT_HOME and GEOAGENT_CACHE at folders that you can write to, "
            "or move a damaged file away."
        ) from error
    return connection


@contextmanager
def reporting_a_full_disk() -> Iterator[None]:
    try:
        yield
    except (sqlite3.OperationalError, OSError) as error:
        if _is_a_full_disk(error):
            raise DiskFullError from error
        raise


def _is_a_full_disk(error: BaseException) -> bool:
    if isinstance(error, sqlite3.OperationalError):
        return error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
    return isinstance(error, OSError) and error.errno in _NO_ROOM


def scrub(path: Path, rewrite: bool = False) -> None:
    """Deleted rows are overwritten, but stay in the journal until it is emptied.

    A row that once moved between pages can also leave a copy in the unused part of one. Only rewriting the file
    removes that, so it is done wherever it is quick.
    """
    with reporting_a_full_disk(), closing(connect(path)) as connection:
        _empty_journal(connection)
        if rewrite or path.stat().st_size <= _QUICKLY_REWRITTEN_BYTES:
            with suppress(DiskFullError), reporting_a_full_disk():  # deleting is how a user makes room
                _when_free(connection, "VACUUM")
            _empty_journal(connection)


def _empty_journal(connection: sqlite3.Connection) -> None:
    connection.execute("PRAGMA busy_timeout=100")  # writers wait for as long as this waits for readers
    while _when_free(connection, "PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        time.sleep(0.05)


def _when_free(connection: sqlite3.Connection, sql: str, parameters: Sequence[object] = ()) -> sqlite3.Cursor:
    """Wait for as long as another writer lives: its lock ends with its process."""
    while True:
        try:
            return connection.execute(sql, parameters)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or connection.in_transaction:
                raise
            time.sleep(0.005)


class _SqliteConnection:
    def __init__(self, raw: sqlite3.Connection) -> None:
        self.raw = raw

    def rows(self, sql: str, *parameters: object) -> list[Row]:
        return _when_free(self.raw, sql, storable_parameters(parameters)).fetchall()

    def change(self, sql: str, *parameters: object) -> int:
        return _when_free(self.raw, sql, storable_parameters(parameters)).rowcount

    def load(self, table: str, columns: Sequence[str], rows: Iterable[Row]) -> None:
        self.raw.executemany(f"INSERT INTO {table} ({','.join(columns)}) VALUES ({marks(columns)})", rows)


class _Loan:
    """Of an idle connection, or else a new one. It is a class because generators would double a small query's time."""

    def __init__(self, idle: deque[_SqliteConnection], path: Path) -> None:
        self._idle, self._path = idle, path

    def __enter__(self) -> _SqliteConnection:
        try:
            self._connection = self._idle.pop()
        except IndexError:
            self._connection = _SqliteConnection(connect(self._path))
        return self._connection

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        self._connection.raw.rollback()
        self._idle.append(self._connection)
        if error is not None and _is_a_full_disk(error):
            raise DiskFullError from error


class SqliteDatabase(Database):
    dialect = SQLITE

    def __init__(self, path: Path, schema: Schema) -> None:
        self._path = path
        self._idle: deque[_SqliteConnection] = deque()
        try:
            found = self.rows("SELECT version FROM schema_versions WHERE part = ?", schema.part)
        except sqlite3.OperationalError:
            found = []
        migrate(self, schema, found[0][0] if found else 0)

    def connection(self) -> _Loan:
        return _Loan(self._idle, self._path)

    @contextmanager
    def transaction(self, alone: str = "") -> Iterator[Connection]:
        with self.connection() as connection:
            connection.change("BEGIN IMMEDIATE")
            yield connection
            connection.raw.commit()

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        with self.connection() as connection:
            connection.change("BEGIN")
            yield connection

    def purge_terms(self) -> None:
        self.change("INSERT INTO terms (terms) VALUES ('optimize')")  # until then, deleted words are only marked so
        scrub(self._path, rewrite=True)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().raw.close()
