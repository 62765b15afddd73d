"""Learning each source of evidence from a set of facts: the paths on some cores, and the embeddings on others."""

import math
from collections.abc import Iterator
from concurrent.futures import Executor, Future, wait

import numpy as np
from joblib import Parallel, delayed

from askback import progress
from askback.graph.adjacency import Adjacency
from askback.prediction.scoring.budget import Plan, Stage, path_effort
from askback.prediction.scoring.devices import Device
from askback.prediction.scoring.embeddings import Trainer
from askback.prediction.scoring.live_embeddings import FAMILIES, FrozenEmbeddings
from askback.prediction.scoring.profiles import Study, study

# Relations are studied from the largest down. The paths of the rest are found when they are asked about.
ALWAYS_STUDIED, MOST_STUDIED, FEWEST_FACTS = 300, 2000, 10


class Sources:
    def __init__(self, facts: np.ndarray, plan: Plan, device: Device, threads: Executor, seed: int) -> None:
        self.facts, self.adjacency = facts, Adjacency.of(facts, plan.entities)
        self.studies: dict[int, Study] = {}
        self._plan, self._threads, self._seed = plan, threads, seed
        self._efforts = plan.transe, plan.complex
        self._trainers = [
            Trainer(
                family.for_sparse_graph() if plan.sparse else family,
                device,
                entities=plan.entities,
                steps=2 * plan.relations,
                size=effort.size,
                negatives=effort.negatives,
                seed=seed,
            )
            for family, effort in zip(FAMILIES, self._efforts, strict=True)
        ]

    def learn(self, stage: Stage) -> None:
        """The slower embedding has one thread throughout, and the quicker follows the paths on another."""
        works = sorted(zip(self._trainers, self._efforts, strict=True), key=lambda work: math.prod(work[1]))
        (lesser, little), (main, much) = works
        jobs = [self._threads.submit(main.train, self.facts, epochs=much.epochs, hurry=stage.through)]
        self.find_paths(stage.part(0.65))
        jobs.append(self._threads.submit(lesser.train, self.facts, epochs=little.epochs, hurry=stage.part(1).through))
        while wait(jobs, timeout=0.2).not_done:
            progress.report("Learning embeddings", (main.done + lesser.done) / 2)
        for job in jobs:
            job.result()
        progress.report("Learning embeddings", 1)

    def rejoin(self, withheld: np.ndarray, stage: Stage) -> Future[None]:
        """Go on to learn these facts too: gently, and among all of the others, or those would be unlearnt."""
        self.facts = np.concatenate([self.facts, withheld])

        def work() -> None:
            self.adjacency = Adjacency.of(self.facts, self._plan.entities)
            lesson = np.concatenate([self.facts, withheld, withheld])
            for trainer, effort, share in zip(self._trainers, self._efforts, (0.4, 1), strict=True):
                trainer.train(lesson, epochs=max(0.5, effort.epochs / 8), rate=0.3, hurry=stage.part(share).through)

        return self._threads.submit(work)

    def find_paths(self, stage: Stage) -> None:
        """A map over relations with seeds of their own, so that any joblib back end gives the same."""
        counts = self.counts
        wanted = np.clip(np.count_nonzero(counts >= FEWEST_FACTS), ALWAYS_STUDIED, MOST_STUDIED)
        relations = np.argsort(-counts, kind="stable")[: min(wanted, np.count_nonzero(counts))].tolist()

        def tasks() -> Iterator[object]:
            for relation in relations:
                effort = path_effort(counts[relation], len(self.facts)) * self._plan.thoroughness
                effort *= max(0, 1 - stage.through()) ** 4
                yield delayed(_study_both_ways)(self.adjacency, relation, 2 * len(counts), effort, self._seed)
                if stage.is_over():
                    return

        for done, found in enumerate(Parallel(n_jobs=-2, prefer="threads", return_as="generator")(tasks()), 1):
            self.studies |= found
            progress.report("Finding paths", done / len(relations))

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.facts[:, 1], minlength=self._plan.relations)

    def trained(self) -> FrozenEmbeddings:
        embeddings = [trainer.embedding() for trainer in self._trainers]
        return FrozenEmbeddings.of(embeddings, self.adjacency, np.repeat(self.counts > 0, 2))


def _study_both_ways(adjacency: Adjacency, relation: int, steps: int, effort: float, seed: int) -> dict[int, Study]:
    both = 2 * relation, 2 * relation + 1
    return {step: study(adjacency, step, steps=steps, effort=effort, seed=seed) for step in both}
