"""C-PR: context-aware walks from both ends of a pair (Mazumder and Liu, 2017), reconstructed from IKAI's account.

An entity's *relevance* is the mean of its similarity to the two ends. The walkers step in turn, each to a neighbour
that it has not visited and that is at least as relevant as the ends are similar, drawn in proportion to relevance. They
stop when they meet, are stuck or reach the length limit. If they have not met, a missing link joins them.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from askback.compiling import compiled
from askback.graph import View, codes
from askback.graph.adjacency import NEIGHBOUR, Adjacency
from askback.papers.ikai.context import Context
from askback.papers.ikai.settings import Settings
from askback.prediction.scoring.edges import kernel
from askback.values import Triple

GUESSES = ("NotRelatedTo", "LooselyRelatedTo", "RelatedTo")
GUESSED = codes.MAX_RELATIONS  # the first guess's id in an overlay, which no stored relation can have
MISSING = -1


class Link(NamedTuple):
    near: str
    relation: str
    far: str
    kind: Literal["forward", "backward", "guessed", "missing"]


Walk = list[Link]


def walks_between(
    view: View,
    triple: Triple,
    guesses: Sequence[Triple],
    context: Context,
    settings: Settings,
    random: np.random.Generator,
) -> list[Walk]:
    """The distinct walks between a triple's ends, other than by the triple itself. `guesses` connect unknown ends."""
    graph = view.graph
    subject, relation, object = triple
    stored = {key: graph.entities.find(key) for key in (subject, object, *(far for _, _, far in guesses))}
    ids = {key: len(graph.entities) + n if id is None else id for n, (key, id) in enumerate(stored.items())}
    keys = {ids[subject]: subject, ids[object]: object}
    if overlay := [(ids[near], GUESSED + GUESSES.index(guess), ids[far]) for near, guess, far in guesses]:
        view = view.supposing(overlay)
    asked = graph.relations.find(relation)
    found = _walk(
        view.adjacency,
        np.array([ids[subject], ids[object]]),
        -1 if asked is None else asked,
        context.table(),
        np.stack([context.vector(subject), context.vector(object)]),
        random.random((settings.walks, settings.longest_path)),
    )

    def link(near: int, step: int, far: int) -> Link:
        start, end = (keys.get(id) or graph.entities.key(id) for id in (near, far))
        if step == MISSING:
            return Link(start, "", end, "missing")
        if step >> 1 >= GUESSED:
            return Link(start, GUESSES[(step >> 1) - GUESSED], end, "guessed")
        return Link(start, graph.relations.key(step >> 1), end, "backward" if step & 1 else "forward")

    distinct = dict.fromkeys(tuple(row[row > -2].tolist()) for row in found)
    return [[link(*walk[at : at + 3]) for at in range(0, len(walk) - 1, 2)] for walk in distinct]


@kernel
def _walk(
    adjacency: Adjacency, ends: np.ndarray, asked: int, vectors: np.ndarray, end_vectors: np.ndarray, draws: np.ndarray
) -> np.ndarray:
    """A row for each row of `draws`: entity, step, entity and so on, padded with -2."""
    count, longest = draws.shape
    least, centre = _dot(end_vectors[0], end_vectors[1]), (end_vectors[0] + end_vectors[1]) / np.float32(2)
    relevance = np.full(len(adjacency.start), np.nan)
    relevance[ends[0]] = relevance[ends[1]] = (1 + least) / 2
    found = np.full((count, 2 * longest + 1), -2)
    nodes, steps = np.empty((2, longest + 1), np.int64), np.empty((2, longest + 1), np.int64)
    for row in range(count):
        nodes[0, 0], nodes[1, 0] = ends[0], ends[1]
        last = np.zeros(2, np.int64)
        side, stuck, met = 0, 0, False
        while stuck < 2 and not met and last[0] + last[1] < longest - 1:
            own = nodes[side, : last[side] + 1]
            barred = (2 * asked + side) << 32 | ends[1 - side] if last[side] == 0 else -1
            edge = _step(adjacency, own, barred, vectors, centre, relevance, least, draws[row, last[0] + last[1]])
            stuck = stuck + 1 if edge < 0 else 0
            if edge >= 0:
                last[side] += 1
                nodes[side, last[side]], steps[side, last[side]] = edge & NEIGHBOUR, edge >> 32
                for at in range(last[1 - side] + 1):
                    if nodes[1 - side, at] == edge & NEIGHBOUR:
                        last[1 - side], met = at, True
            side = 1 - side
        _join(nodes, steps, last, met, found[row])
    return found


@kernel
def _step(
    adjacency: Adjacency,
    visited: np.ndarray,
    barred: int,
    vectors: np.ndarray,
    centre: np.ndarray,
    relevance: np.ndarray,
    least: float,
    draw: float,
) -> int:
    """The edge that a walker takes from the last entity that it visited, or -1 if it is stuck."""
    start, end, edges = adjacency
    choices = edges[start[visited[-1]] : end[visited[-1]]]
    totals, total = np.empty(len(choices)), 0.0
    for i in range(len(choices)):
        to = choices[i] & NEIGHBOUR
        if np.isnan(relevance[to]):
            relevance[to] = _dot(vectors[to], centre)
        if relevance[to] >= least and choices[i] != barred and to not in visited:
            total += max(relevance[to], 1e-3)
        totals[i] = total
    return choices[np.searchsorted(totals, draw * total, side="right")] if total > 0 else -1


@kernel
def _join(nodes: np.ndarray, steps: np.ndarray, last: np.ndarray, met: bool, walk: np.ndarray) -> None:
    walk[0], size = nodes[0, 0], 1
    for at in range(1, last[0] + 1):
        walk[size], walk[size + 1], size = steps[0, at], nodes[0, at], size + 2
    if not met:
        walk[size], walk[size + 1], size = MISSING, nodes[1, last[1]], size + 2
    for at in range(last[1], 0, -1):
        walk[size], walk[size + 1], size = steps[1, at] ^ 1, nodes[1, at - 1], size + 2


@compiled(fastmath=True)
def _dot(first: np.ndarray, second: np.ndarray) -> float:
    total = np.float32(0)
    for i in range(len(first)):
        total += first[i] * second[i]
    return float(total)
