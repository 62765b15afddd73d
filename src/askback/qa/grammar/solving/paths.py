"""The short paths between two entities."""

from collections.abc import Iterator

import numpy as np

from askback.graph import View
from askback.graph.adjacency import NEIGHBOUR
from askback.qa.grammar.solving.findings import Proof, fact_of

LONGEST = 3
MOST_EDGES = 60_000  # looked at for the longest paths, so that hubs cannot make it slow


def shortest(view: View, start: int, end: int) -> Iterator[Proof]:
    """Those through the least connected entities first, since they say most."""
    for length in range(1, LONGEST + 1):
        found = list(of_length(view, start, end, length))
        if found:
            found.sort(key=lambda path: sum(view.degree(node) for _, node in path[:-1]))
            for path in found:
                nodes = [start, *(node for _, node in path)]
                yield tuple(fact_of(source, step, node) for source, (step, node) in zip(nodes, path, strict=False))
            return


def of_length(view: View, start: int, end: int, length: int) -> Iterator[tuple[tuple[int, int], ...]]:
    """Each path as the step and the entity of each hop."""
    edges = view.adjacency.of_node(start)
    if length == 1:
        yield from (((step, end),) for step in (edges[edges & NEIGHBOUR == end] >> 32).tolist())
        return
    if length == 2:
        last = view.adjacency.of_node(end)
        for edge in edges[np.isin(edges & NEIGHBOUR, last & NEIGHBOUR)].tolist():
            middle = edge & NEIGHBOUR
            if middle not in (start, end):
                yield from (
                    ((edge >> 32, middle), (step ^ 1, end))
                    for step in (last[last & NEIGHBOUR == middle] >> 32).tolist()
                )
        return
    budget = MOST_EDGES
    for edge in sorted(edges.tolist(), key=lambda edge: view.degree(edge & NEIGHBOUR)):
        first = edge & NEIGHBOUR
        budget -= view.degree(first) + view.degree(end) + 200
        if budget < 0:
            return
        if first not in (start, end):
            rests = of_length(view, first, end, length - 1)
            yield from (((edge >> 32, first), *rest) for rest in rests if rest[0][1] != start)
