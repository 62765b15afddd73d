"""What a question asks for, before its words are linked. Each shape stands for a set of things.

Shapes are equal only by identity: the grammar shares them between readings, and each is solved once.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from askback.qa.grammar.vocabulary.senses import Phrase, Words


class Scale(NamedTuple):
    """One way to measure: a phrase that leads to a number or a date."""

    phrase: Phrase
    sign: int = 1  # -1 if more of the quality is less of the value: older, but an earlier birth
    dated: bool = False
    counted: bool = False  # if its values are not numbers, how many they are
    unit: str = ""  # only values of this unit measure it: "has 30 employees"


Measure = tuple[Scale, ...]  # the first that has values is used


@dataclass(frozen=True, eq=False)
class Name:
    slot: int

    @classmethod
    def of(cls, word: str) -> "Name":
        """From a template's "X0"."""
        return cls(int(word[1:]))


@dataclass(frozen=True, eq=False)
class Every:
    """All things of the kind that is asked for."""


@dataclass(frozen=True, eq=False)
class Linked:
    """Where a phrase leads from some things."""

    phrase: Phrase
    source: "Shape"


@dataclass(frozen=True, eq=False)
class Sharing:
    """The others from which a phrase leads to the same thing."""

    phrase: Phrase
    source: "Shape"
    kind: Words = ()


@dataclass(frozen=True, eq=False)
class Kind:
    noun: Words
    things: "Shape"


@dataclass(frozen=True, eq=False)
class Both:
    first: "Shape"
    second: "Shape"
    together: bool = False  # both must be true of one occasion: "worked at Acme in 2020"


@dataclass(frozen=True, eq=False)
class Either:
    first: "Shape"
    second: "Shape"


@dataclass(frozen=True, eq=False)
class Lacking:
    """The things that are known not to be among these."""

    things: "Shape"


@dataclass(frozen=True, eq=False)
class Flagged:
    """The things that have a yes in a column of yes and no."""

    phrase: Phrase


@dataclass(frozen=True, eq=False)
class Bounded:
    """The things that measure above (1), within (0) or below (-1) a number, a date or another thing."""

    measure: Measure
    sides: tuple[int, ...]
    limit: "Shape"
    unit: str = ""


@dataclass(frozen=True, eq=False)
class Extreme:
    """Those that measure most (1) or least (-1)."""

    measure: Measure
    side: int
    among: "Shape"


Shape = Name | Every | Linked | Sharing | Kind | Both | Either | Lacking | Flagged | Bounded | Extreme


class Request(NamedTuple):
    """To verify is to ask whether `subject` is among `things`."""

    mode: Literal["list", "count", "verify", "about", "define", "between"]
    things: Shape
    subject: Shape | None = None
    negated: bool = False


def chain(things: Shape) -> list[Phrase] | None:
    """The phrases that lead from the one name to these things, if that is all there is to the shape."""
    if isinstance(things, Name):
        return []
    if isinstance(things, Kind):
        return chain(things.things)
    if not isinstance(things, Linked | Sharing) or (before := chain(things.source)) is None:
        return None
    return (
        [*before, things.phrase] if isinstance(things, Linked) else [*before, things.phrase, things.phrase.reversed()]
    )
