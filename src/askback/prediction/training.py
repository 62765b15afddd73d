"""Training from the outside: copy the graph, learn with the lock released, and store the result."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from askback.errors import InputError, StoreError
from askback.graph import Graph, codes
from askback.ledger import Records
from askback.ledger.caches import Cache
from askback.prediction.scoring.budget import Clock, Plan
from askback.prediction.scoring.devices import device_named
from askback.prediction.scoring.tfidf import Words
from askback.values import Triple

FEWEST_FACTS = 500  # fewer leave too little to hold out
WORDS_READ = 40  # of one entity


@dataclass(frozen=True)
class TrainingSummary:
    facts: int
    entities: int
    relations: int
    held_out: int  # facts that the ranker was fitted on; 0 if the graph was too small to train
    mrr: float | None  # on those
    seconds: float

    def __str__(self) -> str:
        if not self.held_out:
            return f"Nothing to train: with fewer than {FEWEST_FACTS} facts, paths and similar cases work as they are."
        return (
            f"Trained on {self.facts:,} facts in {self.seconds:.1f} s. "
            f"MRR {self.mrr:.3f} on the {self.held_out:,} held-out facts that the ranker was fitted to."
        )


def train(
    records: Records,
    *,
    held_out: Iterable[Triple],
    negatives: Iterable[Triple],
    seconds: float | None,
    seed: int,
    device: str,
) -> TrainingSummary:
    from askback.prediction.scoring.training import Training

    check_options(seconds, seed)
    arrays, clock = device_named(device), Clock(seconds)
    with records.lock:
        records.refresh()
        graph, cache = records.graph, model_cache(records)
        facts, version, counts = graph.adjacency.triples(), graph.version, graph.counts.copy()
        true, false = unstored(graph, held_out), unstored(graph, negatives)
        texts = [(graph.entities.name(id), graph.entities.description(id)) for id in range(len(graph.entities))]
    sizes = len(facts), len(np.unique(facts[:, ::2])), int(np.count_nonzero(counts))
    if len(facts) < FEWEST_FACTS:
        return TrainingSummary(*sizes, 0, None, clock.elapsed)

    plan = Plan.of(len(facts), len(texts), len(counts)).stretched(len(facts), seconds)
    training = Training(facts, plan.accelerated() if arrays.is_gpu else plan, index_words(texts), arrays, clock, seed)
    model, fitted_on, mrr = training.run(codes.decode(true), codes.decode(codes.without(false, true)))
    store(cache, model.arrays() | {"version": version, "counts": counts})
    return TrainingSummary(*sizes, fitted_on, mrr, clock.elapsed)


def model_cache(records: Records) -> Cache:
    return records.cache("inference", made_by=["askback.prediction.scoring"])


def store(cache: Cache, model: dict[str, Any]) -> None:
    if not cache.save(model, model=True):
        raise StoreError("Something was erased during the training, so its model was not kept. Train again.")


def check_options(seconds: float | None, seed: int) -> None:
    if seconds is not None and not (isinstance(seconds, int | float) and 0 < seconds < math.inf):
        raise InputError(f"The time allowed must be a positive number of seconds, not {seconds!r}.")
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"The seed must be a whole number from 0 up, not {seed!r}.")


def index_words(texts: Sequence[tuple[str, str]]) -> Words:
    """From each entity's name and description. Words are cut short, which joins most of their inflections."""
    numbers: dict[str, int] = {}
    uses = []
    for entity, (name, description) in enumerate(texts):
        named = _words(name)
        for word in dict.fromkeys(named + _words(description)):
            uses.append((entity, numbers.setdefault(word, len(numbers)), word in named))
    entities, words, in_name = np.array(uses, np.int64).reshape(-1, 3).T
    return Words.of(entities, words, in_name, len(texts))


def _words(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text[: 20 * WORDS_READ].casefold())[:WORDS_READ]
    return [word.removesuffix("s")[:6] if word.isalpha() else word for word in words]


def unstored(graph: Graph, triples: Iterable[Triple]) -> np.ndarray:
    """As distinct codes. One that is stored, or that names something unknown, can teach nothing."""
    view = graph.shared()
    known = (ids for triple in triples if (ids := view.ids(triple)))
    return np.unique(codes.encode(np.array([ids for ids in known if not view.adjacency.has(*ids)], np.int64)))  # type: ignore[arg-type]
