"""The plain values that the public API takes and gives."""

from dataclasses import dataclass, field, fields, is_dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple, get_args

Triple = tuple[str, str, str]
Status = Literal["known", "inferred", "quoted", "unknown"]
Role = Literal["reader", "contributor", "agent", "expert"]
ROLES: tuple[Role, ...] = get_args(Role)

CONFIDENCE = 0.7  # by default, a yes or a no needs at least this probability
MAX_QUESTIONS = 5


class Fact(NamedTuple):
    """A triple of keys, as they were given."""

    subject: str
    relation: str
    object: str


class Pattern(NamedTuple):
    """A triple with `None` for each blank."""

    subject: str | None = None
    relation: str | None = None
    object: str | None = None


class Speaker(NamedTuple):
    """Who is talking. An expert's word is accepted at once; a contributor's or an agent's awaits confirmation."""

    name: str
    role: Role = "expert"


@dataclass(frozen=True, slots=True)
class Evidence:
    """One reason for an answer, made of what is stored."""

    kind: Literal["told", "denied", "path", "similar", "other value", "text", "pair", "passage", "rule", "against"]
    text: str
    facts: tuple[Fact, ...] = ()
    weight: float = 1.0  # how far this reason alone can be trusted
    source: str | None = None
    heading: str | None = None  # of a passage, within its source
    place: str | None = None  # of a passage in its file: "line 12", "page 3"
    id: int | None = None  # a quoted passage's entry in the ledger

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Question:
    """What askback asks its user: a pattern to fill in or confirm, or a choice among `options`."""

    subject: str | None
    relation: str | None
    object: str | None
    text: str
    kind: Literal["example", "connecting link", "missing link", "value", "confirm", "choice"] = "value"
    options: tuple[str, ...] = ()

    @property
    def pattern(self) -> Pattern:
        return Pattern(self.subject, self.relation, self.object)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Answer:
    status: Status
    text: str
    value: bool | str | None = None
    values: list[Any] = field(default_factory=list)
    probability: float | None = None
    evidence: list[Evidence] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    reading: str | None = None  # the question as it was understood
    columns: list[str] = field(default_factory=list)  # the headings of `rows`, where the answer is a table
    rows: list[list[str]] = field(default_factory=list)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Reply:
    """askback's side of one turn."""

    text: str
    answer: Answer | None = None
    question: Question | None = None
    asked: str | None = None  # the question that the user's turn put, if it put one
    can_undo: bool = False  # the turn changed the base, and "undo" would reverse that

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Notice:
    """That a question which someone left for the experts has been answered."""

    question: str
    answer: str

    def __str__(self) -> str:
        return f'You asked "{self.question}" The answer has come: {self.answer}'


@dataclass(frozen=True, slots=True)
class Candidate:
    """A guess at a pattern's blank. `probability` is that it is a right answer."""

    key: str
    name: str
    fact: Fact
    probability: float
    evidence: list[Evidence] = field(default_factory=list)
    instead: str | None = None  # of a doubted fact: the key of a likelier object


@dataclass(frozen=True, slots=True)
class Rule:
    """A regularity that inference uses. It held in `support` of its `cases`, a share `confidence`."""

    id: str
    text: str
    relation: str  # that it concludes
    support: int
    cases: int
    confidence: float
    exceptions: tuple[Fact, ...] = ()  # some of the stored facts that break it
    vetoed: bool = False

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Hit:
    """One result of a search."""

    text: str
    kind: Literal["passage", "pair", "observation", "entity"]
    source: str | None
    score: float
    heading: str | None = None  # a passage's headings, or a pair's question
    key: str | None = None  # the entity that it is, or is about
    id: int | None = None  # its entry in the ledger
    place: str | None = None  # of a passage in its file: "line 12", "page 3"


@dataclass(frozen=True, slots=True)
class TaughtPair:
    """A taught question with its answer."""

    id: int  # to edit it by. An edit makes a new one
    question: str
    answers: list[str]
    topic: str | None  # the heading or the product that it stands under
    alternatives: list[str]  # other wordings of the question
    source: str | None
    speaker: str | None
    time: datetime
    confirmed: bool  # false while it awaits an expert


@dataclass(frozen=True, slots=True)
class Extraction:
    subject: str
    relation: str
    object: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Rejection:
    line: int
    reason: str


@dataclass(frozen=True, slots=True)
class Conflict:
    """A fact that disagrees with stored ones: a second value of a single-valued relation, or a denial."""

    fact: Fact
    others: tuple[Fact, ...]
    reason: str


@dataclass(frozen=True, slots=True)
class ColumnSummary:
    heading: str
    kind: str  # number, amount, date, flag, text or link
    role: str = "value"  # or name, or key
    target: str | None = None  # the type that a link leads to
    single_valued: bool = True
    unit: str | None = None

    def __str__(self) -> str:
        kind = f"link to {self.target}" if self.target else f"{self.kind} in {self.unit}" if self.unit else self.kind
        details = [self.role] * (self.role != "value") + [kind] + ["several"] * (not self.single_valued)
        return f"{self.heading} ({', '.join(details)})"


@dataclass(frozen=True, slots=True)
class TypeSummary:
    """A type in the schema or, in a load's report, how a table was read."""

    type: str
    count: int  # of its rows or members
    name: list[str]  # the headings that name a row
    key: list[str]
    columns: list[ColumnSummary]
    source: str | None = None
    sample: list[list[str]] = field(default_factory=list)  # its first rows
    remarks: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.type} ({self.count:,}): {', '.join(map(str, self.columns))}"


@dataclass(frozen=True, slots=True)
class RelationSummary:
    key: str
    name: str
    kind: str
    subjects: list[str]  # the types at its two ends
    objects: list[str]
    single_valued: bool
    count: int  # of its facts


@dataclass(frozen=True, slots=True)
class SchemaSummary:
    types: list[TypeSummary]
    relations: list[RelationSummary]


@dataclass(frozen=True, slots=True)
class Source:
    """A file or another named origin, with what it still contributes. All that has no source has the name None."""

    name: str | None
    speakers: list[str]
    time: datetime  # of its latest write
    facts: int = 0
    rows: int = 0
    pairs: int = 0
    passages: int = 0
    texts: int = 0
    types: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Report:
    """What a write did."""

    added: int = 0
    already_known: int = 0
    retracted: int = 0
    passages: int = field(default=0, kw_only=True)  # of documents, newly stored
    rejected: list[Rejection] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    joined: list[tuple[str, str]] = field(default_factory=list)  # a new spelling, and the key that it joined
    noted: list[str] = field(default_factory=list)  # how `tell` read English: a sentence for each fact stored
    tables: list[TypeSummary] = field(default_factory=list)  # how `load` read each wide table
    remarks: list[str] = field(default_factory=list)  # what else it did with a file, such as passing over a column
    written: tuple[int, int] | None = field(default=None, compare=False)  # its first and last entries, for `undo`


@dataclass(slots=True)
class Erasure(Report):
    """What an erasure took, or would take. `remarks` says where it may remain. Each list stops at 1,000."""

    facts: list[Fact] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)  # the openings of sentences, questions and passages
    conversations: int = 0
    doubtful: list[str] = field(default_factory=list)  # what was kept, though it may speak of the same thing


@dataclass(frozen=True, slots=True)
class Event:
    """One line of a fact's history."""

    action: Literal["told", "denied", "ended", "retracted"]
    fact: Fact
    time: datetime
    speaker: str | None
    source: str | None
    since: str | None = None  # in ISO 8601, as precise as it was given
    until: str | None = None


@dataclass(frozen=True, slots=True)
class InboxItem:
    """Something for an expert: a question with no answer, a fact that awaits confirmation, or a conflict."""

    kind: Literal["question", "answer", "statement", "unconfirmed", "conflict"]
    text: str
    id: int | None = None  # of a question, or of a contributor's answer or statement, to answer it by
    count: int = 1  # how often it was asked, or by how many it was said
    facts: tuple[Fact, ...] = ()
    holds: bool = True  # false where what awaits confirmation is a denial
    wordings: tuple[str, ...] = ()  # in which a question was asked
    rejected: tuple[str, ...] = ()  # the answers that its askers called wrong
    answer: str | None = None  # a contributor's, to the question in `text`
    speaker: str | None = None  # who gave that answer, or made that statement

    def __str__(self) -> str:
        return self.text


def as_json(value: Any) -> Any:
    """The same fields as JSON's types, for every front that prints them."""
    if is_dataclass(value):
        return {f.name: as_json(getattr(value, f.name)) for f in fields(value)}
    if hasattr(value, "_asdict"):
        return as_json(value._asdict())
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(item) for item in value]
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, float):
        return None if value != value else float(value)
    return value
