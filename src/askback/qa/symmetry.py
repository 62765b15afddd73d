"""A marriage or a border is stored one way round, and holds both."""

import re
from dataclasses import replace

from askback.query import Catalog, Condition, Either, Field, Query, Result, Step, run
from askback.query.logical_form import Path
from askback.query.wording import name_of, words

# The whole name counts: `spouse employer` and `was married by` hold one way only.
_MUTUAL = re.compile(
    r"(?:(?:is|was|has|shares) )?(?:an? )?(?:spouse|married|sibling|border|neighbou?r)s?(?: to| of| with)?",
    re.IGNORECASE,
)


def run_both_ways(catalog: Catalog, query: Query) -> tuple[Query, Result]:
    """With each such relation walked whichever way it is stored, or both."""
    result, turned = run(catalog, query), _turned(catalog, query)
    if turned == query or not any((other := run(catalog, turned)).groups):
        return query, result
    if not any(result.groups):
        return turned, other
    if query.exists or _ends(turned, other) <= _ends(query, result):
        return query, result
    both = _either(catalog, query)
    return both, run(catalog, both)


def is_mutual(catalog: Catalog, step: Step) -> bool:
    return not step.column.type and bool(_MUTUAL.fullmatch(words(name_of(catalog, step))))


def _ends(query: Query, result: Result) -> set[int]:
    return {end for field in query.select for end in result.walked[field.path].ends.tolist()}


def _turned(catalog: Catalog, query: Query) -> Query:
    where = (_of_condition(catalog, query, part) if isinstance(part, Condition) else part for part in query.where)
    select = (replace(one, path=_of_path(catalog, query, one.path)) for one in query.select)
    return replace(query, where=tuple(where), select=tuple(select))


def _either(catalog: Catalog, query: Query) -> Query:
    """ "The siblings of Ann" are those whose sibling she is, and those that are hers."""
    (start, *others), (field, *more) = query.where or [None], query.select
    if isinstance(start, Condition) and start.op == "=" and field.path and not (start.path or others or more):
        back = tuple(step.reversed.name for step in reversed(catalog.steps(query.type, field.path)))
        query = replace(query, where=(replace(start, path=back),), select=(Field((), field.aggregate),))
    where = (
        Either((part, other))
        if isinstance(part, Condition) and part.op == "=" and (other := _of_condition(catalog, query, part)) != part
        else part
        for part in query.where
    )
    return replace(query, where=tuple(where))


def _of_condition(catalog: Catalog, query: Query, condition: Condition) -> Condition:
    return replace(condition, path=_of_path(catalog, query, condition.path))


def _of_path(catalog: Catalog, query: Query, path: Path) -> Path:
    return tuple(
        step.reversed.name if is_mutual(catalog, step) else name
        for name, step in zip(path, catalog.steps(query.type, path), strict=True)
    )
