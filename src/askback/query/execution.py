"""Runs a query on stored facts. Nothing here is inferred."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from itertools import islice
from statistics import fmean
from typing import NamedTuple

import numpy as np

from askback.english.literals import Meaning, Quantity
from askback.graph import Ids, fold
from askback.query import chains, comparison, periods
from askback.query.catalog import Catalog
from askback.query.chains import Chains
from askback.query.comparison import Operand
from askback.query.filtering import Filter, entities_called
from askback.query.logical_form import Condition, Either, Field, Query

CITED = 20  # rows of a group whose facts are shown


class Value(NamedTuple):
    text: str
    entity: int | None = None  # None for a figure that was worked out
    figure: Meaning = None


@dataclass
class Result:
    """`groups[i]` are the rows of the base behind `table[i]`, whose cells hold the values of each selected field."""

    filter: Filter
    groups: list[list[int]] = field(default_factory=list)
    table: list[list[list[Value]]] = field(default_factory=list)
    walked: dict[tuple[str, ...], Chains] = field(default_factory=dict)
    incomparable: set[int] = field(default_factory=set)  # rows left out, as their values are of another sort or unit
    ranked: int = 0  # how many were compared for the order
    is_alphabetical: bool = False  # that order

    @property
    def values(self) -> list[Value]:
        """The distinct values of the first field."""
        return list(dict.fromkeys(value for row in self.table for value in row[0]))

    def facts(self, place: int) -> list[Ids]:
        """What one row of the table rests on."""
        found = []
        for row in self.groups[place][:CITED]:
            found += self.filter.reasons(row)
            for walked in self.walked.values():
                found += (fact for chain in walked.of_row.get(row, [])[:CITED] for fact in walked.facts(chain))
        return list(dict.fromkeys(found))


class _Group(NamedTuple):
    rows: list[int]
    end: int | None = None  # what they were grouped by, which may be one of several that a row has


def run(catalog: Catalog, query: Query) -> Result:
    return _Run(catalog, query).result()


class _Run:
    def __init__(self, catalog: Catalog, query: Query) -> None:
        self._catalog, self._query = catalog, query
        self._result = Result(Filter(catalog, query, partial(_operands, catalog)))
        self._left_out = [id for text in query.without for id in entities_called(catalog, text)]
        self._rows = self._result.filter.rows()
        if self._left_out and not any(one.path for one in query.select):
            self._rows = np.setdiff1d(self._rows, self._left_out)

    def result(self) -> Result:
        query, result = self._query, self._result
        for one in query.select:  # even if no row is left to select from
            self._walked(one.path)
        groups = [group for group in self._groups() if all(self._passes(group, part) for part in query.where)]
        if query.order_by:
            groups = self._ranked(groups, query.order_by)
        elif query.limit or query.offset:
            groups = groups[query.offset :][: query.limit]
        if query.group_by is None and any(one.aggregate for one in query.select):
            groups = [_Group([row for group in groups for row in group.rows])]
        for group in groups:
            cells = [self._values(group, one) for one in query.select]
            if any(cells):
                result.groups.append(group.rows)
                result.table.append(cells)
        result.incomparable |= result.filter.incomparable
        return result

    def _walked(self, path: tuple[str, ...]) -> Chains:
        if path not in self._result.walked:
            found = chains.walk(self._catalog, self._rows, self._catalog.steps(self._query.type, path))
            self._result.walked[path] = found.where(~np.isin(found.ends, self._left_out)) if self._left_out else found
        return self._result.walked[path]

    def _groups(self) -> list[_Group]:
        if self._query.group_by is None:
            return [_Group([row]) for row in self._rows.tolist()]
        (found, *others), groups = map(self._walked, self._query.grouping), dict[object, _Group]()
        for row, end in dict.fromkeys(zip(found.rows.tolist(), found.ends.tolist(), strict=True)):
            beside = (frozenset(chain[-1] for chain in other.of_row.get(row, ())) for other in others)
            period = self._period(end, found)
            groups.setdefault((period or end, *beside), _Group([], None if period else end)).rows.append(row)
        if self._query.type and not any(step.backward for step in found.steps):  # an empty cell is in no group
            self._result.incomparable.update(np.setdiff1d(self._rows, found.rows).tolist())
        order = sorted(groups, key=str) if self._query.grain else groups
        return [groups[key] for key in order]

    def _period(self, end: int, found: Chains) -> str | None:
        grain = self._query.grain
        moment = self._catalog.meaning(end, found.last) if grain else None
        return periods.name(moment, grain) if grain and isinstance(moment, date) else None

    def _values(self, group: _Group, one: Field | Condition) -> list[Value]:
        catalog, found = self._catalog, self._walked(one.path)
        # A value counts once for each row that owns it, however many chains lead there.
        by = self._query.group_by or ()
        end = group.end if one.path[: len(by)] == by else None
        own = ((row, chain) for row in group.rows for chain in found.of_row.get(row, ()))
        owner = 0 if isinstance(one, Field) and one.per_row else max(0, len(one.path) - 1)
        owned = {(chain[owner], chain[-1]): row for row, chain in own if end is None or chain[len(by)] == end}
        ends = list(dict.fromkeys(end for _, end in owned))
        if ends and not one.aggregate and one.path == self._query.group_by and (name := self._period(ends[0], found)):
            return [Value(name, None, catalog.meaning(ends[0], found.last))]
        if one.aggregate is None:
            return [Value(text, end) for end in ends if (text := catalog.text(end, found.last))]
        if one.aggregate == "count":
            return [Value(str(len(ends)), None, Quantity(len(ends)))]
        meanings = [catalog.meaning(end, found.last) for _, end in owned]
        numbers, unit = comparison.on_one_scale(meanings)
        self._result.incomparable.update(row for row, n in zip(owned.values(), numbers, strict=True) if n is None)
        usable = [(number, end) for number, (_, end) in zip(numbers, owned, strict=True) if number is not None]
        if usable and one.aggregate in ("min", "max"):
            _, end = (min if one.aggregate == "min" else max)(usable)
            return [Value(catalog.text(end, found.last), end)]
        if not usable or not isinstance(catalog.meaning(usable[0][1], found.last), Quantity):
            return []
        figure = (sum if one.aggregate == "sum" else fmean)([number for number, _ in usable])
        return [Value(_written(figure, unit), None, Quantity(figure, unit))]

    def _meaning(self, value: Value, path: tuple[str, ...]) -> Meaning:
        return value.figure if value.entity is None else self._catalog.meaning(value.entity, self._walked(path).last)

    def _passes(self, group: _Group, part: Condition | Either) -> bool:
        if isinstance(part, Either):
            return any(self._passes(group, one) for one in part.any)
        if part.aggregate is None:
            return True
        values, op = self._values(group, part), "=" if part.op == "!=" else part.op
        if op in ("present", "missing"):
            return bool(values) == (op == "present")
        pairs = ((value, given) for value in values for given in self._result.filter.operands(part))
        fits = any(comparison.compare(value.text, self._meaning(value, part.path), op, given) for value, given in pairs)
        return fits != (part.op == "!=")

    def _ranked(self, groups: list[_Group], by: Field) -> list[_Group]:
        query = self._query
        values = [(place, value) for place, group in enumerate(groups) for value in self._values(group, by)]
        numbers, _ = comparison.on_one_scale([self._meaning(value, by.path) for _, value in values])
        keys: Iterable[float | str | None] = numbers
        if 2 * numbers.count(None) > len(numbers) and not any(self._meaning(value, by.path) for _, value in values):
            levels = comparison.levels([value.text for _, value in values])
            keys, self._result.is_alphabetical = levels or [fold(value.text) for _, value in values], not levels
        usable = [(key, place) for key, (place, _) in zip(keys, values, strict=True) if key is not None]
        usable.sort(key=lambda pair: pair[0], reverse=query.descending)
        best = {place: key for key, place in reversed(usable)}
        order = list(dict.fromkeys(place for _, place in usable))
        self._result.ranked = len(order)
        self._result.incomparable.update(groups[place].rows[0] for place, _ in values if place not in best)
        if query.limit is None:
            return [groups[place] for place in order + [p for p in range(len(groups)) if p not in best]][query.offset :]
        kept = {best[place] for place in islice(order, query.offset, query.offset + query.limit)}
        return [groups[place] for place in order if best[place] in kept]


def _operands(catalog: Catalog, query: Query) -> list[Operand]:
    """A subquery's values, for a condition to compare with."""
    result, path = run(catalog, query), query.select[0].path
    steps = catalog.steps(query.type, path)
    return [
        Operand(text, figure)
        if entity is None
        else Operand(text, catalog.meaning(entity, steps[-1] if steps else None), frozenset([entity]))
        for text, entity, figure in result.values
    ]


def _written(number: float, unit: str | None) -> str:
    digits = f"{number:.2f}".rstrip("0").rstrip(".") if abs(number) >= 10 else f"{number:.4g}"
    return digits if unit is None else f"{digits}%" if unit == "%" else f"{digits} {unit}"
