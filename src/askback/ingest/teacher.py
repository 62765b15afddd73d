"""Teaches, recalls, corrects and withdraws question-answer pairs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from askback.english import generation
from askback.entries import Entry, Kind
from askback.formats.faq import Pair
from askback.graph import View, codes
from askback.ingest.linking import Linker
from askback.ingest.pairs import editing, parsing, writing
from askback.ingest.pairs.parsing import Lesson
from askback.ledger import Draft, Records
from askback.ledger.forgetting import wholes_of
from askback.qa.context import Context
from askback.qa.pairs import batches
from askback.qa.pairs.index import PairIndex
from askback.qa.pairs.recall import Recall, recall
from askback.qa.pairs.selection import Selector
from askback.qa.pairs.selection.terms import kind_of, terms_of
from askback.qa.reader import QuestionReader
from askback.qa.words import stems
from askback.values import Speaker, TaughtPair, Triple


class Teacher:
    def __init__(self, records: Records, reader: QuestionReader, linker: Callable[[View, Context], Linker]) -> None:
        self._records = records
        self._reader = reader
        self._linker = linker
        self._start()

    def prepare(self, pairs: Iterable[Pair | tuple[str, str | Sequence[str]]]) -> Lesson:
        """Check, parse and encode. This is the slow part: call it with no lock or transaction held."""
        return parsing.parse(pairs, self._is_name)

    def write(self, lesson: Lesson, draft: Draft, context: Context) -> None:
        index, linker = self._current(), self._linker(draft.graph.view(draft.origin.speaker), context)
        linker = replace(linker, is_bulk=batches.is_bulk(lesson.pairs))
        writing.write_pairs(editing.in_place(lesson.pairs, draft, index), draft, linker, index)

    def recall(self, view: View, question: str, context: Context) -> Recall:
        return recall(self._current(), self._selector, view, question, context)

    def is_taught(self, question: str, speaker: Speaker | None) -> bool:
        """Whether this very wording was taught or chosen. It needs no model."""
        index = self._current()
        return bool(index.asking(question, speaker) or index.remembered(question, speaker))

    def pairs(self, speaker: Speaker | None) -> list[TaughtPair]:
        """Those that count for a speaker, oldest first. An expert also gets those that await one."""
        return editing.listed(self._current(), self._records.graph.view(speaker.name if speaker else None), speaker)

    def find(self, pair: int | str, speaker: Speaker | None) -> int:
        """A pair's entry, given that or its question."""
        return editing.find(self._current(), pair, speaker)

    def replace(self, draft: Draft, id: int, answer: str | Sequence[str] | None, question: str | None = None) -> None:
        """Give a pair another answer, in every wording, or another question. A contributor's awaits an expert."""
        pairs = editing.corrected(draft, self._current(), id, answer, question)
        self.write(self.prepare(pairs), draft, Context(writing.speaker_of(draft)))
        draft.report.noted += [f"{pair.label} {generation.join(pair.answers)}" for pair in pairs]

    def withdraw(self, draft: Draft, id: int) -> None:
        """Take a pair back, in every wording and version. Of one that awaits an expert, this is its rejection."""
        editing.withdraw(draft, self._current(), id)

    def confirm(self, draft: Draft, id: int) -> None:
        """Make a contributor's pair everyone's."""
        pairs = editing.confirmed(draft, self._current(), id)
        self.write(self.prepare(pairs), draft, Context(writing.speaker_of(draft)))

    def reinstate(self) -> None:
        """Call it after taking anything back, outside any transaction. A pair that counts again gets its facts back."""
        editing.reinstate(self._records, self._current)

    def asks_for_another_kind(self, view: View, question: str, facts: Sequence[Triple]) -> bool:
        """Whether all these facts answered "Which browsers ...?", where this is "Which languages ...?"."""
        if not (wanted := _kind(question)):
            return False
        kinds = [_kind(pair.first) for pair in self._pairs_stating(view, facts)]
        stated = {term.stem for fact in facts for term in terms_of(" ".join(fact))}
        return bool(kinds) and wanted.isdisjoint(stated) and all(kind and wanted.isdisjoint(kind) for kind in kinds)

    def asks_for_more(self, view: View, question: str, facts: Sequence[Triple]) -> bool:
        """Whether all these facts are of pairs, and the question has several words that neither they nor those have."""
        pairs = self._pairs_stating(view, facts)
        said = [*(f"{pair.first} {pair.second}" for pair in pairs), *map(" ".join, facts)]
        return bool(pairs) and len(stems(question) - stems(" ".join(said))) > 1

    def _pairs_stating(self, view: View, facts: Sequence[Triple]) -> list[Entry]:
        """None if any of the facts was told on its own."""
        if not facts:
            return []
        table, found = view.graph.assertions, filter(None, map(view.ids, facts))
        rows = table.rows_of(codes.encode(np.array(list(found))))
        about = table["about"][rows[table["decides"][rows]]]
        return [one for one in wholes_of(self._records.ledger, about) if one.kind == Kind.PAIR] if about.all() else []

    def _current(self) -> PairIndex:
        if self._index.graph is not self._records.graph:  # after an erasure
            self._start()
        self._index.catch_up()
        return self._index

    def _start(self) -> None:
        self._index = PairIndex(self._records, self._reader.induce)
        self._selector = Selector(self._index, self._is_name)

    def _is_name(self, text: str) -> bool:
        with self._records.lock:
            return self._reader.is_name(self._records.graph.shared(), text)


def _kind(question: str) -> set[str]:
    return {term.stem for term in kind_of(question, terms_of(question))}
