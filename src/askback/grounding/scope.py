"""The indexes of one graph, as one speaker sees them for one sentence."""

from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from askback.graph import View
from askback.grounding.context import Context
from askback.grounding.entities import Entities
from askback.grounding.relations import Match, Relations
from askback.grounding.remembered import Remembered
from askback.grounding.senses import Phrase
from askback.grounding.titles import Closeness

MANY_RELATIONS = 2000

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
        """The relations in view that a phrase can mean, closest first."""
        found = self.relations.matches(phrase)
        if self.is_vast:
            found = list(takewhile(lambda match: match.closeness == Closeness.SAME, found))
        for sort, closeness in (("relation", Closeness.SAME), ("asking", Closeness.LOOSE)):
            for step in self.steps(self.remembered.get(sort, phrase.sense, self.context) or []):  # type: ignore[arg-type]
                found = [Match(step ^ phrase.backward, closeness, states=sort == "relation"), *found]
        return [match for match in found if self.is_in_view(match.step // 2)]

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
