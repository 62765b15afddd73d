"""The Model Context Protocol over stdio: askback's own tools, and the nine of the reference memory server."""

from importlib.metadata import version

from mcp.server.mcpserver import MCPServer

from askback.knowledge_base import KnowledgeBase
from askback.mcp import knowledge_tools, memory_tools
from askback.mcp.agent import Agent

INSTRUCTIONS = (
    "A knowledge base with sources. An answer is known, inferred (a guess with a probability and evidence) or unknown: "
    "never pass an inferred answer on as a fact. Tell it only what your user or a document has stated."
)


def serve(kb: KnowledgeBase, speaker: str) -> None:
    server = MCPServer("askback", instructions=INSTRUCTIONS, version=version("askback"), log_level="WARNING")
    agent = Agent(kb, speaker)
    knowledge_tools.register(server, agent)
    memory_tools.register(server, agent)
    server.run("stdio")
