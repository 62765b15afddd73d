"""How likely each reading is to be what was meant: a conditional logit model on its signals."""

import json
from dataclasses import replace
from functools import cache
from importlib.resources import files
from itertools import compress
from math import exp, log

from askback.qa import coverage, guards, signals
from askback.qa.candidates import Candidate, is_small
from askback.qa.mentions import Question
from askback.qa.schema_linking import Linked
from askback.qa.words import stems
from askback.query import Query

CALIBRATION = "calibration.json"

MOST_WEIGHED, OUT_OF_REACH = 4, 7.0  # readings; and nats behind the most promising
FEW = 4  # an answer so many times as long as the one that was meant still gives it
RIVAL = 0.1  # a reading whose parses are less likely than this, beside another's, casts no doubt on it
SURE = 0.7  # from here, a reading's answer is given as known
SURE_OF_ROWS = 0.85  # but a table has a plausible answer to nearly any reading, so a wrong one is not noticed
OFFERED = 0.12  # and from here, the reading is offered


def weigh(
    linked: Linked, candidates: list[Candidate], answerable: float, reach: float = OUT_OF_REACH
) -> list[Candidate]:
    """Best first. The readings compete with each other and with "none of these", whose logit is 0."""
    question, kept = linked.question, shortlist(candidates, reach)
    found = signals.of(linked, kept, answerable) if kept else []
    odds = [exp(sum(_weights()[name] * value for name, value in some.items())) for some in found]
    barred = [guards.is_barred(question, one) for one in kept]
    for one, own, is_barred in zip(kept, odds, barred, strict=True):
        lesser = (some for other, some in zip(kept, odds, strict=True) if some < own and bears_out(other, one))
        probability = (own + sum(lesser)) / (1 + sum(odds))
        is_doubted = is_barred or any(_are_namesakes(question, one, other) for other in kept)
        if one.reading.query.type and one.has_values and probability < SURE_OF_ROWS:
            probability *= SURE / SURE_OF_ROWS
        one.probability = min(probability, SURE / 2) if is_doubted else probability
    sound = (one for one, is_barred in zip(kept, barred, strict=True) if not is_barred and one.has_values)
    if (best := max((one.probability for one in sound), default=0)) > OFFERED:
        for one in compress(kept, barred):  # a sound reading is offered first
            one.probability = min(one.probability, (best + OFFERED) / 2)
    return sorted(kept, key=lambda one: -one.probability)


def shortlist(candidates: list[Candidate], reach: float = OUT_OF_REACH) -> list[Candidate]:
    """Of readings that give the same answer, the best stands for all."""
    kept: dict[object, Candidate] = {}
    for one in (ranked := sorted(candidates, key=_promise, reverse=True)):
        if _promise(one) >= _promise(ranked[0]) - reach:
            kept.setdefault(one.cells or one.text, one)
    return list(kept.values())[:MOST_WEIGHED]


def bears_out(other: Candidate, one: Candidate) -> bool:
    """Whether its answer stands if the other was meant: the official language is one of the few that are spoken."""
    is_one_hop = all(
        some.result and not some.reading.query.type and coverage.only_step(some.result.filter.catalog, some.reading)
        for some in (one, other)
    )
    is_within = bool(other.values) and other.values <= one.values and len(one.values) <= FEW * len(other.values)
    return is_one_hop and (is_within or 2 * len(one.values & other.values) > len(one.values))


def _promise(one: Candidate) -> float:
    return one.checked + log(one.parsed + 1e-9) / 2 + 3 * one.has_values


def _are_namesakes(question: Question, one: Candidate, other: Candidate) -> bool:
    """ "Phone" fits `work phone` and `home phone` alike, and "Ida's film" one that she wrote or directed."""
    asked, ours, theirs = stems(question.text), stems(one.text), stems(other.text)
    if one.result is None or other.result is None or not other.has_values or not is_small(other.result.filter.catalog):
        return False
    is_a_rival = other.checked > 0 and other.parsed > RIVAL * one.parsed
    if is_a_rival and not (ours ^ theirs) & asked and _differ_in_a_role(one.reading.query, other.reading.query):
        return True
    is_alike = one.reading.query.where == other.reading.query.where and len(ours - theirs) == len(theirs - ours) == 1
    return is_alike and not (ours ^ theirs) & asked and not coverage.unread(question, one.reading, one.text)


def _differ_in_a_role(one: Query, other: Query) -> bool:
    ours, theirs = ([replace(part, path=()) for part in some.conditions] for some in (one, other))
    return one.where != other.where and ours == theirs and replace(one, where=other.where) == other


@cache
def _weights() -> dict[str, float]:
    return json.loads(files(__package__).joinpath(CALIBRATION).read_text(encoding="utf-8"))
