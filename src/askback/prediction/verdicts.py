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
from askback.prediction.scoring.confidence import succession
from askback.prediction.scoring.link_query import LinkQuery
from askback.prediction.scoring.network import sigmoid
from askback.prediction.scoring.reasoner import EXCEPTION, Ranking, exception, log_odds
from askback.values import Evidence

TELLING = 0.2  # the support that a rival answer needs before it counts against this one
SOURCES_TO_TELL = 5, 20  # that each subject has one object, and each object one subject, which is more often chance
KNEE, UNEARNED = 0.8, 0.9  # beliefs above the first are squeezed under the second, unless they have earned more
NEW_VALUE = 3.0  # the odds of a value that a column lacks, as a multiple of how often its values are new
OPEN_ENDED = 0.3  # the share of new values from which a column may hold any
INAPPLICABLE = 0.3  # below this probability that a relation applies, nothing is guessed


def is_second_value(view: View, source: int, step: int) -> bool:
    """Whether any answer would be a second value of a single-valued relation."""
    return step % 2 == 0 and view.graph.single_valued(step // 2) and view.adjacency.fan_out(source, step) > 0


def has_its_value(view: View, query: LinkQuery) -> bool:
    """As `is_second_value`, and for a table's column that has one value a row, however few the rows."""
    return (is_a_cell(query) and len(query.known) > 0) or is_second_value(view, query.source, query.step)


def is_a_cell(query: LinkQuery) -> bool:
    return bool(query.domain and query.domain.single_valued)


def weigh(
    model: CurrentModel, view: View, triple: Ids, rank: Callable[[int, int], Ranking] | None = None
) -> "Verdict | None":
    """For a triple that is neither stored nor denied. None if there is nothing to infer from."""
    subject, relation, object = triple
    rank = rank or partial(model.rank, view)
    if not view.degree(subject):
        return None
    forward = rank(subject, 2 * relation)
    if not view.degree(object) and not has_its_value(view, forward.query):
        return None
    if subject == object and not forward.query.reach.row[subject]:
        return None
    backward = rank(object, 2 * relation + 1)
    return Verdict(view, triple, forward, backward, log_odds(forward, backward), model.denials.shift(triple))


@dataclass
class Verdict:
    """A triple as seen from its subject and from its object."""

    view: View
    triple: Ids
    forward: Ranking
    backward: Ranking
    log_odds: float  # the judge's
    shift: float  # of the log odds, for like guesses that people denied

    @cached_property
    def belief(self) -> float:
        belief = float(sigmoid(self.log_odds))
        if belief > KNEE and not self.forward.by_example:
            belief = KNEE + (belief - KNEE) * (max(UNEARNED, self._as_an_answer()) - KNEE) / (1 - KNEE)
        belief = min(max(belief, self._least()), self._most())
        odds = belief * math.exp(self.shift)
        return min(odds / (odds + 1 - belief) * self.applies, self.ceiling[0])

    @property
    def applies(self) -> float:
        """The probability that both ends are of the right kind."""
        query = self.forward.query
        takes_any = query.domain and not len(query.domain.targets) and query.profile.novelty > OPEN_ENDED
        is_a_mere_value = takes_any and not self.backward.query.domain  # 13 may be an age and a price alike
        return min(self.forward.applies, 1 if is_a_mere_value else self.backward.applies)

    @property
    def probability(self) -> float:
        """The belief, or NaN if no stored fact speaks either way: having no evidence is never a no."""
        if self._taken():
            return self.belief
        if self.forward.query.reverses(np.array(self.triple[2:]))[0]:
            return math.nan  # it may be false, as for "manages", or only left unsaid, as for "is married to"
        if self.applies < INAPPLICABLE:
            return self.belief
        supported = any(end.query.support(other) > 0 for end, other in self.ends())
        trusted = self.forward.query.opinion or self.forward.sure == self.triple[2]
        return self.belief if supported or self.rival() or (self.belief >= 0.5 and trusted) else math.nan

    @cached_property
    def ceiling(self) -> tuple[float, Ranking | None]:
        """The most that it can be believed, with the end that already has the one answer that it seems able to have."""
        relation = self.triple[1]
        if has_its_value(self.view, self.forward.query):
            return EXCEPTION, self.forward
        if any(end.query.overrules(np.array([other]))[0] for end, other in self.ends()):
            return 1, None
        taken = [
            (exception(end.query.profile.sizes[1]), end)
            for end, other in [(self.forward, self.backward), (self.backward, self.forward)]
            if len(end.query.known) and other.query.profile.exclusive
        ]
        if self.view.graph.declared_single_valued(relation) is False:
            taken = [(most, end) for most, end in taken if end is self.backward]
        return min(taken, key=lambda pair: pair[0], default=(1, None))

    def evidence(self) -> list[Evidence]:
        """For it if it is likely, and otherwise against."""
        explainer, (end, other) = Explainer(self.view), self.ends()[0]
        if self.belief >= 0.5:
            reasons = self._in_favour(explainer) or explainer.some_reason(self.forward.query, self.triple[2])
            return reasons + explainer.objections(end, other)
        if taken := self._taken() or self.ceiling[1]:
            return [explainer.other_values(taken.query.source, taken.query.step, taken.query.known)]
        misfit = min(self.forward, self.backward, key=lambda end: end.applies)
        if misfit.absence and self.applies < 0.5:
            return [explainer.lacking(misfit.query, misfit.absence)]
        if rival := self.rival():
            return explainer.instead(rival.query, int(rival.entities[0]))
        reasons = self._in_favour(explainer)
        return [*map(explainer.too_weak, reasons[:1]), *(reason for reason in reasons[1:2] if reason.kind == "rule")]

    def _least(self) -> float:
        """A sure answer is as sure when it is asked as yes or no. And a no, too, must be earned."""
        facts, (end, other) = self.forward.query.facts, self.ends()[0]
        least, forward = end.floor if end.sure == other else 1 - succession(facts, facts), self.forward
        query, object = forward.query, self.triple[2]
        if is_a_cell(query):  # a likelier value speaks against it
            doubt = 1 - forward.ceilings(forward.entities[forward.entities != object]).max(initial=0)
            if query.holders(np.array([object]))[0]:  # and so do the rows like this one, if they have others
                share = query.share_among_peers(object)
                odds = share * max(1, query.profile.alternatives - 1) / (1 - share)
            else:  # and so does the column, if it seldom has a new value
                odds = NEW_VALUE * query.profile.novelty
            odds = min(odds, doubt)
            least = max(least, odds / (1 + odds))
        return float(max(least, query.by_few_examples(object)))

    def _as_an_answer(self) -> float:
        """The judge has met only false triples that were made up at random, and people ask harder ones. So near
        certainty is earned only by guesses like this that came true when the question was open."""
        return float(
            max(end.probabilities(np.array([other]), end.weigh_one(other)[1])[0] for end, other in self.ends())
        )

    def _most(self) -> float:
        """What the evidence has earned, at an end that has one answer. A false question names some other value, so
        the more values there are, the less it takes to tell the true one."""
        facts = self.forward.query.facts
        limits = [succession(facts, facts)]
        for end, other in self.ends():
            is_contested = end is self.backward and end.query.takes_one_each
            if (is_contested or _nearly_single(end)) and not len(end.query.known):
                earned, profile = end.ceilings(np.array([other]))[0], end.query.profile
                # Where each has its own, as with capitals, what is asked is the others that the same evidence fits.
                odds = earned * (1 if is_contested and end.query.has_support else max(1, profile.alternatives - 1))
                limits.append(1 - end.floor if end.sure not in (None, other) else max(0.5, odds / (odds + 1 - earned)))
        if is_a_cell(self.forward.query):  # it holds one value, so only the best guess may get a yes
            [best], [chance] = self.forward.best(1) if len(self.forward.entities) else ([None], [0])
            limits.append(max(0.5, 2 * chance / (1 + chance)) if best == self.triple[2] else 0.5)
        return float(min(limits))

    def _in_favour(self, explainer: Explainer) -> list[Evidence]:
        """As seen from the end with fewer answers, where a reason says more, or failing that from the other."""
        reasons = (explainer.reasons(end.query, other) for end, other in self.ends())
        return next(filter(None, reasons), [])

    def ends(self) -> list[tuple[Ranking, int]]:
        """Each with the entity at the other end. The one whose sources have fewer answers comes first."""
        ends = [(self.forward, self.triple[2]), (self.backward, self.triple[0])]
        return ends[::-1] if self.forward.query.profile.fans_out else ends

    def _taken(self) -> Ranking | None:
        """An end that already has an answer, where few have two."""
        if self.ceiling[0] == EXCEPTION:
            return self.ceiling[1]
        return next((end for end, _ in self.ends() if len(end.query.known) and _nearly_single(end)), None)

    def rival(self) -> Ranking | None:
        """An end whose evidence points elsewhere: to the one answer that it can have, or to what its like agree on."""
        for place, (end, other) in enumerate(self.ends()):
            if len(end.entities) and (best := end.entities[0]) != other:
                query = end.query
                agreed = query.votes.table[query.votes.row[best], 0] if place == 0 else 0
                if (query.support(best) if _nearly_single(end) else agreed) >= TELLING:
                    return end
        return None


def _nearly_single(end: Ranking) -> bool:
    profile = end.query.profile
    return bool(profile.is_single and profile.sizes[1] >= SOURCES_TO_TELL[end.query.step % 2])
