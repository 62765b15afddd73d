"""What a question means, where that is not a table's rows one by one: reps or pencils, say, and not their sales."""

import re
from dataclasses import replace
from datetime import date

from askback.english import lexicon
from askback.english.literals import Meaning
from askback.formats import qualifiers
from askback.qa import coverage
from askback.qa.assembly import Reading
from askback.qa.mentions import Question
from askback.qa.schema_linking import name_column
from askback.qa.words import stem, stems
from askback.query import Catalog, Condition, Either, Field, Query, periods, run
from askback.query.logical_form import Aggregate, Path
from askback.query.wording import describe, words

COUNTS = stems("count qty quantity units")
_MONEY = stems("amount cost fee price revenue salary total value")
_EXTREMES: tuple[Aggregate, ...] = "min", "max"
_NONE_AT_ALL = re.compile(r"\b(?:(?:has|have|had|with) no|without|never|but not|(?:not|\w+n't)(?: \w+){1,2} any)\b")


def meant(catalog: Catalog, question: Question, reading: Reading) -> Query:
    """The reading's own query, unless that gives another answer than the one that is meant."""
    query = reading.query
    if query.type and not query.exists:
        query = _in_each_currency(catalog, _with_years(catalog, _during(catalog, question, reading)))
    if query.group_by is not None and not query.limit and all(one.aggregate for one in query.select):
        return replace(query, select=(Field(query.group_by), *query.select))  # figures say nothing without their groups
    if not query.type or query.exists or query.group_by is not None:
        return query
    if not stems(words(query.type)) & stems(question.text):
        other = _with_none(catalog, query) or _by_quantities(catalog, question, reading)
    else:
        other = _with_none(catalog, query) if _NONE_AT_ALL.search(question.text.lower()) else None
    return other if other and run(catalog, other).values != run(catalog, query).values else query


def is_doubtful(catalog: Catalog, question: Question, query: Query) -> bool:
    """Whether it adds up unit prices, or ranks sums in unlike currencies."""
    if not query.type:
        return False
    sums = [one.path for one in query.select if one.aggregate == "sum" and len(one.path) == 1]
    is_of_rates = any(not _is_no_rate(path[0]) and not stems(words(path[0])) & stems(question.text) for path in sums)
    return (is_of_rates and bool(_headed(catalog, query, COUNTS))) or bool(
        query.order_by and query.limit and _currency(catalog, query, query.order_by)
    )


def _with_years(catalog: Catalog, query: Query) -> Query:
    """ "Since November" is since the last November that the column's dates reach."""

    def dated(part: Condition | Either) -> Condition | Either:
        if isinstance(part, Either):
            return Either(tuple(one for one in map(dated, part.any) if isinstance(one, Condition)))
        if not (part.op[0] in "<>" and isinstance(part.value, str) and periods.lacks_a_year(part.value)):
            return part
        first, last = (_extreme(catalog, query, Field(part.path, end)) for end in _EXTREMES)
        if not (
            isinstance(first, date) and isinstance(last, date) and (span := periods.in_year(part.value, last.year))
        ):
            return part
        return replace(part, value=f"{part.value} {max(first.year, last.year - (span[0] > periods.seconds(last)))}")

    return replace(query, where=tuple(map(dated, query.where)))


def _extreme(catalog: Catalog, query: Query, field: Field) -> Meaning:
    found = [one.entity for one in run(catalog, Query(query.type, select=(field,))).values if one.entity is not None]
    return catalog.meaning(found[0], catalog.steps(query.type, field.path)[-1]) if found else None


def _during(catalog: Catalog, question: Question, reading: Reading) -> Query:
    """Who is on leave on a day? It lies between the row's start and its end, unless a word says which is meant."""
    query = reading.query
    dated = [one.heading for one in catalog.columns(query.type or "") if one.kind == "date"]
    ends = {end: (heading,) for heading in dated if (end := qualifiers.bound_named(heading))}
    tests = [one for one in query.where if isinstance(one, Condition) and one.path in ends.values()]
    if len(ends) != 2 or [one.op for one in tests] != ["="] or name_column(catalog, query.type or ""):
        return query
    firsts, said = [words(heading).lower().split()[0] for [heading] in ends.values()], question.text.lower().split()
    is_named = any(stem(first) in stems(question.text) or first in said for first in firsts)
    if is_named or coverage.unread(question, reading, describe(catalog, query)):
        return query
    value = tests[0].value
    is_open = Either((Condition(ends["until"], ">=", value), Condition(ends["until"], "missing")))
    rest = (one for one in query.where if one is not tests[0])
    return replace(query, where=(*rest, Condition(ends["since"], "<=", value), is_open))


def _in_each_currency(catalog: Catalog, query: Query) -> Query:
    """Dollars and yen have no one total."""
    figures = [one for one in query.select if one.aggregate not in (None, "count")]
    path = next(filter(None, (_currency(catalog, query, one) for one in figures)), None)
    if path is None or query.limit or path in query.grouping:
        return query
    plain = [one for one in query.select if not one.aggregate] or [Field(one) for one in query.grouping]
    select = (*plain, Field(path), *(one for one in query.select if one.aggregate))
    return replace(query, select=select, group_by=path if query.group_by is None else query.group_by)


def _currency(catalog: Catalog, query: Query, figure: Field) -> Path | None:
    """The column that gives a figure's currency, if the rows have several."""
    headings = (column.heading for column in catalog.columns(query.type or ""))
    heading = next((one for one in headings if stems(words(one)) - stems("code") == stems("currency")), None)
    if heading is None or figure.path not in _headed(catalog, query, _MONEY, rates=True):
        return None
    where = tuple(part for part in query.where if isinstance(part, Either) or not part.aggregate)
    return (heading,) if run(catalog, Query(query.type, where, (Field((heading,)),))).values[1:] else None


def _with_none(catalog: Catalog, query: Query) -> Query | None:
    """Reps who did not sell pencils have no such sale. It is not enough that they sold something else."""
    field, *others = query.select
    denied = [one for one in query.where if isinstance(one, Condition) and one.op == "!=" and one.path != field.path]
    if len(denied) != 1 or others or not field.path or field.aggregate not in (None, "count"):
        return None
    rest = tuple(one for one in query.where if one is not denied[0])
    beside = (one for one in rest if isinstance(one, Either) or one.path != denied[0].path)  # "in 2025 but not 2026"
    with_one = Query(query.type, (*beside, replace(denied[0], op="=")), (Field(field.path),))
    if (target := catalog.steps(query.type, field.path)[-1].target) and not rest:  # some may have no sale at all
        return Query(target, (Condition((), "!=", with_one),), (Field((), field.aggregate),))
    return replace(query, where=(*rest, Condition(field.path, "!=", with_one)))


def _by_quantities(catalog: Catalog, question: Question, reading: Reading) -> Query | None:
    """Where each row has a quantity, "how many pencils" adds those up."""
    said, query = [word.text.lower() for word in question.words], reading.query
    mentions = (one.mention for one in reading.referents)
    counted = next((one for one in mentions if said[: one.start][-2:] == ["how", "many"]), None)
    if not counted or query.select != (Field((), "count"),) or len(paths := _headed(catalog, query, COUNTS)) != 1:
        return None
    after = "".join(said[counted.end : counted.end + 1])
    is_a_modifier = after not in lexicon.FUNCTION_WORDS and lexicon.singular(after) != after  # "pencil orders"
    return None if is_a_modifier else replace(query, select=(Field(paths[0], "sum"),))


def _headed(catalog: Catalog, query: Query, wanted: frozenset[str], *, rates: bool = False) -> list[Path]:
    numeric = (column.heading for column in catalog.columns(query.type or "") if column.kind in ("number", "amount"))
    return [(heading,) for heading in numeric if stems(words(heading)) & wanted and (rates or _is_no_rate(heading))]


def _is_no_rate(heading: str) -> bool:
    """`unit cost` and `sales price` are of one item."""
    return not stems(words(heading)) & stems("cost id per price rate")
