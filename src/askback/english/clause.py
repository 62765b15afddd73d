"""The one type that statements and questions both parse to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from askback.english.times import is_time

Asks = Literal["who", "what", "which", "where", "when", "why", "how", "how many", "how much", "whose"]
Modality = Literal["asserted", "asked", "conditional", "wished", "reported", "possible"]
Change = Literal["no longer", "now", "instead"]


@dataclass(frozen=True, slots=True)
class Role:
    """One participant: "Odile" as the subject, "Lyon" marked by "in"."""

    marker: str  # "subject", "object", a preposition or conjunction, or "" for a bare adverbial ("where", "yesterday")
    text: str  # as typed; for the blank, its noun ("city" in "which city"), or nothing
    asks: Asks | None = None  # set on the blank alone
    pronoun: bool = False  # the text is a pronoun, or begins with one ("her car"), and its meaning is not known
    answer: bool = False  # holds the answer of the pair that the clause was made from

    @property
    def is_time(self) -> bool:
        return self.asks == "when" or is_time(self.text)


@dataclass(frozen=True, slots=True)
class Clause:
    """ "Odile was born in Lyon" has the predicate "was born", a subject, and a role marked "in".

    A noun that relates two things is part of the predicate. "Paris is the capital of France", "The capital of France
    is Paris" and "France's capital is Paris" all have "is the capital", the subject "Paris", and "France" marked "of".
    """

    predicate: str  # as a statement about one thing words it, without any "not": "was born", "lives", "is a citizen"
    lemma: str  # the same for every tense and voice: "bear", "live", "be citizen"
    roles: tuple[Role, ...]  # the subject first, then in a statement's order
    holds: bool = True
    modality: Modality = "asserted"
    change: Change | None = None  # "no longer" comes with `holds` false
    confidence: float = 1.0
    passive: bool = False
    replaces: str | None = None  # "Alder" in "... to Birch instead of Alder"

    @property
    def blank(self) -> Role | None:
        return next((role for role in self.roles if role.asks), None)

    @property
    def attribute(self) -> str | None:
        """ "capital", if the clause says what the capital of something is."""
        if self.predicate.startswith("is the ") and len(self.roles) > 1 and self.roles[1].marker == "of":
            return self.predicate.removeprefix("is the ")
        return None

    def slot(self, role: Role) -> str:
        """The marker that a role has in the active voice, so that the roles of two clauses can be compared."""
        if not self.passive:
            return role.marker
        first = role.text.partition(" ")[0]
        is_means = first.islower() and first.endswith("ing")  # "by adding salt"
        if role.marker == "by" and not role.is_time and not is_means and not role.text.endswith(("%", "percent")):
            return "subject"
        return {"subject": "object", "object": "as"}.get(role.marker, role.marker)

    def to_json(self) -> list[Any]:
        """As nested lists, for `json.dumps`."""
        roles = [[role.marker, role.text, role.asks, role.pronoun, role.answer] for role in self.roles]
        rest = [self.holds, self.modality, self.change, self.confidence, self.passive, self.replaces]
        return [self.predicate, self.lemma, roles, *rest]

    @classmethod
    def from_json(cls, fields: Sequence[Any]) -> Self:
        predicate, lemma, roles, *rest = fields
        return cls(predicate, lemma, tuple(Role(*role) for role in roles), *rest)


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence as typed. It has no clauses if it was not understood."""

    text: str
    clauses: tuple[Clause, ...]
    is_question: bool = False


@dataclass(frozen=True, slots=True)
class Statement:
    """What a question and its answer say together. It has no clauses if they make no one sentence."""

    text: str
    clauses: tuple[Clause, ...]
    question: Sentence
