"""The stored facts likeliest to be wrong: misspelt values, outliers, broken rules, and facts that nothing bears out."""

from collections.abc import Iterator

import numpy as np

from askback import progress
from askback.graph import View
from askback.graph.adjacency import Ids
from askback.graph.view import Blanks
from askback.prediction.current_model import LARGE, CurrentModel
from askback.prediction.doubts import contradictions, outliers
from askback.prediction.doubts.doubt import Doubt
from askback.prediction.doubts.spelling import Spellings
from askback.prediction.regularities import Regularities
from askback.prediction.scoring.screening import largest_relations

LOOKS = 1200, 250  # facts that are hidden and asked about, beyond twice those wanted: in a small graph, and a large
SMALL = 20_000  # facts
WORTH_LISTING = 0.45  # odds


def find(model: CurrentModel, view: View, pattern: Blanks, top: int) -> list[Doubt]:
    """Those that fit a pattern, the most doubtful first."""
    facts = view.match(*pattern)
    found: dict[Ids, Doubt] = {}
    for doubt in _doubts(model, view, facts, top) if len(facts) else ():
        if doubt.odds < WORTH_LISTING and all(id in (None, own) for id, own in zip(pattern, doubt.triple, strict=True)):
            if first := found.get(doubt.triple):
                instead = doubt.instead if first.instead is None else first.instead
                doubt = Doubt(doubt.triple, min(first.odds, doubt.odds) / 2, first.evidence + doubt.evidence, instead)
            found[doubt.triple] = doubt
    return sorted(found.values(), key=lambda doubt: (doubt.odds, doubt.triple))[:top]


def _doubts(model: CurrentModel, view: View, facts: np.ndarray, top: int) -> Iterator[Doubt]:
    facts = facts[np.argsort(facts[:, 1], kind="stable")]
    counts, spellings = np.bincount(facts[:, 1]), Spellings(view)
    ends, suspicion, relations = np.cumsum(counts), np.zeros(len(facts)), largest_relations(counts)
    if view.graph.version > LARGE:  # where most are needed, and all at once are quicker
        model.prepare((2 * relation for relation in relations if view.graph.counts[relation]), rough=True)
    for done, relation in enumerate(relations, 1):
        found, rows = Regularities(view, relation), slice(ends[relation] - counts[relation], ends[relation])
        yield from spellings.doubts(relation)
        yield from outliers.doubts(model, view, found)
        suspicion[rows] = contradictions.suspicion(model, found, facts[rows])
        progress.report("Screening facts", done / len(relations))
    looks = LOOKS[bool(view.graph.counts.sum() > SMALL)] + 2 * top
    yield from contradictions.doubts(model, view, facts, suspicion, looks)
