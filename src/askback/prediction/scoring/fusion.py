"""The two networks that turn features into probabilities.

The *ranker* scores a query's shortlist. A softmax over those scores and a fixed 0, which stands for "none of these",
gives each candidate's share. The *judge* sees a triple from both of its ends, and says how likely it is to be true.
"""

from functools import cache
from importlib.resources import as_file, files
from typing import NamedTuple

import numpy as np

from askback.prediction.scoring.features import FEATURES, PATH_STRENGTH
from askback.prediction.scoring.network import Network, sigmoid

SHIPPED = "shipped.npz"
SUSPICIONS = 3
JUDGE_INPUTS = 2 * (FEATURES + 4) + len(PATH_STRENGTH) + SUSPICIONS


class Suspects(NamedTuple):
    """The false triples that training was given. Some values are wrong more often than the graph can show."""

    values: np.ndarray  # each one's `relation << 32 | object`, sorted
    share: np.ndarray  # their number over the number of facts
    by_relation: np.ndarray  # the log of how far each relation has more than that share

    @classmethod
    def of(cls, false: np.ndarray, counts: np.ndarray) -> "Suspects":
        share = len(false) / counts.sum()
        by_relation = np.log((np.bincount(false[:, 1], minlength=len(counts)) + 1) / (counts * share + 1))
        return cls(np.sort(false[:, 1] << 32 | false[:, 2]), np.array(share), by_relation)

    def inputs(self, relations: np.ndarray, objects: np.ndarray, holders: np.ndarray) -> np.ndarray:
        """How often each value was false, the same against the subjects that truly have it, and its relation's."""
        if not len(self.values):
            return np.zeros((len(relations), SUSPICIONS))
        values = relations << 32 | objects
        false = self.values.searchsorted(values, side="right") - self.values.searchsorted(values)
        excess = np.log((false + 0.3) / (holders * self.share + 0.3))
        return np.column_stack([np.log1p(false), excess, self.by_relation[relations]])


class Fusion(NamedTuple):
    ranker: Network
    judge: Network
    calibration: np.ndarray  # the weights of `calibration_inputs`
    suspects: Suspects

    def probabilities(self, log_shares: np.ndarray, known: int, per_source: float) -> np.ndarray:
        """That each candidate is a right answer: more than its share, where several answers may be missing."""
        return sigmoid(calibration_inputs(log_shares, known, per_source) @ self.calibration)

    def arrays(self) -> dict[str, np.ndarray]:
        parts: dict[str, Network | Suspects] = {"ranker": self.ranker, "judge": self.judge, "suspects": self.suspects}
        named = {f"{name}.{field}": a for name, part in parts.items() for field, a in part._asdict().items()}
        return named | {"calibration": self.calibration}

    @classmethod
    def of(cls, arrays: dict[str, np.ndarray]) -> "Fusion":
        ranker, judge = (Network(*(arrays[f"{name}.{f}"] for f in Network._fields)) for name in ("ranker", "judge"))
        return cls(
            ranker, judge, arrays["calibration"], Suspects(*(arrays[f"suspects.{field}"] for field in Suspects._fields))
        )


@cache
def shipped() -> Fusion:
    """For graphs and relations that training has not seen. `benchmarks/ship_fusion.py` builds it."""
    with as_file(files(__package__) / SHIPPED) as path, np.load(path, allow_pickle=False) as arrays:
        return Fusion.of(dict(arrays))


def log_total(scores: np.ndarray) -> np.ndarray:
    """The softmax's denominator along the last axis, "none of these" included."""
    highest = scores.max(axis=-1, initial=0)
    return highest + np.log(np.exp(scores - highest[..., None]).sum(axis=-1) + np.exp(-highest))


def calibration_inputs(log_shares: np.ndarray, known: np.ndarray | int, per_source: np.ndarray | float) -> np.ndarray:
    log_shares = np.minimum(log_shares, -1e-4).astype(np.float64)
    inputs = np.ones((len(log_shares), 4))
    inputs[:, 0] = log_shares - np.log1p(-np.exp(log_shares))
    inputs[:, 1], inputs[:, 2] = np.log1p(known), np.log(per_source)
    return inputs


def judge_inputs(
    features: np.ndarray, log_shares: np.ndarray, best_log_shares: np.ndarray, suspicion: np.ndarray
) -> np.ndarray:
    """From what each end's query says of the other end, (triples, 2, features), to one row a triple."""
    shares = np.stack([log_shares, best_log_shares], axis=-1).clip(-16, 0)
    ends = np.concatenate([features, shares / 3 + 1, 2 * np.exp(shares / 2)], axis=-1, dtype=np.float32)
    either = features[:, :, PATH_STRENGTH].max(axis=1)  # from a hub, a path is easily missed
    return np.hstack([ends[:, 0], ends[:, 1], either, suspicion], dtype=np.float32)
