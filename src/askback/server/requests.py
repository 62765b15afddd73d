"""What many endpoints take: names, patterns, pages. The library checks them again, and has the last word."""

from collections.abc import Sized
from typing import Annotated, Any, TypeVar

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field

from askback import limits
from askback.server.replies import Page
from askback.values import CONFIDENCE, MAX_QUESTIONS, Fact

BODY_BYTES = 8 * 2**20  # of JSON. An upload may have limits.FILE_BYTES
LARGEST_PAGE = 1_000
LARGEST_BATCH = 1_000  # of triples to score or pairs to teach, while others wait

Name = Annotated[str, Field(min_length=1, max_length=limits.NAME_CHARACTERS)]
Text = Annotated[str, Field(min_length=1, max_length=limits.TEXT_CHARACTERS)]
Pattern = Annotated[tuple[Name | None, Name | None, Name | None], Field(description="A triple, with null for a blank.")]
Triple = Fact  # an array of three, or an object as the API sends it
Date = Annotated[str, Field(max_length=40, description="Such as 2024, 2024-03, 2024-03-05 or 2024-03-05T14:30Z.")]
Version = Annotated[int, Field(ge=0, lt=2**63)]  # an entry's place in the ledger
Seen = Annotated[
    Version | None, Field(description="The `version` of the page that showed this. If it has changed since: 409.")
]
Id = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]

S = TypeVar("S", bound=Sized)


class Body(BaseModel):
    """A misspelt field is refused: ignored, it could widen what is forgotten or turn a denial into a fact."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Settings(Body):
    confidence: float = Field(default=CONFIDENCE, ge=0.5, le=1, description="The probability that a yes or a no needs.")
    max_questions: int = Field(
        default=MAX_QUESTIONS, ge=0, le=100, description="How many questions back, for each question."
    )


class Blanks(Body):
    """A pattern in a query string: what is left out is a blank."""

    subject: Name | None = None
    relation: Name | None = None
    object: Name | None = None

    @property
    def pattern(self) -> tuple[str | None, str | None, str | None]:
        return self.subject, self.relation, self.object


class Paging(Body):
    offset: int = Field(default=0, ge=0, le=2**31)
    limit: int = Field(default=100, ge=1, le=LARGEST_PAGE)

    def cut(self, everything: S) -> S:
        return everything[self.offset : self.offset + self.limit]  # type: ignore[index]

    def page(
        self, items: list[Any], total: int, names: dict[str, str] | None = None, version: int | None = None
    ) -> Any:
        end = self.offset + self.limit
        return Page(items=items, total=total, next=end if end < total else None, names=names or {}, version=version)


Paged = Annotated[Paging, Query()]
