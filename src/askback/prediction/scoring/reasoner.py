"""Answers queries and judges triples with whatever has been learnt."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from askback.graph.adjacency import Adjacency
from askback.prediction.scoring.edges import largest, spans
from askback.prediction.scoring.embedding_scores import EmbeddingScores
from askback.prediction.scoring.fusion import Fusion, judge_inputs, log_total, shipped
from askback.prediction.scoring.link_query import LinkQuery
from askback.prediction.scoring.live_embeddings import ABSENT, LiveEmbeddings
from askback.prediction.scoring.paths import PathRules
from askback.prediction.scoring.profiles import Study
from askback.prediction.scoring.tfidf import Words

FEW_EXAMPLES = 16
EXCEPTION = 0.05  # the most that a second value is believed, where there is meant to be one


def exception(cases: int) -> float:
    """The same where that is only seen in so many cases, which may be chance."""
    return float(np.clip(2 / max(cases, 1), EXCEPTION, 0.45))


class Ranking:
    """A query's shortlist, best first."""

    def __init__(self, query: LinkQuery, fusion: Fusion) -> None:
        self.query, self.fusion = query, fusion
        scores = fusion.ranker.score(query.features(query.shortlist))
        self._log_total = log_total(scores)
        self.best_log_share = scores.max(initial=-np.inf) - self._log_total
        # Every held-out query has an answer, so the ranker cannot learn all of what makes one unlikely.
        unlikely = query.reverses(query.shortlist) * np.log(exception(query.profile.sizes[0]))
        if query.profile.exclusive:
            taken = (spans(query.adjacency, query.shortlist, query.step ^ 1)[1] > 0) & ~query.overrules(query.shortlist)
            unlikely += taken * np.log(exception(query.profile.sizes[2]))
        scores += unlikely
        order = np.argsort(-scores, kind="stable")
        self.entities, self.log_shares = query.shortlist[order], scores[order] - self._log_total

    def probabilities(self, log_shares: np.ndarray) -> np.ndarray:
        return self.fusion.probabilities(log_shares, len(self.query.known), self.query.profile.per_source)

    def weigh(self, entities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The features and log shares of any entities, on the shortlist or not."""
        features = self.query.features(entities)
        return features, self.fusion.ranker.score(features) - self._log_total

    def best(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Entities and their probabilities, which never rise. Past the shortlist, the order is `beyond`'s."""
        entities, log_shares = self.entities[:count], self.log_shares[:count]
        if len(entities) < count:
            scores = self.beyond(self.query.alone())
            more = largest(scores, count - len(entities))
            more = more[scores[more] > -np.inf]
            if len(more):
                entities = np.append(entities, more)
                log_shares = np.minimum.accumulate(np.append(log_shares, self.weigh(more)[1]))
        return entities, self.probabilities(log_shares)

    def beyond(self, alone: dict[str, np.ndarray]) -> np.ndarray:
        """A score for each entity off the shortlist, by the best single source. -inf if there is nothing to go on."""
        query = self.query
        scores, least = (
            (alone["TransE"], ABSENT / 2) if query.opinion else (alone["paths"] + alone["similar entities"], 0)
        )
        scores = np.where(scores > least, scores, -np.inf)
        scores[query.known] = scores[query.source] = scores[self.entities] = -np.inf
        return scores


@dataclass
class Reasoner:
    study: Callable[[int], Study]
    vectors: LiveEmbeddings | None = None
    words: Words | None = None
    fusion: Fusion | None = None

    def query(
        self, adjacency: Adjacency, source: int, step: int, forgotten: Collection[int] = (), newer: Collection[int] = ()
    ) -> LinkQuery:
        """`forgotten` are the entities that have lost a link with the source since the embeddings saw it.

        `newer` are steps that the study of this one cannot have seen. Their own studies may show that they predict it.
        """
        study = self.study(step)
        if newer:
            parts = [study.rules, *(self.study(other).rules.turned(step, other) for other in newer)]
            study = study._replace(rules=PathRules(*map(np.concatenate, zip(*parts, strict=True))))
        opinion = None
        if self.vectors and self.vectors.knows(source, step):
            rivals = self.study(step ^ 1).profile.common
            opinion = EmbeddingScores(self.vectors, adjacency, source, step, rivals, np.fromiter(forgotten, np.int64))
        likeness = self.words.likeness(adjacency, source, step) if self.words else None
        return LinkQuery(adjacency, source, step, study, opinion, likeness)

    def rank(self, query: LinkQuery) -> Ranking:
        """The graph's own fusion has hardly met a relation with few examples, and the shipped one has."""
        familiar = self.vectors and self.vectors.taught(query.step) and query.profile.sizes[0] > FEW_EXAMPLES
        return Ranking(query, self.fusion if self.fusion and familiar else shipped())


def log_odds(forward: Ranking, backward: Ranking) -> float:
    """That one source leads to the other by the step of `forward`, if half of such questions are true."""
    ends = [forward.weigh(np.array([backward.query.source])), backward.weigh(np.array([forward.query.source]))]
    features, log_shares = (np.concatenate(parts)[None] for parts in zip(*ends, strict=True))
    fusion, step = forward.fusion, forward.query.step
    best = np.array([[forward.best_log_share, backward.best_log_share]])
    suspicion = fusion.suspects.inputs(*np.array([[step // 2], [backward.query.source], [len(backward.query.known)]]))
    return float(fusion.judge.score(judge_inputs(features, log_shares, best, suspicion))[0])
