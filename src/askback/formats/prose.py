"""Plain text and Markdown as paragraphs. A question with its answer under it is a pair."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from askback import limits
from askback.errors import InputError
from askback.formats import files, tables
from askback.formats.contents import Collector

_BULLET = re.compile(r"([-*•]|\d{1,2}[.)])\s+")
_QUESTION = re.compile(r"(Q|Question) ?\d*\s*:\s*", re.IGNORECASE)
_ANSWER = re.compile(r"(A|Answer) ?\d*\s*:\s*", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"\A---\n\w[^\n]*:.*?\n---\n", re.DOTALL)
_WRAPPED_LENGTH = 50  # a shorter line was ended on purpose


class _Block(NamedTuple):
    line: int
    text: str
    is_heading: bool = False


def read_text(text: str, into: Collector) -> None:
    _collect(_paragraphs(enumerate(files.lines(text, into), 1)), into)


def read_markdown(text: str, into: Collector) -> None:
    """Code, front matter and headings state no facts. A table is read as one."""
    from markdown_it import MarkdownIt

    text = _FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), "\n".join(files.lines(text, into)))
    blocks: list[_Block] = []
    rows: list[tuple[int, list[str]]] = []
    line, opened = 1, ""
    for token in MarkdownIt("commonmark", {"maxNesting": limits.NESTING_LEVELS}).enable("table").parse(text):
        line = token.map[0] + 1 if token.map else line
        if token.type == "tr_open":
            rows.append((line, []))
        elif token.type == "table_close":
            tables.read_table(iter(rows), (), into, header=True)
            rows = []
        elif token.type == "inline" and rows:
            rows[-1][1].append(_plain(token))
        elif token.type == "inline" and opened == "heading_open":
            blocks.append(_Block(line, _plain(token), is_heading=True))
        elif token.type == "inline":
            blocks.extend(_paragraphs(enumerate(_plain(token).split("\n"), line)))
        opened = token.type
    _collect(blocks, into)


def _plain(inline: Any) -> str:
    return "".join(
        "\n" if part.type.endswith("break") else part.content if part.type in ("text", "code_inline") else ""
        for part in inline.children or ()
    )


def _paragraphs(lines: Iterable[tuple[int, str]]) -> Iterator[_Block]:
    """Join wrapped lines again. A list's items, and lines that are statements with no full stop, stay apart."""
    previous, start = "", 0

    def start_of(numbered: tuple[int, str]) -> int:
        nonlocal previous, start
        line, text = numbered[0], numbered[1].strip()
        ended = len(previous) < _WRAPPED_LENGTH and previous[-1:].isalnum() and text[:1].isupper()
        if not previous or not text or ended or any(mark.match(text) for mark in (_BULLET, _QUESTION, _ANSWER)):
            start = line
        previous = text
        return start

    for line, group in groupby(lines, start_of):
        text = " ".join(text.strip() for _, text in group)
        if any(map(str.isalnum, text)):
            yield _Block(line, text[bullet.end() :] if (bullet := _BULLET.match(text)) else text)


def _collect(blocks: Iterable[_Block], into: Collector) -> None:
    sections: list[tuple[_Block | None, list[_Block]]] = [(None, [])]
    for block in blocks:
        if _QUESTION.match(block.text) or (block.is_heading and block.text.endswith("?")):
            sections.append((block, []))
        elif block.is_heading:
            sections.append((None, []))
        else:
            sections[-1][1].append(block)
    for question, body in sections:
        if question and body:
            _add_pair(question, body, into)
        else:
            _add_texts(body, into)


def _add_pair(question: _Block, body: list[_Block], into: Collector) -> None:
    answer = "\n\n".join(block.text for block in body)
    try:
        into.add_pair(_without(_QUESTION, question.text), [_without(_ANSWER, answer)])
    except InputError as error:
        into.reject(question.line, error)


def _without(label: re.Pattern[str], text: str) -> str:
    return text[match.end() :] if (match := label.match(text)) else text


def _add_texts(blocks: list[_Block], into: Collector) -> None:
    for line, text, _ in blocks:
        try:
            into.add_text(line, text)
        except InputError as error:
            into.reject(line, error)
