"""Finds entities by the words of their names and descriptions. A graph may have millions, so they get no vectors."""

from collections.abc import Iterator

import numpy as np

from askback.formats import OBSERVATION
from askback.graph import Graph, View
from askback.search import bm25
from askback.search.corpus import Item


class EntityWords:
    """Follows the graph's spellings and labels."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._words = bm25.BM25()
        self._keys: list[str] = []  # of each text
        self._spellings = self._labels = 0  # how many of each are indexed

    def find(self, view: View, query: str) -> Iterator[Item]:
        """Those that have facts in this view, the closest first."""
        self._catch_up()
        entities, wanted, seen = self._graph.entities, set(bm25.stems(bm25.words(query))), set()
        scores = self._words.scores(query, np.ones(len(self._keys), np.bool_))
        rows = np.flatnonzero(scores)
        for row in rows[np.argsort(-scores[rows], kind="stable")]:
            id = entities.find_key(self._keys[row])
            if id is None or id in seen or not _is_a_thing(view, id):
                continue
            seen.add(id)
            (name, *others), description = entities.names(id), entities.description(id)
            text = name + (f" ({', '.join(others)})" if others else "") + (f": {description}" if description else "")
            if not wanted.isdisjoint(bm25.stems(bm25.words(f"{entities.key(id)} {text}"))):  # a label may be retracted
                yield Item(None, "entity", text, key=entities.key(id))

    def _catch_up(self) -> None:
        spellings, labels = self._graph.entities.spellings, self._graph.labels
        keys = list(dict.fromkeys([*spellings[self._spellings :], *labels.changed[self._labels :]]))
        named = ((f"{label.name} {label.description}" for label in labels.of_key.get(key, ())) for key in keys)
        self._words.add(" ".join([key, *texts]) for key, texts in zip(keys, named, strict=True))
        self._keys += keys
        self._spellings, self._labels = len(spellings), len(labels.changed)


def _is_a_thing(view: View, id: int) -> bool:
    """It has facts, and is not merely the text of an observation."""
    relation = view.graph.relations.find_key(OBSERVATION)
    return view.degree(id) > (0 if relation is None else view.adjacency.fan_out(id, 2 * relation + 1))
