"""Inference on tables: hidden cells, columns that do not apply, and planted errors, on Spider's databases.

Each database is exported as CSV files, changed there, and loaded with no hints. Beyond the export, nothing here knows
of Spider: the columns and their kinds come from the schema that loading finds.
"""

import argparse
import copy
import csv
import hashlib
import io
import itertools
import random
import re
import string
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

import askback
from askback import Fact
from askback.ledger.schema import Schema
from benchmarks import common, spider
from benchmarks.yes_no import calibration_error

DATABASES = 30
MOST_ROWS = 5000  # in a database
HIDDEN, MOST_ASKED = 0.1, 150  # a share of the cells; and of those, in one database
PLANTED = {"wrong": 3, "misspelt": 3, "outlier": 1}  # at most, in one database
GUESS = 0.2  # the probability from which an answer names its best candidate


class Cell(NamedTuple):
    table: str
    row: int
    heading: str
    text: str
    fact: Fact


@dataclass
class Column:
    table: str
    rows: int
    relation: str
    kind: str
    cells: list[Cell]

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(cell.text for cell in self.cells)


@dataclass
class Tally:
    hidden: list[tuple[float, bool]] = field(default_factory=list)  # the best guess's probability, and whether right
    yes_no: list[tuple[float, bool]] = field(default_factory=list)
    guessed: dict[str, list[bool]] = field(default_factory=lambda: {"other table": [], "kind of row": []})
    found: dict[str, list[bool]] = field(default_factory=lambda: {sort: [] for sort in PLANTED})


class Database:
    """A folder of CSV files."""

    def __init__(self, folder: Path, *, train: bool) -> None:
        self._train, self.columns, self._keys = train, [], {}
        self._sheets = {
            path.stem: list(csv.reader(io.StringIO(path.read_text("utf-8"), newline="")))
            for path in folder.glob("*.csv")
        }
        with self.edited({}, train=False) as kb, kb.view() as view:
            schema = Schema(kb._records)
            for table, rows in self._keys.items():
                for column in schema.columns(view, table):
                    if (
                        column.relation is not None
                        and column.role == "value"
                        and column.single_valued
                        and column.heading in self._sheets[table][0]
                    ):
                        relation, at = (
                            view.graph.relations.key(column.relation),
                            self._sheets[table][0].index(column.heading),
                        )
                        facts = enumerate(kb.facts((row, relation, None)) for row in rows)
                        cells = [
                            Cell(table, row, column.heading, self._sheets[table][row + 1][at], own[0])
                            for row, own in facts
                            if len(own) == 1
                        ]
                        self.columns.append(Column(table, len(rows), relation, column.kind, cells))

    @contextmanager
    def edited(self, texts: dict[Cell, str], *, train: bool = True) -> Iterator[askback.KnowledgeBase]:
        sheets = copy.deepcopy(self._sheets)
        for cell, text in texts.items():
            sheets[cell.table][cell.row + 1][sheets[cell.table][0].index(cell.heading)] = text
        with tempfile.TemporaryDirectory() as folder, askback.KnowledgeBase() as kb:
            for table, rows in sheets.items():
                with Path(folder, f"{table}.csv").open("w", encoding="utf-8", newline="") as file:
                    csv.writer(file).writerows(rows)
            kb.load(folder)
            if train and self._train:
                kb.train()
            with kb.view() as view:
                schema, key = Schema(kb._records), view.graph.entities.key
                rows_of = {table: list(map(key, schema.members(view, table))) for table in schema.tables(view)}
            self._keys = {table: rows for table, rows in rows_of.items() if len(rows) + 1 == len(sheets.get(table, []))}
            yield kb

    def key(self, table: str, row: int) -> str:
        """In the latest base. An edit may change how a table's rows are named."""
        return self._keys[table][row] if table in self._keys else "no such row"


def best_guess(kb: askback.KnowledgeBase, row: str, relation: str) -> tuple[float, str | None]:
    return next(((guess.probability, guess.key) for guess in kb.predict((row, relation, None), top=1)), (0.0, None))


def hide_cells(database: Database, chance: random.Random, tally: Tally) -> None:
    """Each is asked for, and asked as yes or no beside another row's value."""
    cells = [(cell, column) for column in database.columns for cell in column.cells]
    hidden = chance.sample(cells, min(MOST_ASKED, int(HIDDEN * len(cells))))
    with database.edited({cell: "" for cell, _ in hidden}) as kb:
        for cell, column in hidden:
            row, (_, relation, value) = database.key(cell.table, cell.row), cell.fact
            if kb.facts((row, relation, None)):  # a second table has the same cell
                continue
            probability, guess = best_guess(kb, row, relation)
            tally.hidden.append((probability, guess == value))
            if others := sorted({other.fact.object for other in column.cells} - {value}):
                scores = kb.score([(row, relation, value), (row, relation, chance.choice(others))])
                tally.yes_no += zip(scores.tolist(), [True, False], strict=True)
        own = {(column.table, column.relation.casefold()) for column in database.columns}
        for column in database.columns:
            if strangers := [
                other for other in database.columns if (other.table, column.relation.casefold()) not in own
            ]:
                other = chance.choice(strangers)
                row = database.key(other.table, chance.randrange(other.rows))
                tally.guessed["other table"].append(best_guess(kb, row, column.relation)[0] >= GUESS)


def empty_a_kind(database: Database, chance: random.Random, tally: Tally) -> None:
    """All the rows with one value of a column, five at least and half at most, lose a column whose values repeat."""
    options = [
        (column, sorted(cell.row for cell in kind.cells if cell.text == value))
        for kind in database.columns
        for value, count in kind.counts.items()
        if 5 <= count <= kind.rows / 2
        for column in database.columns
        if column.table == kind.table and column is not kind and len(column.counts) <= len(column.cells) / 3
    ]
    for column, rows in chance.sample(options, min(1, len(options))):
        with database.edited({cell: "" for cell in column.cells if cell.row in rows}) as kb:
            guesses = (best_guess(kb, database.key(column.table, row), column.relation) for row in rows[:10])
            tally.guessed["kind of row"] += [probability >= GUESS for probability, _ in guesses]


def determined(column: Column, columns: list[Column]) -> list[Cell]:
    """The cells that can be shown wrong: another column fixes this one, and their group has four rows or more."""
    values, found = {cell.row: cell.text for cell in column.cells}, set()
    if max(column.counts.values(), default=0) < 0.8 * len(values):
        for other in (other for other in columns if other.table == column.table and other is not column):
            pairs = Counter((cell.text, values[cell.row]) for cell in other.cells if cell.row in values)
            if len(pairs) == len({key for key, _ in pairs}):
                found |= {cell.row for cell in other.cells if pairs[cell.text, values.get(cell.row)] >= 4}
    return [cell for cell in column.cells if cell.row in found]


def misspelt(text: str, chance: random.Random) -> str:
    at = chance.choice([at for at in range(1, len(text) - 1) if text[at].isalpha()])
    letter = chance.choice(string.ascii_lowercase)
    slips = ["", text[at] * 2, letter, letter + text[at]]
    return chance.choice(
        [text[:at] + slip + text[at + 1 :] for slip in slips] + [text[:at] + text[at + 1] + text[at] + text[at + 2 :]]
    )


def errors(column: Column, columns: list[Column], chance: random.Random) -> Iterator[tuple[str, Cell, str]]:
    """Only where something could give them away: nothing shows a wrong value in a column of unrelated ones."""
    counts = column.counts
    if cells := determined(column, columns):
        yield "wrong", (cell := chance.choice(cells)), chance.choice(sorted(set(counts) - {cell.text}))
    if cells := [cell for cell in column.cells if counts[cell.text] >= 3 and re.search("[A-Za-z]{4}", cell.text)]:
        yield "misspelt", (cell := chance.choice(cells)), misspelt(cell.text, chance)
    cells = [cell for cell in column.cells if re.fullmatch(r"[1-9]\d*(\.\d+)?", cell.text)]
    if cells and column.kind == "number" and len(counts) >= 8:
        yield "outlier", (cell := chance.choice(cells)), f"{float(cell.text) * 1000:.0f}"


def plant_errors(database: Database, chance: random.Random, tally: Tally) -> None:
    """One at most in a column."""
    options = [error for column in database.columns for error in errors(column, database.columns, chance)]
    planted: dict[tuple[str, str], tuple[str, Cell, str]] = {}
    for sort, most in PLANTED.items():
        free = [
            (own, cell, text)
            for own, cell, text in options
            if own == sort and cell[:3:2] not in planted and text.casefold() != cell.text.casefold()
        ]
        planted |= {(error[1].table, error[1].heading): error for error in chance.sample(free, min(most, len(free)))}
    with database.edited({cell: text for _, cell, text in planted.values()}) as kb:
        doubted = {doubt.fact[:2] for doubt in kb.doubts(top=len(planted))}
        for sort, cell, _ in planted.values():
            tally.found[sort].append((database.key(cell.table, cell.row), cell.fact.relation) in doubted)


def databases(arguments: argparse.Namespace) -> Iterator[tuple[str, Database]]:
    """In an order fixed by their names. Those reported are the first thirty, and those for tuning the next."""
    paths = (arguments.data / "text" / "spider" / "databases").glob("*.sqlite.gz")
    first, count = DATABASES * arguments.tune, 0
    for path in sorted(paths, key=lambda path: hashlib.sha256(path.name.encode()).digest()):
        with tempfile.TemporaryDirectory() as folder:
            if (
                path.stat().st_size > 500_000
                or not 0 < sum(spider.export(path, Path(folder)).rows.values()) <= MOST_ROWS
            ):
                continue
            count += 1
            if count > first + arguments.databases:
                return
            if count > first:
                yield path.name.partition(".")[0], Database(Path(folder), train=arguments.train)


def figures(tally: Tally) -> Iterator[list[object]]:
    probabilities, right = np.array(tally.hidden).T
    inferred, named = probabilities >= 0.7, probabilities >= GUESS
    yield ["Hidden cells: inferred", len(right), inferred.mean()]
    yield ["Accuracy of those", int(inferred.sum()), right[inferred].mean()]
    yield ["Accuracy of those at 95% or more", int((probabilities >= 0.95).sum()), right[probabilities >= 0.95].mean()]
    yield ["Calibration error of the best guess", len(right), calibration_error(probabilities, right)]
    yield ["The same, where it is named", int(named.sum()), calibration_error(probabilities[named], right[named])]
    probabilities, true = np.array(tally.yes_no).T
    sure, answered = np.abs(probabilities - 0.5) >= 0.2, ~np.isnan(probabilities)
    yield ["As yes or no: inferred", len(true), sure.mean()]
    yield ["Accuracy of those", int(sure.sum()), ((probabilities > 0.5) == true)[sure].mean()]
    yield ["Calibration error", int(answered.sum()), calibration_error(probabilities[answered], true[answered])]
    yield from ([f"Given a guess: {sort}", len(guessed), np.mean(guessed)] for sort, guessed in tally.guessed.items())
    yield from (
        [f"Among as many top doubts: {sort}", len(found), np.mean(found)] for sort, found in tally.found.items()
    )


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--tune", action="store_true", help="use other databases than those that are reported")
    parser.add_argument("--databases", type=int, default=DATABASES)
    parser.add_argument("--rounds", type=int, default=5, help="of each change to each database")
    parser.add_argument("--train", action="store_true", help="train each base that is large enough, after each change")
    arguments, tally = parser.parse_args(), Tally()
    for name, database in databases(arguments):
        chance = random.Random(f"{name} {arguments.seed}")
        for _, measure in itertools.product(range(arguments.rounds), (hide_cells, empty_a_kind, plant_errors)):
            measure(database, chance, tally)
    common.print_table(["Measure", "Cases", "Share"], figures(tally))


if __name__ == "__main__":
    main()
