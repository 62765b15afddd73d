"""Finds out what a source is, and hands it to that format's reader."""

from pathlib import Path

from askback.formats import delimited, files, tables
from askback.formats.contents import Collector, Contents, Name


def read(source, *, format=None, columns=None, encoding=None, skip_bad_rows=False) -> list[Contents]:
    path = Path(source)
    into = Collector(str(source), str(path.resolve()), skip_bad_rows=skip_bad_rows)
    text = files.decode(files.read_file(path, into), encoding, into)
    tables.read_table(delimited.read_rows(text, into, tabs=files.suffix_of(path.name) == "tsv"), columns, into)
    return [into.finish()]


def read_names(path, *, encoding=None) -> list[Name]:
    into = Collector(str(path))
    text = files.decode(files.read_file(Path(path), into), encoding, into)
    tables.read_name_rows(delimited.read_rows(text, into, tabs=files.suffix_of(str(path)) == "tsv"), into)
    return into.finish().names
