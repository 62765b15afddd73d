"""Rows of cells as a wide table, facts, pairs or names, whether they came from text, a workbook or a frame."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, pairwise, product

from askback import limits
from askback.errors import InputError
from askback.formats import faq_records, graph_tables, headings, qualifiers, wide_rows
from askback.formats.cells import unguard
from askback.formats.contents import Collector, Dated
from askback.formats.headings import NAME_COLUMNS, TRIPLE, Roles
from askback.formats.layout import Layout, Row, find_layout
from askback.formats.qualifiers import PLAIN, Qualifiers, Standing
from askback.formats.wide import SEVERAL, Table

_SAMPLE_ROWS = 2000


def read_table(
    rows: Iterator[Row],
    columns: Sequence[str],
    into: Collector,
    *,
    header: bool = False,
    title: str = "",
    is_a_grid: bool = False,
) -> None:
    """`header` says that the first row is surely one. `title` is the table's own, if it has one apart from its file.

    `is_a_grid` says that no separator can have slipped, so that a cell past the last heading is in a column of its own.
    """
    sample, title = list(islice(filter(is_filled, rows), _SAMPLE_ROWS)), title or into.title
    if not sample:
        return
    if not columns and faq_records.read_table(sample, rows, into):
        return
    if not columns and (edges := graph_tables.as_triples(sample, rows, title, into)):
        rows, header = edges, True
        sample = list(islice(filter(is_filled, rows), _SAMPLE_ROWS))
    layout = find_layout(sample, columns, into, title, header=header)
    into.contents.only_adds |= "accept" in layout.roles
    data = chain(sample[layout.start :], rows)
    if not layout.roles:
        if is_a_grid and (width := len(sample[0][1])) > layout.width:
            layout = replace(layout, width=width, header=layout.header + [""] * (width - layout.width))
        wide_rows.read(data, layout, title, into)
        return
    qualifying = _other_columns(layout, [cells for _, cells in sample[layout.start :]], into)
    if layout.roles.keys() == set(TRIPLE) and not qualifying.positions:
        _read_triples(data, layout, into)
    else:
        for line, cells in data:
            _read_row(line, cells, layout, into, qualifying)


def read_columns(table: Table, into: Collector, numbers: Iterable[int]) -> None:
    """A table that a database or a list of records gave whole. `numbers` are its rows', for messages."""
    rows = zip(numbers, zip(*table.columns, strict=True), strict=False)
    roles = headings.find_roles(table.header) or {}
    has_roles = ("subject" in roles or "question" in roles) and not table.settings.links
    if not has_roles and (
        table.settings.links or not graph_tables.as_triples([(0, table.header)], iter(()), table.title, into)
    ):
        wide_rows.add(table, into)
        return
    each_value = ((line, list(row)) for line, cells in rows for row in product(*(c.split(SEVERAL) for c in cells)))
    read_table(chain([(0, table.header)], each_value), (), into, header=True, title=table.title)


def _other_columns(layout: Layout, body: list[list[str]], into: Collector) -> Qualifiers:
    """Those that qualify a triple. The report names the rest."""
    whole = [cells for cells in body if len(cells) >= layout.width and cells[: layout.width] != layout.header]

    def column(at: int) -> list[str]:
        return [cells[at].strip() for cells in whole]

    taken = set(layout.roles.values())
    found = qualifiers.find(layout.header, column, taken) if "subject" in layout.roles else Qualifiers()
    others = (at for at in range(layout.width) if at not in taken | found.positions and any(column(at)))
    names = [
        (layout.header[at] if layout.header else "") or f"column {at + 1}"
        for at in others
        if at > min(taken) or (layout.header and not headings.is_counter(layout.header[at]))
    ]
    if unread := [name for name in names if headings.plain(name) != "id"]:
        into.contents.remarks.append(f"These columns are not read: {', '.join(unread):.500}.")
    return found


def read_name_rows(rows: Iterator[Row], into: Collector) -> None:
    """A names file: key, name and perhaps a description, in that order unless a header says otherwise."""
    filled = filter(is_filled, rows)
    top = list(islice(filled, 10))
    start, roles, width = _find_name_columns(top)
    for line, cells in chain(top[start:], filled):
        if len(cells) < 2:
            raise into.error("A row needs a key and a name, with a tab or a comma between them.", line)
        if "".join(cells[width:]).strip():
            raise into.error(f"The row has more than {width} cells. A names file has key, name, description.", line)
        try:
            add_name({role: cells[position] for role, position in roles.items() if position < len(cells)}, into)
        except InputError as error:
            raise into.error(str(error), line) from None


def _find_name_columns(top: list[Row]) -> tuple[int, Roles, int]:
    """Where the data starts, the columns' roles, and how many there may be."""
    start = 0
    for position, (_, cells) in enumerate(top):
        if roles := headings.name_roles(cells):
            return position + 1, roles, len(cells)
    for position, ((line, cells), (next_line, _)) in enumerate(pairwise(top)):
        if "".join(cells[1:]).strip():
            break
        if len(cells) == 1 or next_line > line + 1:  # a title, and not a key that has no name
            start = position + 1
    return start, {"key": 0, "name": 1, "description": 2}, 3


def is_filled(row: Row) -> bool:
    return bool("".join(row[1]).strip())


def _cleaner(layout: Layout) -> Callable[[str], str]:
    # Only tables with a header are written with guards, so a bare list of triples is taken as it stands.
    return unguard if layout.header else str.strip


class _Keys(dict[str, str]):
    """Each distinct cell, cleaned and checked once. Its repeats share one string."""

    def __init__(self, layout: Layout) -> None:
        self._clean = _cleaner(layout)

    def __missing__(self, cell: str) -> str:
        key = self[cell] = limits.check_text(self._clean(cell), "name", limits.NAME_CHARACTERS)
        return key


def _read_triples(rows: Iterable[Row], layout: Layout, into: Collector) -> None:
    """The loop that large files spend their time in. A batch with a row out of the ordinary goes a row at a time."""
    key, facts = _Keys(layout).__getitem__, into.contents.facts
    for batch, columns in layout.batches(rows):
        if columns:
            with suppress(InputError):
                facts.extend_by_columns(*(list(map(key, columns[layout.roles[role]])) for role in TRIPLE))
                continue
        for line, cells in batch:
            _read_row(line, cells, layout, into)


def _read_row(
    line: int, cells: list[str], layout: Layout, into: Collector, qualifying: Qualifiers | None = None
) -> None:
    cells = list(map(_cleaner(layout), cells))
    if not any(cells) or cells[: layout.width] == layout.header:  # files joined end to end repeat their header
        return
    try:
        layout.check_width(cells)
        row = {role: cells[position] for role, position in layout.roles.items()}
        if "question" in row:
            into.add_pair(row["question"], [row["answer"]])
        elif "key" in row:
            add_name(row, into)
        else:
            add_facts(row, [row["object"]], into, qualifying.of(cells) if qualifying else PLAIN)
    except InputError as error:
        into.reject(line, error, ",".join(cells))


def add_facts(row: Mapping[str, str], objects: Sequence[str], into: Collector, standing: Standing = PLAIN) -> None:
    """`row` has a text for each role. A suggestion that nobody marked is only a guess, and is left out."""
    if "accept" in row:
        into.contents.only_adds = True
        if not row["accept"].strip():
            return
    mark = row.get("accept") or row.get("holds")
    holds = headings.yes_or_no(mark) if mark else standing.holds
    if holds is None:
        raise InputError(f"The row is marked {mark!r:.40}, which is neither yes nor no.")
    # Entities and relations that are both numbered from 0 would share their names.
    relation = (row["relation"].isdecimal() and row.get("relation name")) or row["relation"]
    facts = [into.triple(row["subject"], relation, value) for value in objects]
    for key, column in zip(facts[0], NAME_COLUMNS, strict=True):
        if (name := row.get(column)) and (name != key or column != "relation name"):
            into.add_name(key, name)
    if standing.since or standing.until:
        into.contents.dated += [Dated(fact, holds, standing.since, standing.until) for fact in facts]
    else:
        (into.contents.facts if holds else into.contents.denials).extend(facts)


def add_name(row: Mapping[str, str], into: Collector) -> None:
    key = row.get("key", "").strip()
    into.add_name(key, row.get("name", "").strip(), row.get("description", "").strip())
    for alias in row.get("aliases", "").replace("|", ";").split(";"):
        if alias.strip():
            into.add_name(key, alias.strip())
