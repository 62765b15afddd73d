"""What the networks see of each candidate, in the order of their columns."""

import math

import numpy as np

from askback.prediction.scoring.edges import kernel
from askback.prediction.scoring.paths import MERIT, MERIT_CELL
from askback.prediction.scoring.proximity import DISTANCES
from askback.prediction.scoring.walks import BUCKETS, LONGEST

LARGEST_COUNT = 5000  # that the networks are shown: they have met none much larger


def _each(prefix: str, *names: str) -> tuple[str, ...]:
    return tuple(f"{prefix}: {name}" for name in names)


_OF_EMBEDDING = "share of all", "share of the unknown", "gap to the best", "points back", "root of share", "rank"
_FIELDS = "name to name", "name to text", "text to name", "text to text"

BLOCKS = {
    # On a logarithmic scale, which spreads small shares out.
    "shares": (
        *_each("path", "best", "second", "third", "sum", "count", "sum by mass", "best long"),
        *_each("vote", "best", "second", "sum", "nearest"),
        *_each("fit", "mean", "least"),
        *_each("path", "share of the best", "share of all"),
        *_each("vote", "share of the best", "share of all"),
        "share of the facts",
    ),
    "counts": ("holders", "degree", "edges to the source"),
    "linear": (*_each("linear", "best path", "second path", "best vote"), "has no holder", "is the source"),
    "best path": _each("best path", "length", "directness"),
    "circumstances": (
        *_each("query", "known", "degree", "facts", "per source", "per answer", "best path", "best vote"),
        *_each("query", "has an answer", "novelty", "peers that have one"),
    ),
    "words": (*_each("cosine", *_FIELDS), *_each("cosine of the best", *_FIELDS), "votes by words", "has words"),
    "embeddings": (
        *_each("TransE", *_OF_EMBEDDING),
        *_each("ComplEx", *_OF_EMBEDDING),
        *("is embedded", "source is folded in", "is folded in", "has embeddings"),
    ),
    "proximity": _each("proximity", *(f"{distance} steps" for distance in DISTANCES)),
    "merit": _each("merit", "share of the best", "recall", "best"),
    "earned": _each("earned", "by a path", "by a trait", "by being common"),
}
NAMES = tuple(name for block in BLOCKS.values() for name in block)
FEATURES = len(NAMES)
AT = {name: slice(NAMES.index(block[0]), NAMES.index(block[-1]) + 1) for name, block in BLOCKS.items()}

# Those that say how well paths reach a candidate.
PATH_STRENGTH = [NAMES.index(name) for name in ("path: best", "path: sum", "linear: best path", *BLOCKS["merit"][:2])]

_SHARES, _COUNTS, _LINEAR, _BEST_PATH, _MERIT = (
    AT[name].start for name in ("shares", "counts", "linear", "best path", "merit")
)


@kernel
def fill_evidence(
    rows: np.ndarray, paths: np.ndarray, votes: np.ndarray, own: np.ndarray, shares: np.ndarray, is_source: np.ndarray
) -> None:
    """The shares, counts and linear blocks. `paths`, `votes` and `own` are rows of `Reach`, `Votes` and `describe`."""
    for i, row in enumerate(rows):
        at = _SHARES
        for part in (paths[i, :MERIT], votes[i, :], own[i, 3:], shares[i, :]):
            for share in part:
                row[at], at = math.log1p(300 * share) / 4 if share else 0, at + 1
        for j in range(3):
            row[_COUNTS + j] = math.log1p(min(own[i, j], LARGEST_COUNT)) / 2
        row[_LINEAR], row[_LINEAR + 1], row[_LINEAR + 2] = paths[i, 0], paths[i, 1], votes[i, 0]
        row[_LINEAR + 3], row[_LINEAR + 4] = own[i, 0] == 0, is_source[i]


@kernel
def fill_best_paths(
    rows: np.ndarray,
    reached: np.ndarray,
    table: np.ndarray,
    cells: np.ndarray,
    paths: np.ndarray,
    recall: np.ndarray,
    best_merit: float,
) -> None:
    """The blocks of the best path and of merit. `reached` has each candidate's place in a `Reach`'s tables."""
    for i, at in enumerate(reached):
        rows[i, _MERIT + 2] = best_merit
        if at:
            path, length = cells[at, 0] // BUCKETS, 0
            while length < LONGEST and paths[path, length] >= 0:
                length += 1
            rows[i, _BEST_PATH], rows[i, _BEST_PATH + 1] = length / 3, 1 - cells[at, 0] % BUCKETS / BUCKETS
            rows[i, _MERIT], rows[i, _MERIT + 1] = (
                table[at, MERIT] / best_merit,
                recall[cells[at, MERIT_CELL] // BUCKETS],
            )
