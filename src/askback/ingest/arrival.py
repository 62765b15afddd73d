"""One file of a load: how it is read, and what it changes in its source."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

import numpy as np

from askback.entries import Kind
from askback.errors import InputError
from askback.formats import Contents
from askback.formats.faq import Pair
from askback.formats.qualifiers import ENDED
from askback.graph import Graph, codes, periods
from askback.ingest import documents, reloading, tables
from askback.ingest.reloading import Difference, Unread
from askback.ingest.sources import Kept, Register
from askback.ledger import Draft
from askback.ledger.sources import Held
from askback.values import Report

Overrides = Mapping[str, Mapping[str, Any]]  # settings by a table's title or type, or by "*" for all


class Arrival:
    def __init__(self, file: Contents, register: Register, overrides: Overrides) -> None:
        if not isinstance(overrides, Mapping) or not all(isinstance(own, Mapping) for own in overrides.values()):
            raise InputError('`tables` gives settings for each table, as in {"staff": {"name": "Full name"}}.')
        self.file, self._overrides = file, overrides
        self.unread = Unread(file.unread)
        self._become(file.source and register.resolve(file.source), register)

    @property
    def titles(self) -> list[str]:
        return list(dict.fromkeys([*(table.title for table in self.file.tables), *self._types]))

    def take_over(self, source: str, register: Register) -> None:
        """Be the next version of another source, which keeps its name."""
        self._become(source, register)
        self.kept.paths = [*self.kept.paths, self.file.source or ""]

    def follow(self, before: list[tables.StoredSheet]) -> None:
        """Carry on from the source's stored tables."""
        is_renamed = any("type" in settings for settings in self.kept.tables.values())
        if self.source and len(before) == len(self.sheets) == 1 and not is_renamed and not self._overrides:
            self.sheets[0].type = before[0].type  # so that export-may.csv can follow export-april.csv
        for sheet in self.sheets if self.unread and self.source else ():
            if old := next((old for old in before if old.type == sheet.type), None):
                tables.keep_unread(sheet, old, self.unread)

    def check_links(self) -> None:
        """A link that the user has only now asked for must lead somewhere."""
        asked = [target for own in self._overrides.values() for target in own.get("links", {}).values()]
        for column in (column for sheet in self.sheets for column in sheet.columns):
            if column.declared_link in asked and column.declared_link and not column.target:
                raise InputError(
                    f"There is no table {column.declared_link!r} with a key or a name for {column.heading} to link to."
                )

    def words(self, held: Held) -> tuple[Difference[Pair], documents.Revision]:
        """Its pairs and its prose, against those that its source holds."""
        wholes = [note for note in held.notes if not note.about]
        pairs = [(Pair.of(note), note) for note in wholes if note.kind == Kind.PAIR]
        if self.unread:
            asked = {pair.question for pair in self.file.pairs}
            pairs = [(p, note) for p, note in pairs if p.question in asked or not self.unread.may_hold([p.question])]
        withdrawn = {Pair.of(note) for note in held.forgotten_notes if note.kind == Kind.PAIR}.difference(dict(pairs))
        return (
            reloading.of_entries(pairs, ((pair, pair) for pair in self.file.pairs if pair not in withdrawn)),
            documents.revision(held, self.file.passages),
        )

    def _become(self, source: str | None, register: Register) -> None:
        self.source, old = source, register.kept(source)
        self.kept = Kept(self.file.columns, {}, old.paths)
        self.sheets, self._types = [], []
        for table in self.file.tables:
            only = list(old.tables.values()) if len(old.tables) == len(self.file.tables) == 1 else []
            settings = old.tables.get(table.title) or (only[0] if only else {})
            self._types.append(settings.get("type", table.title))
            for title in dict.fromkeys(["*", table.title, self._types[-1]]):
                if title in self._overrides:
                    settings = _updated(settings, self._overrides[title])
            self.sheets.append(tables.profile(table, source, settings))
            if settings:
                self.kept.tables[table.title] = settings


def _updated(settings: dict[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """No settings at all clear those that were kept."""
    merged = {
        name: settings.get(name, {}) | own
        for name, own in given.items()
        if name in ("kinds", "links") and isinstance(own, dict)
    }
    return settings | dict(given) | merged if given else {}


class Changes:
    """What a file adds to its source, and what the source no longer says. `doubt` is a reason to ask first."""

    def __init__(self, arrival: Arrival, graph: Graph, held: Held, plan: tables.Plan, reload: str | None) -> None:
        file, sheets, self.arrival, self._graph = arrival.file, arrival.sheets, arrival, graph
        appending = file.only_adds or reload == "append"
        entries = list(map(plan.entries, sheets))
        stated, dated, names = (
            list(chain(getattr(file, part), *(getattr(own, part) for own in entries)))
            if entries
            else getattr(file, part)
            for part in ("facts", "dated", "names")
        )
        unread = Unread([]) if sheets else arrival.unread  # a table has carried its unread rows over
        self._facts = reloading.of_facts(graph, held, stated, unread, holds=True)
        self._denials = reloading.of_facts(graph, held, file.denials, unread, holds=False)
        self._dated = reloading.of_dated(graph, held, dated, unread)
        self._names = reloading.of_names(held, names)
        self._rows = reloading.of_rows(held, (note for own in entries for note in own.notes), appending=appending)
        pairs, self.passages = arrival.words(held)
        wholes: list[Difference[Any]] = [self._facts, self._denials, self._dated, pairs, self.passages]
        stale, before = [entry for whole in wholes for entry in whole.stale], sum(whole.before for whole in wholes)
        given = len(stated) + len(dated) + len(file.denials) + len(file.pairs) + len(file.passages)
        self.unchanged = given - sum(len(whole.new) for whole in wholes)
        self._stale = self._rows.stale + (
            [] if appending else stale + self._names.stale + reloading.orphans(graph, held)
        )
        self._retracted = 0 if appending else sum(len(whole.stale) for whole in wholes[:3])
        reread = [graph.relations.number(heading) for own in entries for heading in own.reread]
        relations = codes.decode(graph.assertions["spelled"][graph.assertions.rows_at(self._facts.stale)])[:, 1]
        lost = sum(len(whole.stale) if whole.lost is None else whole.lost for whole in wholes)
        lost -= int(np.isin(relations, [number for number in reread if number is not None]).sum())
        self.doubt = None
        if reload is None and not appending and lost > before / 2:
            self.doubt = (
                f"{arrival.source} no longer has {lost:,} of the {before:,} facts, pairs and sentences loaded "
                "from it. Nothing was changed. Say whether to replace them or append to them, with the option "
                "`reload` (--reload)."
            )

    def write(self, draft: Draft) -> None:
        draft.retract(self._stale)
        for name in self._names.new:
            draft.add(Kind.NAME, *name)
        tables.write_notes(draft, self._rows.new)
        draft.tell(self._facts.new)
        draft.tell(self._denials.new, holds=False)
        now = periods.text_of(draft.origin.time)
        for fact, holds, since, until in sorted(self._dated.new, key=lambda dated: dated.since):
            draft.tell([fact], holds=holds, since=since or None, until=now if until == ENDED else until or None)

    def foresee(self, report: Report, seen: set[Any]) -> None:
        """Count as `write` would. `seen` has the facts that the files before this one add."""
        view = self._graph.view()
        vocabularies = view.graph.entities, view.graph.relations, view.graph.entities
        for holds, triples in ((True, self._facts.new), (False, self._denials.new)):
            for triple in triples:
                ids = [vocabulary.find_key(key) for vocabulary, key in zip(vocabularies, triple, strict=True)]
                is_known = (holds, triple) in seen or (None not in ids and view.holds(tuple(ids)) is holds)  # type: ignore[arg-type]
                seen.add((holds, triple))
                report.added += not is_known
                report.already_known += is_known
        report.added += len(self._dated.new)
        report.retracted += self._retracted
        report.passages += len(self.passages.new)
