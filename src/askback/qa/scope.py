"""A question that never names a table's rows is about what they hold: reps or pencils, say, and not their sales."""

from dataclasses import replace

from askback.english import lexicon
from askback.qa.assembly import Reading
from askback.qa.mentions import Question
from askback.qa.words import stems
from askback.query import Catalog, Condition, Field, Query, run
from askback.query.wording import words

_COUNTS = stems("count qty quantity units")
_TOTALS = _COUNTS | stems("amount revenue sales total")


def meant(catalog: Catalog, question: Question, reading: Reading) -> Query:
    """The reading's own query, unless that gives another answer than the one that is meant."""
    query = reading.query
    if not query.type or query.exists or query.group_by is not None or stems(words(query.type)) & stems(question.text):
        return query
    other = _with_none(query) or _by_totals(catalog, query) or _by_quantities(catalog, question, reading)
    return other if other and run(catalog, other).values != run(catalog, query).values else query


def _with_none(query: Query) -> Query | None:
    """Reps who did not sell pencils have no such sale. It is not enough that they sold something else."""
    field, *others = query.select
    denied = [one for one in query.where if isinstance(one, Condition) and one.op == "!=" and one.path != field.path]
    if len(denied) != 1 or others or not field.path or field.aggregate not in (None, "count"):
        return None
    rest = tuple(one for one in query.where if one is not denied[0])
    with_one = Query(query.type, (*rest, replace(denied[0], op="=")), (Field(field.path),))
    return replace(query, where=(*rest, Condition(field.path, "!=", with_one)))


def _by_totals(catalog: Catalog, query: Query) -> Query | None:
    """The top three reps are ranked by all their sales."""
    (field, *others), by = query.select, query.order_by
    if not by or (query.limit or 0) < 2 or not field.path or field.aggregate or field == by or set(others) - {by}:
        return None
    if by.path not in _headed(catalog, query, _TOTALS):
        return None
    total = replace(by, aggregate="sum")
    return replace(query, select=(field, *[total] * len(others)), group_by=field.path, order_by=total)


def _by_quantities(catalog: Catalog, question: Question, reading: Reading) -> Query | None:
    """Where each row has a quantity, "how many pencils" adds those up."""
    said, query = [word.text.lower() for word in question.words], reading.query
    mentions = (one.mention for one in reading.referents)
    counted = next((one for one in mentions if said[: one.start][-2:] == ["how", "many"]), None)
    if not counted or query.select != (Field((), "count"),) or len(paths := _headed(catalog, query, _COUNTS)) != 1:
        return None
    after = "".join(said[counted.end : counted.end + 1])
    is_a_modifier = after not in lexicon.FUNCTION_WORDS and lexicon.singular(after) != after  # "pencil orders"
    return None if is_a_modifier else replace(query, select=(Field(paths[0], "sum"),))


def _headed(catalog: Catalog, query: Query, wanted: frozenset[str]) -> list[tuple[str, ...]]:
    numeric = (column for column in catalog.columns(query.type or "") if column.kind in ("number", "amount"))
    return [
        (column.heading,) for column in numeric if stems(words(column.heading)) & wanted and _is_no_rate(column.heading)
    ]


def _is_no_rate(heading: str) -> bool:
    """`unit cost` and `sales price` are of one item."""
    return not stems(words(heading)) & stems("cost id per price rate")
