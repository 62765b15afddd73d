"""The full backup: the ledger as JSON Lines. A line says who wrote, and that write's entries follow it."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from itertools import count, groupby
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, get_args

from askback import limits
from askback.entries import Kind, Origin, Row, Write
from askback.errors import InputError
from askback.formats import files
from askback.graph import periods
from askback.values import Role

if TYPE_CHECKING:
    from askback.formats.contents import Collector

VERSION = 2

_FIELDS = {
    Kind.TOLD: ("subject", "relation", "object"),
    Kind.DENIED: ("subject", "relation", "object"),
    Kind.NAME: ("key", "name", "description"),
    Kind.ALIAS: ("key", "alias"),
    Kind.MERGE: ("goes", "stays", "sort"),
    Kind.PARTING: ("spelling", "second", "sort"),
    Kind.SINGLE_VALUED: ("relation", "declared"),
    Kind.TEXT: ("text", "clause"),
    Kind.PAIR: ("question", "answers"),
    Kind.WORDING: ("phrase", "meaning", "sort"),
    Kind.OPEN_QUESTION: ("question", "details"),
    Kind.PASS: ("subject", "relation", "object"),
    Kind.SOURCE: ("name", "settings"),
    Kind.TABLE: ("type", "columns"),
    Kind.ROW: ("key", "type", "cells"),
    Kind.PASSAGE: ("text", "headings", "place"),
    Kind.PERIOD: ("since", "until"),
}
_JSON_FIELDS = {"clause", "answers", "meaning", "details", "settings", "columns", "cells", "headings", "place"}
_KINDS = {kind.name.lower(): kind for kind in Kind}
_KIND_NAMES: dict[int, str] = {kind: name for name, kind in _KINDS.items()}
_NAMES: dict[int, tuple[str, ...]] = {
    kind: (named := _FIELDS.get(kind, ())) + ("first", "second", "third")[len(named) :] for kind in Kind
}
_OPENING = re.compile(r'\s*\{[^\n]{0,40}"askback"\s*:\s*"backup"')
_UNREADABLE = (OSError, EOFError, ValueError, zlib.error)
_encode = json.JSONEncoder(ensure_ascii=False).encode


def write_backup(path: files.Location, pieces: Iterable[tuple[int, Write]], *, exact_names: bool) -> None:
    """Pieces with the same number are one write."""
    with files.replacing(path) as stream:
        stream.write(_encode({"askback": "backup", "version": VERSION, "exact_names": exact_names}) + "\n")
        for (_, origin), own in groupby(pieces, lambda piece: (piece[0], piece[1].origin)):
            record = {"kind": "write", **origin._asdict(), "time": periods.text_of(origin.time)}
            stream.write(_encode(record | {"at": None if origin.at is None else periods.text_of(origin.at)}) + "\n")
            stream.writelines(_encode(_as_record(*entry)) + "\n" for _, piece in own for entry in piece.entries)
        stream.write(_encode({"kind": "end"}) + "\n")


def _as_record(sequence: int, kind: int, first: str, second: str, third: str, about: int | None) -> dict[str, Any]:
    record: dict[str, Any] = {"kind": _KIND_NAMES[kind], "sequence": sequence}
    record.update((name, text) for name, text in zip(_NAMES[kind], (first, second, third), strict=True) if text)
    if about is not None:
        record["about"] = about
    return record


def opens_as_backup(text: str) -> bool:
    return bool(_OPENING.match(text))


def is_entry(record: dict[str, Any]) -> bool:
    return "sequence" in record and str(record.get("kind")) in _KINDS


def read_backup(text: str, into: "Collector") -> None:
    into.contents.backup = Backup(lambda: io.StringIO(text, newline=None), into)


def read_if_backup(path: Path, into: "Collector") -> bool:
    """A backup in a file is read as it is restored, so it may be of any size."""

    def opened() -> IO[str]:
        with path.open("rb") as file:
            is_packed = file.read(2) == b"\x1f\x8b"
        return gzip.open(path, "rt", encoding="utf-8-sig") if is_packed else path.open(encoding="utf-8-sig")

    try:
        if not path.is_file():
            return False
        with opened() as stream:
            opening = stream.read(200)
    except _UNREADABLE:
        return False  # the usual reader says why
    if opens_as_backup(opening):
        into.contents.backup = Backup(opened, into)
    return opens_as_backup(opening)


class Backup:
    """No line may be skipped: a lost retraction would bring a forgotten fact back."""

    def __init__(self, opened: Callable[[], IO[str]], into: "Collector") -> None:
        self._opened, self._into = opened, into
        self.exact_names = False
        next(self._entries(), None)  # reads the first line

    def writes(self) -> Iterator[tuple[Origin, Iterator[Row]]]:
        for (_, origin), own in groupby(self._entries(), lambda item: item[0]):
            yield origin, (entry for _, entry in own)

    def _entries(self) -> Iterator[tuple[tuple[int, Origin], Row]]:
        """Each with its write: the number of the line that began it, and its origin."""
        write, sequence, ended, line = None, 0, False, 0
        try:
            with self._opened() as stream:
                for line, written in zip(count(1), iter(lambda: stream.readline(limits.FILE_BYTES), "")):
                    if written.isspace():
                        continue
                    record = json.loads(written)
                    if ended:
                        raise InputError("There are lines after the backup's end. Put them in a file of their own.")
                    if "askback" in record:
                        self.exact_names = _has_exact_names(record)
                    elif record["kind"] == "write":
                        write = line, _origin(record)
                    elif not (ended := record["kind"] == "end"):
                        entry = _entry(record, after=sequence)
                        if write is None:
                            raise ValueError("an entry is out of order")
                        sequence = entry[0]
                        yield write, entry
        except InputError as error:
            raise self._into.error(str(error), line) from None
        except (*_UNREADABLE, TypeError, KeyError, AttributeError, OverflowError, RecursionError) as error:
            raise self._into.error(f"The backup is damaged ({error!r:.100}). Export it again.", line) from None
        if not ended:
            raise self._into.error("The backup is cut short: its last line is missing. Copy or export it again.")


def _has_exact_names(header: dict[str, Any]) -> bool:
    if header["version"] > VERSION:
        raise InputError(f"The backup is from a newer askback (version {header['version']}). Upgrade askback.")
    return header.get("exact_names") is True


def _entry(record: dict[str, Any], after: int) -> Row:
    kind, sequence, about = _KINDS[record["kind"]], record["sequence"], record.get("about")
    if type(sequence) is not int or not after < sequence < 2**62:
        raise ValueError("an entry is out of order")
    if (about is not None or kind == Kind.RETRACTION) and not (type(about) is int and 0 < about < sequence):
        raise ValueError("an entry is not about an earlier one")
    if kind <= Kind.DENIED:
        first, second, third = (limits.check_text(record[name], name, limits.FILE_BYTES) for name in _NAMES[kind])
    else:
        first, second, third = (_checked(name, record.get(name, "")) for name in _NAMES[kind])
    return sequence, int(kind), first, second, third, about


def _checked(field: str, text: Any) -> str:
    """Followers of the ledger read these without looking, so one that they cannot read would spoil the base."""
    if text.strip():
        limits.check_text(text, "text", limits.FILE_BYTES)
    if field == "answers":
        answers = json.loads(text)
        if not isinstance(answers, list) or not all(isinstance(answer, str) for answer in answers):
            raise ValueError("the answers are not a list of texts")
    elif text and field in _JSON_FIELDS:
        json.loads(text)
    elif text and field in ("since", "until"):
        return periods.bound(text, field) or ""
    return text


def _origin(record: dict[str, Any]) -> Origin:
    if record["role"] not in get_args(Role):
        raise ValueError("the role is unknown")
    speaker, source = (None if record.get(key) is None else _checked(key, record[key]) for key in ("speaker", "source"))
    time = datetime.fromisoformat(record["time"]).timestamp()
    at = datetime.fromisoformat(record["at"]).timestamp() if record.get("at") else None
    return Origin(time, speaker, record["role"], source, record.get("private") is True, at)
