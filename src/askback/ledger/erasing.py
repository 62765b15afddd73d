"""Erasing deletes: from the ledger, its caches, the fronts' documents and the database's free pages."""

import re
from collections.abc import Callable

import numpy as np

from askback.entries import Kind
from askback.graph import Graph, codes, fold
from askback.ledger.forgetting import SAID, Selection, rows_of, said_by, wholes_of
from askback.ledger.records import Records
from askback.values import Report

IsWord = Callable[[str], bool]

_ANY_NOTE = (*SAID, Kind.MERGE, Kind.PARTING, Kind.SINGLE_VALUED)
_DEPENDANTS = (Kind.RETRACTION, Kind.PERIOD)
_AS_A_VERB = r" (?:I|you|we|he|she|it|they|the|an?|my|your|our|this|there)\b"  # "Will you ...?", "Mark the box."


class Mentions:
    """Whether a text speaks of someone. "Ann's cat" speaks of Ann, but "Ann Arbor" does not, nor "will" of Will."""

    def __init__(self, graph: Graph, names: list[str], is_word: IsWord) -> None:
        own = set(map(fold, names))
        words = {name for name in own if is_word(name) and name.title() in names}
        self._in_any_case = _whole_words([re.escape(name) for name in own - words])
        self._as_written = _whole_words([rf"{re.escape(word.title())}(?!{_AS_A_VERB})" for word in words])
        labels = (label.name for labels in graph.labels.of_key.values() for label in labels)
        longer = {name for name in [*graph.entities.spellings, *labels] if self._is_in(name)} if names else set()
        namesakes = [re.escape(name) for name in longer if name.istitle() and fold(name) not in own]
        self._namesakes = re.compile(_whole_words(namesakes).pattern, re.IGNORECASE)

    def __call__(self, text: str) -> bool:
        return self._is_in(text) and self._is_in(self._namesakes.sub(" ", text))

    def _is_in(self, text: str) -> bool:
        return bool(self._in_any_case.search(fold(text)) or self._as_written.search(text))


def erase(records: Records, selection: Selection, is_word: IsWord) -> Report:
    selection.require_something("erase")
    with records.lock:
        with records.locked():
            count = _delete(records, selection, is_word)
        records.refresh()
        records.ledger.scrub()
        records.save_checkpoint()
    return Report(retracted=count)


def _delete(records: Records, selection: Selection, is_word: IsWord) -> int:
    graph, ledger, table = records.graph, records.ledger, records.graph.assertions
    rows, names = selection.rows(graph), _names_in(graph, selection)
    mentions = Mentions(graph, names, is_word)
    notes = rows_of(records, selection) if selection.names_facts else said_by(records, selection)
    if isinstance(selection.what, str) and names:
        spelled = codes.decode(table["spelled"])
        for vocabulary, places in [(graph.entities, [0, 2]), (graph.relations, [1])]:
            numbers = [number for number, spelling in enumerate(vocabulary.spellings) if mentions(spelling)]
            rows = np.union1d(rows, np.flatnonzero(np.isin(spelled[:, places], numbers).any(axis=1)))
        every_note = ledger.notes(_ANY_NOTE, 0, records.head.sequence)
        # Another's description that mentions them goes, and its name stays.
        ledger.clear_descriptions(
            note.sequence for note in every_note if note.kind == Kind.NAME and mentions(note.third)
        )
        texts = ((note, note[2:4] if note.kind == Kind.NAME else note[2:5]) for note in every_note)
        notes = [note for note, own in texts if any(map(mentions, own))]
    notes += wholes_of(ledger, table["about"][rows])
    sequences = {*table["sequence"][rows].tolist(), *(note.sequence for note in notes)}
    retractions = [entry.sequence for entry in ledger.entries_about(sequences) if entry.kind in _DEPENDANTS]
    return len(sequences) + ledger.erase([*sequences, *retractions], mentions)


def _names_in(graph: Graph, selection: Selection) -> list[str]:
    """What to leave no mention of: a whole entity, speaker or source. Nothing, if only some of its facts go."""
    if not selection.names_facts:
        return [name for name in (selection.speaker, selection.source) if name]
    if not isinstance(selection.what, str) or selection != Selection(selection.what):
        return []
    entities, id = graph.entities, graph.entities.find(selection.what)
    others = [] if id is None else [*entities.names(id), *map(entities.key, entities.members(id))]
    return list(dict.fromkeys([selection.what, *others]))


def _whole_words(patterns: list[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(patterns) or '(?!)'})(?![^\W_])")
