"""What each speaker has said that they do not know."""

from collections import Counter

from askback.entries import Entry, Kind
from askback.graph import fold
from askback.ledger import Notes, Records
from askback.values import Pattern, Speaker

Key = tuple[str | None, ...]


class Passes:
    """Follows the ledger's PASS entries."""

    def __init__(self, records: Records) -> None:
        self._graph = records.graph
        self._notes = Notes(records, Kind.PASS)
        self._counts: Counter[Key] = Counter()

    def has(self, speaker: Speaker | None, pattern: Pattern) -> bool:
        added, retracted = self._notes.catch_up()
        self._counts.update(map(self._key_of, added))
        self._counts.subtract(map(self._key_of, retracted))
        return self._counts[_key(speaker.name if speaker else None, pattern)] > 0

    def _key_of(self, entry: Entry) -> Key:
        return _key(self._graph.origins.of(entry.sequence).speaker, Pattern(entry.first, entry.second, entry.third))


def _key(speaker: str | None, pattern: Pattern) -> Key:
    subject, relation, object = (fold(part or "") for part in pattern)
    if not relation:  # how two things are related is one question, whichever comes first
        subject, object = sorted([subject, object])
    return speaker, subject, relation, object
