"""The rows of a wide table, gathered into columns without its units, its total and the rows that it strikes out."""

from collections.abc import Iterable
from itertools import compress

from askback import limits
from askback.english import literals
from askback.errors import InputError
from askback.formats import graph_tables, headings, qualifiers
from askback.formats.cells import unguard
from askback.formats.contents import Collector
from askback.formats.layout import Layout, Row
from askback.formats.wide import Settings, Table
from askback.values import Rejection


class _Cells(dict[str, str]):
    """Each distinct cell, cleaned and checked once. Its repeats share one string."""

    def __missing__(self, cell: str) -> str:
        text = self[cell] = unguard(cell)
        if len(text) > limits.NAME_CHARACTERS or not text.isprintable():
            del self[cell]
            self[cell] = limits.check_text(text, "value", limits.NAME_CHARACTERS)
        return text


def read(rows: Iterable[Row], layout: Layout, title: str, into: Collector) -> None:
    clean, kept, last = _Cells().__getitem__, [], 0
    for line, written in rows:
        try:
            cells = list(map(clean, written))
            if len(cells) != layout.width and any(cells):
                layout.check_width(cells)
                del cells[layout.width :]
        except InputError as error:
            into.reject(line, error, ",".join(written))
            continue
        if any(cells) and cells != layout.header:  # files joined end to end repeat their header
            kept.append(cells)
            last = line
    if len(kept) > 2 and _is_total(kept[-1]):
        into.contents.rejected.append(Rejection(last, "The row is a total, not a thing."))
        kept.pop()
    units = kept.pop(0) if len(kept) > 1 and _are_units(kept[0], kept[1:20], layout.margin) else [""] * layout.width
    columns = list(map(list, zip(*kept, strict=True))) or [[] for _ in layout.header]
    used = [
        at for at in range(layout.margin, layout.width) if layout.header[at] or any(columns[at]) or at == layout.name
    ]
    header = [
        into.key(unguard(layout.header[at]) or ("name" if at == used[0] else f"column {at + 1}"), "heading")
        for at in used
    ]
    settings = Settings() if layout.name is None else Settings(name=[header[used.index(layout.name)]], joins_rows=True)
    own_units = {place: units[at].strip("()[]") for place, at in enumerate(used) if units[at]}
    add(Table(title, header, [columns[at] for at in used], settings, into.decimal, own_units), into)


def add(table: Table, into: Collector) -> None:
    if table.settings == Settings():
        table = graph_tables.as_nodes(table, into)
    for at, heading in enumerate(table.header):
        is_struck_out = qualifiers.is_struck_out(heading)
        if is_struck_out and not all(stays := [not is_struck_out(cell) for cell in table.columns[at]]):
            table.columns = [list(compress(column, stays)) for column in table.columns]
            table.remarks.append(
                f"The column {heading} strikes out {stays.count(False):,} of its rows, which are left out."
            )
    into.add_table(table)


def _is_total(cells: list[str]) -> bool:
    """Whether a table's last row only adds up the others."""
    label, *sums = filter(None, cells)
    return headings.plain(label) in ("total", "totals", "grandtotal") and not any(map(str.isalpha, "".join(sums)))


def _are_units(cells: list[str], below: list[list[str]], margin: int) -> bool:
    """A second row of the header has nothing over the names, and only units over numbers."""
    if cells[margin] and headings.plain(cells[margin]) not in ("unit", "units", ""):
        return False
    units = {at: cell.strip("()[]") for at, cell in enumerate(cells) if cell and at > margin}
    over_numbers = (row[at].lstrip("+-")[:1].isdigit() for at in units for row in below if row[at])
    return (
        bool(units)
        and all(map(literals.as_unit, units.values()))
        and all(over_numbers)
        and any(row[at] for row in below for at in units)
    )
