"""A triple of ids as one unsigned 64-bit code, so that sets of facts are plain arrays."""

import numpy as np

Ids = tuple[int, int, int]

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


def of(triple: Ids) -> int:
    return triple[0] << ENTITY_BITS + RELATION_BITS | triple[1] << ENTITY_BITS | triple[2]


def ids_of(code: int) -> Ids:
    return code >> ENTITY_BITS + RELATION_BITS, code >> ENTITY_BITS & MAX_RELATIONS - 1, code & MAX_ENTITIES - 1


def relations_of(codes: np.ndarray) -> np.ndarray:
    return (codes >> _SHIFTS[1] & _MASKS[1]).view(np.int64)


def reversed_ends(codes: np.ndarray) -> np.ndarray:
    swapped = codes & _MASKS[1] << _SHIFTS[1]
    swapped |= codes >> _SHIFTS[0]
    swapped |= codes << _SHIFTS[0]
    return swapped


def matching(codes: np.ndarray, subject: int | None, relation: int | None, object: int | None) -> np.ndarray:
    """A mask of the codes that fit a pattern."""
    pattern = subject, relation, object
    given = encode(np.array([0 if id is None else mask for id, mask in zip(pattern, _MASKS.tolist(), strict=True)]))
    return codes & given == encode(np.array([id or 0 for id in pattern]))


def touching(codes: np.ndarray, entities: np.ndarray) -> np.ndarray:
    """A mask of the codes that have, at either end, an entity marked in a mask of entities."""
    signed = codes.view(np.int64)  # NumPy indexes much faster by these
    return entities[(codes >> _SHIFTS[0]).view(np.int64)] | entities[signed & (MAX_ENTITIES - 1)]


# NumPy's own set routines hash, or sort stably. On millions of codes, its plain sort is five times faster.


def distinct(codes: np.ndarray) -> np.ndarray:
    codes = np.sort(codes)
    return codes[_run_starts(codes)]


def last_of_each(codes: np.ndarray) -> np.ndarray:
    """The position at which each distinct code last occurs, in the order of the codes."""
    order = np.argsort(codes)
    return np.maximum.reduceat(order, _run_starts(codes[order]))


def among(codes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """A mask of the codes that are among the others."""
    found = np.zeros(len(codes), np.bool_)
    if not len(codes) or not len(others):
        return found
    if others is codes:
        return ~found
    if len(others) <= 8:
        for other in others:
            found |= codes == other
        return found
    # Few codes pass a sieve of the others' hashes, and only those are searched for.
    bits = min(len(others).bit_length() + 4, 26)
    sieve = np.zeros(1 << bits, np.bool_)
    sieve[_hashes(others, bits)] = True
    passed, others = np.flatnonzero(sieve[_hashes(codes, bits)]), np.sort(others)
    found[passed] = others[others.searchsorted(codes[passed]) % len(others)] == codes[passed]
    return found


def within(codes: np.ndarray, others: np.ndarray) -> np.ndarray:
    return codes[among(codes, others)]


def without(codes: np.ndarray, others: np.ndarray) -> np.ndarray:
    return codes[~among(codes, others)]


def _run_starts(ordered: np.ndarray) -> np.ndarray:
    starts = np.ones(len(ordered), np.bool_)
    starts[1:] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(starts)


def _hashes(codes: np.ndarray, bits: int) -> np.ndarray:
    return (codes * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - bits)).view(np.int64)
