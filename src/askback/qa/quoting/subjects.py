"""Whom a question is about. To the models, a sentence about somebody else looks almost as good as the right one."""

import re
from collections.abc import Iterable
from itertools import groupby

from askback.english import lexicon
from askback.graph import View
from askback.search.bm25 import words

_TOKEN = re.compile(r"([^\W\d_]{2,})(['\u2019]s\b)?(?:['\u2019]\w+)?|\w+|\S")
_HOW_TO = re.compile(r"\W*how (?:do|can|should) i\b", re.IGNORECASE)

Name = tuple[str, ...]  # its words, without case or accents


class Subjects:
    """The names in a question. One typed in lower case is known by how `texts` spell it."""

    def __init__(self, question: str, speaker: str, view: View, texts: Iterable[str]) -> None:
        spelt = {word for text in texts for name in names_in(text) for word in name if not lexicon.is_known(word)}
        self._asked = set(words(question))
        self._names = [_with_aliases(name, view) for name in names_in(question, spelt)]
        # An unknown word may be a name or "wifi", and "I" may be the speaker or anyone.
        tokens = [token for token in _TOKEN.finditer(question) if token[1] and not lexicon.is_known(token[1].lower())]
        doubtful = [token[1] for token in tokens if token[1].islower() and (token[2] or "who" not in self._asked)]
        if "my" in self._asked or ("i" in self._asked and "who" not in self._asked and not _HOW_TO.match(question)):
            doubtful.append(speaker.removeprefix("the "))
        self._doubtful = [[tuple(words(name))] for name in doubtful]

    def missing_from(self, text: str) -> float:
        """The share of the question's names that a text lacks."""
        return sum(not _has(text, forms) for forms in self._names) / max(1, len(self._names))

    def is_about_another(self, sentence: str, around: str) -> bool:
        """It opens with a name that was not asked about, and neither it nor the words around it has one that was."""
        first = next(iter(names_in(sentence)), ())
        opens_with_a_stranger = bool(first) and first[0] in words(sentence)[:1] and not _has_any(first, self._asked)
        wanted = self._names or self._doubtful
        return opens_with_a_stranger and bool(wanted) and not any(_has(around, forms) for forms in wanted)


def names_in(text: str, spelt: Iterable[str] = ()) -> list[Name]:
    """Runs of capitalised words. The capital of a sentence's first word, or of every word, says nothing."""
    tokens = list(_TOKEN.finditer(text))
    is_shouted = len(tokens) > 3 and not any(token[0].islower() for token in tokens)
    marked: list[str | None] = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        word = token[1] or ""
        opens = is_shouted or before is None or before[0] in '.!?:"(-'
        is_capitalised = word[:1].isupper() and not word.isupper() and word.lower() not in lexicon.SMALL_WORDS
        is_name = is_capitalised and not (opens and not token[2] and lexicon.is_known(word.lower()))
        marked += [word if is_name or (word.islower() and "".join(words(word)) in spelt) else None]
        marked += [None] if token[2] else []
    return [tuple(words(" ".join(filter(None, run)))) for is_name, run in groupby(marked, bool) if is_name]


def _with_aliases(name: Name, view: View) -> list[Name]:
    entities = view.graph.entities
    others = (other for id in entities.named(" ".join(name)) for other in entities.names(id))
    return [name, *(tuple(words(other)) for other in others)]


def _has(text: str, forms: list[Name]) -> bool:
    """ "Priya" and "Nair" may each stand for Priya Nair, but "Priya Shah" does not."""
    present = set(words(text))
    for form in forms:
        if all(_has_any((word,), present) for word in form):
            return True
        if _has_any(form, present):
            sharing = [name for name in names_in(text) if not set(name).isdisjoint(form)]
            if not sharing or any(set(name) <= set(form) for name in sharing):
                return True
    return False


def _has_any(name: Name, present: set[str]) -> bool:
    """People leave the apostrophe out of "Ada's"."""
    return any(form in present for word in name for form in (word, f"{word}s", word.removesuffix("s")))
