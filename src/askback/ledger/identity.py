"""Saying which spellings are one thing, and what a relation is like. The facts themselves are never rewritten."""

from askback.entries import Kind
from askback.errors import InputError
from askback.graph import Graph, Vocabulary
from askback.ledger.records import Records
from askback.values import Report, Speaker


def merge(records: Records, key: str, into: str, speaker: Speaker | None) -> Report:
    with records.writing(speaker, experts_only="merge") as draft:
        (sort, vocabulary, goes), (other_sort, _, stays) = _thing(draft.graph, key), _thing(draft.graph, into)
        if sort != other_sort:
            raise InputError(f"{key!r} is of the sort {sort} and {into!r} is not. Merge like with like.")
        if goes != stays:
            draft.add(Kind.MERGE, vocabulary.key(goes), vocabulary.key(stays), sort)
            draft.report.joined.append((vocabulary.key(goes), vocabulary.key(stays)))
    return draft.report


def unmerge(records: Records, key: str, speaker: Speaker | None) -> Report:
    """Part a spelling from what it joined or, if it is the one that stayed, part all that joined it."""
    with records.writing(speaker, experts_only="unmerge") as draft:
        sort, vocabulary, id = _thing(draft.graph, key)
        number = vocabulary.number(key)
        parting = vocabulary.children(id) if number is None or number == id else [number]
        if not parting:
            raise InputError(f"{key!r} has not been joined to anything.")
        for number in parting:
            draft.add(Kind.PARTING, vocabulary.key(number), "", sort)
    return draft.report


def declare(records: Records, relation: str, single_valued: bool, speaker: Speaker | None) -> Report:
    with records.writing(speaker, experts_only="declare a relation") as draft:
        id = draft.graph.relations.find(relation)
        key = relation if id is None else draft.graph.relations.key(id)
        draft.add(Kind.SINGLE_VALUED, key, "yes" if single_valued else "no")
    return draft.report


def _thing(graph: Graph, key: str) -> tuple[str, Vocabulary, int]:
    for sort, vocabulary in [("entity", graph.entities), ("relation", graph.relations)]:
        if (id := vocabulary.find(key)) is not None:
            return sort, vocabulary, id
    raise InputError(f"No entity or relation is called {key!r}. Check the spelling.")
