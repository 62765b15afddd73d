"""Finds the taught clauses that share a question's words."""

import json
import math
from array import array
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from askback.entries import Entry
from askback.teaching.terms import Term, stems_in


class Postings:
    def __init__(self) -> None:
        self._waiting: list[Entry] = []
        self._count = 0
        self._with_stem: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))

    def add(self, clause: Entry) -> None:
        self._waiting.append(clause)

    def best(self, terms: list[Term]) -> Iterator[int]:
        """The clauses with all of the names and numbers, by the rarity of the words that they share."""
        self._catch_up()
        needed = {term.stem for term in terms if term.sort != "word"}
        stems = sorted({term.stem for term in terms} & self._with_stem.keys())
        if not stems or not needed.issubset(stems):
            return
        lists = [np.array(self._with_stem[stem]) for stem in stems]
        wanted = [sequences for stem, sequences in zip(stems, lists, strict=True) if stem in needed]
        candidates = min(wanted, key=len) if wanted else np.unique(np.concatenate(lists))
        scores = np.zeros(len(candidates))
        for stem, sequences in zip(stems, lists, strict=True):
            has = sequences[sequences.searchsorted(candidates).clip(max=len(sequences) - 1)] == candidates
            scores += np.where(has, math.log(1 + self._count / len(sequences)), -np.inf if stem in needed else 0)
        for row in np.argsort(scores, kind="stable")[::-1]:
            if scores[row] < 0:
                return
            yield int(candidates[row])

    def _catch_up(self) -> None:
        for entry in self._waiting:
            predicate, _, roles, *_ = json.loads(entry.second)
            for stem in stems_in(" ".join([predicate, *(f"{role[0]} {role[1]}" for role in roles)])):
                self._with_stem[stem].append(entry.sequence)
        self._count += len(self._waiting)
        self._waiting = []
