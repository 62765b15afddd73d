"""A checkpoint's bytes: a zip of NumPy arrays and one JSON value. Nothing is pickled, and the zip finds damage."""

import io
import json
import zipfile
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

Checkpoint = dict[str, Any]  # each value is an array, or anything that JSON can hold

PART_BYTES = 1 << 24  # both databases limit the size of a value

_REST = "json"


class _Parts(io.RawIOBase):
    """A stream that hands on what is written to it in numbered parts, so that the whole is never in memory."""

    def __init__(self, store: Callable[[int, bytes], None]) -> None:
        self._store, self._count, self._buffer = store, 0, bytearray()

    def write(self, data: Any) -> int:
        self._buffer += data
        while len(self._buffer) >= PART_BYTES:
            self.hand_on()
        return len(data)

    def hand_on(self) -> None:
        self._store(self._count, bytes(self._buffer[:PART_BYTES]))
        del self._buffer[:PART_BYTES]
        self._count += 1


def pack(checkpoint: Checkpoint, store: Callable[[int, bytes], None]) -> None:
    arrays: dict[str, Any] = {name: value for name, value in checkpoint.items() if isinstance(value, np.ndarray)}
    rest = json.dumps({name: value for name, value in checkpoint.items() if name not in arrays}, ensure_ascii=False)
    arrays[_REST] = np.frombuffer(rest.encode(), np.uint8)
    parts = _Parts(store)
    np.savez(parts, **arrays)
    parts.hand_on()


def unpack(parts: Iterable[bytes]) -> Checkpoint | None:
    """None if it is missing or damaged: a checkpoint is only a cache."""
    data = io.BytesIO()
    data.writelines(parts)
    data.seek(0)
    try:
        with np.load(data, allow_pickle=False) as archive:
            arrays = dict(archive)
        rest = json.loads(arrays.pop(_REST).tobytes())
    except (zipfile.BadZipFile, EOFError, KeyError, ValueError, OSError, NotImplementedError):
        return None
    return rest | arrays
