"""Who the client is to the knowledge base."""

from dataclasses import dataclass

from askback.knowledge_base import KnowledgeBase
from askback.ledger.sql.documents import TOKENS
from askback.values import Speaker

SOURCE = "mcp"


@dataclass(frozen=True)
class Agent:
    kb: KnowledgeBase
    name: str
    private: bool = False  # all that it writes is for itself alone

    @property
    def speaker(self) -> Speaker:
        """In a base of its own, its word stands. In one that people share, it awaits their confirmation."""
        with self.kb.view() as view:
            is_shared = view.graph.awaiting or self.kb.documents(TOKENS).items()
        return Speaker(self.name, "agent" if is_shared or self.private else "expert")
