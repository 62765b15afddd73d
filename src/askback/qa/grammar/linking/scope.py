"""The indexes of one graph, as one speaker sees them for one sentence."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from askback.english import generation
from askback.graph import View
from askback.qa.context import Context
from askback.qa.grammar.linking.entities import Entities, Referent
from askback.qa.grammar.linking.relations import Match, Relations
from askback.qa.grammar.linking.remembered import Remembered
from askback.qa.grammar.vocabulary.senses import Phrase
from askback.qa.grammar.vocabulary.titles import Closeness

MANY_RELATIONS = 2000
_NAMES = ("name", "full name", "display name")
_NAMING = re.compile(r"title|label|product|item|(?:product|item|employee|project|book|film) (?:name|title)")

Stored = list[tuple[str, bool]]  # steps as an entry holds them: each relation's key, and whether it runs backward


@dataclass(frozen=True)
class Scope:
    view: View
    context: Context
    entities: Entities
    relations: Relations
    remembered: Remembered

    @cached_property
    def is_vast(self) -> bool:
        """Whether the graph was drawn from much prose. Then a chance match is likely, so less is taken on trust."""
        return len(self.view.graph.relations) > MANY_RELATIONS

    def matches(self, phrase: Phrase) -> list[Match]:
        """The relations in view that a phrase can mean."""
        found = self.relations.matches(phrase)
        if self.is_vast:
            found = list(takewhile(lambda match: match.closeness == Closeness.SAME, found))
        for step in self.steps(self.remembered.get("asking", phrase.sense, self.context) or []):
            found = [*found, Match(step ^ phrase.backward, Closeness.LOOSE)]
        for step in self.steps(self.remembered.get("relation", phrase.sense, self.context) or []):
            found = [Match(step ^ phrase.backward, Closeness.SAME, states=True), *found]
        return [match for match in found if self.is_in_view(match.step // 2)]

    def steps_meaning(self, phrase: Phrase, closeness: Closeness = Closeness.SAME) -> list[int]:
        return list(dict.fromkeys(match.step for match in self.matches(phrase) if match.closeness <= closeness))

    def row_named(self, referent: Referent) -> Referent:
        """In a table keyed by a code, a value of its column of names stands for the row."""
        return replace(referent, ids=tuple(dict.fromkeys(map(self._row_of, referent.ids))))

    def _row_of(self, entity: int) -> int:
        if self.view.degree(entity) != 1 or self.is_vast:
            return entity
        step, row = divmod(int(self.view.adjacency.of_node(entity)[0]), 1 << 32)
        column = generation.words(self.view.graph.relations.name(step // 2)).lower()
        is_coded = any(map(str.isdigit, self.name(row))) and " " not in self.name(row)
        is_naming = column in _NAMES or (is_coded and _NAMING.fullmatch(column))
        return row if step % 2 and is_naming else entity

    def is_in_view(self, relation: int) -> bool:
        graph = self.view.graph
        if graph.counts[relation]:
            return True
        return any(triple[1] == relation for triples in (self.view.overlay, graph.denied) for triple in triples)

    def steps(self, stored: Stored) -> list[int]:
        """Empty if any of the relations has gone."""
        found = [(self.view.graph.relations.find_key(key), backward) for key, backward in stored]
        steps = [2 * relation + backward for relation, backward in found if relation is not None]
        return steps if len(steps) == len(stored) else []

    def stored(self, steps: list[int] | tuple[int, ...]) -> Stored:
        return [(self.view.graph.relations.key(step // 2), bool(step % 2)) for step in steps]

    def name(self, entity: int) -> str:
        return self.view.graph.entities.name(entity)

    def key(self, entity: int) -> str:
        return self.view.graph.entities.key(entity)
