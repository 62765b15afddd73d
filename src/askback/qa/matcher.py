"""The trained cross-encoder. It scores the parts of a parse, and then each whole reading against the question."""

import threading
from functools import cache, lru_cache
from importlib.resources import as_file, files
from pathlib import Path

import numpy as np

from askback.english.cross_encoder import SEGMENTS, CrossEncoder
from askback.english.models import CROSS_ENCODER
from askback.qa import features, heads
from askback.qa.mentions import Question
from askback.qa.schema_linking import Linked

ADAPTER = "matcher.npz"
WORD_TOKENS = 8

_loading = threading.Lock()


class Matcher:
    def __init__(self, folder: Path, adapter: Path) -> None:
        with np.load(adapter, allow_pickle=False) as arrays:
            self._weights = {name: array.astype(np.float32) for name, array in arrays.items()}
        self._model = CrossEncoder(folder, self._weights)
        self._tokenise = lru_cache(maxsize=65_536)(lambda word: self._model.tokens(word, WORD_TOKENS))

    def parse(self, linked: Linked) -> dict[str, np.ndarray]:
        """The log-probabilities of each head's choices."""
        given = features.for_parsing(linked, self._tokenise)
        logits = heads.logits(self._weights, self._states(given.sequence), given, np)
        return {name: _log_softmax(scores) for name, scores in logits.items()}

    def check(self, question: Question, reading: str) -> float:
        """The logit that a reading asks just what the question does, no more and no less."""
        sequence = features.for_checking(question, reading, self._tokenise)
        return self._model.logit(self._states(sequence, first=1)[0])

    def account(self, question: Question, reading: str) -> tuple[float, np.ndarray]:
        """As `check`. Also, for each of the question's words, the logit that it asks for what the reading lacks."""
        sequence = features.for_checking(question, reading, self._tokenise)
        states = self._states(sequence, first=sequence.starts[-1] + 1)
        return self._model.logit(states[0]), heads.unread(self._weights, states[sequence.starts[:-1]])

    def _states(self, sequence: features.Sequence, *, first: int = 0) -> np.ndarray:
        added = (
            self._model.weights[SEGMENTS][(sequence.owners >= 0).astype(int)]
            + sequence.features @ self._weights["features"]
        )
        return self._model.states(sequence.tokens, sequence.positions, added, sequence.visible, first=first)


def shipped() -> Matcher:
    with _loading:
        return _shipped()


@cache
def _shipped() -> Matcher:
    with as_file(files(__package__) / ADAPTER) as adapter:
        return CROSS_ENCODER.load(lambda folder: Matcher(folder, adapter))


def _log_softmax(logits: np.ndarray) -> np.ndarray:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
