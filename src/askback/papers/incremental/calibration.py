"""Probabilities for a model that gives only distances. The paper has none, but the dialogue needs them to decide.

Each number is fitted on held-out facts and pulled toward ignorance, so a small graph claims little.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, log_expit, logsumexp

from askback.prediction.scoring.edges import largest

SHORTLIST = 100


class Standing(NamedTuple):
    """How one answer fares among a query's candidates."""

    rank: int
    leads: np.ndarray  # of the shortlist's scores over its own

    @classmethod
    def of(cls, score: float, candidates: np.ndarray) -> "Standing":
        return cls(1 + int(np.sum(candidates > score)), candidates[largest(candidates, SHORTLIST)] - score)


Ends = tuple[Standing, Standing]  # a triple's object, and its subject


class Calibration(NamedTuple):
    sharpness: float  # of the softmax over the shortlist
    trust: float  # that the shortlist has the answer
    weights: Sequence[float]  # of a logistic regression on a triple's two ranks

    @classmethod
    def fit(cls, true: Sequence[Ends], false: Sequence[Ends]) -> "Calibration":
        listed = [standing.leads for ends in true for standing in ends if standing.rank <= SHORTLIST]
        sharpness = minimize_scalar(
            lambda sharpness: sum(logsumexp(sharpness * leads) for leads in listed) + sharpness**2, bounds=(0, 10)
        )
        signed = np.array([*map(_features, true), *(-_features(ends) for ends in false)]).reshape(-1, 3)
        if not true or not false:  # one label alone would teach it always to give that label
            signed = signed[:0]
        weights = minimize(lambda weights: weights @ weights / 2 - log_expit(signed @ weights).sum(), np.zeros(3))
        return cls(float(sharpness.x), len(listed) / (2 * len(true) + 10), weights.x.tolist())

    def of_answers(self, scores: np.ndarray) -> np.ndarray:
        """That each candidate is the missing answer. They come best first, and include the shortlist."""
        logits = self.sharpness * scores.astype(float)
        return self.trust * np.exp(logits - logsumexp(logits[:SHORTLIST]))

    def of_triple(self, ends: Ends) -> float:
        return float(expit(_features(ends) @ self.weights))


def _features(ends: Ends) -> np.ndarray:
    return np.array([1, *np.log(sorted(standing.rank for standing in ends))])
