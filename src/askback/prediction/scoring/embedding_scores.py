"""What the embeddings make of one query."""

import numpy as np

from askback.graph.adjacency import Adjacency
from askback.prediction.scoring.edges import largest
from askback.prediction.scoring.live_embeddings import ABSENT, LiveEmbeddings

BEST = 64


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
            unknown = highest + np.log(np.exp(np.maximum(logits - highest, -50)).sum())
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
        columns = np.ones((16, len(entities)), np.float32)
        for i, table in enumerate(self._vectors.tables):
            logits, own = self._logits[i][entities], columns[6 * i :]
            back = self._rivals[i][0] @ table.queries(entities, self._step ^ 1).T + self._rivals[i][1]
            back -= back.max(axis=0)
            own[:3] = logits - self._levels[i][:, None]
            own[3] = back[0] - np.log(np.exp(back).sum(axis=0))
            own[4] = 2 * np.exp(np.minimum(own[1], 0) / 2)
            own[:4] = np.maximum(own[:4], -18) / 4 + 1
            own[5] = 2 - np.log1p((-self._logits[i][self.best[i]]).searchsorted(-logits)) / 2
        columns[13], columns[14] = fresh[self._source], fresh[entities]
        columns[:15, ~covered] = 0
        return columns.T
