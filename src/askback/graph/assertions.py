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
    "trusted": np.bool_,  # an expert's word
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
        rows = self["sequence"].searchsorted(wanted)
        inside = rows < len(self)
        return rows[inside][self["sequence"][rows[inside]] == wanted[inside]]

    def decide(self, rows: np.ndarray, origins: Origins) -> None:
        """Set `decides` and `awaits` afresh on `rows`, which must be all the live rows of their facts."""
        self["decides"][rows] = self["awaits"][rows] = False
        rows = rows[self["retraction"][rows] == 0]
        code, trusted = self["code"][rows], self["trusted"][rows]
        if not trusted.all():
            doubted = codes.among(code, code[~trusted])
            by_fact = defaultdict(list)
            for row in rows[doubted].tolist():
                by_fact[int(self["code"][row])].append(row)
            for fact_rows in by_fact.values():
                self._cross_verify(fact_rows, origins)
            rows, code = rows[~doubted], code[~doubted]
        self["decides"][rows[codes.last_of_each(code)]] = True

    def _cross_verify(self, rows: list[int], origins: Origins) -> None:
        """Of one fact's rows, accept an expert's, or the second of two people who agree. An agent is no person."""
        holds = self["holds"]
        accepted = None
        waiting: dict[tuple[str | None, str], int] = {}
        for row in rows:
            origin = origins.of(self["sequence"][row])
            waiting[origin.speaker, origin.role] = row
            people = sum(role == "contributor" and holds[other] == holds[row] for (_, role), other in waiting.items())
            if origin.role == "expert" or people >= 2:
                accepted, waiting = row, {}
        if accepted is not None:
            self["decides"][accepted] = True
        for row in waiting.values():
            self["awaits"][row] = accepted is None or holds[row] != holds[accepted]
