"""Pairs, checked, parsed and encoded, ready to be stored."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from askback.english import declaratives
from askback.english.assertions import triples_of
from askback.english.clause import Clause
from askback.errors import InputError
from askback.formats.faq import Pair
from askback.qa.pairs import batches, vectors
from askback.values import Triple

IsName = Callable[[str], bool]


class Stated(NamedTuple):
    """One clause of a pair, worked out as far as it can be without the graph."""

    sentence: str
    clause: str  # as stored
    holds: bool
    triples: list[Triple]


class ParsedPair(NamedTuple):
    pair: Pair
    stated: list[Stated]
    vectors: bytes | None  # of its wordings
    is_bare: bool = False  # given as a question and an answer, with no word of a topic or of other wordings


@dataclass(frozen=True)
class Lesson:
    pairs: list[ParsedPair]


def parse(pairs: Iterable[Any], is_name: IsName) -> Lesson:
    if isinstance(pairs, str) or not isinstance(pairs, Iterable):
        raise InputError(f"Expected pairs of (question, answer), not {pairs!r:.60}.")
    rows = list(pairs.items() if isinstance(pairs, Mapping) else pairs)
    checked = [_checked_pair(row, number) for number, row in enumerate(rows, 1)]
    # Looking up every span of so many questions would take longer than parsing them.
    read_pairs = partial(_read_pairs, is_name=None if batches.is_bulk(checked) else is_name)
    parsed = batches.map_chunks(read_pairs, checked, "Reading pairs")
    return Lesson([one._replace(is_bare=not isinstance(row, Pair)) for one, row in zip(parsed, rows, strict=True)])


def _checked_pair(row: Any, number: int) -> Pair:
    if isinstance(row, Pair):
        return row
    if not isinstance(row, tuple | list) or len(row) != 2:
        raise InputError(f"Expected a list of (question, answer) pairs, but item {number} is {row!r:.60}.")
    question, answer = row
    return Pair.checked(question, answer if isinstance(answer, tuple | list) else [answer], of=f" of pair {number}")


def _read_pairs(pairs: Sequence[Pair], is_name: IsName | None) -> list[ParsedPair]:
    each = iter(declaratives.statements_of(((pair.question, one) for pair in pairs for one in pair.answers), is_name))
    parsed = []
    for pair, encoded in zip(pairs, vectors.encode([pair.wordings for pair in pairs]), strict=True):
        statements = islice(each, len(pair.answers))
        stated = [_stated(statement.text, clause) for statement in statements for clause in statement.clauses]
        parsed.append(ParsedPair(pair, stated, encoded))
    return parsed


def _stated(sentence: str, clause: Clause) -> Stated:
    return Stated(sentence, json.dumps(clause.to_json(), ensure_ascii=False), clause.holds, triples_of(clause))
