"""Loads each of Spider's databases as a folder of CSV files, and checks the rows and links against the database.

The databases are split in two by name order. The rules were tuned on the first half only.
"""

import csv
import tempfile
import time
from collections import Counter
from pathlib import Path

import askback
from askback.ledger.schema import Schema
from benchmarks import common, spider

HOLDS = 0.9  # a declared link holds in the data if its target has this share of its distinct values


def column_of(folder: Path, table: str, heading: str) -> list[str]:
    with (folder / f"{table}.csv").open(encoding="utf-8", newline="") as file:
        return [row[heading].strip() for row in csv.DictReader(file)]


def holds(folder: Path, link: spider.Link) -> bool:
    """It has values, they are in the target, and there each picks out one row."""
    values = set(column_of(folder, link.table, link.column)) - {""}
    targets = [value for value in column_of(folder, link.target, link.target_column) if value]
    is_a_key = len(set(targets)) == len(targets) and link[:2] != link[2:]
    return bool(values) and is_a_key and len(values.intersection(targets)) >= HOLDS * len(values)


def homes(links: list[spider.Link], link: spider.Link) -> set[str]:
    """The link's target, and the tables that the target's column is itself declared to point at."""
    onward = [other for other in links if other[:2] == link[2:] and other != link]
    return {link.target}.union(*(homes([one for one in links if one != link], other) for other in onward))


def measure(database: Path, counts: Counter[str], undeclared: list[str], *, misses: bool) -> None:
    name = database.name.removesuffix(".sqlite.gz")
    with tempfile.TemporaryDirectory() as place, askback.KnowledgeBase() as kb:
        folder = Path(place)
        declared = spider.export(database, folder)
        started = time.process_time()
        try:
            counts["facts"] += kb.load(folder).added
        except askback.AskbackError as error:
            print(f"{name} is refused: {error}")
            return
        counts["seconds"] += time.process_time() - started
        counts["loaded"] += 1
        schema = Schema(kb._records)
        with kb.view() as view:
            rows = {table: len(schema.members(view, table)) for table in declared.rows}
            found = {
                (c.type, c.heading): c.target
                for t in schema.tables(view)
                for c in schema.columns(view, t)
                if c.spec and c.target and c.heading in [x.heading for x in schema.stored().by_type[t][0].columns]
            }
        for table, count in declared.rows.items():
            counts["rows"] += count
            counts["rows lost"] += abs(count - rows[table])
            if misses and count != rows[table]:
                print(f"{name}.{table} has {rows[table]} rows of {count}")
        wanted: dict[tuple[str, str], set[str]] = {}
        for link in declared.links:
            wanted.setdefault(link[:2], set()).update(homes(declared.links, link))
        for column in {link[:2] for link in declared.links if holds(folder, link)}:
            counts["declared"] += 1
            counts["declared and found"] += found.get(column) in wanted[column]
            if misses and found.get(column) not in wanted[column]:
                print(f"missed {name}: {'.'.join(column)} -> {sorted(wanted[column])}, found {found.get(column)}")
        counts["found"] += len(found)
        undeclared += [
            f"{name}: {'.'.join(c)} -> {target}" for c, target in found.items() if target not in wanted.get(c, ())
        ]


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--half", choices=["tuned", "held out"])
    parser.add_argument(
        "--misses", action="store_true", help="list what was missed, and found links that are not declared"
    )
    parser.add_argument("--largest", type=int, default=10**9, help="pass over databases of more bytes, gzipped")
    arguments = parser.parse_args()
    databases = sorted((arguments.data / "text" / "spider" / "databases").glob("*.sqlite.gz"))
    for half, own in {"tuned": databases[::2], "held out": databases[1::2]}.items():
        if arguments.half not in (None, half):
            continue
        counts: Counter[str] = Counter()
        undeclared: list[str] = []
        for database in own:
            if database.stat().st_size <= arguments.largest:
                measure(database, counts, undeclared, misses=arguments.misses)
        print(half, len(own), dict(counts), len(undeclared))
        if arguments.misses:
            print(*undeclared, sep="\n")


if __name__ == "__main__":
    main()
