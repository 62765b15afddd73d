"""Trained embeddings kept in step with the graph, and their opinion of a query.

An entity that is new, or has changed, is *folded in*: its row becomes a linear function of where its trained neighbours
point. That reads only the frozen tables and the entity's present edges, so every process gets the same row.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from askback.graph.adjacency import NEIGHBOUR, Adjacency
from askback.reasoning.edges import largest, ranges
from askback.reasoning.embeddings import COMPLEX, STRETCHED_TRANSE, Embedding, Family, offsets, queries

FAMILIES = STRETCHED_TRANSE, COMPLEX
BEST = 64
ABSENT = -1e4  # the offset of an entity that has no row
FOLDED_EDGES = 128  # of one entity, at most
CHUNK = 1024  # entities folded at once
LOSS_WEIGHT = 32  # a lost fact makes a row as stale as this many new ones


class Trained(NamedTuple):
    """What training leaves. It never changes."""

    embeddings: Sequence[Embedding]  # one for each of the FAMILIES
    folds: Sequence[np.ndarray]
    degrees: np.ndarray  # 0 for an entity that it did not see
    taught: np.ndarray  # whether it saw each step

    @classmethod
    def of(cls, embeddings: Sequence[Embedding], adjacency: Adjacency, taught: np.ndarray) -> "Trained":
        """Fit each fold by ridge regression, on the entities whose rows are known."""
        trained = cls(embeddings, [], adjacency.end - adjacency.start, taught)
        known = np.flatnonzero(trained.degrees)
        known = known[:: 1 + len(known) // 8000]
        folds = []
        for family, embedding in zip(FAMILIES, embeddings, strict=True):
            inputs = np.vstack([trained.surroundings(family, embedding, adjacency, part)[0] for part in _chunks(known)])
            gram = (inputs.T @ inputs).astype(np.float64)
            gram += np.eye(len(gram)) * np.median(gram.diagonal()) * 10 / len(known)
            rows = np.hstack([embedding.entity[known], embedding.bias[known]])
            folds.append(np.linalg.solve(gram + 1e-6 * np.eye(len(gram)), inputs.T @ rows).astype(np.float32))
        return trained._replace(folds=folds)

    def surroundings(
        self, family: Family, embedding: Embedding, adjacency: Adjacency, entities: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The input to a fold: the mean of the queries that each entity answers. And whether there were any."""
        degrees = adjacency.end[entities] - adjacency.start[entities]
        taken = np.minimum(degrees, FOLDED_EDGES)
        owners = np.repeat(np.arange(len(entities)), taken)
        places = ranges(np.zeros_like(taken), taken) * degrees[owners] // taken[owners]
        edges = adjacency.edges[adjacency.start[entities][owners] + places]
        neighbours, steps = edges & NEIGHBOUR, edges >> 32 ^ 1
        usable = np.flatnonzero((neighbours < len(self.degrees)) & (steps < len(self.taught)))
        usable = usable[(self.degrees[neighbours[usable]] > 0) & self.taught[steps[usable]]]
        owners, neighbours, steps = owners[usable], neighbours[usable], steps[usable]
        weights = (self.degrees[neighbours] ** -0.25).astype(np.float32)  # a hub says less about each neighbour
        counts = np.bincount(owners, minlength=len(entities))
        means = np.zeros((len(entities), embedding.entity.shape[1]), np.float32)
        pointed = queries(family, embedding, neighbours, steps) * weights[:, None]
        means[counts > 0] = np.add.reduceat(pointed, (np.cumsum(counts) - counts)[counts > 0])
        means /= np.bincount(owners, weights, len(entities))[:, None] + 1e-9
        trust = (counts / (counts + 4))[:, None]  # the mean of few queries needs more shrinking
        inputs = [means, means * trust, trust, np.log1p(degrees)[:, None], np.ones_like(trust)]
        return np.hstack(inputs, dtype=np.float32), counts > 0


class Vectors:
    def __init__(self, trained: Trained) -> None:
        self.trained = trained
        self.embeddings = list(trained.embeddings)
        self.fresh = np.where(trained.degrees > 0, 0, np.nan).astype(np.float32)  # each row's folded share; NaN if none
        self.offsets = [
            np.where(trained.degrees > 0, offsets(family, embedding.entity, embedding.bias), np.float32(ABSENT))
            for family, embedding in zip(FAMILIES, self.embeddings, strict=True)
        ]

    def taught(self, step: int) -> bool:
        return step < len(self.trained.taught) and bool(self.trained.taught[step])

    def knows(self, source: int, step: int) -> bool:
        return self.taught(step) and source < len(self.fresh) and bool(self.fresh[source] >= 0)

    def refold(self, adjacency: Adjacency, entities: np.ndarray, lost: np.ndarray) -> None:
        """Bring the rows of distinct `entities` up to date. `lost` counts each one's facts removed since training."""
        self._make_room(len(adjacency.start))
        for part in _chunks(np.arange(len(entities))):
            self._refold(adjacency, entities[part], lost[part])

    def _refold(self, adjacency: Adjacency, entities: np.ndarray, lost: np.ndarray) -> None:
        trained = self.trained
        old = np.minimum(entities, len(trained.degrees) - 1)
        then, now = trained.degrees[old] * (old == entities), adjacency.end[entities] - adjacency.start[entities]
        fresh = np.clip((now - then + (1 + LOSS_WEIGHT) * lost) / np.maximum(now, 1), then == 0, 1).astype(np.float32)
        for i, (family, frozen) in enumerate(zip(FAMILIES, trained.embeddings, strict=True)):
            inputs, informed = trained.surroundings(family, frozen, adjacency, entities)
            share = (fresh * informed)[:, None]
            rows = share * (inputs @ trained.folds[i]) + (1 - share) * np.hstack([frozen.entity[old], frozen.bias[old]])
            present = informed | (fresh < 1)
            self.embeddings[i].entity[entities] = rows[:, :-1]
            self.offsets[i][entities] = np.where(present, offsets(family, rows[:, :-1], rows[:, -1:]), ABSENT)
            self.fresh[entities] = np.where(present, fresh, np.nan)

    def _make_room(self, entities: int) -> None:
        """The first change copies the frozen tables."""
        if entities > len(self.fresh) or self.embeddings[0] is self.trained.embeddings[0]:
            more = max(0, entities - len(self.fresh)) + entities // 16 + 64
            self.embeddings = [e._replace(entity=np.pad(e.entity, [(0, more), (0, 0)])) for e in self.embeddings]
            self.offsets = [np.pad(offset, (0, more), constant_values=ABSENT) for offset in self.offsets]
            self.fresh = np.pad(self.fresh, (0, more), constant_values=np.nan)


class Opinion:
    """The embeddings' scores for one query. They say nothing of the `forgotten` entities, which they may have learnt.

    `rivals` are common answers to the reverse step: against them, how well does each candidate point back?
    """

    def __init__(
        self, vectors: Vectors, adjacency: Adjacency, source: int, step: int, rivals: np.ndarray, forgotten: np.ndarray
    ) -> None:
        self._vectors, self._step, self._source = vectors, step, source
        self._rivals = np.append(source, rivals[(rivals != source) & (rivals < len(vectors.fresh))])
        count = min(len(vectors.fresh), len(adjacency.start))
        known = adjacency.neighbours(source, step)
        known = known[known < count]
        self._logits, self._levels, self.best = [], [], []
        for family, embedding, offset in zip(FAMILIES, vectors.embeddings, vectors.offsets, strict=True):
            logits = embedding.entity[:count] @ queries(family, embedding, source, step)
            logits += offset[:count]
            logits[forgotten[forgotten < count]] = ABSENT
            of_known = logits[known]
            logits[known] = logits[source] = ABSENT
            best = largest(logits, BEST)
            best = best[logits[best] > ABSENT / 2]
            highest = logits[best[0]] if len(best) else 0
            unknown = highest + np.log(np.exp(np.maximum(logits - highest, -50)).sum())
            self._logits.append(logits)
            self._levels.append(np.array([np.logaddexp.reduce(of_known, initial=unknown), unknown, highest]))
            self.best.append(best)

    def alone(self, entities: int) -> dict[str, np.ndarray]:
        padded = (np.pad(logits, (0, entities - len(logits)), constant_values=ABSENT) for logits in self._logits)
        return {family.name: logits for family, logits in zip(FAMILIES, padded, strict=True)}

    def covers(self, entities: np.ndarray) -> np.ndarray:
        return (entities < len(self._logits[0])) & (self._logits[0].take(entities, mode="clip") > ABSENT / 2)

    def features(self, entities: np.ndarray) -> np.ndarray:
        vectors, covered = self._vectors, self.covers(entities)
        entities = entities * covered
        rows = np.empty((len(entities), 16), np.float32)
        for i, (family, embedding) in enumerate(zip(FAMILIES, vectors.embeddings, strict=True)):
            logits, columns = self._logits[i][entities], rows[:, 6 * i :]
            back = queries(family, embedding, entities, self._step ^ 1) @ embedding.entity[self._rivals].T
            back += vectors.offsets[i][self._rivals]
            back -= back.max(axis=1, keepdims=True)
            columns[:, :3] = logits[:, None] - self._levels[i]
            columns[:, 3] = back[:, 0] - np.log(np.exp(back).sum(axis=1))
            columns[:, 4] = 2 * np.exp(np.minimum(columns[:, 1], 0) / 2)
            columns[:, :4] = np.maximum(columns[:, :4], -18) / 4 + 1
            columns[:, 5] = 2 - np.log1p((-self._logits[i][self.best[i]]).searchsorted(-logits)) / 2
        rows[:, 12], rows[:, 13], rows[:, 14] = 1, vectors.fresh[self._source], vectors.fresh[entities]
        rows[~covered] = 0
        rows[:, 15] = 1
        return rows


def _chunks(array: np.ndarray) -> list[np.ndarray]:
    return [array[at : at + CHUNK] for at in range(0, len(array), CHUNK)]
