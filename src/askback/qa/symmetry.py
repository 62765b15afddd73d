"""A marriage or a border is stored one way round, and holds both."""

import re
from dataclasses import replace

from askback.query import Catalog, Condition, Query
from askback.query.logical_form import Path
from askback.query.wording import name_of, words

# The whole name counts: `spouse employer` and `was married by` hold one way only.
_MUTUAL = re.compile(
    r"(?:(?:is|was|has|shares) )?(?:an? )?(?:spouse|married|sibling|border|neighbou?r)s?(?: to| of| with)?",
    re.IGNORECASE,
)


def turned(catalog: Catalog, query: Query) -> Query:
    """With each step along such a relation walked the other way."""

    def path(given: Path) -> Path:
        steps = catalog.steps(query.type, given)
        is_mutual = [not step.column.type and _MUTUAL.fullmatch(words(name_of(catalog, step))) for step in steps]
        return tuple(
            step.reversed.name if turn else name for name, step, turn in zip(given, steps, is_mutual, strict=True)
        )

    where = tuple(replace(part, path=path(part.path)) if isinstance(part, Condition) else part for part in query.where)
    return replace(query, where=where, select=tuple(replace(one, path=path(one.path)) for one in query.select))
