"""pandas and Polars frames, known by their methods so that neither is imported."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from askback.errors import InputError
from askback.formats import headings, tables
from askback.formats.cells import as_text
from askback.formats.contents import Collector


def is_frame(source: object) -> bool:
    return hasattr(source, "columns") and (hasattr(source, "itertuples") or hasattr(source, "iter_rows"))


def read_frame(frame: Any, columns: Sequence[str], into: Collector) -> None:
    into.unit = "row"
    if hasattr(frame, "itertuples") and (frame.index.name or frame.index.dtype.kind not in "iu"):
        frame = frame.rename_axis([name or "name" for name in frame.index.names]).reset_index(allow_duplicates=True)
    values: Iterator[Any] = frame.iter_rows() if hasattr(frame, "iter_rows") else frame.itertuples(False, None)
    rows = enumerate(([_text(value) for value in row] for row in values), 1)
    header = [str(heading) for heading in frame.columns]
    if not header or headings.are_placeholders(header):
        tables.read_table(rows, columns, into)
    else:
        tables.read_table(chain([(0, header)], rows), columns, into, header=True)


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if hasattr(value, "__len__"):
        raise InputError(f"A cell of the frame holds a {type(value).__name__}. Explode it into one value a row.")
    is_missing = type(value).__name__ == "NAType" or value != value
    return "" if is_missing else as_text(value)
