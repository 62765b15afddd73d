"""The rows that fit a query's conditions."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from askback.english.literals import Quantity
from askback.errors import InputError
from askback.graph import Ids
from askback.query import chains, comparison, periods
from askback.query.catalog import FEW, Catalog, Step
from askback.query.chains import Chains
from askback.query.comparison import Operand
from askback.query.logical_form import Condition, Either, Field, Query

HOLDERS_SAMPLED = 20
_COMPARING = ("=", "!=", "<", "<=", ">", ">=")


@dataclass
class Filter:
    catalog: Catalog
    query: Query
    subquery: Callable[[Query], list[Operand]]
    passed: list[Chains] = field(default_factory=list)  # for each condition, the chains that met it
    tested: list[Chains] = field(default_factory=list)  # and all that it looked at
    incomparable: set[int] = field(default_factory=set)  # rows whose values could not be compared
    _seeds: dict[Condition, Chains] = field(default_factory=dict)

    def rows(self) -> np.ndarray:
        parts = [part.any if isinstance(part, Either) else (part,) for part in self.query.where]
        parts = [part for part in parts if not any(one.aggregate for one in part)]
        rows = self._candidates(parts)
        for part in sorted(parts, key=lambda part: part[0].op != "="):
            rows = rows[np.isin(rows, np.concatenate([rows[:0], *(self._fitting(rows, one) for one in part)]))]
        return rows

    def reasons(self, row: int) -> list[Ids]:
        """The facts by which a row fits."""
        return [
            fact for met in self.passed for one in met.nodes[met.rows == row][:1] for fact in met.facts(one.tolist())
        ]

    def operands(self, condition: Condition) -> list[Operand]:
        if not isinstance(condition.value, str):
            return self.subquery(condition.value) if isinstance(condition.value, Query) else []
        given = comparison.operand(condition.value, entities_called(self.catalog, condition.value))
        step = next(reversed(self.catalog.steps(self.query.type, condition.path)), None)
        if step and step.column.type and step.column.kind == "date" and condition.op in _COMPARING:
            return [given if condition.aggregate == "count" else self._as_time(given, step)]
        return [given]

    def _as_time(self, given: Operand, step: Step) -> Operand:
        """1/4/2020 is read in the order that the column's own dates have."""
        given = given._replace(meaning=given.meaning or self.catalog.schema.meaning(step.column, given.text))
        if not (given.entities or periods.span(given.text, given.meaning) or periods.lacks_a_year(given.text)):
            raise InputError(
                f"{step.column.heading} holds dates, and {given.text!r} is no date, or may be either of two. "
                "Write it as 2021-03-25, 2021-03, Q1 2021 or 2021."
            )
        return given

    def _candidates(self, parts: list[tuple[Condition, ...]]) -> np.ndarray:
        """Walking back from a named entity is cheaper than testing every row."""
        catalog, type = self.catalog, self.query.type
        for part in parts:
            seeds = [seed for seed in map(self._seed, part) if seed is not None]
            if part and len(seeds) == len(part):
                rows = np.unique(np.concatenate(seeds))
                return rows if type is None else rows[np.isin(rows, catalog.members(type))]
        if type is not None:
            return catalog.members(type)
        absent = {one.path for one in self.query.conditions if one.op == "missing"}
        firsts = [catalog.steps(None, path)[0] for path in self.query.paths if path and path not in absent]
        steps = {step.number for step in firsts}
        for step in (catalog.steps(None, path)[0] for path in absent if path and not firsts):
            # With no type to say who should have it, take those that have what its holders have.
            for holder in catalog.edges(step.number // 2, step.backward)[0][:HOLDERS_SAMPLED].tolist():
                steps.update(one for one in (catalog.view.adjacency.of_node(holder) >> 32).tolist() if one % 2 == 0)
        if not any(self.query.paths):
            raise InputError("Say which rows the query is about: give it a type, or a condition on a relation.")
        return np.unique(
            np.concatenate([np.zeros(0, np.int64), *(catalog.edges(s // 2, bool(s % 2))[0] for s in steps)])
        )

    def _seed(self, condition: Condition) -> np.ndarray | None:
        steps = self.catalog.steps(self.query.type, condition.path)
        if condition.op != "=" or not isinstance(condition.value, str) or _is_cell(steps):
            return None
        [given] = self.operands(condition)
        ends = np.array(sorted(given.entities), np.int64)
        is_value = bool(steps) and not steps[-1].backward and not steps[-1].target
        if is_value and (not given.entities or given.meaning is not None):  # 7 may be spelt 7.0, and 2021 is a span
            ends = np.unique(self.catalog.edges(steps[-1].number // 2, True)[0])
            ends = ends[np.array(self._verdicts(ends.tolist(), steps, condition), np.bool_)]
        self._seeds[condition] = Chains(steps, chains.walk(self.catalog, ends, chains.back(steps)).nodes[:, ::-1])
        return self._seeds[condition].rows

    def _fitting(self, rows: np.ndarray, condition: Condition) -> np.ndarray:
        catalog, op = self.catalog, condition.op
        if isinstance(condition.value, Field):
            return self._compared(rows, condition, condition.value)
        steps = catalog.steps(self.query.type, condition.path)
        seeded = (
            self._seeds.get(condition) if len(rows) > FEW else None
        )  # onward from many rows, a hub would multiply them
        found = chains.walk(catalog, rows, steps) if seeded is None else seeded.where(np.isin(seeded.rows, rows))
        ends, places = np.unique(found.ends, return_inverse=True)
        if op in ("present", "missing"):
            verdicts = [self._is_present(end, found.last) for end in ends.tolist()]
        else:
            verdicts = self._verdicts(ends.tolist(), found.steps, condition)
        met = found.where(np.array([verdict is True for verdict in verdicts], np.bool_)[places])
        unsure = found.where(np.array([verdict is None for verdict in verdicts], np.bool_)[places])
        self.incomparable.update(np.setdiff1d(unsure.rows, met.rows).tolist())
        self.tested.append(found)
        if op not in ("!=", "missing"):
            self.passed.append(met)
            return met.rows
        self.passed.append(found)
        # An empty cell is not known to differ. But a row that no other row links to has none of them that is equal.
        is_closed = any(step.backward and step.column.type for step in found.steps)
        is_closed |= op == "missing" and not self._says_no(found.last)
        if self.query.type and not is_closed:
            self.incomparable.update(np.setdiff1d(rows, found.rows).tolist())
        return np.setdiff1d(rows if is_closed else found.rows, met.rows)

    def _compared(self, rows: np.ndarray, condition: Condition, other: Field) -> np.ndarray:
        """With another field of the same row."""
        catalog, op = self.catalog, "=" if condition.op == "!=" else condition.op
        ours, theirs = (
            chains.walk(catalog, rows, catalog.steps(self.query.type, one.path)) for one in (condition, other)
        )

        def values(found: Chains, row: int) -> list[Operand]:
            ends = (chain[-1] for chain in found.of_row.get(row, ()))
            return [Operand(catalog.text(end, found.last), catalog.meaning(end, found.last)) for end in ends]

        fitting = []
        for row in rows.tolist():
            verdicts = {
                comparison.compare(a.text, a.meaning, op, b) for a in values(ours, row) for b in values(theirs, row)
            }
            if verdicts <= {None}:
                self.incomparable.add(row)
            elif (True in verdicts) != (condition.op == "!="):
                fitting.append(row)
        self.tested += [ours, theirs]
        self.passed += [ours, theirs]
        return np.array(fitting, rows.dtype)

    def _says_no(self, step: Step | None) -> bool:
        """Whether it is a flag that is off in so many words, so that an empty cell is neither."""
        if not step or not step.column.type or step.column.kind != "flag" or step.column.relation is None:
            return False
        values = np.unique(self.catalog.edges(step.column.relation, False)[1]).tolist()
        return any(self.catalog.meaning(value, step) is False for value in values)

    def _is_present(self, end: int, step: Step | None) -> bool | None:
        """A flag that is not on counts as missing, and so does a cell that says "none"."""
        if step and step.column.type and not step.backward and step.column.kind in ("flag", "text"):
            text, meaning = self.catalog.text(end, step), self.catalog.meaning(end, step)
            return meaning is True if step.column.kind == "flag" else text.lower() not in ("", "none")
        if step is None or step.backward or (step.column.kind != "flag" and not _is_cell((step,))):
            return True
        return self.catalog.text(end, step) != "" and self.catalog.meaning(end, step) not in (False, Quantity(0))

    def _verdicts(self, ends: list[int], steps: tuple[Step, ...], condition: Condition) -> list[bool | None]:
        catalog, step, op = self.catalog, steps[-1] if steps else None, "=" if condition.op == "!=" else condition.op
        operands, is_cell = self.operands(condition), _is_cell(steps)
        named = frozenset().union(*(given.entities for given in operands))
        if op == "=" and not is_cell and all(given.entities and given.meaning is None for given in operands):
            return [end in named for end in ends]
        verdicts: list[bool | None] = []
        for end in ends:
            text, meaning = catalog.text(end, step), catalog.meaning(end, step)
            each = [comparison.compare(text, meaning, op, given) for given in operands]
            if op == "=":
                verdicts.append(any(each) or (end in named and not is_cell))
            else:
                verdicts.append(None if None in each or not each else all(each))
        return verdicts


def entities_called(catalog: Catalog, text: str) -> list[int]:
    """The entity with this key or, failing that, all with this name."""
    entities = catalog.graph.entities
    id = entities.find_key(text)
    return [id for id in (entities.named(text) if id is None else [id]) if catalog.view.knows(id)]


def _is_cell(steps: tuple[Step, ...]) -> bool:
    """Whether the path ends in a row's name or key, which is text of the row and no entity of its own."""
    return bool(steps) and steps[-1].column.relation is None and not steps[-1].target
