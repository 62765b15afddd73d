"""The package's one door."""

from collections.abc import Iterable, Sequence

import numpy as np

from askback.entries import Kind
from askback.graph import View, codes
from askback.ingest import statements, storing
from askback.ingest.statements import Told
from askback.ledger import Draft, Records
from askback.ledger.forgetting import wholes_of
from askback.qa.context import Choice, Context
from askback.qa.grammar import Grounder
from askback.qa.pairs import lessons, seeking
from askback.qa.pairs.index import PairIndex
from askback.qa.pairs.lessons import Lesson
from askback.qa.pairs.recalling import Recall, Recalling
from askback.qa.pairs.terms import terms_of
from askback.values import Triple


class Teacher:
    def __init__(self, records: Records, grounder: Grounder) -> None:
        self._records = records
        self._grounder = grounder
        self._memory = PairIndex(records, grounder)

    def prepare(
        self, *, pairs: Iterable[tuple[str, str | Sequence[str]]] = (), texts: Iterable[tuple[int, str]] = ()
    ) -> Lesson:
        """Check, parse and encode. This is the slow part: call it with no lock or transaction held."""
        return lessons.prepare(pairs, texts, self._is_name)

    def choice(self, view: View, lesson: Lesson, context: Context) -> Choice | None:
        """The first thing worth asking before a lesson's prose is stored."""
        return statements.first_choice(self._grounder, view, lesson.paragraphs, context)

    def facts(self, view: View, lesson: Lesson, context: Context) -> list[Told]:
        """What `write` would store of a lesson's prose."""
        teller = statements.Teller(self._grounder, view, context)
        sentences = (sentence for paragraph in lesson.paragraphs for sentence in paragraph.sentences)
        return list(dict.fromkeys(one for sentence in sentences for _, told in teller.tell(sentence) for one in told))

    def write(self, lesson: Lesson, draft: Draft, context: Context) -> list[Told]:
        """Add a lesson's entries, and report what could not be stored."""
        view = draft.graph.view(draft.origin.speaker)
        teller = statements.Teller(self._grounder, view, context)
        told = storing.write_paragraphs(lesson.paragraphs, draft, teller)
        if lesson.pairs:
            told += storing.write_pairs(lesson.pairs, draft, teller, self._current(), self._grounder)
        return list(dict.fromkeys(told))

    def recall(self, view: View, question: str, context: Context) -> Recall:
        return Recalling(question, self._current(), view, context, self._is_name).recall()

    def asks_for_another_kind(self, view: View, question: str, facts: Sequence[Triple]) -> bool:
        """Whether all these facts answered "Which browsers ...?", where this is "Which languages ...?"."""
        if not (wanted := _kind(question)) or not facts:
            return False
        table, found = view.graph.assertions, filter(None, map(view.ids, facts))
        rows = table.rows_of(codes.encode(np.array(list(found))))
        about = table["about"][rows[table["decides"][rows]]]
        if not about.all():
            return False
        kinds = [_kind(whole.first) for whole in wholes_of(self._records.ledger, about) if whole.kind == Kind.PAIR]
        stated = {term.stem for fact in facts for term in terms_of(" ".join(fact))}
        return bool(kinds) and wanted.isdisjoint(stated) and all(kind and wanted.isdisjoint(kind) for kind in kinds)

    def _current(self) -> PairIndex:
        if self._memory.graph is not self._records.graph:
            self._memory = PairIndex(self._records, self._grounder)
        self._memory.catch_up()
        return self._memory

    def _is_name(self, text: str) -> bool:
        with self._records.lock:
            return self._grounder.is_name(text)


def _kind(question: str) -> set[str]:
    return {term.stem for term in seeking.kind_of(question, terms_of(question))}
