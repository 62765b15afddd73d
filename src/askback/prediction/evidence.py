"""The stored facts behind an inference, and their English."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from askback.english import generation
from askback.graph import View
from askback.graph.adjacency import NEIGHBOUR, Ids
from askback.prediction.scoring.link_query import LinkQuery
from askback.prediction.scoring.neighbours import Votes, vote
from askback.prediction.scoring.path_mining import discover
from askback.prediction.scoring.walks import BUCKETS, trace
from askback.values import Evidence, Fact

REASONS = 2  # of each query, at most
WORTH_TELLING = 0.3  # a further reason's weight, as a share of the first's


def triple_of(source: int, step: int, answer: int) -> Ids:
    return (answer, step // 2, source) if step % 2 else (source, step // 2, answer)


class Explainer:
    """Good for one view. It remembers its clauses, since candidates share many."""

    def __init__(self, view: View) -> None:
        self._view, self._adjacency = view, view.adjacency
        self._stated: dict[Ids, tuple[Fact, str]] = {}

    def reasons(self, query: LinkQuery, answer: int) -> list[Evidence]:
        """The paths and similar cases that the query itself found, strongest first."""
        row, voted = query.reach.row[answer], query.votes.row[answer]
        weights = [*query.reach.table[row, :2].tolist(), 0.7 * float(query.votes.table[voted, 0])]
        best = sorted(range(3), key=lambda reason: -weights[reason])[:REASONS]
        reasons = []
        for reason in (reason for reason in best if weights[reason] > WORTH_TELLING * weights[best[0]]):
            if reason == 2:
                reasons.append(self._similar(query.source, query.step, answer, query.votes))
            elif steps := query.rules.steps(query.reach.cells[row, reason] // BUCKETS):
                reasons.append(self._path(steps, query.source, answer, weights[reason], query.step))
            else:  # the empty path of a reflexive relation
                loops = [triple_of(other, query.step, other) for other in query.profile.common.tolist()]
                reasons += [self._precedent(loop, 1) for loop in loops if self._adjacency.has(*loop)][:1]
        return reasons

    def some_reason(self, query: LinkQuery, answer: int) -> list[Evidence]:
        return self.reasons(query, answer) or [*self._last_resort(query.source, query.step, answer)][:1]

    def other_values(self, source: int, step: int, values: np.ndarray) -> Evidence:
        facts, clauses = self._state([triple_of(source, step, value) for value in values[:3].tolist()])
        return Evidence("other value", _sentence(generation.join(clauses)), facts)

    def instead(self, query: LinkQuery, rival: int) -> list[Evidence]:
        """Why another answer is likelier."""
        _, [clause] = self._state([triple_of(query.source, query.step, rival)])
        return [
            Evidence(reason.kind, f"It is likelier that {clause}. {reason.text}", reason.facts, reason.weight)
            for reason in self.reasons(query, rival)[:1]
        ]

    @staticmethod
    def too_weak(reason: Evidence) -> Evidence:
        return replace(reason, text=f"Little speaks for it. {reason.text} That alone is seldom enough.")

    def _path(self, steps: tuple[int, ...], source: int, answer: int, weight: float, asked: int) -> Evidence:
        """Told from the subject to the object, whichever was `asked` for."""
        hops = zip(pairwise(trace(self._adjacency, steps, source, answer)), steps, strict=True)
        triples = [triple_of(here, step, there) for (here, there), step in hops]
        facts, clauses = self._state(triples[::-1] if asked % 2 else triples)
        return Evidence("path", _sentence(_chain(clauses)), facts, weight)

    def _similar(self, source: int, step: int, answer: int, votes: Votes) -> Evidence:
        trait = int(votes.trait[votes.row[answer]])
        shared, by = trait & NEIGHBOUR, trait >> 32
        peers, holders = self._adjacency.neighbours(shared, by ^ 1), self._adjacency.neighbours(answer, step ^ 1)
        few, many = sorted([peers, holders], key=len)
        cases = few[(many.take(many.searchsorted(few), mode="clip") == few) & (few != source)]
        peer = int(cases[0])
        facts, (own, theirs, outcome) = self._state(
            [triple_of(source, by, shared), triple_of(peer, by, shared), triple_of(peer, step, answer)]
        )
        lead = "In a similar case," if len(cases) == 1 else f"In one of {len(cases):,} similar cases,"
        text = f"{_sentence(own)} {lead} {_chain([theirs, outcome])}."
        return Evidence("similar", text, facts, float(votes.table[votes.row[answer], 0]))

    def _last_resort(self, source: int, step: int, answer: int) -> Iterator[Evidence]:
        """For a candidate that only the embeddings, its name or its frequency put forward."""
        votes = vote(self._adjacency, answer, step ^ 1)
        if votes.row[source]:
            yield self._similar(answer, step ^ 1, source, votes)
        elif len(holders := self._adjacency.neighbours(answer, step ^ 1)):
            yield self._precedent(triple_of(int(holders[0]), step, answer), len(holders))
        elif len(known := self._adjacency.neighbours(source, step)):
            yield self._precedent(triple_of(source, step, int(known[0])), len(known))
        else:
            yield from self._any_path(source, step, answer)

    def _precedent(self, triple: Ids, count: int) -> Evidence:
        facts, [clause] = self._state([triple])
        lead = "In another case," if count == 1 else f"In one of {count:,} other cases,"
        return Evidence("similar", f"{lead} {clause}.", facts, 0.0)

    def _any_path(self, source: int, asked: int, answer: int) -> Iterator[Evidence]:
        steps = 2 * len(self._view.graph.relations)
        for path in discover(self._adjacency, np.array([[source, answer]]), steps=steps, longest=4, count=1).tolist():
            taken = tuple(step for step in path if step >= 0)
            if trace(self._adjacency, taken, source, answer):
                yield self._path(taken, source, answer, 0.0, asked)

    def _state(self, triples: Sequence[Ids]) -> tuple[tuple[Fact, ...], list[str]]:
        graph = self._view.graph
        for triple in triples:
            if triple not in self._stated:
                names = graph.entities.name(triple[0]), graph.relations.name(triple[1]), graph.entities.name(triple[2])
                self._stated[triple] = graph.fact(triple), generation.state(*names)
        return tuple(self._stated[triple][0] for triple in triples), [self._stated[triple][1] for triple in triples]


def _chain(clauses: list[str]) -> str:
    return ", and ".join(clauses) if len(clauses) == 2 else generation.join(clauses)


def _sentence(clause: str) -> str:
    return generation.capitalise(clause) + "."
