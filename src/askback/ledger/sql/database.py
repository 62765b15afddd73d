"""Connections and transactions: all that differs between SQLite and PostgreSQL."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, StaticPool, Table, create_engine, event, inspect, make_url, update
from sqlalchemy.exc import ArgumentError, DBAPIError

from askback.errors import ModelError, StoreError
from askback.ledger.sql import tables

Location = str | os.PathLike[str] | None

WAIT_SECONDS = 600  # for another writer, which may be loading millions of facts
ROWS_A_STATEMENT = 500
MIGRATION_LOCK = 0x61736B6261636B  # PostgreSQL's advisory locks are named by number: "askback"

_SQLITE_CAUSES = {
    sqlite3.SQLITE_NOTADB: "is not a knowledge base. To add a data file to one, use `askback load KB FILE`",
    sqlite3.SQLITE_CORRUPT: "is damaged or cut short. Restore it from a backup",
    sqlite3.SQLITE_FULL: "cannot grow, because the disk is full. Nothing was changed: free some space and try again",
    sqlite3.SQLITE_IOERR: "cannot be read or written: the disk is full or failing. Nothing was changed",
    sqlite3.SQLITE_READONLY: "is read-only. Make it and its folder writable, or work on a copy",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that it is a file, in a folder that exists and is writable",
    sqlite3.SQLITE_BUSY: "is locked by another program. Try again when that has finished",
}


class Database:
    """One database in today's format. Threads take turns, and a nested call joins the transaction in progress."""

    def __init__(self, location: Location, *, create: bool, exact_names: bool) -> None:
        self._lock = threading.RLock()
        self._connection: Connection | None = None
        self._in_transaction = self._closed = False
        self.is_sqlite = not str(location).startswith(("postgresql://", "postgres://"))
        self.mark = "?" if self.is_sqlite else "%s"  # the driver's place for a parameter
        self._engine, self.name = _sqlite(location, create) if self.is_sqlite else _postgresql(str(location))
        try:
            self._prepare(create, exact_names)
        except BaseException:
            self.close()
            raise

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        with self._lock:
            if self._closed:
                raise StoreError(f"{self.name} has been closed. Open it again.")
            is_borrowed = self._connection is None and not self.is_sqlite  # SQLite's one connection stays open
            try:
                self._connection = self._connection or self._engine.connect()
                yield self._connection
            except DBAPIError as error:
                raise StoreError(f"{self.name} {_cause(error)}.") from error
            finally:
                if is_borrowed:
                    self._release()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """All or nothing, and durable on return."""
        with self.connection() as connection:
            if self._in_transaction:
                yield connection
                return
            # SQLite fails at once, without waiting, if a transaction that began by reading later writes.
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self.is_sqlite else "BEGIN")
            self._in_transaction = True
            try:
                yield connection
                connection.exec_driver_sql("COMMIT")
            except BaseException:
                if not connection.invalidated:
                    with suppress(DBAPIError):  # a full disk has already rolled it back
                        connection.exec_driver_sql("ROLLBACK")
                raise
            finally:
                self._in_transaction = False

    def insert(self, table: Table, rows: Sequence[tuple[Any, ...]], on_conflict: str = "") -> None:
        """Plain tuples straight to the driver, many to a statement."""
        marks = f"({', '.join([self.mark] * len(table.columns))})"
        with self.connection() as connection:
            for start in range(0, len(rows), ROWS_A_STATEMENT):
                some = rows[start : start + ROWS_A_STATEMENT]
                statement = f"INSERT INTO {table.name} VALUES {', '.join([marks] * len(some))} {on_conflict}"
                connection.exec_driver_sql(statement, tuple(chain.from_iterable(some)))

    def scrub(self) -> None:
        """Rewrite the files, so that no deleted row lingers in a free page or the log."""
        with self.connection() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("VACUUM")
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all()
            else:
                connection.exec_driver_sql(f"VACUUM FULL {', '.join(tables.metadata.tables)}")

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._release()
            self._engine.dispose()

    def _release(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            connection.close()

    def _prepare(self, create: bool, exact_names: bool) -> None:
        if self._format(create) != tables.FORMAT:
            from askback.ledger.sql import migrations

            with self.transaction() as connection:
                if not self.is_sqlite:
                    connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")
                is_new = self._format(create) is None  # again: another process may have been first
                migrations.upgrade(connection)
                if is_new:
                    connection.execute(update(tables.head).values(exact_names=exact_names))
        if self.is_sqlite and create:
            self._use_write_ahead_log()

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

    def _use_write_ahead_log(self) -> None:
        # Changing the journal does not wait for a lock as other statements do, so processes that start together retry.
        deadline = time.monotonic() + WAIT_SECONDS
        with self.connection() as connection:
            while True:
                try:
                    connection.exec_driver_sql("PRAGMA journal_mode = WAL").all()
                    return
                except DBAPIError as error:
                    if _sqlite_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                        raise
                    time.sleep(0.01)


def _sqlite(location: Location, create: bool) -> tuple[Engine, str]:
    name = "The knowledge base" if location is None else os.fspath(location)
    if "://" in name:
        raise StoreError(f"A knowledge base is a file or a postgresql:// URL, not a {name.split('://')[0]}:// URL.")
    path = None if location is None else Path(location).expanduser().absolute()
    if path and not create and not path.exists():
        raise StoreError(f"{name} does not exist. Create it with `askback load {name} FILE`.")
    if path and path.is_file() and path.stat().st_size == 1:  # SQLite would take it for empty, and overwrite it
        raise StoreError(f"{name} {_SQLITE_CAUSES[sqlite3.SQLITE_NOTADB]}.")

    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(path or ":memory:", timeout=WAIT_SECONDS, check_same_thread=False)
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA journal_size_limit = 16000000")
        return connection

    engine = create_engine("sqlite://", creator=connect, poolclass=StaticPool, isolation_level="AUTOCOMMIT")
    # SQLAlchemy drops a connection that Ctrl-C interrupts, and a database in memory would go with it.
    event.listen(engine, "handle_error", lambda context: setattr(context, "is_disconnect", False))
    return engine, name


def _postgresql(location: str) -> tuple[Engine, str]:
    try:
        url = make_url(location)
        # Pinging first lets a server outlive a restart of the database.
        engine = create_engine(
            url.set(drivername="postgresql+psycopg"), pool_pre_ping=True, isolation_level="AUTOCOMMIT"
        )
    except (ArgumentError, ValueError):
        raise StoreError("That is not a PostgreSQL URL. Write postgresql://user:password@host:port/name.") from None
    except ImportError:
        raise ModelError("PostgreSQL needs its driver. Install askback with the `postgres` extra.") from None
    return engine, url.set(query={}).render_as_string(hide_password=True)


def _sqlite_code(error: DBAPIError) -> int:
    return getattr(error.orig, "sqlite_errorcode", 0) & 0xFF


def _cause(error: DBAPIError) -> str:
    reason = str(error.orig).strip().partition("\n")[0]
    return _SQLITE_CAUSES.get(_sqlite_code(error), f"cannot be used: {reason}")
