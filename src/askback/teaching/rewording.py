"""Whether a question is a taught one in other words."""

import math
import re
from collections.abc import Sequence
from itertools import combinations, islice
from typing import NamedTuple

from askback.entries import Entry
from askback.language import encoder
from askback.language.lexicon import FINITE_AUXILIARIES
from askback.teaching.likeness import LIGHT, are_opposed, are_same, likeness
from askback.teaching.memory import Memory, answers_of
from askback.teaching.terms import NOT, Term, terms_of
from askback.values import Speaker

COMPARED = 5
FARTHEST = 0.4  # the cosine below which a question is not compared at all
BEHIND = 0.15  # nor one this far behind the nearest

YES_OR_NO = "yes or no"
_SOUGHT = {
    "time": r"when|(?:what|which) (?:\w+ )?(?:year|date|day|month|century|decade|time|hours)",
    "amount": r"how (?:many|much|long|far|old|big|large|high|tall|deep|often|frequently)"
    r"|what (?:percent\w*|number|share|proportion|amount)",
    "reason": r"why|how come|what reason",
    "person": r"who|whom|whose",
    "place": r"where|(?:what|which) (?:place|location)",
    "manner": r"how",
    "thing": r"what|which",
}
_SEEKING = re.compile("|".join(rf"(?P<{sought}>\b(?:{words})\b)" for sought, words in _SOUGHT.items()))
_NEVER_THE_SAME = (
    [{"time", "place"}, {"amount", "place"}, {"time", "manner"}]
    + [{one, other} for one in ("person", "reason") for other in ("time", "amount", "place", "person") if one != other]
    + [{"person", "manner"}]
)
_UNORDERED = ("and", "or", "between", "")


class Neighbour(NamedTuple):
    question: str  # the pair's own, or a remembered rewording of it
    pair: Entry
    cosine: float
    lead: float  # over the nearest question with another answer


class Signs(NamedTuple):
    """What speaks for and against two questions being one."""

    cosine: float
    lead: float
    shared: float
    added: float  # how much the asked question says that the taught one does not
    worst_added: float
    dropped: float
    worst_dropped: float
    replaced: float  # a word on each side with nothing like it on the other
    names_dropped: float
    seeks_otherwise: float
    seeks_vaguely: float


WEIGHTS = Signs(12.0, 5.0, 0.5, -1.0, -2.0, -1.0, -1.0, -2.0, -1.5, -1.5, -0.5)
BIAS = -8.0


def chance(signs: Signs) -> float:
    return 1 / (1 + math.exp(-max(-30, BIAS + sum(w * sign for w, sign in zip(WEIGHTS, signs, strict=True)))))


def neighbours(memory: Memory, question: str, speaker: Speaker | None) -> list[Neighbour]:
    if not memory.has_questions:
        return []
    nearest = list(islice(memory.questions_near(encoder.encode([question])[0], speaker), COMPARED + 1))
    return [
        Neighbour(taught, pair, cosine, cosine - next((c for _, c, other in nearest if other.second != pair.second), 0))
        for taught, cosine, pair in nearest[:COMPARED]
        if cosine >= max(FARTHEST, nearest[0][1] - BEHIND)
    ]


def sought(question: str) -> str:
    """What sort of answer it wants."""
    text = question.lower()
    if text.partition(" ")[0] in FINITE_AUXILIARIES:
        return YES_OR_NO
    last_clause = text.rpartition(", ")[2] if text.startswith("when ") else text  # "When it rains, who ...?"
    found = _SEEKING.search(last_clause) or _SEEKING.search(text)
    return found.lastgroup or "" if found else ""


def compare(question: str, neighbour: Neighbour) -> Signs | None:
    """None for a near miss: another year, ordinal, name, number or negation, an opposite, or exchanged roles."""
    asked, taught = terms_of(question), terms_of(neighbour.question)
    added, dropped = _unmatched(asked, taught), _unmatched(taught, asked)
    seeking = {sought(question), sought(neighbour.question)}
    if seeking in _NEVER_THE_SAME or _is_near_miss(added, dropped):
        return None
    if _are_exchanged(asked, taught) or _mentions(added, answers_of(neighbour.pair)[0]):
        return None
    added_by, dropped_by = _distances(added, taught), _distances(dropped, asked)
    differs, is_vague = len(seeking) > 1, not seeking.isdisjoint(["thing", ""])
    return Signs(
        neighbour.cosine,
        min(neighbour.lead, 0.25),
        math.log1p(len(asked) - len(added)),
        sum(added_by),
        max(added_by, default=0),
        sum(dropped_by),
        max(dropped_by, default=0),
        min(max(added_by, default=0), max(dropped_by, default=0)),
        math.log1p(sum(term.sort != "word" for term in dropped if term.stem not in LIGHT)),
        differs and not is_vague,
        differs and is_vague,
    )


def _unmatched(terms: Sequence[Term], others: Sequence[Term]) -> list[Term]:
    stems = {other.stem for other in others}
    return [term for term in terms if term.stem not in stems and not any(are_same(term, other) for other in others)]


def _is_near_miss(added: list[Term], dropped: list[Term]) -> bool:
    if any(term.sort != "word" and term.stem not in LIGHT for term in added):
        return True
    if any(term.stem == NOT for term in added + dropped):
        return True
    return any(are_opposed(one, other) for one in added for other in dropped)


def _are_exchanged(asked: list[Term], taught: list[Term]) -> bool:
    """ "From Cork to Oslo" and "from Oslo to Cork"."""
    leading = {term.stem: term.before for term in taught}
    moves = {(term.before, leading[term.stem]) for term in asked if term.stem in leading}
    moves = {move for move in moves if move[0] not in _UNORDERED and move[1] not in _UNORDERED}
    return any(one == other[::-1] for one, other in combinations(moves, 2))


def _mentions(added: list[Term], answer: str) -> bool:
    """A question that holds the answer asks for something else."""
    terms = terms_of(answer[:200])
    return bool(terms) and not _unmatched(terms, added)


def _distances(terms: list[Term], others: list[Term]) -> list[float]:
    """How far each word is from anything in the other question."""
    telling = (term for term in terms if term.stem not in LIGHT)
    return [1 - max((likeness(term, other) for other in others), default=0) for term in telling]
