"""Finds out what a source is, and hands it to that format's reader."""

import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from askback.errors import FileError, InputError
from askback.formats import (
    backup,
    conversations,
    databases,
    delimited,
    files,
    frames,
    json_records,
    json_text,
    kinds,
    prose,
    sheets,
    tables,
    workbooks,
)
from askback.formats.contents import Collector, Contents, Name
from askback.formats.wide import title_of

_ABOUT_THE_FOLDER = ("readme", "license", "licence", "changelog")


@dataclass(frozen=True)
class _Options:
    format: str | None
    columns: list[str] | None
    encoding: str | None
    skip_bad_rows: bool
    name: str | None


def read(
    source: Any,
    *,
    format: str | None = None,
    columns: str | Sequence[str | int] | None = None,
    encoding: str | None = None,
    skip_bad_rows: bool = False,
    name: str | None = None,
    kept_columns: Callable[[str | None], list[str]] = lambda source: [],
) -> list[Contents]:
    """Read a file, each file of a folder, "-" for standard input, an open binary stream, or a frame.

    `name` is the source's, in place of its path. Without `columns`, `kept_columns` gives those of each source.
    """
    listed = columns.split(",") if isinstance(columns, str) and columns else columns
    listed = None if listed is None else [str(column).strip() for column in listed]
    options = _Options(format, listed, encoding, skip_bad_rows, name)
    if not _is_path(source) or not os.path.isdir(folder := files.as_path(source)):  # noqa: PTH112 (is_dir may raise)
        return [_read_one(source, options, kept_columns)]
    names = {path: name and f"{name}/{path.relative_to(folder).as_posix()}" for path in _files_in(folder)}
    return [_read_in_folder(path, replace(options, name=own), kept_columns) for path, own in names.items()]


def read_names(source: Any, *, encoding: str | None = None) -> list[Name]:
    """Read a file or stream that is a table of key, name and perhaps description, or has names in JSON or RDF."""
    into = _collector(source)
    data = _bytes(source, into)
    format = kinds.stated_format(into.label, None)
    if kinds.is_workbook(data):
        for sheet in workbooks.read_sheets(data, into):
            tables.read_name_rows(workbooks.padded(sheet.rows), into)
    elif format in (None, "csv", "tsv", "excel"):
        tables.read_name_rows(delimited.read_rows(files.decode(data, encoding, into), into, tabs=format == "tsv"), into)
    else:
        into.title = "names"
        _read_text(files.decode(data, encoding, into), format, [], into)
    if not into.contents.names:
        raise into.error("It holds no names. A names file has the columns key, name and, if you like, description.")
    return into.finish().names


def _files_in(folder: Path) -> list[Path]:
    def is_wanted(path: Path) -> bool:
        hidden = any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        if hidden or not kinds.is_readable(path.name) or path.stem.lower() in _ABOUT_THE_FOLDER:
            return False
        return not _is_a_database(path) or databases.holds_data(path)

    found = sorted(path for path in folder.rglob("*") if is_wanted(path) and path.is_file())
    if not found:
        raise InputError(f"{folder}: The folder holds no file of a kind that askback reads, such as .csv or .json.")
    return found


def _is_a_database(path: Path) -> bool:
    return kinds.stated_format(path.name, None) == "sqlite" and path.suffix.lower() != ".gz" and path.is_file()


def _is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike) and source != "-"


def _collector(source: Any, *, skip_bad_rows: bool = False, name: str | None = None) -> Collector:
    resolved, called = None, getattr(source, "name", None)
    if _is_path(source):
        label = called = str(files.as_path(source))
        # A pipe's path, such as /dev/stdin, holds something else each time, so it is no source to reload.
        resolved = os.path.realpath(label) if os.path.isfile(label) else None  # noqa: PTH113 (Path.is_file may raise)
    elif isinstance(source, str):
        label = "Standard input"
    elif frames.is_frame(source):
        label, called = "The frame", None
    elif hasattr(source, "read"):
        label = called if isinstance(called, str) and called else "The stream"
    else:
        raise InputError(f"Cannot load a {type(source).__name__}. Give a path, an open binary file or a data frame.")
    into = Collector(label, name or resolved, skip_bad_rows=skip_bad_rows)
    into.title = title_of(label if label == called else name or "")
    return into


def _bytes(source: Any, into: Collector) -> bytes:
    if _is_path(source):
        return files.read_file(files.as_path(source), into)
    return files.read_stream(sys.stdin.buffer if isinstance(source, str) else source, into)


def _read_in_folder(path: Path, options: _Options, kept_columns: Callable[[str | None], list[str]]) -> Contents:
    """A scan, a program's settings or cells that make no clear table hold up no other file. Damaged data does.

    Each is reported, and keeps what it gave before.
    """
    try:
        return _read_one(path, options, kept_columns)
    except InputError as error:
        option = error.option if isinstance(error, FileError) else None
        is_no_data = kinds.stated_format(path.name, options.format) in ("pdf", "word", "html") or path.suffix == ".xml"
        is_no_data = is_no_data or "It is empty" in str(error) or (option == "skip_bad_rows" and _is_all_bad(path))
        needs_an_option = option in ("columns", "encoding") and getattr(options, option) is None
        if not is_no_data and not needs_an_option:
            raise
        remark = f"Left out. {str(error).removeprefix(str(path)).lstrip(':, ')}"
        return Contents(_collector(path, name=options.name).contents.source, remarks=[remark], only_adds=True)


def _is_all_bad(path: Path) -> bool:
    """Whether it is JSON or YAML with no record that can be read, as the outlines of a map are."""
    if kinds.stated_format(path.name, None) not in ("json", "yaml"):
        return False
    [rest] = read(path, skip_bad_rows=True)
    return replace(rest, rejected=[], unread=[], remarks=[]) == Contents(rest.source)


def _read_one(source: Any, options: _Options, kept_columns: Callable[[str | None], list[str]]) -> Contents:
    into = _collector(source, skip_bad_rows=options.skip_bad_rows, name=options.name)
    columns = kept_columns(into.contents.source) if options.columns is None else options.columns
    if frames.is_frame(source):
        frames.read_frame(source, columns, into)
    else:
        _read_file(source, kinds.stated_format(into.label, options.format), columns, options.encoding, into)
    return replace(into.finish(), columns=columns)


def _read_file(source: Any, format: str | None, columns: list[str], encoding: str | None, into: Collector) -> None:
    if format == "sqlite" and _is_path(source) and _is_a_database(files.as_path(source)):
        databases.read_database(files.as_path(source), into)
        return
    if format in (None, "json", "jsonl") and _is_path(source) and backup.read_if_backup(files.as_path(source), into):
        return
    data = _bytes(source, into)
    if format == "sqlite" or data.startswith(databases.OPENING):
        databases.read_database(data, into)
    elif (binary := prose.binary_format(data) or format) in ("pdf", "word"):
        prose.read_binary(data, binary, into)
    elif kinds.is_workbook(data):
        workbooks.read_workbook(data, columns, into)
    else:
        text = files.decode(data, encoding, into)
        del data  # a large file need not be in memory twice
        _read_text(text, format, columns, into)


def _read_text(text: str, format: str | None, columns: list[str], into: Collector) -> None:
    if format in (None, "text") and not columns and conversations.is_log(text):
        conversations.read_log(text, into)
        return
    if format in (None, "excel"):  # some programs give text the ending .xls
        format = kinds.format_by_opening(text) or ("csv" if columns or format or delimited.is_table(text) else "text")
    if format in ("json", "jsonl") and json_text.is_linked_data(text):
        format = "jsonld"
    if format in ("csv", "tsv"):
        sheets.read_text(delimited.read_rows(text, into, tabs=format == "tsv"), columns, into)
    elif format in ("text", "markdown", "html"):
        prose.read_text(text, format, into)
    elif format == "yaml":
        from askback.formats import yaml_text

        json_records.read_json(json_text.records_of(yaml_text.read_documents(text, into), into), columns, into)
    elif backup.opens_as_backup(text):
        backup.read_backup(text, into)
    elif format in ("json", "jsonl", "memory"):
        json_records.read_json(json_text.read_records(text, into, by_line=format != "json"), columns, into)
    else:
        from askback.formats import rdf

        rdf.read_rdf(text, format, into)
