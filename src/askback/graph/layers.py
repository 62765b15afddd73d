"""What one speaker sees that others do not: their unconfirmed and private facts. It is kept up write by write."""

from typing import TYPE_CHECKING

from askback.graph.adjacency import Ids
from askback.graph.edges import Edges, is_many
from askback.graph.periods import Timeline

if TYPE_CHECKING:
    from askback.graph.graph import Graph


class Layer:
    def __init__(self) -> None:
        self.timelines: dict[Ids, Timeline] = {}
        self.states: dict[Ids, bool | None] = {}  # at the graph's clock
        self.added: dict[Ids, None] = {}  # ordered sets: how its edges differ from the shared ones
        self.hidden: dict[Ids, None] = {}
        self._edges: Edges | None = None
        self._version = 0  # of the graph, when `_edges` were last right
        self._stale: set[Ids] = set()

    def set(self, triple: Ids, timeline: Timeline | None, clock: float, is_shared: bool) -> None:
        """With no timeline, the speaker sees the fact as everyone does."""
        for table in (self.timelines, self.states, self.added, self.hidden):
            table.pop(triple, None)
        if timeline is not None:
            self.timelines[triple] = timeline
            self.states[triple] = holds = timeline.holds(clock)
            if bool(holds) != is_shared:
                (self.added if holds else self.hidden)[triple] = None
        if self._edges is not None:
            self._stale.add(triple)

    def edges(self, graph: "Graph") -> Edges:
        """A whole graph of its own, for a layer too large to lay over the shared one at each read."""
        if self._edges is None or is_many(len(self._stale) + graph.version - self._version, len(graph.assertions)):
            self._edges = Edges(graph.edges.overlay(list(self.added), list(self.hidden)).packed())
        else:
            self._edges.grow(len(graph.entities))
            for triple in self._stale.union(map(tuple, graph.changes(self._version)[0].tolist())):
                holds = bool(self.states[triple]) if triple in self.states else graph.edges.has(triple)
                if holds != self._edges.has(triple):
                    (self._edges.add if holds else self._edges.remove)(triple)
        self._version, self._stale = graph.version, set()
        return self._edges

    def drop_edges(self) -> None:
        self._edges, self._stale = None, set()
