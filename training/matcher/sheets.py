"""The model-written sheets' questions. Their wrong readings are those that the shipped parser finds likeliest."""

from functools import partial
from pathlib import Path
from random import Random

from askback.qa.candidates import Candidate
from askback.qa.mentions import Question
from askback.qa.schema_linking import Item, Linked, link_schema
from askback.qa.words import stem, stems
from benchmarks import sheets
from benchmarks.sheets import Asked
from training.matcher.bases import Base
from training.matcher.examples import Annotation, Examples, likeliest, texts
from training.matcher.sql import annotate

MINED = 3
WITHOUT_A_TEST, WITHOUT_A_FIELD = 0.35, 0.08  # shares of the questions that are asked again so


def add(examples: Examples, _: Path) -> None:
    for path in sheets.files("train")[examples.shard]:
        kb, questions = sheets.load(path)
        base = Base(kb)
        for asked in questions:
            question = base.analyse(asked.text)
            annotation, is_right = (
                annotate(base.catalog, question, asked.sql, asked.rows) if asked.sql else (None, False)
            )
            if annotation and is_right:
                annotation.marked = _marked(question, asked)
                most = examples.rng.choice([10, 13, 16])
                examples.add(base.catalog, annotation, most=most, checked=1, mined=partial(_wrong, asked))
                if (withheld := _withheld(examples.rng, annotation)) is not None:
                    _add_without_a_parse(examples, link_schema(base.catalog, question, withheld=[withheld]), asked)
            else:
                _add_without_a_parse(examples, link_schema(base.catalog, question), asked)


def is_right(asked: Asked, one: Candidate) -> bool:
    if one.result is None:
        return " * FROM" in (asked.sql or "")[:20] and one.reading.mode == "describe"
    query = one.reading.query
    rows = [[bool(one.result.table)]] if query.exists else texts(one)
    return sheets.verdict(asked, rows, ties=bool(query.limit))


def _withheld(rng: Random, annotation: Annotation) -> Item | None:
    """Now and then a column that the question needs, without which it is a near miss: "overdue", with no due date."""
    parts = [(item, part) for item, part in annotation.parts.items() if item.column and not item.column.target]
    needed = [item for item, part in parts if (part.test if annotation.marked else part.select)]
    share = WITHOUT_A_TEST if annotation.marked else WITHOUT_A_FIELD
    return needed[0] if len(needed) == 1 and rng.random() < share else None


def _add_without_a_parse(examples: Examples, linked: Linked, asked: Asked) -> None:
    """If some reading gives the answer even so, nothing is sure enough to learn."""
    found = likeliest(linked)
    if any(is_right(asked, one) for one in found):
        return
    if marked := _marked(linked.question, asked):
        examples.add_unparsable(linked)
    words, found = linked.question.words, found[:MINED]
    unread = [frozenset(at for at in marked if stem(words[at].text) not in stems(one.text)) for one in found]
    examples.add_readings(linked, found, unread, has_right=False)


def _wrong(asked: Asked, linked: Linked) -> list[Candidate]:
    return [one for one in likeliest(linked) if not is_right(asked, one)][: MINED - 1]


def _marked(question: Question, asked: Asked) -> frozenset[int]:
    return frozenset(at for at, word in enumerate(question.words) if any(word.start in span for span in asked.marked))
