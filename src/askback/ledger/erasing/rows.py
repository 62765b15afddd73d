"""What erasing does to a table's rows, whose entries and keys repeat their key cells."""

import json
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from askback.entries import Entry
from askback.graph import Graph, codes, fold
from askback.ledger.schema.stored import from_json


def keyed_by(graph: Graph, tables: list[Entry], rows: list[Entry], entity: int) -> set[int]:
    """The rows that have it as a part of their key, as a grade has its student. They are nothing without it."""
    headings: defaultdict[str, set[int | None]] = defaultdict(set)
    for table in tables:
        if len(keys := [column.heading for column in from_json(table.second) if column.role == "key"]) > 1:
            headings[table.first].update(map(graph.relations.find_key, keys))
    code = graph.assertions["code"]
    links = set(codes.as_ids(code[codes.matching(code, None, None, entity)]))
    ids = ((graph.entities.find_key(row.first), row.second) for row in rows if row.second in headings)
    return {id for id, type in ids if id is not None and any((id, key, entity) in links for key in headings[type])}


def without_cells(graph: Graph, rows: list[Entry], facts: np.ndarray) -> Iterator[tuple[Entry, set[str]]]:
    """Each row whose entry repeats values of these facts about it: the entry with those cells empty, and the values."""
    entities, values = graph.entities, defaultdict(set)
    for subject, _, object in codes.as_ids(facts) if rows else ():
        values[subject].add(object)
    for row in rows:
        if objects := values.get(entities.find_key(row.first)):  # type: ignore[arg-type]
            erased = {fold(name) for object in objects for name in (entities.key(object), *entities.names(object))}
            cells = json.loads(row.third or "[]")
            if (left := ["" if fold(cell) in erased else cell for cell in cells]) != cells:
                yield row._replace(third=json.dumps(left, ensure_ascii=False)), set(cells) - set(left)
