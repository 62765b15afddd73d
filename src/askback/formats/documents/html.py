"""HTML as blocks. Markdown and Word come through here too, so markup is understood in one place."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from html.parser import HTMLParser
from itertools import pairwise

from askback.formats.documents.blocks import LINK, LOWEST_HEADING, Block, paragraphs

LINE = "data-line"  # an attribute that gives an element's line in the file that the HTML was made from

_HEADINGS = {f"h{level}": level for level in range(1, 7)} | dict.fromkeys(["summary", "dt"], LOWEST_HEADING)
_LISTS = {"ul", "ol"}
_CELLS = {"td", "th"}
_BOXES = {"address", "article", "aside", "body", "dd", "details", "div", "dl", "footer", "header", "main", "section"}
_UNASSERTED = {"blockquote", "caption", "figcaption", "figure"}
_BLOCKS = {*_HEADINGS, *_LISTS, *_CELLS, *_BOXES, *_UNASSERTED, "hr", "li", "p", "pre", "table", "tr"}
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
UNSHOWN = {"nav", "noscript", "script", "select", "style", "svg", "template", "title"}
# Pages that are older than `nav` mark their menus by a class.
_MENUS = {"breadcrumb", "breadcrumbs", "docnav", "headerlink", "nav", "navbar", "navfooter", "navheader", "toc"}
_STRUCK = {"del", "s", "strike"}
_BOLD = {"b", "strong"}
_INLINE = {"a", "abbr", "code", "em", "font", "i", "ins", "kbd", "mark", "small", "span", "sub", "sup", "u"}
SHOWN = {*_BLOCKS, *_VOID, *_STRUCK, *_BOLD, *_INLINE, "center", "html", "picture", "tbody", "thead"}

_SPACE = re.compile(r"\s+")
_DEEPEST = 200  # elements; deeper ones are read as part of their parent


def read(html: str) -> list[Block]:
    reader = _Reader()
    # Not `close`, which takes quadratic time on a tag that never ends. A browser shows nothing of one either.
    reader.feed(html + "<hr>")
    reader.finish()
    return reader.blocks


@dataclass
class _Element:
    tag: str
    style: str  # "unshown", "struck", "bold" or the tag
    address: str = ""  # of a link
    count: int = 0  # of a numbered list: the last item's number
    start: int = 0  # how many blocks came before it
    rows: list[list[tuple[int, bool]]] = field(default_factory=list)  # a table's cells: their start, and if a `th`


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        self._open: list[_Element] = []
        self._inside: Counter[str] = Counter()  # open elements, by style
        self._line: int | None = None  # as the last element with a `LINE` gave it
        self._marker = ""
        self._start = 0  # the line of the block in hand
        self._begin()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        if tag in _BLOCKS:
            self._end_block()
            if self._open and self._open[-1].tag in ("p", *{tag} & {"li", "dt", "dd", *_CELLS}):
                self._pop()  # these may be left unclosed
        if attributes.get(LINE, "").isdecimal():
            self._line = int(attributes[LINE][:9])
        if tag == "br":
            self._words.append("\n")
        elif tag == "input" and attributes.get("type") == "checkbox":
            self._add("[x] " if "checked" in attributes else "[ ] ")
        elif tag == "li":
            self._marker = self._next_marker()
        elif tag in ("tr", *_CELLS) and (table := self._innermost({"table"})):
            if tag == "tr" or not table.rows:
                table.rows.append([])
            if tag in _CELLS:
                table.rows[-1].append((len(self.blocks), tag == "th"))
        if tag not in _VOID and len(self._open) < _DEEPEST:
            first = attributes.get("start", "")[:9]
            count = int(first) - 1 if first.isdecimal() else 0
            self._open.append(
                _Element(tag, _style(tag, attributes), attributes.get("href", ""), count, len(self.blocks))
            )
            self._inside[self._open[-1].style] += 1

    def handle_endtag(self, tag: str) -> None:
        if tag in _BLOCKS:
            self._end_block()
        if element := self._innermost({tag}):
            while self._pop() is not element:
                pass

    def handle_data(self, data: str) -> None:
        if self._inside["struck"] or (self._inside["code"] and " " in data):
            self._is_asserted = False
        if not self._inside["struck"]:
            self._add(data if self._inside["pre"] else _SPACE.sub(" ", data))

    def finish(self) -> None:
        self._end_block()
        while self._open:
            self._pop()

    def _add(self, words: str) -> None:
        if self._inside["unshown"]:
            return
        if words.strip():
            self._start = self._start or self._line or self.getpos()[0]
            self._opens_bold &= bool(self._inside["bold"])
        if self._opens_bold:
            self._bold.append(words)
        self._words.append(words)

    def _begin(self) -> None:
        self._words: list[str] = []
        self._bold: list[str] = []
        self._opens_bold = self._is_asserted = True
        self._start = 0

    def _end_block(self) -> None:
        text = "".join(self._words)
        if self._start:
            self.blocks += self._blocks_of(text)
            self._marker = ""
        self._begin()

    def _blocks_of(self, text: str) -> list[Block]:
        if self._inside["pre"]:
            return [Block("code", text.strip("\n").rstrip(), self._start, is_asserted=False)]
        if heading := self._innermost(_HEADINGS.keys()):
            words = " ".join(LINK.sub("", text).split()).strip("¶ ")  # sites put this mark on a heading's anchor
            return [Block("heading", words, self._start, _HEADINGS[heading.tag])] if words else []
        is_asserted = self._is_asserted and not any(self._inside[tag] for tag in _UNASSERTED)
        depth = sum(self._inside[tag] for tag in _LISTS)
        lines = text.strip().split("\n")
        numbered = ((self._start + number * self._line_step, line) for number, line in enumerate(lines))
        blocks = [
            block._replace(level=depth or block.level, is_asserted=is_asserted and block.is_asserted)
            for block in paragraphs(numbered)
        ]
        if blocks:
            bold = " ".join("".join(self._bold).split())
            marker = blocks[0].marker or self._marker
            bold = bold.removeprefix(blocks[0].marker).strip()
            blocks[0] = blocks[0]._replace(kind="item" if marker else "paragraph", marker=marker, bold=bold)
        return blocks

    @property
    def _line_step(self) -> int:
        """In Markdown, a break is also the end of a line of the file."""
        return int(self._line is not None)

    def _next_marker(self) -> str:
        around = self._innermost(_LISTS)
        if around is None or around.tag == "ul":
            return "-"
        around.count += 1
        return f"{around.count}."

    def _innermost(self, tags: Collection[str]) -> _Element | None:
        return next((element for element in reversed(self._open) if element.tag in tags), None)

    def _pop(self) -> _Element:
        element = self._open[-1]
        if element.tag == "a" and LINK.fullmatch(link := f" <{element.address}>") and not self._inside["struck"]:
            last = self._words[-1].strip() if self._words else ""
            if last and last not in (element.address, element.address.removeprefix("mailto:")):
                self._add(link)
        self._inside[self._open.pop().style] -= 1
        if element.tag == "table" and (table := _table(self.blocks, element)):
            self.blocks[element.start :] = [table]
        return element


def _style(tag: str, attributes: dict[str, str]) -> str:
    css = attributes.get("style", "").lower().replace(" ", "")
    is_a_menu = tag in ("a", "div", "table", *_LISTS) and not _MENUS.isdisjoint(attributes.get("class", "").split())
    if tag in UNSHOWN or is_a_menu or attributes.get("role") == "navigation":
        return "unshown"
    if tag in _STRUCK or "line-through" in css:
        return "struck"
    return "bold" if tag in _BOLD or re.search(r"font-weight:(bold|[6-9]00)", css) else tag


def _table(blocks: list[Block], table: _Element) -> Block | None:
    """None for a table that only lays a page out."""
    inside, starts = blocks[table.start :], [start for row in table.rows for start, _ in row]
    if len(table.rows) < 2 or max(map(len, table.rows)) < 2 or not inside or starts[0] > table.start + 1:
        return None
    if any(block.kind in ("heading", "table") for block in inside):
        return None
    cells = (blocks[start:end] for start, end in pairwise([*starts, len(blocks)]))
    rows = [row for row in ([next(cells) for _ in row] for row in table.rows) if any(row)]
    texts = [[" ".join(map(_cell_text, cell)) for cell in row] for row in rows]
    if not texts:
        return None
    caption = [block.text for block in blocks[table.start : starts[0]]]
    has_a_title = len(rows[0]) == 1 < len(rows)  # in one cell over all the columns
    if has_a_title:
        caption, rows, texts = [*caption, *texts[0]], rows[1:], texts[1:]
    is_bold = all(block.bold == block.text for cell in rows[0] for block in cell)
    has_headings = is_bold or all(is_heading for _, is_heading in table.rows[has_a_title])
    if not has_headings or len(texts) < 2 or len(set(map(len, texts))) > 1:
        return Block("table", "\n".join([*caption, *map(" | ".join, texts)]), inside[0].line, is_asserted=False)
    worded = (
        "; ".join(
            f"{heading}: {cell}" if heading else cell for heading, cell in zip(texts[0], row, strict=True) if cell
        )
        for row in texts[1:]
    )
    lines = (next(block.line for cell in row for block in cell) for row in rows)
    plain = ([LINK.sub("", cell) for cell in row] for row in texts)
    return Block("table", "\n".join([*caption, *worded]), inside[0].line, rows=tuple(zip(lines, plain, strict=True)))


def _cell_text(block: Block) -> str:
    return f"{block.marker} {block.text}".strip()
