"""Changing facts that are on someone's screen, and undoing a change."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from askback import arguments
from askback.entries import Kind
from askback.ingest import fact_edits
from askback.ledger import undoing
from askback.server import staleness
from askback.server.replies import Report
from askback.server.requests import LARGEST_BATCH, Body, Date, Name, Seen, Triple, Version
from askback.server.visits import Writer, writes

Facts = Annotated[list[Triple], Field(max_length=LARGEST_BATCH)]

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
    seen: Seen = None


class Undoing(Body):
    written: tuple[Version, Version] = Field(description="From the report of the write.")
    seen: Seen = None


@router.post("/edit")
@writes
def edit(visit: Writer, body: Editing) -> Report:
    """Tell, deny, forget and end facts in one write."""
    tell, deny, forget, end = map(arguments.triples, (body.tell, body.deny, body.forget, body.end))
    confirming = body.confirming and visit.role == "expert"
    wanted = fact_edits.Edit(tell, deny, forget, end, body.since, body.until, confirming)
    with visit.kb.writing(visit.speaker, arguments.optional_name(body.source, "source")) as draft:
        staleness.check_within(draft, body.seen, facts=wanted.facts)
        wanted.write(draft)
    return Report.of(draft.report)


@router.post("/undo")
@writes
def undo(visit: Writer, body: Undoing) -> Report:
    """Retract what a write added, and restore what it retracted. Only an expert may undo another's."""
    with visit.kb.writing(visit.speaker) as draft:
        start, end = body.written
        entries = draft.ledger.entries(range(start, min(end + 1, draft.start))) if body.seen is not None else []
        facts = [(one.first, one.second, one.third) for one in entries if one.kind in (Kind.TOLD, Kind.DENIED)]
        staleness.check_within(draft, body.seen, facts=facts)
        undoing.undo(draft, start, end)
    return Report.of(draft.report)
