"""What differs between a file and what its source said before."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np

from askback.entries import Entry, Kind
from askback.formats.contents import Dated, Name
from askback.formats.qualifiers import ENDED
from askback.graph import Graph, codes
from askback.ledger.sources import Held
from askback.values import Triple

_WORD = re.compile(r"\w+")
_BAD_ROWS_COMPARED = 200

T = TypeVar("T")
Note = tuple[Kind, str, str, str]


@dataclass
class Difference(Generic[T]):
    new: Sequence[T]
    stale: list[int] = field(default_factory=list)  # the entries that the file no longer has
    before: int = 0  # how many it had
    lost: int | None = None  # how many of those are gone, if that is not one for each stale entry


class Unread:
    """The bad rows that a reload skipped. What they may have said is not retracted."""

    def __init__(self, rows: Sequence[str]) -> None:
        self._rows = [set(_WORD.findall(row.casefold())) for row in rows]
        self._may_be_anything = not all(self._rows) or len(rows) > _BAD_ROWS_COMPARED

    def __bool__(self) -> bool:
        return bool(self._rows)

    def may_hold(self, cells: Sequence[str]) -> bool:
        """Whether a bad row has at least half of these cells."""
        words = [set(_WORD.findall(cell.casefold())) for cell in cells if cell]
        return self._may_be_anything or any(2 * sum(own <= row for own in words) >= len(words) for row in self._rows)


def of_facts(graph: Graph, held: Held, triples: Sequence[Triple], unread: Unread, *, holds: bool) -> Difference[Triple]:
    """Compared as ids, so that a row respelled in another letter case is unchanged. What was forgotten stays so."""
    if not held or held.source is None:
        return Difference(triples)
    table = graph.assertions
    live, forgotten = (
        rows[(table["about"][rows] == 0) & (table["holds"][rows] == holds) & ~table["dated"][rows]]
        for rows in (held.live, held.forgotten)
    )
    columns = []
    for place, vocabulary in enumerate([graph.entities, graph.relations, graph.entities]):
        spellings = [triple[place] for triple in triples]
        ids = {spelling: vocabulary.find_key(spelling) for spelling in set(spellings)}
        columns.append(np.array([-1 if (id := ids[spelling]) is None else id for spelling in spellings], np.int64))
    known = np.flatnonzero((np.column_stack(columns) >= 0).all(axis=1))
    wanted = codes.encode(np.column_stack(columns)[known])
    stale = live[~codes.among(table["code"][live], wanted)]
    if unread:
        facts = graph.facts(codes.decode(table["spelled"][stale]))
        stale = stale[np.array([not unread.may_hold(fact) for fact in facts], np.bool_)]
    # A cell that is edited back to a forgotten value says it anew.
    forgotten = forgotten[~codes.among(_cells(table["code"][forgotten]), _cells(table["code"][stale]))]
    said = codes.among(wanted, table["code"][np.concatenate([live, forgotten])])
    new = np.setdiff1d(np.arange(len(triples)), known[said], assume_unique=True)
    return Difference([triples[row] for row in new.tolist()], table["sequence"][stale].tolist(), len(live))


def of_dated(graph: Graph, held: Held, dated: Sequence[Dated], unread: Unread) -> Difference[Dated]:
    """Compared as spelt. A fact that had ended by the time of its load has that moment for its end."""
    table, said = graph.assertions, {}
    rows = np.concatenate([held.live, held.forgotten]) if held and held.source else held.rows[:0]
    rows = rows[table["dated"][rows] & (table["about"][rows] == 0)]
    for row, fact in zip(rows.tolist(), graph.facts(codes.decode(table["spelled"][rows])), strict=True):
        period = graph.standings.periods[row]
        until = ENDED if "T" in (period.until or "") else period.until or ""
        said[Dated(fact, bool(table["holds"][row]), period.since or "", until)] = row
    wanted = dict.fromkeys(dated)
    gone = [row for one, row in said.items() if one not in wanted and not unread.may_hold(one.fact)]
    stale = [int(table["sequence"][row]) for row in gone if not table["retraction"][row]]
    return Difference([one for one in wanted if one not in said], stale, len(said))


def _cells(facts: np.ndarray) -> np.ndarray:
    return codes.encode(codes.decode(facts) * [1, 1, 0])


def of_entries(said: Iterable[tuple[Hashable, Entry]], wanted: Iterable[tuple[Hashable, T]]) -> Difference[T]:
    """Each entry and each item of the file comes with what makes it the same as another."""
    before, after = list(said), list(wanted)
    had, has = {same for same, _ in before}, {same for same, _ in after}
    stale = [entry.sequence for same, entry in before if same not in has]
    return Difference([item for same, item in after if same not in had], stale, len(before))


def of_rows(held: Held, notes: Iterable[Note], *, appending: bool) -> Difference[Note]:
    """TABLE and ROW entries. Appending keeps those that the file lacks, but not two for one table or one row."""
    live = [entry for entry in held.notes if entry.kind in (Kind.TABLE, Kind.ROW)]
    if not live:
        return Difference(list(notes))
    found = of_entries(((entry[1:5], entry) for entry in live), ((note, note) for note in notes))
    forgotten = {entry[1:5] for entry in held.forgotten_notes if entry.kind == Kind.ROW}
    found.new = [note for note in found.new if note not in forgotten]
    if appending:
        replaced = {note[: 2 + (note[0] == Kind.ROW)] for note in found.new}
        found.stale = [entry.sequence for entry in live if entry[1 : 3 + (entry.kind == Kind.ROW)] in replaced]
    return found


def of_names(held: Held, names: Sequence[Name]) -> Difference[Name]:
    """A key's rows are replaced together, since their order says which is its name."""
    if not (notes := [note for note in held.notes if note.kind == Kind.NAME]):
        return Difference(names)
    before, after = defaultdict(list), defaultdict(list)
    for note in notes:
        before[note.first].append((note.first, note.second, note.third))
    for name in names:
        after[name[0]].append(name)
    changed = {key for key in [*before, *after] if before[key] != after[key]}
    return Difference([name for name in names if name[0] in changed], [n.sequence for n in notes if n.first in changed])


def orphans(graph: Graph, held: Held) -> list[int]:
    """Parts whose text or pair was forgotten, which would otherwise outlive every later edit."""
    table, wholes = graph.assertions, {note.sequence for note in held.notes}
    rows = held.live[~np.isin(table["about"][held.live], [0, *wholes])] if held.source else held.live[:0]
    return table["sequence"][rows].tolist() + [n.sequence for n in held.notes if n.about and n.about not in wholes]
