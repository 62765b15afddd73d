"""Every refusal is `{"error": "a sentence that says what to do"}`."""

import json
import logging
import time
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from askback.errors import AskbackError, ModelError, StoreError
from askback.server.replies import UNAVAILABLE

LOG_PAUSE_SECONDS = 10  # an outage fails every request, and one line says as much as a thousand
NO_MODEL = "The server lacks a language model or a package that this needs. Its log says which."

log = logging.getLogger("askback")
_quiet_until = 0.0


class Error(BaseModel):
    error: str


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Error, "description": "Refused. Nothing was changed."},
    503: {"model": Error, "description": "The database is out of reach. Try again."},
}


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    # Escaped to ASCII, since a message may quote input that is not valid Unicode.
    return Response(json.dumps({"error": message}), status, headers, "application/json")


def unavailable(error: AskbackError) -> Response:
    """The cause names the server's files or its database, so it goes only to the log."""
    global _quiet_until
    if time.monotonic() > _quiet_until:
        _quiet_until = time.monotonic() + LOG_PAUSE_SECONDS
        log.error("%s", error)
    return refusal(503, NO_MODEL if isinstance(error, ModelError) else UNAVAILABLE, {"Retry-After": "2"})


def handle(app: FastAPI) -> None:
    @app.exception_handler(AskbackError)
    async def of_the_library(_: Request, error: AskbackError) -> Response:
        return unavailable(error) if isinstance(error, StoreError | ModelError) else refusal(400, str(error))

    @app.exception_handler(HTTPException)
    async def of_http(_: Request, error: HTTPException) -> Response:
        return refusal(error.status_code, error.detail, error.headers)

    @app.exception_handler(ClientDisconnect)
    async def of_a_broken_upload(*_: object) -> Response:
        return refusal(400, "The upload was cut short. Nothing was loaded.")

    @app.exception_handler(RequestValidationError)
    async def of_the_schema(_: Request, error: RequestValidationError) -> Response:
        if isinstance(error.body, bytes):
            return refusal(415, "Send the body as JSON, with the header `Content-Type: application/json`.")
        faults = (f"{_place(fault['loc'])}: {fault['msg']}." for fault in error.errors()[:3])
        return refusal(422, " ".join(faults))


def _place(location: tuple[Any, ...]) -> str:
    """As in `body.what.0`, without the names that the validator gives to the branches of a union."""
    return ".".join(str(part)[:40] for part in location if "[" not in str(part) and "-" not in str(part))
