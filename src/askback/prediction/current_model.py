"""The stored model, brought up to date with what the graph has gained and lost since.

Everything here is a function of the checkpoint and the graph's log of changes, so it is the same in every process,
whenever that process happens to ask.
"""

import operator
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from joblib import cpu_count

from askback.graph import Graph, View
from askback.graph.adjacency import Adjacency
from askback.prediction.denials import Denials
from askback.prediction.scoring.budget import path_effort
from askback.prediction.scoring.fusion import shipped
from askback.prediction.scoring.live_embeddings import LiveEmbeddings
from askback.prediction.scoring.model import TrainedModel
from askback.prediction.scoring.profiles import Study, study
from askback.prediction.scoring.reasoner import Ranking, Reasoner
from askback.prediction.tables import Tables
from askback.prediction.vetoes import Vetoes

FEW_EXAMPLES = 16
TINY, SMALL, LARGE = 256, 20_000, 100_000  # changes
ROUGH = 0.08  # the effort of a rough study
NEWER_STEPS = 8  # of one source, at most
GROWTH = 0.25  # since training, before its paths give way


class CurrentModel:
    def __init__(self, graph: Graph, checkpoint: dict[str, Any] | None, vetoes: Vetoes, tables: Tables) -> None:
        self.graph, self.denials, self.vetoes, self.tables = graph, Denials(graph), vetoes, tables
        self.trained = trained = TrainedModel.of(checkpoint) if checkpoint else None
        self.trained_at: int = checkpoint["version"] if checkpoint else 0
        self.trained_counts = checkpoint["counts"] if checkpoint else np.zeros(0, np.int64)
        self.vectors = LiveEmbeddings(trained.embeddings) if trained else None
        self._reasoner = Reasoner(self.study, self.vectors, trained.words if trained else None)
        self._followed = self.trained_at
        self._changes: defaultdict[int, int] = defaultdict(int)  # of each relation, since training
        self._milestones: dict[int, int] = {}
        self._shared_milestone = self._last_first_told = self.trained_at
        self._first_told: dict[int, int] = {}
        self._studies: dict[tuple[int, bool], tuple[int, Study]] = {}  # by step, and whether it is rough
        self._past: tuple[tuple[int, int], Adjacency] | None = None  # the edges at a version, while no write comes
        self._latest: tuple[object, Ranking] | None = None
        self._forgotten: dict[int, set[int]] = {}

    def follow(self) -> None:
        self.denials.follow()
        if self._followed == self.graph.version:
            return
        triples, added = self.graph.changes(self._followed)
        if self.vectors:
            for subject, _, object in triples[~added].tolist():
                self._forgotten.setdefault(subject, set()).add(object)
                self._forgotten.setdefault(object, set()).add(subject)
            touched = np.unique(triples[:, ::2])
            lost = np.array([len(self._forgotten.get(entity, ())) for entity in touched.tolist()])
            self.vectors.refold(self.graph.adjacency, touched, lost)
        self._mark_milestones(triples[:, 1])
        self._followed = self.graph.version

    def rank(self, view: View, source: int, step: int, *, rough: bool = False) -> Ranking:
        """The latest is kept, since one question often needs it twice."""
        asked = view, source, step, rough, self.graph.sequence
        if self._latest is None or self._latest[0] != asked:
            self._latest = asked, self._rank(view, source, step, rough)
        return self._latest[1]

    def _rank(self, view: View, source: int, step: int, rough: bool) -> Ranking:
        hidden = (subject + object - source for subject, _, object in view.hidden if source in (subject, object))
        reasoner = replace(self._reasoner, study=partial(self.study, rough=True)) if rough else self._reasoner
        if not self.graph.counts[step // 2]:  # the only examples are in the overlay, so nothing may be kept
            reasoner = Reasoner(lambda step: study(view.adjacency, step, steps=self._steps, effort=0, seed=0))
        forgotten = [*self._forgotten.get(source, ()), *hidden]
        newer, vetoes = self._newer_steps(view, source, step), self.vetoes.of(step // 2)
        facts = self.graph.counts[step // 2]
        domain = self.tables.domain(source, step) if facts else None
        query = reasoner.query(view.adjacency, source, step, forgotten, newer, vetoes, facts, domain)
        # The graph's own fusion has hardly met a relation with few examples, and the shipped one has.
        if self.trained and self.vectors and self.vectors.taught(step) and query.profile.sizes[0] > FEW_EXAMPLES:
            record = self.trained.earned[step] if facts else 0
            return Ranking(query, self.trained.fusion, record=record, by_example=self.trained.by_example)
        return Ranking(query, shipped())

    def _newer_steps(self, view: View, source: int, step: int) -> list[int]:
        """Those of the source whose relations were first told after the paths of this step were found."""
        if self._last_first_told <= (version := self._milestone(step // 2)) or not self.graph.counts[step // 2]:
            return []
        steps = np.unique(view.adjacency.of_node(source) >> 32).tolist()
        return [other for other in steps if self._first_told.get(other // 2, 0) > version][-NEWER_STEPS:]

    def _milestone(self, relation: int) -> int:
        return max(self._shared_milestone, self._milestones.get(relation, 0))

    def study(self, step: int, *, rough: bool = False) -> Study:
        """Made from the graph as it was at the relation's latest milestone.

        A `rough` one is for going through every relation: in a large, untrained graph it rests on a small sample.
        """
        if self._is_due(key := self._key(step, rough)):
            self.prepare([step], rough=rough)
        return self._studies[key][1]

    def prepare(self, steps: Iterable[int], *, rough: bool = False) -> None:
        """Make the studies of these steps that are missing: in a large graph, on every core."""
        due = list(filter(self._is_due, dict.fromkeys(self._key(step, rough) for step in steps)))
        jobs = (self._studying(*key) for key in due)
        if len(due) > 1 and self.graph.version > LARGE:
            with ThreadPoolExecutor(cpu_count()) as threads:
                studies = list(threads.map(operator.call, jobs))
        else:
            studies = [job() for job in jobs]
        self._studies |= {key: (self._milestone(key[0] // 2), made) for key, made in zip(due, studies, strict=True)}

    def _key(self, step: int, rough: bool) -> tuple[int, bool]:
        return step, rough and self.graph.version > LARGE and not self._is_trained(step)

    def _is_due(self, key: tuple[int, bool]) -> bool:
        return key not in self._studies or self._studies[key][0] != self._milestone(key[0] // 2)

    def _is_trained(self, step: int) -> bool:
        return bool(self.trained and step in self.trained.studies and self._milestone(step // 2) == self.trained_at)

    def _studying(self, step: int, rough: bool) -> Callable[[], Study]:
        """The part of the work that only reads, and so may be done on any thread."""
        if (trained := self.trained) and self._is_trained(step):
            return lambda: trained.studies[step]
        version = self._milestone(step // 2)
        if self._past is None or self._past[0] != (version, self.graph.sequence):
            self._past = (version, self.graph.sequence), self.graph.as_of(version)
        since, added = self.graph.changes(version)
        net = np.where(added, 1, -1)
        facts, of_relation = self.graph.counts.sum() - net.sum(), self.graph.counts[step // 2]
        effort = ROUGH if rough else path_effort(of_relation - net[since[:, 1] == step // 2].sum(), facts)
        return partial(study, self._past[1], step, steps=self._steps, effort=effort, seed=0)

    @property
    def _steps(self) -> int:
        return 2 * len(self.graph.relations)

    def _mark_milestones(self, relations: np.ndarray) -> None:
        """A relation's paths are found afresh each time its changes reach a round number, and all relations' when the
        graph's do. In a small graph that is cheap, so there it is also done whenever any relation doubles."""
        versions = self._followed + 1 + np.arange(len(relations))
        shared = _is_round(versions) & (versions >= (1 + GROWTH) * self.trained_at) | (versions <= TINY)
        order = np.argsort(relations, kind="stable")
        distinct, firsts = np.unique(relations[order], return_index=True)
        for relation, places in zip(distinct.tolist(), np.split(order, firsts[1:]), strict=True):
            then = self.trained_counts[relation] if relation < len(self.trained_counts) else 0
            counts = then + self._changes[relation] + 1 + np.arange(len(places))
            self._changes[relation] += len(places)
            if counts[0] == 1:
                self._first_told[relation] = versions[places[0]]
                self._last_first_told = max(self._last_first_told, versions[places[0]])
            grown = counts >= (1 + GROWTH) * then
            shared[places] |= grown & (counts & (counts - 1) == 0) & (versions[places] <= SMALL)
            if (due := grown & _is_round(counts)).any():
                self._milestones[relation] = self._end_of_write(versions[places[due][-1]])
        if shared.any():
            self._shared_milestone = self._end_of_write(versions[shared][-1])

    def _end_of_write(self, version: int) -> int:
        return self.graph.write_ends[bisect_left(self.graph.write_ends, version)]


def _is_round(counts: np.ndarray) -> np.ndarray:
    """1 to 8, 10, 12, 14, 16, 20, 24...: three significant bits at most."""
    return counts < 8 * (counts & -counts)
