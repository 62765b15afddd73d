"""A stored fact that something speaks against."""

from typing import NamedTuple

from askback.graph.adjacency import Ids
from askback.values import Evidence


class Doubt(NamedTuple):
    triple: Ids
    odds: float  # how much likelier a right fact is to look like this than a wrong one
    evidence: list[Evidence]
    instead: int | None = None  # a likelier object

    @property
    def probability(self) -> float:
        return float(self.odds / (1 + self.odds))
