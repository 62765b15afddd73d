"""Gathers blocks into passages: a paragraph, a part of a long one, or some short ones that share their headings."""

import json
import math
import textwrap
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple, Self

from askback.entries import Entry
from askback.formats.documents import sentences
from askback.formats.documents.blocks import LINK, LOWEST_HEADING, Block

LONGEST = 1_000  # characters: about as many as the models read well
ENOUGH = 250  # a paragraph this long stands alone, so that an edit changes few passages
_LONGEST_HEADING = 200
_LONGEST_BOLD_HEADING = 80


class Passage(NamedTuple):
    text: str  # a line for each paragraph, item or row
    headings: tuple[str, ...] = ()  # the outermost first
    place: tuple[str, int] = ("line", 1)  # where it starts: a "line", a "page", a "paragraph" or a "turn"
    prose: tuple[str, ...] = ()  # those of its paragraphs and items that may state facts
    speaker: str | None = None  # of a turn in a conversation
    at: datetime | None = None  # when that was said

    @classmethod
    def of(cls, entry: Entry) -> Self:
        [place] = json.loads(entry.third).items()
        return cls(entry.first, tuple(json.loads(entry.second)), place)

    def texts(self) -> tuple[str, str, str]:
        """The three texts of its entry."""
        return self.text, json.dumps(self.headings, ensure_ascii=False), json.dumps(dict([self.place]))


def passages_of(blocks: Iterable[Block], unit: str = "line") -> Iterator[Passage]:
    for headings, section in _sections(blocks):
        for group in _groups(piece for block in section for piece in _pieces(block)):
            yield Passage("\n".join(map(_shown, group)), headings, (unit, group[0].line), _prose(group))


def _sections(blocks: Iterable[Block]) -> Iterator[tuple[tuple[str, ...], list[Block]]]:
    """A heading with nothing under it is kept as a passage of its own."""
    above: list[Block] = []
    body: list[Block] = []
    for block in (*map(_by_its_look, blocks), Block("heading", "", 0, level=-1)):
        if block.kind != "heading":
            body.append(block)
            continue
        if above and not body and above[-1].level >= block.level:
            body = [above.pop()._replace(kind="paragraph", level=0, is_asserted=False)]
        if body:
            yield tuple(dict.fromkeys(heading.text for heading in above)), body
        above, body = [*(heading for heading in above if heading.level < block.level), block], []


def _by_its_look(block: Block) -> Block:
    """People make a heading by making a line bold, and a paragraph large by making it a heading."""
    if block.kind == "heading" and len(block.text) > _LONGEST_HEADING:
        return block._replace(kind="paragraph", level=0)
    is_bold_line = block.kind == "paragraph" and block.bold == block.text and not block.level
    if is_bold_line and len(block.text) <= _LONGEST_BOLD_HEADING and block.text[-1] not in ".!":
        return block._replace(kind="heading", text=block.text.removesuffix(":"), level=LOWEST_HEADING + 1)
    return block


def _pieces(block: Block) -> Iterator[Block]:
    """A long block in parts of about one size, cut between sentences or lines."""
    text = block.text
    if len(text) <= LONGEST:
        yield block
        return
    size, start, end = len(text) / math.ceil(len(text) / LONGEST), 0, 0
    for begins, ends in (*sentences.spans(text), (len(text), math.inf)):
        if end > start and (ends - start > LONGEST or (begins + ends) / 2 - start > size):
            line = block.line + (text.count("\n", 0, start) if block.kind == "code" else 0)
            piece = block._replace(text=text[start:end], line=line, marker="" if start else block.marker)
            yield from [piece] if end - start <= LONGEST else _cut_anywhere(piece)
            start = begins
        end = int(min(ends, len(text)))


def _cut_anywhere(block: Block) -> Iterator[Block]:
    return (block._replace(text=part, is_asserted=False) for part in textwrap.wrap(block.text, LONGEST))


def _groups(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    """A list, a table or code stays with the words that lead into it."""
    group: list[Block] = []
    size = 0
    for block in blocks:
        follows_on = block.kind != "paragraph" or block.level > 0
        if group and (size + len(block.text) > LONGEST or (size >= ENOUGH and not follows_on)):
            yield group
            group, size = [], 0
        group.append(block)
        size += len(block.text) + 1
    if group:
        yield group


def _shown(block: Block) -> str:
    return f"{'  ' * (block.level - 1)}{block.marker} {block.text}" if block.marker else block.text


def _prose(group: list[Block]) -> tuple[str, ...]:
    """What follows "If you are late:" or "Myths:", or is inside another item, depends on it, and states nothing."""
    prose, is_governed = [], False
    for block in group:
        if block.kind in ("paragraph", "item") and block.is_asserted and block.level < 2 and not is_governed:
            prose.append(LINK.sub("", block.text))
        is_governed = block.text.endswith(":") or (is_governed and block.kind == "item")
    return tuple(prose)
