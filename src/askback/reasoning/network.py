"""A small neural network over a row of features, and its training by Adam (Kingma and Ba, 2015).

Scoring a shortlist is three matrix products, which take microseconds, and a network fitted on one graph is a good start
for the next.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

HIDDEN = 64, 32

# From the scores of some examples (examples, rows) and their positions, to the loss's gradient at those scores.
Loss = Callable[[np.ndarray, np.ndarray], np.ndarray]


class Network(NamedTuple):
    first: np.ndarray
    first_bias: np.ndarray
    second: np.ndarray
    second_bias: np.ndarray
    last: np.ndarray
    last_bias: np.ndarray
    by_step: np.ndarray  # a further first bias for each step that it was fitted on

    @classmethod
    def random(cls, features: int, random: np.random.Generator) -> "Network":
        sizes = features, *HIDDEN
        arrays = [
            array
            for inputs, outputs in zip(sizes, (*HIDDEN, 1), strict=True)
            for array in (random.normal(0, 0.5 * inputs**-0.5, (inputs, outputs)), np.zeros(outputs))
        ]
        return cls(*(array.astype(np.float32) for array in [*arrays, np.zeros((0, HIDDEN[0]))]))

    def score(self, rows: np.ndarray, step: int) -> np.ndarray:
        return self._forward(rows[None], self.by_step[step : step + 1] if step < len(self.by_step) else None)[2][0]

    def scores(self, examples: np.ndarray, steps: np.ndarray) -> np.ndarray:
        """(examples, rows, features) to (examples, rows)."""
        parts = [slice(at, at + 256) for at in range(0, len(examples), 256)]
        biases = (self.by_step[steps[part]] if len(self.by_step) else None for part in parts)
        return np.concatenate(
            [self._forward(examples[part], bias)[2] for part, bias in zip(parts, biases, strict=True)]
        )

    def _forward(self, examples: np.ndarray, bias: np.ndarray | None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        count, rows, features = examples.shape
        one = (examples.reshape(-1, features) @ self.first).reshape(count, rows, HIDDEN[0])
        one += self.first_bias if bias is None else (self.first_bias + bias)[:, None]
        one = np.maximum(one, 0, out=one).reshape(-1, HIDDEN[0])
        two = np.maximum(one @ self.second + self.second_bias, 0)
        return one, two, (two @ self.last + self.last_bias).reshape(count, rows)

    def _gradients(self, examples: np.ndarray, steps: np.ndarray, chosen: np.ndarray, loss: Loss) -> list[np.ndarray]:
        one, two, scores = self._forward(examples, self.by_step[steps] if len(self.by_step) else None)
        at_last = (loss(scores, chosen) / len(chosen)).astype(np.float32).reshape(-1, 1)
        at_two = at_last * self.last.T * (two > 0)
        at_one = at_two @ self.second.T
        at_one *= one > 0
        by_example, by_step = at_one.reshape(*scores.shape, -1).sum(axis=1), np.zeros_like(self.by_step)
        if len(by_step):
            np.add.at(by_step, steps, by_example)
        first = examples.reshape(len(one), -1).T @ at_one
        return [first, by_example.sum(0), one.T @ at_two, at_two.sum(0), two.T @ at_last, at_last.sum(0), by_step]


def fit(
    start: Network,
    examples: np.ndarray,
    steps: np.ndarray,
    loss: Loss,
    *,
    among: np.ndarray,
    step_count: int,
    updates: int,
    batch: int,
    rate: float,
    random: np.random.Generator,
) -> Network:
    """Improve `start` on the examples `among`. The weights decay toward it, so few examples cannot lead them far."""
    anchor = start._replace(by_step=np.zeros((step_count, HIDDEN[0]), np.float32))
    network = Network(*(array.copy() for array in anchor))
    means, squares = ([np.zeros_like(array) for array in network] for _ in range(2))
    pull = 10 / len(among)
    for update in range(1, updates + 1):
        chosen = among[random.integers(len(among), size=batch)]
        gradients = network._gradients(examples[chosen], steps[chosen], chosen, loss)
        pace = rate * min(1, update / 30) * (1 - update / (updates + 1)) * (1 - 0.99**update) ** 0.5
        for weights, origin, gradient, mean, square in zip(network, anchor, gradients, means, squares, strict=True):
            gradient += pull * (weights - origin)
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            weights -= pace * mean / (np.sqrt(square) + 1e-5)
    return network


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)
