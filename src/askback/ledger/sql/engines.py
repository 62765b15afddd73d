"""From a location to an engine, and to a name for it that holds no password."""

import os
import re
import sqlite3
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Engine, NullPool, StaticPool, create_engine, event

from askback.errors import ModelError, StoreError

Location = str | os.PathLike[str] | None

NOT_A_BASE = "is not a knowledge base. To add a data file to one, use `askback load KB FILE`"
READER_PATIENCE = 60  # seconds: a reader waits only while another program recovers or converts the file

_POSTGRESQL = re.compile(r"postgres(ql)?://|\s*(host|hostaddr|port|dbname|user|password|service|sslmode)\s*=")
_BAD_URL = (
    "That is not a PostgreSQL URL. Write postgresql://user:password@host:port/name, "
    "with any @ or / in the password as %40 or %2F."
)


class Engines(NamedTuple):
    name: str
    reading: Engine
    writing: Engine  # on SQLite it never waits for a lock, so that the caller decides how to


def connect(location: Location, *, create: bool) -> Engines:
    if isinstance(location, str) and _POSTGRESQL.match(location):
        return _postgresql(location)
    name = "The knowledge base" if location is None else os.fspath(location)
    if "://" in name:
        raise StoreError(f"A knowledge base is a file or a postgresql:// URL, not a {name.split('://')[0]}:// URL.")
    if location is None:
        engine = _sqlite(None, 0)
        return Engines(name, engine, engine)
    path = Path(location).expanduser().absolute()
    if not create and not path.exists():
        raise StoreError(f"{name} does not exist. Create it with `askback load {name} FILE`.")
    if path.is_file() and path.stat().st_size == 1:  # SQLite would take it for empty, and overwrite it
        raise StoreError(f"{name} {NOT_A_BASE}.")
    return Engines(name, _sqlite(path, READER_PATIENCE), _sqlite(path, 0))


def _sqlite(path: Path | None, patience: float) -> Engine:
    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(path or ":memory:", timeout=READER_PATIENCE, check_same_thread=False)
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA fullfsync = ON")  # on macOS, a plain fsync leaves the data in the drive's cache
        connection.execute("PRAGMA journal_size_limit = 16000000")
        connection.execute(f"PRAGMA busy_timeout = {1000 * patience}")
        return connection

    pool = NullPool if path else StaticPool
    engine = create_engine("sqlite://", creator=connect, poolclass=pool, isolation_level="AUTOCOMMIT")
    # SQLAlchemy drops a connection that Ctrl-C interrupts, and a database in memory would go with it.
    event.listen(engine, "handle_error", lambda context: setattr(context, "is_disconnect", False))
    return engine


def _postgresql(location: str) -> Engines:
    """As libpq reads it: a URL, with several hosts or a socket's folder if need be, or `host=... user=...`."""
    try:
        import psycopg
        from psycopg.conninfo import conninfo_to_dict
    except ImportError:
        raise ModelError("PostgreSQL needs its driver. Install askback with the `postgres` extra.") from None
    try:
        settings = {key: str(value) for key, value in conninfo_to_dict(location).items()}
    except psycopg.Error:
        raise StoreError(_BAD_URL) from None
    user, host, port, database = (settings.get(key, "") for key in ("user", "host", "port", "dbname"))
    if "@" in host[1:] + database or not re.fullmatch(r"[\d,]*", port):  # part of a password has been taken for these
        raise StoreError(_BAD_URL)

    def connect() -> Any:
        connection = psycopg.connect(location, autocommit=True, client_encoding="UTF8")
        # The head row's lock orders the writers. A stricter level would fail the one that had to wait.
        connection.execute("SET default_transaction_isolation = 'read committed'")
        return connection

    # Pinging first lets a server outlive a restart of the database.
    engine = create_engine(
        "postgresql+psycopg://", creator=connect, pool_pre_ping=True, max_overflow=-1, isolation_level="AUTOCOMMIT"
    )
    return Engines(f"postgresql://{user and f'{user}@'}{host}{port and f':{port}'}/{database}", engine, engine)
