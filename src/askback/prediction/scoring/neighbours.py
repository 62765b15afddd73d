"""Similar cases: entities that share a fact with the source vote for their own answers.

A *trait* is one of the source's edges, such as "born in Lyon". Its *peers* are the other entities that have it.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable

from askback.graph.adjacency import NEIGHBOUR, Adjacency
from askback.prediction.scoring.confidence import cautious
from askback.prediction.scoring.dependencies import UNMEASURED, Dependencies, earned
from askback.prediction.scoring.edges import first_at_least, is_within, kernel, largest, run_end

TRAITS, TRAITS_OF_A_KIND, PEERS, ANSWERS = 96, 12, 48, 24  # past each of these, an even sample is taken
NEAREST = 24
EVERYONE = 1 << 40  # peers, for an exact count


class Votes(NamedTuple):
    """Row 0 of the tables stands for any entity that got no vote."""

    entities: np.ndarray
    row: np.ndarray  # of every entity
    table: np.ndarray  # the two best shares of one trait's peers, the sum of all, and the nearest peers' weighted share
    trait: np.ndarray  # the edge that gave the best share
    earned: np.ndarray  # the most that one trait lets an answer be believed
    earned_by: np.ndarray  # that trait
    fit: float  # the share of peers that take this step at all


class Group(NamedTuple):
    peers: int
    takers: int  # that take the step
    hits: int  # that have a given answer
    example: int  # one of those


def vote(
    adjacency: Adjacency,
    source: int,
    step: int,
    edges: np.ndarray,
    dependencies: Dependencies,
    sources: float,
    within: np.ndarray,
) -> Votes:
    """By some of the source's `edges`. `sources` is how many entities take the step. Peers are `within` a mask."""
    traits = sample_traits(edges)
    inertia = dependencies.of(dependencies.inertia, traits >> 32, UNMEASURED)
    entities, row, table, trait, best, best_by, peers, likeness, fit = _by_trait(
        adjacency, source, step, traits, inertia, sources, dependencies.tried, within
    )
    nearest = largest(likeness, NEAREST)
    weights = likeness[nearest] ** 2
    add_votes(adjacency, peers[nearest], weights / (weights.sum() + 1e-3), step, row, table[:, 3])
    return Votes(entities, row, table, trait, best, best_by, fit)


@kernel
def add_votes(
    adjacency: Adjacency, voters: np.ndarray, weights: np.ndarray, step: int, row: np.ndarray, votes: np.ndarray
) -> None:
    """Give each voter's weight to its answers, at their `row`. Row 0 gets nothing."""
    start, end, edges = adjacency
    for i in range(len(voters)):
        low = first_at_least(edges, start[voters[i]], end[voters[i]], step << 32)
        high = run_end(edges, low, end[voters[i]], step)
        for edge in range(low, high, 1 + (high - low) // 512):
            votes[row[edges[edge] & NEIGHBOUR]] += weights[i]
    votes[0] = 0


@kernel
def _by_trait(
    adjacency: Adjacency,
    source: int,
    step: int,
    traits: np.ndarray,
    inertia: np.ndarray,
    sources: float,
    tried: float,
    within: np.ndarray,
) -> tuple:
    start, end, edges = adjacency
    room = min(len(start), len(traits) * PEERS * ANSWERS) + 1
    row, entities, size = np.zeros(len(start), np.int32), np.zeros(room, np.int64), 1
    table, best = np.zeros((room, 4), np.float32), np.zeros(room, np.int64)
    counts, counted = np.zeros(room, np.int32), np.empty(PEERS * ANSWERS, np.int64)
    place, peers, met = np.zeros(len(start), np.int32), np.zeros(len(traits) * PEERS + 1, np.int64), 1
    likeness, fit = np.zeros(len(peers), np.float32), 0.0
    common, surest, surest_by = np.empty(room), np.empty(room), np.empty(room, np.int64)
    surest[0], surest_by[0] = 0, 0
    for number, trait in enumerate(traits):
        shared, back = trait & NEIGHBOUR, trait >> 32 ^ 1
        first = first_at_least(edges, start[shared], end[shared], back << 32)
        past = run_end(edges, first, end[shared], back)
        asked, voters, touched = 0, 0, 0
        for at in range(first, past, 1 + max(0, past - first - 1) // PEERS):
            peer = edges[at] & NEIGHBOUR
            if not is_within(peer, within):
                continue
            low = first_at_least(edges, start[peer], end[peer], step << 32)
            high = run_end(edges, low, end[peer], step)
            asked += peer != source
            if peer == source or low == high:
                continue
            voters += 1
            if place[peer] == 0:
                place[peer], peers[met], met = met, peer, met + 1
            likeness[place[peer]] += (past - first) ** -0.3 * (end[peer] - start[peer]) ** -0.3
            for edge in range(low, high, 1 + (high - low - 1) // ANSWERS):
                answer = edges[edge] & NEIGHBOUR
                if row[answer] == 0:
                    common[size], surest[size], surest_by[size] = -1, 0, trait
                    row[answer], entities[size], size = size, answer, size + 1
                if counts[row[answer]] == 0:
                    counted[touched], touched = row[answer], touched + 1
                counts[row[answer]] += 1
        fit = max(fit, voters / (asked + 1))
        for i in range(touched):
            at = counted[i]
            share = (counts[at] - 0.7) / (voters + 1.5)  # one peer alone is an anecdote
            if share > table[at, 0]:
                table[at, 1], table[at, 0], best[at] = table[at, 0], share, trait
            elif share > table[at, 1]:
                table[at, 1] = share
            table[at, 2] += share
            if counts[at] > surest[at] * voters and 20 * counts[at] > voters:
                if common[at] < 0:
                    answer = entities[at]
                    low = first_at_least(edges, start[answer], end[answer], (step ^ 1) << 32)
                    high = run_end(edges, low, end[answer], step ^ 1)
                    holders = high - low
                    for edge in range(low, high if len(within) else low):
                        holders -= not is_within(edges[edge] & NEIGHBOUR, within)
                    common[at] = common_share(holders, sources)
                value = earned(float(counts[at]), float(voters), common[at], inertia[number], tried)
                if value > surest[at]:
                    surest[at], surest_by[at] = value, trait
            counts[at] = 0
    return (
        entities[:size],
        row,
        table[:size],
        best[:size],
        surest[:size],
        surest_by[:size],
        peers[1:met],
        likeness[1:met],
        fit,
    )


@register_jitable
def common_share(holders: Any, sources: float) -> Any:
    """The chance that one more source has an answer that so many of them have."""
    return np.maximum(0, cautious(holders / (np.maximum(sources, holders) + 1.5), sources))


@kernel
def count_group(
    adjacency: Adjacency, trait: int, step: int, answer: int, source: int, within: np.ndarray, most: int
) -> tuple:
    """The fields of a `Group`."""
    start, end, edges = adjacency
    shared, back = trait & NEIGHBOUR, trait >> 32 ^ 1
    first = first_at_least(edges, start[shared], end[shared], back << 32)
    past = run_end(edges, first, end[shared], back)
    peers, takers, hits, example = 0, 0, 0, -1
    for at in range(first, past, 1 + max(0, past - first - 1) // most):
        peer = edges[at] & NEIGHBOUR
        if peer != source and is_within(peer, within):
            low = first_at_least(edges, start[peer], end[peer], step << 32)
            high = run_end(edges, low, end[peer], step)
            found = first_at_least(edges, low, high, step << 32 | max(answer, 0))
            peers, takers = peers + 1, takers + (high > low)
            if found < high and edges[found] & NEIGHBOUR == answer:
                hits, example = hits + 1, peer if example < 0 else example
    return peers, takers, hits, example


@kernel
def sample_traits(edges: np.ndarray) -> np.ndarray:
    traits, size, low = np.empty(TRAITS, np.int64), 0, np.int64(0)
    while low < len(edges):
        past = run_end(edges, low, len(edges), edges[low] >> 32)
        for edge in range(low, past, 1 + (past - low - 1) // min(TRAITS_OF_A_KIND, 1 + (TRAITS - size) // 6)):
            if size < TRAITS:
                traits[size], size = edges[edge], size + 1
        low = past
    return traits[:size]
