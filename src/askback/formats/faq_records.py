"""FAQs that are kept as rows or as records: in a sheet, JSON or YAML, or exported from a bot."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any, NamedTuple

from askback.errors import InputError
from askback.formats import headings
from askback.formats.cells import unguard
from askback.formats.contents import Collector
from askback.formats.faq import Pair
from askback.formats.layout import Layout, Row
from askback.values import Rejection

Record = Mapping[str, Any]

_WORDINGS = "questions?|q|phras(?:e|ing)s?|wordings?"
_ALTERNATIVE = re.compile(
    rf"(?:(?:alt|alternat(?:e|ive)|other|similar|training|sample)(?:{_WORDINGS})|(?:question|q)(?:variants?|variations?|(?=\d))"
    r"|alternat(?:e|ive)s|paraphrases?|variants?|variations?|utterances?|patterns?|examples|alsoasked(?:as)?)\d*"
)
_TOPIC = re.compile(r"(?:sub)?(?:product|model|device|service|plan|category|topic|section)(?:name)?")
_TITLE = ("title", "heading", "problem", "issue", "symptom")
_BODY = ("answer", "solution", "resolution", "fix", "body", "content", "responses")
_BESIDE_AN_ARTICLE = re.compile(r"\w*(?:id|url|link|tags?|labels?|keywords|updated(?:at)?|created(?:at)?)|type|locale|")
_BOOKKEEPING = ("", "id", "qnaid", "metadata", "iscontextonly")
_TITLE_ROWS = 5
_GROUP_NAMES = ("name", "title", "heading")


class Fields(NamedTuple):
    """Which fields of a record hold the parts of a pair."""

    questions: tuple[str, ...]  # the first is the main one
    answer: str
    topics: tuple[str, ...]


def fields_of(names: Sequence[str], sample: Iterable[Record] = ()) -> Fields | None:
    """None if the records are no pairs. A title with a body is one, unless much else is said of it."""
    fields, is_sure = _by_name(tuple(names))
    if fields is None or is_sure:
        return fields
    titles = [str(record.get(fields.questions[0])).rstrip() for record in sample]
    return fields if 2 * sum(title.endswith("?") for title in titles) > len(titles) else None


@lru_cache(maxsize=64)
def _by_name(names: tuple[str, ...]) -> tuple[Fields | None, bool]:
    words = {headings.plain(name): name for name in reversed(names)}
    others = [name for name in names if _ALTERNATIVE.fullmatch(headings.plain(name))]
    topics = tuple(name for name in names if _TOPIC.fullmatch(headings.plain(name)))
    plain = [name for name in names if name not in others and name not in topics]
    if (roles := headings.find_roles(plain)) is not None:
        found = "question" in roles and Fields((plain[roles["question"]], *others), plain[roles["answer"]], topics)
        return found or None, True
    question = next((words[word] for word in ("question", *_TITLE) if word in words), None)
    answer = next((words[word] for word in (*_BODY, "response") if word in words), None)
    if answer is None or not (question or others):
        return None, True
    rest = (headings.plain(name) for name in plain if name not in (question, answer))
    is_sure = not question or all(map(_BESIDE_AN_ARTICLE.fullmatch, rest))
    return Fields((question, *others) if question else tuple(others), answer, topics), is_sure


def read_table(sample: Sequence[Row], rest: Iterable[Row], into: Collector) -> bool:
    """Read a FAQ that has more to it than a column of questions and one of answers, and say whether it was one."""
    if (found := _header_in([[cell.strip() for cell in cells] for _, cells in sample])) is None:
        return False
    start, names, fields = found
    layout, reader = Layout(start + 1, len(names), {}, [cell.strip() for cell in sample[start][1]]), Reader(into)
    for line, written in chain(sample[layout.start :], rest):
        cells = list(map(unguard, written))
        try:
            if any(cells[layout.width :]):  # but a row may leave off its empty last cells
                layout.check_width(cells)
            if any(cells) and cells != layout.header:
                reader.add(line, dict(zip(names, cells, strict=False)), fields)
        except InputError as error:
            into.reject(line, error, ",".join(cells))
    read = {*fields.questions, fields.answer, *fields.topics}
    if unread := [name for name in names if name not in read and headings.plain(name) not in _BOOKKEEPING]:
        into.contents.remarks.append(f"These columns are not read: {', '.join(unread):.500}.")
    return True


def _header_in(rows: Sequence[list[str]]) -> tuple[int, list[str], Fields] | None:
    """Its place, its headings made distinct, and their parts."""
    filled = (at for at, cells in enumerate(rows[:_TITLE_ROWS]) if sum(map(bool, cells)) > 1)
    for count, at in enumerate(filled):
        names = [f"{cell} {place}" if cell in rows[at][:place] else cell for place, cell in enumerate(rows[at])]
        fields = fields_of(names, (dict(zip(names, row, strict=False)) for row in rows[at + 1 :]))
        if fields and (count == 0 or headings.is_usual(fields.answer, "answer")):
            is_plain = len(fields.questions) == 1 and not fields.topics and "qnaid" not in map(headings.plain, names)
            return None if is_plain and headings.find_roles(names) else (at, names, fields)
    return None


class Reader:
    """Adds one file's records. QnA Maker gives each wording a row of its own, under one `QnaId`."""

    def __init__(self, into: Collector) -> None:
        self._into = into
        self._places: dict[tuple[str, tuple[str, ...]], int] = {}  # among the pairs, by that id and the answer

    def add(self, line: int, record: Record, fields: Fields) -> None:
        extras = {headings.plain(name): value for name, value in record.items()}
        context = extras["context"] if isinstance(extras.get("context"), dict) else {}
        if str(extras.get("iscontextonly", context.get("isContextOnly"))).lower() == "true":
            self._into.contents.rejected.append(Rejection(line, "The answer is only a follow-up to another's prompt."))
            return
        main, *others = (_texts(record.get(name)) for name in fields.questions)
        parts = (part for texts in others for text in texts for part in re.split(r"[|;\n]", text))
        question, *alternatives = [text for text in [*main, *parts] if text.strip()] or [""]
        answers = _texts(record.get(fields.answer))
        if headings.plain(fields.answer) == "responses":  # a bot says any one of them
            answers = answers[:1]
        if "qnaid" in extras:
            answers = [answer.replace("\\n", "\n") for answer in answers]
        topics = [
            *(text for name in fields.topics for text in _texts(record.get(name))),
            *_tagged(extras.get("metadata")),
        ]
        pair = Pair.checked(question, answers, ", ".join(filter(None, map(str.strip, topics))), alternatives)
        pairs = self._into.contents.pairs
        place = (
            self._places.setdefault((str(extras["qnaid"]), pair.answers), len(pairs))
            if extras.get("qnaid")
            else len(pairs)
        )
        if place == len(pairs):
            pairs.append(pair)
        else:
            first = pairs[place]
            pairs[place] = Pair.checked(
                first.question, first.answers, first.topic, [*first.alternatives, pair.question]
            )


def _texts(value: Any) -> list[str]:
    """SQuAD keeps an answer in an object's `text`."""
    if isinstance(value, list):
        return [text for item in value for text in _texts(item)]
    if isinstance(value, dict) and "text" not in value:
        raise InputError("A list or an object stands where a single text should.")
    if isinstance(value, dict):
        return _texts(value["text"])
    return ["" if value is None else value if isinstance(value, str) else str(value).lower()]


def _tagged(metadata: Any) -> list[str]:
    """The topics among QnA Maker's metadata: "product:kettle|editorial:x", an object, or a list of names and values."""
    if isinstance(metadata, str):
        with suppress(ValueError, RecursionError):
            metadata = json.loads(metadata)
    if isinstance(metadata, str):
        metadata = dict(tag.partition(":")[::2] for tag in metadata.split("|"))
    elif isinstance(metadata, list):
        metadata = {str(tag.get("name")): tag.get("value") for tag in metadata if isinstance(tag, dict)}
    tags = metadata.items() if isinstance(metadata, dict) else ()
    return [value for name, value in tags if _TOPIC.fullmatch(headings.plain(name)) and isinstance(value, str)]


def flattened(document: Any, topics: tuple[str, ...] = ()) -> list[Record] | None:
    """The records of a nested FAQ, each with the names of the groups that it is in. None if it holds anything else."""
    if isinstance(document, list):
        return _joined(flattened(item, topics) for item in document)
    if not isinstance(document, dict) or "qas" in document:
        return None
    topic = {"topic": ", ".join(topics)} if topics else {}
    if fields_of(list(document)):
        return [topic | document]
    if isinstance(talks := document.get("conversations"), list) and all(isinstance(talk, list) for talk in talks):
        # ChatterBot's: each line is a reply to the one before.
        turns = ((at, *both) for talk in talks for at, both in enumerate(pairwise(talk)))
        return [
            topic | {"question": said, "answer": reply}
            for at, said, reply in turns
            if not at or str(said).endswith("?")
        ]
    if 2 * sum(key.rstrip().endswith("?") for key in document) > len(document):
        return [topic | {"question": question, "answer": answer} for question, answer in document.items()]
    named = [value for key, value in document.items() if isinstance(value, str) and _names_a_group(key)]
    groups = {key: value for key, value in document.items() if value and isinstance(value, dict | list)}
    return _joined(flattened(value, (*topics, *named, *[key] * (len(groups) > 1))) for key, value in groups.items())


def _names_a_group(field: str) -> bool:
    return headings.plain(field) in _GROUP_NAMES or bool(_TOPIC.fullmatch(headings.plain(field)))


def _joined(parts: Iterable[list[Record] | None]) -> list[Record] | None:
    records: list[Record] = []
    for part in parts:
        if part is None:
            return None
        records += part
    return records or None
