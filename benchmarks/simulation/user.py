"""A user who answers from a set of facts, one fact at a time."""

import random
from collections import Counter, defaultdict
from typing import Literal

from askback import Question
from askback.values import Triple

Mode = Literal["strict", "open", "examples only", "silent"]


class User:
    """*strict* answers only IKAI's questions: an example of a relation, and how two entities are related.

    *open* answers any pattern. *examples only* is the user of IKAI's Table 7, and *silent* answers nothing.
    """

    def __init__(self, facts: list[Triple], mode: Mode, seed: int) -> None:
        self.asked: Counter[str] = Counter()  # by kind of question
        self.answered: Counter[str] = Counter()
        self._mode = mode
        self._told: set[Triple] = set()
        self._fitting = defaultdict(list)
        for fact in random.Random(seed).sample(facts, len(facts)):
            s, r, o = fact
            patterns = [(None, r, None), (s, None, o), (o, None, s)]
            if mode == "open":
                patterns += [(s, r, None), (None, r, o), (s, None, None), (o, None, None), fact]
            for pattern in patterns:
                self._fitting[pattern].append(fact)

    def __call__(self, question: Question) -> list[Triple] | None:
        self.asked[question.kind] += 1
        if self._mode == "silent" or (self._mode == "examples only" and question.kind != "example"):
            return None
        fact = next((fact for fact in self._fitting.get(question.pattern, ()) if fact not in self._told), None)
        if fact is None:
            return None
        self._told.add(fact)
        self.answered[question.kind] += 1
        return [fact]
