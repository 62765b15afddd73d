"""A query in plain English: what the user is shown as the reading, and what the matcher scores."""

import re
from functools import lru_cache

from askback.english import lexicon, relations, verbs
from askback.english.generation import join
from askback.query.catalog import Catalog, Step
from askback.query.chains import back
from askback.query.logical_form import Condition, Either, Field, Path, Query

_AGGREGATES = {"count": "number of", "sum": "total", "average": "average", "min": "lowest", "max": "highest"}
_OPERATORS = {"=": "is", "!=": "is not", "<": "is under", "<=": "is at most", ">": "is over", ">=": "is at least"}
_OF_TIME = {"<": "is before", "<=": "is no later than", ">": "is after", ">=": "is no earlier than"}
_GLUED = re.compile(r"([a-z]+?)(name|date|id|type|code|number|price|percent|year|time|count)")
_ID = re.compile(r"(?: (?:code|no|num|number)|id)$", re.IGNORECASE)


def describe(catalog: Catalog, query: Query) -> str:
    """Such as "the average salary of the staff whose team is Sales"."""
    return _Wording(catalog, query).whole()


def heading(catalog: Catalog, query: Query, field: Field) -> str:
    return _Wording(catalog, query).field(field)


def some_of(path: Path) -> Condition:
    """To have moons, or stock, is to have more than 0."""
    return Condition(path, ">", "0")


def none_of(path: Path) -> Either:
    return Either((Condition(path, "missing"), Condition(path, "=", "0")))


def every_field(catalog: Catalog, type: str) -> tuple[Field, ...]:
    return tuple(Field((column.heading,)) for column in catalog.columns(type))


@lru_cache(maxsize=4096)
def words(name: str) -> str:
    """A type's, a heading's or a relation's name as plain words."""
    spaced = relations.words(name if " " not in name or relations.is_path(name) else name.replace("_", " "))
    return " ".join(map(_unglued, spaced.split()))


def _unglued(word: str) -> str:
    """As in `releasedate`, `lname` and `custid`. A whole word is left alone, even one that the lexicon lacks."""
    match = _GLUED.fullmatch(word.lower()) if not lexicon.is_known(word.lower()) else None
    is_two = match and (match[2] == "name" or (len(match[1]) > 2 and (match[2] == "id" or lexicon.is_known(match[1]))))
    return f"{match[1]} {match[2]}" if match and is_two and word.lower() not in ("surname", "nickname") else word


def name_of(catalog: Catalog, step: Step) -> str:
    column = step.column
    return column.heading if column.type or column.relation is None else catalog.graph.relations.name(column.relation)


class _Wording:
    def __init__(self, catalog: Catalog, query: Query) -> None:
        self._catalog, self._query = catalog, query

    def whole(self) -> str:
        query = self._query
        if query.exists:
            return f"whether {self._claim()}"
        rows, select = self._rows(list(query.where)), query.select
        if select == (Field(),):
            text = rows
        elif select == (Field((), "count"),):
            text = f"the number of {rows.removeprefix('the ')}"
        elif query.type and select[3:] and select == every_field(self._catalog, query.type):
            text = f"everything about {rows}"
        elif len(select) == 1 and (query.type is None or self._is_verbal(select[0])):
            text = self._reached(rows, self._steps(select[0].path))
            text = (
                f"the {_AGGREGATES[select[0].aggregate]} {text.removeprefix('the ')}" if select[0].aggregate else text
            )
        elif select[-1] == Field((), "count") and query.type:
            text = f"the {join([*map(self.field, select[:-1]), 'number'])} of {rows.removeprefix('the ')}"
        else:
            text = f"the {join(map(self.field, select))} of {rows}"
        if query.group_by is not None:
            groups = join(self.field(Field(path)) for path in query.grouping)
            text += f", for each {query.grain} of {groups}" if query.grain else f", for each {groups}"
        return text + self._ranking()

    def field(self, field: Field | Condition) -> str:
        steps = self._steps(field.path)
        nouns = (self._noun(step) + "'s" * (step in steps[at + 1 : at + 2]) for at, step in enumerate(steps))
        said = " ".join(nouns).split()
        noun = " ".join(word for at, word in enumerate(said) if not _echoes(said, at, steps)) or words(
            self._query.type or "name"
        )
        how = _AGGREGATES[field.aggregate] if field.aggregate else noun
        return noun if noun == how else f"{how} {noun}"

    def _steps(self, path: tuple[str, ...]) -> tuple[Step, ...]:
        return self._catalog.steps(self._query.type, path)

    def _noun(self, step: Step) -> str:
        if step.backward:
            return words(step.column.type) if step.column.type else f"inverse {self._noun(step.reversed)}"
        name = name_of(self._catalog, step)
        noun = re.sub(r"^(?:is|was|has) (?=\w\w)", "", words(name))
        if relations.is_path(name):  # /film/actor/film and /film/director/film differ only in their owners
            return f"{relations.path_parts(name)[0].replace('_', ' ')} {noun}"
        if not step.target or not _ID.search(noun):
            return noun
        is_only = sum(column.target == step.target for column in self._catalog.columns(step.column.type)) == 1
        is_short = not all(word[1:] and lexicon.is_known(word) for word in _ID.sub("", noun).lower().split() or [""])
        return _singular(words(step.target)) if is_only and is_short else _ID.sub("", noun).strip()

    def _verb(self, step: Step) -> str | None:
        name = name_of(self._catalog, step)
        form, column = relations.wording(name), step.column
        counts = column.kind in ("number", "amount") and lexicon.is_plural(words(name).split(" ")[0])  # `wins`
        is_a_bound = column.kind == "date" and isinstance(form, relations.Verbal) and form.verb.startswith("is a")
        if (
            not isinstance(form, relations.Verbal)
            or relations.is_path(name)
            or (column.type and (counts or is_a_bound))
        ):
            return None
        return form.verb if form.verb.endswith(words(name)) else words(name)

    def _is_verbal(self, part: Field | Condition) -> bool:
        steps = self._steps(part.path)
        return len(steps) == 1 and not part.aggregate and not steps[0].backward and bool(self._verb(steps[0]))

    def _reached(self, start: str, steps: tuple[Step, ...]) -> str:
        for step in steps:
            forward = Step(step.column)
            verb, noun = self._verb(forward), self._noun(forward)
            if step.backward:
                start = f"those that {verbs.agree(verb, 'they')} {start}" if verb else f"those whose {noun} is {start}"
            else:
                start = (
                    f"what {start} {verbs.agree(verb, 'they') if start.startswith('those') else verb}"
                    if verb
                    else f"the {noun} of {start}"
                )
        return start

    def _rows(self, parts: list[Condition | Either]) -> str:
        kind = f"the {_plural(words(self._query.type))}" if self._query.type else "those"
        for part in sorted(parts, key=lambda part: isinstance(part, Condition) and bool(part.path)):
            ones = part.any if isinstance(part, Either) else (part,)
            if all(self._is_a_start(one, is_alone=not ones[1:]) for one in ones):
                kind = self._reached(join(map(self._value, ones), "or"), back(self._steps(ones[0].path)))
                parts.remove(part)
                break
        return " ".join(
            filter(
                None,
                [kind, "and" * (bool(parts) and kind.startswith("those ")), " and ".join(map(self._clause, parts))],
            )
        )

    def _is_a_start(self, one: Condition, *, is_alone: bool) -> bool:
        """Whether the rows are best said as reached from its value: "the manager of Ann"."""
        steps = self._steps(one.path)
        is_linked_to = len(steps) == 1 and steps[0].backward and bool(steps[0].column.target)
        return (
            one.op == "=" and not one.aggregate and (not steps or (is_alone and (is_linked_to or not self._query.type)))
        )

    def _claim(self) -> str:
        parts = list(self._query.where)
        subject = next((one for one in parts if isinstance(one, Condition) and not one.path and one.op == "="), None)
        if subject is None or len(parts) == 1:
            return f"there are any of {self._rows(parts)}"
        name, clauses = (
            self._value(subject),
            (self._clause(part, singular=True) for part in parts if part is not subject),
        )
        named = (
            re.sub(r"^(whose|that|with)", lambda word: name + {"whose": "'s", "that": "", "with": " has"}[word[0]], c)
            for c in clauses
        )
        return " and ".join(named)

    def _clause(self, part: Condition | Either, *, singular: bool = False) -> str:
        if isinstance(part, Either) and part == none_of(part.any[0].path):
            return self._clause(part.any[0])
        if isinstance(part, Either):
            return " or ".join(map(self._clause, part.any))
        steps, noun, op = self._steps(part.path), self.field(part), part.op
        if op in ("present", "missing") or part == some_of(part.path):
            return f"with {'no ' if op == 'missing' else ''}{noun}"
        if op == "=" and not part.aggregate and steps and (not self._query.type or self._is_verbal(part)):
            if len(steps) > 1 or steps[0].backward:
                return f"that is {self._reached(self._value(part), back(steps))}"
            if verb := self._verb(steps[0]):
                return f"that {verb if singular else verbs.agree(verb, 'they')} {self._value(part)}"
        is_time = bool(steps) and steps[-1].column.kind == "date" and not part.aggregate
        relation = (is_time and _OF_TIME.get(op)) or _OPERATORS.get(op, op)
        return f"whose {noun if steps or part.aggregate else 'name'} {relation} {self._value(part)}"

    def _value(self, condition: Condition) -> str:
        if isinstance(condition.value, Query):
            return describe(self._catalog, condition.value)
        if isinstance(condition.value, Field):
            return f"the {self.field(condition.value)}"
        entities, text = self._catalog.graph.entities, condition.value or ""
        id = entities.find_key(text)
        return entities.name(id) if id is not None and self._catalog.view.knows(id) else text

    def _ranking(self) -> str:
        query = self._query
        if query.order_by is None:
            return f", the first {query.limit}" if query.limit else ""
        by, steps = self.field(query.order_by), self._steps(query.order_by.path)
        if query.limit is None:
            return f", by {by}, {'descending' if query.descending else 'ascending'}"
        is_time = bool(steps) and steps[-1].column.kind == "date" and query.order_by.aggregate != "count"
        end = (("lowest", "highest"), ("earliest", "latest"))[is_time][query.descending]
        place = f"{_ordinal(query.offset + 1)} " if query.offset else ""
        return f", {f'the {query.limit} ' if query.limit > 1 else ''}with the {place}{end} {by}"


def _plural(noun: str) -> str:
    *first, last = noun.split() or [noun]
    return " ".join([*first, lexicon.plural(last) if lexicon.is_countable(last) else last])


def _singular(noun: str) -> str:
    return " ".join(map(lexicon.singular, noun.split()))


def _echoes(said: list[str], at: int, steps: tuple[Step, ...]) -> bool:
    """As in "customer customer name", where a link leads to a column that repeats its table's name."""
    return at > 0 and _singular(said[at - 1]) == _singular(said[at]) and len(set(steps)) == len(steps)


def _ordinal(number: int) -> str:
    return f"{number}{'th' if number % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
