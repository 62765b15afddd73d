"""Asking."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from askback import values
from askback.search import entities
from askback.server.replies import Answer, Candidate, Candidates, Fact, Page, Value
from askback.server.requests import LARGEST_BATCH, Blanks, Body, Paging, Pattern, Settings, Text, Triple
from askback.server.visits import Anyone, Visit, reads

router = APIRouter(prefix="/api", tags=["Asking"])


class Asking(Settings):
    question: Text | Pattern


class FactsWanted(Blanks, Paging):
    pass


class Top(Body):
    top: int = Field(default=10, ge=0, le=200)


class GuessesWanted(Blanks, Top):
    pass


class Scoring(Body):
    triples: list[Triple] = Field(max_length=LARGEST_BATCH)


class Scores(Value):
    scores: list[float | None]


@router.post("/ask", response_model=Answer)
async def ask(visit: Anyone, body: Asking) -> Response:
    """Answer English, or a triple with blanks. To reply to a question back, hold a conversation."""
    answered = await visit.service.answerers.answer(dict(body, speaker=visit.speaker))
    status, _, answer = answered.partition(" ")
    visit.service.count_answer(status)
    return Response(answer, media_type="application/json")


@router.get("/facts")
@reads
def facts(visit: Anyone, wanted: Annotated[FactsWanted, Query()]) -> Page[Fact]:
    """The stored facts that hold and fit a pattern. Never a guess."""
    with visit.kb.view(visit.speaker) as view:
        ids = view.ids(values.Pattern(*wanted.pattern))
        if ids is None:
            return wanted.page([], 0)
        found = view.match(*ids)
        shown = view.graph.facts(wanted.cut(found))
        return wanted.page(shown, len(found), entities.names_in(view.graph, shown))


@router.get("/predict")
@reads
def predict(visit: Anyone, wanted: Annotated[GuessesWanted, Query()]) -> Candidates:
    """The likeliest answers, not yet stored, to a pattern with one blank."""
    return _named(visit, visit.kb.predict(wanted.pattern, wanted.top, speaker=visit.speaker))


@router.post("/score")
@reads
def score(visit: Anyone, body: Scoring) -> Scores:
    """P(true) of each triple: 1 if stored, 0 if denied, null if there is nothing to go on."""
    return Scores(scores=values.as_json(visit.kb.score(body.triples, speaker=visit.speaker).tolist()))


@router.get("/suggest")
@reads
def suggest(visit: Anyone, wanted: Annotated[GuessesWanted, Query()]) -> Candidates:
    """The likeliest missing facts."""
    return _named(visit, visit.kb.suggest(wanted.pattern, wanted.top, speaker=visit.speaker))


@router.get("/doubts")
@reads
def doubts(visit: Anyone, wanted: Annotated[Top, Query()]) -> Candidates:
    """The stored facts likeliest to be wrong."""
    return _named(visit, visit.kb.doubts(wanted.top, speaker=visit.speaker))


def _named(visit: Visit, candidates: list[values.Candidate]) -> Candidates:
    cited = [fact for candidate in candidates for evidence in candidate.evidence for fact in evidence.facts]
    with visit.kb.view() as view:
        names = entities.names_in(view.graph, [*(candidate.fact for candidate in candidates), *cited])
    return Candidates(items=[Candidate.of(candidate, visit.speaker) for candidate in candidates], names=names)
