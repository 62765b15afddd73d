"""One mechanism serves a write from this thread, another process or another machine: follow the ledger."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import groupby

from askback.entries import Head, Kind, Origin
from askback.errors import InputError
from askback.graph import Graph, When, periods
from askback.graph.batch import Batch
from askback.graph.graph import Outcome
from askback.ledger.caches import Cache, Code
from askback.ledger.draft import Draft
from askback.ledger.sql import Ledger
from askback.values import Speaker

WRITE_COST = 100  # replaying a write takes about as long as replaying this many more entries
TAIL_ALLOWED = 20_000  # in entries
TAIL_SHARE = 0.1  # of the cost of replaying the whole ledger, if that is more

_UNREAD = Head(-1, 0, 0)


class Records:
    """One replica of the base. Hold `lock` from `refresh` until you have finished with the graph and its views.

    Whatever keeps state of its own is made from one `Records`, and is used only under its lock. It catches up when it
    is used, by `Notes.catch_up` or `graph.changes`, and is thrown away when `graph` is replaced.
    """

    graph: Graph

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.lock = threading.RLock()
        self._without_lock = threading.Condition(self.lock).wait
        self.head = _UNREAD
        self.refresh()

    def refresh(self) -> None:
        """Catch up with other writers. After an erasure, `graph` is a new object."""
        with self.lock:
            head = self.ledger.head()
            while head != self.head:
                self._follow(head)
                head = self.head._replace(epoch=self.ledger.head().epoch)  # an erasure meanwhile spoils what was read

    @contextmanager
    def locked(self) -> Iterator[Head]:
        """Up to date, with no one else able to write. While it waits for that, other threads may read."""
        with self.lock, self.ledger.locked(self._without_lock) as head:
            self._follow(head)
            yield head

    @contextmanager
    def writing(
        self,
        speaker: Speaker | None = None,
        source: str | None = None,
        *,
        at: When = None,
        private: bool = False,
        experts_only: str = "",
    ) -> Iterator[Draft]:
        """Draft entries against an up-to-date graph. On leaving, all are stored or none, and `report` is filled."""
        name, role = speaker or (None, "expert")
        if role == "reader":
            raise InputError(f"{name} may only read. Ask for a contributor's or an expert's role.")
        if experts_only and role != "expert":
            raise InputError(f"Only an expert may {experts_only}.")
        said = periods.first_moment(at, "at")
        with self.lock:
            with self.locked() as head:
                draft = Draft(self.graph, self.ledger, head.sequence, Origin(_now(), name, role, source, private, said))
                yield draft
                batches = draft.finish()
            if draft.graph is not self.graph:  # it took on exact names, which began an epoch
                self.graph, head = draft.graph, head._replace(epoch=head.epoch + 1)
            try:
                draft.account(self._apply(batches, head._replace(sequence=draft.sequence)))
                if self._is_checkpoint_due():
                    self.save_checkpoint()
            except MemoryError:  # the write has succeeded, and an error would say that it had not
                draft.report.remarks.append("All was stored, but memory ran out while it was being indexed.")

    def post(
        self,
        speaker: Speaker | None,
        kind: Kind,
        first: str = "",
        second: str = "",
        third: str = "",
        about: int | None = None,
        *,
        private: bool = False,
    ) -> None:
        """Add a note that asking leaves behind: now if the base is free, else later. The graph is left as it is."""
        name, role = speaker or (None, "expert")
        origin = Origin(_now(), name, "contributor" if role == "reader" else role, None, private)
        self.ledger.post(origin, (int(kind), first, second, third, about), self.head.epoch)

    def serves(self, sequence: int, speaker: Speaker | None) -> bool:
        """Whether an entry other than a fact counts for this speaker: their own, and an expert's unless private."""
        origin = self.graph.origins.of(sequence)
        return origin.is_accepted or origin.speaker == (speaker.name if speaker else None)

    def cache(self, name: str, made_by: Iterable[Code] = ()) -> Cache:
        """A checkpoint of what follows the graph as it is now. `made_by` is the code that gives it its shape."""
        return Cache(self.ledger, name, made_by, self.head.epoch)

    def save_checkpoint(self) -> None:
        if self.cache("graph").save(self.graph.state()):
            self._tail = 0

    def _is_checkpoint_due(self) -> bool:
        return self._tail > max(
            TAIL_ALLOWED, TAIL_SHARE * (self.head.sequence + WRITE_COST * len(self.graph.write_ends))
        )

    def _follow(self, head: Head) -> None:
        if head.epoch != self.head.epoch:
            self.head = _UNREAD
            self.graph = Graph(exact_names=self.ledger.exact_names)
            self._tail = 0
            if state := Cache(self.ledger, "graph", (), head.epoch).load():
                self.graph.restore(state)
            # The checkpoint may be newer than the head that was read before it.
            head = head._replace(sequence=max(head.sequence, self.graph.sequence))
            after = self.graph.sequence
        else:
            after = self.head.sequence
        self._apply(self._batches(after, head.sequence) if head.sequence > after else [], head)

    def _batches(self, after: int, upto: int) -> list[Batch]:
        batches = []
        for (start, origin), pieces in groupby(self.ledger.pieces(after, upto), lambda p: (p[0], p[1].origin)):
            batches.append(Batch(start, origin))
            for _, piece in pieces:
                batches[-1].extend(piece.entries)
        return batches

    def _apply(self, batches: list[Batch], head: Head) -> list[Outcome]:
        self.head = _UNREAD  # if this is interrupted, the next refresh starts again
        outcomes = self.graph.apply(batches) if batches else []
        self._tail += sum(WRITE_COST + batch.size for batch in batches)
        self.head = head
        return outcomes


def _now() -> float:
    """In whole microseconds, as a backup has it."""
    return datetime.now(UTC).timestamp()
