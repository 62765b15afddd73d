"""The reference memory server's nine tools, with its arguments and its results."""

from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.types import CallToolResult
from pydantic import BaseModel, Field

from askback.formats import ENTITY_TYPE, OBSERVATION, UNTYPED
from askback.mcp.agent import ADDS, READS, REMOVES, Agent, result, tool
from askback.mcp.knowledge_tools import Offset
from askback.mcp.memory import Memory
from askback.values import Triple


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
        return self.source, self.relationType, self.to


class Addition(BaseModel):
    entityName: str
    contents: list[str]


class Deletion(BaseModel):
    entityName: str
    observations: list[str]


def register(server: MCPServer, agent: Agent) -> None:
    memory = Memory(agent)

    @tool(server, ADDS)
    def create_entities(entities: list[Entity]) -> CallToolResult:
        """Create entities. One that exists keeps its type, and gains any new observations."""
        new: dict[str, Entity] = {}
        with memory.writing() as change:
            for entity in entities:
                if entity.name not in new and not change.has_type(entity.name):
                    new[entity.name] = entity
                    change.add((entity.name, ENTITY_TYPE, entity.entityType or UNTYPED))
                for text in entity.observations:
                    change.add((entity.name, OBSERVATION, text))
        return _listed("entities", [entity.model_dump() for entity in new.values()])

    @tool(server, ADDS)
    def create_relations(relations: list[Relation]) -> CallToolResult:
        """Create relations between entities, in the active voice."""
        with memory.writing() as change:
            new = [relation for relation in relations if change.add(relation.triple)]
        return _listed("relations", [relation.model_dump(by_alias=True) for relation in new])

    @tool(server, ADDS)
    def add_observations(observations: list[Addition]) -> CallToolResult:
        """Add observations to entities that exist."""
        results = []
        with memory.writing() as change:
            for addition in observations:
                change.require(addition.entityName)
                added = [text for text in addition.contents if change.add((addition.entityName, OBSERVATION, text))]
                results.append({"entityName": addition.entityName, "addedObservations": added})
        return _listed("results", results)

    @tool(server, REMOVES)
    def delete_entities(entityNames: list[str]) -> CallToolResult:
        """Delete entities, with their observations and relations."""
        with memory.writing() as change:
            change.remove_entities(entityNames)
        return _deleted("Entities")

    @tool(server, REMOVES)
    def delete_observations(deletions: list[Deletion]) -> CallToolResult:
        """Delete some observations of entities."""
        with memory.writing() as change:
            change.remove([(one.entityName, OBSERVATION, text) for one in deletions for text in one.observations])
        return _deleted("Observations")

    @tool(server, REMOVES)
    def delete_relations(relations: list[Relation]) -> CallToolResult:
        """Delete relations."""
        with memory.writing() as change:
            change.remove([relation.triple for relation in relations])
        return _deleted("Relations")

    @tool(server, READS)
    def read_graph(offset: Offset = 0) -> CallToolResult:
        """Read every entity and relation. A large graph comes a page at a time."""
        return result(memory.everything(offset))

    @tool(server, READS)
    def search_nodes(query: str, offset: Offset = 0) -> CallToolResult:
        """Find entities whose name, type or observations hold the query or, failing that, its words."""
        return result(memory.search(query, offset))

    @tool(server, READS)
    def open_nodes(names: list[str], offset: Offset = 0) -> CallToolResult:
        """Read these entities, with their relations."""
        return result(memory.open(names, offset))


def _listed(name: str, items: list[Any]) -> CallToolResult:
    return result({name: items}, items)


def _deleted(what: str) -> CallToolResult:
    message = f"{what} deleted successfully"
    return result({"success": True, "message": message}, message)
