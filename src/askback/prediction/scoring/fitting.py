"""Fitting the ranker, its calibration and the judge to examples."""

from typing import NamedTuple

import numpy as np

from askback.prediction.scoring.examples import Examples, Truth
from askback.prediction.scoring.fusion import SUSPICIONS, Fusion, Suspects, calibration_inputs, judge_inputs, log_total
from askback.prediction.scoring.link_query import SHORTLIST
from askback.prediction.scoring.network import Network, Schedule, sigmoid

FOLDS = 8


class Passes(NamedTuple):
    ranker: float
    judge: float


class Fitted(NamedTuple):
    fusion: Fusion
    reciprocal_ranks: np.ndarray  # of each query
    log_odds: np.ndarray  # of each triple
    earned: np.ndarray  # by each step


def fit_fusion(
    start: Fusion,
    examples: Examples,
    negatives: np.ndarray,
    counts: np.ndarray,
    missing: float,
    passes: Passes,
    random: np.random.Generator,
) -> Fitted:
    """`negatives` are the false triples that a user gave, and `counts` the facts of each relation.

    `missing` is how many true facts the sources did not see, for each one that was held out.
    """
    ranker = _fit_ranker(start.ranker, examples, Schedule(passes.ranker, batch=32, rate=0.004), random)
    scores = _masked(ranker.score_all(examples.features), examples.sizes)
    totals = log_total(scores)
    log_shares = scores - totals[:, None]
    calibration = _calibrate(start.calibration, examples, log_shares, min(3, missing))

    of_ends = ranker.score_all(examples.ends) - totals[examples.queries]
    best = log_shares.max(axis=1)[examples.queries]
    inputs = judge_inputs(examples.ends, of_ends, best, _suspicion(examples, negatives, counts))
    schedule = Schedule(passes.judge, batch=128, rate=0.003)
    judge = _fit_judge(start.judge, inputs, examples.labels, schedule, random)
    fusion = Fusion(ranker, judge, calibration, Suspects.of(negatives, counts))
    return Fitted(
        fusion, _reciprocal_ranks(scores, examples), judge.score(inputs), _earned(examples, log_shares, 2 * len(counts))
    )


def _masked(scores: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return np.where(np.arange(SHORTLIST) < sizes[:, None], scores, -np.inf)


def _fit_ranker(start: Network, examples: Examples, schedule: Schedule, random: np.random.Generator) -> Network:
    """By cross-entropy. The answers that a shortlist missed count toward "none of these"."""

    def gradient(scores: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        scores = _masked(scores, examples.sizes[chosen])
        shares = np.exp(scores - log_total(scores)[:, None])
        return examples.weights[chosen, None] * (shares - examples.right[chosen] / examples.answers[chosen, None])

    return start.fitted(examples.features, np.flatnonzero(examples.answers), gradient, schedule, random)


def _calibrate(start: np.ndarray, examples: Examples, log_shares: np.ndarray, scale: float) -> np.ndarray:
    """Logistic regression on each query's two best candidates, by Newton's method, shrunk toward `start`.

    Some that look wrong are true, and missing from the graph. A hit on a query's *further* held-out answers shows how
    often that happens, so it counts `scale` times.
    """
    best = np.argsort(-log_shares, axis=1, kind="stable")[:, :2]
    query, place = np.nonzero((examples.answers[:, None] > 0) & (best < examples.sizes[:, None]))
    row = best[query, place]
    inputs = calibration_inputs(log_shares[query, row], examples.known[query], examples.per_source[query])
    counts = examples.weights[query] / np.sqrt(examples.answers[query]) / (1 + 2 * place)
    hits = examples.right[query, row] * (scale + (1 - scale) / examples.answers[query])
    weights, pull = start.copy(), 10
    for _ in range(12):
        p = sigmoid(inputs @ weights)
        gradient = inputs.T @ (counts * (p - hits)) + pull * (weights - start)
        curvature = (inputs.T * counts * np.maximum(p * (1 - p), 0.02)) @ inputs + pull * np.eye(len(start))
        weights -= np.linalg.solve(curvature, gradient)
    return weights


def _earned(examples: Examples, log_shares: np.ndarray, steps: int) -> np.ndarray:
    """For each step, the best record of its n surest guesses, for any n. Two misses are added, against luck."""
    asked = np.flatnonzero(examples.answers)
    asked = asked[np.argsort(-log_shares[asked].max(axis=1), kind="stable")]
    right, earned = examples.right[asked, log_shares[asked].argmax(axis=1)], np.zeros(steps)
    for step in np.unique(examples.steps[asked]).tolist():
        hits = np.cumsum(right[examples.steps[asked] == step])
        if step < steps:
            earned[step] = (hits / (np.arange(len(hits)) + 3)).max()
    return earned


def _suspicion(examples: Examples, negatives: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Each triple's is counted from other subjects' negatives, so that it cannot give away its own label."""
    inputs, triples = np.zeros((len(examples.true), SUSPICIONS)), examples.triples
    holders = examples.known[examples.queries[:, 1]]
    for fold in range(FOLDS if len(negatives) else 0):
        rows, others = triples[:, 0] % FOLDS == fold, negatives[negatives[:, 0] % FOLDS != fold]
        inputs[rows] = Suspects.of(others, counts).inputs(triples[rows, 1], triples[rows, 2], holders[rows])
    return inputs


def _fit_judge(
    start: Network, inputs: np.ndarray, labels: np.ndarray, schedule: Schedule, random: np.random.Generator
) -> Network:
    true, plausible = labels == Truth.TRUE, labels == Truth.PLAUSIBLE
    if not (true.any() and plausible.any()):
        return start
    weights = np.where(true, 0.5 / true.mean(), 0.5 / plausible.mean())

    def gradient(scores: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        return weights[chosen, None] * (sigmoid(scores) - true[chosen, None])

    return start.fitted(inputs[:, None], np.arange(len(true)), gradient, schedule, random)


def _reciprocal_ranks(scores: np.ndarray, examples: Examples) -> np.ndarray:
    """Each query's mean, with its other answers filtered out, and 0 for those that the shortlist missed."""
    ranked = np.take_along_axis(examples.right, np.argsort(-scores, axis=1, kind="stable"), axis=1)
    return (ranked / (1 + np.cumsum(~ranked, axis=1))).sum(axis=1) / np.maximum(examples.answers, 1)
