"""The append-only ledger. Each write locks the one head row, so sequence order is commit order."""

import json
import time
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from sqlalchemy import delete, select, update

from askback.entries import Entry, Head, Origin, Row, Write
from askback.errors import StoreError
from askback.ledger.sql import checkpoints, deletion, tables
from askback.ledger.sql.backlog import Backlog
from askback.ledger.sql.database import Database, Pause, among
from askback.ledger.sql.documents import TOKENS, Documents
from askback.ledger.sql.engines import Location

ROWS_AT_ONCE = 50_000

_entries, _writes, _vectors = tables.entries.c, tables.writes.c, tables.vectors.c


class Ledger:
    def __init__(self, location: Location, *, create: bool, exact_names: bool) -> None:
        self._database = Database(location, create=create, exact_names=exact_names)
        self._backlog = Backlog()
        self._before_write: Head | None = None  # of a base in memory, whose readers would see a write in progress
        if exact_names and not self.exact_names:
            self.close()
            raise StoreError(f"{self._database.name} was not created with exact names. Load its data into a new one.")

    @property
    def exact_names(self) -> bool:
        with self._database.connection() as connection:
            return bool(connection.scalar(select(tables.head.c.exact_names)))

    def head(self) -> Head:
        with self._database.turn:
            if self._before_write and not self._database.in_transaction:
                return self._before_write
            return Head(*self._database.run(f"SELECT epoch, sequence, models FROM {tables.head.name}")[0])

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
        self._database.run(f"UPDATE {tables.head.name} SET sequence = {self._database.mark}", (entries[-1][0],))

    def post(self, origin: Origin, entry: tuple[int, str, str, str, int | None], epoch: int) -> None:
        """Add one entry without waiting. It is dropped if something is erased first, which it might mention."""

        def write(pause: Pause) -> None:
            with self.locked(pause) as head:
                if head.epoch == epoch:
                    self.append([(head.sequence + 1, origin)], [(head.sequence + 1, *entry)])

        self._backlog.do(write, at_once=not self._database.in_transaction)

    def origins(self, after: int, upto: int) -> list[tuple[int, Origin]]:
        """Of the writes between two heads' sequences, each with its start."""
        mark, columns = self._database.mark, ", ".join(f'"{column.name}"' for column in _writes)
        query = f"SELECT {columns} FROM {tables.writes.name} WHERE start > {mark} AND start <= {mark} ORDER BY start"
        rows = self._database.run(query, (after, upto))  # plain SQL, since every follower does this after each write
        return [(row[0], Origin(row[1], row[2], row[3], row[4], bool(row[5]), row[6])) for row in rows]

    def pieces(self, after: int, upto: int) -> Iterator[tuple[int, Write]]:
        """Those writes, each with its start. A long one comes in several pieces."""
        origins = self.origins(after, upto)
        starts = [start for start, _ in origins]
        mark = self._database.mark
        query = f"SELECT * FROM {tables.entries.name} WHERE sequence > {mark} AND sequence <= {mark} ORDER BY sequence"
        for low in range(after, upto, ROWS_AT_ONCE):
            rows = self._database.run(query, (low, min(low + ROWS_AT_ONCE, upto)))
            begin = 0
            while begin < len(rows) and starts:
                next_write = bisect_right(starts, rows[begin][0])
                end = bisect_left(rows, (starts[next_write],)) if next_write < len(starts) else len(rows)
                yield starts[next_write - 1], Write(origins[next_write - 1][1], rows[begin:end])
                begin = end

    def notes(self, kinds: Collection[int], after: int, upto: int) -> list[Entry]:
        """The entries of some kinds, other than facts, between two sequences."""
        between = _entries.sequence > after, _entries.sequence <= upto
        return list(map(Entry._make, self._rows(tables.NOT_A_FACT, _entries.kind.in_([*map(int, kinds)]), *between)))

    def entries(self, sequences: Iterable[int]) -> list[Entry]:
        return [Entry(*row) for some in among(_entries.sequence, sequences) for row in self._rows(some)]

    def entries_about(self, sequences: Iterable[int]) -> list[Entry]:
        """The parts of these entries, and their retractions."""
        return [Entry(*row) for some in among(_entries.about, sequences) for row in self._rows(some)]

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
        for some in among(_vectors.sequence, sequences):
            query = select(_vectors.sequence, _vectors.data).where(some, _vectors.encoder == encoder)
            with self._database.connection() as connection:
                found.update((row.sequence, row.data) for row in connection.execute(query))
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
        return Documents(self._database, self._backlog, collection)

    def every_document(self) -> dict[tuple[str, str], Any]:
        """By collection and key: all that erasing may take."""
        query = select(tables.documents).where(tables.documents.c.collection != TOKENS)
        with self._database.connection() as connection:
            return {(collection, key): json.loads(body) for collection, key, body in connection.execute(query)}

    def erase(self, rows: deletion.Deletion) -> None:
        """While `locked`."""
        with self._database.connection() as connection:
            rows.carry_out(connection)

    def scrub(self) -> list[str]:
        return deletion.scrub(self._database)

    def use_exact_names(self) -> None:
        """While `locked`, in an empty base. The new epoch tells other processes."""
        with self._database.connection() as connection:
            connection.execute(update(tables.head).values(exact_names=True, epoch=tables.head.c.epoch + 1))

    def close(self) -> None:
        self._backlog.close()
        self._database.close()

    def _rows(self, *conditions: Any) -> list[Any]:
        query = select(tables.entries).where(*conditions).order_by(_entries.sequence)
        with self._database.connection() as connection:
            return list(map(tuple, connection.execute(query)))
