"""The one type that statements and questions both parse to."""

from dataclasses import dataclass
from typing import Literal

Asks = Literal["who", "what", "which", "where", "when", "why", "how", "how many", "how much", "whose"]


@dataclass(frozen=True, slots=True)
class Role:
    """One participant: "Odile" as the subject, "Lyon" marked by "in"."""

    marker: str  # "subject", "object", a preposition, or "" for a bare adverbial
    text: str  # as typed; for the blank, its noun ("city" in "which city"), or nothing
    asks: Asks | None = None  # set on the blank alone
    pronoun: bool = False


@dataclass(frozen=True, slots=True)
class Clause:
    """ "Odile was born in Lyon" has the predicate "was born", a subject, and a role marked "in"."""

    predicate: str  # as a statement words it, without any "not": "was born", "lives", "is a citizen"
    lemma: str  # the same for every tense and voice: "bear", "live", "be citizen"
    roles: tuple[Role, ...]
    holds: bool = True
    modality: Literal["asserted", "asked", "conditional", "wished", "reported", "possible"] = "asserted"
    change: Literal["no longer", "now", "instead"] | None = None
    confidence: float = 1.0

    @property
    def blank(self) -> Role | None:
        return next((role for role in self.roles if role.asks), None)
