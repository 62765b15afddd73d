"""One question's whole state, and the table that says what to do next.

The bits, actions and stack are those of Mazumder, Liu, Ma and Wang, *Continuous and Interactive Factual Knowledge
Learning in Verification Dialogues* (IKAI). The state holds keys, not ids, so that it outlives a restart.
"""

from dataclasses import dataclass, field
from enum import IntEnum, IntFlag, auto
from typing import Any

from askback.values import Pattern, Question

CLUE_QUESTIONS = 2  # that one example may lead to


class Bit(IntFlag):
    SEARCHED = auto()  # QERS
    SUBJECT_FOUND = auto()  # SEF
    OBJECT_FOUND = auto()  # TEF
    RELATION_FOUND = auto()  # QRF
    CLUE = auto()  # CLUE: this is the user's example, not their question
    LIMIT_OVER = auto()  # ILO
    PATHS_EXTRACTED = auto()  # PFE
    PATHS_COMPLETE = auto()  # CPF
    INFERRED = auto()  # INFI


ENDS_FOUND = Bit.SUBJECT_FOUND | Bit.OBJECT_FOUND


class Action(IntEnum):
    """Numbered as in the paper."""

    LOOK_UP = 0
    ASK_EXAMPLE = 1
    ASK_MISSING_LINK = 2
    ASK_CONNECTING_LINK = 3
    EXTRACT_PATHS = 4
    INFER = 5


def transitions(bits: Bit) -> list[Action]:
    """The actions that a state allows, in order. The first that has something to do is taken."""
    may_ask = Bit.LIMIT_OVER not in bits
    table = [
        (Action.LOOK_UP, Bit.SEARCHED not in bits),
        (Action.ASK_EXAMPLE, may_ask and not bits & (Bit.RELATION_FOUND | Bit.CLUE | Bit.PATHS_EXTRACTED)),
        (Action.ASK_CONNECTING_LINK, may_ask and ENDS_FOUND not in bits),
        (Action.EXTRACT_PATHS, ENDS_FOUND in bits and Bit.PATHS_EXTRACTED not in bits),
        (Action.ASK_MISSING_LINK, may_ask and Bit.PATHS_EXTRACTED in bits and Bit.PATHS_COMPLETE not in bits),
        (Action.INFER, Bit.RELATION_FOUND | Bit.PATHS_EXTRACTED in bits),
    ]
    return [action for action, allowed in table if allowed]


@dataclass
class Frame:
    """A pattern on the processing stack: the user's question, or above it an example that they gave."""

    pattern: Pattern
    bits: Bit = Bit(0)  # noqa: RUF009
    actions: list[Action] = field(default_factory=list)  # its strategy so far
    questions: int = 0
    notes: dict[str, Any] = field(default_factory=dict)  # the engine's, in JSON's types

    def set(self, bit: Bit, on: bool = True) -> None:
        self.bits = self.bits | bit if on else self.bits & ~bit


@dataclass
class Inquiry:
    pattern: Pattern
    confidence: float
    max_questions: int
    like: str | None = None  # a sample answer, for a relation that has none: it tells "when" from "where"
    stack: list[Frame] = field(default_factory=list)
    asked: list[Pattern] = field(default_factory=list)
    pending: Question | None = None

    def __post_init__(self) -> None:
        self.pattern = Pattern(*self.pattern)
        self.stack = self.stack or [Frame(self.pattern)]

    def limit_over(self, frame: Frame) -> bool:
        return len(self.asked) >= self.max_questions or (Bit.CLUE in frame.bits and frame.questions >= CLUE_QUESTIONS)
