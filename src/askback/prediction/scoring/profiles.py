"""What is worked out once for a step and kept: its paths, and a profile of its facts."""

from typing import NamedTuple

import numpy as np

from askback.graph.adjacency import Adjacency
from askback.prediction.scoring.edges import first_at_least, kernel, largest, pairs_of, ranges, run_end
from askback.prediction.scoring.paths import PathRules, find_rules

COMMON, SAMPLE, USUAL = 48, 300, 512


class Profile(NamedTuple):
    answers_by_source: np.ndarray  # how many sources have 1, 2, ... 8 or more answers
    sizes: np.ndarray  # facts, sources, distinct answers, and answers that only one source has
    common: np.ndarray  # the most frequent answers
    usual_steps: np.ndarray  # the steps that the answers take, sorted
    usual_shares: np.ndarray  # and the share of answers that take each

    @property
    def per_source(self) -> float:
        return float((self.sizes[0] + 1) / (self.sizes[1] + 1))

    @property
    def per_answer(self) -> float:
        return float((self.sizes[0] + 1) / (self.sizes[2] + 1))

    @property
    def exclusive(self) -> bool:
        """Whether so far an answer belongs to one source alone, as a capital or an e-mail address does."""
        return bool(self.sizes[3] >= 0.97 * self.sizes[2])

    @property
    def is_wide(self) -> bool:
        """Whether a source has many more answers than an answer has sources, as a country has citizens."""
        return self.per_source > 2 * self.per_answer

    @property
    def shared(self) -> np.ndarray:
        """The common answers that more than one source has."""
        return self.common[: self.sizes[2] - self.sizes[3]]

    def another(self, known: int) -> float:
        """The share of sources with at least `known` answers that have more."""
        at = min(known, len(self.answers_by_source) - 1)
        return float((self.answers_by_source[at:].sum() + 0.5) / (self.answers_by_source[at - 1 :].sum() + 1))

    @property
    def novelty(self) -> float:
        """The chance that the next answer is one that no source has yet (Good and Turing)."""
        return float((self.sizes[3] + 0.5) / (self.sizes[0] + 1))


class Study(NamedTuple):
    rules: PathRules
    profile: Profile


def study(adjacency: Adjacency, step: int, *, steps: int, effort: float, seed: int) -> Study:
    """`steps` is how many kinds of step there are. The result depends on the facts and the seed alone."""
    pairs = np.column_stack(pairs_of(adjacency, np.arange(len(adjacency.start)), step))
    return Study(find_rules(adjacency, step, pairs, steps=steps, effort=effort, seed=seed), _profile(adjacency, pairs))


def _profile(adjacency: Adjacency, pairs: np.ndarray) -> Profile:
    per_source = np.unique(pairs[:, 0], return_counts=True)[1]
    answers, per_answer = np.unique(pairs[:, 1], return_counts=True)
    sample = answers[:: 1 + len(answers) // SAMPLE]
    degrees = adjacency.end[sample] - adjacency.start[sample]
    steps = adjacency.edges[ranges(adjacency.start[sample], degrees)] >> 32
    first_of_its_kind = np.diff(steps, prepend=-1) != 0
    first_of_its_kind[np.cumsum(degrees) - degrees] = True
    usual, takers = np.unique(steps[first_of_its_kind], return_counts=True)
    kept = np.sort(largest(takers, USUAL))
    return Profile(
        np.bincount(np.minimum(per_source, 8), minlength=9)[1:],
        np.array([len(pairs), len(per_source), len(answers), np.count_nonzero(per_answer == 1)]),
        answers[largest(per_answer, COMMON)],
        usual[kept],
        (takers[kept] / (len(sample) + 1)).astype(np.float32),
    )


@kernel
def describe(
    adjacency: Adjacency, source: int, step: int, entities: np.ndarray, usual: np.ndarray, shares: np.ndarray
) -> np.ndarray:
    """For each entity: how many sources have it as an answer, its degree, its edges to the source, and the mean and
    least share of the step's answers that take each of its other steps."""
    start, end, edges = adjacency
    table = np.zeros((len(entities), 5), np.float32)
    for i in range(len(entities)):
        low, high = start[entities[i]], end[entities[i]]
        table[i, 1] = high - low
        kinds, total, least = 0, 0.0, 1.0
        while low < high:
            taken = edges[low] >> 32
            past = run_end(edges, low, high, taken)
            at = first_at_least(edges, low, past, taken << 32 | source)
            table[i, 2] += at < past and edges[at] == taken << 32 | source
            if taken == step ^ 1:
                table[i, 0] = past - low
            else:
                at = first_at_least(usual, np.int64(0), len(usual), taken)  # type: ignore[arg-type]
                share = shares[at] if at < len(usual) and usual[at] == taken else 0.0
                kinds, total, least = kinds + 1, total + share, min(least, share)
            low = past
        table[i, 3], table[i, 4] = (total + 0.2) / (kinds + 1), least
    return table
