"""The append-only ledger. Each write locks the one head row, so sequence order is commit order."""

import json
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

from sqlalchemy import Column, ColumnElement, delete, func, select, update

from askback import progress
from askback.entries import Entry, Head, Origin, Write
from askback.errors import StoreError
from askback.ledger.sql import checkpoints, tables
from askback.ledger.sql.database import Database, Location
from askback.ledger.sql.documents import TOKENS, Documents, texts_in

ROWS_AT_ONCE = 50_000
IDS_AT_ONCE = 10_000  # both databases limit the parameters of a statement
PART_BYTES = 1 << 24  # and the size of a value

_HEAD = "epoch, sequence, models"
_entries, _writes = tables.entries.c, tables.writes.c


class Ledger:
    def __init__(self, location: Location, *, create: bool, exact_names: bool) -> None:
        self._database = Database(location, create=create, exact_names=exact_names)
        with self._database.connection() as connection:
            self.exact_names = bool(connection.scalar(select(tables.head.c.exact_names)))
        if exact_names and not self.exact_names:
            self.close()
            raise StoreError(f"{self._database.name} was not created with exact names. Load its data into a new one.")

    def head(self) -> Head:
        with self._database.connection() as connection:
            return Head(*connection.exec_driver_sql(f"SELECT {_HEAD} FROM {tables.head.name}").one())

    @contextmanager
    def locked(self) -> Iterator[Head]:
        """A transaction in which no one else can write."""
        with self._database.transaction() as connection:
            lock = "" if self._database.is_sqlite else "FOR UPDATE"  # SQLite's transaction is itself the lock
            yield Head(*connection.exec_driver_sql(f"SELECT {_HEAD} FROM {tables.head.name} {lock}").one())

    def append(self, write: Write) -> None:
        """Add a write, numbered on from the head, while `locked`."""
        entries = write.entries
        self._database.insert(tables.writes, [(entries[0][0], *write.origin)])
        for start in range(0, len(entries), ROWS_AT_ONCE):
            self._database.insert(tables.entries, entries[start : start + ROWS_AT_ONCE])
            if len(entries) > ROWS_AT_ONCE:
                progress.report("Storing", min(1, (start + ROWS_AT_ONCE) / len(entries)))
        with self._database.connection() as connection:
            connection.exec_driver_sql(f"UPDATE {tables.head.name} SET sequence = {entries[-1][0]:d}")

    def writes(self, after: int, upto: int) -> list[Write]:
        """The writes between two heads' sequences."""
        origins = select(tables.writes).where(_writes.start > after, _writes.start <= upto).order_by(_writes.start)
        with self._database.connection() as connection:
            starts = connection.execute(origins).all()
            rows = self._rows(_entries.sequence > after, _entries.sequence <= upto)
        cuts = [bisect_left(rows, (start[0],)) for start in starts] + [len(rows)]
        writes = (Write(Origin(*start[1:]), rows[i:j]) for start, (i, j) in zip(starts, pairwise(cuts), strict=True))
        return [write for write in writes if write.entries]

    def notes(self, kinds: Collection[int], after: int, upto: int) -> list[Entry]:
        """The entries of some kinds, other than facts, between two sequences."""
        between = _entries.sequence > after, _entries.sequence <= upto
        return list(map(Entry._make, self._rows(tables.NOT_A_FACT, _entries.kind.in_([*map(int, kinds)]), *between)))

    def entries(self, sequences: Iterable[int]) -> list[Entry]:
        return [Entry(*row) for among in _among(_entries.sequence, sequences) for row in self._rows(among)]

    def entries_about(self, sequences: Iterable[int]) -> list[Entry]:
        """The parts of these entries, and their retractions."""
        return [Entry(*row) for among in _among(_entries.about, sequences) for row in self._rows(among)]

    def save_checkpoint(
        self, name: str, checkpoint: checkpoints.Checkpoint, epoch: int, *, model: bool = False
    ) -> bool:
        """Store it, unless something was erased since `epoch`. A `model` raises the head's count, so others load it."""
        data = checkpoints.pack(checkpoint)
        with self.locked() as head, self._database.connection() as connection:
            if head.epoch != epoch:
                return False
            connection.execute(delete(tables.checkpoints).where(tables.checkpoints.c.name == name))
            for part, start in enumerate(range(0, len(data), PART_BYTES)):
                self._database.insert(tables.checkpoints, [(name, part, data[start : start + PART_BYTES])])
            if model:
                connection.execute(update(tables.head).values(models=head.models + 1))
        return True

    def load_checkpoint(self, name: str) -> checkpoints.Checkpoint | None:
        parts = tables.checkpoints.c
        with self._database.connection() as connection:
            data = b"".join(connection.scalars(select(parts.data).where(parts.name == name).order_by(parts.part)))
        return checkpoints.unpack(data)

    def documents(self, collection: str) -> Documents:
        return Documents(self._database, collection)

    def erase(self, sequences: Iterable[int], mentions: Callable[[str], bool]) -> int:
        """While `locked`: delete entries, every checkpoint, and documents that mention. Counts the origins renamed."""
        with self._database.connection() as connection:
            for among in _among(_entries.sequence, sequences):
                connection.execute(delete(tables.entries).where(among))
            renamed = 0
            for column in (_writes.speaker, _writes.source):
                firsts = select(column, func.min(_writes.start)).where(column.is_not(None)).group_by(column)
                for name, start in connection.execute(firsts).all():
                    if mentions(name):  # each keeps a name of its own, so that two people still count as two
                        connection.execute(
                            update(tables.writes).where(column == name).values({column: f"erased {start}"})
                        )
                        renamed += 1
            for collection, key, body in connection.execute(select(tables.documents)).all():
                if collection != TOKENS and any(map(mentions, [key, *texts_in(json.loads(body))])):
                    self.documents(collection).delete(key)
            connection.execute(delete(tables.checkpoints))
            head = tables.head.c
            connection.execute(update(tables.head).values(epoch=head.epoch + 1, models=head.models + 1))
        return renamed

    def clear_descriptions(self, sequences: Iterable[int]) -> None:
        """Part of erasing."""
        with self._database.connection() as connection:
            for among in _among(_entries.sequence, sequences):
                connection.execute(update(tables.entries).where(among).values(text3=""))

    def scrub(self) -> None:
        self._database.scrub()

    def close(self) -> None:
        self._database.close()

    def _rows(self, *conditions: Any) -> list[Any]:
        query = select(tables.entries).where(*conditions).order_by(_entries.sequence)
        with self._database.connection() as connection:
            return list(map(tuple, connection.execute(query)))


def _among(column: Column, numbers: Iterable[int]) -> Iterator[ColumnElement[bool]]:
    ordered = sorted(map(int, numbers))
    for start in range(0, len(ordered), IDS_AT_ONCE):
        yield column.in_(ordered[start : start + IDS_AT_ONCE])
