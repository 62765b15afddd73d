"""Whether a conversation, or a job's result, repeats facts or words that are being erased."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from askback.ledger.erasing.mentions import Words, tokens

QUOTED_WORDS = 6  # in a row, at which a part of a longer text is taken to be quoted


class Traces:
    """A fact is repeated where the names of both its ends are."""

    def __init__(self, ends: Iterable[tuple[str, str]], texts: Iterable[str]) -> None:
        opening = cache(lambda name: tokens(name)[:QUOTED_WORDS])
        self._objects: defaultdict[Words, set[Words]] = defaultdict(set)
        for subject, object in ends:
            self._objects[opening(subject)].add(opening(object))
        self._quotations = {
            words[start : start + QUOTED_WORDS]
            for words in map(tokens, texts)
            for start in range(max(1, len(words) - QUOTED_WORDS + 1))
        } - {("yes",), ("no",)}
        self._firsts = {
            run[0] for runs in (self._quotations, self._objects, *self._objects.values()) for run in runs if run
        }

    def are_in(self, texts: Iterable[str]) -> bool:
        runs = {
            words[start : start + size]
            for words in map(tokens, set(texts))
            for start, word in enumerate(words)
            if word in self._firsts
            for size in range(1, QUOTED_WORDS + 1)
        }
        has_fact = any(not runs.isdisjoint(self._objects[run]) for run in runs if run in self._objects)
        return has_fact or not runs.isdisjoint(self._quotations)
