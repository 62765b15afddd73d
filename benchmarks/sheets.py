"""Model-written spreadsheets with questions in a user's manner, and SQL that says what each means.

A file has a CSV table under each `== name`, and under `== ?` lines of `wording | wording => SQL`. In place of the SQL,
`none` says that the tables cannot tell. Brackets mark words that ask for something which they do not spell out.
"""

import csv
import re
import sqlite3
import tempfile
from collections.abc import Sequence
from contextlib import closing
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import askback
from benchmarks import question_sets

FOLDER = Path(__file__).parent / "questions" / "sheets"
FIRST_ROW = 10**15  # no cell holds such a number


class Asked(NamedTuple):
    text: str
    marked: list[range]  # of the text's characters
    sql: str | None
    rows: list[list[Any]]


def files(part: question_sets.Part) -> list[Path]:
    return [path for path in sorted(FOLDER.glob("*.txt")) if question_sets.part_of(path.stem, 10, 14) == part]


def load(path: Path) -> tuple[askback.KnowledgeBase, list[Asked]]:
    """From CSV files. Where the SQL selects `rowid`, the answer has what the base calls that row."""
    sections = (one.split("\n", 1) for one in re.split(r"^== ", path.read_text(encoding="utf-8"), flags=re.M)[1:])
    tables = {name: text.strip() for name, text in sections}
    lines, questions, names, kb = tables.pop("?").splitlines(), [], {}, askback.KnowledgeBase()
    with tempfile.TemporaryDirectory() as folder, closing(sqlite3.connect(":memory:")) as connection:
        for name, text in tables.items():
            Path(folder, f"{name}.csv").write_text(text, encoding="utf-8")
        kb.load(folder)
        for name, text in tables.items():
            header, *rows = csv.reader(text.splitlines())
            numbered = dict(enumerate(rows, FIRST_ROW + len(names)))
            _insert(connection, name, header, numbered)
            names |= _names(kb, name, header, numbered)
        for wordings, sql in (line.split(" => ") for line in lines):
            given = [] if sql == "none" else connection.execute(sql).fetchall()
            rows = [[names.get(cell, cell) for cell in row] for row in given if row[0] is not None]
            questions += (Asked(*_unmarked(one), None if sql == "none" else sql, rows) for one in wordings.split(" | "))
    return kb, questions


def verdict(asked: Asked, rows: Sequence[Sequence[Any]], *, ties: bool = False) -> bool:
    """Whether an answer is right. It may have a column more than was asked for, such as the figure that it ranks by."""
    if asked.sql is None or not rows or not asked.rows:
        return asked.sql is not None and not rows and not asked.rows
    if asked.sql.startswith("SELECT EXISTS") or isinstance(rows[0][0], bool):
        return asked.sql.startswith("SELECT EXISTS") and rows[0][0] is bool(asked.rows[0][0])
    if " * FROM" in asked.sql[:20]:
        return len(rows) == len(asked.rows) and len(rows[0]) > 3
    is_top = ties and " LIMIT " in asked.sql
    kept = combinations(range(len(rows[0])), len(asked.rows[0]))
    return any(
        question_sets.same_rows(([row[at] for at in some] for row in rows), asked.rows, ties=is_top) for some in kept
    )


def _insert(connection: sqlite3.Connection, name: str, header: list[str], rows: dict[int, list[str]]) -> None:
    columns = [f'"{heading}"' for heading in header]
    connection.execute(f'CREATE TABLE "{name}" ({", ".join(f"{one} NUMERIC COLLATE NOCASE" for one in columns)})')
    insert = f'INSERT INTO "{name}" (rowid, {", ".join(columns)}) VALUES (?{", ?" * len(header)})'
    connection.executemany(insert, ([number, *(cell or None for cell in row)] for number, row in rows.items()))


def _names(kb: askback.KnowledgeBase, type: str, header: list[str], rows: dict[int, list[str]]) -> dict[int, str]:
    stored = kb.query({"type": type, "select": [{}, *({"path": [heading]} for heading in header)]}).rows
    return {at: max(stored, key=lambda one: sum(map(str.__eq__, row, one[1:])))[0] for at, row in rows.items()}


def _unmarked(wording: str) -> tuple[str, list[range]]:
    marks = enumerate(re.finditer(r"\[.*?\]", wording))
    return re.sub(r"[][]", "", wording), [range(one.start() - 2 * n, one.end() - 2 * n - 2) for n, one in marks]
