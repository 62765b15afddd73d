"""Taught answers."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from askback.search.names import plain_quotes
from askback.server import staleness
from askback.server.replies import Page, Report, shown
from askback.server.requests import Body, Name, Paging, Text
from askback.server.visits import Anyone, Expert, Visit, Writer, reads, writes
from askback.values import TaughtPair

router = APIRouter(prefix="/api/pairs", tags=["Taught answers"])


class PairsWanted(Paging):
    q: str = Field(default="", max_length=2_000, description="Words that each must have, in any order.")


class Rewriting(Body):
    answer: Text | list[Text] | None = None
    question: Name | None = None


@router.get("")
@reads
def pairs(visit: Anyone, wanted: Annotated[PairsWanted, Query()]) -> Page[TaughtPair]:
    """The taught pairs that answer, the latest first. An expert also gets those that await one."""
    words = plain_quotes(wanted.q).replace(" > ", " ").split()
    found = [pair for pair in reversed(visit.kb.pairs(speaker=visit.speaker)) if _has(pair, words)]
    items = [replace(pair, source=pair.source and shown(pair.source, visit.speaker)) for pair in wanted.cut(found)]
    return wanted.page(items, len(found))


@router.post("/{id}")
@writes
def edit_pair(visit: Writer, id: int, body: Rewriting) -> Report:
    """Change the answer, in every wording, or the question. A contributor's edit awaits an expert."""
    return Report.of(
        visit.kb.edit_pair(_current(visit, id), body.answer, question=body.question, speaker=visit.speaker)
    )


@router.post("/{id}/withdraw")
@writes
def withdraw_pair(visit: Writer, id: int) -> Report:
    """Take a pair back, with its facts. Only an expert may withdraw another's."""
    return Report.of(visit.kb.withdraw_pair(_current(visit, id), speaker=visit.speaker))


@router.post("/{id}/confirm")
@writes
def confirm_pair(visit: Expert, id: int) -> Report:
    """Make a contributor's pair everyone's."""
    return Report.of(visit.kb.confirm_pair(_current(visit, id), speaker=visit.speaker))


def _current(visit: Visit, id: int) -> int:
    """Each edit makes a new id, so one that is no longer listed is of an older version."""
    if all(pair.id != id for pair in visit.kb.pairs(speaker=visit.speaker)):
        raise staleness.refusal("Someone has edited or withdrawn that answer")
    return id


def _has(pair: TaughtPair, words: list[str]) -> bool:
    text = plain_quotes(" ".join([pair.topic or "", pair.question, *pair.alternatives, *pair.answers])) if words else ""
    return all(word in text for word in words)
