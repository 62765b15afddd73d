"""Joins each name into one word, and shows the parser a plain name in place of one that would mislead it."""

import re
from collections.abc import Callable

from askback.language import lexicon
from askback.language.lexicon import ARTICLES, FINITE_AUXILIARIES, FUNCTION_WORDS, QUESTION_WORDS, word_set
from askback.language.reading.words import Word, Words, text_of

IsName = Callable[[str], bool]

QUOTES = {'"': '"', "\N{LEFT DOUBLE QUOTATION MARK}": "\N{RIGHT DOUBLE QUOTATION MARK}"}
_SINGLE_QUOTES = {"'": "'", "\N{LEFT SINGLE QUOTATION MARK}": "\N{RIGHT SINGLE QUOTATION MARK}"}
_PLAIN_NAME = "Taylor"
_LONGEST = 14  # words in a name, a quotation or an aside
_ODD = re.compile(r"[/+_@#%&=*\\<>|^~]|[^\W\d]\.[^\W\d]{2}")
_NUMBER = re.compile(r"[^\w\s]?\d[\d.,/]*[%kKmM]?")
_QUALIFIERS = word_set("not no never n't if unless until allegedly reportedly perhaps maybe possibly probably formerly")
# Names that nothing in the grammar tells from a list.
_PAIRS = frozenset(
    tuple(name.split(" and "))
    for name in (
        "antigua and barbuda, bosnia and herzegovina, kitts and nevis, jammu and kashmir, newfoundland and labrador, "
        "pierre and miquelon, tomé and príncipe, tome and principe, serbia and montenegro, trinidad and tobago, "
        "turks and caicos, vincent and the, wallis and futuna, andaman and nicobar, tyne and wear, brighton and hove, "
        "rock and roll, rhythm and blues, drum and bass, fish and chips, research and development, track and field, "
        "health and safety, terms and conditions, bed and breakfast, black and white, romeo and juliet"
    ).split(", ")
)


def join_names(words: Words, is_name: IsName | None) -> Words:
    """A paragraph's words, with each known name and short quotation as one word, and asides out of the way."""
    is_cased = any(word.text[0].isupper() for word in words[1:] if word.text != "I")
    joined: Words = []
    i = 0
    while i < len(words):
        end = _quotation_end(words, i) or (is_name and _name_end(words, i, is_name, is_cased))
        if end:
            text = text_of(words[i:end])
            joined.append(Word(text, _PLAIN_NAME, words[i].spaced, _PLAIN_NAME, is_name=True))
        elif joined and (end := _aside_end(words, i)):
            joined[-1].aside += " " + text_of(words[i:end])
        else:
            joined.append(words[i])
        i = end or i + 1
    return joined


def is_one_name(before: str, after: str) -> bool:
    """Whether the words either side of an "and" are a well-known name, as in "Trinidad and Tobago"."""
    return (before.lower(), after.lower()) in _PAIRS


def disguise(sentence: Words) -> None:
    """The parser goes by a word's look, so give symbols, rare names and names typed in lower case a familiar one."""
    is_cased = any(word.text[0].isupper() for word in sentence[1:] if word.text != "I")
    for word in sentence:
        text = word.text
        if word.shown or not any(character.isalnum() for character in text):
            continue
        if _NUMBER.fullmatch(text):
            word.shown = text if text[0].isdigit() and text[-1].isdigit() else "25"
        elif _ODD.search(text) or (not text.isascii() and text[0].isupper()):
            word.shown = _PLAIN_NAME
        elif (word is sentence[0] or not is_cased) and _looks_like_a_name(word.norm):
            word.shown = _PLAIN_NAME if word is sentence[0] else text.capitalize()
    if len(sentence) > 2 and _is_a_name_spelt_as_a_word(sentence[0], sentence[1], sentence[-1].text):
        sentence[0].shown = sentence[0].norm = _PLAIN_NAME


def _looks_like_a_name(word: str) -> bool:
    is_inflected = word.endswith(("ed", "ing", "est", "ly")) and len(word) > 5
    return word.isalpha() and not lexicon.is_known(word) and not is_inflected


def _is_a_name_spelt_as_a_word(first: Word, second: Word, ends: str) -> bool:
    """ "Will manages Tess", "May is a doctor"."""
    is_finite = second.norm in FINITE_AUXILIARIES or second.forms.keys() & {"past", "singular"}
    return first.text in ("Will", "May") and bool(is_finite) and ends != "?"


def _quotation_end(words: Words, start: int) -> int | None:
    closer = (QUOTES | _SINGLE_QUOTES).get(words[start].text)
    if closer is None or start + 1 == len(words) or (closer == "'" and words[start + 1].spaced):
        return None
    if start and not words[start].spaced and words[start - 1].text != "(":
        return None
    end = next(
        (i + 1 for i in range(start + 2, min(start + _LONGEST + 2, len(words))) if words[i].text == closer), None
    )
    is_everything = end is not None and start == 0 and all(word.is_punctuation for word in words[end:])
    return None if is_everything else end


def _aside_end(words: Words, start: int) -> int | None:
    if words[start].text != "(":
        return None
    for i in range(start + 1, min(start + _LONGEST + 2, len(words))):
        if words[i].text.lower() in _QUALIFIERS:
            return None
        if words[i].text == ")":
            return i + 1
    return None


def _name_end(words: Words, start: int, is_name: IsName, is_cased: bool) -> int | None:
    """Where the longest known name that begins here ends."""
    if words[start].is_punctuation or (not words[start].spaced and words[start].text[0] in "'\u2019"):
        return None
    opens = start == 0 or words[start - 1].text in ".?!"
    for end in range(min(start + _LONGEST, len(words)), start, -1):
        span = words[start:end]
        is_everything = opens and all(word.is_punctuation for word in words[end : end + 1])
        if not is_everything and _could_be_a_name(span, opens, is_cased) and is_name(text_of(span)):
            return end
    return None


def _could_be_a_name(span: Words, opens: bool, is_cased: bool) -> bool:
    """A graph may have entities named "born" or "The Director". Ordinary words are still read as such."""
    first = span[0].text
    if span[-1].text in ",;:.?" or (opens and first.lower() in QUESTION_WORDS | FINITE_AUXILIARIES and len(span) < 3):
        return False
    if _NUMBER.fullmatch(first) and len(span) == 1:
        return False
    content = [word.text for word in span if word.text.lower() not in FUNCTION_WORDS]
    if not content:
        return is_cased and not opens and first[0].isupper() and first != "I"
    if any(word.text == "'s" for word in span[1:-1]) and is_cased and span[-1].text.islower():
        return False
    if not content[0].islower() or not lexicon.is_known(content[0]):
        return True
    is_description = first.lower() in ARTICLES and (is_cased or len(span) == 2)
    return len(span) > 1 and not is_description and (not is_cased or len(content) > 1)
