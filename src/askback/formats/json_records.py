"""JSON records as facts, pairs, names or entities."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from askback.errors import InputError
from askback.formats import (
    backup,
    conversations,
    faq_records,
    first_row,
    graph_tables,
    headings,
    layout,
    memory,
    tables,
)
from askback.formats.contents import Collector
from askback.formats.headings import PAIR, TRIPLE
from askback.formats.json_text import Numbered
from askback.formats.wide import SEVERAL, Settings, Table

Record = dict[str, Any]


def read_json(records: Iterable[Numbered], columns: Sequence[str], into: Collector) -> None:
    entities: dict[tuple[str, bool], list[tuple[int, Record]]] = defaultdict(list)  # by type, triples apart
    is_memory, faq = False, faq_records.Reader(into)
    for line, record in records:
        try:
            if isinstance(record, list):
                _read_list(record, into)
            elif not isinstance(record, dict):
                raise InputError("A record must be a JSON object, or a list of three texts.")
            elif not columns and memory.is_memory_record(record):
                memory.read_record(record, into)
                is_memory = True
            elif not columns and not backup.is_entry(record) and conversations.is_conversation(record):
                conversations.read_record(line, record, into)
            elif not columns and not backup.is_entry(record) and (fields := faq_records.fields_of(list(record))):
                faq.add(line, record, fields)
            elif not _read_object(line, record, columns, into):
                entities[_title(record, into), _has_roles(record, columns)].append((line, record))
        except InputError as error:
            into.reject(line, error, json.dumps(record, ensure_ascii=False))
    for (title, _), own in entities.items():
        _add_table(title, own, Settings(name=columns or None, joins_rows=bool(columns)), into)
    if is_memory:
        memory.keep_lone_entities(into)


def _title(record: Record, into: Collector) -> str:
    return getattr(record, "title", into.title)


def _has_roles(record: Record, columns: Sequence[str]) -> bool:
    return not columns and _are_roles(tuple(record))


@lru_cache(maxsize=64)
def _are_roles(fields: tuple[str, ...]) -> bool:
    return "subject" in (headings.find_roles(fields) or {})


def _read_list(record: list[Any], into: Collector) -> None:
    if len(record) not in (2, 3):
        raise InputError(f"The list has {len(record)} items. A fact has three, and a question with its answer two.")
    if len(record) == 2:
        into.add_pair(record[0], _answers(record[1]))
    elif into.contents.facts or not headings.find_roles([str(item) for item in record]):
        into.contents.facts.append(into.triple(*map(_text, record)))


def _read_object(line: int, record: Record, columns: Sequence[str], into: Collector) -> bool:
    """Read a record whose fields have roles, and say whether it was one."""
    if backup.is_entry(record):
        raise InputError("It is an entry of a backup whose first line is missing. Load the whole backup.")
    if "text" in record and record.keys() <= {"text", "id"}:
        into.add_text(line, record["text"])
        return True
    if not columns and {"source", "target"} <= record.keys() and graph_tables.is_about_edges(_title(record, into)):
        return False
    fields = _fields_by_role(tuple(record), tuple(columns))
    if "subject" in fields and len(record) > len(fields) and not columns:
        return False  # its other fields may qualify it, which takes all such records to judge
    row = {role: record[field] for role, field in fields.items()}
    if (
        "key" in row
        and headings.plain(fields["key"]) == "id"
        and layout.is_about_things(_title(record, into))
        and "aliases" not in row
    ):
        return False
    if "question" in row:
        into.add_pair(row["question"], _answers(row["answer"]))
    elif "key" in row:
        tables.add_name({role: ";".join(_texts(value)) for role, value in row.items()}, into)
    elif row:
        values = _texts(row.pop("object")) or [""]
        cells = {role: _text(value) for role, value in row.items()}
        tables.add_facts(cells, values, into)
    return bool(row)


@lru_cache(maxsize=64)
def _fields_by_role(fields: tuple[str, ...], columns: tuple[str, ...]) -> dict[str, str]:
    if columns:
        by_word = {headings.plain(field): field for field in fields}
        if len(columns) > 3 or any(headings.plain(column) not in by_word for column in columns):
            raise InputError(f"The record has no fields {', '.join(columns)}. It has: {', '.join(fields):.200}.")
        roles = {3: TRIPLE, 2: PAIR, 1: ()}[len(columns)]
        marks = {role: fields[at] for role, at in headings.marks_and_names(fields).items() if roles == TRIPLE}
        return marks | {role: by_word[headings.plain(column)] for role, column in zip(roles, columns, strict=False)}
    if positions := headings.find_roles(fields):
        return {role: fields[position] for role, position in positions.items()}
    if missing := headings.missing_role(fields):
        raise InputError(f"The record has no {missing}. If a field of another name holds it, pass --columns.")
    return {}


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list | dict):
        raise InputError("A list or an object stands where a single text should.")
    return "" if value is None else str(value).lower()


def _texts(value: Any) -> list[str]:
    return [_text(item) for item in value] if isinstance(value, list) else [_text(value)]


def _answers(value: Any) -> list[str]:
    """SQuAD has a list of objects with a `text`, and its tabular form an object with a list of them."""
    items = value if isinstance(value, list) else [value]
    return [text for item in items for text in _texts(item.get("text") if isinstance(item, dict) else item)]


def _as_row(record: Record, into: Collector) -> dict[str, str]:
    """A record with a field for each relation, as the row of a wide table."""
    cells: dict[str, dict[str, None]] = {}
    for heading, value in _flatten(record):
        cells.setdefault(into.key(heading, "field"), {})[into.key(value, "value")] = None
    return {heading: SEVERAL.join(values) for heading, values in cells.items()}


def _add_table(title: str, records: list[tuple[int, Record]], settings: Settings, into: Collector) -> None:
    """Lists of records inside them make tables of their own, for a cell could not say which values go together."""
    fields = dict.fromkeys(field for _, record in records for field in record)
    own = next((field for word in ("id", "key", "name") for field in fields if headings.plain(field) == word), None)
    own = own or next((field for field in list(fields)[:1] if first_row.looks_like_a_heading(field)), None)
    nested = [field for field in fields if own and any(_are_records(record.get(field)) for _, record in records)]
    rows = []
    for line, record in records:
        try:
            named = {field: _names_in(record[field]) for field in nested if field in record}
            if row := _as_row(record | named, into):
                rows.append((line, row))
        except InputError as error:
            into.reject(line, error, json.dumps(record, ensure_ascii=False))
    if header := list(dict.fromkeys(heading for _, row in rows for heading in row)):
        cells = [[row.get(heading, "") for _, row in rows] for heading in header]
        tables.read_columns(Table(title, header, cells, settings), into, (line for line, _ in rows))
    for field in nested:
        parent = f"{title} {own}"
        lists = ((line, record.get(own or ""), record.get(field)) for line, record in records)
        parts = [
            (line, {parent: id} | part)
            for line, id, parts in lists
            for part in _listed(parts)
            if isinstance(part, dict)
        ]
        _add_table(
            field, parts, Settings(links={parent: f"{title}.{own}"} if any(p[parent] for _, p in parts) else {}), into
        )


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and sum(isinstance(item, dict) and len(item) > 1 for item in value) > 1


def _names_in(value: Any) -> list[Any]:
    return [item.get("name") if isinstance(item, dict) else item for item in _listed(value)]


def _flatten(value: Any, relation: str = "") -> Iterator[tuple[str, str]]:
    """Each value with its relation. {"address": {"city": "Cork"}} gives ("address city", "Cork")."""
    if isinstance(value, dict):
        for field, inner in value.items():
            yield from _flatten(inner, relation if relation and field == "name" else f"{relation} {field}".strip())
    elif isinstance(value, list):
        for inner in value:
            yield from _flatten(inner, relation)
    elif (text := _text(value)).strip():
        yield relation, text
