"""The tables on one sheet. People put a second below the first, or a small one beside it."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from askback.formats import first_row
from askback.formats.layout import Row

_COMPARED = 20  # rows
_LONGEST_TITLE = 60


class Region(NamedTuple):
    rows: list[Row]
    title: str = ""  # from a lone cell over it


def split(rows: Sequence[Row], bold: Collection[int] = ()) -> list[Region]:
    """`rows` are the filled ones, and `bold` the lines of those that are all in bold. The main table is the first."""
    main, *others = (part for stacked in _stacked(rows, bold) for part in _side_by_side(stacked))
    return [Region(main), *(Region(part, _title(part)) for part in others)]


def _stacked(rows: Sequence[Row], bold: Collection[int]) -> Iterator[Sequence[Row]]:
    """A table starts after an empty row, with its header or with a title over that."""
    start = 0
    for at in range(1, len(rows)):
        if rows[at][0] == rows[at - 1][0] + 1 or not any(map(str.strip, rows[at][1])):
            continue
        above = [cells for _, cells in rows[max(start, at - _COMPARED) : at] if len(_filled(cells)) > 1]
        top = at + (len(_filled(rows[at][1])) == 1)
        header, *below = [cells for _, cells in rows[top : top + _COMPARED]] or [[]]
        is_marked = top < len(rows) and rows[top][0] in bold
        if above[1:] and below and _is_another_header(header, above, below, is_marked=is_marked):
            first = next(cells for _, cells in rows[start:at] if len(_filled(cells)) > 1)
            if _filled(first) != _filled(header):  # or else the table only repeats its own
                yield rows[start:at]
                start = at
    yield rows[start:]


def _is_another_header(row: list[str], above: list[list[str]], below: list[list[str]], *, is_marked: bool) -> bool:
    """All words, none a value of its column, and either usual headings or over numbers that are new there."""
    cells = _filled(row)
    if len(cells) < 2 or not all(cell[0].isalpha() or cell == "#" for cell in cells.values()):
        return False
    earlier, later = list(map(_filled, above[1:])), list(map(_filled, below))
    if any(other.get(at) == cell for other in [*earlier, *later] for at, cell in cells.items()):
        return False
    are_headings = sum(map(first_row.looks_like_a_heading, cells.values()))
    over_numbers = _numeric(later[:3]) & cells.keys()
    is_reshaped = _numeric(earlier[-3:]) != _numeric(later[:3]) or not any(cells.keys() == o.keys() for o in earlier)
    return is_marked or 2 * are_headings > len(cells) or bool(over_numbers and (is_reshaped or are_headings))


def _side_by_side(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """An empty column parts two tables if their rows do not line up. If they do, it is only a spacer."""
    width = max(len(cells) for _, cells in rows)
    is_used = (any(at < len(cells) and cells[at].strip() for _, cells in rows) for at in range(width))
    runs = [[at for at, _ in run] for used, run in groupby(enumerate(is_used), key=lambda one: one[1]) if used]
    starts = [0]
    for run in runs[1:]:
        left, right = _cut(rows, starts[-1], run[0]), _cut(rows, run[0], run[-1] + 1)
        if _is_apart(left, right):
            starts.append(run[0])
    if len(starts) == 1:
        yield list(rows)
    else:
        yield from (_cut(rows, start, end) for start, end in zip(starts, [*starts[1:], width], strict=True))


def _is_apart(left: list[Row], right: list[Row]) -> bool:
    """They start and end on different rows, or one goes on well past the other. Optional columns have gaps."""
    own, other = ([line for line, cells in rows if len(_filled(cells)) > 1] for rows in (left, right))
    if len(own) < 2:
        return False
    if not other:
        return right[0][0] > own[0]  # notes under no heading
    is_solid = other[-1] - other[0] + 1 == len(other) > 1
    is_shifted = own[0] != other[0] and own[-1] != other[-1]
    return is_shifted or (is_solid and (3 * len(other) <= 2 * len(own) or other[-1] > own[-1]))


def _cut(rows: Sequence[Row], start: int, end: int) -> list[Row]:
    return [(line, part) for line, cells in rows if any(map(str.strip, part := cells[start:end]))]


def _title(rows: list[Row]) -> str:
    first, *others = _filled(rows[0][1]).values()
    return "" if others or len(first) > _LONGEST_TITLE or not first.isprintable() else first.rstrip(": ")


def _filled(cells: list[str]) -> dict[int, str]:
    return {at: text for at, cell in enumerate(cells) if (text := cell.strip())}


def _numeric(rows: list[dict[int, str]]) -> set[int]:
    """The columns in which each of these rows has a number."""
    numbers = [{at for at, cell in row.items() if cell.lstrip("+-($\u00a3\u20ac")[:1].isdigit()} for row in rows]
    return set.intersection(*numbers) if numbers else set()
