"""What a view shows of its entities, relations and facts."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from askback.english import literals
from askback.english.literals import Meaning, Quantity
from askback.entries import Kind
from askback.formats import OBSERVATION
from askback.formats.faq import Pair
from askback.graph import Graph, View, codes, fold
from askback.ledger import Records, forgetting
from askback.ledger.schema import Column, Schema
from askback.values import Fact, Triple

SHORT = 40  # characters of a value that fits in a summary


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
class Cell:
    text: str
    key: str | None  # of the entity that it leads to


@dataclass(frozen=True, slots=True)
class DatedFact:
    fact: Fact
    since: str | None
    until: str | None
    state: str  # ended, holds or upcoming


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


def summary(schema: Schema, view: View, id: int) -> str:
    """Its type and its first few facts, which tell it from a namesake."""
    entities, relations = view.graph.entities, view.graph.relations
    types = schema.types_of(view, id)[:1]
    facts = [(relations.name(r), entities.name(value)) for _, r, value in view.match(id, None, None)[:10].tolist()]
    short = [f"{relation}: {value}" for relation, value in facts if len(value) <= SHORT and value not in types]
    return " · ".join([*types, *short[:3]])


def namesakes(view: View, id: int) -> list[int]:
    entities = view.graph.entities
    return [other for other in entities.named(entities.name(id)) if other != id and view.degree(other)]


def cells(schema: Schema, view: View, column: Column, row: int) -> list[Cell]:
    """A link is shown as the name of what it leads to, and a row's name or key leads to the row."""
    entities = view.graph.entities
    if column.kind == "link":
        return [Cell(entities.name(id), entities.key(id)) for id in schema.follow(view, column, row)]
    return [
        Cell(text, None if column.role == "value" else entities.key(row)) for text in schema.cells(view, column, row)
    ]


def sorted_rows(schema: Schema, view: View, column: Column, *, descending: bool) -> list[int]:
    """The members of a column's type, in the order of what their cells mean. Those with no such value come last."""
    rows = schema.members(view, column.type).tolist()
    texts = {row: found[0].text for row in rows if (found := cells(schema, view, column, row))}
    values: dict[int, Any] = {row: fold(text) for row, text in texts.items()}
    if column.kind not in ("text", "link"):
        meanings = {row: schema.meaning(column, text) for row, text in texts.items()}
        unit = next((one.unit for one in meanings.values() if isinstance(one, Quantity)), None)
        values = {row: _ordinal(meaning, unit) for row, meaning in meanings.items()}
    given = sorted((row for row in rows if values.get(row) is not None), key=values.__getitem__, reverse=descending)
    return given + [row for row in rows if values.get(row) is None]


def _ordinal(meaning: Meaning, unit: str | None) -> float | str | None:
    """Dates and flags are in order as text."""
    if isinstance(meaning, Quantity):
        return literals.convert(meaning, unit)
    return None if meaning is None else str(meaning)


def best_connected(view: View) -> np.ndarray:
    """Every entity that has a fact, those with the most first."""
    degrees = view.adjacency.end - view.adjacency.start
    return np.array(
        without_observations(view, np.argsort(-degrees, kind="stable")[: np.count_nonzero(degrees)].tolist())
    )


def without_observations(view: View, ids: Iterable[int]) -> list[int]:
    """An observation's text is the object of a fact, but it is no thing."""
    relation = view.graph.relations.find_key(OBSERVATION)
    texts = set() if relation is None else set(view.match(None, relation, None)[:, 2].tolist())
    return [id for id in ids if id not in texts or len(view.match(id, None, None))]


def relations(graph: Graph) -> list[Relation]:
    """Those with shared facts, the largest first."""
    used = np.argsort(-graph.counts, kind="stable")[: np.count_nonzero(graph.counts)].tolist()
    key, name = graph.relations.key, graph.relations.name
    return [Relation(key(id), name(id), int(graph.counts[id]), graph.single_valued(id)) for id in used]


def facts_about(view: View, id: int) -> np.ndarray:
    """The facts that an entity is the subject of, then those that it is the object of; shape (n, 3)."""
    incoming = view.match(None, None, id)
    return np.concatenate([view.match(id, None, None), incoming[incoming[:, 0] != id]])


def timeline(view: View, id: int) -> list[DatedFact]:
    """An entity's facts that have a start or an end, the latest first."""
    dated = dict.fromkeys([*view.dated(id, None, None), *view.dated(None, None, id)])
    found = []
    for triple, period in sorted(dated, key=lambda item: (item[1].start, item[1].end), reverse=True):
        state = "holds" if view.moment in period else "upcoming" if period.start > view.moment else "ended"
        found.append(DatedFact(view.graph.fact(triple), period.since, period.until, state))
    return found


def statements(records: Records, view: View, fact: Triple) -> list[str]:
    """The sentences, passages and pairs that a fact was read from."""
    ids = view.ids(fact)
    about = [] if ids is None else view.graph.assertions["about"][view.assertions(np.array([ids]))]
    wholes = (whole for whole in forgetting.wholes_of(records.ledger, about) if not whole.about)
    return [f"{one.first} {'; '.join(Pair.of(one).answers)}" if one.kind == Kind.PAIR else one.first for one in wholes]


def neighbourhood(view: View, id: int, size: int) -> list[Fact]:
    """A few of an entity's facts, to draw. Its relations take turns, so that a large one hides no other."""
    triples = facts_about(view, id)
    steps = 2 * triples[:, 1] + (triples[:, 0] != id)
    _, firsts, groups = np.unique(steps, return_index=True, return_inverse=True)
    turns = np.arange(len(triples)) - firsts[groups]
    return view.graph.facts(triples[np.sort(np.argsort(turns, kind="stable")[:size])])


def with_sources(view: View, triples: np.ndarray) -> list[SourcedFact]:
    """Of a fact that awaits confirmation, a speaker learns only that they said it themselves."""
    graph, table = view.graph, view.graph.assertions
    wanted = codes.encode(triples)
    sources: dict[int, dict[str, None]] = {code: {} for code in wanted.tolist()}
    for row in view.assertions(triples).tolist():
        origin = graph.origins.of(table["sequence"][row])
        if (source := origin.source or origin.speaker) and table["holds"][row] == bool(
            view.holds(codes.ids_of(table["code"].item(row)))
        ):
            sources[int(table["code"][row])][source] = None
    pairs = zip(codes.as_ids(wanted), wanted.tolist(), strict=True)
    return [SourcedFact(graph.fact(triple), list(sources[code]), triple not in view.added) for triple, code in pairs]


def sources_of(view: View, facts: Iterable[Fact]) -> list[str]:
    triples = np.array(list(filter(None, map(view.ids, facts))), np.int64).reshape(-1, 3)
    return [source for one in with_sources(view, triples) for source in one.sources]


def written(graph: Graph, start: int, end: int) -> tuple[np.ndarray, np.ndarray]:
    """The facts that the entries from `start` to `end` told, and those that they retracted; each of shape (n, 3)."""
    table = graph.assertions
    told, retracted = (
        table["holds"] & (table[name] >= start) & (table[name] <= end) for name in ("sequence", "retraction")
    )
    return codes.decode(table["code"][told]), codes.decode(table["code"][retracted])


def names_in(graph: Graph, facts: Iterable[tuple[str | None, ...]]) -> dict[str, str]:
    """The name of each key in some facts or patterns, where it is not the key itself."""
    names = {}
    for fact in facts if graph.labels.of_key else ():
        for vocabulary, key in zip((graph.entities, graph.relations, graph.entities), fact, strict=True):
            if key is not None and (id := vocabulary.find_key(key)) is not None and vocabulary.name(id) != key:
                names[key] = vocabulary.name(id)
    return names
