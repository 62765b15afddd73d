"""Bulk parsing and encoding: a map over chunks, on every core or on whichever joblib back end is active."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from askback import progress

Item = TypeVar("Item")
Result = TypeVar("Result")

CHUNK = 256
BULK = 2_000  # for fewer items, starting workers and loading their models takes longer than the work


def is_bulk(items: Sequence[object]) -> bool:
    return len(items) >= BULK


def map_chunks(work: Callable[[Sequence[Item]], Iterable[Result]], items: Sequence[Item], stage: str) -> list[Result]:
    """`work` gives one result an item. The chunks never depend on the workers, so neither do the results."""
    chunks = [items[start : start + CHUNK] for start in range(0, len(items), CHUNK)]
    finished: Iterable[Iterable[Result]] = map(work, chunks)
    if is_bulk(items):
        from joblib import Parallel, delayed

        finished = Parallel(n_jobs=-1, return_as="generator")(delayed(work)(chunk) for chunk in chunks)
    results: list[Result] = []
    for chunk in finished:
        results.extend(chunk)
        if len(chunks) > 1:
            progress.report(stage, len(results) / len(items))
    return results
