"""Finds out what a source is, and hands it to that format's reader."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from askback.errors import InputError
from askback.formats import backup, delimited, files, frames, json_records, json_text, kinds, prose, tables, workbooks
from askback.formats.contents import Collector, Contents, Name

_ABOUT_THE_FOLDER = ("readme", "license", "licence", "changelog")


@dataclass(frozen=True)
class _Options:
    format: str | None
    columns: list[str]
    encoding: str | None
    skip_bad_rows: bool


def read(
    source: Any,
    *,
    format: str | None = None,
    columns: str | Sequence[str | int] | None = None,
    encoding: str | None = None,
    skip_bad_rows: bool = False,
) -> list[Contents]:
    """Read a file, each file of a folder, "-" for standard input, an open binary stream, or a frame."""
    listed = columns.split(",") if isinstance(columns, str) and columns else columns or []
    options = _Options(format, [str(column).strip() for column in listed], encoding, skip_bad_rows)
    if frames.is_frame(source):
        into = Collector("The frame", skip_bad_rows=skip_bad_rows)
        frames.read_frame(source, options.columns, into)
        return [into.finish()]
    if isinstance(source, str) and source == "-":
        return [_read_stream(sys.stdin.buffer, "Standard input", options)]
    if isinstance(source, str | os.PathLike):
        path = files.as_path(source)
        return [_read_file(file, options) for file in (_files_in(path) if os.path.isdir(path) else [path])]  # noqa: PTH112
    if hasattr(source, "read"):
        name = getattr(source, "name", None)
        return [_read_stream(source, name if isinstance(name, str) and name else "The stream", options)]
    raise InputError(f"Cannot load a {type(source).__name__}. Give a path, an open binary file or a data frame.")


def read_names(path: files.Location, *, encoding: str | None = None) -> list[Name]:
    """Read a table of key, name and perhaps description, or the names in a JSON or RDF file."""
    file, into = files.as_path(path), Collector(str(path))
    format = kinds.stated_format(file.name, None)
    if format not in (None, "csv", "tsv", "excel"):
        into.contents.names = _read_file(file, _Options(None, [], encoding, skip_bad_rows=False)).names
    elif kinds.is_workbook(data := files.read_file(file, into)):
        for _, rows in workbooks.read_sheets(data, into):
            tables.read_name_rows(workbooks.padded(rows), into)
    else:
        tables.read_name_rows(delimited.read_rows(files.decode(data, encoding, into), into, tabs=format == "tsv"), into)
    if not into.contents.names:
        raise into.error("It holds no names. A names file has the columns key, name and, if you like, description.")
    return into.finish().names


def _files_in(folder: Path) -> list[Path]:
    def is_wanted(path: Path) -> bool:
        hidden = any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        return not hidden and kinds.is_readable(path.name) and path.stem.lower() not in _ABOUT_THE_FOLDER

    found = sorted(path for path in folder.rglob("*") if is_wanted(path) and path.is_file())
    if not found:
        raise InputError(f"{folder}: The folder holds no file of a kind that askback reads, such as .csv or .json.")
    return found


def _read_file(path: Path, options: _Options) -> Contents:
    # A pipe's path, such as /dev/stdin, holds something else each time, so it is no source to reload.
    source = os.path.realpath(path) if os.path.isfile(path) else None  # noqa: PTH113
    into = Collector(str(path), source, skip_bad_rows=options.skip_bad_rows)
    return _read_bytes(files.read_file(path, into), options, into)


def _read_stream(stream: Any, name: str, options: _Options) -> Contents:
    into = Collector(name, skip_bad_rows=options.skip_bad_rows)
    return _read_bytes(files.read_stream(stream, into), options, into)


def _read_bytes(data: bytes, options: _Options, into: Collector) -> Contents:
    format = kinds.stated_format(into.label, options.format)
    if kinds.is_workbook(data):
        workbooks.read_workbook(data, options.columns, into)
    else:
        text = files.decode(data, options.encoding, into)
        del data  # a large file need not be in memory twice
        _read_text(text, format, options.columns, into)
    return into.finish()


def _read_text(text: str, format: str | None, columns: list[str], into: Collector) -> None:
    if format in (None, "excel"):  # some programs give text the ending .xls
        format = kinds.format_by_opening(text) or ("csv" if columns or format or delimited.is_table(text) else "text")
    if format in ("csv", "tsv"):
        tables.read_table(delimited.read_rows(text, into, tabs=format == "tsv"), columns, into)
    elif format == "text":
        prose.read_text(text, into)
    elif format == "markdown":
        prose.read_markdown(text, into)
    elif backup.opens_as_backup(text):
        backup.read_backup(text, into)
    elif format in ("json", "jsonl", "memory"):
        json_records.read_json(json_text.read_records(text, into, by_line=format != "json"), columns, into)
    else:
        from askback.formats import rdf

        rdf.read_rdf(text, format, into)
