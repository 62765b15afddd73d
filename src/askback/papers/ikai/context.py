"""Contextual similarity: the cosine between the vectors of two entities' names."""

from collections.abc import Callable, Iterable

import numpy as np

from askback import progress
from askback.dialogue.inquiry import wording
from askback.graph import Graph, View

Encode = Callable[[Iterable[str]], np.ndarray]
CHUNK = 1000


class Context:
    def __init__(self, graph: Graph, encode: Encode) -> None:
        self._graph, self._encode = graph, encode
        self._rows: np.ndarray | None = None
        self._size = 0

    def table(self) -> np.ndarray:
        """A unit row for each entity."""
        entities = self._graph.entities
        total, first = len(entities), self._size
        for start in range(first, total, CHUNK):
            self._append(self._encode(map(entities.name, range(start, min(total, start + CHUNK)))))
            if total - first > CHUNK:
                progress.report("Encoding names", (self._size - first) / (total - first))
        return self._encode([]) if self._rows is None else self._rows[:total]

    def vector(self, key: str) -> np.ndarray:
        id = self._graph.entities.find(key)
        return self._encode([wording.entity_name(self._graph, key)])[0] if id is None else self.table()[id]

    def similarity(self, first: str, second: str) -> float:
        return float(self.vector(first) @ self.vector(second))

    def nearest(self, view: View, key: str) -> str | None:
        """The most similar of the other entities that have facts."""
        eligible = view.adjacency.end > view.adjacency.start
        if (id := self._graph.entities.find(key)) is not None:
            eligible[id] = False
        if not eligible.any():
            return None
        return self._graph.entities.key(int(np.where(eligible, self.table() @ self.vector(key), -np.inf).argmax()))

    def _append(self, rows: np.ndarray) -> None:
        size = self._size + len(rows)
        if self._rows is None or size > len(self._rows):
            old = rows[:0] if self._rows is None else self._rows
            self._rows = np.resize(old, (size + size // 4, rows.shape[1]))
        self._rows[self._size : size] = rows
        self._size = size
