"""Whether a step applies to an entity at all, judged by the entities that are like it."""

from typing import NamedTuple

import numpy as np

from askback.prediction.scoring.confidence import applicabilities, applicability
from askback.prediction.scoring.edges import largest_above_zero
from askback.prediction.scoring.link_query import LinkQuery
from askback.prediction.scoring.neighbours import PEERS

ESTABLISHED = 5  # sources of a step, before its absence elsewhere says anything
UNCOVERED = 0.2  # the coverage below which a column's groups are not looked at
WELL_FILLED = 0.5  # a share of the cells of a column, or of a group
SUSPECTS = 12  # traits that are looked at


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
    if not (is_established or (domain and domain.is_own_column)):
        return None
    edges = query.adjacency.of_node(query.source)
    found = [*_by_column(query, np.unique(edges >> 32)), *_by_trait(query, edges)]
    if domain and domain.is_own_column:  # where most cells are empty, an empty one more often means "none"
        filled = max(domain.takers / max(1, domain.rows - 1), query.votes.fit)
        found.append(Absence(min(1, (filled / WELL_FILLED) ** 2), domain.rows, domain.takers, type=domain.table))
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
    shares = dependencies.takers / dependencies.members
    suspicion = (1 + dependencies.coverage - shares) * (dependencies.coverage >= UNCOVERED) * (shares < 1)
    suspects = edges[largest_above_zero(dependencies.of(suspicion, edges >> 32, 0), SUSPECTS)]
    fields = (
        dependencies.of(field, suspects >> 32, 0).tolist()
        for field in (dependencies.coverage, dependencies.takers, dependencies.members)
    )
    for trait, coverage, all_takers, members in zip(suspects.tolist(), *fields, strict=True):
        peers, takers, *_ = query.group(trait, most=PEERS)
        if peers > 1 and 5 * takers < peers and trait not in query.vetoed.absences:
            peers, takers, *_ = query.group(trait)
            usual = max(coverage, (all_takers - takers) / max(1, members - peers - 0.5))  # or as outside this group
            found.append(Absence(applicability(float(takers), float(peers), usual), peers, takers, trait >> 32, trait))
    return found
