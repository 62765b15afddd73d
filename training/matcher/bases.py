"""A knowledge base, opened up as far as question answering sees it."""

from askback import KnowledgeBase
from askback.qa.mentions import Question, analyse


class Base:
    def __init__(self, kb: KnowledgeBase) -> None:
        self.kb = kb
        with kb.parts() as parts:
            self.catalog, self._names = parts.reader.catalog(parts.view(None)), parts.names

    def analyse(self, text: str) -> Question:
        return analyse(self.catalog.view, self._names, text, has_tables=bool(self.catalog.tables()))
