"""Fitting the ranker, its calibration and the judge to examples."""

from typing import NamedTuple

import numpy as np

from askback.reasoning import network
from askback.reasoning.examples import Examples
from askback.reasoning.fusion import Fusion, Suspects, calibration_inputs, judge_inputs, log_total
from askback.reasoning.network import Network, sigmoid
from askback.reasoning.query import SHORTLIST

FOLDS = 8


class Fitted(NamedTuple):
    fusion: Fusion
    reciprocal_ranks: np.ndarray  # of each query
    log_odds: np.ndarray  # of each triple


def fit_fusion(
    start: Fusion,
    examples: Examples,
    *,
    negatives: np.ndarray,
    facts: int,
    step_count: int,
    passes: float,
    random: np.random.Generator,
) -> Fitted:
    """With a `step_count` of 0, the fusion treats all steps alike, and so suits any graph."""
    ranker = _fit_ranker(start.ranker, examples, step_count, passes, random)
    scores = _masked(ranker.scores(examples.features, examples.steps), examples.sizes)
    totals = log_total(scores)
    calibration = _calibrate(start.calibration, examples, scores - totals[:, None])

    ends = examples.queries
    of_ends = ranker.scores(examples.ends.reshape(ends.size, 1, -1), examples.steps[ends.ravel()]).reshape(ends.shape)
    inputs = judge_inputs(
        examples.ends,
        of_ends - totals[ends],
        (scores.max(axis=1) - totals)[ends],
        _suspicion(examples, negatives, facts),
    )
    judge = _fit_judge(start.judge, inputs, examples.steps[ends[:, 0]], examples.true, step_count, passes, random)
    return Fitted(
        Fusion(ranker, judge, calibration, Suspects.of(negatives, facts)),
        reciprocal_ranks(scores, examples.right, examples.answers),
        judge.scores(inputs[:, None], examples.steps[ends[:, 0]])[:, 0],
    )


def _suspicion(examples: Examples, negatives: np.ndarray, facts: int) -> np.ndarray:
    """Each triple's is counted from other subjects' negatives, so that it cannot give away its own label."""
    inputs, triples = np.zeros((len(examples.true), 2)), examples.triples
    holders = examples.known[examples.queries[:, 1]]
    for fold in range(FOLDS):
        rows, others = triples[:, 0] % FOLDS == fold, negatives[negatives[:, 0] % FOLDS != fold]
        inputs[rows] = Suspects.of(others, facts).inputs(triples[rows, 1], triples[rows, 2], holders[rows])
    return inputs


def reciprocal_ranks(scores: np.ndarray, right: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """Each query's mean, with its other answers filtered out, and 0 for those that the shortlist missed."""
    ranked = np.take_along_axis(right, np.argsort(-scores, axis=1, kind="stable"), axis=1)
    return (ranked / (1 + np.cumsum(~ranked, axis=1))).sum(axis=1) / np.maximum(answers, 1)


def _masked(scores: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return np.where(np.arange(SHORTLIST) < sizes[:, None], scores, -np.inf)


def _fit_ranker(
    start: Network, examples: Examples, step_count: int, passes: float, random: np.random.Generator
) -> Network:
    weights = examples.weights

    def gradient(scores: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        scores = _masked(scores, examples.sizes[chosen])
        shares = np.exp(scores - log_total(scores)[:, None])
        return weights[chosen, None] * (shares - examples.right[chosen] / examples.answers[chosen, None])

    among = np.flatnonzero(examples.answers)
    updates = int(passes * len(among) / 32) + 50
    return network.fit(
        start,
        examples.features,
        examples.steps,
        gradient,
        among=among,
        step_count=step_count,
        updates=updates,
        batch=32,
        rate=0.004,
        random=random,
    )


def _calibrate(start: np.ndarray, examples: Examples, log_shares: np.ndarray) -> np.ndarray:
    """Logistic regression on each query's two best candidates, by Newton's method, shrunk toward `start`."""
    best = np.argsort(-log_shares, axis=1, kind="stable")[:, :2]
    query, place = np.nonzero((examples.answers[:, None] > 0) & (best < examples.sizes[:, None]))
    row = best[query, place]
    inputs = calibration_inputs(log_shares[query, row], examples.known[query], examples.per_source[query])
    counts = examples.weights[query] / np.sqrt(examples.answers[query]) / (1 + 2 * place)
    weights, pull = start.copy(), 10
    for _ in range(12):
        p = sigmoid(inputs @ weights)
        gradient = inputs.T @ (counts * (p - examples.right[query, row])) + pull * (weights - start)
        curvature = (inputs.T * counts * np.maximum(p * (1 - p), 0.02)) @ inputs + pull * np.eye(len(start))
        weights -= np.linalg.solve(curvature, gradient)
    return weights


def _fit_judge(
    start: Network,
    inputs: np.ndarray,
    steps: np.ndarray,
    true: np.ndarray,
    step_count: int,
    passes: float,
    random: np.random.Generator,
) -> Network:
    if true.all():
        return start
    weights = np.where(true, 0.5 / true.mean(), 0.5 / (1 - true.mean()))  # as if half were true

    def gradient(scores: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        return weights[chosen, None] * (sigmoid(scores) - true[chosen, None])

    return network.fit(
        start,
        inputs[:, None],
        steps,
        gradient,
        among=np.arange(len(true)),
        step_count=step_count,
        updates=int(2 * passes * len(true) / 128) + 50,
        batch=128,
        rate=0.003,
        random=random,
    )
