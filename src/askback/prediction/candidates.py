"""The answers to a pattern with one blank, allowing for what people have denied and declared."""

import math
from typing import NamedTuple

import numpy as np

from askback.graph import View
from askback.graph.adjacency import Ids
from askback.prediction.current_model import CurrentModel
from askback.prediction.evidence import triple_of
from askback.prediction.scoring.edges import largest_above_zero
from askback.prediction.scoring.reasoner import EXCEPTION, Ranking
from askback.prediction.scoring.screening import steps_around
from askback.prediction.verdicts import has_its_value, is_a_cell, weigh

RELATIONS_TRIED = 12  # beyond those asked for
SPARE = 16  # candidates, in case some have ended or were denied by this speaker
WORTH_CHECKING = 0.2  # from the other end too, where several sources may fit an answer that only one can have
ONE_OF_MANY = 7  # to one against: the judge assumes that half of its triples are true, and far fewer relations are


class ScoredAnswer(NamedTuple):
    ranking: Ranking
    answer: int
    probability: float

    @property
    def triple(self) -> Ids:
        return triple_of(self.ranking.query.source, self.ranking.query.step, self.answer)


def guess_entities(model: CurrentModel, view: View, ranking: Ranking, top: int) -> list[ScoredAnswer]:
    """Best first, neither stored nor denied."""
    query, discount = ranking.query, ranking.applies
    if not discount:
        return []
    if has_its_value(view, query):
        discount = EXCEPTION
    # Denials may strike candidates out and reorder the shortlist, so take enough to spare.
    spare = (
        model.denials.count(query.source, query.step)
        + min(len(view.overlay), SPARE)
        + SPARE * bool(view.graph.standings.timelines)
    )
    answers, probabilities = ranking.best(max(top + spare, len(ranking.entities) if view.graph.denied else 0))
    guesses, any_barred = [], bool(view.overlay or view.graph.denied or view.graph.standings.timelines)
    for answer, p in zip(answers.tolist(), probabilities.tolist(), strict=True):
        triple = triple_of(query.source, query.step, answer)
        if not any_barred or view.holds(triple) is None:
            if p >= WORTH_CHECKING and (query.profile.exclusive or (query.step % 2 and model.tables.of(answer))):
                p = min(p, _allowed_by(view, model.rank(view, answer, query.step ^ 1), query.source))
            odds = p * math.exp(model.denials.shift(triple))
            guesses.append(ScoredAnswer(ranking, answer, discount * odds / (odds + 1 - p)))
    return best_of(guesses, top)


def _allowed_by(view: View, reverse: Ranking, source: int) -> float:
    """The most that a guess may be believed, as seen from an answer that has room for one source."""
    if is_a_cell(reverse.query) and has_its_value(view, reverse.query):
        return EXCEPTION
    has_room_for_one = reverse.query.takes_one_each or is_a_cell(reverse.query)
    return float(reverse.ceilings(np.array([source]))[0]) if has_room_for_one else 1


def guess_relations(model: CurrentModel, view: View, subject: int, object: int, top: int) -> list[ScoredAnswer]:
    """Among those that entities like the subject have, and that lead to entities like the object."""
    outgoing, incoming = (steps_around(view.adjacency, end, len(view.graph.relations)) for end in (subject, object))
    fit = (outgoing[::2] + 0.01) * (incoming[1::2] + 0.01) * (view.graph.counts > 0)
    guesses = []
    for relation in largest_above_zero(fit, RELATIONS_TRIED + top).tolist():
        triple = subject, relation, object
        verdict = weigh(model, view, triple) if view.holds(triple) is None else None
        if verdict and not math.isnan(verdict.probability):
            p = verdict.belief / (verdict.belief + ONE_OF_MANY * (1 - verdict.belief))
            guesses.append(ScoredAnswer(verdict.forward, object, p))
    return best_of(guesses, top)


def best_of(guesses: list[ScoredAnswer], top: int) -> list[ScoredAnswer]:
    return sorted(guesses, key=lambda guess: -guess.probability)[:top]
