"""The edges as three flat arrays that a Numba kernel can walk, and that take one more edge in microseconds.

Every fact (s, r, o) is two edges: s has one with the *step* 2r to o, and o has one with the step 2r + 1 to s.
An edge is the integer `step << 32 | neighbour`. Node n's edges are `edges[start[n]:end[n]]`, sorted, so the same
facts give the same walk whatever order they came in.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from askback.graph import codes
from askback.graph.codes import Ids

__all__ = ["NEIGHBOUR", "Adjacency", "Ids", "both_ways"]

NEIGHBOUR = (1 << 32) - 1
SLICE = 1 << 19


class Adjacency(NamedTuple):
    start: np.ndarray  # int64 (entities,)
    end: np.ndarray  # int64 (entities,)
    edges: np.ndarray  # int64, with unused gaps between the nodes' runs

    @classmethod
    def of(cls, triples: np.ndarray, entities: int) -> "Adjacency":
        """From distinct triples of ids, shape (n, 3)."""
        return cls.of_codes(codes.encode(triples), entities)

    @classmethod
    def of_codes(cls, facts: np.ndarray, entities: int) -> "Adjacency":
        forward, backward = np.sort(facts), codes.reversed_ends(facts)
        backward.sort()
        edges, degrees = np.empty(2 * len(facts), np.int64), np.zeros(entities, np.int64)
        # Merge the two sorted lists by node and relation, the forward edges first. In slices, to bound the memory.
        for direction, (own, other) in enumerate([(forward, backward), (backward, forward)]):
            slots = other >> codes.ENTITY_BITS
            for start in range(0, len(own), SLICE):
                some = own[start : start + SLICE]
                before = slots.searchsorted(some >> codes.ENTITY_BITS, "right" if direction else "left")
                nodes, relations, neighbours = codes.decode(some).T
                edges[start + np.arange(len(some)) + before] = (2 * relations + direction) << 32 | neighbours
                degrees += np.bincount(nodes, minlength=entities)
        end = np.cumsum(degrees)
        return cls(end - degrees, end, edges)

    def of_node(self, node: int) -> np.ndarray:
        return self.edges[self.start[node] : self.end[node]]

    def neighbours(self, node: int, step: int) -> np.ndarray:
        return self._with_step(node, step) & NEIGHBOUR

    def fan_out(self, node: int, step: int) -> int:
        return len(self._with_step(node, step))

    def has(self, subject: int, relation: int, object: int) -> bool:
        edges, edge = self.of_node(subject), relation << 33 | object
        at = edges.searchsorted(edge)
        return bool(at < len(edges) and edges[at] == edge)

    def packed(self) -> "Adjacency":
        """A copy with no gaps, which later writes do not change."""
        degrees = self.end - self.start
        end = np.cumsum(degrees)
        if np.array_equal(end, self.end):
            return Adjacency(end - degrees, end, self.edges[: degrees.sum()].copy())
        return Adjacency(end - degrees, end, self.edges[np.arange(degrees.sum()) + np.repeat(self.end - end, degrees)])

    def triples(self) -> np.ndarray:
        """Every fact, sorted, shape (n, 3)."""
        nodes, edges = np.repeat(np.arange(len(self.end)), self.end - self.start), self.packed().edges
        forward = edges & (1 << 32) == 0
        return np.column_stack([nodes[forward], edges[forward] >> 33, edges[forward] & NEIGHBOUR])

    def _with_step(self, node: int, step: int) -> np.ndarray:
        edges = self.of_node(node)
        return edges[edges.searchsorted(step << 32) : edges.searchsorted((step + 1) << 32)]


def both_ways(triple: Ids) -> Iterator[tuple[int, int]]:
    """The two (node, edge) pairs of a fact."""
    subject, relation, object = triple
    yield subject, relation << 33 | object
    yield object, (2 * relation + 1) << 32 | subject
