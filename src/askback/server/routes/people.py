"""Who may come in, and in what role."""

from fastapi import APIRouter, HTTPException
from pydantic import Field

from askback.server import tokens
from askback.server.replies import Page, Value
from askback.server.requests import Body, Name, Paged
from askback.server.visits import Expert, Visit, glances, writes
from askback.values import Role, Speaker

router = APIRouter(prefix="/api/people", tags=["People"])


class Named(Body):
    name: Name


class Admitting(Named):
    role: Role = "reader"


class Holder(Value):
    name: str
    role: Role
    issued: str


class Admitted(Value):
    token: str = Field(description="Only its hash is stored, so it cannot be shown again.")


class Dismissed(Value):
    revoked: int = Field(description="Tokens.")
    withdrawn: int = Field(description="Facts of theirs that awaited confirmation.")


@router.get("")
@glances
def people(visit: Expert, paging: Paged) -> Page[Holder]:
    """Those who have tokens, each with the time of their latest."""
    found = list({holder.name: holder._asdict() for holder in visit.service.tokens.holders()}.values())
    return paging.page(paging.cut(found), len(found))


@router.post("", status_code=201)
@writes
def admit(visit: Expert, body: Admitting) -> Admitted:
    """Make a token. Their tokens for another role are revoked. From the first token on, every request needs one."""
    if body.role != "expert":
        _require_another_expert(visit, body.name)
    return Admitted(token=tokens.Tokens(visit.kb).issue(Speaker(body.name, body.role)))


@router.post("/revoke")
@writes
def revoke(visit: Expert, body: Named) -> Dismissed:
    """Revoke someone's tokens, and withdraw their facts that await confirmation."""
    _require_another_expert(visit, body.name)
    return Dismissed(**tokens.dismiss(visit.kb, body.name, visit.speaker))


def _require_another_expert(visit: Visit, name: str) -> None:
    if not any(holder.role == "expert" and holder.name != name for holder in tokens.Tokens(visit.kb).holders()):
        raise HTTPException(409, "That would leave no expert to let people in. Make an expert's token first.")
