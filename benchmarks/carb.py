"""Open information extraction on CaRB, scored by the rule of its default matcher.

python -m benchmarks.carb --data DIR [--part tune]
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import askback
from benchmarks.common import parser, print_table, read_jsonl

FORMS_OF_BE = {"be", "is", "am", "are", "was", "were", "been", "being"}
SAYING = ("said", "told", "added", "adds", "says")


class Tuple(NamedTuple):
    relation: str
    arguments: Sequence[str]
    confidence: float = 1.0


Tuples = dict[str, list[Tuple]]  # by sentence


def overlap(gold: str, predicted: str) -> int:
    return (Counter(gold.split()) & Counter(predicted.split())).total()


def binary(arguments: Sequence[str]) -> list[str]:
    return [arguments[0], " ".join(arguments[1:])] if len(arguments) > 2 else list(arguments)


def match_in_order(gold: Tuple, relation: str, arguments: list[str]) -> tuple[float, float]:
    expected = binary(gold.arguments)
    shared = overlap(gold.relation, relation)
    unmatched = Counter(relation.split()) - Counter(gold.relation.split())
    shared += "be" in unmatched and not FORMS_OF_BE.isdisjoint(gold.relation.split())
    if not shared or len(arguments) < len(expected):
        return 0.0, 0.0
    arguments = arguments[: len(expected)]
    shared += sum(map(overlap, expected, arguments))
    predicted_words, gold_words = (
        " ".join(slots).split() for slots in ([relation, *arguments], [gold.relation, *expected])
    )
    return shared / len(predicted_words), shared / len(gold_words)


def match(gold: Tuple, predicted: Tuple) -> tuple[float, float]:
    """Precision and recall of one prediction against one gold tuple."""
    arguments = binary(predicted.arguments)
    orders = [arguments, arguments[::-1]] if any(verb in gold.relation for verb in SAYING) else [arguments]
    return max(match_in_order(gold, predicted.relation, order) for order in orders)


def one_to_one(precisions: list[list[float]]) -> float:
    """The sum over a greedy pairing of rows and columns."""
    cells = sorted(
        (-value, row, column) for row, values in enumerate(precisions) for column, value in enumerate(values)
    )
    rows, columns, total = set(), set(), 0.0
    for value, row, column in cells:
        if row not in rows and column not in columns:
            rows.add(row)
            columns.add(column)
            total -= value
    return total


def curve(gold: Tuples, predicted: Tuples) -> Iterator[tuple[float, float]]:
    """Precision and recall at each threshold of confidence, from the lowest."""
    scores = {text: [[match(g, p) for p in predicted.get(text, [])] for g in tuples] for text, tuples in gold.items()}
    for threshold in sorted({p.confidence for text in gold for p in predicted.get(text, [])}):
        precision = recall = kept = 0.0
        for text, table in scores.items():
            columns = [i for i, p in enumerate(predicted.get(text, [])) if p.confidence >= threshold]
            kept += len(columns)
            recall += sum(max((row[i][1] for i in columns), default=0) for row in table)
            precision += one_to_one([[row[i][0] for i in columns] for row in table])
        yield precision / kept, recall / sum(map(len, gold.values()))


def score(gold: Tuples, predicted: Tuples) -> tuple[float, float, float, float]:
    """Precision, recall and F1 at the best threshold, and the area under the curve."""
    points = list(curve(gold, predicted))
    precision, recall = max(points, key=lambda point: point[0] * point[1] / (sum(point) or 1))
    following = [*points[1:], (1.0, 0.0)]
    area = sum((r - next_r) * (p + next_p) / 2 for (p, r), (next_p, next_r) in zip(points, following, strict=True))
    return precision, recall, 2 * precision * recall / (precision + recall), area


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--part", choices=["report", "tune"], default="report", help="odd or even lines")
    options = arguments.parse_args()
    rows = read_jsonl(options.data / "text/carb/dev.jsonl.gz")
    everything = {row["sentence"]: [Tuple(t["relation"], t["args"]) for t in row["tuples"]] for row in rows}
    part = {row["sentence"]: everything[row["sentence"]] for row in rows[options.part == "report" :: 2]}
    peer: Tuples = defaultdict(list)
    for row in read_jsonl(options.data / "text/carb/dev-openie5.jsonl.gz"):
        peer[row["sentence"]].append(Tuple(row["relation"], row["args"], row["confidence"]))
    ours = {
        text: [
            Tuple(found.relation, [found.subject, found.object], found.confidence) for found in askback.extract(text)
        ]
        for text in (everything if options.part == "report" else part)
    }
    runs = [("askback", f"{options.part} half", part, ours), ("OpenIE 5", f"{options.part} half", part, peer)]
    if options.part == "report":
        runs += [("askback", "all", everything, ours), ("OpenIE 5", "all", everything, peer)]
    print_table(
        ["System", "Part", "Sentences", "Precision", "Recall", "F1", "Area"],
        ([system, name, len(gold), *score(gold, predicted)] for system, name, gold, predicted in runs),
    )


if __name__ == "__main__":
    main()
