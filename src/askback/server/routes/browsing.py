"""Looking around. Each visitor sees the shared facts and their own unconfirmed ones, and no one else's."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from pydantic import Field

from askback import values
from askback.graph import View
from askback.search import entities
from askback.server import replies
from askback.server.replies import Event, Fact, Page, Value
from askback.server.requests import Blanks, Name, Paged, Paging
from askback.server.visits import Anyone, Visit, reads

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


class Surroundings(Value):
    entity: entities.Entity
    neighbourhood: list[Fact] = Field(description=f"Up to {DRAWN} facts, from as many relations as can be.")
    names: dict[str, str]


class SourcedFact(Value):
    fact: Fact
    sources: list[str]
    confirmed: bool


@router.get("/search")
@reads
def search(visit: Anyone, wanted: Annotated[Searching, Query()]) -> Page[entities.Entity]:
    """Entities by name: the closest matches first, then the best connected."""
    with visit.kb.view(visit.speaker) as view:
        index = visit.service.indexes(view).search
        found = index.find(view, wanted.q) if wanted.q.strip() else entities.best_connected(view)
        return wanted.page([entities.describe(view, int(id)) for id in wanted.cut(found)], len(found))


@router.get("/entity")
@reads
def entity(visit: Anyone, key: Name) -> Surroundings:
    """An entity's names, and a few of its facts to draw."""
    with visit.kb.view(visit.speaker) as view:
        id = _find(visit, view, key)
        drawn = entities.neighbourhood(view, id, DRAWN)
        names = entities.names_in(view.graph, drawn)
        return Surroundings.model_validate(
            {"entity": entities.describe(view, id), "neighbourhood": drawn, "names": names}
        )


@router.get("/entity/facts")
@reads
def entity_facts(visit: Anyone, wanted: Annotated[EntityFactsWanted, Query()]) -> Page[SourcedFact]:
    """The facts with an entity at either end, each with its sources."""
    with visit.kb.view(visit.speaker) as view:
        found = entities.facts_about(view, _find(visit, view, wanted.key))
        shown = entities.with_sources(view, wanted.cut(found), visit.name)
        names = entities.names_in(view.graph, (item.fact for item in shown))
    items = [SourcedFact.model_validate(item) for item in shown]
    for item in items:
        item.sources = [replies.shown(source, visit.speaker) for source in item.sources]
    return wanted.page(items, len(found), names)


@router.get("/relations")
@reads
def relations(visit: Anyone, paging: Paged) -> Page[entities.Relation]:
    """The relations that have shared facts, the largest first."""
    with visit.kb.view() as view:
        found = entities.relations(view.graph)
    return paging.page(paging.cut(found), len(found))


@router.get("/history")
@reads
def history(visit: Anyone, wanted: Annotated[HistoryWanted, Query()]) -> Page[Event]:
    """Who told, denied or retracted each fact, oldest first. Only an expert sees others' unconfirmed words."""
    if wanted.entity and any(wanted.pattern):
        raise HTTPException(422, "Give an entity or a pattern, not both.")
    with visit.kb.view() as view:
        events = visit.kb.history(wanted.entity or wanted.pattern, source=wanted.source, speaker=wanted.speaker)
        if visit.speaker and visit.role != "expert":
            events = entities.public_history(view.graph, events, visit.speaker.name)
        shown = wanted.cut(events)
        names = entities.names_in(view.graph, (event.fact for event in shown))
    return wanted.page([_event(visit, event) for event in shown], len(events), names)


def _event(visit: Visit, event: values.Event) -> Event:
    sent = Event.model_validate(event)
    sent.source = sent.source and replies.shown(sent.source, visit.speaker)
    return sent


def _find(visit: Visit, view: View, key: str) -> int:
    """An expert may open an entity that has no facts, to see its history."""
    id = view.graph.entities.find(key)
    if id is None or not (view.degree(id) or visit.role == "expert"):
        raise HTTPException(404, "Nothing is known about that. Try a search.")
    return id
