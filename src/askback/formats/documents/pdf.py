"""A PDF as blocks. It holds only lines on pages, so headings are known by their size, and paragraphs by their gaps."""

import ctypes
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from typing import Any, NamedTuple

from askback.formats.documents.blocks import LOWEST_HEADING, Block, paragraphs

_LARGER = 1.12  # than the body's type, for a heading
_GAP = 1.25  # times the usual distance between lines, for a new paragraph
_LONGEST_HEADING = 200
_HYPHENS = str.maketrans(dict.fromkeys("\0\x02\xad\ufffe"))  # PDFium marks a word that was broken at a line's end
_LEADER = re.compile(r"(?:\. ?){5} *\w+$")  # ends a line of a table of contents, which only repeats a heading

_pdfium = threading.Lock()  # it is not thread-safe, even for separate files


class _Line(NamedTuple):
    page: int
    text: str
    size: float
    height: float  # of its baseline on the page
    is_bold: bool


def read(data: bytes) -> list[Block]:
    import pypdfium2

    with _pdfium, closing(pypdfium2.PdfDocument(data)) as document:
        pages = [_lines(page, number) for number, page in enumerate(document, 1)]
    lines = _without_margins(pages)
    if not lines:
        return []
    characters: Counter[float] = Counter()
    for line in lines:
        characters[line.size] += len(line.text)
    [(body, _)] = characters.most_common(1)
    larger = sorted((size for size in characters if size > _LARGER * body), reverse=True)
    blocks = []
    for run in _runs(lines):
        first, text = run[0], " ".join(line.text for line in run)
        if first.size in larger and len(text) <= _LONGEST_HEADING:
            blocks.append(Block("heading", text, first.page, min(larger.index(first.size) + 1, LOWEST_HEADING)))
        else:
            found = paragraphs((line.page, line.text) for line in run)
            blocks += [block._replace(bold=block.text if first.is_bold else "") for block in found]
    return blocks


def _lines(page: Any, number: int) -> list[_Line]:
    from pypdfium2 import raw

    lines = []
    with closing(page), closing(page.get_textpage()) as text:
        for match in re.finditer(r"\S[^\r\n]*", text.get_text_range()):
            first, last = (raw.FPDFText_GetCharIndexFromTextIndex(text, at) for at in (match.start(), match.end() - 1))
            matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
            raw.FPDFText_GetMatrix(text, first, matrix)
            raw.FPDFText_GetCharOrigin(text, first, x, y)
            size = round(raw.FPDFText_GetFontSize(text, first) * abs(matrix.d or matrix.c), 1)
            is_bold = _is_bold(text, first) and _is_bold(text, last)
            lines.append(_Line(number, match[0].translate(_HYPHENS).strip(), size, y.value, is_bold))
    return [line for line in lines if line.text and not _LEADER.search(line.text[-40:])]


def _is_bold(text: Any, character: int) -> bool:
    from pypdfium2 import raw

    name = ctypes.create_string_buffer(256)
    raw.FPDFText_GetFontInfo(text, character, name, len(name), None)
    return b"bold" in name.value.lower()


def _without_margins(pages: list[list[_Line]]) -> list[_Line]:
    """Leave out page numbers and running titles: the same words in the same place, at the edge of most pages."""

    def form(line: _Line) -> tuple[str, int]:
        return re.sub(r"\d+", "", line.text), round(line.height)

    ordered = [sorted(page, key=lambda line: line.height) for page in pages]
    edges = {line for page in ordered for line in (*page[:2], *page[-2:])}
    counts = Counter(map(form, edges))
    running = {line for line in edges if counts[form(line)] > max(1, len(pages) / 2)}
    running |= {page[0] for page in ordered if page and page[0].text.isdecimal()}
    return [line for page in pages for line in page if line not in running]


def _runs(lines: list[_Line]) -> Iterator[list[_Line]]:
    """Lines in the same type, with no gap between them. An unfinished sentence goes on to the next page or column."""
    drops = Counter(round((a.height - b.height) / b.size, 1) for a, b in pairwise(lines) if b.size)
    usual = next((drop for drop, _ in drops.most_common() if 0.9 < drop < 2.1), 1.2)
    run = lines[:1]
    for previous, line in pairwise(lines):
        drop = previous.height - line.height
        is_next_line = line.page == previous.page and 0 <= drop <= _GAP * usual * line.size
        is_alike = (line.size, line.is_bold) == (previous.size, previous.is_bold)
        if not (is_alike and (is_next_line or line.text[0].islower())):
            yield run
            run = []
        run.append(line)
    yield run
