"""All that a conversation remembers between turns. It holds keys, not ids, and can be stored as JSON."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal

from askback.dialogue.inquiry import Inquiry
from askback.english.deixis import Antecedents
from askback.errors import InputError
from askback.qa.context import Choice, Context
from askback.values import Answer, Pattern, Question, Speaker, Triple


@dataclass
class Removal:
    """Something to take back, and what is to be stored in its place."""

    text: str  # as it is shown
    sentences: list[int] = field(default_factory=list)
    facts: list[Triple] = field(default_factory=list)  # that came from no sentence
    rest: dict[int, str] = field(default_factory=dict)  # what those sentences also said, which stays


@dataclass
class Waiting:
    """A question that askback has asked, and what its reply is for."""

    purpose: Literal[
        "inquiry",  # towards the user's own question
        "curiosity",  # for the good of the whole base
        "verdict",  # "Am I right?"
        "choice",  # then `retry` is read again
        "check",  # whether to store `facts`
        "answer",  # whether `retry` is the answer to the user's own question
        "correction",  # whether `retry` is to take the place of the last answer
        "replace",  # whether a new value ends `facts`
        "culprit",  # which of `facts` is wrong
        "blame",  # whether the answer is wrong, or the reading of the question
        "meaning",  # whom `retry` is about: then it is stored again, in place of `sentences`
        "removal",  # which of `removals` is to go, or whether the only one is
    ]
    question: Question
    facts: list[Triple] = field(default_factory=list)
    choice: Choice | None = None
    retry: str = ""
    interrupted: "Waiting | None" = None
    held_back: str = ""  # what the user said, and is stored only once this is answered
    sentences: list[int] = field(default_factory=list)
    removals: list[Removal] = field(default_factory=list)
    earlier: Antecedents | None = None  # as they were before `retry`


@dataclass
class Exchange:
    """The user's latest question, and how it was answered."""

    text: str | None = None  # with names for "I" and "she"; None if it was a triple
    pattern: Pattern | None = None
    mentions: dict[str, str] = field(default_factory=dict)  # as typed, and as keys
    negated: bool = False
    inquiry: Inquiry | None = None
    answer: Answer | None = None
    pair: int | None = None  # the entry that gave the answer, if this very question was taught
    recalled: bool = False  # the answer came from a pair or a text
    rejected: list[str] = field(default_factory=list)  # answers that the user has called wrong
    turn: int = 0  # in which it was last answered
    is_open: bool = False  # more facts could still change the answer
    filed: bool = False  # in the experts' inbox
    typed: str | None = None  # the question as it was typed, where `text` differs
    as_of: str | None = None  # the time that it asks about, if that is not now
    reading: str | None = None  # in words
    certainty: float = 1.0  # of the reading
    sentences: list[int] = field(default_factory=list)  # the told ones behind the answer
    values: list[str] = field(default_factory=list)  # the keys of the answer
    offered: list[str] = field(default_factory=list)  # some values of the readings that were offered
    rejected_readings: list[str] = field(default_factory=list)
    type: str | None = None  # of the rows that the reading is about
    row: str | None = None  # the key of the one that it names
    headings: list[str] = field(default_factory=list)  # their columns that it reads


@dataclass
class Written:
    """One of the conversation's writes, so that it can be taken back."""

    start: int
    end: int
    told: list[Triple]
    is_fresh: bool = True  # nothing has been answered since, so "that's wrong" means this
    sentences: list[int] = field(default_factory=list)
    removed: str = ""  # what it took back, in words
    is_removal: bool = False  # and it told nothing new
    ended: list[Triple] = field(default_factory=list)
    is_undoing: bool = False  # so a further "undo" passes over it
    restated: list[int] = field(default_factory=list)  # its entries, where they were removed and then restored

    def follow(self, restored: dict[int, int]) -> None:
        """What is restored is said again, under a new number."""
        self.restated += [new for old, new in restored.items() if self.start <= old < self.end or old in self.restated]
        self.sentences = [restored.get(id, id) for id in self.sentences]


@dataclass
class State:
    speaker: Speaker | None
    confidence: float
    max_questions: int
    chatty: bool = True  # False for `ask`, which asks only what it needs in order to answer
    turns: int = 0
    quiet_until: int = 0  # the turn from which another's fact may be checked in passing
    topics: list[str] = field(default_factory=list)  # the entities of the last turn that named any
    chosen: dict[str, str] = field(default_factory=dict)
    exchange: Exchange | None = None
    waiting: Waiting | None = None
    written: Written | None = None  # the latest write
    undoable: list[Written] = field(default_factory=list)  # those before it, oldest first
    said: list[int] = field(default_factory=list)  # the latest sentences told here, oldest first
    earlier: Antecedents = field(default_factory=Antecedents)
    private: bool = False
    epoch: int | None = None  # of the ledger, when all this was read from it

    def follow(self, epoch: int) -> None:
        """After an erasure, forget all that may repeat what was erased."""
        if self.epoch not in (None, epoch):
            self.exchange = self.waiting = self.written = None
            self.topics, self.said, self.undoable, self.earlier = [], [], [], Antecedents()
        self.epoch = epoch

    def context(self, expecting: Pattern | None = None) -> Context:
        return Context(self.speaker, self.topics, self.chosen, expecting)

    @property
    def may_write(self) -> bool:
        return self.speaker is None or self.speaker.role != "reader"

    @property
    def is_expert(self) -> bool:
        return self.speaker is None or self.speaker.role == "expert"

    def to_json(self) -> dict[str, Any]:
        return _adapter().dump_python(self, mode="json")

    def resumed(self, stored: dict[str, Any] | None) -> "State":
        """A stored conversation, under this state's speaker and settings."""
        if stored is None:
            return self
        try:
            state: State = _adapter().validate_python(stored)
        except ValueError:
            raise InputError("That is not the state of a conversation. Pass what `conversation.state` gave.") from None
        return replace(
            state,
            speaker=self.speaker,
            confidence=self.confidence,
            max_questions=self.max_questions,
            private=self.private,
        )


@cache
def _adapter() -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(State)
