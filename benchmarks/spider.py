"""Spider's databases (Yu et al. 2018), as the folders of CSV files that a team might export."""

import csv
import gzip
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import NamedTuple


class Link(NamedTuple):
    table: str
    column: str
    target: str
    target_column: str


class Declared(NamedTuple):
    """What a database states and its CSV files do not. Names are spelt as in the files."""

    rows: dict[str, int]
    keys: dict[str, list[str]]
    links: list[Link]


def connect(database: Path) -> sqlite3.Connection:
    """A .sqlite.gz file, in memory."""
    connection = sqlite3.connect(":memory:")
    connection.deserialize(gzip.decompress(database.read_bytes()))
    connection.text_factory = lambda data: data.decode(errors="replace")
    return connection


def export(database: Path, folder: Path) -> Declared:
    """Write each table as `folder/<table>.csv`, with a header and with NULL as an empty cell."""
    folder.mkdir(parents=True, exist_ok=True)
    declared = Declared({}, {}, [])
    with closing(connect(database)) as connection:
        query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
        tables = [name for (name,) in connection.execute(query)]
        columns = {t: connection.execute("SELECT name, pk FROM pragma_table_info(?)", [t]).fetchall() for t in tables}
        spelt = {(t.lower(), name.lower()): (t, name) for t in tables for name, _ in columns[t]}
        for table in tables:
            rows = connection.execute(f'SELECT * FROM "{table}"').fetchall()
            with (folder / f"{table}.csv").open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([[name for name, _ in columns[table]], *rows])
            declared.rows[table] = len(rows)
            declared.keys[table] = [name for name, place in sorted(columns[table], key=lambda c: c[1]) if place]
            query = 'SELECT "from", "table", "to" FROM pragma_foreign_key_list(?)'
            for column, target, target_column in connection.execute(query, [table]):
                ends = (
                    spelt.get((table.lower(), column.lower())),
                    spelt.get((target.lower(), str(target_column).lower())),
                )
                if ends[0] and ends[1]:
                    declared.links.append(Link(*ends[0], *ends[1]))
    return declared
