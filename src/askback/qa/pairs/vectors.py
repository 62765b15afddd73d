"""Finds the taught wordings nearest in meaning to a question. Their vectors are a cache, kept in the base."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from askback.english import encoder
from askback.english.models import ENCODER
from askback.graph.columns import Columns
from askback.ledger import Records
from askback.qa.pairs import batches

SHORTLIST = 200  # by the vectors' signs alone, which takes a tenth of the time
_MADE_BY = f"wordings {max(ENCODER.checksums.values())[:8]}"
_WORDS = encoder.DIMENSIONS // 64


def encode(entries: Sequence[Sequence[str]]) -> list[bytes]:
    """The vectors of each entry's wordings, a byte to a dimension. Only their direction counts."""
    vectors = (encoder.encode(wordings) for wordings in entries)
    return [
        np.rint(rows * (127 / np.abs(rows).max(axis=1, keepdims=True))).astype(np.int8).tobytes() for rows in vectors
    ]


class QuestionVectors:
    def __init__(self, records: Records) -> None:
        self._ledger = records.ledger
        self._epoch = records.head.epoch
        self._waiting: dict[int, list[str]] = {}
        self._wordings: list[tuple[int, str]] = []  # each with its entry
        self._vectors: list[np.ndarray] = []
        self._signs = Columns(**{str(word): np.zeros(0, np.uint64) for word in range(_WORDS)})

    def add(self, entry: int, wordings: list[str]) -> None:
        self._waiting[entry] = wordings

    def save(self, vectors: Mapping[int, bytes]) -> None:
        if vectors:
            self._ledger.save_vectors(vectors, self._epoch, _MADE_BY)

    def nearest(self, vector: np.ndarray) -> Iterator[tuple[int, str, np.ndarray]]:
        """Each wording's entry, text and unit vector, best first. The shortlist widens as more are taken."""
        if self._waiting:
            self._catch_up()
        distances = np.zeros(len(self._signs), np.uint16)
        for word, signs in enumerate(_signs(vector)):
            distances += np.bitwise_count(self._signs[str(word)] ^ signs)
        within, start = np.bincount(distances).cumsum(), 0
        while start < len(within):
            end = int(within.searchsorted(SHORTLIST + (4 * within[start - 1] if start else 0))) + 1
            rows = np.flatnonzero((distances >= start) & (distances < end))[::-1].tolist()
            shortlist = np.array([self._vectors[row] for row in rows], np.float32)
            shortlist /= np.linalg.norm(shortlist, axis=1, keepdims=True)
            for place in np.argsort(-(shortlist @ vector), kind="stable").tolist():
                yield *self._wordings[rows[place]], shortlist[place]
            start = end

    def _catch_up(self) -> None:
        found = self._ledger.vectors(self._waiting, _MADE_BY)
        if missing := [entry for entry in self._waiting if entry not in found]:
            encoded = batches.map_chunks(encode, [self._waiting[entry] for entry in missing], "Indexing questions")
            fresh = dict(zip(missing, encoded, strict=True))
            self.save(fresh)
            found |= fresh
        vectors = np.frombuffer(b"".join(map(found.__getitem__, self._waiting)), np.int8).reshape(
            -1, encoder.DIMENSIONS
        )
        self._signs.append(len(vectors), **{str(word): signs for word, signs in enumerate(_signs(vectors).T)})
        self._vectors += list(vectors)
        self._wordings += [(entry, wording) for entry, wordings in self._waiting.items() for wording in wordings]
        self._waiting = {}


def _signs(vectors: np.ndarray) -> np.ndarray:
    return np.packbits(vectors > 0, axis=-1).view(np.uint64)
