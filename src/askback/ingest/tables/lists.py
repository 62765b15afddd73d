"""Columns whose cells are lists, such as `Python, SQL`, as against those with a mere comma, such as `Cork, Ireland`."""

import re
from collections import Counter, defaultdict

from askback.formats.wide import SEVERAL
from askback.ingest.tables import words

_SEPARATORS = ";|,"  # one that comes first may part items that hold a later one
_JUDGED = 2000  # distinct values
_LONGEST = 5  # words of an item
_PROSE = {"comment", "detail", "note", "remark"}


def separator(heading: str, values: list[str]) -> str | None:
    """What parts the items, if these distinct values are lists."""
    values = values[:: len(values) // _JUDGED + 1]
    mark = usual_mark(values)
    lists = [_items(value.casefold(), mark) for value in values] if mark else []
    several = [items for items in lists if items[1:]]
    if not several or 10 * sum(any(item.count(" ") >= _LONGEST for item in items) for items in several) > len(several):
        return None
    # The parts of a place, a name or a path keep their distance from one end. The items of a list do not.
    places: dict[str, set[tuple[int, int]]] = defaultdict(set)
    for items in lists:
        for at, item in enumerate(items):
            places[item].add((at, len(items) - at))
    loose = {item for item, own in places.items() if all(len(set(side)) > 1 for side in zip(*own, strict=True))}
    if 2 * sum(not loose.isdisjoint(items) for items in several) >= len(several):
        return mark
    recurs = max(Counter(item for items in lists for item in set(items)).values()) > 1
    varies = len(several) < len(lists) or len(set(map(len, several))) > 1
    return (
        mark if _names_several(heading) and (mark != "," or (recurs and varies) or min(map(len, several)) > 2) else None
    )


def usual_mark(values: list[str]) -> str | None:
    joined = "".join(values)
    marks = [mark for mark in _SEPARATORS if mark in joined]
    counts = {mark: sum(mark in value for value in values) for mark in marks}
    return next((mark for mark in marks if 2 * counts[mark] >= max(counts.values())), None)


def split(cells: list[str], mark: str) -> list[str]:
    parted = {cell: SEVERAL.join(dict.fromkeys(_items(cell, mark))) for cell in set(cells) if mark in cell}
    return [parted.get(cell, cell) for cell in cells]


def _items(cell: str, mark: str) -> list[str]:
    """A mark inside brackets or a number parts nothing."""
    parts = re.split(rf"{SEVERAL}|[{mark}](?![^(]*\))(?!(?<=\d,)\d{{3}}\b)(?: and | & )?", cell)
    return list(filter(None, map(str.strip, parts)))


def _names_several(heading: str) -> bool:
    last = "".join(re.findall(r"[a-z]+", heading.lower().replace("(s)", "s"))[-1:])
    return words.singular(last) != last and words.singular(last) not in _PROSE
