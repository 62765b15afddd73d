"""Spider's questions, and model-written ones on its databases."""

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from askback.qa.candidates import Candidate
from askback.qa.mentions import Question
from askback.qa.schema_linking import Linked, link_schema
from askback.query import Catalog
from benchmarks import question_sets
from benchmarks.spider import connect
from training.matcher.bases import Base
from training.matcher.examples import Examples, likeliest, texts
from training.matcher.sql import annotate

WRITTEN = Path(__file__).parent / "databases"
MINED = 2
LARGEST = 60_000  # facts; larger databases add time, and no new wording


def add(examples: Examples, data: Path) -> None:
    for database, rows in list(question_sets.spider_questions(data, "train").items())[examples.shard]:
        base = Base(question_sets.spider_base(data, database))
        for row in [*rows, *written(data, database)] if base.kb.stats()["facts"] < LARGEST else ():
            for text in (row["question"], row["reworded"]):
                _add(examples, base.catalog, base.analyse(text), row)


def is_right(row: dict[str, Any], one: Candidate) -> bool:
    return question_sets.same_rows(texts(one), row["rows"], ties=bool(one.reading.query.limit))


def _add(examples: Examples, catalog: Catalog, question: Question, row: dict[str, Any]) -> None:
    def wrong(linked: Linked) -> list[Candidate]:
        return [one for one in likeliest(linked) if not is_right(row, one)][:MINED]

    rng, (annotation, gives_the_rows) = examples.rng, annotate(catalog, question, row["sql"], row["rows"])
    if annotation and gives_the_rows:
        columns = [item for item in annotation.items if item.column and item.column.kind != "link"]
        if columns and rng.random() < 0.05:
            examples.add_unanswerable(catalog, annotation, most=8, withheld=[rng.choice(columns)])
        else:
            examples.add(catalog, annotation, most=rng.choice([7, 9, 12, 16]), checked=0.6, mined=wrong)
    elif (not annotation or question_sets.is_nested(row["sql"])) and rng.random() < 0.6:
        found = likeliest(linked := link_schema(catalog, question))  # no query can say it, and these come nearest
        if not any(is_right(row, one) for one in found):
            examples.add_readings(linked, found[: MINED + 1], [], has_right=False)


def written(data: Path, database: str) -> Iterator[dict[str, Any]]:
    """Model-written questions on a database, as Spider's own are given. A line is `wording | wording => SQL`."""
    if not (path := WRITTEN / f"{database}.txt").exists():
        return
    with closing(connect(data / "text" / "spider" / "databases" / f"{database}.sqlite.gz")) as connection:
        for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
            question, reworded, sql = re.split(r" \| | => ", line, maxsplit=2)
            yield {"question": question, "reworded": reworded, "sql": sql, "rows": connection.execute(sql).fetchall()}
