"""The words that a knowledge base holds: finding them, and reading them in their place."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from pydantic import Field

from askback import limits, values
from askback.search.corpus import ItemKind
from askback.server.replies import Value, shown
from askback.server.requests import Body
from askback.server.visits import Anyone, reads

router = APIRouter(prefix="/api", tags=["Browsing"])


class Finding(Body):
    q: str = Field(min_length=1, max_length=limits.QUESTION_CHARACTERS)
    top: int = Field(default=10, ge=0, le=200)
    kind: list[ItemKind] = Field(default=[], description="Only these kinds. May be repeated.")


class Hits(Value):
    items: list[values.Hit]


class Surrounding(Body):
    id: int = Field(ge=0, lt=2**63, description="A passage, from a hit or from evidence.")
    around: int = Field(default=10, ge=0, le=500, description="How many passages before it, and after it.")


class Passage(Value):
    id: int
    text: str
    headings: list[str]


class Document(Value):
    source: str | None
    passages: list[Passage]
    before: int = Field(description="How many passages come before these.")
    after: int


@router.get("/find")
@reads
def find(visit: Anyone, wanted: Annotated[Finding, Query()]) -> Hits:
    """Passages, taught answers, observations and entities, by words and meaning, best first."""
    hits = visit.kb.search(wanted.q, wanted.top, kinds=wanted.kind or None, speaker=visit.speaker)
    return Hits(items=[replace(hit, source=hit.source and shown(hit.source, visit.speaker)) for hit in hits])


@router.get("/document")
@reads
def document(visit: Anyone, wanted: Annotated[Surrounding, Query()]) -> Document:
    """A passage among its neighbours."""
    with visit.kb.parts() as parts:
        items = parts.index.document(wanted.id, visit.speaker)
        if not items:
            raise HTTPException(404, "That passage is no longer stored. Try a search.")
        source = parts.index.corpus.source(items[0])
    at = [item.id for item in items].index(wanted.id)
    start, end = max(0, at - wanted.around), min(len(items), at + wanted.around + 1)
    passages = [Passage(id=item.id, text=item.text, headings=list(item.context)) for item in items[start:end]]
    return Document(
        source=source and shown(source, visit.speaker), passages=passages, before=start, after=len(items) - end
    )
