"""English to and from clauses. It alone knows spaCy and the text encoder, and loads each on first need."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from askback.english.declaratives import declarative
    from askback.english.extraction import extract

__all__ = ["declarative", "extract"]

_HOMES = {"declarative": "askback.english.declaratives", "extract": "askback.english.extraction"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'askback.english' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
