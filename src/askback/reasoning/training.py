"""Training: learn from all but some facts, see how each source does on those, fit the fusion, and let them rejoin."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field

import numpy as np
from joblib import Parallel, cpu_count, delayed
from threadpoolctl import threadpool_limits

from askback import progress
from askback.graph.adjacency import Adjacency
from askback.reasoning.budget import Clock, Plan, path_effort
from askback.reasoning.devices import Device
from askback.reasoning.embeddings import Trainer
from askback.reasoning.examples import Examples, falsify, gather
from askback.reasoning.fitting import fit_fusion
from askback.reasoning.fusion import shipped
from askback.reasoning.model import Model
from askback.reasoning.query import Query
from askback.reasoning.reasoner import Reasoner
from askback.reasoning.study import Study, study
from askback.reasoning.vectors import FAMILIES, Trained, Vectors
from askback.reasoning.words import Words

STUDIED = 2000  # the largest relations; the paths of any others are found when they are asked about
ENOUGH_GIVEN = 500  # held-out facts; with fewer, some of the graph's own are added
# The held-out facts that the ranker and the judge learn from. A user's own show best what they will ask, so more count.
RANKED, RANKED_IF_TOLD, JUDGED, JUDGED_IF_TOLD = 5000, 10_000, 2000, 10_000
CHUNK = 250  # of them, between looks at the clock
PASSES = 4
NOTHING = np.zeros((0, 3), np.int64)


@dataclass
class Training:
    facts: np.ndarray
    entities: int
    relations: int
    words: Words
    device: Device
    clock: Clock
    seed: int
    _trainers: list[Trainer] = field(default_factory=list)
    _studies: dict[int, Study] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.plan = Plan.of(len(self.facts), self.entities)
        self._random = np.random.default_rng(self.seed)
        self._threads = ThreadPoolExecutor(min(4, cpu_count()))

    def run(self, given: np.ndarray, negatives: np.ndarray) -> tuple[Model, int, float]:
        """The model, how many facts it was fitted on, and its mean reciprocal rank on them."""
        # Two threads that each multiply on one core beat one thread on two.
        with threadpool_limits(1), self._threads:
            try:
                return self._run(given, negatives)
            finally:
                self.clock.stopped.set()

    def _run(self, given: np.ndarray, negatives: np.ndarray) -> tuple[Model, int, float]:
        enough = len(given) >= ENOUGH_GIVEN
        rounds, share = (1, 0) if enough else (self.plan.rounds, self.plan.held_out)
        order, parts = self._random.permutation(len(self.facts)), []
        for round in range(rounds):
            withheld = order[round * share : (round + 1) * share]
            held_out, until = np.concatenate([given, self.facts[withheld]]), 0.85 * (round + 1) / rounds
            parts.append(self.rehearse(np.delete(self.facts, withheld, axis=0), held_out, negatives, until))
            if self.clock.used > 0.6:
                break
        examples = Examples.joined(parts)
        del parts

        progress.report("Fitting the ranker", 0)
        passes = PASSES if self.clock.used == 0 else min(PASSES, 1 + self.clock.elapsed / 10)
        rejoining = [self._threads.submit(self._rejoin, trainer, withheld) for trainer in self._trainers if share]
        fitted = fit_fusion(
            shipped(),
            examples,
            negatives=negatives,
            facts=len(self.facts),
            step_count=2 * self.relations,
            passes=passes,
            random=self._random,
        )
        for future in rejoining:
            future.result()
        adjacency = Adjacency.of(self.facts, self.entities)
        if share and rounds > 1:  # where facts are few, each one counts
            self._studies |= self._study(adjacency, self.facts, until=1)
        skill = _skill(examples, fitted.reciprocal_ranks, self.relations)
        model = Model(self._studies, self._trained(adjacency, self.facts), self.words, fitted.fusion, skill)
        progress.report("Fitting the ranker", 1)
        return (
            model,
            len(held_out),
            float(np.average(fitted.reciprocal_ranks, weights=examples.weights * (examples.answers > 0) + 1e-9)),
        )

    def rehearse(self, facts: np.ndarray, held_out: np.ndarray, negatives: np.ndarray, until: float) -> Examples:
        """Learn from `facts`, and then ask about `held_out`, stopping when the clock's share reaches `until`."""
        adjacency, began = Adjacency.of(facts, self.entities), self.clock.used
        learnt = began + 0.6 * (until - began)
        self._learn(adjacency, facts, began, learnt)

        def studied(step: int) -> Study:
            if step not in self._studies:
                self._studies[step] = study(adjacency, step, steps=2 * self.relations, effort=0, seed=self.seed)
            return self._studies[step]

        ask = _conditions(
            Reasoner(studied, Vectors(self._trained(adjacency, facts)), self.words), adjacency, self._random
        )
        return self._examples(ask, facts, held_out, negatives, until)

    def _learn(self, adjacency: Adjacency, facts: np.ndarray, began: float, until: float) -> None:
        """The main embedding on one core; the paths, and then the lesser embedding, on the others."""
        plan, shape = self.plan, {"entities": self.entities, "steps": 2 * self.relations, "seed": self.seed}
        main, lesser = self._trainers = [
            Trainer(family, self.device, size=plan.size, negatives=negatives, **shape)
            for family, negatives in zip(FAMILIES, (plan.negatives, min(256, plan.negatives)), strict=True)
        ]
        embedding = [self._threads.submit(self._embed, main, facts, plan.epochs, began, until)]
        self._studies = self._study(adjacency, facts, until=began + 0.7 * (until - began))
        embedding.append(self._threads.submit(self._embed, lesser, facts, plan.epochs * 0.6, self.clock.used, until))
        while wait(embedding, timeout=0.2).not_done:
            progress.report("Learning embeddings", (main.done + lesser.done) / 2)
        for future in embedding:
            future.result()

    def _embed(
        self, trainer: Trainer, facts: np.ndarray, epochs: float, began: float, until: float, rate: float = 1
    ) -> None:
        trainer.train(facts, epochs=epochs, rate=rate, hurry=lambda: self.clock.through(began, until))

    def _rejoin(self, trainer: Trainer, withheld: np.ndarray) -> None:
        """Train on the held-out facts too, among enough of the others that those are not unlearnt."""
        others = trainer.random.permutation(len(self.facts))[: 3 * len(withheld)]
        facts = self.facts[np.concatenate([withheld, others])]
        self._embed(trainer, facts, self.plan.epochs / 2, self.clock.used, 0.97, rate=0.6)

    def _study(self, adjacency: Adjacency, facts: np.ndarray, until: float) -> dict[int, Study]:
        counts = np.bincount(facts[:, 1], minlength=self.relations)
        relations = np.argsort(-counts, kind="stable")[: min(STUDIED, np.count_nonzero(counts))].tolist()

        def tasks() -> Iterator[object]:
            began = self.clock.used
            for place, relation in enumerate(relations):
                if place and self.clock.used > until:
                    return
                late = self.clock.through(began, until) > place / len(relations) and self.clock.used > 0
                effort = 0 if late else path_effort(counts[relation], len(facts))
                yield delayed(_study_both_ways)(adjacency, relation, 2 * self.relations, effort, self.seed)

        studies: dict[int, Study] = {}
        for found in Parallel(n_jobs=-2, prefer="threads", return_as="generator")(tasks()):
            studies |= found
            progress.report("Finding paths", len(studies) / (2 * len(relations)))
        return studies

    def _trained(self, adjacency: Adjacency, facts: np.ndarray) -> Trained:
        taught = np.repeat(np.bincount(facts[:, 1], minlength=self.relations) > 0, 2)
        return Trained.of([trainer.embedding() for trainer in self._trainers], adjacency, taught)

    def _examples(
        self,
        ask: Callable[[int, int], Query],
        facts: np.ndarray,
        held_out: np.ndarray,
        negatives: np.ndarray,
        until: float,
    ) -> Examples:
        random, judged = self._random, max(JUDGED, min(JUDGED_IF_TOLD, len(negatives)))
        true, ranked = np.split(
            random.permutation(held_out)[: max(RANKED if len(facts) < len(self.facts) else RANKED_IF_TOLD, judged)],
            [judged],
        )
        false = random.permutation(negatives)[:judged]
        everything = Adjacency.of(np.concatenate([facts, held_out]), self.entities)
        made = falsify(true[: max(len(true) - len(false), len(true) // 20)], facts, everything, random)
        answers = Adjacency.of(held_out, self.entities)
        count = -(-(len(true) + len(ranked)) // CHUNK)
        chunks = list(zip(*(np.array_split(triples, count) for triples in (true, made, false, ranked)), strict=True))

        def work(place: int) -> Examples | None:
            true, made, false, ranked = chunks[place]
            if place and self.clock.used > until:
                return None
            return gather(ask, answers, true=true, false=np.concatenate([made, false]), ranked=ranked)

        parts = []
        for part in self._threads.map(work, range(count)):
            parts += [part] if part else []
            progress.report("Trying held-out facts", len(parts) / count)
        return Examples.joined(parts)


def _study_both_ways(adjacency: Adjacency, relation: int, steps: int, effort: float, seed: int) -> dict[int, Study]:
    return {
        step: study(adjacency, step, steps=steps, effort=effort, seed=seed) for step in (2 * relation, 2 * relation + 1)
    }


def _conditions(intact: Reasoner, adjacency: Adjacency, random: np.random.Generator) -> Callable[[int, int], Query]:
    """Asks most queries as they are, and some as they will be later, about entities that training did not see."""
    assert intact.vectors
    trained = intact.vectors.trained
    lot = random.random(len(trained.degrees))
    worn = Vectors(trained.without(lot <= 0.5))
    newcomers = np.flatnonzero((lot > 0.05) & (lot <= 0.5))
    worn.refold(adjacency, newcomers, np.zeros(len(newcomers)))
    later, bare = Reasoner(intact.study, worn), Reasoner(intact.study)
    reasoners = [intact] * 16 + [later, later, Reasoner(intact.study, worn, intact.words), bare]
    return lambda source, step: reasoners[(source * 7 + step * 3) % len(reasoners)].query(adjacency, source, step)


def _skill(examples: Examples, reciprocal_ranks: np.ndarray, relations: int) -> np.ndarray:
    asked = examples.answers > 0
    totals, counts = (np.bincount(examples.steps[asked], w, 2 * relations) for w in (reciprocal_ranks[asked], None))
    by_step = np.where(counts >= 5, totals / np.maximum(counts, 1), np.nan)
    return np.fmax(by_step[::2], by_step[1::2])
