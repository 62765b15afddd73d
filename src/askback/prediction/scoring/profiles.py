"""What is worked out once for a step and kept: its paths, its dependencies, and a profile of its facts."""

from typing import NamedTuple

import numpy as np

from askback.graph.adjacency import Adjacency
from askback.prediction.scoring.dependencies import Dependencies, chance_of_agreeing, survey
from askback.prediction.scoring.edges import ANYWHERE, first_at_least, kernel, largest, pairs_of, ranges, run_end
from askback.prediction.scoring.paths import PathRules, find_rules

COMMON, SAMPLE, USUAL = 48, 300, 512
NEARLY_SINGLE = 1.5  # answers for each source
WIDE = 32  # relations that the subjects have, on average
COLUMNS_OF_WIDE = 12  # that are looked at


class Profile(NamedTuple):
    answers_by_source: np.ndarray  # how many sources have 1, 2, ... 8 or more answers
    sources_by_answer: np.ndarray  # and the reverse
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
    def is_single(self) -> bool:
        """Whether few sources have more than one answer."""
        return self.per_source < NEARLY_SINGLE

    @property
    def alternatives(self) -> float:
        """How many values an answer could have, those not yet seen included."""
        return float(self.sizes[2] / (1 - self.novelty) ** 2)

    @property
    def exclusive(self) -> bool:
        """Whether so far an answer belongs to one source alone, as a capital or an e-mail address does."""
        return bool(self.sizes[3] >= 0.97 * self.sizes[2])

    @property
    def fans_out(self) -> bool:
        """Whether a source has many more answers than an answer has sources, as a country has citizens."""
        return self.per_source > 2 * self.per_answer

    @property
    def shared(self) -> np.ndarray:
        """The common answers that more than one source has."""
        return self.common[: self.sizes[2] - self.sizes[3]]

    def another(self, known: int) -> float:
        """The share of sources with at least `known` answers that have more."""
        return _share_beyond(self.answers_by_source, known)

    def another_holder(self, known: int) -> float:
        """The share of answers with at least `known` sources that have more."""
        return _share_beyond(self.sources_by_answer, known)

    @property
    def novelty(self) -> float:
        """The chance that the next answer is one that no source has yet (Good and Turing)."""
        return float((self.sizes[3] + 0.5) / (self.sizes[0] + 1))


def _share_beyond(histogram: np.ndarray, count: int) -> float:
    at = min(count, len(histogram) - 1)
    return float((histogram[at:].sum() + 0.5) / (histogram[at - 1 :].sum() + 1))


class Study(NamedTuple):
    rules: PathRules
    profile: Profile
    dependencies: Dependencies


def study(
    adjacency: Adjacency, step: int, *, steps: int, effort: float, seed: int, within: np.ndarray = ANYWHERE
) -> Study:
    """`steps` is how many kinds of step there are. The result depends on the facts and the seed alone.

    Sources are `within` a mask.
    """
    pairs = all_pairs(adjacency, step)
    pairs = pairs[within[pairs[:, 0]]] if len(within) else pairs
    chance = chance_of_agreeing(pairs)
    dependencies = survey(adjacency, step, steps, chance, within)[0]
    columns = None
    if _is_in_wide_table(adjacency, pairs[:, step & 1]):
        columns = dependencies.telling(COLUMNS_OF_WIDE // 3)
    rules = find_rules(adjacency, step, pairs, steps=steps, effort=effort, seed=seed, chance=chance, columns=columns)
    return Study(rules, profile_of(adjacency, pairs), dependencies)


def all_pairs(adjacency: Adjacency, step: int) -> np.ndarray:
    """Every (source, answer), sorted."""
    return np.column_stack(pairs_of(adjacency, np.arange(len(adjacency.start)), step))


@kernel
def relations_of(adjacency: Adjacency, subject: int) -> int:
    start, end, edges = adjacency
    low, count = start[subject], 0
    while low < end[subject]:
        step = edges[low] >> 32
        low, count = run_end(edges, low, end[subject], step), count + 1 - (step & 1)
    return count


def _is_in_wide_table(adjacency: Adjacency, subjects: np.ndarray) -> bool:
    sample = subjects[:: 1 + len(subjects) // 8].tolist()
    return sum(relations_of(adjacency, subject) for subject in sample) > WIDE * len(sample)


def profile_of(adjacency: Adjacency, pairs: np.ndarray) -> Profile:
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
        np.bincount(np.minimum(per_answer, 8), minlength=9)[1:],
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
                at = first_at_least(usual, np.int64(0), len(usual), taken)
                share = shares[at] if at < len(usual) and usual[at] == taken else 0.0
                kinds, total, least = kinds + 1, total + share, min(least, share)
            low = past
        table[i, 3], table[i, 4] = (total + 0.2) / (kinds + 1), least
    return table
