"""Keeps an `Adjacency` current as facts come and go, and lays overlays beside it."""

from collections import defaultdict

import numpy as np

from askback.graph import codes
from askback.graph.adjacency import Adjacency, Ids, both_ways
from askback.graph.columns import Columns

FEW = 64  # facts that are quicker to look up one by one than in a scan
REBUILD_SHARE = 0.01  # of the facts


def is_many(changes: int, facts: int) -> bool:
    """Whether sorting everything again beats editing edge by edge."""
    return changes > max(FEW, REBUILD_SHARE * facts)


class Edges:
    """Each node's run may grow in place up to its `limit`; then it moves to the free end of the pool."""

    def __init__(self, adjacency: Adjacency) -> None:
        self._lay_out(adjacency, spare=0)

    @property
    def adjacency(self) -> Adjacency:
        return Adjacency(self._nodes["start"], self._nodes["end"], self._pool)

    def grow(self, entities: int) -> None:
        self._nodes.append(entities - len(self._nodes))

    def add(self, triple: Ids) -> None:
        for node, edge in both_ways(triple):
            if self._nodes["end"][node] == self._nodes["limit"][node]:
                self._move(node)
            self._nodes["end"][node] += 1
            run = self.adjacency.of_node(node)
            at = run[:-1].searchsorted(edge)
            run[at + 1 :] = run[at:-1]
            run[at] = edge

    def remove(self, triple: Ids) -> None:
        for node, edge in both_ways(triple):
            run = self.adjacency.of_node(node)
            at = run.searchsorted(edge)
            run[at:-1] = run[at + 1 :]
            self._nodes["end"][node] -= 1

    def state(self) -> dict[str, np.ndarray]:
        """With no copy where the runs lie end to end, as they do after a large load."""
        start, end, pool = self.adjacency
        is_packed = (end - start).sum() == self._used
        return (Adjacency(start, end, pool[: self._used]) if is_packed else self.adjacency.packed())._asdict()

    def has(self, triple: Ids) -> bool:
        return triple[0] < len(self._nodes) and self.adjacency.has(*triple)

    def overlay(self, added: list[Ids], hidden: list[Ids]) -> Adjacency:
        """Another adjacency, which shares every run that it does not change. It may name nodes past the last."""
        if not added and not hidden:
            return self.adjacency
        if is_many(len(added) + len(hidden), self._used // 2):
            kept = codes.without(codes.encode(self.adjacency.triples()), codes.encode(hidden))
            nodes = max([len(self._nodes), *(max(subject, object) + 1 for subject, _, object in added)])
            return Adjacency.of_codes(np.concatenate([kept, codes.encode(added)]), nodes)
        changes: defaultdict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, triples in enumerate([added, hidden]):
            for node, edge in (pair for triple in triples for pair in both_ways(triple)):
                changes[node][side].append(edge)
        runs = {}
        for node, (more, fewer) in changes.items():
            run = self.adjacency.of_node(node) if node < len(self._nodes) else self._pool[:0]
            run = np.delete(run, run.searchsorted(fewer))
            runs[node] = np.insert(run, run.searchsorted(sorted(more)), sorted(more))
        at = self._allocate(sum(map(len, runs.values())))
        new_nodes = np.zeros(max(0, max(runs) + 1 - len(self._nodes)), np.int64)
        start, end = (np.concatenate([self._nodes[name], new_nodes]) for name in ("start", "end"))
        for node, run in runs.items():
            start[node], at = at, at + len(run)
            end[node] = at
            self._pool[start[node] : at] = run
        return Adjacency(start, end, self._pool)

    def _move(self, node: int) -> None:
        run = self.adjacency.of_node(node)
        room = len(run) + len(run) // 4 + 4
        at = self._allocate(room)
        self._pool[at : at + len(run)] = run
        self._nodes["start"][node], self._nodes["end"][node], self._nodes["limit"][node] = at, at + len(run), at + room

    def _allocate(self, size: int) -> int:
        if self._used + size > len(self._pool):
            self._lay_out(self.adjacency.packed(), spare=size)  # a new pool: overlays in use keep the old one
        self._used += size
        return self._used - size

    def _lay_out(self, packed: Adjacency, spare: int) -> None:
        self._used = len(packed.edges)
        self._pool = np.zeros(self._used + self._used // 2 + spare + 4096, np.int64)
        self._pool[: self._used] = packed.edges
        self._nodes = Columns(start=packed.start.copy(), end=packed.end.copy(), limit=packed.end.copy())
