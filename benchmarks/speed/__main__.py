"""Every feature through every interface, on generated graphs of three sizes. With --data, the peers run too."""

import argparse
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from time import perf_counter

import askback
from benchmarks.common import print_table
from benchmarks.speed import world
from benchmarks.speed.interfaces import ASKBACK, INTERFACES

CALLS, SECONDS = 25, 2.0  # a feature is called this many times, or for this long
PEERS = {"mcp_memory": True, "transe": find_spec("pykeen") is not None}  # and whether each can run here


def seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def typical(call: Callable[[int], object]) -> float:
    """The median, in milliseconds, of the calls after the first, which may load a model."""
    call(0)
    times: list[float] = []
    while len(times) < CALLS and sum(times) < SECONDS:
        times.append(seconds(lambda: call(len(times) + 1)))
    return 1000 * median(times)


def build(file: Path, base: Path) -> list[str]:
    """In a process of its own, so that its peak memory is its own."""
    with askback.KnowledgeBase(base) as kb:
        loading = seconds(lambda: kb.load(file))
        training = seconds(kb.train)
        facts = kb.stats()["facts"]
    opening = seconds(lambda: askback.KnowledgeBase(base).close())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return [f"{facts:,}", f"{facts / loading:,.0f}", f"{training:.1f}", f"{opening:.2f}", f"{peak:.2f}"]


def measure(size: int, seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file, base = Path(folder) / "world.tsv", Path(folder) / "world.kb"
        world.write(file, size, seed)
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            from benchmarks.speed.__main__ import build  # by a name that the other process can import

            built = process.submit(build, file, base).result()
        print()
        print_table(["Facts", "Loaded a second", "Training, s", "Opening, s", "Peak memory, GB"], [built])
        table: dict[str, dict[str, str]] = {}
        for interface, connect in INTERFACES.items():
            with connect(base) as calls:
                for feature, call in calls.items():
                    table.setdefault(feature, {})[interface] = f"{typical(call):,.1f}"
    print()
    rows = ([feature, *(times.get(interface, "") for interface in INTERFACES)] for feature, times in table.items())
    print_table(["Median, ms", *INTERFACES], rows)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--facts", type=int, nargs="*", default=[1000, 270_000, 3_000_000])
    options.add_argument("--data", type=Path, help="the data folder, for the comparisons with peers")
    options.add_argument("--seed", type=int, default=0)
    arguments = options.parse_args()
    starts = {"askback --help": [*ASKBACK, "--help"], "import askback": [sys.executable, "-c", "import askback"]}
    times = [typical(lambda _, c=c: subprocess.run(c, check=True, capture_output=True)) for c in starts.values()]
    print_table(["From a cold process", "ms"], zip(starts, map(round, times), strict=True))
    for size in arguments.facts:
        measure(size, arguments.seed)
    for peer in filter(PEERS.get, PEERS) if arguments.data else ():
        print(flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{peer}", "--data", arguments.data], check=True)


if __name__ == "__main__":
    main()
