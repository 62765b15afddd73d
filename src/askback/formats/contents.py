"""What a file holds, and the checks that everything passes on its way in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from typing import TYPE_CHECKING, NamedTuple

from askback import limits
from askback.errors import FileError, InputError
from askback.formats.documents import Passage, passages_of
from askback.formats.documents.blocks import paragraphs
from askback.formats.faq import Pair
from askback.formats.triples import Triples
from askback.formats.wide import UNTITLED, Table
from askback.values import Rejection, Triple

if TYPE_CHECKING:
    from askback.formats.backup import Backup

_BAD_ROWS_LISTED = 100
_OPTION = re.compile(r"--(skip-bad-rows|columns|encoding|format)\b")

Name = tuple[str, str, str]  # key, name, description; "" when absent


class Dated(NamedTuple):
    """A fact or a denial for a time. A bound is an ISO date or "", and `until` may be `qualifiers.ENDED`."""

    fact: Triple
    holds: bool
    since: str
    until: str


@dataclass
class Contents:
    """Everything that one file holds."""

    source: str | None = None  # the resolved absolute path; None for standard input, a stream or a frame
    facts: Triples = field(default_factory=Triples)
    denials: list[Triple] = field(default_factory=list)
    dated: list[Dated] = field(default_factory=list)
    names: list[Name] = field(default_factory=list)  # a key's first is its name, later ones are aliases
    tables: list[Table] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    backup: "Backup | None" = None  # a full backup is all that its file holds
    rejected: list[Rejection] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # the text of each bad row, or "" where it is not known
    remarks: list[str] = field(default_factory=list)  # for the report
    columns: list[str] = field(default_factory=list)  # as the user named them
    only_adds: bool = False  # reviewed suggestions: the next sheet saved under this name takes nothing back


class Collector:
    """Fills one `Contents`. A bad row stops the reading, or with `skip_bad_rows` is listed and left out whole."""

    def __init__(self, label: str, source: str | None = None, *, skip_bad_rows: bool = False) -> None:
        self.label = label  # what messages call the file
        self.unit = "line"  # and what they count in
        self.contents = Contents(source)
        self.title = UNTITLED  # the type of a table's rows, unless its sheet or list has a name
        self.decimal: str | None = "."  # the mark that the format suggests
        self._skip_bad_rows = skip_bad_rows
        self._failure: FileError | None = None
        self._bad_rows: list[Rejection] = []
        self._checked: dict[str, str] = {}

    def error(self, reason: str, line: int | None = None) -> InputError:
        """The first fault of a file is the one to report."""
        place = f"{self.label}, {self.unit} {line}" if line else self.label
        error = FileError(f"{place}: {reason}")
        error.option = option[-1].replace("-", "_") if (option := _OPTION.findall(reason)) else None
        error.rejected = self._bad_rows
        return self._failure or error

    def reject(self, line: int, reason: object, text: str = "") -> None:
        """Unless bad rows are skipped, the reading goes on only to list the others."""
        if self._skip_bad_rows:
            self.contents.rejected.append(Rejection(line, str(reason)))
            self.contents.unread.append(text)
            return
        self._failure = self.error(f"{reason} Fix it, or load the rest with --skip-bad-rows.", line)  # type: ignore[assignment]
        self._bad_rows.append(Rejection(line, str(reason)))
        if len(self._bad_rows) == _BAD_ROWS_LISTED:
            raise self.error("") from None

    def triple(self, subject: object, relation: object, value: object) -> Triple:
        return self.key(subject, "subject"), self.key(relation, "relation"), self.key(value, "object")

    def key(self, text: object, what: str) -> str:
        """Check a key once, and give the same string for every repeat of it."""
        if isinstance(text, str) and (known := self._checked.get(text)):
            return known
        checked = limits.check_text(text, what, limits.NAME_CHARACTERS)
        self._checked[checked] = checked
        return checked

    def add_name(self, key: object, name: str, description: str = "") -> None:
        name = limits.check_text(name, "name", limits.NAME_CHARACTERS) if name.strip() else ""
        description = (
            limits.check_text(description, "description", limits.TEXT_CHARACTERS) if description.strip() else ""
        )
        self.contents.names.append((self.key(key, "key"), name, description))

    def add_pair(
        self, question: object, answers: Sequence[object], topic: str = "", alternatives: Sequence[object] = ()
    ) -> None:
        self.contents.pairs.append(Pair.checked(question, answers, topic, alternatives))

    def add_table(self, table: Table) -> None:
        """Parts of a file with one title and one header are one table."""
        tables = self.contents.tables
        if same := next(
            (other for other in tables if (other.title, other.header) == (table.title, table.header)), None
        ):
            for column, more in zip(same.columns, table.columns, strict=True):
                column += more
            return
        titles, title = {other.title for other in tables}, table.title
        table.title = next(name for name in chain([title], (f"{title} {n}" for n in count(2))) if name not in titles)
        tables.append(table)

    def add_text(self, line: int, text: object) -> None:
        lines = limits.check_text(text, "text", limits.TEXT_CHARACTERS).splitlines()
        self.contents.passages += passages_of(paragraphs((line, one) for one in lines), self.unit)

    def finish(self) -> Contents:
        contents = self.contents
        if self._failure:
            raise self._failure
        contents.names = list(dict.fromkeys(contents.names))
        if contents == Contents(contents.source, remarks=contents.remarks):
            raise self.error("It is empty: it holds no facts, pairs or text.")
        return contents
