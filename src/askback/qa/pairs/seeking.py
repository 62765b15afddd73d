"""What sort of answer a question seeks, by its words alone: a taught question need not parse."""

import re

from askback.english.lexicon import FINITE_AUXILIARIES
from askback.english.times import is_time
from askback.qa.pairs.terms import Term, terms_of

YES_OR_NO = "yes or no"

_SOUGHT = {
    "time": r"when|(?:what|which) (?:\w+ )?(?:year|date|day|month|century|decade|time|point|period|era)"
    r"|how (?:early|late|soon)|what (?:is|was|are) (?:\S+ ){0,4}(?:date|year|birthday|hours)",
    "amount": r"how (?:many|much|long|far|old|big|large|high|tall|deep|often|frequently)"
    r"|what (?:(?:is|was) the )?(?:percent\w*|number|share|proportion|amount|length|duration|price|cost|population)",
    "reason": r"why|how come|what (?:(?:is|was) the )?(?:reason|purpose)",
    "person": r"who|whom|whose",
    "place": r"where|(?:what|which) (?:place|location)",
    "manner": r"how|what way",
    "thing": r"what|which",
}
_SEEKING = re.compile("|".join(rf"(?P<{sort}>\b(?:{words})\b)" for sort, words in _SOUGHT.items()))
_INDIRECT = re.compile(r"^(?:(?:can|could|will|would) you (?:please )?tell me|do you know) (?=wh(?!ether)|how)")
_KIND = re.compile(r"\b(?:what|which|how many) (?:(?:kind|type|sort)s? of )?", re.IGNORECASE)
_NEVER_ALSO = {
    "person": ("time", "amount", "place", "reason", "manner"),
    "reason": ("time", "amount", "place"),
    "time": ("place", "manner"),
    "amount": ("place",),
}
_LONGEST_KIND = 3


def sought(question: str) -> str:
    text = _INDIRECT.sub("", question.lower())
    if text.partition(" ")[0] in FINITE_AUXILIARIES:
        return YES_OR_NO
    last_clause = text.rpartition(", ")[2] if text.startswith("when ") else text  # "When it rains, who ...?"
    found = _SEEKING.search(last_clause) or _SEEKING.search(text)
    return found.lastgroup or "" if found else ""


def are_at_odds(one: str, other: str) -> bool:
    return other in _NEVER_ALSO.get(one, ()) or one in _NEVER_ALSO.get(other, ())


def verdict(answer: str) -> bool | None:
    """True or False, if the answer is a bare yes or no."""
    return {"yes": True, "no": False}.get(answer.lower().rstrip(".!"))


def fits(seeks: str, answer: str) -> bool:
    if seeks in ("time", "amount"):
        return any(term.sort == "number" for term in terms_of(answer)) or is_time(answer)
    return seeks not in ("person", "place") or not answer.islower()


def kind_of(question: str, terms: list[Term]) -> list[Term]:
    """The nouns of "which river port" or "how many ships"."""
    kind: list[Term] = []
    if found := _KIND.search(question):
        for term in terms:
            if term.start == (kind[-1].end + 1 if kind else found.end()) and not term.text.endswith("ed"):
                kind.append(term)
    return kind[:_LONGEST_KIND]
