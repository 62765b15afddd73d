"""What each source has put into the ledger."""

from collections import Counter, defaultdict
from datetime import UTC, datetime
from functools import cached_property

import numpy as np

from askback.entries import Entry, Kind, Origin
from askback.ledger.notes import Notes
from askback.ledger.records import Records
from askback.values import Source

_LOADED = (Kind.NAME, Kind.TEXT, Kind.PAIR, Kind.SOURCE, Kind.TABLE, Kind.ROW, Kind.PASSAGE)

Span = tuple[int, int]  # the first sequence of a write, and the one after its last


def listed(records: Records) -> list[Source]:
    """Each source that still contributes something, in the order of arrival. Unconfirmed words do not count."""
    graph, holdings = records.graph, Holdings(records)
    notes: dict[str | None, list[Entry]] = defaultdict(list)
    for note in Notes(records, *_LOADED).catch_up()[0]:
        if records.serves(note.sequence, None) and not note.about:
            notes[graph.origins.of(note.sequence).source].append(note)
    origins: dict[str | None, list[Origin]] = defaultdict(list)
    for origin in filter(_is_shared, graph.origins.all):
        origins[origin.source].append(origin)
    found = []
    for name, own in origins.items():
        facts, counts = len(holdings.of(name).live), Counter(note.kind for note in notes[name])
        if facts or counts.keys() - {Kind.SOURCE}:
            speakers = list(dict.fromkeys(origin.speaker for origin in own if origin.speaker))
            rows, pairs, passages, texts = (counts[kind] for kind in (Kind.ROW, Kind.PAIR, Kind.PASSAGE, Kind.TEXT))
            types = [note.first for note in notes[name] if note.kind == Kind.TABLE]
            time = datetime.fromtimestamp(own[-1].time, UTC)
            found.append(Source(name, speakers, time, facts, rows, pairs, passages, texts, types))
    return found


def _is_shared(origin: Origin) -> bool:
    return origin.role == "expert" and not origin.private


class Holdings:
    """The experts' writes, by source. It is good until the next write, and costs nothing for a new source."""

    def __init__(self, records: Records) -> None:
        self.records = records
        self.head = records.head
        self._spans: dict[str | None, list[Span]] = defaultdict(list)
        self._held: dict[str | None, Held] = {}
        origins = records.graph.origins
        for origin, start, end in zip(
            origins.all, origins.starts, [*origins.starts[1:], records.head.sequence + 1], strict=False
        ):
            if _is_shared(origin):
                self._spans[origin.source].append((start, end))

    def of(self, source: str | None) -> "Held":
        if source not in self._held:
            self._held[source] = Held(self, source, self._spans.get(source, []))
        return self._held[source]

    @cached_property
    def retractions(self) -> dict[int | None, int]:
        """For each entry that was taken back, the entry that did it."""
        entries = self.records.ledger.notes([Kind.RETRACTION], 0, self.records.head.sequence)
        return {entry.about: entry.sequence for entry in entries}


class Held:
    """One source's entries. What it once said was either withdrawn, by a reload, or forgotten, by someone else."""

    def __init__(self, holdings: Holdings, source: str | None, spans: list[Span]) -> None:
        self.source = source
        self._holdings, self._spans = holdings, spans
        self._graph = holdings.records.graph

    def __bool__(self) -> bool:
        return bool(self._spans)

    @cached_property
    def rows(self) -> np.ndarray:
        """Its rows of `graph.assertions`, retracted ones too."""
        bounds = self._graph.assertions["sequence"].searchsorted(np.array(self._spans, np.int64).reshape(-1, 2))
        return np.concatenate([np.zeros(0, np.int64), *(np.arange(start, end) for start, end in bounds.tolist())])

    @cached_property
    def live(self) -> np.ndarray:
        return self.rows[self._graph.assertions["retraction"][self.rows] == 0]

    @cached_property
    def forgotten(self) -> np.ndarray:
        table = self._graph.assertions
        gone = self.rows[table["retraction"][self.rows] != 0]
        pairs = zip(table["sequence"][gone].tolist(), table["retraction"][gone].tolist(), strict=True)
        return gone[np.array([self._is_forgotten(*pair) for pair in pairs], np.bool_)]

    @cached_property
    def stood_by(self) -> np.ndarray:
        """The facts that its file stated outright when it was last loaded."""
        table, rows = self._graph.assertions, np.sort(np.concatenate([self.live, self.forgotten]))
        return rows[table["holds"][rows] & (table["about"][rows] == 0)]

    @cached_property
    def notes(self) -> list[Entry]:
        """Its live entries other than facts."""
        return [note for note in self._every_note if note.sequence not in self._holdings.retractions]

    @cached_property
    def retracted(self) -> list[Entry]:
        """Those taken back since the source was first loaded, or first loaded again after being removed."""
        retractions = self._holdings.retractions if self._every_note else {}
        return [note for note in self._every_note if note.sequence in retractions and note.sequence > self._since]

    @cached_property
    def forgotten_notes(self) -> list[Entry]:
        retractions = self._holdings.retractions if self.retracted else {}
        return [note for note in self.retracted if self._is_forgotten(note.sequence, retractions[note.sequence])]

    @cached_property
    def _every_note(self) -> list[Entry]:
        ledger = self._holdings.records.ledger
        spans = self._spans if self.source else []  # all that was told with no source is no one file's
        return [note for start, end in spans for note in ledger.notes(_LOADED, start - 1, end - 1)]

    @cached_property
    def _since(self) -> float:
        return next((note.sequence for note in self.notes if note.kind == Kind.SOURCE), np.inf)

    def _is_forgotten(self, sequence: int, retraction: int) -> bool:
        return sequence > self._since and self._graph.origins.of(retraction).source != self.source
