"""One view's tables and relations in one form: a relation that belongs to no table is a column of any entity."""

from collections.abc import Callable, Hashable, Sequence
from datetime import date
from difflib import get_close_matches
from functools import wraps
from inspect import unwrap
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

import numpy as np

from askback.english import literals
from askback.english.literals import Meaning
from askback.errors import InputError
from askback.graph import View
from askback.graph.names import fold_relation
from askback.ledger.schema import Column, Schema
from askback.ledger.schema.classes import relations_for_types
from askback.ledger.schema.kinds import ColumnKind
from askback.query.logical_form import Path

P = ParamSpec("P")
T = TypeVar("T")

UNTYPED = ""  # the type of a column that belongs to no table
_KINDS: list[tuple[type, ColumnKind]] = [(bool, "flag"), (date, "date"), (literals.Quantity, "number")]
MOST_FOLLOWED = 100  # changed facts; after more, the graph is scanned afresh
FEW = 32  # nodes that are quicker to follow one by one


class Step(NamedTuple):
    column: Column
    backward: bool = False

    @property
    def name(self) -> str:
        """As a path spells it."""
        column = self.column
        if not self.backward:
            return column.heading
        return f"^{column.type}.{column.heading}" if column.type else f"^{column.heading}"

    @property
    def target(self) -> str | None:
        return (self.column.type or None) if self.backward else self.column.target

    @property
    def number(self) -> int:
        """As the graph's edges have it: 2r from subject to object, and 2r + 1 back. Not for a name or a key."""
        assert self.column.relation is not None
        return 2 * self.column.relation + self.backward

    @property
    def reversed(self) -> "Step":
        return Step(self.column, not self.backward)


def memoised(method: Callable[Concatenate[Any, P], T]) -> Callable[Concatenate[Any, P], T]:
    """Keeps a function's results in the catalog that is its first argument."""

    @wraps(method)
    def remembering(catalog: Any, /, *arguments: P.args, **_: P.kwargs) -> T:
        key = method, *arguments
        if key not in catalog.memo:
            catalog.memo[key] = method(catalog, *arguments, **_)
        return catalog.memo[key]

    return remembering


class Catalog:
    """Like its view, it is good until the next write."""

    def __init__(self, view: View, schema: Schema) -> None:
        self.view, self.graph, self.schema = view, view.graph, schema
        self.memo: dict[tuple[Hashable, ...], Any] = {}
        self._version, self._overlay = view.graph.version, {*view.added, *view.hidden}
        self._regroupings = view.graph.entities.regroupings, view.graph.relations.regroupings

    def inherit(self, earlier: "Catalog") -> None:
        """Take over the scans of a catalog from before some writes, but for the relations that those touched."""
        if earlier._regroupings != self._regroupings or self._version - earlier._version > MOST_FOLLOWED:
            return
        written = self.graph.changes(earlier._version)[0][:, 1].tolist()
        touched = {*written, *(relation for _, relation, _ in self._overlay ^ earlier._overlay)}
        scans = [unwrap(Catalog.edges), unwrap(Catalog._facts)]
        self.memo |= {
            key: kept for key, kept in earlier.memo.copy().items() if key[0] in scans and key[1] not in touched
        }
        if (known := earlier.memo.get(key := (unwrap(Catalog.examples),))) is not None:
            stale = {
                one for one in touched if one not in known or not self.view.holds((known[one][0], one, known[one][1]))
            }
            fresh = {one: (first[0], first[2]) for one in stale for first in self._facts(one)[:1].tolist()}
            self.memo[key] = dict(sorted(({one: known[one] for one in known.keys() - stale} | fresh).items()))

    @memoised
    def tables(self) -> list[str]:
        return self.schema.tables(self.view)

    @memoised
    def members(self, type: str) -> np.ndarray:
        return np.unique(self.schema.members(self.view, type))

    @memoised
    def columns(self, type: str) -> list[Column]:
        """Of a table, only its file's: a relation told later may be told of others than its rows."""
        columns = self.schema.columns(self.view, type)
        return [column for column in columns if column.spec or type not in self.tables()]

    @memoised
    def untyped(self, relation: int) -> Column:
        """Its kind is that of its example, which costs no scan."""
        graph, example = self.graph, self.examples().get(relation)
        meaning = literals.parse(graph.entities.name(example[1])) if example else None
        kind: ColumnKind = next((kind for sort, kind in _KINDS if isinstance(meaning, sort)), "text")
        return Column(
            UNTYPED, graph.relations.key(relation), relation, kind, "value", None, graph.single_valued(relation)
        )

    @memoised
    def examples(self) -> dict[int, tuple[int, int]]:
        """The ends of the first fact of each relation that has one."""
        triples = self.view.match(None, None, None)
        first = np.full(len(self.graph.relations), -1)
        first[triples[::-1, 1]] = np.arange(len(triples))[::-1]
        return {relation: (subject, object) for subject, relation, object in triples[first[first >= 0]].tolist()}

    @memoised
    def typing(self) -> set[int]:
        """The relations that give a thing's type, or a type's wider type."""
        return {relation for some in relations_for_types(self.view) for relation in some}

    def is_member(self, entity: int, type: str) -> bool:
        members = self.members(type)
        return bool((at := members.searchsorted(entity)) < len(members) and members[at] == entity)

    def type_named(self, name: str) -> str:
        types = self.schema.types(self.view)
        return types[_position(name, types, "type")]

    @memoised
    def steps(self, type: str | None, path: Path) -> tuple[Step, ...]:
        steps = []
        for name in path:
            steps.append(self._step(type, name))
            type = steps[-1].target
        return tuple(steps)

    def follow(self, nodes: np.ndarray, step: Step) -> tuple[np.ndarray, np.ndarray]:
        """Where a step leads from each node: positions in `nodes`, and ends. A name or a key leads to its own row."""
        relation = step.column.relation
        if relation is None:
            index, ends = np.arange(len(nodes)), nodes
        elif len(nodes) <= FEW:
            found = [self.view.adjacency.neighbours(node, 2 * relation + step.backward) for node in nodes.tolist()]
            index = np.repeat(np.arange(len(nodes)), [len(some) for some in found])
            ends = np.concatenate([nodes[:0], *found])
        else:
            sources, targets = self.edges(relation, step.backward)
            first, last = sources.searchsorted(nodes), sources.searchsorted(nodes, "right")
            index = np.repeat(np.arange(len(nodes)), last - first)
            ends = targets[np.arange(len(index)) + (last - np.cumsum(last - first))[index]]
        if step.target and (step.backward or relation is None):  # tables may share a heading
            fits = np.isin(ends, self.members(step.target))
            return index[fits], ends[fits]
        return index, ends

    @memoised
    def edges(self, relation: int, backward: bool) -> tuple[np.ndarray, np.ndarray]:
        """A relation's sources, in order, and their targets."""
        triples = self._facts(relation)
        sources, targets = (triples[:, 2], triples[:, 0]) if backward else (triples[:, 0], triples[:, 2])
        order = np.argsort(sources, kind="stable")
        return sources[order], targets[order]

    def text(self, node: int, step: Step | None) -> str:
        """What a node is called, having been reached by a step."""
        if step and step.column.relation is None and not step.target:
            return next(iter(self.schema.cells(self.view, step.column, node)), "")
        return self.graph.entities.name(node)

    def meaning(self, node: int, step: Step | None) -> Meaning:
        if step is None or step.backward or step.target:
            return None
        column = step.column
        return self.schema.meaning(
            column if column.type or column.relation is None else column.relation, self.text(node, step)
        )

    @memoised
    def _facts(self, relation: int) -> np.ndarray:
        return self.view.match(None, relation, None)

    def _step(self, type: str | None, name: str) -> Step:
        steps = [] if type is None else [Step(column) for column in self.columns(type)]
        if name.startswith("^") and "." in name:
            steps += [Step(c, True) for table in self.tables() for c in self.columns(table)]
        for fold in (str, fold_relation):
            if step := next((step for step in steps if fold(step.name) == fold(name)), None):
                return step
        relation = self.graph.relations.find(name.removeprefix("^"))
        if relation is not None and self.view.knows_relation(relation):
            return Step(self.untyped(relation), name.startswith("^"))
        return steps[_position(name, [step.name for step in steps], f"column of {type}" if type else "relation")]


def _position(name: str, names: Sequence[str], what: str) -> int:
    if name in names:
        return names.index(name)
    if fold_relation(name) in (folded := list(map(fold_relation, names))):
        return folded.index(fold_relation(name))
    close = get_close_matches(name, names, 1)
    hint = f"Did you mean {close[0]!r}?" if close else "The schema lists those that there are."
    raise InputError(f"No {what} is called {name!r}. {hint}")
