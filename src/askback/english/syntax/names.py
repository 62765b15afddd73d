"""Joins each name into one word, and shows the parser a plain name in place of one that would mislead it."""

import re
from collections.abc import Callable
from itertools import accumulate, pairwise, takewhile

from askback.english import lexicon
from askback.english.lexicon import ARTICLES, FINITE_AUXILIARIES, FUNCTION_WORDS, QUESTION_WORDS, word_set
from askback.english.syntax.tokens import APOSTROPHES
from askback.english.syntax.words import Word, Words, norms, text_of
from askback.english.times import is_time

IsName = Callable[[str], bool]

_QUOTES = {'"': '"', "'": "'", "\u201c": "\u201d", "\u2018": "\u2019"}
_PLAIN_NAME = "Taylor"
_LONGEST = 14  # words in a name, a quotation or an aside
_ODD = re.compile(r"[/+_@#%&=*\\<>|^~]|[^\W\d]\.[^\W\d]{2}")
_NUMBER = re.compile(r"[^\w\s]?\d[\d.,/]*[%kKmM]?")
_QUALIFIERS = word_set("not no never n't if unless until allegedly reportedly perhaps maybe possibly probably formerly")
# Two words that act as one, with its norm and what the parser is shown.
_FIXED = {"not only": ("both", "both"), "but also": ("and", "and"), "no longer": ("no longer", "never")}
# Names that nothing in the grammar tells from a list.
_PAIRS = word_set(
    "andaman+nicobar antigua+barbuda bosnia+herzegovina brighton+hove jammu+kashmir kitts+nevis newfoundland+labrador "
    "pierre+miquelon serbia+montenegro tome+principe tomé+príncipe trinidad+tobago turks+caicos tyne+wear vincent+the "
    "wallis+futuna bed+breakfast black+white drum+bass fish+chips health+safety research+development rhythm+blues "
    "rock+roll romeo+juliet terms+conditions track+field barnes+noble ernst+young johnson+johnson marks+spencer "
    "procter+gamble simon+garfunkel simon+schuster"
)


def join_names(words: Words, is_name: IsName | None) -> Words:
    """A paragraph's words, with each known name and short quotation as one word, and asides out of the way."""
    is_cased = _is_cased(words)
    joined: Words = []
    i = 0
    while i < len(words):
        end = _quotation_end(words, i) or _digits_end(words, i) or (is_name and _name_end(words, i, is_name, is_cased))
        if end:
            text = text_of(words[i:end])
            joined.append(Word(text, _PLAIN_NAME, words[i].spaced, _PLAIN_NAME, is_name=True))
        elif fixed := _fixed_pair(words[i : i + 3]):
            end = i + 2
            joined.append(fixed)
        elif joined and not joined[-1].aside and (end := _aside_end(words, i)):
            joined[-1].aside = " " + text_of(words[i:end])
        else:
            joined.append(words[i])
        i = end or i + 1
    return joined


def is_one_name(before: str, after: str) -> bool:
    """Whether the words either side of an "and" are a well-known name, as in "Trinidad and Tobago"."""
    return f"{before}+{after}".lower() in _PAIRS


def disguise(sentence: Words) -> None:
    """The parser goes by a word's look, so give symbols, rare names and names typed in lower case a familiar one."""
    is_cased = _is_cased(sentence)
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
    for word, following in pairwise(sentence):
        if word.norm == "may" and following.text[0].isdigit():
            word.shown = word.norm = "May"
    if len(sentence) > 2 and _opens_with_a_name(sentence):
        sentence[0].shown = _PLAIN_NAME
        if sentence[0].norm in lexicon.MODALS:
            sentence[0].norm = _PLAIN_NAME


def _is_cased(words: Words) -> bool:
    """Whether the writer marks names with capitals, and names alone."""
    lettered = [word.text for word in words[1:] if word.text[0].isalpha() and word.text != "I"]
    return any(text[0].isupper() for text in lettered) and not all(text.isupper() for text in lettered)


def _looks_like_a_name(word: str) -> bool:
    is_inflected = word.endswith(("ed", "ing", "est", "ly")) and len(word) > 5
    is_lettered = word[0].isalpha() and word.replace("-", "").replace("'", "").isalnum()
    return is_lettered and not is_inflected and not lexicon.is_known(word.rpartition("-")[2])


def _opens_with_a_name(sentence: Words) -> bool:
    """Whether a first word is a name spelt like an everyday word: "Will manages Tess", "Hope and Art like jazz"."""
    first, second = sentence[:2]
    names = norms(list(takewhile(_could_be_listed, sentence[1:])))
    is_listed = second.norm in (",", "and") and "and" in names[:-1]
    has_verb = second.norm in FINITE_AUXILIARIES | {"'s", "no longer"} or bool(
        second.forms.keys() & {"past", "singular"}
    )
    if first.norm in ("will", "may"):
        return is_listed or sentence[-1].text == "." or (has_verb and sentence[-1].text != "?") or second.norm == "'s"
    is_ordinary = lexicon.is_plural(first.norm) or lexicon.is_adverb(first.norm) or first.norm.endswith("ly")
    return is_listed and not is_ordinary and first.norm not in lexicon.SMALL_WORDS and not is_time(first.norm)


def _could_be_listed(word: Word) -> bool:
    return word.norm in (",", "and") or word.is_proper or _looks_like_a_name(word.norm)


def _fixed_pair(words: Words) -> Word | None:
    if words[0].text.lower() not in ("not", "but", "no") or words[-1].text == "than":
        return None
    text = text_of(words[:2])
    norm, shown = _FIXED.get(text.lower(), ("", ""))
    return Word(text, norm, words[0].spaced, shown) if norm else None


def _quotation_end(words: Words, start: int) -> int | None:
    closer = _QUOTES.get(words[start].text)
    if closer is None or start + 1 == len(words) or (closer == "'" and words[start + 1].spaced):
        return None
    if start and not words[start].spaced and words[start - 1].text != "(":
        return None
    end = next(
        (i + 1 for i in range(start + 2, min(start + _LONGEST + 2, len(words))) if words[i].text == closer), None
    )
    is_everything = end is not None and start == 0 and all(word.is_punctuation for word in words[end:])
    return None if is_everything else end


def _digits_end(words: Words, start: int) -> int | None:
    """A telephone's number is written in groups."""
    groups = list(takewhile(lambda word: word.text.lstrip("+").isdigit(), words[start : start + _LONGEST]))
    return start + len(groups) if len(groups) > 1 and sum(len(word.text) for word in groups) > 6 else None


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
    first = words[start]
    if first.is_punctuation or (not first.spaced and first.text[0] in APOSTROPHES):
        return None
    opens = start == 0 or words[start - 1].text in (".", "?", "!")
    pieces = (" " * word.spaced + word.text for word in words[start : start + _LONGEST])
    for end, text in reversed(list(enumerate(accumulate(pieces), start + 1))):
        span, following = words[start:end], words[end : end + 1]
        if (
            is_name(text.lstrip())
            and _could_be_a_name(span, is_cased)
            and (not opens or _could_open_a_sentence(span, following))
        ):
            return end
    return None


def _could_open_a_sentence(span: Words, following: Words) -> bool:
    """A first word's capital is no sign of a name: "Born in Lyon, ...", "Who is ...", "Perhaps ..."."""
    first = span[0].text.lower()
    if not following or following[0].text in (".", "?", "!"):
        return False
    if first in QUESTION_WORDS | FINITE_AUXILIARIES:
        return len(span) > 2 and span[1].text[0].isupper()
    is_subject = following[0].text in FINITE_AUXILIARIES or following[0].forms.keys() & {"past", "singular"}
    return len(span) > 1 or not lexicon.is_known(first) or (bool(is_subject) and first not in FUNCTION_WORDS)


def _could_be_a_name(span: Words, is_cased: bool) -> bool:
    """A graph may have entities named "born" or "The Director". Ordinary words are still read as such."""
    texts = [word.text if is_cased else word.text.lower() for word in span]
    if texts[-1] in (",", ";", ":", ".", "?") or (len(span) == 1 and _NUMBER.fullmatch(texts[0])):
        return False
    content = [text for text in texts if text.lower() not in FUNCTION_WORDS]
    if not content:
        return texts[0][0].isupper() and texts[0] != "I"  # "Them", "The Who"
    if "'s" in texts and is_cased and texts[-1].islower():
        return False  # "Ada's employer"
    if not lexicon.is_known(content[0]):
        return True
    is_description = texts[0].lower() in ARTICLES and (is_cased or len(span) == 2)
    return len(span) > 1 and not is_description and (len(content) > 1 or not is_cased)
