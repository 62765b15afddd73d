"""Teaches SQuAD, Banking77 and some small FAQs, then asks reworded and untaught questions, beside two baselines."""

import csv
import json
import random
import re
import statistics
import tempfile
import time
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import cycle, groupby, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

import askback
from askback.english import encoder
from benchmarks import common

QUESTIONS = Path(__file__).parent / "questions"
SETS = ["faqs", "banking", "squad"]
DRAWS = 4  # of Banking77's taught intents and their examples


class Case(NamedTuple):
    question: str
    answer: str | None  # None if there is no right answer
    taught_as: tuple[str, ...] = ()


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
    if answer.status != "known":
        is_offered = any(option in case.taught_as for question in answer.questions for option in question.options)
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
    return [Case(row["question"], pairs[row["id"]]["answer"], (pairs[row["id"]]["question"].strip(),)) for row in rows]


def other_parts(squad: list[dict], half: str) -> list[Case]:
    """The expected answer is a span of the pair's question."""
    questions = {pair["id"]: pair["question"] for pair in squad}
    rows = written("other-part.tsv", half)
    return [Case(row["question"], questions[row["id"]][int(row["start"]) : int(row["end"])]) for row in rows]


def sample(pairs: list[dict], count: int, seed: int) -> list[Case]:
    return [Case(pair["question"], pair["answer"]) for pair in random.Random(seed).sample(pairs, count)]


def untaught(squad: list[dict], half: str) -> list[dict]:
    """The even rows are taught."""
    return squad[1::4] if half == "tune" else squad[3::4]


def faqs(half: str) -> Iterator[Faq]:
    rows = map(json.loads, (QUESTIONS / "faqs.jsonl").read_text(encoding="utf-8").splitlines())
    for _, group in groupby((row for row in rows if row["half"] == half), key=lambda row: row["faq"]):
        faq = list(group)
        yield Faq(
            [(row["question"], row["answer"]) for row in faq],
            [Case(question, row["answer"], (row["question"],)) for row in faq for question in row["reworded"]],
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
    asked = [name for name in groups if name not in training_intents(data)]
    cases = []
    for name in islice(cycle(asked), count):  # as many of each intent, as in the data set's test split
        question = draw.choice([one for one in groups[name] if (one, answers.get(name)) not in pairs])
        cases.append(
            Case(question, answers.get(name), tuple(text for text, answer in pairs if answer == answers.get(name)))
        )
    return Faq(pairs, [case for case in cases if case.answer], [case for case in cases if not case.answer])


def teach(location: Path, pairs: list[tuple[str, str]]) -> None:
    with askback.KnowledgeBase(location) as kb:
        start = time.perf_counter()
        kb.teach(pairs)
        stored = time.perf_counter()
        kb.ask("Who first asked this untaught question?")  # the indexes are filled on first need
        end = time.perf_counter()
    print(
        f"{len(pairs):,} pairs stored in {stored - start:.0f} s and indexed in {end - stored:.0f} s: "
        f"{len(pairs) / (end - start):.0f} a second.\n",
        flush=True,
    )


def by_cosine(pairs: list[tuple[str, str]], cases: list[Case]) -> np.ndarray:
    """For each case, whether the nearest taught question's answer is right, its cosine, and its lead over another's."""
    taught, answers = (
        encoder.encode(question for question, _ in pairs),
        np.unique([a for _, a in pairs], return_inverse=True)[1],
    )
    rows = []
    for case, cosines in zip(cases, encoder.encode(case.question for case in cases) @ taught.T, strict=True):
        best = cosines.argmax()
        rows.append(
            [
                is_right(pairs[best][1], case.answer),
                cosines[best],
                cosines[best] - cosines[answers != answers[best]].max(),
            ]
        )
    return np.array(rows)


def summary(sets: dict[str, list[Result]], nearest: np.ndarray | None = None) -> Iterator[list[object]]:
    """A baseline gets, in hindsight, the lowest threshold at which it is wrong no more often than askback."""
    wrong = sum(result.outcome == "wrong" for results in sets.values() for result in results)
    baselines = []
    for score in [] if nearest is None else [nearest[:, 1], nearest[:, 1] + 2 * nearest[:, 2]]:
        threshold = np.r_[np.sort(score[nearest[:, 0] == 0])[::-1], -np.inf][
            min(wrong, int((nearest[:, 0] == 0).sum()))
        ]
        baselines.append((score > threshold) & (nearest[:, 0] == 1))
    start = 0
    for name, results in sets.items():
        outcomes, end = Counter(result.outcome for result in results), start + len(results)
        shares = [f"{outcomes[outcome] / len(results):.1%}" for outcome in ("right", "wrong", "offered", "unknown")]
        others = [f"{is_answered[start:end].mean():.1%}" for is_answered in baselines] or ["", ""]
        yield [name, len(results), *shares, *others, f"{statistics.median(one.seconds for one in results) * 1000:.0f}"]
        start = end


def on_squad(options: Namespace, folder: Path) -> Iterator[list[object]]:
    squad = common.read_jsonl(options.data / "text" / "squad" / "train.jsonl.gz")
    pairs = [(pair["question"].strip(), pair["answer"]) for pair in squad[::2]]
    if not (folder / "squad.kb").exists():
        teach(folder / "squad.kb", pairs)
    same, other = reworded(squad, options.half), sample(untaught(squad, options.half), options.questions, options.seed)
    with askback.KnowledgeBase(folder / "squad.kb") as kb:
        taught = sample(squad[::2], options.questions, options.seed)
        yield from summary({"SQuAD, as taught": [ask(kb, case, exactly=True) for case in taught]})
        yield from summary({"SQuAD, another part": [ask(kb, case) for case in other_parts(squad, options.half)]})
        sets = {
            "SQuAD, reworded": [ask(kb, case) for case in same],
            "SQuAD, untaught": [ask(kb, case) for case in other],
        }
    yield from summary(sets, by_cosine(pairs, same + other))


def on_faqs(names: list[str], faqs: Iterable[Faq]) -> Iterator[list[object]]:
    """`names` are of the rewordings and of the rest, or of both together."""
    same, different, nearest = [], [], ([], [])
    for faq in faqs:
        with askback.KnowledgeBase() as kb:
            kb.teach(faq.pairs)
            same += [ask(kb, case) for case in faq.same]
            different += [ask(kb, case) for case in faq.different]
        rows = by_cosine(faq.pairs, faq.same + faq.different)
        nearest[0].append(rows[: len(faq.same)])
        nearest[1].append(rows[len(faq.same) :])
    results = [same, different] if len(names) == 2 else [same + different]
    yield from summary(dict(zip(names, results, strict=True)), np.concatenate(nearest[0] + nearest[1]))


def measure(options: Namespace, folder: Path) -> Iterator[list[object]]:
    if "faqs" in options.sets:
        yield from on_faqs(["FAQs, reworded", "FAQs, near misses"], faqs(options.half))
    for shots, named in [(1, False), (5, False), (1, True)] if "banking" in options.sets else []:
        seeds = range(options.seed, options.seed + DRAWS)
        draws = (
            banking(options.data, options.half, shots, options.questions // DRAWS, seed, named=named) for seed in seeds
        )
        yield from on_faqs([f"Banking77, from {shots}" + ", answers that name the intent" * named], draws)
    if "squad" in options.sets:
        yield from on_squad(options, folder)


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--half", choices=["tune", "report"], default="report")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--questions", type=int, default=1000, help="how many to ask, where there are more")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep SQuAD's base, and to find it next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        header = ["Questions", "Asked", "Right", "Wrong", "Offered", "Unknown", "Cosine", "With its lead", "Median ms"]
        common.print_table(header, measure(options, folder))


if __name__ == "__main__":
    main()
