"""Bytes in and out: gzip, the size limit, text, lines, and writes that are all or nothing."""

import codecs
import gzip
import io
import os
import re
import shutil
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import chain
from pathlib import Path, PurePath
from typing import IO

from askback import limits, progress
from askback.errors import InputError
from askback.formats.contents import Collector

Location = str | os.PathLike[str]

_BLOCK = 2**16
_UNPACKED_ON_TRUST = 2**25  # a larger gzip file is measured before it is held in memory
TOO_LARGE = f"It holds more than {limits.FILE_BYTES:,} bytes, which is the limit. Split it into smaller files."


def suffix_of(name: str) -> str:
    """The ending that names a file's format: "csv" for people.CSV.gz."""
    return PurePath(name.lower().removesuffix(".gz")).suffix.removeprefix(".")


def as_path(location: Location) -> Path:
    name = os.fspath(location) if isinstance(location, str | os.PathLike) else None
    if not isinstance(name, str) or not name or "\0" in name:
        raise InputError(f"{location!r:.80} is not a path. Name a file.")
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser fails on a name such as ~draft.csv)


def read_file(path: Path, into: Collector) -> bytes:
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise into.error(TOO_LARGE)
        with path.open("rb") as stream:
            return read_stream(stream, into)
    except FileNotFoundError:
        raise into.error("There is no such file. Check the path.") from None
    except OSError as error:
        raise into.error(f"It cannot be read ({error.strerror}).") from None


def read_stream(stream: IO[bytes], into: Collector) -> bytes:
    buffer = io.BytesIO()
    while block := stream.read(_BLOCK):
        if isinstance(block, str):
            raise into.error("It is open as text. Open it with mode 'rb'.")
        buffer.write(block)
        if buffer.tell() > limits.FILE_BYTES:
            raise into.error(TOO_LARGE)
    data = buffer.getvalue()
    return _unpack(data, into) if data.startswith(b"\x1f\x8b") else data


def _unpack(packed: bytes, into: Collector) -> bytes:
    try:
        with gzip.open(io.BytesIO(packed)) as stream:
            data = stream.read(_UNPACKED_ON_TRUST)
            if len(data) < _UNPACKED_ON_TRUST:
                return data
            while stream.read(_BLOCK):
                if stream.tell() > limits.FILE_BYTES:
                    raise into.error(TOO_LARGE)
        return gzip.decompress(packed)
    except (OSError, EOFError, zlib.error) as error:
        raise into.error(f"The gzip file is damaged or cut short ({error}).") from None


def decode(data: bytes, encoding: str | None, into: Collector) -> str:
    hint = "If it is text, name its encoding, as in --encoding cp1252 or --encoding utf-16."
    encoding = encoding or _declared_encoding(data)
    try:
        text = data.decode(encoding or "utf-8").removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise into.error(f"It is binary, or is not {encoding or 'UTF-8'} text. {hint}", line) from None
    except (LookupError, ValueError):
        raise into.error(f"{encoding!r} is not a text encoding. Try cp1252 or utf-16.") from None
    if "\0" in text:
        raise into.error(f"It is binary: it holds a NUL byte. {hint}", text.count("\n", 0, text.index("\0")) + 1)
    if not text or text.isspace():
        raise into.error("It is empty.")
    return text


def _declared_encoding(data: bytes) -> str | None:
    """What a byte-order mark or an XML declaration says. Nothing is guessed."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    declaration = re.match(rb"<\?xml[^>]{0,100}encoding=[\"']((?!(?i:utf))[\w-]+)", data)
    return declaration[1].decode() if declaration else None


def blocks(text: str, into: Collector, *, longest: int = limits.ROW_CHARACTERS) -> Iterator[str]:
    """Whole lines, some thousands at a time, so that a large file is never in memory as separate lines."""
    ending = "\n" if "\n" in text else "\r"
    start = 0
    while start < len(text):
        end = text.find(ending, start + _BLOCK) + 1 or len(text)
        last_line = max(text.rfind(ending, start, end - 1) + 1, start)
        if end - last_line > longest:
            reason = f"The line is longer than {longest:,} characters, which is the limit. Split it."
            raise into.error(reason, text.count(ending, 0, last_line) + 1)
        yield text[start:end]
        if start:  # one block is too little to be worth a bar
            progress.report("Reading", end / len(text))
        start = end


def lines(text: str, into: Collector, *, longest: int = limits.ROW_CHARACTERS) -> Iterator[str]:
    return chain.from_iterable(map(_split_lines, blocks(text, into, longest=longest)))


def _split_lines(block: str) -> list[str]:
    # Not `splitlines`, which also breaks at characters that a name may hold.
    if "\r" in block:
        block = block.replace("\r\n", "\n").replace("\r", "\n")
    return block.removesuffix("\n").split("\n")


@contextmanager
def replacing(location: Location) -> Iterator[IO[str]]:
    """A text stream whose content takes the file's place only once it is whole. A name ending in .gz is gzipped."""
    path = Path(os.path.realpath(as_path(location)))
    draft = path.parent / f".askback-{uuid.uuid4().hex}.tmp"
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{location} is a folder or a device. Name a file to write.")
        if path.exists() and _is_a_database(path):
            raise InputError(f"{location} is a knowledge base or another database. Name another file to write.")
        with draft.open("xb") as raw:
            if path.exists():
                shutil.copymode(path, draft)
            packed = os.fspath(location).lower().endswith(".gz")
            with gzip.GzipFile("", "wb", 6, raw, mtime=0) if packed else nullcontext(raw) as binary:
                stream = io.TextIOWrapper(binary, encoding="utf-8", newline="")
                yield stream
                stream.detach()
            raw.flush()
            os.fsync(raw.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{location} cannot be written ({error.strerror}).") from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def _is_a_database(path: Path) -> bool:
    """One that is open has a log beside it, and is not read: closing it would drop this process's locks on it."""
    if path.with_name(f"{path.name}-wal").exists() or path.name.endswith(("-wal", "-shm")):
        return True
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"
