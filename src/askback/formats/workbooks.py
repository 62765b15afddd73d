"""Spreadsheets. Each visible sheet is a table."""

import io
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice

from askback import limits
from askback.errors import AskbackError
from askback.formats import files, tables, wide
from askback.formats.cells import as_shown
from askback.formats.contents import Collector
from askback.formats.layout import Row
from askback.values import Rejection

Sheet = tuple[str, Iterator[list[str]]]

_MOST_ROWS = 2**20  # that a sheet can have


def read_workbook(data: bytes, columns: Sequence[str], into: Collector) -> None:
    sheets = read_sheets(data, into)
    label, into.unit = into.label, "row"
    for title, rows in sheets:
        into.label = f"{label}, sheet {title}"
        if len(sheets) > 1 and all(sum(map(bool, cells)) == 1 for _, cells in rows):
            into.contents.rejected.append(Rejection(rows[0][0], f"The sheet {title} holds notes, not a table."))
        else:
            tables.read_table(padded(rows), columns, into, title="" if wide.is_unnamed(title) else title)
    into.label = label


def read_sheets(data: bytes, into: Collector) -> list[tuple[str, list[Row]]]:
    """The filled rows of each visible sheet that has any."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            open_sheets = _xlsx_sheets if "xl/workbook.xml" in _parts(data, into) else _other_sheets
            sheets = [(title, _filled(rows, into)) for title, rows in open_sheets(data)]
    except AskbackError:
        raise
    except Exception as error:  # the libraries have no one type for a damaged file
        reason = f"It is not a workbook, or is damaged or has a password ({error!s:.100}). Save it again as .xlsx."
        raise into.error(reason) from None
    return [(title, rows) for title, rows in sheets if rows]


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


def _xlsx_sheets(data: bytes) -> Iterator[Sheet]:
    """By openpyxl, which is slower than calamine but knows that a cell holding 7 was shown as 007."""
    import openpyxl

    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # some programs state them wrongly
            rows = (
                ["" if cell.data_type == "e" else as_shown(cell.value, cell.number_format) for cell in row]
                for row in sheet.iter_rows()
            )
            yield sheet.title, rows


def _other_sheets(data: bytes) -> Iterator[Sheet]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for sheet in workbook.sheets_metadata:
        if sheet.visible == SheetVisibleEnum.Visible:
            rows = workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            yield sheet.name, ([as_shown(value) for value in row] for row in rows)
