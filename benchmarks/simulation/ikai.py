"""IKAI's Tables 4 to 8: as published, as reproduced, and with the default engine on the same queries."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from joblib import Parallel, delayed

from askback.english.encoder import encode
from askback.papers.ikai import VARIANTS, Settings
from benchmarks import common
from benchmarks.simulation import curves, published, runs, split, tables
from benchmarks.simulation.published import GRAPHS
from benchmarks.simulation.runs import Run
from benchmarks.simulation.split import Split
from benchmarks.simulation.user import Mode, User

SYSTEMS: dict[str, tuple[str | None, Mode]] = {
    "IKAI": ("ikai", "strict"),
    "BG": ("ikai-bg", "strict"),
    "w/o PTL": ("ikai-no-ptl", "strict"),
    "IKAI, no links": ("ikai", "examples only"),
    "Default": (None, "strict"),
    "Default, no links": (None, "examples only"),
}
# Which actions are taken hardly depends on how well the LSTM is trained, so Table 8 uses a token one.
TOKEN = Settings(dimensions=8, sample=4, initial_epochs=0)


class Job(NamedTuple):
    data: Path
    graph: str
    seed: int
    queries: int | None
    device: str
    folder: Path

    def prepared(self, system: str) -> Path:
        return self.folder / f"{self.graph} {system}.kb"

    def split(self) -> Split:
        parts = split.make(self.data, self.graph, self.seed)
        return replace(parts, queries=parts.queries[: self.queries])


def run_system(job: Job, system: str) -> Run:
    parts, (variant, mode) = job.split(), SYSTEMS[system]
    if variant is None:
        runs.prepare_default(parts, job.prepared(system), job.seed)
        return runs.play_default(parts, job.prepared(system), mode, job.seed)
    settings = replace(VARIANTS[variant], seed=job.seed, device=job.device)
    return runs.play_ikai(parts, settings, encode, User(parts.user, mode, job.seed))[0]


def run_strategies(job: Job, limit: int, enough: int) -> tuple[float, Counter[tuple[int, ...]]]:
    parts, settings = job.split(), replace(TOKEN, enough_paths=enough, seed=job.seed)
    run, engine = runs.play_ikai(parts, settings, encode, User(parts.user, "strict", job.seed), max_questions=limit)
    return run.coverage, engine.strategies


def time_alone(job: Job, timed: int) -> tuple[float, float]:
    """The seconds of a query to IKAI and to the default engine, with nothing else running."""
    parts, prepared = split.make(job.data, job.graph, job.seed), job.prepared("Default")
    if not prepared.exists():
        runs.prepare_default(parts, prepared, job.seed)
    default = runs.play_default(parts, prepared, "strict", job.seed)
    parts.queries = parts.queries[:timed]
    settings = Settings(seed=job.seed, device=job.device, initial_epochs=0)
    ikai, _ = runs.play_ikai(parts, settings, encode, User(parts.user, "strict", job.seed))
    return float(ikai.seconds.mean()), float(default.seconds.mean())


def reproduce(jobs: dict[str, Job], at_a_time: int, plot: Path | None, *, default_only: bool) -> None:
    systems = [system for system, (variant, _) in SYSTEMS.items() if not (default_only and variant)]
    calls = {(graph, system): delayed(run_system)(job, system) for graph, job in jobs.items() for system in systems}
    if not default_only:
        calls |= {limits: delayed(run_strategies)(jobs["wn18"], *limits) for limits in published.TABLE_8}
    results = dict(zip(calls, Parallel(at_a_time)(calls.values()), strict=True))
    tables.statistics(split.make(job.data, graph, job.seed) for graph, job in jobs.items())
    for show in (tables.prediction, tables.over_time, tables.responses, tables.strategies, tables.questions):
        show(results)
    if plot:
        curves.plot({key: run for key, run in results.items() if key[1] in ("IKAI", "Default")}, plot)


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--queries", type=int, help="only the first so many of each shuffled stream")
    parser.add_argument("--device", default="cpu", help="for the LSTM")
    parser.add_argument("--jobs", type=int, default=1, help="runs at a time")
    parser.add_argument("--timed", type=int, default=100, help="queries to time IKAI on; its cost hardly changes")
    parser.add_argument("--time-only", action="store_true")
    parser.add_argument("--default-only", action="store_true", help="leave out the paper's systems, which are slow")
    parser.add_argument("--plot", type=Path, help="draw the learning curves in this image file")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        jobs = {g: Job(options.data, g, options.seed, options.queries, options.device, Path(folder)) for g in GRAPHS}
        if not options.time_only:
            reproduce(jobs, options.jobs, options.plot, default_only=options.default_only)
        tables.times((graph, *time_alone(job, options.timed)) for graph, job in jobs.items())


if __name__ == "__main__":
    main()
