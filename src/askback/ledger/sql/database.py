"""Connections and transactions. Readers never wait for the writer, and the writer chooses how it waits."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from itertools import chain
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, Table, inspect, update
from sqlalchemy.exc import DBAPIError

from askback.errors import StoreError
from askback.ledger.sql import engines, tables
from askback.ledger.sql.engines import Location

Pause = Callable[[float], object] | None  # how to spend some seconds while another writes; None gives up at once

WAIT_SECONDS = 600  # for another writer, which may be loading millions of facts
LONGEST_PAUSE = 0.01
ROWS_A_STATEMENT = 500
IDS_AT_ONCE = 10_000  # both databases limit the parameters of a statement
MIGRATION_LOCK = 0x61736B6261636B  # PostgreSQL's advisory locks are named by number: "askback"

_SQLITE_CAUSES = {
    sqlite3.SQLITE_NOTADB: engines.NOT_A_BASE,
    sqlite3.SQLITE_CORRUPT: "is damaged or cut short. Restore it from a backup",
    sqlite3.SQLITE_FULL: "cannot grow, because the disk is full. Nothing was changed: free some space and try again",
    sqlite3.SQLITE_IOERR: "cannot be read or written: the disk is full or failing. Nothing was changed",
    sqlite3.SQLITE_READONLY: "is read-only. Make it and its folder writable, or work on a copy",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that it is a file, in a folder that exists and is writable",
    sqlite3.SQLITE_BUSY: "is locked by another program. Try again when that has finished",
}


class BusyError(StoreError):
    """Someone else is writing."""


class _Thread(threading.local):
    writing: Connection | None = None


class Database:
    """One database in today's format, for any number of threads. A call inside a transaction joins it."""

    def __init__(self, location: Location, *, create: bool, exact_names: bool) -> None:
        self._engines = engines.connect(location, create=create)
        self.name = self._engines.name
        self.is_sqlite = self._engines.writing.name == "sqlite"
        self.is_in_memory = location is None
        self.mark = "?" if self.is_sqlite else "%s"  # the driver's place for a parameter
        self._thread = _Thread()
        self._one_writer = threading.Lock()
        # A database in memory has one connection, on which threads take turns a statement at a time.
        self.turn: AbstractContextManager[Any] = threading.RLock() if self.is_in_memory else nullcontext()
        self._idle: dict[bool, list[Connection]] = {False: [], True: []}  # SQLite's readers and its writer
        self._closed = False
        try:
            self._prepare(create, exact_names)
        except BaseException:
            self.close()
            raise

    @property
    def in_transaction(self) -> bool:
        return self._thread.writing is not None

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        with self.turn:
            connection = joined = self._thread.writing
            try:
                connection = joined or self._take(to_write=False)
                yield connection
            except DBAPIError as error:
                raise self._explained(error) from error
            finally:
                if connection is not None and joined is None:
                    self._give_back(connection, to_write=False)

    @contextmanager
    def transaction(self, pause: Pause = time.sleep, *, exclusive: bool = True) -> Iterator[None]:
        """All or nothing, and durable on return. Unless `exclusive` is off, no one else can write meanwhile."""
        if self.in_transaction:
            yield
            return
        with self.writer(pause, lambda connection: self._begin(connection, exclusive)) as connection:
            try:
                yield
                self._patiently(lambda: self._attempt(connection, "COMMIT"), time.sleep)
            except BaseException:
                if not connection.invalidated:
                    with self.turn, suppress(DBAPIError):  # a full disk has already rolled it back
                        connection.exec_driver_sql("ROLLBACK")
                raise

    @contextmanager
    def writer(self, pause: Pause, begin: Callable[[Connection], bool]) -> Iterator[Connection]:
        """The connection to write with, once `begin` has succeeded on it. Nothing is held during a pause."""
        held: list[Connection] = []

        def attempt() -> bool:
            if self.is_sqlite and not self._one_writer.acquire(blocking=False):
                return False
            connection = None
            try:
                connection = self._take(to_write=True)
                if begin(connection):
                    held.append(connection)
            finally:
                if not held:
                    self._end_writing(connection, roll_back=True)
            return bool(held)

        try:
            self._patiently(attempt, pause)
            self._thread.writing = held[0]
            yield held[0]
        except DBAPIError as error:
            raise self._explained(error) from error
        finally:
            self._thread.writing = None
            if held:
                self._end_writing(held[0], roll_back=False)

    def run_alone(self, statement: str) -> None:
        """A statement of SQLite's that needs the write lock, but no transaction."""
        with self.writer(time.sleep, lambda connection: self._attempt(connection, statement)):
            pass

    def run(self, statement: str, parameters: tuple[Any, ...] = ()) -> list[Any]:
        """Plain SQL, for what every read or write does. Rows are plain tuples."""
        with self.connection() as connection:
            return self._run(connection, statement, parameters)

    def insert(self, table: Table, rows: Sequence[tuple[Any, ...]], on_conflict: str = "") -> None:
        """Plain tuples straight to the driver, many to a statement."""
        width = len(table.columns)
        for start in range(0, len(rows), ROWS_A_STATEMENT):
            some = rows[start : start + ROWS_A_STATEMENT]
            values, marks = list(chain.from_iterable(some)), [self.mark] * width
            if values[width - 1 :: width].count(None) == len(some):  # sqlite3 is slow to bind a None
                del values[width - 1 :: width]
                marks[-1] = "NULL"
            listed = ", ".join([f"({', '.join(marks)})"] * len(some))
            self.run(f"INSERT INTO {table.name} VALUES {listed} {on_conflict}", tuple(values))

    def close(self) -> None:
        with self.turn:
            self._closed = True
            for idle in self._idle.values():
                while idle:
                    idle.pop().close()
            self._engines.reading.dispose()

    def _explained(self, error: DBAPIError) -> StoreError:
        reason = str(error.orig).strip().partition("\n")[0]
        return StoreError(f"{self.name} {_SQLITE_CAUSES.get(_sqlite_code(error), f'cannot be used: {reason}')}.")

    def _take(self, *, to_write: bool) -> Connection:
        if self._closed:
            raise StoreError(f"{self.name} has been closed. Open it again.")
        try:
            return self._idle[to_write].pop()
        except IndexError:
            with self.turn:
                return (self._engines.writing if to_write else self._engines.reading).connect()

    def _give_back(self, connection: Connection, *, to_write: bool) -> None:
        if self.is_sqlite and not self._closed:  # quicker than a pool, which only PostgreSQL's pings need
            self._idle[to_write].append(connection)
        else:
            connection.close()

    def _end_writing(self, connection: Connection | None, *, roll_back: bool) -> None:
        if connection is not None:
            if roll_back and not connection.invalidated:
                with self.turn, suppress(DBAPIError, sqlite3.Error):
                    connection.connection.rollback()
            self._give_back(connection, to_write=True)
        if self.is_sqlite:
            self._one_writer.release()

    def _run(self, connection: Connection, statement: str, parameters: tuple[Any, ...] = ()) -> list[Any]:
        if not self.is_sqlite:
            result = connection.exec_driver_sql(statement, parameters)
            return list(map(tuple, result)) if result.returns_rows else []
        try:  # SQLAlchemy takes ten times as long over a short statement as SQLite does
            return connection.connection.cursor().execute(statement, parameters).fetchall()
        except sqlite3.Error as error:
            raise DBAPIError(statement, None, error) from error

    def _begin(self, connection: Connection, exclusive: bool) -> bool:
        if self.is_sqlite:  # it fails at once if a transaction that began by reading later writes
            return self._attempt(connection, "BEGIN IMMEDIATE")
        connection.exec_driver_sql("BEGIN")
        lock = f"SELECT 1 FROM {tables.head.name} FOR UPDATE SKIP LOCKED"
        return not exclusive or bool(connection.exec_driver_sql(lock).all())

    def _attempt(self, connection: Connection, statement: str) -> bool:
        """False if SQLite is busy."""
        try:
            with self.turn:
                self._run(connection, statement)
        except DBAPIError as error:
            if _sqlite_code(error) != sqlite3.SQLITE_BUSY:
                raise
            return False
        return True

    def _patiently(self, attempt: Callable[[], bool], pause: Pause) -> None:
        """Waiting is done here and not in the driver, so that Ctrl-C ends it."""
        seconds, deadline = LONGEST_PAUSE / 16, time.monotonic() + WAIT_SECONDS
        while not attempt():
            if pause is None or time.monotonic() > deadline:
                raise BusyError(f"{self.name} {_SQLITE_CAUSES[sqlite3.SQLITE_BUSY]}.")
            pause(seconds)
            seconds = min(2 * seconds, LONGEST_PAUSE)

    def _prepare(self, create: bool, exact_names: bool) -> None:
        stored = self._format(create)
        if self.is_sqlite and create and not self.is_in_memory:
            with self.connection() as connection:
                has_log = connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
            if not has_log:
                self.run_alone("PRAGMA journal_mode = WAL")
        if stored != tables.FORMAT:
            self._migrate(create, exact_names)

    def _migrate(self, create: bool, exact_names: bool) -> None:
        from askback.ledger.sql import migrations

        with self.transaction(exclusive=False), self.connection() as connection:
            if not self.is_sqlite:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")
            is_new = self._format(create) is None  # again: another process may have been first
            if is_new and not self.is_sqlite:
                self._require_unicode(connection)
            migrations.upgrade(connection)
            if is_new:
                connection.execute(update(tables.head).values(exact_names=exact_names))

    def _require_unicode(self, connection: Connection) -> None:
        if (encoding := connection.exec_driver_sql("SHOW server_encoding").scalar()) != "UTF8":
            raise StoreError(f"{self.name} stores text as {encoding}. Create a database with ENCODING 'UTF8'.")

    def _format(self, create: bool) -> str | None:
        """The stored format, or None for an empty database that may be filled. Refuses anything else."""
        with self.connection() as connection:
            present = inspect(connection).get_table_names()
            if tables.VERSION_TABLE not in present:
                if create and not (present and self.is_sqlite):
                    return None
                raise StoreError(f"{self.name} is not a knowledge base. Name a new file, and load facts into it.")
            stored = str(connection.exec_driver_sql(f"SELECT version_num FROM {tables.VERSION_TABLE}").scalar())
        if not stored.isdecimal() or int(stored) > int(tables.FORMAT):
            raise StoreError(
                f"{self.name} is from a newer version of askback (format {stored}; this one reads up to "
                f"{tables.FORMAT}). Upgrade askback to open it."
            )
        return stored


def among(column: Column, numbers: Iterable[int]) -> Iterator[ColumnElement[bool]]:
    """Conditions that together select these numbers."""
    ordered = sorted(map(int, numbers))
    for start in range(0, len(ordered), IDS_AT_ONCE):
        yield column.in_(ordered[start : start + IDS_AT_ONCE])


def _sqlite_code(error: DBAPIError) -> int:
    return getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
