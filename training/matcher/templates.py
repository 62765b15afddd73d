"""Questions of one hop, with {} for the name, by Freebase relation: people's own, and model-written ones.

A section of `wordings` starts with `== relation`, and may give other `names:` for it, with ^ where one runs the other
way. Each further line asks for the values of its subject, unless it starts with one of `MARKS`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from scipy import sparse

from askback.english.lexicon import SMALL_WORDS
from benchmarks import question_sets
from benchmarks.common import read_jsonl, read_tsv
from benchmarks.question_sets import Part, part_of

WRITTEN = Path(__file__).parent / "wordings"
NEIGHBOURS = 8
HELD_OUT, NAMES_HELD_OUT = 6, 15  # per cent, for calibration

Asks = Literal["values", "count", "yes or no", "something else"]
MARKS: dict[str, tuple[Asks, bool]] = {
    "<": ("values", True),
    "#": ("count", False),
    "<#": ("count", True),
    "?": ("yes or no", False),  # about {value}
    "!": ("something else", False),  # a near miss
}


class Wording(NamedTuple):
    template: str
    asks: Asks = "values"
    backward: bool = False  # {} is a value


@cache
def by_relation(data: Path, part: Part) -> dict[str, list[Wording]]:
    """Most of people's own are about entities that FB15k lacks, and are asked of one that it has."""
    found = defaultdict[str, list[Wording]](list)
    for wording, relation in written(part):
        found[relation].append(wording)
    if part == "train":
        simple = list(_simple_templates(data))
        sure = [*((one.template, relation) for one, relation in written(part) if one == Wording(one.template)), *simple]
        for template, relation in dict.fromkeys([*simple, *_borne_out(list(_web_templates(data)), sure)]):
            found[relation].append(Wording(template))
    return dict(found)


def written(part: Part) -> Iterator[tuple[Wording, str]]:
    for relation, lines in _sections():
        for line in (line for line in lines if "{}" in line and part_of(line, 0, HELD_OUT) == part):
            mark, _, rest = line.partition(" ")
            yield Wording(f"{rest}?", *MARKS[mark]) if mark in MARKS else Wording(f"{line}?"), relation


@cache
def names(part: Part) -> dict[str, list[str]]:
    """What other graphs might call each relation."""
    listed = ((relation, lines[0]) for relation, lines in _sections() if lines[0].startswith("names: "))
    return {
        relation: [
            name for name in line.removeprefix("names: ").split("; ") if part_of(name, 0, NAMES_HELD_OUT) == part
        ]
        for relation, line in listed
    }


def _sections() -> Iterator[tuple[str, list[str]]]:
    for path in sorted(WRITTEN.glob("*.txt")):
        for section in path.read_text(encoding="utf-8").split("== ")[1:]:
            relation, *lines = section.splitlines()
            yield relation, lines


def _borne_out(doubtful: list[tuple[str, list[str]]], sure: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """WebQuestions' relations were found by search, and many give the answer by chance. Like wordings vote on them."""
    every = [*doubtful, *((template, [relation]) for template, relation in sure)]
    vectors = _tf_idf([template for template, _ in every])
    for at, (template, relations) in enumerate(doubtful):
        cosines = (vectors @ vectors[[at]].T).toarray()[:, 0]
        nearest = [other for other in np.argpartition(-cosines, NEIGHBOURS + 1)[: NEIGHBOURS + 1] if other != at]
        votes = {one: sum(1 / len(every[other][1]) for other in nearest if one in every[other][1]) for one in relations}
        if max(votes.values()) > 1:
            yield template, max(votes, key=votes.__getitem__)


def _tf_idf(texts: list[str]) -> sparse.csr_array:
    numbers: dict[str, int] = {}
    cells = [
        (row, numbers.setdefault(word, len(numbers)))
        for row, text in enumerate(texts)
        for word in sorted(set(re.findall(r"\w+", text)))
    ]
    rows, columns = np.array(cells).T
    weights = np.log(len(texts) / np.bincount(columns))[columns]
    return sparse.csr_array((weights / np.sqrt(np.bincount(rows, weights**2))[rows], (rows, columns)))


def _web_templates(data: Path) -> Iterator[tuple[str, list[str]]]:
    folder = data / "text" / "webquestions"
    held_out = {row["question"] for part in ("validation", "test") for row in question_sets.web_questions(data, part)}
    for row in read_jsonl(folder / "train.jsonl.gz"):
        said = set(row["question"].rstrip("?").split()) - SMALL_WORDS
        topic = [word for word in row["topic"].split("_") if word in said]
        if topic and row["relation_paths"] and row["question"] not in held_out:
            span = rf"\b{re.escape(topic[0])}\b" + (rf".*\b{re.escape(topic[-1])}\b" if topic[1:] else "")
            if (template := re.sub(span, "{}", row["question"], count=1)) != row["question"]:
                yield template, [".".join(path) for path in row["relation_paths"]]


def _simple_templates(data: Path) -> Iterator[tuple[str, str]]:
    """Where FB15k does not give the name, a run of words that the relation's other questions lack is taken for it."""
    names = {row[0]: row[1].lower() for row in read_tsv(data / "kg" / "fb15k" / "entities.tsv.gz")}
    rows = read_jsonl(data / "text" / "simplequestions-freebase" / "valid.jsonl.gz")
    people = {s for s, relation, _ in question_sets.graph_facts(data, "fb15k") if relation == "/people/person/gender"}
    given, split = {word for one in people for word in names.get(one, "").split()} - SMALL_WORDS, []
    for row in rows:
        text, name = row["question"].lower(), names.get(row["subject"])
        text = re.sub(rf"\b{re.escape(name)}\b", "{}", text, count=1) if name else text
        if not name or "{}" in text:
            split.append((re.findall(r"'s|[^\s?']+", text), row["relation"]))
    uses = Counter((word, relation) for words, relation in split for word in set(words))
    anywhere = Counter(word for words, _ in split for word in set(words))
    for words, relation in split:
        is_rare = [uses[word, relation] <= 2 and anywhere[word] < 25 and word not in SMALL_WORDS for word in words]
        rare = [at for at, word in enumerate(words) if is_rare[at] or word == "{}"]
        if rare and "{}" not in words:  # a first name is common, and still part of the name
            rare = [
                at for at in range(rare[0] - 1, rare[-1] + 2) if at in rare or given.intersection(words[at : at + 1])
            ]
        is_a_name = rare and rare[-1] - rare[0] < (1 if "{}" in words else min(5, len(rare) + 2))
        if is_a_name and len(words) - (rare[-1] - rare[0]) > 3:
            yield " ".join([*words[: rare[0]], "{}", *words[rare[-1] + 1 :]]).replace(" 's", "'s") + "?", relation
