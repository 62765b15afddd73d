"""How fast passages of 100 words load, and how fast a large base is searched and quoted."""

import argparse
import random
import resource
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np

import askback
from askback.entries import Kind
from askback.formats.documents import Passage, sentences
from askback.qa.quoting import quote
from askback.search import vectors
from askback.search.corpus import worded
from benchmarks import common
from benchmarks.search.baselines import Baselines

WORDS = 100


def passages(paragraphs: list[Any], count: int, seed: int) -> Iterator[tuple[int, Passage]]:
    """Each paragraph again and again, its sentences in a new order, filled up or cut down with those of others."""
    chance, split = random.Random(seed), [sentences.split(" ".join(one["paragraph"].split())) for one in paragraphs]
    for number in islice(cycle(range(len(split))), count):
        own = [*chance.sample(split[number], len(split[number])), *chance.choice(split), *chance.choice(split)]
        yield number, Passage(" ".join(" ".join(own).split()[:WORDS]), (paragraphs[number]["title"],))


def loading(paragraphs: list[Any], arguments: argparse.Namespace, folder: Path) -> Iterator[list[str]]:
    made = [passage for _, passage in passages(paragraphs, arguments.load, arguments.seed)]
    (folder / "large.md").write_text(
        "".join(f"# {one.headings[0]}\n\n{one.text}\n\n" for one in made), encoding="utf-8"
    )
    (folder / "small.md").write_text("Nora lives in Cork.", encoding="utf-8")
    with askback.KnowledgeBase(folder / "loaded.kb") as kb:
        yield ["A first sentence, with the models' start", _timed(kb.load, folder / "small.md")]
        start, cpu = time.perf_counter(), time.process_time()
        count = kb.load(folder / "large.md").passages
        rates = count / (time.perf_counter() - start), count / (time.process_time() - cpu)
        yield [f"Loading {count:,} passages", "{:.0f} a second; {:.0f} a CPU-second".format(*rates)]
        yield ["Loading them again, unchanged", _timed(kb.load, folder / "large.md")]


def searching(paragraphs: list[Any], arguments: argparse.Namespace, folder: Path) -> Iterator[list[str]]:
    """Only one passage of each paragraph is encoded. The others get its vector, with a little noise."""
    made = list(passages(paragraphs, arguments.search, arguments.seed))
    encoded = vectors.encode([worded(one.headings, one.text) for _, one in made[: len(paragraphs)]])
    noise = np.random.default_rng(arguments.seed)
    with askback.KnowledgeBase(folder / "searched.kb") as kb:
        with kb.writing() as draft:
            ids = [draft.add(Kind.PASSAGE, *passage.texts()) for _, passage in made]
        rows = (np.frombuffer(encoded[number], np.int8) * 0.9 + noise.uniform(-9, 9, 384) for number, _ in made)
        with kb.parts() as parts:
            vectors.save(parts.records, {id: row.astype(np.int8).tobytes() for id, row in zip(ids, rows, strict=True)})
    asked = [one["question"] for paragraph in paragraphs for one in paragraph["questions"] if one["answers"]]
    first, *asked = random.Random(arguments.seed).sample(asked, 101)
    with askback.KnowledgeBase(folder / "searched.kb") as kb:
        yield [f"The first search of {len(made):,} passages, on opening the base", _timed(kb.search, first)]
        yield ["Search: median; 95th percentile", _latency(kb.search, asked)]
        with kb.parts() as parts:
            yield ["Quoting", _latency(lambda question: quote(parts.index, question, None), asked[:50])]
    yield ["Peak memory", f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB"]
    alone = Baselines([passage.text for _, passage in made])
    yield ["BM25 alone", _latency(lambda question: alone.by_words(question, 10), asked)]


def _seconds(call: Callable[[Any], object], argument: object) -> float:
    start = time.perf_counter()
    call(argument)
    return time.perf_counter() - start


def _timed(call: Callable[[Any], object], argument: object) -> str:
    return f"{_seconds(call, argument):.2f} s"


def _latency(call: Callable[[str], object], questions: list[str]) -> str:
    return "{:.0f} ms; {:.0f} ms".format(*1000 * np.percentile([_seconds(call, one) for one in questions], [50, 95]))


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--load", type=int, default=2_000, help="passages to load; 0 to skip that")
    parser.add_argument("--search", type=int, default=50_000, help="passages to search; 0 to skip that")
    arguments = parser.parse_args()
    paragraphs = common.read_jsonl(arguments.data / "text" / "squad" / "articles.jsonl.gz")
    steps = [step for step, count in [(loading, arguments.load), (searching, arguments.search)] if count]
    with tempfile.TemporaryDirectory() as folder:
        common.print_table(
            ["What", "Took"], (row for step in steps for row in step(paragraphs, arguments, Path(folder)))
        )


if __name__ == "__main__":
    main()
