"""Workbooks, as the cells that their users see."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from askback import limits
from askback.errors import AskbackError
from askback.formats import files, sheets
from askback.formats.cells import as_shown
from askback.formats.contents import Collector
from askback.formats.layout import Row
from askback.formats.sheets import Sheet

_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNCOMPUTED = re.compile(rb'<c r="(\w+)"(?:(?!t="str")[^<>])*><f\b[^<>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>')
_LOCATION = re.compile(rb'<(?:\w+:)?location [^<>]*?ref="([A-Z]+\d+:[A-Z]+\d+)"')
_MOST_ROWS = 2**20  # that a sheet can have


def read_workbook(data: bytes, columns: Sequence[str], into: Collector) -> None:
    found = read_sheets(data, into)
    into.unit = "row"
    sheets.read(found, columns, into)


def read_sheets(data: bytes, into: Collector) -> list[Sheet]:
    """Each visible sheet that has a filled row."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            open_sheets = _xlsx_sheets if "xl/workbook.xml" in _parts(data, into) else _other_sheets
            return [sheet for sheet in open_sheets(data, into) if sheet.rows]
    except AskbackError:
        raise
    except Exception as error:  # the libraries have no one type for a damaged file
        reason = f"It is not a workbook, or is damaged or has a password ({error!s:.100}). Save it again as .xlsx."
        raise into.error(reason) from None


def padded(rows: list[Row]) -> Iterator[Row]:
    """A sheet does not store the empty cells at the end of a row."""
    width = 0
    for line, cells in rows:
        width = max(width, len(cells))
        yield line, cells + [""] * (width - len(cells))


def _filled(rows: Iterator[list[str]], into: Collector) -> list[Row]:
    filled, size = [], 0
    for line, cells in enumerate(islice(rows, _MOST_ROWS), 1):
        size += 8 * len(cells)  # a far cell costs nothing in the file, and a whole row of pointers here
        if size > limits.FILE_BYTES:
            raise into.error(files.TOO_LARGE)
        if any(cells):
            filled.append((line, cells))
    return filled


def _parts(data: bytes, into: Collector) -> list[str]:
    if not data.startswith(b"PK"):
        return []
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.FILE_BYTES:
            raise into.error(files.TOO_LARGE)
        return archive.namelist()


def _xlsx_sheets(data: bytes, into: Collector) -> Iterator[Sheet]:
    """By openpyxl, which is slower than calamine but knows that a cell holding 7 was shown as 007."""
    import openpyxl
    from openpyxl.utils import range_boundaries

    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        if sheet.sheet_state != "visible":
            into.contents.remarks.append(f"The sheet {sheet.title} is hidden, and is not read.")
            continue
        sheet.reset_dimensions()  # some programs state them wrongly
        # Reading a row at a time, openpyxl tells of neither merged cells nor formulas that were never computed.
        with sheet._get_source() as source:
            xml = source.read()
        merged = [range_boundaries(area.decode()) for area in _MERGED.findall(xml)]
        _remark(
            into,
            sheet.title,
            "formulas that were never computed (open and save the file)",
            [cell.decode() for cell in _UNCOMPUTED.findall(xml)],
        )
        del xml
        bold: set[int] = set()
        rows = _without(_xlsx_rows(sheet, bold, into), _pivot_tables(sheet, into))
        rows = _filled_down(rows, [(top, bottom, left - 1) for left, top, _, bottom in merged])
        yield Sheet(sheet.title, _filled(rows, into), bold)


def _pivot_tables(sheet: Any, into: Collector) -> list[tuple[int, int, int, int]]:
    """Their areas. They only sum up other cells, and their rows would be taken for further things."""
    from openpyxl.packaging.relationship import get_dependents, get_rels_path
    from openpyxl.utils import range_boundaries

    archive, path = sheet.parent._archive, get_rels_path(sheet._worksheet_path)
    parts = get_dependents(archive, path) if path in archive.namelist() else []
    pivots = (archive.read(part.target) for part in parts if part.Type.endswith("/pivotTable"))
    areas = [area.decode() for xml in pivots for area in _LOCATION.findall(xml)]
    _remark(into, sheet.title, "pivot tables", areas)
    return list(map(range_boundaries, areas))


def _without(rows: Iterator[list[str]], areas: list[tuple[int, int, int, int]]) -> Iterator[list[str]]:
    for line, cells in enumerate(rows, 1):
        for left, top, right, bottom in areas:
            if top <= line <= bottom:
                cells[left - 1 : right] = [""] * len(cells[left - 1 : right])
        yield cells


def _xlsx_rows(sheet: Any, bold: set[int], into: Collector) -> Iterator[list[str]]:
    """Notes in `bold` the lines that are all in bold."""
    errors = []
    for line, row in enumerate(sheet.iter_rows(), 1):
        if all(cell.font and cell.font.b for cell in row if cell.value is not None) and any(c.value for c in row):
            bold.add(line)
        errors += [cell.coordinate for cell in row if cell.data_type == "e"]
        yield ["" if cell.data_type == "e" else as_shown(cell.value, cell.number_format) for cell in row]
    _remark(into, sheet.title, "errors such as #N/A", errors)


def _remark(into: Collector, title: str, what: str, cells: list[str]) -> None:
    if cells:
        listed = ", ".join(cells[:5]) + f" and {len(cells) - 5:,} more" * (len(cells) > 5)
        into.contents.remarks.append(f"In the sheet {title}, {what} are read as empty cells: {listed}.")


def _other_sheets(data: bytes, into: Collector) -> Iterator[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for about in workbook.sheets_metadata:
        if about.visible != SheetVisibleEnum.Visible:
            into.contents.remarks.append(f"The sheet {about.name} is hidden, and is not read.")
            continue
        sheet = workbook.get_sheet_by_name(about.name)
        rows = ([as_shown(value) for value in row] for row in sheet.to_python(skip_empty_area=False))
        merged = []
        with suppress(CalamineError, NotImplementedError):  # it knows the merged cells of only some formats
            merged = [(top + 1, bottom + 1, left) for (top, left), (bottom, _) in sheet.merged_cell_ranges or ()]
        yield Sheet(about.name, _filled(_filled_down(rows, merged), into))


def _filled_down(rows: Iterator[list[str]], merged: list[tuple[int, int, int]]) -> Iterator[list[str]]:
    """A cell that is merged over several rows belongs to each. An area is its first row, its last, and its column."""
    starting = defaultdict(list)
    for top, bottom, column in merged:
        starting[top].append((bottom, column))
    reaching: dict[int, tuple[int, str]] = {}
    for line, cells in enumerate(rows, 1):
        for column, (bottom, text) in reaching.items() if any(cells) else ():
            if line <= bottom:
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
        reaching |= {
            column: (bottom, cells[column]) for bottom, column in starting.get(line, ()) if column < len(cells)
        }
        yield cells
