"""A sheet of cells, from a workbook or saved as text, with each of the tables that it holds."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from askback.errors import FileError, InputError
from askback.formats import first_row, regions, tables, wide
from askback.formats.contents import Collector
from askback.formats.documents import Block, passages_of
from askback.formats.layout import Row, find_layout
from askback.values import Rejection

_SEARCHED = 2000  # rows of a text file, for a second table
_LONGEST_FORM = 60  # rows
_SENTENCE = 5  # spaces


class Sheet(NamedTuple):
    title: str
    rows: list[Row]  # the filled ones
    bold: Collection[int] = ()  # the lines of those that are all in bold


def read_text(rows: Iterator[Row], columns: Sequence[str], into: Collector) -> None:
    top = list(islice(filter(tables.is_filled, rows), _SEARCHED))
    if top and not columns and (_as_a_row(top) or len(_regions(Sheet(into.title, top))) > 1):
        read([Sheet("", [*top, *filter(tables.is_filled, rows)])], columns, into)
    else:
        tables.read_table(chain(top, rows), columns, into)


def read(sheets: Sequence[Sheet], columns: Sequence[str], into: Collector) -> None:
    """Notes, and cells that make no clear table, are reported and do not hold up the tables that there are."""
    parts = [(sheet, region) for sheet in sheets for region in (_whole(sheet) if columns else _regions(sheet))]
    label, unclear = into.label, []
    for sheet, (rows, title) in parts:
        into.label = f"{label}, sheet {sheet.title}" if sheet.title else label
        title = title or ("" if wide.is_unnamed(sheet.title) else sheet.title)
        place = f"The sheet {sheet.title}" if rows == sheet.rows else f"The part from here to {into.unit} {rows[-1][0]}"
        if len(parts) > 1 and _are_notes(rows):
            into.contents.rejected.append(Rejection(rows[0][0], f"{place} holds notes, not a table."))
            _keep_sentences(rows, title, into)
            continue
        try:
            _read_region(rows, sheet.bold, columns, into, title)
        except FileError as error:
            unclear.append(error)
            if columns or error.option != "columns" or len(unclear) == len(parts):
                raise unclear[0] if error.option == "columns" else error from None
            into.contents.rejected.append(Rejection(rows[0][0], f"{place} has no clear row of headings."))
    into.label = label


def _are_notes(rows: list[Row]) -> bool:
    """One cell to a row, and no heading over them."""
    is_a_list = first_row.looks_like_a_heading("".join(rows[0][1])) and not _has_sentences(rows)
    return all(sum(map(bool, cells)) == 1 for _, cells in rows) and not is_a_list


def _has_sentences(rows: list[Row]) -> bool:
    return any(cell.count(" ") >= _SENTENCE for _, cells in rows for cell in cells)


def _keep_sentences(rows: list[Row], title: str, into: Collector) -> None:
    if _has_sentences(rows):
        heading = [Block("heading", title, rows[0][0], 1)] if title else []
        notes = (Block("paragraph", " ".join("".join(cells).split()), line) for line, cells in rows)
        into.contents.passages += passages_of([*heading, *notes], into.unit)


def _as_a_row(rows: list[Row]) -> list[Row] | None:
    """A form, turned on its side."""
    filled = [[text for cell in cells if (text := cell.strip())] for _, cells in rows[: _LONGEST_FORM + 1]]
    if len(rows) > _LONGEST_FORM or not first_row.are_labels(filled):
        return None
    return [(rows[0][0], [label.rstrip(": ") for label, _ in filled]), (rows[0][0], [value for _, value in filled])]


def _read_region(rows: list[Row], bold: Collection[int], columns: Sequence[str], into: Collector, title: str) -> None:
    """Where the words do not show whether the first row is a header, its type may."""
    if not columns and (turned := _as_a_row(rows)):
        tables.read_table(iter(turned), (), into, header=True, title=title)
        return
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
