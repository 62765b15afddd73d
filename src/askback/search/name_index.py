"""Finds entities by what people type: a name in any form, a part of one, or a slip of the finger."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from string import ascii_lowercase
from urllib.parse import unquote

from askback.english.lexicon import ARTICLES
from askback.graph import Graph, fold

_SILENT = str.maketrans(dict.fromkeys(".'\u2019\"\u201c\u201d!?") | dict.fromkeys("-\u2013_,:;()", " "))
_UNACCENTED = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th", "ð": "d"})
_CODE = re.compile(r"@|[-.,:_]\d|\d[.,:_]\w")  # its punctuation has a meaning: "1.5" is not "15"
_ACCENT = re.compile("[\u0300-\u036f]")


def plain(name: str) -> str:
    """A name without its case, punctuation and article: "The U.S.A." is "usa"."""
    name = fold(name)
    words = (name if _CODE.search(name) else name.translate(_SILENT)).split()
    if len(words) > 1 and words[0] in ARTICLES:
        del words[0]
    return " ".join(words) or name


@lru_cache(maxsize=65_536)
def loose(name: str) -> str:
    """As `plain`, and without accents."""
    name = plain(name)
    return name if name.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", name)).translate(_UNACCENTED)


class Names:
    """Follows the graph's spellings and labels. It gives ids whether or not they have facts."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._keys: dict[str, list[str]] = {}  # by loose name
        self._spellings = self._labels = 0  # how many of each are indexed
        self._with_word: dict[str, list[str]] = {}  # loose names of several words, by each of them
        self._unsplit: list[str] = []

    def called(self, name: str) -> list[int]:
        """The entities with this loose name."""
        self._catch_up()
        if name not in self._keys:
            return []
        ids = dict.fromkeys(map(self._graph.entities.find_key, self._keys[name]))
        return [id for id in ids if id is not None and name in map(loose, self.of(id))]  # a label may be retracted

    def of(self, id: int) -> list[str]:
        entities = self._graph.entities
        return [*entities.names(id), *(_readable(entities.key(number)) for number in entities.members(id))]

    def containing(self, part: str, most: int) -> list[str]:
        """The first few longer loose names that hold these words, in this order."""
        words = part.split()
        rarest = min((self._by_word().get(word, []) for word in words), key=len)
        return list(islice((name for name in rarest if name != part and _in_order(words, name.split())), most))

    def has_word(self, word: str) -> bool:
        return word in self._by_word() or word in self._keys

    def near(self, name: str) -> list[str]:
        """The loose names, and the words of names, that are one slip away."""
        by_word = self._by_word()
        return [
            edit for edit in dict.fromkeys(_edits(name)) if edit != name and (edit in self._keys or edit in by_word)
        ]

    def _catch_up(self) -> None:
        spellings, labels = self._graph.entities.spellings, self._graph.labels
        if self._spellings < len(spellings):
            self._add((key, _readable(key)) for key in spellings[self._spellings :])
            self._spellings = len(spellings)
        if self._labels < len(labels.changed):
            self._add((key, label.name) for key in labels.changed[self._labels :] for label in labels.of_key[key])
            self._labels = len(labels.changed)

    def _add(self, named: Iterable[tuple[str, str]]) -> None:
        for key, name in named:
            name = loose(name)
            if name in self._keys:
                self._keys[name].append(key)
            else:
                self._keys[name] = [key]
                self._unsplit.append(name)

    def _by_word(self) -> dict[str, list[str]]:
        self._catch_up()
        for name in self._unsplit:
            if " " in name:
                for word in set(name.split()):
                    self._with_word.setdefault(word, []).append(name)
        self._unsplit.clear()
        return self._with_word


def _readable(key: str) -> str:
    """An IRI goes by its last part."""
    return unquote(re.split("[/#]", key.rstrip("/>"))[-1]) if "://" in key else key


def _in_order(words: list[str], others: list[str]) -> bool:
    remaining = iter(others)
    return all(word in remaining for word in words)


def _edits(text: str) -> Iterator[str]:
    for at in range(len(text) + 1):
        before, after = text[:at], text[at:]
        yield before + after[1:]
        yield before + after[1:2] + after[:1] + after[2:]
        for letter in ascii_lowercase:
            yield before + letter + after
            yield before + letter + after[1:]
