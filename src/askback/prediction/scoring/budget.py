"""How much work a graph is worth, and the clock that cuts it short."""

import threading
import time
from typing import NamedTuple

import numpy as np

FACTS_A_SECOND = 100_000  # times epochs; about twice what two cores do
MOST_EPOCHS = 300  # past this, nothing more is learnt
LONGEST_VECTOR, MOST_NEGATIVES = 1024, 4096
COORDINATES = 16_000_000  # of all entities: each prediction reads them


class Effort(NamedTuple):
    """Of one embedding."""

    size: int  # of a vector
    negatives: int
    epochs: float


class Plan(NamedTuple):
    entities: int
    relations: int
    transe: Effort
    complex: Effort
    sparse: bool
    held_out: int  # facts, in each round
    rounds: int  # a small graph gives too few examples in one
    thoroughness: float = 1.0  # scales the samples that paths are counted on, and the held-out facts that are tried
    learning: float = 0.65  # the share of a round's time that the sources get

    @classmethod
    def of(cls, facts: int, entities: int, relations: int) -> "Plan":
        held_out, sparse = min(facts // 10, max(2000, facts // 20), 20_000), facts < 4 * entities
        size = 32 if entities > 400_000 else 64 if entities > 60_000 or facts < 5000 else 128
        negatives = 64 if entities < 500 else 512 if entities > 5000 and 150_000 < facts < 1_000_000 else 256
        epochs = float(np.clip(8 * (270_000 / facts) ** 0.5, 3, 50))
        efforts = Effort(size, negatives, epochs), Effort(size, min(256, negatives), epochs * (1 if sparse else 0.6))
        return cls(entities, relations, *efforts, sparse, held_out, rounds=min(3, max(1, 600 // held_out)))

    def stretched(self, facts: int, seconds: float | None) -> "Plan":
        """To fill more time than it would take: more epochs, larger samples and, for ComplEx, which alone gains by
        them, longer vectors and more rivals.

        The estimate errs toward too much work, since the clock cuts each stage short.
        """
        slack = (seconds or 0) * FACTS_A_SECOND / (facts * self.transe.epochs * self.rounds)
        if slack <= 1:
            return self
        epochs = min(MOST_EPOCHS, self.transe.epochs * slack)
        return self._replace(
            transe=self.transe._replace(epochs=epochs),
            complex=self._widened(2 if slack >= 6 else 1, epochs),
            thoroughness=min(3, slack**0.5),
            learning=0.85 - 0.2 / slack,
        )

    def accelerated(self) -> "Plan":
        """For a GPU, where a step takes about as long however large it is."""
        epochs = min(MOST_EPOCHS, 3 * self.transe.epochs)
        return self._replace(transe=self.transe._replace(epochs=epochs), complex=self._widened(8, epochs))

    def _widened(self, times: int, epochs: float) -> Effort:
        size, negatives, _ = self.complex
        most = max(size, min(LONGEST_VECTOR, COORDINATES // self.entities // 32 * 32))
        return Effort(min(size * times, most), min(negatives * times * min(2, times), MOST_NEGATIVES), epochs)


def path_effort(facts_of_relation: int, facts: int) -> float:
    """The scale of a relation's samples. Those that hold most of the facts draw most of the questions."""
    return float(np.clip(4 * (facts_of_relation / max(1, facts)) ** 0.5, 0.2, 3))


class Clock:
    """With no limit, nothing is ever late, and the work done depends on the graph and the seed alone."""

    def __init__(self, seconds: float | None) -> None:
        self._start, self._seconds = time.monotonic(), seconds
        self.stopped = threading.Event()  # tells other threads to give up

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._start

    @property
    def used(self) -> float:
        """The share of the time that has gone."""
        return np.inf if self.stopped.is_set() else self.elapsed / self._seconds if self._seconds else 0.0

    def through(self, first: float, last: float) -> float:
        """How far the clock is through the stage that runs between these shares."""
        return np.inf if self.stopped.is_set() else (self.used - first) / max(last - first, 1e-3)

    def until(self, share: float) -> "Stage":
        return Stage(self, self.used, share)


class Stage(NamedTuple):
    clock: Clock
    first: float
    last: float

    def through(self) -> float:
        return self.clock.through(self.first, self.last)

    def is_over(self) -> bool:
        return self.clock.used >= self.last

    def part(self, share: float) -> "Stage":
        """From now, for a share of the time that this has left."""
        now = self.clock.used
        return Stage(self.clock, now, now + share * (self.last - now))
