"""The arguments that commands share."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from askback.errors import InputError
from askback.values import Pattern

if TYPE_CHECKING:
    from askback.knowledge_base import KnowledgeBase

BLANKS = ("_", "?")

Base = Annotated[str, Argument(metavar="KB", help="The knowledge base: a file, or a postgresql:// URL.")]
Terms = Annotated[list[str], Argument(metavar="SUBJECT RELATION OBJECT", help="Write _ for a blank.")]
SomeTerms = Annotated[list[str] | None, Argument(metavar="[SUBJECT RELATION OBJECT]", help="Write _ for a blank.")]
Selected = Annotated[
    list[str] | None, Argument(metavar="[ENTITY | SUBJECT RELATION OBJECT]", help="Write _ for a blank.")
]
Json = Annotated[bool, Option("--json", help="Print JSON, with the library's fields.")]
Speaker = Annotated[str | None, Option(help="Who is speaking.")]
Source = Annotated[str | None, Option(help="Where this comes from.")]
SaidBy = Annotated[str | None, Option("--speaker", help="Only what this speaker said.")]
SaidIn = Annotated[str | None, Option("--source", help="Only what came from this file or source.")]
AsOf = Annotated[str | None, Option(metavar="DATE", help="As things stood then, as in 2024 or 2024-03-05.")]
Top = Annotated[int, Option(min=0, help="How many to list.")]
Confidence = Annotated[float, Option(help="The probability that a yes or a no needs, from 0.5 to 1.")]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="Spread the work over this Dask cluster.")]
Engine = Annotated[str | None, Option(help="A paper's own system: ikai, ikai-bg, ikai-no-ptl, transe or complex.")]
Format = Annotated[str | None, Option("--format", help="The file's format, if its name does not say.")]


def existing(location: str, engine: str | None = None) -> "KnowledgeBase":
    return writable(location, create=False, engine=engine)


def writable(location: str, **options: Any) -> "KnowledgeBase":
    from askback.knowledge_base import KnowledgeBase

    return KnowledgeBase(location, **options)


def pattern(terms: list[str] | None) -> Pattern:
    if terms and len(terms) != 3:
        raise InputError("Give a subject, a relation and an object, with _ for a blank. Quote names that have spaces.")
    return Pattern(*(None if term in BLANKS else term for term in terms or ()))


def selection(terms: list[str] | None) -> Pattern | str:
    return terms[0] if terms and len(terms) == 1 else pattern(terms)


def english_or_triple(words: list[str]) -> Pattern | str:
    """Three arguments are a triple, unless they are single words that read as a question: Who wrote Emma?"""
    is_asked = words[-1][1:].endswith("?") or words[0].lower() in ("who", "what", "where", "when", "is", "does")
    is_sentence = is_asked and not any(" " in word or word in BLANKS for word in words)
    return pattern(words) if len(words) == 3 and not is_sentence else " ".join(words)
