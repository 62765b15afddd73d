"""A rule as ids, and what a query must leave out once someone has vetoed it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from askback.graph.adjacency import Adjacency
from askback.prediction.scoring.dependencies import NO_ANSWER
from askback.prediction.scoring.paths import is_by_trait, lengths
from askback.prediction.scoring.walks import LONGEST, arrivals

BY_TRAIT = 3  # steps: to a shared value, on to a peer, and to its answer


class HornRule(NamedTuple):
    """One of four forms, which conclude that X has the relation to:

    - where `path` leads from X;
    - `answer`, if the one step of `path` leads from X to `value`;
    - nothing, on the same condition, where `answer` is NO_ANSWER;
    - `answer`, on no condition, where `path` is empty.
    """

    relation: int
    path: tuple[int, ...]
    value: int | None = None
    answer: int | None = None

    @property
    def padded(self) -> np.ndarray:
        return np.array([[*self.path, *[-1] * (LONGEST - len(self.path))]])

    def guesses(self, adjacency: Adjacency, source: int, step: int) -> np.ndarray:
        """What it puts forward for a query from either end."""
        if self.answer is None:
            path = tuple(taken ^ 1 for taken in self.path[::-1]) if step & 1 else self.path
            return arrivals(adjacency, self._replace(path=path).padded, source)[1]
        members = None if self.value is None else adjacency.neighbours(self.value, self.path[0] ^ 1)
        if step & 1:
            return members if members is not None and source == self.answer else np.zeros(0, np.int64)
        return np.array([self.answer] * (members is None or source in members), np.int64)


class Vetoed(NamedTuple):
    """A vetoed rule must not come back in other words. So where it would fire, the longer paths and the similar cases
    that start from the same fact are left out with it, and the embeddings are not asked about its guesses."""

    paths: np.ndarray  # a mask
    columns: list[int]  # whose traits may not vote
    guesses: list[int]
    common: list[int]  # answers that gain nothing from being common
    absences: list[int]  # traits that do not show that the relation is inapplicable

    @classmethod
    def of(cls, rules: Sequence[HornRule], adjacency: Adjacency, source: int, step: int, paths: np.ndarray) -> "Vetoed":
        vetoed, length = cls(np.zeros(len(paths), bool), [], [], [], []), lengths(paths)
        if step & 1 and rules:  # as from the subject
            places = length[:, None] - 1 - np.arange(LONGEST)
            paths = np.where(places >= 0, np.take_along_axis(paths, places.clip(0), axis=1) ^ 1, -1)
        for rule in rules:
            if rule.answer == NO_ANSWER and rule.value is not None:
                vetoed.absences.extend([rule.path[0] << 32 | rule.value] * (not step & 1))
            elif guesses := rule.guesses(adjacency, source, step).tolist():
                vetoed.guesses.extend(guesses)
                if not rule.path:
                    vetoed.common.extend(guesses)
                    continue
                own = len(rule.path) if rule.answer is None else BY_TRAIT - 1
                vetoed.paths[(paths[:, 0] == rule.path[0]) & (length > own)] = True
                vetoed.paths[(paths == rule.padded).all(axis=1) & (rule.answer is None)] = True
                if not step & 1 and (own < BY_TRAIT or is_by_trait(rule.padded, step)[0]):
                    vetoed.columns.append(rule.path[0])
        return vetoed


NOTHING_VETOED = Vetoed(np.zeros(0, bool), [], [], [], [])
