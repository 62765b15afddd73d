"""The integer-coded graph, its views and its names, fed with the ledger's writes."""

from askback.graph.adjacency import Adjacency, Ids
from askback.graph.graph import Graph
from askback.graph.names import Vocabulary, fold
from askback.graph.periods import Period, When
from askback.graph.view import View

__all__ = ["Adjacency", "Graph", "Ids", "Period", "View", "Vocabulary", "When", "fold"]
