"""The vectors of entries' texts. They are cached in the base, so that no other process encodes them again."""

from collections.abc import Mapping, Sequence

import numpy as np

from askback.english import encoder
from askback.english.models import ENCODER
from askback.ledger import Records
from askback.search.corpus import Item

READ = 450  # characters. The rest of a passage finds no more than its words do, and adds a third to the time
_MADE_BY = f"search {max(ENCODER.checksums.values())[:8]}"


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
            data = b"".join(self._cached([items[row] for row in missing.tolist()]))
            found = np.frombuffer(data, np.int8).reshape(len(missing), -1).astype(np.float32)
            found /= np.sqrt(np.einsum("ij,ij->i", found, found))[:, None]
            self._rows[missing], self._is_filled[missing] = found, True
        return np.einsum("ij,j->i", self._rows[: len(items)], vector)  # not BLAS, whose threads would vie with others

    def _cached(self, items: list[Item]) -> list[bytes]:
        found = self._records.ledger.vectors((item.id for item in items), _MADE_BY)
        if missing := [item for item in items if item.id not in found]:
            fresh = dict(zip((item.id for item in missing), encode([item.wording for item in missing]), strict=True))
            save(self._records, fresh)
            found |= fresh
        return [found[item.id] for item in items]


def encode(texts: Sequence[str]) -> list[bytes]:
    """A byte for each dimension. Only a vector's direction counts."""
    vectors = encoder.encode_many([text[:READ] for text in texts], "Indexing text")
    return list(map(bytes, np.rint(vectors * (127 / np.abs(vectors).max(axis=1, keepdims=True))).astype(np.int8)))


def save(records: Records, vectors: Mapping[int, bytes]) -> None:
    """By their entries."""
    if vectors:
        records.ledger.save_vectors(vectors, records.head.epoch, _MADE_BY)
