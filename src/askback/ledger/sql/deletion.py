"""The one way in which rows leave the ledger, and then the database's files."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from sqlalchemy import Connection, delete, exists, func, select, update

from askback.entries import Entry
from askback.errors import StoreError
from askback.ledger.sql import tables
from askback.ledger.sql.database import Database, among

ERASED = "erased"  # the source of a write that has no entry left
PATIENCE = 3.0  # seconds, for readers that began before the erasure

_AGAIN = "Erase again once that has ended."
# A vacuum keeps no deleted row alive. Autovacuum's ANALYZE, of any table, does.
_OLDER_TRANSACTIONS = """
    SELECT count(*) FROM pg_stat_activity, (SELECT age(xmin) AS age FROM askback_head) AS erasure
    WHERE pid <> pg_backend_pid() AND pid NOT IN (SELECT pid FROM pg_stat_progress_vacuum)
    AND (datname = current_database() AND age(backend_xmin) >= erasure.age OR age(backend_xid) >= erasure.age)
"""


@dataclass
class Deletion:
    sequences: list[int] = field(default_factory=list)
    rewritten: list[Entry] = field(default_factory=list)  # entries that lose only some words
    speakers: dict[str, str] = field(default_factory=dict)  # each with its new name
    sources: dict[str, str] = field(default_factory=dict)
    documents: list[tuple[str, str]] = field(default_factory=list)  # collection, key

    @property
    def renamed(self) -> int:
        return len(self.speakers) + len(self.sources)

    def __bool__(self) -> bool:
        return bool(self.sequences or self.rewritten or self.renamed or self.documents)

    def carry_out(self, connection: Connection) -> None:
        """Every checkpoint goes too, and the epoch is raised, so that all that follows the ledger starts again."""
        entries, writes, head = tables.entries, tables.writes, tables.head.c
        for some in among(entries.c.sequence, self.sequences):
            connection.execute(delete(entries).where(some))
        for some in among(tables.vectors.c.sequence, [*self.sequences, *(entry.sequence for entry in self.rewritten)]):
            connection.execute(delete(tables.vectors).where(some))
        for sequence, _, first, second, third, _ in self.rewritten:
            connection.execute(
                update(entries).filter_by(sequence=sequence).values(text1=first, text2=second, text3=third)
            )
        for column, names in [(writes.c.speaker, self.speakers), (writes.c.source, self.sources)]:
            for old, new in names.items():
                connection.execute(update(writes).where(column == old).values({column: new}))
        # An emptied write keeps its time, by which an older backup is stopped from bringing it back.
        later = writes.alias()
        end = select(func.min(later.c.start)).where(later.c.start > writes.c.start).correlate(writes).scalar_subquery()
        inside = (entries.c.sequence >= writes.c.start) & (entries.c.sequence < func.coalesce(end, 2**62))
        connection.execute(update(writes).where(~exists().where(inside)).values(speaker=None, source=ERASED))
        for collection, key in self.documents:
            connection.execute(delete(tables.documents).filter_by(collection=collection, key=key))
        connection.execute(delete(tables.checkpoints))
        connection.execute(update(tables.head).values(epoch=head.epoch + 1, models=head.models + 1))


def scrub(database: Database) -> list[str]:
    """Rewrite the files, so that no deleted row lingers in a free page or a log. Says what may remain, and why."""
    try:
        return _scrub_sqlite(database) if database.is_sqlite else _scrub_postgresql(database)
    except StoreError as error:
        return [f"What was erased may remain in the database's files, which could not be rewritten: {error}"]


def _scrub_sqlite(database: Database) -> list[str]:
    database.run_alone("VACUUM")

    def empty_the_log() -> bool:
        with database.connection() as connection:
            is_busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]
        return not is_busy

    with database.writer(time.sleep, lambda _: True):
        if _soon(empty_the_log):
            return []
    return [f"What was erased remains in the file and its log, because another program is using them. {_AGAIN}"]


def _scrub_postgresql(database: Database) -> list[str]:
    remains = ["PostgreSQL's write-ahead log keeps what was erased until it is recycled, as do its archives."]
    names = list(tables.metadata.tables)
    files = "SELECT " + ", ".join(f"pg_relation_filenode('{name}')" for name in names)
    with database.connection() as connection:
        if not _soon(lambda: not connection.exec_driver_sql(_OLDER_TRANSACTIONS).scalar()):
            return [f"What was erased remains in the tables' files, because an older transaction is open. {_AGAIN}"]
        before = connection.exec_driver_sql(files).one()
        connection.exec_driver_sql(f"SET lock_timeout = {round(1000 * PATIENCE)}")
        try:
            connection.exec_driver_sql(f"VACUUM FULL {', '.join(names)}")
        finally:
            connection.exec_driver_sql("RESET lock_timeout")
        after = connection.exec_driver_sql(files).one()
    if skipped := [name for name, old, new in zip(names, before, after, strict=True) if old == new]:
        return [
            f"What was erased remains in the tables' files until their owner runs VACUUM FULL {', '.join(skipped)}."
        ]
    return remains


def _soon(condition: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True
