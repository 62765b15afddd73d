"""Gives a fragment the subject that it leaves out: "Lives in Cork", "Email: ola@example.org"."""

import re

from askback.english import lexicon, phrases
from askback.english.lexicon import FINITE_AUXILIARIES, MOSTLY_NOUNS, PREPOSITIONS, STATES

FIELD = re.compile(r"([^:=]{1,40}?)\s*(?::|=| [-\u2013\u2014])\s+(.+)")
_LEADING_ADVERBS = ("also", "just", "now", "still", "recently", "finally", "currently", "never", "no", "longer", "only")


def as_predicate(text: str) -> str | None:
    """What follows a subject, if the text opens with a verb that has none: "Born in 1990" is "was born in 1990"."""
    words = text.split()
    adverbs = next((i for i, word in enumerate(words) if word.lower() not in _LEADING_ADVERBS), len(words))
    if len(words) < adverbs + 2 or text.endswith("?"):
        return None
    first, second = words[adverbs].lower().replace("\u2019", "'").removesuffix("n't"), words[adverbs + 1]
    forms, lowered = lexicon.verb_forms(first), text[0].lower() + text[1:]
    is_subject = second in FINITE_AUXILIARIES or lexicon.verb_forms(second).keys() & {"singular", "past"}
    if first in FINITE_AUXILIARIES - {"will", "may", "do", "have", "are", "am", "were"}:
        return lowered
    goes_on = PREPOSITIONS.union(lexicon.PARTICLES).intersection(words[adverbs + 2 : adverbs + 3])
    if (
        (is_subject and not lexicon.is_noun(second))
        or (lexicon.is_plural(first) and second in lexicon.INTRANSITIVE and goes_on)  # "Bins go out on Monday"
        or second in ("of", *FINITE_AUXILIARIES)
        or phrases.is_first_name(first)
    ):
        return None
    if "singular" in forms and first not in MOSTLY_NOUNS and _has_no_other_verb(words[adverbs + 1 :]):
        return lowered
    if first in STATES or (not forms and lexicon.is_adjective(first) and second in PREPOSITIONS):
        return f"is {lowered}" if second in PREPOSITIONS else None
    if "past" in forms and "base" not in forms and _has_no_other_verb(words[adverbs + 1 : adverbs + 4]):
        return lowered
    return f"was {lowered}" if "participle" in forms and "base" not in forms and second in PREPOSITIONS else None


def completed(text: str, subject: str) -> str | None:
    """A whole sentence about a subject, if the text is a predicate or a labelled value."""
    if (field := FIELD.fullmatch(text)) and len(field[1].split()) <= 3:
        label, value = field.groups()
        if predicate := as_predicate(f"{label} {value}") if label.lower() not in MOSTLY_NOUNS else None:
            return f"{subject} {predicate}"
        if all(lexicon.is_known(word.lower()) for word in label.split()) and not phrases.names_in(label):
            return f"{subject}'s {label.lower()} is {value}"
        return None
    predicate = as_predicate(text)
    return predicate and f"{subject} {predicate}"


def labelled(text: str) -> str:
    """ "Ann: likes tea" is "Ann likes tea"."""
    field = FIELD.fullmatch(text)
    is_named = field is not None and [name.text for name in phrases.names_in(field[1])] == [field[1]]
    predicate = as_predicate(field[2]) if field and is_named else None
    return f"{field[1]} {predicate}" if field and predicate else text


def _has_no_other_verb(words: list[str]) -> bool:
    """Or else the first word is a plural noun: "Reviews from the board are due"."""
    clause = words[
        : next(
            (i for i, word in enumerate(words) if word in ("and", "but", "who", "which", "that") or word.endswith(",")),
            len(words),
        )
    ]
    return FINITE_AUXILIARIES.isdisjoint(clause)
