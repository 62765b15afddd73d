"""Who may come in. A token is 256 random bits, so a plain SHA-256 is all that needs storing."""

import hashlib
import secrets
from datetime import UTC, datetime
from typing import TYPE_CHECKING, NamedTuple

from askback import arguments
from askback.errors import InputError
from askback.graph import fold
from askback.ledger.sql import Ledger
from askback.ledger.sql.documents import TOKENS
from askback.values import Role, Speaker

if TYPE_CHECKING:
    from askback.knowledge_base import KnowledgeBase

_REQUIRED = "required"  # stays when the last token goes, so that revoking never opens a server
_REVOKED = False  # in place of a holder, so that whoever had the token can be told


class Holder(NamedTuple):
    name: str
    role: Role
    issued: str


class Tokens:
    def __init__(self, store: "Ledger | KnowledgeBase") -> None:
        self._documents = store.documents(TOKENS)
        self.are_at_hand = self._documents.are_at_hand

    def issue(self, speaker: Speaker) -> str:
        """The token, which cannot be shown again. A person has one role, so their tokens for another are revoked."""
        arguments.speaker(speaker)
        for holder in self.holders():
            if holder.name != speaker.name and fold(holder.name) == fold(speaker.name):
                raise InputError(f"{holder.name!r} has a token. Spell the name so, or one person would count as two.")
        token = f"askback_{secrets.token_urlsafe(32)}"
        self._documents.put(_REQUIRED, True)
        for digest, holder in self._by_digest().items():
            if holder.name == speaker.name and holder.role != speaker.role:
                self._documents.put(digest, _REVOKED)
        self._documents.put(_digest(token), Holder(*speaker, f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"))
        return token

    def revoke(self, name: str) -> int:
        """Take back all of a speaker's tokens, and say how many there were."""
        theirs = [digest for digest, holder in self._by_digest().items() if holder.name == name]
        if not theirs:
            raise InputError(f"{name!r} has no token. Leave the name out to list those who have.")
        for digest in theirs:
            self._documents.put(digest, _REVOKED)
        return len(theirs)

    def speaker(self, token: str) -> Speaker | None:
        holder = self._documents.get(_digest(token))
        return Speaker(*holder[:2]) if holder else None

    def was_revoked(self, token: str) -> bool:
        return self._documents.get(_digest(token)) is _REVOKED

    def holders(self) -> list[Holder]:
        return sorted(self._by_digest().values())

    def are_required(self) -> bool:
        return bool(self._documents.get(_REQUIRED))

    def _by_digest(self) -> dict[str, Holder]:
        return {key: Holder(*holder) for key, holder in self._documents.items() if holder and key != _REQUIRED}


def dismiss(kb: "KnowledgeBase", name: str, by: Speaker | None = None) -> dict[str, int]:
    """Revoke someone's tokens, and withdraw their unconfirmed facts, which one more person could have made known."""
    revoked = Tokens(kb).revoke(name)
    with kb.writing(by) as draft:
        sequences = draft.graph.assertions["sequence"][list(draft.graph.awaiting)].tolist()
        draft.retract(sequence for sequence in sequences if draft.graph.origins.of(sequence).speaker == name)
    return {"revoked": revoked, "withdrawn": draft.report.retracted}


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
