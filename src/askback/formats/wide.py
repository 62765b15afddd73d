"""Wide tables, with a row for each thing and a column for each relation, as they come out of a file."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from askback.formats import headings

SEVERAL = "\0"  # parts the values of a cell that holds a list; no text may contain it
UNTITLED = "row"

_COPY = re.compile(r"^Copy of | - Copy| copy\b| ?\(\d+\)$| \(uploaded\)$")
_UNNAMED_SHEET = re.compile(r"(sheet|tabelle|feuil|hoja|foglio|blad|planilha|table|data) ?\d*", re.IGNORECASE)


@dataclass(frozen=True)
class Settings:
    """How to read a table, as its file declares or its user says. What is left out is found from the data."""

    type: str | None = None
    name: Sequence[str] | None = None  # headings; none at all means that the rows have no name
    key: Sequence[str] | None = None
    kinds: Mapping[str, str] = field(default_factory=dict)
    links: Mapping[str, str | None] = field(default_factory=dict)  # a heading's "type" or "type.heading", or no link
    day_first: bool | None = None
    decimal: str | None = None
    by_name: bool = False  # rows with one name are about one thing
    shared_ids: bool = False  # its ids are the keys that other files use, as a graph's nodes' are


@dataclass
class Table:
    title: str  # of its file, sheet or list
    header: list[str]
    columns: list[list[str]]
    settings: Settings = field(default_factory=Settings)
    decimal: str | None = "."  # the mark that its format suggests
    units: dict[int, str] = field(default_factory=dict)  # from a second row of the header
    skipped: list[list[str]] = field(default_factory=list)  # the cells of bad rows
    notes: list[str] = field(default_factory=list)  # for the report


def title_of(name: str) -> str:
    """`staff` for `hr/staff (1).csv.gz`."""
    stem = PurePath(re.sub(r"(?i)\.gz$", "", _COPY.sub("", PurePath(name).name))).stem
    return _COPY.sub("", stem).strip() or UNTITLED


def is_unnamed(sheet: str) -> bool:
    return bool(_UNNAMED_SHEET.fullmatch(sheet))


def is_total(cells: Sequence[str]) -> bool:
    """Whether a table's last row only adds up the others."""
    label, *sums = [cell for cell in cells if cell.strip()] or [""]
    return headings.plain(label) in ("total", "totals", "grandtotal") and not any(map(str.isalpha, "".join(sums)))
