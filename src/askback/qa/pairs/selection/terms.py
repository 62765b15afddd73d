"""The words of a text that carry its meaning, each in the form in which it is compared."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from askback.english import lexicon
from askback.english.lexicon import DETERMINERS, FUNCTION_WORDS, word_set
from askback.qa.pairs.stems import CLITIC, NOT, WORD, stem_of

_KIND = re.compile(r"\b(?:what|which|how many) (?:(?:kind|type|sort)s? of )?", re.IGNORECASE)
_NUMBERS = word_set("thirty forty fifty sixty seventy eighty ninety hundred thousand million billion + * = < >")
# Small words that change what is asked.
_TELLING = word_set("not before after above below inside outside without against except unless until since")
_EMPTY = (FUNCTION_WORDS - _TELLING) | word_set(
    "someone somebody something anyone anybody anything also please so just exactly really actually ever even "
    "still then here such very own itself himself herself themselves many much"
)


class Term(NamedTuple):
    stem: str
    sort: Literal["word", "name", "number"]
    text: str  # as typed, in lower case
    start: int
    end: int
    before: str  # the word that leads into its phrase: "from" for both words of "from the Black Sea"
    after: str  # the next word of any sort: "up" in "set up"

    @property
    def is_ordinal(self) -> bool:
        return self.sort == "number" and self.stem.endswith("th")


def terms_of(text: str, *, opens: bool = True) -> list[Term]:
    """`opens` says that the text begins a sentence, so that its first capital means nothing."""
    tokens = list(WORD.finditer(text))
    is_cased = not opens or any(token[0].islower() for token in tokens)
    terms: list[Term] = []
    before = ""
    for place, token in enumerate(tokens):
        typed, stem = token[0], stem_of(token[0])
        begins = opens and (place == 0 or text[max(0, token.start() - 2) : token.start()] in (". ", "? ", "! "))
        follows_name = bool(terms) and terms[-1].sort == "name" and terms[-1].end + 1 == token.start()
        is_capital = (
            is_cased and (not typed[1:].islower() and len(typed) > 1 if begins else True) and not typed.islower()
        )
        if stem in _EMPTY and not (is_capital and _is_short_name(typed, follows_name)):
            before = before if stem in DETERMINERS else stem
            continue
        sort: Literal["word", "name", "number"] = "word"
        previous = tokens[place - 1][0].lower() if place else "the"
        if typed == "first" and previous not in DETERMINERS and not CLITIC.search(previous):
            pass  # an adverb: "when was it first shown?"
        elif stem[0].isdigit() or stem in _NUMBERS:
            sort = "number"
        elif typed[0].isalpha() and stem != NOT and (is_capital or (typed[0].isupper() and not is_english(stem))):
            sort = "name"
        if terms and sort != "word" and terms[-1].sort != "word" and terms[-1].end + 1 == token.start():
            before = terms[-1].before
        after = tokens[place + 1][0].lower() if place + 1 < len(tokens) else ""
        terms.append(Term(stem, sort, CLITIC.sub("", typed.lower()), token.start(), token.end(), before, after))
        before = stem
    return terms


@lru_cache(maxsize=1 << 15)
def is_english(stem: str) -> bool:
    return lexicon.is_known(stem)


def _is_short_name(typed: str, follows_name: bool) -> bool:
    """ "The US", "vitamin A", "World War I", "in May"."""
    if typed == "I":
        return follows_name
    return (typed.isupper() and typed.replace(".", "").isalpha()) or typed in ("May", "Will")


def kind_of(question: str, terms: list[Term]) -> list[Term]:
    """The nouns of "which river port" or "how many ships", found without parsing."""
    kind: list[Term] = []
    if found := _KIND.search(question):
        for term in terms:
            if term.start == (kind[-1].end + 1 if kind else found.end()) and not term.text.endswith("ed"):
                kind.append(term)
    return kind[:3]
