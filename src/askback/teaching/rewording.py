"""Whether a question is a taught one in other words."""

import math
import re
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from askback.language.lexicon import FINITE_AUXILIARIES
from askback.teaching.likeness import LIGHT, are_opposed, are_same, likeness
from askback.teaching.terms import NOT, Term, terms_of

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


class Asking(NamedTuple):
    """A question, as it is compared."""

    terms: list[Term]
    seeks: str

    @classmethod
    def of(cls, question: str) -> "Asking":
        text = question.lower()
        last_clause = text.rpartition(", ")[2] if text.startswith("when ") else text  # "When it rains, who ...?"
        found = _SEEKING.search(last_clause) or _SEEKING.search(text)
        if text.partition(" ")[0] in FINITE_AUXILIARIES:
            return cls(terms_of(question), YES_OR_NO)
        return cls(terms_of(question), found.lastgroup or "" if found else "")


class Signs(NamedTuple):
    """What speaks for and against two questions being one."""

    cosine: float
    lead: float  # of the cosine, over the nearest question with another answer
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


def compare(asked: Asking, taught: Asking, answer: str, cosine: float, lead: float) -> Signs | None:
    """None for a near miss: another year, ordinal, name, number or negation, an opposite, or exchanged roles."""
    added, dropped = _unmatched(asked.terms, taught.terms), _unmatched(taught.terms, asked.terms)
    if {asked.seeks, taught.seeks} in _NEVER_THE_SAME or _is_near_miss(added, dropped):
        return None
    if _are_exchanged(asked.terms, taught.terms) or _mentions(added, answer):
        return None
    added_by, dropped_by = _distances(added, taught.terms), _distances(dropped, asked.terms)
    differs = asked.seeks != taught.seeks
    is_vague = not {asked.seeks, taught.seeks}.isdisjoint(["thing", ""])
    return Signs(
        cosine,
        min(lead, 0.25),
        math.log1p(len(asked.terms) - len(added)),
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
