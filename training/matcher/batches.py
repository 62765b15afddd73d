"""Examples of like length, padded into arrays."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from askback.qa.features import Input, Sequence
from training.matcher.examples import NO_LABEL, Examples, Rivals

Batch = dict[str, np.ndarray]

PADDING = -2  # as a token's owner
GIVEN = ("mention_tokens", "item_tokens", "asked", "mentions", "items", "pairs", "allowed")
LABEL = "right "  # before a head's name


@dataclass
class Batches:
    parses: list[Batch] = field(default_factory=list)
    checks: list[Batch] = field(default_factory=list)

    @staticmethod
    def of(examples: Examples, size: int) -> "Batches":
        def cut(some: list[Any], most: int, length: Callable[[Any], int]) -> Iterator[list[Any]]:
            ordered = sorted(some, key=lambda one: length(one) * examples.rng.uniform(1, 1.3))
            ends = np.linspace(0, len(ordered), 1 - (-len(ordered) // most)).astype(int)
            return (ordered[start:end] for start, end in pairwise(ends))

        parses = cut(examples.parses, size, lambda one: len(one[0].sequence.tokens))
        checks = cut(examples.checks, size, lambda one: len(one.readings[0].tokens))
        return Batches(list(map(_of_parses, parses)), list(map(_of_checks, checks)))

    def extend(self, others: Iterable["Batches"]) -> None:
        for other in others:
            self.parses += other.parses
            self.checks += other.checks


def _of_parses(examples: list[tuple[Input, dict[str, np.ndarray]]]) -> Batch:
    inputs, labels = zip(*examples, strict=True)
    batch = _of_sequences([one.sequence for one in inputs])
    batch |= {name: _padded([getattr(one, name) for one in inputs]) for name in GIVEN}
    for name, like in {name: label for some in labels for name, label in some.items()}.items():
        batch[LABEL + name] = _padded([some.get(name, np.full_like(like, NO_LABEL)) for some in labels], NO_LABEL)
    return batch


def _of_checks(groups: list[Rivals]) -> Batch:
    return _of_sequences([reading for one in groups for reading in one.readings]) | {
        "is rival": _padded([np.ones(len(one.readings), bool) for one in groups]),
        "unread": _padded([marks for one in groups for marks in one.unread]),
        "has right": np.array([one.has_right for one in groups]),
    }


def _of_sequences(sequences: list[Sequence]) -> Batch:
    batch = {name: _padded([getattr(one, name) for one in sequences]) for name in ("tokens", "positions", "features")}
    return batch | {"owners": _padded([one.owners for one in sequences], PADDING)}


def _padded(arrays: list[np.ndarray], fill: int = 0) -> np.ndarray:
    shape = np.max([array.shape for array in arrays], axis=0).astype(int)
    whole = np.full((len(arrays), *shape), fill, np.float16 if arrays[0].dtype.kind == "f" else arrays[0].dtype)
    for at, array in enumerate(arrays):
        whole[(at, *map(slice, array.shape))] = array
    return whole
