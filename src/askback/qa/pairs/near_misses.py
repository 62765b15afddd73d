"""Two questions that share nearly all their words, and are surely not the same."""

import re
from itertools import combinations

from askback.english.lexicon import DO, FINITE_AUXILIARIES, PREPOSITIONS
from askback.qa.pairs.likeness import LIGHT, SYNONYM, are_opposed, is_limiting, likeness
from askback.qa.pairs.terms import Term, is_english

_OPPOSITE = {"on": "off", "in": "out", "up": "down", "over": "under"}
_OPPOSITE |= {opposite: word for word, opposite in _OPPOSITE.items()}
_PARTICLE = re.compile(rf"\b(\w+)[ -]({'|'.join(_OPPOSITE)})\b")
_DIRECTION = re.compile(r"\b(from|to) (?:where|whom|what|which)\b|\b(from|to)\W*$")
_PRESENT, _PAST = {"do", "does", "is", "are"}, {"did", "was", "were"}
_UNORDERED = {"and", "or", "between", "of", ""}


def differ_in_words(added: list[Term], dropped: list[Term]) -> bool:
    """By another name, number, ordinal or negation, or by opposites."""
    if any(term.sort != "word" and term.stem not in LIGHT for term in added):
        return True
    if any(term.sort == "name" for term in dropped) and not all(is_english(term.stem) for term in added):
        return True  # a name typed in lower case
    for terms, others in [(added, dropped), (dropped, added)]:
        limiting = (term for term in terms if is_limiting(term) and not _is_the_verb_last(term))
        if any(all(likeness(term, other) < SYNONYM for other in others) for term in limiting):
            return True
    opposed = (one for one in added if any(are_opposed(one, other) for other in dropped))
    return any(all(likeness(one, other) < SYNONYM for other in dropped) for one in opposed)


def differ_in_order(asked: list[Term], taught: list[Term]) -> bool:
    """As "from Cork to Oslo" and "from Oslo to Cork" do."""
    leading = {term.stem: term.before for term in taught}
    moves = {(term.before, leading[term.stem]) for term in asked if term.stem in leading}
    return any(one == other[::-1] for one, other in combinations(filter(_UNORDERED.isdisjoint, moves), 2))


def are_reordered(asked: list[Term], taught: list[Term]) -> bool:
    """Whether the words that they share come in another order or voice, so that roles may have been exchanged."""
    ours, theirs = (
        [(term.stem, "by" in (term.before, term.after), term.before in DO) for term in terms]
        for terms in (asked, taught)
    )
    shared = {term.stem for term in asked} & {term.stem for term in taught}
    return [one for one in ours if one[0] in shared] != [one for one in theirs if one[0] in shared]


def differ_in_direction(question: str, other: str) -> bool:
    """In words too small to be terms: "log in" and "log out", "move to?" and "move from?"."""
    ours, theirs = (set(_PARTICLE.findall(text.lower())) for text in (question, other))
    if any((verb, _OPPOSITE[particle]) in theirs - ours for verb, particle in ours - theirs):
        return True
    if {"on", "off"} <= {word for _, word in ours} ^ {word for _, word in theirs}:  # "turn the alerts off"
        return True
    directions = (_DIRECTION.search(text.lower()) for text in (question, other))
    return {found[1] or found[2] for found in directions if found} == {"from", "to"}


def differ_in_tense(question: str, taught: str) -> bool:
    """Where Ann worked does not tell where she works."""
    ours, theirs = (set(re.findall(r"\w+", text.lower())) for text in (question, taught))
    return bool(ours - theirs) and ours - theirs <= _PRESENT and bool(theirs - ours) and theirs - ours <= _PAST


def _is_the_verb_last(term: Term) -> bool:
    return term.text == "last" and (not term.after or term.after in PREPOSITIONS | FINITE_AUXILIARIES)
