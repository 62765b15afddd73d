"""A person's edit of some facts that they have before them: all of it is made, or none."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from askback.graph import codes, periods
from askback.ledger import Draft, forgetting, telling
from askback.values import Triple


@dataclass(frozen=True)
class Edit:
    tell: Sequence[Triple] = ()
    deny: Sequence[Triple] = ()
    forget: Sequence[Triple] = ()
    end: Sequence[Triple] = ()  # these stop holding at `since`, or now, and what is told begins then
    since: str | None = None
    until: str | None = None
    confirming: bool = False  # what is told or denied is someone's claim, and keeps that claim's dates

    @property
    def facts(self) -> list[Triple]:
        return [*self.tell, *self.deny, *self.forget, *self.end]

    def write(self, draft: Draft) -> None:
        tell, deny, end = (
            telling.by_key(draft.graph, facts, draft.report) for facts in (self.tell, self.deny, self.end)
        )
        for fact in tell:  # a typed name of two rows means one of them, even if it is also a cell that links to neither
            if not self.confirming and not len(rows_of(draft, [fact])):
                draft.graph.entities.find_name(fact[2])
        forgetting.retract_assertions(draft, rows_of(draft, self.forget))
        since = self.since or (periods.text_of(draft.origin.said) if end else None)
        for fact in end:
            draft.end(fact, since)
        for facts, holds in ((deny, False), (tell, True)):
            if self.confirming and (claims := _claims(draft, facts, holds)):
                draft.confirm(claims)
            else:
                draft.tell(facts, holds=holds, since=since, until=self.until)


def _claims(draft: Draft, facts: Sequence[Triple], holds: bool) -> list[int]:
    graph = draft.graph
    wanted = set(map(graph.ids, facts))
    return [row for row, fact in graph.awaiting.items() if fact in wanted and graph.assertions["holds"][row] == holds]


def rows_of(draft: Draft, facts: Sequence[Triple]) -> np.ndarray:
    """Their assertions, retracted ones too."""
    graph = draft.graph
    return editable(draft, graph.assertions.rows_of(codes.encode(np.array(list(filter(None, map(graph.ids, facts)))))))


def editable(draft: Draft, rows: np.ndarray) -> np.ndarray:
    """No one edits, or is told of, another's private words."""
    sequences, me = draft.graph.assertions["sequence"][rows], draft.origin.speaker
    return rows[draft.graph.origins.mask(sequences, lambda origin: not origin.private or origin.speaker == me)]
