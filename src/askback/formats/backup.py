"""The full backup: the ledger as JSON Lines. A line says who wrote, and that write's entries follow it."""

import json
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, get_args

from askback import limits
from askback.entries import Kind, Origin, Write
from askback.errors import InputError
from askback.formats import files
from askback.formats.contents import Collector
from askback.values import Role

VERSION = 1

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
}
_KINDS = {kind.name.lower(): kind for kind in Kind}
_NAMES: dict[int, tuple[str, ...]] = {
    kind: (named := _FIELDS.get(kind, ())) + ("first", "second", "third")[len(named) :] for kind in Kind
}
_OPENING = re.compile(r'\s*\{[^\n]{0,40}"askback"\s*:\s*"backup"')
_encode = json.JSONEncoder(ensure_ascii=False).encode


def write_backup(path: files.Location, writes: Iterable[Write]) -> None:
    with files.replacing(path) as stream:
        stream.write(_encode({"askback": "backup", "version": VERSION}) + "\n")
        for write in writes:
            time = datetime.fromtimestamp(write.origin.time, UTC).isoformat()
            stream.write(_encode({"kind": "write", **write.origin._asdict(), "time": time}) + "\n")
            stream.writelines(_encode(_as_record(*entry)) + "\n" for entry in write.entries)
        stream.write(_encode({"kind": "end"}) + "\n")


def _as_record(sequence: int, kind: int, first: str, second: str, third: str, about: int | None) -> dict[str, Any]:
    record: dict[str, Any] = {"kind": Kind(kind).name.lower(), "sequence": sequence}
    record.update((name, text) for name, text in zip(_NAMES[kind], (first, second, third), strict=True) if text)
    if about is not None:
        record["about"] = about
    return record


def opens_as_backup(text: str) -> bool:
    return bool(_OPENING.match(text))


def is_entry(record: dict[str, Any]) -> bool:
    return "sequence" in record and str(record.get("kind")) in _KINDS


def read_backup(text: str, into: Collector) -> None:
    """No line may be skipped: a lost retraction would bring a forgotten fact back."""
    into.may_be_empty = True
    reader = _Reader(into)
    # An entry holds several texts, each of which may be as long as a row elsewhere.
    for line, written in enumerate(files.lines(text, into, longest=limits.FILE_BYTES), 1):
        try:
            if written.strip():
                reader.take(json.loads(written))
        except InputError as error:
            raise into.error(str(error), line) from None
        except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError) as error:
            raise into.error(f"The backup is damaged ({error!r:.100}). Export it again.", line) from None
    if not reader.ended:
        raise into.error("The backup is cut short: its last line is missing. Copy or export it again.")


class _Reader:
    def __init__(self, into: Collector) -> None:
        self.ended = False
        self._into = into
        self._entries: list[tuple[int, int, str, str, str, int | None]] = []
        self._sequence = 0

    def take(self, record: dict[str, Any]) -> None:
        if self.ended:
            raise InputError("There are lines after the backup's end. Put them in a file of their own.")
        if "askback" in record:
            if record["version"] > VERSION:
                raise InputError(f"The backup is from a newer askback (version {record['version']}). Upgrade askback.")
        elif record["kind"] == "end":
            self.ended = True
        elif record["kind"] == "write":
            self._entries = []
            self._into.contents.writes.append(Write(_origin(record), self._entries))
        else:
            self._add_entry(record)

    def _add_entry(self, record: dict[str, Any]) -> None:
        kind, sequence, about = _KINDS[record["kind"]], record["sequence"], record.get("about")
        if not self._into.contents.writes or type(sequence) is not int or not self._sequence < sequence < 2**62:
            raise ValueError("an entry is out of order")
        if (about is not None or kind == Kind.RETRACTION) and not (type(about) is int and 0 < about < sequence):
            raise ValueError("an entry is not about an earlier one")
        texts = [record.get(name, "") for name in _NAMES[kind]]
        if kind in (Kind.TOLD, Kind.DENIED):
            first, second, third = self._into.triple(*texts)
        else:
            first, second, third = (_storable(text) for text in texts)
            _check_json(kind, second)
        self._sequence = sequence
        self._entries.append((sequence, int(kind), first, second, third, about))


def _storable(text: Any) -> str:
    return limits.check_text(text, "text", limits.FILE_BYTES) if text.strip() else text


def _check_json(kind: Kind, text: str) -> None:
    if kind == Kind.PAIR:
        answers = json.loads(text)
        if not isinstance(answers, list) or not all(isinstance(answer, str) for answer in answers):
            raise ValueError("the answers are not a list of texts")
    elif text and kind in (Kind.TEXT, Kind.WORDING, Kind.OPEN_QUESTION):
        json.loads(text)


def _origin(record: dict[str, Any]) -> Origin:
    if record["role"] not in get_args(Role):
        raise ValueError("the role is unknown")
    speaker, source = (None if record.get(name) is None else _storable(record[name]) for name in ("speaker", "source"))
    return Origin(datetime.fromisoformat(record["time"]).timestamp(), speaker, record["role"], source)
