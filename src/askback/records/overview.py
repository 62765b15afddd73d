"""How much a knowledge base holds."""

from collections import Counter

from askback.entries import Kind
from askback.records.notes import Notes
from askback.records.records import Records


def stats(records: Records) -> dict[str, int]:
    graph = records.graph
    notes, _ = Notes(records, Kind.PAIR, Kind.TEXT).catch_up()
    wholes = Counter(note.kind for note in notes if note.about is None)
    return {
        "facts": int(graph.counts.sum()),
        "entities": int((graph.adjacency.end > graph.adjacency.start).sum()),
        "relations": int((graph.counts > 0).sum()),
        "denied": len(graph.denied),
        "unconfirmed": len(set(graph.awaiting.values())),
        "pairs": wholes[Kind.PAIR],
        "texts": wholes[Kind.TEXT],
    }
