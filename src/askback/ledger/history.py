"""What was said of a fact, by whom and when."""

from datetime import UTC, datetime

from askback.graph import Graph, codes
from askback.ledger.forgetting import Selection
from askback.values import Event


def events(graph: Graph, selection: Selection) -> list[Event]:
    """Oldest first, with each fact spelled as it was typed."""
    table, rows = graph.assertions, selection.rows(graph)
    columns = (table[name][rows].tolist() for name in ("sequence", "holds", "retraction"))
    happenings = []
    for triple, sequence, holds, retraction in zip(codes.as_ids(table["spelled"][rows]), *columns, strict=True):
        happenings.append((sequence, "told" if holds else "denied", graph.fact(triple)))
        if retraction:
            happenings.append((retraction, "retracted", graph.fact(triple)))
    found = []
    for sequence, action, fact in sorted(happenings):
        origin = graph.origins.of(sequence)
        time = datetime.fromtimestamp(origin.time, UTC)
        found.append(Event(action, fact, time, origin.speaker, origin.source))  # type: ignore[arg-type]
    return found
