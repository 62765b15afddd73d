"""Every read goes through a view: the shared graph with a small overlay that no one else sees."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from askback.graph import codes
from askback.graph.adjacency import NEIGHBOUR, Adjacency, Ids
from askback.graph.edges import FEW, Edges
from askback.graph.layers import Layer
from askback.graph.periods import ALWAYS, Period
from askback.values import Pattern, Triple

if TYPE_CHECKING:
    from askback.graph.graph import Graph

Blanks = tuple[int | None, int | None, int | None]


class View:
    """A speaker's `layer`, then `changes`, which tell (True), deny (False) or hide (None) facts and may use new ids."""

    def __init__(
        self, graph: "Graph", speaker: str | None, moment: float, layer: Layer, changes: dict[Ids, bool | None]
    ) -> None:
        self.graph, self.speaker, self.moment = graph, speaker, moment
        self.overlay = layer.states | changes if changes else layer.states  # all that may differ from the graph
        self._layer, self._changes = layer, changes

    @cached_property
    def adjacency(self) -> Adjacency:
        if len(self._layer.states) <= FEW:
            return self.graph.edges.overlay(self.added, self.hidden)
        edges = self.graph.edges_of(self._layer)
        return edges.overlay(self._differing(edges, holds=True), self._differing(edges, holds=False))

    @cached_property
    def added(self) -> list[Ids]:
        """The facts that hold here, and not in the shared graph."""
        return self._unchanged(self._layer.added) + self._differing(self.graph.edges, holds=True)

    @cached_property
    def hidden(self) -> list[Ids]:
        """The facts that hold in the shared graph, and not here."""
        return self._unchanged(self._layer.hidden) + self._differing(self.graph.edges, holds=False)

    def supposing(self, added: Iterable[Ids] = (), hidden: Iterable[Ids] = ()) -> "View":
        changes = {**self._changes, **dict.fromkeys(added, True), **dict.fromkeys(hidden)}
        return View(self.graph, self.speaker, self.moment, self._layer, changes)

    def holds(self, triple: Ids) -> bool | None:
        """True if told; False if denied, ended or yet to begin; None if nothing was said."""
        if triple in self.overlay:
            return self.overlay[triple]
        if self.graph.edges.has(triple):
            return True
        if dated := self.graph.standings.timelines.get(triple):
            return dated.holds(self.moment)
        return False if triple in self.graph.denied else None

    def knows(self, entity: int) -> bool:
        """False for what only other people's unconfirmed or private words have mentioned."""
        return self.graph.entities.is_known(entity, self.speaker)

    def knows_relation(self, relation: int) -> bool:
        return self.graph.relations.is_known(relation, self.speaker)

    def periods(self, triple: Ids) -> list[Period]:
        """When a fact held, holds or will hold, earliest first. One with no dates has a period with no bounds."""
        if timeline := self._layer.timelines.get(triple) or self.graph.standings.timelines.get(triple):
            return list(timeline.periods)
        return [ALWAYS] if self.holds(triple) else []

    def dated(self, subject: int | None, relation: int | None, object: int | None) -> list[tuple[Ids, Period]]:
        """Each period with a bound, of the facts that fit a pattern, whether past, present or to come."""
        table = self.graph.assertions
        facts = table["code"][table["dated"]]
        triples = codes.as_ids(codes.distinct(facts[codes.matching(facts, subject, relation, object)]))
        return [(triple, period) for triple in triples for period in self.periods(triple) if period != ALWAYS]

    def ended(self, subject: int | None, relation: int | None, object: int | None) -> list[tuple[Ids, Period]]:
        """The periods that are over, the latest first."""
        past = (item for item in self.dated(subject, relation, object) if item[1].end <= self.moment)
        return sorted(past, key=lambda item: -item[1].end)

    def upcoming(self, subject: int | None, relation: int | None, object: int | None) -> list[tuple[Ids, Period]]:
        """The periods that have not begun, the soonest first."""
        future = (item for item in self.dated(subject, relation, object) if item[1].start > self.moment)
        return sorted(future, key=lambda item: item[1].start)

    def assertions(self, triples: Ids | list[Ids] | np.ndarray) -> np.ndarray:
        """The rows of `graph.assertions` that tell, deny or end these facts: those not retracted, that it may see."""
        table = self.graph.assertions
        rows = table.rows_of(codes.encode(np.asarray(triples)))
        return self.visible(rows[table["retraction"][rows] == 0])

    def visible(self, rows: np.ndarray) -> np.ndarray:
        """Those of some rows of `graph.assertions` that are public, or the speaker's own."""
        table, origins = self.graph.assertions, self.graph.origins
        wanted = table["public"][rows]
        others = table["sequence"][rows[~wanted]].tolist()
        wanted[~wanted] = [origins.of(sequence).speaker == self.speaker for sequence in others]
        return rows[wanted]

    def degree(self, entity: int) -> int:
        return int(self.adjacency.end[entity] - self.adjacency.start[entity])

    def ids(self, pattern: Pattern | Triple) -> Blanks | None:
        """A pattern of keys as ids, its blanks kept. None if it names something that the speaker cannot know."""
        ids = self.graph.ids(pattern)
        checks = zip((self.knows, self.knows_relation, self.knows), ids or (), strict=False)
        return ids if all(id is None or knows(id) for knows, id in checks) else None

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

    def _unchanged(self, triples: Iterable[Ids]) -> list[Ids]:
        return [triple for triple in triples if triple not in self._changes] if self._changes else list(triples)

    def _differing(self, edges: Edges, *, holds: bool) -> list[Ids]:
        return [triple for triple, state in self._changes.items() if bool(state) == holds != edges.has(triple)]

    def _overlaid(self, triples: np.ndarray, added: list[Ids]) -> np.ndarray:
        if self.hidden:
            triples = triples[~codes.among(codes.encode(triples), codes.encode(self.hidden))]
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
