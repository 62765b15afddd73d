"""A small neural network over a row of features, and its training by Adam (Kingma and Ba, 2015).

Scoring a shortlist is three matrix products, which take microseconds, and a network fitted on one graph is a good start
for the next.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

HIDDEN = 64, 32
CHUNK = 256  # examples scored at once

# From the scores of some examples (examples, rows) and their positions, to the loss's gradient at those scores.
Loss = Callable[[np.ndarray, np.ndarray], np.ndarray]


class Schedule(NamedTuple):
    passes: float
    batch: int
    rate: float


class Network(NamedTuple):
    first: np.ndarray
    first_bias: np.ndarray
    second: np.ndarray
    second_bias: np.ndarray
    last: np.ndarray
    last_bias: np.ndarray

    @classmethod
    def random(cls, features: int, random: np.random.Generator) -> "Network":
        arrays = []
        for inputs, outputs in pairwise([features, *HIDDEN, 1]):
            arrays += [random.normal(0, 0.5 * inputs**-0.5, (inputs, outputs)), np.zeros(outputs)]
        return cls(*(array.astype(np.float32) for array in arrays))

    def score(self, rows: np.ndarray) -> np.ndarray:
        """(rows, features) to (rows,)."""
        return self._forward(rows)[2]

    def score_all(self, examples: np.ndarray) -> np.ndarray:
        """(examples, rows, features) to (examples, rows)."""
        parts = np.array_split(examples, 1 + len(examples) // CHUNK)
        scores = [self.score(part.reshape(-1, examples.shape[2])) for part in parts]
        return np.concatenate(scores).reshape(examples.shape[:2])

    def fitted(
        self, examples: np.ndarray, among: np.ndarray, loss: Loss, schedule: Schedule, random: np.random.Generator
    ) -> "Network":
        """Improved on the examples at `among`. The weights decay toward these, so few examples cannot lead them far."""
        if not len(among):
            return self
        network = Network(*(array.copy() for array in self))
        means, squares = ([np.zeros_like(array) for array in self] for _ in range(2))
        updates, pull = 50 + int(schedule.passes * len(among) / schedule.batch), 10 / len(among)
        for update in range(1, updates + 1):
            chosen = among[random.integers(len(among), size=schedule.batch)]
            gradients = network._gradients(examples[chosen], chosen, loss)
            pace = schedule.rate * min(1, update / 30) * (1 - update / (updates + 1)) * (1 - 0.99**update) ** 0.5
            for weights, origin, gradient, mean, square in zip(network, self, gradients, means, squares, strict=True):
                gradient += pull * (weights - origin)
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient * gradient - square)
                weights -= pace * mean / (np.sqrt(square) + 1e-5)
        return network

    def _forward(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        one = np.maximum(rows @ self.first + self.first_bias, 0)
        two = np.maximum(one @ self.second + self.second_bias, 0)
        return one, two, (two @ self.last + self.last_bias)[:, 0]

    def _gradients(self, examples: np.ndarray, chosen: np.ndarray, loss: Loss) -> list[np.ndarray]:
        rows = examples.reshape(-1, examples.shape[2])
        one, two, scores = self._forward(rows)
        at_last = (loss(scores.reshape(len(chosen), -1), chosen) / len(chosen)).astype(np.float32).reshape(-1, 1)
        at_two = at_last * self.last.T * (two > 0)
        at_one = at_two @ self.second.T * (one > 0)
        return [rows.T @ at_one, at_one.sum(0), one.T @ at_two, at_two.sum(0), two.T @ at_last, at_last.sum(0)]


def sigmoid(logits: np.ndarray | float) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logits))
