"""Loading stores only what differs from the last time that a source was loaded, in one transaction."""

import os
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from askback import formats
from askback.entries import Entry, Kind, Origin, Write
from askback.errors import InputError, ReloadError
from askback.formats import Contents
from askback.formats.faq import Pair
from askback.graph import Graph, codes
from askback.ingest.teacher import Teacher
from askback.ledger import Draft, Notes, Records
from askback.qa.context import Context
from askback.values import Report, Speaker, Triple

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
    # Parsing is slow, so it comes before the transaction, which would keep other writers waiting.
    lessons = [_prepare(records, teacher, file, reload) for file in files]
    with records.writing(speaker, experts_only="load files") as draft:
        origin, rejected = draft.origin, draft.report.rejected
        for file, lesson in zip(files, lessons, strict=True):
            draft.begin(origin._replace(source=file.source))
            before = len(rejected)
            new, stale = _compare(records, file, reload)
            draft.retract(stale)
            for name in new.names:
                draft.add(Kind.NAME, *name)
            draft.tell(new.facts)
            draft.tell(new.denials, holds=False)
            if lesson is not None:
                teacher.write(lesson, draft, Context(speaker))
            _restore(draft, file.writes)
            draft.report.already_known += _rows(file) - _rows(new)
            rejected += file.rejected
            if len(files) > 1 and file.source:
                where = Path(file.source).name
                rejected[before:] = [replace(item, reason=f"{where}: {item.reason}") for item in rejected[before:]]
    return draft.report


def _source(file: Any) -> str | None:
    return os.path.realpath(file) if isinstance(file, str | os.PathLike) else None


def _prepare(records: Records, teacher: Teacher, file: Contents, reload: Reload) -> Any:
    if not file.pairs and not file.texts:
        return None
    with records.lock:
        records.refresh()
        new, _ = _compare(records, file, reload)
    return teacher.prepare(pairs=new.pairs, texts=new.texts)


def _rows(file: Contents) -> int:
    return len(file.facts) + len(file.denials) + len(file.pairs) + len(file.texts)


def _compare(records: Records, file: Contents, reload: Reload) -> tuple[Contents, list[int]]:
    """What the file has that its source has not yet said, and the entries from its source that it no longer has."""
    graph, table = records.graph, records.graph.assertions

    def is_ours(origin: Origin) -> bool:
        return origin.source == file.source and origin.role == "expert"

    if file.source is None or not any(map(is_ours, graph.origins.all)):
        return file, []
    live, _ = Notes(records, Kind.NAME, Kind.TEXT, Kind.PAIR).catch_up()
    notes = {note.sequence: note for note in live if is_ours(graph.origins.of(note.sequence))}
    ours = graph.origins.mask(table["sequence"], is_ours) & (table["retraction"] == 0)
    rows = ours & (table["about"] == 0)
    wholes = {note.sequence: _identity(note) for note in notes.values() if not note.about and note.kind != Kind.NAME}

    facts, stale_facts = _compare_facts(graph, file.facts, rows & table["holds"])
    denials, stale_denials = _compare_facts(graph, file.denials, rows & ~table["holds"])
    names, stale_names = _compare_names(file, [note for note in notes.values() if note.kind == Kind.NAME])
    held = set(wholes.values())
    pairs = [pair for pair in file.pairs if pair not in held]
    texts = [(line, text) for line, text in file.texts if (text,) not in held]
    wanted = {*file.pairs, *((text,) for _, text in file.texts)}
    stale = stale_facts + stale_denials + [sequence for sequence, whole in wholes.items() if whole not in wanted]

    reload = "append" if file.only_adds else reload
    before = int(rows.sum()) + len(wholes)
    if reload is None and len(stale) > before / 2:
        raise ReloadError(
            f"{file.source} no longer has {len(stale):,} of the {before:,} facts and pairs that were loaded from it. "
            "Nothing was changed. Say whether to replace them or append to them, with the option `reload` (--reload)."
        )
    # Parts whose text or pair was forgotten would otherwise outlive every later edit.
    stale += table["sequence"][ours & ~np.isin(table["about"], [0, *notes])].tolist()
    stale += [note.sequence for note in notes.values() if note.about and note.about not in notes]
    new = replace(file, facts=facts, denials=denials, names=names, pairs=pairs, texts=texts)
    return new, [] if reload == "append" else stale + stale_names


def _identity(note: Entry) -> Pair | tuple[str]:
    return Pair.of(note) if note.kind == Kind.PAIR else (note.first,)


def _compare_facts(graph: Graph, triples: list[Triple], rows: np.ndarray) -> tuple[list[Triple], list[int]]:
    """Compared as ids, so that a row respelled in another letter case is an unchanged row."""
    columns = []
    for place, vocabulary in enumerate([graph.entities, graph.relations, graph.entities]):
        spellings = [triple[place] for triple in triples]
        ids = {spelling: vocabulary.find_key(spelling) for spelling in set(spellings)}
        columns.append(np.array([-1 if (id := ids[spelling]) is None else id for spelling in spellings], np.int64))
    known = np.flatnonzero((np.column_stack(columns) >= 0).all(axis=1))
    wanted, held = codes.encode(np.column_stack(columns)[known]), graph.assertions["code"][rows]
    new = np.setdiff1d(np.arange(len(triples)), known[codes.among(wanted, held)], assume_unique=True)
    return [triples[row] for row in new.tolist()], graph.assertions["sequence"][rows][
        ~codes.among(held, wanted)
    ].tolist()


def _compare_names(file: Contents, notes: list[Entry]) -> tuple[list[tuple[str, str, str]], list[int]]:
    """A key's rows are replaced together, since their order says which is its name."""
    before, after = defaultdict(list), defaultdict(list)
    for note in notes:
        before[note.first].append((note.first, note.second, note.third))
    for name in file.names:
        after[name[0]].append(name)
    changed = {key for key in [*before, *after] if before[key] != after[key]}
    return [name for name in file.names if name[0] in changed], [n.sequence for n in notes if n.first in changed]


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
