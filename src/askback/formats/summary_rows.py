"""The rows of a wide table that are no things: totals, and the notes at its foot."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from askback.english import literals
from askback.formats import headings

MOST_NOTES = 20  # rows
_LABELS = 3  # the leading columns, in which a total may be labelled
_TOTAL = re.compile(r"(?i)(?:sub-?|grand )?totals?\b.*|.+ (?:sub-?)?total:?")
_NOTE = re.compile(
    r"""
      [*\u2020\u00a9#]+\ ?[^\W\d] | [(\[]\w[)\]]\ \w                      # * Before tax
    | (?i: notes? | (data\ )?sources? | nb ) (:|$) | \w+(\ [a-z]+)+:    # Last updated: May
    | (\S+\ ){3,}[a-z]+\.$                                              # a sentence
    """,
    re.VERBOSE,
)


def count_notes(rows: Sequence[list[str]], before: Sequence[Sequence[str]]) -> int:
    """How many of a table's last `rows` are notes. `before` are its first rows.

    A note is nearly empty, and reads as one or lacks what every row opens with. All that follows it is notes too.
    """
    sizes = sorted(size for row in before if (size := sum(map(bool, row))) > 1)
    few = max(1, sizes[len(sizes) // 2] // 3) if sizes else 0
    if not (sparse := list(takewhile(lambda row: sum(map(bool, row)) <= few, reversed(rows)))):
        return 0
    body = [row for row in before if sum(map(bool, row)) > few]
    lead = min(next(at for at, cell in enumerate(row) if cell) for row in body)
    leading = [row[lead] for row in body]
    for count, row in zip(range(len(sparse), 0, -1), reversed(sparse), strict=True):
        at, text = next((at, cell) for at, cell in enumerate(row) if cell)
        if at == lead:
            is_a_note = bool(_NOTE.match(text)) and not any(map(_NOTE.match, leading))
            are_words = text[0].isalpha() and (" " in text or text.isalpha())
            is_a_note = is_a_note or (are_words and all(map(str.isdecimal, leading)))
        else:  # a newcomer may have a name and no id yet
            is_a_note = all(leading) and bool(_NOTE.match(text) or (text[0].islower() and " " in text))
        if is_a_note:
            return count
    return 0


def totals(columns: Sequence[list[str]]) -> list[int]:
    """The rows that only add up others. But for the last, one must really be a sum, since Total may be a company."""
    size, found, start = len(columns[0]), list[int](), 0
    labelled = {row for column in columns[:_LABELS] for row in _labelled(column)}
    for row in sorted(labelled):
        label, *sums = filter(None, (column[row] for column in columns))
        is_last = row == size - 1 > 1 and headings.plain(label) in ("total", "totals", "grandtotal")
        group, start = range(start, row), row + 1
        if is_last and not any(map(str.isalpha, "".join(sums))):
            found.append(row)
        elif _TOTAL.fullmatch(label) and len(labelled) <= size / 2:
            parts = group or (sorted(set(range(row)) - set(found)) if row == size - 1 else [])
            found += [row] * _adds_up(columns, row, parts)
    return found


def _labelled(column: list[str]) -> Iterator[int]:
    if "total" in "".join(column).lower():
        yield from (row for row, cell in enumerate(column) if _TOTAL.fullmatch(cell))


def _adds_up(columns: Sequence[list[str]], row: int, parts: Sequence[int]) -> bool:
    """It has nothing but its label and numbers, and one of those is the sum of the rows above it."""
    filled = [column for column in columns if column[row]][1:]
    if not parts or any(_number(column[row]) is None for column in filled):
        return False
    sums = ((_number(column[row]) or 0, sum(_number(column[part]) or 0 for part in parts)) for column in filled)
    return any(total and math.isclose(total, added, rel_tol=1e-3) for total, added in sums)


def _number(cell: str) -> float | None:
    quantity = literals.parse_quantity(cell, literals.Notation(decimal="," if re.search(r",\d\d?\b", cell) else "."))
    return quantity.number if quantity else None
