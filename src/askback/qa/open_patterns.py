"""A question about a relation that the graph lacks, as the triple that a statement would store, to ask back."""

import re
from collections.abc import Callable
from dataclasses import replace

from askback.english.facts import facts_of
from askback.english.lexicon import QUESTION_WORDS
from askback.english.parsing import parse
from askback.qa.words import stems
from askback.values import Pattern

MOST_WORDS = 24  # a longer question is more than one triple


def read(text: str, is_name: Callable[[str], bool]) -> tuple[Pattern, bool] | None:
    """In the question's own words, and whether it is negated. None unless the triple leaves no word over."""
    if len(text.split()) > MOST_WORDS or re.search(r"\b(?:and|or)\b", text):
        return None
    clauses = [clause for sentence in parse(text, names=is_name) for clause in sentence.clauses]
    if len(clauses) != 1 or clauses[0].modality not in ("asked", "asserted"):
        return None
    clause, blank = clauses[0], clauses[0].blank
    patterns = facts_of(replace(clause, holds=True))
    if len(patterns) != 1 or (blank and (not clause.holds or blank.asks in ("how many", "whose") or " " in blank.text)):
        return None
    if blank is None and text.split()[0].lower() in QUESTION_WORDS:
        return None
    said = [*patterns[0], blank.text, blank.asks] if blank else patterns[0]
    if not stems(re.sub(r"n?['\u2019](?:s|t|re)\b", "", text)) <= stems(" ".join(filter(None, said))):
        return None
    if blank and not stems(patterns[0][1] or ""):
        return None  # "What is X?" asks for no relation
    return Pattern(*patterns[0]), not clause.holds and not re.match(r"\w+n['\u2019]t\b", text)
