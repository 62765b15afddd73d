"""Storing triples that a caller hands over."""

from collections.abc import Sequence

from askback.graph import Graph, Vocabulary, When
from askback.ledger.records import Records
from askback.values import Report, Speaker, Triple


def tell(
    records: Records,
    triples: Sequence[Triple],
    *,
    holds: bool,
    speaker: Speaker | None,
    source: str | None = None,
    since: When = None,
    until: When = None,
    at: When = None,
    private: bool = False,
) -> Report:
    with records.writing(speaker, source, at=at, private=private) as draft:
        draft.tell(by_key(draft.graph, triples, draft.report), holds=holds, since=since, until=until)
    return draft.report


def by_key(graph: Graph, triples: Sequence[Triple], report: Report) -> Sequence[Triple]:
    """Where a names file has given "Q456" the name "Lyon", a fact about Lyon is a fact about Q456."""
    if not graph.labels.of_key:
        return triples
    entities = _keys(graph.entities, {end for triple in triples for end in triple[::2]})
    relations = _keys(graph.relations, {triple[1] for triple in triples})
    report.joined += sorted((entities | relations).items())
    return [(entities.get(s, s), relations.get(r, r), entities.get(o, o)) for s, r, o in triples]


def _keys(vocabulary: Vocabulary, spellings: set[str]) -> dict[str, str]:
    ids = {spelling: vocabulary.find(spelling) for spelling in spellings}
    return {
        spelling: vocabulary.key(id)
        for spelling, id in ids.items()
        if id is not None and id != vocabulary.find_key(spelling)
    }
