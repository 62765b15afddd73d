"""Pairs and prose, checked and read, ready to be stored."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, cast

from askback import limits
from askback.english import declaratives, parsing
from askback.english.clause import Clause, Sentence
from askback.english.facts import facts_of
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


class Paragraph(NamedTuple):
    line: int
    text: str
    sentences: list[Sentence]

    @property
    def clauses(self) -> list[Clause]:
        return [clause for sentence in self.sentences if not sentence.is_question for clause in sentence.clauses]


@dataclass(frozen=True)
class Lesson:
    pairs: list[ParsedPair]
    paragraphs: list[Paragraph]


def triples_of(clause: Clause) -> list[Triple]:
    """What a clause asserts, as it words it."""
    patterns = facts_of(clause) if clause.modality == "asserted" else []
    whole = [cast(Triple, tuple(pattern)) for pattern in patterns if all(part and part.strip() for part in pattern)]
    return [triple for triple in whole if max(map(len, triple)) <= limits.NAME_CHARACTERS]


def as_stored(clause: Clause) -> str:
    return json.dumps(clause.to_json(), ensure_ascii=False)


def prepare(pairs: Iterable[Any], texts: Iterable[tuple[int, str]], is_name: IsName) -> Lesson:
    if isinstance(pairs, str) or not isinstance(pairs, Iterable):
        raise InputError(f"Expected pairs of (question, answer), not {pairs!r:.60}.")
    rows = list(pairs.items() if isinstance(pairs, Mapping) else pairs)
    checked = [_checked_pair(row, number) for number, row in enumerate(rows, 1)]
    prose = [(line, limits.check_text(text, "text", limits.TEXT_CHARACTERS)) for line, text in texts]
    # Looking up every span of so many questions would take longer than parsing them.
    read_pairs = partial(_read_pairs, is_name=None if batches.is_bulk(checked) else is_name)
    parsed = batches.map_chunks(read_pairs, checked, "Reading pairs")
    parsed = [one._replace(is_bare=not isinstance(row, Pair)) for one, row in zip(parsed, rows, strict=True)]
    return Lesson(parsed, _paragraphs(prose, is_name))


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
        clauses = ((statement.text, clause) for statement in statements for clause in statement.clauses)
        stated = [Stated(sentence, as_stored(clause), clause.holds, triples_of(clause)) for sentence, clause in clauses]
        parsed.append(ParsedPair(pair, stated, encoded))
    return parsed


def _paragraphs(texts: list[tuple[int, str]], is_name: IsName) -> list[Paragraph]:
    if batches.is_bulk(texts):
        is_name = _names_in((text for _, text in texts), is_name).__contains__
    return batches.map_chunks(partial(_read_texts, is_name=is_name), texts, "Reading text")


def _read_texts(texts: Sequence[tuple[int, str]], is_name: IsName) -> list[Paragraph]:
    read = parsing.parse_many((text for _, text in texts), is_name)
    return [Paragraph(line, text, sentences) for (line, text), sentences in zip(texts, read, strict=True)]


def _names_in(texts: Iterable[str], is_name: IsName) -> set[str]:
    """Workers cannot see the graph, so they are given the names that the parser will ask about."""
    names = set()

    def note(span: str) -> bool:
        if is_name(span):
            names.add(span)
        return span in names

    for text in texts:
        parsing.sentences_in(text, note)
    return names
