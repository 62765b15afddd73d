"""An action on something that has changed since its page was fetched is refused, with the reason."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from fastapi import HTTPException

from askback.entries import Kind
from askback.graph import codes
from askback.ingest import fact_edits
from askback.ledger import Draft
from askback.ledger.forgetting import Selection
from askback.server.visits import Visit
from askback.values import Triple

Change = tuple[int, str]  # an entry, and what it did

_VERBS = {Kind.TOLD: "told", Kind.DENIED: "denied", Kind.RETRACTION: "retracted", Kind.PERIOD: "changed the dates of"}


def refusal(change: str) -> HTTPException:
    return HTTPException(409, f"{change} since you looked, so nothing was changed.")


def check(
    visit: Visit,
    seen: int | None,
    *,
    facts: Sequence[Triple] = (),
    entities: Collection[str] = (),
    source: str | None = None,
) -> None:
    """Before a call that makes its own transaction."""
    if seen is not None:
        with visit.kb.writing(visit.speaker) as draft:
            check_within(draft, seen, facts=facts, entities=entities, source=source)


def check_within(
    draft: Draft,
    seen: int | None,
    *,
    facts: Sequence[Triple] = (),
    entities: Collection[str] = (),
    source: str | None = None,
) -> None:
    """Only for an expert: no one else may learn of others' unconfirmed words."""
    if seen is None or seen >= draft.graph.sequence or draft.origin.role != "expert":
        return
    rows = [fact_edits.rows_of(draft, facts)]
    rows += [fact_edits.editable(draft, Selection(key).rows(draft.graph)) for key in entities]
    changes = [*_of_facts(draft, np.concatenate(rows)), *_of_identity(draft, entities, seen)]
    sequence, change = max([*changes, *_of_source(draft, source, seen)], default=(0, ""))
    if sequence > seen:
        raise refusal(f"{draft.graph.origins.of(sequence).speaker or 'Someone'} has {change}")


def _of_facts(draft: Draft, rows: np.ndarray) -> Iterator[Change]:
    graph, table = draft.graph, draft.graph.assertions
    fact_of = dict(zip(table["sequence"][rows].tolist(), codes.as_ids(table["code"][rows]), strict=True))
    for entry in [*draft.ledger.entries(fact_of), *draft.ledger.entries_about(fact_of)]:
        if entry.kind in _VERBS:
            subject, relation, value = fact_of.get(entry.sequence) or fact_of[entry.about]
            fact = f"{graph.entities.name(subject)} {graph.relations.name(relation)} {graph.entities.name(value)}"
            yield entry.sequence, f"{_VERBS[Kind(entry.kind)]} “{fact}”"


def _of_identity(draft: Draft, keys: Collection[str], seen: int) -> Iterator[Change]:
    for entry in draft.ledger.notes([Kind.MERGE, Kind.PARTING], seen, draft.graph.sequence) if keys else ():
        if entry.first in keys or entry.second in keys:
            is_merge = entry.kind == Kind.MERGE
            yield (
                entry.sequence,
                f"merged “{entry.first}” into “{entry.second}”" if is_merge else f"unmerged “{entry.first}”",
            )


def _of_source(draft: Draft, source: str | None, seen: int) -> Iterator[Change]:
    origins = draft.graph.origins
    for start in origins.starts[bisect_right(origins.starts, seen) :] if source else ():
        if Selection(source=source).has_origin(origins.of(start)):
            yield start, "changed that source"
