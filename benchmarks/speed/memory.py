"""The peak memory of one large load, by the command line with its defaults."""

import argparse
import resource
import subprocess
import tempfile
from pathlib import Path

from benchmarks.common import print_table
from benchmarks.speed import world
from benchmarks.speed.interfaces import ASKBACK


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--facts", type=int, default=7_000_000)
    facts = options.parse_args().facts
    with tempfile.TemporaryDirectory() as name:
        file, base = Path(name) / "world.tsv", Path(name) / "world.kb"
        world.write(file, facts, seed=0)
        subprocess.run([*ASKBACK, "load", base, file], check=True, capture_output=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    row = [f"{facts:,}", f"{used.ru_utime + used.ru_stime:.1f}", f"{used.ru_maxrss / 1e6:.2f}"]
    print_table(["Rows", "Processor, s", "Peak memory, GB"], [row])


if __name__ == "__main__":
    main()
