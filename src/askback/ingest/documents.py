"""Stores a document's passages with their vectors, and the few facts that its sentences surely state."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from askback import progress
from askback.entries import Entry, Kind
from askback.formats.documents import Passage, sentences
from askback.ingest.document_facts import sure_remarks
from askback.ingest.prose import Prose
from askback.ingest.reloading import Difference
from askback.ingest.remarks import Remark
from askback.ledger import Draft, Records
from askback.ledger.sources import Held
from askback.search import vectors
from askback.search.corpus import worded


@dataclass
class Revision(Difference[Passage]):
    """`before` and `lost` count sentences, since a small edit replaces a whole passage."""

    moved: list[tuple[int, Passage]] = field(default_factory=list)


class Reading(NamedTuple):
    vector: bytes
    remarks: list[Remark]


def revision(held: Held, passages: Sequence[Passage]) -> Revision:
    """How a file's passages differ from those that its source holds. Format 1 held paragraphs as told texts."""
    stored = [note for note in held.notes if note.kind == Kind.PASSAGE and not note.about]
    places = {note.about or note.sequence: note for note in held.notes if note.kind == Kind.PASSAGE}
    unmatched: dict[tuple[str, tuple[str, ...], int], Entry] = dict(
        zip(_keys(map(Passage.of, stored)), stored, strict=True)
    )
    new, moved = [], []
    for key, passage in zip(_keys(passages), passages, strict=True):
        if (entry := unmatched.pop(key, None)) is None:
            new.append(passage)
        elif Passage.of(places[entry.sequence]).place != passage.place:
            moved.append((entry.sequence, passage))
    paragraphs = [note for note in held.notes if note.kind == Kind.TEXT and not note.about]
    stale = [*unmatched.values(), *paragraphs]
    kept = {sentence for passage in (new if stale else ()) for sentence in _bare_sentences(passage.text)}
    lost = sum(sentence not in kept for entry in stale for sentence in _bare_sentences(entry.first))
    before = sum(len(_bare_sentences(entry.first)) for entry in [*stored, *paragraphs]) if stale else len(stored)
    return Revision(new, [entry.sequence for entry in stale], before, lost, moved)


def read(prose: Prose | None, passages: Iterable[Passage]) -> dict[Passage, Reading]:
    """Encode and, with `prose`, parse. This is the slow part, so call it with no transaction held."""
    distinct = list(dict.fromkeys(passages))
    encoded = vectors.encode([worded(passage.headings, passage.text) for passage in distinct]) if distinct else []
    readings = {}
    for done, (passage, vector) in enumerate(zip(distinct, encoded, strict=True), 1):
        readings[passage] = Reading(vector, sure_remarks(prose, passage) if prose else [])
        if done % 100 == 0 or done == len(distinct) > 100:
            progress.report("Reading text", done / len(distinct))
    return readings


def write(
    draft: Draft, records: Records, prose: Prose | None, revised: Revision, readings: dict[Passage, Reading]
) -> None:
    for sequence, passage in revised.moved:
        draft.add(Kind.PASSAGE, *Passage("", (), passage.place).texts(), about=sequence)
    added = [(draft.add(Kind.PASSAGE, *passage.texts()), readings.get(passage)) for passage in revised.new]
    vectors.save(records, {sequence: reading.vector for sequence, reading in added if reading})
    stated = [(remark, sequence) for sequence, reading in added if reading for remark in reading.remarks]
    if prose and stated:
        prose.write([remark for remark, _ in stated], draft, under=[sequence for _, sequence in stated])
    draft.report.passages += len(added)


def _keys(passages: Iterable[Passage]) -> Iterator[tuple[str, tuple[str, ...], int]]:
    """Words that a file repeats are told apart by their order."""
    seen: Counter[tuple[str, tuple[str, ...]]] = Counter()
    for text, headings, *_ in passages:
        seen[text, headings] += 1
        yield text, headings, seen[text, headings]


def _bare_sentences(text: str) -> list[str]:
    return [sentence.lstrip(" -*") for sentence in sentences.split(text)]
