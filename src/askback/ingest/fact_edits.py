"""A person's edit of some facts that they have before them: all of it is made, or none."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from askback.entries import Kind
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
        forgetting.retract_assertions(draft, _rows(draft, self.forget))
        since = self.since or (periods.text_of(draft.origin.said) if end else None)
        for fact in end:
            draft.end(fact, since)
        for facts, holds in ((deny, False), (tell, True)):
            if self.confirming and (claims := _claims(draft, facts, holds)):
                draft.confirm(claims)
            else:
                draft.tell(facts, holds=holds, since=since, until=self.until)


def change_since(draft: Draft, facts: Sequence[Triple], seen: int) -> str | None:
    """In words, the latest thing that anyone did to these facts after the entry `seen`."""
    graph, table = draft.graph, draft.graph.assertions
    rows = _rows(draft, facts)
    fact_of = dict(zip(table["sequence"][rows].tolist(), codes.as_ids(table["code"][rows]), strict=True))
    entries = [*draft.ledger.entries(fact_of), *draft.ledger.entries_about(fact_of)]
    verbs = {
        Kind.TOLD: "told",
        Kind.DENIED: "denied",
        Kind.RETRACTION: "retracted",
        Kind.PERIOD: "changed the dates of",
    }
    for entry in sorted(entries, reverse=True):
        if entry.sequence > seen and entry.kind in verbs:
            origin = graph.origins.of(entry.sequence)
            fact = graph.fact(fact_of.get(entry.sequence) or fact_of[entry.about])
            return f"{origin.speaker or 'Someone'} has {verbs[Kind(entry.kind)]} “{' '.join(fact)}”"
    return None


def _claims(draft: Draft, facts: Sequence[Triple], holds: bool) -> list[int]:
    graph = draft.graph
    wanted = set(map(graph.ids, facts))
    return [row for row, fact in graph.awaiting.items() if fact in wanted and graph.assertions["holds"][row] == holds]


def _rows(draft: Draft, facts: Sequence[Triple]) -> np.ndarray:
    """Retracted ones too. No one edits, or is told of, another's private words."""
    graph = draft.graph
    rows = graph.assertions.rows_of(codes.encode(np.array(list(filter(None, map(graph.ids, facts))))))
    origins = map(graph.origins.of, graph.assertions["sequence"][rows].tolist())
    return rows[np.array([not one.private or one.speaker == draft.origin.speaker for one in origins], np.bool_)]
