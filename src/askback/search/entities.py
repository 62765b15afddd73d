"""What a view shows of its entities, relations and facts."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from askback.graph import Graph, View, codes
from askback.values import Event, Fact


@dataclass(frozen=True, slots=True)
class Entity:
    key: str
    name: str
    other_names: list[str]
    merged: list[str]  # the keys that `unmerge` can part from it
    description: str
    facts: int


@dataclass(frozen=True, slots=True)
class Relation:
    key: str
    name: str
    facts: int
    single_valued: bool


@dataclass(frozen=True, slots=True)
class SourcedFact:
    fact: Fact
    sources: list[str]  # each file, source or speaker that asserts it
    confirmed: bool  # false while it serves only the speaker whose view this is


def describe(view: View, id: int) -> Entity:
    entities = view.graph.entities
    name, *other_names = entities.names(id)
    merged = [entities.key(number) for number in entities.children(id)]
    return Entity(entities.key(id), name, other_names, merged, entities.description(id), view.degree(id))


def best_connected(view: View) -> np.ndarray:
    """Every entity that has a fact, those with the most first."""
    degrees = view.adjacency.end - view.adjacency.start
    return np.argsort(-degrees, kind="stable")[: np.count_nonzero(degrees)]


def relations(graph: Graph) -> list[Relation]:
    """Those with shared facts, the largest first."""
    used = np.argsort(-graph.counts, kind="stable")[: np.count_nonzero(graph.counts)].tolist()
    key, name = graph.relations.key, graph.relations.name
    return [Relation(key(id), name(id), int(graph.counts[id]), graph.single_valued(id)) for id in used]


def facts_about(view: View, id: int) -> np.ndarray:
    """The facts that an entity is the subject of, then those that it is the object of; shape (n, 3)."""
    incoming = view.match(None, None, id)
    return np.concatenate([view.match(id, None, None), incoming[incoming[:, 0] != id]])


def neighbourhood(view: View, id: int, size: int) -> list[Fact]:
    """A few of an entity's facts, to draw. Its relations take turns, so that a large one hides no other."""
    triples = facts_about(view, id)
    steps = 2 * triples[:, 1] + (triples[:, 0] != id)
    _, firsts, groups = np.unique(steps, return_index=True, return_inverse=True)
    turns = np.arange(len(triples)) - firsts[groups]
    return view.graph.facts(triples[np.sort(np.argsort(turns, kind="stable")[:size])])


def with_sources(view: View, triples: np.ndarray, speaker: str | None) -> list[SourcedFact]:
    """Of a fact that awaits confirmation, a speaker learns only that they said it themselves."""
    graph, table = view.graph, view.graph.assertions
    wanted = codes.encode(triples)
    rows = table.rows_of(wanted)
    rows = rows[(table["retraction"][rows] == 0) & table["holds"][rows]]
    sources: dict[int, dict[str, None]] = {code: {} for code in wanted.tolist()}
    for row in rows.tolist():
        origin = graph.origins.of(table["sequence"][row])
        if (source := origin.source or origin.speaker) and (origin.speaker == speaker or not table["awaits"][row]):
            sources[int(table["code"][row])][source] = None
    pairs = zip(codes.as_ids(wanted), sources.values(), strict=True)
    return [SourcedFact(graph.fact(triple), list(found), triple not in view.added) for triple, found in pairs]


def public_history(graph: Graph, events: list[Event], speaker: str) -> list[Event]:
    """A speaker's own events, and those that agree with what everyone is told. No one else's unconfirmed word."""
    shared = graph.view()

    def is_public(event: Event) -> bool:
        ids = shared.ids(event.fact)
        holds = None if ids is None else shared.holds(ids)  # type: ignore[arg-type]
        return holds is not None and event.action != ("denied" if holds else "told")

    return [event for event in events if event.speaker == speaker or is_public(event)]


def names_in(graph: Graph, facts: Iterable[tuple[str | None, ...]]) -> dict[str, str]:
    """The name of each key in some facts or patterns, where it is not the key itself."""
    names = {}
    for fact in facts if graph.labels.of_key else ():
        for vocabulary, key in zip((graph.entities, graph.relations, graph.entities), fact, strict=True):
            if key is not None and (id := vocabulary.find_key(key)) is not None and vocabulary.name(id) != key:
                names[key] = vocabulary.name(id)
    return names
