"""Following paths from an entity.

A *path* is a row of steps, padded with -1. A *walk* follows one through the graph and never visits an entity twice, so
it cannot use the very edge that it predicts. Its *mass* is the chance that a random walker takes it. Around hubs only
an even sample of the walks is followed, which bounds the cost of a path whatever the graph.
"""

from typing import NamedTuple

import numpy as np

from askback.graph.adjacency import NEIGHBOUR, Adjacency
from askback.prediction.scoring.edges import first_at_least, kernel, run_end

LONGEST = 5
BUCKETS = 8  # of mass, each a third of the one before
WIDTH = 256  # walks that one step may produce
FRONTIER = 64  # walks that one step may continue
DIRECT = 50_000  # a path of one step is cheap and often sure, so it is followed this much further
ROOM = WIDTH + FRONTIER


class Walks(NamedTuple):
    """Row d holds the walks of d steps along the current path."""

    node: np.ndarray
    parent: np.ndarray  # the position of the walk's beginning in the row above
    mass: np.ndarray
    sizes: np.ndarray
    spans: np.ndarray  # scratch


@kernel
def start_at(source: int) -> Walks:
    shape = (LONGEST + 1, ROOM)
    node, parent, mass = np.empty(shape, np.int64), np.empty(shape, np.int64), np.empty(shape)
    node[0, 0], mass[0, 0] = source, 1.0
    return Walks(node, parent, mass, np.ones(LONGEST + 1, np.int64), np.empty((ROOM, 2), np.int64))


@kernel
def _extend(adjacency: Adjacency, walks: Walks, depth: int, step: int) -> None:
    """Fill row `depth + 1` by taking `step` from row `depth`."""
    start, end, edges = adjacency
    node, parent, mass, sizes, spans = walks
    stride = 1 + sizes[depth] // (FRONTIER + 1)
    fan_out, moving = 0, 0.0
    for i in range(0, sizes[depth], stride):
        at = node[depth, i]
        spans[i, 0] = first_at_least(edges, start[at], end[at], step << 32)
        spans[i, 1] = run_end(edges, spans[i, 0], end[at], step)
        fan_out += spans[i, 1] - spans[i, 0]
        moving += mass[depth, i] if spans[i, 1] > spans[i, 0] else 0.0
    size = 0
    for i in range(0, sizes[depth], stride):
        fan = spans[i, 1] - spans[i, 0]
        skip = 1 if fan_out <= WIDTH or fan == 0 else 1 + int(fan * moving / (WIDTH * mass[depth, i]))
        for edge in range(spans[i, 0], spans[i, 1], skip):
            to = edges[edge] & NEIGHBOUR
            row, before = depth, i
            while row >= 0 and node[row, before] != to:
                row, before = row - 1, parent[row, before]
            if row < 0 and size < ROOM:
                node[depth + 1, size], parent[depth + 1, size], mass[depth + 1, size] = to, i, mass[depth, i] / fan
                size += 1
    sizes[depth + 1] = size


@kernel
def _arrivals(adjacency: Adjacency, walks: Walks, paths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    node, _, mass, sizes, spans = walks
    start, end, edges = adjacency
    room = len(paths) * ROOM + end[node[0, 0]] - start[node[0, 0]]
    cells, entities = np.empty(room, np.int64), np.empty(room, np.int64)
    total = np.zeros(len(start), np.float32)
    size = 0
    for p in range(len(paths)):
        depth = 0
        while p > 0 and depth < LONGEST and paths[p, 1] >= 0 and paths[p, depth] == paths[p - 1, depth]:
            depth += 1
        while depth < LONGEST and paths[p, depth] >= 0:
            _extend(adjacency, walks, depth, paths[p, depth])
            depth += 1
        if depth == 1 and spans[0, 1] - spans[0, 0] > WIDTH:
            for edge in range(spans[0, 0], spans[0, 1], 1 + (spans[0, 1] - spans[0, 0]) // DIRECT):
                cells[size], entities[size] = (p + 1) * BUCKETS - 1, edges[edge] & NEIGHBOUR
                size += entities[size] != node[0, 0]
            continue
        for i in range(sizes[depth]):
            total[node[depth, i]] += mass[depth, i]
        for i in range(sizes[depth]):
            entity = node[depth, i]
            if total[entity] > 0:
                bucket, bound = 0, 0.4
                while total[entity] < bound and bucket < BUCKETS - 1:
                    bucket, bound = bucket + 1, bound / 3
                cells[size], entities[size], total[entity] = p * BUCKETS + bucket, entity, 0
                size += 1
    return cells[:size], entities[:size]


@kernel
def tally(adjacency: Adjacency, walks: Walks, paths: np.ndarray, sources: np.ndarray, step: int) -> np.ndarray:
    """For each cell, the arrivals at one of the source's own answers to `step`, and all arrivals."""
    start, end, edges = adjacency
    counts, answer_of = np.zeros((2, len(paths) * BUCKETS)), np.full(len(start), -1, np.int32)
    for source in sources:
        walks.node[0, 0] = source
        low = first_at_least(edges, start[source], end[source], step << 32)
        for edge in range(low, run_end(edges, low, end[source], step)):
            answer_of[edges[edge] & NEIGHBOUR] = source
        cells, entities = _arrivals(adjacency, walks, paths)
        for i in range(len(cells)):
            counts[0, cells[i]] += answer_of[entities[i]] == source
            counts[1, cells[i]] += 1
    return counts


@kernel
def best_missing(
    adjacency: Adjacency, walks: Walks, paths: np.ndarray, worth: np.ndarray, sources: np.ndarray, step: int
) -> np.ndarray:
    """For each source, the greatest `worth` of a cell that leads to what is not yet one of its answers to `step`."""
    start, end, edges = adjacency
    best = np.zeros(len(sources), np.float32)
    for n, source in enumerate(sources):
        walks.node[0, 0] = source
        cells, entities = _arrivals(adjacency, walks, paths)
        for i in range(len(cells)):
            if worth[cells[i]] > best[n]:
                at = first_at_least(edges, start[source], end[source], step << 32 | entities[i])
                if at == end[source] or edges[at] != step << 32 | entities[i]:
                    best[n] = worth[cells[i]]
    return best


def arrivals(adjacency: Adjacency, paths: np.ndarray, source: int) -> tuple[np.ndarray, np.ndarray]:
    """Each entity that each path reaches, with its *cell*: `path * BUCKETS + bucket`.

    The paths are distinct. Neighbours with a common beginning share its walks, so it pays to sort them.
    """
    return _arrivals(adjacency, start_at(source), paths)


def trace(adjacency: Adjacency, steps: tuple[int, ...], source: int, target: int) -> list[int]:
    """The entities along the likeliest walk by `steps` from `source` to `target`; none if it was not met."""
    return [source, target] if len(steps) == 1 else _trace(adjacency, np.array(steps), source, target).tolist()


@kernel
def _trace(adjacency: Adjacency, steps: np.ndarray, source: int, target: int) -> np.ndarray:
    walks, last = start_at(source), len(steps)
    for depth in range(last):
        _extend(adjacency, walks, depth, steps[depth])
    at = -1
    for i in range(walks.sizes[last]):
        if walks.node[last, i] == target and (at < 0 or walks.mass[last, i] > walks.mass[last, at]):
            at = i
    entities = np.empty(0 if at < 0 else last + 1, np.int64)
    for depth in range(len(entities) - 1, -1, -1):
        entities[depth], at = walks.node[depth, at], walks.parent[depth, at]
    return entities
