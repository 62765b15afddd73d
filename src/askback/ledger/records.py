"""One mechanism serves a write from this thread, another process or another machine: follow the ledger."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from askback.entries import Head, Origin, Write
from askback.errors import InputError, StoreError
from askback.graph import Graph
from askback.graph.graph import Outcome
from askback.ledger.draft import Draft
from askback.ledger.sql import Ledger
from askback.values import Speaker

CHECKPOINT = "graph 1"  # renamed when `Graph.state` changes, so that an older one is ignored
WRITE_COST = 100  # replaying a write takes about as long as replaying this many more entries
TAIL_ALLOWED = 20_000  # in entries, or a tenth of the ledger if that is more

_UNREAD = Head(-1, 0, 0)


class Records:
    """Hold `lock` from `refresh` until you have finished with the graph and its views."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.lock = threading.RLock()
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
    def writing(
        self, speaker: Speaker | None = None, source: str | None = None, *, experts_only: str = ""
    ) -> Iterator[Draft]:
        """Draft entries against an up-to-date graph. On leaving, all are stored or none, and `report` is filled."""
        name, role = speaker or (None, "expert")
        if role == "reader":
            raise InputError(f"{name} may only read. Ask for a contributor's or an expert's role.")
        if experts_only and role != "expert":
            raise InputError(f"Only an expert may {experts_only}.")
        with self.lock:
            with self.ledger.locked() as head:
                self._follow(head)
                draft = Draft(self.graph, self.ledger, head.sequence, Origin(time.time(), name, role, source))
                yield draft
                writes = draft.finish()
                for write in writes:
                    self.ledger.append(write)
            draft.account(self._apply(writes, head._replace(sequence=draft.sequence)))
            if self._tail > max(TAIL_ALLOWED, draft.sequence // 10):
                self.save_checkpoint()

    def serves(self, sequence: int, speaker: Speaker | None) -> bool:
        """Whether an entry other than a fact counts for this speaker: an expert's does, and their own."""
        origin = self.graph.origins.of(sequence)
        return origin.role == "expert" or (speaker is not None and origin.speaker == speaker.name)

    def save_checkpoint(self) -> None:
        with suppress(StoreError):  # only a cache, and the write that came before it has succeeded
            self.ledger.save_checkpoint(CHECKPOINT, self.graph.state() | {"epoch": self.head.epoch}, self.head.epoch)
        self._tail = 0

    def _follow(self, head: Head) -> None:
        if head.epoch != self.head.epoch:
            self.graph = Graph(exact_names=self.ledger.exact_names)
            self._tail = 0
            state = self.ledger.load_checkpoint(CHECKPOINT)
            if state and state["epoch"] == head.epoch:
                self.graph.restore(state)
            # The checkpoint may be newer than the head that was read before it.
            head = head._replace(sequence=max(head.sequence, self.graph.sequence))
            after = self.graph.sequence
        else:
            after = self.head.sequence
        self._apply(self.ledger.writes(after, head.sequence) if head.sequence > after else [], head)

    def _apply(self, writes: list[Write], head: Head) -> list[Outcome]:
        self.head = _UNREAD  # if this is interrupted, the next refresh starts again
        outcomes = [self.graph.apply(write) for write in writes]
        self._tail += sum(WRITE_COST + len(write.entries) for write in writes)
        self.head = head
        return outcomes
