"""What an entity has, and what entities like it have. A step is 2r from subject to object, and 2r + 1 back."""

from collections import Counter
from typing import Any

import numpy as np

from askback.english.literals import Quantity
from askback.ledger.schema import Column
from askback.query import Catalog, Step
from askback.query.catalog import memoised

STEPS_TRIED, PEERS_A_STEP, ENDS_SAMPLED, ROWS_SAMPLED = 8, 4, 40, 2_000


@memoised
def own_steps(catalog: Catalog, entity: int) -> frozenset[int]:
    steps = catalog.view.adjacency.of_node(entity) >> 32
    return frozenset(steps[np.flatnonzero(np.diff(steps, prepend=-1))].tolist())


@memoised
def usual_steps(catalog: Catalog, entity: int) -> dict[int, float]:
    """The share of its peers that have each step. A peer shares a neighbour with it, by the same step."""
    adjacency, peers = catalog.view.adjacency, set[int]()
    for step in _spread(sorted(own_steps(catalog, entity)), STEPS_TRIED):
        for neighbour in _spread(adjacency.neighbours(entity, step), 2):
            peers.update(map(int, _spread(adjacency.neighbours(int(neighbour), step ^ 1), PEERS_A_STEP)))
    peers.discard(entity)
    counts = Counter(step for peer in peers for step in own_steps(catalog, peer))
    return {step: count / len(peers) for step, count in counts.items()}


@memoised
def steps_after(catalog: Catalog, step: int) -> frozenset[int]:
    """Those that the ends of a step have."""
    ends = _spread(catalog.edges(step // 2, not step % 2)[0], ENDS_SAMPLED)
    return frozenset[int]().union(*(own_steps(catalog, end) for end in ends.tolist()))


@memoised
def counts_from_zero(catalog: Catalog, column: Column) -> bool:
    """Whether its lowest value is 0, as with a stock, or a flag that is written as 0 and 1."""
    if column.relation is None or column.kind not in ("number", "amount"):
        return False
    values = np.unique(catalog.edges(column.relation, False)[1]).tolist()
    meanings = (catalog.meaning(value, Step(column)) for value in values)
    return min((one.number for one in meanings if isinstance(one, Quantity)), default=1) == 0


@memoised
def sampled_cells(catalog: Catalog, column: Column) -> np.ndarray:
    """Of a table's column."""
    return catalog.follow(_spread(catalog.members(column.type), ROWS_SAMPLED), Step(column))[1]


@memoised
def recurrence(catalog: Catalog, column: Column) -> float:
    """The share of a column's cells that repeat another."""
    cells = sampled_cells(catalog, column)
    return 1 - len(np.unique(cells)) / len(cells) if len(cells) else 0


def _spread(items: Any, most: int) -> Any:
    return items[:: -(-len(items) // most) or 1]
