"""Prints IKAI's tables, with each published row above ours."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from benchmarks.simulation import published
from benchmarks.simulation.published import GRAPHS
from benchmarks.simulation.runs import Run, table
from benchmarks.simulation.split import Split

Results = dict[Any, Any]  # runs by (graph, system); coverage and strategies by Table 8's parameters


def statistics(splits: Iterable[Split]) -> None:
    rows = []
    for split in splits:
        rows += [(split.name, "published", *published.TABLE_4[split.name]), (split.name, "here", *_statistics(split))]
    header = ["Relations, whole / base", "Entities", "Triples, with inverses", "Test relations, known / unknown"]
    header += ["Training / validation / test", "% with subject / object / both unknown"]
    table("Table 4: the data", ["Graph", "", *header], rows)


def prediction(results: Results) -> None:
    rows = []
    for graph in GRAPHS:
        for system in _played(results, "BG", "w/o PTL", "IKAI", "Default"):
            if figures := published.TABLE_5.get((graph, system)):
                rows.append((graph, f"{system}, published", *(_slashed(*pair) for pair in figures), ""))
            run = results[graph, system]
            parts = [run[(run.relation_known == r) & (run.entities_known == e)] for r in (1, 0) for e in (1, 0)]
            rows.append((graph, system, *(_slashed(p.f1, p.macro_f1) for p in (*parts, run, run[~run.linked]))))
    header = ["All known", "An entity unknown", "Relation unknown", "Both unknown", "Overall", "Ends not linked"]
    table("Table 5: F1(+) / macro-F1", ["Graph", "System", *header], rows)


def over_time(results: Results) -> None:
    rows = []
    for (graph, percent), figures in published.TABLE_6.items():
        rows.append((graph, f"{percent}%", "IKAI, published", *figures))
        for system in _played(results, "IKAI", "Default"):
            run = results[graph, system]
            run = run[: len(run) * percent // 100]
            parts = _by_novelty(run[run.links_given > 0])
            rows.append((graph, f"{percent}%", system, *(f"{part.f1:.3f} [{len(part)}]" for part in parts)))
    title = "Table 6: F1(+) [queries] where the user gave a link"
    table(title, ["Graph", "Observed", "System", "Known", "Unknown", "All"], rows)


def responses(results: Results) -> None:
    rows = []
    for (graph, response), figures in published.TABLE_7.items():
        rows.append((graph, response, "IKAI, published", *figures))
        for system in _played(results, "IKAI", "Default"):
            run = results[graph, system if response == "Yes" else f"{system}, no links"]
            rows.append((graph, response, system, *(part.f1 for part in _by_novelty(run))))
    title = "Table 7: F1(+) by whether the user gives links"
    table(title, ["Graph", "Gives links", "System", "Known", "Unknown", "All"], rows)


def strategies(results: Results) -> None:
    rows = []
    for limits, (coverage, forms) in published.TABLE_8.items():
        if limits not in results:
            return
        ours, counts = results[limits]
        found = ", ".join(f"{''.join(map(str, form))} ({count})" for form, count in counts.most_common())
        rows += [(*limits, "published", coverage, ", ".join(forms)), (*limits, "here", ours, found)]
    header = ["Limit on questions", "Paths wanted", "", "Coverage", "Strategies, as the numbers of their actions"]
    table("Table 8: strategies on wn18, commonest first", header, rows)


def questions(results: Results) -> None:
    played = (
        (graph, system, results[graph, system]) for graph in GRAPHS for system in _played(results, "IKAI", "Default")
    )
    rows = ((graph, system, len(run), run.coverage, run.questions.mean()) for graph, system, run in played)
    table("Questions a query", ["Graph", "System", "Queries", "Coverage", "Questions a query"], rows)


def times(seconds: Iterable[tuple[str, float, float]]) -> None:
    rows = (
        (
            graph,
            f"{1000 * published.SECONDS[graph]:.0f}",
            f"{1000 * slow:.0f}",
            f"{1000 * fast:.1f}",
            f"{slow / fast:.0f}x",
        )
        for graph, slow, fast in seconds
    )
    table("Mean ms a query, learning included", ["Graph", "IKAI, published", "IKAI", "Default", "Faster by"], rows)


def _played(results: Results, *systems: str) -> list[str]:
    return [system for system in systems if (GRAPHS[0], system) in results]


def _statistics(split: Split) -> list[str]:
    asked = {relation for (_, relation, _), _ in split.queries}
    unknown = Counter((s not in split.entities, o not in split.entities) for (s, _, o), _ in split.queries)
    counts = [
        (len({fact[1] for fact in split.whole}), len(split.relations)),
        (len({end for fact in split.whole for end in fact[::2]}), len(split.entities)),
        (2 * len(split.whole), 2 * len(split.base)),
        (len(asked & split.relations), len(asked - split.relations)),
        (len(split.training), len(split.validation), len(split.queries)),
    ]
    shares = (100 * unknown[ends] / len(split.queries) for ends in [(True, False), (False, True), (True, True)])
    return [*(" / ".join(f"{n:,}" for n in row) for row in counts), " / ".join(f"{share:.1f}" for share in shares)]


def _by_novelty(run: Run) -> list[Run]:
    known = run.relation_known & run.entities_known
    return [run[known], run[~known], run]


def _slashed(*figures: float) -> str:
    return " / ".join(f"{figure:.3f}" for figure in figures)
