"""The words of a text that carry its meaning, each in the form in which it is compared."""

import re
from functools import lru_cache
from itertools import chain
from typing import Literal, NamedTuple

from askback.english import lexicon
from askback.english.lexicon import DETERMINERS, FUNCTION_WORDS, word_set
from askback.search.name_index import loose

_TOKEN = re.compile(
    r"(?:\b(?:[^\W\d]|[Nn]on|[Ww]i|[Cc]o|[Rr]e|[Ee]x)-(?=[^\W\d]))?[^\W_]+(?:(?<=\d)[.,:]\d+|[.'\u2019][^\W_]+)*[+#]*"
    r"|[%$£€+*=<>]"
)
_CLITIC = re.compile(r"['\u2019](?:s|re|ve|ll|d|m)$")
_NEGATED = re.compile(r"\w+n['\u2019]t|cannot|dont|doesnt|didnt|isnt|cant|unable|never|no|neither|nor")
_CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty"
)
_ORDINALS = (
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_SPELLED = {
    **{word: str(n) for n, word in enumerate(_CARDINALS.split())},
    **{word: f"{n}th" for n, word in enumerate(_ORDINALS.split())},
    **{"%": "percent", "percentage": "percent", "$": "dollar", "£": "pound", "€": "euro", "people": "person"},
    **{"another": "other", "else": "other"},
}
_NUMBERS = word_set("thirty forty fifty sixty seventy eighty ninety hundred thousand million billion + * = < >")
# Small words that change what is asked.
_TELLING = word_set("not before after above below inside outside without against except unless until since")
_EMPTY = (FUNCTION_WORDS - _TELLING) | word_set(
    "someone somebody something anyone anybody anything also please so just exactly really actually ever even "
    "still then here such very own itself himself herself themselves many much"
)

NOT = "not"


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
    tokens = list(_TOKEN.finditer(text))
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
        if typed == "first" and previous not in DETERMINERS and not _CLITIC.search(previous):
            pass  # an adverb: "when was it first shown?"
        elif stem[0].isdigit() or stem in _NUMBERS:
            sort = "number"
        elif typed[0].isalpha() and stem != NOT and (is_capital or (typed[0].isupper() and not is_english(stem))):
            sort = "name"
        if terms and sort != "word" and terms[-1].sort != "word" and terms[-1].end + 1 == token.start():
            before = terms[-1].before
        after = tokens[place + 1][0].lower() if place + 1 < len(tokens) else ""
        terms.append(Term(stem, sort, _CLITIC.sub("", typed.lower()), token.start(), token.end(), before, after))
        before = stem
    return terms


def stems_in(text: str) -> set[str]:
    return set(chain.from_iterable(map(_stems_of_chunk, text.split())))


@lru_cache(maxsize=1 << 17)
def _stems_of_chunk(chunk: str) -> tuple[str, ...]:
    return tuple(map(stem_of, _TOKEN.findall(chunk)))


@lru_cache(maxsize=1 << 15)
def stem_of(token: str) -> str:
    word = token.lower()
    if _NEGATED.fullmatch(word):
        return NOT
    if word[0].isdigit():
        return re.sub(r"(?<=\d)(?:st|nd|rd)$", "th", re.sub(r",(?=\d{3})|['\u2019]", "", word))
    word = _CLITIC.sub("", word)
    if word in _SPELLED:
        return _SPELLED[word]
    if not (word.isascii() and word.isalpha()):
        word = loose(word.replace("-", ""))
    if word in FUNCTION_WORDS:
        return word
    word = lexicon.singular(word)
    if forms := lexicon.verb_forms(word):
        return forms.get("base") or lexicon.base_of(word)
    return word[:-1] if len(word) > 3 and word.endswith("s") and not lexicon.is_known(word) else word


@lru_cache(maxsize=1 << 15)
def is_english(stem: str) -> bool:
    return lexicon.is_known(stem)


def _is_short_name(typed: str, follows_name: bool) -> bool:
    """ "The US", "vitamin A", "World War I", "in May"."""
    if typed == "I":
        return follows_name
    return (typed.isupper() and typed.replace(".", "").isalpha()) or typed in ("May", "Will")
