"""JSON Lines takes the whole ledger, as a backup. Every other format takes the facts that hold now for everyone."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from askback import formats
from askback.entries import Write
from askback.errors import StoreError
from askback.graph import Graph, Vocabulary, fold
from askback.graph.names import fold_relation
from askback.ingest import observations
from askback.ledger import Records
from askback.ledger.sql import Ledger


def export(records: Records, path: Path, format: str | None) -> None:
    if formats.is_backup(path, format):
        records.refresh()
        formats.write_backup(path, _pieces(records.ledger), exact_names=records.ledger.exact_names)
        return
    with records.lock:
        records.refresh()
        graph = records.graph
        triples = graph.shared().match(None, None, None)
        if format == "memory":  # it has each observation's words, and would show what they state a second time
            triples = observations.without_derived(graph, triples)
        denied = np.array(sorted(graph.denied.difference(graph.standings.timelines)), np.int64).reshape(-1, 3)
        facts, denials, names = graph.facts(triples), graph.facts(denied), _names(graph, np.vstack([triples, denied]))
    formats.write_facts(path, facts, denials, names, format=format)


def _pieces(ledger: Ledger) -> Iterator[tuple[int, Write]]:
    head = ledger.head()
    yield from ledger.pieces(0, head.sequence)
    if ledger.head().epoch != head.epoch:
        raise StoreError("Something was erased while the backup was being written, so it was not kept. Export again.")


def _names(graph: Graph, triples: np.ndarray) -> list[tuple[str, str, str]]:
    """Keys that a new base would join are given themselves as names, which keeps them apart."""
    labels = graph.labels.of_key.items()
    names = [(key, label.name, label.description) for key, own in labels for label in own if label.declares]
    named = {key for key, *_ in names}
    alike = _alike(graph.entities, triples[:, ::2], fold) + _alike(graph.relations, triples[:, 1], fold_relation)
    return names + [(key, key, "") for key in dict.fromkeys(alike) if key not in named]


def _alike(vocabulary: Vocabulary, ids: np.ndarray, folding: Callable[[str], str]) -> list[str]:
    groups = defaultdict(list)
    for key in map(vocabulary.key, np.unique(ids).tolist()):
        groups[folding(key)].append(key)
    return [key for keys in groups.values() if len(keys) > 1 for key in keys]
