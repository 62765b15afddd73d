"""What a conversation adds to the reading of one sentence, and how a reading asks for help."""

from dataclasses import dataclass, field
from typing import Literal

from askback.values import Pattern, Speaker


@dataclass
class Context:
    speaker: Speaker | None = None
    topics: list[str] = field(default_factory=list)  # keys of the entities last spoken of, latest first
    chosen: dict[str, str] = field(default_factory=dict)  # a choice's phrase, and its meaning; "" for none of them
    expecting: Pattern | None = None  # the question that askback has just asked
    newcomers: dict[str, str] = field(default_factory=dict)  # how each name not yet stored was first spelled


@dataclass(frozen=True)
class Choice:
    """A phrase could mean several things. The dialogue asks, puts the meaning in `Context.chosen`, and reads again.

    If `remember`, it also stores a wording entry (phrase, meaning, sort), so that no one is asked again.
    """

    sort: Literal["entity", "relation", "question", "template"]
    phrase: str
    text: str  # the question, without its options
    options: dict[str, str]  # what the user sees, and its meaning
    remember: bool = True
