"""Whether a step applies to an entity at all, judged by the entities that are like it."""

from typing import NamedTuple

import numpy as np

from askback.prediction.scoring.confidence import applicabilities, applicability
from askback.prediction.scoring.link_query import LinkQuery
from askback.prediction.scoring.neighbours import EVERYONE, PEERS, count_group, sample_traits

ESTABLISHED = 5  # sources of a step, before its absence elsewhere says anything
UNCOVERED = 0.2  # the coverage below which a column's groups are not looked at
SUSPECTS = 8  # traits that are looked at


class Absence(NamedTuple):
    """A group that the source is in, and that lacks the step."""

    applies: float  # the probability that the step applies to the source all the same
    peers: int
    takers: int
    column: int | None = None
    trait: int | None = None  # None where the group is all who have the column
    type: str | None = None  # or all the rows of this table


def absence(query: LinkQuery) -> Absence | None:
    """The group that speaks most against the step, if any does."""
    is_established, domain = query.profile.sizes[1] >= ESTABLISHED, query.domain
    if len(query.known):
        return None
    if domain and not domain.takers and (domain.is_a_column or (is_established and domain.rows >= ESTABLISHED)):
        return Absence(0.0, domain.rows, 0, type=domain.table)
    if not is_established:
        return None
    edges = query.adjacency.of_node(query.source)
    found = [*_by_column(query, np.unique(edges >> 32)), *_by_trait(query, edges)]
    return min((group for group in found if group.applies < 1), key=_most_telling, default=None)


def _most_telling(group: Absence) -> tuple[float, bool]:
    """Where both are decisive, a shared value names the kind of thing better than a shared column."""
    return max(group.applies, 0.05) + group.applies / 100, group.trait is None


def _by_column(query: LinkQuery, columns: np.ndarray) -> list[Absence]:
    dependencies = query.dependencies
    members, takers = (dependencies.of(field, columns, 0) for field in (dependencies.members, dependencies.takers))
    peers = np.maximum(members - 1, takers)
    if not peers.any():
        return []
    if takers.any():
        applies = applicabilities(takers, peers, np.full(len(peers), takers.sum() / (peers[takers > 0].sum() + 1)))
    else:  # it has nothing in common with any taker
        applies = np.where(peers >= ESTABLISHED - 1, 0.0, 1.0) + query.has_support
    worst = np.lexsort([-peers, applies])[0]
    return [Absence(float(applies[worst]), int(peers[worst]), int(takers[worst]), int(columns[worst]))]


def _by_trait(query: LinkQuery, edges: np.ndarray) -> list[Absence]:
    dependencies, found = query.dependencies, []
    # A column is suspect as far as its groups are either full of takers or bare.
    contrast = dependencies.coverage - dependencies.takers / dependencies.members
    telling = dependencies.of(contrast * (dependencies.coverage >= UNCOVERED), edges >> 32, 0)
    traits = sample_traits(edges[telling > 0.05])
    traits = traits[np.argsort(-dependencies.of(contrast, traits >> 32, 0), kind="stable")[:SUSPECTS]]
    for trait, usual in zip(
        traits.tolist(), dependencies.of(dependencies.coverage, traits >> 32, 0).tolist(), strict=True
    ):
        peers, takers, *_ = count_group(query.adjacency, trait, query.step, -1, query.source, PEERS)
        if takers < usual * peers / 5 and trait not in query.vetoed.absences:
            peers, takers, *_ = count_group(query.adjacency, trait, query.step, -1, query.source, EVERYONE)
            found.append(Absence(applicability(float(takers), float(peers), usual), peers, takers, trait >> 32, trait))
    return found
