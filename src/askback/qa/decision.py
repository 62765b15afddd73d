"""How likely each reading is to be what was meant: a logistic regression on the matcher's scores."""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from math import exp, log

import numpy as np

from askback.qa import coverage, logic_words
from askback.qa.candidates import Candidate, is_small
from askback.qa.mentions import Question
from askback.qa.words import stems

CALIBRATION = "calibration.json"

SURE = 0.7  # from here, a reading's answer is given as known
OFFERED = 0.12  # and from here, the reading is offered


def weigh(question: Question, candidates: list[Candidate], answerable: float) -> list[Candidate]:
    """Best first. Of readings that give the same answer, one stands for all."""
    kept = distinct(candidates)
    for one in kept:
        logit = sum(_weights()[name] * value for name, value in features(question, one, kept, answerable).items())
        one.probability = 1 / (1 + exp(-logit))
    total = max(1.0, sum(one.probability for one in kept))
    for one in kept:
        one.probability /= total
        if is_barred(question, one) or any(_are_namesakes(question, one, other) for other in kept):
            one.probability = min(one.probability, SURE / 2)
    return sorted(kept, key=lambda one: -one.probability)


def distinct(candidates: list[Candidate]) -> list[Candidate]:
    kept: dict[object, Candidate] = {}
    for one in sorted(candidates, key=lambda one: -one.checked - log(one.parsed + 1e-9)):
        has_values = one.result is not None and one.result.table and not one.reading.query.exists
        cells = one.result and frozenset(
            tuple(value.text for cell in row for value in cell) for row in one.result.table
        )
        first = kept.setdefault(cells if has_values else one.text, one)
        first.parsed += one.parsed if first is not one else 0
    return list(kept.values())


def features(
    question: Question, one: Candidate, candidates: Sequence[Candidate], answerable: float
) -> dict[str, float]:
    reading, query, checked = one.reading, one.reading.query, float(np.clip(one.checked, -6, 6))
    rival = max((other.checked for other in candidates if other is not one), default=-4.0)
    unread = coverage.unread(question, reading, one.text)
    in_large_graph = one.result is not None and not is_small(one.result.filter.catalog)
    return {
        "bias": 1,
        "parsed": log(max(one.parsed, 1e-4)),
        "share": one.parsed / sum(other.parsed for other in candidates),
        "checked": checked,
        "lead": float(np.clip(checked - rival, -4, 4)),
        "answerable": float(np.clip(answerable, -5, 6)),
        "is empty": not one.has_values and not query.exists,
        "is typed": query.type is not None,
        "is grouped": query.group_by is not None,
        "is yes or no": query.exists,
        "has fields": len(query.select) > 1,
        "in large graph": in_large_graph,
        "checked in large graph": in_large_graph * checked,
        "length": min(len(question.words), 30) / 10,
        "misfits": sum(not referent.fits for referent in reading.referents),
        "overlooked": min(2, one.overlooked),
        "reads every word": not unread,
        "reads every word of a short one": not unread and len(question.words) <= 10,
    }


def _are_namesakes(question: Question, one: Candidate, other: Candidate) -> bool:
    """The question's "phone" fits `work phone` and `home phone` alike."""
    asked, ours, theirs = stems(question.text), stems(one.text), stems(other.text)
    if other.result is None or not other.has_values or not is_small(other.result.filter.catalog):
        return False
    is_alike = one.reading.query.where == other.reading.query.where and len(ours - theirs) == len(theirs - ours) == 1
    return is_alike and not (ours ^ theirs) & asked and not coverage.unread(question, one.reading, one.text)


def is_barred(question: Question, one: Candidate) -> bool:
    """It may be offered, but is never sure."""
    if one.result is None:
        return one.overlooked > 0
    catalog, values = one.result.filter.catalog, len(one.result.values)
    is_short = coverage.bars_certainty(catalog, question, one.reading, one.text, values)
    return is_short or logic_words.changes_negation(question, one.reading)


@cache
def _weights() -> dict[str, float]:
    return json.loads(files(__package__).joinpath(CALIBRATION).read_text(encoding="utf-8"))
