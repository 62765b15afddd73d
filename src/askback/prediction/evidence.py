"""The stored facts behind an inference, and their English."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np

from askback.english import generation
from askback.graph import View
from askback.graph.adjacency import NEIGHBOUR, Ids
from askback.prediction import phrasing
from askback.prediction.phrasing import chain, sentence
from askback.prediction.scoring.applicability import Absence
from askback.prediction.scoring.link_query import LinkQuery
from askback.prediction.scoring.path_mining import discover
from askback.prediction.scoring.paths import EARNED_CELL
from askback.prediction.scoring.reasoner import Ranking
from askback.prediction.scoring.walks import BUCKETS, trace
from askback.values import Evidence, Fact

REASONS = 2  # of each query, at most
WORTH_TELLING = 0.5  # a further reason's weight, as a share of the first's
SPECIFICITY = 1.25, 1.0, 1.05  # a path is about this very entity, and a trait must say more than that a value is common
ROUNDABOUT = 0.7  # the weight of a path of over three steps, which is hard to follow
RIVALLING = 0.25  # what another answer's evidence must have earned, to speak against this one


def triple_of(source: int, step: int, answer: int) -> Ids:
    return (answer, step // 2, source) if step % 2 else (source, step // 2, answer)


class Explainer:
    """Good for one view. It remembers its clauses, since candidates share many."""

    def __init__(self, view: View) -> None:
        self._view, self._adjacency = view, view.adjacency
        self._stated: dict[Ids, tuple[Fact, str]] = {}
        self._entity, self._relation = cache(view.graph.entities.name), cache(view.graph.relations.name)

    def reasons(self, query: LinkQuery, answer: int, count: int = REASONS) -> list[Evidence]:
        """The path, the similar cases and the commonness that speak for an answer, the most convincing first. Each
        is followed by how often it held."""
        row, voted = query.reach.row[answer], query.votes.row[answer]
        by_path, by_trait, common = query.earned_by(answer)
        cell = query.reach.cells[row, EARNED_CELL if by_path > 0.1 else 0]
        steps = query.rules.steps(cell // BUCKETS) if row else ()
        if row and not (steps and steps[1:] == (steps[0] ^ 1, query.step)):  # which a trait says better
            by_path = max(by_path, float(query.reach.table[row, 0]) / 2)
        by_path *= ROUNDABOUT if len(steps) > 3 else 1
        by_trait = max(by_trait, float(query.votes.table[voted, 0]) / 4) if answer not in query.vetoed.common else 0
        common *= common >= RIVALLING and query.sources > 2
        weights = [earned * factor for earned, factor in zip((by_path, by_trait, common), SPECIFICITY, strict=True)]
        best = sorted(range(3), key=lambda reason: -weights[reason])[:count]
        reasons = []
        for place, reason in enumerate(best):
            if weights[reason] <= WORTH_TELLING * weights[best[0]] or (place and reason == 2):
                break
            if place and reason == 0 and len(steps) > 3:  # too long to add anything
                break
            if reason == 0:
                reasons += self._by_rule(query, answer, *divmod(int(cell), BUCKETS))
            elif reason == 1:
                trait = (query.votes.earned_by if query.votes.earned[voted] else query.votes.trait)[voted]
                reasons += self._similar(query, answer, int(trait))
            else:
                reasons += self._common(query, answer)
        return reasons

    def objections(self, ranking: Ranking, answer: int) -> list[Evidence]:
        """What speaks against a guess: that its source may have no answer, or has one, or may have another."""
        query = ranking.query
        if ranking.absence:
            return [self.lacking(query, ranking.absence)]
        if not query.profile.is_single:
            return []
        if len(query.known):
            return [self.other_values(query.source, query.step, query.known)]
        rivals = ranking.entities[:3][ranking.entities[:3] != answer]
        strength = query.distinctive(rivals)
        doubt = 1 - max(query.earned_by(answer))
        if strength.max(initial=0) < max(RIVALLING, 1 - 3 * doubt):
            return []
        rival = int(rivals[strength.argmax()])
        _, [clause] = self._state([triple_of(query.source, query.step, rival)])
        reasons = self.reasons(query, rival, 1)
        text = " ".join([f"But it may be that {clause}.", *(reason.text for reason in reasons)])
        return [Evidence("against", text, reasons[0].facts, reasons[0].weight)] if reasons else []

    def lacking(self, query: LinkQuery, absence: Absence) -> Evidence:
        graph = self._view.graph
        text = phrasing.absence_text(graph, query.step, absence)
        if absence.column is None:
            return Evidence("against", text, (), 1 - absence.applies)
        shared = self._adjacency.neighbours(query.source, absence.column)[0] if absence.trait is None else absence.trait
        facts, [own] = self._state([triple_of(query.source, absence.column, int(shared) & NEIGHBOUR)])
        return Evidence("against", f"{sentence(own)} {text}", facts, 1 - absence.applies)

    def some_reason(self, query: LinkQuery, answer: int, count: int = REASONS) -> list[Evidence]:
        return self.reasons(query, answer, count) or [*self._last_resort(query.source, query.step, answer)][:1]

    def other_values(self, source: int, step: int, values: np.ndarray) -> Evidence:
        facts, clauses = self._state([triple_of(source, step, value) for value in values[:3].tolist()])
        return Evidence("other value", sentence(generation.join(clauses)), facts)

    def instead(self, query: LinkQuery, rival: int) -> list[Evidence]:
        """Why another answer is likelier."""
        _, [clause] = self._state([triple_of(query.source, query.step, rival)])
        reasons = self.reasons(query, rival, 1)
        return [replace(first, text=f"It is likelier that {clause}. {first.text}") for first in reasons[:1]] + reasons[
            1:
        ]

    @staticmethod
    def too_weak(reason: Evidence) -> Evidence:
        return replace(reason, text=f"Little speaks for it. {reason.text} That alone is seldom enough.")

    def _by_rule(self, query: LinkQuery, answer: int, path: int, bucket: int) -> list[Evidence]:
        rules = query.rules
        if steps := rules.steps(path):
            reason = self._path(steps, query.source, answer, float(rules.confidence[path, bucket]), query.step)
            # Cases where the path was about as direct as here, if there are any.
            hits, cases = rules.hits[path].tolist(), rules.cases[path].tolist()
            like = slice(bucket, bucket + 1) if cases[bucket] else slice(None)
            return [reason, _record(int(sum(hits[like])), int(sum(cases[like])))]
        loops = [triple_of(other, query.step, other) for other in query.profile.common.tolist()]  # a reflexive relation
        return [self._precedent(loop, 1) for loop in loops if self._adjacency.has(*loop)][:1]

    def _path(self, steps: tuple[int, ...], source: int, answer: int, weight: float, asked: int) -> Evidence:
        """Told from the subject to the object, whichever was `asked` for."""
        hops = zip(pairwise(trace(self._adjacency, steps, source, answer)), steps, strict=True)
        triples = [triple_of(here, step, there) for (here, there), step in hops]
        facts, clauses = self._state(triples[::-1] if asked % 2 else triples)
        return Evidence("path", sentence(chain(clauses)), facts, weight)

    def _similar(self, query: LinkQuery, answer: int, trait: int) -> list[Evidence]:
        source, step, shared, by = query.source, query.step, trait & NEIGHBOUR, trait >> 32
        _, cases, hits, peer = query.group(trait, answer)
        facts, (own, theirs, outcome) = self._state(
            [triple_of(source, by, shared), triple_of(peer, by, shared), triple_of(peer, step, answer)]
        )
        text = f"{sentence(own)} In a similar case, {chain([theirs, outcome])}."
        return [Evidence("similar", text, facts, hits / (cases + 1)), _record(hits, cases)]

    def _common(self, query: LinkQuery, answer: int) -> list[Evidence]:
        holders = self._adjacency.neighbours(answer, query.step ^ 1)
        if query.domain:
            holders = holders[query.domain.within.take(holders, mode="clip")]
        if not len(holders):
            return []
        facts, [clause] = self._state([triple_of(int(holders[0]), query.step, answer)])
        hits, cases = len(holders), max(len(holders), round(query.sources))
        return [
            Evidence("similar", f"It is a common answer: for one, {clause}.", facts, hits / (cases + 1)),
            _record(hits, cases),
        ]

    def _last_resort(self, source: int, step: int, answer: int) -> Iterator[Evidence]:
        """For a candidate that only the embeddings, its name or its frequency put forward."""
        if len(holders := self._adjacency.neighbours(answer, step ^ 1)):
            yield self._precedent(triple_of(int(holders[0]), step, answer), len(holders))
        elif len(known := self._adjacency.neighbours(source, step)):
            yield self._precedent(triple_of(source, step, int(known[0])), len(known))
        else:
            yield from self._any_path(source, step, answer)

    def _precedent(self, triple: Ids, count: int) -> Evidence:
        facts, [clause] = self._state([triple])
        lead = "In another case," if count == 1 else f"There are {count:,} such cases. In one,"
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
                names = self._entity(triple[0]), self._relation(triple[1]), self._entity(triple[2])
                self._stated[triple] = graph.fact(triple), generation.state(*names)
        facts, clauses = zip(*map(self._stated.__getitem__, triples), strict=True)
        return facts, list(clauses)


def _record(hits: int, cases: int) -> Evidence:
    return Evidence("rule", phrasing.record(hits, cases), weight=hits / max(1, cases))
