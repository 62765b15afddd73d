"""A document's blocks as a file's contents: its pairs, its tables, and all the rest as passages."""

import io
import re
import zipfile
from collections.abc import Iterator

from askback import limits
from askback.errors import AskbackError, InputError
from askback.formats import files, tables
from askback.formats.contents import Collector
from askback.formats.documents import Block, html, markdown, passages_of, pdf, text, word

_QUESTION = re.compile(r"(Q|Question) ?\d*\s*:\s*", re.IGNORECASE)
_ANSWER = re.compile(r"\A(A|Answer) ?\d*\s*:\s*", re.IGNORECASE)
_WORD_PART = "word/document.xml"


def read_text(content: str, format: str, into: Collector) -> None:
    """Plain text, Markdown or HTML."""
    lines = list(files.lines(content, into, longest=limits.FILE_BYTES if format == "html" else limits.ROW_CHARACTERS))
    blocks = text.read(lines) if format == "text" else (html if format == "html" else markdown).read("\n".join(lines))
    _collect(blocks, into)


def binary_format(data: bytes) -> str | None:
    """ "pdf" or "word", whatever the file is called."""
    if data.startswith(b"%PDF-"):
        return "pdf"
    try:
        with zipfile.ZipFile(io.BytesIO(data if data.startswith(b"PK") else b"")) as archive:
            return "word" if _WORD_PART in archive.namelist() else None
    except zipfile.BadZipFile:
        return None


def read_binary(data: bytes, format: str, into: Collector) -> None:
    try:
        if format == "word":
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(part.file_size for part in archive.infolist()) > limits.FILE_BYTES:
                    raise into.error(files.TOO_LARGE)
        blocks = (word if format == "word" else pdf).read(data)
    except AskbackError:
        raise
    except Exception as error:  # the libraries have no one type for a damaged file
        name = "a Word file (.docx)" if format == "word" else "a PDF"
        raise into.error(
            f"It is not {name}, or is damaged or has a password ({error!s:.100}). Save it again."
        ) from None
    if not blocks:
        raise into.error("It has no text. If it is a scan, run it through text recognition (OCR) first.")
    into.unit = "paragraph" if format == "word" else "page"
    _collect(blocks, into)


def _collect(blocks: list[Block], into: Collector) -> None:
    rest = _without_pairs(list(_with_tables_read(blocks, into)), into)
    into.contents.passages += passages_of(rest, into.unit)


def _with_tables_read(blocks: list[Block], into: Collector) -> Iterator[Block]:
    """A table is also kept as words, unless it is one of questions and answers."""
    title = ""
    for block in blocks:
        title = block.text if block.kind == "heading" else title
        pairs = len(into.contents.pairs)
        if block.rows and _is_data(block):
            tables.read_table(iter(block.rows), (), into, header=True, title=title)
        if len(into.contents.pairs) == pairs:
            yield block


def _is_data(table: Block) -> bool:
    """A table that cannot be read as data is no fault in a document."""
    trial = Collector("")
    try:
        tables.read_table(iter(table.rows), (), trial, header=True)
        trial.finish()
    except InputError:
        return False
    return True


def _without_pairs(blocks: list[Block], into: Collector) -> Iterator[Block]:
    starts = [at for at, block in enumerate(blocks) if not at or block.kind == "heading" or _QUESTION.match(block.text)]
    for start, end in zip(starts, [*starts[1:], len(blocks)], strict=False):
        first, *body = blocks[start:end]
        if body and (_QUESTION.match(first.text) or (first.kind == "heading" and first.text.endswith("?"))):
            into.add_pair(_QUESTION.sub("", first.text, 1), [_ANSWER.sub("", "\n\n".join(one.text for one in body))])
        else:
            yield from blocks[start:end]
