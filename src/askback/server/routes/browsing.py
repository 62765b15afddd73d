"""Looking around. Each visitor sees the shared facts and their own unconfirmed ones, and no one else's."""

from dataclasses import asdict
from typing import Annotated, Literal, Self

from fastapi import APIRouter, HTTPException, Query
from pydantic import Field

from askback import values
from askback.dialogue import Parts
from askback.graph import View
from askback.search import entities
from askback.server import replies
from askback.server.replies import LISTED, Event, Fact, Page, Value
from askback.server.requests import Blanks, Name, Paged, Paging
from askback.server.visits import Anyone, Visit, reads, studies

DRAWN = 16  # facts of a neighbourhood

router = APIRouter(prefix="/api", tags=["Browsing"])


class Searching(Paging):
    q: str = Field(
        default="", max_length=200, description="Any part of a name, taken literally. Empty lists every entity."
    )


class EntityFactsWanted(Paging):
    key: Name


class HistoryWanted(Blanks, Paging):
    entity: Name | None = Field(default=None, description="In place of a pattern: every fact with this at either end.")
    source: Name | None = None
    speaker: Name | None = None


class Entity(Value):
    key: str
    name: str
    other_names: list[str]
    merged: list[str] = Field(description="The keys that `/api/unmerge` can part from it.")
    description: str
    facts: int
    summary: str = Field(description="Its type and a few facts, to tell it from a namesake.")

    @classmethod
    def of(cls, parts: Parts, view: View, id: int) -> Self:
        return cls(**asdict(entities.describe(view, id)), summary=entities.summary(parts.schema, view, id))


class DatedFact(Value):
    fact: Fact
    since: str | None
    until: str | None
    state: Literal["ended", "holds", "upcoming"]


class Surroundings(Value):
    entity: Entity
    namesakes: list[Entity]
    timeline: list[DatedFact] = Field(description=f"Up to {LISTED} of its facts that have dates, the latest first.")
    neighbourhood: list[Fact] = Field(description=f"Up to {DRAWN} facts, from as many relations as can be.")
    names: dict[str, str]
    version: int | None


class SourcedFact(Value):
    fact: Fact
    sources: list[str]
    confirmed: bool


class Statements(Value):
    items: list[str]


@router.get("/search")
@reads
def search(visit: Anyone, wanted: Annotated[Searching, Query()]) -> Page[Entity]:
    """Entities by name: the closest matches first, then the best connected."""
    with visit.kb.parts() as parts:
        view = parts.view(visit.speaker)
        index = visit.service.indexes(view).search
        is_expert = visit.role == "expert"
        found = (
            index.find(view, wanted.q, forgotten_too=is_expert) if wanted.q.strip() else entities.best_connected(view)
        )
        return wanted.page([Entity.of(parts, view, int(id)) for id in wanted.cut(found)], len(found))


@router.get("/entity")
@reads
def entity(visit: Anyone, key: Name) -> Surroundings:
    """An entity's names, its namesakes, its facts over time, and a few facts to draw."""
    version = visit.version()
    with visit.kb.parts() as parts:
        view = parts.view(visit.speaker)
        id = _find(visit, view, key)
        drawn, dated = entities.neighbourhood(view, id, DRAWN), entities.timeline(view, id)[:LISTED]
        return Surroundings.model_validate(
            {
                "entity": Entity.of(parts, view, id),
                "namesakes": [Entity.of(parts, view, other) for other in entities.namesakes(view, id)[:LISTED]],
                "timeline": dated,
                "neighbourhood": drawn,
                "names": entities.names_in(view.graph, [*drawn, *(item.fact for item in dated)]),
                "version": version,
            }
        )


@router.get("/entity/facts")
@reads
def entity_facts(visit: Anyone, wanted: Annotated[EntityFactsWanted, Query()]) -> Page[SourcedFact]:
    """The facts with an entity at either end, each with its sources."""
    version = visit.version()
    with visit.kb.view(visit.speaker) as view:
        found = entities.facts_about(view, _find(visit, view, wanted.key))
        shown = entities.with_sources(view, wanted.cut(found))
        names = entities.names_in(view.graph, (item.fact for item in shown))
    items = [SourcedFact.model_validate(item) for item in shown]
    for item in items:
        item.sources = [replies.shown(source, visit.speaker) for source in item.sources]
    return wanted.page(items, len(found), names, version)


@router.get("/statements")
@reads
def statements(visit: Anyone, subject: Name, relation: Name, object: Name) -> Statements:
    """The sentences and taught answers that state a fact. Forgetting the fact retracts them too."""
    with visit.kb.parts() as parts:
        view = parts.view(visit.speaker)
        return Statements(items=entities.statements(parts.records, view, (subject, relation, object))[:LISTED])


@router.get("/relations")
@reads
def relations(visit: Anyone, paging: Paged) -> Page[entities.Relation]:
    """The relations that have shared facts, the largest first."""
    with visit.kb.view() as view:
        found = entities.relations(view.graph)
    return paging.page(paging.cut(found), len(found))


@router.get("/history")
@studies
def history(visit: Anyone, wanted: Annotated[HistoryWanted, Query()]) -> Page[Event]:
    """Who told, denied, ended or retracted each fact, oldest first. Only an expert sees others' unconfirmed words."""
    if wanted.entity and any(wanted.pattern):
        raise HTTPException(422, "Give an entity or a pattern, not both.")
    selection = wanted.entity or wanted.pattern
    events = visit.kb.history(selection, source=wanted.source, speaker=wanted.speaker, viewer=visit.speaker)
    shown = wanted.cut(events)
    with visit.kb.view() as view:
        names = entities.names_in(view.graph, (event.fact for event in shown))
    return wanted.page([_event(visit, event) for event in shown], len(events), names)


def _event(visit: Visit, event: values.Event) -> Event:
    sent = Event.model_validate(event)
    sent.source = sent.source and replies.shown(sent.source, visit.speaker)
    return sent


def _find(visit: Visit, view: View, key: str) -> int:
    """An expert may open an entity that has no facts, to see its history."""
    id = view.graph.entities.find(key)
    if (
        id is None
        or not view.knows(id)
        or not (view.degree(id) or visit.role == "expert" or entities.timeline(view, id))
    ):
        raise HTTPException(404, "Nothing is known about that. Try a search.")
    return id
