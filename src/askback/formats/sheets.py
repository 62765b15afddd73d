"""A sheet of cells, from a workbook or saved as text, with each of the tables that it holds."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from askback.errors import FileError, InputError
from askback.formats import regions, tables, wide
from askback.formats.contents import Collector
from askback.formats.layout import Row, find_layout
from askback.values import Rejection

_SEARCHED = 2000  # rows of a text file, for a second table


class Sheet(NamedTuple):
    title: str
    rows: list[Row]  # the filled ones
    bold: Collection[int] = ()  # the lines of those that are all in bold


def read_text(rows: Iterator[Row], columns: Sequence[str], into: Collector) -> None:
    top = list(islice(filter(tables.is_filled, rows), _SEARCHED))
    if top and not columns and len(_regions(Sheet(into.title, top))) > 1:
        read([Sheet("", [*top, *filter(tables.is_filled, rows)])], columns, into)
    else:
        tables.read_table(chain(top, rows), columns, into)


def read(sheets: Sequence[Sheet], columns: Sequence[str], into: Collector) -> None:
    """Notes, and cells that make no clear table, are reported and do not hold up the tables that there are."""
    parts = [(sheet, region) for sheet in sheets for region in (_whole(sheet) if columns else _regions(sheet))]
    label, unclear = into.label, []
    for sheet, (rows, title) in parts:
        into.label = f"{label}, sheet {sheet.title}" if sheet.title else label
        is_whole = len(rows) == len(sheet.rows) and sum(other is sheet for other, _ in parts) == 1
        where = (
            f"The sheet {sheet.title}" if is_whole else f"The part of {sheet.title or 'it'} from here to {rows[-1][0]}"
        )
        if len(parts) > 1 and all(sum(map(bool, cells)) == 1 for _, cells in rows):
            into.contents.rejected.append(Rejection(rows[0][0], f"{where} holds notes, not a table."))
            continue
        try:
            _read_region(
                rows, sheet.bold, columns, into, title or ("" if wide.is_unnamed(sheet.title) else sheet.title)
            )
        except FileError as error:
            unclear.append(error)
            if columns or error.option != "columns" or len(unclear) == len(parts):
                raise unclear[0] if error.option == "columns" else error from None
            into.contents.rejected.append(Rejection(rows[0][0], f"{where} has no clear row of headings."))
    into.label = label


def _read_region(rows: list[Row], bold: Collection[int], columns: Sequence[str], into: Collector, title: str) -> None:
    """Where the words do not show whether the first row is a header, its type may."""
    width = max(len(cells) for _, cells in rows)
    rows = [(line, cells + [""] * (width - len(cells))) for line, cells in rows]
    is_a_grid = into.unit == "row"  # in text, a cell past the last heading comes of a stray separator
    try:
        tables.read_table(iter(rows), columns, into, title=title, is_a_grid=is_a_grid)
    except FileError as error:
        start = next((at for at, (_, cells) in enumerate(rows) if sum(map(bool, cells)) > 1), 0)
        if columns or error.option != "columns" or rows[start][0] not in bold:
            raise
        tables.read_table(iter(rows[start:]), (), into, header=True, title=title, is_a_grid=is_a_grid)


def _whole(sheet: Sheet) -> list[regions.Region]:
    return [regions.Region(sheet.rows)]


def _regions(sheet: Sheet) -> list[regions.Region]:
    """A list of facts or pairs is never cut, since any of its rows may look like a header."""
    found = regions.split(sheet.rows, sheet.bold)
    with suppress(InputError):
        if found[1:] and find_layout(found[0].rows[:_SEARCHED], (), Collector(""), sheet.title, header=False).roles:
            return _whole(sheet)
    return found
