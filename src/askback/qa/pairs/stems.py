"""The form in which two words are compared: "Sold" and "sells", "two" and "2", "can't" and "never" are alike."""

import re
from functools import lru_cache
from itertools import chain

from askback.english import lexicon, numerals
from askback.english.lexicon import FUNCTION_WORDS
from askback.search.name_index import loose

NOT = "not"
WORD = re.compile(
    r"(?:\b(?:[^\W\d]|[Nn]on|[Ww]i|[Cc]o|[Rr]e|[Ee]x)-(?=[^\W\d]))?[^\W_]+(?:(?<=\d)[.,:]\d+|[.'\u2019][^\W_]+)*[+#]*"
    r"|[%$£€+*=<>]"
)
CLITIC = re.compile(r"['\u2019](?:s|re|ve|ll|d|m)$")
_NEGATED = re.compile(r"\w+n['\u2019]t|cannot|dont|doesnt|didnt|isnt|cant|unable|never|no|neither|nor")
_ORDINALS = (
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_SPELLED = {
    **{word: str(n) for n, word in enumerate(numerals.CARDINALS)},
    **{word: f"{n}th" for n, word in enumerate(_ORDINALS.split())},
    **{"%": "percent", "percentage": "percent", "$": "dollar", "£": "pound", "€": "euro", "people": "person"},
    **{"another": "other", "else": "other"},
}


def stems_in(text: str) -> set[str]:
    return set(chain.from_iterable(map(_stems_of_chunk, text.split())))


@lru_cache(maxsize=1 << 17)
def _stems_of_chunk(chunk: str) -> tuple[str, ...]:
    return tuple(map(stem_of, WORD.findall(chunk)))


@lru_cache(maxsize=1 << 15)
def stem_of(token: str) -> str:
    word = token.lower()
    if _NEGATED.fullmatch(word):
        return NOT
    if word[0].isdigit():
        return re.sub(r"(?<=\d)(?:st|nd|rd)$", "th", re.sub(r",(?=\d{3})|['\u2019]", "", word))
    word = CLITIC.sub("", word)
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
