"""Trained embeddings kept in step with the graph.

An entity that is new, or has changed, is *folded in*: its row becomes a linear function of where its trained neighbours
point. That reads only the frozen tables and the entity's present edges, so every process gets the same row.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from askback.compiling import compiled
from askback.graph.adjacency import NEIGHBOUR, Adjacency
from askback.prediction.scoring.edges import ranges
from askback.prediction.scoring.embeddings import COMPLEX, STRETCHED_TRANSE, Embedding, Family, offsets

FAMILIES = STRETCHED_TRANSE, COMPLEX
ABSENT = -1e4  # the offset of an entity that has no row
FOLDED_EDGES = 128  # of one entity, at most
CHUNK = 1024  # entities folded at once
LOSS_WEIGHT = 32  # a lost fact makes a row as stale as this many new ones


class QuantisedEmbedding(NamedTuple):
    """An embedding with a byte for each coordinate. Scoring every entity is bound by memory, so that is quicker."""

    family: Family
    codes: np.ndarray  # (entities, size)
    scale: np.ndarray
    offset: np.ndarray
    turn: np.ndarray
    shift: np.ndarray

    @classmethod
    def of(cls, family: Family, embedding: Embedding, present: np.ndarray) -> "QuantisedEmbedding":
        entities = len(embedding.entity)
        blank = np.zeros(embedding.entity.shape, np.int8), *np.zeros((2, entities), np.float32)
        table = cls(family, *blank, embedding.turn, embedding.shift)  # type: ignore[call-arg]
        table.write(slice(None), embedding.entity, embedding.bias, present)
        return table

    def rows(self, entities: np.ndarray | int) -> np.ndarray:
        rows = self.codes[entities].astype(np.float32)  # quicker than a product of mixed types
        rows *= self.scale[entities, None]
        return rows

    def rows_and_bias(self, entities: np.ndarray) -> np.ndarray:
        rows = self.rows(entities)
        return np.column_stack([rows, self.offset[entities] - offsets(self.family, rows, rows[:, :1] * 0)])

    def queries(self, sources: np.ndarray | int, steps: np.ndarray | int) -> np.ndarray:
        return self.family.product(np, self.rows(sources), self.turn[steps]) + self.shift[steps]

    def scores(self, source: int, step: int, entities: int) -> np.ndarray:
        """Of the first so many entities."""
        return _scan(self.codes[:entities], self.scale, self.offset, self.queries(source, step))

    def write(self, entities: np.ndarray | slice, rows: np.ndarray, bias: np.ndarray, present: np.ndarray) -> None:
        self.scale[entities] = np.abs(rows).max(axis=1) / 127 + 1e-12
        self.codes[entities] = np.rint(rows / self.scale[entities, None])
        self.offset[entities] = np.where(present, offsets(self.family, self.rows(entities), bias), ABSENT)  # type: ignore[arg-type]

    def padded(self, more: int) -> "QuantisedEmbedding":
        return self._replace(
            codes=np.pad(self.codes, [(0, more), (0, 0)]),
            scale=np.pad(self.scale, (0, more)),
            offset=np.pad(self.offset, (0, more), constant_values=ABSENT),
        )


@compiled(fastmath=True)
def _scan(codes: np.ndarray, scale: np.ndarray, offset: np.ndarray, query: np.ndarray) -> np.ndarray:
    """In integers, which are quicker, and which sum to the same on every CPU."""
    unit = np.float32(1e-12)
    for value in query:
        unit = max(unit, abs(value) / np.float32(8191))
    whole, scores = np.empty(len(query), np.int16), np.empty(len(codes), np.float32)
    for j in range(len(query)):
        whole[j] = round(query[j] / unit)
    for i in range(len(codes)):
        total = np.int32(0)
        for j in range(len(whole)):
            total = np.int32(total + np.int32(codes[i, j]) * np.int32(whole[j]))
        scores[i] = np.float32(total) * unit * scale[i] + offset[i]
    return scores


class FrozenEmbeddings(NamedTuple):
    """What training leaves. It never changes."""

    tables: Sequence[QuantisedEmbedding]  # one for each of the FAMILIES
    folds: Sequence[np.ndarray]
    degrees: np.ndarray  # 0 for an entity that it did not see
    taught: np.ndarray  # whether it saw each step

    @classmethod
    def of(cls, embeddings: Sequence[Embedding], adjacency: Adjacency, taught: np.ndarray) -> "FrozenEmbeddings":
        """Fit each fold by ridge regression, on the entities whose rows are known."""
        degrees = adjacency.end - adjacency.start
        tables = [QuantisedEmbedding.of(*pair, degrees > 0) for pair in zip(FAMILIES, embeddings, strict=True)]
        trained, known, folds = cls(tables, [], degrees, taught), np.flatnonzero(degrees), []
        known = known[:: 1 + len(known) // 8000]
        for table in tables:
            inputs = np.vstack([trained.surroundings(adjacency, part).inputs(table) for part in _chunks(known)])
            gram = (inputs.T @ inputs).astype(np.float64)
            gram += np.eye(len(gram)) * (np.median(gram.diagonal()) * 10 / len(known) + 1e-6)
            folds.append(np.linalg.solve(gram, inputs.T @ table.rows_and_bias(known)))
        return trained._replace(folds=folds)

    def without(self, unseen: np.ndarray) -> "FrozenEmbeddings":
        """As if training had not met the entities in this mask."""
        tables = [table._replace(offset=np.where(unseen, np.float32(ABSENT), table.offset)) for table in self.tables]
        return self._replace(tables=tables, degrees=self.degrees * ~unseen)

    def surroundings(self, adjacency: Adjacency, entities: np.ndarray) -> "Surroundings":
        degrees = adjacency.end[entities] - adjacency.start[entities]
        taken = np.minimum(degrees, FOLDED_EDGES)
        owners = np.repeat(np.arange(len(entities)), taken)
        places = ranges(np.zeros_like(taken), taken) * degrees[owners] // taken[owners]
        edges = adjacency.edges[adjacency.start[entities][owners] + places]
        neighbours, steps = edges & NEIGHBOUR, edges >> 32 ^ 1
        usable = np.flatnonzero((neighbours < len(self.degrees)) & (steps < len(self.taught)))
        usable = usable[(self.degrees[neighbours[usable]] > 0) & self.taught[steps[usable]]]
        weights = (self.degrees[neighbours[usable]] ** -0.25).astype(np.float32)  # a hub says less about each neighbour
        counts = np.bincount(owners[usable], minlength=len(entities))
        return Surroundings(neighbours[usable], steps[usable], weights[:, None], counts, degrees)


class Surroundings(NamedTuple):
    """The trained queries that some entities answer, one entity's after another's."""

    sources: np.ndarray
    steps: np.ndarray
    weights: np.ndarray
    counts: np.ndarray  # for each entity
    degrees: np.ndarray

    def inputs(self, table: QuantisedEmbedding) -> np.ndarray:
        """To a fold: mainly the mean of those queries."""
        informed, firsts = self.counts > 0, np.cumsum(self.counts) - self.counts
        means = np.zeros((len(self.counts), table.codes.shape[1]), np.float32)
        means[informed] = np.add.reduceat(table.queries(self.sources, self.steps) * self.weights, firsts[informed])
        means[informed] /= np.add.reduceat(self.weights, firsts[informed])
        trust = (self.counts / (self.counts + 4))[:, None]  # the mean of few queries needs more shrinking
        inputs = [means, means * trust, trust, np.log1p(self.degrees)[:, None], np.ones_like(trust)]
        return np.hstack(inputs, dtype=np.float32)


class LiveEmbeddings:
    def __init__(self, trained: FrozenEmbeddings) -> None:
        self.trained, self.tables = trained, trained.tables
        self.fresh = np.where(trained.degrees > 0, 0, np.nan).astype(np.float32)  # each row's folded share; NaN if none

    def taught(self, step: int) -> bool:
        return step < len(self.trained.taught) and bool(self.trained.taught[step])

    def knows(self, source: int, step: int) -> bool:
        return self.taught(step) and source < len(self.fresh) and bool(self.fresh[source] >= 0)

    def refold(self, adjacency: Adjacency, entities: np.ndarray, lost: np.ndarray) -> None:
        """Bring the rows of distinct `entities` up to date. `lost` counts each one's facts removed since training."""
        count = len(adjacency.start)
        if count > len(self.fresh) or self.tables is self.trained.tables:  # the first change copies the frozen tables
            more = max(0, count - len(self.fresh)) + count // 16 + 64
            self.tables = [table.padded(more) for table in self.tables]
            self.fresh = np.pad(self.fresh, (0, more), constant_values=np.nan)
        for part in _chunks(np.arange(len(entities))):
            self._refold(adjacency, entities[part], lost[part])

    def _refold(self, adjacency: Adjacency, entities: np.ndarray, lost: np.ndarray) -> None:
        trained, around = self.trained, self.trained.surroundings(adjacency, entities)
        old = np.minimum(entities, len(trained.degrees) - 1)
        then, now = trained.degrees[old] * (old == entities), around.degrees
        fresh = np.clip((now - then + (1 + LOSS_WEIGHT) * lost) / np.maximum(now, 1), then == 0, 1)
        share, present = (fresh * (around.counts > 0))[:, None], (around.counts > 0) | (fresh < 1)
        for table, frozen, fold in zip(self.tables, trained.tables, trained.folds, strict=True):
            # In double precision, so that rounding to bytes comes out the same alone or in a batch.
            rows = share * (around.inputs(frozen) @ fold) + (1 - share) * frozen.rows_and_bias(old)
            table.write(entities, rows[:, :-1], rows[:, -1:], present)
        self.fresh[entities] = np.where(present, fresh, np.nan)


def _chunks(array: np.ndarray) -> list[np.ndarray]:
    return [array[at : at + CHUNK] for at in range(0, len(array), CHUNK)]
