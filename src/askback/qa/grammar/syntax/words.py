"""What a run of a template's words can be, and the ways to cut it."""

from collections.abc import Iterator
from functools import lru_cache

from askback.english import lexicon
from askback.english.lexicon import ARTICLES, FUNCTION_WORDS, word_set
from askback.qa.grammar.vocabulary.senses import Words

WORKS = word_set(
    "album book episode film game movie music novel opera painting play poem program series show song videogame"
)
# Beside a name, these say what it is and no more: "the Alder project".
CLASSES = WORKS | word_set(
    "account band brand category city club company country department division firm genre group island issue lake "
    "language mountain museum office party person product project region river school service state tag task team "
    "ticket topic town university village year"
)
_NEVER_IN_VERBS = lexicon.QUESTION_WORDS | word_set("that and or not than 's same if")


def is_name(word: str) -> bool:
    return word[0] == "X"


def splits(words: Words) -> Iterator[tuple[Words, Words]]:
    return ((words[:at], words[at:]) for at in range(1, len(words)))


def around(words: Words, *markers: str) -> Iterator[tuple[Words, Words]]:
    """The words before and after each of these markers."""
    return ((words[:at], words[at + 1 :]) for at in range(1, len(words) - 1) if words[at] in markers)


@lru_cache(maxsize=8192)
def is_noun(words: Words) -> bool:
    """ "manager", "place of birth", "imdb rating"."""
    if not 0 < len(words) <= 5 or words[0] in FUNCTION_WORDS or words[-1] in FUNCTION_WORDS:
        return False
    if any(is_name(word) or word == "'s" or (word in FUNCTION_WORDS and word != "of") for word in words):
        return False
    return lexicon.is_noun(words[-1]) or not lexicon.is_known(words[-1]) or words[-1].endswith("ing")


@lru_cache(maxsize=8192)
def is_verb(words: Words) -> bool:
    """ "was born in", "is a citizen of", "directed by", "in"."""
    if not 0 < len(words) <= 9 or any(is_name(word) or word in _NEVER_IN_VERBS for word in words):
        return False
    is_plural_noun = lexicon.is_plural(words[0]) and not lexicon.verb_forms(words[0])
    return words[0] not in ARTICLES and words[0] != "of" and not is_plural_noun
