"""Fits the tables of one load in among those that the base holds, and works out the entries that follow."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, compress, repeat
from json.encoder import encode_basestring

import numpy as np

from askback.entries import Kind
from askback.formats.contents import Name
from askback.formats.wide import SEVERAL
from askback.graph import fold
from askback.ingest.reloading import Note
from askback.ingest.tables.keys import Keys, is_renamed
from askback.ingest.tables.links import Links, Target, normal
from askback.ingest.tables.sheet import Sheet, StoredSheet
from askback.ledger import Draft
from askback.ledger.schema import stored
from askback.ledger.sources import Holdings
from askback.values import Triple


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
        self._graph = holdings.records.graph
        self._staying = [sheet for sheet in held if sheet.source not in leaving]
        earlier = {(sheet.source, sheet.type): sheet for sheet in held if sheet.source}
        self._changed = {sheet.type for sheet in sheets} | {sheet.type for sheet in held if sheet.source in leaving}
        self._by_type: dict[str, list[Sheet]] = defaultdict(list)
        for sheet in [*sheets, *(held if appending else self._staying)]:
            self._by_type[sheet.type].append(sheet)
        self._targets: dict[tuple[Sheet, int], Target] = {}
        self._find_links([*self._staying, *sheets])
        self._reread: set[tuple[Sheet, str]] = set()
        keys = Keys(held)
        for sheet in sorted(sheets, key=lambda sheet: any(c.target for c in sheet.columns if c.role != "value")):
            before = earlier.get((sheet.source, sheet.type))
            self._reread |= {(sheet, heading) for heading in _read_otherwise(sheet, before)} if before else set()
            notes = holdings.of(sheet.source).retracted if before else []
            rows = (note for note in notes if note.kind == Kind.ROW and note.second == sheet.type)
            departed = {row.first: json.loads(row.third) for row in rows if row.first not in before.row_of}  # type: ignore[union-attr]
            keys.assign(sheet, before, departed, appending=appending)

    def facts(self, sheet: Sheet) -> list[Triple]:
        """Row by row, as the file has them."""
        columns = [self._column_facts(sheet, at) for at in range(len(sheet.columns))]
        cells = (cell for row in zip(*filter(None, columns), strict=True) for cell in row if cell[2])
        if all(column.single_valued for column in sheet.columns):
            return list(cells)
        return [(key, heading, value) for key, heading, cell in cells for value in cell.split(SEVERAL) if value]

    def reread(self, sheet: Sheet) -> list[str]:
        """The columns whose facts change because the table is now read otherwise, whatever the file says."""
        return [heading for heading in sheet.header if (sheet, heading) in self._reread]

    def names(self, sheet: Sheet) -> list[Name]:
        """For the rows whose key is not their name."""
        return [
            (key, name, "")
            for key, name in zip(sheet.keys, sheet.names, strict=True)
            if name and name != key and fold(name) != fold(key)
        ]

    def notes(self, sheet: Sheet) -> Iterator[Note]:
        """Call `facts` first: it settles whether a key that links is a fact."""
        yield Kind.TABLE, sheet.type, stored.as_json(sheet.columns), ""
        own = [map(encode_basestring, sheet.cells(at)) for at, c in enumerate(sheet.columns) if c.role != "value"]
        cells = map(", ".join, zip(*own, strict=True)) if own else repeat("")
        yield from ((Kind.ROW, key, sheet.type, f"[{texts}]") for key, texts in zip(sheet.keys, cells, strict=False))

    def relink(self, draft: Draft) -> None:
        """Point the links of the tables that stay at the rows that there now are, in their own sources' names."""
        origin, assertions = draft.origin, self._graph.assertions
        for sheet in self._staying:
            stale, facts = [], []
            for at, (column, was) in enumerate(zip(sheet.columns, sheet.table.columns, strict=True)):
                if column.target in self._changed or column != was:
                    said = {
                        (sheet.keys[row], column.heading, value): place for place, row, value in sheet.assertions(at)
                    }
                    wanted = [
                        (k, h, v) for k, h, cell in self._column_facts(sheet, at) for v in cell.split(SEVERAL) if v
                    ]
                    places = [said[fact] for fact in said.keys() - set(wanted)]
                    forgotten = {fact[0] for fact, place in said.items() if assertions["retraction"][place]}
                    stale += assertions["sequence"][np.array(places, np.int64)].tolist()
                    facts += [fact for fact in wanted if fact not in said and fact[0] not in forgotten]
            if stale or facts or sheet.columns != sheet.table.columns:
                draft.begin(origin._replace(source=sheet.source))
                draft.retract([*stale, sheet.table.entry.sequence])  # type: ignore[union-attr]
                write_notes(draft, [(Kind.TABLE, sheet.type, stored.as_json(sheet.columns), "")])
                draft.tell(facts)
        draft.begin(origin)

    def _find_links(self, sheets: list[Sheet]) -> None:
        links = Links(sheets)
        for sheet in sheets:
            for at, column in enumerate(sheet.columns):
                target = links.find(sheet, at)
                if target:
                    self._targets[sheet, at] = target
                column.target, column.target_headings = (target.sheet.type, target.headings) if target else (None, [])

    def _keys_for(self, values: list[str], target: Target) -> dict[str, str]:
        """The row that each value points at, in the target or another table of its type. Failing that, itself."""
        keys = {"": ""}
        others = ((other, list(map(other.position, target.headings))) for other in self._by_type[target.sheet.type])
        alike = (Target(other, places) for other, places in others if other is not target.sheet and None not in places)  # type: ignore[arg-type]
        for table in chain([target], alike):
            rows = ((value, table.rows.get(normal(value))) for value in values)
            keys |= {value: table.sheet.keys[row] for value, row in rows if row is not None}
            if not (values := [value for value in values if value not in keys]):
                break
        return keys | {value: value for value in values}

    def _column_facts(self, sheet: Sheet, at: int) -> list[Triple]:
        """One for each row, with "" for the object where there is none. Nothing, if the column holds no facts."""
        column, cells = sheet.columns[at], sheet.cells(at)
        if target := self._targets.get((sheet, at)):
            keys = self._keys_for(sheet.values(at), target)
            cells = [keys.get(cell) or SEVERAL.join(keys[value] for value in cell.split(SEVERAL)) for cell in cells]
        if column.role == "name" or (column.role == "key" and len(sheet.with_role("key")) == 1):
            is_a_plain_fact = column.is_fact and not _was_a_link(sheet, at)
            if target:  # a row does not link to itself
                cells = ["" if cell == key else cell for cell, key in zip(cells, sheet.keys, strict=True)]
            column.is_fact = (
                any(compress(cells, map(target.sheet.row_of.__contains__, cells))) if target else is_a_plain_fact
            )
        return list(zip(sheet.keys, repeat(column.heading), cells)) if column.is_fact else []


def write_notes(draft: Draft, notes: Iterable[Note]) -> None:
    """TABLE and ROW entries. A table declares which of its columns have one value, for as long as it stands."""
    for note in notes:
        sequence = draft.add(*note)
        for column in stored.from_json(note[2]) if note[0] == Kind.TABLE else ():
            if column.is_fact:
                draft.add(
                    Kind.SINGLE_VALUED, column.heading, "yes" if column.single_valued else "no", "table", sequence
                )


def _read_otherwise(sheet: Sheet, before: Sheet) -> list[str]:
    if is_renamed(sheet, before):
        return sheet.header
    targets = {column.heading: column.target for column in before.columns}
    return [column.heading for column in sheet.columns if targets.get(column.heading, column.target) != column.target]


def _was_a_link(sheet: Sheet, at: int) -> bool:
    return isinstance(sheet, StoredSheet) and sheet.table.columns[at].target is not None
