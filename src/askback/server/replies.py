"""What the API sends: the library's values, with every list bounded and the server's paths left out."""

import os
from datetime import datetime
from pathlib import PurePath
from typing import Generic, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field

import askback
from askback.values import Speaker, Status

T = TypeVar("T")

LISTED = 100  # of each list in a report or an answer
UNAVAILABLE = "The knowledge base cannot be read or written just now. Try again; the server's log has the cause."


class Value(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Page(Value, Generic[T]):
    items: list[T]
    total: int | None = Field(description="How many there are on all pages; null if that is not yet known.")
    next: int | None = Field(description="The `offset` of the next page; null on the last.")
    names: dict[str, str] = Field(default={}, description="The name of each key on this page that is not its own name.")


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

    @classmethod
    def of(cls, answer: askback.Answer, speaker: Speaker | None) -> Self:
        sent = cls.model_validate(answer)
        sent.total_values, sent.values, sent.evidence = len(sent.values), sent.values[:LISTED], sent.evidence[:LISTED]
        sent.text = without_paths(sent.text, answer, speaker)
        _show_sources(sent.evidence, speaker)
        return sent


class Candidate(Value):
    key: str
    name: str
    fact: Fact
    probability: float
    evidence: list[Evidence]

    @classmethod
    def of(cls, candidate: askback.Candidate, speaker: Speaker | None) -> Self:
        sent = cls.model_validate(candidate)
        _show_sources(sent.evidence, speaker)
        return sent


class Candidates(Value):
    items: list[Candidate]
    names: dict[str, str]


class Conflict(Value):
    fact: Fact
    others: list[Fact]
    reason: str


class Report(Value):
    added: int
    already_known: int
    retracted: int
    rejected: list[askback.Rejection]
    conflicts: list[Conflict]
    joined: list[tuple[str, str]]
    totals: dict[str, int] = Field(
        default={}, description=f"The lengths of the three lists, which are cut at {LISTED}."
    )

    @classmethod
    def of(cls, report: askback.Report) -> Self:
        lists = {name: getattr(report, name) for name in ("rejected", "conflicts", "joined")}
        counts = {name: getattr(report, name) for name in ("added", "already_known", "retracted")}
        totals = {name: len(items) for name, items in lists.items()}
        return cls.model_validate(counts | {name: items[:LISTED] for name, items in lists.items()} | {"totals": totals})


class Event(Value):
    action: Literal["told", "denied", "retracted"]
    fact: Fact
    time: datetime
    speaker: str | None
    source: str | None


def shown(source: str, speaker: Speaker | None) -> str:
    """Only an expert, who may forget a source, is shown where a file lies on the server."""
    is_hidden = speaker is not None and speaker.role != "expert" and os.path.isabs(source)  # noqa: PTH117
    return PurePath(source).name if is_hidden else source


def without_paths(text: str, answer: askback.Answer | None, speaker: Speaker | None) -> str:
    """A text may cite its evidence's sources."""
    for source in {evidence.source for evidence in answer.evidence if evidence.source} if answer else ():
        text = text.replace(source, shown(source, speaker))
    return text


def _show_sources(evidence: list[Evidence], speaker: Speaker | None) -> None:
    for item in evidence:
        item.source = item.source and shown(item.source, speaker)
