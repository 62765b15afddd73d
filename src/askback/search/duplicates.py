"""Pairs of entities that may be one: their names are alike, and their facts do not say otherwise."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from askback.graph import Graph, View
from askback.graph.adjacency import NEIGHBOUR
from askback.search.entities import Entity, describe
from askback.search.name_index import Names, loose

EXAMINED = 20_000  # entities. A stray spelling has few facts, so those with the fewest come first
EXAMINED_FOR_SLIPS = 1_500  # of those: each costs a thousand look-ups
SHORTEST_SLIP = 6  # letters: Iran is not a slip for Iraq
LONGEST_WHOLE = 3  # words, as in a person's name. A longer title that holds another is usually a different thing
MOST_NAMESAKES = 5  # more are a common name, and no accident

SAME_NAME = "Their names differ in nothing but accents or punctuation."
INITIALS = "One name is the other's initials."
SLIP = "Their names are one keystroke apart."
PART = "One name is a part of the other."
# For each likeness: its own weight, and the share of the smaller entity's facts that both must have.
_LIKENESSES = {SAME_NAME: (1.0, 0.0), INITIALS: (0.6, 0.0), SLIP: (0.5, 0.0), PART: (0.2, 0.5)}


@dataclass(frozen=True, slots=True)
class Duplicate:
    """`entity` has the fewer facts, so it is the one to merge into `into`."""

    entity: Entity
    into: Entity
    reason: str
    shared_facts: int


class Duplicates:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._names = Names(graph)
        self._found: list[Duplicate] = []
        self._sequence = -1

    def find(self) -> list[Duplicate]:
        """Among the shared facts, the likeliest first."""
        if self._sequence != self._graph.sequence:
            self._found, self._sequence = self._search(self._graph.view()), self._graph.sequence
        return self._found

    def _search(self, view: View) -> list[Duplicate]:
        scored: dict[frozenset[int], tuple[float, Duplicate]] = {}
        for one, other, reason in self._alike(view):
            pair = frozenset((one, other))
            if len(pair) == 2 and pair not in scored and view.degree(other) and _may_be_one(view, one, other, reason):
                smaller, larger = sorted(pair, key=lambda id: (view.degree(id), -id))
                shared = len(np.intersect1d(view.adjacency.of_node(one), view.adjacency.of_node(other)))
                overlap, (weight, needed) = shared / view.degree(smaller), _LIKENESSES[reason]
                if overlap >= needed:
                    found = Duplicate(describe(view, smaller), describe(view, larger), reason, shared)
                    scored[pair] = weight + overlap, found
        return [found for _, found in sorted(scored.values(), key=lambda item: -item[0])]

    def _alike(self, view: View) -> Iterator[tuple[int, int, str]]:
        degrees = view.adjacency.end - view.adjacency.start
        newest_first = np.flatnonzero(degrees)[::-1]
        examined = newest_first[np.argsort(degrees[newest_first], kind="stable")][:EXAMINED].tolist()
        for place, id in enumerate(examined):
            for name, reason in self._likenesses(view.graph.entities.name(id), slips=place < EXAMINED_FOR_SLIPS):
                others = self._names.called(name)
                if reason == INITIALS:
                    others = [other for other in others if view.graph.entities.name(other).isupper()]
                yield from ((id, other, reason) for other in others if len(others) <= MOST_NAMESAKES)

    def _likenesses(self, spelled: str, *, slips: bool) -> Iterator[tuple[str, str]]:
        name = loose(spelled)
        yield name, SAME_NAME
        if re.search(r"[\d@]", name) or len(name) > 100:  # codes, dates and sentences are alike by nature
            return
        if len(initials := [word[0] for word in spelled.split() if word[0].isupper()]) > 1:
            yield loose("".join(initials)), INITIALS
        if slips and len(name) >= SHORTEST_SLIP:
            yield from ((near, SLIP) for near in self._names.near(name))
        if len(longer := self._names.containing(name, 2)) == 1 and len(longer[0].split()) <= LONGEST_WHOLE:
            yield longer[0], PART


def _may_be_one(view: View, one: int, other: int, reason: str) -> bool:
    graph, edges, others = view.graph, view.adjacency.of_node(one), view.adjacency.of_node(other)
    descriptions = {graph.entities.description(id) for id in (one, other)} - {""}
    if len(descriptions) > 1 or other in edges & NEIGHBOUR:
        return False
    steps = np.intersect1d(edges >> 32, others >> 32).tolist()
    agreed = set((np.intersect1d(edges, others) >> 32).tolist())
    if any(not step & 1 and graph.single_valued(step >> 1) and step not in agreed for step in steps):
        return False
    return bool(steps) or reason != SLIP  # two words that are a slip apart must at least be the same sort of thing
