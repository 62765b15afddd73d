"""People's own questions, on databases, topics and a schema that training never saw. All go through a conversation."""

import random
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import askback
from benchmarks import question_sets, sheets
from benchmarks.common import parser, print_table, read_jsonl, read_tsv

Judge = Callable[[askback.Answer], bool | None]  # None where it is neither right nor wrong


class Tally:
    def __init__(self) -> None:
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._times: dict[str, list[float]] = defaultdict(list)

    def ask(self, kb: askback.KnowledgeBase, question: str, judge: Judge, *titles: str) -> None:
        talk, start = kb.conversation(askback.Speaker("asker", "reader"), max_questions=1), time.process_time()
        reply = talk.ask(question)
        seconds, offered = time.process_time() - start, bool(reply.question and reply.question.options)
        answer = talk.reply(reply.question.options[0]).answer if offered else reply.answer
        verdict = judge(answer) if answer and answer.status == "known" else None
        outcome = {(True, False): "right", (False, False): "wrong", (True, True): "offered"}.get((verdict, offered), "")
        for title in titles:
            self._counts[title][outcome] += 1
            self._times[title].append(1000 * seconds)

    def rows(self) -> Iterator[list[object]]:
        for title in list(self._counts):
            counts = self._counts.pop(title)
            shares = (counts["right"], counts["wrong"], counts["right"] + counts["offered"])
            yield [
                title,
                counts.total(),
                *(n / counts.total() for n in shares),
                round(statistics.median(self._times[title])),
            ]


def spider(tally: Tally, data: Path, part: question_sets.Part, step: int = 1) -> None:
    for database, rows in question_sets.spider_questions(data, part).items():
        with question_sets.spider_base(data, database) as kb:
            for row in [row for row in rows if not question_sets.is_nested(row["sql"])][::step]:

                def judge(answer: askback.Answer, row: dict[str, Any] = row) -> bool:
                    is_top = " limit " in row["sql"].lower() and " with the " in (answer.reading or "")
                    return question_sets.same_rows(
                        answer.rows or [[v] for v in answer.values], row["rows"], ties=is_top
                    )

                tally.ask(kb, row["question"], judge, *["Spider, plain"] * row["plain"], "Spider, not nested")


def written(tally: Tally, _: Path, part: question_sets.Part, step: int = 1) -> None:
    for path in sheets.files(part):
        kb, questions = sheets.load(path)
        with kb:
            for asked in questions[::step]:

                def judge(answer: askback.Answer, asked: sheets.Asked = asked) -> bool:
                    rows = answer.rows or [[value] for value in answer.values]
                    return sheets.verdict(asked, rows, ties=" with the " in (answer.reading or ""))

                tally.ask(kb, asked.text, judge, "Sheets" + ", with no answer" * (asked.sql is None))


def web(tally: Tally, data: Path, part: question_sets.Part) -> None:
    with question_sets.graph_base(data, "fb15k") as kb:
        for row in question_sets.web_questions(data, part):
            tally.ask(kb, row["question"], _sharing(row["answers"]), "WebQuestions on FB15k")


def simple(tally: Tally, data: Path, part: question_sets.Part, most: int = 150) -> None:
    """SimpleQuestions on CoDEx-M, of whose relations and questions training saw none."""
    facts, names = (
        question_sets.graph_facts(data, "codex-m"),
        dict(row[:2] for row in read_tsv(data / "kg/codex-m/entities.tsv.gz")),
    )
    values = defaultdict(list)
    for subject, relation, object in facts:
        values[subject, relation].append((subject, relation, object))
        values[object, relation.replace("P", "R")].append((subject, relation, object))
    rows = read_jsonl(data / "text" / "simplequestions-wikidata" / "train.jsonl.gz")
    rows = [row for row in rows if names.get(row["subject"]) and (row["subject"], row["property"]) in values]
    rows = [row for row in rows if question_sets.part_of(row["question"], 60, 40) == part]
    inverse = random.Random(0).sample([row for row in rows if row["property"][0] == "R"], most)
    rows = [row for row in rows if row["property"][0] == "P"]
    with question_sets.graph_base(data, "codex-m") as kb:
        for row in inverse + rows:
            ends = (fact[0 if row["property"][0] == "R" else 2] for fact in values[row["subject"], row["property"]])
            title = "SimpleQuestions on CoDEx-M, " + ("from a value" if row in inverse else "of a subject")
            tally.ask(kb, row["question"], _sharing(names.get(end) or end for end in ends), title)
    with question_sets.graph_base(
        data, "codex-m", (fact for row in rows for fact in values[row["subject"], row["property"]])
    ) as kb:
        for row in rows:
            tally.ask(kb, row["question"], lambda _: False, "The same, with the fact removed")
    relations = sorted({"P" + row["property"][1:] for row in rows})
    for removed in (set(relations[third::3]) for third in range(3)):
        with question_sets.graph_base(data, "codex-m", (fact for fact in facts if fact[1] in removed)) as kb:
            for row in (row for row in rows if "P" + row["property"][1:] in removed):
                tally.ask(kb, row["question"], lambda _: False, "The same, with the relation removed")


def _sharing(answers: Iterable[str]) -> Judge:
    right = list(answers)

    def judge(answer: askback.Answer) -> bool | None:
        score = question_sets.f1(map(str, answer.values), right)
        return True if score >= 0.5 else None if score else False

    return judge


def main() -> None:
    sets = {"spider": spider, "web": web, "simple": simple, "sheets": written}
    arguments = parser(__doc__)
    arguments.add_argument("sets", nargs="*", default=list(sets), help=", ".join(sets))
    arguments.add_argument("--part", choices=["validation", "test"], default="test")
    options, tally = arguments.parse_args(), Tally()
    rows = (row for name in options.sets for row in sets[name](tally, options.data, options.part) or tally.rows())
    print_table(["Questions", "Asked", "Right", "Wrong, as known", "Right or first offered", "Median ms"], rows)


if __name__ == "__main__":
    main()
