"""Who may come in. A token is 256 random bits, so a plain SHA-256 is all that needs storing."""

import hashlib
import secrets
from datetime import UTC, datetime
from typing import NamedTuple

from askback import arguments
from askback.errors import InputError
from askback.graph import fold
from askback.ledger.sql import Ledger
from askback.ledger.sql.documents import TOKENS
from askback.values import Role, Speaker

_REQUIRED = "required"  # stays when the last token goes, so that revoking never opens a server


class Holder(NamedTuple):
    name: str
    role: Role
    issued: str


class Tokens:
    def __init__(self, ledger: Ledger) -> None:
        self._documents = ledger.documents(TOKENS)

    def issue(self, speaker: Speaker) -> str:
        """The token, which cannot be shown again."""
        arguments.speaker(speaker)
        for holder in self.holders():
            if holder.name != speaker.name and fold(holder.name) == fold(speaker.name):
                raise InputError(f"{holder.name!r} has a token. Spell the name so, or one person would count as two.")
        token = f"askback_{secrets.token_urlsafe(32)}"
        self._documents.put(_REQUIRED, True)
        self._documents.put(_digest(token), Holder(*speaker, f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"))
        return token

    def revoke(self, name: str) -> int:
        """Take back all of a speaker's tokens, and say how many there were."""
        theirs = [digest for digest, holder in self._by_digest().items() if holder.name == name]
        if not theirs:
            raise InputError(f"{name!r} has no token. Leave the name out to list those who have.")
        for digest in theirs:
            self._documents.delete(digest)
        return len(theirs)

    def speaker(self, token: str) -> Speaker | None:
        holder = self._documents.get(_digest(token))
        return Speaker(*holder[:2]) if holder else None

    def holders(self) -> list[Holder]:
        return sorted(self._by_digest().values())

    def are_required(self) -> bool:
        return bool(self._documents.get(_REQUIRED))

    def _by_digest(self) -> dict[str, Holder]:
        return {digest: Holder(*holder) for digest, holder in self._documents.items() if digest != _REQUIRED}


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
