"""The SDK's server, with schemas that every client can read, and tools that reply in one way."""

import json
from collections.abc import Callable
from functools import wraps
from importlib.metadata import version
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.subscriptions import InMemorySubscriptionBus
from mcp.shared.subscriptions import ResourceUpdated
from mcp.types import CallToolResult, ContentBlock, TextContent, Tool, ToolAnnotations

from askback.errors import AskbackError

GRAPH_URI = "memory://knowledge-graph"
INSTRUCTIONS = (
    "A knowledge base with sources. An answer is known, quoted (stored words that seem to answer), inferred (a guess "
    "with a probability and evidence) or unknown: never pass an inferred answer on as a fact. "
    "Tell it only what your user or a document has stated."
)

READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
REMOVES = ToolAnnotations(read_only_hint=False, destructive_hint=True, idempotent_hint=True, open_world_hint=False)

Function = Callable[..., CallToolResult]


class Server(MCPServer):
    def __init__(self, catch_up: Callable[[], None]) -> None:
        """`catch_up` draws the facts of the observations that are still waiting for that."""
        self._catch_up = catch_up
        self._updates = InMemorySubscriptionBus()
        self._writers: set[str] = set()
        super().__init__(
            "askback",
            instructions=INSTRUCTIONS,
            version=version("askback"),
            log_level="WARNING",
            subscriptions=self._updates,
        )

    def offer(self, annotations: ToolAnnotations, *, waits: bool = True) -> Callable[[Function], Function]:
        """Make a function a tool. One that shows no fact from an observation need not wait for them."""

        def register(function: Function) -> Function:
            @wraps(function)
            def call(**arguments: Any) -> CallToolResult:
                if waits:
                    self._catch_up()
                try:
                    return function(**arguments)
                except AskbackError as error:
                    raise ToolError(str(error)) from None  # the only kind whose message reaches the client

            if not annotations.read_only_hint:
                self._writers.add(function.__name__)
            return self.tool(annotations=annotations)(call)

        return register

    async def list_tools(self) -> list[Tool]:
        tools = await super().list_tools()
        for tool in tools:
            tool.input_schema, tool.output_schema = _inlined(tool.input_schema), _inlined(tool.output_schema)
        return tools

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        outcome = await super().call_tool(name, arguments, context)
        if name in self._writers:
            await self._updates.publish(ResourceUpdated(uri=GRAPH_URI))
        return outcome


def result(structured: dict[str, Any], shown: Any = None, note: str = "") -> CallToolResult:
    """`shown` is the first text item: a message, or what to give as JSON if not all of `structured`."""
    shown = structured if shown is None else shown
    texts = [shown if isinstance(shown, str) else json.dumps(shown, ensure_ascii=False), note]
    content: list[ContentBlock] = [TextContent(type="text", text=text) for text in texts if text]
    return CallToolResult(content=content, structured_content=structured | {"note": note} if note else structured)


def _inlined(schema: Any, definitions: dict[str, Any] | None = None) -> Any:
    """A JSON schema with each `$ref` written out, since some clients refuse a tool that has one."""
    if isinstance(schema, list):
        return [_inlined(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    definitions = definitions or schema.get("$defs", {})
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]] | schema
    return {key: _inlined(value, definitions) for key, value in schema.items() if key not in ("$ref", "$defs")}
