"""Fits the tables of one load in among those that the base holds, and works out the entries that follow."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain, repeat
from json.encoder import encode_basestring

from askback.entries import Kind
from askback.formats.contents import Dated, Name
from askback.formats.wide import SEVERAL
from askback.graph import codes
from askback.graph.names import fold_relation
from askback.graph.periods import ALWAYS
from askback.ingest.reloading import Note
from askback.ingest.tables.keys import Departed, Keys, is_renamed
from askback.ingest.tables.links import Links
from askback.ingest.tables.sheet import Sheet, StoredSheet
from askback.ingest.tables.spelling import Spellings
from askback.ingest.tables.targets import Target, normal
from askback.ledger import Draft
from askback.ledger.schema import stored
from askback.ledger.sources import Holdings
from askback.values import Triple


@dataclass
class Entries:
    """All that a table says."""

    facts: list[Triple]
    dated: list[Dated]
    names: list[Name]
    notes: list[Note]
    reread: list[str]  # the relations whose facts change because it is now read otherwise, whatever the file says


class Plan:
    """`sheets` are arriving. Of those `held`, the ones whose source is `leaving` make way for them."""

    def __init__(
        self,
        holdings: Holdings,
        held: list[StoredSheet],
        sheets: list[Sheet],
        leaving: Collection[str],
        *,
        appending: bool = False,
    ) -> None:
        self._holdings, self._graph = holdings, holdings.records.graph
        self._staying = [sheet for sheet in held if sheet.source not in leaving]
        self._earlier: dict[tuple[str | None, str], StoredSheet] = {(s.source, s.type): s for s in held if s.source}
        self._changed = {sheet.type for sheet in sheets} | {sheet.type for sheet in held if sheet.source in leaving}
        self._by_type: dict[str, list[Sheet]] = defaultdict(list)
        for sheet in [*sheets, *(held if appending else self._staying)]:
            self._by_type[sheet.type].append(sheet)
        self._headings = {fold_relation(heading) for sheet in [*self._staying, *sheets] for heading in sheet.header}
        self._targets = _find_links([*self._staying, *sheets])
        keys = Keys(held)
        # A table that only adds to another's rows comes after it.
        for sheet in sorted(sheets, key=lambda sheet: any(c.target for c in sheet.columns if c.role != "value")):
            before = self._earlier.get((sheet.source, sheet.type))
            keys.assign(sheet, before, {} if before is None else self._departed(before), appending=appending)
        self._spellings = Spellings(self._graph, sheets)

    def entries(self, sheet: Sheet) -> Entries:
        objects = {at: self._objects(sheet, at) for at in range(len(sheet.columns))}
        objects = {at: cells for at, cells in objects.items() if sheet.columns[at].is_fact}
        facts, dated = _facts(sheet, objects)
        held = self._holdings.of(sheet.source)
        declared = {note.first for note in held.notes if note.kind == Kind.NAME and not note.second}
        named = ((key, name) for key, name in zip(sheet.keys, sheet.names, strict=True) if name and name != key)
        names = [(key, name, "") for key, name in named if name.lower() != key.lower()]
        words_as_ids = _needing_their_case(sheet.keys) if sheet.ids_are_keys and not names else []
        exact = [*self._spellings.exact(sheet, declared), *words_as_ids]
        names += [(spelling, "", "") for spelling in dict.fromkeys(exact)]
        own = [map(encode_basestring, sheet.cells(at)) for at, c in enumerate(sheet.columns) if c.role != "value"]
        cells = map("[{}]".format, map(", ".join, zip(*own, strict=True))) if own else repeat("[]")
        rows = zip(repeat(Kind.ROW), sheet.keys, repeat(sheet.type), cells)
        before = self._earlier.get((sheet.source, sheet.type))
        reread = [] if before is None else _read_otherwise(sheet, before)
        return Entries(facts + self._related(sheet), dated, names, [_table_note(sheet), *rows], reread)

    def relink(self, draft: Draft) -> list[int]:
        """Point the tables that stay at the rows that there now are, in their own sources' names.

        Returns the entries of the links that were taken back.
        """
        origin, taken_back = draft.origin, []
        for sheet in self._staying:
            pairs = enumerate(zip(sheet.columns, sheet.table.columns, strict=True))
            if not (changed := [at for at, (now, was) in pairs if now.target in self._changed or now != was]):
                continue
            draft.begin(origin._replace(source=sheet.source))
            for at in changed:
                taken_back += self._relink_column(draft, sheet, at)
            if fold_relation(sheet.type) not in map(fold_relation, sheet.header):
                taken_back += self._replace(draft, sheet.related(), self._related(sheet))
            if sheet.columns != sheet.table.columns and sheet.table.entry:
                draft.retract([sheet.table.entry.sequence])
                write_notes(draft, [_table_note(sheet)])
        draft.begin(origin)
        return taken_back

    def _relink_column(self, draft: Draft, sheet: StoredSheet, at: int) -> list[int]:
        heading, table, stale = sheet.header[at], self._graph.assertions, []
        if sheet.columns[at].role != "value":
            said = {(sheet.keys[row], heading, value): place for place, row, value in sheet.assertions(at)}
            objects = zip(sheet.keys, repeat(heading), self._objects(sheet, at))
            return self._replace(draft, said, [fact for fact in objects if fact[2] and sheet.columns[at].is_fact])
        by_row = self._composite_keys(sheet, at)
        keys = {} if by_row else self._keys_for(sheet, at)
        for place, row, value in sheet.assertions(at):
            key = by_row[row] if by_row else keys[sheet.as_written(at, value)]
            is_denied = codes.ids_of(table["code"].item(place)) in self._graph.denied
            if key != value and not table["retraction"][place] and not is_denied:
                period = self._graph.standings.periods.get(place, ALWAYS)
                draft.tell([(sheet.keys[row], heading, key)], since=period.since, until=period.until)
                stale.append(int(table["sequence"][place]))
        draft.retract(stale)
        return stale

    def _replace(self, draft: Draft, said: dict[Triple, int], wanted: list[Triple]) -> list[int]:
        """`said` gives each fact's place among the assertions. A row whose fact was forgotten gets no other."""
        table = self._graph.assertions
        gone = {said[fact] for fact in said.keys() - set(wanted)}
        forgotten = {fact[0] for fact, place in said.items() if table["retraction"][place] and place in gone}
        stale = [int(table["sequence"][place]) for place in gone]
        draft.retract(stale)
        draft.tell([fact for fact in wanted if fact not in said and fact[0] not in forgotten])
        return stale

    def _departed(self, before: StoredSheet) -> dict[str, Departed]:
        """The rows that have left the table, by their ids."""
        rows = (note for note in self._holdings.of(before.source).retracted if note.kind == Kind.ROW)
        gone = {row.first: json.loads(row.third) for row in rows if row.second == before.type}
        roles = [column.role for column in before.table.columns if column.role != "value"]

        def joined(cells: list[str], role: str) -> str:
            return " ".join(cell for cell, own in zip(cells, roles, strict=False) if own == role and cell)

        left = ((key, cells) for key, cells in gone.items() if key not in before.row_of and joined(cells, "key"))
        return {joined(cells, "key"): Departed(key, joined(cells, "name")) for key, cells in left}

    def _objects(self, sheet: Sheet, at: int) -> list[str]:
        """A column's cells, with keys in place of the values that link. Settles whether a name or a key is a fact."""
        column, cells, target = sheet.columns[at], sheet.cells(at), self._targets.get((sheet, at))
        if target and target.leading:
            cells = self._composite_keys(sheet, at)
        elif target:
            keys = self._keys_for(sheet, at) | {"": ""}
            _remark_on_namesakes(sheet, at, target)
            cells = [keys.get(cell) or SEVERAL.join(keys[value] for value in cell.split(SEVERAL)) for cell in cells]
        if column.role == "name" or (column.role == "key" and len(sheet.with_role("key")) == 1):
            if target:  # a row does not link to itself
                cells = ["" if cell == key else cell for cell, key in zip(cells, sheet.keys, strict=True)]
                column.is_fact = not target.sheet.row_of.keys().isdisjoint(cells)
            elif isinstance(sheet, StoredSheet) and sheet.table.columns[at].target:
                column.is_fact = False
        return cells

    def _composite_keys(self, sheet: Sheet, at: int) -> list[str]:
        """For a link over several columns, the row that each row points at, or else its own cell."""
        if not (target := self._targets.get((sheet, at))) or not target.leading:
            return []
        rows = zip(map(target.row, sheet.joined([*target.leading, at])), sheet.cells(at), strict=True)
        return [cell if row is None or not cell else target.sheet.keys[row] for row, cell in rows]

    def _keys_for(self, sheet: Sheet, at: int) -> dict[str, str]:
        """The row that each value points at, in its target or another table of that type. Failing that, itself."""
        values = sheet.values(at)
        keys: dict[str, str] = {}
        if target := self._targets.get((sheet, at)):
            others = (other for other in self._by_type[target.sheet.type] if other is not target.sheet)
            alike = (other for other in others if set(target.headings) <= set(other.header))
            for table in chain([target], (Target(o, list(map(o.header.index, target.headings))) for o in alike)):
                rows = ((value, table.row(value)) for value in values)
                keys |= {value: table.sheet.keys[row] for value, row in rows if row is not None}
                if not (values := [value for value in values if value not in keys]):
                    break
        return keys | {value: value for value in values}

    def _related(self, sheet: Sheet) -> list[Triple]:
        """A table of two links is also a relation between them, unless a date or a word may qualify its rows."""
        links = [at for at, column in enumerate(sheet.columns) if column.target and column.single_valued]
        others = [column for at, column in enumerate(sheet.columns) if at not in links and column.role != "key"]
        is_keyed_by_them = sorted(sheet.with_role("key")) == links and all(
            c.kind in ("number", "amount") for c in others
        )
        if len(links) != 2 or (others and not is_keyed_by_them) or fold_relation(sheet.type) in self._headings:
            return []
        starts, ends = (self._objects(sheet, at) for at in links)
        rows = [self._targets[sheet, at].sheet.row_of for at in links]
        pairs = dict.fromkeys(zip(starts, ends, strict=True))
        return [(start, sheet.type, end) for start, end in pairs if start in rows[0] and end in rows[1]]


def write_notes(draft: Draft, notes: Iterable[Note]) -> None:
    """TABLE and ROW entries. A table declares which of its columns have one value, for as long as it stands."""
    for note in notes:
        sequence = draft.add(*note)
        for column in stored.from_json(note[2]) if note[0] == Kind.TABLE else ():
            if column.is_fact:
                answer = "yes" if column.single_valued else "no"
                draft.add(Kind.SINGLE_VALUED, column.heading, answer, "table", about=sequence)


def _remark_on_namesakes(sheet: Sheet, at: int, target: Target) -> None:
    is_shared = target.role == "name" and None in target.rows.values()
    shared = [value for value in sheet.values(at) if target.rows.get(normal(value), 0) is None] if is_shared else []
    remark = f"In {sheet.header[at]}, a name that several rows of {target.sheet.type} have links to none of them: "
    if shared and (remark := f"{remark}{', '.join(shared[:3])}.") not in sheet.remarks:
        sheet.remarks.append(remark)


def _needing_their_case(ids: list[str]) -> list[str]:
    """The id PARIS is not the city Paris, nor aB1 the id Ab1."""
    forms = Counter(map(str.lower, ids))
    return [id for id in ids if id.isalpha() or forms[id.lower()] > 1]


def _table_note(sheet: Sheet) -> Note:
    return Kind.TABLE, sheet.type, stored.as_json(sheet.columns), ""


def _find_links(sheets: list[Sheet]) -> dict[tuple[Sheet, int], Target]:
    links, targets = Links(sheets), {}
    for sheet in sheets:
        for at, column in enumerate(sheet.columns):
            if target := links.find(sheet, at):
                targets[sheet, at] = target
            column.target = target.sheet.type if target else None
            column.target_headings = target.headings[len(target.leading) :] if target else []
    return targets


def _facts(sheet: Sheet, objects: dict[int, list[str]]) -> tuple[list[Triple], list[Dated]]:
    """Row by row, as the file has them."""
    if not sheet.periods and all(column.single_valued for column in sheet.columns):
        columns = [zip(sheet.keys, repeat(sheet.header[at]), cells) for at, cells in objects.items()]
        return [fact for fact in chain.from_iterable(zip(*columns, strict=True)) if fact[2]], []
    facts, dated, header = [], [], sheet.header
    for row, key in enumerate(sheet.keys):
        for at, cells in objects.items():
            for value, written in zip(cells[row].split(SEVERAL), sheet.cells(at)[row].split(SEVERAL), strict=False):
                periods = sheet.periods.get((row, at, written), ())
                dated += [Dated((key, header[at], value), True, *period) for period in periods]
                facts += [(key, header[at], value)] if value and not periods else []
    return facts, dated


def _read_otherwise(sheet: Sheet, before: Sheet) -> list[str]:
    if is_renamed(sheet, before):
        return [*sheet.header, sheet.type]
    targets = {column.heading: column.target for column in before.columns}
    changed = [
        column.heading for column in sheet.columns if targets.get(column.heading, column.target) != column.target
    ]
    return changed and [*changed, sheet.type]
