"""Which of some questions are one question in other words, where none has an answer to go by."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from askback.qa.pairs import paraphrase
from askback.qa.pairs.recall import SURE

NEAR = 0.7  # the cosine below which two are not compared


def originals(questions: Sequence[str]) -> list[int]:
    """For each, the place of an earlier one that it rewords, or else its own. A rewording is never an original."""
    places = list(range(len(questions)))
    if len(questions) < 2:
        return places
    vectors = np.array([paraphrase.encode(question).vector for question in questions])
    for at, likeness in enumerate(np.tril(vectors @ vectors.T, -1)):
        original = places[likeness.argmax()]
        if likeness[original] >= NEAR and _are_one(questions[at], questions[original]):
            places[at] = original
    return places


@lru_cache(maxsize=1024)
def _are_one(first: str, second: str) -> bool:
    """Were either taught, the other would get its answer."""
    return _probability(first, second) >= SURE and _probability(second, first) >= SURE


def _probability(question: str, taught: str) -> float:
    found = paraphrase.probabilities(question, [paraphrase.Neighbour(taught, paraphrase.encode(taught).vector, "")])
    return found[0][1] if found else 0.0
