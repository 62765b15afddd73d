"""The entity that each row is. It keeps its key across reloads, and goes by its name wherever that is safe."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from typing import NamedTuple

from askback.graph import fold
from askback.ingest.reloading import Unread
from askback.ingest.tables import words
from askback.ingest.tables.sheet import Sheet

_WIDEST = 30  # columns, beyond which an edited row with no key and no name is not looked for
_COMPARED = 200  # rows, to judge whether two tables list the same things


class Departed(NamedTuple):
    key: str
    name: str


class Keys:
    """Hands out keys, so that no two rows share one unless they are one thing."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self._holders: dict[str, tuple[Sheet, int]] = {}
        self._suffixes: Counter[str] = Counter()
        self._unlisted = list(sheets)  # their keys are indexed only once another table needs them

    def assign(self, sheet: Sheet, before: Sheet | None, departed: dict[str, Departed], *, appending: bool) -> None:
        """`before` is the table as it was last loaded, and `departed` the rows that have left it, by id."""
        for other in self._unlisted:
            for row, key in enumerate(map(fold, other.keys)):
                self._holders.setdefault(key, (other, row))
        self._unlisted = [sheet]
        keys, taken = [""] * len(sheet), set()
        if before is not None and not is_renamed(sheet, before):
            for row, old in _matches(sheet, before, edited=not appending).items():
                keys[row] = before.keys[old]
            # What was told of a leaver must not pass to a newcomer of the same name.
            taken = set(map(fold, [*before.keys, *(row.key for row in departed.values())]))
        wishes = _wishes(sheet)
        folded = list(map(fold, wishes))
        kindred = self._kindred(sheet, folded, before)
        bearers = Counter(folded)
        noun = " ".join(words.noun(sheet.type)) or sheet.type
        for row, (key, wish, form, id) in enumerate(zip(keys, wishes, folded, sheet.ids, strict=True)):
            if key:
                continue
            holder = self._holders.get(form)
            if id in departed and (sheet.ids_are_keys or _may_be_renamed(departed[id].name, sheet.names[row])):
                keys[row] = departed[id].key
            elif wish and (sheet.shares_ids or (sheet.ids_are_keys and bearers[form] > 1 and not holder)):
                keys[row] = wish
            elif wish and bearers[form] == 1 and form not in taken and (not holder or holder[0] in kindred):
                keys[row] = holder[0].keys[holder[1]] if holder else wish
            else:
                keys[row] = self._first_free(_fallbacks(sheet, row, noun), taken, bearers)
        sheet.keys = keys

    def _first_free(self, keys: list[str], taken: set[str], wished: Container[str]) -> str:
        last = keys[-1]
        while True:
            for key in keys:
                if (form := fold(key)) not in taken and form not in self._holders and form not in wished:
                    taken.add(form)
                    return key
            self._suffixes[last] += 1
            keys = [f"{last} ({self._suffixes[last] + 1})"]

    def _kindred(self, sheet: Sheet, wishes: list[str], before: Sheet | None) -> set[Sheet]:
        """The tables whose rows are this table's rows, where they go by the same key."""
        shared: dict[Sheet, list[tuple[int, int]]] = defaultdict(list)
        for row, wish in enumerate(wishes if self._holders else ()):
            if holder := self._holders.get(wish):
                shared[holder[0]].append((row, holder[1]))
        return {other for other, rows in shared.items() if other is before or _list_the_same(sheet, other, rows)}


def is_renamed(sheet: Sheet, before: Sheet) -> bool:
    """Whether a column that the table already had is only now its name."""
    names = {sheet.header[at] for at in sheet.name_columns}
    return any(column.heading in names and column.role == "value" for column in before.columns)


def keep_unread(sheet: Sheet, before: Sheet, unread: Unread) -> None:
    """A row that could not be read this time stays as it was."""
    gone = sorted(set(range(len(before))) - set(_matches(sheet, before, edited=True).values()))
    own = [at for at, column in enumerate(before.columns) if column.role != "value"] or range(len(before.columns))
    if kept := [row for row in gone if unread.may_hold([before.cells(at)[row] for at in own])]:
        sheet.extend(before, kept)
        sheet.remarks.append(f"{len(kept):,} of its rows could not be read, and stay as they were.")


def _wishes(sheet: Sheet) -> list[str]:
    """The key that each row would have, were it alone: its code or its name. A number could be anything's."""
    return sheet.ids if sheet.ids_are_keys else ["" if name.isdecimal() else name for name in sheet.names]


def _fallbacks(sheet: Sheet, row: int, noun: str) -> list[str]:
    name, id = sheet.names[row][:1000], sheet.ids[row][:1000]
    if not name:
        return [f"{noun} {id or row + 1}"]
    if not id:
        return [f"{name} ({noun})", f"{name} ({noun} {row + 1})"]
    return [f"{name} ({id})", f"{name} ({noun} {id})"]


def _list_the_same(sheet: Sheet, other: Sheet, rows: list[tuple[int, int]]) -> bool:
    """`rows` pairs those that wish for one key."""
    for one, two in ((sheet, other), (other, sheet)):
        if any(one.columns[at].target == two.type for at in one.with_role("key") or one.name_columns):
            return True

    def differences(mine: list[str], theirs: list[str]) -> float:
        pairs = [(mine[row], theirs[their]) for row, their in rows[:_COMPARED] if mine[row] and theirs[their]]
        return sum(fold(one) != fold(two) for one, two in pairs) / max(1, len(pairs))

    if differences(sheet.ids, other.ids) > 0.5 or differences(sheet.names, other.names) > 0.5:
        return False
    if any(sheet.ids) and any(other.ids) and any(sheet.names) and any(other.names):
        return True
    theirs = {fold(heading): at for at, heading in enumerate(other.header)}
    common = [(at, theirs[fold(heading)]) for at, heading in enumerate(sheet.header) if fold(heading) in theirs]
    clash = any(differences(sheet.cells(mine), other.cells(their)) for mine, their in common)
    if sheet.ids_are_keys or not any(other.names):
        return not clash and (sheet.type == other.type or sheet.header == other.header)
    return not clash or sheet.header == other.header or 2 * len(rows) > min(len(sheet), len(other))


def _matches(sheet: Sheet, before: Sheet, *, edited: bool) -> dict[int, int]:
    """For each row that was there before, where it was: by its id, else by its cells, else by its name.

    With `edited`, a row may also differ from its old self in any one cell.
    """
    pairing = _Pairing(sheet, before)
    key, name = ([at for at in sheet.with_role(role) if at in pairing.common] for role in ("key", "name"))
    rest = [at for at in pairing.common if at not in key]
    by_id, by_name = pairing.pairs(key), pairing.pairs(name) if key else {}
    # If a name has moved to another row's id, the ids only number the rows, and the table has been sorted.
    if key and all(by_id.get(row, was) == was for row, was in by_name.items()):
        pairing.accept({row: was for row, was in by_id.items() if not pairing.is_replaced(row, was)})
        if all(before.joined([pairing.common[at] for at in key])):
            pairing.new -= {row for row in pairing.new if sheet.ids[row]}
    pairing.accept(pairing.pairs(rest, surely=False))
    pairing.accept(pairing.pairs(name))
    for left_out in rest if edited and 2 < len(rest) <= _WIDEST else ():
        if left_out not in name:
            pairing.accept(pairing.pairs([at for at in rest if at != left_out]))
    return pairing.matched


class _Pairing:
    def __init__(self, sheet: Sheet, before: Sheet) -> None:
        self._sheet, self._before = sheet, before
        places = map(before.position, sheet.header)
        self.common = {at: place for at, place in enumerate(places) if place is not None}
        self.matched: dict[int, int] = {}
        self.new, self.old = set(range(len(sheet))), set(range(len(before)))

    def pairs(self, positions: list[int], *, surely: bool = True) -> dict[int, int]:
        """Rows not yet matched that agree in these columns. `surely` passes over those that several agree with."""
        if not (positions and self.new and self.old):
            return {}
        mine = _grouped(self._sheet, self.new, positions)
        theirs = _grouped(self._before, self.old, [self.common[at] for at in positions])
        groups = ((rows, theirs.get(cells, [])) for cells, rows in mine.items() if any(cells))
        wanted = (group for group in groups if not surely or len(group[0]) == len(group[1]) == 1)
        return {row: was for rows, olds in wanted for row, was in zip(rows, olds, strict=False)}

    def is_replaced(self, row: int, was: int) -> bool:
        """Whether a number has passed to another thing: its name and most of its other cells are new."""
        sheet, before = self._sheet, self._before
        if sheet.ids_are_keys or _may_be_renamed(before.names[was], sheet.names[row]):
            return False
        values = [(at, old) for at, old in self.common.items() if sheet.columns[at].role == "value"]
        return 2 * sum(sheet.cells(at)[row] != before.cells(old)[was] for at, old in values) > len(values)

    def accept(self, pairs: dict[int, int]) -> None:
        self.matched |= pairs
        self.new.difference_update(pairs)
        self.old.difference_update(pairs.values())


def _may_be_renamed(old: str, new: str) -> bool:
    return old == new or not (old and new) or not set(fold(old).split()).isdisjoint(fold(new).split())


def _grouped(sheet: Sheet, rows: set[int], positions: list[int]) -> dict[tuple[str, ...], list[int]]:
    ordered, groups = sorted(rows), defaultdict(list)
    columns = [[fold(cells[row]) for row in ordered] for cells in map(sheet.cells, positions)]
    for row, cells in zip(ordered, zip(*columns, strict=True), strict=True):
        groups[cells].append(row)
    return groups
