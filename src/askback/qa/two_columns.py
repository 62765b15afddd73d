"""A question that compares two columns, such as "Which projects spent more than their budget?".

It is read as if a value stood where the second column is named. Then the column takes that value's place.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from askback.ledger.schema import Column
from askback.qa import candidates, decision, joins, schema_linking
from askback.qa.candidates import Candidate
from askback.qa.mentions import Question
from askback.qa.schema_linking import Item
from askback.qa.words import split, stem, stems
from askback.query import Catalog, Condition, Field, Step
from askback.query.wording import words

_COMPARES = re.compile(
    r"\b(?:than|over|under|above|below|exceed\w*|(?P<in_time>before|after)) "
    r"(?P<rest>(?:(?:the|their|its|his|her|own|corresponding) )*(?P<said>.+))",
    re.IGNORECASE,
)


class StandIn(NamedTuple):
    text: str  # the question, with the value
    value: str
    column: Column


def stand_in(catalog: Catalog, question: Question) -> StandIn | None:
    for match in filter(None, (_COMPARES.match(question.text, word.start) for word in question.words)):
        said = split(match["said"])
        fitting = [
            (length, column)
            for table in catalog.tables()
            for column in catalog.columns(table)
            if column.kind in (("date",) if match["in_time"] else ("number", "amount")) and column.role != "key"
            for length in range(1, min(4, len(said)) + 1)
            if _names(column, [word.text for word in said[:length]])
        ]
        longest = [column for length, column in fitting if length == max(length for length, _ in fitting)]
        if len(longest) == 1:
            after = match["said"][said[max(length for length, _ in fitting) - 1].end :]
            value = schema_linking.example(catalog, Item(longest[0].type, longest[0]), False)
            if value and not re.match(r" (?:of|for|\d)", after):  # that is another row's value
                return StandIn(question.text[: match.start("rest")] + value + after, value, longest[0])
    return None


def with_column(
    catalog: Catalog, question: Question, given: StandIn, found: Iterable[Candidate]
) -> Iterator[Candidate]:
    """Those of the stand-in's readings that compare something with its value."""
    mentions = {mention.text: mention for mention in question.mentions}
    for one in found:
        query, referents = one.reading.query, one.reading.referents
        standing = [some.value for some in referents if some.mention.text not in mentions]
        kept = [some._replace(mention=own) for some in referents if (own := mentions.get(some.mention.text))]
        route = joins.routes(catalog, query.type, None).get(given.column.type) if query.type else None
        compared = next(
            (part for part in query.where if isinstance(part, Condition) and [part.value] == standing), None
        )
        if route is None or not compared or compared.aggregate or compared.op[0] not in "<>" or not compared.path:
            continue
        other, ours = Field(_path(route, given.column)), catalog.steps(query.type, compared.path)[-1].column
        if compared.path == other.path:  # "over budget" does not say what is
            paths = [_path(route, some) for some in catalog.columns(ours.type) if _are_alike(catalog, some, ours)]
            probability = min(one.probability, decision.SURE / 2)
        else:
            paths, probability = [compared.path] * _are_alike(catalog, ours, given.column), one.probability
        for path in paths if probability >= decision.OFFERED else ():
            where = tuple(Condition(path, compared.op, other) if part is compared else part for part in query.where)
            reading = replace(one.reading, query=replace(query, where=where), referents=tuple(kept))
            yield replace(candidates.candidate(catalog, reading), probability=probability)


def _names(column: Column, said: list[str]) -> bool:
    """The words are all the heading's, and at least half of it."""
    own, theirs = stems(words(column.heading)), stems(" ".join(said))
    return all(map(stem, (said[0], said[-1]))) and theirs <= own and 2 * len(theirs) >= len(own)


def _are_alike(catalog: Catalog, one: Column, other: Column) -> bool:
    """Two columns of times, or two of other figures."""
    times = {schema_linking.is_time(catalog, Item(some.type, some)) for some in (one, other)}
    return one != other and one.kind in ("number", "amount", "date") and one.role != "key" and len(times) == 1


def _path(route: tuple[Step, ...], column: Column) -> tuple[str, ...]:
    return tuple(step.name for step in (*route, Step(column)))
