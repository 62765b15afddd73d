"""The time of `suggest`, `doubts` and `rules`, on a wide table and on a large graph."""

import argparse
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import askback
from benchmarks import common
from benchmarks.speed import world


def write_wide(path: Path, rows: int, columns: int, seed: int) -> None:
    """Labels, numbers, and labels that follow from an earlier column. One cell in twenty is empty."""
    chance, cells = np.random.default_rng(seed), []
    for column in range(columns):
        if column % 3 == 0:
            labels = chance.integers(chance.choice([2, 5, 20]), size=rows)
        cells.append(
            [
                [f"label {column} {n}" for n in labels],
                chance.integers(1000, size=rows),
                [f"kind {column} {n % 4}" for n in labels],
            ][column % 3]
        )
    table = np.where(chance.random((rows, columns)) < 0.05, "", np.array(cells).T)
    lines = [
        ["name", *(f"field {column}" for column in range(columns))],
        *([f"Item {n}", *row] for n, row in enumerate(table)),
    ]
    path.write_text("\n".join(map(",".join, lines)))


def timed(name: str, path: Path, *, train: bool) -> list[object]:
    """Each call is the first on a newly opened base, so it finds whatever paths it needs."""
    with askback.KnowledgeBase(path.with_suffix(".kb")) as kb:
        kb.load(path)
        if train:
            kb.train()
    row: list[object] = [name]
    for call in ("suggest", "doubts", "rules"):
        with askback.KnowledgeBase(path.with_suffix(".kb")) as kb:
            began, began_cpu = time.perf_counter(), time.process_time()
            getattr(kb, call)()
            row.append(f"{time.perf_counter() - began:.1f} ({time.process_time() - began_cpu:.1f})")
    return row


def rows(arguments: argparse.Namespace, folder: Path) -> Iterator[list[object]]:
    write_wide(folder / "warm.csv", 50, 6, arguments.seed)
    timed("", folder / "warm.csv", train=False)  # loads the compiled kernels
    for columns in arguments.columns:
        write_wide(folder / f"wide {columns}.csv", 500, columns, arguments.seed)
        yield timed(f"500 rows of {columns} columns", folder / f"wide {columns}.csv", train=arguments.train)
    for facts in arguments.facts:
        world.write(folder / f"world {facts}.tsv", facts, arguments.seed)
        yield timed(f"{facts:,} facts", folder / f"world {facts}.tsv", train=arguments.train)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--columns", type=int, nargs="*", default=[20, 200])
    parser.add_argument("--facts", type=int, nargs="*", default=[270_000])
    parser.add_argument("--train", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    with tempfile.TemporaryDirectory() as folder:
        common.print_table(
            ["Seconds (CPU)", "`suggest`", "`doubts`", "`rules`"], rows(parser.parse_args(), Path(folder))
        )


if __name__ == "__main__":
    main()
