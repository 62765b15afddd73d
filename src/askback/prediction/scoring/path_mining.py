"""Finding the paths that join a relation's known pairs, by meeting in the middle."""

from typing import Any, NamedTuple

import numpy as np

from askback.graph.adjacency import NEIGHBOUR, Adjacency
from askback.prediction.scoring.edges import first_at_least, kernel, largest, run_end
from askback.prediction.scoring.walks import LONGEST

LEVEL = 2048  # walks kept at each distance from one end
FAN = 48  # neighbours by one step, on the source's side
MEETINGS = 1500  # walks joined for one pair
SLOTS = 1 << 15  # of the hash table of paths


class Tree(NamedTuple):
    """Walks from one entity by any steps, shortest first. Each is its parent and one more step."""

    node: np.ndarray
    parent: np.ndarray
    step: np.ndarray
    depth: np.ndarray
    mass: np.ndarray

    @classmethod
    def empty(cls) -> "Tree":
        size = 1 + LEVEL * (LONGEST + 1) // 2
        node, parent, step, depth = np.zeros((4, size), np.int64)
        return cls(node, parent, step, depth, np.ones(size))


@kernel
def _grow(adjacency: Adjacency, tree: Tree, root: int, avoided: int, levels: int, widest: Any) -> int:
    """Fill `tree`, taking about `widest` neighbours at most by any one step, and return its size."""
    start, end, edges = adjacency
    node, parent, steps, depth, mass = tree
    node[0], parent[0] = root, -1
    first, size = 0, 1
    for level in range(levels):
        last = size
        for i in range(first, last):
            room = size + max(8, 3 * (last + LEVEL - size) // (last - i + 2))
            low, high = start[node[i]], end[node[i]]
            while low < high and node[i] != avoided and size < room:
                step = edges[low] >> 32
                past = run_end(edges, low, high, step)
                for edge in range(low, past, 1 + (past - low) // min(widest, 2 + (room - size) // 4)):
                    to, before = edges[edge] & NEIGHBOUR, i
                    while before >= 0 and node[before] != to:
                        before = parent[before]
                    if before < 0 and size < last + LEVEL:
                        node[size], parent[size], steps[size], depth[size] = to, i, step, level + 1
                        mass[size] = mass[i] / (past - low)
                        size += 1
                low = past
        first = last
    return size


@kernel
def _join(adjacency: Adjacency, ahead: Tree, i: int, behind: Tree, j: int, base: int) -> tuple[int, float]:
    """The path of walk `i` followed by walk `j` reversed, as digits from the lowest, and its mass: 0 if they cross."""
    start, end, edges = adjacency
    code, unit, at = 0, 1, i
    while at > 0:
        code, unit, at = code * base + ahead.step[at] + 1, unit * base, ahead.parent[at]
    mass = ahead.mass[i]
    while j > 0:
        node, step = behind.node[j], behind.step[j] ^ 1
        low = first_at_least(edges, start[node], end[node], step << 32)
        mass /= run_end(edges, low, end[node], step) - low
        code, unit, j, at = code + unit * (step + 1), unit * base, behind.parent[j], i
        while at >= 0:
            if ahead.node[at] == behind.node[j]:
                return code, 0.0
            at = ahead.parent[at]
    return code, mass


@kernel
def _meet(
    adjacency: Adjacency, pairs: np.ndarray, longest: int, base: int, ahead: Tree, behind: Tree, table: np.ndarray
) -> np.ndarray:
    """Fill `table` with each path's code, the pairs that it joins and the last of them; return its total mass."""
    masses = np.zeros(SLOTS)
    latest, earlier = np.zeros(len(adjacency.start), np.int64), np.zeros(len(behind.node), np.int64)
    used = 0
    for pair in range(len(pairs)):
        source, target = pairs[pair, 0], pairs[pair, 1]
        # The casts keep Numba from compiling `_grow` once for each constant.
        size = _grow(adjacency, behind, target, source, longest // 2, np.int64(LEVEL))
        for j in range(size):  # chain the walks that end at each entity
            earlier[j], latest[behind.node[j]] = latest[behind.node[j]], j + 1
        meetings = 0
        for i in range(1, _grow(adjacency, ahead, source, target, (longest + 1) // 2, np.int64(FAN))):
            j = latest[ahead.node[i]] - 1
            while j >= 0 and meetings < MEETINGS:
                if 0 <= ahead.depth[i] - behind.depth[j] <= 1:
                    meetings += 1
                    code, mass = _join(adjacency, ahead, i, behind, j, base)
                    slot = (code * 0x2545F4914F6CDD1D >> 40) & (SLOTS - 1)
                    while table[slot, 0] != 0 and table[slot, 0] != code:
                        slot = (slot + 1) & (SLOTS - 1)
                    if mass > 0 and (table[slot, 0] == code or used < SLOTS * 3 // 4):
                        used += table[slot, 0] == 0
                        table[slot, 1] += table[slot, 2] != pair + 1
                        table[slot, 0], table[slot, 2] = code, pair + 1
                        masses[slot] += mass
                j = earlier[j] - 1
        for j in range(size):
            latest[behind.node[j]] = 0
    return masses


def discover(adjacency: Adjacency, pairs: np.ndarray, *, steps: int, longest: int, count: int) -> np.ndarray:
    """The `count` paths that join the most `pairs` most directly. `steps` is how many kinds of step there are."""
    base = steps + 1
    longest = min(longest, int(62 / np.log2(base)))
    table = np.zeros((SLOTS, 3), np.int64)
    masses = _meet(adjacency, pairs, longest, base, Tree.empty(), Tree.empty(), table)
    found = np.flatnonzero(table[:, 0])
    found = found[np.argsort(table[found, 0])]  # an order that does not depend on `base`
    codes, joined = table[found, 0], table[found, 1]
    best = codes[largest(joined * (masses[found] / joined) ** 0.3, count)]
    paths = np.full((len(best), LONGEST), -1)
    paths[:, :longest] = best[:, None] // base ** np.arange(longest) % base - 1
    return paths
