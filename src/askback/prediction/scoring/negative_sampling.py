"""False triples to fit the judge on, made by replacing one end of a true one."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from askback.graph.adjacency import Adjacency, Ids
from askback.prediction.scoring.edges import largest
from askback.prediction.scoring.live_embeddings import QuantisedEmbedding
from askback.prediction.scoring.profiles import NEARLY_SINGLE

TRIES = 8
NEAR = 20  # of the best wrong answers
ABSURD_SHARE = 0.3  # for each plausible one


class NegativeSampler:
    def __init__(self, facts: np.ndarray, held_out: np.ndarray, entities: int, random: np.random.Generator) -> None:
        self._facts, self._held_out = (
            triples[np.argsort(triples[:, 1], kind="stable")] for triples in (facts, held_out)
        )
        self._everything = Adjacency.of(np.concatenate([facts, held_out]), entities)
        self._relations = self._facts[:, 1].copy(), self._held_out[:, 1].copy()
        self._random, self._everyone = random, np.arange(entities)
        self._pools: dict[tuple[int, int], list[np.ndarray]] = {}

    def plausible(self, true: np.ndarray) -> np.ndarray:
        """Questions that are really open: the wrong entity fits the relation, and could have another such fact."""
        return self._false(true, choices=(0, 1))

    def near_misses(self, true: np.ndarray, embeddings: Sequence[QuantisedEmbedding]) -> np.ndarray:
        """What someone might well ask: one of the answers that an embedding likes best, at the end that has fewer.

        The embeddings take turns, or the judge would learn to distrust whichever made them.
        """
        false, everything = [], self._everything
        for (subject, relation, object), embedding in zip(true.tolist(), cycle(embeddings)):
            backward = everything.fan_out(subject, 2 * relation) > everything.fan_out(object, 2 * relation + 1)
            source, step = (object if backward else subject), 2 * relation + backward
            scores = embedding.scores(source, step, len(self._everyone))
            scores[everything.neighbours(source, step)] = scores[source] = -np.inf
            if len(best := largest(scores, NEAR)):
                wrong = int(best[self._random.integers(len(best))])
                false.append((wrong, relation, source) if backward else (source, relation, wrong))
        return np.array(false, np.int64).reshape(-1, 3)

    def absurd(self, true: np.ndarray) -> np.ndarray:
        """With any entity at all, or with one that may already have the only such fact that it can."""
        return self._false(true[: int(ABSURD_SHARE * len(true) + self._random.random())], choices=(2, 3))

    def _false(self, true: np.ndarray, choices: tuple[int, int]) -> np.ndarray:
        false = []
        for triple in true.tolist():
            tries = (self._replaced(triple, choices) for _ in range(TRIES))
            wrong = (t for t in tries if t and t[0] != t[2] and not self._everything.has(*t))
            false += [found] if (found := next(wrong, None)) else []
        return np.array(false, np.int64).reshape(-1, 3)

    def _replaced(self, triple: list[int], choices: tuple[int, int]) -> Ids | None:
        end, way = 2 * int(self._random.integers(2)), choices[self._random.integers(2)]
        pool = self._pool(triple[1], end)[way]
        if not len(pool):
            return None
        wrong = int(pool[self._random.integers(len(pool))])
        return (triple[0], triple[1], wrong) if end else (wrong, triple[1], triple[2])

    def _pool(self, relation: int, end: int) -> list[np.ndarray]:
        """The entities at this end of the held-out facts; the open ones of the others; all of those; and everyone."""
        if (relation, end) not in self._pools:
            stored, missing = (
                triples[slice(*relations.searchsorted([relation, relation + 1])), end]
                for triples, relations in zip((self._facts, self._held_out), self._relations, strict=True)
            )
            distinct = np.unique(stored)
            has_room = len(stored) >= NEARLY_SINGLE * len(distinct)
            self._pools[relation, end] = [missing, distinct if has_room else distinct[:0], distinct, self._everyone]
        return self._pools[relation, end]
