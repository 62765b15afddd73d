"""How much a knowledge base holds now, for everyone."""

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
        for notes, sign in zip(self._notes.catch_up(), (1, -1), strict=True):
            for note in notes:
                if note.about is None and graph.origins.of(note.sequence).is_accepted:
                    self._wholes[note.kind] += sign
        now = graph.shared()
        return {
            "facts": int(graph.counts.sum()) + len(now.added) - len(now.hidden),
            "entities": int((now.adjacency.end > now.adjacency.start).sum()),
            "relations": int((graph.counts > 0).sum()),
            "denied": len(graph.denied),
            "unconfirmed": len(graph.standings.awaited),
            "pairs": self._wholes[Kind.PAIR],
            "texts": self._wholes[Kind.TEXT],
        }
