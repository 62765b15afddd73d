"""Whether one triple is true, and what speaks for or against it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from askback.graph import View
from askback.graph.adjacency import Ids
from askback.prediction.current_model import CurrentModel
from askback.prediction.evidence import Explainer
from askback.prediction.scoring.network import sigmoid
from askback.prediction.scoring.reasoner import EXCEPTION, Ranking, exception, log_odds
from askback.values import Evidence

TELLING = 0.2  # the support that a rival answer needs before it counts against this one
NEARLY_SINGLE = 1.5  # answers for each source
SOURCES_TO_TELL = 5, 20  # that each subject has one object, and each object one subject, which is more often chance


def is_second_value(view: View, source: int, step: int) -> bool:
    """Whether any answer would be a second value of a single-valued relation."""
    return step % 2 == 0 and view.graph.single_valued(step // 2) and view.adjacency.fan_out(source, step) > 0


def weigh(
    model: CurrentModel, view: View, triple: Ids, rank: Callable[[int, int], Ranking] | None = None
) -> "Verdict | None":
    """For a triple that is neither stored nor denied. None if there is nothing to infer from."""
    subject, relation, object = triple
    rank = rank or partial(model.rank, view)
    if not (view.degree(subject) and (view.degree(object) or is_second_value(view, subject, 2 * relation))):
        return None
    forward = rank(subject, 2 * relation)
    if subject == object and not forward.query.reach.row[subject]:
        return None
    backward = rank(object, 2 * relation + 1)
    return Verdict(view, triple, forward, backward, log_odds(forward, backward) + model.denials.shift(triple))


@dataclass
class Verdict:
    """A triple as seen from its subject and from its object."""

    view: View
    triple: Ids
    forward: Ranking
    backward: Ranking
    log_odds: float

    @property
    def belief(self) -> float:
        return min(float(sigmoid(self.log_odds)), self.ceiling[0])

    @property
    def probability(self) -> float:
        """The belief, or NaN if no stored fact speaks either way: having no evidence is never a no."""
        if self._taken():
            return self.belief
        if self.forward.query.reverses(np.array(self.triple[2:]))[0]:
            return math.nan  # it may be false, as for "manages", or only left unsaid, as for "is married to"
        supported = any(end.query.support(other) > 0 for end, other in self._ends())
        grounded = supported or self._rival() or (self.belief >= 0.5 and self.forward.query.opinion)
        return self.belief if grounded else math.nan

    @cached_property
    def ceiling(self) -> tuple[float, Ranking | None]:
        """The most that it can be believed, with the end that already has the one answer that it seems able to have."""
        subject, relation, _ = self.triple
        second_value, profile = is_second_value(self.view, subject, 2 * relation), self.forward.query.profile
        if second_value and self.view.graph.declared_single_valued(relation):
            return EXCEPTION, self.forward
        if any(end.query.overrules(np.array([other]))[0] for end, other in self._ends()):
            return 1, None
        if second_value:
            return EXCEPTION, self.forward
        if profile.exclusive and len(self.backward.query.known):
            return exception(profile.sizes[2] if profile.sizes[2] >= SOURCES_TO_TELL[1] else 1), self.backward
        return 1, None

    def evidence(self) -> list[Evidence]:
        """For it if it is likely, and otherwise against."""
        explainer = Explainer(self.view)
        if self.belief >= 0.5:
            return self._in_favour(explainer) or explainer.some_reason(self.forward.query, self.triple[2])
        if taken := self._taken() or self.ceiling[1]:
            return [explainer.other_values(taken.query.source, taken.query.step, taken.query.known)]
        if rival := self._rival():
            return explainer.instead(rival.query, int(rival.entities[0]))
        return [explainer.too_weak(reason) for reason in self._in_favour(explainer)[:1]]

    def _in_favour(self, explainer: Explainer) -> list[Evidence]:
        """As seen from the end with fewer answers, where a reason says more, or failing that from the other."""
        reasons = (explainer.reasons(end.query, other) for end, other in self._ends())
        return next(filter(None, reasons), [])

    def _ends(self) -> list[tuple[Ranking, int]]:
        """Each with the entity at the other end. The one whose sources have fewer answers comes first."""
        ends = [(self.forward, self.triple[2]), (self.backward, self.triple[0])]
        return ends[::-1] if self.forward.query.profile.is_wide else ends

    def _taken(self) -> Ranking | None:
        """An end that already has an answer, where few have two."""
        if self.ceiling[0] == EXCEPTION:
            return self.ceiling[1]
        return next((end for end, _ in self._ends() if len(end.query.known) and _nearly_single(end)), None)

    def _rival(self) -> Ranking | None:
        """An end whose evidence points elsewhere: to the one answer that it can have, or to what its like agree on."""
        for place, (end, other) in enumerate(self._ends()):
            if len(end.entities) and (best := end.entities[0]) != other:
                query = end.query
                agreed = query.votes.table[query.votes.row[best], 0] if place == 0 else 0
                if (query.support(best) if _nearly_single(end) else agreed) >= TELLING:
                    return end
        return None


def _nearly_single(end: Ranking) -> bool:
    profile = end.query.profile
    return bool(profile.per_source < NEARLY_SINGLE and profile.sizes[1] >= SOURCES_TO_TELL[end.query.step % 2])
