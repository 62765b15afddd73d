"""A knowledge base that answers what it knows, infers what it can, and asks for the rest."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from askback.distributing import cluster
from askback.errors import AskbackError, FileError, InputError, ModelError, ReloadError, StoreError
from askback.values import (
    Answer,
    Candidate,
    Conflict,
    Erasure,
    Event,
    Evidence,
    Extraction,
    Fact,
    Hit,
    InboxItem,
    Notice,
    Pattern,
    Question,
    Rejection,
    Reply,
    Report,
    Rule,
    Speaker,
    TaughtPair,
)

if TYPE_CHECKING:
    from askback.english import declarative, extract
    from askback.knowledge_base import KnowledgeBase

__all__ = [
    "Answer",
    "AskbackError",
    "Candidate",
    "Conflict",
    "Erasure",
    "Event",
    "Evidence",
    "Extraction",
    "Fact",
    "FileError",
    "Hit",
    "InboxItem",
    "InputError",
    "KnowledgeBase",
    "ModelError",
    "Notice",
    "Pattern",
    "Question",
    "Rejection",
    "ReloadError",
    "Reply",
    "Report",
    "Rule",
    "Speaker",
    "StoreError",
    "TaughtPair",
    "cluster",
    "declarative",
    "extract",
]

# Imported on first use, so that `import askback` and `askback --help` stay instant.
_HEAVY = {"KnowledgeBase": "askback.knowledge_base", "declarative": "askback.english", "extract": "askback.english"}


def __getattr__(name: str) -> Any:
    if name not in _HEAVY:
        raise AttributeError(f"module 'askback' has no attribute {name!r}")
    return getattr(import_module(_HEAVY[name]), name)
