"""Changing facts that are on someone's screen, and undoing a change."""

from typing import Annotated

from fastapi import APIRouter, HTTPException
from pydantic import Field

from askback import arguments
from askback.ingest import fact_edits
from askback.server.replies import Report
from askback.server.requests import LARGEST_BATCH, Body, Date, Name, Triple
from askback.server.visits import Writer, writes

Facts = Annotated[list[Triple], Field(max_length=LARGEST_BATCH)]
Sequence = Annotated[int, Field(ge=0, lt=2**63)]

router = APIRouter(prefix="/api", tags=["Curating"])


class Editing(Body):
    tell: Facts = Field(default=[])
    deny: Facts = Field(default=[])
    forget: Facts = Field(default=[])
    end: Facts = Field(default=[], description="These stop holding at `since`, or now.")
    since: Date | None = Field(default=None, description="When what is told began to hold.")
    until: Date | None = None
    confirming: bool = Field(
        default=False, description="It awaits confirmation, and keeps the dates that it was given."
    )
    source: Name | None = None
    seen: Sequence | None = Field(
        default=None, description="The `version` of the page that showed these facts. If one has changed since: 409."
    )


class Undoing(Body):
    written: tuple[Sequence, Sequence] = Field(description="From the report of the write.")


@router.post("/edit")
@writes
def edit(visit: Writer, body: Editing) -> Report:
    """Tell, deny, forget and end facts in one write."""
    tell, deny, forget, end = map(arguments.triples, (body.tell, body.deny, body.forget, body.end))
    is_expert = visit.role == "expert"  # no one else may learn of others' unconfirmed words
    wanted = fact_edits.Edit(tell, deny, forget, end, body.since, body.until, body.confirming and is_expert)
    with visit.kb.writing(visit.speaker, arguments.optional_name(body.source, "source")) as draft:
        if is_expert and body.seen is not None and (change := fact_edits.change_since(draft, wanted.facts, body.seen)):
            raise HTTPException(409, f"{change} since you looked, so nothing was changed.")
        wanted.write(draft)
    return Report.of(draft.report)


@router.post("/undo")
@writes
def undo(visit: Writer, body: Undoing) -> Report:
    """Retract what a write added, and restore what it retracted. Only an expert may undo another's."""
    return Report.of(visit.kb.undo(body.written, speaker=visit.speaker))
