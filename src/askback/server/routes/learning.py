"""Adding knowledge, and seeing how English would be read."""

from fastapi import APIRouter
from pydantic import Field

from askback import english, values
from askback.server.replies import Report, Value
from askback.server.requests import LARGEST_BATCH, Body, Date, Name, Text, Triple
from askback.server.visits import Anyone, Writer, reads, studies, writes

PREVIEW_CHARACTERS = 20_000

router = APIRouter(prefix="/api", tags=["Learning"])


class Telling(Body):
    what: Text | list[Triple] | Triple = Field(description="English, one triple, or a list of triples.")
    source: Name | None = None
    holds: bool = Field(default=True, description="False to deny it.")
    since: Date | None = None
    until: Date | None = None
    at: Date | None = Field(default=None, description='When it was said, which "tomorrow" is counted from.')
    private: bool = Field(default=False, description="For its speaker alone.")


class Teaching(Body):
    pairs: list[tuple[Text, Text | list[Text]]] = Field(max_length=LARGEST_BATCH)
    source: Name | None = None


class Passage(Body):
    text: str = Field(min_length=1, max_length=PREVIEW_CHARACTERS)


class Pair(Body):
    question: Name
    answer: Name


class Extractions(Value):
    items: list[values.Extraction]


class Sentence(Value):
    text: str


@router.post("/tell")
@writes
def tell(visit: Writer, body: Telling) -> Report:
    """Store facts. A contributor's or an agent's serve only them until they are confirmed."""
    return Report.of(visit.kb.tell(**dict(body), speaker=visit.speaker))


@router.post("/teach")
@writes
def teach(visit: Writer, body: Teaching) -> Report:
    """Store (question, answer) pairs, with the facts that they state."""
    return Report.of(visit.kb.teach(body.pairs, body.source, speaker=visit.speaker))


@router.post("/extract")
@studies
def extract(visit: Anyone, body: Passage) -> Extractions:
    """The triples that a text states. Nothing is stored."""
    return Extractions(items=english.extract(body.text))


@router.post("/declarative")
@reads
def declarative(visit: Anyone, body: Pair) -> Sentence:
    """The sentence that a question and its answer state. Nothing is stored."""
    return Sentence(text=english.declarative(body.question, body.answer))
