"""A trained embedding that follows the graph: Algorithm 1 for each write since its checkpoint, in the ledger's order.

Each write has its own seed, so every process arrives at the same vectors, whenever it happens to ask.
"""

from bisect import bisect_right
from typing import Any, Self

import numpy as np

from askback.graph import Adjacency, Graph, Ids
from askback.papers.incremental.calibration import Calibration, Ends, Standing
from askback.papers.incremental.embedding import Embedding
from askback.papers.incremental.settings import Settings


class EmbeddingModel:
    def __init__(self, embedding: Embedding, calibration: Calibration, *, version: int, seed: int) -> None:
        self.embedding = embedding
        self.calibration = calibration
        self.trained_at = version
        self.removed: set[Ids] = set()  # facts that the vectors remember, and that must not come back as guesses
        self._followed = version
        self._seed = seed

    @classmethod
    def of(cls, checkpoint: dict[str, Any], settings: Settings) -> Self:
        embedding, calibration = Embedding(settings, "cpu", checkpoint), Calibration(*checkpoint["calibration"])
        return cls(embedding, calibration, version=checkpoint["version"], seed=checkpoint["seed"])

    def checkpoint(self) -> dict[str, Any]:
        rest = {"calibration": self.calibration, "version": self.trained_at, "seed": self._seed}
        return self.embedding.state() | rest

    def follow(self, graph: Graph) -> None:
        start = self._followed
        triples, added = graph.changes(start)
        for end in graph.write_ends[bisect_right(graph.write_ends, start) :]:
            write = slice(self._followed - start, end - start)
            self.embedding.teach(triples[write][added[write]], np.random.default_rng([self._seed, end]))
            self.removed.update(map(tuple, triples[write][~added[write]].tolist()))
            self._followed = end


def open_answers(embedding: Embedding, adjacency: Adjacency, source: int, step: int) -> np.ndarray:
    """The entities that may be guessed: those with a vector and a fact, but not the source or its known answers."""
    is_open = adjacency.end > adjacency.start
    is_open[len(embedding.entities) :] = False
    is_open[adjacency.neighbours(source, step)] = is_open[source] = False
    return np.flatnonzero(is_open)


def standings(embedding: Embedding, adjacency: Adjacency, triple: Ids) -> Ends:
    def standing(source: int, step: int, answer: int) -> Standing:
        scores = embedding.scores(source, step)
        return Standing.of(scores[answer], scores[open_answers(embedding, adjacency, source, step)])

    subject, relation, object = triple
    return standing(subject, 2 * relation, object), standing(object, 2 * relation + 1, subject)
