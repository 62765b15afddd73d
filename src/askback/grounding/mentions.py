"""Finds the names in a question, and leaves a template: "where was X0 born"."""

import re
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

from askback.grounding import countries
from askback.grounding.entities import Referent
from askback.grounding.names import loose
from askback.grounding.scope import Scope
from askback.grounding.senses import Words
from askback.language import lexicon
from askback.language.lexicon import ARTICLES, FUNCTION_WORDS, word_set

LONGEST_NAME = 20  # words
SPANS_TRIED = 8
TEMPLATES_TRIED = 16
MOST_NAMES = 4

_WORD = re.compile(r"""["\u201c\u2018(]*(\S+?)(['\u2019]s|n['\u2019]t|(?<=s)['\u2019])?[?!.,;:"\u201d\u2019)]*(?=\s|$)""", re.IGNORECASE)
_IN_NAMES = word_set("of the de da di du del della der den van von la le al el bin ibn &")
_AFTER_NUMBERS = word_set("thousand million billion percent")
_WRITTEN_OUT = {"whom": "who", "whats": "what 's", "whos": "who 's", "wheres": "where 's", "cannot": "can not"}
_OPENERS = word_set("name list show tell give find please count describe")


class Token(NamedTuple):
    word: str  # in lower case
    start: int
    end: int
    outer: tuple[int, int]  # with the punctuation around it, which may be part of a name


class Span(NamedTuple):
    start: int
    end: int
    referent: Referent
    weight: float  # how far it looks like a name


class Template(NamedTuple):
    """Lower-case words, with "X0" in place of the first referent, and so on."""

    words: Words
    referents: tuple[Referent, ...]


def templates(scope: Scope, text: str, *, guessing: bool = True) -> Iterator[Template]:
    """Each way to read some words as names, likeliest first. With `guessing`, also parts of names and new names."""
    tokens = list(_tokens(text))
    spans = list(_known(scope, text, tokens))
    if guessing:
        taken = {span[:2] for span in spans}
        spans += (span for span in _guessed(scope, text, tokens) if span[:2] not in taken)
        spans += _nationalities(scope, text, tokens)
    spans = sorted(sorted(spans, key=lambda span: -span.weight)[:SPANS_TRIED], key=lambda span: span[:2])
    choices = (choice for count in range(MOST_NAMES + 1) for choice in combinations(spans, count))
    apart = [choice for choice in choices if all(first.end <= second.start for first, second in pairwise(choice))]
    for choice in sorted(apart, key=lambda choice: -sum(span.weight for span in choice))[:TEMPLATES_TRIED]:
        words = [token.word for token in tokens]
        for slot, span in reversed(list(enumerate(choice))):
            words[span.start : span.end] = [f"X{slot}"]
        written_out = " ".join(_WRITTEN_OUT.get(word, word) for word in words)
        yield Template(tuple(written_out.split()), tuple(span.referent for span in choice))


def _tokens(text: str) -> Iterator[Token]:
    for found in _WORD.finditer(text):
        word = found[1].lower()
        if word.strip("?!.,;:-\u2013\u2014"):
            yield Token(word, *found.span(1), (found.start(), found.end(1) if found[2] else found.end()))
        if found[2]:
            yield Token("not" if found[2][0] in "nN" else "'s", *found.span(2), (found.start(2), found.end()))


def _known(scope: Scope, text: str, tokens: list[Token]) -> Iterator[Span]:
    for start, first in enumerate(tokens):
        for end, last in enumerate(tokens[start : start + LONGEST_NAME], start + 1):
            typed = text[first.start : last.end]
            whole = text[first.outer[0] : last.outer[1]]
            for name in dict.fromkeys([typed, whole.rstrip("?"), whole]):
                if first.word != "'s" and (referent := scope.entities.named(scope.view, name, scope.context)):
                    if (weight := _weight(text, tokens, start, end)) is not None:
                        yield Span(start, end, referent, weight)
                    break


def _weight(text: str, tokens: list[Token], start: int, end: int) -> float | None:
    """Capitals and rare words count most, and one long name beats two short ones. None for "who" and "the"."""
    marked = sum(_is_marked(text, tokens, at) for at in range(start, end))
    words = [token.word for token in tokens[start:end]]
    if not marked and FUNCTION_WORDS.issuperset(words) and (len(words) < 3 or start == 0):
        return None
    return marked + 0.2 * (len(words) - (words[0] in ARTICLES and not _is_marked(text, tokens, start))) - 0.25


def _is_marked(text: str, tokens: list[Token], at: int) -> bool:
    word, start, end, _ = tokens[at]
    is_common = lexicon.is_known(word) or word in _WRITTEN_OUT or word in ("'s", "someone", "anyone")
    if at == 0:
        return not is_common or (text[start].isupper() and word not in FUNCTION_WORDS | _OPENERS)
    is_shouted = text.isupper() or (text.istitle() and len(tokens) > 3)
    return (not is_common and not word.startswith("co-")) or (not is_shouted and not text[start:end].islower() and word != "'s")


def _guessed(scope: Scope, text: str, tokens: list[Token]) -> Iterator[Span]:
    for start, end in _runs(text, tokens):
        typed = text[tokens[start].start : tokens[end - 1].end]
        referent = scope.entities.referent(scope.view, typed, scope.context)
        # A new name must not swallow known ones that fill it: "Is Ann French?"
        penalty = 0.45 if referent.ids else 0.6 + (typed.islower() and end - start == 1) * 0.5
        yield Span(start, end, referent, (_weight(text, tokens, start, end) or 0) - penalty)


def _runs(text: str, tokens: list[Token]) -> Iterator[tuple[int, int]]:
    """Stretches of marked words, which may have "de" or "of" inside, and each half of a short stretch."""
    marked = [_is_marked(text, tokens, at) for at in range(len(tokens))]
    starts = [at for at in range(len(tokens)) if marked[at] and not (at and marked[at - 1])]
    for start in starts[:SPANS_TRIED]:
        end = start
        while end < len(tokens) and end - start < LONGEST_NAME:
            is_amount = tokens[end].word in _AFTER_NUMBERS and tokens[end - 1].word[-1].isdigit()
            if not (marked[end] or is_amount or tokens[end].word in _IN_NAMES):
                break
            end += 1
            if (marked[end - 1] or is_amount) and (end == len(tokens) or not marked[end]):
                yield start, end
                if 1 < end - start < 5 and all(marked[start:end]):
                    yield from [(start, end - 1), (end - 1, end)]


def _nationalities(scope: Scope, text: str, tokens: list[Token]) -> Iterator[Span]:
    """After "is" or before a noun, "French" may stand for France."""
    for at, token in enumerate(tokens):
        if ids := scope.entities.called(scope.view, *countries.of_people(loose(token.word))):
            referent = Referent(text[token.start : token.end], tuple(ids), "likely")
            yield Span(at, at + 1, referent, (_weight(text, tokens, at, at + 1) or 0) - 0.05)
