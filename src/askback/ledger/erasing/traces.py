"""Whether a conversation, or a job's result, repeats facts or words that are being erased."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from askback.ledger.erasing.mentions import tokens

QUOTED_WORDS = 6  # in a row, at which a part of a longer text is taken to be quoted

Words = tuple[str, ...]


class Traces:
    """The runs of words in some documents, each with the documents that have it."""

    def __init__(self, documents: Iterable[list[str]]) -> None:
        self._having: defaultdict[Words, set[int]] = defaultdict(set)
        for number, texts in enumerate(documents):
            for words in map(tokens, set(texts)):
                for size in range(1, QUOTED_WORDS + 1):
                    for start in range(len(words) - size + 1):
                        self._having[words[start : start + size]].add(number)
        self.naming = cache(self._naming)

    def quoting(self, text: str) -> set[int]:
        words = tokens(text)
        if words in (("yes",), ("no",)):
            return set()
        runs = (words[start : start + QUOTED_WORDS] for start in range(max(1, len(words) - QUOTED_WORDS + 1)))
        return set().union(*(self._having.get(run, ()) for run in runs))

    def _naming(self, name: str) -> set[int]:
        return self._having.get(tokens(name)[:QUOTED_WORDS], set())
