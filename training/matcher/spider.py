"""Spider's SQL as parses. A parse is kept as right only if running it gives the SQL's own rows."""

import re
from collections.abc import Iterator
from contextlib import closing
from copy import copy
from pathlib import Path
from typing import Any

import sqlglot
from sqlglot import exp

from askback.english import literals
from askback.qa.mentions import Mention, Question
from askback.qa.parse import Ranking, Use
from askback.qa.schema_linking import Item, is_row, name_column
from askback.qa.words import stems
from askback.query import Catalog
from askback.query.wording import words
from askback.search.name_index import loose
from benchmarks import question_sets
from benchmarks.spider import connect
from training.matcher.bases import Base
from training.matcher.examples import Annotation, Examples

WRITTEN = Path(__file__).parent / "databases"
LARGEST = 60_000  # facts; larger databases add time, and no new wording
_AGGREGATES = {exp.Count: "count", exp.Sum: "sum", exp.Avg: "average", exp.Min: "min", exp.Max: "max"}
_OPERATORS = {exp.EQ: "=", exp.NEQ: "!=", exp.LT: "<", exp.LTE: "<=", exp.GT: ">", exp.GTE: ">=", exp.Like: "contains"}


class UnsupportedError(Exception):
    pass


def add(examples: Examples, data: Path) -> None:
    for database, rows in list(question_sets.spider_questions(data, "train").items())[examples.shard]:
        base, rng = Base(question_sets.spider_base(data, database)), examples.rng
        for row in [*rows, *written(data, database)] if base.kb.stats()["facts"] < LARGEST else ():
            found = {text: annotate(base, text, row) for text in (row["question"], row["reworded"])}
            for text in (row["question"], row["reworded"]):
                annotation, is_right = found[text]
                if annotation is None:
                    continue
                columns = [item for item in annotation.items if item.column and item.column.kind != "link"]
                if is_right and columns and rng.random() < 0.05:
                    examples.add_unanswerable(base.catalog, annotation, most=8, withheld=[rng.choice(columns)])
                elif is_right:
                    examples.add(base.catalog, annotation, most=rng.choice([7, 9, 12, 16]), checked=0.7)
                elif question_sets.is_nested(row["sql"]) and rng.random() < 0.4:
                    examples.add_unanswerable(base.catalog, annotation, most=8)


def written(data: Path, database: str) -> Iterator[dict[str, Any]]:
    """Model-written questions on a database, as Spider's own are given. A line is `wording | wording => SQL`."""
    if not (path := WRITTEN / f"{database}.txt").exists():
        return
    with closing(connect(data / "text" / "spider" / "databases" / f"{database}.sqlite.gz")) as connection:
        for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
            question, reworded, sql = re.split(r" \| | => ", line, maxsplit=2)
            yield {"question": question, "reworded": reworded, "sql": sql, "rows": connection.execute(sql).fetchall()}


def annotate(base: Base, text: str, row: dict[str, Any]) -> tuple[Annotation | None, bool]:
    """The nearest parse, and whether it is right."""
    annotation = None
    try:
        for annotation in _Annotator(base.catalog, base.analyse(text)).annotations(
            sqlglot.parse_one(row["sql"], "sqlite")
        ):
            if (reading := annotation.reading(base.catalog)) and reading.result:
                given = ([cell[0].text if cell else "" for cell in cells] for cells in reading.result.table)
                is_whole = annotation.mode == "describe" and len(reading.result.table) == len(row["rows"])
                if is_whole or question_sets.same_rows(given, row["rows"], ties=bool(reading.reading.query.limit)):
                    return annotation, True
    except (UnsupportedError, sqlglot.errors.SqlglotError):
        return None, False
    return annotation, False


def _bare(meaning: literals.Meaning) -> object:
    return meaning.number if isinstance(meaning, literals.Quantity) else meaning


class _Annotator:
    def __init__(self, catalog: Catalog, question: Question) -> None:
        self._catalog, self._found = catalog, Annotation(question)
        self._types = {table.lower(): table for table in catalog.tables()}
        self._rows = Item("*")  # stands for the table that count(*) counts

    def annotations(self, tree: exp.Expression) -> Iterator[Annotation]:
        """One for each table that count(*) may be counting, those that the question names first."""
        found, first = self._found, tree.this if isinstance(tree, exp.SetOperation) else tree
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
        else:
            for expression in select.expressions:
                found.select(*self._field(expression))
        for clause in ("where", "having"):
            if select.args.get(clause):
                self._condition(select.args[clause].this)
        if group := select.args.get("group"):
            item = self._item(group.expressions[0])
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
            for one in self._catalog.columns(type) if type else ():
                if one.heading.lower() == column.name.lower():
                    return Item(one.type, None if one == name_column(self._catalog, one.type) else one)
        raise UnsupportedError

    def _field(self, expression: exp.Expression) -> tuple[Item, Any]:
        expression = expression.unnest()
        aggregate = _AGGREGATES.get(type(expression))
        if aggregate is None:
            return self._item(expression), None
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
        elif type(node) in _OPERATORS:
            self._compare(node.this, _OPERATORS[type(node)], node.expression)
        else:
            raise UnsupportedError

    def _nested(self, node: exp.Expression, inner: exp.Select) -> None:
        """One that cannot be said is left out, which gives a near miss."""
        aggregate, table = _AGGREGATES.get(type(inner.expressions[0])), inner.find(exp.Table)
        if inner.args.get("where") or inner.args.get("group") or not table or table.name.lower() not in self._types:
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
        (item, aggregate), value = (
            self._field(left),
            right.sql().strip("'\"") if isinstance(right, exp.Neg) else right.name,
        )
        if aggregate in ("min", "max"):
            raise UnsupportedError
        if op == "contains":
            op = {(True, False): "ends with", (False, True): "starts with"}.get(
                (value[:1] == "%", value[-1:] == "%"), op
            )
            value = value.strip("%")
        column = item.column
        try:
            mention = self._mention(value)
        except UnsupportedError:
            whole = [
                one for one in self._found.question.mentions if one.entities and loose(value) in loose(one.text).split()
            ]
            if column and column.role == "name" and whole:  # a first name and a last
                self._found.uses[whole[0]] = Use(Item(item.type), op=op)
                return
            if not column or column.kind != "flag":
                raise
            self._found.play(item, test="present" if value.lower() in ("1", "y", "yes", "t", "true") else "missing")
            return
        if (
            column is None
            and not aggregate
            and op == "="
            and not any(is_row(self._catalog, id, item.type) for id in (*mention.entities, *mention.fuller))
        ):
            raise UnsupportedError
        self._found.uses[mention] = Use(item, "value", op, aggregate)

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
        ):
            if mention := next(filter(fits, mentions), None):
                return mention
        raise UnsupportedError
