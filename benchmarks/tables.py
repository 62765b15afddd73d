"""Loads each of Spider's databases as a folder of CSV files, and checks the rows and links against the database.

The databases are dealt into two halves in name order. The rules were tuned on the first only.
"""

import csv
import gzip
import random
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import askback
from benchmarks import common, spider

HOLDS = 0.9  # a declared link holds in the data if its target has this share of its distinct values


def column_of(folder: Path, table: str, heading: str) -> list[str]:
    with (folder / f"{table}.csv").open(encoding="utf-8", newline="") as file:
        return [cell for row in csv.DictReader(file) if (cell := row[heading].strip())]


def holds(folder: Path, link: spider.Link) -> bool:
    """It has values, they are in the target, and there each picks out one row."""
    values, targets = set(column_of(folder, *link[:2])), column_of(folder, *link[2:])
    is_a_key = len(set(targets)) == len(targets) and link[:2] != link[2:]
    return bool(values) and is_a_key and len(values.intersection(targets)) >= HOLDS * len(values)


def homes(links: list[spider.Link], link: spider.Link) -> set[str]:
    """The link's target, and the tables that the target's column is itself declared to point at."""
    others = [other for other in links if other != link]
    return {link.target}.union(*(homes(others, other) for other in others if other[:2] == link[2:]))


def check(database: Path, counts: Counter[str]) -> Iterator[str]:
    """Add to the counts, and say what differs from the database."""
    with tempfile.TemporaryDirectory() as place, askback.KnowledgeBase() as kb:
        folder = Path(place)
        declared = spider.export(database, folder)
        counts["rows"] += sum(declared.rows.values())
        try:
            tables = kb.load(folder).tables
        except askback.AskbackError as error:
            counts["lost"] += sum(declared.rows.values())
            yield f"refused: {error}"
            return
        counts["loaded"] += 1
        members = {type.type: type.count for type in kb.schema().types}
        holding = {link[:2] for link in declared.links if holds(folder, link)}
    for table, count in declared.rows.items():
        if (lost := count - members.get(table, 0)) > 0:
            counts["lost"] += lost
            yield f"{table} has lost {lost} of {count} rows"
    found = {(table.type, c.heading): c.target for table in tables for c in table.columns if c.target}
    wanted: dict[tuple[str, str], set[str]] = {}
    for link in declared.links:
        wanted.setdefault(link[:2], set()).update(homes(declared.links, link))
    missed = sorted(column for column in holding if found.get(column) not in wanted[column])
    undeclared = [column for column, target in found.items() if target not in wanted.get(column, ())]
    counts.update(holding=len(holding), missed=len(missed), found=len(found), undeclared=len(undeclared))
    yield from (f"missed: {'.'.join(column)} -> {', '.join(sorted(wanted[column]))}" for column in missed)
    yield from (f"undeclared: {'.'.join(column)} -> {found[column]}" for column in undeclared)


def schemas(databases: list[Path], halves: list[str], *, listing: bool) -> None:
    rows = []
    for half in halves:
        own, counts = databases[half == "held-out" :: 2], Counter[str]()
        for database in own:
            for line in check(database, counts):
                if listing:
                    print(f"{database.name.partition('.')[0]}: {line}", flush=True)
        loaded, recall = f"{counts['loaded']} of {len(own)}", 1 - counts["missed"] / counts["holding"]
        rows.append(
            [
                half,
                loaded,
                counts["rows"],
                counts["lost"],
                counts["holding"],
                recall,
                counts["found"],
                counts["undeclared"],
            ]
        )
    common.print_table(
        ["Half", "Loaded", "Rows", "Lost", "Declared links that hold", "Found of those", "Links found", "Not declared"],
        rows,
    )


def speed(data: Path, seed: int) -> None:
    chance = random.Random(seed)

    def staff(count: int, first: int = 1) -> str:
        rows = (
            f"{id},Person {id},City {chance.randrange(300)},Team {chance.randrange(30)},{chance.randrange(300, 900)}00,"
            f"{chance.randrange(2000, 2025)}-0{chance.randrange(1, 10)}-15,{first + id // 50 % count}\n"
            for id in range(first, first + count)
        )
        return "id,name,city,team,salary,hired,manager_id\n" + "".join(rows)

    def timed(name: str, files: dict[str, str]) -> list[object]:
        with tempfile.TemporaryDirectory() as place, askback.KnowledgeBase() as kb:
            for file, text in files.items():
                Path(place, file).write_text(text, encoding="utf-8")
            started = time.process_time()
            facts = kb.load(place).added
            seconds = time.process_time() - started
        return [name, facts, seconds, round(facts / seconds)]

    timed("", {"warming.csv": staff(5)})
    loads = {
        "FB15k's triples": {"train.tsv": gzip.decompress((data / "kg/fb15k/train.tsv.gz").read_bytes()).decode()},
        "50,000 rows of 7 columns": {"staff.csv": staff(50_000)},
        **{
            f"{count:,} files of 5 rows": {f"{n}.csv": staff(5, 5 * n + 1) for n in range(count)}
            for count in (100, 1000)
        },
    }
    common.print_table(["Load", "Facts", "CPU seconds", "Facts a second"], (timed(*load) for load in loads.items()))


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--half", choices=["tuned", "held-out"], help="only this half")
    parser.add_argument("--list", action="store_true", help="list what was missed, and the links that are not declared")
    parser.add_argument("--speed", action="store_true", help="time some loads instead")
    arguments = parser.parse_args()
    if arguments.speed:
        speed(arguments.data, arguments.seed)
    else:
        databases = sorted((arguments.data / "text/spider/databases").glob("*.sqlite.gz"))
        schemas(databases, [arguments.half] if arguments.half else ["tuned", "held-out"], listing=arguments.list)


if __name__ == "__main__":
    main()
