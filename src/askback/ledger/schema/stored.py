"""What the ledger says of each loaded table: a TABLE entry for its columns, and a ROW entry for each row."""

import json
from dataclasses import asdict, dataclass, field
from typing import Literal

from askback.english.literals import Notation
from askback.entries import Entry, Kind
from askback.ledger.notes import Notes
from askback.ledger.records import Records
from askback.ledger.schema.kinds import ColumnKind

ColumnRole = Literal["name", "key", "value"]


@dataclass
class ColumnSpec:
    """How a column was read. The cells of a name or a key are kept in the row's entry, and all others as facts."""

    heading: str
    kind: ColumnKind = "text"  # of the cells themselves, so never "link"
    notation: Notation = field(default_factory=Notation)
    role: ColumnRole = "value"
    is_fact: bool = True
    single_valued: bool = True
    target: str | None = None  # the type that it links to
    target_headings: list[str] = field(default_factory=list)  # what its cells match there
    declared_link: str | None = None  # "type" or "type.heading", as the file or the user said; "" forbids a link
    declared_with: list[str] = field(default_factory=list)  # the columns before it, in a declared link over several


def as_json(columns: list[ColumnSpec]) -> str:
    return json.dumps([vars(column) | {"notation": asdict(column.notation)} for column in columns], ensure_ascii=False)


def from_json(text: str) -> list[ColumnSpec]:
    return [ColumnSpec(**spec | {"notation": Notation(**spec["notation"])}) for spec in json.loads(text)]


@dataclass(eq=False)
class StoredTable:
    source: str | None
    type: str
    entry: Entry | None = None
    columns: list[ColumnSpec] = field(default_factory=list)
    rows: dict[str, Entry] = field(default_factory=dict)  # by key

    def own_cells(self, key: str) -> dict[str, str]:
        """A row's name and key, by heading."""
        headings = (column.heading for column in self.columns if column.role != "value")
        return dict(zip(headings, json.loads(self.rows[key].third or "[]"), strict=False))


class StoredTables:
    """Follows the ledger. A row belongs to the table that has its type and its source."""

    def __init__(self, records: Records) -> None:
        self.by_type: dict[str, list[StoredTable]] = {}
        self._origins = records.graph.origins
        self._notes = Notes(records, Kind.TABLE, Kind.ROW)
        self._tables: dict[tuple[str | None, str], StoredTable] = {}

    @property
    def all(self) -> list[StoredTable]:
        return [table for tables in self.by_type.values() for table in tables]

    def catch_up(self) -> bool:
        """True if anything changed."""
        added, retracted = self._notes.catch_up()
        for entry in retracted:
            table = self._table_of(entry)
            if entry == table.entry:
                table.entry = None
            elif table.rows.get(entry.first) == entry:
                del table.rows[entry.first]
        for entry in added:
            table = self._table_of(entry)
            if entry.kind == Kind.ROW:
                table.rows[entry.first] = entry
            else:
                table.entry, table.columns = entry, from_json(entry.second)
        if added or retracted:
            self.by_type = {}
            for table in self._tables.values():
                if table.entry:
                    self.by_type.setdefault(table.type, []).append(table)
        return bool(added or retracted)

    def _table_of(self, entry: Entry) -> StoredTable:
        place = self._origins.of(entry.sequence).source, entry.second if entry.kind == Kind.ROW else entry.first
        if place not in self._tables:
            self._tables[place] = StoredTable(*place)
        return self._tables[place]
