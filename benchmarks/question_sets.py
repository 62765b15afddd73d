"""People's own questions, their graphs and databases, and their parts: for training, for calibrating, for reporting."""

import re
import tempfile
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal

import askback
from benchmarks import spider
from benchmarks.common import read_jsonl, read_tsv

Part = Literal["train", "validation", "test"]


def part_of(key: str, test: int, validation: int) -> Part:
    """By a checksum, with these shares in percent."""
    number = zlib.crc32(key.encode()) % 100
    return "test" if number < test else "validation" if number < test + validation else "train"


def spider_questions(data: Path, part: Part) -> dict[str, list[dict[str, Any]]]:
    """By database. Each database belongs wholly to one part."""
    found: dict[str, list[dict[str, Any]]] = {}
    for row in read_jsonl(data / "text" / "spider" / "train.jsonl.gz"):
        if part_of(row["database"], 17, 12) == part:
            found.setdefault(row["database"], []).append(row)
    return found


def spider_base(data: Path, database: str) -> askback.KnowledgeBase:
    """From CSV files, so that no key or link is given."""
    kb = askback.KnowledgeBase()
    with tempfile.TemporaryDirectory() as folder:
        spider.export(data / "text" / "spider" / "databases" / f"{database}.sqlite.gz", Path(folder))
        kb.load(folder)
    return kb


def is_nested(sql: str) -> bool:
    return len(re.findall(r"\bselect\b", sql, re.IGNORECASE)) > 1


def same_rows(given: Iterable[Sequence[Any]], right: Iterable[Sequence[Any]], *, ties: bool = False) -> bool:
    """As sets of rows, in any order of columns. With `ties`, more may be given: SQL's LIMIT keeps one of them."""
    ours, theirs = ({tuple(sorted(map(_cell, row))) for row in rows} - {()} for rows in (given, right))
    ours, theirs = ({row for row in rows if any(row)} for rows in (ours, theirs))
    return ours == theirs or (ties and bool(theirs) and theirs < ours)


def _cell(value: Any) -> str:
    text = "" if value is None else " ".join(str(value).casefold().split())
    text = re.sub(r"^(-?[\d.]+)(?:%| [a-z]{1,10})$", r"\1", text)  # a total has the unit that its heading gives
    try:
        return f"{float(text):.4g}" if float(text) % 1 else f"{float(text):.0f}"
    except ValueError:
        return "" if text == "null" else text


def web_questions(data: Path, part: Part) -> list[dict[str, Any]]:
    """Those that one relation of FB15k answers. All questions on one topic belong to one part."""
    rows = read_jsonl(data / "text" / "webquestions" / "train-on-fb15k.jsonl.gz")
    return [row for row in rows if part_of(row["subject"], 35, 17) == part]


def film_questions(data: Path, hops: int, part: Part | None = None) -> list[dict[str, Any]]:
    """MetaQA's, of one part or of all."""
    rows = read_jsonl(data / "text" / "metaqa" / f"dev-{hops}hop.jsonl.gz")
    return [row for row in rows if part in (None, part_of_template(row))]


def part_of_template(row: dict[str, Any]) -> Part:
    """Each of MetaQA's templates belongs wholly to one part."""
    number = zlib.crc32(row["question"].replace(row["topic"], "X", 1).encode())
    return "test" if number % 2 else "train" if number % 8 else "validation"


def graph_base(data: Path, name: str, without: Iterable[tuple[str, str, str]] = ()) -> askback.KnowledgeBase:
    """All three splits of a graph, with its names."""
    folder, kb = data / "kg" / name, askback.KnowledgeBase()
    left_out = set(without)
    kb.tell(fact for fact in graph_facts(data, name) if fact not in left_out)
    kb.load([], names=[folder / "entities.tsv.gz", folder / "relations.tsv.gz"])
    return kb


def graph_facts(data: Path, name: str) -> list[tuple[str, str, str]]:
    return [fact for split in ("train", "valid", "test") for fact in read_tsv(data / "kg" / name / f"{split}.tsv.gz")]


def f1(given: Iterable[str], right: Iterable[str]) -> float:
    ours, theirs = ({value.casefold() for value in values} for values in (given, right))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)
