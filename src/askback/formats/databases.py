"""SQLite databases. Each table is read with the keys that it declares."""

import re
import sqlite3
from contextlib import closing
from itertools import count, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from askback import limits
from askback.errors import InputError
from askback.formats import files, tables
from askback.formats.cells import as_text
from askback.formats.contents import Collector
from askback.formats.wide import TOGETHER, Settings, Table

OPENING = b"SQLite format 3\0"

_TIME = re.compile(r"(?i)year|month|date|time|semester|quarter")
_OURS = "askback_entries"
_TABLES = "SELECT name, sql LIKE 'CREATE VIRTUAL%' FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"


def holds_data(path: Path) -> bool:
    """Whether a file is a database, and not a knowledge base."""
    try:
        with closing(_connect(path)) as connection:
            names = [name for name, _ in connection.execute(_TABLES)]
    except sqlite3.Error:
        return False
    return bool(names) and _OURS not in names


def read_database(source: Path | bytes, into: Collector) -> None:
    """A path is opened in place, so that what is still in the database's log is read too."""
    label = into.label
    try:
        if isinstance(source, Path) and source.stat().st_size > limits.FILE_BYTES:
            raise into.error(files.TOO_LARGE)
        with closing(_connect(source)) as connection:
            connection.execute("BEGIN")  # every table as of one moment
            found = dict(connection.execute(_TABLES))
            if _OURS in found:
                raise into.error("It is a knowledge base. Export it as .jsonl, and load that.")
            virtual = [name for name, is_virtual in found.items() if is_virtual]
            views = [name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'view'")]
            if virtual or views:
                into.contents.remarks.append(f"Views and virtual tables are not read: {', '.join(virtual + views)}.")
            for name in found:
                if not any(name == own or name.startswith(f"{own}_") for own in virtual):
                    into.label, into.unit = f"{label}, table {name}", "row"
                    _read_table(connection, name, into)
    except sqlite3.Error as error:
        raise into.error(f"It is not a SQLite database, or is damaged or locked ({error}).") from None
    into.label = label


def _connect(source: Path | bytes) -> sqlite3.Connection:
    if isinstance(source, Path):
        connection = sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)
    else:
        connection = sqlite3.connect(":memory:")
        connection.deserialize(source[:18] + b"\1\1" + source[20:])  # these say that there is no log beside it
    connection.execute("PRAGMA trusted_schema = OFF")
    return connection


def _read_table(connection: sqlite3.Connection, name: str, into: Collector) -> None:
    cursor = connection.execute(f"""SELECT * FROM "{name.replace('"', '""')}" """)
    header = [
        into.key(column[0].strip() or f"column {at}", "heading") for at, column in enumerate(cursor.description, 1)
    ]
    rows, binary = [], set()
    for number, values in enumerate(cursor, 1):
        binary |= {header[at] for at, value in enumerate(values) if isinstance(value, bytes)}
        try:
            rows.append([_text(value, into) for value in values])
        except InputError as error:
            into.reject(number, error, ",".join(map(as_text, values)))
    columns = list(map(list, zip(*rows, strict=True))) or [[] for _ in header]
    table = Table(name, header, columns, _declared(connection, name, dict(zip(header, columns, strict=True))))
    table.remarks += [f"The binary values of {heading} are not read." for heading in sorted(binary)]
    tables.read_columns(table, into, count(1))


def _text(value: Any, into: Collector) -> str:
    text = "" if isinstance(value, bytes) else as_text(value).strip()
    return text and into.key(text, "value")


def _declared(connection: sqlite3.Connection, table: str, columns: dict[str, list[str]]) -> Settings:
    """A key that is a name, such as a department's, is left to be found as one."""
    key = [
        name.strip()
        for (name,) in connection.execute("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", [table])
    ]
    ids = [" ".join(filter(None, row)) for row in zip(*(columns.get(heading, []) for heading in key), strict=False)]
    is_a_name = len(key) == 1 and key[0].lower().endswith(("name", "title"))
    return Settings(
        key=key if key and not is_a_name and len(set(ids)) == len(ids) and set(key) <= set(columns) else None,
        links=_foreign_keys(connection, table, list(columns)),
    )


def _foreign_keys(connection: sqlite3.Connection, table: str, header: list[str]) -> dict[str, str]:
    """One over several columns is carried by the last that has no link of its own and is no time."""
    spelt, links, taken = {heading.lower(): heading for heading in header}, {}, set()
    query = 'SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY id, seq'
    keys = [
        (target, [row[2:] for row in rows])
        for (_, target), rows in groupby(connection.execute(query, [table]), itemgetter(0, 1))
    ]
    for target, pairs in sorted(keys, key=lambda key: len(key[1])):
        free = [
            pair for pair in pairs if len(pairs) == 1 or (pair[0].lower() not in taken and not _TIME.search(pair[0]))
        ]
        if not free or any(own.lower() not in spelt for own, _ in pairs):
            continue
        own, theirs = zip(*sorted(pairs, key=lambda pair: pair == free[-1]), strict=True)
        if not all(theirs) and own != tuple(own for own, _ in pairs):
            continue  # the order of the target's key is all that pairs them
        taken.add(own[-1].lower())
        links[TOGETHER.join(spelt[one.lower()] for one in own)] = (
            f"{target}.{TOGETHER.join(theirs)}" if all(theirs) else target
        )
    return links
