"""The shapes of data under which time once grew faster than the job. Each is run at N and at 10 N."""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import process_time

from askback import KnowledgeBase, Speaker
from benchmarks.common import print_table
from benchmarks.speed.world import person, town

AGENT = Speaker("bot", "agent")

Work = Callable[[], object]


def wide_table(kb: KnowledgeBase, folder: Path, columns: int) -> Work:
    header = ["name", *(f"trait {column}" for column in range(columns))]
    rows = ([person(row), *(f"kind {row * (c + 1) % 7} of {c}" for c in range(columns))] for row in range(500))
    (folder / "wide.csv").write_text("".join(",".join(row) + "\n" for row in [header, *rows]))
    return lambda: kb.load(folder / "wide.csv")


def many_files(kb: KnowledgeBase, folder: Path, files: int) -> Work:
    for file in range(files):
        facts = "".join(f"{person(20 * file + n)}\tlives in\t{town(n)}\n" for n in range(20))
        (folder / f"{file}.tsv").write_text("subject\trelation\tobject\n" + facts)
    return lambda: kb.load(folder)


def single_writes(kb: KnowledgeBase, _: Path, writes: int) -> Work:
    facts = [(person(n), "lives in", town(n // 10)) for n in range(writes)]
    return lambda: [kb.tell(fact).added for fact in facts]


def hub(kb: KnowledgeBase, _: Path, writes: int) -> Work:
    facts = [(person(n), "lives in", town(0)) for n in range(writes)]
    return lambda: [(kb.tell(fact).added, kb.ask(fact).value) for fact in facts]


def unconfirmed_facts(kb: KnowledgeBase, _: Path, count: int) -> Work:
    """An agent writes ten at a time, and asks for one of them."""
    facts = [(person(n), "lives in", town(n // 10)) for n in range(count)]

    def work() -> None:
        for start in range(0, count, 10):
            kb.tell(facts[start : start + 10], speaker=AGENT)
            assert kb.ask((facts[start][0], "lives in", None), speaker=AGENT).status == "known"

    return work


def backup(kb: KnowledgeBase, folder: Path, facts: int) -> Work:
    """Written, then restored."""
    kb.tell((person(n // 5), "visited", town(n % 997)) for n in range(facts))
    return lambda: (kb.export(folder / "backup.jsonl"), KnowledgeBase().load(folder / "backup.jsonl"))


SHAPES = {
    "Columns of a 500-row table": (wide_table, 20),
    "Files of 20 facts": (many_files, 100),
    "Single writes": (single_writes, 10_000),
    "Writes and questions at one hub": (hub, 1_000),
    "Unconfirmed facts": (unconfirmed_facts, 3_000),
    "Facts backed up and restored": (backup, 20_000),
}


def seconds(shape: Callable[[KnowledgeBase, Path, int], Work], size: int) -> float:
    """Of the processor, in a base in memory, so that the disk's speed hides nothing."""
    with KnowledgeBase() as kb, tempfile.TemporaryDirectory() as folder:
        work, start = shape(kb, Path(folder), size), process_time()
        work()
        return process_time() - start


def row(title: str) -> list[str]:
    shape, size = SHAPES[title]
    seconds(shape, min(size, 20))  # imports
    small, large = seconds(shape, size), seconds(shape, 10 * size)
    return [title, f"{size:,}", f"{small:.2f}", f"{large:.2f}", f"{large / small:.1f}"]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("shapes", nargs="*", help="a word from the title of each shape to run; by default, all")
    words = options.parse_args().shapes or [""]
    titles = [title for title in SHAPES if any(word.lower() in title.lower() for word in words)]
    print_table(["N counts", "N", "At N, s", "At 10 N, s", "Growth"], map(row, titles))


if __name__ == "__main__":
    main()
