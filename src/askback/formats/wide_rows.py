"""The rows of a wide table, gathered into columns without its units, totals, notes and struck-out rows."""

import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import compress, islice
from operator import itemgetter

from askback import limits
from askback.english import literals
from askback.errors import InputError
from askback.formats import graph_tables, headings, qualifiers, summary_rows
from askback.formats.cells import unguard
from askback.formats.contents import Collector
from askback.formats.layout import Layout, Row
from askback.formats.wide import SEVERAL, Settings, Table
from askback.values import Rejection

_HELD = 100  # rows
_ASIDE = re.compile(r"[(\[]\D+[)\]]")


class _Cells(dict[str, str]):
    """Each distinct cell, cleaned and checked once. Its repeats share one string."""

    def __missing__(self, cell: str) -> str:
        text = self[cell] = unguard(cell)
        if len(text) > limits.NAME_CHARACTERS or not text.isprintable():
            del self[cell]
            self[cell] = limits.check_text(text, "value", limits.NAME_CHARACTERS)
        return text


def read(rows: Iterable[Row], layout: Layout, title: str, into: Collector) -> None:
    columns, lines = _columns(_without_notes(rows, layout, into), layout, into)
    if totals := set(summary_rows.totals(columns)):
        into.contents.rejected += [Rejection(lines[row], "The row is a total, not a thing.") for row in sorted(totals)]
        columns = [[cell for row, cell in enumerate(column) if row not in totals] for column in columns]
    first, *below = list(zip(*(column[:20] for column in columns), strict=True)) or [()]
    units = (
        [column.pop(0) for column in columns]
        if below and _are_units(first, below, layout.margin)
        else [""] * layout.width
    )
    used = [
        at for at in range(layout.margin, layout.width) if layout.header[at] or any(columns[at]) or at == layout.name
    ]
    header = [
        into.key(unguard(layout.header[at]) or ("name" if at == used[0] else f"column {at + 1}"), "heading")
        for at in used
    ]
    settings = Settings() if layout.name is None else Settings(name=[header[used.index(layout.name)]], joins_rows=True)
    own_units = {place: unit for place, at in enumerate(used) if (unit := units[at].strip("()[]-").removeprefix("in "))}
    add(Table(title, header, [columns[at] for at in used], settings, into.decimal, own_units), into)


def _without_notes(rows: Iterable[Row], layout: Layout, into: Collector) -> Iterator[Row]:
    """The last rows are held back until it is known that they are the last."""
    rest = iter(rows)
    held = list(islice(rest, _HELD))
    first = [[cell.strip() for cell in cells] for _, cells in held]
    while len(more := list(islice(rest, _HELD))) == _HELD:
        yield from held
        held = more
    last = [(line, cells) for line, cells in [*held, *more] if "".join(cells).strip()]
    ending = [[cell.strip() for cell in cells] for _, cells in last[-summary_rows.MOST_NOTES :]]
    end = len(last) - (summary_rows.count_notes(ending, first) if layout.width - layout.margin > 1 else 0)
    for line, cells in last[end:]:
        note = " ".join(filter(None, map(str.strip, cells)))
        into.contents.rejected.append(Rejection(line, f"The row is a note under the table, not a thing: {note:.200}"))
    yield from last[:end]


def _columns(rows: Iterable[Row], layout: Layout, into: Collector) -> tuple[list[list[str]], Sequence[int]]:
    """The cells of the rows that are neither empty nor bad, and their lines."""
    clean, lines = _Cells().__getitem__, array("q")
    columns: list[list[str]] = [[] for _ in range(layout.width)]
    for batch, written in layout.batches(rows):
        parts: Sequence[Sequence[str]] = []
        with suppress(InputError):
            parts = [list(map(clean, cells)) for cells in written]
        if parts and any(map(all, parts)):  # so no row is empty
            lines.extend(map(itemgetter(0), batch))
        elif kept := [(line, cells) for line, row in batch if (cells := _cleaned(line, row, clean, layout, into))]:
            parts = list(zip(*(cells for _, cells in kept), strict=True))
            lines.extend(map(itemgetter(0), kept))
        else:
            continue
        for column, part in zip(columns, parts, strict=True):
            column += part
    return columns, lines


def _cleaned(line: int, row: list[str], clean: Callable[[str], str], layout: Layout, into: Collector) -> list[str]:
    try:
        cells = list(map(clean, row))
        if not any(cells) or cells[: layout.width] == layout.header:  # files joined end to end repeat their header
            return []
        layout.check_width(cells)
    except InputError as error:
        into.reject(line, error, ",".join(row))
        return []
    return cells[: layout.width]


def add(table: Table, into: Collector) -> None:
    if table.settings == Settings():
        table = graph_tables.as_nodes(table, into)
    for at in range(len(table.header) - 1, 0, -1):  # a tracker's export repeats a column for each value of a list
        if table.header[at] == table.header[at - 1] and not table.units:
            pairs = zip(table.columns[at - 1], table.columns.pop(at), strict=True)
            table.columns[at - 1] = [SEVERAL.join(filter(None, dict.fromkeys(pair))) for pair in pairs]
            del table.header[at]
    for at, heading in enumerate(table.header):
        is_struck_out = qualifiers.is_struck_out(heading)
        if is_struck_out and not all(stays := [not is_struck_out(cell) for cell in table.columns[at]]):
            table.columns = [list(compress(column, stays)) for column in table.columns]
            table.remarks.append(
                f"The column {heading} strikes out {stays.count(False):,} of its rows, which are left out."
            )
    into.add_table(table)


def _are_units(cells: Sequence[str], below: Sequence[Sequence[str]], margin: int) -> bool:
    """A second row of the header has nothing over the names, and only units over numbers; or is all in brackets."""
    if any(cells) and all(_ASIDE.fullmatch(cell) for cell in cells if cell):
        return not any(_ASIDE.fullmatch(cell) for row in below for cell in row)
    if cells[margin] and headings.plain(cells[margin]) not in ("unit", "units", ""):
        return False
    units = {at: cell.strip("()[]") for at, cell in enumerate(cells) if cell.strip("-") and at > margin}
    over_numbers = (row[at].lstrip("+-")[:1].isdigit() for at in units for row in below if row[at])
    return (
        bool(units)
        and all(map(literals.as_unit, units.values()))
        and all(over_numbers)
        and any(row[at] for row in below for at in units)
    )
