"""How likely each reading is to be what was meant: a logistic regression on the matcher's scores."""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from math import log

import numpy as np

from askback.qa.candidates import Candidate
from askback.qa.mentions import Mention, Question
from askback.qa.words import stem, stems

CALIBRATION = "calibration.json"
FEATURES = ("bias", "parsed", "share", "checked", "passes", "lead", "answerable", "is empty", "unread", "unread names")
FEATURES += ("is typed", "is yes or no", "is guessed name", "typed and checked", "typed and answerable")

SURE = 0.75  # from here, a reading's answer is given as known
OFFERED = 0.12  # and from here, the reading is offered


def weigh(question: Question, candidates: list[Candidate], answerable: float) -> list[Candidate]:
    """Best first. Of readings that give the same answer, one stands for all."""
    kept = distinct(candidates)
    for one, row in zip(kept, features(question, kept, answerable), strict=True):
        one.probability = float(1 / (1 + np.exp(-row @ _weights())))
    total = max(1.0, sum(one.probability for one in kept))
    for one in kept:
        one.probability /= total
        if unaccounted(question, one):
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


def features(question: Question, candidates: Sequence[Candidate], answerable: float) -> np.ndarray:
    rows, total = [], sum(one.parsed for one in candidates)
    for one in candidates:
        checked, query = float(np.clip(one.checked, -6, 6)), one.reading.query
        rival = max((other.checked for other in candidates if other is not one), default=-4.0)
        is_typed, open_odds = query.type is not None, float(np.clip(answerable, -5, 6))
        rows.append(
            [
                1,
                log(max(one.parsed, 1e-4)),
                one.parsed / total,
                checked,
                min(checked, 0),
                float(np.clip(checked - rival, -4, 4)),
                open_odds,
                one.result is not None and not one.result.table and not query.exists,
                min(3, _unread_words(question, one)),
                sum(mention.weight for mention in _unused(question, one) if mention.weight > 0.7),
                is_typed,
                query.exists,
                any(referent.mention.sort not in ("name", "number", "date") for referent in one.reading.referents),
                is_typed * checked,
                is_typed * open_odds,
            ]
        )
    return np.array(rows, np.float64).reshape(-1, len(FEATURES))


def unaccounted(question: Question, one: Candidate) -> list[Mention]:
    """The numbers, dates and proper names that a reading passes over. It may be offered, but is never sure."""
    return [mention for mention in _unused(question, one) if _matters(question, mention)]


def _matters(question: Question, mention: Mention) -> bool:
    if mention.is_literal:
        return mention.weight > 0.7
    return mention.weight >= 0.9 and mention.start > 0 and mention.text.istitle() and not question.text.istitle()


def _unused(question: Question, one: Candidate) -> list[Mention]:
    used, said = [referent.mention for referent in one.reading.referents], stems(one.text)
    apart = (mention for mention in question.mentions if not any(map(mention.overlaps, used)))
    return [
        mention
        for mention in apart
        if not (stems(mention.text) & said or stem(mention.literal) in said or _is_rank(mention, one))
    ]


def _is_rank(mention: Mention, one: Candidate) -> bool:
    query = one.reading.query
    return mention.literal == str(query.offset + 1 if mention.sort == "ordinal" else query.limit) and bool(query.limit)


def _unread_words(question: Question, one: Candidate) -> int:
    used, said = [referent.mention for referent in one.reading.referents], stems(one.text)
    apart = (word for at, word in enumerate(question.words) if not any(m.start <= at < m.end for m in used))
    return len({stem(word.text) for word in apart} - said - {""})


@cache
def _weights() -> np.ndarray:
    weights = json.loads(files(__package__).joinpath(CALIBRATION).read_text(encoding="utf-8"))
    return np.array([weights[name] for name in FEATURES])
