"""A small graph of well-known facts, model-written, with gaps left to infer."""

from pathlib import Path

from askback.knowledge_base import KnowledgeBase

KNOWN = "Who wrote The Little Prince?"
INFERRED = "Is Luciano Pavarotti a citizen of Italy?"
ASKED_BACK = "Is Odile a citizen of France?"
SCRIPT = (KNOWN, INFERRED, "Why?", ASKED_BACK, "In Lyon.", "Yes.")


def knowledge_base(location: str | Path | None = None) -> KnowledgeBase:
    base, folder = KnowledgeBase(location), Path(__file__).parent
    base.load(folder / "world.tsv", names=folder / "names.tsv")
    return base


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
