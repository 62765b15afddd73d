"""JSON and JSON Lines as numbered records, in which every number is still the text that was written."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate, chain
from typing import Any

from askback import limits
from askback.errors import InputError
from askback.formats import conversations, faq_records, files, headings
from askback.formats.contents import Collector

Numbered = tuple[int, Any]


class Listed(dict[str, Any]):
    """A record from a list that has a name, which is the record's type."""

    def __init__(self, title: str, record: dict[str, Any]) -> None:
        super().__init__(record)
        self.title = title


_decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str).decode
_ALL_BUT_BRACKETS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++', re.DOTALL)
_LINKED_DATA = re.compile(
    r'"@(context|graph)"\s*:|"@id"\s*:.*"https?://[^"]*"\s*:\s*\[|"https?://[^"]*"\s*:\s*\[\s*\{\s*"@', re.DOTALL
)
_TWO_RECORDS = re.compile(r"\s*(?:\{[^\r\n]*\}|\[[^\r\n]*\])[ \t]*[\r\n]\s*[\[{]")


def read_records(text: str, into: Collector, *, by_line: bool) -> Iterator[Numbered]:
    """`by_line` says that the file is named as JSON Lines. Either form is read under either name."""
    if not _TWO_RECORDS.match(text):
        try:
            document = _parse(text)
        except InputError as error:
            raise into.error(str(error)) from None
        except json.JSONDecodeError as error:
            if not by_line:
                raise into.error(_explain(error), error.lineno) from None
        else:
            into.unit = "line" if by_line and "\n" not in text.strip() else "record"
            return enumerate(faq_records.flattened(document) or _records_in(document), 1)
    return _read_lines(text, into)


def records_of(documents: list[Any], into: Collector) -> Iterator[Numbered]:
    into.unit = "record"
    return enumerate(faq_records.flattened(documents) or chain.from_iterable(map(_records_in, documents)), 1)


def is_linked_data(text: str) -> bool:
    """Whether it is JSON-LD, compact or expanded."""
    return bool(_LINKED_DATA.search(text[:10_000]))


def _read_lines(text: str, into: Collector) -> Iterator[Numbered]:
    for line, written in enumerate(files.lines(text, into), 1):
        try:
            if written.strip():
                yield line, _parse(written)
        except json.JSONDecodeError as error:
            into.reject(line, _explain(error), written)
        except InputError as error:
            into.reject(line, error, written)


def _explain(error: json.JSONDecodeError) -> str:
    return f"It is not valid JSON ({error.msg}: column {error.colno})."


def _parse(text: str) -> Any:
    check_nesting(text)
    return _decode(text)


def check_nesting(text: str) -> None:
    if text.count("{") + text.count("[") > limits.NESTING_LEVELS:
        depths = accumulate(1 if bracket in "[{" else -1 for bracket in _ALL_BUT_BRACKETS.sub("", text))
        if any(depth > limits.NESTING_LEVELS for depth in depths):
            raise InputError(f"It is nested more than {limits.NESTING_LEVELS} levels deep, which is the limit.")


def _is_list_of_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict | list) for item in value)


def _records_in(document: Any) -> Iterator[Any]:
    """Take the records out of what wraps them: a list, named lists, SQuAD's articles, or a mapping by name."""
    if isinstance(document, list) and not any(isinstance(item, str) for item in document):
        for item in document:
            yield from _records_in(item) if isinstance(item, dict) and "paragraphs" in item else [item]
    elif (
        not isinstance(document, dict) or headings.find_roles(list(document)) or conversations.is_conversation(document)
    ):
        yield document
    elif (
        "head" in document
        and isinstance(results := document.get("results"), dict)
        and _is_list_of_records(results.get("bindings"))
    ):
        for row in (row for row in results["bindings"] if isinstance(row, dict)):  # of a SPARQL query
            yield {name: term.get("value") for name, term in row.items() if isinstance(term, dict)}
    elif isinstance(document.get("qas"), list):
        yield from (pair for pair in document["qas"] if not (isinstance(pair, dict) and pair.get("is_impossible")))
    elif _is_list_of_records(document.get("paragraphs")):
        for paragraph in document["paragraphs"]:
            yield from _records_in(paragraph)
    elif lists := {title: value for title, value in document.items() if _is_list_of_records(value)}:
        listed = (_listed(title, item) for title, items in lists.items() for item in _records_in(items))
        yield from [document] if _is_entity(document) else listed
    elif 2 * sum(key.rstrip().endswith("?") for key in document) > len(document):
        yield from ({"question": question, "answer": answer} for question, answer in document.items())
    elif document and all(isinstance(value, dict) for value in document.values()):
        for key, value in document.items():
            is_wrapper = any(map(_is_list_of_records, value.values())) and len(document) == 1
            yield from _records_in(value) if is_wrapper else [{"key" if "name" in value else "name": key, **value}]
    elif any(document.values()):
        yield document


def _listed(title: str, record: Any) -> Any:
    is_telling = headings.plain(title) not in ("", "data", "items", "results", "records", "rows", "value", "values")
    return Listed(title, record) if is_telling and type(record) is dict else record


def _is_entity(document: dict[str, Any]) -> bool:
    """Whether an object with lists inside is one named thing, and not a wrapper around facts or pairs."""
    firsts = [value[0] for value in document.values() if _is_list_of_records(value)]
    holds_facts = any(isinstance(first, list) or headings.find_roles(list(first)) for first in firsts)
    return headings.row_name_position(list(document)) is not None and not holds_facts
