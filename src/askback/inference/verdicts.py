"""Whether one triple is true, and what speaks for or against it."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from askback.graph import Graph, View
from askback.graph.adjacency import Ids
from askback.inference.evidence import Explainer
from askback.reasoning.network import sigmoid
from askback.reasoning.reasoner import EXCEPTION, Ranking
from askback.values import Evidence

TELLING = 0.2  # the support that a rival answer needs before it counts against this one
FEW_FACTS = 100
NEARLY_SINGLE = 1.5  # answers for each source
SOURCES_TO_TELL = 5, 20  # that a relation has one object for each subject, and one subject for each object


class Denials:
    """People's denials lower the odds of like guesses, and their confirmations, which become facts, raise them again.

    They deny mostly confident guesses, a biased sample, so each count is set against the facts that agree.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph, self._sequence = graph, -1
        self._seen: set[Ids] = set()
        self._by_relation: Counter[int] = Counter()
        self._by_query: Counter[tuple[int, int]] = Counter()

    def follow(self) -> None:
        if self._sequence != self._graph.sequence:
            for triple in self._seen ^ self._graph.denied:
                change = -1 if triple in self._seen else 1
                self._by_relation[triple[1]] += change
                self._by_query[triple[0], 2 * triple[1]] += change
                self._by_query[triple[2], 2 * triple[1] + 1] += change
                self._seen ^= {triple}
            self._sequence = self._graph.sequence

    def count(self, source: int, step: int) -> int:
        return self._by_query[source, step]

    def shift(self, triple: Ids) -> float:
        """Of the log odds."""
        _, relation, object = triple
        if not self._by_relation[relation]:
            return 0.0
        shift = -math.log1p(self._by_relation[relation] / (10 + self._graph.counts[relation] / 2))
        if denied := self.count(object, 2 * relation + 1):
            shift -= math.log1p(denied / (2 + self._graph.adjacency.fan_out(object, 2 * relation + 1) / 2))
        return shift


def is_second_value(view: View, source: int, step: int) -> bool:
    """Whether any answer would be a second value of a single-valued relation."""
    return step % 2 == 0 and view.graph.single_valued(step // 2) and view.adjacency.fan_out(source, step) > 0


class Verdict(NamedTuple):
    """A triple as seen from its subject and from its object."""

    forward: Ranking
    backward: Ranking
    log_odds: float
    second_value: bool

    @property
    def raw(self) -> float:
        probability = float(sigmoid(np.float64(self.log_odds)))
        return min(probability, EXCEPTION) if self.excluded() else probability

    @property
    def probability(self) -> float:
        """NaN if no stored fact speaks either way: having no evidence is never a no."""
        grounded = self._supported() or self.excluded() or self._taken() or self._rival()
        return self.raw if grounded or (self.raw >= 0.5 and self.forward.query.opinion) else math.nan

    def excluded(self) -> Ranking | None:
        """An end that already has the one answer that it can have. Few facts may only seem so, and yield to a path."""
        if self.forward.query.profile.sizes[0] < FEW_FACTS and any(
            end.query.is_typical(other) for end, other in self._ends()
        ):
            return None
        ends = [(self.forward, self.second_value), (self.backward, self.forward.query.profile.exclusive)]
        return next((ranking for ranking, single in ends if single and len(ranking.query.known)), None)

    def evidence(self, view: View) -> list[Evidence]:
        """For it if it is likely, and otherwise against."""
        explainer = Explainer(view)
        if self.raw >= 0.5:
            return self._in_favour(explainer) or explainer.some_reason(self.forward.query, self.backward.query.source)
        if taken := self.excluded() or self._taken():
            return [explainer.other_values(taken.query.source, taken.query.step, taken.query.known)]
        if rival := self._rival():
            return explainer.instead(rival.query, int(rival.entities[0]))
        return [explainer.too_weak(reason) for reason in self._in_favour(explainer)[:1]]

    def _in_favour(self, explainer: Explainer) -> list[Evidence]:
        """As seen from the end with fewer answers, where a reason says more, or failing that from the other."""
        reasons = (explainer.reasons(ranking.query, other) for ranking, other in self._ends())
        return next(filter(None, reasons), [])

    def _ends(self) -> list[tuple[Ranking, int]]:
        """Each with the entity at the other end. The one whose sources have fewer answers comes first."""
        ends = [(self.forward, self.backward.query.source), (self.backward, self.forward.query.source)]
        profile = self.forward.query.profile
        return ends if profile.per_source <= 2 * profile.per_answer else ends[::-1]

    def _supported(self) -> bool:
        return any(ranking.query.support(other) > 0 for ranking, other in self._ends())

    def _taken(self) -> Ranking | None:
        """An end that already has an answer, where few have two."""
        return next((end for end, _ in self._ends() if len(end.query.known) and _nearly_single(end)), None)

    def _rival(self) -> Ranking | None:
        """An end whose evidence points elsewhere: to the one answer that it can have, or to what its like agree on."""
        for place, (ranking, other) in enumerate(self._ends()):
            if len(ranking.entities) and (best := ranking.entities[0]) != other:
                query = ranking.query
                agreed = query.votes.table[query.votes.row[best], 0] if place == 0 else 0
                if (query.support(best) if _nearly_single(ranking) else agreed) >= TELLING:
                    return ranking
        return None


def _nearly_single(ranking: Ranking) -> bool:
    profile = ranking.query.profile
    return profile.per_source < NEARLY_SINGLE and profile.sizes[1] >= SOURCES_TO_TELL[ranking.query.step % 2]
