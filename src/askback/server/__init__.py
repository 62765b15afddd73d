"""The HTTP API and the web app. All that outlives a request is in the database, so servers can share one."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from askback.server.running import serve

__all__ = ["serve"]


def __getattr__(name: str) -> Any:
    """Imported on first use: `askback token` and a job's process need no web framework."""
    if name != "serve":
        raise AttributeError(f"module 'askback.server' has no attribute {name!r}")
    from askback.server.running import serve

    return serve
