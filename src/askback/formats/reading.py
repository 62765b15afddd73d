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
from askback.formats.wide import title_of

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
    is_folder = _is_path(source) and os.path.isdir(files.as_path(source))  # noqa: PTH112 (Path.is_dir may raise)
    return [_read_one(one, options) for one in (_files_in(files.as_path(source)) if is_folder else [source])]


def read_names(source: Any, *, encoding: str | None = None) -> list[Name]:
    """Read a file or stream that is a table of key, name and perhaps description, or has names in JSON or RDF."""
    data, into = _open(source, skip_bad_rows=False)
    format = kinds.stated_format(into.label, None)
    if kinds.is_workbook(data):
        for _, rows in workbooks.read_sheets(data, into):
            tables.read_name_rows(workbooks.padded(rows), into)
    elif format in (None, "csv", "tsv", "excel"):
        tables.read_name_rows(delimited.read_rows(files.decode(data, encoding, into), into, tabs=format == "tsv"), into)
    else:
        _read_text(files.decode(data, encoding, into), format, [], into)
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


def _is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike) and source != "-"


def _open(source: Any, *, skip_bad_rows: bool) -> tuple[bytes, Collector]:
    if _is_path(source):
        path = files.as_path(source)
        # A pipe's path, such as /dev/stdin, holds something else each time, so it is no source to reload.
        resolved = os.path.realpath(path) if os.path.isfile(path) else None  # noqa: PTH113 (Path.is_file may raise)
        into = Collector(str(path), resolved, skip_bad_rows=skip_bad_rows)
        return files.read_file(path, into), into
    if isinstance(source, str):
        into = Collector("Standard input", skip_bad_rows=skip_bad_rows)
        return files.read_stream(sys.stdin.buffer, into), into
    if not hasattr(source, "read"):
        raise InputError(f"Cannot load a {type(source).__name__}. Give a path, an open binary file or a data frame.")
    name = getattr(source, "name", None)
    into = Collector(name if isinstance(name, str) and name else "The stream", skip_bad_rows=skip_bad_rows)
    return files.read_stream(source, into), into


def _read_one(source: Any, options: _Options) -> Contents:
    data, into = _open(source, skip_bad_rows=options.skip_bad_rows)
    if _is_path(source) or into.label == getattr(source, "name", None):
        into.title = title_of(into.label)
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
