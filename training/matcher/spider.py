"""Spider's questions, and model-written ones on its databases."""

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from benchmarks import question_sets
from benchmarks.spider import connect
from training.matcher.bases import Base
from training.matcher.examples import Examples
from training.matcher.sql import annotate

WRITTEN = Path(__file__).parent / "databases"
LARGEST = 60_000  # facts; larger databases add time, and no new wording


def add(examples: Examples, data: Path) -> None:
    for database, rows in list(question_sets.spider_questions(data, "train").items())[examples.shard]:
        base, rng = Base(question_sets.spider_base(data, database)), examples.rng
        for row in [*rows, *written(data, database)] if base.kb.stats()["facts"] < LARGEST else ():
            for text in (row["question"], row["reworded"]):
                annotation, is_right = annotate(base.catalog, base.analyse(text), row["sql"], row["rows"])
                if annotation is None:
                    continue
                columns = [item for item in annotation.items if item.column and item.column.kind != "link"]
                if is_right and columns and rng.random() < 0.05:
                    examples.add_unanswerable(base.catalog, annotation, most=8, withheld=[rng.choice(columns)])
                elif is_right:
                    examples.add(base.catalog, annotation, most=rng.choice([7, 9, 12, 16]), checked=0.7)
                elif question_sets.is_nested(row["sql"]) and rng.random() < 0.4:
                    examples.add_unanswerable(base.catalog, annotation, most=8)


def written(data: Path, database: str) -> Iterator[dict[str, Any]]:
    """Model-written questions on a database, as Spider's own are given. A line is `wording | wording => SQL`."""
    if not (path := WRITTEN / f"{database}.txt").exists():
        return
    with closing(connect(data / "text" / "spider" / "databases" / f"{database}.sqlite.gz")) as connection:
        for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
            question, reworded, sql = re.split(r" \| | => ", line, maxsplit=2)
            yield {"question": question, "reworded": reworded, "sql": sql, "rows": connection.execute(sql).fetchall()}
