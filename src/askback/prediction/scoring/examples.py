"""What the fusion is fitted on: queries and triples whose answers were held out of the graph, as features."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from askback.graph.adjacency import Adjacency
from askback.prediction.scoring.features import FEATURES
from askback.prediction.scoring.link_query import SHORTLIST, LinkQuery


class Truth(IntEnum):
    """The base rate is one TRUE for each PLAUSIBLE. Counting the rest would make a blind guess look likely."""

    TRUE = 0
    PLAUSIBLE = 1
    ABSURD = 2


class Examples(NamedTuple):
    # A row for each query.
    features: np.ndarray  # (queries, SHORTLIST, FEATURES)
    sizes: np.ndarray  # of the shortlists
    right: np.ndarray  # (queries, SHORTLIST)
    answers: np.ndarray  # how many were held out, on the shortlist or not; 0 if it serves only to judge a triple
    weights: np.ndarray  # how many of those were drawn
    steps: np.ndarray
    known: np.ndarray
    per_source: np.ndarray
    # A row for each triple to judge.
    queries: np.ndarray  # (triples, 2): the one from its subject, and the one from its object
    ends: np.ndarray  # (triples, 2, FEATURES): of the other end in each
    triples: np.ndarray
    labels: np.ndarray

    @property
    def true(self) -> np.ndarray:
        return self.labels == Truth.TRUE

    @classmethod
    def joined(cls, parts: "list[Examples]") -> "Examples":
        before = np.cumsum([0, *(len(part.sizes) for part in parts)])
        shifted = (part._replace(queries=part.queries + count) for part, count in zip(parts, before, strict=False))
        return cls(*map(np.concatenate, zip(*shifted, strict=True)))


def gather(
    ask: Callable[[int, int], LinkQuery],
    adjacency: Adjacency,
    held_out: Adjacency,
    by_label: Sequence[np.ndarray],
    ranked: np.ndarray,
) -> Examples:
    """The triples of each label are to be judged; the true and the `ranked` ones give the ranker its queries."""
    ranking = Counter(_queries(np.concatenate([by_label[Truth.TRUE], ranked])))
    connected = adjacency.end > adjacency.start  # nothing is ever judged about an entity with no facts
    by_label = [triples[connected[triples[:, 0]] & connected[triples[:, 2]]] for triples in by_label]
    judged = np.concatenate(by_label)
    wanted: defaultdict[tuple[int, int], list[tuple[int, int, int]]] = defaultdict(list)
    for i, (subject, relation, object) in enumerate(judged.tolist()):
        wanted[subject, 2 * relation].append((i, 0, object))
        wanted[object, 2 * relation + 1].append((i, 1, subject))
    asked = sorted({*wanted, *ranking}, key=lambda query: query[::-1])  # one step's paths stay in the CPU's cache
    count = len(asked)
    sizes, answers, known = np.zeros((3, count), np.int64)
    examples = Examples(
        features=np.zeros((count, SHORTLIST, FEATURES), np.float32),
        sizes=sizes,
        right=np.zeros((count, SHORTLIST), bool),
        answers=answers,
        weights=np.array([ranking[query] for query in asked], np.int64),
        steps=np.array([step for _, step in asked], np.int64),
        known=known,
        per_source=np.ones(count),
        queries=np.zeros((len(judged), 2), np.int64),
        ends=np.zeros((len(judged), 2, FEATURES), np.float32),
        triples=judged,
        labels=np.repeat(list(Truth), [len(triples) for triples in by_label]),
    )

    for row in range(count):
        query = ask(*asked[row])
        triples, sides, others = np.array(wanted.get(asked[row], []), np.int64).reshape(-1, 3).T
        distinct, places = np.unique(np.concatenate([query.shortlist, others]), return_inverse=True)
        features, size = query.features(distinct)[places], len(query.shortlist)
        examples.features[row, :size], examples.ends[triples, sides] = features[:size], features[size:]
        examples.queries[triples, sides] = row
        sizes[row], known[row], examples.per_source[row] = size, len(query.known), query.profile.per_source
        if asked[row] in ranking and query.degree:
            right = held_out.neighbours(*asked[row])
            examples.right[row, :size], answers[row] = (query.shortlist[:, None] == right).any(axis=1), len(right)
    return examples


def _queries(triples: np.ndarray) -> Iterable[tuple[int, int]]:
    for subject, relation, object in triples.tolist():
        yield subject, 2 * relation
        yield object, 2 * relation + 1
