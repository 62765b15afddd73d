"""Learning curves: how well it answers, and how much it asks, as the queries go by. Needs `pip install matplotlib`."""

from collections.abc import Mapping
from pathlib import Path

from benchmarks.simulation.runs import Run

WINDOW, POINTS = 400, 60  # queries behind each point; points on each curve

MEASURES = {
    "Macro-F1": lambda run: run.macro_f1,
    "Coverage": lambda run: run.coverage,
    "Questions for each answer": lambda run: run.questions.sum() / max(1, run.answered.sum()),
}


def plot(runs: Mapping[tuple[str, str], Run], path: Path) -> None:
    """A row for each graph, and a curve for each system or user. `runs` are keyed by those two."""
    from matplotlib.figure import Figure

    graphs = list(dict.fromkeys(graph for graph, _ in runs))
    figure = Figure((11, 0.4 + 2.6 * len(graphs)), layout="constrained")
    rows = dict(zip(graphs, figure.subplots(len(graphs), len(MEASURES), squeeze=False), strict=True))
    for (graph, label), run in runs.items():
        window = min(WINDOW, max(1, len(run) // 2))
        ends = range(window, len(run) + 1, max(1, len(run) // POINTS))
        for axes, (name, measure) in zip(rows[graph], MEASURES.items(), strict=True):
            axes.plot(ends, [measure(run[end - window : end]) for end in ends], label=label)
            axes.set(title=f"{graph}: {name}", xlabel=f"Queries so far; each point is the last {window}")
    for row in rows.values():
        row[0].legend()
    figure.savefig(path, dpi=90)
