"""How alike two words are, and whether one rules the other out."""

from difflib import SequenceMatcher
from functools import lru_cache

import numpy as np

from askback.language import encoder, lexicon
from askback.language.lexicon import word_set
from askback.teaching.terms import NOT, Term, is_english, stem_of

SYNONYM = 0.85

# The encoder puts opposites as close together as synonyms. On a line, the words between two bars mean much the same,
# and words on different sides of a bar rule each other out.
_SCALES = """
begin start commence launch | end finish stop cease conclude terminate
open | close shut
found establish create form founder | dissolve abolish disband
build construct erect | destroy demolish | renovate restore rebuild
born birth | die death | marry wed | divorce | bury
buy purchase acquire | sell | rent hire lease
win victory winner | lose loss loser
rise increase grow gain raise | fall decrease decline drop reduce cut shrink lower
large big great huge | small little tiny
largest biggest greatest maximum max most highest top | smallest minimum min least fewest lowest | average mean
larger bigger greater more higher | smaller less fewer lower
longest | shortest
fast quick rapid | slow
oldest earliest | youngest newest latest
first initial original | last final | next | previous former
early earlier | late later
old ancient | new modern
best | worst
good | bad
high | low
hot warm | cold cool
cheap cheapest | expensive costly
north northern | south southern | east eastern | west western
upper | lower
left | right
before prior precede predecessor | after following succeed successor
above | below
inside internal interior indoor | outside external exterior outdoor
import | export
upload | download
input | output
send | receive
arrive arrival | depart departure leave
enter join | exit leave quit
add | remove delete erase
enable activate | disable deactivate
allow permit | forbid ban prohibit prevent
accept approve | reject refuse decline deny
include | exclude
support favor favour | oppose against
advantage benefit strength pro | disadvantage drawback weakness con
success succeed | failure fail
borrow | lend
deposit | withdraw withdrawal
upgrade | downgrade
book reserve schedule | cancel
employer | employee staff
public | private
male man boy | female woman girl
father dad | mother mum mom | son | daughter | brother | sister | husband | wife
king | queen
adult | child kid
daily day | weekly week | monthly month | annual yearly year
morning | afternoon | evening | night
today | tomorrow | yesterday
summer | winter | spring | autumn
weekday | weekend
monday | tuesday | wednesday | thursday | friday | saturday | sunday
january | february | march | april | june | july | august | september | october | november | december
red | green | blue | yellow | black | white
height tall | width wide | depth deep | weight heavy weigh | length long
kind type sort
cost price fee charge
country nation
happen occur
main chief primary principal major
say state claim
think believe consider regard
show display
change update modify alter
get obtain receive
use utilize utilise employ
make produce manufacture
"""
_LIMITING = word_set(
    "former ex deputy vice assistant acting fake last next previous most least best worst north south east "
    "west northern southern eastern western upper lower almost nearly half step grand"
)
_NEGATING = ("un", "in", "im", "ir", "il", "dis", "non", "de", "anti")
# Words that frame a question, and may come and go without changing it.
LIGHT = word_set(
    "name call know term kind type sort way possible able need want tell give get go make take find locate situate "
    "happen occur place mean meaning refer other one 1 thing reason number amount year date time step"
)


@lru_cache(maxsize=1)
def _sides() -> dict[str, set[tuple[int, int]]]:
    sides: dict[str, set[tuple[int, int]]] = {}
    for scale, line in enumerate(_SCALES.splitlines()):
        for side, words in enumerate(line.split("|")):
            for word in words.split():
                sides.setdefault(stem_of(word), set()).add((scale, side))
    return sides


def are_opposed(one: Term, other: Term) -> bool:
    ours, theirs = _sides().get(one.stem, set()), _sides().get(other.stem, set())
    if ours.isdisjoint(theirs) and {scale for scale, _ in ours} & {scale for scale, _ in theirs}:
        return True
    shorter, longer = sorted([one.stem, other.stem], key=len)
    return len(shorter) > 3 and longer.endswith(shorter) and longer.removesuffix(shorter) in _NEGATING


def is_limiting(term: Term) -> bool:
    """Whether a phrase is about something else without it: "second", "former", "largest"."""
    is_superlative = term.text.endswith("est") and not lexicon.is_noun(term.text) and term.sort == "word"
    is_new = term.text == "new" and term.sort == "name"  # New York is not York
    return term.is_ordinal or term.stem == NOT or term.text in _LIMITING or is_superlative or is_new


def are_same(one: Term, other: Term) -> bool:
    """One word, but for its inflection or a slip. Names and numbers get no such benefit of the doubt."""
    if one.stem == other.stem or one.text == other.text:
        return True
    if one.sort != "word" or other.sort != "word" or is_english(one.stem) == is_english(other.stem):
        return False
    is_slip = one.text[0] == other.text[0] and SequenceMatcher(None, one.text, other.text).ratio() >= 0.82
    return is_slip and not are_opposed(one, other)


def likeness(one: Term, other: Term) -> float:
    """From 0 to 1, for words that are not the same."""
    if "number" in (one.sort, other.sort) or one.sort == other.sort == "name" or are_opposed(one, other):
        return 0.0
    if not _sides().get(one.stem, set()).isdisjoint(_sides().get(other.stem, ())):
        return SYNONYM
    cosine = closeness(one.text, other.text)
    root = max(4, min(len(one.stem), len(other.stem)) - 2)
    is_derived = one.text[:root] == other.text[:root] and cosine > 0.5  # "invade", "invasion"
    return max(cosine, SYNONYM) if is_derived else cosine


def closeness(one: str, other: str) -> float:
    return max(0.0, float(_vector(one) @ _vector(other)))


@lru_cache(maxsize=1 << 14)
def _vector(text: str) -> np.ndarray:
    return encoder.encode([text])[0]
