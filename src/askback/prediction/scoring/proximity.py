"""How near a candidate is to the source by edges of any kind.

Paths that are each too rare to count as a rule still add up here, as in personalised PageRank.
"""

import numpy as np

from askback.graph.adjacency import NEIGHBOUR, Adjacency
from askback.prediction.scoring.edges import kernel

DISTANCES = 2, 3, 4, 5
FAINTEST = 2e-4  # the least mass that is sent along an edge, which bounds the work of a step


@kernel
def diffuse(adjacency: Adjacency, source: int) -> np.ndarray:
    """Shape (DISTANCES, entities): the chance that a random walker is at each, and has not been back to the source."""
    start, end, edges = adjacency
    mass = np.zeros((DISTANCES[-1] + 1, len(start)), np.float32)
    here, there = np.empty(len(start), np.int64), np.empty(len(start), np.int64)
    mass[0, source], here[0], count = 1, source, 1
    for distance in range(DISTANCES[-1]):
        now, then, reached = mass[distance], mass[distance + 1], 0
        for node in here[:count]:
            share = now[node] / np.float32(max(1, end[node] - start[node]))
            for edge in range(start[node], end[node] if share >= FAINTEST else 0):
                to = edges[edge] & NEIGHBOUR
                if to != source:
                    if then[to] == 0:
                        there[reached], reached = to, reached + 1
                    then[to] += share
        here, there, count = there, here, reached
    return mass[DISTANCES[0] :]
