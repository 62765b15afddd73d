"""Every time that a fact was told or denied, by whom, and which assertion decides it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from askback.entries import Origin
from askback.graph import codes
from askback.graph.columns import Columns

COLUMNS = {
    "sequence": np.int64,
    "spelled": np.uint64,  # the code of the spellings as typed
    "code": np.uint64,  # the code of the ids, which merging changes
    "holds": np.bool_,
    "trusted": np.bool_,  # an expert's word, not private
    "public": np.bool_,  # trusted, or confirmed at some time: anyone may see who said it
    "dated": np.bool_,  # it was given a period
    "about": np.int64,  # the text or pair that it came from, or 0
    "retraction": np.int64,  # the entry that took it back, or 0
    "decides": np.bool_,  # the latest accepted assertion of its fact
    "awaits": np.bool_,  # would change its fact, if someone confirmed it
}


class Origins:
    """Who made each write."""

    def __init__(self, rows: Iterable[Any] = ()) -> None:
        self.starts: list[int] = []
        self.all: list[Origin] = []
        for start, *origin in rows:
            self.add(start, Origin(*origin))

    def add(self, start: int, origin: Origin) -> None:
        self.starts.append(start)
        self.all.append(origin)

    def of(self, sequence: int) -> Origin:
        return self.all[bisect_right(self.starts, sequence) - 1]

    def mask(self, sequences: np.ndarray, wanted: Callable[[Origin], bool]) -> np.ndarray:
        """Which of these entries have a wanted origin."""
        if len(sequences) < len(self.all):
            return np.array([wanted(self.of(sequence)) for sequence in sequences.tolist()], np.bool_)
        return np.array([False, *map(wanted, self.all)])[np.searchsorted(self.starts, sequences, side="right")]

    def state(self) -> list[Any]:
        return [[start, *origin] for start, origin in zip(self.starts, self.all, strict=True)]


class Assertions(Columns):
    """In ledger order. There is no index: a scan of a million codes takes half a millisecond."""

    @classmethod
    def empty(cls) -> "Assertions":
        return cls(**{name: np.zeros(0, dtype) for name, dtype in COLUMNS.items()})

    def rows_of(self, wanted: np.ndarray) -> np.ndarray:
        """The rows, retracted or not, that assert any of these codes."""
        return np.flatnonzero(codes.among(self["code"], wanted))

    def rows_at(self, sequences: Iterable[int]) -> np.ndarray:
        """The rows of those of these entries that are assertions."""
        wanted = np.fromiter(sequences, np.int64)
        if not len(wanted):
            return wanted
        rows = self["sequence"].searchsorted(wanted)
        inside = rows < len(self)
        return rows[inside][self["sequence"][rows[inside]] == wanted[inside]]

    def decide(self, rows: np.ndarray) -> dict[int, list[int]]:
        """Set `decides` afresh on all the rows of some facts, where the latest simply wins.

        Returns the rows, by code, of the other facts: those with a period or a word that is not an expert's.
        """
        self["decides"][rows] = self["awaits"][rows] = False
        code, plain = self["code"][rows], self["trusted"][rows] & ~self["dated"][rows]
        wanted = self["retraction"][rows] == 0
        others = defaultdict(list)
        if not plain.all():
            is_other = codes.among(code, code[~plain])
            for row, own in zip(rows[is_other].tolist(), code[is_other].tolist(), strict=True):
                others[own].append(row)
            wanted &= ~is_other
        if not wanted.all():
            rows, code = rows[wanted], code[wanted]
        self["decides"][rows if len(rows) < 2 else rows[codes.last_of_each(code)]] = True
        return others
