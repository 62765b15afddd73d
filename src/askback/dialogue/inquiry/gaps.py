"""Where a relation's paths break between the ends of a pattern, as questions that would mend them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from askback.dialogue.inquiry.peers import Peers
from askback.graph import View
from askback.graph.adjacency import NEIGHBOUR
from askback.prediction.scoring.edges import first_at_least, kernel, largest, run_end

PATHS = 12  # of a relation's, the most promising
WIDTH = 4  # entities kept at each distance along a path
FIRST_FACT = 0.1  # the least effect on a yes/no question of a new entity's first fact, which shows its sort
ANOTHER_VALUE = 0.1  # the chance of one more value, where some are known and there can be many

Path = tuple[int, ...]
Frontier = dict[int, float]  # entities, and the chance that a walk is at each


class Gap(NamedTuple):
    """A missing fact, from `near` by `step` to `far`, or to anywhere if `far` is None."""

    near: int
    step: int
    far: int | None
    exists: float  # the chance that there is such a fact, if the pattern holds
    effect: float  # the chance that being told it settles the answer
    like: int | None = None


class Search:
    """An end that the graph has never seen is any negative id. Gaps whose `exists * effect` is under `least` may be
    left out."""

    def __init__(self, view: View, peers: Peers, least: float = 0) -> None:
        self._least = least
        self._adjacency = view.adjacency
        self._peers = peers
        self._frontiers: dict[tuple[int, Path], Frontier] = {}

    def gaps(self, source: int, role: int, target: int | None, paths: Sequence[tuple[Path, float]]) -> Iterator[Gap]:
        """For paths that stand for the step `role`, each with its precision. A blank's `target` is None."""
        habits = self._peers.habits(role) if paths else {}
        promise = [habits[path[0]].share * p**2 if path and path[0] in habits else 0 for path, p in paths]
        for rank in largest(np.array(promise), PATHS).tolist():
            path, precision = paths[rank]
            for at in range(len(path)):
                for near, mass in self._frontier(source, path[:at]).items():
                    if at and mass * precision**2 < self._least:
                        break
                    if near != target and (at > 0 or path[0] >> 1 != role >> 1):  # not the user's own question
                        before = path[at - 1] ^ 1 if at else role
                        yield from self._gaps_at(near, before, path[at:], target, mass, precision)

    def _gaps_at(
        self, near: int, role: int, rest: Path, target: int | None, mass: float, precision: float
    ) -> Iterator[Gap]:
        if (habit := self._peers.habits(role).get(step := rest[0])) is None:
            return
        if is_taken := near >= 0 and _takes(*self._adjacency, near, step):
            exists = habit.share * ANOTHER_VALUE * (1 - 1 / habit.values)
        else:
            # A graph records less than people know, but what a description leaves out is less likely to exist.
            facts = len(self._adjacency.of_node(near)) if near >= 0 else 0
            exists = min(habit.share, self._share_of_its_like(near, step)) ** min(2, max(0.5, facts))
            effect = mass * precision**2 if facts or target is None else max(precision**2, FIRST_FACT)
            yield Gap(near, step, None, exists, effect / habit.values, habit.like)
        if target is None or exists * mass * precision**2 < self._least:
            return
        known = self._adjacency.neighbours(near, step) if is_taken else ()
        for far, share in self._frontier(target, reverse(rest[1:])).items():
            if far != near and far not in known:
                yield Gap(near, step, far, exists * mass * share * precision, precision)

    def _share_of_its_like(self, node: int, step: int) -> float:
        """Of the entities that take the node's commonest step, the share that take this one."""
        edges = self._adjacency.of_node(node) if node >= 0 else ()
        if len(edges) < 2:
            return 1.0
        habit = self._peers.habits(int(np.bincount(np.asarray(edges) >> 32).argmax())).get(step)
        return habit.share if habit else 0.0

    def _frontier(self, source: int, path: Path) -> Frontier:
        if not path:
            return {source: 1.0}
        if (source, path) not in self._frontiers:
            reached: Frontier = {}
            for node, mass in self._frontier(source, path[:-1]).items():
                for to, share in _best_known(*self._adjacency, node, path[-1]) if node >= 0 else ():
                    reached[to] = reached.get(to, 0) + mass * share
            reached.pop(source, None)
            self._frontiers[source, path] = dict(sorted(reached.items(), key=lambda item: -item[1])[:WIDTH])
        return self._frontiers[source, path]


@kernel
def _takes(start: np.ndarray, end: np.ndarray, edges: np.ndarray, node: int, step: int) -> bool:
    at = first_at_least(edges, start[node], end[node], step << 32)
    return at < end[node] and edges[at] >> 32 == step


@kernel
def _best_known(start: np.ndarray, end: np.ndarray, edges: np.ndarray, node: int, step: int) -> list[tuple[int, float]]:
    """The neighbours with the most facts, since people know of the well-connected, each with its share of all."""
    low = first_at_least(edges, start[node], end[node], step << 32)
    neighbours = edges[low : run_end(edges, low, end[node], step)] & NEIGHBOUR
    degrees = end[neighbours] - start[neighbours]
    total, best = degrees.sum(), []
    for _ in range(min(WIDTH, len(neighbours))):
        at = degrees.argmax()
        best.append((neighbours[at], degrees[at] / total))
        degrees[at] = -1
    return best


def reverse(path: Path) -> Path:
    return tuple(step ^ 1 for step in reversed(path))
