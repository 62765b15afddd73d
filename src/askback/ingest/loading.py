"""Loading stores only what differs from the last time that a source was loaded, in one transaction."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from askback import arguments, formats
from askback.entries import Kind, Origin
from askback.errors import InputError, ReloadError
from askback.formats import Contents
from askback.ingest import documents, tables
from askback.ingest.arrival import Arrival, Changes, Overrides
from askback.ingest.prose import Prose
from askback.ingest.restoring import restore
from askback.ingest.sources import Register
from askback.ingest.teacher import Teacher
from askback.ledger import Draft, Records
from askback.ledger.sources import Holdings
from askback.qa.context import Context
from askback.values import Report, Speaker

Reload = Literal["replace", "append"] | None


def read(
    path: Any, names: Any, encoding: str | None, *, source: Any = None, records: Records | None = None, **options: Any
) -> list[Contents]:
    """Names come first, so that the keys which they declare are exact from the start."""
    source, given = arguments.optional_name(source, "source"), path if isinstance(path, list) else [path]
    if source and len(given) > 1:
        raise InputError("`source` names one file or folder. Load them one at a time.")
    if records and not all(isinstance(one, Contents) for one in given):
        register = Register(records)
        options["kept_columns"] = lambda name: register.kept(name and register.resolve(name)).columns
    paths = list(names or ()) if names is None or isinstance(names, list | tuple) else [names]
    files = [Contents(_source(file), names=formats.read_names(file, encoding=encoding)) for file in paths]
    sources = {file.source for file in files}
    for one in given:
        is_read = isinstance(one, Contents)
        for file in (
            [replace(one, source=source or one.source)]
            if is_read
            else formats.read(one, encoding=encoding, name=source, **options)
        ):
            if file.source is None or file.source not in sources:
                sources.add(file.source)
                files.append(file)
        if records and (folder := _source(one)) and Path(folder).is_dir():
            files += _gone(Register(records).within(source or folder), source or folder, Path(folder))
    return files


def _gone(sources: list[str], prefix: str, folder: Path) -> list[Contents]:
    """A file that has left its folder may only have been moved, so what it said stays until its source is forgotten."""
    names = [name for source in sources if not (folder / (name := source[len(prefix) + 1 :])).exists()]
    remark = (
        f"These files are no longer in the folder, and what they said is still stored: {', '.join(names):.500}. "
        "To remove that, forget each one's source."
    )
    return [Contents(remarks=[remark], only_adds=True)] if names else []


def load(
    records: Records,
    teacher: Teacher,
    files: list[Contents],
    reload: Reload,
    speaker: Speaker | None,
    *,
    prose: Prose | None = None,
    overrides: Overrides | None = None,
    dry_run: bool = False,
) -> Report:
    if reload not in (None, "replace", "append"):
        raise InputError(f"`reload` is 'replace' or 'append', not {reload!r}.")
    if speaker and speaker.role != "expert":
        raise InputError("Only an expert may load files.")
    # What is slow comes before the transaction, which would keep other writers waiting.
    register = Register(records)
    arrivals = [Arrival(file, register, overrides or {}) for file in files]
    _check_overrides(overrides or {}, arrivals)
    with records.lock:
        records.refresh()
        holdings = Holdings(records)
        stored = _stored(holdings, arrivals)
        doubts = _find_earlier_versions(arrivals, register, stored, reload)
        if dry_run:
            return _foresee(_changes(holdings, stored, arrivals, reload)[1], doubts)
        if doubts:
            raise ReloadError(doubts[0])
        unread = [arrival.words(holdings.of(arrival.source)) for arrival in arrivals]
    lessons = [teacher.prepare(pairs=pairs.new) if pairs.new else None for pairs, _ in unread]
    readings = documents.read(prose, (passage for _, passages in unread for passage in passages.new))
    with records.writing(speaker, experts_only="load files") as draft:
        if holdings.head != records.head:
            holdings, register = Holdings(records), Register(records)
            stored = _stored(holdings, arrivals)
        plan, changes = _changes(holdings, stored, arrivals, reload)
        origin = draft.origin
        for own, lesson in zip(changes, lessons, strict=True):
            if own.doubt:
                raise ReloadError(own.doubt)
            draft.begin(origin._replace(source=own.arrival.source))
            before = len(draft.report.rejected)
            if not own.arrival.file.backup:
                register.keep(draft, own.arrival.kept)
            own.write(draft)
            documents.write(draft, records, prose, own.passages, readings)
            if lesson is not None:
                teacher.write(lesson, draft, Context(speaker))
            if own.arrival.file.backup:
                restore(draft, own.arrival.file.backup)
            _describe(draft.report, own, before, among=len(files))
        draft.begin(origin)
        plan.relink(draft)
    return draft.report


def unlink(draft: Draft, records: Records, goes: Callable[[Origin], bool]) -> list[int]:
    """As some sources go, the links of other tables to their rows become plain values again. Gives the old links."""
    holdings = Holdings(records)
    stored = tables.stored_sheets(holdings)
    entries = ((sheet.source, sheet.table.entry) for sheet in stored)
    leaving = {
        source for source, entry in entries if source and entry and goes(records.graph.origins.of(entry.sequence))
    }
    return tables.Plan(holdings, stored, [], leaving).relink(draft) if leaving else []


def _source(file: Any) -> str | None:
    return os.path.realpath(file) if isinstance(file, str | os.PathLike) else None


def _check_overrides(overrides: Mapping[str, Any], arrivals: list[Arrival]) -> None:
    titles = [title for arrival in arrivals for title in arrival.titles]
    if unknown := [title for title in overrides if title != "*" and title not in titles]:
        raise InputError(f"No table is called {unknown[0]!r:.60}. These are: {', '.join(titles) or 'none':.200}.")


def _stored(holdings: Holdings, arrivals: list[Arrival]) -> list[tables.StoredSheet]:
    """The base's tables, if this load may bear on them."""
    notes = (note for arrival in arrivals for note in holdings.of(arrival.source).notes)
    matters = any(arrival.sheets for arrival in arrivals) or any(note.kind == Kind.TABLE for note in notes)
    return tables.stored_sheets(holdings) if matters else []


def _find_earlier_versions(
    arrivals: list[Arrival], register: Register, stored: list[tables.StoredSheet], reload: Reload
) -> list[str]:
    """Let each file that is a new version of another source take its place, or say why the user must choose."""
    doubts, loading = [], {arrival.source for arrival in arrivals}
    others = [sheet for sheet in stored if sheet.source not in loading]
    for arrival in arrivals if reload != "append" else ():
        earlier = register.earlier_version(arrival.file, arrival.sheets, others)
        if earlier is None or earlier in loading or arrival.file.only_adds:
            continue
        if reload == "replace":
            arrival.take_over(earlier, register)
            loading.add(earlier)
        else:
            doubts.append(
                f"{arrival.source} seems to be a new version of {earlier}. Nothing was changed. "
                "Say whether to replace that or append to it, with the option `reload` (--reload)."
            )
    return doubts


def _changes(
    holdings: Holdings, stored: list[tables.StoredSheet], arrivals: list[Arrival], reload: Reload
) -> tuple[tables.Plan, list[Changes]]:
    by_source: dict[str | None, list[tables.StoredSheet]] = {}
    for sheet in stored:
        by_source.setdefault(sheet.source, []).append(sheet)
    for arrival in arrivals:
        arrival.follow(by_source.get(arrival.source, []))
    sheets = [sheet for arrival in arrivals for sheet in arrival.sheets]
    leaving = {arrival.source for arrival in arrivals if arrival.source}
    plan = tables.Plan(holdings, stored, sheets, leaving, appending=reload == "append")
    for arrival in arrivals:
        arrival.check_links()
    graph = holdings.records.graph
    return plan, [Changes(arrival, graph, holdings.of(arrival.source), plan, reload) for arrival in arrivals]


def _foresee(changes: list[Changes], doubts: list[str]) -> Report:
    """A dry run's report. It counts the facts that the files state outright, and none drawn from their words."""
    report = Report(remarks=doubts + [own.doubt for own in changes if own.doubt])
    seen: set[Any] = set()
    for own in changes:
        own.foresee(report, seen)
        _describe(report, own, len(report.rejected), among=len(changes))
    return report


def _describe(report: Report, changes: Changes, rejected_before: int, *, among: int) -> None:
    file = changes.arrival.file
    where = f"{Path(file.source).name}: " if among > 1 and file.source else ""
    rejected = [*report.rejected[rejected_before:], *file.rejected]
    report.rejected[rejected_before:] = [replace(item, reason=where + item.reason) for item in rejected]
    report.remarks += [where + remark for remark in file.remarks]
    report.tables += [sheet.summary() for sheet in changes.arrival.sheets]
    report.already_known += changes.unchanged
