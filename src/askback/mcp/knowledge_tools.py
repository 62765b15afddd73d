"""Ask, reply, tell, forget and explain."""

from typing import Annotated, Any

from mcp.server.mcpserver import MCPServer
from mcp.types import CallToolResult
from pydantic import Field

from askback.dialogue import Conversation
from askback.errors import InputError
from askback.mcp.agent import ADDS, READS, REMOVES, SOURCE, Agent, result, tool
from askback.values import Reply, as_json

LISTED = 100  # items of any list in a result

Pattern = Annotated[list[str | None], Field(min_length=3, max_length=3)]
Triple = Annotated[list[str], Field(min_length=3, max_length=3)]
Offset = Annotated[int, Field(ge=0, description="Where a long list goes on: the `next` of the last result.")]


def register(server: MCPServer, agent: Agent) -> None:
    kb = agent.kb
    state: dict[str, Any] | None = None

    def conversation() -> Conversation:
        return kb.conversation(agent.speaker, state=state)

    def spoken(talk: Conversation, said: Reply, offset: int = 0) -> CallToolResult:
        nonlocal state
        state = talk.state
        answer = _paged(as_json(said.answer) or {}, offset)
        return result(answer | {"text": said.text, "question": as_json(said.question)})

    @tool(server, READS)
    def ask(question: str | Pattern, offset: Offset = 0) -> CallToolResult:
        """Ask in English, or as [subject, relation, object] with null for a blank.

        `status` is known, inferred or unknown. If `question` is set, the knowledge base asks you back: use `reply`.
        """
        talk = conversation()
        return spoken(talk, talk.ask(question), offset)

    @tool(server, ADDS)
    def reply(answer: str | bool | list[Triple] | None = None) -> CallToolResult:
        """Reply to the question back, in English, true or false, or triples. It is stored: give null if unsure."""
        talk = conversation()
        return spoken(talk, talk.reply(answer))

    @tool(server, ADDS)
    def tell(what: str | Triple | list[Triple], source: str = SOURCE, holds: bool = True) -> CallToolResult:
        """Store English sentences or [subject, relation, object] triples, with their source. `holds` false denies."""
        report = kb.tell(what, source, holds, speaker=agent.speaker)  # type: ignore[arg-type]
        return result(_paged(as_json(report)))

    @tool(server, REMOVES)
    def forget(pattern: Pattern | str | None = None, source: str | None = None) -> CallToolResult:
        """Retract the facts that fit a pattern, mention an entity or came from a source. History keeps them."""
        return result({"retracted": kb.forget(pattern, source=source, by=agent.speaker).retracted})  # type: ignore[arg-type]

    @tool(server, READS)
    def explain(fact: Triple | None = None, offset: Offset = 0) -> CallToolResult:
        """Why a [subject, relation, object] is believed or doubted, and who said so. By default, the last answer."""
        if fact is None:
            if state is None:
                raise InputError("Give a fact to explain, or ask something first.")
            talk = conversation()
            return spoken(talk, talk.say("Why?"), offset)
        triple = fact[0], fact[1], fact[2]
        answer = kb.ask(triple, max_questions=0, speaker=agent.speaker)
        history = kb.history(triple) if answer.status == "known" or agent.speaker.role == "expert" else []
        return result(_paged(as_json(answer) | {"history": as_json(history)}, offset))


def _paged(fields: dict[str, Any], offset: int = 0) -> dict[str, Any]:
    totals = {name: len(value) for name, value in fields.items() if isinstance(value, list) and len(value) > LISTED}
    if not totals:
        return fields
    following = offset + LISTED if max(totals.values()) > offset + LISTED else None
    return (
        fields
        | {name: fields[name][offset : offset + LISTED] for name in totals}
        | {"total": totals, "next": following}
    )
