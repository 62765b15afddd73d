"""How long a known answer takes while something long is going on."""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from askback import KnowledgeBase
from benchmarks.common import print_table
from benchmarks.speed import world
from benchmarks.speed.interfaces import ASKBACK

PAUSE = 0.005  # seconds between questions


def latencies(kb: KnowledgeBase, work: Callable[[], object]) -> list[str]:
    times: list[float] = []
    with ThreadPoolExecutor(1) as thread:
        job = thread.submit(work)
        for is_last in iter(job.done, None):  # one more at the end, which has to catch up with what was stored
            start = time.perf_counter()
            assert kb.ask((world.person(len(times) % 100), "was born in", None)).status == "known"
            times.append(1000 * (time.perf_counter() - start))
            if is_last:
                break
            time.sleep(PAUSE)
        job.result()
    return [f"{len(times):,}", *(f"{value:,.1f}" for value in np.percentile(times, [50, 99, 100]))]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--facts", type=int, default=270_000)
    facts = options.parse_args().facts
    with tempfile.TemporaryDirectory() as name, KnowledgeBase(base := Path(name) / "world.kb") as kb:
        first, second = Path(name) / "first.tsv", Path(name) / "second.tsv"
        world.write(first, facts, seed=0)
        world.write(second, facts, seed=1)
        kb.load(first)
        kb.ask((world.person(0), "was born in", None))
        jobs: dict[str, Callable[[], object]] = {
            "Nothing": lambda: time.sleep(2),
            "`doubts`, on another thread": kb.doubts,
            "A training, on another thread": lambda: kb.train(seconds=10),
            "A load of as many again, by another process": lambda: subprocess.run(
                [*ASKBACK, "load", base, second, "--reload", "append", "--no-train"], check=True, capture_output=True
            ),
        }
        rows = ([title, *latencies(kb, job)] for title, job in jobs.items())
        print_table(["While this runs", "Questions", "Median, ms", "p99, ms", "Slowest, ms"], rows)


if __name__ == "__main__":
    main()
