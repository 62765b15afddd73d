"""How the server and its knowledge base are doing."""

import math
from datetime import date
from itertools import islice
from typing import Annotated, Literal

import numpy as np
from fastapi import APIRouter, Query, Request
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from pydantic import Field

from askback.graph import View
from askback.search import entities
from askback.server.activity import DAYS_KEPT
from askback.server.replies import Value
from askback.server.service import Service
from askback.server.visits import Anyone, glances, on, reads, studies
from askback.values import Role

WEAKEST = 8

router = APIRouter(tags=["Status"])


class Health(Value):
    status: Literal["ok"] = "ok"


class Me(Value):
    name: str | None = Field(description="Null on a server that needs no token.")
    role: Role
    examples: list[str] = Field(description="Questions that the server suggests trying.")


class Day(Value):
    day: date
    known: int = 0
    quoted: int = 0
    inferred: int = 0
    unknown: int = 0


class Skill(Value):
    relation: entities.Relation
    skill: float = Field(description="How well its missing facts are predicted, from 0 to 1.")


class Overview(Value):
    stats: dict[str, int]
    days: list[Day] = Field(description="The questions put to the servers each day (UTC), by their first answer.")
    weakest: list[Skill]


@router.get("/health")
async def health(request: Request) -> Health:
    """200 while the database answers, and 503 while it does not. It needs no token."""
    service: Service = request.app.state.service
    await on(service.door, service.tokens.are_required)
    return Health()


@router.get("/metrics", response_class=PlainTextResponse)
@reads
def metrics(visit: Anyone) -> PlainTextResponse:
    """Requests, their times, answers and size, for Prometheus."""
    measured = visit.service.metrics
    measured.workers.set(len(visit.service.answerers.ready))
    for what, count in visit.kb.stats().items():
        measured.stored.labels(what).set(count)
    return PlainTextResponse(generate_latest(measured.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@router.get("/api/me")
@glances
def me(visit: Anyone) -> Me:
    """Whose token this is."""
    return Me(name=visit.name, role=visit.role, examples=visit.service.examples)


@router.get("/api/stats")
@reads
def stats(visit: Anyone) -> dict[str, int]:
    """How much the knowledge base holds."""
    return visit.kb.stats()


@router.get("/api/overview")
@studies
def overview(visit: Anyone, days: Annotated[int, Query(ge=1, le=DAYS_KEPT)] = 14) -> Overview:
    """Its size, the share of questions answered over time, and the relations that it predicts worst."""
    counts = visit.service.activity.by_day(days)
    with visit.kb.view() as view:
        relations, skills = entities.relations(view.graph), visit.kb.skills()
        measured = [one for one in relations if not math.isnan(skills.get(one.key, math.nan))]
        ranked = sorted(measured, key=lambda one: skills[one.key])
        weakest = list(islice((one for one in ranked if not _is_identifier(view, one)), WEAKEST))
    return Overview(
        stats=visit.kb.stats(),
        days=[Day(day=day, **statuses) for day, statuses in counts.items()],
        weakest=[Skill(relation=one, skill=skills[one.key]) for one in weakest],
    )


def _is_identifier(view: View, relation: entities.Relation) -> bool:
    """No number of examples would help to predict an e-mail address."""
    values = view.match(None, view.graph.relations.find_key(relation.key), None)[:, 2]
    return len(np.unique(values)) == len(values) > 2
