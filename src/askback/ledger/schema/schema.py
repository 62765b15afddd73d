"""The schema as questions, conflicts and inference read it. It needs no model."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from askback.english.literals import Meaning, Notation
from askback.graph import View
from askback.ledger.records import Records
from askback.ledger.schema import kinds
from askback.ledger.schema.classes import Classes, relations_for_types
from askback.ledger.schema.kinds import ColumnKind
from askback.ledger.schema.stored import ColumnRole, ColumnSpec, StoredTable, StoredTables

T = TypeVar("T")

_VIEWS_REMEMBERED = 4


@dataclass(frozen=True)
class Column:
    type: str
    heading: str  # as in the file
    relation: int | None  # None where no cell is a fact, as in a name or a key
    kind: ColumnKind
    role: ColumnRole
    target: str | None = None  # the type that a link leads to
    single_valued: bool = True
    unit: str | None = None
    spec: ColumnSpec | None = field(default=None, compare=False, repr=False)  # None unless it is from a table


class Schema:
    """Types are tables, and the classes that facts name. What is worked out for a view is kept until a write."""

    def __init__(self, records: Records) -> None:
        self._graph = records.graph
        self._tables = StoredTables(records)
        self._memos: dict[Hashable, dict[Hashable, Any]] = {}  # by what a view adds and hides
        self._memo: dict[Hashable, Any] = {}  # of the latest view
        self._view: View | None = None
        self._written = (-1, -1)
        self._of_tables: dict[Hashable, Any] = {}
        self._settled: dict[int, tuple[int, ColumnKind, Notation]] = {}

    def stored(self) -> StoredTables:
        if self._tables.catch_up():
            self._of_tables.clear()
        return self._tables

    def tables(self, view: View) -> list[str]:
        """The types that are tables."""
        return list(self.stored().by_type)

    def types(self, view: View) -> list[str]:
        return list(dict.fromkeys([*self.stored().by_type, *self._classes(view).by_name]))

    def members(self, view: View, type: str) -> np.ndarray:
        """The ids of a table's rows in the file's order, and of a class's and its subclasses' instances."""

        def find() -> np.ndarray:
            ids = np.concatenate([self._graph.entities.roots(self._rows(type)), self._classes(view).members(type)])
            return ids[np.sort(np.unique(ids, return_index=True)[1])]

        return self._remembered(view, ("members", type), find)

    def types_of(self, view: View, entity: int) -> list[str]:
        """Its tables, then its classes, the narrowest first."""
        keys = self._keys(entity)
        tables = (table.type for table in self.stored().all if any(key in table.rows for key in keys))
        return list(dict.fromkeys([*tables, *self._classes(view).of(entity)]))

    def columns(self, view: View, type: str) -> list[Column]:
        """A table's columns in the file's order, or else a name; then the other relations that its members have."""
        return self._remembered(view, ("columns", type), lambda: self._columns(view, type))

    def kind(self, view: View, relation: int) -> ColumnKind:
        if spec := self._specs().get(relation):
            return "link" if spec.target else spec.kind
        return self._settle(view, relation)[0]

    def cells(self, view: View, column: Column, row: int) -> list[str]:
        """As spelt in the file. For a link, the id or name that the cell held."""
        entities, spec = self._graph.entities, column.spec
        if column.role != "value" and (column.relation is None or column.kind == "link"):
            own = self._own_cells(column.type, row).get(column.heading) if spec else entities.name(row)
            return [own] if own else []
        values = self._values(view, column, row)
        if spec and spec.target:
            return [self._link_cell(view, spec, value) for value in values]
        return [entities.key(id) if spec and "://" not in entities.key(id) else entities.name(id) for id in values]

    def follow(self, view: View, column: Column, row: int) -> list[int]:
        """The things that a row's cell leads to. Where two tables list the same things, that is the row itself."""
        is_own = column.role != "value" and column.target and self._table_with(column.target, row)
        return [row] if is_own else self._values(view, column, row)

    def meaning(self, column: Column | int, spelling: str) -> Meaning:
        """A value of a column or a relation, read in its locale, its date order and its unit."""
        spec = column.spec if isinstance(column, Column) else self._specs().get(column)
        if spec:
            return kinds.meaning(spelling, spec.kind, spec.notation)
        relation = column.relation if isinstance(column, Column) else column
        settled = ("text", Notation()) if relation is None else self._settle(None, relation)
        return kinds.meaning(spelling, *settled)  # type: ignore[arg-type]

    def _remembered(self, view: View, question: Hashable, find: Callable[[], T]) -> T:
        if view is not self._view or self._written[0] != self._graph.sequence:
            state = tuple(view.added), tuple(view.hidden)
            if self._written != (written := (self._graph.sequence, self._graph.version)):
                self._written, self._memos = written, {}
            self._view, self._memo = view, self._memos.pop(state, {})
            self._memos = dict(list(self._memos.items())[1 - _VIEWS_REMEMBERED :]) | {state: self._memo}
        memo = self._memo
        if question not in memo:
            memo[question] = find()
        return memo[question]

    def _classes(self, view: View) -> Classes:
        def find() -> Classes:
            state = "typing", len(self._graph.relations), self._graph.last_note
            if self._of_tables.get("typing", [None])[0] != state:
                self._of_tables["typing"] = state, relations_for_types(view)
            return Classes(view, *self._of_tables["typing"][1])

        return self._remembered(view, "classes", find)

    def _rows(self, type: str) -> np.ndarray:
        """The numbers of the rows' keys, which merging does not change."""
        tables = self.stored().by_type.get(type, [])
        if ("rows", type) not in self._of_tables:
            numbers = (self._graph.entities.number(key) for table in tables for key in table.rows)
            self._of_tables["rows", type] = np.array([number for number in numbers if number is not None], np.int64)
        return self._of_tables["rows", type]

    def _specs(self) -> dict[int | None, ColumnSpec]:
        """For each relation that is a column, how the first table to have it was read."""
        tables = self.stored()
        if "specs" not in self._of_tables:
            specs = [spec for table in tables.all for spec in table.columns if spec.is_fact]
            self._of_tables["specs"] = {self._graph.relations.find_key(spec.heading): spec for spec in reversed(specs)}
        return self._of_tables["specs"]

    def _columns(self, view: View, type: str) -> list[Column]:
        specs: dict[str, ColumnSpec] = {}
        for table in self.stored().by_type.get(type, []):
            specs |= {spec.heading: spec for spec in table.columns if spec.heading not in specs}
        columns = [self._column(type, spec) for spec in specs.values()] or [Column(type, "name", None, "text", "name")]
        # A table of two links is a relation too, which only repeats its rows.
        listed = {column.relation for column in columns} | (self._tables_as_relations() if specs else set())
        relations = _relations_of(view, self.members(view, type))
        return columns + [self._told_column(view, type, id) for id in relations if id not in listed]

    def _tables_as_relations(self) -> set[int | None]:
        if "relations" not in self._of_tables:
            self._of_tables["relations"] = set(map(self._graph.relations.number, self.stored().by_type)) - set(
                self._specs()
            )
        return self._of_tables["relations"]

    def _column(self, type: str, spec: ColumnSpec) -> Column:
        relation = self._graph.relations.find_key(spec.heading) if spec.is_fact else None
        kind: ColumnKind = "link" if spec.target else spec.kind
        declared = None if relation is None else self._graph.declared_single_valued(relation)
        single_valued = spec.single_valued if declared is None else declared
        return Column(
            type, spec.heading, relation, kind, spec.role, spec.target, single_valued, spec.notation.unit, spec
        )

    def _told_column(self, view: View, type: str, relation: int) -> Column:
        if spec := self._specs().get(relation):
            return self._column(type, replace(spec, role="value"))
        kind, notation = self._settle(view, relation)
        target = None
        if kind == "link":
            types = [self.types_of(view, value) for value in self._sample(view, relation)[:10]]
            target = next((name for name in types[0] if all(name in own for own in types if own)), None)
        heading, single_valued = self._graph.relations.name(relation), self._graph.single_valued(relation)
        return Column(type, heading, relation, kind, "value", target, single_valued, notation.unit)

    def _settle(self, view: View | None, relation: int) -> tuple[ColumnKind, Notation]:
        """A relation links if its values are things: they have names, types or facts of their own."""
        count = int(self._graph.counts[relation])
        if count and self._settled.get(relation, (0,))[0] == count:
            return self._settled[relation][1:]
        view, entities = view or self._graph.view(), self._graph.entities
        values = self._sample(view, relation)
        kind, notation = kinds.settle(list(map(entities.name, values)), self._graph.relations.name(relation))
        few = values[:: len(values) // 20 + 1]
        if kind == "text" and 2 * sum(self._is_a_thing(view, value) for value in few) >= max(1, len(few)):
            kind = "link"
        self._settled[relation] = count, kind, replace(notation, decimal=notation.decimal or ".")
        return self._settled[relation][1:]

    def _sample(self, view: View, relation: int) -> list[int]:
        values = np.unique(view.match(None, relation, None)[:, 2])
        return values[:: len(values) // kinds.SAMPLE + 1].tolist()

    def _is_a_thing(self, view: View, entity: int) -> bool:
        entities = self._graph.entities
        is_named = entities.name(entity) != entities.key(entity)
        return is_named or len(view.match(entity, None, None)) > 0 or bool(self.types_of(view, entity))

    def _values(self, view: View, column: Column, row: int) -> list[int]:
        return [] if column.relation is None else view.adjacency.neighbours(row, 2 * column.relation).tolist()

    def _keys(self, entity: int) -> list[str]:
        return list(map(self._graph.entities.key, self._graph.entities.members(entity)))

    def _table_with(self, type: str, row: int) -> tuple[StoredTable, str] | None:
        tables = self.stored().by_type.get(type, [])
        return next(((table, key) for key in self._keys(row) for table in tables if key in table.rows), None)

    def _own_cells(self, type: str, row: int) -> dict[str, str]:
        found = self._table_with(type, row)
        return found[0].own_cells(found[1]) if found else {}

    def _link_cell(self, view: View, spec: ColumnSpec, value: int) -> str:
        own = self._own_cells(spec.target or "", value)
        cells = [own[heading] for heading in spec.target_headings if own.get(heading)]
        if not cells and (relation := self._graph.relations.find_key(spec.target_headings[0])) is not None:
            cells = list(map(self._graph.entities.key, view.adjacency.neighbours(value, 2 * relation)[:1]))
        return " ".join(cells) or self._graph.entities.key(value)


def _relations_of(view: View, subjects: np.ndarray) -> list[int]:
    adjacency = view.adjacency
    starts, degrees = adjacency.start[subjects], adjacency.end[subjects] - adjacency.start[subjects]
    places = np.arange(degrees.sum()) + np.repeat(starts + degrees - np.cumsum(degrees), degrees)
    steps = np.flatnonzero(np.bincount(adjacency.edges[places] >> 32))
    return (steps[steps % 2 == 0] // 2).tolist()
