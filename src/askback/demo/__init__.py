"""Two small bases, both model-written: well-known facts with gaps left to infer, and an invented company's files."""

from pathlib import Path

from askback.knowledge_base import KnowledgeBase

KNOWN = "Who wrote The Little Prince?"
INFERRED = "Is Luciano Pavarotti a citizen of Italy?"
ASKED_BACK = "Is Odile a citizen of France?"
SCRIPT = (KNOWN, INFERRED, "Why?", ASKED_BACK, "In Lyon.", "Yes.")

TEAM_SCRIPT = (
    "Who is Noor Vermeulen's manager?",
    "Which customers are in the Netherlands?",
    "How many days of holiday do I get?",
    "I forgot my password, what do I do?",
)


def knowledge_base(location: str | Path | None = None) -> KnowledgeBase:
    base, folder = KnowledgeBase(location), Path(__file__).parent
    base.load(folder / "world.tsv", names=folder / "names.tsv")
    return base


def team(location: str | Path | None = None) -> KnowledgeBase:
    """Five related tables, a handbook and a FAQ."""
    base = KnowledgeBase(location)
    base.load(Path(__file__).parent / "team")
    return base


def team_welcome() -> str:
    opening = "I have read a company's staff, offices, customers, products and orders, its handbook and its FAQ. Try:"
    return "\n  ".join([opening, *TEAM_SCRIPT])


def welcome(base: KnowledgeBase) -> str:
    return "\n".join(
        [
            f"I know {base.stats()['facts']:,} facts about people, places, organisations and works. Try:",
            f"  {KNOWN:42} I know this one.",
            f"  {INFERRED:42} I can infer this one.",
            f"  {ASKED_BACK:42} I will have to ask you something.",
            'You can tell me facts too. Say "help" for more, or "quit".',
        ]
    )
