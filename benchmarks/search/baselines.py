"""BM25 alone and MiniLM alone, over the same texts as askback's own search."""

from functools import cached_property

import numpy as np

from askback.english import encoder
from askback.search.bm25 import BM25


class Baselines:
    def __init__(self, texts: list[str]) -> None:
        self._texts = texts
        self._words = BM25()
        self._words.add(texts)

    def by_words(self, query: str, top: int) -> list[int]:
        scores, _ = self._words.scores(query, np.ones(len(self._texts), np.bool_))
        return np.argsort(-scores, kind="stable")[:top].tolist()

    def by_meaning(self, query: str, top: int) -> list[int]:
        return np.argsort(-self._vectors @ encoder.encode([query])[0], kind="stable")[:top].tolist()

    @cached_property
    def _vectors(self) -> np.ndarray:
        return encoder.encode(self._texts)
