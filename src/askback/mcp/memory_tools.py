"""The reference memory server's nine tools, with its arguments and its results."""

import json
from typing import Annotated, Any

from mcp.types import CallToolResult
from pydantic import BaseModel, Field

from askback.formats import ENTITY_TYPE, OBSERVATION, UNTYPED
from askback.formats.memory import relation_key
from askback.mcp.knowledge_tools import Offset
from askback.mcp.memory import Memory, Outcome
from askback.mcp.server import ADDS, GRAPH_URI, READS, REMOVES, Server, result
from askback.values import Triple

NAMED = 10  # of the things that a message lists


class Entity(BaseModel):
    name: str
    entityType: str
    observations: list[str] = []


class Relation(BaseModel):
    source: str = Field(alias="from")
    to: str
    relationType: str

    @property
    def triple(self) -> Triple:
        return self.source, relation_key(self.relationType), self.to


class Addition(BaseModel):
    entityName: str
    contents: list[str]


class Deletion(BaseModel):
    entityName: str
    observations: list[str]


class Entities(BaseModel):
    entities: list[Entity]


class Relations(BaseModel):
    relations: list[Relation]
    note: str | None = None


class Graph(Entities, Relations):
    total: dict[str, int] | None = None
    next: int | None = None


class Added(BaseModel):
    entityName: str
    addedObservations: list[str]


class Additions(BaseModel):
    results: list[Added]


class Deleted(BaseModel):
    success: bool = Field(description="Whether all of it is gone.")
    message: str


def register(server: Server, memory: Memory) -> None:
    @server.resource(GRAPH_URI, name="knowledge-graph", title="Knowledge Graph", mime_type="application/json")
    def knowledge_graph() -> str:
        """Every entity and relation or, of a large graph, the first page: `read_graph` gives the rest."""
        return json.dumps(memory.everything(0), ensure_ascii=False)

    @server.offer(ADDS, waits=False)
    def create_entities(entities: list[Entity]) -> Annotated[CallToolResult, Entities]:
        """Create entities. One that exists keeps its type, and gains any new observations."""
        new: dict[str, Entity] = {}
        with memory.writing((one.name, text) for one in entities for text in one.observations) as change:
            for entity in entities:
                if entity.name not in new and not change.has_type(entity.name):
                    new[entity.name] = entity
                    change.add((entity.name, ENTITY_TYPE, entity.entityType or UNTYPED))
                for text in entity.observations:
                    change.add((entity.name, OBSERVATION, text))
        return _listed("entities", [entity.model_dump() for entity in new.values()])

    @server.offer(ADDS, waits=False)
    def create_relations(relations: list[Relation]) -> Annotated[CallToolResult, Relations]:
        """Create relations between entities, in the active voice."""
        with memory.writing() as change:
            new = [relation for relation in relations if change.add(relation.triple)]
            ends = dict.fromkeys(name for relation in new for name in (relation.source, relation.to))
            strangers = [name for name in ends if not change.is_entity(name)][:NAMED]
            hints = ", ".join(f"{name!r}{change.nearest(name)}" for name in strangers)
        note = hints and f"Stored, but no entity has the name {hints}. Create it, or delete the relation."
        return _listed("relations", [relation.model_dump(by_alias=True) for relation in new], note)

    @server.offer(ADDS, waits=False)
    def add_observations(observations: list[Addition]) -> Annotated[CallToolResult, Additions]:
        """Add observations to entities that exist. `ask` answers from them."""
        results = []
        with memory.writing((one.entityName, text) for one in observations for text in one.contents) as change:
            for addition in observations:
                change.require(addition.entityName)
                added = [text for text in addition.contents if change.add((addition.entityName, OBSERVATION, text))]
                results.append({"entityName": addition.entityName, "addedObservations": added})
        return _listed("results", results)

    @server.offer(REMOVES, waits=False)
    def delete_entities(entityNames: list[str]) -> Annotated[CallToolResult, Deleted]:
        """Delete entities, with their observations and relations."""
        return _deleted("Entities", memory.delete_entities(entityNames))

    @server.offer(REMOVES, waits=False)
    def delete_observations(deletions: list[Deletion]) -> Annotated[CallToolResult, Deleted]:
        """Delete some observations of entities."""
        texts = ((one.entityName, text) for one in deletions for text in one.observations)
        return _deleted("Observations", memory.delete({f"{name}: {t}": (name, OBSERVATION, t) for name, t in texts}))

    @server.offer(REMOVES, waits=False)
    def delete_relations(relations: list[Relation]) -> Annotated[CallToolResult, Deleted]:
        """Delete relations."""
        return _deleted("Relations", memory.delete({" / ".join(one.triple): one.triple for one in relations}))

    @server.offer(READS, waits=False)
    def read_graph(offset: Offset = 0) -> Annotated[CallToolResult, Graph]:
        """Read every entity and relation. A large graph comes a page at a time."""
        return result(memory.everything(offset))

    @server.offer(READS, waits=False)
    def search_nodes(query: str, offset: Offset = 0) -> Annotated[CallToolResult, Graph]:
        """Find the entities, observations and relation types that hold the query or, failing that, are like it."""
        return result(memory.search(query, offset))

    @server.offer(READS, waits=False)
    def open_nodes(names: list[str], offset: Offset = 0) -> Annotated[CallToolResult, Graph]:
        """Read these entities, with their relations."""
        return result(memory.open(names, offset))


def _listed(name: str, items: list[Any], note: str = "") -> CallToolResult:
    return result({name: items}, items, note)


def _deleted(what: str, outcome: Outcome) -> CallToolResult:
    """As in the reference, deleting what is absent succeeds. But the message says that it was absent."""
    failures = {"Not found (names and texts must be exact)": outcome.absent, "Kept, since others said it": outcome.kept}
    reasons = [
        f"{why}: {', '.join(f'{t!r:.80}' for t in things[:NAMED])}." for why, things in failures.items() if things
    ]
    asked = outcome.deleted + len(outcome.absent) + len(outcome.kept)
    message = (
        " ".join([f"Deleted {outcome.deleted} of {asked}.", *reasons]) if reasons else f"{what} deleted successfully"
    )
    return result({"success": not outcome.kept, "message": message}, message)
