"""Answers queries and judges triples with whatever has been learnt."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from askback.graph.adjacency import Adjacency
from askback.prediction.scoring.applicability import Absence, absence
from askback.prediction.scoring.confidence import succession
from askback.prediction.scoring.domains import Domain
from askback.prediction.scoring.edges import largest
from askback.prediction.scoring.embedding_scores import EmbeddingScores
from askback.prediction.scoring.fusion import Fusion, judge_inputs, log_total
from askback.prediction.scoring.horn_rules import NOTHING_VETOED, HornRule, Vetoed
from askback.prediction.scoring.link_query import LinkQuery
from askback.prediction.scoring.live_embeddings import ABSENT, LiveEmbeddings
from askback.prediction.scoring.paths import PathRules
from askback.prediction.scoring.profiles import Study
from askback.prediction.scoring.tfidf import Words

STRONG, SURE = 0.7, 0.8  # what a rule has earned
LONG_SHOT = 0.02  # the ceiling of a candidate whose evidence has earned nothing
EXCEPTION = 0.05  # the most that a second value is believed, where there is meant to be one


def exception(cases: int) -> float:
    """The same where that is only seen in so many cases, which may be chance."""
    return min(max(2 / max(int(cases), 1), EXCEPTION), 0.45)


class Ranking:
    """A query's shortlist, best first. The ranker orders it, and counts say how far each candidate may be believed."""

    def __init__(self, query: LinkQuery, fusion: Fusion, *, record: float = 0, by_example: bool = False) -> None:
        """`record` is what the step's guesses earned in training, and `by_example` that the user gave its triples."""
        self.query, self.fusion = query, fusion
        self._record = 0 if query.domain else record  # a column's surest guesses say little of its other rows
        self.by_example = by_example
        features = query.features(query.shortlist)
        scores = fusion.ranker.score(features)
        self._log_total = log_total(scores)
        self._weighed: tuple[np.ndarray, ...] = query.shortlist, features, scores - self._log_total
        self.best_log_share = scores.max(initial=-np.inf) - self._log_total
        # Every held-out query has an answer, so the ranker cannot learn all of what makes one unlikely.
        self._allowed = self._allowances(query.shortlist)
        scores += np.log(self._allowed)
        earned = query.earned(query.shortlist).max(axis=0) * self._allowed
        self.sure, self.floor = (None, 0.0) if by_example else self._sure_answer(earned)
        order = np.lexsort([-scores, query.shortlist != self.sure])
        self.entities = query.shortlist[order]
        self.log_shares = scores[order] - self._log_total

    @cached_property
    def absence(self) -> Absence | None:
        """What speaks against the source's having any answer."""
        return absence(self.query)

    @property
    def applies(self) -> float:
        """The probability that the source is the kind of thing that can have an answer."""
        return self.absence.applies if self.absence else 1.0

    def probabilities(self, entities: np.ndarray, log_shares: np.ndarray) -> np.ndarray:
        """That each is a right answer, if one is missing."""
        believed = self.fusion.probabilities(log_shares, len(self.query.known), self.query.profile.per_source)
        believed = np.minimum(believed, self.ceilings(entities))
        left = 1 - self.floor * self.query.profile.is_single
        return np.where(entities == self.sure, np.maximum(believed, self.floor), np.minimum(believed, left))

    def ceilings(self, entities: np.ndarray) -> np.ndarray:
        """How often guesses with such evidence were right, on facts of this graph that they had not seen."""
        query = self.query
        record = self._record * ~np.isin(entities, query.vetoed.guesses) if query.vetoed.guesses else self._record
        earned = np.maximum(query.earned(entities).max(axis=0), record) * self._allowances(entities)
        earned = earned.clip(LONG_SHOT, succession(query.facts, query.facts))
        for rival, strength in self._contenders:  # rules that disagree share the belief, by their odds
            shared = 1 / (1 + strength / (1 - strength) * (1 - earned) / earned)
            earned = np.where(entities == rival, earned, np.minimum(earned, shared))
        return earned

    @cached_property
    def _contenders(self) -> list[tuple[int, float]]:
        """The two candidates that rules speak for most, if they do so strongly and there is room for one alone."""
        query = self.query
        if self.by_example or not query.profile.is_single or len(query.known):
            return []
        strengths = query.distinctive(query.shortlist) * self._allowed
        return [(query.shortlist[at], strengths[at]) for at in largest(strengths, 2) if STRONG < strengths[at] < 1]

    def _allowances(self, entities: np.ndarray) -> np.ndarray:
        """Below 1 for one that would turn a one-way relation round, or that is another source's own."""
        query = self.query
        allowed = np.where(query.reverses(entities), exception(query.profile.sizes[0]), 1.0)
        if query.profile.exclusive:
            allowed[(query.holders(entities) > 0) & ~query.overrules(entities)] *= exception(query.profile.sizes[2])
        return allowed

    def _sure_answer(self, earned: np.ndarray) -> tuple[int | None, float]:
        """Where a rule nearly always holds and no other disagrees, its counts are the probability, whatever the
        ranker makes of them. So more support never lowers it."""
        if len(self.query.known) or not len(earned) or earned.max() < SURE:
            return None, 0.0
        entity = int(self.query.shortlist[earned.argmax()])
        floor = min(self.query.recounted(entity), *self.ceilings(np.array([entity])))
        return (entity, float(floor)) if floor >= SURE else (None, 0.0)

    def weigh(self, entities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The features and log shares of any entities, on the shortlist or not."""
        features = self.query.features(entities)
        return features, self.fusion.ranker.score(features) - self._log_total

    def weigh_one(self, entity: int) -> tuple[np.ndarray, np.ndarray]:
        """As `weigh`, but it works nothing out twice."""
        if not (self._weighed[0] == entity).any():
            more = np.array([entity])
            self._weighed = tuple(map(np.concatenate, zip(self._weighed, (more, *self.weigh(more)), strict=True)))
        entities, features, log_shares = self._weighed
        return features[entities == entity], log_shares[entities == entity]

    def best(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Entities and their probabilities, which never rise. Past the shortlist, the order is `beyond`'s."""
        entities, log_shares = self.entities[:count], self.log_shares[:count]
        if len(entities) < count:
            scores = self.beyond(self.query.alone())
            more = largest(scores, count - len(entities))
            more = more[(scores[more] > -np.inf) & self.query.allowed(more)]
            if len(more):
                entities = np.append(entities, more)
                log_shares = np.append(log_shares, self.weigh(more)[1])
        return entities, np.minimum.accumulate(self.probabilities(entities, log_shares))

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

    def query(
        self,
        adjacency: Adjacency,
        source: int,
        step: int,
        forgotten: Collection[int] = (),
        newer: Collection[int] = (),
        vetoes: Sequence[HornRule] = (),
        facts: int = 0,
        domain: Domain | None = None,
    ) -> LinkQuery:
        """`forgotten` are the entities that have lost a link with the source since the embeddings saw it.

        `newer` are steps that the study of this one cannot have seen. Their own studies may show that they predict it.
        """
        study = domain.study if domain and domain.study else self.study(step)
        if newer:
            parts = [study.rules, *(self.study(other).rules.turned(step, other) for other in newer)]
            study = study._replace(rules=PathRules(*map(np.concatenate, zip(*parts, strict=True))))
        study = study._replace(rules=domain.fair(study.rules)) if domain else study
        vetoed = Vetoed.of(vetoes, adjacency, source, step, study.rules.paths) if vetoes else NOTHING_VETOED
        opinion, forgotten = None, [*forgotten, *vetoed.guesses]
        if self.vectors and self.vectors.knows(source, step):
            rivals = self.study(step ^ 1).profile.common
            opinion = EmbeddingScores(self.vectors, adjacency, source, step, rivals, np.fromiter(forgotten, np.int64))
        likeness = self.words.likeness(adjacency, source, step) if self.words else None
        return LinkQuery(adjacency, source, step, study, opinion, likeness, facts=facts, vetoed=vetoed, domain=domain)


def log_odds(forward: Ranking, backward: Ranking) -> float:
    """That one source leads to the other by the step of `forward`, if half of such questions are true."""
    ends = [forward.weigh_one(backward.query.source), backward.weigh_one(forward.query.source)]
    features, log_shares = (np.concatenate(parts)[None] for parts in zip(*ends, strict=True))
    fusion, step = forward.fusion, forward.query.step
    best = np.array([[forward.best_log_share, backward.best_log_share]])
    suspicion = fusion.suspects.inputs(*np.array([[step // 2], [backward.query.source], [len(backward.query.known)]]))
    return float(fusion.judge.score(judge_inputs(features, log_shares, best, suspicion))[0])
