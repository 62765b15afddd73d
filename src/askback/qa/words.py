"""A question as words, and the form in which words are compared."""

import re
from functools import lru_cache
from typing import NamedTuple

from askback.english import lexicon

# Outer punctuation and a possessive stand alone. Inner punctuation stays, as in AC/DC, 1.5 and C++.
_WORD = re.compile(r"""['\u2019]s\b|["'\u2018\u201c(\[]|\S+?(?=(?:['\u2019]s)?[?!.,;:"'\u2019\u201d)\]]*(?:\s|$))|\S""")


class Word(NamedTuple):
    text: str
    start: int
    end: int


def split(text: str) -> list[Word]:
    words = [Word(match[0], match.start(), match.end()) for match in _WORD.finditer(text)]
    if words[1:] and words[0].text.lower() in lexicon.QUESTION_WORDS and words[1].text in ("'s", "\u2019s"):
        words[1] = words[1]._replace(text="is")  # "who's Ann" is no possessive
    return words


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    """Alike for "directed", "directs" and "director". Empty for a word that carries no meaning of its own."""
    word = word.lower()
    if word in lexicon.FUNCTION_WORDS or word in ("'s", "\u2019s") or not any(map(str.isalnum, word)):
        return ""
    base = word if word.endswith("ves") and lexicon.verb_forms(word) else lexicon.singular(word)  # lives, leaves
    if base == word and (lexicon.verb_forms(word) or not lexicon.is_known(word)) and word != "born":
        base = lexicon.base_of(word)
    return re.sub(r"(?<=\w{3})(?:er|or|ion|ing|e)$", "", base)[:7]


@lru_cache(maxsize=16_384)
def stems(text: str) -> frozenset[str]:
    return frozenset(filter(None, (stem(word) for word in re.findall(r"[^\W_]+", text))))


@lru_cache(maxsize=65_536)
def stands_for(written: str, word: str) -> bool:
    """Whether a heading's word is a question's, or is short for it: "dept" for "department"."""
    if stem(written) == stem(word):
        return bool(stem(word))
    letters, word = iter(word.lower()), word.lower()
    is_short = 3 <= len(written) <= min(5, len(word) - 2) and written[0] == word[0] and not lexicon.is_known(written)
    return is_short and bool(stem(word)) and all(letter in letters for letter in written)
