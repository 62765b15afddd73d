"""Filtered ranks of true triples, from both ends, with ties at their mean rank."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import partial

import numpy as np

from askback import progress
from askback.errors import InputError
from askback.graph import View
from askback.values import Triple

FUSED = "fused"

# From a source and a step to every entity's score, higher for better: FUSED, and by each source of evidence alone.
Scorer = Callable[[int, int], dict[str, np.ndarray]]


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


def evaluate(view: View, triples: Iterable[Triple], also_true: Iterable[Triple], scorer: Scorer) -> Evaluation:
    """A name that the graph has never seen stays in: it ties with every entity that there is no evidence for."""
    asked, true = _by_query(view, triples), _by_query(view, also_true)
    if not asked:
        raise InputError("There are no triples to evaluate. Pass some that are true and not stored.")
    by_relation, rows, blind = defaultdict(list), [], np.zeros(max(2, len(view.adjacency.start)))
    for done, query in enumerate(sorted(asked, key=lambda query: query[::-1])):
        answers, relations = zip(*asked[query], strict=True)
        filtered = [answer for answer, _ in [*asked[query], *true.get(query, [])] if answer >= 0]
        scores = {}
        if min(query) >= 0:
            scores = scorer(*query)
            filtered += view.adjacency.neighbours(*query).tolist()
        ranks: dict[str, list[float]] = defaultdict(partial(_ranks, blind, answers, filtered))
        ranks |= {name: _ranks(of_source, answers, filtered) for name, of_source in scores.items()}
        for relation, rank in zip(relations, ranks[FUSED], strict=True):
            by_relation[relation].append(rank)
        rows.append(ranks)
        progress.report("Evaluating", (done + 1) / len(asked))
    names = dict.fromkeys(name for ranks in rows for name in ranks)
    by_source = {name: Ranks.of(rank for ranks in rows for rank in ranks[name]) for name in names}
    return Evaluation(
        **asdict(by_source.pop(FUSED)),
        by_relation={relation: Ranks.of(ranks) for relation, ranks in by_relation.items()},
        by_source=by_source,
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


def _ranks(scores: np.ndarray, answers: Sequence[int], filtered: list[int]) -> list[float]:
    wanted = [scores[answer] if answer >= 0 else scores.min() for answer in answers]
    rivals = np.delete(scores, filtered)
    return [1 + (np.count_nonzero(rivals > score) + np.count_nonzero(rivals >= score)) / 2 for score in wanted]
