"""Conversations. Each is stored after every turn, so it survives a restart and may move between servers."""

import secrets
from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query
from pydantic import Field, StrictBool

from askback import dialogue, values
from askback.qa.words import stems
from askback.search import entities
from askback.server.replies import LISTED, Answer, Question, Value, shown, without_paths
from askback.server.requests import Body, Id, Pattern, Settings, Text, Triple
from askback.server.visits import Anyone, Visit, glances, talks

CONVERSATIONS = "conversations"
TURNS_SENT = 40  # these are stored with the state, and each older turn on its own
ECHOED_CHARACTERS = 2_000
_REPLIES = {True: "Yes.", False: "No.", None: "I don't know."}

router = APIRouter(prefix="/api/conversations", tags=["Conversations"])


class Beginning(Settings):
    private: bool = Field(default=False, description="What is told or asked in it is for its speaker alone.")


class Turning(Body):
    after: int | None = Field(
        default=None, ge=0, description="The `number` of the last turn seen, or 0. If there is a later one: 409."
    )


class Saying(Turning):
    text: Text


class Questioning(Turning):
    question: Text | Pattern


class Replying(Turning):
    response: StrictBool | str | list[Triple] | Triple | None = Field(description='Null is "I don\'t know".')


class Rereading(Turning):
    reading: Text


class OtherReadings(Value):
    items: list[str]


class Turn(Value):
    number: int = Field(default=0, description="Counted from 1.")
    said: str = Field(description="The user's side.")
    text: str
    answer: Answer | None
    read_as: str | None = Field(default=None, description="The answer's `reading`, if it has a word that was not said.")
    question: Question | None = Field(description="What askback now waits for a reply to.")
    names: dict[str, str]
    can_undo: bool = Field(default=False, description='Whether saying "undo" takes this turn back.')
    sources: list[str] = Field(default=[], description="Each file, source or speaker behind the answer.")


class Conversation(Value):
    id: str
    turns: list[Turn] = Field(description=f"The last {TURNS_SENT}, or those just `before` a number.")


@router.post("", status_code=201)
@talks
def begin_conversation(visit: Anyone, settings: Beginning | None = None) -> Conversation:
    """Begin a conversation, which only its speaker can read or go on with."""
    id = secrets.token_hex(16)
    stored: dict[str, Any] = {
        "speaker": visit.name,
        "settings": (settings or Beginning()).model_dump(),
        "state": None,
        "turns": [],
    }
    visit.kb.documents(CONVERSATIONS).post(id, stored)
    return Conversation(id=id, turns=[])


@router.get("/{id}")
@glances
def conversation(visit: Anyone, id: Id, before: Annotated[int | None, Query(ge=1)] = None) -> Conversation:
    """What has been said."""
    documents = visit.kb.documents(CONVERSATIONS)
    latest = {turn["number"]: turn for turn in _own(visit, documents.get(id))["turns"]}
    following = max(latest, default=0) + 1
    end = min(following, before or following)
    turns = (latest.get(n) or documents.get(f"{id} {n}") for n in range(max(1, end - TURNS_SENT), end))
    return Conversation(id=id, turns=list(filter(None, turns)))


@router.delete("/{id}", status_code=204)
@talks
def end_conversation(visit: Anyone, id: Id) -> None:
    """Delete a conversation. What was learned in it stays."""
    documents = visit.kb.documents(CONVERSATIONS)
    for number in range(1, _count(_own(visit, documents.get(id))) + 1 - TURNS_SENT):
        documents.post(f"{id} {number}", None)
    documents.post(id, None)


@router.post("/{id}/say")
@talks
def say(visit: Anyone, id: Id, body: Saying) -> Turn:
    """One turn of English: a question, a statement or a reply."""
    return _turn(visit, id, dialogue.Conversation.say, body.text, body.after)


@router.post("/{id}/ask")
@talks
def ask_in_conversation(visit: Anyone, id: Id, body: Questioning) -> Turn:
    """English, or a triple with blanks. It is never taken for a statement."""
    return _turn(visit, id, dialogue.Conversation.ask, body.question, body.after)


@router.post("/{id}/reply")
@talks
def reply(visit: Anyone, id: Id, body: Replying) -> Turn:
    """Reply to the question just asked: true, false, null, English or triples."""
    return _turn(visit, id, dialogue.Conversation.reply, body.response, body.after)


@router.get("/{id}/readings")
@talks
def other_readings(visit: Anyone, id: Id) -> OtherReadings:
    """What else the last question may have meant, the likeliest first."""
    stored = _own(visit, visit.kb.documents(CONVERSATIONS).get(id))
    return OtherReadings(items=_resumed(visit, stored).other_readings())


@router.post("/{id}/readings")
@talks
def read_as(visit: Anyone, id: Id, body: Rereading) -> Turn:
    """Answer the last question by one of those, which is remembered for its wording."""
    return _turn(visit, id, dialogue.Conversation.read_as, body.reading, body.after)


def _resumed(visit: Visit, stored: dict[str, Any]) -> dialogue.Conversation:
    return visit.kb.conversation(visit.speaker, state=stored["state"], **stored["settings"])


def _own(visit: Visit, stored: dict[str, Any] | None) -> dict[str, Any]:
    """Another's conversation looks just like one that does not exist, even to an expert."""
    if stored is None or stored["speaker"] != visit.name:
        raise HTTPException(404, "You have no conversation with that id. Begin a new one.")
    return stored | {"turns": [{"number": number} | turn for number, turn in enumerate(stored["turns"], 1)]}


def _count(stored: dict[str, Any]) -> int:
    return stored["turns"][-1]["number"] if stored["turns"] else 0


def _turn(
    visit: Visit, id: str, take: Callable[[dialogue.Conversation, Any], values.Reply], said: Any, after: int | None
) -> Turn:
    documents = visit.kb.documents(CONVERSATIONS)
    stored = _own(visit, documents.get(id))
    if after not in (None, _count(stored)):
        raise HTTPException(409, "This conversation has gone on elsewhere. Read the latest turns, then send it again.")
    resumed = _resumed(visit, stored)
    reply = take(resumed, said)
    turn = _as_turn(visit, _in_words(said), reply)
    turn.number = _count(stored) + 1
    turns = [*stored["turns"], turn.model_dump(mode="json")]
    for older in turns[:-TURNS_SENT]:
        documents.post(f"{id} {older['number']}", older)
    documents.post(id, stored | {"state": resumed.state, "turns": turns[-TURNS_SENT:]})
    if reply.answer and (take is dialogue.Conversation.ask or reply.asked):
        visit.service.count_answer(reply.answer.status)
    return turn


def _as_turn(visit: Visit, said: str, reply: values.Reply) -> Turn:
    reasons = reply.answer.evidence[:LISTED] if reply.answer else []
    cited: list[Any] = [fact for evidence in reasons for fact in evidence.facts][:LISTED]
    with visit.kb.view(visit.speaker) as view:
        of_words = (one.source for one in reasons if one.source and not (one.kind == "path" and one.facts))
        sources = [*of_words, *entities.sources_of(view, cited)]
        names = entities.names_in(view.graph, [*cited, reply.question.pattern] if reply.question else cited)
    reading = reply.answer.reading if reply.answer else None
    return Turn(
        said=said,
        text=without_paths(reply.text, reply.answer),
        answer=Answer.of(reply.answer, visit.speaker) if reply.answer else None,
        read_as=reading if reading and not stems(reading) <= stems(said) else None,
        question=Question.model_validate(reply.question) if reply.question else None,
        names=names,
        can_undo=reply.can_undo,
        sources=[shown(source, visit.speaker) for source in dict.fromkeys(sources)],
    )


def _in_words(said: Any) -> str:
    if said is None or isinstance(said, bool):
        return _REPLIES[said]
    if not isinstance(said, str):
        triples = said if isinstance(said, list) else [said]
        said = "; ".join(" / ".join(part or "?" for part in triple) for triple in triples)
    return said[:ECHOED_CHARACTERS]
