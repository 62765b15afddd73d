"""Loading stores only what differs from the last time that a source was loaded, in one transaction."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from askback import formats
from askback.entries import Kind, Write
from askback.errors import InputError, ReloadError
from askback.formats import Contents
from askback.formats.faq import Pair
from askback.ingest import reloading, tables
from askback.ingest.reloading import Difference
from askback.ingest.teacher import Teacher
from askback.ledger import Draft, Records
from askback.ledger.sources import Held, Holdings
from askback.qa.context import Context
from askback.values import Report, Speaker

Reload = Literal["replace", "append"] | None


def read(path: Any, names: Any, encoding: str | None, **options: Any) -> list[Contents]:
    """Names come first, so that the keys which they declare are exact from the start."""
    paths = list(names or ()) if names is None or isinstance(names, list | tuple) else [names]
    named = [Contents(_source(file), names=formats.read_names(file, encoding=encoding)) for file in paths]
    sources = {file.source for file in named}
    files = list(named)
    for one in path if isinstance(path, list) else [path]:
        for file in [one] if isinstance(one, Contents) else formats.read(one, encoding=encoding, **options):
            if file.source is None or file.source not in sources:
                sources.add(file.source)
                files.append(file)
    return files


def load(records: Records, teacher: Teacher, files: list[Contents], reload: Reload, speaker: Speaker | None) -> Report:
    if reload not in (None, "replace", "append"):
        raise InputError(f"`reload` is 'replace' or 'append', not {reload!r}.")
    # What is slow comes before the transaction, which would keep other writers waiting.
    sheets = [[tables.profile(table, file.source, table.settings) for table in file.tables] for file in files]
    lessons = _prepare(records, teacher, files)
    with records.writing(speaker, experts_only="load files") as draft:
        origin, rejected, holdings = draft.origin, draft.report.rejected, Holdings(records)
        leaving = {file.source for file in files if file.source}
        plan = tables.Plan(holdings, [sheet for own in sheets for sheet in own], leaving, appending=reload == "append")
        for file, own, lesson in zip(files, sheets, lessons, strict=True):
            draft.begin(origin._replace(source=file.source))
            before = len(rejected)
            _write(draft, holdings.of(file.source), file, plan, own, "append" if file.only_adds else reload)
            if lesson is not None:
                teacher.write(lesson, draft, Context(speaker))
            _restore(draft, file.writes)
            rejected += file.rejected
            if len(files) > 1 and file.source:
                where = Path(file.source).name
                rejected[before:] = [replace(item, reason=f"{where}: {item.reason}") for item in rejected[before:]]
        draft.begin(origin)
        plan.relink(draft)
    return draft.report


def _source(file: Any) -> str | None:
    return os.path.realpath(file) if isinstance(file, str | os.PathLike) else None


def _prepare(records: Records, teacher: Teacher, files: list[Contents]) -> list[Any]:
    with records.lock:
        records.refresh()
        holdings = Holdings(records)
        new = [
            (_pairs(holdings.of(file.source), file).new, _texts(holdings.of(file.source), file).new) for file in files
        ]
    return [teacher.prepare(pairs=pairs, texts=texts) if pairs or texts else None for pairs, texts in new]


def _pairs(held: Held, file: Contents) -> Difference[Pair]:
    said = ((Pair.of(note), note) for note in held.notes if note.kind == Kind.PAIR and not note.about)
    return reloading.of_entries(said, ((pair, pair) for pair in file.pairs))


def _texts(held: Held, file: Contents) -> Difference[tuple[int, str]]:
    said = ((note.first, note) for note in held.notes if note.kind == Kind.TEXT and not note.about)
    return reloading.of_entries(said, ((text[1], text) for text in file.texts))


def _write(
    draft: Draft, held: Held, file: Contents, plan: tables.Plan, sheets: list[tables.Sheet], reload: Reload
) -> None:
    """Retract what the file no longer has, and add its new names, rows and facts."""
    graph = draft.graph
    stated = file.facts + [fact for sheet in sheets for fact in plan.facts(sheet)] if sheets else file.facts
    facts = reloading.of_facts(graph, held, stated, holds=True)
    denials = reloading.of_facts(graph, held, file.denials, holds=False)
    names = reloading.of_names(held, file.names + [name for sheet in sheets for name in plan.names(sheet)])
    rows = reloading.of_rows(
        held, (note for sheet in sheets for note in plan.notes(sheet)), appending=reload == "append"
    )
    wholes: list[Difference[Any]] = [facts, denials, _pairs(held, file), _texts(held, file)]
    stale, before = [entry for whole in wholes for entry in whole.stale], sum(whole.before for whole in wholes)
    if reload is None and len(stale) > before / 2:
        raise ReloadError(
            f"{file.source} no longer has {len(stale):,} of the {before:,} facts and pairs that were loaded from it. "
            "Nothing was changed. Say whether to replace them or append to them, with the option `reload` (--reload)."
        )
    if file.source and not file.writes and not any(note.kind == Kind.SOURCE for note in held.notes):
        draft.add(Kind.SOURCE, file.source, "{}")
    draft.retract(
        rows.stale if reload == "append" else stale + names.stale + rows.stale + reloading.orphans(graph, held)
    )
    for name in names.new:
        draft.add(Kind.NAME, *name)
    for note in rows.new:
        draft.add(*note)
    draft.tell(facts.new)
    draft.tell(denials.new, holds=False)
    given = len(stated) + len(file.denials) + len(file.pairs) + len(file.texts)
    draft.report.already_known += given - sum(len(whole.new) for whole in wholes)


def _restore(draft: Draft, writes: list[Write]) -> None:
    """Replay a backup with its own origins. Writes that are already here are skipped, so twice is as once."""
    if not writes:
        return
    present = {write.origin: write.entries for write in draft.ledger.writes(0, draft.graph.sequence)}
    renumbered: dict[int | None, int] = {}
    for write in writes:
        if write.origin in present:
            same = {entry[1:5]: entry[0] for entry in present[write.origin]}
            renumbered |= {entry[0]: same[entry[1:5]] for entry in write.entries if entry[1:5] in same}
            draft.report.already_known += sum(entry[1] <= Kind.DENIED for entry in write.entries)
            continue
        draft.begin(write.origin)
        for sequence, kind, first, second, third, about in write.entries:
            renumbered[sequence] = draft.add(Kind(kind), first, second, third, renumbered.get(about))
