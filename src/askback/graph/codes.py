"""A triple of ids as one unsigned 64-bit code, so that sets of facts are plain arrays."""

import numpy as np

from askback.graph.adjacency import Ids

ENTITY_BITS, RELATION_BITS = 23, 18
MAX_ENTITIES, MAX_RELATIONS = 1 << ENTITY_BITS, 1 << RELATION_BITS

_SHIFTS = np.array([ENTITY_BITS + RELATION_BITS, ENTITY_BITS, 0], np.uint64)
_MASKS = np.array([MAX_ENTITIES - 1, MAX_RELATIONS - 1, MAX_ENTITIES - 1], np.uint64)


def encode(triples: np.ndarray | list[Ids]) -> np.ndarray:
    return np.asarray(triples, np.uint64).reshape(-1, 3) @ (1 << _SHIFTS)


def decode(codes: np.ndarray) -> np.ndarray:
    """Shape (n, 3)."""
    return (codes[:, None] >> _SHIFTS & _MASKS).view(np.int64)


def as_ids(codes: np.ndarray) -> list[Ids]:
    return [(subject, relation, object) for subject, relation, object in decode(codes).tolist()]


def matching(codes: np.ndarray, subject: int | None, relation: int | None, object: int | None) -> np.ndarray:
    """A mask of the codes that fit a pattern."""
    pattern = subject, relation, object
    given = encode(np.array([0 if id is None else mask for id, mask in zip(pattern, _MASKS.tolist(), strict=True)]))
    return codes & given == encode(np.array([id or 0 for id in pattern]))


def touching(codes: np.ndarray, entities: np.ndarray) -> np.ndarray:
    """A mask of the codes that have, at either end, an entity marked in a mask of entities."""
    signed = codes.view(np.int64)  # NumPy indexes much faster by these
    return entities[(codes >> _SHIFTS[0]).view(np.int64)] | entities[signed & (MAX_ENTITIES - 1)]


def last_of_each(codes: np.ndarray) -> np.ndarray:
    """The position at which each distinct code last occurs."""
    return len(codes) - 1 - np.unique(codes[::-1], return_index=True)[1]


def within(codes: np.ndarray, others: np.ndarray) -> np.ndarray:
    return codes[np.isin(codes, others)] if len(codes) and len(others) else codes[:0]


def without(codes: np.ndarray, others: np.ndarray) -> np.ndarray:
    return codes[~np.isin(codes, others)] if len(codes) and len(others) else codes
