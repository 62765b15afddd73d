"""What people's denials teach about other guesses."""

import math
from collections import Counter

from askback.graph import Graph
from askback.graph.adjacency import Ids


class Denials:
    """People's denials lower the odds of like guesses, and their confirmations, which become facts, raise them again.

    They deny mostly confident guesses, a biased sample, so each count is set against the facts that agree.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph, self._sequence = graph, -1
        self._seen: set[Ids] = set()
        self._by_relation: Counter[int] = Counter()
        self._by_query: Counter[tuple[int, int]] = Counter()

    def follow(self) -> None:
        if self._sequence != self._graph.sequence:
            for triple in self._seen ^ self._graph.denied:
                change = -1 if triple in self._seen else 1
                self._by_relation[triple[1]] += change
                self._by_query[triple[0], 2 * triple[1]] += change
                self._by_query[triple[2], 2 * triple[1] + 1] += change
                self._seen ^= {triple}
            self._sequence = self._graph.sequence

    def count(self, source: int, step: int) -> int:
        return self._by_query[source, step]

    def shift(self, triple: Ids) -> float:
        """Of the log odds."""
        _, relation, object = triple
        if not self._by_relation[relation]:
            return 0.0
        shift = -math.log1p(self._by_relation[relation] / (10 + self._graph.counts[relation] / 2))
        if denied := self.count(object, 2 * relation + 1):
            shift -= math.log1p(denied / (2 + self._graph.adjacency.fan_out(object, 2 * relation + 1) / 2))
        return shift
