"""The vectors of entries' texts. They are cached in the base, so that no other process encodes them again."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import groupby

import numpy as np

from askback.english import encoder
from askback.errors import StoreError
from askback.ledger import Records
from askback.search.corpus import Item

BLOCK = 1024  # sequences to a checkpoint, so that one more text rewrites little


class Vectors:
    """A unit row for each item. It is read from the cache, or encoded, when a query first needs it."""

    def __init__(self, records: Records) -> None:
        self._records = records
        self._rows = np.zeros((0, encoder.DIMENSIONS), np.float32)
        self._is_filled = np.zeros(0, np.bool_)

    def cosines(self, vector: np.ndarray, items: Sequence[Item], among: np.ndarray) -> np.ndarray:
        """Right for the items in the mask."""
        if (room := len(items) - len(self._rows)) > 0:
            room += len(items) // 8
            self._rows, self._is_filled = np.pad(self._rows, [(0, room), (0, 0)]), np.pad(self._is_filled, (0, room))
        if len(missing := np.flatnonzero(among & ~self._is_filled[: len(items)])):
            found = self._cached([items[row] for row in missing]).astype(np.float32)
            found /= np.linalg.norm(found, axis=1, keepdims=True)
            self._rows[missing], self._is_filled[missing] = found, True
        return np.einsum("ij,j->i", self._rows[: len(items)], vector)  # not BLAS, whose threads would vie with others

    def _cached(self, items: list[Item]) -> np.ndarray:
        found: dict[int, np.ndarray] = {}
        for block in {item.id // BLOCK for item in items}:
            found |= _load(self._records, block)
        if missing := [item for item in items if item.id not in found]:
            fresh = dict(zip((item.id for item in missing), encode([item.wording for item in missing]), strict=True))
            save(self._records, fresh)
            found |= fresh
        return np.array([found[item.id] for item in items])


def encode(texts: Sequence[str]) -> np.ndarray:
    """A row of bytes for each text. Only its direction counts."""
    vectors = encoder.encode_many(texts, "Indexing text")
    return np.rint(vectors * (127 / np.abs(vectors).max(axis=1, keepdims=True))).astype(np.int8)


def save(records: Records, vectors: Mapping[int, np.ndarray]) -> None:
    for block, sequences in groupby(sorted(vectors), key=lambda sequence: sequence // BLOCK):
        held = _load(records, block) | {sequence: vectors[sequence] for sequence in sequences}
        checkpoint = {"sequences": np.array(list(held), np.int64), "vectors": np.stack(list(held.values()))}
        with suppress(StoreError):  # only a cache
            records.ledger.save_checkpoint(f"search vectors {block}", checkpoint, records.head.epoch)


def _load(records: Records, block: int) -> dict[int, np.ndarray]:
    checkpoint = records.ledger.load_checkpoint(f"search vectors {block}")
    return dict(zip(checkpoint["sequences"].tolist(), checkpoint["vectors"], strict=True)) if checkpoint else {}
