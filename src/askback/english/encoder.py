"""Texts to vectors whose dot product is their likeness in meaning."""

import threading
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from askback import progress
from askback.english.models import ENCODER

DIMENSIONS = 384
_MOST_TOKENS = 128  # as the model was trained
_MOST_CHARACTERS = 2_000  # more than fill those tokens
_CHUNK = 64

_loading = threading.Lock()


def encode(texts: Iterable[str]) -> NDArray[np.float32]:
    """One unit row a text. It releases the GIL and uses one core, so callers may run it on several threads."""
    texts = list(texts)
    vectors = np.empty((len(texts), DIMENSIONS), np.float32)
    if texts:
        # One at a time: the model quantises by a batch's range, so a vector would depend on its neighbours.
        for row, text in enumerate(texts):
            vectors[row] = encode_tokens(text)[1].sum(axis=0)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def encode_tokens(text: str) -> tuple[list[tuple[int, int]], NDArray[np.float32]]:
    """Where each token starts and ends in a text, and its vector in that context. Their mean is the text's."""
    with _loading:
        encoder = _encoder()
    return encoder.tokens(text)


def encode_many(texts: Sequence[str], stage: str) -> NDArray[np.float32]:
    """As `encode`, on every core, and reporting its progress."""
    if len(texts) <= _CHUNK:
        return encode(texts)
    from joblib import Parallel, delayed

    starts = range(0, len(texts), _CHUNK)
    threads = Parallel(n_jobs=-1, prefer="threads", return_as="generator")
    vectors = np.empty((len(texts), DIMENSIONS), np.float32)
    for start, chunk in zip(starts, threads(delayed(encode)(texts[at : at + _CHUNK]) for at in starts), strict=True):
        vectors[start : start + _CHUNK] = chunk
        progress.report(stage, (start + len(chunk)) / len(texts))
    return vectors


class _Encoder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        model = str(folder / "onnx" / "model_quantized.onnx")
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])

    def tokens(self, text: str) -> tuple[list[tuple[int, int]], NDArray[np.float32]]:
        text = text[:_MOST_CHARACTERS].encode(errors="replace").decode()  # the tokenizer refuses lone surrogates
        encoding = self._tokenizer.encode(text)
        ids = np.array([encoding.ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return encoding.offsets, self._session.run(None, inputs)[0][0]


@cache
def _encoder() -> _Encoder:
    return ENCODER.load(_Encoder)
