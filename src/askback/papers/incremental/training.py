"""The paper's training phase, and the fitting of probabilities that it lacks."""

from dataclasses import dataclass

import numpy as np

from askback import progress
from askback.graph import Adjacency, codes
from askback.papers.incremental.calibration import Calibration, Ends
from askback.papers.incremental.embedding import Embedding
from askback.papers.incremental.model import standings
from askback.papers.incremental.settings import Settings
from askback.prediction import TrainingSummary
from askback.prediction.scoring.budget import Clock

HELD_OUT = 300  # facts to fit the probabilities on, or a tenth of a small graph
TRAINING_SHARE = 0.85  # of the time allowed


@dataclass(frozen=True)
class Summary(TrainingSummary):
    epochs: float

    def __str__(self) -> str:
        trained = f"Trained on {self.facts:,} facts for {self.epochs:.3g} epochs in {self.seconds:.1f} s."
        if self.mrr is None:
            return f"{trained} No fact could be held out, so its guesses claim no confidence."
        return f"{trained} MRR {self.mrr:.3f} on {self.held_out:,} held-out facts."


def fit(
    settings: Settings, facts: np.ndarray, true: np.ndarray, false: np.ndarray, *, clock: Clock, seed: int, device: str
) -> tuple[Embedding, Calibration, Summary]:
    """Without `true` triples it holds out some facts, and learns them last, by Algorithm 1."""
    random = np.random.default_rng(seed)
    held_out, rest = np.split(random.permutation(facts), [0 if len(true) else min(HELD_OUT, len(facts) // 10)])

    embedding, epochs = Embedding(settings, device), 0.0
    for epochs in embedding.train(rest, settings.epochs, random, hurry=lambda: clock.used / TRAINING_SHARE):
        progress.report("Training", min(1, max(epochs / settings.epochs, clock.used / TRAINING_SHARE)))
    embedding = Embedding(settings, "cpu", embedding.state())

    true = _testable(random.permutation(np.concatenate([true, held_out])), rest)
    false = _testable(random.permutation(false if len(false) else _corrupted(true, facts, random)), rest)
    of_true, of_false = _standings(embedding, rest, true, false, clock)
    embedding.teach(held_out, random)

    mrr = float(np.mean([1 / standing.rank for ends in of_true for standing in ends])) if of_true else None
    calibration = Calibration.fit(of_true, of_false)
    sizes = len(facts), len(np.unique(facts[:, ::2])), len(np.unique(facts[:, 1]))
    return embedding, calibration, Summary(*sizes, len(of_true), mrr, clock.elapsed, epochs)


def _testable(triples: np.ndarray, trained: np.ndarray) -> np.ndarray:
    known = np.isin(triples[:, ::2], trained[:, ::2]).all(axis=1) & np.isin(triples[:, 1], trained[:, 1])
    return triples[known & (triples[:, 0] != triples[:, 2])][:HELD_OUT]


def _corrupted(true: np.ndarray, facts: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Each with another object of its relation. A random entity would be too easy to tell from the truth."""
    everything, false = np.concatenate([facts, true]), true.copy()
    for triple in false:
        objects = everything[everything[:, 1] == triple[1]]
        wrong = objects[~np.isin(objects[:, 2], objects[objects[:, 0] == triple[0], 2]), 2]
        triple[2] = random.choice(wrong if len(wrong) else everything[:, 2])
    return codes.decode(codes.without(codes.encode(false), codes.encode(everything)))


def _standings(
    embedding: Embedding, trained: np.ndarray, true: np.ndarray, false: np.ndarray, clock: Clock
) -> tuple[list[Ends], list[Ends]]:
    adjacency = Adjacency.of(trained, len(embedding.entities))
    found: tuple[list[Ends], list[Ends]] = [], []
    for row in range(max(len(true), len(false))):
        if clock.used > 1 and row >= HELD_OUT // 10:
            break
        for ends, triples in zip(found, (true, false), strict=True):
            ends += [standings(embedding, adjacency, tuple(triple)) for triple in triples[row : row + 1].tolist()]
    return found
