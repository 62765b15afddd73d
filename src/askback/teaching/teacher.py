"""The package's one door."""

from collections.abc import Iterable, Sequence

from askback.graph import View
from askback.grounding import Grounder
from askback.grounding.context import Choice, Context
from askback.records import Draft, Records
from askback.teaching import lessons, storing, telling
from askback.teaching.lessons import Lesson
from askback.teaching.memory import Memory
from askback.teaching.recalling import Recall, Recalling
from askback.teaching.telling import Told


class Teacher:
    def __init__(self, records: Records, grounder: Grounder) -> None:
        self._records = records
        self._grounder = grounder
        self._memory = Memory(records, grounder)

    def prepare(
        self, *, pairs: Iterable[tuple[str, str | Sequence[str]]] = (), texts: Iterable[tuple[int, str]] = ()
    ) -> Lesson:
        """Check, parse and encode. This is the slow part: call it with no lock or transaction held."""
        return lessons.prepare(pairs, texts, self._is_name)

    def choice(self, view: View, lesson: Lesson, context: Context) -> Choice | None:
        """The first thing worth asking before a lesson's prose is stored."""
        return telling.first_choice(self._grounder, view, lesson.paragraphs, context)

    def facts(self, view: View, lesson: Lesson, context: Context) -> list[Told]:
        """What `write` would store of a lesson's prose."""
        teller = telling.Teller(self._grounder, view, context)
        sentences = (sentence for paragraph in lesson.paragraphs for sentence in paragraph.sentences)
        return list(dict.fromkeys(one for sentence in sentences for _, told in teller.tell(sentence) for one in told))

    def write(self, lesson: Lesson, draft: Draft, context: Context) -> list[Told]:
        """Add a lesson's entries, and report what could not be stored."""
        view = draft.graph.view(draft.origin.speaker)
        teller = telling.Teller(self._grounder, view, context)
        told = storing.write_paragraphs(lesson.paragraphs, draft, teller)
        if lesson.pairs:
            told += storing.write_pairs(lesson.pairs, draft, teller, self._current(), self._grounder)
        return list(dict.fromkeys(told))

    def recall(self, view: View, question: str, context: Context) -> Recall:
        return Recalling(question, self._current(), view, context, self._is_name).recall()

    def _current(self) -> Memory:
        if self._memory.graph is not self._records.graph:
            self._memory = Memory(self._records, self._grounder)
        self._memory.catch_up()
        return self._memory

    def _is_name(self, text: str) -> bool:
        with self._records.lock:
            return self._grounder.is_name(text)
