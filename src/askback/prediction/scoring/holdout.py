"""Asking about facts that the sources have not seen, to find out how far each can be trusted."""

from collections.abc import Callable
from concurrent.futures import Executor

import numpy as np

from askback import progress
from askback.graph.adjacency import Adjacency
from askback.prediction.scoring.budget import Stage
from askback.prediction.scoring.edges import ranges
from askback.prediction.scoring.examples import Examples, gather
from askback.prediction.scoring.link_query import LinkQuery
from askback.prediction.scoring.live_embeddings import FrozenEmbeddings, LiveEmbeddings
from askback.prediction.scoring.negative_sampling import NegativeSampler
from askback.prediction.scoring.reasoner import Reasoner
from askback.prediction.scoring.sources import Sources
from askback.prediction.scoring.tfidf import Words

JUDGED, MOST_JUDGED = 4000, 10_000  # true triples, and as many false; more only if that many negatives were given
NEAR_MISSES = 0.6  # of the false triples that are made up
FACTS_OF_A_STRANGER = 1, 1, 2, 3, 5
CHUNK = 250  # facts between looks at the clock


def rehearse(
    sources: Sources,
    words: Words,
    held_out: np.ndarray,
    negatives: np.ndarray,
    *,
    most: int,
    threads: Executor,
    stage: Stage,
    random: np.random.Generator,
) -> Examples:
    """On at `most` so many of the held-out facts."""
    trained = sources.trained()
    ask, entities = _asker(sources, trained, words, random), len(sources.adjacency.start)
    answers = Adjacency.of(np.unique(held_out, axis=0), entities)
    falsifier = NegativeSampler(sources.facts, held_out, entities, random)
    studied = (triples[np.isin(2 * triples[:, 1], list(sources.studies))] for triples in (held_out, negatives))
    held_out, false = map(random.permutation, studied)
    judged = np.clip(len(false), JUDGED, MOST_JUDGED)
    true, ranked = np.split(held_out[: max(most, judged)], [judged])
    made_from = true[len(false) :]  # what the user gave shows best what is asked, so make only as many as are lacking
    near, far = np.split(made_from, [int(NEAR_MISSES * len(made_from))])
    made = falsifier.near_misses(near, trained.tables), falsifier.plausible(far)
    false = random.permutation(np.concatenate([*made, false[:judged]]))
    absurd = falsifier.absurd(true[: max(len(made_from), len(true) // 5)])
    count = 1 + (len(true) + len(ranked)) // CHUNK
    chunks = list(zip(*(np.array_split(triples, count) for triples in (true, false, absurd, ranked)), strict=True))

    def work(place: int) -> Examples | None:
        return (
            None
            if place and stage.is_over()
            else gather(ask, sources.adjacency, answers, chunks[place][:-1], chunks[place][-1])
        )

    parts = []
    for done, part in enumerate(threads.map(work, range(count)), 1):
        parts += [part] if part else []
        progress.report("Trying held-out facts", done / count)
    return Examples.joined(parts)


def _asker(
    sources: Sources, trained: FrozenEmbeddings, words: Words, random: np.random.Generator
) -> Callable[[int, int], LinkQuery]:
    """Asks most queries as they are, and some as they will be later: among, or about, entities that are new."""
    study, adjacency = sources.studies.__getitem__, sources.adjacency
    lot = random.random(len(trained.degrees))
    worn, newcomers = LiveEmbeddings(trained.without(lot <= 0.5)), np.flatnonzero((lot > 0.05) & (lot <= 0.5))
    worn.refold(adjacency, newcomers, np.zeros(len(newcomers)))
    reasoners = [Reasoner(study, LiveEmbeddings(trained), words)] * 17
    reasoners += [Reasoner(study, worn), Reasoner(study, worn, words), Reasoner(study)]

    strangers = (lot <= 0.2) & (trained.degrees > max(FACTS_OF_A_STRANGER))
    thinned, sparse = _thinned(adjacency, np.flatnonzero(strangers), random), LiveEmbeddings(trained.without(strangers))
    sparse.refold(thinned, np.flatnonzero(strangers), np.zeros(np.count_nonzero(strangers)))

    def ask(source: int, step: int) -> LinkQuery:
        if strangers[source] and not adjacency.fan_out(source, step):
            start, end = adjacency.start.copy(), adjacency.end.copy()
            start[source], end[source] = thinned.start[source], thinned.end[source]
            return Reasoner(study, sparse).query(Adjacency(start, end, thinned.edges), source, step)
        return reasoners[(7 * source + 3 * step) % len(reasoners)].query(adjacency, source, step)

    return ask


def _thinned(adjacency: Adjacency, entities: np.ndarray, random: np.random.Generator) -> Adjacency:
    """These entities keep only a few of their edges, copied to the end of the pool."""
    start, end, edges = adjacency.start.copy(), adjacency.end.copy(), adjacency.edges
    counts = random.choice(FACTS_OF_A_STRANGER, len(entities))
    owners = np.repeat(entities, counts)
    along = (ranges(0 * counts, counts) + np.repeat(random.random(len(counts)), counts)) / np.repeat(counts, counts)
    kept = edges[start[owners] + (along * (end - start)[owners]).astype(np.int64)]
    end[entities] = len(edges) + np.cumsum(counts)
    start[entities] = end[entities] - counts
    return Adjacency(start, end, np.concatenate([edges, kept]))
