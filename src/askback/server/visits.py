"""Who a request is from, what their role allows, and which of the service's threads does the work."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial, wraps
from typing import Annotated, Any, TypeVar

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from askback.knowledge_base import KnowledgeBase
from askback.server.service import Service
from askback.values import Role, Speaker

T = TypeVar("T")
Endpoint = Callable[..., Any]

NO_TOKEN = "Send a valid token as `Authorization: Bearer TOKEN`. Make one with `askback token KB NAME --role ROLE`."
REVOKED = "That token has been revoked. Ask an expert for a new one."

_bearer = HTTPBearer(auto_error=False, description="From `askback token`. Not needed on a base that never had one.")


@dataclass(frozen=True, slots=True)
class Visit:
    service: Service
    speaker: Speaker | None  # None on an open server, whose one user is its expert

    @property
    def kb(self) -> KnowledgeBase:
        return self.service.kb

    @property
    def name(self) -> str | None:
        return self.speaker.name if self.speaker else None

    @property
    def role(self) -> Role:
        return self.speaker.role if self.speaker else "expert"

    def version(self) -> int | None:
        """How far the ledger has come. Take it before reading what it is to date."""
        with self.kb.view() as view:
            return view.graph.sequence if self.role == "expert" else None


async def on(thread: Executor, work: Callable[..., T], *arguments: Any) -> T:
    return await asyncio.get_running_loop().run_in_executor(thread, work, *arguments)


def reads(endpoint: Endpoint) -> Callable[..., Awaitable[Any]]:
    """Run an endpoint on the thread that answers questions."""
    return _queued(endpoint, lambda service, _: service.reading)


def studies(endpoint: Endpoint) -> Callable[..., Awaitable[Any]]:
    """Run an endpoint that looks at the whole base, on a thread of its own."""
    return _queued(endpoint, lambda service, _: service.studying)


def sorts(endpoint: Endpoint) -> Callable[..., Awaitable[Any]]:
    """Run an endpoint that both takes long and may wait to write, on a thread of its own."""
    return _queued(endpoint, lambda service, _: service.sorting)


def glances(endpoint: Endpoint) -> Callable[..., Awaitable[Any]]:
    """Run an endpoint that reads only documents, ahead of any questions."""
    return _queued(endpoint, lambda service, _: service.door)


def writes(endpoint: Endpoint) -> Callable[..., Awaitable[Any]]:
    """Run an endpoint on the thread that may wait for a load to end."""
    return _queued(endpoint, lambda service, _: service.writing)


def talks(endpoint: Endpoint) -> Callable[..., Awaitable[Any]]:
    """Run an endpoint on its conversation's thread, which keeps the turns in order."""
    return _queued(endpoint, lambda service, id: service.talking[hash(id) % len(service.talking)])


def _queued(endpoint: Endpoint, thread: Callable[[Service, Any], Executor]) -> Callable[..., Awaitable[Any]]:
    @wraps(endpoint)
    async def queued(visit: Visit, **arguments: Any) -> Any:
        return await on(thread(visit.service, arguments.get("id")), lambda: endpoint(visit=visit, **arguments))

    return queued


def _identify(service: Service, token: str | None) -> Visit:
    speaker = service.tokens.speaker(token) if token else None
    if speaker is None and not service.is_open():
        reason = REVOKED if token and service.tokens.was_revoked(token) else NO_TOKEN
        raise HTTPException(401, reason, {"WWW-Authenticate": "Bearer"})
    return Visit(service, speaker)


def _admitting(*roles: Role) -> Any:
    async def admit(request: Request, given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> Visit:
        service: Service = request.app.state.service
        identify = partial(_identify, service, given.credentials if given else None)
        visit = identify() if service.tokens.are_at_hand else await on(service.door, identify)
        if visit.role not in roles:
            raise HTTPException(403, f"This needs the role of {' or '.join(roles)}, and yours is {visit.role}.")
        return visit

    return Depends(admit)


Anyone = Annotated[Visit, _admitting("reader", "contributor", "agent", "expert")]
Writer = Annotated[Visit, _admitting("contributor", "agent", "expert")]
Expert = Annotated[Visit, _admitting("expert")]
