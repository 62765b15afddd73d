"""Questions of one, two and three hops on MetaQA: with nothing taught, and after teaching pairs."""

import random
import statistics
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

import askback
from benchmarks.common import parser, print_table, read_jsonl

HOPS = (1, 2, 3)


def part_of(row: dict) -> str:
    """Each template belongs wholly to one part."""
    template = row["question"].replace(row["topic"], "X", 1)
    return "report" if zlib.crc32(template.encode()) % 2 else "tune"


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


def results(folder: Path, part: str, asked: int, taught: int, seed: int) -> Iterator[list[object]]:
    tests, others = {}, {}
    for hops in HOPS:
        rows = read_jsonl(folder / f"dev-{hops}hop.jsonl.gz")
        random.Random(seed).shuffle(rows)
        tests[hops] = [row for row in rows[len(rows) // 2 :] if part_of(row) == part][:asked]
        questions = {row["question"] for row in tests[hops]}
        others[hops] = [row for row in rows[: len(rows) // 2] if row["question"] not in questions]
    lessons = {
        "nothing": {hops: [] for hops in HOPS},
        "pairs of any template": others,
        "pairs of other templates": {hops: [row for row in others[hops] if part_of(row) != part] for hops in HOPS},
    }
    for title, rows in lessons.items():
        with askback.KnowledgeBase() as kb:
            kb.load(folder / "kb.tsv.gz")
            kb.teach((row["question"], row["answers"]) for hops in HOPS for row in rows[hops][:taught])
            for hops in HOPS:
                yield [title, hops, *measure(kb, tests[hops])]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--part", choices=["tune", "report"], default="report", help="whose templates to ask")
    arguments.add_argument("--asked", type=int, default=1000, help="questions for each number of hops")
    arguments.add_argument("--taught", type=int, default=1000, help="pairs for each number of hops")
    options = arguments.parse_args()
    rows = results(options.data / "text" / "metaqa", options.part, options.asked, options.taught, options.seed)
    print_table(["Taught", "Hops", "Hits@1", "Wrong, as known", "Median ms"], rows)


if __name__ == "__main__":
    main()
