"""The structure that every kind of document is read into."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

LOWEST_HEADING = 6
LINK = re.compile(r" <(?:https?://|mailto:)[^\s<>]*>")  # a link's address, which follows its words

_MARKER = re.compile(r"(?:[-*+] +)?(\[[ xX]\]|[☐☑☒]|TODO:?)\s+|([-*+•◦▪]|\d{1,2}[.)])\s+")
_LABEL = re.compile(r"(Q|Question|A|Answer) ?\d*\s*:", re.IGNORECASE)
_WRAPPED_LENGTH = 50  # a shorter line was ended on purpose
_UNTICKED = ("[ ]", "☐", "TODO", "TODO:")


class Block(NamedTuple):
    kind: Literal["heading", "paragraph", "item", "code", "table"]
    text: str  # without markup or struck-out words
    line: int  # the page of a PDF; the paragraph of a Word file
    level: int = 0  # of a heading, from 1; or how many lists it is inside
    marker: str = ""  # of an item: "-", "2.", "[ ]"
    bold: str = ""  # the bold words that it opens with
    is_asserted: bool = True  # not a quotation, an open task, a caption, or partly struck out or code
    rows: tuple[tuple[int, list[str]], ...] = ()  # of a table that has a row of headings: each one's line and cells


def paragraphs(lines: Iterable[tuple[int, str]]) -> Iterator[Block]:
    """Join wrapped lines again. A list's items, and lines that are statements with no full stop, stay apart."""
    start, gathered = 0, list[str]()
    for line, text in lines:
        text = " ".join(text.split())
        if gathered and not _runs_on(gathered[-1], text):
            yield from _paragraph(start, gathered)
            gathered = []
        if text:
            start = start if gathered else line
            gathered.append(text)
    yield from _paragraph(start, gathered)


def _runs_on(previous: str, text: str) -> bool:
    is_ended = len(previous) < _WRAPPED_LENGTH and previous[-1].isalnum() and text[:1].isupper()
    return bool(text) and not is_ended and not _MARKER.match(text) and not _LABEL.match(text)


def _paragraph(line: int, lines: list[str]) -> Iterator[Block]:
    text = " ".join(lines)
    if not any(map(str.isalnum, text)):
        return
    if match := _MARKER.match(text):
        marker = match[1] or match[2]
        yield Block("item", text[match.end() :], line, 1, marker, is_asserted=marker not in _UNTICKED)
    else:
        yield Block("paragraph", text, line)
