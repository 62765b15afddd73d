"""All that can be told of a table from the table alone: its placeholders, kinds, key and name."""

import re
from dataclasses import replace

from askback.errors import InputError
from askback.formats import headings
from askback.formats.wide import SEVERAL, Settings, Table
from askback.graph import fold
from askback.ingest.tables import naming, words
from askback.ingest.tables.sheet import Sheet
from askback.ledger.schema import kinds
from askback.ledger.schema.stored import ColumnSpec

_NO_VALUE = re.compile(r"NULL|null|\\N|NaN|nan|NaT|<NA>|[Nn]/[Aa]|[-\u2013\u2014]+|#(N/A|NAME\?|[A-Z/0]{3,}!)")
_NO_NUMBER = frozenset(["na", "n.a.", "none", "nil", "?", "unknown", "tbd", "tba", "..", "...", "missing", "."])


def profile(table: Table, source: str | None, settings: Settings) -> Sheet:
    columns = [ColumnSpec(heading) for heading in table.header]
    cells = dict(enumerate(table.columns))
    sheet = Sheet(source, settings.type or table.title, columns, cells)
    sheet.skipped, sheet.notes = table.skipped, list(table.notes)
    for at, column in enumerate(columns):
        column.single_valued = SEVERAL not in "".join(cells[at])
        cells[at] = _settle(sheet, at, table.units.get(at))
    for heading, kind in settings.kinds.items():
        columns[_position(sheet, heading)].kind = kind  # type: ignore[assignment]
    for heading, target in settings.links.items():
        columns[_position(sheet, heading)].declared_link = target or ""
    _share_notation(sheet, table, settings)
    _find_roles(sheet, cells, settings)
    return sheet


def _position(sheet: Sheet, heading: str) -> int:
    plain = [headings.plain(own) for own in sheet.header]
    if heading not in sheet.header and headings.plain(heading) not in plain:
        raise InputError(f"The table {sheet.type} has no column {heading!r}. It has: {', '.join(sheet.header):.200}.")
    return sheet.header.index(heading) if heading in sheet.header else plain.index(headings.plain(heading))


def _settle(sheet: Sheet, at: int, unit: str | None) -> list[str]:
    """Set a column's kind, and give its cells without placeholders. `NA` is one only among numbers or dates."""
    column, values = sheet.columns[at], sheet.values(at)
    short = [value for value in values if len(value) < 9 and not value[0].isdigit()]
    placeholders = set(filter(_NO_VALUE.fullmatch, short))
    doubtful = placeholders | {value for value in short if value.lower() in _NO_NUMBER}
    real = [value for value in values if value not in doubtful] if doubtful else values
    column.kind, column.notation = kinds.settle(real, f"{column.heading} ({unit})" if unit else column.heading)
    if not (placeholders := placeholders if column.kind == "text" else doubtful):
        return sheet.cells(at)
    sheet.notes.append(f"In {column.heading}, {' and '.join(sorted(placeholders))} is read as an empty cell.")
    return ["" if cell in placeholders else cell for cell in sheet.cells(at)]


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
        if value := kinds.doubtful(sheet.cells(at), column.kind, column.notation):
            option = "day_first" if column.kind == "date" else "decimal"
            sheet.notes.append(
                f"In {column.heading}, {value} can be read in two ways, so such values are not compared. "
                f"Load it again with the table's setting `{option}`."
            )


def _find_roles(sheet: Sheet, cells: dict[int, list[str]], settings: Settings) -> None:
    key = naming.find_key(sheet) if settings.key is None else [_position(sheet, h) for h in settings.key]
    if settings.name is not None:
        name = [_position(sheet, heading) for heading in settings.name]
        key = [] if settings.by_name else [at for at in key if at not in name]
    else:
        name = naming.find_name(sheet, key)
    if not key and settings.key is None:
        name, key = _without_a_key(sheet, cells, name, settings)
    if len(set(ids := list(filter(None, sheet.joined(key))))) < len(ids):
        raise InputError(f"In the table {sheet.type}, two rows have the same {' and '.join(settings.key or ())}.")
    heading = sheet.header[key[0]] if len(key) == 1 else ""
    are_codes = bool(heading) and sheet.columns[key[0]].kind == "text" and not any(map(str.isdecimal, ids))
    is_plain_id = headings.is_usual(heading, "key") or words.words(heading) == ("sku",)
    sheet.ids_are_keys = settings.shared_ids or (are_codes and (is_plain_id or not name))
    for at in name:
        sheet.columns[at].role, sheet.columns[at].is_fact = "name", False
    for at in key:
        is_fact = len(key) > 1 or bool(name and not sheet.ids_are_keys and not headings.is_counter(heading))
        sheet.columns[at].role, sheet.columns[at].is_fact = "key", is_fact


def _without_a_key(
    sheet: Sheet, cells: dict[int, list[str]], name: list[int], settings: Settings
) -> tuple[list[int], list[int]]:
    """The name and the key. Rows that repeat a name are one thing if they only list the values of one column."""
    first = sheet.columns[0]
    naming_columns = name or ([0] if first.kind == "text" and first.single_valued and settings.name is None else [])
    names = list(map(fold, sheet.joined(naming_columns)))
    if len(set(names) - {""}) == len(names) - names.count(""):
        return naming_columns if any(names) else name, []
    if name and not settings.by_name and (key := naming.key_among_namesakes(sheet)):
        return name, key
    groups: dict[str | int, list[int]] = {}
    for row, own in enumerate(names):
        groups.setdefault(own or row, []).append(row)
    repeated = [rows for rows in groups.values() if len(rows) > 1]
    others = [at for at in cells if at not in naming_columns]
    varying = [at for at in others if any(len({cells[at][row] for row in rows} - {""}) > 1 for rows in repeated)]
    if not settings.by_name and not _only_lists(sheet, repeated, varying):
        return name, []
    for at, column in cells.items():
        kept = (dict.fromkeys(filter(None, (column[row] for row in rows))) for rows in groups.values())
        cells[at] = [SEVERAL.join(values) if at in others else next(iter(values), "") for values in kept]
    for at in varying:
        sheet.columns[at].single_valued = False
    sheet.notes.append(f"Its {len(names):,} rows are about {len(groups):,} things: rows with one name are joined.")
    return naming_columns, []


def _only_lists(sheet: Sheet, repeated: list[list[int]], varying: list[int]) -> bool:
    if len(varying) != 1 or sheet.columns[varying[0]].kind != "text":
        return False
    if any(words.is_identifier(sheet.header[at]) for at in (0, varying[0])):
        return False
    cells = sheet.cells(varying[0])
    return all(len({cells[row] for row in rows}) == len(rows) for rows in repeated)
