"""What every request passes through: the check on where it comes from, the browser's rules, and the counting."""

import time
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from askback.errors import StoreError
from askback.server.errors import refusal, unavailable
from askback.server.service import Service
from askback.server.visits import on

FOREIGN = "With no tokens, this server serves only its own pages on this machine. Make one with `askback token`."

# The page can run no script but its own, send nothing elsewhere, and turn no string into markup.
_POLICY = (
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"private, no-cache"),
]


class Guard:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app, self._service = app, service

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began, status = time.perf_counter(), 500

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, message["headers"] = message["status"], [*message["headers"], *_HEADERS]
            await send(message)

        try:
            app = await self._destination(scope)
            await app(scope, receive, send_with_headers)
        finally:
            operation = getattr(scope.get("route"), "name", None) or "other"
            self._service.metrics.requests.labels(operation, status).inc()
            self._service.metrics.seconds.labels(operation).observe(time.perf_counter() - began)

    async def _destination(self, scope: Scope) -> ASGIApp:
        """Where tokens are required they are the guard: a browser never adds one for another site's page."""
        if self._service.is_local and _is_foreign(scope):
            try:
                if await on(self._service.door, self._service.is_open):
                    return refusal(403, FOREIGN)
            except StoreError as error:
                return unavailable(error)
        return self._app


def _is_foreign(scope: Scope) -> bool:
    """From another site's page, by a name that was pointed at this machine, or through a proxy."""
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    is_link = scope["path"] == "/"  # any page may link to the app
    return (
        not _is_loopback(host)
        or headers.get("origin", f"http://{host}") != f"http://{host}"
        or (headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not is_link)
        or any(name in headers for name in ("forwarded", "x-forwarded-for", "x-real-ip"))
    )


@lru_cache(maxsize=64)
def _is_loopback(host: str) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ip_address(name).is_loopback
    except ValueError:
        return False
