"""Forgetting retracts, so history keeps what was said."""

import os
from collections.abc import Callable, Iterable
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
SAID = (
    *(Kind.NAME, Kind.ALIAS, Kind.TEXT, Kind.PAIR, Kind.WORDING, Kind.OPEN_QUESTION, Kind.PASS),
    *(Kind.SOURCE, Kind.TABLE, Kind.ROW, Kind.PASSAGE, Kind.SINGLE_VALUED, Kind.VETO),
)


@dataclass(frozen=True)
class Selection:
    """The assertions that fit all that is given: a pattern or an entity, a source, a speaker."""

    what: Pattern | str | None = None
    source: str | None = None
    speaker: str | None = None

    @property
    def names_facts(self) -> bool:
        return self.what not in (None, Pattern())

    @property
    def names_a_thing(self) -> bool:
        """Whether it is about one entity, and so is seldom large."""
        return isinstance(self.what, str) or bool(self.what and any(self.what[::2]))

    @property
    def names_origin(self) -> bool:
        return self.source is not None or self.speaker is not None

    @cached_property
    def _path(self) -> str:
        return os.path.realpath(os.path.expanduser(self.source or ""))  # noqa: PTH111

    def has_source(self, source: str | None) -> bool:
        """A file's source is its absolute path, but may be given as it was to `load`, or by a folder that holds it."""
        if self.source is None or source in (self.source, self._path):
            return True
        folders = self._path.rstrip(os.sep) + os.sep, self.source.rstrip("/") + "/"  # as it is on disk, or was named
        return source is not None and source.startswith(folders)

    def has_origin(self, origin: Origin) -> bool:
        return self.has_source(origin.source) and self.speaker in (None, origin.speaker)

    def rows(self, graph: Graph) -> np.ndarray:
        """Rows of `graph.assertions`, retracted ones too."""
        table = graph.assertions
        what = self.what or Pattern()
        patterns = [Pattern(subject=what), Pattern(object=what)] if isinstance(what, str) else [what]
        fits = np.zeros(len(table), np.bool_)
        for ids in filter(None, map(graph.ids, patterns)):
            fits |= codes.matching(table["code"], *ids)
        rows = np.flatnonzero(fits)
        if not self.names_origin:
            return rows
        return rows[graph.origins.mask(table["sequence"][rows], self.has_origin)]

    def require_something(self, verb: str) -> None:
        if not self.names_facts and not self.names_origin:
            raise InputError(f"Say what to {verb}: a pattern, an entity, a source or a speaker.")


# Turns the links to the rows of some origins back into plain values, and gives the entries that were those links.
Unlink = Callable[[Draft, Records, Callable[[Origin], bool]], list[int]]


def forget(records: Records, selection: Selection, by: Speaker | None, unlink: Unlink | None = None) -> Report:
    selection.require_something("forget")
    if by and by.role != "expert":
        if selection.speaker not in (None, by.name):
            raise InputError("Only an expert may forget what someone else has said.")
        selection = replace(selection, speaker=by.name)
    with records.writing(by) as draft:
        if unlink and not selection.names_facts:
            unlink(draft, records, selection.has_origin)
        retract_assertions(draft, selection.rows(draft.graph), private_of=selection.speaker)
        notes = rows_of(records, selection) if selection.names_facts else said_by(records, selection)
        draft.retract((note.sequence for note in notes), parts=False)
        draft.retract(note.sequence for note in sentences_of(records, selection, draft.origin))
    return draft.report


def retract_assertions(draft: Draft, rows: np.ndarray, private_of: str | None = None) -> None:
    """With the sentences and pairs behind them, which would go on answering. Those keep their other facts.

    What others hold in private is left alone, except for the speaker `private_of`.
    """
    table, me = draft.graph.assertions, draft.origin

    def may_retract(origin: Origin) -> bool:
        is_named = private_of is not None and origin.speaker == private_of
        return origin.speaker == me.speaker or (me.role == "expert" and (is_named or not origin.private))

    rows = rows[table["retraction"][rows] == 0]
    if me.role != "expert" or not table["trusted"][rows].all():
        rows = rows[draft.graph.origins.mask(table["sequence"][rows], may_retract)]
    wholes = [note.sequence for note in wholes_of(draft.ledger, table["about"][rows]) if note.kind != Kind.PASSAGE]
    draft.retract([*table["sequence"][rows].tolist(), *wholes], parts=False)


def said_by(records: Records, selection: Selection) -> list[Entry]:
    """A person's declaration of a relation stays, as their merges do. A table's goes with it."""
    notes = records.ledger.notes(SAID, 0, records.head.sequence)
    notes = [note for note in notes if note.kind != Kind.SINGLE_VALUED or note.third]
    return [note for note in notes if selection.has_origin(records.graph.origins.of(note.sequence))]


def rows_of(records: Records, selection: Selection) -> list[Entry]:
    """The entries that make a selected entity a row of a table."""
    entities, origins = records.graph.entities, records.graph.origins
    if not isinstance(selection.what, str) or (id := entities.find(selection.what)) is None:
        return []
    keys = set(map(entities.key, entities.members(id)))
    rows = records.ledger.notes([Kind.ROW], 0, records.head.sequence)
    return [row for row in rows if row.first in keys and selection.has_origin(origins.of(row.sequence))]


def sentences_of(records: Records, selection: Selection, me: Origin) -> list[Entry]:
    """Those that are selected word for word, as typed or as quoted. One that gave no fact has no other handle."""
    text, origin_of = selection.what, records.graph.origins.of
    if not isinstance(text, str) or records.graph.entities.find(text) is not None:
        return []
    notes = (note for note in records.ledger.notes([Kind.TEXT], 0, records.head.sequence) if not note.about)
    same = (note for note in notes if _bare(text) in (_bare(note.first), _bare(note.third or note.first)))
    told = ((note, origin_of(note.sequence)) for note in same)
    return [note for note, by in told if selection.has_origin(by) and (not by.private or by.speaker == me.speaker)]


def _bare(sentence: str) -> str:
    return sentence.strip(' ."').casefold()


def wholes_of(ledger: Ledger, about: Iterable[int]) -> list[Entry]:
    """These texts, pairs and passages, and those that they are part of."""
    found: list[Entry] = []
    sequences = set(map(int, about)) - {0}
    while sequences:
        level = ledger.entries(sequences)
        found += level
        sequences = {entry.about for entry in level if entry.about}
    return found
