"""All that can be told of a table from the table alone: its placeholders, kinds, key and name."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from askback.errors import InputError
from askback.formats import headings, qualifiers
from askback.formats.wide import SEVERAL, TOGETHER, Settings, Table
from askback.graph import fold
from askback.ingest.tables import lists, naming, periods, words
from askback.ingest.tables.sheet import Sheet
from askback.ledger.schema import kinds
from askback.ledger.schema.stored import ColumnSpec

_NO_VALUE = re.compile(r"NULL|null|\\N|NaN|nan|NaT|<NA>|[Nn]/[Aa]|[-\u2013\u2014]+|#(N/A|NAME\?|[A-Z/0]{3,}!)")
_NO_NUMBER = frozenset(["na", "n.a.", "none", "nil", "?", "unknown", "tbd", "tba", "..", "...", "missing", "."])


def profile(table: Table, source: str | None, overrides: Mapping[str, Any]) -> Sheet:
    """`overrides` are the user's settings, which come before the file's."""
    settings = table.settings.overridden(overrides)
    columns = [ColumnSpec(heading) for heading in table.header]
    cells = dict(enumerate(table.columns))
    sheet = Sheet(source, settings.type or table.title, columns, cells)
    sheet.remarks = list(table.remarks)
    writes_na = any(_has_numbers_and_na(cells[at][:2000]) for at in cells)
    given = {_position(sheet, heading): kind for heading, kind in settings.kinds.items()}
    whole = {_position(sheet, heading) for heading in (*(settings.key or ()), *(settings.name or ()))}
    for at, column in enumerate(columns):
        column.single_valued = SEVERAL not in "".join(cells[at])
        cells[at] = _settle(sheet, at, table.units.get(at), writes_na=writes_na)
        if mark := None if at in whole else _separator(sheet, at, given.get(at)):
            cells[at], column.single_valued = lists.split(cells[at], mark), False
            cells[at] = _settle(sheet, at, table.units.get(at))
            sheet.remarks.append(
                f'In {column.heading}, a cell is a list, parted by "{mark}". The kind `text` keeps it whole.'
            )
        if given.get(at, "list") != "list":
            column.kind = given[at]  # type: ignore[assignment]
        if given.get(at) == "text":  # so it is taken as it stands
            cells[at] = table.columns[at]
    for heading, target in settings.links.items():
        *leading, at = (
            _position(sheet, own) for own in ([heading] if heading in sheet.header else heading.split(TOGETHER))
        )
        columns[at].declared_link, columns[at].declared_with = target or "", [sheet.header[own] for own in leading]
    _share_notation(sheet, table, settings)
    _find_roles(sheet, cells, settings)
    return sheet


def _position(sheet: Sheet, heading: str) -> int:
    plain = [headings.plain(own) for own in sheet.header]
    if heading not in sheet.header and headings.plain(heading) not in plain:
        raise InputError(f"The table {sheet.type} has no column {heading!r}. It has: {', '.join(sheet.header):.200}.")
    return sheet.header.index(heading) if heading in sheet.header else plain.index(headings.plain(heading))


def _has_numbers_and_na(cells: list[str]) -> bool:
    return "NA" in cells and any(cell[:1].isdigit() for cell in cells)


def _settle(sheet: Sheet, at: int, unit: str | None, *, writes_na: bool = False) -> list[str]:
    """Set a column's kind, and give its cells without placeholders.

    Among texts, `NA` is one only if the table has it for a missing number too, and the others are not such codes.
    """
    column, values = sheet.columns[at], sheet.values(at)
    short = [value for value in values if len(value) < 9 and not value[0].isdigit()]
    placeholders = set(filter(_NO_VALUE.fullmatch, short))
    if writes_na and "NA" in short and not any(value.isupper() and value != "NA" and not value[4:] for value in short):
        placeholders.add("NA")
    doubtful = placeholders | {value for value in short if value.lower() in _NO_NUMBER}
    real = [value for value in values if value not in doubtful] if doubtful else values
    column.kind, column.notation = kinds.settle(real, f"{column.heading} ({unit})" if unit else column.heading)
    if column.kind == "flag" and len(real) == 1 and doubtful != placeholders:  # Norway and Namibia
        column.kind = "text"
    if not (placeholders := placeholders if column.kind == "text" else doubtful):
        return sheet.cells(at)
    sheet.remarks.append(f"In {column.heading}, {' and '.join(sorted(placeholders))} is read as an empty cell.")
    return ["" if cell in placeholders else cell for cell in sheet.cells(at)]


def _separator(sheet: Sheet, at: int, given: str | None) -> str | None:
    column = sheet.columns[at]
    if given == "list":
        return lists.usual_mark(sheet.values(at))
    is_open = given is None and column.kind == "text" and column.single_valued
    may_name_rows = not words.stem(column.heading) or words.stem(column.heading) == words.noun(sheet.type)
    return lists.separator(column.heading, sheet.values(at)) if is_open and not may_name_rows else None


def _share_notation(sheet: Sheet, table: Table, settings: Settings) -> None:
    """A column that does not show its decimal mark or date order takes the table's. Failing that, the report asks."""
    marks = {column.notation.decimal for column in sheet.columns if column.kind in ("number", "amount")} - {None}
    orders = {column.notation.day_first for column in sheet.columns} - {None}
    mark = marks.pop() if len(marks) == 1 else table.decimal
    order = orders.pop() if len(orders) == 1 else None
    for at, column in enumerate(sheet.columns):
        own = column.notation
        day_first = next((day for day in (settings.day_first, own.day_first, order) if day is not None), None)
        column.notation = replace(own, decimal=settings.decimal or own.decimal or mark, day_first=day_first)
        if column.kind != "text" and (strays := kinds.strays(sheet.values(at), column.kind, column.notation)):
            listed = ", ".join(f"{value:.40}" for value in strays[:3])
            sheet.remarks.append(f"In {column.heading}, values such as {listed} are kept, but cannot be compared.")
        if value := kinds.doubtful(sheet.cells(at), column.kind, column.notation):
            option = "day_first" if column.kind == "date" else "decimal"
            sheet.remarks.append(
                f"In {column.heading}, {value} can be read in two ways, so such values are not compared. "
                f"Load it again with the table's setting `{option}`."
            )


def _find_roles(sheet: Sheet, cells: dict[int, list[str]], settings: Settings) -> None:
    key, name = (
        None if given is None else [_position(sheet, heading) for heading in given]
        for given in (settings.key, settings.name)
    )
    if settings.joins_rows:
        key = key or []
        _join_rows(sheet, cells, key or name or [0], single=name or ())
    elif key is None:
        key = [at for at in naming.find_key(sheet) if at not in (name or ())]
    name = naming.find_name(sheet, key) if name is None else name
    if not key and settings.key is None and not settings.joins_rows:
        key = naming.leading_code(sheet, name)
    history = [] if settings.joins_rows else _date_rows(sheet, cells, name, key, settings)
    if history:
        name, key = name or history, [] if history == name or not name else history
    elif not key and not settings.joins_rows:
        name, key = _without_a_key(sheet, cells, name, settings)
    if len(set(ids := list(filter(None, sheet.joined(key))))) < len(ids):
        columns = " and ".join(sheet.header[at] for at in key)
        raise InputError(f"In the table {sheet.type}, two rows have the same {columns}, so that is not its key.")
    heading = sheet.header[key[0]] if len(key) == 1 else ""
    are_codes = bool(heading) and sheet.columns[key[0]].kind == "text" and not any(map(str.isdecimal, ids))
    is_plain_id = headings.is_usual(heading, "key") or words.words(heading) == ("sku",)
    sheet.shares_ids = settings.shared_ids
    sheet.ids_are_keys = settings.shared_ids or (are_codes and (is_plain_id or not name))
    for at in name:
        sheet.columns[at].role, sheet.columns[at].is_fact = "name", False
    for at in key:
        is_fact = len(key) > 1 or bool(name and not sheet.ids_are_keys and not headings.is_counter(heading))
        sheet.columns[at].role, sheet.columns[at].is_fact = "key", is_fact


def _date_rows(
    sheet: Sheet, cells: dict[int, list[str]], name: list[int], key: list[int], settings: Settings
) -> list[int]:
    """Find when each row holds. Rows that are one thing's history are joined, by the columns returned."""
    if settings.period == [] or not any(column.kind in ("date", "number") for column in sheet.columns):
        return []
    if settings.period is None and not any(map(qualifiers.bound_named, sheet.header)):
        return []
    name = name or (
        [0] if not key and sheet.columns[0].kind == "text" and not words.is_identifier(sheet.header[0]) else []
    )
    whose = key or (naming.own_ids(sheet)[:1] if name else []) or name
    groups = _groups(sheet, whose)
    given = zip(("since", "until"), settings.period or (), strict=False)
    bounds = {end: _position(sheet, heading) for end, heading in given if heading} or periods.find(sheet, name, groups)
    if bounds:
        periods.assign(sheet, bounds, groups, timeless=[*name, *whose])
    if not bounds or len(groups) == len(sheet):
        return []
    _join_rows(sheet, cells, whose, single=name)
    return whose


def _without_a_key(
    sheet: Sheet, cells: dict[int, list[str]], name: list[int], settings: Settings
) -> tuple[list[int], list[int]]:
    """The name and the key. Rows that repeat a name are one thing if they only list the values of one column."""
    first = sheet.columns[0]
    name = name or (naming.after_a_rank(sheet) if settings.name is None else [])
    leading = name or ([0] if first.kind == "text" and first.single_valued and settings.name is None else [])
    if 2 * sum(map(bool, sheet.joined(leading))) < (1 if name else len(sheet)):
        return name, []
    if len(set(map(fold, names := list(filter(None, sheet.joined(leading)))))) == len(names):
        return leading, []
    repeated = [rows for rows in _groups(sheet, leading) if len(rows) > 1]
    if name and settings.key is None and (key := naming.key_among_namesakes(sheet)):
        return name, key
    varying = [
        at
        for at in cells
        if at not in leading and any(len({cells[at][row] for row in rows} - {""}) > 1 for rows in repeated)
    ]
    if len(varying) != 1 or sheet.columns[varying[0]].kind != "text":
        return name, []
    has_copies = any(len({cells[varying[0]][row] for row in rows}) < len(rows) for rows in repeated)
    if has_copies or any(words.is_identifier(sheet.header[at]) for at in (0, varying[0])):
        return name, []
    _join_rows(sheet, cells, leading)
    return leading, []


def _groups(sheet: Sheet, positions: list[int]) -> list[list[int]]:
    """The rows that have the same cells there. An empty cell is like no other."""
    groups: dict[str | int, list[int]] = {}
    for row, cell in enumerate(sheet.joined(positions)):
        groups.setdefault(fold(cell) or row, []).append(row)
    return list(groups.values())


def _join_rows(sheet: Sheet, cells: dict[int, list[str]], positions: list[int], single: Sequence[int] = ()) -> None:
    """Rows with the same cells at `positions` become one. Of the `single` columns, the last value counts."""
    size, groups = len(sheet), _groups(sheet, positions)
    if len(groups) == size:
        return
    for at, column in cells.items():
        kept = (dict.fromkeys(filter(None, (column[row] for row in rows))) for rows in groups)
        cells[at] = [
            next(iter(values), "")
            if at in positions
            else next(reversed(values), "")
            if at in single
            else SEVERAL.join(values)
            for values in kept
        ]
        sheet.columns[at].single_valued = SEVERAL not in "".join(cells[at])
    sheet.remarks.append(f"Its {size:,} rows are about {len(groups):,} things, so rows about one thing are joined.")
