"""How long a question takes: a new one on FB15k, one whose wording has been met, and a cold process's first."""

import compileall
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import askback
from benchmarks import question_sets
from benchmarks.common import parser, print_table, read_tsv

COLD = "import askback, sys; assert askback.KnowledgeBase(sys.argv[1]).ask('Who manages Ann?').value == 'Bo'"


def median(kb: askback.KnowledgeBase, questions: Iterable[str]) -> float:
    times = []
    for question in questions:
        start = time.perf_counter()
        kb.ask(question, max_questions=0)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def results(data: Path, seed: int) -> Iterator[list[object]]:
    names = dict(row[:2] for row in read_tsv(data / "kg" / "fb15k" / "entities.tsv.gz"))
    born = [names[s] for s, relation, _ in question_sets.graph_facts(data, "fb15k") if relation.endswith("_of_birth")]
    with question_sets.graph_base(data, "fb15k") as kb:
        yield ["WebQuestions", median(kb, (row["question"] for row in question_sets.web_questions(data, "test")))]
        again = (f"Where was {name} born?" for name in random.Random(seed).sample(born, 200))
        yield ["One wording, of 200 people", median(kb, again)]
    compileall.compile_dir(Path(askback.__file__).parent, quiet=1)  # as installing it does
    with tempfile.TemporaryDirectory() as folder:
        with askback.KnowledgeBase(path := Path(folder, "base.db")) as kb:
            kb.tell([("Ann", "manager", "Bo"), ("Bo", "city", "Cork")])
        times = []
        for _ in range(5):
            start = time.perf_counter()
            subprocess.run([sys.executable, "-c", COLD, path], check=True)
            times.append(1000 * (time.perf_counter() - start))
        yield ["A new process, on a small base", statistics.median(times)]


def main() -> None:
    options = parser(__doc__).parse_args()
    print_table(["Question", "Median ms"], results(options.data, options.seed))


if __name__ == "__main__":
    main()
