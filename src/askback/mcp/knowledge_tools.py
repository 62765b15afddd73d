"""Ask, reply, tell, forget and explain."""

from typing import Annotated, Any

from mcp.types import CallToolResult
from pydantic import BaseModel, Field

from askback.dialogue import Conversation
from askback.errors import InputError
from askback.mcp.agent import SOURCE, Agent
from askback.mcp.server import ADDS, READS, REMOVES, Server, result
from askback.search.corpus import ItemKind
from askback.values import Reply, Status, as_json

LISTED = 100  # items of any list in a result

Pattern = Annotated[list[str | None], Field(min_length=3, max_length=3)]
Triple = Annotated[list[str], Field(min_length=3, max_length=3)]
Offset = Annotated[int, Field(ge=0, description="Where a long list goes on: the `next` of the last result.")]
Date = Annotated[str | None, Field(description="Such as 2024, 2024-03, 2024-03-05 or 2024-03-05T14:30Z.")]
Top = Annotated[int, Field(ge=1, le=LISTED)]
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


class Described(Paged):
    types: Records
    relations: Records


class Listed(Paged):
    items: Records


class Forgotten(BaseModel):
    retracted: int


def register(server: Server, agent: Agent) -> None:
    kb = agent.kb
    state: dict[str, Any] | None = None

    def conversation() -> Conversation:
        return kb.conversation(agent.speaker, state=state, private=agent.private)

    def spoken(talk: Conversation, said: Reply, offset: int = 0) -> CallToolResult:
        nonlocal state
        state = talk.state
        answer = paged(as_json(said.answer) or {}, offset)
        return result(answer | {"text": said.text, "question": as_json(said.question)})

    @server.offer(READS)
    def ask(question: str | Pattern, as_of: Date = None, offset: Offset = 0) -> Annotated[CallToolResult, Spoken]:
        """Ask in English, or as [subject, relation, object] with null for a blank.

        `status` is known, quoted, inferred or unknown. If `question` is set, it asks you back: use `reply`.
        """
        talk = conversation()
        return spoken(talk, talk.ask(question, as_of=as_of), offset)

    @server.offer(READS)
    def query(query: dict[str, Any], as_of: Date = None, offset: Offset = 0) -> Annotated[CallToolResult, Spoken]:
        """Ask exactly, of the stored facts. `schema` gives the types and columns.

        A query has `type`, `where`, `select`, `group_by`, `order_by`, `descending`, `limit` and `exists`. A `path` is a
        list of columns, each from where the last led; "^column" goes backward, and [] is the row itself. An `op` is =,
        !=, <, <=, >, >=, contains, starts with, ends with, present or missing. {"any": [conditions]} is "or". An
        `aggregate` is count, sum, average, min or max. Two examples:
        {"type": "staff", "where": [{"path": ["salary"], "op": ">", "value": "50000"}],
         "select": [{"path": []}, {"path": ["manager", "email"]}], "order_by": {"path": ["salary"]}, "limit": 3}
        {"type": "staff", "group_by": ["team"], "select": [{"path": ["team"]}, {"aggregate": "count"}]}
        """
        return result(paged(as_json(kb.query(query, as_of=as_of, speaker=agent.speaker)), offset))

    @server.offer(READS)
    def schema(offset: Offset = 0) -> Annotated[CallToolResult, Described]:
        """The types of things with their columns, and each relation's kind and ends."""
        return result(paged(as_json(kb.schema(speaker=agent.speaker)), offset))

    @server.offer(ADDS)
    def reply(answer: str | bool | list[Triple] | None = None) -> Annotated[CallToolResult, Spoken]:
        """Reply to the question back, in English, true or false, or triples. It is stored: give null if unsure."""
        talk = conversation()
        return spoken(talk, talk.reply(answer))

    @server.offer(ADDS)
    def tell(
        what: str | Triple | list[Triple],
        source: str = SOURCE,
        holds: bool = True,
        since: Date = None,
        until: Date = None,
        at: Date = None,
        private: bool = False,
    ) -> Annotated[CallToolResult, Told]:
        """Store English sentences or [subject, relation, object] triples, with their source. `holds` false denies.

        They hold from `since` to before `until`, and were said `at`. What is `private` serves only you.
        """
        how: dict[str, Any] = {"since": since, "until": until, "at": at, "private": private or agent.private}
        return result(paged(as_json(kb.tell(what, source, holds, speaker=agent.speaker, **how))))  # type: ignore[arg-type]

    @server.offer(READS, waits=False)
    def search(text: str, top: Top = 10, kinds: list[ItemKind] | None = None) -> Annotated[CallToolResult, Listed]:
        """Find passages, taught answers, observations and entities by words and meaning, best first."""
        return result({"items": as_json(kb.search(text, top, kinds=kinds, speaker=agent.speaker))})

    @server.offer(REMOVES)
    def forget(pattern: Pattern | str | None = None, source: str | None = None) -> Annotated[CallToolResult, Forgotten]:
        """Retract what fits a pattern, mentions an entity or came from a source, or one sentence, given word for word.

        History keeps it.
        """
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
        answer = kb.ask(triple, max_questions=0, speaker=agent.speaker, private=agent.private)
        history = kb.history(triple, viewer=agent.speaker)
        return result(paged(as_json(answer) | {"history": as_json(history)}, offset))


def paged(fields: dict[str, Any], offset: int = 0) -> dict[str, Any]:
    totals = {name: len(value) for name, value in fields.items() if isinstance(value, list) and len(value) > LISTED}
    if not totals:
        return fields
    following = offset + LISTED if max(totals.values()) > offset + LISTED else None
    return (
        fields
        | {name: fields[name][offset : offset + LISTED] for name in totals}
        | {"total": totals, "next": following}
    )
