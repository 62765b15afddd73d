"""Paths as rules: "where this path leads, so does the step", each with how often that held.

This is path ranking (Lao and Cohen, 2010), with precisions counted as in AnyBURL (Meilicke et al., 2019).
"""

from typing import NamedTuple

import numpy as np

from askback.graph.adjacency import Adjacency
from askback.prediction.scoring.confidence import cautious, significances, succession
from askback.prediction.scoring.edges import kernel, largest, largest_above_zero, spans
from askback.prediction.scoring.path_mining import discover
from askback.prediction.scoring.walks import BUCKETS, LONGEST, arrivals, start_at, tally

FOUND, KEPT, FEW = 500, 160, 12  # paths
PAIRS, SOURCES = 200, 400  # sampled to find them and to count them, at an effort of 1
SPARSE = 3  # times as many paths, from yet larger samples, where entities have few facts: each is cheap, and rare
TRIAL = 40  # more of each, at any effort
DETOUR = 0.03  # what a path loses of its earnings for each step past two, so that the plainer reason is given
MERIT, EARNED = 7, 8  # columns of `Reach.table`
MERIT_CELL, EARNED_CELL = 3, 4  # and of `Reach.cells`


class PathRules(NamedTuple):
    """One step's paths."""

    paths: np.ndarray  # (paths, LONGEST)
    confidence: np.ndarray  # (paths, BUCKETS): precision, shrunk where the cases are few
    precision: np.ndarray  # (paths,): the same over all buckets
    recall: np.ndarray  # (paths,): the share of the known answers that it reaches
    hits: np.ndarray  # (paths, BUCKETS): how often it reached a known answer
    cases: np.ndarray  # (paths, BUCKETS): how often it reached anything, from a source that has an answer
    earned: np.ndarray  # (paths, BUCKETS): the most that it lets a guess be believed, allowing for luck

    @property
    def merit(self) -> np.ndarray:
        """While a relation has few examples, every path's precision is low, and only recall shows the right one."""
        return np.sqrt(self.precision * self.recall)

    def turned(self, step: int, own_step: int) -> "PathRules":
        """If `step` alone is one of these paths, the converse rule: that `own_step` predicts `step`."""
        rule = self.only((self.paths[:, 0] == step) & (self.paths[:, 1] < 0))
        recall, hits = (np.tile(field[:, None], BUCKETS) for field in (rule.recall, rule.hits.sum(axis=1)))
        cases = np.maximum(hits, np.floor(hits / recall))
        paths = np.where(rule.paths < 0, -1, own_step)
        return PathRules(paths, recall, rule.recall, rule.precision, hits, cases, recall)

    def only(self, paths: np.ndarray) -> "PathRules":
        return PathRules(*(field[paths] for field in self))

    def steps(self, path: int) -> tuple[int, ...]:
        return tuple([step for step in self.paths[path].tolist() if step >= 0])


class Reach(NamedTuple):
    """What the rules say of each entity that they reach. Row 0 of the tables stands for any other entity."""

    entities: np.ndarray
    row: np.ndarray  # of every entity
    table: np.ndarray  # the 3 best confidences; the sum, count and sum by mass; the best long path's; MERIT; EARNED
    cells: np.ndarray  # of the three best, then MERIT_CELL and EARNED_CELL


def find_rules(
    adjacency: Adjacency,
    step: int,
    pairs: np.ndarray,
    *,
    steps: int,
    effort: float,
    seed: int,
    chance: float,
    columns: np.ndarray | None = None,
) -> PathRules:
    """From the (source, answer) `pairs` of `step`. `effort` scales the samples, and any guess is right by `chance`.

    In a wide table nearly every long path goes to a peer and takes its answer. Given the `columns` that are worth
    that, it searches for short paths only.
    """
    random, longest = np.random.default_rng([seed, step]), _longest(adjacency)
    more = SPARSE if longest == LONGEST else 1
    effort *= 2 * more - 1
    sample = pairs[random.choice(len(pairs), min(len(pairs), int(4 * SOURCES * effort) + TRIAL), replace=False)]
    sources = np.array(list(dict.fromkeys(sample[:, 0].tolist())), np.int64)[: int(SOURCES * effort) + TRIAL]
    sample = np.ascontiguousarray(sample[: int(PAIRS * effort) + TRIAL])
    paths = discover(adjacency, sample, steps=steps, longest=longest if columns is None else 2, count=more * FOUND)
    if columns is not None:
        padding = np.full((len(columns), LONGEST - 3), -1)
        paths = np.vstack([paths[: 2 * FEW], np.column_stack([columns, columns ^ 1, 0 * columns + step, padding])])
    paths = paths[(paths[:, 0] != step) | (paths[:, 1] >= 0)]
    if np.count_nonzero(pairs[:, 0] == pairs[:, 1]) >= max(5, len(pairs) / 2):
        paths = np.vstack([paths, np.full(LONGEST, -1)])  # only a reflexive relation may lead back to its source
    paths = paths[np.lexsort(paths.T[::-1])]
    tried = np.cumsum(np.bincount(lengths(paths), minlength=LONGEST + 1))  # a path competes with all that are no longer

    # A short trial weeds out the paths that reach many entities and are seldom right, which cost the most.
    counts = _count(adjacency, step, paths, sources[:TRIAL])
    if len(sources) > TRIAL:
        kept = np.sort(largest(_worth(counts + 0.1), 2 * more * KEPT))
        paths = paths[kept]
        counts = counts[:, kept] + _count(adjacency, step, paths, sources[TRIAL:])
    kept = np.sort(largest_above_zero(_worth(counts), more * KEPT))
    paths, counts = paths[kept], counts[:, kept]
    shares = _shares(paths, counts, len(pairs), spans(adjacency, sources, step)[1].sum())
    earned = _earned(paths, counts, step, chance, tried[lengths(paths)])
    rules = PathRules(paths, *(field.astype(np.float32) for field in (*shares, *counts, earned)))
    surest = rules.confidence.max(axis=1)
    if len(surest) > FEW and more == 1:  # beside so many better paths, one that is never sure only costs time.
        rules = rules.only(surest >= 0.3 * np.sort(surest)[-FEW])
    return rules


def _longest(adjacency: Adjacency) -> int:
    """Long paths pay only where entities have few facts."""
    degrees = adjacency.end - adjacency.start
    mean = degrees.sum() / max(1, np.count_nonzero(degrees))
    return LONGEST if mean < 8 else 4 if mean < 14 else 3


def _count(adjacency: Adjacency, step: int, paths: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """How often each path arrived at a known answer, and how often anywhere: (2, paths, BUCKETS)."""
    return tally(adjacency, start_at(0), paths, sources, step).reshape(2, len(paths), BUCKETS)


def _worth(counts: np.ndarray) -> np.ndarray:
    hits, tries = counts
    return (hits * hits / (tries + 3)).sum(axis=1)


def _shares(paths: np.ndarray, counts: np.ndarray, examples: int, answers: int) -> tuple[np.ndarray, ...]:
    """Confidence, precision and recall. `answers` are those of the sources that were counted."""
    hits, tries = counts
    # A path was chosen because it joined some pair, so that one success says little, unless there is no other.
    luck = 0.8 * (1 - 1 / max(1, examples))
    hits = hits * (1 - luck / hits.sum(axis=1, keepdims=True))
    precision = hits.sum(axis=1) / (tries.sum(axis=1) + 0.5 * np.maximum(1, lengths(paths)))
    confidence = (hits + 3 * precision[:, None]) / (tries + 3.2)
    recall = hits.sum(axis=1) / (answers + 0.5)
    return confidence, precision, recall


def _earned(paths: np.ndarray, counts: np.ndarray, step: int, chance: float, tried: np.ndarray) -> np.ndarray:
    """A walk never uses the fact that it predicts, so each case is a held-out one."""
    hits, cases = counts
    # Where a path leans on another source's answer, one coincidence is met from both of its sides.
    independent = np.where((paths >> 1 == step >> 1).any(axis=1), 0.5, 1)[:, None]
    cells = np.broadcast_arrays(hits * independent, cases * independent, chance, tried[:, None].astype(float))
    real = significances(*(cell.flatten() for cell in cells)).reshape(hits.shape)
    directness = (1 - DETOUR * np.maximum(lengths(paths) - 2, 0)) * ~is_by_trait(paths, step)
    return real * cautious(succession(cells[0], cells[1]), 2 * cells[1]) * directness[:, None]


def lengths(paths: np.ndarray) -> np.ndarray:
    return (paths >= 0).sum(axis=1)


def is_by_trait(paths: np.ndarray, step: int) -> np.ndarray:
    """A mask of the paths that go to a peer and take its answer. Rules with constants say the same, value by value."""
    return (paths[:, 1] == paths[:, 0] ^ 1) & (paths[:, 2] == step) & (paths[:, 3] < 0)


def follow(adjacency: Adjacency, rules: PathRules, source: int) -> Reach:
    cells, entities = arrivals(adjacency, rules.paths, source)
    return Reach(
        *_gather(cells, entities, rules.paths, rules.confidence, rules.merit, rules.earned, len(adjacency.start))
    )


@kernel
def _gather(
    cells: np.ndarray,
    entities: np.ndarray,
    paths: np.ndarray,
    confidence: np.ndarray,
    merit: np.ndarray,
    earned: np.ndarray,
    entity_count: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    row, reached = np.zeros(entity_count, np.int32), np.zeros(len(cells) + 1, np.int64)
    size = 1
    for entity in entities:
        if row[entity] == 0:
            row[entity], reached[size] = size, entity
            size += 1
    table, best = np.zeros((size, 9), np.float32), np.zeros((size, 5), np.int64)
    for i in range(len(cells)):
        at, path, bucket = row[entities[i]], cells[i] // BUCKETS, cells[i] % BUCKETS
        value = confidence[path, bucket]
        table[at, 3] += value
        table[at, 4] += 1
        table[at, 5] += value / (1 << bucket)
        if paths[path, 1] >= 0:
            table[at, 6] = max(table[at, 6], value)
        if merit[path] > table[at, MERIT]:
            table[at, MERIT], best[at, MERIT_CELL] = merit[path], cells[i]
        if earned[path, bucket] > table[at, EARNED]:
            table[at, EARNED], best[at, EARNED_CELL] = earned[path, bucket], cells[i]
        place = 3
        while place > 0 and value > table[at, place - 1]:
            place -= 1
            if place < 2:
                table[at, place + 1], best[at, place + 1] = table[at, place], best[at, place]
            table[at, place], best[at, place] = value, cells[i]
    return reached[:size], row, table, best


def strength(table: np.ndarray) -> np.ndarray:
    """One score from a `Reach.table`: the ranking of paths alone."""
    return table[:, 0] + 0.5 * table[:, 1] + 0.25 * table[:, 2] + 0.05 * table[:, 3]
