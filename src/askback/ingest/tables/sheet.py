"""A table on its way into the ledger, or read back out of it, so that old and new are compared alike."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from functools import cached_property

from askback.formats.wide import SEVERAL
from askback.graph import Graph, codes
from askback.ledger.schema.stored import ColumnRole, ColumnSpec, StoredTable, StoredTables
from askback.ledger.sources import Held, Holdings
from askback.values import ColumnSummary, Triple, TypeSummary

Bounds = tuple[str, str]  # since and until, or ""

_SAMPLE_ROWS = 3


class Sheet:
    def __init__(self, source: str | None, type: str, columns: list[ColumnSpec], cells: dict[int, list[str]]) -> None:
        self.source = source
        self.type = type
        self.columns = columns
        self.keys: list[str] = []  # of the rows as entities, once they are chosen
        self.ids_are_keys = False
        self.shares_ids = False  # with other files, as a graph's nodes do with its edges
        self.remarks: list[str] = []  # for the report
        self.periods: dict[tuple[int, int, str], list[Bounds]] = {}  # of a value, by its row, its column and itself
        self._cells = cells

    def __len__(self) -> int:
        return len(self.keys or self.cells(0))

    def cells(self, at: int) -> list[str]:
        """A column, with "" for an empty cell and `SEVERAL` between the values of one cell."""
        return self._cells[at]

    def values(self, at: int) -> list[str]:
        """A column's distinct values."""
        cells: Iterable[str] = dict.fromkeys(self.cells(at))
        if not self.columns[at].single_valued:
            cells = dict.fromkeys(value for cell in cells for value in cell.split(SEVERAL))
        return list(filter(None, cells))

    def joined(self, positions: Sequence[int]) -> list[str]:
        """Some columns as one, such as a first name and a last."""
        if len(positions) == 1:
            return self.cells(positions[0])
        return [" ".join(filter(None, row)) for row in zip(*map(self.cells, positions), strict=True)] or [""] * len(
            self
        )

    def extend(self, other: "Sheet", rows: list[int]) -> None:
        """Take on some rows of another version of this table."""
        for at, place in enumerate(map(other.position, self.header)):
            more = [""] * len(rows) if place is None else [other.cells(place)[row] for row in rows]
            self._cells[at] = self._cells[at] + more
            self.columns[at].single_valued &= SEVERAL not in "".join(more)
        for derived in ("names", "ids"):
            vars(self).pop(derived, None)

    def summary(self) -> TypeSummary:
        columns = [
            ColumnSummary(c.heading, "link" if c.target else c.kind, c.role, c.target, c.single_valued, c.notation.unit)
            for c in self.columns
        ]
        name, key = ([self.header[at] for at in positions] for positions in (self.name_columns, self.with_role("key")))
        rows = range(min(_SAMPLE_ROWS, len(self)))
        sample = [[self.cells(at)[row].replace(SEVERAL, "; ") for at in range(len(columns))] for row in rows]
        return TypeSummary(self.type, len(self), name, key, columns, self.source, sample, self.remarks)

    def with_role(self, role: ColumnRole) -> list[int]:
        return [at for at, column in enumerate(self.columns) if column.role == role]

    def position(self, heading: str) -> int | None:
        return next((at for at, column in enumerate(self.columns) if column.heading == heading), None)

    @cached_property
    def header(self) -> list[str]:
        return [column.heading for column in self.columns]

    @cached_property
    def name_columns(self) -> list[int]:
        """A family name comes last, wherever it stands."""
        return sorted(self.with_role("name"), key=lambda at: _is_family_name(self.columns[at].heading))

    @cached_property
    def names(self) -> list[str]:
        return self.joined(self.name_columns)

    @cached_property
    def ids(self) -> list[str]:
        return self.joined(self.with_role("key"))

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.keys)}


class StoredSheet(Sheet):
    """Each column is read back on first need. A link's cell is again the id or name that the file had."""

    def __init__(self, table: StoredTable, graph: Graph, held: Held, others: "dict[str, list[StoredSheet]]") -> None:
        """`others` are all the stored tables, by type."""
        super().__init__(table.source, table.type, deepcopy(table.columns), {})
        self.table = table
        self.keys = list(table.rows)
        self._graph, self._held, self._others = graph, held, others

    def __len__(self) -> int:
        return len(self.keys)

    def cells(self, at: int) -> list[str]:
        if at not in self._cells:
            column = self.table.columns[at]
            if column.role != "value":
                self._cells[at] = [own.get(column.heading, "") for own in self._own_cells]
                return self._cells[at]
            cells = self._cells[at] = [""] * len(self)
            for _, row, value in self.assertions(at):
                cell = self.as_written(at, value)
                cells[row] = f"{cells[row]}{SEVERAL}{cell}" if cells[row] else cell
        return self._cells[at]

    def assertions(self, at: int) -> list[tuple[int, int, str]]:
        """For each fact of a column: its place in `graph.assertions`, its row, and its object."""
        rows = ((place, self.row_of.get(subject), object) for place, subject, object in self._said(self.header[at]))
        return [(place, row, object) for place, row, object in rows if row is not None]

    def related(self) -> dict[Triple, int]:
        """The facts that it gave as a relation between two links, with their places."""
        return {(subject, self.type, object): place for place, subject, object in self._said(self.type)}

    def _said(self, relation: str) -> list[tuple[int, str, str]]:
        number, spellings, places = (
            self._graph.relations.number(relation),
            self._graph.entities.spellings,
            self._held.stood_by,
        )
        if number is None:
            return []
        spelled = self._graph.assertions["spelled"][places]
        fits = codes.matching(spelled, None, number, None)
        facts = zip(places[fits].tolist(), codes.decode(spelled[fits]).tolist(), strict=True)
        return [(place, spellings[subject], spellings[object]) for place, (subject, _, object) in facts]

    def as_written(self, at: int, value: str) -> str:
        column = self.table.columns[at]
        for target in self._others.get(column.target or "", ()):
            positions = [at for at in map(target.position, column.target_headings) if at is not None]
            if positions and (row := target.row_of.get(value)) is not None:
                return " ".join(filter(None, (target.cells(at)[row] for at in positions)))
        return value

    @cached_property
    def _own_cells(self) -> list[dict[str, str]]:
        return list(map(self.table.own_cells, self.keys))


def stored_sheets(holdings: Holdings) -> list[StoredSheet]:
    tables = StoredTables(holdings.records)
    tables.catch_up()
    by_type: dict[str, list[StoredSheet]] = {}
    for table in tables.all:
        sheet = StoredSheet(table, holdings.records.graph, holdings.of(table.source), by_type)
        by_type.setdefault(table.type, []).append(sheet)
    return [sheet for sheets in by_type.values() for sheet in sheets]


def _is_family_name(heading: str) -> bool:
    return any(word in heading.lower() for word in ("last", "family", "surname", "lname", "l_name"))
