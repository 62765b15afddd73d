"""How much a knowledge base holds."""

from collections import Counter

from askback.entries import Kind
from askback.ledger.notes import Notes
from askback.ledger.records import Records


class Overview:
    def __init__(self, records: Records) -> None:
        self._graph = records.graph
        self._notes = Notes(records, Kind.PAIR, Kind.TEXT)
        self._wholes: Counter[int] = Counter()

    def stats(self) -> dict[str, int]:
        graph = self._graph
        added, retracted = self._notes.catch_up()
        self._wholes.update(note.kind for note in added if note.about is None)
        self._wholes.subtract(note.kind for note in retracted if note.about is None)
        return {
            "facts": int(graph.counts.sum()),
            "entities": int((graph.adjacency.end > graph.adjacency.start).sum()),
            "relations": int((graph.counts > 0).sum()),
            "denied": len(graph.denied),
            "unconfirmed": len(set(graph.awaiting.values())),
            "pairs": self._wholes[Kind.PAIR],
            "texts": self._wholes[Kind.TEXT],
        }
