"""Conversations. Each is stored after every turn, so it survives a restart and may move between servers."""

import secrets
from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, HTTPException
from pydantic import Field, StrictBool

from askback import dialogue, values
from askback.english import intents
from askback.search import entities
from askback.server.replies import Answer, Question, Value, without_paths
from askback.server.requests import Body, Id, Pattern, Settings, Text, Triple
from askback.server.visits import Anyone, Visit, glances, writes

CONVERSATIONS = "conversations"
TURNS_KEPT = 40
ECHOED_CHARACTERS = 2_000
_REPLIES = {True: "Yes.", False: "No.", None: "I don't know."}

router = APIRouter(prefix="/api/conversations", tags=["Conversations"])


class Saying(Body):
    text: Text


class Questioning(Body):
    question: Text | Pattern


class Replying(Body):
    response: StrictBool | str | list[Triple] | Triple | None = Field(description='Null is "I don\'t know".')


class Turn(Value):
    said: str = Field(description="The user's side.")
    text: str
    answer: Answer | None
    question: Question | None = Field(description="What askback now waits for a reply to.")
    names: dict[str, str]


class Conversation(Value):
    id: str
    turns: list[Turn] = Field(description=f"The last {TURNS_KEPT}.")


@router.post("", status_code=201)
@writes
def begin_conversation(visit: Anyone, settings: Settings | None = None) -> Conversation:
    """Begin a conversation, which only its speaker can read or go on with."""
    id = secrets.token_hex(16)
    stored: dict[str, Any] = {
        "speaker": visit.name,
        "settings": (settings or Settings()).model_dump(),
        "state": None,
        "turns": [],
    }
    visit.kb.documents(CONVERSATIONS).put(id, stored)
    return Conversation(id=id, turns=[])


@router.get("/{id}")
@glances
def conversation(visit: Anyone, id: Id) -> Conversation:
    """What has been said."""
    return Conversation(id=id, turns=_own(visit, visit.service.records.documents(CONVERSATIONS).get(id))["turns"])


@router.delete("/{id}", status_code=204)
@writes
def end_conversation(visit: Anyone, id: Id) -> None:
    """Delete a conversation. What was learned in it stays."""
    documents = visit.kb.documents(CONVERSATIONS)
    _own(visit, documents.get(id))
    documents.delete(id)


@router.post("/{id}/say")
@writes
def say(visit: Anyone, id: Id, body: Saying) -> Turn:
    """One turn of English: a question, a statement or a reply."""
    return _turn(visit, id, dialogue.Conversation.say, body.text)


@router.post("/{id}/ask")
@writes
def ask_in_conversation(visit: Anyone, id: Id, body: Questioning) -> Turn:
    """English, or a triple with blanks. It is never taken for a statement."""
    return _turn(visit, id, dialogue.Conversation.ask, body.question)


@router.post("/{id}/reply")
@writes
def reply(visit: Anyone, id: Id, body: Replying) -> Turn:
    """Reply to the question just asked: true, false, null, English or triples."""
    return _turn(visit, id, dialogue.Conversation.reply, body.response)


def _own(visit: Visit, stored: dict[str, Any] | None) -> dict[str, Any]:
    """Another's conversation looks just like one that does not exist, even to an expert."""
    if stored is None or stored["speaker"] != visit.name:
        raise HTTPException(404, "You have no conversation with that id. Begin a new one.")
    return stored


def _turn(visit: Visit, id: str, take: Callable[[dialogue.Conversation, Any], values.Reply], said: Any) -> Turn:
    documents = visit.kb.documents(CONVERSATIONS)
    stored = _own(visit, documents.get(id))
    resumed = visit.kb.conversation(visit.speaker, state=stored["state"], **stored["settings"])
    reply = take(resumed, said)
    turn = _as_turn(visit, _in_words(said), reply)
    turns = [*stored["turns"], turn.model_dump(mode="json")][-TURNS_KEPT:]
    documents.put(id, stored | {"state": resumed.state, "turns": turns})
    if reply.answer and (take is dialogue.Conversation.ask or intents.is_question(intents.split(turn.said)[1])):
        visit.service.count_answer(reply.answer.status)
    return turn


def _as_turn(visit: Visit, said: str, reply: values.Reply) -> Turn:
    cited: list[Any] = [fact for evidence in reply.answer.evidence for fact in evidence.facts] if reply.answer else []
    with visit.kb.view() as view:
        names = entities.names_in(view.graph, [*cited, reply.question.pattern] if reply.question else cited)
    return Turn(
        said=said,
        text=without_paths(reply.text, reply.answer, visit.speaker),
        answer=Answer.of(reply.answer, visit.speaker) if reply.answer else None,
        question=Question.model_validate(reply.question) if reply.question else None,
        names=names,
    )


def _in_words(said: Any) -> str:
    if said is None or isinstance(said, bool):
        return _REPLIES[said]
    if not isinstance(said, str):
        triples = said if isinstance(said, list) else [said]
        said = "; ".join(" / ".join(part or "?" for part in triple) for triple in triples)
    return said[:ECHOED_CHARACTERS]
