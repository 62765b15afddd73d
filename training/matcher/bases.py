"""A knowledge base, opened up as far as question answering sees it."""

from askback import KnowledgeBase
from askback.ledger.schema import Schema
from askback.qa.mentions import Question, analyse
from askback.query import Catalog
from askback.search.name_index import Names


class Base:
    def __init__(self, kb: KnowledgeBase) -> None:
        self.kb = kb
        with kb.view() as view:
            self.catalog = Catalog(view, Schema(kb._records))
        self._names = Names(view.graph)

    def analyse(self, text: str) -> Question:
        return analyse(self.catalog.view, self._names, text)
