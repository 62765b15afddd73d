"""One index of words and vectors over all that a base holds in words. It lives in memory, and follows the ledger."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from askback.english import encoder
from askback.ledger import Records
from askback.search import bm25, drawn_facts, vectors
from askback.search.corpus import Corpus, Item
from askback.search.entity_words import EntityWords
from askback.values import Speaker

MEANING = 1.0  # the weight of the cosine, beside BM25's share of the most that the query could score
_SORTED_FIRST = 100


class Match(NamedTuple):
    item: Item
    words: float  # BM25, from 0 to 1
    cosine: float

    @property
    def score(self) -> float:
        return self.words + MEANING * self.cosine


class Query(NamedTuple):
    """A text, and what the index found for it."""

    text: str
    rarities: dict[str, float]  # of its stems; they sum to 1
    matches: list[Match]  # the best first

    def overlap(self, text: str) -> float:
        """The share of the query that a text has, with rare words counting for more."""
        return sum(self.rarities.get(stem, 0.0) for stem in set(bm25.stems(bm25.words(text))))


class Index:
    """Hold the records' lock while you use it."""

    def __init__(self, records: Records) -> None:
        self.records = records
        self.corpus = Corpus(records)
        self._words = bm25.BM25()
        self._vectors = vectors.Vectors(records)
        self._entities = EntityWords(records.graph)

    def has(self, kinds: Collection[str], speaker: Speaker | None) -> bool:
        self.corpus.catch_up()
        return bool(self.corpus.visible(speaker, kinds).any())

    def query(self, text: str, speaker: Speaker | None, kinds: Collection[str], top: int) -> Query:
        """The passages, pairs and observations that a speaker can see, by words and meaning together."""
        items = self.corpus.items
        self.corpus.catch_up()
        among = self.corpus.visible(speaker, kinds)
        if not among.any():
            return Query(text, {}, [])
        self._words.add(item.wording for item in items[len(self._words) :])
        [vector] = encoder.encode([text])
        (words, rarities), cosines = self._words.scores(text, among), self._vectors.cosines(vector, items, among)
        rows = _best_first(words + MEANING * cosines, among)
        matches = (Match(items[row], float(words[row]), float(cosines[row])) for row in rows)
        best = list(islice(_distinct(matches), top))
        current = self._current([match.item for match in best], speaker)
        return Query(
            text, rarities, [m._replace(item=item) for m, item in zip(best, current, strict=True) if item.text]
        )

    def entities(self, text: str, speaker: Speaker | None, top: int) -> list[tuple[Item, float]]:
        return self._entities.find(self.corpus.view(speaker), text, top)

    def document(self, id: int, speaker: Speaker | None) -> list[Item]:
        """A passage with the others of its source, in the file's order."""
        return [item for item in self._current(self.corpus.document(id, speaker), speaker) if item.text]

    def _current(self, items: list[Item], speaker: Speaker | None) -> list[Item]:
        return drawn_facts.brought_up_to_date(self.records, self.corpus.view(speaker), items)


def _best_first(scores: np.ndarray, among: np.ndarray) -> Iterator[int]:
    """Of equals, the latest comes first."""
    rows = np.flatnonzero(among)[::-1]
    least = np.partition(scores[rows], -_SORTED_FIRST)[-_SORTED_FIRST] if len(rows) > _SORTED_FIRST else -np.inf
    for wanted in (scores[rows] >= least, scores[rows] < least):
        yield from rows[wanted][np.argsort(-scores[rows[wanted]], kind="stable")].tolist()


def _distinct(matches: Iterator[Match]) -> Iterator[Match]:
    seen = set()
    for match in matches:
        if (words := (match.item.context, match.item.text)) not in seen:
            seen.add(words)
            yield match
