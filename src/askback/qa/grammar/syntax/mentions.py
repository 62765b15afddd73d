"""Finds the names in a question, and leaves a template: "where was X0 born"."""

import re
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

from askback.english import lexicon
from askback.english.lexicon import ARTICLES, FINITE_AUXILIARIES, FUNCTION_WORDS, word_set
from askback.qa.grammar.linking.entities import Referent
from askback.qa.grammar.linking.scope import Scope
from askback.qa.grammar.syntax import degrees
from askback.qa.grammar.vocabulary import countries, senses, thesaurus
from askback.qa.grammar.vocabulary.senses import Words
from askback.search.name_index import loose

LONGEST_NAME = 20  # words
SPANS_TRIED = 8
TEMPLATES_TRIED = 16
MOST_NAMES = 4

_WORD = re.compile(
    r"""["\u201c\u2018(]*(\S+?)(['\u2019]s|n['\u2019]t|(?<=s)['\u2019])?[?!.,;:"\u201d\u2019)]*(?=\s|$)""",
    re.IGNORECASE,
)
_IN_NAMES = word_set("of the de da di du del della der den van von la le al el bin ibn &")
_AFTER_NUMBERS = word_set("thousand million billion percent")
_WRITTEN_OUT = {"whom": "who", "whats": "what 's", "whos": "who 's", "wheres": "where 's", "cannot": "can not"}
_SMALL_WORDS = word_set("'s someone anyone somebody anybody everyone something anything everything else many much")
_OPENERS = word_set("name list show tell give find please count describe")


class Token(NamedTuple):
    word: str  # in lower case
    start: int
    end: int
    outer: tuple[int, int]  # with the punctuation around it, which may be part of a name
    marked: bool = False  # it looks like part of a name


class Span(NamedTuple):
    start: int
    end: int
    referent: Referent
    weight: float  # how far it looks like a name


class Template(NamedTuple):
    """Lower-case words, with "X0" in place of the first referent, and so on."""

    words: Words
    referents: tuple[Referent, ...]
    weight: float


def templates(scope: Scope, text: str, *, guessing: bool = True) -> Iterator[Template]:
    """Each way to read some words as names, likeliest first. With `guessing`, also parts of names and new names."""
    tokens = _marked(text, list(_tokens(text)))
    spans = list(_known(scope, text, tokens))
    if guessing:
        spans += [*_guessed(scope, text, tokens, spans), *_nationalities(scope, text, tokens)]
        spans += _common_names(scope, tokens, spans) if text[1:].islower() else []
    spans = sorted(sorted(spans, key=lambda span: -span.weight)[:SPANS_TRIED], key=lambda span: span[:2])
    choices = (choice for count in range(MOST_NAMES + 1) for choice in combinations(spans, count))
    usable = [choice for choice in choices if _is_apart(choice) and not _cuts_a_name(text, tokens, choice)]
    for choice in sorted(usable, key=lambda choice: -sum(span.weight for span in choice))[:TEMPLATES_TRIED]:
        words = [token.word for token in tokens]
        for slot, span in reversed(list(enumerate(choice))):
            words[span.start : span.end] = [f"X{slot}"]
        written_out = " ".join(_WRITTEN_OUT.get(word, word) for word in words)
        yield Template(
            tuple(written_out.split()),
            tuple(scope.row_named(span.referent) for span in choice),
            sum(s.weight for s in choice),
        )


def _tokens(text: str) -> Iterator[Token]:
    for found in _WORD.finditer(text):
        word = found[1].lower()
        if word.strip("?!.,;:-\u2013\u2014"):
            yield Token(word, *found.span(1), (found.start(), found.end(1) if found[2] else found.end()))
        if found[2]:
            yield Token("not" if found[2][0] in "nN" else "'s", *found.span(2), (found.start(2), found.end()))


def _marked(text: str, tokens: list[Token]) -> list[Token]:
    """Capitals mark names. Where the writer uses none, or nothing else, rare words do."""
    capitals = [
        text[token.start : token.end] != token.word and token.word not in ("'s", "not", "i") for token in tokens
    ]
    small_words = (
        capital for capital, token in zip(capitals[1:], tokens[1:], strict=True) if token.word in FINITE_AUXILIARIES
    )
    uses_capitals = any(capitals[1:]) and not (
        next(small_words, False) and all(capitals[:2]) and tokens[0].word in FUNCTION_WORDS
    )
    marked = []
    for at, (token, capital) in enumerate(zip(tokens, capitals, strict=True)):
        if at == 0 and capital:
            is_name = token.word not in FUNCTION_WORDS | _OPENERS and token.word not in _WRITTEN_OUT
        elif uses_capitals:
            is_name = capital or not token.word.replace("-", "").replace("'", "").isalpha()
        else:
            is_name = not _is_common(token.word)
        marked.append(token._replace(marked=is_name))
    return marked


def _is_common(word: str) -> bool:
    word = word.removeprefix("co-")
    if lexicon.is_known(word) or word in _WRITTEN_OUT or word in _SMALL_WORDS or degrees.is_degree(word):
        return True
    return thesaurus.knows(senses.noun((word,))) or thesaurus.knows(senses.verb((word,)))


def _known(scope: Scope, text: str, tokens: list[Token]) -> Iterator[Span]:
    for start, first in enumerate(tokens):
        for end, last in enumerate(tokens[start : start + LONGEST_NAME] if first.word != "'s" else (), start + 1):
            whole = text[first.outer[0] : last.outer[1]]
            for name in dict.fromkeys([text[first.start : last.end], whole.rstrip("?"), whole]):
                if referent := scope.entities.named(scope.view, name, scope.context):
                    if not _is_only_grammar(tokens, start, end):
                        yield Span(start, end, referent, _weight(tokens[start:end]))
                    break


def _is_only_grammar(tokens: list[Token], start: int, end: int) -> bool:
    """There are films called "It" and "Who", but the words seldom mean them."""
    is_plain = all(token.word in FUNCTION_WORDS and not token.marked for token in tokens[start:end])
    return is_plain and (end - start < 3 or start == 0)


def _weight(tokens: list[Token]) -> float:
    """Marked words count most, and one long name beats two short ones. A lone common word is seldom a name."""
    idle_article = tokens[0].word in ARTICLES and not tokens[0].marked
    return sum(token.marked for token in tokens) + 0.2 * (len(tokens) - 1.1 * idle_article) - 0.25


def _guessed(scope: Scope, text: str, tokens: list[Token], known: list[Span]) -> Iterator[Span]:
    for start, end in dict.fromkeys(_runs(text, tokens)):
        typed, weight = text[tokens[start].start : tokens[end - 1].end], _weight(tokens[start:end])
        around = [span[:2] for span in known if span.start <= start and end <= span.end]
        if not around:
            referent = scope.entities.referent(scope.view, typed, scope.context)
            # A new name comes after known ones that fill it: "Is Ann French?", "the CEO of Volta".
            yield Span(start, end, referent, weight - 0.3 if referent.ids else weight / 4)
        elif around == [(start, end)] and loose(typed) not in scope.context.chosen:
            fuller = scope.entities.fuller(scope.view, typed, scope.context)
            yield from [Span(start, end, fuller, weight - 0.6)] if fuller else []


def _runs(text: str, tokens: list[Token]) -> Iterator[tuple[int, int]]:
    """Stretches of marked words, which may have "de" or "of" inside, and the two halves of a short stretch."""
    joins = [at > 0 and _adjoin(text, tokens[at - 1], token) for at, token in enumerate(tokens)]
    starts = [at for at, token in enumerate(tokens) if token.marked and not (joins[at] and tokens[at - 1].marked)]
    for start in starts[:SPANS_TRIED]:
        inside = 1
        for at in range(start + 1, min(len(tokens), start + LONGEST_NAME) + 1):
            token = tokens[at] if at < len(tokens) and joins[at] else None
            is_amount = token and token.word in _AFTER_NUMBERS and tokens[at - 1].word[-1].isdigit()
            if token and (token.marked or is_amount):
                inside += 1
                continue
            if tokens[at - 1].word not in _IN_NAMES:
                yield start, at
                if 1 < inside == at - start < 5:
                    yield from [(start, at - 1), (at - 1, at)]
            if token is None or token.word not in _IN_NAMES:
                break


def _adjoin(text: str, first: Token, second: Token) -> bool:
    """A comma parts two names, but not a date."""
    return "," not in text[first.end : second.start] or (first.word[-1].isdigit() and second.word.isdigit())


def _nationalities(scope: Scope, text: str, tokens: list[Token]) -> Iterator[Span]:
    """After "is" or before a noun, "French" may stand for France."""
    for at, token in enumerate(tokens):
        if ids := scope.entities.called(scope.view, *countries.of_people(loose(token.word))):
            yield Span(
                at, at + 1, Referent(text[token.start : token.end], tuple(ids), "likely"), _weight([token]) - 0.05
            )


def _common_names(scope: Scope, tokens: list[Token], spans: list[Span]) -> list[Span]:
    found = []
    for at, (before, token) in enumerate(pairwise(tokens), 1):
        is_free = not any(span.start <= at < span.end for span in spans)
        is_bare = before.word not in ARTICLES and (token.word not in FUNCTION_WORDS or token.word in ("will", "may"))
        if is_free and is_bare and (referent := scope.entities.short_for(scope.view, token.word, scope.context)):
            found.append(Span(at, at + 1, referent, -0.1))
    return found


def _is_apart(spans: tuple[Span, ...]) -> bool:
    return all(first.end <= second.start for first, second in pairwise(spans))


def _cuts_a_name(text: str, tokens: list[Token], spans: tuple[Span, ...]) -> bool:
    """ "Marie Dupont" is not some Marie, and "Alien 3" is not "Alien"."""
    covered = {at for span in spans for at in range(span.start, span.end)}
    edges = ((at, at + 1) for span in spans for at in (span.start - 1, span.end - 1) if 0 <= at < len(tokens) - 1)
    for first, second in edges:
        outside = tokens[second if first in covered else first]
        is_whole = {first, second} <= covered or not _adjoin(text, tokens[first], tokens[second])
        typed = text[outside.start : outside.end]
        if not is_whole and tokens[first].marked and tokens[second].marked and (typed.istitle() or typed.isdigit()):
            return True
    return False
