"""Values that are rare, have no facts of their own, and are a slip away from a commoner value of the same relation."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from askback.graph import View, fold
from askback.prediction.doubts.doubt import Doubt
from askback.prediction.scoring.edges import largest
from askback.prediction.scoring.profiles import all_pairs
from askback.values import Evidence

COMMON, RARE, SAMPLED = 2000, 5000, 300  # values of one relation that are compared
NEAREST = 4  # to each one
SHORTEST, TWO_SLIPS, LONGEST = 4, 9, 80  # characters
LIKELY = 0.1  # the odds below which a value is taken for a slip


class Slip(NamedTuple):
    meant: int
    odds: float


class Spellings:
    """Good for one view."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._slips = cache(self._find)

    def is_slip(self, entity: int) -> bool:
        edges = self._view.adjacency.of_node(entity)
        step = int(edges[0] >> 32) if len(edges) and edges[0] >> 32 == edges[-1] >> 32 else 0
        slip = self._slips(step >> 1).get(entity) if step & 1 else None
        return slip is not None and slip.odds < LIKELY

    def doubts(self, relation: int) -> Iterator[Doubt]:
        graph, adjacency = self._view.graph, self._view.adjacency
        for value, (meant, odds) in self._slips(relation).items():
            holders, others = (adjacency.neighbours(each, 2 * relation + 1).tolist() for each in (value, meant))
            text = (
                f'"{graph.entities.name(value)}" may be a misspelling of "{graph.entities.name(meant)}": '
                f"it is given {_times(len(holders))}, and the other {_times(len(others))}."
            )
            evidence = Evidence("against", text, (graph.fact((others[0], relation, meant)),), 1 / (1 + odds))
            yield from (Doubt((holder, relation, value), odds, [evidence], meant) for holder in holders)

    def _find(self, relation: int) -> dict[int, Slip]:
        adjacency = self._view.adjacency
        values, counts = np.unique(all_pairs(adjacency, 2 * relation)[:, 1], return_counts=True)
        degrees = adjacency.end[values] - adjacency.start[values]
        is_rare = (degrees == counts) & (counts <= max(1, min(3, degrees.max(initial=0) // 5)))
        if not is_rare.any() or degrees.max() < 2:
            return {}
        common = self._words(values, largest(degrees, min(COMMON, int(np.count_nonzero(degrees > 1)))))
        rare = self._words(values, np.flatnonzero(is_rare)[-RARE:]) if common else {}
        slips: dict[int, tuple[float, int]] = {}
        for one, other, distance in _near(rare, common):
            if degrees[other] >= (2 if counts[one] == 1 else 5 * counts[one]):
                odds = counts[one] ** 2 * distance**3 * degrees[other] ** -0.5 * 8 / len(common[other])
                slips[one] = min(slips.get(one, (np.inf, 0)), (odds, other))
        if not slips:
            return {}
        # Where many values are new, or near each other by nature, as first names are, nearness says less.
        sample = dict([item for item in (common | rare).items() if item[0] not in slips][:SAMPLED])
        crowding = len({one for one, *_ in _near(sample, common | sample)} - {other for _, other in slips.values()})
        chance = (crowding / (len(sample) + 1) * 5 + 0.05) * (np.count_nonzero(counts == 1) / counts.sum() + 0.1)
        return {
            int(values[one]): Slip(int(values[other]), float(odds * chance * 2)) for one, (odds, other) in slips.items()
        }

    def _words(self, values: np.ndarray, places: np.ndarray) -> dict[int, str]:
        names = map(self._view.graph.entities.name, values[places].tolist())
        pairs = zip(places.tolist(), names, strict=True)
        return {
            place: fold(name) for place, name in pairs if SHORTEST - 1 <= len(name) <= LONGEST and _LETTERS.search(name)
        }


_LETTERS, _NOT_DIGITS = re.compile(r"[^\W\d_]{3}"), re.compile(r"\D+")


def _near(these: dict[int, str], those: dict[int, str]) -> Iterator[tuple[int, int, int]]:
    """The keys of each pair of names that one slip, or two in a long name, would turn into each other."""
    from rapidfuzz import distance, process

    if not these or not those:
        return
    distances = process.cdist(
        list(these.values()), list(those.values()), scorer=distance.OSA.distance, score_cutoff=2, dtype=np.uint8
    )
    keys, other_keys = list(these), list(those)
    is_near = (distances > 0) & (distances <= 2)
    for row in np.flatnonzero(is_near.any(axis=1)).tolist():
        columns = np.flatnonzero(is_near[row])
        for column in columns[np.argsort(distances[row, columns], kind="stable")[:NEAREST]].tolist():
            one, other, slips = these[keys[row]], those[other_keys[column]], int(distances[row, column])
            if len(other) >= (SHORTEST if slips == 1 else TWO_SLIPS) and not _are_a_series(one, other):
                yield keys[row], other_keys[column], slips


def _are_a_series(one: str, other: str) -> bool:
    """Whether they differ in a number or a label, as Room 12 and Room 13 do, or Plan A and Plan B."""
    if _NOT_DIGITS.sub("", one) != _NOT_DIGITS.sub("", other):
        return True
    differing = set(re.split(r"[\W_]+", one)) ^ set(re.split(r"[\W_]+", other))
    return bool(differing) and not any(map(_LETTERS.search, differing))


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")
