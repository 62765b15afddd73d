"""Everyday relations and the ways to word each, read from thesaurus.txt."""

from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from askback.english import lexicon
from askback.qa.grammar.vocabulary import senses
from askback.qa.grammar.vocabulary.senses import Phrase


class Meaning(NamedTuple):
    name: str
    mutual: bool  # it holds both ways
    located: bool  # it leads to a place, and so holds of every place around that one


class Member(NamedTuple):
    """One way to word a meaning. Its phrase is `backward` if the sense runs against the meaning."""

    meaning: Meaning
    phrase: Phrase
    asks: bool  # the meaning answers a question so worded
    tells: bool  # a statement so worded states the meaning
    plain: bool  # it is the meaning, no more and no less
    by_value: bool  # it states the meaning when its object is one of the meaning's values


def knows(phrase: Phrase) -> bool:
    return phrase.sense in _read()[0]


def members(sense: str) -> list[Member]:
    return _read()[0].get(sense, [])


def alternatives(sense: str) -> Iterator[tuple[Member, Member]]:
    """Each meaning's member with this sense, beside each member whose facts state that meaning."""
    for own in members(sense):
        for other in _read()[1][own.meaning]:
            if other.plain or (other.tells and (own.plain or not own.tells)):
                yield own, other


@lru_cache(maxsize=4096)
def first_synonym(word: str) -> str:
    """One word for all the nouns that serve for just the same meanings: "movies" is "film"."""
    if not lexicon.is_noun(word) or word in lexicon.FUNCTION_WORDS:
        return word
    own = members(senses.noun((word,)).sense)
    others = (
        _read()[1][own[0].meaning]
        if own and all(member.asks and not member.plain for member in own) and not own[0].tells
        else []
    )
    same = (
        other.phrase
        for other in others
        if other.phrase.is_noun and _uses(other.phrase.sense) == _uses(own[0].phrase.sense)
    )
    return next((phrase.said for phrase in same), lexicon.singular(word))


def _uses(sense: str) -> set[tuple[Meaning, bool, bool]]:
    return {(member.meaning, member.phrase.backward, member.tells) for member in members(sense)}


@cache
def _read() -> tuple[dict[str, list[Member]], dict[Meaning, list[Member]]]:
    by_sense: dict[str, list[Member]] = {}
    by_meaning: dict[Meaning, list[Member]] = {}
    text = files(__package__).joinpath("thesaurus.txt").read_text(encoding="utf-8")
    for line in text.replace("\n  ", " ").splitlines():
        if line and not line.startswith("#"):
            heading, _, wordings = line.partition(": ")
            meaning = Meaning(heading.partition(" (")[0], "(mutual)" in heading, "(place)" in heading)
            by_meaning[meaning] = list(dict.fromkeys(_member(meaning, wording) for wording in wordings.split(", ")))
            for member in by_meaning[meaning]:
                by_sense.setdefault(member.phrase.sense, []).append(member)
    return by_sense, by_meaning


def _member(meaning: Meaning, wording: str) -> Member:
    text = wording.strip().lstrip("+*-~<")
    marks, words = wording.removesuffix(text), tuple(text.split())
    phrase = senses.noun(words[1:]) if words[0] == "'s" else senses.verb(words)
    phrase = phrase.reversed() if "<" in marks else phrase
    return Member(meaning, phrase, "-" not in marks, set(marks).isdisjoint("+*"), marks in ("", "<"), "*" in marks)
