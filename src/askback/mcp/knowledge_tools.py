"""Ask, reply, tell, forget and explain."""

from typing import Annotated, Any

from mcp.types import CallToolResult
from pydantic import BaseModel, Field

from askback.dialogue import Conversation
from askback.errors import InputError
from askback.mcp.agent import SOURCE, Agent
from askback.mcp.server import ADDS, READS, REMOVES, Server, result
from askback.values import Reply, Status, as_json

LISTED = 100  # items of any list in a result

Pattern = Annotated[list[str | None], Field(min_length=3, max_length=3)]
Triple = Annotated[list[str], Field(min_length=3, max_length=3)]
Offset = Annotated[int, Field(ge=0, description="Where a long list goes on: the `next` of the last result.")]
Records = list[dict[str, Any]]


class Paged(BaseModel):
    total: dict[str, int] | None = Field(default=None, description="The whole length of each list that was cut.")
    next: int | None = None


class Spoken(Paged):
    text: str
    status: Status | None = None
    value: bool | str | None = None
    values: list[Any] = []
    probability: float | None = None
    reading: str | None = Field(default=None, description="The question as it was understood.")
    columns: list[str] = []
    rows: list[list[str]] = []
    evidence: Records = []
    question: dict[str, Any] | None = Field(default=None, description="A question back, for `reply`.")


class Told(Paged):
    added: int
    already_known: int
    retracted: int
    noted: list[str]
    rejected: Records
    conflicts: Records


class Forgotten(BaseModel):
    retracted: int


def register(server: Server, agent: Agent) -> None:
    kb = agent.kb
    state: dict[str, Any] | None = None

    def conversation() -> Conversation:
        return kb.conversation(agent.speaker, state=state)

    def spoken(talk: Conversation, said: Reply, offset: int = 0) -> CallToolResult:
        nonlocal state
        state = talk.state
        answer = _paged(as_json(said.answer) or {}, offset)
        return result(answer | {"text": said.text, "question": as_json(said.question)})

    @server.offer(READS)
    def ask(question: str | Pattern, offset: Offset = 0) -> Annotated[CallToolResult, Spoken]:
        """Ask in English, or as [subject, relation, object] with null for a blank.

        `status` is known, inferred or unknown. If `question` is set, the knowledge base asks you back: use `reply`.
        """
        talk = conversation()
        return spoken(talk, talk.ask(question), offset)

    @server.offer(ADDS)
    def reply(answer: str | bool | list[Triple] | None = None) -> Annotated[CallToolResult, Spoken]:
        """Reply to the question back, in English, true or false, or triples. It is stored: give null if unsure."""
        talk = conversation()
        return spoken(talk, talk.reply(answer))

    @server.offer(ADDS)
    def tell(
        what: str | Triple | list[Triple], source: str = SOURCE, holds: bool = True
    ) -> Annotated[CallToolResult, Told]:
        """Store English sentences or [subject, relation, object] triples, with their source. `holds` false denies."""
        report = kb.tell(what, source, holds, speaker=agent.speaker)  # type: ignore[arg-type]
        return result(_paged(as_json(report)))

    @server.offer(REMOVES)
    def forget(pattern: Pattern | str | None = None, source: str | None = None) -> Annotated[CallToolResult, Forgotten]:
        """Retract the facts that fit a pattern, mention an entity or came from a source. History keeps them."""
        return result({"retracted": kb.forget(pattern, source=source, by=agent.speaker).retracted})  # type: ignore[arg-type]

    @server.offer(READS)
    def explain(fact: Triple | None = None, offset: Offset = 0) -> Annotated[CallToolResult, Spoken]:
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
