"""Which table a query's rows come from, and the shortest paths of links from it to the others."""

import heapq

from askback.ledger.schema import Column
from askback.query import Catalog, Step
from askback.query.catalog import memoised

Routes = dict[str, tuple[Step, ...]]

# A link followed forward keeps each row's values together, as a join does. Backward, it fans out.
FORWARD, BACKWARD, NAMED = 1.0, 3.0, 0.1


@memoised
def root(catalog: Catalog, types: tuple[str, ...], via: Column | None) -> str | None:
    """The table from which all these are nearest, if links join them."""
    costs = {}
    for table in dict.fromkeys([*types, *catalog.tables()]) if types[1:] else types:
        found = routes(catalog, table, via)
        if all(type in found for type in types):
            costs[table] = sum(_cost(step, via) for step in {step for type in types for step in found[type]})
    return min(costs, key=costs.__getitem__, default=None)


@memoised
def routes(catalog: Catalog, start: str, via: Column | None) -> Routes:
    found: Routes = {}
    heap: list[tuple[float, int, str, tuple[Step, ...]]] = [(0.0, 0, start, ())]
    pushed = 0
    while heap:
        cost, _, table, steps = heapq.heappop(heap)
        if table not in found:
            found[table] = steps
            for step in _links(catalog).get(table, ()):
                pushed += 1
                heapq.heappush(heap, (cost + _cost(step, via), pushed, step.target or "", (*steps, step)))
    return found


def _cost(step: Step, via: Column | None) -> float:
    return (BACKWARD if step.backward else FORWARD) * (NAMED if step.column == via else 1)


@memoised
def _links(catalog: Catalog) -> dict[str, list[Step]]:
    links: dict[str, list[Step]] = {}
    for column in (column for table in catalog.tables() for column in catalog.columns(table)):
        if column.target and column.target != column.type:
            links.setdefault(column.type, []).append(Step(column))
            links.setdefault(column.target, []).append(Step(column, True))
    return links
