"""Questions of one, two and three hops on MetaQA: with nothing taught, and after teaching pairs."""

import random
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import askback
from benchmarks.common import parser, print_table
from benchmarks.question_sets import film_questions, part_of_template

HOPS = (1, 2, 3)


def measure(kb: askback.KnowledgeBase, rows: list[dict]) -> list[float]:
    """Hits@1, the share of wrong answers shown as known, and the median CPU time in milliseconds."""
    right = wrong = 0
    times = []
    for row in rows:
        start = time.process_time()
        answer = kb.ask(row["question"], max_questions=0)
        times.append(1000 * (time.process_time() - start))
        is_right = str(answer.value).casefold() in {name.casefold() for name in row["answers"]}
        right += is_right
        wrong += answer.status == "known" and not is_right
    return [right / len(rows), wrong / len(rows), statistics.median(times)]


def results(data: Path, part: str, asked: int, taught: int, seed: int) -> Iterator[list[object]]:
    tests, others = {}, {}
    for hops in HOPS:
        rows = film_questions(data, hops)
        random.Random(seed).shuffle(rows)
        tests[hops] = [row for row in rows[len(rows) // 2 :] if part_of_template(row) == part][:asked]
        questions = {row["question"] for row in tests[hops]}
        others[hops] = [row for row in rows[: len(rows) // 2] if row["question"] not in questions]
    lessons = {
        "nothing": {hops: [] for hops in HOPS},
        "pairs of any template": others,
        "pairs of other templates": {
            hops: [row for row in others[hops] if part_of_template(row) != part] for hops in HOPS
        },
    }
    for title, rows in lessons.items():
        with askback.KnowledgeBase() as kb:
            kb.load(data / "text" / "metaqa" / "kb.tsv.gz")
            kb.teach((row["question"], row["answers"]) for hops in HOPS for row in rows[hops][:taught])
            for hops in HOPS:
                yield [title, hops, *measure(kb, tests[hops])]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--part", choices=["validation", "test"], default="test", help="whose templates to ask")
    arguments.add_argument("--asked", type=int, default=1000, help="questions for each number of hops")
    arguments.add_argument("--taught", type=int, default=1000, help="pairs for each number of hops")
    options = arguments.parse_args()
    rows = results(options.data, options.part, options.asked, options.taught, options.seed)
    print_table(["Taught", "Hops", "Hits@1", "Wrong, as known", "Median ms"], rows)


if __name__ == "__main__":
    main()
