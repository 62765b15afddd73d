"""The Model Context Protocol over stdio: askback's own tools, and the nine of the reference memory server."""

from contextlib import closing

from askback.knowledge_base import KnowledgeBase
from askback.mcp import knowledge_tools, memory_tools, review_tools
from askback.mcp.agent import Agent
from askback.mcp.drawing import Drawing
from askback.mcp.memory import Memory
from askback.mcp.server import Server


def serve(kb: KnowledgeBase, speaker: str, *, private: bool = False) -> None:
    agent = Agent(kb, speaker, private)
    with closing(Drawing(agent)) as drawing:
        server = Server(drawing.finish)
        knowledge_tools.register(server, agent)
        review_tools.register(server, agent)
        memory_tools.register(server, Memory(agent, drawing))
        server.run("stdio")
        drawing.finish()
