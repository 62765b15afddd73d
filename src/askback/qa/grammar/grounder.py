"""The package's one door. Callers hold `records.lock`, after `refresh()`."""

from collections.abc import Sequence

from askback.graph import View
from askback.ledger import Records
from askback.qa.context import Choice, Context
from askback.qa.grammar import answers, learning, own_words, statements
from askback.qa.grammar.linking.entities import Entities
from askback.qa.grammar.linking.relations import Relations
from askback.qa.grammar.linking.remembered import Remembered
from askback.qa.grammar.linking.scope import Scope
from askback.qa.grammar.questions import Reader
from askback.qa.grammar.reading import Reading
from askback.search.name_index import Names, loose
from askback.values import Answer, Triple


class Grounder:
    """Its indexes are built on first need, and follow the graph from then on."""

    def __init__(self, records: Records) -> None:
        self._records = records
        self._start()

    def is_name(self, text: str) -> bool:
        self._follow_erasure()
        return bool(self._entities.names.called(loose(text)))

    def entity(self, view: View, mention: str, context: Context) -> str | Choice:
        """A mention's key, or the mention if it is new. It is to fill the blank of `context.expecting`."""
        subject, relation, _ = context.expecting or (None, None, None)
        id = None if relation is None else view.graph.relations.find_key(relation)
        step = None if id is None else 2 * id + (subject is not None)
        return statements.entity(self._scope(view, context), mention, step)

    def fact(self, view: View, triple: Triple, context: Context, *, ask: bool) -> Triple | Choice:
        """A stated triple as the keys to store. Without `ask`, whatever is not sure keeps its words."""
        return statements.fact(self._scope(view, context), triple, ask=ask)

    def fits(self, view: View, triple: Triple) -> bool:
        """Whether both ends of a triple of keys suit its relation. True when there is too little to tell."""
        return statements.suits(self._scope(view, Context()), triple)

    def question(self, view: View, text: str, context: Context) -> Reading | Choice | None:
        scope = self._scope(view, context)
        reader = Reader(scope)
        return reader.read(text) or reader.suggestion() or own_words.read(scope, text, self.is_name)

    def lookup(self, view: View, reading: Reading) -> Answer | None:
        """The answer to a reading that has no pattern, if stored facts give one."""
        return answers.answer(view, reading)

    def wordings(self, view: View, pairs: Sequence[tuple[str, Sequence[str]]]) -> list[list[Triple] | None]:
        """For each pair, the texts of the wording entries that it teaches, or None if the graph does not yield it."""
        return learning.wordings(self._scope(view, Context()), pairs)

    def _scope(self, view: View, context: Context) -> Scope:
        self._follow_erasure()
        return Scope(view, context, self._entities, self._relations, self._remembered)

    def _follow_erasure(self) -> None:
        if self._graph is not self._records.graph:
            self._start()

    def _start(self) -> None:
        self._graph = self._records.graph
        self._remembered = Remembered(self._records)
        self._entities = Entities(Names(self._graph), self._remembered, exact=self._records.ledger.exact_names)
        self._relations = Relations(self._graph)
