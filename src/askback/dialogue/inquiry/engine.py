"""The seam between the machine, which knows when to act, and an engine, which knows how."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

from askback.dialogue.inquiry.passes import Passes
from askback.dialogue.inquiry.peers import Peers
from askback.dialogue.inquiry.state import Bit, Frame, Inquiry
from askback.graph import Graph, View
from askback.graph.view import Blanks
from askback.values import Answer, Pattern, Question, Speaker, Triple


@dataclass
class Case:
    """The frame on top of the stack as the speaker sees it now. Good until the next write."""

    inquiry: Inquiry
    frame: Frame
    view: View
    speaker: Speaker | None
    passes: Passes
    peers: Peers
    memo: dict[str, Any] = field(default_factory=dict)  # for the engine, so that it works nothing out twice

    @property
    def graph(self) -> Graph:
        return self.view.graph

    @property
    def is_clue(self) -> bool:
        return Bit.CLUE in self.frame.bits

    @cached_property
    def ids(self) -> Blanks:
        """The pattern's ids, with None for a blank and for what was never mentioned."""
        subject, relation, object = self.frame.pattern
        return (
            self.entity(subject),
            None if relation is None else self.graph.relations.find(relation),
            self.entity(object),
        )

    @cached_property
    def strangers(self) -> list[str]:
        """The pattern's ends that are not known."""
        return [key for key in dict.fromkeys(self.frame.pattern[::2]) if key is not None and not self.knows(key)]

    @property
    def sample_value(self) -> str | None:
        """The name of some object of the relation, which tells "when" from "where"."""
        relation = self.ids[1]
        habit = None if relation is None else self.peers.habits(2 * relation).get(2 * relation)
        return self.graph.entities.name(habit.like) if habit else self.inquiry.like

    def entity(self, key: str | None) -> int | None:
        id = None if key is None else self.graph.entities.find(key)
        return id if id is not None and self.view.knows(id) else None

    def knows(self, key: str) -> bool:
        """Whether some fact mentions this entity, other than the example that is being studied."""
        id = self.entity(key)
        return id is not None and self.view.degree(id) > self.is_clue

    def knows_relation(self) -> bool:
        relation = self.ids[1]
        return relation is not None and (
            self.graph.counts[relation] > 0 or any(relation == triple[1] for triple in self.view.added)
        )

    def may_ask(self, pattern: Pattern) -> bool:
        """No question comes twice in one inquiry, or again to a speaker who could not answer it."""
        return pattern not in self.inquiry.asked and not self.passes.has(self.speaker, pattern)


class Engine(Protocol):
    """Each method that gives a `Question` gives None when it has no more to ask."""

    def wants_example(self, case: Case) -> bool:
        """a0: whether a known relation is so poorly learned that another example should be asked for."""

    def example_question(self, case: Case) -> Question | None:
        """a1."""

    def is_connected(self, case: Case, key: str) -> bool:
        """Whether paths can start from this end of the pattern."""

    def connecting_question(self, case: Case) -> Question | None:
        """a3: about an end that is not connected."""

    def extract_paths(self, case: Case) -> None:
        """a4."""

    def has_enough_paths(self, case: Case) -> bool:
        """Whether there is no need to ask for a missing link."""

    def missing_link_question(self, case: Case) -> Question | None:
        """a2."""

    def hear(self, case: Case, question: Question, facts: list[Triple]) -> None:
        """The reply, already stored. It is empty if the user did not know."""

    def infer(self, case: Case) -> bool:
        """a5: learn from an example, or decide a question. False if there is nothing to go on."""

    def answer(self, case: Case) -> Answer:
        """What can be said now."""
