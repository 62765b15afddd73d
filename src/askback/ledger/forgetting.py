"""Forgetting retracts, so history keeps what was said."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from askback.entries import Entry, Kind, Origin
from askback.errors import InputError
from askback.graph import Graph, codes
from askback.ledger.draft import Draft
from askback.ledger.records import Records
from askback.ledger.sql import Ledger
from askback.values import Pattern, Report, Speaker

# What a speaker or a source has contributed. Their merges and retractions changed what others said, and stay.
SAID = (Kind.NAME, Kind.ALIAS, Kind.TEXT, Kind.PAIR, Kind.WORDING, Kind.OPEN_QUESTION, Kind.PASS)


@dataclass(frozen=True)
class Selection:
    """The assertions that fit all that is given: a pattern or an entity, a source, a speaker."""

    what: Pattern | str | None = None
    source: str | None = None
    speaker: str | None = None

    @property
    def names_facts(self) -> bool:
        return self.what not in (None, Pattern())

    @cached_property
    def sources(self) -> list[str]:
        """A file's source is its absolute path, but may be given as it was to `load`."""
        return [] if self.source is None else [self.source, os.path.realpath(self.source)]

    def has_origin(self, origin: Origin) -> bool:
        return (self.source is None or origin.source in self.sources) and self.speaker in (None, origin.speaker)

    def rows(self, graph: Graph) -> np.ndarray:
        """Rows of `graph.assertions`, retracted ones too."""
        table = graph.assertions
        what = self.what or Pattern()
        patterns = [Pattern(subject=what), Pattern(object=what)] if isinstance(what, str) else [what]
        fits = np.zeros(len(table), np.bool_)
        for ids in filter(None, map(graph.view().ids, patterns)):
            fits |= codes.matching(table["code"], *ids)
        rows = np.flatnonzero(fits)
        if self.source is None and self.speaker is None:
            return rows
        return rows[graph.origins.mask(table["sequence"][rows], self.has_origin)]

    def require_something(self, verb: str) -> None:
        if not self.names_facts and self.source is None and self.speaker is None:
            raise InputError(f"Say what to {verb}: a pattern, an entity, a source or a speaker.")


def forget(records: Records, selection: Selection, by: Speaker | None) -> Report:
    selection.require_something("forget")
    if by and by.role != "expert":
        if selection.speaker not in (None, by.name):
            raise InputError("Only an expert may forget what someone else has said.")
        selection = replace(selection, speaker=by.name)
    with records.writing(by) as draft:
        retract_assertions(draft, selection.rows(draft.graph))
        if not selection.names_facts:
            draft.retract((note.sequence for note in said_by(records, selection)), parts=False)
    return draft.report


def retract_assertions(draft: Draft, rows: np.ndarray) -> None:
    """With the sentences and pairs behind them, which would go on answering. Those keep their other facts."""
    table, origin = draft.graph.assertions, draft.origin
    rows = rows[table["retraction"][rows] == 0]
    if origin.role != "expert":
        rows = rows[draft.graph.origins.mask(table["sequence"][rows], lambda other: other.speaker == origin.speaker)]
    wholes = [note.sequence for note in wholes_of(draft.ledger, table["about"][rows])]
    draft.retract([*table["sequence"][rows].tolist(), *wholes], parts=False)


def said_by(records: Records, selection: Selection) -> list[Entry]:
    notes = records.ledger.notes(SAID, 0, records.head.sequence)
    return [note for note in notes if selection.has_origin(records.graph.origins.of(note.sequence))]


def wholes_of(ledger: Ledger, about: Iterable[int]) -> list[Entry]:
    """These texts and pairs, and those that they are part of."""
    found: list[Entry] = []
    sequences = set(map(int, about)) - {0}
    while sequences:
        level = ledger.entries(sequences)
        found += level
        sequences = {entry.about for entry in level if entry.about}
    return found
