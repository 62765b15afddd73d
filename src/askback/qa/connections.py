"""The short paths of facts between two entities."""

from collections.abc import Iterator

import numpy as np

from askback.graph import Ids, View
from askback.graph.adjacency import NEIGHBOUR

Hops = tuple[tuple[int, int], ...]  # the step and the entity of each

LONGEST = 3
MOST_EDGES = 60_000  # looked at for the longest paths, so that hubs cannot make it slow


def shortest(view: View, start: int, end: int) -> Iterator[list[Ids]]:
    """Those through the least connected entities first, since they say most."""
    found = next(filter(None, (list(of_length(view, start, end, n)) for n in range(1, LONGEST + 1))), [])
    for hops in sorted(found, key=lambda hops: sum(view.degree(node) for _, node in hops[:-1])):
        sources = [start, *(node for _, node in hops)]
        yield [
            (b, step // 2, a) if step % 2 else (a, step // 2, b) for a, (step, b) in zip(sources, hops, strict=False)
        ]


def of_length(view: View, start: int, end: int, length: int) -> Iterator[Hops]:
    edges = view.adjacency.of_node(start)
    if length == 1:
        yield from (((step, end),) for step in (edges[edges & NEIGHBOUR == end] >> 32).tolist())
    elif length == 2:
        last = view.adjacency.of_node(end)
        for edge in edges[np.isin(edges & NEIGHBOUR, last & NEIGHBOUR)].tolist():
            if (middle := edge & NEIGHBOUR) not in (start, end):
                steps = (last[last & NEIGHBOUR == middle] >> 32).tolist()
                yield from (((edge >> 32, middle), (step ^ 1, end)) for step in steps)
    else:
        budget = MOST_EDGES
        for edge in sorted(edges.tolist(), key=lambda edge: view.degree(edge & NEIGHBOUR)):
            first = edge & NEIGHBOUR
            budget -= view.degree(first) + view.degree(end) + 200
            if budget < 0:
                return
            if first not in (start, end):
                rests = of_length(view, first, end, length - 1)
                yield from (((edge >> 32, first), *rest) for rest in rests if rest[0][1] != start)
