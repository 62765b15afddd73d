"""Every read goes through a view: the shared graph with a small overlay that no one else sees."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from askback.graph.adjacency import NEIGHBOUR, Ids
from askback.values import Pattern, Triple

if TYPE_CHECKING:
    from askback.graph.graph import Graph

Blanks = tuple[int | None, int | None, int | None]


class View:
    """`overlay` tells (True), denies (False) or hides (None) some facts. It may use new entity ids."""

    def __init__(self, graph: "Graph", overlay: dict[Ids, bool | None]) -> None:
        self.graph = graph
        self.overlay = overlay
        shared = graph.adjacency
        present = {triple for triple in overlay if triple[0] < len(shared.start) and shared.has(*triple)}
        self.added = [triple for triple, holds in overlay.items() if holds and triple not in present]
        self.hidden = [triple for triple, holds in overlay.items() if not holds and triple in present]
        self.adjacency = graph.edges.overlay(self.added, self.hidden) if self.added or self.hidden else shared

    def supposing(self, added: Iterable[Ids] = (), hidden: Iterable[Ids] = ()) -> "View":
        return View(self.graph, {**self.overlay, **dict.fromkeys(added, True), **dict.fromkeys(hidden)})

    def holds(self, triple: Ids) -> bool | None:
        """True if told, False if denied, None if neither."""
        if triple in self.overlay:
            return self.overlay[triple]
        if self.adjacency.has(*triple):
            return True
        return False if triple in self.graph.denied else None

    def degree(self, entity: int) -> int:
        return int(self.adjacency.end[entity] - self.adjacency.start[entity])

    def ids(self, pattern: Pattern | Triple) -> Blanks | None:
        """A pattern of keys as ids, its blanks kept. None if it names something that was never mentioned."""
        vocabularies = self.graph.entities, self.graph.relations, self.graph.entities
        ids = [None if key is None else v.find(key) for v, key in zip(vocabularies, pattern, strict=True)]
        return (ids[0], ids[1], ids[2]) if ids.count(None) == pattern.count(None) else None

    def match(self, subject: int | None, relation: int | None, object: int | None) -> np.ndarray:
        """The facts that hold and fit a pattern, shape (n, 3)."""
        if subject is not None:
            triples = self._from(subject, relation, backward=0)
            return triples if object is None else triples[triples[:, 2] == object]
        if object is not None:
            return self._from(object, relation, backward=1)[:, ::-1]
        return self._overlaid(self.graph.triples(relation), [t for t in self.added if relation in (None, t[1])])

    def touching(self, entities: np.ndarray) -> np.ndarray:
        """The facts with either end in a mask of entities, in the order that they were told."""
        added = [triple for triple in self.added if entities[triple[0]] or entities[triple[2]]]
        return self._overlaid(self.graph.triples(among=entities), added)

    def _overlaid(self, triples: np.ndarray, added: list[Ids]) -> np.ndarray:
        for triple in self.hidden:
            triples = triples[(triples != triple).any(axis=1)]
        return np.concatenate([triples, added]) if added else triples

    def _from(self, node: int, relation: int | None, backward: int) -> np.ndarray:
        if relation is None:
            edges = self.adjacency.of_node(node)
            edges = edges[edges >> 32 & 1 == backward]
            relations, neighbours = edges >> 33, edges & NEIGHBOUR
        else:
            neighbours = self.adjacency.neighbours(node, 2 * relation + backward)
            relations = np.full(len(neighbours), relation)
        return np.column_stack([np.full(len(neighbours), node), relations, neighbours])
