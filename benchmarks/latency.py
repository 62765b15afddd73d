"""The time of one answer, with its evidence, on a trained graph in a file."""

import argparse
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import askback
from benchmarks import common

CALLS, WARM_UP = 1000, 20


def timed(name: str, call: Callable[..., object], cases: list[tuple]) -> list[object]:
    times = []
    for case in cases:
        began, began_cpu = time.perf_counter(), time.process_time()
        call(*case)
        times.append((time.perf_counter() - began, time.process_time() - began_cpu))
    percentiles = 1000 * np.percentile(times[WARM_UP:], [50, 99], axis=0)
    return [name, *(f"{milliseconds:.1f}" for milliseconds in percentiles.T.ravel())]


def rows(arguments: argparse.Namespace, kb: askback.KnowledgeBase) -> Iterator[list[object]]:
    folder, chance = arguments.data / "kg" / arguments.graph, random.Random(arguments.seed)
    kb.load(folder / "train.tsv.gz", names=[folder / "entities.tsv.gz", folder / "relations.tsv.gz"])
    if kb.needs_training():
        kb.train(seed=arguments.seed)
    test = common.read_tsv(folder / "test.tsv.gz")
    test = chance.sample(test, min(len(test), CALLS))
    patterns = [((s, r, None) if chance.random() < 0.5 else (None, r, o),) for s, r, o in test]
    yield timed("`predict`, top 10", kb.predict, patterns)
    yield timed("`predict`, top 200", lambda pattern: kb.predict(pattern, top=200), patterns[:200])
    yield timed("Yes/no `ask`", kb.ask, [(triple,) for triple in test])

    def tell_and_predict(name: str, told: tuple, relation: str) -> None:
        kb.tell((name, *told[1:]))
        kb.predict((name, relation, None))

    facts = [kb.facts((subject, None, None)) for subject, _, _ in test[:300]]
    cases = [
        (f"new {time.time_ns()} {n}", chance.choice(f), chance.choice(f).relation) for n, f in enumerate(facts) if f
    ]
    yield timed("`tell` about a new entity, durably, then `predict` for it", tell_and_predict, cases)


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--graph", default="fb15k-237")
    parser.add_argument("--base", type=Path, help="keep the trained base here, for another run")
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        askback.KnowledgeBase(arguments.base or Path(folder) / "latency.kb") as kb,
    ):
        common.print_table(["Milliseconds", "Median", "p99", "CPU median", "CPU p99"], rows(arguments, kb))


if __name__ == "__main__":
    main()
