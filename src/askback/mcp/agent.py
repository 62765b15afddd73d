"""Who the client is to the knowledge base, and how its tools reply."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, ToolAnnotations

from askback.errors import AskbackError
from askback.knowledge_base import KnowledgeBase
from askback.ledger.sql.documents import TOKENS
from askback.values import Speaker

SOURCE = "mcp"

READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
REMOVES = ToolAnnotations(read_only_hint=False, destructive_hint=True, idempotent_hint=True, open_world_hint=False)

Tool = Callable[..., CallToolResult]


@dataclass(frozen=True)
class Agent:
    kb: KnowledgeBase
    name: str

    @property
    def speaker(self) -> Speaker:
        """In a base of its own, its word stands. In one that people share, it awaits their confirmation."""
        with self.kb.view() as view:
            is_shared = view.graph.awaiting or self.kb.documents(TOKENS).items()
        return Speaker(self.name, "agent" if is_shared else "expert")


def tool(server: MCPServer, annotations: ToolAnnotations) -> Callable[[Tool], Tool]:
    def register(function: Tool) -> Tool:
        @wraps(function)
        def call(**arguments: Any) -> CallToolResult:
            try:
                return function(**arguments)
            except AskbackError as error:
                raise ToolError(str(error)) from None  # the only kind whose message reaches the client

        return server.tool(annotations=annotations)(call)

    return register


def result(structured: dict[str, Any], shown: Any = None) -> CallToolResult:
    """`shown` is the one text item: a message, or what to give as JSON if not all of `structured`."""
    shown = structured if shown is None else shown
    text = shown if isinstance(shown, str) else json.dumps(shown, ensure_ascii=False)
    return CallToolResult(content=[TextContent(type="text", text=text)], structured_content=structured)
