"""Scores texts by the words that they share with a query: BM25 (Robertson and Zaragoza 2009) over stems."""

import math
import re
import unicodedata
from collections.abc import Iterable
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
from Stemmer import Stemmer

from askback.english.lexicon import FUNCTION_WORDS

if TYPE_CHECKING:
    from scipy.sparse import csc_array

K1, B = 1.2, 0.75

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese, where each character stands for a word
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_CAPITALS = re.compile(r"\b[A-Z]{2,}\b")
_CLITIC = re.compile(r"(?<=\w)(?:n['\u2019]t|['\u2019](?:s|re|ve|ll|d|m))\b")
_ACCENT = re.compile("[\u0300-\u036f]")


def words(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return _WORD.findall(_ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold())


def keywords(text: str) -> list[str]:
    """Its words but for "the", "of" and the like, unless it has no others. Capitals make a name of "IT" or "US"."""
    shouted = {word.lower() for word in _CAPITALS.findall(text)} if not text.isupper() else set()
    every = words(_CLITIC.sub("", text))
    return [word for word in every if word not in FUNCTION_WORDS or word in shouted] or every


def stems(words: list[str]) -> list[str]:
    return Stemmer("english", 0).stemWords(words)  # one may not be shared between threads, and is cheap to make


class BM25:
    """Texts are numbered as they are added. None is removed: a query says which of them count."""

    def __init__(self) -> None:
        self._lengths = np.zeros(0, np.float32)
        self._of_stem: dict[str, int] = {}
        self._of_word: dict[str, int] = {}
        self._segments: list[csc_array] = []  # counts, texts by stems; each is over twice the next one's size

    def __len__(self) -> int:
        return len(self._lengths)

    def add(self, texts: Iterable[str]) -> None:
        columns = [self._columns(words(text)) for text in texts]
        if not columns:
            return
        from scipy import sparse

        lengths = np.fromiter(map(len, columns), np.int32)
        cells = np.repeat(np.arange(len(columns), dtype=np.int32), lengths), np.fromiter(chain(*columns), np.int32)
        new = sparse.csc_array((np.ones(lengths.sum(), np.float32), cells), (len(columns), len(self._of_stem)))
        while self._segments and self._segments[-1].shape[0] <= 2 * new.shape[0]:
            older = self._segments.pop()
            older.resize((older.shape[0], new.shape[1]))
            new = sparse.vstack([older, new], format="csc")
        self._segments.append(new)
        self._lengths = np.concatenate([self._lengths, lengths], dtype=np.float32)

    def scores(self, query: str, among: np.ndarray) -> tuple[np.ndarray, dict[str, float]]:
        """Each text's share of the most that the query could score, and each stem's share of that.

        Texts outside the mask have no effect on either.
        """
        scores, rarities = np.zeros(len(self), np.float32), {}
        count = np.count_nonzero(among)
        average = max(1, self._lengths @ among / max(1, count))
        for stem in stems(keywords(query)):
            if stem not in rarities:
                rows, counts = self._postings(stem)
                having = np.count_nonzero(among[rows])
                rarities[stem] = math.log(1 + (count - having + 0.5) / (having + 0.5))
                scores[rows] += rarities[stem] * counts / (counts + K1 * (1 - B + B * self._lengths[rows] / average))
        most = sum(rarities.values()) or 1
        return scores * among / most, {stem: rarity / most for stem, rarity in rarities.items()}

    def _columns(self, found: list[str]) -> list[int]:
        if new := [word for word in found if word not in self._of_word]:
            for word, stem in zip(new, stems(new), strict=True):
                self._of_word[word] = self._of_stem.setdefault(stem, len(self._of_stem))
        return list(map(self._of_word.__getitem__, found))

    def _postings(self, stem: str) -> tuple[np.ndarray, np.ndarray]:
        """The texts that have a stem, and how often."""
        column, first = self._of_stem.get(stem), 0
        rows, counts = [np.zeros(0, np.int32)], [np.zeros(0, np.float32)]
        for segment in self._segments:
            if column is not None and column < segment.shape[1]:
                stretch = slice(*segment.indptr[column : column + 2])
                rows.append(segment.indices[stretch] + first)
                counts.append(segment.data[stretch])
            first += segment.shape[0]
        return np.concatenate(rows), np.concatenate(counts)
