"""The application: the API's routes, and the web app's files."""

import mimetypes
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from askback.server import errors
from askback.server.guard import Guard
from askback.server.requests import BODY_BYTES
from askback.server.routes import (
    answering,
    browsing,
    curating,
    editing,
    learning,
    pairs,
    people,
    reading,
    reviewing,
    status,
    tables,
    talking,
    working,
)
from askback.server.service import Service

STATIC = Path(__file__).parent / "static"
ROUTES = (
    answering,
    learning,
    pairs,
    talking,
    browsing,
    reading,
    tables,
    reviewing,
    curating,
    editing,
    people,
    working,
    status,
)


def application(service: Service) -> ASGIApp:
    app = FastAPI(
        title="askback",
        summary="A knowledge base that answers what it knows, infers what it can, and asks for the rest.",
        version=version("askback"),
        docs_url=None,  # those pages load their scripts from another site
        redoc_url=None,
        redirect_slashes=False,
        max_body_size=BODY_BYTES,
        responses=errors.DOCUMENTED,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    errors.handle(app)
    for routes in ROUTES:
        app.include_router(routes.router)

    @app.get("/", include_in_schema=False)
    async def web_app() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise, and modules then do not load
    app.mount("/static", StaticFiles(directory=STATIC), name="static")
    return Guard(app, service)
