"""Whether a table's dates say when its rows hold. A person's post ends with its row; a project's budget does not."""

from datetime import date
from itertools import pairwise

from askback.formats import qualifiers
from askback.ingest.tables import words
from askback.ingest.tables.sheet import Bounds, Sheet


def find(sheet: Sheet, name: list[int], groups: list[list[int]]) -> dict[str, int]:
    """The columns of "since" and "until", if any. `groups` are the rows with one name or one id."""
    dates = [
        at for at, column in enumerate(sheet.columns) if column.kind in ("date", "number") or not any(sheet.cells(at))
    ]
    bounds = qualifiers.find_bounds(sheet.header, sheet.cells, dates) if name else {}
    if not bounds or (periods := of_rows(sheet, bounds)) is None:
        return {}
    headings = [sheet.header[at] for at in bounds.values()]
    if any(rows[1:] for rows in groups):
        turns = [turn for rows in groups for turn in pairwise(sorted(periods[row] for row in rows))]
        is_in_turn = len(bounds) == 2 and all("" < early[1] <= late[0] for early, late in turns)
        # One state gives way to the next, or lasts until now. Holidays and trips are events, with time between them.
        is_unbroken = is_in_turn and 2 * sum(_abut(early[1], late[0]) for early, late in turns) > len(turns)
        return bounds if is_unbroken or (is_in_turn and not all(until for _, until in periods)) else {}
    if all(qualifiers.is_strict(heading) and words.words(heading) not in (("from",), ("to",)) for heading in headings):
        return bounds
    nouns = {*words.noun(sheet.type), *words.words(sheet.header[name[0]])}
    ends = [until for _, until in periods]
    return bounds if nouns & words.PEOPLE and any(ends) and (not all(ends) or len(sheet.columns) <= 4) else {}


def _abut(end: str, start: str) -> bool:
    """Whether one is at most a year, a month or a long weekend after the other, as they are written."""
    first, second = (date.fromisoformat((bound + "-01-01")[:10]) for bound in (end, start))
    return (second - first).days <= {4: 366, 7: 31}.get(min(len(end), len(start)), 4)


def of_rows(sheet: Sheet, bounds: dict[str, int]) -> list[Bounds] | None:
    """None if a date cannot be read, or a row ends before it starts."""
    columns = []
    for at in (bounds.get("since"), bounds.get("until")):
        day_first = None if at is None else sheet.columns[at].notation.day_first
        cells = [""] * len(sheet) if at is None else sheet.cells(at)
        read = {cell: qualifiers.as_bound(cell, day_first) for cell in set(cells)}
        if None in read.values():
            return None
        columns.append([read[cell] or "" for cell in cells])
    periods = list(zip(*columns, strict=True))
    return None if any("" < until < since[: len(until)] for since, until in periods) else periods


def assign(sheet: Sheet, bounds: dict[str, int], groups: list[list[int]], timeless: list[int]) -> None:
    """Give each value its rows' periods. Each group is about to be one row. The dates themselves always hold."""
    periods = of_rows(sheet, bounds)
    if periods is None:
        sheet.remarks.append("Its periods cannot all be read, so every row is taken to hold now.")
        return
    for at in set(range(len(sheet.columns))) - {*timeless, *bounds.values()}:
        cells = sheet.cells(at)
        for thing, rows in enumerate(groups):
            for row in rows:
                if cells[row] and any(periods[row]):
                    sheet.periods.setdefault((thing, at, cells[row]), []).append(periods[row])
    said = " and ".join(sheet.header[at] for at in bounds.values())
    sheet.remarks.append(f"A row holds only for the time in {said}. The table's setting `period` changes that.")
