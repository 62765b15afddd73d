"""Likeness of names and descriptions, by the words that they share (TF-IDF). Words are integers here."""

from typing import NamedTuple

import numpy as np

from askback.graph.adjacency import Adjacency
from askback.prediction.scoring.edges import kernel, largest
from askback.prediction.scoring.neighbours import add_votes

COMMONEST = 1500  # a word that more entities use tells little and costs much
NEAREST = 32


class Words(NamedTuple):
    """Each use of a word by an entity, sorted by word."""

    words: np.ndarray
    entities: np.ndarray
    weights: np.ndarray  # (uses, 2): in the entity's name, and in its name and description together
    entity_start: np.ndarray  # the same uses by entity
    entity_uses: np.ndarray

    @classmethod
    def of(cls, entities: np.ndarray, words: np.ndarray, in_name: np.ndarray, entity_count: int) -> "Words":
        """From distinct uses, sorted by entity."""
        users = np.bincount(words)[words]
        rarity = np.log(1 + entity_count / users)
        fields = [w / (np.sqrt(np.bincount(entities, w * w)) + 1e-9)[entities] for w in (rarity * in_name, rarity)]
        telling = np.flatnonzero((users > 1) & (users <= COMMONEST))
        order = np.argsort(words[telling], kind="stable")
        uses = telling[order]
        return cls(
            words[uses].astype(np.int32),
            entities[uses].astype(np.int32),
            np.column_stack(fields)[uses].astype(np.float32),
            np.searchsorted(entities[telling], np.arange(entity_count + 1)),
            np.argsort(order).astype(np.int32),
        )

    def likeness(self, adjacency: Adjacency, source: int, step: int) -> "Likeness | None":
        if source + 1 >= len(self.entity_start) or self.entity_start[source] == self.entity_start[source + 1]:
            return None
        return Likeness(adjacency, source, step, self)


class Likeness:
    """How each entity's words compare with the source's, and the answers of those that are most alike."""

    def __init__(self, adjacency: Adjacency, source: int, step: int, words: Words) -> None:
        entities, self._row, self._cosines = _compare(words, source, len(adjacency.start))
        self._cosines[self._row[source]] = 0
        self.best = entities[largest(self._cosines @ np.ones(4, np.float32), NEAREST // 2)]
        self.best = self.best[self._cosines[self._row[self.best]].any(axis=1)]
        nearest = largest(self._cosines[:, 3].copy(), NEAREST)
        self._voters = adjacency, entities[nearest], self._cosines[nearest, 3] ** 2, step
        self._most = self._cosines[self._row[self.best]].max(axis=0, initial=0) + 0.05

    def features(self, entities: np.ndarray) -> np.ndarray:
        row, votes = np.zeros(len(self._row), np.int32), np.zeros((len(entities) + 1, 4), np.float32)[:, 3]
        row[entities] = np.arange(1, len(entities) + 1)
        add_votes(*self._voters, row, votes)
        cosines, rows = self._cosines[self._row[entities]], np.ones((len(entities), 10), np.float32)
        rows[:, :4], rows[:, 4:8], rows[:, 8] = 2 * np.sqrt(cosines), cosines / self._most, 2 * np.sqrt(votes[1:])
        return rows


@kernel
def _compare(index: Words, source: int, entity_count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The cosines between each field of the source and each field of the entities that share a word with it."""
    words, users, weights, start, uses = index
    room = min(entity_count, COMMONEST * (start[source + 1] - start[source])) + 1
    row, entities, size = np.zeros(entity_count, np.int32), np.zeros(room, np.int64), 1
    cosines = np.empty((room, 4), np.float32)
    cosines[0] = 0
    for own in uses[start[source] : start[source + 1]]:
        use = own
        while use > 0 and words[use - 1] == words[own]:
            use -= 1
        while use < len(words) and words[use] == words[own]:
            if row[users[use]] == 0:
                row[users[use]], entities[size], cosines[size], size = size, users[use], 0, size + 1
            for fields in range(4):
                cosines[row[users[use]], fields] += weights[own, fields >> 1] * weights[use, fields & 1]
            use += 1
    return entities[:size], row, cosines[:size]
