"""The likeliest missing facts. A cheap screening picks a bounded number of places, and each gets a full answer."""

from itertools import islice

import numpy as np

from askback import progress
from askback.graph import View
from askback.graph.adjacency import Ids
from askback.graph.view import Blanks
from askback.prediction.candidates import ScoredAnswer, guess_entities
from askback.prediction.current_model import CurrentModel
from askback.prediction.doubts.spelling import Spellings
from askback.prediction.scoring import screening
from askback.prediction.scoring.edges import largest_above_zero
from askback.prediction.scoring.walks import BUCKETS

RELATIONS_OF_ONE = 60  # entity
LOOKS = 250  # queries that get a full answer, beyond those asked for
SCREENED = 20_000  # sources
WORTH_SUGGESTING = 0.05


def suggest(model: CurrentModel, view: View, pattern: Blanks, top: int) -> list[ScoredAnswer]:
    found: dict[Ids, tuple[float, int, int, int]] = {}  # a ranking is too large to keep for each
    queries = _queries(model, view, pattern, top)
    model.prepare(step for _, step in queries if model.graph.counts[step // 2])
    for source, step in queries:
        for guess in _supported(model, view, source, step, top):
            p = _discounted(model, guess) if guess.probability >= WORTH_SUGGESTING else 0
            if p >= WORTH_SUGGESTING and all(id in (None, own) for id, own in zip(pattern, guess.triple, strict=True)):
                found[guess.triple] = max(found.get(guess.triple, (0, 0, 0, 0)), (p, source, step, guess.answer))
    spellings = Spellings(view)
    best = (one for one in sorted(found.values(), reverse=True) if not any(map(spellings.is_slip, one[1::2])))
    return [ScoredAnswer(model.rank(view, source, step), answer, p) for p, source, step, answer in islice(best, top)]


def _supported(model: CurrentModel, view: View, source: int, step: int, top: int) -> list[ScoredAnswer]:
    ranking = model.rank(view, source, step)
    guesses = guess_entities(
        model, view, ranking, min(1 if ranking.query.profile.is_single else top, len(ranking.entities))
    )
    return [guess for guess in guesses if ranking.query.support(guess.answer)]


def _queries(model: CurrentModel, view: View, pattern: Blanks, top: int) -> list[tuple[int, int]]:
    """The (source, step) pairs likeliest to have a missing answer. Each asks from the end that has fewer answers."""
    subject, relation, object = pattern
    source, backward = (object, 1) if subject is None else (subject, 0)
    if source is None:
        return _screened(
            model,
            view,
            screening.largest_relations(view.graph.counts) if relation is None else [relation],
            LOOKS + 2 * top,
        )
    fit = screening.steps_around(view.adjacency, source, len(view.graph.relations))[backward::2]
    queries = []
    for each in largest_above_zero(fit, RELATIONS_OF_ONE).tolist() if relation is None else [relation]:
        step = 2 * each + backward
        if model.study(step).profile.fans_out:
            queries += [(guess.answer, step ^ 1) for guess in _supported(model, view, source, step, 2 * top)]
        elif view.degree(source):
            queries.append((source, step))
    return queries


def _screened(model: CurrentModel, view: View, relations: list[int], count: int) -> list[tuple[int, int]]:
    counts, random = view.graph.counts[relations] + 1, np.random.default_rng(0)
    promise: dict[tuple[int, int], float] = {}
    model.prepare((2 * relation for relation in relations), rough=True)
    steps = [2 * relation + model.study(2 * relation, rough=True).profile.fans_out for relation in relations]
    model.prepare(steps, rough=True)
    for done, (step, share) in enumerate(zip(steps, counts / counts.sum(), strict=True), 1):
        study, sample = model.study(step, rough=True), int(20 + share * SCREENED)
        sources, hopes = screening.promise(view.adjacency, step, study, sample, random)
        promise.update(zip(((source, step) for source in sources.tolist()), hopes.tolist(), strict=True))
        progress.report("Looking for missing facts", done / len(relations))
    return sorted(promise, key=lambda query: -promise[query])[:count]


def _discounted(model: CurrentModel, guess: ScoredAnswer) -> float:
    """The ranker assumes that an answer is missing. Allow that either end already has all of its own."""
    query, dependencies = guess.ranking.query, guess.ranking.query.dependencies
    row = query.reach.row[guess.answer]
    path = query.rules.steps(query.reach.cells[row, 0] // BUCKETS) if row else ()
    if len(query.known):
        missing = max(query.profile.another(len(query.known)), query.reach.table[row, 0])
    elif path:  # of the entities that can begin this path, or of its own peers, the share that take the step
        is_peer = path[1:2] == (path[0] ^ 1,)
        shares = (dependencies.takers + 1) / (dependencies.members + 1)
        [missing] = dependencies.of(np.maximum(shares, dependencies.coverage * is_peer), np.array(path[:1]), 1)
    else:
        missing = query.votes.fit
    holders = query.adjacency.fan_out(guess.answer, query.step ^ 1)
    room = min(1, 3 * query.profile.another_holder(holders)) if holders else 1
    return float(guess.probability * missing * room)
