"""Finds the taught clauses that share a question's words."""

import json
from array import array
from collections import defaultdict

import numpy as np

from askback.entries import Entry
from askback.qa.pairs.terms import Term, stems_in

MOST_MISSING = 1  # a word that a synonym may stand for


class Postings:
    def __init__(self) -> None:
        self._waiting: list[tuple[Entry, str]] = []
        self._with_stem: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))

    def add(self, clause: Entry, question: str) -> None:
        """`question` is that of the clause's pair, if it has one."""
        self._waiting.append((clause, question))

    def best(self, terms: list[Term]) -> list[int]:
        """The clauses with every name and number, and nearly every word. Those with all come first, latest first."""
        self._catch_up()
        needed = {term.stem for term in terms if term.sort != "word"}
        lists = {term.stem: np.array(self._with_stem.get(term.stem, ()), np.int64) for term in terms}
        if not lists:
            return []
        rarest = sorted(lists.values(), key=len)[: MOST_MISSING + 1]
        candidates = min((lists[stem] for stem in needed), key=len) if needed else np.unique(np.concatenate(rarest))
        missing = np.zeros(len(candidates), np.int64)
        for stem, sequences in lists.items():
            is_absent = sequences.searchsorted(candidates) == sequences.searchsorted(candidates, side="right")
            missing += is_absent * (MOST_MISSING + 1 if stem in needed else 1)
        return [
            sequence for count in range(MOST_MISSING + 1) for sequence in candidates[missing == count][::-1].tolist()
        ]

    def count(self, term: Term) -> int:
        self._catch_up()
        return len(self._with_stem.get(term.stem, ()))

    def _catch_up(self) -> None:
        for entry, question in self._waiting:
            predicate, _, roles, *_ = json.loads(entry.second)
            for stem in stems_in(" ".join([question, predicate, *(f"{role[0]} {role[1]}" for role in roles)])):
                self._with_stem[stem].append(entry.sequence)
        self._waiting = []
