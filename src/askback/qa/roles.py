"""The links that a question names: which of several between two tables, and how many times over."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from askback.ledger.schema import Column
from askback.qa.assembly import Reading, assemble
from askback.qa.mentions import Question
from askback.qa.parse import Parse, Use
from askback.qa.schema_linking import Linked
from askback.qa.words import stands_for, stem, stems
from askback.query import Catalog, Condition, Query
from askback.query.catalog import memoised
from askback.query.logical_form import Path
from askback.query.wording import name_of, words

_IDS = stems("code id key name no num number")
_BETWEEN = re.compile(r"['\u2019]s?|of(?: the| an?)?")


def readings(linked: Linked, parse: Parse) -> list[Reading]:
    """One, unless a join could take several links and neither the parse nor the question's words say which."""
    if not (reading := assemble(linked, parse)):
        return []
    catalog, question = linked.catalog, linked.question
    chosen = {linked.items[at].column for at in _pointed(parse)}
    joins = [link for link in _links(catalog, reading.query) if _parallel(catalog, link) and link not in chosen]
    via = None if parse.via is None else linked.items[parse.via].column
    if joins and via in (None, joins[0]):
        links = (joins[0], *_parallel(catalog, joins[0]))
        named = [link for link in links if is_named(catalog, question, link) and link not in chosen]
        if named or not via:
            return list(filter(None, (assemble(linked, parse, link) for link in named or links)))
    return [_repeated(catalog, question, reading)]


def is_named(catalog: Catalog, question: Question, link: Column) -> bool:
    """As `assignee_id` is by "assigned", and `dst` by "destination". A link that is called after its table is not."""
    asked, own, others = stems(question.text), _role(catalog, link), _parallel(catalog, link)
    own -= frozenset.intersection(*(_role(catalog, other) for other in others)) if others else frozenset()
    return bool(own) and all(
        one in asked or one[:-1] in asked or any(stands_for(one, word.text) for word in question.words) for one in own
    )


def passes_over_one(catalog: Catalog, question: Question, reading: Reading) -> bool:
    """Whether it follows a link that the question does not name, and not the one beside it that it does."""
    used = _links(catalog, reading.query)
    unnamed = (link for link in used if not is_named(catalog, question, link))
    return any(
        other not in used and is_named(catalog, question, other)
        for link in unnamed
        for other in _parallel(catalog, link)
    )


def _pointed(parse: Parse) -> set[int]:
    found = {use.item for use in parse.uses if isinstance(use, Use)}
    found |= {at for at, part in enumerate(parse.parts) if part.select or part.test}
    return found | {at for at in (parse.group, parse.ranking and parse.ranking.item) if at is not None}


def _links(catalog: Catalog, query: Query) -> list[Column]:
    steps = (step for path in query.paths for step in catalog.steps(query.type, path))
    return list(dict.fromkeys(step.column for step in steps if step.column.type and step.column.target))


@memoised
def _parallel(catalog: Catalog, link: Column) -> tuple[Column, ...]:
    """The table's other links to the same rows. `city_id` and `city_name` are one link."""
    others = {_role(catalog, one): one for one in catalog.columns(link.type)[::-1] if one.target == link.target}
    return tuple(one for role, one in reversed(others.items()) if role != _role(catalog, link))


@memoised
def _role(_: Catalog, link: Column) -> frozenset[str]:
    return stems(words(link.heading)) - _IDS - stems(words(link.target or ""))


def _repeated(catalog: Catalog, question: Question, reading: Reading) -> Reading:
    """ "Ann's manager's manager" and "friends of friends" take their step once for each time that it is said."""
    query = reading.query
    if not (times := _repetitions(question, reading)):
        return reading
    places = [
        (path, at, times[word])
        for path in dict.fromkeys(query.paths)
        for at, step in enumerate(catalog.steps(query.type, path))
        if step.column.target == (step.column.type or None)
        for word in stems(words(name_of(catalog, step))) & times.keys()
    ]
    if not places or len(places) >= places[0][2]:
        return reading
    short, at, wanted = places[0]
    longer = short[:at] + short[at : at + 1] * (wanted - len(places)) + short[at:]
    return replace(reading, query=_with_paths(query, lambda path: longer if path == short else path))


def _repetitions(question: Question, reading: Reading) -> dict[str, int]:
    names = [referent.mention for referent in reading.referents]
    said = [word.text.lower() for word in question.words]
    places = [at for at, word in enumerate(said) if stem(word) and not any(m.start <= at < m.end for m in names)]
    times: dict[str, int] = {}
    for first, second in pairwise(places):
        if (word := stem(said[first])) == stem(said[second]) and _BETWEEN.fullmatch(" ".join(said[first + 1 : second])):
            times[word] = times.get(word, 1) + 1
    return times


def _with_paths(query: Query, change: Callable[[Path], Path]) -> Query:
    where = tuple(replace(one, path=change(one.path)) if isinstance(one, Condition) else one for one in query.where)
    return replace(query, where=where, select=tuple(replace(one, path=change(one.path)) for one in query.select))
