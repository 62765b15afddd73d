"""Plain text as blocks, with the headings that people type."""

import re
from collections.abc import Iterator
from itertools import groupby

from askback.formats.documents.blocks import Block, paragraphs

_STRUCK = re.compile(r"~~[^~]+~~")
_HASHES = re.compile(r"(#{1,6}) +(.+)")
_UNDERLINE = re.compile(r"([=~-])\1{2,}")
_SECTION_NUMBER = re.compile(r"(\d+)((?:\.\d+)+)\.?\s")
_CHAPTER_NUMBER = re.compile(r"(?:Chapter\s)?(\d+)\.?\s")
_LONGEST_TITLE = 60
_LONGEST_QUESTION = 3  # lines
_CODE_INDENT = 4


def read(lines: list[str]) -> list[Block]:
    stretches = groupby(enumerate(lines, 1), lambda numbered: bool(numbered[1].strip()))
    chapters = {number[1] for line in lines if (number := _SECTION_NUMBER.match(line.lstrip()))}
    blocks = (block for is_filled, stretch in stretches if is_filled for block in _blocks(list(stretch), chapters))
    return [_unstruck(block) for block in blocks if _STRUCK.sub("", block.text).strip()]


def _blocks(written: list[tuple[int, str]], chapters: set[str]) -> Iterator[Block]:
    """Of lines with no blank one between them. `chapters` are the numbers that have sections, as 2 has in `2.1`."""
    lines = [(line, text.strip()) for line, text in written]
    (line, first), is_indented = lines[0], written[0][1].expandtabs()[:_CODE_INDENT].isspace()
    if (hashes := _HASHES.fullmatch(first)) and not is_indented:  # or it is a shell's prompt, or a comment
        yield Block("heading", hashes[2], line, len(hashes[1]))
        del lines[0]
    elif len(lines) > 1 and _UNDERLINE.fullmatch(lines[1][1]):
        yield Block("heading", first, line, "=-~".index(lines[1][1][0]) + 1)
        del lines[:2]
    elif _is_a_heading([text for _, text in lines], chapters):
        number = _SECTION_NUMBER.match(first)
        words = " ".join(word for _, text in lines for word in text.split())
        yield Block("heading", words, line, 2 + (number[2].count(".") if number else 0))
        lines.clear()
    yield from paragraphs(lines)


def _is_a_heading(lines: list[str], chapters: set[str]) -> bool:
    """A title, a chapter's line, or a numbered question, which may be wrapped."""
    first, *rest = lines
    if _SECTION_NUMBER.match(first) and lines[-1].endswith("?"):
        return len(lines) <= _LONGEST_QUESTION and not any(map(_SECTION_NUMBER.match, rest))
    chapter = _CHAPTER_NUMBER.match(first)
    return not rest and (_is_a_title(first) or bool(chapter and chapter[1] in chapters and first[-1].isalnum()))


def _is_a_title(text: str) -> bool:
    """ "Annual Leave", "PAY" and "2.1 Sick days", but not "Ada likes tea"."""
    words = text.split()
    is_capitalised = text.isupper() or all(word[0].isupper() for word in words if len(word) > 3)
    opens_well = text[0].isupper() or (len(words) > 1 and re.fullmatch(r"[\d.]+", words[0]) is not None)
    has_form = _SECTION_NUMBER.match(text) is not None or (is_capitalised and opens_well and not _has_verb(words))
    return has_form and len(text) <= _LONGEST_TITLE and text[-1].isalnum() and ":" not in text


def _has_verb(words: list[str]) -> bool:
    """Those short enough to be in lower case in a title."""
    return not {"is", "are", "was", "has", "had", "met", "won", "led"}.isdisjoint(words)


def _unstruck(block: Block) -> Block:
    text, count = _STRUCK.subn("", block.text)
    return block._replace(text=" ".join(text.split()), is_asserted=False) if count else block
