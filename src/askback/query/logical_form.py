"""A query chooses rows by conditions, and then selects values from them. As JSON, it has the same fields.

A *path* is a list of steps from a row. A step is a column's heading or a relation's name; `^relation` walks a relation
backward, and `^type.heading` walks back along a table's link. The empty path is the row itself.
"""

from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from typing import Any, Literal

from askback.errors import InputError

Path = tuple[str, ...]
Aggregate = Literal["count", "sum", "average", "min", "max"]
Grain = Literal["year", "month"]
Operator = Literal["=", "!=", "<", "<=", ">", ">=", "contains", "starts with", "ends with", "present", "missing"]

LONGEST_PATH, MOST_PARTS = 8, 200


class _Strict:
    __pydantic_config__: Any = {"extra": "forbid", "coerce_numbers_to_str": True}  # noqa: RUF012


@dataclass(frozen=True)
class Field(_Strict):
    """The values at the end of a path or, with an aggregate, one figure for them all."""

    path: Path = ()
    aggregate: Aggregate | None = None
    per_row: bool = False  # a linked row's value counts for each row that leads to it, as a price does for each sale


@dataclass(frozen=True)
class Condition(_Strict):
    """Some value at the end of the path fits; for `!=`, none is equal. With an aggregate, it is a test of a group."""

    path: Path = ()
    op: Operator = "="
    value: "str | Query | Field | None" = None  # a field is of the same row
    aggregate: Aggregate | None = None


@dataclass(frozen=True)
class Either(_Strict):
    any: tuple[Condition, ...]


@dataclass(frozen=True)
class Query(_Strict):
    type: str | None = None  # whose rows; with none, any entity
    where: tuple[Condition | Either, ...] = ()
    select: tuple[Field, ...] = (Field(),)
    group_by: Path | None = None
    order_by: Field | None = None
    descending: bool = False
    limit: int | None = None  # rows that tie with the last are kept too
    offset: int = 0
    without: tuple[str, ...] = ()  # entities to leave out of the result, such as the one that the question began from
    exists: bool = False  # ask only whether any row fits
    grain: Grain | None = None  # by which to group, where `group_by` leads to dates

    @property
    def conditions(self) -> list[Condition]:
        return [one for part in self.where for one in (part.any if isinstance(part, Either) else [part])]

    @property
    def grouping(self) -> tuple[Path, ...]:
        """As in SQL, each field that is shown beside a group's figure divides the groups too."""
        if (group := self.group_by) is None:
            return ()
        shown = [one.path for one in self.select if not one.aggregate]
        apart = [path for path in shown if path[: len(group)] != group and group[: len(path)] != path]
        return (group, *apart) if len(shown) < len(self.select) and not self.limit else (group,)

    @property
    def paths(self) -> list[Path]:
        parts: list[Condition | Field] = [*self.conditions, *self.select, *filter(None, [self.order_by])]
        parts += [one.value for one in self.conditions if isinstance(one.value, Field)]
        return [part.path for part in parts] + ([] if self.group_by is None else [self.group_by])


def from_json(given: Any) -> Query:
    """From a dict, or its JSON text."""
    from pydantic import TypeAdapter, ValidationError

    try:
        query = _adapter().validate_python(
            _with_flags_as_text(TypeAdapter(Any).validate_json(given) if isinstance(given, str) else given)
        )
    except ValidationError as error:
        first = max(error.errors(), key=lambda problem: problem["type"] not in ("missing", "string_type"))
        place = ".".join(str(part) for part in first["loc"] if not str(part)[0].isupper())
        raise InputError(f"The query is not valid{place and f' at {place}'}: {first['msg']}.") from None
    _check(query, MOST_PARTS)
    return query


def to_json(value: Any) -> Any:
    """With every default left out."""
    if is_dataclass(value):
        given = ((field, getattr(value, field.name)) for field in fields(value))
        return {field.name: to_json(item) for field, item in given if item != field.default}
    return [to_json(item) for item in value] if isinstance(value, tuple) else value


def _with_flags_as_text(part: Any, key: str = "") -> Any:
    """JSON's own true and false may be a condition's value."""
    if isinstance(part, dict):
        return {name: _with_flags_as_text(item, name) for name, item in part.items()}
    if isinstance(part, list):
        return [_with_flags_as_text(item) for item in part]
    return str(part).lower() if key == "value" and isinstance(part, bool) else part


def _check(query: Query, room: int) -> int:
    """How many more conditions and fields there is room for."""
    room -= len(query.paths)
    if room < 0 or max(map(len, query.paths), default=0) > LONGEST_PATH:
        raise InputError(f"A query has at most {MOST_PARTS} conditions and fields, and {LONGEST_PATH} steps in a path.")
    if not query.select or query.offset < 0 or (query.limit is not None and query.limit < 1):
        raise InputError("A query selects at least one field, its limit is 1 or more, and its offset 0 or more.")
    for condition in query.conditions:
        if (condition.value is None) != (condition.op in ("present", "missing")):
            raise InputError(
                f'A condition with "{condition.op}" takes {"a" if condition.value is None else "no"} value.'
            )
        if condition.aggregate and query.group_by is None:
            raise InputError("A condition with an aggregate tests a group, so the query needs group_by.")
        if isinstance(condition.value, Field) and (
            condition.aggregate or condition.value.aggregate or condition.op[0] not in "=!<>"
        ):
            raise InputError("Two fields of a row are compared by =, !=, <, <=, > or >=, and with no aggregate.")
        if isinstance(condition.value, Query):
            room = _check(condition.value, room)
    return room


@cache
def _adapter() -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(Query)
