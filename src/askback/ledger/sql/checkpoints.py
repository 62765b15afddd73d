"""A checkpoint's bytes: a zip of NumPy arrays and one JSON value. Nothing is pickled, and the zip finds damage."""

import io
import json
import zipfile
from typing import Any

import numpy as np

Checkpoint = dict[str, Any]  # each value is an array, or anything that JSON can hold

_REST = "json"


def pack(checkpoint: Checkpoint) -> memoryview:
    arrays: dict[str, Any] = {name: value for name, value in checkpoint.items() if isinstance(value, np.ndarray)}
    rest = json.dumps({name: value for name, value in checkpoint.items() if name not in arrays}, ensure_ascii=False)
    arrays[_REST] = np.frombuffer(rest.encode(), np.uint8)
    data = io.BytesIO()
    np.savez(data, **arrays)
    return data.getbuffer()


def unpack(data: bytes) -> Checkpoint | None:
    """None if it is missing or damaged: a checkpoint is only a cache."""
    try:
        with np.load(io.BytesIO(data), allow_pickle=False) as archive:
            arrays = dict(archive)
        rest = json.loads(arrays.pop(_REST).tobytes())
    except (zipfile.BadZipFile, EOFError, KeyError, ValueError, OSError, NotImplementedError):
        return None
    return rest | arrays
