"""One query's evidence from every source, its shortlist of candidates, and their features."""

import math
from functools import cached_property

import numpy as np

from askback.graph.adjacency import Adjacency
from askback.prediction.scoring.confidence import succession
from askback.prediction.scoring.dependencies import INDEPENDENT, NO_ANSWER, UNMEASURED, earned
from askback.prediction.scoring.domains import Domain
from askback.prediction.scoring.edges import ANYWHERE, among, largest, largest_above_zero, spans
from askback.prediction.scoring.embedding_scores import EmbeddingScores
from askback.prediction.scoring.features import AT, FEATURES, LARGEST_COUNT, fill_best_paths, fill_evidence
from askback.prediction.scoring.horn_rules import NOTHING_VETOED, Vetoed
from askback.prediction.scoring.neighbours import EVERYONE, Group, common_share, count_group, vote
from askback.prediction.scoring.paths import EARNED, MERIT, MERIT_CELL, follow, strength
from askback.prediction.scoring.profiles import COLUMNS_OF_WIDE, WIDE, Study, describe, relations_of
from askback.prediction.scoring.proximity import diffuse
from askback.prediction.scoring.tfidf import Likeness
from askback.prediction.scoring.walks import BUCKETS

SHORTLIST = 64
FEW_FACTS = 5
_MERIT = 1 / (np.arange(SHORTLIST) + 4)  # of each place in one source's ranking


class LinkQuery:
    def __init__(
        self,
        adjacency: Adjacency,
        source: int,
        step: int,
        study: Study,
        opinion: EmbeddingScores | None = None,
        likeness: Likeness | None = None,
        *,
        facts: int = 0,
        vetoed: Vetoed = NOTHING_VETOED,
        domain: Domain | None = None,
    ) -> None:
        """`facts` is how many the relation has now, if that is not what the study saw."""
        self.adjacency, self.source, self.step = adjacency, source, step
        self.rules, self.profile, self.dependencies = study
        self.rules = self.rules.only(~vetoed.paths) if vetoed.paths.any() else self.rules
        self.opinion, self.likeness, self.vetoed, self.domain = opinion, likeness, vetoed, domain
        self.degree = adjacency.end[source] - adjacency.start[source]
        self.known = adjacency.neighbours(source, step)
        self.facts = int(facts or self.profile.sizes[0])
        self.sources = float(self.facts * self.profile.sizes[1] / max(1, self.profile.sizes[0]))  # that take the step
        self._within = ANYWHERE
        if domain and domain.takers:
            self.sources, self.dependencies, self._within = float(domain.takers), domain.dependencies, domain.within
        self.reach = follow(adjacency, self.rules, source)
        self.votes = vote(adjacency, source, step, self._traits(), self.dependencies, self.sources, self._within)
        self._by_path = strength(self.reach.table)
        self._by_path[self.reach.row[self.known]] = 0
        self._by_vote = self.votes.table @ np.array([0.5, 0.25, 0.05, 0.5], np.float32)
        self._by_vote[self.votes.row[self.known]] = self._by_vote[self.votes.row[source]] = 0
        totals = self._by_path.max(), self._by_path.sum(), self._by_vote.max(), self._by_vote.sum()
        self._totals = np.array(totals) + 1e-4
        self.shortlist = self._shortlist()

    @property
    def has_support(self) -> bool:
        """Whether any path or similar case leads anywhere."""
        return len(self.reach.entities) > 1 or len(self.votes.entities) > 1

    @property
    def takes_one_each(self) -> bool:
        """Whether each source has one answer, and so many of those that could have one do that this is no accident:
        among examples drawn at random, two would have shared a source, as two people share a birthday."""
        takers, members, sources = self.dependencies.takers, self.dependencies.members, self.profile.sizes[1]
        could = members[takers > sources / 2].min(initial=np.inf)
        return bool(self.profile.answers_by_source[0] >= 0.97 * sources and sources * (sources - 1) > 4 * could)

    def holders(self, entities: np.ndarray) -> np.ndarray:
        """How many sources have each as an answer."""
        return spans(self.adjacency, entities, self.step ^ 1)[1]

    def group(self, trait: int, answer: int = NO_ANSWER, most: int = EVERYONE) -> Group:
        """The source's peers by one trait. Past `most`, an even sample is counted."""
        return Group(*count_group(self.adjacency, trait, self.step, answer, self.source, self._within, most))

    def earned(self, entities: np.ndarray) -> np.ndarray:
        """Shape (3, entities): what each has earned by its best path, by its best trait, and by being common."""
        return self._earned_by_shortlist if entities is self.shortlist else self._earned(entities)

    def earned_by(self, entity: int) -> list[float]:
        """One column of `earned`."""
        return self._earned_by_entity.get(entity) or self._earned(np.array([entity]))[:, 0].tolist()

    @cached_property
    def _earned_by_shortlist(self) -> np.ndarray:
        return self._earned(self.shortlist)

    @cached_property
    def _earned_by_entity(self) -> dict[int, list[float]]:
        return dict(zip(self.shortlist.tolist(), self._earned_by_shortlist.T.tolist(), strict=True))

    def _earned(self, entities: np.ndarray) -> np.ndarray:
        by_path, by_trait = (
            self.reach.table[self.reach.row[entities], EARNED],
            self.votes.earned[self.votes.row[entities]],
        )
        holders = self.domain.holders_of(entities) if self.domain else self.holders(entities)
        earned = np.array([by_path, by_trait, common_share(holders, self.sources)])
        if self.vetoed.common:
            earned[1:, np.isin(entities, self.vetoed.common)] = 0
        return earned

    def distinctive(self, entities: np.ndarray) -> np.ndarray:
        """What each has earned by a path or a trait, where that says more than that it is a common answer."""
        by_path, by_trait, common = self.earned(entities)
        best = np.maximum(by_path, by_trait)
        return best * (1 - best < 0.6 * (1 - common))

    def recounted(self, entity: int) -> float:
        """The best of `earned`, with its trait's whole group counted: the best of many samples flatters."""
        by_path, by_trait, common = self.earned_by(entity)
        if by_trait > max(by_path, common):
            trait, dependencies = self.votes.earned_by[self.votes.row[entity]], self.dependencies
            _, cases, hits, _ = self.group(trait, entity)
            [inertia] = dependencies.of(dependencies.inertia, np.array([trait >> 32]), UNMEASURED)
            by_trait = earned(float(hits), float(cases), common, inertia, dependencies.tried)
        return float(max(by_path, by_trait, common))

    def share_among_peers(self, entity: int) -> float:
        """The chance of an answer, in the group of the source's most telling trait."""
        traits, dependencies = self._traits(), self.dependencies
        common = self.holders(np.array([entity]))[0] / (self.facts + 1)
        inertias = dependencies.of(dependencies.inertia, traits >> 32, INDEPENDENT)
        if not len(traits):
            return float(common)
        _, cases, hits, _ = self.group(traits[inertias.argmin()], entity)
        inertia = max(1, inertias.min())
        return float((hits + inertia * common) / (cases + inertia))

    def alone(self) -> dict[str, np.ndarray]:
        """Each source's own score for every entity."""
        scores = {"paths": self._by_path[self.reach.row], "similar entities": self._by_vote[self.votes.row]}
        return scores | (self.opinion.alone(len(self.reach.row)) if self.opinion else {})

    def allowed(self, entities: np.ndarray) -> np.ndarray:
        """A mask of those that may be guessed: not known answers, nor the source unless the relation is reflexive."""
        present = self.adjacency.end[entities] > self.adjacency.start[entities]
        if self.domain:
            present &= self.domain.admits(entities, self.reach.table[self.reach.row[entities], EARNED] > 0.1)
        return ~among(entities, self.known) & present & ((entities != self.source) | (self.reach.row[self.source] > 0))

    def support(self, entity: int) -> float:
        """The confidence of the best path or similar case for it."""
        return float(max(self.reach.table[self.reach.row[entity], 0], self.votes.table[self.votes.row[entity], 0]))

    def overrules(self, entities: np.ndarray) -> np.ndarray:
        """A mask of those reached by about the best path, if it joins most of the known pairs by other relations.

        While examples are very few, that outweighs their seeming to allow one answer alone.
        """
        if self.profile.sizes[1:3].max() >= FEW_FACTS or not len(self.rules.paths):
            return np.zeros(len(entities), bool)
        rows = self.reach.row[entities]
        path = self.reach.cells[rows, MERIT_CELL] // BUCKETS
        typical = (self.rules.recall[path] >= 0.5) & (self.rules.paths[path] >> 1 != self.step >> 1).all(axis=1)
        return typical & (self.reach.table[rows, MERIT] >= 0.8 * self.rules.merit.max())

    def by_few_examples(self, entity: int) -> float:
        """What the counts say of a first answer that `overrules`, if its path has never led anywhere else."""
        if len(self.known) or not self.overrules(np.array([entity]))[0]:
            return 0.0
        path, bucket = divmod(int(self.reach.cells[self.reach.row[entity], MERIT_CELL]), BUCKETS)
        hits, cases = float(self.rules.hits[path].sum()), float(self.rules.cases[path].sum())
        return succession(hits, cases) if hits == cases and bucket == 0 else 0.0

    def reverses(self, entities: np.ndarray) -> np.ndarray:
        """A mask of those that already lead to the source by this step, unless it is known to go both ways."""
        return among(entities, self._one_way_holders) if len(self._one_way_holders) else np.zeros(len(entities), bool)

    @cached_property
    def _one_way_holders(self) -> np.ndarray:
        paths, back = self.rules.paths, self.adjacency.neighbours(self.source, self.step ^ 1)
        return back[:0] if len(back) and ((paths[:, 0] == self.step ^ 1) & (paths[:, 1] < 0)).any() else back

    def _common(self) -> np.ndarray:
        """The answers that several sources share, the commonest first."""
        if self.domain:
            return self.domain.values[largest_above_zero(self.domain.holders - 1, SHORTLIST)]
        return self.profile.shared

    def _traits(self) -> np.ndarray:
        edges = self.adjacency.of_node(self.source)
        if len(edges) > WIDE and relations_of(self.adjacency, self.source) > WIDE:
            edges = edges[np.isin(edges >> 32, [self.step, *self.dependencies.telling(COLUMNS_OF_WIDE)])]
        return edges[~np.isin(edges >> 32, self.vetoed.columns)] if self.vetoed.columns else edges

    def _shortlist(self) -> np.ndarray:
        """The sources' best, merged by reciprocal rank."""
        rankings = [
            (self.reach.entities[largest_above_zero(self._by_path, SHORTLIST)], 1.0),
            (self.votes.entities[largest_above_zero(self._by_vote, SHORTLIST)], 0.5),
            (self._common()[:12], 0.2),
            *((best, 0.8) for best in (self.opinion.best if self.opinion else [])),
            *([(self.likeness.best, 0.4)] if self.likeness else []),
        ]
        entities, places = np.unique(np.concatenate([best for best, _ in rankings]), return_inverse=True)
        merit = np.bincount(places, np.concatenate([weight * _MERIT[: len(best)] for best, weight in rankings]))
        allowed = self.allowed(entities)
        return entities[allowed][largest(merit[allowed], SHORTLIST)]

    def features(self, entities: np.ndarray) -> np.ndarray:
        """Shape (entities, FEATURES), each about 1 in size. A row does not depend on which others are asked for."""
        rows = np.zeros((len(entities), FEATURES), np.float32)
        path_rows, vote_rows = self.reach.row[entities], self.votes.row[entities]
        profile, reach, rules = self.profile, self.reach, self.rules
        own = describe(self.adjacency, self.source, self.step, entities, profile.usual_steps, profile.usual_shares)
        shares = np.empty((len(entities), 5), np.float32)
        shares[:, :2], shares[:, 2:4] = self._by_path[path_rows, None], self._by_vote[vote_rows, None]
        shares[:, :4] /= self._totals
        shares[:, 4] = own[:, 0] / max(1, profile.sizes[0])
        fill_evidence(rows, reach.table[path_rows], self.votes.table[vote_rows], own, shares, entities == self.source)
        if len(rules.paths):
            fill_best_paths(rows, path_rows, reach.table, reach.cells, rules.paths, rules.recall, rules.merit.max())
        rows[:, AT["circumstances"]] = self._circumstances
        rows[:, AT["earned"]] = 2 * np.sqrt(self.earned(entities).T)
        if self.likeness:
            rows[:, AT["words"]] = self.likeness.features(entities)
        if self.opinion:
            rows[:, AT["embeddings"]] = self.opinion.features(entities)
            rows[:, AT["proximity"]] = np.log1p(3000 * self._proximity[:, entities].T) / 3
        return rows

    @cached_property
    def _proximity(self) -> np.ndarray:
        """Like the embeddings, it names no rule, so it is kept from the guesses of a vetoed one."""
        mass = diffuse(self.adjacency, self.source)
        mass[:, list(self.vetoed.guesses)] = 0
        return mass

    @cached_property
    def _circumstances(self) -> np.ndarray:
        """The features that all candidates share."""
        profile = self.profile
        counts = [len(self.known), self.degree, profile.sizes[0], profile.per_source - 1, profile.per_answer - 1]
        counts += [30 * self._totals[0], 30 * self._totals[2]]
        scaled = (math.log1p(min(count, 4 * LARGEST_COUNT)) / 3 for count in counts)
        return np.array([*scaled, len(self.known) > 0, profile.novelty, self.votes.fit], np.float32)
