"""English to and from clauses. It alone knows spaCy and the text encoder, and loads each on first need."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from askback.language.extraction import extract
    from askback.language.statements import declarative

__all__ = ["declarative", "extract"]

_HOMES = {"declarative": "askback.language.statements", "extract": "askback.language.extraction"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'askback.language' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
