"""What inference has learnt."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from askback.search import entities
from askback.server import staleness
from askback.server.replies import Fact, Report, Value
from askback.server.requests import Body, Name
from askback.server.visits import Anyone, Expert, studies, writes

router = APIRouter(prefix="/api", tags=["Rules"])


class RulesWanted(Body):
    relation: Name | None = Field(default=None, description="Only the rules that conclude this.")
    top: int = Field(default=100, ge=0, le=200)
    vetoed: bool = Field(default=False, description="Those that may not be used.")


class Rule(Value):
    id: str
    text: str
    relation: str
    support: int = Field(description="In how many of its `cases` it holds.")
    cases: int
    confidence: float
    exceptions: list[Fact]
    vetoed: bool


class Rules(Value):
    items: list[Rule]
    names: dict[str, str]
    version: int | None


class Vetoing(Body):
    rule: Name = Field(description="Its id or its text.")
    undo: bool = Field(default=False, description="Use it again.")


@router.get("/rules")
@studies
def rules(visit: Anyone, wanted: Annotated[RulesWanted, Query()]) -> Rules:
    """The rules that inference uses, the surest first."""
    version = visit.version()
    found = visit.kb.rules(wanted.relation, wanted.top, vetoed=wanted.vetoed, speaker=visit.speaker)
    with visit.kb.view() as view:
        names = entities.names_in(view.graph, (fact for rule in found for fact in rule.exceptions))
    return Rules.model_validate({"items": found, "names": names, "version": version})


@router.post("/veto")
@writes
def veto(visit: Expert, body: Vetoing) -> Report:
    """Stop using a rule. If it is already as wanted: 409."""
    report = visit.kb.veto(body.rule, undo=body.undo, speaker=visit.speaker)
    if not report.written:
        raise staleness.refusal(f"Someone has {'lifted the veto on' if body.undo else 'vetoed'} that rule")
    return Report.of(report)
