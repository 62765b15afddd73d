"""The package's one door."""

from collections.abc import Sequence

from askback.graph import View
from askback.grounding.context import Choice, Context
from askback.grounding.names import Names, loose
from askback.grounding.reading import Reading
from askback.records import Records
from askback.values import Answer, Pattern, Triple


class Grounder:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._graph = records.graph
        self._index = Names(records.graph)

    @property
    def _names(self) -> Names:
        if self._graph is not self._records.graph:
            self._graph, self._index = self._records.graph, Names(self._records.graph)
        return self._index

    def is_name(self, text: str) -> bool:
        return bool(self._names.called(loose(text)))

    def entity(self, view: View, mention: str, context: Context) -> str | Choice:
        return self._key(view, mention)

    def _key(self, view: View, mention: str) -> str:
        ids = [id for id in self._names.called(loose(mention)) if view.degree(id)]
        return view.graph.entities.key(ids[0]) if len(ids) == 1 else mention

    def fact(self, view: View, triple: Triple, context: Context, *, ask: bool) -> Triple | Choice:
        return self._key(view, triple[0]), triple[1], self._key(view, triple[2])

    def question(self, view: View, text: str, context: Context) -> Reading | Choice | None:
        from askback.language.facts import facts_of
        from askback.language.parsing import parse

        clauses = [clause for sentence in parse(text, names=self.is_name) for clause in sentence.clauses]
        if len(clauses) != 1 or len(patterns := facts_of(clauses[0])) != 1:
            return None
        subject, relation, object = patterns[0]
        mentions = {name: self._key(view, name) for name in (subject, object) if name}
        pattern = Pattern(mentions.get(subject or ""), relation, mentions.get(object or ""))
        return Reading(pattern, mentions, not clauses[0].holds)

    def lookup(self, view: View, reading: Reading) -> Answer | None:
        return None

    def wordings(self, view: View, pairs: Sequence[tuple[str, Sequence[str]]]) -> list[list[Triple] | None]:
        return [None for _ in pairs]
