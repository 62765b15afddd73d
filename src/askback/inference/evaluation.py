"""Filtered ranks of true triples, from both ends, with ties at their mean rank."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass

import numpy as np

from askback import progress
from askback.errors import InputError
from askback.graph import View
from askback.inference.learnt import Learnt
from askback.reasoning.reasoner import Ranking
from askback.values import Triple

FUSED = "fused"


@dataclass(frozen=True)
class Ranks:
    queries: int
    mr: float
    mrr: float
    hits_at_1: float
    hits_at_3: float
    hits_at_10: float

    @staticmethod
    def of(ranks: Iterable[float]) -> "Ranks":
        array = np.fromiter(ranks, float)
        means = (array, 1 / array, array <= 1, array <= 3, array <= 10)
        return Ranks(len(array), *(float(values.mean()) for values in means))

    @property
    def hits(self) -> dict[int, float]:
        return {1: self.hits_at_1, 3: self.hits_at_3, 10: self.hits_at_10}

    def __str__(self) -> str:
        hits = ", ".join(f"Hits@{k} {share:.3f}" for k, share in self.hits.items())
        return f"MRR {self.mrr:.3f}, {hits}, MR {self.mr:,.1f} over {self.queries:,} queries"


@dataclass(frozen=True)
class Evaluation(Ranks):
    by_relation: dict[str, Ranks]
    by_source: dict[str, Ranks]  # each source of evidence alone

    def __str__(self) -> str:
        sources = (f"  {source} alone: MRR {ranks.mrr:.3f}" for source, ranks in self.by_source.items())
        return "\n".join([super().__str__(), *sources])


def evaluate(learnt: Learnt, view: View, triples: Iterable[Triple], also_true: Iterable[Triple]) -> Evaluation:
    """A name that the graph has never seen stays in: it ties with every entity that there is no evidence for."""
    asked, true = _by_query(view, triples), _by_query(view, also_true)
    if not asked:
        raise InputError("There are no triples to evaluate. Pass some that are true and not stored.")
    by_relation, by_source = defaultdict(list), defaultdict(list)
    entities = max(2, len(view.adjacency.start))
    for done, (query, answers) in enumerate(sorted(asked.items(), key=lambda item: item[0][::-1])):
        source, step = query
        others = [answer for answer, _ in [*answers, *true.get(query, [])] if answer >= 0]
        scores = _scores(learnt.rank(view, source, step)) if min(query) >= 0 else {}
        if scores:
            others += view.adjacency.neighbours(source, step).tolist()
        for name in [FUSED, *learnt.sources]:
            ranks = _ranks(scores[name] if name in scores else np.zeros(entities), [a for a, _ in answers], others)
            by_source[name] += ranks
        for (answer, relation), rank in zip(answers, by_source[FUSED][-len(answers) :], strict=True):
            by_relation[relation].append(rank)
        progress.report("Evaluating", (done + 1) / len(asked))
    return Evaluation(
        **asdict(Ranks.of(by_source.pop(FUSED))),
        by_relation={relation: Ranks.of(ranks) for relation, ranks in by_relation.items()},
        by_source={name: Ranks.of(ranks) for name, ranks in by_source.items()},
    )


def _by_query(view: View, triples: Iterable[Triple]) -> dict[tuple[int, int], list[tuple[int, str]]]:
    """Each (source, step) with its answers and their relation's key. What the graph lacks is negative."""
    graph, queries = view.graph, defaultdict(list)
    for triple in triples:
        ids = graph.entities.find(triple[0]), graph.relations.find(triple[1]), graph.entities.find(triple[2])
        subject, relation, object = (-1 if id is None else id for id in ids)
        key = triple[1] if relation < 0 else graph.relations.key(relation)
        queries[subject, 2 * relation].append((object, key))
        queries[object, 2 * relation + 1].append((subject, key))
    return queries


def _scores(ranking: Ranking) -> dict[str, np.ndarray]:
    """Every entity's score by each source. Fused, they are in the order that `predict` gives, after the stored ones."""
    alone = ranking.query.alone()
    fused = ranking.beyond(alone)
    fused[ranking.entities] = 1e5 - np.arange(len(ranking.entities))
    for scores in (fused, *alone.values()):
        scores[ranking.query.known] = np.inf
    return {FUSED: fused, **alone}


def _ranks(scores: np.ndarray, answers: list[int], filtered: list[int]) -> list[float]:
    wanted = [scores[answer] if answer >= 0 else scores.min() for answer in answers]
    scores[filtered] = np.nan
    return [1 + (np.count_nonzero(scores > score) + np.count_nonzero(scores >= score)) / 2 for score in wanted]
