"""What an entity's other facts say of one step: whether it takes the step at all, and to where.

A *trait* is one edge, such as "role: Router". Its *group* is the entities that have it, and its *column* is its step.
A *taker* is an entity that takes the step. One pass over every group gives each column's figures, as a table's
functional dependencies would, and the rules with constants: "role: Router, so platform: IOS".
"""

from typing import NamedTuple

import numpy as np

from askback.graph.adjacency import NEIGHBOUR, Adjacency
from askback.prediction.scoring.confidence import applicabilities, cautious, significance, significances, succession
from askback.prediction.scoring.edges import ANYWHERE, is_within, kernel, largest, pairs_of, run_end, spans

COLUMNS = 512  # kept for one step
ANSWERS = 24  # of one taker; past this, an even sample is counted
NO_ANSWER = -1
INDEPENDENT = 100.0  # the `inertia` of a column that says nothing of the step
SELDOM_DEPENDENT = 3.0  # the prior odds against a dependency, for each column that could be one
UNMEASURED = 4.0  # and of one that was not counted
SMALLEST_LACKING = 4  # members of a group that may be said to lack the step


class Dependencies(NamedTuple):
    """A row for each column, in the order of their steps."""

    columns: np.ndarray
    members: np.ndarray  # entities that have the column
    takers: np.ndarray  # of those
    coverage: np.ndarray  # the share of a taker's group that are takers too
    inertia: np.ndarray  # the cases that it takes for a group's own answers to outweigh the common ones
    groups: np.ndarray  # with two takers or more

    @property
    def tried(self) -> float:
        """How many rules with constants compete."""
        return 1 + float(self.groups.sum())

    def of(self, field: np.ndarray, steps: np.ndarray, default: float) -> np.ndarray:
        """A field's value for each of these steps."""
        if not len(self.columns):
            return np.full(len(steps), float(default))
        rows = self.columns.searchsorted(steps) % len(self.columns)
        return np.where(self.columns[rows] == steps, field[rows].astype(float), default)

    def telling(self, count: int) -> np.ndarray:
        """The columns that say most of the answer."""
        return self.columns[largest(-self.inertia, count)]


class ConstantRules(NamedTuple):
    """A row for each group in which most takers share an answer, or in which there is hardly a taker."""

    traits: np.ndarray
    answers: np.ndarray  # NO_ANSWER in the second case
    hits: np.ndarray  # takers with that answer
    takers: np.ndarray
    members: np.ndarray

    def only(self, rows: np.ndarray) -> "ConstantRules":
        return ConstantRules(*(field[rows] for field in self))

    def merits(self, dependencies: Dependencies, common: np.ndarray, *, without: int = 0) -> np.ndarray:
        """How sure each is of one more member, leaving out so many exceptions. `common` is each answer's share."""
        columns, takers = self.traits >> 32, np.maximum(self.takers - without, self.hits).astype(float)
        inertia = dependencies.of(dependencies.inertia, columns, INDEPENDENT)
        usual = dependencies.of(dependencies.coverage, columns, 0)
        lacks = 1 - applicabilities(takers, self.members - float(without), usual)
        has = _each_earned(self.hits.astype(float), takers, common, inertia, dependencies.tried)
        return np.where(self.answers == NO_ANSWER, lacks, has)

    def exceptions(self, adjacency: Adjacency, row: int, step: int) -> np.ndarray:
        """The (source, answer) pairs of the group's takers that do not have the rule's answer."""
        trait = int(self.traits[row])
        group = adjacency.neighbours(trait & NEIGHBOUR, trait >> 32 ^ 1)
        places, answers = pairs_of(adjacency, group, step)
        keeps = np.zeros(len(group), bool)
        keeps[places[answers == self.answers[row]]] = True
        return np.column_stack([group[places], answers])[~keeps[places]]


def chance_of_agreeing(pairs: np.ndarray) -> float:
    """That one source's answer is another's too, from a step's (source, answer) pairs."""
    holders, sources = np.unique(pairs[:, 1], return_counts=True)[1], len(np.unique(pairs[:, 0]))
    return float((holders @ (holders - 1) + 0.5) / (len(pairs) * max(0, sources - 1) + 2))


def survey(
    adjacency: Adjacency, step: int, steps: int, chance: float, within: np.ndarray = ANYWHERE
) -> tuple[Dependencies, ConstantRules]:
    """Of the entities `within` a mask. `steps` is how many kinds there are, and `chance` is `chance_of_agreeing`."""
    sums, rules = _survey(adjacency, step, steps, within, *spans(adjacency, np.arange(len(adjacency.start)), step))
    members, takers = sums[:2]
    columns = min(COLUMNS, int(np.count_nonzero(members)))
    kept = np.sort(largest(members + (takers > 0) * len(adjacency.start), columns))
    members, takers, covered, asked, agreed, compared, groups = sums[:, kept]
    tried = np.full(len(kept), SELDOM_DEPENDENT * np.count_nonzero(compared))
    real = significances(agreed, compared, np.full(len(kept), chance), tried)
    # The correlation of answers within a group, which gives the weight of a Dirichlet prior.
    correlation = (real * (cautious(succession(agreed, compared), compared) - chance) / (1 - chance)).clip(
        1 / (1 + INDEPENDENT), 1
    )
    fields = members, takers, (covered + takers / members) / (asked + 1), 1 / correlation - 1, groups
    return Dependencies(kept, *(field.astype(np.float32) for field in fields)), ConstantRules(*rules.T.copy())


@kernel
def earned(hits: float, cases: float, common: float, inertia: float, tried: float) -> float:
    """The chance that one more member of a group has an answer that `hits` of `cases` have, and a share `common` of
    everyone. Its column's record may vouch for a small group, and a large one may stand out by itself."""
    pooled = (hits + inertia * common) / (cases + inertia)
    pooled = max(cautious(pooled, cases + inertia), hits / max(1.0, cases) / (1 + inertia))
    if hits < 3 or hits < cases / 2:
        return pooled
    return max(pooled, significance(hits, cases, common, tried) * cautious(succession(hits, cases), cases))


@kernel
def _each_earned(
    hits: np.ndarray, cases: np.ndarray, common: np.ndarray, inertia: np.ndarray, tried: float
) -> np.ndarray:
    return np.array([earned(hits[i], cases[i], common[i], inertia[i], tried) for i in range(len(hits))])


@kernel
def _survey(
    adjacency: Adjacency, step: int, steps: int, within: np.ndarray, lows: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    start, end, edges = adjacency
    sums = np.zeros((7, steps))
    members, takers, covered, asked, agreed, compared, groups = sums
    holders, met = np.zeros(len(start), np.int32), np.empty(len(start), np.int64)
    rules = [(0, 0, 0, 0, 0)]
    for node in range(len(start)):
        low = start[node]
        while low < end[node]:
            back = edges[low] >> 32
            first, low = low, run_end(edges, low, end[node], back)
            if back != step and is_within(node, within):
                members[back] += 1
                takers[back] += counts[node] > 0
            if back == step ^ 1 or low - first < 2:
                continue
            column, size, voters, distinct = back ^ 1, 0, 0, 0
            for at in range(first, low):
                peer = edges[at] & NEIGHBOUR
                size += is_within(peer, within)
                if counts[peer] == 0 or not is_within(peer, within):
                    continue
                voters += 1
                stride = 1 if counts[peer] <= ANSWERS else 1 + (counts[peer] - 1) // ANSWERS
                edge = lows[peer]
                while edge < lows[peer] + counts[peer]:
                    answer = edges[edge] & NEIGHBOUR
                    if holders[answer] == 0:
                        met[distinct], distinct = answer, distinct + 1
                    holders[answer] += 1
                    edge += stride
            votes, pairs = 0, 0
            for i in range(distinct):
                hits: int = np.int64(holders[met[i]])  # type: ignore[assignment]
                votes, pairs, holders[met[i]] = votes + hits, pairs + hits * (hits - 1), 0
                if hits >= 2 and 2 * hits > voters:
                    rules.append((column << 32 | node, met[i], hits, voters, size))
            if size >= SMALLEST_LACKING and 10 * voters <= size:
                rules.append((column << 32 | node, NO_ANSWER, 0, voters, size))
            covered[column] += voters * (voters - 1)
            asked[column] += voters * (size - 1)
            if voters > 1:
                agreed[column] += pairs / votes
                compared[column] += voters - 1
                groups[column] += 1
    return sums, np.array(rules)[1:]
