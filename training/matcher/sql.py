"""SQL as parses. A parse is kept as right only if running it gives the SQL's own rows."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from copy import copy
from datetime import date
from typing import Any

import sqlglot
from sqlglot import exp

from askback.english import literals
from askback.qa import implied_values, peers
from askback.qa.candidates import Candidate
from askback.qa.mentions import Mention, Question
from askback.qa.parse import WITH_ANOTHER, Part, Ranking, Use
from askback.qa.schema_linking import Item, is_row, is_time, name_column
from askback.qa.words import stems
from askback.query import Catalog, periods
from askback.query.wording import words
from askback.search.name_index import loose
from benchmarks import question_sets
from training.matcher.examples import Annotation, is_only_link

_AGGREGATES = {exp.Count: "count", exp.Sum: "sum", exp.Avg: "average", exp.Min: "min", exp.Max: "max"}
_OPERATORS = {exp.EQ: "=", exp.NEQ: "!=", exp.LT: "<", exp.LTE: "<=", exp.GT: ">", exp.GTE: ">=", exp.Like: "contains"}


class UnsupportedError(Exception):
    pass


def annotate(catalog: Catalog, question: Question, sql: str, rows: list[Any]) -> tuple[Annotation | None, bool]:
    """The nearest parse, and whether it is right."""
    annotation = None
    for by_target in (True, False):
        with suppress(UnsupportedError, sqlglot.errors.SqlglotError):
            for annotation in _Annotator(catalog, question, by_target).annotations(sqlglot.parse_one(sql, "sqlite")):
                if (reading := annotation.reading(catalog)) and _gives(reading, rows, annotation):
                    return annotation, True
    return annotation, False


def _gives(one: Candidate, rows: list[Any], annotation: Annotation) -> bool:
    if one.result is None or one.reading.query.exists:
        return one.result is not None and bool(one.result.table) == bool(rows[0][0])
    given = ([cell[0].text if cell else "" for cell in cells] for cells in one.result.table)
    is_whole = annotation.mode == "describe" and len(one.result.table) == len(rows)
    return is_whole or question_sets.same_rows(given, rows, ties=bool(one.reading.query.limit))


def _evaluated(expression: exp.Expression) -> str:
    if expression.find(exp.Column):
        raise UnsupportedError
    with closing(sqlite3.connect(":memory:")) as connection:
        return str(connection.execute(f"SELECT {expression.sql('sqlite')}").fetchone()[0])


def _bare(meaning: literals.Meaning) -> object:
    return meaning.number if isinstance(meaning, literals.Quantity) else meaning


class _Annotator:
    def __init__(self, catalog: Catalog, question: Question, by_target: bool) -> None:
        """With `by_target`, a link that is all that joins two tables stands for the rows that it leads to."""
        self._catalog, self._found, self._by_target = catalog, Annotation(question), by_target
        self._types = {table.lower(): table for table in catalog.tables()}
        self._rows = Item("*")  # stands for the table that count(*) counts

    def annotations(self, tree: exp.Expression) -> Iterator[Annotation]:
        """One for each table that count(*) may be counting, those that the question names first."""
        found, first = self._found, tree.this if isinstance(tree, exp.SetOperation) else tree
        if isinstance(first, exp.Select) and isinstance(first.expressions[0], exp.Exists):
            found.mode, first = "yes or no", first.expressions[0].this
        self._select(first)
        tables = list(dict.fromkeys(self._aliases.values()))
        if isinstance(tree, exp.SetOperation):
            self._second(tree, tables)
        said = stems(found.question.text)
        for counted in sorted(tables, key=lambda type: (found.group == Item(type), -len(stems(words(type)) & said))):
            one = self._counting(Item(counted))
            for table in tables:
                if all(item.type != table for item in one.items):
                    one.play(Item(table), test="present")
            yield one

    def _counting(self, counted: Item) -> Annotation:
        def item(one: Item) -> Item:
            return counted if one is self._rows else one

        found = copy(self._found)
        found.parts = {item(one): part for one, part in found.parts.items()}
        found.uses = {
            m: use._replace(item=item(use.item)) if isinstance(use, Use) else use for m, use in found.uses.items()
        }
        found.ranking = found.ranking and found.ranking._replace(item=item(found.ranking.item))
        return found

    def _scope(self, select: exp.Expression) -> None:
        if not isinstance(select, exp.Select) or not select.args.get("from_"):
            raise UnsupportedError
        sources = [select.args["from_"].this, *(join.this for join in select.args.get("joins") or [])]
        if not all(isinstance(one, exp.Table) and one.name.lower() in self._types for one in sources):
            raise UnsupportedError
        self._aliases = {one.alias_or_name.lower(): self._types[one.name.lower()] for one in sources}
        for column in (column for join in select.args.get("joins") or [] for column in join.find_all(exp.Column)):
            link = self._item(column).column
            if link and link.target and sum(one.target == link.target for one in self._catalog.columns(link.type)) > 1:
                self._found.via = Item(link.type, link)

    def _select(self, select: exp.Expression) -> None:
        found = self._found
        self._scope(select)
        if isinstance(select.expressions[0], exp.Star) and len(self._aliases) == 1:
            found.mode = "describe"
            found.select(Item(*self._aliases.values()))
        elif found.mode == "list":
            for expression in select.expressions:
                found.select(*self._field(expression))
        for clause in ("where", "having"):
            if select.args.get(clause):
                self._condition(select.args[clause].this)
        if group := select.args.get("group"):
            by = group.expressions[0]
            item = self._field(select.expressions[int(by.name) - 1] if by.is_int else by)[0]
            plain = [one for one, part in found.parts.items() if part.select == (None,)]
            home = item.column and (item.column.target or (item.column.role == "key" and item.type))
            found.group = plain[0] if len(plain) == 1 and (item in plain or not home) else Item(home) if home else item
        if order := select.args.get("order"):
            by, limit = order.expressions[0], select.args.get("limit")
            orders = ("lowest", "highest") if limit else ("ascending", "descending")
            item, aggregate = self._field(by.this)
            found.ranking = Ranking(
                item, orders[bool(by.args.get("desc"))], None if aggregate in ("min", "max") else aggregate
            )
            if limit and limit.expression.name != "1":
                found.uses[self._mention(limit.expression.name)] = "limit"
            if offset := select.args.get("offset"):
                found.uses[self._mention(str(int(offset.expression.name) + 1))] = "nth"

    def _second(self, tree: exp.SetOperation, tables: list[str]) -> None:
        self._scope(second := tree.expression)
        where, others = second.args.get("where"), [one for one in self._aliases.values() if one not in tables]
        if isinstance(tree, exp.Except) and not where and others:
            self._found.play(Item(others[-1]), test="missing")
        elif where and not isinstance(tree, exp.Except):
            self._condition(where.this)
            self._found.either = isinstance(tree, exp.Union)

    def _item(self, column: exp.Expression) -> Item:
        if not isinstance(column, exp.Column):
            raise UnsupportedError
        for type in [self._aliases.get(column.table.lower())] if column.table else self._aliases.values():
            if type and column.name == "rowid":
                return Item(type)
            for one in self._catalog.columns(type) if type else ():
                if one.heading.lower() == column.name.lower():
                    return Item(one.type, None if one == name_column(self._catalog, one.type) else one)
        raise UnsupportedError

    def _column(self, column: exp.Column) -> Item | None:
        """None for a text in double quotes, which SQLite allows."""
        with suppress(UnsupportedError):
            return self._item(column)
        return None

    def _field(self, expression: exp.Expression) -> tuple[Item, Any]:
        expression = expression.unalias().unnest()
        if isinstance(expression, exp.Round | exp.Substring | exp.TimeToStr):  # of a figure, or a date's month
            expression = expression.this if isinstance(expression, exp.Round) else expression.find(exp.Column)
        aggregate = _AGGREGATES.get(type(expression))
        if aggregate is None:
            item = self._item(expression)
            return Item(item.column.target) if self._by_target and is_only_link(self._catalog, item) else item, None
        inner = expression.this
        if isinstance(inner, exp.Distinct):
            item = self._item(inner.expressions[0].unnest())
            home = item.column and (item.column.target or (item.column.role == "key" and item.type))
            return (Item(home) if home else item), aggregate
        return (self._rows if aggregate == "count" else self._item(inner)), aggregate

    def _condition(self, node: exp.Expression) -> None:
        found, node = self._found, node.unnest()
        if isinstance(node, exp.And | exp.Or):
            found.either |= isinstance(node, exp.Or)
            self._condition(node.this)
            self._condition(node.expression)
        elif isinstance(node, exp.Between):
            self._compare(node.this, ">=", node.args["low"])
            self._compare(node.this, "<=", node.args["high"])
        elif inner := node.find(exp.Select):
            self._nested(node, inner)
        elif isinstance(test := node.this if isinstance(node, exp.Not) else node, exp.Is | exp.In):
            is_negated = test is not node or test.args.get("negate")
            if isinstance(test, exp.Is):
                item = self._item(test.this)
                is_join = item.type != next(iter(self._aliases.values())) and not is_negated  # a LEFT JOIN
                found.play(Item(item.type) if is_join else item, test="present" if is_negated else "missing")
            found.either |= isinstance(test, exp.In) and not is_negated
            for value in test.expressions:
                self._compare(test.this, "!=" if is_negated else "=", value)
        elif type(node) in _OPERATORS and not node.args.get("negate"):
            self._compare(node.this, _OPERATORS[type(node)], node.expression)
        else:
            raise UnsupportedError

    def _nested(self, node: exp.Expression, inner: exp.Select) -> None:
        """One that cannot be said is left out, which gives a near miss."""
        aggregate, table = _AGGREGATES.get(type(inner.expressions[0])), inner.find(exp.Table)
        is_narrowed = (where := inner.args.get("where")) and not where.find(exp.Is)
        if is_narrowed or inner.args.get("group") or not table or table.name.lower() not in self._types:
            return
        if isinstance(node, exp.Not | exp.In):
            self._found.play(
                Item(self._types[table.name.lower()]), test="missing" if isinstance(node, exp.Not) else "present"
            )
        elif aggregate == "average":
            self._found.play(
                self._item(node.this), test=f"{'above' if isinstance(node, exp.GT | exp.GTE) else 'below'} average"
            )
        elif aggregate in ("min", "max") and isinstance(node, exp.EQ):
            self._found.ranking = Ranking(self._item(node.this), "lowest" if aggregate == "min" else "highest")

    def _compare(self, left: exp.Expression, op: str, right: exp.Expression) -> None:
        found, (item, aggregate) = self._found, self._field(left)
        value = right.sql().strip("'\"") if isinstance(right, exp.Neg) else right.name
        if aggregate in ("min", "max") or not isinstance(right, exp.Literal | exp.Neg | exp.Column | exp.Date):
            raise UnsupportedError
        if isinstance(right, exp.Date):
            day = _evaluated(right)
            if op[0] in "<>" and day == str(date.today()):
                found.play(item, test="past" if op[0] == "<" else "future")
            else:
                self._compare(left, op, exp.Literal.string(day))
        elif isinstance(right, exp.Column) and (other := self._column(right)):
            tests = {own[0]: test for test, own in WITH_ANOTHER.items()}
            found.play(self._item(left), test=tests.get(op[0]), operand=other)
        elif not aggregate and is_time(self._catalog, item) and (use := self._time(item, op, value)):
            found.uses[use[0]] = use[1]
        else:
            if op == "contains":
                op = {(True, False): "ends with", (False, True): "starts with"}.get(
                    (value[0] == "%", value[-1] == "%"), op
                )
            self._value(Use(item, "value", op, aggregate), value.strip("%"))

    def _value(self, use: Use, value: str) -> None:
        found, item, column = self._found, use.item, use.item.column
        is_flag = column is not None and (column.kind == "flag" or peers.counts_from_zero(self._catalog, column))
        try:
            mention = self._mention(value)
        except UnsupportedError:
            whole = [one for one in found.question.mentions if one.entities and loose(value) in loose(one.text).split()]
            if column and column.role == "name" and whole:  # a first name and a last
                found.uses[whole[0]] = Use(Item(item.type), op=use.op)
            elif use.op in ("<", ">") and value.isdecimal() and value != "0":  # "at least twice", for over 1
                nearest = self._mention(str(int(value) + (1 if use.op == ">" else -1)))
                found.uses[nearest] = use._replace(op=f"{use.op}=")
            elif is_flag and not use.aggregate and use.op in ("=", "!=", ">"):
                is_on = (value.lower() in ("1", "y", "yes", "t", "true")) == (use.op == "=")
                found.play(item, test="present" if is_on else "missing")
            else:
                self._imply(use, value)
            return
        is_a_row = any(is_row(self._catalog, id, item.type) for id in (*mention.entities, *mention.fuller))
        if column is None and not use.aggregate and use.op == "=" and not is_a_row:
            raise UnsupportedError
        if isinstance(earlier := found.uses.get(mention), Use) and earlier.item != item and found.either:
            use = earlier if earlier.item.column else use  # one name, in either of two columns
        elif column and column.kind == "text" and use.op == "contains" and not column.single_valued:
            use = use._replace(op="=")  # a cell that lists several
        found.uses[mention] = use

    def _imply(self, use: Use, value: str) -> None:
        values = implied_values.of(self._catalog, self._found.question, use.item)
        fitting = (one for one in values if loose(value) == loose(one.text) or loose(value) in loose(one.text).split())
        if use.aggregate or use.op[0] in "<>" or self._found.parts.get(use.item, Part()).test:
            raise UnsupportedError
        if (operand := next(fitting, None)) is None:
            raise UnsupportedError
        self._found.play(use.item, test="not implied" if use.op == "!=" else "implied", operand=operand)

    def _time(self, item: Item, op: str, value: str) -> tuple[Mention, Use] | None:
        """SQL compares with a day or a prefix, where the question names any span of time that has that edge."""
        value, uses = value.strip("%-"), self._found.uses
        if not value[:4].isdecimal() or not (span := periods.span(value, literals.parse(value))):
            return None
        for mention in (one for one in self._found.question.mentions if one.is_literal):
            said = mention.literal
            if not (own := periods.in_year(said, int(value[:4])) or periods.span(said, literals.parse(said))):
                continue
            edge = span[op in (">", "<=")]
            if op[0] not in "<>" and own == span:
                return mention, Use(item, op="!=" if op == "!=" else "=")
            if op[0] in "<>" and edge in own:
                between = {">": (">=", ">"), "<": ("<", "<=")}[op[0]][own.index(edge)]
                return mention, Use(item, op="=" if mention in uses or " to " in said else between)
        return None

    def _mention(self, value: str) -> Mention:
        names, wanted = self._catalog.graph.entities.name, loose(value)
        mentions = sorted(self._found.question.mentions, key=lambda mention: mention in self._found.uses)
        meaning = literals.parse(value)
        for fits in (
            lambda one: (
                loose(one.text) == wanted
                or (meaning is not None and one.literal and _bare(literals.parse(one.literal)) == _bare(meaning))
            ),
            lambda one: any(loose(names(id)) == wanted for id in one.entities),
            lambda one: any(loose(names(id)) == wanted for id in one.fuller),
        ):
            if mention := next(filter(fits, mentions), None):
                return mention
        raise UnsupportedError
