"""Asking."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import Field

from askback import values
from askback.search import entities
from askback.server.examples import suggested
from askback.server.replies import Answer, Candidate, Candidates, Fact, Page, Value, shown
from askback.server.requests import LARGEST_BATCH, Blanks, Body, Date, Paging, Pattern, Settings, Text, Triple
from askback.server.visits import Anyone, Visit, reads, studies

router = APIRouter(prefix="/api", tags=["Asking"])


class Asking(Settings):
    question: Text | Pattern
    as_of: Date | None = None


class Querying(Body):
    query: dict[str, Any] = Field(description="A typed query, as `kb.query` takes it.")
    as_of: Date | None = None


class FactsWanted(Blanks, Paging):
    as_of: Date | None = None


class GuessesWanted(Blanks):
    top: int = Field(default=10, ge=0, le=200)


class Scoring(Body):
    triples: list[Triple] = Field(max_length=LARGEST_BATCH)


class Examples(Value):
    items: list[str]


class Notices(Value):
    items: list[values.Notice]


class Scores(Value):
    scores: list[float | None]


@router.post("/ask", response_model=Answer)
async def ask(visit: Anyone, body: Asking) -> Response:
    """Answer English, or a triple with blanks. To reply to a question back, hold a conversation."""
    answered = await visit.service.answerers.answer(dict(body, speaker=visit.speaker))
    status, _, answer = answered.partition(" ")
    visit.service.count_answer(status)
    return Response(answer, media_type="application/json")


@router.post("/query")
@reads
def query(visit: Anyone, body: Querying) -> Answer:
    """Run a typed query on the stored facts. Never a guess."""
    return Answer.of(visit.kb.query(body.query, as_of=body.as_of, speaker=visit.speaker), visit.speaker)


@router.get("/schema")
@reads
def schema(visit: Anyone) -> values.SchemaSummary:
    """The types with their columns, and each relation's kind and ends: what a query can name."""
    found = visit.kb.schema(speaker=visit.speaker)
    types = [replace(one, source=one.source and shown(one.source, visit.speaker)) for one in found.types]
    return replace(found, types=types)


@router.get("/examples")
@reads
def examples(visit: Anyone) -> Examples:
    """Questions to try: those that the server was given, or else some drawn from the base."""
    with visit.kb.parts() as parts:
        return Examples(items=visit.service.examples or suggested(parts, visit.speaker))


@router.post("/notices")
@reads
def notices(visit: Anyone) -> Notices:
    """The answers that have come to one's own questions. Each is given once, here or in a conversation."""
    return Notices(items=visit.kb.notices(visit.speaker))


@router.get("/facts")
@reads
def facts(visit: Anyone, wanted: Annotated[FactsWanted, Query()]) -> Page[Fact]:
    """The stored facts that hold and fit a pattern. Never a guess."""
    with visit.kb.view(visit.speaker, wanted.as_of) as view:
        ids = view.ids(values.Pattern(*wanted.pattern))
        if ids is None:
            return wanted.page([], 0)
        found = view.match(*ids)
        items = view.graph.facts(wanted.cut(found))
        return wanted.page(items, len(found), entities.names_in(view.graph, items))


@router.get("/predict")
@reads
def predict(visit: Anyone, wanted: Annotated[GuessesWanted, Query()]) -> Candidates:
    """The likeliest answers, not yet stored, to a pattern with one blank."""
    return _named(visit, visit.version(), visit.kb.predict(wanted.pattern, wanted.top, speaker=visit.speaker))


@router.post("/score")
@studies
def score(visit: Anyone, body: Scoring) -> Scores:
    """P(true) of each triple: 1 if stored, 0 if denied, null if there is nothing to go on."""
    return Scores(scores=values.as_json(visit.kb.score(body.triples, speaker=visit.speaker).tolist()))


@router.get("/suggest")
@studies
def suggest(visit: Anyone, wanted: Annotated[GuessesWanted, Query()]) -> Candidates:
    """The likeliest missing facts."""
    return _named(visit, visit.version(), visit.kb.suggest(wanted.pattern, wanted.top, speaker=visit.speaker))


@router.get("/doubts")
@studies
def doubts(visit: Anyone, wanted: Annotated[GuessesWanted, Query()]) -> Candidates:
    """The stored facts likeliest to be wrong."""
    return _named(visit, visit.version(), visit.kb.doubts(wanted.pattern, wanted.top, speaker=visit.speaker))


def _named(visit: Visit, version: int | None, candidates: list[values.Candidate]) -> Candidates:
    cited = [fact for candidate in candidates for evidence in candidate.evidence for fact in evidence.facts]
    with visit.kb.view() as view:
        named = [(None, None, candidate.instead) for candidate in candidates]
        names = entities.names_in(view.graph, [*(candidate.fact for candidate in candidates), *cited, *named])
    items = [Candidate.of(candidate, visit.speaker) for candidate in candidates]
    return Candidates(items=items, names=names, version=version)
