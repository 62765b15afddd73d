"""A document's blocks as a file's contents: its pairs, its tables, and all the rest as passages."""

import io
import zipfile

from askback import limits
from askback.errors import AskbackError, InputError
from askback.formats import faq_documents, files, tables
from askback.formats.contents import Collector, Contents
from askback.formats.documents import Block, html, markdown, passages_of, pdf, text, word

_MARKUP = {"html": html.read, "markdown": markdown.read}
_WORD_PART = "word/document.xml"


def read_text(content: str, format: str, into: Collector) -> None:
    """Plain text, Markdown or HTML."""
    lines = list(files.lines(content, into, longest=limits.FILE_BYTES if format == "html" else limits.ROW_CHARACTERS))
    try:
        blocks = text.read(lines) if format == "text" else _MARKUP[format]("\n".join(lines))
    except InputError as error:
        raise into.error(str(error)) from None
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
    """A table is also kept as words, unless it is one of questions and answers. One in an answer is only that."""
    kept = []
    for block in blocks:
        if (trial := _as_table(block)) and trial.pairs:
            tables.read_table(iter(block.rows), (), into, header=True)
        else:
            kept.append(block)
    rest, title = faq_documents.read_pairs(kept, into), ""
    for block in rest:
        title = faq_documents.unnumbered(block.text) if block.kind == "heading" else title
        if _as_table(block):
            tables.read_table(iter(block.rows), (), into, header=True, title=title)
    into.contents.passages += passages_of(rest, into.unit)


def _as_table(block: Block) -> Contents | None:
    """A table that cannot be read as data is no fault in a document."""
    if not block.rows:
        return None
    trial = Collector("")
    try:
        tables.read_table(iter(block.rows), (), trial, header=True)
        return trial.finish()
    except InputError:
        return None
