"""Keeping a knowledge base in order: the inbox, duplicates, forgetting and exporting."""

import hashlib
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query
from fastapi.responses import StreamingResponse
from pydantic import Field, StrictBool

from askback import values
from askback.search import Duplicate, entities
from askback.server import staleness
from askback.server.replies import Erasure, Fact, Page, Report, Value
from askback.server.requests import LARGEST_BATCH, Body, Name, Paged, Paging, Pattern, Seen, Text, Triple
from askback.server.visits import Expert, Visit, Writer, sorts, studies, writes

DISTINCT = "distinct entities"
ENDINGS = {"jsonl": "jsonl", "csv": "csv", "tsv": "tsv", "turtle": "ttl", "ntriples": "nt", "graphml": "graphml"}

InboxKind = Literal["question", "answer", "statement", "unconfirmed", "conflict"]
ExportFormat = Literal["jsonl", "csv", "tsv", "turtle", "ntriples", "graphml", "memory"]

router = APIRouter(prefix="/api", tags=["Curating"])


class InboxWanted(Paging):
    kind: InboxKind | None = None


class InboxItem(Value):
    kind: InboxKind
    text: str
    id: int | None
    count: int
    facts: list[Fact]
    holds: bool
    wordings: list[str] = Field(description="In which a question was asked.")
    rejected: list[str] = Field(description="The answers that its askers called wrong.")
    answer: str | None = Field(description="A contributor's, to the question in `text`.")
    speaker: str | None


class Answering(Body):
    answer: StrictBool | Text | None = Field(description="Null dismisses the question.")
    dry_run: bool = Field(default=False, description="Only say, in `noted`, what it would store.")


class Selection(Body):
    """What fits all that is given. At least one is needed."""

    pattern: Pattern | None = None
    entity: Name | None = None
    source: Name | None = None
    speaker: Name | None = None
    seen: Seen = None

    def arguments(self, visit: Visit) -> dict[str, Any]:
        if self.entity and self.pattern:
            raise HTTPException(422, "Give an entity or a pattern, not both.")
        staleness.check(visit, self.seen, entities=[self.entity] if self.entity else [], source=self.source)
        return {"pattern": self.entity or self.pattern, "source": self.source, "speaker": self.speaker}


class Erasing(Selection):
    dry_run: bool = Field(default=False, description="Only say what would go, and what is doubtful.")


class Key(Body):
    key: Name
    seen: Seen = None


class TwoKeys(Key):
    into: Name


class Merging(TwoKeys):
    offered: bool = Field(default=False, description="It is from `/api/duplicates`. If it was dismissed since: 409.")


class Dismissing(TwoKeys):
    undo: bool = Field(default=False, description="Offer the pair again.")


class Declaring(Body):
    relation: Name
    single_valued: bool = True
    conflict: list[Triple] = Field(default=[], max_length=LARGEST_BATCH, description="The facts that `seen` is about.")
    seen: Seen = None


@router.get("/inbox")
@sorts  # it closes the questions that have been answered since
def inbox(visit: Expert, wanted: Annotated[InboxWanted, Query()]) -> Page[InboxItem]:
    """Open questions, the most asked first; what awaits confirmation; conflicts."""
    version = visit.version()
    found = visit.kb.inbox(wanted.offset + wanted.limit + 1, kind=wanted.kind)
    shown = wanted.cut(found)
    with visit.kb.view() as view:
        names = entities.names_in(view.graph, (fact for item in shown for fact in item.facts))
    page = wanted.page(shown, len(found), names, version)
    if page.next is not None:
        page.total = None  # to count the rest, each question would have to be asked again
    return page


@router.post("/inbox/{id}")
@writes
def answer(visit: Expert, id: int, body: Answering) -> Report:
    """Answer an open question, or with true or false settle a contributor's answer or statement."""
    return Report.of(visit.kb.answer(id, body.answer, speaker=visit.speaker, dry_run=body.dry_run))


@router.get("/duplicates")
@studies
def duplicates(visit: Expert, paging: Paged) -> Page[Duplicate]:
    """Pairs of entities that may be one, the likeliest first."""
    version = visit.version()
    found = visit.kb.duplicates(sys.maxsize)
    distinct = dict(visit.kb.documents(DISTINCT).items())
    found = [pair for pair in found if not distinct.get(_pair_id(pair.entity.key, pair.into.key))]
    return paging.page(paging.cut(found), len(found), version=version)


@router.post("/duplicates/dismiss", status_code=204)
@writes
def dismiss_duplicate(visit: Expert, body: Dismissing) -> None:
    """Say that two entities are not one, so that the pair is not offered again."""
    staleness.check(visit, body.seen, entities=[body.key, body.into])
    visit.kb.documents(DISTINCT).put(_pair_id(body.key, body.into), not body.undo)


@router.get("/sources")
@studies
def sources(visit: Expert, paging: Paged) -> Page[values.Source]:
    """What was loaded or told, by whom and when, with counts. To remove one, forget it."""
    version = visit.version()
    found = sorted(visit.kb.sources(), key=lambda source: source.time, reverse=True)
    return paging.page(paging.cut(found), len(found), version=version)


@router.post("/forget")
@writes
def forget(visit: Writer, body: Selection) -> Report:
    """Retract facts; history keeps them. Only an expert may retract what someone else has said."""
    return Report.of(visit.kb.forget(**body.arguments(visit), by=visit.speaker))


@router.post("/erase")
@writes
def erase(visit: Expert, body: Erasing) -> Erasure:
    """As forget, but for good: from the database, the history, the conversations and the models."""
    return Erasure.of_erasure(visit.kb.erase(**body.arguments(visit), dry_run=body.dry_run))


@router.post("/merge")
@writes
def merge(visit: Expert, body: Merging) -> Report:
    """Make two entities, or two relations, one."""
    if body.offered and visit.kb.documents(DISTINCT).get(_pair_id(body.key, body.into)):
        raise staleness.refusal("Someone has said that these are not the same")
    staleness.check(visit, body.seen, entities=[body.key, body.into])
    return Report.of(visit.kb.merge(body.key, body.into, speaker=visit.speaker))


@router.post("/unmerge")
@writes
def unmerge(visit: Expert, body: Key) -> Report:
    """Part what a merge, or a likeness of spelling, has joined."""
    staleness.check(visit, body.seen, entities=[body.key])
    return Report.of(visit.kb.unmerge(body.key, speaker=visit.speaker))


@router.post("/declare")
@writes
def declare(visit: Expert, body: Declaring) -> Report:
    """Say whether a subject has only one value of a relation."""
    staleness.check(visit, body.seen, facts=body.conflict)
    return Report.of(visit.kb.declare(body.relation, single_valued=body.single_valued, speaker=visit.speaker))


@router.get("/export", response_class=StreamingResponse, responses={200: {"content": {"application/octet-stream": {}}}})
@studies
def export(visit: Expert, format: ExportFormat = "jsonl") -> StreamingResponse:
    """Download the facts or, as JSON Lines, the whole ledger."""
    folder = tempfile.TemporaryDirectory()  # also removed if the download never starts
    path = Path(folder.name) / f"askback.{ENDINGS.get(format, 'jsonl')}"
    visit.kb.export(path, format=format)

    def blocks() -> Iterator[bytes]:
        with folder, path.open("rb") as file:
            while block := file.read(2**20):
                yield block

    headers = {"Content-Disposition": f'attachment; filename="{path.name}"'}
    return StreamingResponse(blocks(), headers=headers, media_type="application/octet-stream")


def _pair_id(*keys: str) -> str:
    """A digest, so that an erased name does not linger here."""
    return hashlib.sha256(json.dumps(sorted(keys)).encode()).hexdigest()
