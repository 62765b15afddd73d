"""Facts that the others speak against. Counts pick the suspects; each is then hidden, and asked about."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from askback import progress
from askback.graph import View
from askback.graph.adjacency import Ids
from askback.prediction.current_model import CurrentModel
from askback.prediction.doubts.doubt import Doubt
from askback.prediction.doubts.outliers import MEASURED
from askback.prediction.evidence import Explainer
from askback.prediction.regularities import Regularities
from askback.prediction.scoring import screening
from askback.prediction.scoring.dependencies import NO_ANSWER
from askback.prediction.scoring.edges import largest, largest_above_zero
from askback.prediction.scoring.profiles import profile_of
from askback.prediction.scoring.reasoner import EXCEPTION, Ranking
from askback.prediction.verdicts import INAPPLICABLE, has_its_value, weigh

BROKEN = 10.0  # the suspicion of a fact that breaks a rule, beyond any that oddness gives
ODD = 0.7  # the least that is worth a look, where not every fact can have one
RULES, PATHS = 200, 4  # of one relation, whose exceptions are sought
CONVINCING = 0.6  # what a rule must have earned, to be broken
BORNE_OUT = 0.1  # a fact whose own evidence has earned this is doubted only if it breaks a rule
UNEXPLAINED = 0.25  # the least odds of a fact that breaks no rule: rare things happen


def suspicion(model: CurrentModel, found: Regularities, facts: np.ndarray) -> np.ndarray:
    """A rough score for some facts of one relation."""
    adjacency, constants, step = found.adjacency, found.constants, found.step
    by_source = np.zeros(len(adjacency.start))
    is_single, surprise = found.profile.is_single, found.surprise(without=1)
    broken = (constants.hits < constants.takers) & (is_single | (constants.answers == NO_ANSWER)) & (surprise < 0.5)
    for row in largest_above_zero(broken * (1 - surprise), RULES).tolist():
        sources = constants.exceptions(adjacency, row, step)[:, 0]
        by_source[sources] = np.maximum(by_source[sources], BROKEN - np.log(surprise[row]))
    if is_single and len(found.sources) > 2:
        rules = model.study(step, rough=True).rules
        for path in largest_above_zero(rules.earned[:, 0] * (rules.earned[:, 0] >= CONVINCING), PATHS).tolist():
            ends = screening.sole_ends(adjacency, found.pairs[:, 0].copy(), rules.steps(path))
            sources = found.pairs[(ends >= 0) & (ends != found.pairs[:, 1]), 0]
            by_source[sources] = np.maximum(by_source[sources], BROKEN - np.log1p(-rules.earned[path, 0]))
    profiles = found.profile, profile_of(adjacency, found.pairs[:, ::-1])
    return by_source[facts[:, 0]] + screening.oddness(adjacency, facts, profiles, model.vectors).clip(-1, BROKEN - 1)


def doubts(model: CurrentModel, view: View, facts: np.ndarray, suspicion: np.ndarray, looks: int) -> Iterator[Doubt]:
    suspects = largest(suspicion, looks)
    if len(facts) > 4 * looks or model.tables.schema.tables(view):  # in a table, counts miss little
        suspects = suspects[suspicion[suspects] >= ODD]
    for done, (subject, relation, object) in enumerate(facts[suspects].tolist(), 1):
        triple = subject, relation, object
        without = view.supposing(hidden=[triple])
        if without.degree(subject):
            forward = model.rank(without, subject, 2 * relation, rough=True)
            if doubt := _by_counts(without, triple, forward) or _by_the_judge(model, without, triple, forward):
                yield doubt
        progress.report("Checking facts", done / len(suspects))


def _by_counts(view: View, triple: Ids, forward: Ranking) -> Doubt | None:
    query, explainer = forward.query, Explainer(view)
    if forward.absence and forward.applies < INAPPLICABLE:
        return Doubt(
            triple, max(forward.applies, 1 / (forward.absence.peers + 1)), [explainer.lacking(query, forward.absence)]
        )
    own = query.earned(np.array(triple[2:]))[:, 0].max()
    if has_its_value(view, query):
        evidence = [explainer.other_values(query.source, query.step, query.known)]
        return Doubt(triple, EXCEPTION / (1 - own), evidence, int(query.known[0]))
    rivals = forward.entities[forward.entities != triple[2]]
    if not query.profile.is_single or len(query.known) or not len(rivals):
        return None
    earned = query.earned(rivals)
    best = earned.max(axis=0).argmax()
    rival, common = int(rivals[best]), earned[2, best]
    if (strength := query.recounted(rival)) < CONVINCING:
        return None
    return Doubt(triple, (1 - strength) / (1 - common) / (1 - own), explainer.instead(query, rival), rival)


def _by_the_judge(model: CurrentModel, view: View, triple: Ids, forward: Ranking) -> Doubt | None:
    is_measured = model.tables.schema.kind(view, triple[1]) in MEASURED  # two rows may share a day or a price by chance
    if is_measured or forward.query.earned(np.array(triple[2:])).max() >= BORNE_OUT:
        return None
    verdict = weigh(model, view, triple, partial(model.rank, view, rough=True))
    if not verdict or not verdict.probability < 0.5:
        return None
    return Doubt(triple, UNEXPLAINED + 1.3 * verdict.belief, verdict.evidence())
