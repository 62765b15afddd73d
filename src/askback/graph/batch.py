"""One write in the form that the graph takes. Its facts are integers, so that millions need little memory."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from askback.entries import Kind, Origin, Row

_GRAPH_NOTES = frozenset(
    [Kind.RETRACTION, Kind.NAME, Kind.ALIAS, Kind.MERGE, Kind.PARTING, Kind.SINGLE_VALUED, Kind.PERIOD]
)
_TOLD, _DENIED, _ROW = int(Kind.TOLD), int(Kind.DENIED), int(Kind.ROW)


class Facts(NamedTuple):
    sequences: np.ndarray
    holds: np.ndarray
    about: np.ndarray
    ends: np.ndarray  # each subject, then its object, as places in the batch's `entities`
    relations: np.ndarray


class Batch:
    def __init__(self, start: int, origin: Origin) -> None:
        self.start, self.origin = start, origin
        self.size = 0
        self.last = self.last_note = 0  # sequences
        self.notes: list[Row] = []
        self.rows: list[str] = []  # the keys of tables' rows, which are entities even with no fact
        self.facts: list[Facts] = []
        self.entities: defaultdict[str, int] = defaultdict(count().__next__)
        self.relations: defaultdict[str, int] = defaultdict(count().__next__)

    def extend(self, entries: Sequence[Row]) -> None:
        self.size, self.last = self.size + len(entries), entries[-1][0]
        facts = [entry for entry in entries if entry[1] <= _DENIED]
        if len(facts) < len(entries):
            notes = [entry for entry in entries if entry[1] > _DENIED]
            self.last_note = notes[-1][0]
            self.notes += [note for note in notes if note[1] in _GRAPH_NOTES]
            self.rows += [note[2] for note in notes if note[1] == _ROW]
        if facts:
            ends = [name for fact in facts for name in (fact[2], fact[4])]
            self.facts.append(
                Facts(
                    np.array([fact[0] for fact in facts], np.int64),
                    np.array([fact[1] == _TOLD for fact in facts], np.bool_),
                    np.array([fact[5] or 0 for fact in facts], np.int64),
                    np.fromiter(map(self.entities.__getitem__, ends), np.int32, len(ends)),
                    np.array([self.relations[fact[3]] for fact in facts], np.int32),
                )
            )
