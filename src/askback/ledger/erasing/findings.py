"""What an erasure has chosen so far, and what it is unsure of."""

import json
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from askback.entries import Entry, Kind
from askback.ledger.erasing.mentions import Mention
from askback.ledger.erasing.passages import Cutting, Spans
from askback.ledger.records import Records
from askback.ledger.sql.deletion import Deletion
from askback.ledger.sql.documents import texts_in

SHOWN = 200  # characters of a text
PROSE = (Kind.TEXT, Kind.PAIR, Kind.PASSAGE, Kind.OPEN_QUESTION, Kind.WORDING)
QUOTABLE = (Kind.TEXT, Kind.PAIR, Kind.PASSAGE)
GROUPINGS = (Kind.MERGE, Kind.PARTING)


class Findings:
    def __init__(self, records: Records, sentences: Spans) -> None:
        self.records, self.graph, self._sentences = records, records.graph, sentences
        self.rows = np.zeros(0, np.int64)  # of `graph.assertions`
        self.notes: set[Entry] = set()
        self.cuttings: dict[Entry, Cutting] = {}  # of the passages that lose only some words
        self.deletion = Deletion()
        self._doubts: dict[str, list[Entry | None]] = {}  # with what each is about

    @property
    def doubts(self) -> list[str]:
        """Those that were not settled by taking the thing after all."""
        return [doubt for doubt, notes in self._doubts.items() if not self.notes.issuperset(notes)]

    def every_note(self, *kinds: Kind) -> list[Entry]:
        """Retracted ones too."""
        return self.records.ledger.notes(kinds, 0, self.records.head.sequence)

    def is_private(self, note: Entry) -> bool:
        return self.graph.origins.of(note.sequence).private

    def take_rows(self, rows: np.ndarray) -> None:
        self.rows = np.union1d(self.rows, rows)

    def cutting(self, passage: Entry) -> Cutting:
        if passage not in self.cuttings:
            self.cuttings[passage] = Cutting(passage.first, self._sentences)
        return self.cuttings[passage]

    def judge(self, note: Entry, mention: Mention, text: str | None = None) -> None:
        if mention == Mention.SURE:
            self.notes.add(note)
        elif mention and (note.about is None or note.kind != Kind.WORDING):
            self.doubt(Kind(note.kind).name.lower().replace("_", " "), text or note.first, note)

    def doubt(self, what: str, text: str, note: Entry | None = None) -> None:
        doubt = f"The {what} {text if len(text) <= SHOWN else text[:SHOWN] + '...'!r}"
        if note and self.is_private(note):
            doubt = f"A private note of {self.graph.origins.of(note.sequence).speaker or 'the owner'}"
        self._doubts.setdefault(doubt, []).append(note)

    def rename(self, speakers: Iterable[str | None], sources: Iterable[str | None]) -> None:
        """Each keeps a name of its own, so that two people still count as two."""
        origins, speakers, sources = self.graph.origins, set(speakers), set(sources)
        for start, origin in zip(origins.starts, origins.all, strict=True):
            if origin.speaker and origin.speaker in speakers:
                self.deletion.speakers.setdefault(origin.speaker, f"erased {start}")
            if origin.source and origin.source in sources:
                self.deletion.sources.setdefault(origin.source, f"erased {start}")


def texts_of(note: Entry) -> list[str]:
    """A sentence's parse only repeats its words, in pieces that may look like other names."""
    if note.kind == Kind.TEXT:
        return [note.first, note.third]
    return [note.first, *strings_in(note.second), *([] if note.kind == Kind.PASSAGE else strings_in(note.third))]


def strings_in(text: str) -> list[str]:
    with suppress(ValueError):
        return texts_in(json.loads(text)) or [text]
    return [text]
