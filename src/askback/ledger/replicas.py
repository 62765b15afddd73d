"""Two replicas of one base, so that long work never keeps a question waiting.

A replica is a graph and all that follows it. It stands still for as long as it is held, so a read sees one snapshot
and no follower has to be safe for threads. The second is made only when both kinds of work are done.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Generic, TypeVar

from askback.ledger.records import TAIL_ALLOWED, Records
from askback.ledger.sql import Ledger

Followers = TypeVar("Followers")


class _Replica(Generic[Followers]):
    def __init__(self, ledger: Ledger, wire: Callable[[Records], Followers]) -> None:
        self.records, self._wire = Records(ledger), wire
        self._graph, self._followers = self.records.graph, wire(self.records)

    @contextmanager
    def held(self) -> Iterator[Followers]:
        with self.records.lock:
            self.records.refresh()
            if self._graph is not self.records.graph:  # after an erasure
                self._graph, self._followers = self.records.graph, self._wire(self.records)
            yield self._followers


class Replicas(Generic[Followers]):
    def __init__(self, ledger: Ledger, wire: Callable[[Records], Followers], *, single: bool = False) -> None:
        """`single` is for followers that cannot be made twice. Then questions do wait for long work."""
        self.ledger, self._wire, self._single = ledger, wire, single
        self._choosing, self._building = threading.Lock(), threading.Lock()
        self._quick: _Replica[Followers] | None = None
        self._spare: _Replica[Followers] | None = _Replica(ledger, wire)
        self._long_jobs = 0

    @property
    def records(self) -> Records:
        """For a short write."""
        return self._quick_replica().records

    @contextmanager
    def reading(self, *, aside: bool = False) -> Iterator[Followers]:
        """Up to date, and held still. A read that may take long goes `aside`."""
        if aside:
            with self._spare_replica() as replica, replica.held() as followers:
                yield followers
        else:
            with self._quick_replica().held() as followers:
                yield followers

    @contextmanager
    def working(self, *, aside: bool = True) -> Iterator[Followers]:
        """For work that takes `records.lock` only when it must: writing, training, exporting, erasing."""
        with self._spare_replica() if aside else nullcontext(self._quick_replica()) as replica:
            with replica.held() as followers:
                pass
            yield followers

    def _quick_replica(self) -> _Replica[Followers]:
        with self._choosing:
            if self._quick is None and not self._long_jobs:
                self._quick, self._spare = self._spare, None
            if self._quick is None:
                self._quick = _Replica(self.ledger, self._wire)
            return self._quick

    @contextmanager
    def _spare_replica(self) -> Iterator[_Replica[Followers]]:
        if self._single:
            yield self._quick_replica()
            return
        with self._choosing:
            self._long_jobs += 1
        try:
            with self._building:
                spare = self._spare = self._spare or _Replica(self.ledger, self._wire)
            yield spare
        finally:
            with self._choosing:
                self._long_jobs -= 1
                if self._quick and self._spare and _is_far_behind(self._quick.records, self._spare.records):
                    self._quick = None  # the spare takes its place, which is quicker than catching up


def _is_far_behind(one: Records, other: Records) -> bool:
    (epoch, sequence, _), latest = one.head, other.head
    return epoch >= 0 and (epoch < latest.epoch or sequence + TAIL_ALLOWED < latest.sequence)
