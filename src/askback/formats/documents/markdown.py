"""Markdown as blocks, by way of HTML, which it may also hold."""

import re
from html import escape

from askback import limits
from askback.errors import InputError
from askback.formats.documents import html
from askback.formats.documents.blocks import Block

_PASTED_SPACE = re.compile(r"(?m)^(#{1,6})\xa0")  # a no-break space would make a heading plain text
_FRONT_MATTER = re.compile(r"\A--- *\n(\w[^\n:]*:.*?)\n--- *\n", re.DOTALL)
_TITLE = re.compile(r"^title: *[\"']?(.+?)[\"']? *$", re.MULTILINE)
_TAG = re.compile(r"</?([A-Za-z][\w-]*)")


def read(text: str) -> list[Block]:
    """Of front matter, only the title is kept, as a heading above all others."""
    from markdown_it import MarkdownIt

    front = _FRONT_MATTER.match(text)
    title = _TITLE.search(front[1]) if front else None
    body = "\n" * front[0].count("\n") + text[front.end() :] if front else text
    options = {"maxNesting": limits.NESTING_LEVELS, "breaks": True}
    markdown = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    tokens = markdown.parse(_PASTED_SPACE.sub(r"\1 ", body))
    if any(token.level >= limits.NESTING_LEVELS - 1 for token in tokens):  # the parser has left the rest out
        raise InputError(f"Its lists or quotations are nested {limits.NESTING_LEVELS // 2} deep or more. Flatten them.")
    for token in tokens:
        if token.map and token.type == "html_block":
            content = (
                token.content
                if _is_markup(token.content, html.SHOWN | html.UNSHOWN)
                else f"<p>{escape(token.content)}</p>"
            )
            token.content = f'<hr {html.LINE}="{token.map[0] + 1}">{content}'
        elif token.map:
            token.attrSet(html.LINE, token.map[0] + 1)
        for part in token.children or ():
            if part.type == "html_inline" and not _is_markup(part.content, html.SHOWN):
                part.type = "text"
    blocks = html.read(markdown.renderer.render(tokens, markdown.options, {}))
    return [Block("heading", title[1], 1, level=0), *blocks] if title else blocks


def _is_markup(text: str, elements: set[str]) -> bool:
    """People also write `<your name>`, `List<String>` and "a <script> tag"."""
    tag = _TAG.match(text.lstrip())
    return tag is None or tag[1].lower() in elements
