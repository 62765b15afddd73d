"""Undoing a write. The ledger only grows, so what the write added is retracted, and what it retracted is said again."""

from collections.abc import Iterable

from askback.entries import Entry, Kind
from askback.errors import InputError
from askback.ledger.draft import Draft
from askback.ledger.records import Records
from askback.values import Report, Speaker

_ASSERTIONS = (Kind.TOLD, Kind.DENIED)


def undo_write(records: Records, written: tuple[int, int], speaker: Speaker | None) -> Report:
    with records.writing(speaker) as draft:
        undo(draft, *written)
    return draft.report


def undo(draft: Draft, start: int, end: int, restated: Iterable[int] = ()) -> dict[int, int]:
    """Undo the entries from `start` to `end`, both included, and any `restated` in their place by an earlier undoing.

    Gives the new number of each entry that it says again. Only an expert may undo another's.
    """
    entries = draft.ledger.entries([*range(max(start, 1), min(end + 1, draft.start)), *restated])
    me, origin_of = draft.origin, draft.graph.origins.of
    if me.role != "expert" and any(origin_of(entry.sequence).speaker != me.speaker for entry in entries):
        raise InputError("Only an expert may undo what someone else has done.")
    entries = _live(draft, entries)
    if not entries:
        raise InputError("There is nothing to undo: it has been taken back already.")
    draft.retract(entry.sequence for entry in entries)  # its retractions too, which marks them as undone
    for entry in entries:
        if entry.kind == Kind.MERGE:
            draft.add(Kind.PARTING, entry.first, "", entry.third)
    taken = (entry.about for entry in entries if entry.kind == Kind.RETRACTION and entry.about)
    restored = _restore(draft, draft.ledger.entries(sequence for sequence in taken if sequence < start), start, end)
    draft.begin(me)
    return restored


def _restore(draft: Draft, entries: list[Entry], start: int, end: int) -> dict[int, int]:
    """Each is said again under its first origin, so that it goes when its source or its speaker is forgotten."""
    entries = [entry for entry in entries if entry.kind != Kind.RETRACTION]
    entries = [entry for entry in entries if not _is_overruled(draft, entry, start, end)]
    parts = draft.ledger.entries_about(entry.sequence for entry in entries)
    periods = [part for part in _live(draft, parts) if part.kind == Kind.PERIOD and not start <= part.sequence <= end]
    renumbered: dict[int, int] = {}
    for sequence, kind, first, second, third, about in sorted({*entries, *periods}):
        if (origin := draft.graph.origins.of(sequence)) != draft.origin:
            draft.begin(origin)
        renumbered[sequence] = draft.add(Kind(kind), first, second, third, about=about and renumbered.get(about, about))
    return renumbered


def _is_overruled(draft: Draft, entry: Entry, start: int, end: int) -> bool:
    """Whether a later word says the opposite. Said again, this would be the latest, and would win."""
    if entry.kind not in _ASSERTIONS:
        return False
    table = draft.graph.assertions
    rows = table.rows_of(table["code"][table.rows_at([entry.sequence])])
    rows = rows[table["decides"][rows] & (table["holds"][rows] != (entry.kind == Kind.TOLD))]
    return any(later > entry.sequence and not start <= later <= end for later in table["sequence"][rows].tolist())


def _live(draft: Draft, entries: list[Entry]) -> list[Entry]:
    related = draft.ledger.entries_about(entry.sequence for entry in entries)
    retracted = {entry.about for entry in related if entry.kind == Kind.RETRACTION}
    return [entry for entry in entries if entry.sequence not in retracted]
