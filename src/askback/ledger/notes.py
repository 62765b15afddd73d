"""Follows the entries that are not facts: texts, pairs, wordings, open questions."""

from askback.entries import Entry, Kind
from askback.ledger.records import Records


class Notes:
    """The live entries of some kinds, by sequence. Make a new one when `records.graph` is replaced."""

    def __init__(self, records: Records, *kinds: Kind) -> None:
        self.live: dict[int, Entry] = {}
        self._records = records
        self._kinds = (*kinds, Kind.RETRACTION)
        self._sequence = 0

    def catch_up(self) -> tuple[list[Entry], list[Entry]]:
        """The entries added and the entries retracted since the last call. Free if there are none."""
        latest = self._records.graph.last_note
        if latest <= self._sequence:
            return [], []
        added, retracted = {}, []
        for entry in self._records.ledger.notes(self._kinds, self._sequence, latest):
            if entry.kind != Kind.RETRACTION:
                added[entry.sequence] = entry
            elif entry.about in added:
                del added[entry.about]
            elif entry.about in self.live:
                retracted.append(self.live.pop(entry.about))
        self.live |= added
        self._sequence = latest
        return list(added.values()), retracted
