"""How alike two words are, and whether one rules the other out."""

from difflib import SequenceMatcher
from functools import lru_cache
from importlib.resources import files

import numpy as np

from askback.english import encoder, lexicon
from askback.english.lexicon import word_set
from askback.qa.pairs.terms import NOT, Term, is_english, stem_of

SYNONYM = 0.9
SLIP = 0.82  # of the letters agree

_LIMITING = word_set(
    "former formerly previously ex deputy vice assistant acting fake last next previous best worst north south east "
    "west northern southern eastern western upper lower almost nearly half step grand few rarely seldom hardly barely"
)
_NEGATING = ("un", "in", "im", "ir", "il", "dis", "non", "de", "anti")
# Words that frame a question, and may come and go without changing it.
LIGHT = word_set(
    "name call know term kind type sort way possible able need want tell give get go make take find locate situate "
    "happen occur place mean meaning refer 1 thing reason number amount year date time step up out according roughly "
    "approximately"
)


@lru_cache(maxsize=1)
def _sides() -> dict[str, set[tuple[int, int]]]:
    """Each stem's lines in meanings.txt, and its side of the bars on each."""
    sides: dict[str, set[tuple[int, int]]] = {}
    lines = files(__package__).joinpath("meanings.txt").read_text(encoding="utf-8").splitlines()
    for scale, line in enumerate(line for line in lines if not line.startswith("#")):
        for side, words in enumerate(line.split("|")):
            for word in words.split():
                verb, joint, particle = word.partition("_")
                sides.setdefault(stem_of(verb) + joint + particle, set()).add((scale, side))
    return sides


def _sides_of(term: Term) -> set[tuple[int, int]]:
    return _sides().get(f"{term.stem}_{term.after}") or _sides().get(term.stem, set())


def are_opposed(one: Term, other: Term) -> bool:
    ours, theirs = _sides_of(one), _sides_of(other)
    if ours.isdisjoint(theirs) and {scale for scale, _ in ours} & {scale for scale, _ in theirs}:
        return True
    spellings = (sorted(both, key=len) for both in [(one.stem, other.stem), (one.text, other.text)])
    return any(
        len(word) > 3 and longer.endswith(word) and longer[: -len(word)] in _NEGATING for word, longer in spellings
    )


def is_limiting(term: Term) -> bool:
    """Whether a phrase is about something else without it: "second", "former", "largest"."""
    is_superlative = term.text.endswith("est") and not lexicon.is_noun(term.text) and term.sort == "word"
    is_new = term.text == "new" and term.sort == "name"  # New York is not York
    return term.is_ordinal or term.stem == NOT or term.text in _LIMITING or is_superlative or is_new


def are_same(one: Term, other: Term) -> bool:
    """One word, but for its inflection or a slip. Names and numbers get no such benefit of the doubt."""
    if one.stem == other.stem:
        return True
    if one.text[0] != other.text[0] or abs(len(one.text) - len(other.text)) > 2:
        return False
    if one.text.removesuffix("s") == other.text.removesuffix("s"):
        return True
    if one.sort != "word" or other.sort != "word" or is_english(one.stem) == is_english(other.stem):
        return False
    return SequenceMatcher(None, one.text, other.text).ratio() >= SLIP and not are_opposed(one, other)


def likeness(one: Term, other: Term) -> float:
    """From 0 to 1, for words that are not the same."""
    if "number" in (one.sort, other.sort) or one.sort == other.sort == "name" or are_opposed(one, other):
        return 0.0
    if not _sides_of(one).isdisjoint(_sides_of(other)):
        return SYNONYM
    cosine = _closeness(one.stem, other.stem)
    root = max(4, min(len(one.stem), len(other.stem)) - 2)
    is_derived = one.text[:root] == other.text[:root] and cosine > 0.4  # "invade", "invasion"
    return max(cosine, SYNONYM) if is_derived else cosine


def _closeness(one: str, other: str) -> float:
    return max(0.0, float(_vector(one) @ _vector(other)))


@lru_cache(maxsize=1 << 14)
def _vector(text: str) -> np.ndarray:
    return encoder.encode([text])[0]
