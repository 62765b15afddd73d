"""Finds entities by the words of their names and descriptions. A graph may have millions, so they get no vectors."""

from itertools import count, islice

import numpy as np

from askback.formats import OBSERVATION
from askback.graph import Graph, View
from askback.search import bm25
from askback.search.corpus import Item

_COMPARED = 50


class EntityWords:
    """Follows the graph's spellings and labels."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._words = bm25.BM25()
        self._keys: list[str] = []  # of each text
        self._row: dict[str, int] = {}  # the latest text of each key
        self._spellings = self._labels = 0  # how many of each are indexed

    def find(self, view: View, query: str, top: int) -> list[tuple[Item, float]]:
        """Those that have facts in this view. A score is 1 where the query is just a name, and falls as they part."""
        self._catch_up()
        among = np.ones(len(self._keys), np.bool_)
        among[[self._row[key] for key in self._graph.entities.hidden_from(view.speaker)]] = False
        scores, rarities = self._words.scores(query, among)
        rows = np.flatnonzero(scores)
        ids = (self._graph.entities.find_key(self._keys[row]) for row in rows[np.argsort(-scores[rows], kind="stable")])
        things = (id for id in ids if id is not None and _is_a_thing(view, id))
        found = [self._scored(id, rarities) for id in dict.fromkeys(islice(things, max(_COMPARED, 3 * top)))]
        return sorted((one for one in found if one[1]), key=lambda one: -one[1])[:top]  # a label may be retracted

    def _scored(self, id: int, rarities: dict[str, float]) -> tuple[Item, float]:
        entities = self._graph.entities
        key, names, description = entities.key(id), entities.names(id), entities.description(id)

        def shares(text: str) -> tuple[float, float]:
            """Of the query that the text has, and of the text that the query has."""
            own = set(bm25.stems(bm25.keywords(text)))
            return sum(rarities.get(stem, 0) for stem in own), len(own & rarities.keys()) / max(1, len(own))

        by_name = max(asked * (1 + named) / 2 for asked, named in map(shares, [key, *names]))
        text = f"{names[0]}: {description}" if description else names[0]
        return Item(0, "entity", text, key=key), min(1.0, max(by_name, shares(text)[0] / 2))

    def _catch_up(self) -> None:
        spellings, labels = self._graph.entities.spellings, self._graph.labels
        keys = list(dict.fromkeys([*spellings[self._spellings :], *labels.changed[self._labels :]]))
        named = ((f"{label.name} {label.description}" for label in labels.of_key.get(key, ())) for key in keys)
        self._words.add(" ".join([key, *texts]) for key, texts in zip(keys, named, strict=True))
        self._row.update(zip(keys, count(len(self._keys))))
        self._keys += keys
        self._spellings, self._labels = len(spellings), len(labels.changed)


def _is_a_thing(view: View, id: int) -> bool:
    """It has facts, and is not merely the text of an observation."""
    relation = view.graph.relations.find_key(OBSERVATION)
    return view.degree(id) > (0 if relation is None else view.adjacency.fan_out(id, 2 * relation + 1))
