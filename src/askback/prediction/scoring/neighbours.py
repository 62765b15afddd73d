"""Similar cases: entities that share a fact with the source vote for their own answers.

A *trait* is one of the source's edges, such as "born in Lyon". Its *peers* are the other entities that have it.
"""

from typing import NamedTuple

import numpy as np

from askback.graph.adjacency import NEIGHBOUR, Adjacency
from askback.prediction.scoring.edges import first_at_least, kernel, largest, run_end

TRAITS, TRAITS_OF_A_KIND, PEERS, ANSWERS = 96, 12, 48, 24  # past each of these, an even sample is taken
NEAREST = 24


class Votes(NamedTuple):
    """Row 0 of the tables stands for any entity that got no vote."""

    entities: np.ndarray
    row: np.ndarray  # of every entity
    table: np.ndarray  # the two best shares of one trait's peers, the sum of all, and the nearest peers' weighted share
    trait: np.ndarray  # the edge that gave the best share
    fit: float  # the share of peers that take this step at all


def vote(adjacency: Adjacency, source: int, step: int) -> Votes:
    entities, row, table, trait, peers, likeness, fit = _by_trait(adjacency, source, step)
    nearest = largest(likeness, NEAREST)
    weights = likeness[nearest] ** 2
    add_votes(adjacency, peers[nearest], weights / (weights.sum() + 1e-3), step, row, table[:, 3])
    return Votes(entities, row, table, trait, fit)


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
def _by_trait(adjacency: Adjacency, source: int, step: int) -> tuple:
    start, end, edges = adjacency
    traits = _traits(adjacency, source)
    room = min(len(start), len(traits) * PEERS * ANSWERS) + 1
    row, entities, size = np.zeros(len(start), np.int32), np.zeros(room, np.int64), 1
    table, best = np.zeros((room, 4), np.float32), np.zeros(room, np.int64)
    counts, counted = np.zeros(room, np.int32), np.empty(PEERS * ANSWERS, np.int64)
    place, peers, met = np.zeros(len(start), np.int32), np.zeros(len(traits) * PEERS + 1, np.int64), 1
    likeness, fit = np.zeros(len(peers), np.float32), 0.0
    for trait in traits:
        shared, back = trait & NEIGHBOUR, trait >> 32 ^ 1
        first = first_at_least(edges, start[shared], end[shared], back << 32)
        past = run_end(edges, first, end[shared], back)
        asked, voters, touched = 0, 0, 0
        for at in range(first, past, 1 + max(0, past - first - 1) // PEERS):
            peer = edges[at] & NEIGHBOUR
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
            counts[at] = 0
    return entities[:size], row, table[:size], best[:size], peers[1:met], likeness[1:met], fit


@kernel
def _traits(adjacency: Adjacency, source: int) -> np.ndarray:
    start, end, edges = adjacency
    traits, size, low = np.empty(TRAITS, np.int64), 0, start[source]
    while low < end[source]:
        past = run_end(edges, low, end[source], edges[low] >> 32)
        for edge in range(low, past, 1 + (past - low - 1) // min(TRAITS_OF_A_KIND, 1 + (TRAITS - size) // 6)):
            if size < TRAITS:
                traits[size], size = edges[edge], size + 1
        low = past
    return traits[:size]
