"""The vectors of entries' texts. They are cached in the base, so that no other process encodes them again."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import groupby

import numpy as np

from askback.english import encoder
from askback.errors import StoreError
from askback.ledger import Records

BLOCK = 1024  # sequences to a checkpoint, so that one more text rewrites little


def encode(texts: Sequence[str]) -> np.ndarray:
    """A row of bytes for each text. Only its direction counts."""
    vectors = encoder.encode_many(texts, "Indexing text")
    return np.rint(vectors * (127 / np.abs(vectors).max(axis=1, keepdims=True))).astype(np.int8)


def of(records: Records, texts: Mapping[int, str]) -> np.ndarray:
    """A unit row for each entry's text. Those that are not yet cached are encoded, and saved."""
    found: dict[int, np.ndarray] = {}
    for block in {sequence // BLOCK for sequence in texts}:
        found |= _load(records, block)
    if missing := [sequence for sequence in texts if sequence not in found]:
        fresh = dict(zip(missing, encode([texts[sequence] for sequence in missing]), strict=True))
        save(records, fresh)
        found |= fresh
    vectors = np.array([found[sequence] for sequence in texts], np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


def save(records: Records, vectors: Mapping[int, np.ndarray]) -> None:
    for block, sequences in groupby(sorted(vectors), key=lambda sequence: sequence // BLOCK):
        held = _load(records, block) | {sequence: vectors[sequence] for sequence in sequences}
        checkpoint = {"sequences": np.array(list(held), np.int64), "vectors": np.stack(list(held.values()))}
        with suppress(StoreError):  # only a cache
            records.ledger.save_checkpoint(f"search vectors {block}", checkpoint, records.head.epoch)


def _load(records: Records, block: int) -> dict[int, np.ndarray]:
    checkpoint = records.ledger.load_checkpoint(f"search vectors {block}")
    return dict(zip(checkpoint["sequences"].tolist(), checkpoint["vectors"], strict=True)) if checkpoint else {}
