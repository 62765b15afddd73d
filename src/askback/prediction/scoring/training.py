"""Training: learn from all but some facts, see how each source does on those, fit the fusion, and let them rejoin."""

from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from askback import progress
from askback.prediction.scoring import withholding
from askback.prediction.scoring.budget import Clock, Plan
from askback.prediction.scoring.devices import Device
from askback.prediction.scoring.examples import Examples
from askback.prediction.scoring.fitting import Passes, fit_fusion
from askback.prediction.scoring.fusion import shipped
from askback.prediction.scoring.holdout import rehearse
from askback.prediction.scoring.model import TrainedModel
from askback.prediction.scoring.sources import Sources
from askback.prediction.scoring.tfidf import Words

ENOUGH_GIVEN = 500  # held-out facts; with fewer, some of the graph's own are added
RANKED, RANKED_IF_GIVEN = 5000, 18_000  # of them; a user's own show best what they will ask, so more are worth the time
# Given longer, a judge learns how false triples were made up, which says nothing of those that people ask.
PASSES, PASSES_WITH_NEGATIVES = Passes(ranker=4, judge=3), Passes(ranker=4, judge=12)
UNSEEN = 0.1  # true facts that a graph is taken to lack, any given ones among them, as a share of those that it has


class TrainingResult(NamedTuple):
    model: TrainedModel
    held_out: int  # facts
    mrr: float  # on those


@dataclass
class Training:
    facts: np.ndarray
    plan: Plan
    words: Words
    device: Device
    clock: Clock
    seed: int

    def run(self, given: np.ndarray, negatives: np.ndarray) -> TrainingResult:
        """`given` are true triples that are not among the facts, and `negatives` false ones."""
        # Two threads that each multiply on one core beat one thread on two.
        with threadpool_limits(1), ThreadPoolExecutor(2 if cpu_count() > 1 else 1) as threads:
            try:
                return self._run(given, negatives, threads, np.random.default_rng(self.seed))
            finally:
                self.clock.stopped.set()

    def _run(
        self, given: np.ndarray, negatives: np.ndarray, threads: Executor, random: np.random.Generator
    ) -> TrainingResult:
        lots = self._lots(len(given), random)
        parts: list[Examples] = []
        for withheld in lots:
            stage = self.clock.until(0.88 * (len(parts) + 1) / len(lots))
            sources = Sources(np.delete(self.facts, withheld, axis=0), self.plan, self.device, threads, self.seed)
            sources.learn(stage.part(self.plan.learning))
            # However few, the user's own weigh about as much as the graph's.
            repeated = np.tile(given, (np.clip(len(withheld) // max(1, len(given)), 1, 20), 1))
            held_out, most = (
                np.concatenate([repeated, self.facts[withheld]]),
                int(RANKED * self.plan.thoroughness) if len(withheld) else RANKED_IF_GIVEN,
            )
            parts.append(
                rehearse(
                    sources, self.words, held_out, negatives, most=most, threads=threads, stage=stage, random=random
                )
            )
            if self.clock.used > 0.6:
                break
        count, examples = len(given) + len(parts) * len(withheld), Examples.joined(parts)
        missing = (len(withheld) + max(len(given), UNSEEN * len(self.facts))) / (len(withheld) + len(given))
        del parts

        progress.report("Fitting the ranker", 0)
        rejoined = sources.rejoin(self.facts[withheld], self.clock.until(0.97)) if len(withheld) else None
        passes = PASSES_WITH_NEGATIVES if len(negatives) else PASSES
        fitted = fit_fusion(shipped(), examples, negatives, sources.counts, missing, passes, random)
        if rejoined:
            rejoined.result()
        progress.report("Fitting the ranker", 1)
        if len(lots) > 1:  # where facts are few, each one counts
            sources.find_paths(self.clock.until(1))
        skill = _skill(examples, fitted.reciprocal_ranks, self.plan.relations)
        mrr = fitted.reciprocal_ranks @ examples.weights / max(1, examples.weights.sum())
        by_example = bool(len(given) or len(negatives))
        model = TrainedModel(
            sources.studies, sources.trained(), self.words, fitted.fusion, skill, fitted.earned, by_example
        )
        return TrainingResult(model, count, float(mrr))

    def _lots(self, given: int, random: np.random.Generator) -> np.ndarray:
        """The rows of the facts to withhold in each round."""
        shape = (1, 0) if given >= ENOUGH_GIVEN else (self.plan.rounds, self.plan.held_out)
        return withholding.shuffled(self.facts, self.plan.entities, random)[: shape[0] * shape[1]].reshape(shape)


def _skill(examples: Examples, reciprocal_ranks: np.ndarray, relations: int) -> np.ndarray:
    asked = examples.answers > 0
    totals, counts = (np.bincount(examples.steps[asked], w, 2 * relations) for w in (reciprocal_ranks[asked], None))
    by_step = np.where(counts >= 5, totals / np.maximum(counts, 1), np.nan)
    return np.fmax(by_step[::2], by_step[1::2])
