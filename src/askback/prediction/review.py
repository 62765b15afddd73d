"""Questions about the whole graph. A cheap screening picks a bounded number of places, and each gets a full answer."""

import numpy as np

from askback import progress
from askback.graph import View
from askback.graph.adjacency import Ids
from askback.graph.view import Blanks
from askback.prediction.candidates import ScoredAnswer, best_of, guess_entities
from askback.prediction.current_model import CurrentModel
from askback.prediction.scoring import screening
from askback.prediction.scoring.edges import largest, largest_above_zero
from askback.prediction.scoring.walks import BUCKETS
from askback.prediction.verdicts import Verdict, weigh

RELATIONS = 300  # the largest that are searched
RELATIONS_OF_ONE = 60  # entity
LOOKS = 1000  # queries or facts that get a full answer, beyond those asked for
SCREENED = 40_000  # sources
WORTH_SUGGESTING = 0.01


def suggest(model: CurrentModel, view: View, pattern: Blanks, top: int) -> list[ScoredAnswer]:
    found: dict[Ids, tuple[float, int, int, int]] = {}  # a query is too large to keep for each
    for source, step in _queries(model, view, pattern, top):
        for guess in _supported(model, view, source, step, top):
            p = _discounted(model, guess)
            if p >= WORTH_SUGGESTING and all(id in (None, own) for id, own in zip(pattern, guess.triple, strict=True)):
                found[guess.triple] = max(found.get(guess.triple, (0, 0, 0, 0)), (p, source, step, guess.answer))
    best = sorted(found.values(), reverse=True)[:top]
    return best_of(
        [ScoredAnswer(model.rank(view, source, step).query, answer, p) for p, source, step, answer in best], top
    )


def doubts(model: CurrentModel, view: View, top: int) -> list[Verdict]:
    """On the stored facts that the others speak against, each weighed as if it were not stored."""

    def without(triple: Ids) -> Verdict | None:
        return weigh(model, view.supposing(hidden=[triple]), triple)

    doubted, facts = [], _odd_facts(model, view, top)
    for done, triple in enumerate(facts, 1):
        if (verdict := without(triple)) and verdict.probability < 0.5:
            doubted.append((verdict.belief, verdict.log_odds, triple))
        progress.report("Checking facts", done / len(facts))
    return [verdict for *_, triple in sorted(doubted)[:top] if (verdict := without(triple))]


def _supported(model: CurrentModel, view: View, source: int, step: int, top: int) -> list[ScoredAnswer]:
    ranking = model.rank(view, source, step)
    guesses = guess_entities(model, view, ranking, min(top, len(ranking.entities)))
    return [guess for guess in guesses if ranking.query.support(guess.answer)]


def _queries(model: CurrentModel, view: View, pattern: Blanks, top: int) -> list[tuple[int, int]]:
    """The (source, step) pairs likeliest to have a missing answer. Each asks from the end that has fewer answers."""
    subject, relation, object = pattern
    source, backward = (object, 1) if subject is None else (subject, 0)
    if source is None:
        return _screened(model, view, _largest_relations(view) if relation is None else [relation], LOOKS + 2 * top)
    fit = screening.steps_around(view.adjacency, source, len(view.graph.relations))[backward::2]
    queries = []
    for each in largest_above_zero(fit, RELATIONS_OF_ONE).tolist() if relation is None else [relation]:
        step = 2 * each + backward
        if model.study(step).profile.is_wide:
            queries += [(guess.answer, step ^ 1) for guess in _supported(model, view, source, step, 2 * top)]
        elif view.degree(source):
            queries.append((source, step))
    return queries


def _screened(model: CurrentModel, view: View, relations: list[int], count: int) -> list[tuple[int, int]]:
    counts, promise, random = view.graph.counts[relations] + 1, {}, np.random.default_rng(0)
    for done, (relation, share) in enumerate(zip(relations, counts / counts.sum(), strict=True), 1):
        step = 2 * relation + model.study(2 * relation).profile.is_wide
        studies, sample = (model.study(step), model.study(step ^ 1)), int(20 + share * SCREENED)
        for source, hope in screening.promise(view.adjacency, step, *studies, sample, random):
            promise[source, step] = hope
        progress.report("Looking for missing facts", done / len(relations))
    return sorted(promise, key=lambda query: -promise[query])[:count]


def _discounted(model: CurrentModel, guess: ScoredAnswer) -> float:
    """The ranker assumes that an answer is missing. Allow that either end already has all of its own."""
    query, reverse = guess.query, model.study(guess.query.step ^ 1).profile
    row = query.reach.row[guess.answer]
    path = query.rules.steps(query.reach.cells[row, 0] // BUCKETS) if row else ()
    if len(query.known):
        missing = max(query.profile.another(len(query.known)), query.reach.table[row, 0])
    elif path:  # of the entities that can begin this path, the share that take the step
        both = reverse.usual_shares[reverse.usual_steps == path[0]].sum() * query.profile.sizes[1]
        missing = min(1, (both + 1) / (model.study(path[0]).profile.sizes[1] + 1))
    else:
        missing = query.votes.fit
    holders = query.adjacency.fan_out(guess.answer, query.step ^ 1)
    return float(guess.probability * missing * (min(1, 3 * reverse.another(holders)) if holders else 1))


def _odd_facts(model: CurrentModel, view: View, top: int) -> list[Ids]:
    facts, count = view.match(None, None, None), 2 * (LOOKS + top)
    if len(facts) > count:
        oddness = np.zeros(len(facts))
        for relation in _largest_relations(view):
            if len(rows := np.flatnonzero(facts[:, 1] == relation)):
                studies = model.study(2 * relation), model.study(2 * relation + 1)
                oddness[rows] = screening.oddness(view.adjacency, facts[rows], *studies, model.vectors)
        facts = facts[largest(oddness, count)]
    return [(subject, relation, object) for subject, relation, object in facts.tolist()]


def _largest_relations(view: View) -> list[int]:
    return largest_above_zero(view.graph.counts, RELATIONS).tolist()
