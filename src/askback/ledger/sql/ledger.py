"""The append-only ledger. Each write locks the one head row, so sequence order is commit order."""

import json
import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import groupby
from typing import Any

from sqlalchemy import Column, ColumnElement, delete, func, select, update

from askback.entries import Entry, Head, Origin, Row, Write
from askback.errors import StoreError
from askback.ledger.sql import checkpoints, tables
from askback.ledger.sql.backlog import Backlog
from askback.ledger.sql.database import Database, Pause
from askback.ledger.sql.documents import TOKENS, Documents, texts_in
from askback.ledger.sql.engines import Location

ROWS_AT_ONCE = 50_000
IDS_AT_ONCE = 10_000  # both databases limit the parameters of a statement

_entries, _writes, _vectors = tables.entries.c, tables.writes.c, tables.vectors.c


class Ledger:
    def __init__(self, location: Location, *, create: bool, exact_names: bool) -> None:
        self._database = Database(location, create=create, exact_names=exact_names)
        self._backlog = Backlog()
        self._before_write: Head | None = None  # of a base in memory, whose readers would see a write in progress
        with self._database.connection() as connection:
            self.exact_names = bool(connection.scalar(select(tables.head.c.exact_names)))
        if exact_names and not self.exact_names:
            self.close()
            raise StoreError(f"{self._database.name} was not created with exact names. Load its data into a new one.")

    def head(self) -> Head:
        with self._database.connection() as connection:
            if self._before_write and not self._database.in_transaction:
                return self._before_write
            return Head(*connection.exec_driver_sql(f"SELECT epoch, sequence, models FROM {tables.head.name}").one())

    @contextmanager
    def locked(self, pause: Pause = time.sleep) -> Iterator[Head]:
        """A transaction in which no one else can write. With no `pause`, it raises `BusyError` rather than wait."""
        hides = self._database.is_in_memory and not self._database.in_transaction
        head = None
        try:
            with self._database.transaction(pause):
                head = self.head()
                if hides:
                    self._before_write = head
                yield head
        finally:
            if hides and self._before_write is head:
                self._before_write = None

    def append(self, origins: Sequence[tuple[int, Origin]], entries: Sequence[Row]) -> None:
        """While `locked`: add entries, numbered on from the head, and the origins that start among them."""
        self._database.insert(tables.writes, [(start, *origin) for start, origin in origins])
        self._database.insert(tables.entries, entries)
        with self._database.connection() as connection:
            connection.exec_driver_sql(f"UPDATE {tables.head.name} SET sequence = {entries[-1][0]:d}")

    def post(self, origin: Origin, entry: tuple[int, str, str, str, int | None], epoch: int) -> None:
        """Add one entry without waiting. It is dropped if something is erased first, which it might mention."""

        def write(pause: Pause) -> None:
            with self.locked(pause) as head:
                if head.epoch == epoch:
                    self.append([(head.sequence + 1, origin)], [(head.sequence + 1, *entry)])

        self._backlog.do(write, at_once=not self._database.in_transaction)

    def pieces(self, after: int, upto: int) -> Iterator[tuple[int, Write]]:
        """The writes between two heads' sequences, each with its start. A long one comes in several pieces."""
        origins = select(tables.writes).where(_writes.start > after, _writes.start <= upto).order_by(_writes.start)
        with self._database.connection() as connection:
            writes = connection.execute(origins).all()
        starts = [write[0] for write in writes]
        for low in range(after, upto, ROWS_AT_ONCE):
            rows = self._rows(_entries.sequence > low, _entries.sequence <= min(low + ROWS_AT_ONCE, upto))
            begin = 0
            while begin < len(rows) and starts:
                next_write = bisect_right(starts, rows[begin][0])
                end = bisect_left(rows, (starts[next_write],)) if next_write < len(starts) else len(rows)
                yield starts[next_write - 1], Write(Origin(*writes[next_write - 1][1:]), rows[begin:end])
                begin = end

    def writes(self, after: int, upto: int) -> list[Write]:
        found = []
        for _, group in groupby(self.pieces(after, upto), lambda piece: piece[0]):
            pieces = [write for _, write in group]
            found.append(Write(pieces[0].origin, [entry for piece in pieces for entry in piece.entries]))
        return found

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
        """Store it, unless something was erased since `epoch`. A `model` raises the head's count, so others load it.

        Only a model is worth waiting for another writer, or an error.
        """
        try:
            return self._save_checkpoint(name, checkpoint, epoch, model)
        except StoreError:
            if model or self._database.in_transaction:
                raise
            return False

    def _save_checkpoint(self, name: str, checkpoint: checkpoints.Checkpoint, epoch: int, model: bool) -> bool:
        with self.locked(time.sleep if model else None) as head, self._database.connection() as connection:
            if head.epoch != epoch:
                return False
            connection.execute(delete(tables.checkpoints).where(tables.checkpoints.c.name == name))
            checkpoints.pack(checkpoint, lambda *part: self._database.insert(tables.checkpoints, [(name, *part)]))
            if model:
                connection.execute(update(tables.head).values(models=head.models + 1))
        return True

    def load_checkpoint(self, name: str) -> checkpoints.Checkpoint | None:
        parts = tables.checkpoints.c
        with self._database.connection() as connection:
            query = select(parts.data).where(parts.name == name).order_by(parts.part)
            with connection.scalars(query) as data:
                return checkpoints.unpack(data)

    def vectors(self, sequences: Iterable[int], encoder: str = "") -> dict[int, bytes]:
        """What is cached for these entries. Unlike checkpoints, vectors outlive the erasing of other entries."""
        found: dict[int, bytes] = {}
        for among in _among(_vectors.sequence, sequences):
            query = select(_vectors.sequence, _vectors.data).where(among, _vectors.encoder == encoder)
            with self._database.connection() as connection:
                found.update(connection.execute(query).tuples().all())
        return found

    def save_vectors(self, vectors: Mapping[int, bytes], epoch: int, encoder: str = "") -> None:
        """Unless something was erased since `epoch`, or another is writing."""
        upsert = "ON CONFLICT (sequence, encoder) DO UPDATE SET data = excluded.data"
        rows = [(int(sequence), encoder, data) for sequence, data in vectors.items()]
        harmless = () if self._database.in_transaction else (StoreError,)
        with suppress(*harmless), self.locked(None) as head:
            if head.epoch == epoch:
                self._database.insert(tables.vectors, rows, upsert)

    def documents(self, collection: str) -> Documents:
        return Documents(self._database, collection)

    def erase(self, sequences: Iterable[int], mentions: Callable[[str], bool]) -> int:
        """While `locked`: delete entries, every checkpoint, and documents that mention. Counts the origins renamed."""
        with self._database.connection() as connection:
            sequences = list(sequences)
            for table in (tables.entries, tables.vectors):
                for among in _among(table.c.sequence, sequences):
                    connection.execute(delete(table).where(among))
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
        if self._database.is_sqlite:
            self._database.run_alone("VACUUM")
            self._database.run_alone("PRAGMA wal_checkpoint(TRUNCATE)")
        else:
            with self._database.connection() as connection:
                connection.exec_driver_sql(f"VACUUM FULL {', '.join(tables.metadata.tables)}")

    def close(self) -> None:
        self._backlog.close()
        self._database.close()

    def _rows(self, *conditions: Any) -> list[Any]:
        query = select(tables.entries).where(*conditions).order_by(_entries.sequence)
        with self._database.connection() as connection:
            return list(map(tuple, connection.execute(query)))


def _among(column: Column, numbers: Iterable[int]) -> Iterator[ColumnElement[bool]]:
    ordered = sorted(map(int, numbers))
    for start in range(0, len(ordered), IDS_AT_ONCE):
        yield column.in_(ordered[start : start + IDS_AT_ONCE])
