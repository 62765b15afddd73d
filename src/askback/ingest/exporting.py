"""JSON Lines takes the whole ledger, as a backup. Every other format takes the facts as they stand."""

from pathlib import Path

from askback import formats
from askback.graph import Graph
from askback.ledger import Records


def export(records: Records, path: Path, format: str | None) -> None:
    with records.lock:
        records.refresh()
        graph = records.graph
        if formats.is_backup(path, format):
            formats.write_backup(path, records.ledger.writes(0, records.head.sequence))
        else:
            denials = [graph.fact(triple) for triple in sorted(graph.denied)]
            formats.write_facts(path, graph.facts(graph.triples()), denials, _names(graph), format=format)


def _names(graph: Graph) -> list[tuple[str, str, str]]:
    labels = graph.labels.of_key.items()
    return [(key, label.name, label.description) for key, own in labels for label in own if label.declares]
