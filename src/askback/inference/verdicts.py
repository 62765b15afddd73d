"""Whether one triple is true, and what speaks for or against it."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from askback.graph import Graph, View
from askback.graph.adjacency import Ids
from askback.inference.evidence import REASONS, Explainer
from askback.reasoning.network import sigmoid
from askback.reasoning.reasoner import Ranking
from askback.values import Evidence

SECOND_VALUE = 0.05  # the most that a second value of a single-valued relation is believed
TELLING = 0.2  # the support that a rival answer needs before it counts against this one
NEARLY_SINGLE = 1.5  # answers for each source


class Denials:
    """People's denials lower the odds of like guesses, and their confirmations, which become facts, raise them again.

    They deny mostly confident guesses, a biased sample, so each count is set against the facts that agree.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph, self._sequence = graph, -1
        self._seen: set[Ids] = set()
        self._by_relation: Counter[int] = Counter()
        self._by_value: Counter[tuple[int, int]] = Counter()

    def follow(self) -> None:
        if self._sequence != self._graph.sequence:
            for triple in self._seen ^ self._graph.denied:
                change = -1 if triple in self._seen else 1
                self._by_relation[triple[1]] += change
                self._by_value[triple[1:]] += change
                self._seen ^= {triple}
            self._sequence = self._graph.sequence

    def shift(self, triple: Ids) -> float:
        """Of the log odds."""
        _, relation, object = triple
        if not (denied := self._by_relation[relation]):
            return 0.0
        holders = self._graph.adjacency.fan_out(object, 2 * relation + 1) if self._by_value[relation, object] else 0
        of_relation = denied / (10 + self._graph.counts[relation] / 2)
        return -math.log1p(of_relation) - math.log1p(self._by_value[relation, object] / (2 + holders / 2))


class Verdict(NamedTuple):
    """A triple as seen from its subject and from its object."""

    forward: Ranking
    backward: Ranking
    log_odds: float
    second_value: bool  # of a single-valued relation

    @property
    def raw(self) -> float:
        probability = float(sigmoid(np.float64(self.log_odds)))
        return min(probability, SECOND_VALUE) if self.second_value else probability

    @property
    def probability(self) -> float:
        """NaN if no stored fact speaks either way: having no evidence is never a no."""
        grounded = self.second_value or self._support() > 0 or self._rival() or self._taken()
        return self.raw if grounded or (self.raw >= 0.5 and self.forward.query.opinion) else math.nan

    def evidence(self, view: View) -> list[Evidence]:
        explainer = Explainer(view)
        if self.raw < 0.5 and (against := self._against(explainer)):
            return against
        reasons = [reason for ranking, other in self._ends() for reason in explainer.reasons(ranking.query, other)]
        distinct = {frozenset(reason.facts): reason for reason in reversed(reasons)}
        best = sorted(reversed(distinct.values()), key=lambda r: -r.weight * (1 if r.kind == "path" else 0.7))
        reasons = [reason for reason in best[:REASONS] if reason.weight >= 0.3 * best[0].weight]
        return reasons or explainer.some_reason(self.forward.query, self.backward.query.source)

    def _against(self, explainer: Explainer) -> list[Evidence]:
        if taken := self.forward if self.second_value else self._taken():
            return [explainer.other_values(taken.query.source, taken.query.step, taken.query.known)]
        if rival := self._rival():
            return explainer.instead(rival.query, int(rival.entities[0]))
        return []

    def _ends(self) -> list[tuple[Ranking, int]]:
        return [(self.forward, self.backward.query.source), (self.backward, self.forward.query.source)]

    def _support(self) -> float:
        return max(float(ranking.query.support(np.array([other]))[0]) for ranking, other in self._ends())

    def _taken(self) -> Ranking | None:
        """An end that already has an answer, where sources seldom have two."""
        ends = (ranking for ranking, _ in self._ends() if len(ranking.query.known))
        return next(
            (ranking for ranking in ends if _nearly_single(ranking) and ranking.query.profile.sizes[1] >= 5), None
        )

    def _rival(self) -> Ranking | None:
        """An end whose evidence points elsewhere: to the one answer that it can have, or to what its like agree on."""
        for ranking, other in self._ends():
            query, best = ranking.query, ranking.entities[:1]
            if len(best) and best[0] != other:
                support = (
                    query.support(best)[0]
                    if _nearly_single(ranking)
                    else query.votes.table[query.votes.row[best[0]], 0]
                )
                if support >= TELLING:
                    return ranking
        return None


def _nearly_single(ranking: Ranking) -> bool:
    return ranking.query.profile.per_source < NEARLY_SINGLE
