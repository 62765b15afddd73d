"""Where a table starts, and what its columns are for."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice, pairwise

from askback.errors import InputError
from askback.formats import first_row, headings
from askback.formats.contents import Collector
from askback.formats.headings import PAIR, TRIPLE, Roles

Row = tuple[int, list[str]]  # a line's number, and its cells

_BATCH = 250  # few enough to be freed before the garbage collector looks at them
_TITLE_ROWS = 20
_IS_A_TOOLS = re.compile(r"^\?\w+\t\?\w|(^|\t)(\w*:ID(\(.*\))?|~id)(\t|$)|^(\w+)\t\5Label(\t|$)")  # see graph_tables
_ABOUT_NAMES = re.compile(r"name|label|entit|relation|vocab|lexicon|^row$", re.IGNORECASE)
COLUMNS_HELP = (
    "Pass --columns with three headings or numbers for subject, relation and object (--columns 1,2,3), "
    "two for question and answer, or one for the column that names each row of a wide table (--columns 1)."
)


@dataclass(frozen=True)
class Layout:
    start: int  # how many rows of the sample come before the data
    width: int
    roles: Roles
    header: list[str] = field(default_factory=list)
    margin: int = 0  # a wide table, which has no roles, starts at this column
    name: int | None = None  # the column that the user says its rows are about

    def batches(self, rows: Iterable[Row]) -> Iterator[tuple[list[Row], list[tuple[str, ...]]]]:
        """Some rows at a time, with their columns if all are as wide as the table and none may be its header again."""
        rest = iter(rows)
        while batch := list(islice(rest, _BATCH)):
            cells = [row for _, row in batch]
            columns = list(zip(*cells, strict=True)) if set(map(len, cells)) == {self.width} else []
            has_header = columns and self.header and self.header[-1] in map(str.strip, columns[-1])
            yield batch, [] if has_header else columns

    def check_width(self, cells: list[str]) -> None:
        if len(cells) < self.width or any(cells[self.width :]):
            count = f"{len(cells)} cell{'s' * (len(cells) > 1)}"
            raise InputError(f"The row has {count}, and the table has {self.width} columns.")


def find_layout(sample: Sequence[Row], columns: Sequence[str], into: Collector, title: str, *, header: bool) -> Layout:
    """`sample` is the first rows that are not empty. `header` says that the first is surely a header."""
    rows = [[cell.strip() for cell in cells] for _, cells in sample]
    start = 0 if header else _count_titles([line for line, _ in sample], rows)
    if columns:
        start = next((at for at, row in enumerate(rows[:_TITLE_ROWS]) if _positions(columns, row)), start)
    if not header and rows[start + 2 :] and _groups_columns(*rows[start : start + 3]):
        start += 1
        rows[start] = _under(rows[start - 1], rows[start])
        header = not columns
    first, body = _trimmed(rows[start]), rows[start + 1 :]
    if body and all(len(row) == len(rows[start]) + 1 and row[-1] for row in body) and _is_numbered(body):
        first = ["", *first]  # R leaves out the heading of its row numbers
    if columns:
        return _chosen(columns, start, first, body, into, header=header)
    if roles := headings.find_roles(first):
        is_wide = "key" in roles and _lists_things(roles, first, body, title)
        return (
            _wide(start, first, None, min(roles.values())) if is_wide else Layout(start + 1, len(first), roles, first)
        )
    if _IS_A_TOOLS.search("\t".join(first)):
        return _wide(start, first, None, 0)
    if (missing := headings.missing_role(first)) and not (len(first) > 2 and headings.are_in_order(first[-3:])):
        raise into.error(f"No column is named as the {missing}. {COLUMNS_HELP}", sample[start][0])
    is_its_noun = len(noun := headings.plain(first[0])) > 2 and headings.plain(title) in (
        f"{noun}s",
        f"{noun}es",
        f"{noun[:-1]}ies",
    )
    layout = _guessed(start, first, body, header=header or is_its_noun)
    if layout is None:
        shown = ", ".join(first)
        raise into.error(f"It is not clear what the columns are ({shown:.80}). {COLUMNS_HELP}", sample[start][0])
    return layout


def _lists_things(roles: Roles, header: list[str], body: list[list[str]], title: str) -> bool:
    """`id, name` in departments.csv is a table of departments, and in labels.csv only gives names to keys."""
    ids = [row[roles["key"]] for row in body if len(row) >= len(header)]
    is_plain = headings.plain(header[roles["key"]]) == "id" and "aliases" not in roles and len(set(ids)) == len(ids)
    return is_plain and is_about_things(title)


def is_about_things(title: str) -> bool:
    return not _ABOUT_NAMES.search(title)


def _groups_columns(upper: list[str], lower: list[str], below: list[str]) -> bool:
    """Whether a header has two rows, of which the first has a heading only at the start of each group of columns."""
    are_words = all(any(map(str.isalpha, cell)) for cell in lower if cell) and sum(map(bool, lower)) >= len(below) - 1
    stands_out = any(cell[:1].isdigit() for cell in below) or any(map(first_row.looks_like_a_heading, lower))
    return (
        len(upper) == len(lower) >= 4
        and 2 <= sum(map(bool, upper)) <= (len(lower) + 1) // 2 < sum(map(bool, lower))
        and are_words
        and stands_out
    )


def _under(upper: list[str], lower: list[str]) -> list[str]:
    """A heading that comes twice takes its group's with it, as in `2024 Q1`."""
    groups: Iterator[str] = accumulate(upper, lambda last, cell: cell or last)
    return [
        own if own and (own == group or lower.count(own) == 1) else f"{group} {own}".strip()
        for group, own in zip(groups, lower, strict=True)
    ]


def _trimmed(row: list[str]) -> list[str]:
    return row[: max((position + 1 for position, cell in enumerate(row) if cell), default=0)]


def _usual_width(rows: Sequence[list[str]]) -> int:
    """The commonest width. In a tie, a triple's."""
    widths = Counter(len(_trimmed(row)) for row in rows)
    return max(widths, key=lambda width: (widths[width], width == 3, width))


def _count_titles(lines: list[int], rows: list[list[str]]) -> int:
    """A title is narrower than the table: a lone cell, a comment, or a row over a known header or an empty row."""
    filled = [sum(map(bool, row)) for row in rows[:_TITLE_ROWS]]
    start = next((position for position, count in enumerate(filled) if count > 1), 0)
    for position in range(start + 1, len(filled)):
        set_apart = lines[position] > lines[position - 1] + 1 and filled[position] >= _usual_width(rows[position:])
        known = headings.find_roles(rows[position]) or headings.row_name_position(rows[position]) == 0
        comments = all(row[0].startswith("#") for row in rows[:position])
        if max(filled[:position]) < filled[position] and (set_apart or known or comments):
            return position
    return start


def _is_numbered(rows: Sequence[list[str]], at: int = 0) -> bool:
    return all(row[at].isdecimal() and len(row[at]) < 19 for row in rows)


def _counts_up(rows: Sequence[list[str]], at: int) -> bool:
    return _is_numbered(rows, at) and all(int(row[at]) + 1 == int(below[at]) for row, below in pairwise(rows))


def _guessed(start: int, first: list[str], body: list[list[str]], *, header: bool) -> Layout | None:
    """The layout of a table whose first row does not name the columns' roles, or None if it could be several."""
    margin = min(next(at for at, cell in enumerate(row) if cell) for row in [first, *body])
    counted = bool(body) and headings.is_counter(first[margin]) and _is_numbered(body, margin)
    numbered = len(first) == margin + 4 and first[margin] in ("0", "1") and _counts_up([first, *body], margin)
    skip = margin + (counted or numbered)
    cells = first[skip:]
    in_order = {role: skip + position for position, role in enumerate(PAIR if len(cells) == 2 else TRIPLE)}
    if len(cells) == 3 and headings.are_in_order(cells):
        is_header = header or counted or not any(row[skip + 1 : skip + 2] == cells[1:2] for row in body)
        return Layout(start + is_header, len(first), in_order | headings.marks_and_names(first), first)
    if len(cells) == 2 and 2 * sum(row[skip].endswith("?") for row in [first, *body] if row[skip:]) > len(body):
        return Layout(start + (header or not cells[0].endswith("?")), 2 + skip, in_order)
    if len(cells) < 2:
        is_a_list = header or counted or first_row.looks_like_a_heading(first[-1])
        return _wide(start, first, None, margin) if is_a_list and _usual_width([first, *body]) == len(first) else None
    whole = [row[skip : len(first)] for row in body if len(row) >= len(first) and _trimmed(row) != first]
    used = [at for at, cell in enumerate(cells) if cell or at == 0 or any(row[at] for row in whole)]  # not a spacer
    top, *below = ([row[at] for at in used] for row in [cells, *whole])
    verdict = "header" if header or counted else first_row.judge([top[0] or top[1], *top[1:]], below)
    if verdict == "header":
        return _wide(start, first, None, margin if headings.plain(first[margin]) in ("no", "nr") else skip)
    if verdict == "data" and _usual_width([first, *body]) == 3 + skip:
        return Layout(start, 3 + skip, {role: skip + position for position, role in enumerate(TRIPLE)})
    return None


def _wide(start: int, header: list[str], name: int | None, margin: int) -> Layout:
    return Layout(start + 1, len(header), {}, header, margin, name)


def _positions(columns: Sequence[str], row: list[str]) -> list[int]:
    """Where the row has these headings, or nothing if it lacks one."""
    wanted, words = [headings.plain(column) for column in columns], [headings.plain(cell) for cell in row]
    is_header = set(wanted) <= set(words) and not all(map(str.isdecimal, columns))
    return [words.index(word) for word in wanted] if is_header else []


def _chosen(
    columns: Sequence[str], start: int, first: list[str], body: list[list[str]], into: Collector, *, header: bool
) -> Layout:
    """The layout that the user gave: by headings, by numbers, or as the header that the file lacks."""
    if positions := _positions(columns, first):
        header = True
    elif all(column.isdecimal() and len(column) < 9 and 0 < int(column) <= len(first) for column in columns):
        positions = [int(column) - 1 for column in columns]
        header = header or headings.find_roles(first) is not None
    elif (roles := headings.find_roles(columns)) and not header and not headings.find_roles(first):
        return Layout(start, len(columns), roles)
    else:
        raise into.error(f"It has no columns {', '.join(columns)}. Its first row is: {', '.join(first):.200}.")
    if len(positions) > 3 or len(set(positions)) < len(positions):
        raise into.error(COLUMNS_HELP)
    if len(positions) == 1:
        return _wide(start, first, positions[0], margin=int(not first[0] and positions != [0]))
    roles = dict(zip(TRIPLE if len(positions) == 3 else PAIR, positions, strict=True))
    if not header:
        return Layout(start, len(first), roles)
    extras = {role: at for role, at in headings.marks_and_names(first).items() if at not in positions}
    return Layout(start + 1, len(first), roles | extras, first)
