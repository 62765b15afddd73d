"""Whether two words are one, and which words a question cannot leave out."""

import numpy as np
from rapidfuzz import fuzz

from askback.english import encoder, lexicon
from askback.english.lexicon import word_set
from askback.qa.pairs.selection.terms import Term, is_english
from askback.qa.pairs.stems import NOT

SLIP = 82  # per cent of the letters agree
OF_A_KIND = 0.36  # the cosine between a common noun and its kind

_LIMITING = word_set(
    "former formerly previously ex deputy vice assistant acting fake last next previous best worst north south east "
    "west northern southern eastern western upper lower almost nearly half step grand few rarely seldom hardly barely"
)
# Words that frame a question, and may come and go without changing it.
LIGHT = word_set(
    "name call know term kind type sort way possible able need want tell give get go make take find locate situate "
    "happen occur place mean meaning refer 1 thing reason number amount year date time step up out according roughly "
    "approximately"
)


def is_limiting(term: Term) -> bool:
    """Whether a phrase is about something else without it: "second", "former", "largest"."""
    is_superlative = term.text.endswith("est") and not lexicon.is_noun(term.text) and term.sort == "word"
    is_new = term.text == "new" and term.sort == "name"  # New York is not York
    return term.is_ordinal or term.stem == NOT or term.text in _LIMITING or is_superlative or is_new


def are_same(one: Term, other: Term) -> bool:
    """One word, but for its inflection or a slip. Names and numbers get no such benefit of the doubt."""
    if one.stem == other.stem or one.text.removesuffix("s") == other.text.removesuffix("s"):
        return True
    if one.text[0] != other.text[0] or one.sort != "word" or other.sort != "word":
        return False
    return is_english(one.stem) != is_english(other.stem) and fuzz.ratio(one.text, other.text) >= SLIP


def may_be(name: str, noun: str) -> bool:
    """Whether a common noun can be of a kind: "cello" is an instrument. Of a proper name, nothing can be told."""
    words = [word for word in name.split() if word.lower() not in lexicon.ARTICLES]
    bare = " ".join(words)
    return not bare.islower() or noun in words or float(np.dot(*encoder.encode([noun, bare]))) >= OF_A_KIND
