"""Looking edges up from compiled code, and the few array helpers that every source of evidence shares."""

import numpy as np

from askback.compiling import compiled
from askback.graph.adjacency import NEIGHBOUR, Adjacency

kernel = compiled(error_model="numpy")

ANYWHERE = np.zeros(0, bool)  # as a mask of entities, it leaves none out


@kernel
def first_at_least(values: np.ndarray, low: int, high: int, value: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        if values[middle] < value:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def is_within(entity: int, mask: np.ndarray) -> bool:
    return len(mask) == 0 or (entity < len(mask) and mask[entity])


@kernel
def run_end(edges: np.ndarray, low: int, high: int, step: int) -> int:
    """Where the run of edges with `step` that begins at `low` ends. Most runs are short, so look near first."""
    past = (step + 1) << 32
    for _ in range(4):
        if low == high or edges[low] >= past:
            return low
        low += 1
    return first_at_least(edges, low, high, past)


@kernel
def spans(adjacency: Adjacency, nodes: np.ndarray, step: int) -> tuple[np.ndarray, np.ndarray]:
    """For each node, where its edges with `step` begin, and how many they are."""
    start, end, edges = adjacency
    lows, counts = np.empty(len(nodes), np.int64), np.empty(len(nodes), np.int64)
    for i in range(len(nodes)):
        lows[i] = first_at_least(edges, start[nodes[i]], end[nodes[i]], step << 32)
        counts[i] = run_end(edges, lows[i], end[nodes[i]], step) - lows[i]
    return lows, counts


def ranges(lows: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The concatenation of `arange(low, low + count)`."""
    return np.arange(counts.sum()) + np.repeat(lows - (np.cumsum(counts) - counts), counts)


def pairs_of(adjacency: Adjacency, nodes: np.ndarray, step: int) -> tuple[np.ndarray, np.ndarray]:
    """Every edge with `step` from these nodes, as the node's position in `nodes` and the neighbour."""
    lows, counts = spans(adjacency, nodes, step)
    return np.repeat(np.arange(len(nodes)), counts), adjacency.edges[ranges(lows, counts)] & NEIGHBOUR


def among(values: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    """A mask of the values that are in a sorted array."""
    return ordered.take(ordered.searchsorted(values), mode="clip") == values if len(ordered) else values != values


def largest(values: np.ndarray, count: int) -> np.ndarray:
    """The positions of the `count` largest values, largest first. Ties go to the earlier position on every CPU."""
    if 0 < count <= 64 and values.dtype == np.float32:
        return _few_largest(values, count)
    if not 0 < 4 * count < len(values):
        return np.argsort(-values, kind="stable")[:count]
    above = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return above[np.argsort(-values[above], kind="stable")[:count]]


def largest_above_zero(values: np.ndarray, count: int) -> np.ndarray:
    best = largest(values, count)
    return best[values[best] > 0]


@kernel
def _few_largest(values: np.ndarray, count: int) -> np.ndarray:
    places, kept = np.empty(count + 1, np.int64), np.empty(count + 1, np.float32)
    size, least = 0, np.float32(-np.inf)
    for place, value in enumerate(values):
        if value > least:
            at = size
            while at > 0 and kept[at - 1] < value:
                places[at], kept[at], at = places[at - 1], kept[at - 1], at - 1
            places[at], kept[at], size = place, value, min(size + 1, count)
            least = kept[size - 1] if size == count else least
    return places[:size]
