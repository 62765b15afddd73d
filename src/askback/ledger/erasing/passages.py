"""Cuts sentences out of a passage, so that what it says of other things stays."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from askback.ledger.erasing.mentions import Mentions, Words, tokens

Spans = Callable[[str], Iterable[tuple[int, int]]]  # where each sentence of a text begins and ends
Span = tuple[int, int]

_ITEM_OR_ROW = re.compile(r"\s*(?:[-*\u2022]|\d+[.)]) |.* \| |[^;.]*: .*; [^;]*: ")
_REFERS_BACK = re.compile(r"^\W*(?:it|its|they|their|this|that)\b|\b(?:he|him|his|she|her|hers)\b", re.IGNORECASE)


class Cutting:
    """The *pieces* of a passage are its sentences. A list's item or a table's row is one piece, however long."""

    def __init__(self, text: str, sentences: Spans) -> None:
        self._text = text
        self._spans: list[Span] = []
        self._cut: set[Span] = set()
        for line in re.finditer(r".+", text):
            own = [(0, len(line[0]))] if _ITEM_OR_ROW.match(line[0]) else sentences(line[0])
            self._spans += [(line.start() + start, line.start() + end) for start, end in own]

    @property
    def cut(self) -> list[str]:
        return [self._text[start:end] for start, end in sorted(self._cut)]

    @property
    def rest(self) -> str:
        text = self._text
        for start, end in sorted(self._cut, reverse=True):
            text = text[:start] + text[end:].lstrip(" ")
        return "\n".join(line.rstrip() for line in text.split("\n") if line.strip())

    def take(self, goes: Callable[[str], bool]) -> bool:
        """False if no piece was chosen."""
        chosen = [(start, end) for start, end in self._spans if goes(self._text[start:end])]
        self._cut.update(chosen)
        return bool(chosen)

    def take_sentence(self, sentence: str) -> None:
        """If it cannot be found, everything goes."""
        if not self.take(lambda piece: is_within(sentence, piece)):
            self._cut.update(self._spans)

    def take_mentions(self, mentions: Mentions) -> None:
        """Of a passage that surely names them, so a first name is theirs too, and so is a "she" that follows."""
        is_theirs = False
        for start, end in self._spans:
            piece = self._text[start:end]
            if is_theirs := bool(mentions.in_text(piece) or (is_theirs and _REFERS_BACK.search(piece))):
                self._cut.add((start, end))
        if not self._cut or mentions.in_text(self.rest):  # the name runs over the end of a piece
            self._cut.update(self._spans)


class Cells:
    """Facts, as they stand in the line that a passage has for a table's row: "Name: Ada; Salary: 900"."""

    def __init__(self) -> None:
        self._subjects: defaultdict[tuple[Words, ...], set[Words | None]] = defaultdict(set)

    def add(self, subject: str | None, heading: str, value: str) -> None:
        """With no subject, in any row."""
        self._subjects[tokens(heading), tokens(value)].add(tokens(subject) if subject else None)

    def are_in(self, line: str) -> bool:
        cells = [tuple(map(tokens, cell.partition(": ")[::2])) for cell in line.split("; ")]
        subjects = {None, *(value for _, value in cells)}
        return any(not subjects.isdisjoint(self._subjects.get(cell, ())) for cell in cells)


def is_within(sentence: str, piece: str) -> bool:
    return " ".join(["", *tokens(sentence), ""]) in " ".join(["", *tokens(piece), ""])
