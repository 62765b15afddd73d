"""The Model Context Protocol over stdio: askback's own tools, and the nine of the reference memory server."""

from askback.knowledge_base import KnowledgeBase
from askback.mcp import knowledge_tools, memory_tools, review_tools
from askback.mcp.agent import Agent
from askback.mcp.server import Server


def serve(kb: KnowledgeBase, speaker: str, *, private: bool = False) -> None:
    server, agent = Server(), Agent(kb, speaker, private)
    for tools in (knowledge_tools, review_tools, memory_tools):
        tools.register(server, agent)
    server.run("stdio")
