"""A table on its way into the ledger, or read back out of it, so that old and new are compared alike."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from functools import cached_property

import numpy as np

from askback.formats.wide import SEVERAL
from askback.graph import Graph, codes
from askback.ledger.schema.stored import ColumnRole, ColumnSpec, StoredTable


class Sheet:
    def __init__(self, source: str | None, type: str, columns: list[ColumnSpec], cells: dict[int, list[str]]) -> None:
        self.source = source
        self.type = type
        self.columns = columns
        self.keys: list[str] = []  # of the rows as entities, once they are chosen
        self.ids_are_keys = False
        self.notes: list[str] = []  # for the report
        self.skipped: list[list[str]] = []  # rows that could not be read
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

    def with_role(self, role: ColumnRole) -> list[int]:
        return [at for at, column in enumerate(self.columns) if column.role == role]

    def position(self, heading: str) -> int | None:
        return next((at for at, column in enumerate(self.columns) if column.heading == heading), None)

    @property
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

    def __init__(
        self, table: StoredTable, graph: Graph, said: np.ndarray, others: "dict[str, list[StoredSheet]]"
    ) -> None:
        """`said` are the rows of `graph.assertions` that its source stands by. `others` is by type."""
        super().__init__(table.source, table.type, deepcopy(table.columns), {})
        self.table = table
        self.keys = list(table.rows)
        self._graph, self._said, self._others = graph, said, others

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
        relation, spellings = self._graph.relations.number(self.columns[at].heading), self._graph.entities.spellings
        if relation is None:
            return []
        spelled = self._graph.assertions["spelled"][self._said]
        fits = codes.matching(spelled, None, relation, None)
        subjects, _, objects = codes.decode(spelled[fits]).T.tolist()
        rows = (self.row_of.get(spellings[subject]) for subject in subjects)
        found = zip(self._said[fits].tolist(), rows, objects, strict=True)
        return [(place, row, spellings[object]) for place, row, object in found if row is not None]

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


def _is_family_name(heading: str) -> bool:
    return any(word in heading.lower() for word in ("last", "family", "surname", "lname", "l_name"))
