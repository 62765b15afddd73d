"""Every way to walk a path from some rows, kept whole so that each result can show its facts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from askback.errors import InputError
from askback.graph import Ids
from askback.query.catalog import Catalog, Step

MOST_CHAINS = 20_000_000


@dataclass(frozen=True)
class Chains:
    steps: tuple[Step, ...]
    nodes: np.ndarray  # (chains, steps + 1)

    @property
    def rows(self) -> np.ndarray:
        return self.nodes[:, 0]

    @property
    def ends(self) -> np.ndarray:
        return self.nodes[:, -1]

    @property
    def last(self) -> Step | None:
        return self.steps[-1] if self.steps else None

    @cached_property
    def of_row(self) -> dict[int, list[list[int]]]:
        found: dict[int, list[list[int]]] = {}
        for chain in self.nodes.tolist():
            found.setdefault(chain[0], []).append(chain)
        return found

    def where(self, mask: np.ndarray) -> "Chains":
        return Chains(self.steps, self.nodes[mask])

    def facts(self, chain: list[int]) -> list[Ids]:
        walked = zip(chain, self.steps, chain[1:], strict=False)
        facts = ((a, step.column.relation, b, step.backward) for a, step, b in walked)
        return [(b, r, a) if backward else (a, r, b) for a, r, b, backward in facts if r is not None]


def walk(catalog: Catalog, rows: np.ndarray, steps: tuple[Step, ...]) -> Chains:
    """A chain never goes straight back to where it came from: a film is not one of those that share its director."""
    nodes = rows[:, None]
    for place, step in enumerate(steps):
        index, ends = catalog.follow(nodes[:, -1], step)
        if place and step == steps[place - 1].reversed:
            onward = ends != nodes[index, -2]
            index, ends = index[onward], ends[onward]
        if len(index) > MOST_CHAINS:
            raise InputError(
                f"The query walks more than {MOST_CHAINS:,} chains of facts. Give it a narrower condition."
            )
        nodes = np.column_stack([nodes[index], ends])
    return Chains(steps, nodes)


def back(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    return tuple(step.reversed for step in reversed(steps))
