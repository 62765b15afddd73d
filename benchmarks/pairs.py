"""Teaches SQuAD and some small FAQs, then asks taught, reworded, untaught and other-part questions."""

import csv
import json
import random
import re
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import cycle, groupby, islice
from pathlib import Path
from typing import NamedTuple

import askback
from benchmarks import common

QUESTIONS = Path(__file__).parent / "questions"


class Case(NamedTuple):
    question: str
    answer: str | None  # None if there is no right answer
    taught_as: str | None = None


class Faq(NamedTuple):
    pairs: list[tuple[str, str]]
    same: list[Case]  # rewordings
    different: list[Case]  # near misses, which it cannot answer


class Result(NamedTuple):
    case: Case
    outcome: str  # right, wrong, offered (its taught question is among the choices) or unknown
    given: str
    seconds: float


def words(text: str) -> list[str]:
    """As SQuAD's scorer normalises an answer."""
    return [word for word in re.sub(r"[^\w\s]", "", text.lower()).split() if word not in ("a", "an", "the")]


def is_right(given: str, expected: str | None, *, exactly: bool = False) -> bool:
    """Unless `exactly`, a token F1 of one half will do: "Lourdes" for "Lourdes, France"."""
    if expected is None:
        return False
    ours, theirs = words(given), words(expected)
    shared = (Counter(ours) & Counter(theirs)).total()
    return ours == theirs or (not exactly and 4 * shared >= len(ours) + len(theirs))


def ask(kb: askback.KnowledgeBase, case: Case, *, exactly: bool = False) -> Result:
    start = time.perf_counter()
    answer = kb.ask(case.question)
    seconds = time.perf_counter() - start
    if answer.status == "unknown":
        is_offered = any(case.taught_as in question.options for question in answer.questions)
        return Result(case, "offered" if is_offered else "unknown", "", seconds)
    said = [{True: "yes", False: "no"}.get(value, value) for value in answer.values]
    readings = [said[0], " and ".join(said)]
    is_good = any(is_right(given, case.answer, exactly=exactly) for given in readings)
    return Result(case, "right" if is_good else "wrong", answer.text, seconds)


def written(name: str, half: str) -> list[dict[str, str]]:
    with (QUESTIONS / name).open(encoding="utf-8", newline="") as lines:
        return [row for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE) if row["half"] == half]


def reworded(squad: list[dict], half: str) -> list[Case]:
    pairs = {pair["id"]: pair for pair in squad}
    rows = written("reworded.tsv", half)
    return [Case(row["question"], pairs[row["id"]]["answer"], pairs[row["id"]]["question"]) for row in rows]


def other_parts(squad: list[dict], half: str) -> list[Case]:
    """The expected answer is a span of the pair's question."""
    questions = {pair["id"]: pair["question"] for pair in squad}
    rows = written("other-part.tsv", half)
    return [Case(row["question"], questions[row["id"]][int(row["start"]) : int(row["end"])]) for row in rows]


def sample(pairs: list[dict], count: int, seed: int) -> list[Case]:
    return [Case(pair["question"], pair["answer"]) for pair in random.Random(seed).sample(pairs, count)]


def untaught(squad: list[dict], half: str) -> list[dict]:
    """half.kb has the even rows."""
    return squad[1::4] if half == "tune" else squad[3::4]


def faqs(half: str) -> Iterator[Faq]:
    rows = map(json.loads, (QUESTIONS / "faqs.jsonl").read_text(encoding="utf-8").splitlines())
    for _, group in groupby((row for row in rows if row["half"] == half), key=lambda row: row["faq"]):
        faq = list(group)
        yield Faq(
            [(row["question"], row["answer"]) for row in faq],
            [Case(question, row["answer"], row["question"]) for row in faq for question in row["reworded"]],
            [Case(question, None) for row in faq for question in row["untaught"]],
        )


@cache
def banking_rows(data: Path) -> list[dict]:
    return common.read_jsonl(data / "text" / "banking77" / "train.jsonl.gz")


@cache
def training_intents(data: Path) -> list[str]:
    """The third of Banking77's intents that the paraphrase network is fitted to. No question of theirs is asked."""
    return sorted({row["intent"] for row in banking_rows(data)})[::3]


def banking(data: Path, half: str, shots: int, count: int, seed: int, *, named: bool = False) -> Faq:
    """Four fifths of the 77 intents, each from some examples. Unless `named`, the answers say nothing."""
    draw, groups = random.Random(seed), defaultdict(list)
    for row in banking_rows(data)[half == "report" :: 2]:
        groups[row["intent"]].append(row["question"].strip())
    taught = draw.sample(sorted(groups), round(0.8 * len(groups)))
    answers = {name: name.replace("_", " ") if named else f"Answer{at}" for at, name in enumerate(taught)}
    pairs = [(question, answers[name]) for name in taught for question in draw.sample(groups[name], shots)]
    first = {answer: question for question, answer in reversed(pairs)}
    asked = [name for name in groups if name not in training_intents(data)]
    cases = []
    for name in islice(cycle(asked), count):  # as many of each intent, as in the data set's test split
        question = draw.choice([one for one in groups[name] if (one, answers.get(name)) not in pairs])
        cases.append(Case(question, answers.get(name), first.get(answers.get(name))))
    return Faq(pairs, [case for case in cases if case.answer], [case for case in cases if not case.answer])


def teach(location: Path, pairs: list[dict]) -> None:
    with askback.KnowledgeBase(location) as kb:
        start = time.perf_counter()
        kb.teach((pair["question"], pair["answer"]) for pair in pairs)
        stored = time.perf_counter()
        kb.ask("Who first asked this untaught question?")  # the indexes are filled on first need
        end = time.perf_counter()
    print(
        f"{len(pairs):,} pairs stored in {stored - start:.0f} s and indexed in {end - stored:.0f} s: "
        f"{len(pairs) / (end - start):.0f} a second.\n",
        flush=True,
    )


def measure(folder: Path, squad: list[dict], half: str, count: int, seed: int) -> Iterator[tuple[str, list[Result]]]:
    with askback.KnowledgeBase(folder / "all.kb") as kb:
        yield "Taught", [ask(kb, case, exactly=True) for case in sample(squad, count, seed)]
        yield "Reworded", [ask(kb, case) for case in reworded(squad, half)]
        yield "Another part", [ask(kb, case) for case in other_parts(squad, half)]
    with askback.KnowledgeBase(folder / "half.kb") as kb:
        yield "Untaught, half taught", [ask(kb, case) for case in sample(untaught(squad, half), count, seed)]
    same, different = [], []
    for faq in faqs(half):
        with askback.KnowledgeBase() as kb:
            kb.teach(faq.pairs)
            same += [ask(kb, case) for case in faq.same]
            different += [ask(kb, case) for case in faq.different]
    yield "FAQs, reworded", same
    yield "FAQs, near misses", different


def summary(name: str, results: list[Result]) -> list[object]:
    outcomes = Counter(result.outcome for result in results)
    shares = [f"{outcomes[outcome] / len(results):.1%}" for outcome in ("right", "wrong", "offered", "unknown")]
    return [name, len(results), *shares, f"{statistics.median(result.seconds for result in results) * 1000:.1f}"]


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--half", choices=["tune", "report"], default="report")
    parser.add_argument("--questions", type=int, default=2000, help="how many taught and untaught ones to ask")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the bases, and to find them next time")
    options = parser.parse_args()
    squad = common.read_jsonl(options.data / "text" / "squad" / "train.jsonl.gz")
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for name, pairs in [("all.kb", squad), ("half.kb", squad[::2])]:
            if not (folder / name).exists():
                teach(folder / name, pairs)
        measured = measure(folder, squad, options.half, options.questions, options.seed)
        header = ["Questions", "Asked", "Right", "Wrong", "Offered", "Unknown", "Median ms"]
        common.print_table(header, (summary(name, results) for name, results in measured))


if __name__ == "__main__":
    main()
