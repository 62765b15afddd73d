"""Finds entities by any part of a name. Every character typed is literal: `AC/DC`, `C++`, `50%_off`."""

from collections.abc import Iterable

from askback.graph import Graph, View, fold
from askback.search.entities import without_observations
from askback.search.name_index import loose

WHOLE_NAME, START_OF_WORD, INSIDE_WORD = range(3)

_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")  # a phone types the curly ones


class NameSearch:
    """Follows the graph's spellings and labels. Each is also found without its accents and punctuation."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._names: list[str] = []
        self._keys: list[str] = []  # of each name
        self._spellings = self._labels = 0  # how many of each are indexed

    def find(self, view: View, text: str, *, forgotten_too: bool = False) -> list[int]:
        """The entities that have or had facts in this view: the closest matches first, then the best connected."""
        self._catch_up()
        wanted = plain_quotes(text)
        ranks: dict[int, int] = {}
        for name, key in zip(self._names, self._keys, strict=True):
            if wanted in name and (id := self._entity(name, key)) is not None:
                ranks[id] = min(ranks.get(id, INSIDE_WORD), _rank(wanted, name))
        past = {end for triple, _ in view.dated(None, None, None) for end in triple[::2]}
        found = (id for id in ranks if view.degree(id) or id in past or (forgotten_too and view.knows(id)))
        return sorted(without_observations(view, found), key=lambda id: (ranks[id], -view.degree(id), id))

    def _entity(self, name: str, key: str) -> int | None:
        """None for the name of a relation, and for a name that has been retracted."""
        labels = self._graph.labels.of_key.get(key)
        if labels is not None and not any(name in _forms(text) for text in [key, *(label.name for label in labels)]):
            return None
        return self._graph.entities.find_key(key)

    def _catch_up(self) -> None:
        spellings, labels = self._graph.entities.spellings, self._graph.labels
        self._add((key, key) for key in spellings[self._spellings :])
        relabelled = dict.fromkeys(labels.changed[self._labels :])
        self._add((key, label.name) for key in relabelled for label in labels.of_key[key])
        self._spellings, self._labels = len(spellings), len(labels.changed)

    def _add(self, named: Iterable[tuple[str, str]]) -> None:
        for key, text in named:
            for name in _forms(text):
                self._names.append(name)
                self._keys.append(key)


def plain_quotes(text: str) -> str:
    """As `fold`, and curly quotes are straight."""
    return fold(text).translate(_QUOTES)


def _forms(text: str) -> set[str]:
    return {plain_quotes(text), loose(text)}


def _rank(wanted: str, name: str) -> int:
    if wanted == name:
        return WHOLE_NAME
    return START_OF_WORD if f" {wanted}" in f" {name}" else INSIDE_WORD
