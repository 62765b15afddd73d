"""From a parse to the query that it stands for, if the schema allows one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from askback.english import literals
from askback.english.literals import Quantity
from askback.ledger.schema import Column
from askback.qa import joins, peers
from askback.qa.implied_values import Implied
from askback.qa.mentions import Mention, Question
from askback.qa.parse import TEXT_OPERATORS, WITH_ANOTHER, Mode, Parse, Use
from askback.qa.referents import Chooser, Referent
from askback.qa.schema_linking import Item, Linked, link, name_column
from askback.qa.words import stems
from askback.query import Condition, Either, Field, Query, Step, comparison, periods
from askback.query.logical_form import Aggregate, Grain, Path
from askback.query.wording import every_field, none_of, some_of, words

MOST_FIELDS = 6
_SCALE = re.compile(r"(?<![a-z])(thousand|million|billion)s?(?![a-z])")
_IDENTIFIERS = frozenset(["id", "ids", "cod", "code", "numb"])  # as stems


@dataclass(frozen=True)
class Reading:
    query: Query
    mode: Mode = "list"
    referents: tuple[Referent, ...] = field(default=(), compare=False)
    item: Item | None = field(default=None, compare=False)  # the last that is selected


class _ImpossibleError(Exception):
    pass


def assemble(linked: Linked, parse: Parse, link: Column | None = None) -> Reading | None:
    """`link` is the one to join by, in place of the parse's own."""
    try:
        return _Assembly(linked, parse, link).reading()
    except _ImpossibleError:
        return None


def _require(condition: object) -> None:
    if not condition:
        raise _ImpossibleError


def _can_take(column: Column | None, aggregate: Aggregate) -> bool:
    """Of a group, things are counted and numbers are added up."""
    return (aggregate == "count") != (column is not None and column.kind in ("number", "amount"))


def _grain(question: Question) -> Grain | None:
    said = re.search(r"\b(?:(month)|year|annual)", question.text.lower())
    return said and ("month" if said[1] else "year")


def _as_in(column: Column, mention: Mention, value: str) -> str:
    """With its unit. Under `Revenue (millions)`, 300 million is 300."""
    if mention.unit and column.unit:
        return f"{value} {mention.unit}"
    scale = _SCALE.search(column.heading.lower()) if mention.sort == "number" else None
    figure, one = (literals.parse(text) for text in (value, f"1 {scale[1]}")) if scale else (None, None)
    if isinstance(figure, Quantity) and isinstance(one, Quantity) and (figure.number >= 1e6 or value[-1].isalpha()):
        return f"{figure.number / one.number:.12g}"
    return value


def _path(steps: Sequence[Step]) -> Path:
    return tuple(step.name for step in steps)


class _Assembly:
    def __init__(self, linked: Linked, parse: Parse, link: Column | None) -> None:
        parse = replace(parse, via=None) if link else parse
        chosen = [item for item, part in zip(linked.items, parse.parts, strict=True) if part.select]
        # To describe some rows is to list them with all their columns.
        self._is_whole = parse.mode == "describe" and len(chosen) == 1 and bool(chosen[0].type) and not chosen[0].column
        parse = replace(parse, mode="list") if self._is_whole else parse
        self._linked, self._catalog, self._items, self._parse = linked, linked.catalog, linked.items, parse
        jobs = list(zip(linked.question.mentions, parse.uses, strict=True))
        _require(not any(a.overlaps(b) for a, b in combinations((m for m, job in jobs if job != "ignored"), 2)))
        self._uses = [(mention, use) for mention, use in jobs if isinstance(use, Use)]
        self._numbers = {job: mention for mention, job in jobs if job in ("limit", "nth")}
        self._selected = [at for at, part in enumerate(parse.parts) if part.select and parse.mode == "list"]
        self._tested = [at for at, part in enumerate(parse.parts) if part.test]
        self._via = link if parse.via is None else self._items[parse.via].column
        self._referents: list[Referent] = []
        shown = ((self._items[at].column, parse.parts[at].backward) for at in self._selected)
        steps = frozenset(2 * one.relation + backward for one, backward in shown if one and one.relation is not None)
        self._chooser = Chooser(linked, steps, parse.via is not None, len(self._uses) == 1)

    def reading(self) -> Reading:
        parse = self._parse
        if parse.mode in ("describe", "relate"):
            return self._about()
        _require(
            0 < len(self._selected) <= MOST_FIELDS or (parse.mode != "list" and len(self._uses) + len(self._tested) > 0)
        )
        _require(parse.via is None or self._via)
        self._join()
        conditions = [self._condition(mention, use) for mention, use in self._uses]
        things = [one.entity for one in self._referents if one.entity is not None]
        _require(
            len(set(things)) == len(things)
            or (len({one.path for one in conditions}) > 1 and self._root and parse.mode == "list")
        )
        query = Query(self._root, self._joined(conditions) + tuple(filter(None, map(self._test, self._tested))))
        query = self._ranked(
            self._grouped(self._selecting(query) if parse.mode == "list" else replace(query, exists=True))
        )
        query = query if self._root else self._of_a_class(query)
        if self._is_whole:
            _require(query.select == (Field(),) and query.group_by is None)
            query = replace(query, select=every_field(self._catalog, self._root or ""))
        _require(query.type or any(query.paths))
        is_named = [one for one in query.conditions if not one.path and one.op == "=" and not one.aggregate]
        is_idle = query.select in ((Field(),), (Field((), "count"),)) and not query.exists and not query.order_by
        _require(
            not (is_named and is_idle and (len(query.where) == 1 or not query.type))
        )  # it would only say the name back
        _require(not query.exists or len(query.where) > bool(is_named))
        item = self._items[self._selected[-1]] if self._selected else None
        return Reading(query, parse.mode, tuple(self._referents), item)

    def _of_a_class(self, query: Query) -> Query:
        """What is said to be of a type is that type's member, and so is what is of a subclass."""
        catalog = self._catalog
        for (_, use), referent in zip(self._uses, self._referents, strict=True):
            column, name = (
                self._items[use.item].column,
                referent.entity is not None and catalog.graph.entities.name(referent.entity),
            )
            typing = (
                Condition((column.heading,), "=", referent.value)
                if column and column.relation in catalog.typing()
                else None
            )
            if typing in query.where and name in catalog.schema.types(catalog.view):
                where = tuple(part for part in query.where if part != typing)
                return (
                    query
                    if query.exists and not any(Query(where=where).paths)
                    else replace(query, type=name, where=where)
                )
        return query

    def _about(self) -> Reading:
        _require(len(self._uses) == (1 if self._parse.mode == "describe" else 2))
        referents = tuple(self._referent(mention, Item(""), Use(0)) for mention, _ in self._uses)
        return Reading(Query(where=tuple(Condition(value=one.value) for one in referents)), self._parse.mode, referents)

    def _join(self) -> None:
        parse, items, via = self._parse, self._items, self._via
        shown = [
            *self._selected,
            *([parse.ranking.item] if parse.ranking else []),
            *([] if parse.group is None else [parse.group]),
        ]
        tested = [at for at in self._tested if parse.parts[at].test != "missing" or items[at].column]
        places = [self._home(use) for _, use in self._uses]
        types = [*(items[at].type for at in shown), *places, *(items[at].type for at in tested)]
        types += [via.type, via.target or ""] if via and via.type else []
        types = list(dict.fromkeys(filter(None, types)))
        equal = [use.item for _, use in self._uses if use.op == "="]
        # "In both clubs" is true of a pupil, and of no one row of the memberships.
        is_of_both = len(set(equal)) < len(equal) and not parse.either
        self._root = (types[0] if is_of_both else joins.root(self._catalog, tuple(types), via)) if types else None
        _require(self._root or not types)
        self._routes = joins.routes(self._catalog, self._root, via) if self._root else {}

    def _home(self, use: Use) -> str:
        """The type of the rows that a condition chooses."""
        type, column = self._items[use.item]
        return (column.target or "") if use.bearing == "owner" and type and column else type

    def _route(self, type: str) -> tuple[Step, ...]:
        _require(not type or type in self._routes)
        return self._routes[type] if type else ()

    def _steps(self, at: int) -> tuple[Step, ...]:
        type, column = self._items[at]
        is_backward = (
            self._parse.parts[at].backward and bool(column) and (not type or bool(column and column.target == type))
        )
        return self._route(type) + (() if column is None else (Step(column, is_backward),))

    def _condition(self, mention: Mention, use: Use) -> Condition:
        item, op = self._items[use.item], use.op
        referent = self._referent(mention, item, use)
        route, column = self._route(self._home(use)), item.column
        if use.aggregate:
            _require(mention.sort == "number" and use.bearing == "value" and op not in TEXT_OPERATORS)
            _require(_can_take(column, use.aggregate))
            return Condition(_path(self._steps(use.item)), op, referent.value, use.aggregate)
        if column is None:
            column = name_column(self._catalog, item.type)
            if column and (op in TEXT_OPERATORS or (referent.rivals[1:] and op == "!=")):
                return Condition(_path((*route, Step(column))), op, mention.text)
            _require(op in ("=", "!=") and (referent.entity is not None or not mention.is_literal))
            return Condition(_path(route), op, referent.value)
        step = Step(column, use.bearing in ("owner", "same owner"))
        op = "=" if op in TEXT_OPERATORS and column.kind == "date" and mention.sort == "date" else op
        is_ordered = op not in ("=", "!=", *TEXT_OPERATORS)
        if use.bearing == "value":
            _require(mention.is_literal or not is_ordered or comparison.levels([mention.text]))
            is_figure = bool(item.type) and column.kind in ("number", "amount", "date")
            is_held = link(self._catalog, mention, item).is_value or op in TEXT_OPERATORS
            _require(is_held or (mention.is_literal if is_figure else mention.sort != "date" or not item.type))
            _require(
                is_held or not is_figure or mention.sort != "date" or column.kind == "date" or mention.text[-1] == "s"
            )
            _require(op != "!=" or item.type or column.single_valued)  # a graph does not list all that is not so
            key = (
                self._key_of(column.target) if column.target and (mention.is_literal or referent.entity is None) else ()
            )
            value = _as_in(column, mention, referent.value)
            return Condition(_path((*route, step, *(key if mention.is_literal else ()))), op, value)
        if use.bearing == "owner" or op == "=":
            _require(op == "=")
            return Condition(
                _path((*route, step) if use.bearing == "owner" else (*route, step, step.reversed)), op, referent.value
            )
        _require(use.bearing == "same value" and op not in TEXT_OPERATORS)
        theirs = Query(item.type or None, (Condition(value=referent.value),), (Field((step.name,)),))
        return Condition(_path((*route, step)), op, theirs)

    def _key_of(self, type: str, *seen: str) -> tuple[Step, ...]:
        keys = [column for column in self._catalog.columns(type) if column.role == "key"]
        if len(keys) != 1 or type in seen:
            return ()
        return Step(keys[0]), *(self._key_of(keys[0].target, *seen, type) if keys[0].target else ())

    def _referent(self, mention: Mention, item: Item, use: Use) -> Referent:
        if (found := self._chooser.referent(mention, item, use)) is None:
            raise _ImpossibleError
        self._referents.append(found)
        return found

    def _joined(self, conditions: list[Condition]) -> tuple[Condition | Either, ...]:
        """Two values of a column that has one a row can only be alternatives, whatever joins them."""
        by_path: dict[object, list[Condition]] = {}
        for condition in dict.fromkeys(conditions):
            steps = self._catalog.steps(self._root, condition.path)
            has_one = all(step.column.single_valued and not step.backward for step in steps)
            is_choice = condition.op == "=" and not condition.aggregate and (has_one or self._parse.either)
            by_path.setdefault(condition.path if is_choice else condition, []).append(condition)
        groups = list(by_path.values())
        if self._parse.either and (sides := self._in_either_column(conditions)):
            return sides
        is_listed = re.search(r"\b(?:or|and|nor|vs|versus)\b|[,/&]", self._linked.question.text.lower())
        _require(is_listed or (len(groups) == len(set(conditions)) and not self._parse.either))
        if self._parse.either and all(len(group) == 1 for group in groups):
            groups = [[group[0] for group in groups if group[0].path]] + [
                group for group in groups if not group[0].path
            ]
            _require(len(groups[0]) > 1 and len({bool(one.aggregate) for one in groups[0]}) == 1)
        return tuple(group[0] if len(group) == 1 else Either(tuple(group)) for group in groups)

    def _in_either_column(self, conditions: list[Condition]) -> tuple[Condition | Either, ...]:
        """A team's games have it as `home` or as `away`. Empty unless some name is in two such columns."""
        found = {}
        for one, (mention, use) in zip(conditions, self._uses, strict=True):
            type, column = self._items[use.item]
            if type and column and one.op == "=" and use.bearing == "value" and not mention.is_literal:
                others = (Item(type, other) for other in self._catalog.columns(type) if other.role == column.role)
                holding = (other for other in others if any(link(self._catalog, mention, other)[::2]))
                paths = dict.fromkeys([one.path, *((*one.path[:-1], o.column.heading) for o in holding if o.column)])
                found[one] = Either(tuple(replace(one, path=path) for path in paths)) if len(paths) == 2 else one
        is_listed = len({one.path for one in conditions}) < len(conditions)
        has_sides = any(isinstance(one, Either) for one in found.values()) and not is_listed
        return tuple(found.get(one, one) for one in conditions) if has_sides else ()

    def _test(self, at: int) -> Condition | Either | None:
        test, steps, (type, column) = self._parse.parts[at].test, self._steps(at), self._items[at]
        if isinstance(operand := self._parse.parts[at].operand, Implied):
            _require(not any(use.item == at and use.op == "=" for _, use in self._uses))
            named = () if column else (Step(one) for one in [name_column(self._catalog, type)] if one)
            return Condition(_path((*steps, *named)), operand.op if test == "implied" else "!=", operand.value)
        if isinstance(operand, Item) and operand.column:
            other = Field(_path((*self._route(operand.type), Step(operand.column))))
            return Condition(_path(steps), WITH_ANOTHER[test], other)
        if test in ("past", "future"):
            _require(column and column.kind == "date")
            return Condition(_path(steps), "<" if test == "past" else ">=", periods.TODAY)
        if test == "present" and column is None and not any(step.backward for step in steps):
            _require(type)
            return None  # the join itself sees to it
        _require(steps)
        if test == "present" and column and any(use.item == at for _, use in self._uses):
            return None  # as is whatever is compared
        if test in ("present", "missing") and column and peers.counts_from_zero(self._catalog, column):
            return (some_of if test == "present" else none_of)(_path(steps))
        if test in ("present", "missing"):
            return Condition(_path(steps), test)
        _require(test in ("above average", "below average") and column and column.kind in ("number", "amount"))
        average = Query(type or None, select=(Field((steps[-1].name,), "average"),))
        return Condition(_path(steps), ">" if test == "above average" else "<", average)

    def _selecting(self, query: Query) -> Query:
        parse, via, fields = self._parse, self._via, []
        said = stems(self._linked.question.text)
        for at in sorted(self._selected, key=self._place):
            steps, column = self._steps(at), self._items[at].column
            if via and parse.via is not None and via.target in (via.type or None, None):
                _require(column and (via.target if via.type else column.relation is not None))
                steps = (*self._steps(parse.via), steps[-1])
            if column and column.target and stems(words(column.heading)) & said & _IDENTIFIERS:
                steps += self._key_of(column.target)
            for aggregate in parse.parts[at].select:
                _require(aggregate in (None, "count") or (column and not column.target))
                fields.append(self._field(steps, aggregate))
        # What shares something with an entity, or is reached again from it, is never that entity itself.
        asked = {one.path[-1] for one in fields if one.path}
        again = (
            referent
            for referent, (_, use) in zip(self._referents, self._uses, strict=True)
            if referent.entity is not None
            and (column := self._items[use.item].column)
            and not column.type
            and Step(column, use.bearing == "owner").name in asked
        )
        without = tuple(referent.value for referent in again) if len(self._uses) == 1 else ()
        return replace(query, select=tuple(dict.fromkeys(fields)), without=without)

    def _field(self, steps: tuple[Step, ...], aggregate: Aggregate | None) -> Field:
        """The total price of some bookings has a service's price for each. That of the services has it once."""
        is_looked_up = bool(steps[1:]) and all(step.column.type and not step.backward for step in steps)
        is_of_owners = is_looked_up and stems(words(steps[-1].column.type)) & stems(self._linked.question.text)
        return Field(_path(steps), aggregate, aggregate in ("sum", "average") and is_looked_up and not is_of_owners)

    def _place(self, at: int) -> tuple[bool, int]:
        """Names first, and then as the question has them."""
        (_, column), question = self._items[at], self._linked.question
        own = stems(words(column.heading)) if column else frozenset()
        places = [place for place, word in enumerate(question.words) if stems(word.text) & own]
        return self._parse.parts[at].select != (None,), min(
            places, default=-1 if column is None else len(question.words)
        )

    def _grouped(self, query: Query) -> Query:
        group = None if self._parse.group is None else _path(self._steps(self._parse.group))
        by_figure = bool(self._parse.ranking and self._parse.ranking.aggregate)
        has_figure = by_figure or any(one.aggregate for one in query.conditions)
        plain = [one.path for one in query.select if not one.aggregate]
        if group is None and plain and (has_figure or len(plain) < len(query.select)):
            group = plain[0]
        _require(
            group is None
            or (plain and (has_figure or len(plain) < len(query.select)))
            or (not plain and not query.exists)
        )
        _require(group is not None or not has_figure)
        is_fixed = any(isinstance(one, Condition) and (one.path, one.op) == (group, "=") for one in query.where)
        _require(not (is_fixed and by_figure))  # one group has nothing to be ranked against
        parts: list[Field | Condition] = [*query.select, *query.conditions]
        _require(group is None or all(one.path != group for one in parts if one.aggregate))
        is_of_dates = (
            self._parse.group is not None and (by := self._items[self._parse.group].column) and by.kind == "date"
        )
        return replace(query, group_by=group, grain=_grain(self._linked.question) if is_of_dates else None)

    def _ranked(self, query: Query) -> Query:
        ranking, limit, nth = self._parse.ranking, self._numbers.get("limit"), self._numbers.get("nth")
        _require(all(one.literal.isdecimal() and int(one.literal) > 0 for one in self._numbers.values()))
        if ranking is None:
            _require(not self._numbers)
            return query
        steps, column = self._steps(ranking.item), self._items[ranking.item].column
        _require(not query.exists and (not ranking.aggregate or _can_take(column, ranking.aggregate)))
        _require(not ranking.aggregate or _path(steps) != query.group_by)
        is_top = ranking.order in ("lowest", "highest") or bool(self._numbers)
        _require(not is_top or ranking.aggregate or column or self._items[ranking.item].type)
        _require(ranking.order not in ("lowest", "highest") or ranking.aggregate or not (column and column.target))
        return replace(
            query,
            order_by=self._field(steps, ranking.aggregate),
            descending=ranking.order in ("descending", "highest"),
            limit=(int(limit.literal) if limit else 1) if is_top else None,
            offset=int(nth.literal) - 1 if nth else 0,
        )
