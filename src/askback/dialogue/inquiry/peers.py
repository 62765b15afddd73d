"""What entities in a role usually have: most who are citizens of somewhere were also born somewhere."""

from typing import NamedTuple

import numpy as np

from askback.graph import Graph
from askback.graph.adjacency import NEIGHBOUR

SAMPLE = 48


class Habit(NamedTuple):
    """Of the entities that can take one step, as to another step."""

    share: float  # that can take it
    values: float  # how many places it leads to from one of them
    like: int  # one such place


class Peers:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._habits: dict[int, tuple[int, dict[int, Habit]]] = {}

    def habits(self, role: int) -> dict[int, Habit]:
        """By step, for the entities that can take the step `role`."""
        count = int(self._graph.counts[role >> 1])
        stamp = -self._graph.version if count < SAMPLE else count.bit_length()  # a large relation changes slowly
        if role not in self._habits or self._habits[role][0] != stamp:
            self._habits[role] = stamp, self._survey(role)
        return self._habits[role][1]

    def degree(self, role: int) -> float:
        """How many facts each has, on average."""
        return sum(habit.share * habit.values for habit in self.habits(role).values())

    def _survey(self, role: int) -> dict[int, Habit]:
        members = np.unique(self._graph.triples(role >> 1)[:, 2 * (role & 1)])
        members = members[:: 1 + len(members) // SAMPLE]
        if len(members) == 0:
            return {}
        runs = [self._graph.adjacency.of_node(member) for member in members.tolist()]
        edges = np.concatenate(runs)
        steps, owners = edges >> 32, np.repeat(np.arange(len(runs)), list(map(len, runs)))
        starts = np.flatnonzero(np.diff(steps, prepend=-1) | np.diff(owners, prepend=-1))
        distinct, first, holders = np.unique(steps[starts], return_index=True, return_counts=True)
        values = np.bincount(steps)[distinct] / holders
        shares = np.minimum(1, holders / max(1, len(members) - 1))  # one of them may be the entity that lacks it
        columns = shares, values, edges[starts[first]] & NEIGHBOUR
        return dict(zip(distinct.tolist(), map(Habit, *(column.tolist() for column in columns)), strict=True))
