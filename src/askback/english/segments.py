"""Cuts what people type or paste into sentences, lines and bullets, each with the heading that it stands under."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from askback.english import lexicon
from askback.english.lexicon import FINITE_AUXILIARIES, FUNCTION_WORDS
from askback.english.syntax.tokens import sentence_texts

HEADING_WORDS = 6
WRAPPED_LINE = 60  # characters; a shorter line was ended on purpose

_MARK = re.compile(
    r"\s*(?:(?:[-*+>\u2022\u00b7\u2013\u2014]|#+|\d\d?[.)]|[a-z]\))\s+(?:\[[ xX]?\]\s+)?|[-\u2022](?=[^\W\d]))?"
)
_INNER_MARK = re.compile(r"\s+(?:\u2022|\(?([1-9])\))\s+")
_ENDED = re.compile(r"[.?!:][\"')\u201d]*$")
_CELL = re.compile(r"[,;|\t]")
_FIELD = re.compile(r"[:=]\s|\s[-\u2013\u2014]\s")


class Segment(NamedTuple):
    line: int  # counted from 0
    text: str
    heading: str = ""
    is_heading: bool = False
    wording: str = ""  # of a table's row: each cell after its column's name


class _Line(NamedTuple):
    number: int
    text: str
    indent: int
    mark: str  # its bullet


def segments_of(text: str) -> list[Segment]:
    segments: list[Segment] = []
    waiting: list[_Line] = []  # a heading with a blank line under it
    for block in _blocks(text):
        if rows := _rows(block):
            segments += rows
            continue
        lines, above, waiting = _unwrapped(block), waiting, []
        for position, line in enumerate(lines):
            above = [heading for heading in above if _reaches(heading, line, lines[position - 1] if position else None)]
            heading = above[-1].text.strip("*_: ") if above else ""
            sentences = [one for item in _items(line) for one in sentence_texts(item)]
            segments += [Segment(line.number, one, heading) for one in sentences if any(map(str.isalnum, one))]
            if segments and _is_heading(line, lines[position + 1 :], is_first=not position):
                segments[-1] = segments[-1]._replace(is_heading=True)
                above = [
                    *(other for other in above if other.indent < line.indent),
                    line._replace(text=segments[-1].text),
                ]
                waiting = above[-1:] if position == len(lines) - 1 else []
    return segments


def _blocks(text: str) -> Iterator[list[_Line]]:
    for is_filled, lines in groupby(enumerate(text.splitlines()), lambda line: bool(line[1].strip())):
        if is_filled:
            yield [_line(number, line) for number, line in lines]


def _line(number: int, text: str) -> _Line:
    mark = _MARK.match(text)
    assert mark is not None
    return _Line(number, text[mark.end() :].strip(), len(text) - len(text.lstrip()), mark[0].strip())


def _items(line: _Line) -> list[str]:
    """Numbers in brackets mark items only if they count from one: "Aoife (9) and Cian (6)" has none."""
    pieces = _INNER_MARK.split(line.text)
    numbers = [int(number) for number in [*re.findall(r"\d+", line.mark), *pieces[1::2]] if number]
    return pieces[::2] if numbers == list(range(1, len(numbers) + 1)) != [1] else [line.text]


def _rows(block: list[_Line]) -> list[Segment]:
    """Of a pasted table, whose first line names its columns."""
    lines = [line for line in block if any(map(str.isalnum, line.text))]
    names, *rows = [[cell.strip() for cell in _CELL.split(line.text.strip("|"))] for line in lines] or [[]]
    is_plain = (
        all(lexicon.is_known(word.lower()) for name in names for word in name.split())
        and max(map(len, names), default=0) < 25
    )
    if len(names) < 2 or len(rows) < 2 or not is_plain or any(len(row) != len(names) for row in rows) or lines[0].mark:
        return []
    worded = (", ".join(f"{name}: {cell}" for name, cell in zip(names, row, strict=True) if cell) for row in rows)
    segments = (Segment(line.number, line.text, wording=one) for line, one in zip(lines[1:], worded, strict=True))
    return [Segment(lines[0].number, lines[0].text, is_heading=True), *segments]


def _unwrapped(block: list[_Line]) -> list[_Line]:
    """With the lines of a paragraph that was wrapped to fit a window joined again."""
    is_prose = block[-1].text.endswith((".", "?", "!"))
    lines = block[:1]
    for before, line in pairwise(block):
        breaks_off = before.text.endswith(",") or before.text.rpartition(" ")[2] in FUNCTION_WORDS - lexicon.PRONOUNS
        is_full = is_prose and len(before.text) >= WRAPPED_LINE and not _ENDED.search(before.text)
        if not line.mark and (breaks_off or is_full):
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {line.text}")
        else:
            lines.append(line)
    return lines


def _is_heading(line: _Line, following: list[_Line], *, is_first: bool) -> bool:
    if line.text.rstrip("*_").endswith(":") or line.mark.startswith("#"):
        return True
    words = line.text.split()
    if not following or len(words) > HEADING_WORDS or _ENDED.search(line.text):
        return False
    if is_first and not line.mark and len(following) > 1 and all(_is_a_field(one.text) for one in (line, *following)):
        return line.text.lower().startswith(("name", "full name", "title"))  # the rest describe what it names
    if following[0].indent > line.indent or (following[0].mark and not line.mark):
        return True
    has_verb = any(word in FINITE_AUXILIARIES or _is_finite(word) for word in words[1:-1])
    return is_first and not line.mark and not has_verb and not _FIELD.search(line.text)


def _is_a_field(text: str) -> bool:
    label, colon, _ = text.partition(": ")
    return bool(colon) and all(lexicon.is_known(word) for word in label.lower().split())


def _is_finite(word: str) -> bool:
    return word in FINITE_AUXILIARIES or bool(lexicon.verb_forms(word).keys() & {"past", "singular", "base"})


def _reaches(heading: _Line, line: _Line, before: _Line | None) -> bool:
    """A heading's list ends where its indent or its bullets do."""
    if before is None or before.number == heading.number:
        return True
    is_outdented = line.indent <= heading.indent < before.indent
    return not is_outdented and not (before.mark and not line.mark)
