"""The bases and questions that quoting is fitted and measured on."""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import askback
from askback.english import deixis
from askback.entries import Kind
from benchmarks import common

HERE = Path(__file__).parent


class Case(NamedTuple):
    question: str
    answers: list[str]  # none, if the base cannot answer it

    def is_answered_by(self, text: str) -> bool:
        return any(answer in text[:400] for answer in self.answers)


class Articles(NamedTuple):
    """Half of SQuAD's articles: all are loaded but two, whose questions are `elsewhere`."""

    texts: dict[str, str]  # as Markdown, by title
    answerable: list[Case]
    unanswerable: list[Case]  # written to look answerable
    elsewhere: list[Case]


def articles(data: Path, half: str, seed: int) -> Articles:
    paragraphs = common.read_jsonl(data / "text" / "squad" / "articles.jsonl.gz")
    titles = sorted({paragraph["title"] for paragraph in paragraphs})
    ours = titles[::2] if half == "tune" else titles[1::2]
    unloaded, loaded = ours[1::4], [title for title in ours if title not in ours[1::4]]

    def cases(titles: list[str], *, answerable: bool) -> list[Case]:
        asked = (one for paragraph in paragraphs if paragraph["title"] in titles for one in paragraph["questions"])
        found = [Case(one["question"].strip(), one["answers"]) for one in asked if bool(one["answers"]) == answerable]
        random.Random(seed).shuffle(found)
        return found

    texts = {
        title: "\n\n".join([f"# {title}", *(one["paragraph"] for one in paragraphs if one["title"] == title)])
        for title in loaded
    }
    elsewhere = [Case(case.question, []) for case in cases(unloaded, answerable=True)]
    return Articles(texts, cases(loaded, answerable=True), cases(loaded, answerable=False), elsewhere)


def base_of(documents: dict[str, str]) -> Any:
    kb = askback.KnowledgeBase()
    with tempfile.TemporaryDirectory() as folder:
        for title, text in documents.items():
            Path(folder, f"{title}.md").write_text(text, encoding="utf-8")
        kb.load(folder)
    return kb


def handbook() -> tuple[Any, list[Case]]:
    [(_, cases)] = _blocks("handbook.txt")
    return base_of({"handbook": (HERE / "handbook.md").read_text(encoding="utf-8")}), cases


def told() -> Iterator[tuple[Any, list[Case]]]:
    """The sentences are stored with no facts, so that only quoting can answer."""
    for sentences, cases in _blocks("told.txt"):
        with askback.KnowledgeBase() as kb:
            with kb.writing() as draft:
                for sentence in sentences:
                    draft.add(Kind.TEXT, deixis.in_third_person(sentence, deixis.OWNER))
            yield kb, cases


def _blocks(name: str) -> Iterator[tuple[list[str], list[Case]]]:
    _, *blocks = (HERE / name).read_text(encoding="utf-8").strip().split("\n\n")
    for lines in map(str.splitlines, blocks):
        asked = (line[2:].split("=>") for line in lines if line.startswith("? "))
        cases = [Case(question.strip(), [answer.strip()] if answer else []) for question, answer in asked]
        yield [line for line in lines if not line.startswith("? ")], cases
