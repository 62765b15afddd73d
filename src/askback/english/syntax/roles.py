"""A frame's phrases as roles: what marks each, and how its text is written."""

from typing import NamedTuple

from askback.english import lexicon
from askback.english.clause import Role
from askback.english.lexicon import FUNCTION_WORDS, POSSESSIVES, PRONOUNS
from askback.english.syntax.phrases import marker_length
from askback.english.syntax.words import Words, norms, text_of, trimmed
from askback.english.times import is_time

_QUOTES = "\"'\u201c\u201d\u2018\u2019"


class Part(NamedTuple):
    """A role whose words may yet be a list."""

    marker: str
    words: Words


def part_of(phrase: Words) -> Part:
    length = marker_length(phrase)
    if 0 < length < len(phrase):
        return Part(" ".join(norms(phrase[:length])).removeprefix("in order "), trimmed(phrase[length:]))
    if len(phrase) == 1 and phrase[0].is_blank:
        return Part("" if phrase[0].is_adverb else "object", phrase)
    is_adverbial = phrase[-1].is_adverb and not any(word.is_nominal or word.is_verb for word in phrase)
    is_date = any(word.dep in ("npadvmod", "advmod") for word in phrase) and is_time(text_of(phrase))
    is_participial = phrase[0].tag in ("VBG", "VBN") and phrase[0].dep == "advcl"
    return Part("" if length or is_adverbial or is_date or is_participial else "object", phrase)


def role_of(marker: str, words: Words, *, has_plural_verb: bool) -> Role:
    if blank := next((word for word in words if word.asks), None):
        return Role(marker, text_of(words), blank.asks)
    text = text_of(words)
    if len(words) == 1 and words[0].is_name and text[0] in _QUOTES and text[-1] in _QUOTES:
        text = text[1:-1].strip(" ,.") or text
    if _has_the_sentences_capital(words, has_plural_verb):
        text = text[0].lower() + text[1:]
    return Role(marker, text, pronoun=_is_pronoun(words), answer=any(word.is_answer for word in words))


def _has_the_sentences_capital(words: Words, has_plural_verb: bool) -> bool:
    """ "The mill" and "Cats" lose theirs. "The Hague" and "Mark" keep it."""
    first = words[0]
    if first.position != 0 or first.text == "I" or not first.text.istitle():
        return False
    is_plural_noun = has_plural_verb and first.tag in ("NNS", "JJ") and lexicon.is_known(first.norm)
    return (first.norm in FUNCTION_WORDS or is_plural_noun) and not (len(words) > 1 and words[1].text[:1].isupper())


def _is_pronoun(words: Words) -> bool:
    """ "Our" is none: in a shared base it means the same to everyone."""
    first = words[0]
    if len(words) > 1 and words[-1].text.lower() in ("i", "he", "she", "we", "they") and words[-1].tag == "PRP":
        return True  # a misread subject: "London I think"
    return first.norm in POSSESSIVES - {"our"} or (
        len(words) == 1 and (first.norm in PRONOUNS | {"there", "here"} or first.text == "I")
    )
