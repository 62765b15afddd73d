"""The default engine with the simulated user: accuracy, coverage and the questions that they cost."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from joblib import Parallel, delayed

from askback.values import CONFIDENCE, MAX_QUESTIONS
from benchmarks import common
from benchmarks.simulation import curves, runs, split
from benchmarks.simulation.runs import Run
from benchmarks.simulation.user import Mode

USERS: tuple[Mode, ...] = ("strict", "open")
LIMITS = (1, MAX_QUESTIONS)
FIFTHS = 5

Plan = tuple[Mode, int, float]  # the user, the limit on questions, the confidence
Results = dict[str, dict[Plan, Run]]


def measure(data: Path, name: str, seed: int, plans: list[Plan]) -> dict[Plan, Run]:
    parts = split.make(data, name, seed)
    with TemporaryDirectory() as folder:
        prepared = Path(folder, "prepared.kb")
        runs.prepare_default(parts, prepared, seed)
        return {
            (user, limit, confidence): runs.play_default(
                parts, prepared, user, seed, max_questions=limit, confidence=confidence
            )
            for user, limit, confidence in plans
        }


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--graphs", nargs="+", default=["fb15k", "wn18", "fb15k-237", "wn18rr"])
    parser.add_argument("--jobs", type=int, default=1, help="graphs at a time")
    parser.add_argument("--quick", action="store_true", help="the first two tables only")
    parser.add_argument("--plot", type=Path, help="draw the learning curves in this image file")
    options = parser.parse_args()
    plans: list[Plan] = [(user, MAX_QUESTIONS, 0.5) for user in USERS]
    if not options.quick:
        plans += [("silent", 0, 0.5), *((user, limit, 0.5) for user in USERS for limit in LIMITS[:-1])]
        plans += [(user, MAX_QUESTIONS, CONFIDENCE) for user in USERS]
    measured = Parallel(options.jobs)(delayed(measure)(options.data, g, options.seed, plans) for g in options.graphs)
    results = dict(zip(options.graphs, measured, strict=True))
    _overall(results)
    _over_time(results)
    if options.plot:
        curves.plot({(name, f"{user} user"): run for name, user, run in _each(results)}, options.plot)
    if not options.quick:
        _by_limit(results)
        _at_default_confidence(results)


def _each(results: Results, confidence: float = 0.5) -> Iterator[tuple[str, Mode, Run]]:
    return ((name, user, by[user, MAX_QUESTIONS, confidence]) for name, by in results.items() for user in USERS)


def _overall(results: Results) -> None:
    header = ["Graph", "User", "Queries", "Macro-F1", "F1(+)", "Coverage", "Questions a query", "ms a query"]
    runs.table(
        "Confidence 0.5",
        [*header, "Macro-F1, ends not linked (true queries)"],
        (
            (name, user, len(run), run.macro_f1, run.f1, run.coverage, run.questions.mean(), *runs.cost_and_hard(run))
            for name, user, run in _each(results)
        ),
    )


def _over_time(results: Results) -> None:
    def cell(part: Run) -> str:
        return f"{part.questions.sum() / part.answered.sum():.2f} ({part.macro_f1:.2f})"

    runs.table(
        "Questions for each answer (and macro-F1), by fifth of the queries",
        ["Graph", "User", "1st", "2nd", "3rd", "4th", "5th"],
        (
            (name, user, *(cell(run[part]) for part in np.array_split(np.arange(len(run)), FIFTHS)))
            for name, user, run in _each(results)
        ),
    )


def _by_limit(results: Results) -> None:
    def cell(run: Run) -> str:
        return f"{run.macro_f1:.3f} ({run.questions.mean():.2f})"

    runs.table(
        "Macro-F1 (and questions a query), by the limit on questions",
        ["Graph", "User", "0", *map(str, LIMITS)],
        (
            (name, user, cell(by["silent", 0, 0.5]), *(cell(by[user, limit, 0.5]) for limit in LIMITS))
            for name, by in results.items()
            for user in USERS
        ),
    )


def _at_default_confidence(results: Results) -> None:
    runs.table(
        f"Confidence {CONFIDENCE}, the default",
        ["Graph", "User", "Accuracy of the answers", "Coverage", "Questions a query"],
        (
            (name, user, run.accuracy, run.coverage, run.questions.mean())
            for name, user, run in _each(results, CONFIDENCE)
        ),
    )


if __name__ == "__main__":
    main()
