"""The entity that each row is. It keeps its key across reloads, and goes by its name wherever that is safe."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from askback.graph import fold
from askback.ingest.reloading import Unread
from askback.ingest.tables import words
from askback.ingest.tables.sheet import Sheet

_COMPARED = 200  # rows, to judge whether two tables list the same things


class Keys:
    """Hands out keys, so that no two rows share one unless they are one thing."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self._holders: dict[str, tuple[Sheet, int]] = {}
        self._suffixes: Counter[str] = Counter()
        for sheet in sheets:
            self._hold(sheet)

    def assign(self, sheet: Sheet, before: Sheet | None, departed: dict[str, list[str]], *, appending: bool) -> None:
        """`before` is the table as it was last loaded, and `departed` the name and id of rows that left it, by key."""
        keys: list[str] = [""] * len(sheet)
        afresh = before is None or is_renamed(sheet, before)
        if before is not None and not afresh:
            for row, old in _matches(sheet, before, edited=not appending).items():
                keys[row] = before.keys[old]
        has_ids = bool(sheet.with_role("key"))
        taken = set(
            map(
                fold,
                [*filter(None, keys), *(before.keys if before and not afresh else ()), *(departed if has_ids else ())],
            )
        )
        returning = {tuple(own): key for key, own in departed.items()}
        own_cells = [sheet.cells(at) for at, column in enumerate(sheet.columns) if column.role != "value"]
        wishes = _wishes(sheet)
        folded = list(map(fold, wishes))
        kindred = self._kindred(sheet, folded, before)
        noun = " ".join(words.noun(sheet.type)) or sheet.type
        for row in [row for row, key in enumerate(keys) if not key]:
            holder = self._holders.get(folded[row])
            if has_ids and returning and (key := returning.get(tuple(cells[row] for cells in own_cells))):
                keys[row] = key
            elif wishes[row] and folded[row] not in taken and (not holder or holder[0] in kindred):
                keys[row] = holder[0].keys[holder[1]] if holder else wishes[row]
                taken.add(folded[row])
            else:
                keys[row] = self._first_free(_fallbacks(sheet, row, noun), taken)
        sheet.keys = keys
        self._hold(sheet)

    def _hold(self, sheet: Sheet) -> None:
        for row, key in enumerate(map(fold, sheet.keys)):
            self._holders.setdefault(key, (sheet, row))

    def _first_free(self, keys: list[str], taken: set[str]) -> str:
        free = next((key for key in keys if fold(key) not in taken and fold(key) not in self._holders), None)
        while free is None:
            self._suffixes[keys[-1]] += 1
            key = f"{keys[-1]} ({self._suffixes[keys[-1]] + 1})"
            free = None if fold(key) in taken or fold(key) in self._holders else key
        taken.add(fold(free))
        return free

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
    """The key that each row would have, were it alone in the base: its code, or a name that no other row has."""
    if sheet.ids_are_keys:
        return sheet.ids
    bearers = Counter(map(fold, sheet.names))
    return [name if bearers[fold(name)] == 1 and not name.isdecimal() else "" for name in sheet.names]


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
        if any(column.role != "value" and column.target == two.type for column in one.columns):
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
    """For each row that was there before, where it was: by its id, else by its cells, else by its name."""
    common = {at: old for at, heading in enumerate(sheet.header) if (old := before.position(heading)) is not None}
    key, name = ([at for at in sheet.with_role(role) if at in common] for role in ("key", "name"))
    matched: dict[int, int] = {}
    new, old = set(range(len(sheet))), set(range(len(before)))

    def pairs(positions: list[int], *, surely: bool) -> dict[int, int]:
        """Rows not yet matched that agree in these columns. `surely` passes over those that several agree with."""
        groups: dict[tuple[str, ...], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, (table, rows, places) in enumerate(
            [(sheet, new, positions), (before, old, [common[at] for at in positions])]
        ):
            columns = list(map(table.cells, places))
            for row in sorted(rows):
                groups[tuple(fold(cells[row]) for cells in columns)][side].append(row)
        wanted = (group for cells, group in groups.items() if any(cells))
        return {
            a: b
            for mine, theirs in wanted
            if not surely or len(mine) == len(theirs) == 1
            for a, b in zip(mine, theirs, strict=False)
        }

    def match(positions: list[int], *, surely: bool = True) -> None:
        found = pairs(positions, surely=surely) if positions and new and old else {}
        matched.update(found)
        new.difference_update(found)
        old.difference_update(found.values())

    by_name = pairs(name, surely=True) if key and name else {}
    by_id = pairs(key, surely=True) if by_name else {}
    moved = sum(by_id.get(row) != was for row, was in by_name.items())
    taken_over = sum(row in by_id and by_id[row] != was for row, was in by_name.items())
    if key and not (taken_over and moved > 1):  # else the ids only number the rows, and the table was sorted
        match(key)
        new -= {row for row in new if sheet.ids[row]} if all(before.joined([common[at] for at in key])) else set()
    rest = [at for at in common if at not in key]
    match(rest, surely=False)
    match(name)
    for left_out in rest if edited and 2 < len(rest) <= 30 else ():
        if left_out not in name:
            match([at for at in rest if at != left_out])
    return matched
