"""How far counts can be trusted: what a rule that held so often has earned, and whether a group lacks a relation."""

from math import exp, lgamma, log
from typing import Any, TypeVar

import numpy as np
from numba.extending import register_jitable

from askback.prediction.scoring.edges import kernel

CAUTION, BOLD = 0.8, 0.7  # standard errors, and the share from which all of them are taken off
EVENNESS = 8.0  # of groups in how many of their members have a relation: a Beta distribution's a + b
STRAYS = 0.02  # where a relation does not apply, it is still found at this share of its usual rate
SELDOM_INAPPLICABLE = 0.02  # the prior odds that it does not apply to a given group

Counts = TypeVar("Counts", float, np.ndarray)


@register_jitable
def succession(hits: Counts, cases: Counts) -> Counts:
    """The chance of a hit in the next case, under Jeffreys's prior: 1 of 1 gives 0.75, and 49 of 49 give 0.99."""
    return (hits + 0.5) / (cases + 1)


@register_jitable
def cautious(share: Any, cases: Any) -> Any:
    """A share seen in so many cases, less most of a standard error. A modest claim has less to earn than a bold one."""
    return share - CAUTION * np.minimum(1.0, share / BOLD) * np.sqrt(share * (1 - share) / (cases + 2))


@kernel
def significance(hits: float, cases: float, chance: float, tried: float) -> float:
    """The probability that a rule is no accident, if any guess is right by `chance` and so many rules were `tried`."""
    if hits <= chance * cases:
        return 0.0
    chance = min(max(chance, 1e-9), 1 - 1e-9)
    by_luck = hits * log(chance) + (cases - hits) * log(1 - chance)
    return 1 / (1 + tried * exp(min(50.0, by_luck - _log_likelihood(hits, cases, 0.5, 0.5))))


@kernel
def applicability(takers: float, peers: float, usual: float) -> float:
    """The probability that a relation applies to a group, where so many of its peers have it and `usual` is the share
    in groups that it does apply to. It is 1 unless they fall far short."""
    if peers < 2 or takers >= usual * peers / 5:
        return 1.0
    usual = min(usual, 0.98)
    applies = _log_likelihood(takers, peers, EVENNESS * usual, EVENNESS * (1 - usual))
    does_not = _log_likelihood(takers, peers, 2 * EVENNESS * STRAYS * usual, 2 * EVENNESS)
    probability = 1 / (1 + SELDOM_INAPPLICABLE * exp(min(50.0, does_not - applies)))
    return min(1.0, max(2 * probability, takers / peers))


@kernel
def significances(hits: np.ndarray, cases: np.ndarray, chance: np.ndarray, tried: np.ndarray) -> np.ndarray:
    return np.array([significance(hits[i], cases[i], chance[i], tried[i]) for i in range(len(hits))])


@kernel
def applicabilities(takers: np.ndarray, peers: np.ndarray, usual: np.ndarray) -> np.ndarray:
    return np.array([applicability(takers[i], peers[i], usual[i]) for i in range(len(takers))])


@kernel
def _log_likelihood(hits: float, cases: float, a: float, b: float) -> float:
    """Of one sequence of hits and misses, whose rate is drawn from Beta(a, b)."""
    return lgamma(hits + a) + lgamma(cases - hits + b) - lgamma(cases + a + b) - lgamma(a) - lgamma(b) + lgamma(a + b)
