"""What the embeddings make of one query."""

import math

import numpy as np

from askback.graph.adjacency import Adjacency
from askback.prediction.scoring.edges import kernel, largest
from askback.prediction.scoring.live_embeddings import ABSENT, LiveEmbeddings

BEST = 64
COLUMNS = 6  # of features, for each family


class EmbeddingScores:
    """It says nothing of the `forgotten` entities, whose link with the source the embeddings may have learnt.

    `rivals` are common answers to the reverse step: against them, how well does each candidate point back?
    """

    def __init__(
        self,
        vectors: LiveEmbeddings,
        adjacency: Adjacency,
        source: int,
        step: int,
        rivals: np.ndarray,
        forgotten: np.ndarray,
    ) -> None:
        self._vectors, self._step, self._source = vectors, step, source
        count = min(len(vectors.fresh), len(adjacency.start))
        rivals = np.concatenate([[source], rivals[(rivals != source) & (rivals < count)]])
        known = adjacency.neighbours(source, step)
        known, forgotten = known[known < count], forgotten[forgotten < count]
        self._logits, self._levels, self._rivals, self.best = [], [], [], []
        for table in vectors.tables:
            logits = table.scores(source, step, count)
            logits[forgotten] = ABSENT
            of_known = logits[known]
            logits[known] = logits[source] = ABSENT
            best = largest(logits, BEST)
            best = best[logits[best] > ABSENT / 2]
            highest = logits[best[0]] if len(best) else 0
            gaps = np.maximum(logits, highest - 50)
            gaps -= highest
            unknown = highest + np.log(np.exp(gaps, out=gaps).sum())
            everyone = np.logaddexp.reduce(of_known, initial=unknown)
            self._logits.append(logits)
            self._levels.append(np.array([everyone, unknown, highest], np.float32))
            self._rivals.append((table.rows(rivals), table.offset[rivals, None]))
            self.best.append(best)

    def alone(self, entities: int) -> dict[str, np.ndarray]:
        absent = np.full(entities - len(self._logits[0]), ABSENT, np.float32)
        pairs = zip(self._vectors.tables, self._logits, strict=True)
        return {table.family.name: np.concatenate([logits, absent]) for table, logits in pairs}

    def features(self, entities: np.ndarray) -> np.ndarray:
        covered = (entities < len(self._logits[0])) & (self._logits[0].take(entities, mode="clip") > ABSENT / 2)
        entities, fresh = entities * covered, self._vectors.fresh
        rows = np.ones((len(entities), 2 * COLUMNS + 4), np.float32)
        for i, table in enumerate(self._vectors.tables):
            back = self._rivals[i][0] @ table.queries(entities, self._step ^ 1).T
            back += self._rivals[i][1]
            back -= back.max(axis=0)
            points_back = back[0] - np.log(np.exp(back).sum(axis=0))
            _describe(self._logits[i], self._levels[i], self.best[i], entities, points_back, rows, COLUMNS * i)
        rows[:, -3], rows[:, -2] = fresh[self._source], fresh[entities]
        rows[~covered, :-1] = 0
        return rows


@kernel
def _describe(
    logits: np.ndarray,
    levels: np.ndarray,
    best: np.ndarray,
    entities: np.ndarray,
    points_back: np.ndarray,
    rows: np.ndarray,
    at: int,
) -> None:
    """Fill one family's columns, from `at` on."""
    for i, entity in enumerate(entities):
        logit, rank = logits[entity], 0
        for level in range(3):
            rows[i, at + level] = max(logit - levels[level], -18) / 4 + 1
        for other in best:
            rank += logits[other] > logit
        rows[i, at + 3] = max(points_back[i], -18) / 4 + 1
        rows[i, at + 4] = 2 * math.exp(min(logit - levels[1], 0) / 2)
        rows[i, at + 5] = 2 - math.log1p(rank) / 2
