"""All that follows one graph. Each part is cheap to make, and loads its models when it first needs them."""

from collections.abc import Iterable, Sequence

from askback.dialogue.inquiry import Engine, Machine, wording
from askback.english import generation
from askback.entries import Kind
from askback.graph import View
from askback.graph.periods import When
from askback.ingest.prose import Prose
from askback.ingest.teacher import Teacher
from askback.ledger import Notes, Records
from askback.ledger.overview import Overview
from askback.ledger.schema import Schema
from askback.prediction import Inference
from askback.qa.context import Context
from askback.qa.reader import QuestionReader
from askback.search import Index
from askback.search.name_index import Names
from askback.values import Report, Speaker, Triple


class Parts:
    def __init__(self, records: Records, engine: Engine | None = None, inference: Inference | None = None) -> None:
        self.records = records
        self.graph = records.graph
        self.schema = Schema(records)
        self.inference = inference or Inference(records, self.schema)
        self.index = Index(records)
        self.names = Names(self.graph)
        self.reader = QuestionReader(records, self.schema, self.names)
        self.prose = Prose(records, self.schema, self.names, self.reader)
        self.teacher = Teacher(records, self.reader, self.prose.linker)
        self.questions = Notes(records, Kind.OPEN_QUESTION)
        self.overview = Overview(records)
        self.machine = Machine(records, self.inference, engine)

    def view(self, speaker: Speaker | None, as_of: When = None) -> View:
        return self.graph.view(speaker.name if speaker else None, as_of)

    def teach(
        self, pairs: Iterable[tuple[str, str | Sequence[str]]], *, speaker: Speaker | None, source: str | None
    ) -> Report:
        lesson = self.teacher.prepare(pairs=pairs)
        with self.records.writing(speaker, source) as draft:
            self.teacher.write(lesson, draft, Context(speaker))
        return draft.report

    def spoken(self, fact: Triple, *, holds: bool = True) -> str:
        subject, relation, object = wording.names(self.graph, fact)
        return generation.state(subject, relation, object, holds)
