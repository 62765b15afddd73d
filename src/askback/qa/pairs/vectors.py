"""Finds the taught questions nearest in meaning to another. Their vectors are a cache, kept as checkpoints."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby

import numpy as np

from askback.english import encoder
from askback.entries import Entry
from askback.errors import StoreError
from askback.graph.columns import Columns
from askback.ledger.sql import Ledger
from askback.qa.pairs import batches

BLOCK = 2048  # sequences to a checkpoint, so that one more pair rewrites little
SHORTLIST = 200  # by the vectors' signs alone, which takes a tenth of the time
_WORDS = encoder.DIMENSIONS // 64


def encode(questions: Sequence[str]) -> np.ndarray:
    """One row of bytes a question. Only its direction counts."""
    vectors = encoder.encode(questions)
    return np.rint(vectors * (127 / np.abs(vectors).max(axis=1, keepdims=True))).astype(np.int8)


def save(ledger: Ledger, vectors: dict[int, np.ndarray], epoch: int) -> None:
    """Add vectors, by their entry's sequence."""
    for block, sequences in groupby(sorted(vectors), key=lambda sequence: sequence // BLOCK):
        held = _load(ledger, block) | {sequence: vectors[sequence] for sequence in sequences}
        checkpoint = {"sequences": np.array(list(held), np.int64), "vectors": np.stack(list(held.values()))}
        ledger.save_checkpoint(_name(block), checkpoint, epoch)


def _load(ledger: Ledger, block: int) -> dict[int, np.ndarray]:
    checkpoint = ledger.load_checkpoint(_name(block))
    return dict(zip(checkpoint["sequences"].tolist(), checkpoint["vectors"], strict=True)) if checkpoint else {}


def _name(block: int) -> str:
    return f"questions 1 {block}"


class QuestionVectors:
    def __init__(self, ledger: Ledger, epoch: int) -> None:
        self._ledger = ledger
        self._epoch = epoch
        self._waiting: list[Entry] = []
        self._sequences: list[int] = []
        self._vectors: list[np.ndarray] = []
        self._signs = Columns(**{str(word): np.zeros(0, np.uint64) for word in range(_WORDS)})

    def add(self, entry: Entry) -> None:
        self._waiting.append(entry)

    def nearest(self, vector: np.ndarray) -> Iterator[tuple[int, float]]:
        """Sequences and cosines, best first."""
        if self._waiting:
            self._catch_up()
        distances = np.zeros(len(self._signs), np.uint16)
        for word, signs in enumerate(_signs(vector)):
            distances += np.bitwise_count(self._signs[str(word)] ^ signs)
        reach = np.bincount(distances).cumsum().searchsorted(SHORTLIST)
        rows = np.flatnonzero(distances <= reach)[::-1].tolist()
        shortlist = np.array([self._vectors[row] for row in rows], np.float32)
        cosines = shortlist @ vector / np.linalg.norm(shortlist, axis=1)
        for place in np.argsort(-cosines, kind="stable").tolist():
            yield self._sequences[rows[place]], float(cosines[place])

    def _catch_up(self) -> None:
        found: dict[int, np.ndarray] = {}
        for block in {entry.sequence // BLOCK for entry in self._waiting}:
            found |= _load(self._ledger, block)
        if missing := [entry for entry in self._waiting if entry.sequence not in found]:
            encoded = batches.map_chunks(encode, [entry.first for entry in missing], "Indexing questions")
            fresh = {entry.sequence: vector for entry, vector in zip(missing, encoded, strict=True)}
            with suppress(StoreError):  # only a cache
                save(self._ledger, fresh, self._epoch)
            found |= fresh
        vectors = np.array([found[entry.sequence] for entry in self._waiting])
        self._signs.append(len(vectors), **{str(word): signs for word, signs in enumerate(_signs(vectors).T)})
        self._vectors += list(vectors)
        self._sequences += [entry.sequence for entry in self._waiting]
        self._waiting = []


def _signs(vectors: np.ndarray) -> np.ndarray:
    return np.packbits(vectors > 0, axis=-1).view(np.uint64)
