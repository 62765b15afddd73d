"""What the ledger holds. The store writes these, and everything in memory follows them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from askback.values import Role


class Kind(IntEnum):
    """What an entry says, and what its three texts hold. The numbers are stored: never reuse one."""

    TOLD = 1  # subject, relation, object
    DENIED = 2  # subject, relation, object
    RETRACTION = 3  # no texts: `about` is the entry taken back
    NAME = 4  # key, name, description; the key becomes exact
    ALIAS = 5  # key, another name
    MERGE = 6  # the key that goes, the key that stays, "entity" or "relation"
    PARTING = 7  # a spelling that stands alone from now on, nothing, "entity" or "relation"
    SINGLE_VALUED = 8  # relation, "yes" or "no", "table" if a table showed it
    TEXT = 9  # a sentence, its clause as JSON
    PAIR = 10  # question, its answers as a JSON list
    WORDING = 11  # a phrase, what it means as JSON, what sort of phrase it is
    OPEN_QUESTION = 12  # a question left for the experts, details as JSON
    PASS = 13  # a pattern that the speaker could not answer; an empty text is a blank
    SOURCE = 14  # a source's name, how it is read as JSON
    TABLE = 15  # a type, its columns as JSON
    ROW = 16  # a row's key, its type, its name and key cells as a JSON list
    PASSAGE = 17  # a document's words, their headings as a JSON list, their place in the file as JSON
    PERIOD = 18  # since, until, in ISO 8601 or empty: `about` is the assertion that is for that time only
    VETO = 19  # a rule as JSON


class Entry(NamedTuple):
    sequence: int
    kind: int
    first: str
    second: str
    third: str
    about: int | None  # the text or pair that this is part of, or the entry that this retracts


Row = tuple[int, int, str, str, str, int | None]  # an `Entry` as a plain tuple: a load has millions


class Head(NamedTuple):
    """How far the ledger has come. Erasing raises the epoch; `models` counts the trainings stored."""

    epoch: int
    sequence: int
    models: int


class Origin(NamedTuple):
    """Who wrote, when and from where."""

    time: float
    speaker: str | None
    role: Role
    source: str | None
    private: bool = False  # for its speaker alone
    at: float | None = None  # when it was said, if not when it was written

    @property
    def said(self) -> float:
        return self.time if self.at is None else self.at

    @property
    def is_accepted(self) -> bool:
        """Whether it counts for everyone, with no one's confirmation."""
        return self.role == "expert" and not self.private


@dataclass(frozen=True, slots=True)
class Write:
    """Entries that were stored together, with one origin."""

    origin: Origin
    entries: Sequence[Row]
