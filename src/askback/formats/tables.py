"""Rows of cells as facts, pairs or names, whether they came from text, a workbook or a frame."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, pairwise

from askback import limits
from askback.errors import InputError
from askback.formats import headings, wide
from askback.formats.cells import unguard
from askback.formats.contents import Collector
from askback.formats.headings import NAME_COLUMNS, TRIPLE, Roles
from askback.formats.layout import Layout, Row, find_layout
from askback.formats.wide import Settings, Table
from askback.values import Rejection

_SAMPLE_ROWS = 2000


def read_table(
    rows: Iterator[Row], columns: Sequence[str], into: Collector, *, header: bool = False, title: str = ""
) -> None:
    """`header` says that the first row is surely one. `title` is the table's own, if it has one apart from its file."""
    sample = list(islice(filter(_is_filled, rows), _SAMPLE_ROWS))
    if not sample:
        return
    layout = find_layout(sample, columns, into, title or into.title, header=header)
    into.contents.only_adds |= "accept" in layout.roles
    data = chain(sample[layout.start :], rows)
    if not layout.roles:
        _read_wide(data, layout, title or into.title, into)
    elif layout.roles.keys() == set(TRIPLE):
        _read_triples(data, layout, into)
    else:
        for line, cells in data:
            _read_row(line, cells, layout, into)


def read_name_rows(rows: Iterator[Row], into: Collector) -> None:
    """A names file: key, name and perhaps a description, in that order unless a header says otherwise."""
    filled = filter(_is_filled, rows)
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


def _is_filled(row: Row) -> bool:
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
    """The loop that large files spend their time in. Any row out of the ordinary goes to `_read_row`."""
    keys, add, width = _Keys(layout), into.contents.facts.append, layout.width
    subject, relation, value = (layout.roles[role] for role in TRIPLE)
    relation_heading = layout.header[relation] if layout.header else None
    for line, cells in rows:
        try:
            if len(cells) == width and cells[relation] != relation_heading:
                add((keys[cells[subject]], keys[cells[relation]], keys[cells[value]]))
                continue
        except InputError:
            pass
        _read_row(line, cells, layout, into)


class _Cells(dict[str, str]):
    """As `_Keys`, but a cell may be empty."""

    def __missing__(self, cell: str) -> str:
        text = self[cell] = unguard(cell) and limits.check_text(unguard(cell), "value", limits.NAME_CHARACTERS)
        return text


def _read_wide(rows: Iterable[Row], layout: Layout, title: str, into: Collector) -> None:
    clean, kept, last = _Cells().__getitem__, [], 0
    for line, written in rows:
        try:
            cells = list(map(clean, written))
            if len(cells) != layout.width and any(cells):
                _check_width(cells, layout)
                del cells[layout.width :]
        except InputError as error:
            into.reject(line, error, ",".join(written))
            continue
        if any(cells) and cells != layout.header:  # files joined end to end repeat their header
            kept.append(cells)
            last = line
    if len(kept) > 2 and wide.is_total(kept[-1]):
        into.contents.rejected.append(Rejection(last, "The row is a total, not a thing."))
        kept.pop()
    columns = list(map(list, zip(*kept, strict=True))) or [[] for _ in layout.header]
    used = [
        at for at in range(layout.margin, layout.width) if layout.header[at] or any(columns[at]) or at == layout.name
    ]
    header = [
        limits.check_text(
            layout.header[at] or ("name" if at == used[0] else f"column {at + 1}"), "heading", limits.NAME_CHARACTERS
        )
        for at in used
    ]
    settings = Settings() if layout.name is None else Settings(name=[header[used.index(layout.name)]], joins_rows=True)
    into.add_table(Table(title, header, [columns[at] for at in used], settings, into.decimal))


def _check_width(cells: list[str], layout: Layout) -> None:
    if len(cells) < layout.width or any(cells[layout.width :]):
        count = f"{len(cells)} cell{'s' * (len(cells) > 1)}"
        raise InputError(f"The row has {count}, and the table has {layout.width} columns.")


def _read_row(line: int, cells: list[str], layout: Layout, into: Collector) -> None:
    cells = list(map(_cleaner(layout), cells))
    if not any(cells) or cells[: layout.width] == layout.header:  # files joined end to end repeat their header
        return
    try:
        _check_width(cells, layout)
        row = {role: cells[position] for role, position in layout.roles.items()}
        if "question" in row:
            into.add_pair(row["question"], [row["answer"]])
        elif "key" in row:
            add_name(row, into)
        else:
            add_facts(row, [row["object"]], into)
    except InputError as error:
        into.reject(line, error, ",".join(cells))


def add_facts(row: Mapping[str, str], objects: Sequence[str], into: Collector) -> None:
    """`row` has a text for each role. A suggestion that nobody marked is only a guess, and is left out."""
    if "accept" in row:
        into.contents.only_adds = True
        if not row["accept"].strip():
            return
    mark = row.get("accept") or row.get("holds")
    holds = headings.yes_or_no(mark) if mark else True
    if holds is None:
        raise InputError(f"The row is marked {mark!r:.40}, which is neither yes nor no.")
    facts = [into.triple(row["subject"], row["relation"], value) for value in objects]
    for key, column in zip(facts[0], NAME_COLUMNS, strict=True):
        if name := row.get(column):
            into.add_name(key, name)
    (into.contents.facts if holds else into.contents.denials).extend(facts)


def add_name(row: Mapping[str, str], into: Collector) -> None:
    key = row.get("key", "").strip()
    into.add_name(key, row.get("name", "").strip(), row.get("description", "").strip())
    for alias in row.get("aliases", "").replace("|", ";").split(";"):
        if alias.strip():
            into.add_name(key, alias.strip())
