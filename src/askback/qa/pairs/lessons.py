"""Pairs and prose, checked and read, ready to be stored."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, cast

import numpy as np

from askback import limits
from askback.english import declaratives, parsing
from askback.english.clause import Clause, Sentence
from askback.english.facts import facts_of
from askback.errors import InputError
from askback.formats import faq
from askback.qa.pairs import batches, vectors
from askback.values import Triple

IsName = Callable[[str], bool]


class Stated(NamedTuple):
    """One clause of a pair, worked out as far as it can be without the graph."""

    sentence: str
    clause: str  # as stored
    holds: bool
    triples: list[Triple]


class Pair(NamedTuple):
    question: str
    answers: list[str]
    stated: list[Stated]
    vector: np.ndarray


class Paragraph(NamedTuple):
    line: int
    text: str
    sentences: list[Sentence]

    @property
    def clauses(self) -> list[Clause]:
        return [clause for sentence in self.sentences if not sentence.is_question for clause in sentence.clauses]


@dataclass(frozen=True)
class Lesson:
    pairs: list[Pair]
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
    rows = pairs.items() if isinstance(pairs, Mapping) else pairs
    checked = [_checked_pair(row, number) for number, row in enumerate(rows, 1)]
    prose = [(line, limits.check_text(text, "text", limits.TEXT_CHARACTERS)) for line, text in texts]
    # Looking up every span of so many questions would take longer than parsing them.
    read_pairs = partial(_read_pairs, is_name=None if batches.is_bulk(checked) else is_name)
    return Lesson(batches.map_chunks(read_pairs, checked, "Reading pairs"), _paragraphs(prose, is_name))


def _checked_pair(row: Any, number: int) -> tuple[str, list[str]]:
    if isinstance(row, faq.Pair):
        return row.question, list(row.answers)
    if not isinstance(row, tuple | list) or len(row) != 2:
        raise InputError(f"Expected a list of (question, answer) pairs, but item {number} is {row!r:.60}.")
    question, answer = row
    question = limits.check_text(question, f"question of pair {number}", limits.QUESTION_CHARACTERS)
    answers = (answer or [""]) if isinstance(answer, tuple | list) else [answer]
    answers = [limits.check_text(one, f"answer of pair {number}", limits.TEXT_CHARACTERS).strip() for one in answers]
    return question.strip(), list(dict.fromkeys(answers))


def _read_pairs(pairs: Sequence[tuple[str, list[str]]], is_name: IsName | None) -> list[Pair]:
    each = iter(
        declaratives.statements_of(((question, one) for question, answers in pairs for one in answers), is_name)
    )
    encoded = vectors.encode([question for question, _ in pairs])
    read = []
    for (question, answers), vector in zip(pairs, encoded, strict=True):
        clauses = ((statement.text, clause) for statement in islice(each, len(answers)) for clause in statement.clauses)
        stated = [Stated(sentence, as_stored(clause), clause.holds, triples_of(clause)) for sentence, clause in clauses]
        read.append(Pair(question, answers, stated, vector))
    return read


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
