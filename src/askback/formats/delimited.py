"""Text with separators, as numbered rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, repeat

from askback import limits
from askback.formats import files
from askback.formats.contents import Collector
from askback.formats.headings import find_roles, row_name_position
from askback.formats.layout import Row

_SEPARATORS = "\t,;|"
_SAMPLE_CHARACTERS = 2**16
_SAMPLE_ROWS = 100
_UNDERLINE = re.compile(r"^([=~-])\1{3,}\r?$", re.MULTILINE)
_QUOTED_CELL = re.compile(r'"(?<![^\t\r\n]")(?:[^"]++|"")*+"(?![^\t\r\n])')


def read_rows(text: str, into: Collector, *, tabs: bool = False) -> Iterator[Row]:
    """`tabs` says that the file is named as TSV, which settles the separator if it has any."""
    separator = "\t" if tabs and "\t" in text else _find_separator(text)
    into.decimal = None if separator == ";" else "."  # spreadsheets use semicolons where the comma is the decimal mark
    if '"' in text and (separator in ",;" or _is_quoted(text.replace(separator, "\t"))):
        return _quoted_rows(text, separator, into)
    return enumerate(map(str.split, files.lines(text, into), repeat(separator)), 1)


def is_table(text: str) -> bool:
    """Tell a table from prose, which has commas too, and may be indented with tabs."""
    separator = _find_separator(text)
    rows = [[cell.strip() for cell in row if cell.strip()] for row in _sample(text, separator)]
    if text.lstrip().startswith(("|", "```")) or not rows:
        return False
    if any(find_roles(row) or (row[1:] and row_name_position(row) == 0) for row in rows[:5]):
        return True
    if _UNDERLINE.search(text[:_SAMPLE_CHARACTERS]) or sum(len(row) == 1 and row[0].count(" ") > 6 for row in rows) > 3:
        return False  # a document with a listing in it
    if separator in "\t|":
        return 2 * sum(len(row) > 1 for row in rows) >= len(rows)
    sentences = sum(not row or row[-1].rstrip("\"')”’").endswith((".", "!", "?", ":")) for row in rows)  # noqa: RUF001
    terse = sum(len(row) > 2 and len(" ".join(row).split()) <= 3 * len(row) for row in rows)
    return 2 * sentences < len(rows) <= 2 * terse


def _sample(text: str, separator: str) -> list[list[str]]:
    stream = io.StringIO(text[:_SAMPLE_CHARACTERS], newline="")
    rows = csv.reader(stream, delimiter=separator, skipinitialspace=True)
    return list(islice((row for row in rows if "".join(row).strip()), _SAMPLE_ROWS))


def _find_separator(text: str) -> str:
    """The one that gives a known header, or else cuts most rows into the same number of cells."""

    def merit(separator: str) -> tuple[bool, int, bool, int]:
        rows = _sample(text, separator)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        width, agreeing = widths.most_common(1)[0] if widths else (0, 0)
        return any(find_roles(row) for row in rows[:10]), agreeing, separator == "\t", width

    return max((mark for mark in _SEPARATORS if mark in text[:_SAMPLE_CHARACTERS]), key=merit, default=",")


def _is_quoted(text: str) -> bool:
    """Whether a tab-separated file's quotes are a spreadsheet's, and not part of the names.

    They are if each one belongs to a well-formed quoted cell, and the writer had a reason: it quotes all text, or some
    cell needed it.
    """
    cells = _QUOTED_CELL.findall(text)
    if sum(cell.count('"') for cell in cells) != text.count('"'):
        return False
    quotes_all_text = len(cells) > text.strip().count("\n") + 1
    return quotes_all_text or any(re.search(r'[\t\r\n",;]', cell[1:-1]) for cell in cells)


def _quoted_rows(text: str, separator: str, into: Collector) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))
    lines = chain.from_iterable(io.StringIO(block, newline="") for block in files.blocks(text, into))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    while True:
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
            return
        except csv.Error as error:
            reason = f'A quoted cell is not closed properly ({error}). Write a quote inside one as "".'
            if reader.line_num > line:  # it swallowed other rows, so skipping it would lose them unseen
                raise into.error(reason, line) from None
            into.reject(line, reason)
            line += 1
