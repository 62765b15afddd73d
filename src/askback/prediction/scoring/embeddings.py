"""TransE and ComplEx in one trainer.

Each scores an answer o to the query (s, step) as `q · e[o] + offset[o]`, where `q = e[s] * turn[step] + shift[step]`.

- TransE (Bordes et al., 2013) has no turn, and its offset holds `-|e[o]|² / 2`, which ranks by the L2 distance to q.
- Stretched TransE also scales each coordinate by a real turn, as MuRE does (Balažević et al., 2019).
- ComplEx (Trouillon et al., 2016) reads coordinates in pairs as complex numbers, and has no shift. It is
  regularised by N3 (Lacroix et al., 2018).

The loss is a softmax over the true answer and a sample of entities that the batch shares, corrected for how they were
drawn. So a step is three matrix products, and then Adagrad on the rows that it touched.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from askback.prediction.scoring.devices import Device

Array = Any  # NumPy's or PyTorch's


class Embedding(NamedTuple):
    entity: Array  # (entities, size)
    bias: Array  # (entities, 1)
    turn: Array  # (steps, size)
    shift: Array  # (steps, size)


class Family(NamedTuple):
    """A model and its recipe. A decay is of the squares of the coordinates, or for ComplEx the cubes of the moduli."""

    name: str
    distance: bool
    rates: Embedding  # of learning
    decay: float  # of entities
    turn_decay: float = 0.0
    dropout: float = 0.1
    spread: float = 0.05  # of the entities, at the start

    def for_sparse_graph(self) -> "Family":
        """Where rows are seldom updated, they need longer steps and less restraint."""
        rates = Embedding(*(1.5 * rate for rate in self.rates))
        return self._replace(rates=rates, decay=self.decay / 4, turn_decay=self.turn_decay / 4)

    def penalty(self, xp: Any, vectors: Array, decay: float) -> Array:
        """The regulariser's gradient."""
        if self.distance:
            return decay * vectors
        numbers = vectors.view(xp.complex64)
        return (numbers * (decay * xp.abs(numbers))).view(xp.float32)

    def product(self, xp: Any, vectors: Array, turns: Array, *, undo: bool = False) -> Array:
        if self.distance:
            return vectors * turns
        turns = turns.view(xp.complex64)
        return (vectors.view(xp.complex64) * (turns.conj() if undo else turns)).view(xp.float32)


TRANSE = Family("TransE", distance=True, rates=Embedding(0.3, 0.03, 0, 0.1), decay=0.02)
STRETCHED_TRANSE = Family("TransE", distance=True, rates=Embedding(0.3, 0.03, 0.1, 0.1), decay=0.1)
COMPLEX = Family(
    "ComplEx", distance=False, rates=Embedding(0.3, 0.03, 0.1, 0), decay=0.08, turn_decay=0.08, spread=0.01
)


def offsets(family: Family, vectors: Array, bias: Array, xp: Any = np) -> Array:
    return bias[:, 0] - 0.5 * xp.einsum("ij,ij->i", vectors, vectors) if family.distance else bias[:, 0]


def both_ways(triples: np.ndarray) -> np.ndarray:
    """Each fact as two rows of (source, step, answer)."""
    return np.concatenate([triples * [1, 2, 1], triples[:, ::-1] * [1, 2, 1] + [0, 1, 0]])


class Trainer:
    def __init__(
        self, family: Family, device: Device, *, entities: int, steps: int, size: int, negatives: int, seed: int
    ) -> None:
        self.family, self.device, self.negatives = family, device, negatives
        self.done = 0.0
        self.random = random = np.random.default_rng(seed)
        turn = np.ones((steps, size)) if family.distance else random.normal(0, 0.05, (steps, size))
        entity = family.spread * random.standard_normal((entities, size), np.float32)
        tables = [entity, np.zeros((entities, 1)), turn, np.zeros((steps, size))]
        self._tables = Embedding(*(device.put(table.astype(np.float32, copy=False)) for table in tables))
        self._squares = Embedding(*(device.put(np.full(len(table), 1e-8, np.float32)) for table in tables))
        kept = random.random((3 * device.batch, size)) > family.dropout
        self._masks = device.put((kept / (1 - family.dropout)).astype(np.float32))

    def embedding(self) -> Embedding:
        return Embedding(*map(self.device.fetch, self._tables))

    def train(
        self, triples: np.ndarray, *, epochs: float, rate: float = 1.0, hurry: Callable[[], float] = float
    ) -> None:
        """The rate falls to 0 as `done` goes to 1. Whenever `hurry` gives a greater fraction, `done` skips ahead."""
        edges, entities = both_ways(triples), len(self._tables.entity)
        batch = min(self.device.batch, max(64, len(edges) // 8))
        chance = 0.5 / entities + 0.5 * np.bincount(edges[:, 2], minlength=entities) / len(edges)
        correction = self.device.put(np.log(chance * self.negatives).astype(np.float32))
        self.done = 0.0
        while True:
            shuffled = self.device.put(edges[self.random.permutation(len(edges))].T.copy())
            starts = range(0, len(edges), batch)
            shape = len(starts), self.negatives // 2
            drawn = [self.random.integers(entities, size=shape), edges[self.random.integers(len(edges), size=shape), 2]]
            for start, rivals in zip(starts, self.device.put(np.hstack(drawn)), strict=True):
                sources, steps, answers = shuffled[:, start : start + batch]
                self._step(sources, steps, answers, rivals, correction, rate * (1 - self.done))
                self.done = min(1, max(self.done + len(sources) / (epochs * len(edges)), hurry()))
                if self.done == 1:
                    return

    def _step(
        self, sources: Array, steps: Array, answers: Array, rivals: Array, correction: Array, rate: float
    ) -> None:
        xp, family, tables = self.device.xp, self.family, self._tables
        first = int(self.random.integers(2 * self.device.batch))
        mask = self._masks[first : first + len(sources)]
        source, turn = tables.entity[sources] * mask, tables.turn[steps]
        answer, rival = tables.entity[answers], tables.entity[rivals]
        query = family.product(xp, source, turn) + tables.shift[steps]

        right = xp.einsum("ij,ij->i", query, answer)
        right += offsets(family, answer, tables.bias[answers], xp) - correction[answers]
        wrong = query @ rival.T
        wrong += offsets(family, rival, tables.bias[rivals], xp) - correction[rivals]
        at_right, at_wrong = _softmax_gradients(xp, right[:, None], wrong)

        at_query = at_wrong @ rival + at_right * answer
        at_answer, at_rival, at_rival_bias = at_right * query, at_wrong.T @ query, at_wrong.sum(0)[:, None]
        at_answer += family.penalty(xp, answer, family.decay)
        if family.distance:
            at_answer -= at_right * answer
            at_rival -= at_rival_bias * rival
        at_source = family.product(xp, at_query, turn, undo=True)
        at_source *= mask
        at_source += family.penalty(xp, source, family.decay)
        if family.rates.turn:
            at_turn = family.product(xp, at_query, source, undo=True)
            if family.turn_decay:
                at_turn += family.penalty(xp, turn, family.turn_decay)
            self._descend("turn", steps, at_turn, rate)
        if family.rates.shift:
            self._descend("shift", steps, at_query, rate)
        for rows, gradient in [(sources, at_source), (answers, at_answer), (rivals, at_rival)]:
            self._descend("entity", rows, gradient, rate)
        self._descend("bias", xp.concatenate([answers, rivals]), xp.concatenate([at_right, at_rival_bias]), rate)

    def _descend(self, name: str, rows: Array, gradient: Array, rate: float) -> None:
        table, squares, own_rate = (getattr(part, name) for part in (self._tables, self._squares, self.family.rates))
        self.device.descend(table, squares, rows, gradient, rate * own_rate)


def _softmax_gradients(xp: Any, right: Array, wrong: Array) -> tuple[Array, Array]:
    """Of the cross-entropy, at the right answers' scores (batch, 1) and the rivals' (batch, rivals), overwritten."""
    highest = xp.maximum(xp.amax(wrong, 1)[:, None], right)
    wrong -= highest
    xp.exp(wrong, out=wrong)
    right = xp.exp(right - highest)
    total = wrong.sum(1)[:, None] + right
    wrong /= total
    return right / total - 1, wrong
