"""What the API sends: the library's values, with every list bounded and the server's paths left out."""

import os
import re
from datetime import datetime
from pathlib import PurePath
from typing import Generic, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field

import askback
from askback import values as library
from askback.values import Speaker, Status

T = TypeVar("T")

LISTED = 100  # of each list in a report or an answer
ROWS_LISTED = 1_000
UNAVAILABLE = "The knowledge base cannot be read or written just now. Try again; the server's log has the cause."


class Value(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Page(Value, Generic[T]):
    items: list[T]
    total: int | None = Field(description="How many there are on all pages; null if that is not yet known.")
    next: int | None = Field(description="The `offset` of the next page; null on the last.")
    names: dict[str, str] = Field(default={}, description="The name of each key on this page that is not its own name.")
    version: int | None = Field(default=None, description="For an expert to pass back as `seen`.")


class Fact(Value):
    subject: str
    relation: str
    object: str


class Evidence(Value):
    kind: str
    text: str
    facts: list[Fact]
    weight: float
    source: str | None
    heading: str | None = None
    place: str | None = None
    id: int | None = Field(default=None, description="Of a quoted passage, for `/api/document`.")


class Question(Value):
    subject: str | None
    relation: str | None
    object: str | None
    text: str
    kind: str
    options: list[str]


class Answer(Value):
    status: Status
    text: str
    value: bool | str | None
    values: list[bool | str | int | float] = Field(description=f"The first {LISTED}. `/api/facts` pages through all.")
    total_values: int = 0
    probability: float | None
    evidence: list[Evidence]
    questions: list[Question]
    reading: str | None = Field(default=None, description="The question as it was understood.")
    columns: list[str] = Field(default=[], description="The headings of `rows`, where the answer is a table.")
    rows: list[list[str]] = Field(default=[], description=f"The first {ROWS_LISTED:,}.")
    total_rows: int = 0

    @classmethod
    def of(cls, answer: askback.Answer, speaker: Speaker | None) -> Self:
        sent = cls.model_validate(answer)
        sent.total_values, sent.values, sent.evidence = len(sent.values), sent.values[:LISTED], sent.evidence[:LISTED]
        sent.total_rows, sent.rows = len(sent.rows), sent.rows[:ROWS_LISTED]
        sent.text = without_paths(sent.text, answer)
        _show_sources(sent.evidence, speaker)
        return sent


class Candidate(Value):
    key: str
    name: str
    fact: Fact
    probability: float
    evidence: list[Evidence]
    instead: str | None = Field(default=None, description="Of a doubted fact: the key of a likelier object.")

    @classmethod
    def of(cls, candidate: askback.Candidate, speaker: Speaker | None) -> Self:
        sent = cls.model_validate(candidate)
        _show_sources(sent.evidence, speaker)
        return sent


class Candidates(Value):
    items: list[Candidate]
    names: dict[str, str]
    version: int | None = None


class Conflict(Value):
    fact: Fact
    others: list[Fact]
    reason: str


class Report(Value):
    added: int
    already_known: int
    retracted: int
    passages: int = 0
    rejected: list[askback.Rejection]
    conflicts: list[Conflict]
    joined: list[tuple[str, str]]
    noted: list[str] = Field(default=[], description="How English was read: a sentence for each fact.")
    tables: list[library.TypeSummary] = Field(default=[], description="How a load read each table.")
    remarks: list[str] = []
    written: tuple[int, int] | None = Field(default=None, description="For `/api/undo`.")
    totals: dict[str, int] = Field(default={}, description=f"The lengths of the lists, which are cut at {LISTED}.")

    @classmethod
    def of(cls, report: askback.Report) -> Self:
        lists = {
            name: getattr(report, name) for name in ("rejected", "conflicts", "joined", "noted", "tables", "remarks")
        }
        counts = {
            name: getattr(report, name) for name in ("added", "already_known", "retracted", "passages", "written")
        }
        totals = {name: len(items) for name, items in lists.items()}
        return cls.model_validate(counts | {name: items[:LISTED] for name, items in lists.items()} | {"totals": totals})


class Erasure(Report):
    facts: list[Fact] = []
    texts: list[str] = Field(default=[], description="The openings of sentences, questions and passages.")
    conversations: int = 0
    doubtful: list[str] = Field(default=[], description="What was kept, though it may speak of the same thing.")

    @classmethod
    def of_erasure(cls, erasure: library.Erasure) -> Self:
        own = {name: getattr(erasure, name) for name in ("facts", "texts", "conversations", "doubtful")}
        return cls.model_validate(dict(Report.of(erasure)) | own)


class Event(Value):
    action: Literal["told", "denied", "ended", "retracted"]
    fact: Fact
    time: datetime
    speaker: str | None
    source: str | None
    since: str | None
    until: str | None


def shown(source: str, speaker: Speaker | None) -> str:
    """Only an expert, who may forget a source, is shown where a file lies on the server."""
    return source if speaker is None or speaker.role == "expert" else _file_name(source)


def without_paths(text: str, answer: askback.Answer | None) -> str:
    """A text may cite its evidence's sources. It calls a file by its name."""
    for source in {evidence.source for evidence in answer.evidence if evidence.source} if answer else ():
        text = text.replace(source, _file_name(source))
    return text


def _file_name(source: str) -> str:
    """The source of several facts lists theirs, with commas between."""
    parts = re.split(r", (?=[/\\]|[A-Za-z]:[/\\])", source)
    return ", ".join(PurePath(part).name if os.path.isabs(part) else part for part in parts)  # noqa: PTH117


def _show_sources(evidence: list[Evidence], speaker: Speaker | None) -> None:
    for item in evidence:
        item.source = item.source and shown(item.source, speaker)
