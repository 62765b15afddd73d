"""Sources, doubts, duplicates, rules and taught pairs, for an agent that helps to keep a base in order."""

from typing import Annotated, Any

from mcp.types import CallToolResult

from askback.errors import InputError
from askback.mcp.agent import Agent
from askback.mcp.knowledge_tools import Listed, Offset, Pattern, Told, Top, paged
from askback.mcp.server import READS, REMOVES, Server, result
from askback.values import as_json


def register(server: Server, agent: Agent) -> None:
    kb = agent.kb

    @server.offer(READS)
    def sources(top: Top = 20) -> Annotated[CallToolResult, Listed]:
        """What was loaded or told, by whom and when, with counts, the latest first."""
        if agent.speaker.role != "expert":
            raise InputError("In a base that people share, only an expert may list the sources.")
        return _listed(sorted(kb.sources(), key=lambda source: source.time, reverse=True)[:top])

    @server.offer(READS)
    def doubts(pattern: Pattern | None = None, top: Top = 20) -> Annotated[CallToolResult, Listed]:
        """The stored facts likeliest to be wrong, each with a reason and perhaps a likelier value, `instead`."""
        return _listed(kb.doubts(pattern, top, speaker=agent.speaker))  # type: ignore[arg-type]

    @server.offer(READS)
    def duplicates(top: Top = 20) -> Annotated[CallToolResult, Listed]:
        """Pairs of entities that may be one."""
        return _listed(kb.duplicates(top))

    @server.offer(READS)
    def rules(relation: str | None = None, top: Top = 20, vetoed: bool = False) -> Annotated[CallToolResult, Listed]:
        """The rules that inference uses, the surest first, with how often each held."""
        return _listed(kb.rules(relation, top, vetoed=vetoed, speaker=agent.speaker))

    @server.offer(REMOVES)
    def veto(rule: str, undo: bool = False) -> Annotated[CallToolResult, Listed]:
        """Stop using a rule, given by its id, or with `undo` use it again. Gives the rules that are vetoed."""
        kb.veto(rule, undo=undo, speaker=agent.speaker)
        return _listed(kb.rules(vetoed=True, speaker=agent.speaker))

    @server.offer(READS)
    def pairs(offset: Offset = 0) -> Annotated[CallToolResult, Listed]:
        """The questions whose answers were taught."""
        return result(paged({"items": as_json(kb.pairs(speaker=agent.speaker))}, offset))

    @server.offer(REMOVES)
    def edit_pair(id: int, answer: str | None) -> Annotated[CallToolResult, Told]:
        """Replace a taught answer in every wording or, with null, withdraw it."""
        if agent.private:
            raise InputError("A private memory changes no answer that others get.")
        if answer is None:
            return result(paged(as_json(kb.withdraw_pair(id, speaker=agent.speaker))))
        return result(paged(as_json(kb.edit_pair(id, answer, speaker=agent.speaker))))


def _listed(items: list[Any]) -> CallToolResult:
    return result({"items": as_json(items)})
