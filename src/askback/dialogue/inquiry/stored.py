"""Answers that need no inference: what was told or denied, with its sources."""

import numpy as np

from askback.dialogue.inquiry import wording
from askback.dialogue.inquiry.engine import Case
from askback.english import generation
from askback.graph import Graph, Ids, View, codes
from askback.graph.view import Blanks
from askback.values import Answer, Evidence, Pattern

CITED = 100  # facts that one answer gives evidence for


def look_up(view: View, pattern: Pattern) -> Answer | None:
    ids = view.ids(pattern)
    if ids is None:
        return None
    subject, relation, object = ids
    if subject is not None and relation is not None and object is not None:
        return _yes_or_no(view, (subject, relation, object))
    found = view.match(*ids)
    if relation is None and subject != object:
        found = np.concatenate([found, view.match(object, None, subject)])
    if len(found) == 0:
        return None
    triples: list[Ids] = [(s, r, o) for s, r, o in found.tolist()]
    values, text = _values(view.graph, ids, triples)
    return Answer("known", text, values[0], values, 1.0, _evidence(view, triples[:CITED], holds=True))


def nothing(case: Case) -> Answer:
    """That nothing is known: what was denied of the pattern, or else what in it is new."""
    graph, pattern = case.graph, case.frame.pattern
    ids = case.view.ids(pattern)
    denied = sorted(t for t in graph.denied if all(a in (None, b) for a, b in zip(ids, t, strict=True))) if ids else []
    if denied:
        clauses = generation.listing([wording.clause(graph, triple, holds=False) for triple in denied])
        return Answer("unknown", generation.ended(f"I only know that {clauses}"))
    # Someone else's unconfirmed fact must not give away that a name is known, or how it is spelt.
    strangers = [
        wording.entity_name(graph, key) if graph.entities.find(key) is None else key
        for key in case.strangers
        if case.entity(key) is None
    ]
    is_new = None not in pattern and not case.knows_relation()
    if strangers or is_new:
        return Answer(
            "unknown", wording.never_heard_of(strangers, wording.names(graph, pattern)[1] if is_new else None)
        )
    return Answer("unknown", wording.do_not_know(graph, pattern, like=case.sample_value))


def _yes_or_no(view: View, triple: Ids) -> Answer | None:
    holds = view.holds(triple)
    if holds is None:
        return None
    text = f"{'Yes' if holds else 'No'}. {generation.sentence(wording.clause(view.graph, triple, holds))}"
    return Answer("known", text, holds, [holds], float(holds), _evidence(view, [triple], holds=holds))


def _values(graph: Graph, ids: Blanks, triples: list[Ids]) -> tuple[list[str], str]:
    """What fills the blank, and the text that says so. With more than one blank, the values are whole statements."""
    subject, relation, object = ids
    name = graph.entities.name
    if relation is not None and subject is not None:
        values = [name(triple[2]) for triple in triples]
        return values, generation.sentence(generation.state_all(name(subject), graph.relations.name(relation), values))
    if relation is not None and object is not None:
        values = [name(triple[0]) for triple in triples]
        return values, generation.sentence(
            wording.clause(graph, triples[0]) if len(values) == 1 else generation.listing(values)
        )
    if subject is not None and object is not None:
        values = [graph.relations.name(triple[1]) for triple in triples]
    else:
        values = [wording.clause(graph, triple) for triple in triples]
    return values, _summary(graph, triples)


def _summary(graph: Graph, triples: list[Ids]) -> str:
    """A sentence for each subject and relation."""
    groups: dict[tuple[int, int], list[str]] = {}
    for subject, relation, object in triples:
        groups.setdefault((subject, relation), []).append(graph.entities.name(object))
    shown = list(groups.items())[: generation.LISTED]
    clauses = [generation.state_all(graph.entities.name(s), graph.relations.name(r), v) for (s, r), v in shown]
    if left := len(triples) - sum(len(values) for _, values in shown):
        clauses.append(f"I know {left:,} more {'fact' if left == 1 else 'facts'}")
    return " ".join(map(generation.sentence, clauses))


def _evidence(view: View, triples: list[Ids], *, holds: bool) -> list[Evidence]:
    """One item for each fact and each source that asserts it."""
    graph, table = view.graph, view.graph.assertions
    wanted = codes.encode(triples)
    rows = view.assertions(triples)
    rows = rows[table["holds"][rows] == holds]
    sources: dict[int, dict[str | None, None]] = {}
    for code, sequence in zip(table["code"][rows].tolist(), table["sequence"][rows].tolist(), strict=True):
        origin = graph.origins.of(sequence)
        sources.setdefault(code, {})[origin.source or origin.speaker] = None
    return [
        Evidence(
            "told" if holds else "denied",
            generation.sentence(wording.clause(graph, triple, holds)),
            (graph.fact(triple),),
            source=source,
        )
        for triple, code in zip(triples, wanted.tolist(), strict=True)
        for source in sources.get(code, [None])
    ]
