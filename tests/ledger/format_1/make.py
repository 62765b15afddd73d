"""Wrote the files beside it, when run with the first release (commit 2934666). They must never be made again."""

import gzip
import json
import tempfile
from pathlib import Path

from askback import KnowledgeBase, Speaker

HERE = Path(__file__).parent
ANN, BO = Speaker("ann", "contributor"), Speaker("bo", "contributor")

if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="team") as name:
        folder = Path(name)
        (folder / "facts.tsv").write_text("Q1\tP1\tQ2\nQ3\tP1\tQ2\n")
        (folder / "names.tsv").write_text("Q1\tOdile Marsh\ta cartographer\nQ2\tLyon\nQ3\tRui\nP1\tborn in\n")
        with KnowledgeBase(folder / "team.kb") as kb:
            kb.load(folder / "facts.tsv", names=folder / "names.tsv")
            kb.tell(
                [("Ada", "works at", "IBM"), ("ada", "speaks", "Thai"), ("Łucja", "works at", "Big Blue")], "minutes"
            )
            kb.merge("IBM", "Big Blue")
            kb.unmerge("ada")
            kb.declare("works at")
            kb.tell(("Ada", "likes", "jazz"), holds=False, speaker="nora")
            kb.tell([("Zed", "likes", "folk"), ("Rui", "likes", "folk"), ("Rui", "likes", "opera")])
            kb.forget(("Rui", "likes", "opera"))
            kb.erase("Zed")
            kb.tell(("Ada", "lives in", "Cork"), speaker=ANN)
            for speaker in (ANN, BO):
                kb.tell(("Ada", "drives", "a van"), speaker=speaker)
            kb.tell("Oren built the mill.")
            kb.teach([("How do I reset the badge reader?", "Hold the side button for ten seconds.")])
            kb.ask("Where is the spare projector?", speaker=Speaker("cy", "reader"))
            kb.documents("tokens").put("digest", {"name": "ann", "role": "contributor"})
            kb.export(HERE / "backup.jsonl")
            seen = {
                "facts": kb.facts(),
                "ann's facts": kb.facts(speaker=ANN),
                "history": [[e.action, e.fact, e.time.isoformat(), e.speaker, e.source] for e in kb.history()],
            }
        (HERE / "team.kb.gz").write_bytes(gzip.compress((folder / "team.kb").read_bytes(), mtime=0))
        (HERE / "seen.json").write_text(json.dumps(seen, ensure_ascii=False) + "\n", encoding="utf-8")
